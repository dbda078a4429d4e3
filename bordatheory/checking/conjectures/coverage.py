"""Says what a search has covered of each parameter."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from flint import fmpq

from bordatheory.checking.conjectures.conjecture import Conjecture
from bordatheory.checking.conjectures.error_sizes import Size
from bordatheory.checking.conjectures.extents import EXTENTS, Extent
from bordatheory.checking.conjectures.models import ModelFamily
from bordatheory.checking.conjectures.space import Values
from bordatheory.checking.conjectures.trials import Trials
from bordatheory.numerics.balls import to_fraction
from bordatheory.output.cells import to_text
from bordatheory.output.phrases import counted, listed

_NEAR_ONE = fmpq(1, 10**4)
_SHORT_BITS = 40


def number_text(value: fmpq) -> str:
    """The number to three digits, or its distance from ±1 if that is tiny."""
    if 0 < 1 - value < _NEAR_ONE:
        return f"1 − {number_text(1 - value)}"
    if 0 < 1 + value < _NEAR_ONE:
        return f"-1 + {number_text(1 + value)}"
    return to_text(to_fraction(value), as_decimal=True, digits=3)


def _numbers(values: set[fmpq]) -> str:
    low, high = min(values), max(values)
    if low == high:
        return number_text(low)
    ends = f"from {number_text(low)} to {number_text(high)}"
    is_every = all(value.q == 1 for value in values) and len(values) == high - low + 1 and high > 1
    return f"every value {ends}" if is_every else f"{len(values):,} values {ends}"


def covered(names: Iterable[str], points: Sequence[Values]) -> dict[str, str]:
    """Of the points that gave a case."""
    found = {}
    for name in names if points else ():
        if name == "beta":
            rules = {(point["m"], point[name]) for point in points}
            vertices = sum(
                not isinstance(rule, str) and all(score == 0 for _, score in rule) for _, rule in rules
            )
            found[name] = f"{counted(len(rules), 'rule')}, {vertices:,} of them vertices of the polytope"
        elif name == "model":
            found[name] = counted(len({point[name] for point in points}), "model")
        else:
            found[name] = _numbers({point[name] for point in points})
    return found


def _ends(ranges: Mapping[str, Extent], points: Sequence[Values]) -> Iterator[str]:
    """The largest n, and the largest of each other size that stops short of its range."""
    sizes = [name for name in ranges if name in EXTENTS and ranges[name].is_whole]
    largest = {name: max(point[name] for point in points) for name in sizes}
    for name, value in largest.items():
        follows_n = "n" in largest and (name == "k" or (name == "m" and value == largest["n"]))
        if name == "n" or not (follows_n or value == ranges[name].high):
            yield f"{name} = {number_text(value)}"


def _skips_sizes(conjecture: Conjecture, points: Sequence[Values]) -> bool:
    """Whether the hypotheses allow a size, within the largest n and r, at which no exact error was computed."""
    tried = {Size(*(int(point[name]) for name in "nmr")) for point in points}
    items, rounds = max(size.n for size in tried), max(size.r for size in tried)
    sizes = (
        Size(n, m, r) for n in range(2, items + 1) for m in range(2, n + 1) for r in range(1, rounds + 1)
    )
    return any(size not in tried and conjecture.allowed_ks(size) for size in sizes)


def reach(searches: Sequence[Trials]) -> str:
    """How far the sizes went in each kind of search."""
    kinds: dict[str, list[Trials]] = {}
    for trials in searches:
        kind = "" if trials.conjecture.space.is_enumerated or not searches[1:] else " for tiers and eq 59"
        is_bounded = trials.conjecture.family is ModelFamily.HARD_BY_BOUNDS
        kinds.setdefault(" against lower bounds" if is_bounded else kind, []).append(trials)
    phrases = []
    for kind, alike in kinds.items():
        conjecture = alike[0].conjecture
        points = [trial.values for trials in alike for trial in trials.passed]
        if points and (ends := list(_ends(conjecture.ranges, points))):
            only = "only " if conjecture.space.is_enumerated else ""
            some = "some sizes " if conjecture.space.error_sizes and _skips_sizes(conjecture, points) else ""
            phrases.append(f"{only}{some}to {listed(ends)}{kind}")
    points = [trial.values for trials in searches for trial in trials.passed]
    spans = []
    for name in searches[0].conjecture.symbols if points else ():
        low, high = (number_text(end(point[name] for point in points)) for end in (min, max))
        spans.append(f"{name} = {low}" if low == high else f"{name} from {low} to {high}")
    phrases += [listed(spans)] if spans else []
    return f"searched {', and '.join(phrases)}" if phrases else ""


def _range_text(name: str, extent: Extent) -> str:
    def written(end: fmpq) -> str:
        return str(end) if end.height_bits() < _SHORT_BITS else number_text(end)

    kind = "whole" if extent.is_whole else "real"
    if extent.is_empty:
        return f"no {kind} {name}"
    if extent.is_fixed:
        return f"{name} = {written(extent.low)}"
    if extent.high is None:
        return f"{kind} {name}" + (
            "" if extent.low is None else f" {'>≥'[extent.has_low]} {written(extent.low)}"
        )
    below = "" if extent.low is None else f"{written(extent.low)} {'<≤'[extent.has_low]} "
    return f"{kind} {below}{name} {'<≤'[extent.has_high]} {written(extent.high)}"


def symbols_and_rule(conjecture: Conjecture) -> str:
    """The range of each symbol, and the rule if one is given."""
    parts = [_range_text(name, conjecture.ranges[name]) for name in conjecture.symbols]
    parts += [f"beta = {conjecture.rule.label}"] if conjecture.rule else []
    return f"for {listed(parts)}" if parts else ""


def restriction(conjecture: Conjecture) -> str:
    """How the formulas' own hypotheses narrow the statement."""
    if not (found := conjecture.restrictions):
        return ""
    texts = list(dict.fromkeys(text for texts in found.values() for text in texts))
    conditions = listed([f"({text})" if " or " in text and texts[1:] else text for text in texts])
    return f"only where {conditions}, as {listed(list(found))} {'requires' if len(found) == 1 else 'require'}"
