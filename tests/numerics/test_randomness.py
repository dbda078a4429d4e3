import numpy as np
import pytest

from bordatheory.numerics.randomness import binomials, bulk_stream, multinomials, random_stream


def test_the_streams_are_those_of_the_committed_report():
    """If numpy changes one, every seeded figure changes with it."""
    assert binomials(random_stream(1))(1000, 0.3, 200_000).sum() == 59996510
    assert multinomials(np.full(999, 4000), np.ones(24), bulk_stream(1, 2))[:, 5].sum() == 166536


@pytest.mark.parametrize("chances", [[1], [0, 1], [0.2, 0, 0.8], [0.1, 0.2, 0, 0, 0.3, 0.15, 0.25]])
def test_multinomials_have_the_right_means_and_covariances(chances):
    chances, count = np.array(chances, float), 30
    dealt = multinomials(np.full(40_000, count), chances, random_stream(0))
    assert (dealt.sum(axis=1) == count).all()
    assert not dealt[:, chances == 0].any()
    assert dealt.mean(axis=0) == pytest.approx(count * chances, abs=0.05)
    assert np.cov(dealt.T) == pytest.approx(
        count * (np.diag(chances) - np.outer(chances, chances)).squeeze(), abs=0.15
    )
