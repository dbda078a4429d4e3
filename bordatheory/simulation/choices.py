"""Models chosen by their parameters, so that a sweep can build one for each n, m and k."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial

from bordatheory.errors import ImpossibleError, InputError
from bordatheory.exact.symmetric import hard_scores
from bordatheory.model.ranking_models import (
    HardInstance,
    PlackettLuce,
    RankingModel,
    TiltedInstance,
    check_model,
)
from bordatheory.model.setting import Setting
from bordatheory.numerics.reading import Number, Numbers, read_number, read_numbers, read_positive
from bordatheory.output.cells import to_text
from bordatheory.simulation.models import NoisyPlackettLuce
from bordatheory.simulation.pilot import Pilot


@dataclass(frozen=True)
class ModelChoice:
    """A way to build a model for each setting of a sweep."""

    label: str
    n: Numbers
    m: Numbers
    build: Callable[[Setting], RankingModel]
    notes: tuple[str, ...] = ()
    pilot: Pilot | None = None
    """For a verdict, where independent rankings of random subsets would be another kind of study."""
    follows_rule: bool = False
    """Whether another scoring rule builds another model."""


def as_choice(model: RankingModel | ModelChoice) -> ModelChoice:
    """A single model as the choice that always builds it."""
    if isinstance(model, ModelChoice):
        return model
    check_model(model)
    return ModelChoice(type(model).__name__, model.n, model.m, lambda _: model)


def weighted_model(weights: Numbers, m: Numbers, noise: Number = 0, noise_seed: int = 0) -> ModelChoice:
    """Plackett-Luce, or with `noise` one draw of eq 44."""
    values, sigma = read_numbers(weights, "weights"), read_number(noise, "noise")
    label = "Plackett-Luce" + (f" with noise σ = {to_text(sigma)} (draw {noise_seed})" if sigma else "")

    @lru_cache(maxsize=1)
    def of_size(size: int) -> RankingModel:
        return NoisyPlackettLuce(values, size, sigma, noise_seed) if sigma else PlackettLuce(values, size)

    return ModelChoice(label, len(values), m, lambda setting: of_size(setting.m))


def _hard(setting: Setting, delta: Number) -> HardInstance:
    return HardInstance.member(setting.n, setting.m, setting.k, delta)


def _tilted(setting: Setting, theta: Number) -> TiltedInstance:
    return TiltedInstance(setting.n, setting.m, range(1, setting.k + 1), theta, setting.beta)


Member = Callable[[Setting, Number], HardInstance | TiltedInstance]

_FAMILIES: dict[str, tuple[str, str, Member]] = {
    "hard": ("eq 59's hard instance", "delta", _hard),
    "tilted": ("our tilted instance", "theta", _tilted),
}


def _member_with_gap(member: Member, gap: Fraction, setting: Setting) -> RankingModel:
    """In both families the gap is proportional to the parameter, and 1/m is always allowed."""
    unit = Fraction(1, setting.m)
    top, rest = hard_scores(member(setting, unit), setting.beta)
    try:
        return member(setting, gap * unit / (top - rest))
    except (InputError, ZeroDivisionError):
        raise ImpossibleError(f"no member of this family has a gap as large as {to_text(gap)}") from None


def hard_model(family: str, n: Numbers, m: Numbers, **strength: Number | None) -> ModelChoice:
    """A member of the `hard` family, by `delta` or `gap`, or of the `tilted` one, by `theta` or `gap`."""
    if family not in _FAMILIES:
        raise InputError(f"unknown family {family!r}; choose {' or '.join(_FAMILIES)}")
    label, parameter, member = _FAMILIES[family]
    given = {name: read_positive(value, name) for name, value in strength.items() if value is not None}
    if list(given) not in (["gap"], [parameter]):
        raise InputError(f"the {family} family needs exactly one of gap and {parameter}")
    ((name, value),) = given.items()
    if name == "gap":
        return ModelChoice(label, n, m, partial(_member_with_gap, member, value), follows_rule=True)
    label = f"{label} ({name} {to_text(value)})"
    return ModelChoice(label, n, m, lambda setting: member(setting, value), follows_rule=member is _tilted)
