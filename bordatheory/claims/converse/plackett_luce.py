"""The appendix's two definitions of the Plackett-Luce model, and the step of Lemma 7 that uses the second."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import permutations, product

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Claim, Correction, Severity, Verdict
from bordatheory.checking.grid import scoring_vectors
from bordatheory.claims.converse.instances import ENUMERATION
from bordatheory.exact.literal import associated_scores
from bordatheory.exact.observations import race_probability
from bordatheory.model.ranking_models import PlackettLuce, Ranking

Weights = tuple[int, ...]
# From an item's weight to the mean of its exponential variable.
Mean = Callable[[Fraction], Fraction]

_RACE = "exact integration of the exponential densities"
_SCORES = "the score at given values of the variables, and its exact mean"


def weight_vectors(n: int) -> list[Weights]:
    """Evenly spaced, widely spread, and unsorted with ties."""
    return [tuple(range(n, 0, -1)), tuple(7**item for item in range(n)), (3, 3, 8, 1, 5, 8, 2, 13, 1)[:n]]


def whole_rankings(deep: bool) -> Iterator[tuple[Weights, Ranking]]:
    """Every ranking of all the items. Other items would not change its probability."""
    for m in range(2, 7 if deep else 5):
        yield from product(weight_vectors(m), permutations(range(1, m + 1)))


def factors(weights: Weights, ranking: Ranking) -> list[Fraction]:
    """f₁ … f_m of eq 66."""
    ordered = [weights[item - 1] for item in ranking]
    return [Fraction(weight, sum(ordered[place:])) for place, weight in enumerate(ordered)]


def _product_cases(deep: bool) -> Iterator[Case]:
    for n in range(2, 8 if deep else 6):
        for weights, m in product(weight_vectors(n), range(2, n + 1)):
            model, subset = PlackettLuce(weights, m), tuple(range(n - m + 1, n + 1))
            printed = {ranking: math.prod(factors(weights, ranking)) for ranking in permutations(subset)}
            yield case(sum(printed.values()), "==", 1, weights=weights, subset=subset)
            for ranking, chance in printed.items():
                yield case(model.probability(ranking), "==", chance, weights=weights, ranking=ranking)


DEFINITION_1 = Claim(
    id="definition-1",
    source="Definition 1, eqs 65 and 66",
    equations=(65, 66),
    statement=r"In the Plackett-Luce model a ranking has the probability $M_{\vec{v}} = \prod_{k=1}^m "
    r"f_k(\vec{v})$, where $f_k(\vec{v}) = w_{v_k} / \sum_{i=k}^m w_{v_i}$.",
    hypotheses=("$w_i > 0$",),
    check=on_cases(_product_cases, ENUMERATION),
    note="The sum is printed as ending at $n$, but a ranking has only $m$ places. The text allows any real "
    "weights, but Definition 2 and Lemma 7 need positive ones.",
)


def _printed_mean(weight: Fraction) -> Fraction:
    return weight


def _correct_mean(weight: Fraction) -> Fraction:
    return 1 / weight


def _race_cases(mean: Mean, deep: bool) -> Iterator[Case]:
    for weights, ranking in whole_rankings(deep):
        race = race_probability([mean(Fraction(weights[item - 1])) for item in ranking])
        model = PlackettLuce(weights, len(weights))
        yield case(model.probability(ranking), "==", race, weights=weights, ranking=ranking)


DEFINITION_2 = Claim(
    id="definition-2",
    source="Definition 2",
    statement=r"Sorting independent exponential variables $Z_i$ with means $e^{-\theta_i}$, least first, "
    r"gives the Plackett-Luce model, where $\theta_i = -\log w_i$.",
    hypotheses=("$w_i > 0$",),
    rests_on=("definition-1",),
    check=on_cases(partial(_race_cases, _printed_mean), _RACE),
    expected=Verdict.REFUTED,
    correction=Correction(
        statement=r"$\theta_i = \log w_i$, so that $Z_i$ has the mean $1/w_i$.",
        check=on_cases(partial(_race_cases, _correct_mean), _RACE),
        downstream="The last step of Lemma 7's proof needs the same change of sign. The lemma stands.",
        severity=Severity.SLIP,
    ),
    note=r"As printed, the construction gives the model with the weights $1/w_i$.",
)


def _score_at(value: Fraction, others: Sequence[Fraction], beta: Sequence[Fraction]) -> Fraction:
    """φ_a: the least value comes first."""
    return beta[sum(other < value for other in others)]


def _pointwise_cases(mean: Mean, deep: bool) -> Iterator[Case]:
    for m in range(2, 7 if deep else 5):
        for beta, weight, y, scale in product(scoring_vectors(m), (1, 2, 3), (1, 2, 5), (1, 2)):
            others = tuple(Fraction(2 * place + 1, 2 * scale) for place in range(1, m))
            lighter, heavier = (_score_at(mean(Fraction(w)) * y, others, beta) for w in (weight, weight + 1))
            inputs = {
                "m": m,
                "beta": beta,
                "others": others,
                "y": y,
                "lighter": weight,
                "heavier": weight + 1,
            }
            yield case(heavier, ">=", lighter, **inputs)


def _rising_score_cases(deep: bool) -> Iterator[Case]:
    yield from _pointwise_cases(_correct_mean, deep)
    for m in range(2, 7 if deep else 5):
        for beta, others, weight in product(scoring_vectors(m), weight_vectors(m - 1), (1, 4)):
            lighter, heavier = (
                associated_scores(PlackettLuce((w, *others), m), beta)[0] for w in (weight, 5)
            )
            yield case(
                heavier, ">=", lighter, m=m, beta=beta, other_weights=others, lighter=weight, heavier=5
            )


LEMMA_7_LAST_STEP = Claim(
    id="lemma-7-last-step",
    source="proof of Lemma 7, last paragraph",
    statement=r"With $Z_a = w_a y$ and the other variables fixed, the score $\phi_a$ of item $a$ is "
    r"non-decreasing in $w_a$, and hence so is its mean.",
    rests_on=("definition-2",),
    check=on_cases(partial(_pointwise_cases, _printed_mean), "the score at given values of the variables"),
    expected=Verdict.REFUTED,
    correction=Correction(
        statement=r"With $Z_a = y / w_a$, as the corrected Definition 2 gives, the score and its mean are "
        r"non-decreasing in $w_a$.",
        check=on_cases(_rising_score_cases, _SCORES),
        downstream="None. The step's conclusion is right, so Lemmas 1 and 7 stand.",
        severity=Severity.SLIP,
        same_slip_as="definition-2",
    ),
    note="A larger $Z_a$ means a later place. This reversal and Definition 2's sign cancel each other.",
)


CLAIMS = (DEFINITION_1, DEFINITION_2, LEMMA_7_LAST_STEP)
