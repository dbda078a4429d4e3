from fractions import Fraction
from itertools import accumulate, islice, product

import pytest

from bordatheory.catalogue import formula
from bordatheory.checking.cases import examine
from bordatheory.checking.claim import Verdict
from bordatheory.claims import second_paper
from bordatheory.numerics.balls import ball
from bordatheory.sequential import formulas
from bordatheory.sequential.boundary import boundary, crossings
from bordatheory.sequential.matrices import named
from bordatheory.sequential.sorters import most_tests, walk_length


def verdict(cases):
    return examine(cases, "test").verdict


@pytest.mark.parametrize("win", [Fraction(1, 2), Fraction(2, 7)])
def test_crossing_chances_match_a_list_of_all_paths(win):
    def lead_needed(played):
        return 2 + played // 4

    for horizon, chance in islice(crossings(lead_needed, win), 10):
        listed = sum(
            win ** path.count(1) * (1 - win) ** path.count(-1)
            for path in product((1, -1), repeat=horizon)
            if any(lead >= lead_needed(n) for n, lead in enumerate(accumulate(path), start=1))
        )
        assert chance == listed


@pytest.mark.parametrize("alpha", [Fraction(1, 2), Fraction(1, 20), Fraction(1, 10**50)])
def test_the_fast_boundary_is_the_next_whole_lead_above_the_certified_threshold(alpha):
    leads = [boundary(alpha)(n) for n in range(1, 300)]
    assert leads == sorted(leads)
    for n in (1, 2, 17, 299, 10**4, 10**8, 10**12):
        threshold = formula("stopping_threshold")(n=n, alpha=alpha)
        assert threshold < boundary(alpha)(n)
        assert threshold > boundary(alpha)(n) - Fraction(1001, 1000)


def test_a_threshold_for_one_n_fails_as_a_stopping_rule():
    assert verdict(second_paper.threshold_cases(formulas.FIXED_THRESHOLD, False)) is Verdict.REFUTED
    assert verdict(second_paper.threshold_cases(formulas.STOPPING_THRESHOLD, False)) is Verdict.HOLDS


def test_verifying_at_delta_itself_fails_against_a_bad_sorter():
    assert verdict(second_paper.algorithm_2_cases(False, lambda delta, *_: delta)) is Verdict.REFUTED


def test_a_walk_with_no_steps_to_spare_fails():
    assert verdict(second_paper.walk_cases(False, lambda height, _: height)) is Verdict.REFUTED


def test_the_first_column_needs_the_rounded_logarithms():
    exact = {delta: Fraction(str(float(-ball(delta).log()))) for delta in second_paper.ROUNDED_LOGS}
    assert sum(case.actual != case.printed for case in second_paper.reference_cases(exact)) == 2


def test_a_dearer_method_does_not_beat_the_last_column():
    assert verdict(second_paper.cheaper_cases("mallows-mpr", False)) is Verdict.REFUTED


def test_the_reference_count_follows_its_definition():
    def divergence(p):
        return p * ball(2 * Fraction(p)).log() + (1 - p) * ball(2 * (1 - Fraction(p))).log()

    expected = (1 / divergence(0.6) + 1 / divergence(0.7)) * ball(20).log()
    assert float(named("k3").reference(Fraction(1, 20))) == pytest.approx(float(expected), rel=1e-12)


def test_sizes_of_the_sorters():
    assert [most_tests(size) for size in (2, 3, 4, 5)] == [1, 3, 5, 8]
    assert walk_length(1, Fraction(1, 10)) == 1
    assert walk_length(1, Fraction(1, 11)) == 3
