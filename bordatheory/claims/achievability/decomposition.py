"""Section VI: W_b − W_a as a sum of independent centred terms, eqs 46 to 55."""

import math
import random
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import product

from sympy import Eq, symbols

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Check, Claim
from bordatheory.checking.evaluation import evaluated
from bordatheory.claims.small_models import Pair, pairs, shuffled, sizes, subsets
from bordatheory.exact.observations import points
from bordatheory.exact.pair_terms import upper_tail
from bordatheory.model.point import Point
from bordatheory.model.ranking_models import Ranking
from bordatheory.paper import formulas as paper
from bordatheory.symbols import beta, m, n, p, r

# One round: the ranking seen for each subset, which is empty where it was not observed.
Round = dict[Ranking, Ranking]

_ROUNDS = 2
_SAMPLES = "exact totals of seeded samples"

difference, lead_b, lead_a, shared = symbols("difference lead_b lead_a shared", real=True)
centred_b, centred_a, centred_shared, mean_b, mean_a = symbols(
    "centred_b centred_a centred_shared mean_b mean_a", real=True
)
tau_a, tau_b, gap, squared_ranges = symbols("tau_a tau_b gap squared_ranges", real=True)
_CENTRED = centred_b - centred_a - centred_shared

PRINTED = {
    46: Eq(difference, lead_b - lead_a - shared),
    48: Eq(difference, _CENTRED + r * p * mean_b - r * p * mean_a),
    49: Eq(difference, _CENTRED - r * p * paper.rho * (tau_a - tau_b)),
    51: r * p * paper.rho * (tau_a - tau_b) >= r * p * paper.rho * gap,
    55: Eq(
        squared_ranges, r * paper.rho * (4 * (1 - beta[m]) ** 2 * (m - 1) / (n - 1) + 2 * (n - m) / (n - 1))
    ),
}


def expected_points(pair: Pair, item: int, subset: Ranking, power: int = 1) -> Fraction:
    """Σ β_t^power·R(t), from eq 8."""
    chances, scores = pair.instance.model.distribution(subset), pair.instance.setting.beta
    return sum(
        (chance * points(v, item, scores) ** power for v, chance in chances.items() if chance), Fraction(0)
    )


def scores_of(pair: Pair) -> dict[str, Fraction | int]:
    """The pair's scores, its gap and ρ, as values for a formula."""
    scores = pair.instance.scores
    return {"tau_a": scores[pair.a], "tau_b": scores[pair.b], "gap": pair.instance.gap(), "rho": pair.rho}


def _sample_values(pair: Pair, sample: list[Round]) -> dict[str, Fraction | int]:
    scores, (a, b) = pair.instance.setting.beta, (pair.a, pair.b)

    def total(item: int, among: list[Ranking]) -> Fraction:
        return sum((points(seen[v], item, scores) for seen in sample for v in among), Fraction(0))

    def mean(among: list[Ranking]) -> Fraction:
        return len(sample) * sum((pair.leads[v].mean for v in among), Fraction(0))

    everywhere, only_a, only_b, both = list(sample[0]), pair.holding(a), pair.holding(b), pair.holding(a, b)
    values = {
        "lead_a": total(a, only_a),
        "lead_b": total(b, only_b),
        "shared": total(a, both) - total(b, both),
    }
    return {
        **values,
        **scores_of(pair),
        "r": len(sample),
        "difference": total(b, everywhere) - total(a, everywhere),
        "centred_a": values["lead_a"] - mean(only_a),
        "centred_b": values["lead_b"] + mean(only_b),
        "centred_shared": values["shared"] - mean(both),
        "mean_a": sum(expected_points(pair, a, v) for v in only_a + both),
        "mean_b": sum(expected_points(pair, b, v) for v in only_b + both),
    }


def _sample_cases(number: int, deep: bool) -> Iterator[Case]:
    generator = random.Random(number)
    for pair in pairs(deep)[::5]:
        groups = list(pair.instance.model.subsets())
        sample = [
            {v: shuffled(v, generator) if generator.random() < 2 / 3 else () for v in groups}
            for _ in range(_ROUNDS)
        ]
        seen = tuple(tuple(filter(None, rankings.values())) for rankings in sample)
        point = Point(pair.instance.setting, **_sample_values(pair, sample))
        yield evaluated(PRINTED[number], point, {**pair.inputs, "r": _ROUNDS, "sample": seen})


PAIR = (r"$a$ is in the top $k$ and $b$ is not",)


def _step(id: str, statement: str, check: Check, *rests_on: str) -> Claim:
    return Claim(
        id=id,
        source="Proof of Proposition 1",
        equations=(int(id[3:]),) if id.startswith("eq-") else (),
        statement=statement,
        hypotheses=PAIR,
        rests_on=rests_on,
        check=check,
    )


EQ_46 = _step(
    "eq-46",
    r"$W_b - W_a$ is the sum of $X_{b,A} - X_{a,A}$ over the rounds and the sets $A$ of $m-1$ other items, less the"
    r" sum of $a$'s score minus $b$'s over the subsets that hold both.",
    on_cases(partial(_sample_cases, 46), _SAMPLES),
)


EQ_48 = _step(
    "eq-48",
    r"$W_b - W_a$ is the same sum of centred scores, plus $rp \sum_A \sum_t \beta_t R_{b,A}(t)$, less the like"
    r" sum for $a$.",
    on_cases(partial(_sample_cases, 48), _SAMPLES),
    "eq-46",
    "eq-14",
)


EQ_49 = _step(
    "eq-49",
    r"$W_b - W_a = \Delta\bar{X}_{a,b} - rp\rho_{n,m}(\tau_a - \tau_b)$.",
    on_cases(partial(_sample_cases, 49), _SAMPLES),
    "eq-48",
)


def _eq_51_cases(deep: bool) -> Iterator[Case]:
    for pair in pairs(deep):
        yield evaluated(PRINTED[51], Point(pair.instance.setting, **scores_of(pair)), pair.inputs)


EQ_51 = _step(
    "eq-51",
    r"$rp\rho_{n,m}(\tau_a - \tau_b) \ge rp\rho_{n,m}\Delta_k$.",
    on_cases(_eq_51_cases, "exact scores of small models"),
)


def _eq_52_cases(deep: bool) -> Iterator[Case]:
    for pair in pairs(deep)[::3]:
        terms = [-term for term in pair.leads.values()]
        deviation = _ROUNDS * pair.instance.setting.p * pair.rho * pair.instance.gap()
        printed = upper_tail(terms, deviation + _ROUNDS * sum(term.mean for term in terms), _ROUNDS)
        yield case(upper_tail(terms, Fraction(0), _ROUNDS), "<=", printed, **{**pair.inputs, "r": _ROUNDS})


EQ_52 = _step(
    "eq-52",
    r"$\Pr(W_b - W_a \ge 0) \le \Pr(\Delta\bar{X}_{a,b} \ge rp\rho_{n,m}\Delta_k)$.",
    on_cases(_eq_52_cases, "exact tails by convolution"),
    "eq-49",
    "eq-51",
)


def _whole_rounds(pair: Pair) -> Iterator[tuple[Fraction, Fraction]]:
    """W_b − W_a and its chance, for every outcome of one round of all the subsets together."""
    model, rate = pair.instance.model, pair.instance.setting.p
    slots = [
        [(Fraction(0), 1 - rate)]
        + [(pair.lead(v), rate * c) for v, c in model.distribution(subset).items() if c]
        for subset in model.subsets()
    ]
    for outcome in product(*slots):
        yield (
            -sum((lead for lead, _ in outcome), Fraction(0)),
            math.prod((c for _, c in outcome), start=Fraction(1)),
        )


def _independence_cases(deep: bool) -> Iterator[Case]:
    for pair in pairs(deep)[::3]:
        if pair.instance.setting.n <= 3:
            outcomes, terms = list(_whole_rounds(pair)), [-term for term in pair.leads.values()]
            for level in sorted({value for value, _ in outcomes}):
                actual = sum(chance for value, chance in outcomes if value >= level)
                yield case(actual, "==", upper_tail(terms, level), **pair.inputs, level=level)


TERMS_INDEPENDENT = _step(
    "terms-independent",
    "The centred scores and cross-scores of eq 50 are independent, since each belongs to its own subset and round.",
    on_cases(_independence_cases, "the law of their sum by convolution, against listing every sample"),
)


def _term_ranges(last: Fraction) -> dict[tuple[bool, bool], tuple[Fraction, Fraction]]:
    """Eq 54 before centring, for what a round adds to W_a − W_b, by whether its subset holds a and b."""
    zero, one = Fraction(0), Fraction(1)
    return {(True, False): (zero, one), (False, True): (-one, zero), (True, True): (last - 1, 1 - last)}


def _eq_54_cases(deep: bool) -> Iterator[Case]:
    for pair in pairs(deep):
        ranges = _term_ranges(pair.instance.setting.beta[-1])
        bounded = [(term.law, *ranges[pair.a in v, pair.b in v]) for v, term in pair.leads.items()]
        yield case(
            sum(not low <= x <= high for law, low, high in bounded for x in law), "==", 0, **pair.inputs
        )


EQ_54 = _step(
    "eq-54",
    r"Before centring, a score lies in $[0, 1]$ and a cross-score in $[\beta_m - 1, 1 - \beta_m]$.",
    on_cases(_eq_54_cases, "every value of every term"),
)


def _eq_55_cases(deep: bool) -> Iterator[Case]:
    for (items, size), rule in product(sizes(13 if deep else 8), ("linear", "dowdall")):
        inputs = {"n": items, "m": size, "r": _ROUNDS, "beta": rule}
        ranges = _term_ranges(Fraction(rule == "dowdall", size))
        held = [ranges[1 in v, 2 in v] for v in subsets(items, size) if 1 in v or 2 in v]
        total = _ROUNDS * sum((high - low) ** 2 for low, high in held)
        yield evaluated(
            PRINTED[55], Point(None, squared_ranges=total, rho=paper.RHO(n=items, m=size), **inputs), inputs
        )


EQ_55 = _step(
    "eq-55",
    r"The squared lengths of those ranges add up to"
    r" $r\rho_{n,m}(4(1-\beta_m)^2 \frac{m-1}{n-1} + 2\frac{n-m}{n-1})$.",
    on_cases(_eq_55_cases, "adding over the subsets"),
    "eq-54",
)


UP_TO_EQ_52 = (EQ_46, EQ_48, EQ_49, EQ_51, EQ_52)

AFTER_LEMMA_3 = (TERMS_INDEPENDENT, EQ_54, EQ_55)
