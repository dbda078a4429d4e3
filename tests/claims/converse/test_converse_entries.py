"""The converse's witnesses, and the figures in its notes."""

import math
from fractions import Fraction

import pytest
import sympy

from bordatheory.checking.evaluation import evaluator, log_evaluator
from bordatheory.claims.converse import CLAIMS
from bordatheory.claims.converse.instances import literal_sizes, symmetric_sizes
from bordatheory.claims.converse.subset_divergences import EQ_90
from bordatheory.model.point import Point
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.numerics.logsum import LogSum
from bordatheory.paper import formulas as paper
from bordatheory.symbols import delta

BY_ID = {claim.id: claim for claim in CLAIMS}
HALF = Fraction(1, 2)


@pytest.mark.parametrize(
    ("name", "inputs", "actual", "printed"),
    [
        ("eq-9", {"n": 2, "weights": (2, 1), "p": HALF, "r": 2}, Fraction(2, 3), Fraction(1, 3)),
        ("eq-68", {"weights": (2, 1), "a": 1, "b": 2}, Fraction(1, 3), Fraction(2, 3)),
        (
            "eq-84",
            {"n": 2, "delta": HALF, "p": HALF},
            LogSum.log(3) * Fraction(1, 4),
            LogSum.log(3) * Fraction(1, 8),
        ),
        ("eq-15", {"n": 2, "weights": (2, 1), "p": HALF, "r": 2}, Fraction(2, 3), Fraction(1, 3)),
        ("definition-2", {"weights": (2, 1), "ranking": (1, 2)}, Fraction(2, 3), Fraction(1, 3)),
        ("lemma-7-last-step", {"m": 2, "lighter": 1, "heavier": 2}, 0, 1),
        ("eq-81", {"n": 2, "delta": HALF, "beta": (1, 0)}, Fraction(3, 4), Fraction(5, 4)),
        ("eq-82", {"n": 2, "delta": HALF, "beta": (1, 0)}, Fraction(1, 4), Fraction(3, 4)),
        (
            "eq-90-equality",
            {"n": 3, "m": 3, "k": 2, "delta": HALF},
            LogSum.log(3) * Fraction(1, 4),
            LogSum.log(3) * Fraction(1, 6),
        ),
        (
            "eq-90-bound",
            {"n": 4, "m": 4, "k": 2, "delta": Fraction(23, 24)},
            LogSum.log(47) * Fraction(23, 144),
            Fraction(529, 864),
        ),
    ],
)
def test_witnesses_are_the_ones_worked_out_separately(name, inputs, actual, printed):
    witness = BY_ID[name].check(False).witness
    assert inputs.items() <= witness.inputs.items()
    assert (witness.actual, witness.printed) == (actual, printed)


def test_the_ratios_of_g_to_h_in_the_note():
    points = [Point(n=100, m=size, k=50) for size in (2, 10, 50)]
    ratios = [point.rational(paper.G) / point.rational(paper.H) for point in points]
    assert ratios == [1, Fraction(1, 5), Fraction(1, 25)]


def test_eq_90s_middle_bound_fails_just_past_the_figure_in_the_note():
    excess = evaluator(EQ_90[0] - EQ_90[1])
    below, above = (excess(Point(n=4, m=4, k=2, delta=value)) for value in ("0.9575", "0.9576"))
    assert below < 0 < above


def test_deep_reaches_nine_literally_and_sixty_by_symmetry():
    assert {(9, size) for size in range(2, 10)} <= {size[:2] for size in literal_sizes(True)}
    assert {(60, size) for size in range(2, 61)} <= {size[:2] for size in symmetric_sizes(True)}


def test_logarithms_stay_exact_only_where_they_combine_rationally():
    point = Point(delta=HALF)
    assert log_evaluator(delta * sympy.log(1 + delta))(point) == LogSum.log(Fraction(3, 2)) * HALF
    for expression in (sympy.log(delta) ** 2, sympy.log(delta) + 1):
        value = log_evaluator(expression)(point)
        assert isinstance(value, Enclosure)
        assert math.isclose(float(value), expression.subs(delta, 0.5))
