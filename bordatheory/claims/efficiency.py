"""A scoring rule's efficiency near equal Plackett-Luce weights, against the definitions."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import permutations, product

import sympy

from bordatheory.checking.cases import case
from bordatheory.checking.claim import Case
from bordatheory.checking.written import written_claim
from bordatheory.model.ranking_models import PlackettLuce, Ranking
from bordatheory.model.scoring import Beta, scoring_vector
from bordatheory.sharp.formulas import EFFICIENCY, EFFICIENCY_AT_CENTRE

_RULES = ("linear", "dowdall", "plurality", "savage")


@cache
def _chances(n: int, m: int) -> dict[Ranking, tuple[Fraction, Fraction]]:
    """Each ranking's chance at θ = 0 and its derivative there, where items 1 and 2 weigh 1 + θ and 1 − θ."""
    theta = sympy.Symbol("theta")
    model = PlackettLuce([1 + theta, 1 - theta, *[1] * (n - 2)], m)
    chances = {
        ranking: sympy.S(model.probability(ranking)) / sympy.binomial(n, m)
        for ranking in permutations(model.items, m)
    }
    return {
        ranking: (Fraction(str(chance.subs(theta, 0))), Fraction(str(chance.diff(theta).subs(theta, 0))))
        for ranking, chance in chances.items()
    }


def _defined_efficiency(n: int, beta: Beta, centre: Fraction) -> Fraction:
    mean = square = slope = information = Fraction(0)
    for ranking, (chance, derivative) in _chances(n, len(beta)).items():
        points = {item: score - centre for item, score in zip(ranking, beta, strict=True)}
        lead = points.get(1, 0) - points.get(2, 0)
        mean += chance * lead
        square += chance * lead**2
        slope += derivative * lead
        information += derivative**2 / chance
    return slope**2 / ((square - mean**2) * information)


def _cases(deep: bool) -> Iterator[Case]:
    sizes = [(2, 2), (3, 2), (3, 3), (4, 3), (5, 3), (5, 4), *([(6, 4), (6, 5)] if deep else [])]
    for (n, m), rule in product(sizes, _RULES):
        beta = scoring_vector(rule, m)
        at_mean = _defined_efficiency(n, beta, sum(beta, Fraction(0)) / m)
        yield case(at_mean, "==", EFFICIENCY(m=m, beta=rule), n=n, m=m, beta=rule)
        yield case(at_mean, "==" if rule == "savage" or m == 2 else "<", 1, n=n, m=m, beta=rule)
        for centre in (Fraction(0), Fraction(1, 2)):
            inputs = {"n": n, "m": m, "beta": rule, "centre": centre}
            yield case(
                _defined_efficiency(n, beta, centre), "==", EFFICIENCY_AT_CENTRE(None, **inputs), **inputs
            )


RULE_EFFICIENCY = written_claim(
    "docs/proofs/efficiency.md",
    "rule-efficiency",
    "Efficiency",
    r"Let $X$ be what one ranking adds to the lead of item 1 over item 2, in the count with the centre $c$, "
    r"and $I$ its Fisher information on $\theta$. At $\theta = 0$, "
    r"$(\partial_\theta \mathrm{E} X)^2/(I \, \mathrm{Var} X)$ is the formula $\mathrm{eff}_c$. "
    r"At $c = \bar\beta$ it is $\mathrm{eff}$, which is at most 1, and 1 for the Savage scores.",
    _cases,
    "all rankings, with exact derivatives",
    hypotheses=(
        r"Plackett-Luce weights $1+\theta$, $1-\theta$, $1, \dots, 1$",
        "the subset is drawn uniformly",
        r"$\beta_m < 1$",
    ),
)

CLAIMS = (RULE_EFFICIENCY,)
