"""The least error of any estimator when the model is drawn uniformly from a finite family.

No estimator's worst error over the family is smaller, so this judges every converse bound.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations
from operator import mul
from typing import Any

from bordatheory.errors import InputError
from bordatheory.exact.convolution import Budget, Law, Vector, convolve
from bordatheory.exact.error_probability import check_small, read_top
from bordatheory.limits import Limit
from bordatheory.model.ranking_models import HardInstance, RankingModel, check_model
from bordatheory.model.setting import Setting
from bordatheory.numerics.reading import Number, read_integer
from bordatheory.work.progress import track

# What one step in Python costs, counted in products of machine words.
_PYTHON_STEP = 20

# The orders of one subset. An entry has a count of orders, and then the chance of each under each model.
Outcomes = Iterable[tuple[Any, ...]]


def bayes_error(
    models: Sequence[RankingModel],
    top_sets: Sequence[Iterable[int]],
    p: Number = 1,
    r: Number = 1,
    tolerance: Number = 0,
) -> Fraction:
    """The least error probability of any estimator, when the model is drawn uniformly from a family.

    Args:
        models: The family.
        top_sets: The right answer under each model.
        p, r: Each subset is ranked in r rounds, and each ranking is observed with probability p.
        tolerance: How many of the top k may be missed.

    Returns:
        The exact probability.

    Raises:
        InputError: The models and top sets do not fit together, or the work is past a limit.

    >>> import bordatheory as bt
    >>> family = [bt.PlackettLuce([3, 1], m=2), bt.PlackettLuce([1, 3], m=2)]
    >>> bt.bayes_error(family, top_sets=[{1}, {2}], r=3)
    Fraction(5, 32)
    """
    for model in models:
        check_model(model)
    if not models or len(models) != len(top_sets) or len({(model.n, model.m) for model in models}) > 1:
        raise InputError("a family needs at least one model, a top set for each, and one n and m for all")
    tops = [frozenset(top) for top in top_sets]
    setting = Setting(models[0].n, models[0].m, len(tops[0]), p, r)
    check_small(setting.n, setting.m, copies=len(models))
    tops = [read_top(top, setting.n, setting.k) for top in tops]
    needed = setting.k - read_integer(tolerance, "tolerance", minimum=0)
    answers = {
        tuple(index for index, top in enumerate(tops) if len(top.intersection(answer)) >= needed)
        for answer in combinations(models[0].items, setting.k)
    }
    budget = Budget()
    laws = ([model.distribution(subset).values() for model in models] for subset in models[0].subsets())
    slots = [([(1, *chances) for chances in zip(*law, strict=True)], setting.r) for law in laws]
    outcomes, denominator = likelihood_classes(slots, len(models), setting.p, budget)
    budget.spend(_PYTHON_STEP * len(outcomes) * sum(map(len, answers)) // 4)
    right = sum(
        weight * max(sum(likelihoods[index] for index in answer) for answer in answers)
        for likelihoods, weight in outcomes.items()
    )
    return 1 - Fraction(right, denominator * len(models))


def _merged(outcomes: Iterable[tuple[Vector, int]]) -> Counter[Vector]:
    """Samples whose likelihoods are proportional call for the same answer, so they count as one."""
    merged: Counter[Vector] = Counter()
    for likelihoods, weight in outcomes:
        if common := math.gcd(*likelihoods):
            merged[tuple(value // common for value in likelihoods)] += weight * common
    return merged


def _slot_likelihoods(outcomes: Outcomes, models: int, p: Fraction) -> tuple[Counter[Vector], int]:
    rows = [[p * count * chance for chance in chances] for count, *chances in outcomes]
    rows.append([1 - p] * models)
    scale = math.lcm(*(chance.denominator for row in rows for chance in row))
    return _merged((tuple(int(chance * scale) for chance in row), 1) for row in rows), scale


def likelihood_classes(
    draws: Iterable[tuple[Outcomes, int]], models: int, p: Fraction, budget: Budget
) -> tuple[Counter[Vector], int]:
    """Each class of samples: under model i its chance is weight · likelihoods[i] / denominator.

    A sample has so many draws of each kind, and sees each with probability p.
    """
    slots = [(*_slot_likelihoods(kind, models, p), copies) for kind, copies in draws]
    slots = [(slot, scale, copies) for slot, scale, copies in slots if set(slot) != {(1,) * models}]
    terms_to_come = sum(len(slot) * copies for slot, _, copies in slots)
    outcomes, denominator = Counter({(1,) * models: 1}), 1
    for slot, scale, copies in track(slots, "subsets"):
        for _ in range(copies):
            words = 1 + denominator.bit_length() // 256
            per_term = _PYTHON_STEP * (models + 4) * len(outcomes) * words
            terms_to_come -= len(slot)
            budget.spend(per_term * len(slot), per_term * terms_to_come)
            outcomes = _merged(
                (tuple(map(mul, before, seen)), weight * count)
                for before, weight in outcomes.items()
                for seen, count in slot.items()
            )
            denominator *= scale
    return outcomes, denominator


def hard_family_bayes_error(setting: Setting, delta: Number) -> Fraction:
    """`bayes_error` of eq 59's family, whose top sets are {1, …, k−1, a} for each candidate a from k to n.

    Against the model that has only the first k − 1 items on top, candidate a has the likelihood ratio
    (1+δ)^u (1−δ)^v, and only the subsets that hold a move u and v. So candidates are settled one at a time:
    of those settled only the best is kept, and of the others only the multiset of their (u, v).
    """
    Limit.EXACT_ITEMS.check(setting.n)
    model = HardInstance.member(setting.n, setting.m, setting.k, delta)
    if model.delta == 1:
        raise InputError("this route needs delta < 1; bayes_error takes delta = 1")
    ratio = cache(lambda u, v: (1 + model.delta) ** u * (1 - model.delta) ** v)
    better = cache(lambda first, second: max(first, second, key=lambda pair: (ratio(*pair), pair)))
    candidates, budget = setting.n - setting.k + 1, Budget()
    states, denominator = Counter({(0, 0) * (candidates + 1): 1}), 1
    for left in track(range(candidates, 0, -1), "candidates"):
        outcomes, scale = convolve(states, _slots_of_first(model, left, setting), budget)
        states, denominator = Counter(), denominator * scale
        for exponents, weight in outcomes:
            budget.spend(_PYTHON_STEP * (left + 4))
            first, *others, best = zip(exponents[::2], exponents[1::2], strict=True)
            states[sum(sorted(others), ()) + (first if left == candidates else better(first, best))] += weight
    shifted_slots = math.comb(setting.k - 1, model.q) * math.comb(candidates - 1, setting.m - model.q - 1)
    right: Fraction = sum((weight * ratio(*best) for best, weight in states.items()), Fraction(0))
    return 1 - right / (denominator * candidates * (1 - model.delta**2) ** (setting.r * shifted_slots))


def _slots_of_first(model: HardInstance, left: int, setting: Setting) -> list[tuple[Law, int]]:
    """The informative subsets that hold the first of the `left` unsettled candidates, and no settled one."""
    return [
        (_slot_law(model, known, (0, *others), left, setting.p), setting.r * math.comb(model.k - 1, known))
        for known in (model.q - 1, model.q)
        if known < model.k
        for others in combinations(range(1, left), model.m - known - 1)
    ]


def _slot_law(model: HardInstance, known: int, members: Vector, left: int, p: Fraction) -> Law:
    """How one round of a subset with `known` of the first k − 1 items moves its candidates' (u, v)."""
    pattern = p / math.comb(model.m, model.q)
    moves: list[tuple[Fraction, Vector, Vector]]
    if known == model.q:
        # The ratio is 1/(1±δ). Multiplying by 1 − δ² keeps the exponents non-negative; the caller divides.
        moves = [(pattern * (1 + model.delta), (), members), (pattern * (1 - model.delta), members, ())]
        moves.append((1 - 2 * pattern, members, members))
    else:
        # One candidate can lead with the known items while another trails with them only at these q.
        both = p / (model.m * (model.m - 1)) if model.q in (1, model.m - 1) else Fraction(0)
        alone = pattern - (len(members) - 1) * both
        moves = [(both, (a,), (b,)) for a, b in permutations(members, 2)]
        moves += [move for a in members for move in ((alone, (a,), ()), (alone, (), (a,)))]
        moves.append((Fraction(1) - sum(chance for chance, _, _ in moves), (), ()))
    law: defaultdict[Vector, Fraction] = defaultdict(Fraction)
    for chance, up, down in moves:
        law[tuple(int(a in side) for a in range(left + 1) for side in (up, down))] += chance
    return law
