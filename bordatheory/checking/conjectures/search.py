"""Looks for a counterexample: at every small size, over the whole range, and uphill from the closest calls."""

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations, count, cycle, islice, product
from random import Random

from flint import fmpq

from bordatheory.algebra.syntax import Call, Comparison, Term, names_in
from bordatheory.checking.conjectures.climbing import Aim, Climber, height
from bordatheory.checking.conjectures.conjecture import Conjecture
from bordatheory.checking.conjectures.extents import EXTENTS, FULL_REACH, NEAR_REACH, Extent
from bordatheory.checking.conjectures.genes import Genes
from bordatheory.checking.conjectures.models import FEW_ITEMS, ModelFamily
from bordatheory.checking.conjectures.relations import calls_in, relation_of
from bordatheory.checking.conjectures.rules import Rule, plain_rules
from bordatheory.checking.conjectures.shrinking import neighbours
from bordatheory.checking.conjectures.space import Values
from bordatheory.checking.conjectures.sums import MOST_TERMS
from bordatheory.checking.conjectures.trials import Trial, Trials
from bordatheory.checking.grid import sizes
from bordatheory.numerics.balls import at_start_precision
from bordatheory.work.progress import track

_FIRST_WHOLES = 4
_MOST_PLAIN, _MOST_HEIGHT = 1500, 20
EVERY_SIZE_TO = {False: 9, True: 20}
# In about microseconds. A statement in few parameters needs less.
_WORK = {False: 4e6, True: 40e6}
_PARAMETERS_FOR_ALL_WORK = 4
_SAMPLES_OF_A_SIZE = 3
_PIECE_COST, _DEAR_PIECE_COST = 20, 3000
_PLAIN_TO_ANY = 4
_CLIMBERS = 8
_LEAST_GAIN, _MOST_STALLS, _MOST_ROUNDS = 0.01, 3, 20
_DIGITS_OF_N = (1, 2, 3, 5, 9, 40, 299)
_SHARES_AT_ENDS = (0, 0, 0.25, 0.25, 0.6, 1)


def _equalities(call: Call) -> Iterator[tuple[Term, Term]]:
    """Where the call loses its value, or changes its rule."""
    if call.function in ("Pow", "log", "Abs", "factorial", "binomial", "FallingFactorial", "beta"):
        yield from ((argument, Fraction(0)) for argument in call.arguments)
    if call.function in ("Max", "Min", "binomial", "FallingFactorial"):
        yield from combinations(call.arguments, 2)
    if call.function == "beta":
        yield call.arguments[0], "m"


def _farthest(conjecture: Conjecture) -> fmpq:
    """Beyond any sample, except that an exact error needs short numbers, and a function may use floats."""
    return fmpq(10) ** (4 if conjecture.space.is_enumerated else 300 if conjecture.function else 900)


def _ends(extent: Extent, far: fmpq) -> list[fmpq]:
    if extent.low is None or extent.is_signed:
        return [sign * size for sign, half in extent.halves.items() for size in _ends(half, far)]
    inward = list(map(fmpq, range(_FIRST_WHOLES))) if extent.is_whole else [fmpq(0), 1 / far, fmpq(1)]
    high = [max(far, 2 * extent.low)] if extent.high is None else [extent.high - step for step in inward]
    return [value for value in (*(extent.low + step for step in inward), *high) if value in extent]


def _plain_values(extent: Extent) -> Iterator[fmpq]:
    """Whole numbers outwards from the least size, or else fractions of a growing height beyond it."""
    for level in range(_MOST_PLAIN if extent.is_whole else _MOST_HEIGHT):
        steps = [fmpq(level)] if extent.is_whole else [fmpq(level - b, b + 1) for b in range(level + 1)]
        for step, (sign, half) in product(steps, extent.halves.items()):
            if half.low + step in half:
                yield sign * (half.low + step)


def _corner(trials: Trials, random: Random, at_ends: float) -> Values | None:
    space, far = trials.conjecture.space, _farthest(trials.conjecture)
    values = space.point(Genes(random, NEAR_REACH, {}, at_ends))
    for name in space.extents:
        if values and random.random() < at_ends and (ends := _ends(space.extent(name, values), far)):
            values = space.changed(values, name, random.choice(ends)) or values
    return values


def edge_trials(trials: Trials, random: Random) -> Iterator[object]:
    """It yields after each point, and has no end."""
    conjecture = trials.conjecture
    pairs = dict.fromkeys(
        pair for term in conjecture.terms for call in calls_in(term) for pair in _equalities(call)
    )
    edges = [relation_of(Comparison(a, "==", b)) for a, b in pairs if names_in(a) or names_in(b)]
    edges += conjecture.claim.relations
    for turn in count():
        values = _corner(trials, random, at_ends=0.5 if turn % 3 == 2 else 1)
        yield (trial := trials.attempt(values))
        if values and edges:
            start = trial.values if trial else values
            for name, point in trials.at_equality(start, edges[turn % len(edges)]):
                yield trials.attempt(point, name)


# A statement about all models gets each of these searches.
_SHARES = {
    ModelFamily.TABLES: 0.35,
    ModelFamily.TIERS: 0.2,
    ModelFamily.HARD: 0.35,
    ModelFamily.PLACKETT_LUCE: 0.3,
    ModelFamily.HARD_BY_BOUNDS: 0.25,
}
# The genes of the plainest point, with the linear rule.
_MIDDLE: dict[Hashable, float] = {**dict.fromkeys(EXTENTS, 0.5), "p": 1, "r": 0, "rule": 0.6, "family": 0}
_MULTIPLES = tuple(step / 40 for step in range(14, 33))

# A stage yields after each small piece of its work.
_Stage = Callable[[], Iterator[object]]


@dataclass
class _Stages:
    trials: Trials
    random: Random

    def __post_init__(self) -> None:
        self.conjecture, self.space = self.trials.conjecture, self.trials.conjecture.space
        self._starts: list[tuple[Genes, Trial]] = []

    def _sample(self, genes: Genes) -> None:
        if trial := self.trials.attempt(self.space.point(genes)):
            self._starts.append((genes, trial))

    def _small_sizes(self) -> Iterator[dict[Hashable, float]]:
        """The genes of each (n, m, k), smallest first."""
        names = [name for name in "nmk" if name in self.space.extents]
        found = (dict(zip("nmk", size, strict=True)) for size in sizes(EVERY_SIZE_TO[self.conjecture.deep]))
        for size in dict.fromkeys(tuple(fmpq(size[name]) for name in names) for size in found):
            values = dict(zip(names, size, strict=True))
            if all(values[name] in self.space.extent(name, values) for name in names):
                yield {name: self.space.extent(name, values).gene(values[name], NEAR_REACH) for name in names}

    def every_size(self) -> Iterator[None]:
        """The sizes of a few items are tried in full, whatever the share of work."""
        for size in self._small_sizes():
            middle = Genes(self.random, NEAR_REACH, {**_MIDDLE, **size})
            values = self.space.point(middle)
            may_stop = not values or values.get("n", FEW_ITEMS + 1) > FEW_ITEMS
            for point in self._plain_points(values) if values else ():
                self.trials.attempt(point)
                if may_stop and self.space.model:
                    yield
            self._sample(middle)
            for at_ends in islice(cycle(_SHARES_AT_ENDS[1::2]), _SAMPLES_OF_A_SIZE):
                self._sample(Genes(self.random, NEAR_REACH, size, at_ends))
            if may_stop or self.trials.witness:
                yield

    def plain_symbols(self) -> Iterator[object]:
        """The symbols' plainest values together, since a failure at whole numbers may stand alone."""
        extents = {name: self.space.extents[name] for name in self.conjecture.symbols}
        most = round(_MOST_PLAIN ** (1 / max(len(extents), 1)))
        lists = [list(dict.fromkeys(_plain_values(extent)))[:most] for extent in extents.values()]
        choices = islice(product(*map(enumerate, lists)), 4 * _MOST_PLAIN) if extents else ()
        for choice in sorted(choices, key=lambda choice: max(place for place, _ in choice)):
            values = self.space.point(Genes(self.random, NEAR_REACH, dict.fromkeys(extents, 0), at_ends=0.5))
            for name, (_, value) in zip(extents, choice, strict=True):
                values = values and self.space.changed(values, name, value)
            yield self.trials.attempt(values or None)

    def longest_sums(self) -> Iterator[object]:
        """Sampling can afford few long ones. The shorter length serves a sum within a sum."""
        wholes = [name for name, extent in self.space.extents.items() if extent.is_whole]
        is_wanted = self.conjecture.has_open_sums and not self.conjecture.has_model
        for length, (_, trial) in product((100, MOST_TERMS - 1), self._starts[:1] if is_wanted else ()):
            values = trial.values
            for name in wholes:
                values = self.space.changed(values, name, fmpq(length)) or values
            for rule in ((), "linear"):
                yield self.trials.attempt(self.space.changed(values, "beta", rule), is_free=True)

    def _plain_points(self, values: Values) -> Iterator[Values | None]:
        """Each plain rule and each plain model; for a few items, each two together."""
        n, m, model = int(values.get("n", 0)), int(values.get("m", 0)), self.space.model
        rules: list[Rule | None] = list(plain_rules(m)) if self.space.has_rule else []
        rules = rules[:1] if self.space.rule else rules
        yield from (self.space.changed(values, "beta", rule) for rule in rules)
        for plain, rule in (
            product(model.plain(n, m), rules[: None if n <= FEW_ITEMS else 1] or [None]) if model else ()
        ):
            yield self.space.changed({**values, "model": plain}, "beta", rule)

    def most_rounds(self) -> Iterator[object]:
        """A wrong exponent in a bound on the error shows only after many rounds."""
        for size in self._small_sizes() if self.space.error_sizes else ():
            values = self.space.point(Genes(self.random, NEAR_REACH, {**_MIDDLE, **size}))
            if values and self.space.model:
                values = {**values, "model": self.space.model.noisy(*(int(values[name]) for name in "nmk"))}
            for rule in islice(plain_rules(2), 2) if values else ():
                if values and (ruled := self.space.changed(values, "beta", rule)):
                    most = self.space.extent("r", ruled).high
                    yield self.trials.attempt(self.space.changed(ruled, "r", most), is_free=True)

    def dear_sizes(self) -> Iterator[object]:
        """Few points can be afforded, so they go round the sizes: plain models and rules, and now and then any."""
        sizes = [(size, k) for size in self.space.dear_sizes for k in self.conjecture.allowed_ks(size)]
        for turn in count():
            lap, place = divmod(turn, len(sizes))
            (n, m, r), k = sizes[place]
            known = {"n": fmpq(n), "m": fmpq(m), "k": fmpq(k), "r": fmpq(r), "beta": "linear"}
            given: dict[Hashable, float] = {
                name: self.space.extent(name, known).gene(fmpq(known[name]), NEAR_REACH) for name in "nmkr"
            }
            if (lap + place) % _PLAIN_TO_ANY == _PLAIN_TO_ANY - 1:
                self._sample(Genes(self.random, NEAR_REACH, given, at_ends=0.6))
            elif values := self.space.point(Genes(self.random, NEAR_REACH, {**_MIDDLE, **given})):
                points = list(filter(None, self._plain_points(values)))
                self.trials.attempt(self.random.choice(points) if lap and points else values)
            self.trials.spent += _DEAR_PIECE_COST
            yield None

    def thresholds(self) -> Iterator[object]:
        """Plain settings of growing n, each at gaps around the one at which the count begins to succeed."""
        for digits in _DIGITS_OF_N if self.space.scales_delta else ():
            n = self.space.extents["n"].gene(fmpq(10**digits), FULL_REACH)
            for k, multiple in product((0, 0.5), _MULTIPLES):
                genes: dict[Hashable, float] = {"n": n, "m": 0, "k": k, "delta": multiple}
                self._sample(Genes(self.random, FULL_REACH, {**_MIDDLE, **genes}))
                yield None

    def samples(self, reach: float) -> Iterator[None]:
        for at_ends in cycle(_SHARES_AT_ENDS):
            self._sample(Genes(self.random, reach, {}, at_ends))
            yield

    def _aims(self) -> list[Aim]:
        """An equality has no closest call."""
        margins = max((trial.margins for _, trial in self._starts), key=len, default=[])
        return [(i, measure) for measure in (1, 0, 1, 2) for i, r in enumerate(margins) if r.relation != "=="]

    def climbs(self, reach: float) -> Iterator[object]:
        """Several set out, from the best starts and from any. After each round the lower half stops."""
        if not (aims := self._aims()):
            yield from self.samples(reach)
        starts = [start for start in self._starts if start[0].reach == reach] or self._starts
        for turn, aim in enumerate(cycle(aims)):
            starts.sort(key=lambda start: height(start[1], aim), reverse=True)
            chosen = [starts[int(len(starts) * self.random.random() ** 3)] for _ in range(_CLIMBERS // 2)]
            chosen += starts[turn // 2 * _CLIMBERS // 2 :][: _CLIMBERS // 2]
            climbers = [Climber(self.trials, self.random, genes, trial, aim) for genes, trial in chosen]
            stalls = 0
            for number in count():
                before = climbers[0].height
                for place, climber in enumerate(climbers):
                    climber.round(jumps=number % 3 == 1 or (number == 0 and place % 2 == 0))
                    yield None
                climbers.sort(key=lambda climber: climber.height, reverse=True)
                del climbers[max(len(climbers) // 2, 1) :]
                stalls = stalls + 1 if climbers[0].height[0] < before[0] + _LEAST_GAIN else 0
                if not climbers[1:] and (stalls >= _MOST_STALLS or number >= _MOST_ROUNDS):
                    break
            yield from self.around(climbers[0].trial)

    def around(self, trial: Trial) -> Iterator[object]:
        """A touch at one point is found only by landing on it: at a plain number, or where the sides would meet."""
        for relation in () if self.space.dear_sizes else self.conjecture.claim.relations:
            for name, values in self.trials.at_equality(trial.values, relation):
                yield self.trials.attempt(values, name)
        for name, neighbour in neighbours(self.space, trial.values):
            yield self.trials.attempt(neighbour, name)

    def first_points(self) -> Iterator[object]:
        for _, trial in self._starts[:_CLIMBERS]:
            yield from self.around(trial)

    def stages(self) -> list[tuple[float, _Stage]]:
        """Each with its share of the work."""
        if self.space.dear_sizes:
            return [(0.7, self.dear_sizes), (0.3, partial(self.climbs, NEAR_REACH))]
        far: list[tuple[float, _Stage]] = [
            (0.15, partial(self.samples, FULL_REACH)),
            (0.25, partial(self.climbs, FULL_REACH)),
        ]
        return [
            (0.03 if self.space.scales_delta else 0.3, self.every_size),
            (0.3, self.plain_symbols),
            (0.7, self.thresholds),
            (0.2, self.most_rounds),
            (0.1, partial(self.samples, NEAR_REACH)),
            (0.02, self.first_points),
            (0.28, partial(self.climbs, NEAR_REACH)),
            *([] if self.space.error_sizes else far),
            (0.03, partial(edge_trials, self.trials, self.random)),
            (1, self.longest_sums),
        ]


@at_start_precision
def search(conjecture: Conjecture) -> Trials:
    """It stops at the first counterexample. Its choices are seeded, and its work is counted, not timed."""
    trials = Trials(conjecture)
    if any(extent.is_empty for extent in conjecture.space.extents.values()):
        return trials
    free = [
        name
        for name in conjecture.space.names
        if not getattr(conjecture.space.extents.get(name), "is_fixed", False)
    ]
    is_dear = bool(conjecture.space.dear_sizes)
    share = 1 if conjecture.function or is_dear else min(max(len(free), 0.01) / _PARAMETERS_FOR_ALL_WORK, 1)
    share *= _SHARES[conjecture.family] if conjecture.has_model else 1
    work, searching = _WORK[conjecture.deep] * share, _Stages(trials, Random(0))
    trials.most = work if is_dear else math.inf
    for part, stage in track(searching.stages(), "stages of the search"):
        end = trials.spent + part * work
        for _ in stage():
            if trials.witness:
                break
            trials.spent += _PIECE_COST
            if trials.spent > end:
                break
        if trials.witness:
            break
    trials.most = math.inf
    return trials
