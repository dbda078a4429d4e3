"""The quantities of Theorem 4's printed proof, and a certified size for Lemma 2's packing."""

from flint import arb, fmpq
from sympy import Min, Rational, ceiling, floor, log

from bordatheory.model.formula import Formula, Hypothesis, formulas_in
from bordatheory.model.point import Point
from bordatheory.numerics.balls import log_binomial, refine, sign
from bordatheory.numerics.enclosure import Side
from bordatheory.paper import formulas as paper
from bordatheory.symbols import delta, k, n, nu1, nu2, p, r, tolerance

PACKING_WEIGHT = Formula(
    name="packing_weight",
    notation="w",
    source="Lemma 2, rounded up",
    meaning="how many ones each string of the packing has",
    printed=ceiling(2 * (1 + nu2) * tolerance),
)

PACKING_LENGTH = Formula(
    name="packing_length",
    notation=r"\ell",
    source="Lemma 2, rounded down",
    meaning="the length of the packing's strings",
    printed=floor(n / 2),
)

PACKING_NATS = Formula(
    name="packing_nats",
    notation=r"\log L^*",
    source="Lemma 2",
    meaning="the logarithm of the number of strings that the packing must have",
    printed=Rational(9, 10) * nu1 * nu2 * tolerance * log(n),
    safe=Side.UP,
)

KL_BOUND_APPROXIMATE = Formula(
    name="kl_bound_approximate",
    notation=r"K_{\nu}",
    source="eq 38",
    meaning="the divergence between two members of Theorem 4's family is at most this",
    printed=4 * p * r * paper.h * (1 + nu2) * tolerance * 8 * delta**2 / (1 - delta**2),
    uses=(paper.H,),
    hypotheses=paper.KL_BOUND.hypotheses,
    safe=Side.UP,
)

KL_BUDGET = Formula(
    name="kl_budget",
    notation=r"\bar{K}_{\nu}",
    source="eq 39",
    meaning="eq 38 is at most this under the hypotheses of Theorem 4",
    printed=Rational(3, 4) * nu1 * nu2 * tolerance * log(n),
    safe=Side.UP,
)

MIN_N_BITS = Formula(
    name="min_n_bits",
    notation=r"\log_2 n_{\min}",
    source="eq 40, solved for n",
    meaning="eq 40 reaches 1/7 exactly when log₂ n is at least this",
    printed=140 / (3 * nu1 * nu2 * tolerance),
    hypotheses=(paper.POSITIVE_TOLERANCE,),
    safe=Side.UP,
)

MIN_N = Formula(
    name="min_n",
    notation=r"n_{\min}",
    source="eq 40, solved for n",
    meaning="the least n at which eq 40 reaches 1/7",
    printed=ceiling(2**MIN_N_BITS.symbol),
    uses=(MIN_N_BITS,),
    hypotheses=MIN_N_BITS.hypotheses,
)

FORMULAS = formulas_in(globals())

# The strings mark part of the smaller of the top set and its complement, so this covers 2k > n as well.
ROOM = Hypothesis("⌈2·tolerance·(1 + ν₂)⌉ ≤ min(k, n − k)", PACKING_WEIGHT.symbol <= Min(k, n - k))


def greedy_nats(length: int, weight: int, tolerance: int) -> arb:
    """A lower bound on the log of the size of a greedy packing with distances above 4·tolerance.

    Each chosen string rules out the Σ C(weight, i)·C(length − weight, i) strings that differ from it by
    i ≤ 2·tolerance swaps. Going down from the last term, the terms shrink at least geometrically.
    """
    swaps, zeros = 2 * tolerance, length - weight
    if swaps > min(weight, zeros):
        return arb(0)
    shrinkage = fmpq(swaps**2, (weight - swaps + 1) * (zeros - swaps + 1))
    if shrinkage >= 1:
        return arb(0)
    ruled_out = log_binomial(weight, swaps) + log_binomial(zeros, swaps) - arb(1 - shrinkage).log()
    return log_binomial(length, weight) - ruled_out


def packing_nats(point: Point) -> arb:
    """`greedy_nats` for Lemma 2's strings, at the working precision."""
    length, weight = (int(point.rational(formula)) for formula in (PACKING_LENGTH, PACKING_WEIGHT))
    return greedy_nats(length, weight, int(point["tolerance"]))


def packing_is_certified(point: Point) -> bool:
    """True when Lemma 2's packing is sure to exist. False says only that the greedy bound falls short."""
    return refine(lambda: sign(packing_nats(point) - point.raw(PACKING_NATS))) >= 0
