"""Each refuted statement, as a function from a witness's inputs to its two sides, actual and printed.

A function raises ValueError if the inputs are outside the statement's hypotheses.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise, permutations, product
from math import comb, factorial, perm, prod
from typing import Any

from definitions import Model, divergence, hard_model, plackett_luce, scores, subsets, top_set
from intervals import Interval
from second_opinion import Side, Sides

Vector = Sequence[Fraction]
Listing = Sequence[tuple[Sequence[int], Fraction]]


def require(condition: bool, message: str) -> None:
    if not condition:
        raise ValueError(message)


def check_parameters(inputs: dict[str, Any]) -> None:
    """What the paper assumes throughout, for the parameters that are given."""
    n = inputs.get("n")
    beta = inputs.get("beta", [1])
    require(beta[0] == 1 and all(a >= b >= 0 for a, b in pairwise(beta)), "beta must fall from 1")
    require("beta" not in inputs or len(beta) == inputs["m"], "beta must have m entries")
    require(n is None or (2 <= inputs.get("m", 2) <= n and 1 <= inputs.get("k", 1) < n), "no such setting")
    require(n is None or len(inputs.get("weights", range(n))) == n, "there must be n weights")
    require(0 < inputs.get("p", 1) <= 1 and inputs.get("r", 1) >= 1, "p or r is out of range")
    require(0 <= inputs.get("delta", 0) < 1, "delta is out of range")
    require(all(weight > 0 for weight in inputs.get("weights", ())), "the weights must be positive")


def listed(listing: Listing, n: int, m: int) -> Model:
    table = {tuple(ranking): chance for ranking, chance in listing}
    for subset in subsets(n, m):
        chances = [table.get(ranking, 0) for ranking in permutations(subset)]
        require(sum(chances) == 1 and min(chances) >= 0, "the model is no distribution")
    return lambda ranking: table.get(ranking, Fraction(0))


def spread(n: int, m: int, beta: Vector) -> Fraction:
    return 2 * (1 - beta[-1]) ** 2 * Fraction(m - 1, n - 1) + Fraction(n - m, n - 1)


def _exponents(n: int, m: int, p: Fraction, beta: Vector) -> tuple[Fraction, Fraction]:
    """Of Propositions 1 and 2, per α² log n. The larger is the tighter bound."""
    return p / spread(n, m, beta), 1 / (4 - 2 * p)


def eq_29(n: int, m: int, p: Fraction, beta: Vector, **_: Any) -> tuple[Side, Side]:
    hoeffding, bernstein = _exponents(n, m, p, beta)
    require(2 * p <= 1 and bernstein > hoeffding, "Proposition 2's bound must be the tighter")
    return hoeffding, bernstein


def hoeffding_above_p0(n: int, m: int, p: Fraction, beta: Vector, **_: Any) -> tuple[Side, Side]:
    require(2 * p >= 1 or 2 * (1 - p) ** 2 <= 2 - spread(n, m, beta), "p must be at least p0")
    return _exponents(n, m, p, beta)


def delta_k_h(
    n: int, m: int, k: int, beta: Vector, model: Listing, tolerance: int, **_: Any
) -> tuple[Side, Side]:
    require(tolerance == 0, "the statement is about h = 0")
    tau = sorted(scores(listed(model, n, m), n, beta), reverse=True)
    return tau[k - 1] - tau[k], tau[k - 1 - tolerance] - tau[k - 1 + tolerance]


def theorem_4_at_0(**inputs: Any) -> tuple[Side, Side]:
    return delta_k_h(**inputs)[1], Fraction(0)


def eq_23(n: int, m: int, k: int, p: Fraction, beta: Vector, alpha: Fraction, **_: Any) -> tuple[Side, Side]:
    """For pairs with β = (1, 0), D is n/(n − 1)."""
    radicand = 1 - Fraction(n, 2 * (n - 1))
    require(m == 2 and beta[-1] == 0 and n >= 3 and (1 - p) ** 2 < radicand, "outside the hypotheses")
    log_n, squared = Interval.of(n).log(), Fraction(alpha) ** 2
    first = (log_n * (-squared * p * (n - 1) / n)).exp()
    second = (log_n * -squared / ((Interval.of(radicand).sqrt() + 1) * 2)).exp()
    return first * (k * (n - k)), second * (k * (n - k))


def _within_regime(n: int, k: int, size: Fraction, nu1: Fraction, nu2: Fraction) -> None:
    require(0 < nu1 < 1 and 0 < nu2 < 1 and 0 < size <= min(k, n - k), "outside the regime")
    require(size**nu1.denominator <= n ** (nu1.denominator - nu1.numerator), "outside the regime")


def lemma_2(n: int, k: int, tolerance: int, nu1: Fraction, nu2: Fraction) -> tuple[Side, Side]:
    """L* is at least 1, so there has to be one string of the stated weight."""
    _within_regime(n, k, 2 * tolerance * (nu1 + nu2), nu1, nu2)
    strings = product((0, 1), repeat=n // 2)
    return Fraction(sum(sum(bits) == 2 * (1 + nu2) * tolerance for bits in strings)), Fraction(1)


def theorem_4_construction(
    n: int, k: int, tolerance: int, nu1: Fraction, nu2: Fraction, ones: Sequence[int]
) -> tuple[Side, Side]:
    weight = 2 * (1 + nu2) * tolerance
    _within_regime(n, k, weight, nu1, nu2)
    require(len(set(ones)) == weight and all(1 <= one <= n // 2 for one in ones), "no such string")
    return Fraction(len({*range(1, k - int(weight) + 1), *(n // 2 + one for one in ones)})), Fraction(k)


def score(item: int, ranking: Sequence[int], beta: Vector) -> Fraction:
    return beta[ranking.index(item)] if item in ranking else Fraction(0)


def lemma_5(
    n: int, m: int, k: int, p: Fraction, beta: Vector, model: Listing, a: int, b: int, **_: Any
) -> tuple[Side, Side]:
    chance = listed(model, n, m)
    tau = scores(chance, n, beta)
    ordered = sorted(tau, reverse=True)
    require(tau[a - 1] >= ordered[k - 1] > ordered[k] >= tau[b - 1], "a must be in the top k, and b not")
    variance = Fraction(0)
    for subset in subsets(n, m):
        law = [(p * chance(v), score(b, v, beta) - score(a, v, beta)) for v in permutations(subset)]
        variance += (
            sum(mass * value**2 for mass, value in law) - sum(mass * value for mass, value in law) ** 2
        )
    rho = comb(n - 1, m - 1)
    return variance, (2 * p - p * p) * rho - p * rho * (ordered[k - 1] - ordered[k])


def eq_13(
    weights: Vector, beta: Vector, p: Fraction, item: int, subset: Sequence[int], value: Fraction, **_: Any
) -> tuple[Side, Side]:
    require(value == 0 and item in subset, "the witness must be about the value 0")
    seen = sum(plackett_luce(weights)(v) for v in permutations(subset) if score(item, v, beta) == 0)
    return 1 - p + p * seen, 1 - p


def eq_15(n: int, m: int, weights: Vector, beta: Vector, p: Fraction, item: int, r: int) -> tuple[Side, Side]:
    model = plackett_luce(weights)
    one_round = sum(p * model(v) * score(item, v, beta) for v in permutations(range(1, n + 1), m))
    return Fraction(r * one_round), p * comb(n - 1, m - 1) * scores(model, n, beta)[item - 1]


def eq_68(weights: Vector, m: int, beta: Vector, a: int, b: int) -> tuple[Side, Side]:
    require(len(weights) == m and a != b, "the subset must be all the items")
    leads = {
        v: (score(a, v, beta) - score(b, v, beta)) * plackett_luce(weights)(v)
        for v in permutations(range(1, m + 1))
    }
    return Fraction(sum(leads.values())), Fraction(
        sum(x for v, x in leads.items() if v.index(a) < v.index(b))
    )


def definition_2(weights: Vector, ranking: Sequence[int]) -> tuple[Side, Side]:
    """With θ = −log w the means are w. The least of exponentials is each in proportion to its rate."""
    rates = [1 / Fraction(weights[item - 1]) for item in ranking]
    sorted_so = prod(rate / sum(rates[place:]) for place, rate in enumerate(rates))
    return plackett_luce(weights)(tuple(ranking)), Fraction(sorted_so)


def lemma_7_last_step(
    m: int, beta: Vector, others: Vector, y: Fraction, lighter: Fraction, heavier: Fraction
) -> tuple[Side, Side]:
    require(0 < lighter <= heavier and y > 0 and len(others) == m - 1, "the weights must be in order")
    at_heavier, at_lighter = (beta[sum(other < w * y for other in others)] for w in (heavier, lighter))
    return at_heavier, at_lighter


def _boundary_score(n: int, k: int, delta: Fraction, beta: Vector, top: bool) -> tuple[Side, Side]:
    m = len(beta)
    q, rho = max(1, m - n + k), comb(n - 1, m - 1)
    tau = sorted(scores(hard_model(n, m, top_set(k, k), delta), n, beta), reverse=True)
    if top:
        tilt = sum(beta[t] - beta[m - q + t] for t in range(q)) * perm(k - 1, q - 1) * perm(n - k, m - q)
    else:
        tilt = sum(beta[t] - beta[t - q] for t in range(q, m)) * perm(k, q) * perm(n - k - 1, m - 1 - q)
    return tau[k - top], Fraction(comb(n, m - 1), m * rho) * sum(beta) + delta * tilt / (rho * factorial(m))


def eq_81(n: int, k: int, delta: Fraction, beta: Vector, **_: Any) -> tuple[Side, Side]:
    return _boundary_score(n, k, delta, beta, top=True)


def eq_82(n: int, k: int, delta: Fraction, beta: Vector, **_: Any) -> tuple[Side, Side]:
    return _boundary_score(n, k, delta, beta, top=False)


def eq_84(n: int, m: int, k: int, delta: Fraction, p: Fraction, a: int, b: int, r: int) -> tuple[Side, Side]:
    """One round of a subset diverges by p times what an observed ranking of it does."""
    first, second = (hard_model(n, m, top_set(k, member), delta) for member in (a, b))
    one_round = divergence(first, second, subsets(n, m)) * p
    return one_round * r, one_round * (r * p)


def _eq_90(
    n: int, m: int, k: int, delta: Fraction, p: Fraction, a: int, b: int, subset: Sequence[int]
) -> tuple[Interval, Fraction]:
    """The subset's divergence, and ω·p."""
    q = max(1, m - n + k)
    held = sum(item < k for item in subset)
    require(a != b and min(a, b) >= k and {a, b} <= set(subset), "the subset must hold a and b")
    require(len(set(subset)) == m and held == q - 1 > 0, "the subset is of another kind")
    first, second = (hard_model(n, m, top_set(k, member), delta) for member in (a, b))
    return divergence(first, second, [tuple(subset)]) * p, p / comb(m, q)


def eq_90_equality(delta: Fraction, **inputs: Any) -> tuple[Side, Side]:
    actual, scale = _eq_90(delta=delta, **inputs)
    up, down = Interval.of(1 + delta).log(), Interval.of(1 - delta).log()
    return actual, (up * (1 + delta) + down * (1 - delta) - Interval.of(1 - delta**2).log()) * scale


def eq_90_bound(delta: Fraction, **inputs: Any) -> tuple[Side, Side]:
    actual, scale = _eq_90(delta=delta, **inputs)
    return actual, 4 * scale * delta**2


def fixed_threshold(alpha: Fraction, horizon: int) -> tuple[Side, Side]:
    """The chance that a fair walk is above √(2n log(1/α)) at some n up to the horizon."""
    require(0 < alpha < 1 and horizon <= 2000, "alpha or the horizon is out of range")
    nats, paths = Interval.of(1 / alpha).log(), [1]
    for steps in range(1, horizon + 1):
        paths = [a + b for a, b in pairwise([0, *paths, 0])]
        while (lead := 2 * (len(paths) - 1) - steps) > 0 and nats * (2 * steps) < lead * lead:
            paths.pop()
    return 1 - Fraction(sum(paths), 2**horizon), alpha


# The relation that each statement asserts between its sides. A ledger of version 1 refutes some that are now
# remarks.
REFUTED: dict[str, tuple[str, Sides]] = {
    "eq-9": ("==", eq_15),
    "eq-23": ("==", eq_23),
    "eq-68": ("==", eq_68),
    "eq-84": ("==", eq_84),
    "theorem-4-at-0": (">", theorem_4_at_0),
    "eq-13": ("==", eq_13),
    "eq-15": ("==", eq_15),
    "eq-29": (">=", eq_29),
    "hoeffding-above-p0": (">=", hoeffding_above_p0),
    "delta-k-h": ("==", delta_k_h),
    "lemma-2": (">=", lemma_2),
    "theorem-4-construction": ("==", theorem_4_construction),
    "lemma-5": ("<=", lemma_5),
    "definition-2": ("==", definition_2),
    "lemma-7-last-step": (">=", lemma_7_last_step),
    "eq-81": ("==", eq_81),
    "eq-82": ("==", eq_82),
    "eq-90-equality": ("==", eq_90_equality),
    "eq-90-bound": ("<=", eq_90_bound),
    "fixed-threshold": ("<=", fixed_threshold),
}
