"""The families of docs/proofs/lower-bounds.md, ranking by ranking. They know none of its formulas."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, permutations, product
from typing import Any, TypeVar

from flint import arb

from bordatheory.model.ranking_models import ProbabilityTable, Ranking
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import ball

# A coin's chance is irrational, and is rounded to this many parts.
COIN_PARTS = 10**6

Level = TypeVar("Level")


def members(setting: Setting, top: int, rest: int) -> Iterator[tuple[range, frozenset[int]]]:
    """The candidates, and each possible top set. The known top items come first, and the other known ones last."""
    first = setting.k - top + 1
    candidates = range(first, first + top + rest)
    return ((candidates, frozenset([*range(1, first), *chosen])) for chosen in combinations(candidates, top))


def assignments(
    setting: Setting, top: int, rest: int, middles: int, levels: Sequence[Level]
) -> Iterator[tuple[dict[int, Level], frozenset[int]]]:
    """Each way to give the candidates the strong, middle and weak `levels`, with its top set."""
    strong, middle, weak = levels
    for candidates, chosen in members(setting, top, rest):
        sides = ([item for item in candidates if (item in chosen) == side] for side in (True, False))
        for upper, lower in product(*(combinations(side, middles) for side in sides)):
            outer = {item: strong if item in chosen else weak for item in candidates}
            yield outer | dict.fromkeys(upper + lower, middle), chosen


def _subsets(setting: Setting) -> Iterator[Ranking]:
    return combinations(range(1, setting.n + 1), setting.m)


def _mean_tanh(edge: arb) -> Fraction:
    return Fraction(round(float(edge.tanh()) * COIN_PARTS), COIN_PARTS)


def _table(setting: Setting, outcomes: Mapping[Ranking, list[tuple[Ranking, Fraction]]]) -> ProbabilityTable:
    """Each subset's outcomes are weighted, and scaled to sum to 1."""
    chances: defaultdict[Ranking, Fraction] = defaultdict(Fraction)
    for weighted in outcomes.values():
        total = sum(weight for _, weight in weighted)
        for ranking, weight in weighted:
            chances[ranking] += weight / total
    return ProbabilityTable(dict(chances), setting.n)


def _top_first(items: Sequence[int], top: Collection[int]) -> Ranking:
    return tuple(sorted(items, key=lambda item: item not in top))


def sorted_model(setting: Setting, top: Collection[int], weight: Fraction) -> ProbabilityTable:
    """The model that puts the top items first with the chance `weight`, and is otherwise uniform."""
    return _table(
        setting,
        {
            subset: [
                pair for v in permutations(subset) for pair in ((_top_first(v, top), weight), (v, 1 - weight))
            ]
            for subset in _subsets(setting)
        },
    )


def paired_model(setting: Setting, strengths: Mapping[int, arb], top: Collection[int]) -> ProbabilityTable:
    """The candidates have these strengths, and a known item 0."""
    beta, m, candidates = setting.beta, setting.m, strengths.keys()

    def wins(level: int, *pair: int) -> Fraction:
        first, second = (strengths.get(item, arb(0)) for item in pair)
        return (1 + _mean_tanh(ball((beta[level] - beta[m - 1 - level]) / 2) * (first - second))) / 2

    def played(order: Ranking) -> Iterator[tuple[Ranking, Fraction]]:
        line = sorted(order, key=lambda item: item not in candidates)
        levels = min((sum(item in candidates for item in order) + 1) // 2, m // 2)
        pairs, inner = [line[2 * t : 2 * t + 2] for t in range(levels)], _top_first(line[2 * levels :], top)
        for flips in product((1, -1), repeat=levels):
            results, chance = [pair[::flip] for pair, flip in zip(pairs, flips, strict=True)], Fraction(1)
            for level, result in enumerate(results):
                chance *= wins(level, *result)
            yield (*(won for won, _ in results), *inner, *(lost for _, lost in results[::-1])), chance

    return _table(setting, {s: [x for v in permutations(s) for x in played(v)] for s in _subsets(setting)})


def coin_model(setting: Setting, chances: Mapping[int, Fraction], top: Collection[int]) -> ProbabilityTable:
    """The candidates are up with these chances."""

    def tossed(order: Ranking) -> Iterator[tuple[Ranking, Fraction]]:
        present = [item for item in order if item in chances]
        for ups in product((True, False), repeat=len(present)):
            group, chance = {item: 1 if item in top else 2 for item in order}, Fraction(1)
            for item, up in zip(present, ups, strict=True):
                bias = chances[item]
                group[item], chance = (0, chance * bias) if up else (3, chance * (1 - bias))
            yield tuple(sorted(order, key=group.__getitem__)), chance

    return _table(setting, {s: [x for v in permutations(s) for x in tossed(v)] for s in _subsets(setting)})


def block_model(setting: Setting, groups: str, orders: Mapping[str, int], spread: arb) -> ProbabilityTable:
    """`groups` has a letter for each item. The block marked W is the one that wins more often."""
    group = dict(enumerate(groups, 1))
    side = {item: {"W": 1, "L": -1}.get(letter, 0) for item, letter in group.items()}
    subsets = list(combinations(group, setting.m))
    outcomes: dict[Ranking, list[tuple[Ranking, Fraction]]] = {subset: [] for subset in subsets}

    def kind(subset: Ranking) -> Ranking:
        return tuple(sorted(side[item] for item in subset))

    for order, weight in orders.items():
        lines = {1: order, -1: order.translate(str.maketrans("WL", "LW"))}
        shown = [
            (subset, sign, tuple(sorted(v, key=lambda item: line.index(group[item]))))
            for subset in subsets
            for sign, line in lines.items()
            for v in permutations(subset)
        ]
        swings = defaultdict(list)
        for subset, sign, ranking in shown:
            lead = sum(side[item] * score for item, score in zip(ranking, setting.beta, strict=True))
            swings[kind(subset)].append(sign * lead)
        stakes = {key: sum(values, Fraction(0)) / len(values) for key, values in swings.items()}
        for subset, sign, ranking in shown:
            edge = _mean_tanh(spread * ball(stakes[kind(subset)]))
            outcomes[subset].append((ranking, weight * (1 + sign * edge)))
    return _table(setting, outcomes)


def ladder_model(setting: Setting, groups: str, orders: Sequence[Mapping[str, Any]]) -> ProbabilityTable:
    """`groups` has a letter for each item, and `orders` are as in a certificate."""
    group, mirror = dict(enumerate(groups, 1)), str.maketrans("WHLwhl", "whlWHL")

    def lead(ranking: Ranking, letter: str) -> Fraction:
        signs = ({letter: 1, letter.lower(): -1}.get(group[item], 0) for item in ranking)
        return sum((sign * score for sign, score in zip(signs, setting.beta, strict=True)), Fraction(0))

    def ranked(v: Ranking, rung: Mapping[str, Any]) -> list[tuple[Ranking, Fraction]]:
        lines = rung["order"], rung["order"].translate(mirror)
        own, other = (tuple(sorted(v, key=lambda item: line.index(group[item]))) for line in lines)
        swings = zip(
            map(Fraction, rung["spreads"]), (lead(own, x) - lead(other, x) for x in "WHL"), strict=True
        )
        edge = _mean_tanh(ball(sum((spread * swing / 2 for spread, swing in swings), Fraction(0))))
        return [(own, rung["part"] * (1 + edge)), (other, rung["part"] * (1 - edge))]

    def lines_of(subset: Ranking) -> Iterator[Ranking]:
        """Every order within the groups."""
        held = ([item for item in subset if group[item] == letter] for letter in set(groups))
        return (sum(parts, ()) for parts in product(*map(permutations, held)))

    return _table(
        setting,
        {s: [x for v in lines_of(s) for rung in orders for x in ranked(v, rung)] for s in _subsets(setting)},
    )


def race_model(
    setting: Setting, rates: Mapping[int, Fraction], top: Collection[int], sink: Fraction
) -> ProbabilityTable:
    """A candidate leads with a chance in proportion to its rate. The losers come last with the chance `sink`."""

    def raced(order: Ranking) -> Iterator[tuple[Ranking, Fraction]]:
        winner = next((item for item in order if item in rates), 0)
        for losers, chance in ((2, 1 - sink), (4, sink)):
            group = {item: losers if item in rates else 1 if item in top else 3 for item in order} | {
                winner: 0
            }
            yield tuple(sorted(order, key=group.__getitem__)), chance * rates.get(winner, 1)

    return _table(setting, {s: [x for v in permutations(s) for x in raced(v)] for s in _subsets(setting)})
