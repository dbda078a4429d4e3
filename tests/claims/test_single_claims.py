from fractions import Fraction

import pytest

from bordatheory import InputError, verify
from bordatheory.checking.cases import examine
from bordatheory.checking.claim import Verdict
from bordatheory.claims.achievability import lower_bounds


def test_one_claim_is_drawn_with_what_it_rests_on(cli, tmp_path):
    assert cli("verify proposition-1 --plot", tmp_path / "claim.svg").status == 0
    assert (tmp_path / "claim.svg").stat().st_size


@pytest.mark.parametrize("claim", [["eq-20", "eq-22"], 3])
def test_anything_but_an_id_or_a_claim_is_refused(claim):
    with pytest.raises(InputError, match="an argument of its own"):
        verify(claim)


def test_a_weak_estimate_leaves_theorem_4_undecided_and_does_not_refute_it(monkeypatch):
    monkeypatch.setattr(lower_bounds, "_fano_with_exact_divergence", lambda *_: Fraction(-2))
    assert examine(lower_bounds.theorem_4_cases(False), "").verdict is Verdict.UNDECIDED
