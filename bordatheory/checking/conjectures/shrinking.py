"""Makes a point as simple as it can be while it stays a witness, or as tight."""

from collections.abc import Callable, Iterator
from typing import Any

from flint import fmpq

from bordatheory.checking.conjectures.rules import Rule, plain_rules, with_score
from bordatheory.checking.conjectures.simple_numbers import exponent_of, intricacy, plainer
from bordatheory.checking.conjectures.space import Space, Values
from bordatheory.checking.conjectures.trials import Trial, Trials
from bordatheory.numerics.balls import at_start_precision

_WORK = 1.5e6
_FIRST_WHOLES = 12
# A larger whole number is round, and a smaller one the least.
_LEAST_TO = 10**6


def _rule_intricacy(rule: Rule) -> int:
    return (
        (0 if rule == "linear" else 4)
        if isinstance(rule, str)
        else 1 + sum(intricacy(score) for _, score in rule)
    )


def _whole_intricacy(value: fmpq) -> tuple[int, fmpq, bool]:
    """Among large numbers, the round ones come first."""
    size = abs(value)
    rank = 0 if size <= _LEAST_TO else 1 + bool((size / fmpq(10) ** (exponent_of(size) - 1)).q != 1)
    return rank, size, value < 0


def _intricacy(space: Space, values: Values) -> list[Any]:
    def measure(name: str, value: Any) -> Any:
        if name in space.extents:
            return _whole_intricacy(value) if space.extents[name].is_whole else intricacy(value)
        return _rule_intricacy(value) if name == "beta" else value.intricacy

    order = sorted(values, key=lambda name: name not in ("n", "m", "k", "r"))
    return [measure(name, values[name]) for name in order]


def _smaller(value: fmpq, low: fmpq) -> list[fmpq]:
    """The first few, then ever nearer ones. Taking the first that serves, again and again, is a bisection."""
    found = {low + step for step in range(_FIRST_WHOLES)}
    if value > _LEAST_TO:
        exponent = exponent_of(value)
        found |= {fmpq(10) ** (exponent - (exponent >> shift)) for shift in range(1, 11)}
        found |= {digits * fmpq(10) ** (exponent - 1) for digits in range(1, 101)}
    else:
        found |= {value - (int(value - low) >> shift) for shift in range(21)} | {value - 2}
    return sorted(x for x in found if x >= low and _whole_intricacy(x) < _whole_intricacy(value))


def _choices(space: Space, values: Values, name: str) -> Iterator[Any]:
    value = values[name]
    if name == "model":
        yield from value.simpler()
    elif name == "beta":
        m = int(values["m"])
        if space.rule:
            return
        yield from plain_rules(m)
        for index, (place, score) in enumerate(() if isinstance(value, str) else value[:_FIRST_WHOLES]):
            yield (*value[:index], *value[index + 1 :])
            yield from filter(None, (with_score(value, m, place, plain) for plain in plainer(score)))
    elif space.extents[name].is_whole:
        for sign, half in space.extents[name].halves.items():
            yield from (sign * size for size in _smaller(abs(value), half.low))
    else:
        yield from plainer(value)


def _simpler(space: Space, values: Values, name: str) -> Iterator[Values | None]:
    """A smaller n is also tried with k in the same proportion."""
    for choice in _choices(space, values, name):
        yield (changed := space.changed(values, name, choice))
        if name == "n" and changed and (scaled := (values.get("k", 0) * choice / values["n"]).floor()) > 1:
            yield space.changed(changed, "k", fmpq(scaled))


def neighbours(space: Space, values: Values) -> Iterator[tuple[str, Values | None]]:
    """With one value made plain, or a whole number moved by 1."""
    for name, extent in space.extents.items():
        value = values[name]
        near = [value + 1, value - 1] if extent.is_whole else plainer(value)
        yield from ((name, space.changed(values, name, other)) for other in near)


@at_start_precision
def shrunk(trials: Trials, trial: Trial, serves: Callable[[Trial], bool], share: float = 1) -> Trial:
    """The simplest trial found that still `serves`, within this share of the work."""
    space, end = trials.conjecture.space, trials.spent + _WORK * share

    def improved(name: str) -> Trial | None:
        for values in _simpler(space, trial.values, name):
            if values and trials.spent < end and _intricacy(space, values) < _intricacy(space, trial.values):
                found = trials.attempt(values, name, is_free=True)
                if (
                    found
                    and serves(found)
                    and _intricacy(space, found.values) < _intricacy(space, trial.values)
                ):
                    return found
        return None

    before = None
    while trial is not before:
        before = trial
        # A large m makes every other try dear.
        for name in sorted(space.names, key=lambda name: name != "m"):
            while better := improved(name):
                trial = better
    return trial
