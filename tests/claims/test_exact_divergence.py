"""The exact divergence, at the sizes and in the forms that docs/proofs/coq.md quotes."""

from fractions import Fraction

from bordatheory.checking.cases import compare
from bordatheory.checking.evaluation import log_evaluator
from bordatheory.claims.exact_divergence import kl_exact_cases
from bordatheory.model.point import Point
from bordatheory.numerics.logsum import LogSum
from bordatheory.paper import refinements


def test_the_cases_compare_exact_values_at_every_size_up_to_7():
    cases = list(kl_exact_cases(False))
    every_size = {(n, m, k) for n in range(2, 8) for m in range(2, n + 1) for k in range(1, n)}
    assert {tuple(case.inputs[name] for name in "nmk") for case in cases} == every_size
    assert {(type(case.actual), case.relation, type(case.printed)) for case in cases} == {
        (LogSum, "==", LogSum)
    }


def test_the_coefficient_at_the_example_size_is_seven_halves():
    value = log_evaluator(refinements.KL_EXACT.printed)(Point(n=6, m=3, k=2, delta="1/3"))
    assert compare(value, LogSum.of([(Fraction(7, 2) / 3, Fraction(2))])) == 0
