"""Lemma 7, that Plackett-Luce scores follow the weights, and the swap of two items that proves it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations, product
from typing import Any

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Claim, Correction, Severity, Verdict
from bordatheory.checking.coq.record import Coq
from bordatheory.checking.grid import scoring_vectors
from bordatheory.checking.statement import Statement
from bordatheory.claims import subjects
from bordatheory.claims.converse.instances import ENUMERATION
from bordatheory.claims.converse.plackett_luce import Weights, factors, weight_vectors, whole_rankings
from bordatheory.exact.literal import associated_scores, place_probabilities, scores_from_places
from bordatheory.exact.observations import points
from bordatheory.model.ranking_models import PlackettLuce, Ranking
from bordatheory.model.scoring import Beta, scoring_vector

# Whether a subset holds a, and b, in each sum of eq 67.
_HELD = ((True, True), (True, False), (False, True))


def _models(largest: int) -> Iterator[tuple[PlackettLuce, dict[str, Any]]]:
    for n in range(2, largest + 1):
        # Past n = 7, whole rankings are too many for rational weights.
        for m, weights in product(range(2, n + 1 if n <= 7 else 6), weight_vectors(n)):
            yield PlackettLuce(weights, m), {"weights": weights, "m": m}


def _order_cases(deep: bool) -> Iterator[Case]:
    # Every scoring vector is a mixture of these m, and a score is linear in the vector.
    for model, inputs in _models(9 if deep else 5):
        places, weights = place_probabilities(model), model.weights
        for cut in range(1, model.m + 1):
            beta = scoring_vector(f"top-{cut}", model.m)
            scores = scores_from_places(places, beta)
            for a, b in permutations(model.items, 2):
                if weights[a - 1] >= weights[b - 1]:
                    relation = ">" if weights[a - 1] > weights[b - 1] and cut < model.m else "=="
                    yield case(scores[a - 1], relation, scores[b - 1], **inputs, beta=beta, a=a, b=b)


HEAVIER_SCORES_MORE = Statement(
    subjects.tau_a >= subjects.tau_b, assuming=(subjects.w_a >= subjects.w_b,), about=subjects.PLACKETT_LUCE
)


LEMMA_7 = Claim(
    id="lemma-7",
    source="Lemma 7, which restates Lemma 1",
    statement=HEAVIER_SCORES_MORE,
    printed_proof=("eq-67", "eq-68", "lemma-7-swap", "lemma-7-last-step"),
    check=on_cases(_order_cases, f"{ENUMERATION}, for the m vectors of which all others are mixtures"),
    proof=Coq("lemma_1"),
    note=r"In every case tried, $\tau_a > \tau_b$ exactly when $w_a > w_b$ and $\beta_m < 1$. The printed proof "
    "needs the correction of its last step.",
)


def _lead(model: PlackettLuce, subset: Ranking, a: int, b: int, beta: Beta) -> Fraction:
    """The expected score of a in one subset, less that of b."""
    orders = model.distribution(subset).items()
    return sum((chance * (points(v, a, beta) - points(v, b, beta)) for v, chance in orders), Fraction(0))


def _split_cases(deep: bool) -> Iterator[Case]:
    for model, inputs in _models(6 if deep else 4):
        for beta, (a, b) in product(scoring_vectors(model.m), ((1, 2), (model.n, 1))):
            scores = associated_scores(model, beta)
            groups = [[s for s in model.subsets() if (a in s, b in s) == held] for held in _HELD]
            split = sum(_lead(model, subset, a, b, beta) for group in groups for subset in group)
            printed = Fraction(split) / math.comb(model.n - 1, model.m - 1)
            yield case(scores[a - 1] - scores[b - 1], "==", printed, **inputs, beta=beta, a=a, b=b)


EQ_67 = Claim(
    id="eq-67",
    source="proof of Lemma 7, eq 67",
    equations=(67,),
    statement=r"$\rho_{n,m} (\tau_a - \tau_b)$ is the expected score of $a$ less that of $b$, summed over "
    r"the subsets that hold both, only $a$, or only $b$.",
    check=on_cases(_split_cases, ENUMERATION),
)


def _swapped(ranking: Ranking, a: int, b: int) -> Ranking:
    return tuple({a: b, b: a}.get(item, item) for item in ranking)


def _pairing_cases(printed: bool, deep: bool) -> Iterator[Case]:
    """The second line as printed, which has only the orders with a before b; or else the last line."""
    for m in range(2, 7 if deep else 5):
        for weights, beta, (a, b) in product(weight_vectors(m), scoring_vectors(m), ((1, 2), (m, 1))):
            model = PlackettLuce(weights, m)
            chances = model.distribution(model.items)
            paired = sum(
                (points(v, a, beta) - points(v, b, beta))
                * (chance - (0 if printed else chances[_swapped(v, a, b)]))
                for v, chance in chances.items()
                if v.index(a) < v.index(b)
            )
            top, bottom = (associated_scores(model, beta)[item - 1] for item in (a, b))
            yield case(top - bottom, "==", paired, weights=weights, m=m, beta=beta, a=a, b=b)


EQ_68 = Claim(
    id="eq-68",
    source="proof of Lemma 7, the second line of eq 68",
    equations=(68,),
    statement=r"In a subset that holds both, the expected score of $a$ less that of $b$ is $\sum_{i<j} "
    r"\sum_{\vec{v}: v_i = a, v_j = b} (\beta_i - \beta_j) M_{\vec{v}}$.",
    check=on_cases(partial(_pairing_cases, True), ENUMERATION),
    expected=Verdict.REFUTED,
    correction=Correction(
        statement=r"Sum over $i \ne j$, which gives the last line: $\sum_{i<j} \sum_{(\vec{v}_1, \vec{v}_2) \in "
        r"\mathcal{C}_{i,j}} (\beta_i - \beta_j)(M_{\vec{v}_1} - M_{\vec{v}_2})$.",
        check=on_cases(partial(_pairing_cases, False), ENUMERATION),
        downstream="None. The next line has both orders.",
        severity=Severity.TYPO,
    ),
)


@dataclass(frozen=True)
class _Swap:
    """Ranking v₁ has the heavier item at place i and the lighter at j > i. Places count from 0 here."""

    weights: Weights
    first: Ranking
    i: int
    j: int

    @property
    def rankings(self) -> tuple[Ranking, Ranking]:
        return self.first, _swapped(self.first, self.first[self.i], self.first[self.j])

    @property
    def inputs(self) -> dict[str, Any]:
        return {"weights": self.weights, "ranking": self.first, "i": self.i + 1, "j": self.j + 1}

    def chances(self) -> list[Fraction]:
        return [PlackettLuce(self.weights, len(self.first)).probability(v) for v in self.rankings]

    def parts(self) -> list[tuple[Fraction, Fraction, Fraction]]:
        """For v₁ and v₂, the products of the factors outside, at and between the two places."""
        i, j, one = self.i, self.j, Fraction(1)
        return [
            (math.prod(f[:i] + f[j + 1 :], start=one), f[i] * f[j], math.prod(f[i + 1 : j], start=one))
            for f in (factors(self.weights, ranking) for ranking in self.rankings)
        ]


def _swaps(deep: bool) -> Iterator[_Swap]:
    for weights, ranking in whole_rankings(deep):
        for i, j in combinations(range(len(ranking)), 2):
            if weights[ranking[i] - 1] >= weights[ranking[j] - 1]:
                yield _Swap(weights, ranking, i, j)


def _eq_69(first: tuple[Any, Any, Any], second: tuple[Any, Any, Any]) -> Any:
    (outside_1, ends_1, middle_1), (outside_2, ends_2, middle_2) = first, second
    return outside_2 * middle_2 * (ends_1 - ends_2) + outside_1 * ends_1 * (middle_1 - middle_2)


def _difference_cases(deep: bool) -> Iterator[Case]:
    for swap in _swaps(deep):
        first, second = swap.chances()
        yield case(first - second, "==", _eq_69(*swap.parts()), **swap.inputs)


_SWAP = r"$\vec{v}_1$ has $a$ at place $i$ and $b$ at $j > i$, and $\vec{v}_2$ swaps them"


EQ_69 = Claim(
    id="eq-69",
    source="proof of Lemma 7, eq 69",
    equations=(69,),
    statement=r"$M_{\vec{v}_1} - M_{\vec{v}_2} = \prod_{k \ne i,j} f_k(\vec{v}_2) \cdot \{f_i(\vec{v}_1) "
    r"f_j(\vec{v}_1) - f_i(\vec{v}_2) f_j(\vec{v}_2)\} + \prod_{k \le i, k \ge j} f_k(\vec{v}_1) \cdot "
    r"\{\prod_{i<k<j} f_k(\vec{v}_1) - \prod_{i<k<j} f_k(\vec{v}_2)\}$.",
    hypotheses=(_SWAP,),
    rests_on=("definition-1",),
    check=on_cases(_difference_cases, ENUMERATION),
    note=r"The second product runs over the $k$ with $k \le i$ or $k \ge j$.",
)


def _eq_70_term(early: Any, late: Any, between: Any, after: Any) -> Any:
    return early / (early + between + late + after) * late / (late + after)


def _ends_cases(deep: bool) -> Iterator[Case]:
    for swap in _swaps(deep):
        ordered = [Fraction(swap.weights[item - 1]) for item in swap.first]
        w_a, w_b = ordered[swap.i], ordered[swap.j]
        others = sum(ordered[swap.i + 1 : swap.j]), sum(ordered[swap.j + 1 :])
        (_, ends_1, _), (_, ends_2, _) = swap.parts()
        printed = _eq_70_term(w_a, w_b, *others) - _eq_70_term(w_b, w_a, *others)
        yield case(ends_1 - ends_2, "==", printed, **swap.inputs)
        yield case(ends_1, ">=", ends_2, **swap.inputs)


_HEAVIER = r"$w_a \ge w_b > 0$"


EQ_70 = Claim(
    id="eq-70",
    source="proof of Lemma 7, eq 70",
    equations=(70,),
    statement=r"$f_i(\vec{v}_1) f_j(\vec{v}_1) - f_i(\vec{v}_2) f_j(\vec{v}_2) = \frac{w_a}{w_a + \sum_{t>i} "
    r"w_{v_t}} \frac{w_b}{w_b + \sum_{t>j} w_{v_t}} - \frac{w_b}{w_b + \sum_{t>i} w_{v_t}} "
    r"\frac{w_a}{w_a + \sum_{t>j} w_{v_t}} \ge 0$.",
    hypotheses=(_SWAP, _HEAVIER),
    rests_on=("definition-1",),
    check=on_cases(_ends_cases, ENUMERATION),
    note=r"$v_t$ stands for $\vec{v}_1$ in the first term, and for $\vec{v}_2$ in the second.",
)


def _likelier_cases(deep: bool) -> Iterator[Case]:
    for swap in _swaps(deep):
        first, second = (factors(swap.weights, ranking) for ranking in swap.rankings)
        for place in range(swap.i + 1, swap.j):
            yield case(first[place], ">=", second[place], **swap.inputs, place=place + 1)
        likelier, other = swap.chances()
        yield case(likelier, ">=", other, **swap.inputs)


LEMMA_7_SWAP = Claim(
    id="lemma-7-swap",
    source="proof of Lemma 7, after eq 70",
    statement=r"$f_k(\vec{v}_1) \ge f_k(\vec{v}_2)$ for $i < k < j$, and so $M_{\vec{v}_1} \ge M_{\vec{v}_2}$.",
    hypotheses=(_SWAP, _HEAVIER),
    rests_on=("eq-69", "eq-70"),
    check=on_cases(_likelier_cases, ENUMERATION),
)

CLAIMS = (EQ_67, EQ_68, EQ_69, EQ_70, LEMMA_7_SWAP, LEMMA_7)
