"""All the points of a search: the ranges of the parameters, and how they depend on each other."""

import math
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from flint import fmpq

from bordatheory.checking.conjectures.error_sizes import ErrorSizes, Size
from bordatheory.checking.conjectures.extents import EXTENTS, NEAR_REACH, POSITIVE, Extent, short_exp
from bordatheory.checking.conjectures.genes import Genes
from bordatheory.checking.conjectures.models import DrawnModel, HardModel, largest_size, outcomes
from bordatheory.checking.conjectures.rules import (
    Rule,
    draw_rule,
    resized,
    rule_label,
    rule_scores,
    rule_scoring,
)
from bordatheory.limits import Limit
from bordatheory.model.ranking_models import RankingModel
from bordatheory.model.setting import SETTING_KEYS, Setting
from bordatheory.numerics.balls import to_fraction
from bordatheory.numerics.huge import magnitude

# A number for each parameter that matters, a Rule as `beta`, and a DrawnModel as `model`.
Values = Mapping[str, Any]

_ORDER = ("n", "m", "k", "beta")
_MOST_BITS = 4000
_MOST_ERROR_BITS = 16_000


@lru_cache(maxsize=256)
def _span(rule: Rule, m: int) -> int:
    return math.lcm(*(int(score.q) for score in rule_scores(rule, m)))


def outcomes_at(values: Values, r: int | None = None) -> int:
    """About how many terms the exact error has."""
    n, m = int(values["n"]), int(values["m"])
    return outcomes(n, m, r or int(values["r"]), _span(values["beta"], m))


def _sizes(values: Values) -> tuple[int, int, int]:
    return int(values["n"]), int(values["m"]), int(values.get("k", 1))


def error_bits(values: Values) -> int:
    """About how long p and δ make the fractions of the exact error."""
    bits = sum(values[name].height_bits() for name in ("p", "delta") if name in values)
    return int(bits * values["r"] * math.comb(*_sizes(values)[:2]))


def _scaled(gene: float, values: Values) -> fmpq:
    """A multiple of √(log n/(rpρ))."""
    n, m, _ = _sizes(values)
    observed = magnitude(values["r"] * values["p"] * math.comb(n - 1, m - 1))
    multiple = magnitude(POSITIVE.value(gene, NEAR_REACH))
    return short_exp((multiple + math.log(math.log(n)) - observed) / 2)


@dataclass(frozen=True)
class Space:
    """The parameters of a search, with their ranges."""

    extents: Mapping[str, Extent]
    has_rule: bool = False
    named_places: tuple[int, ...] = ()
    model: type[DrawnModel] | None = None
    error_sizes: ErrorSizes | None = None
    """Where the exact error is needed, this limits the sizes and the rounds."""
    is_setting: bool = False
    """Whether the sizes keep to the limits of a Setting, so that the other commands take a witness."""
    is_enumerated: bool = False
    """Whether a model's rankings are listed, which limits m."""
    most_places: int = Limit.PLACES.most
    scales_delta: bool = False
    """Whether δ is drawn in units of the gap at which the count begins to succeed."""
    rule: Callable[[Values], Rule] | None = None
    """The rule at a point, if the user has given one."""
    rule_symbols: tuple[str, ...] = ()
    is_in_reach: Callable[[Values], bool] = lambda _: True
    """False at a point whose sums are too long to add."""

    @property
    def names(self) -> list[str]:
        """Each range depends only on the names before it."""
        names = [*self.extents, *(["beta"] if self.has_rule else []), *(["model"] if self.model else [])]
        order = (*self.rule_symbols, *_ORDER)
        return sorted(names, key=lambda name: order.index(name) if name in order else len(order))

    @property
    def dear_sizes(self) -> tuple[Size, ...]:
        """The costly sizes that the assumptions force, if any."""
        return self.error_sizes.dear if self.error_sizes else ()

    def extent(self, name: str, earlier: Values) -> Extent:
        """A parameter's range, given the values of those before it."""
        highs = [fmpq(high) for high in self._highs(name, earlier)]
        return self.extents[name].narrowed("<=", min(highs)) if highs else self.extents[name]

    def _highs(self, name: str, earlier: Values) -> Iterator[Any]:
        if name in ("m", "k") and "n" in earlier:
            yield earlier["n"] - int(name == "k")
        if name == "m" and self.is_setting:
            yield self.most_places
        if name == "m" and self.is_setting and "n" in earlier:
            yield int(Limit.COUNT_DIGITS.most / math.log10(int(earlier["n"])))
        if name == "m" and self.is_enumerated:
            yield largest_size(int(earlier["n"]))
        if name == "r" and (sizes := self.error_sizes):
            yield bisect_right(
                range(1, sizes.most_rounds + 1), sizes.most_outcomes, key=lambda r: outcomes_at(earlier, r)
            )

    def is_too_long(self, values: Values) -> bool:
        """Whether the fractions of an exact error would be too long to compute with."""
        return bool(self.error_sizes) and error_bits(values) > _MOST_ERROR_BITS

    def point(self, genes: Genes) -> Values | None:
        """The values that these genes pick, or None if some range is then empty."""
        values: dict[str, Any] = {}
        for name in self.names:
            if name == "beta":
                places = self.named_places
                values[name] = self.rule(values) if self.rule else draw_rule(genes, int(values["m"]), places)
            elif name == "model" and self.model:
                n, m, k = _sizes(values)
                values[name] = self.model.draw(genes, n, m).resized(n, m, k)
            elif (extent := self.extent(name, values)).is_empty:
                return None
            elif name == "delta" and self.scales_delta and (delta := _scaled(genes[name], values)) in extent:
                values[name] = delta
            else:
                values[name] = extent.value(0.0 if extent.is_fixed else genes[name], genes.reach)
        return values if self.is_in_reach(values) else None

    def changed(self, before: Values, name: str, value: Any) -> Values | None:
        """The point with one value replaced, and the later ones cut to fit. None if there is no such point."""
        values: dict[str, Any] = {}
        for key in self.names:
            values[key] = now = value if key == name else before[key]
            if key == "beta":
                values[key] = self.rule(values) if self.rule else resized(now, int(values["m"]))
            elif key == "model":
                values[key] = now.resized(*_sizes(values))
            elif now not in (extent := self.extent(key, values)) or now.height_bits() > _MOST_BITS:
                values[key] = extent.high if key != name and extent.is_whole and not extent.is_empty else None
            if values[key] is None or (key == "n" and self.is_setting and now > Limit.ITEMS.most):
                return None
        return values if self.is_in_reach(values) else None


def inputs_of(values: Values, wholes: Collection[str] = ()) -> dict[str, Any]:
    """As a reader sees them, and as `Setting` and the commands take them. `wholes` are the whole symbols."""
    wholes = {*wholes, *(name for name, extent in EXTENTS.items() if extent.is_whole)}
    inputs = {
        name: int(values[name]) if name in wholes else to_fraction(values[name])
        for name in (*EXTENTS, *values)
        if name in values and name not in ("beta", "model")
    }
    rule = {"beta": rule_label(values["beta"], int(values["m"]))} if "beta" in values else {}
    return inputs | rule | ({"model": values["model"].python} if "model" in values else {})


def setting_of(values: Values) -> Setting:
    """The setting at this point."""
    inputs = inputs_of({name: values[name] for name in SETTING_KEYS if name in values and name != "beta"})
    return Setting(**{"k": 1, **inputs}, beta=rule_scoring(values.get("beta", "linear"), int(values["m"])))


def with_model(values: Values) -> Values:
    """The point with its model, which by default is eq 59's."""
    return values if "model" in values else {**values, "model": HardModel(*_sizes(values), values["delta"])}


def model_of(values: Values) -> RankingModel:
    """The ranking model at this point."""
    return with_model(values)["model"].built  # type: ignore[no-any-return]
