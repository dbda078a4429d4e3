"""Hoeffding's and Bernstein's inequalities, and the bounds for one pair that they give: eqs 53, 56 and 58."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from sympy import Rational, Symbol, exp, sqrt, symbols

from bordatheory import inequalities
from bordatheory.checking.cases import on_cases
from bordatheory.checking.claim import Case, Claim
from bordatheory.checking.evaluation import evaluated
from bordatheory.claims.achievability.decomposition import PAIR, gap, scores_of, squared_ranges
from bordatheory.claims.small_models import pairs
from bordatheory.exact.pair_terms import Term, upper_tail
from bordatheory.model.formula import Formula
from bordatheory.model.point import Point
from bordatheory.paper import formulas as paper
from bordatheory.symbols import p, r

tail = Symbol("tail", real=True)
deviation, variances, largest = symbols("deviation variances largest", positive=True)
_LEAD = r * p * paper.rho * gap

# The exponent of each bound. Lemma 3 is written for the sum, whose deviation is n·t.
EXPONENTS = {
    "lemma-3": inequalities.applied(
        inequalities.HOEFFDING_TAIL, deviation=deviation, terms=1, width=sqrt(squared_ranges)
    ).exp,
    "lemma-4": inequalities.applied(
        inequalities.BERNSTEIN_TAIL, deviation=deviation, variance=variances, excess=largest
    ).exp,
    "eq-56": -(_LEAD**2) / (r * paper.rho * paper.spread),
    "eq-58": -(_LEAD**2) / 2 / (r * p * (2 - p) * paper.rho - _LEAD + Rational(2, 3) * _LEAD),
}


def _centred_coin(size: Fraction, chance: Fraction) -> Term:
    return Term({size * (1 - chance): chance, -size * chance: 1 - chance})


def _sum_cases(lemma: str, deep: bool) -> Iterator[Case]:
    """Two-valued terms have the heaviest tails for their range, and for their variance."""
    bound = tail <= exp(EXPONENTS[lemma])
    chances = [Fraction(twentieths, 20) for twentieths in (range(1, 20) if deep else (1, 6, 10, 17))]
    for copies, widths, chance in product((1, 3, 10, 60)[: 3 + deep], ((1,), (1, Fraction(1, 3))), chances):
        terms = [_centred_coin(Fraction(width), chance) for width in widths]
        values = {
            "squared_ranges": copies * sum(Fraction(width) ** 2 for width in widths),
            "variances": copies * sum(term.variance for term in terms),
            "largest": max(abs(value) for term in terms for value in term.law),
        }
        highest = copies * Fraction(sum(max(term.law) for term in terms))
        for level in (highest - drop for drop in range(copies * len(widths)) if highest > drop):
            point = Point(None, tail=upper_tail(terms, level, copies), deviation=level, **values)
            yield evaluated(
                bound, point, {"copies": copies, "widths": widths, "chance": chance, "deviation": level}
            )


_COINS = "exact tails of sums of two-valued terms"

LEMMA_3 = Claim(
    id="lemma-3",
    source="Lemma 3 (Hoeffding's inequality)",
    equations=(53,),
    statement=r"$\Pr(\bar{X} - \mathbb{E}\bar{X} \ge t) \le \exp(-2n^2t^2/\sum_i (b_i - a_i)^2)$, for the mean"
    r" $\bar{X}$ of $X_1, \dots, X_n$.",
    hypotheses=(r"the $X_i$ are independent", r"$a_i \le X_i \le b_i$", r"$t \ge 0$ (not printed)"),
    check=on_cases(lambda deep: _sum_cases("lemma-3", deep), _COINS),
    note=r"The usual condition $t \ge 0$ is left unsaid; the proof uses only such $t$.",
)

LEMMA_4 = Claim(
    id="lemma-4",
    source="Lemma 4 (Bernstein's inequality)",
    statement=r"$\Pr(\sum_i Y_i > t) \le \exp(-\frac{1}{2}t^2/(\sum_i \mathbb{E}Y_i^2 + \frac{1}{3}Mt))$.",
    hypotheses=(r"the $Y_i$ are independent, with mean 0", r"$|Y_i| \le M$", r"$t > 0$"),
    check=on_cases(lambda deep: _sum_cases("lemma-4", deep), f"{_COINS}, with ≥ in place of >"),
)


def _pair_cases(equation: str, bound: Formula, deep: bool) -> Iterator[Case]:
    relation = tail <= exp(EXPONENTS[equation])
    for pair, rounds in product(pairs(deep)[::4], (1, 12)):
        setting = pair.instance.setting.with_changes(r=rounds)
        if pair.instance.gap() and not bound.unmet(setting, alpha=1):
            found = upper_tail([-term for term in pair.leads.values()], Fraction(0), rounds)
            point = Point(setting, tail=found, **scores_of(pair))
            yield evaluated(relation, point, {**pair.inputs, "r": rounds})


_TAILS = "exact tails by convolution, ties included"
_IN_CLASS = (*PAIR, r"$M \in \mathcal{F}_k(\alpha)$")

EQ_56 = Claim(
    id="eq-56",
    source="Proof of Proposition 1",
    equations=(56,),
    statement=r"$\Pr(W_b - W_a > 0) \le \exp(-(rp\rho_{n,m}\Delta_k)^2/(r\rho_{n,m}D)) \le n^{-\alpha^2 p/D}$.",
    hypotheses=(*_IN_CLASS, r"$D > 0$"),
    rests_on=("eq-52", "lemma-3", "terms-independent", "eq-55"),
    check=on_cases(lambda deep: _pair_cases("eq-56", paper.HOEFFDING, deep), _TAILS),
)

EQ_58 = Claim(
    id="eq-58",
    source="Proof of Proposition 2",
    equations=(58,),
    statement=r"$\Pr(W_b - W_a > 0) \le \exp(-\frac{1}{2}t^2/(rp(2-p)\rho_{n,m} - t + \frac{2}{3}t))"
    r" \le n^{-\alpha^2/(4-2p)}$, where $t = rp\rho_{n,m}\Delta_k$.",
    hypotheses=(*_IN_CLASS, r"$p \le 1/2$"),
    rests_on=("eq-52", "lemma-4", "terms-independent", "eq-54", "lemma-5"),
    check=on_cases(lambda deep: _pair_cases("eq-58", paper.BERNSTEIN, deep), _TAILS),
)
