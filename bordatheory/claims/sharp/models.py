"""The families of docs/lower-bounds.md, ranking by ranking. They know none of its formulas."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, permutations, product

from flint import arb

from bordatheory.model.ranking_models import ProbabilityTable, Ranking
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import ball

# A coin's chance is irrational, and is rounded to this many parts.
COIN_PARTS = 10**6


def members(setting: Setting, top: int, rest: int) -> Iterator[tuple[range, frozenset[int]]]:
    """The candidates, and each possible top set. The known top items come first, and the other known ones last."""
    first = setting.k - top + 1
    candidates = range(first, first + top + rest)
    return ((candidates, frozenset([*range(1, first), *chosen])) for chosen in combinations(candidates, top))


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
            for subset in combinations(range(1, setting.n + 1), setting.m)
        },
    )


def paired_model(
    setting: Setting, candidates: range, top: Collection[int], high: arb, low: arb
) -> ProbabilityTable:
    """A top candidate has the strength `high`, any other candidate `low`, and a known item 0."""
    beta, m = setting.beta, setting.m

    def wins(level: int, *pair: int) -> Fraction:
        first, second = ((high if item in top else low) if item in candidates else arb(0) for item in pair)
        edge = (ball((beta[level] - beta[m - 1 - level]) / 2) * (first - second)).tanh()
        return (1 + Fraction(round(float(edge) * COIN_PARTS), COIN_PARTS)) / 2

    def played(order: Ranking) -> Iterator[tuple[Ranking, Fraction]]:
        line = sorted(order, key=lambda item: item not in candidates)
        levels = min((sum(item in candidates for item in order) + 1) // 2, m // 2)
        pairs, inner = [line[2 * t : 2 * t + 2] for t in range(levels)], _top_first(line[2 * levels :], top)
        for flips in product((1, -1), repeat=levels):
            results, chance = [pair[::flip] for pair, flip in zip(pairs, flips, strict=True)], Fraction(1)
            for level, result in enumerate(results):
                chance *= wins(level, *result)
            yield (*(won for won, _ in results), *inner, *(lost for _, lost in results[::-1])), chance

    subsets = combinations(range(1, setting.n + 1), m)
    return _table(setting, {s: [outcome for v in permutations(s) for outcome in played(v)] for s in subsets})


def coin_model(
    setting: Setting, candidates: range, top: Collection[int], high: Fraction, low: Fraction
) -> ProbabilityTable:
    """A top candidate is up with the chance `high`, and any other candidate with `low`."""

    def tossed(order: Ranking) -> Iterator[tuple[Ranking, Fraction]]:
        present = [item for item in order if item in candidates]
        for ups in product((True, False), repeat=len(present)):
            group, chance = {item: 1 if item in top else 2 for item in order}, Fraction(1)
            for item, up in zip(present, ups, strict=True):
                bias = high if item in top else low
                group[item], chance = (0, chance * bias) if up else (3, chance * (1 - bias))
            yield tuple(sorted(order, key=group.__getitem__)), chance

    subsets = combinations(range(1, setting.n + 1), setting.m)
    return _table(setting, {s: [outcome for v in permutations(s) for outcome in tossed(v)] for s in subsets})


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
            edge = Fraction(
                round(float((spread * ball(stakes[kind(subset)])).tanh()) * COIN_PARTS), COIN_PARTS
            )
            outcomes[subset].append((ranking, weight * (1 + sign * edge)))
    return _table(setting, outcomes)


def race_model(
    setting: Setting, candidates: range, top: Collection[int], high: Fraction, low: Fraction
) -> ProbabilityTable:
    """The candidates come first, and each leads with a chance in proportion to `high` or `low`."""

    def raced(order: Ranking) -> tuple[Ranking, Fraction]:
        ranking = _top_first(order, candidates)
        return ranking, high if ranking[0] in top else low

    subsets = combinations(range(1, setting.n + 1), setting.m)
    return _table(setting, {subset: [raced(v) for v in permutations(subset)] for subset in subsets})
