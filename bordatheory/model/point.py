"""Values of the parameters, at which formulas are evaluated."""

from fractions import Fraction
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from flint import arb, ctx, fmpq

from bordatheory.errors import InputError
from bordatheory.model.scoring import Scoring, scoring_label, scoring_vector
from bordatheory.model.setting import Setting, check_rate, check_sizes
from bordatheory.numerics.balls import refine, sharpen, to_fmpq, to_fraction
from bordatheory.numerics.enclosure import Enclosure, certify, enclose
from bordatheory.numerics.operations import Value
from bordatheory.numerics.reading import read_integer, read_number

if TYPE_CHECKING:
    from bordatheory.model.formula import Formula, Hypothesis


@lru_cache(maxsize=64)
def flint_scores(scoring: str, m: int) -> list[fmpq]:
    """The scores of a rule, as flint's rationals."""
    return [to_fmpq(score) for score in scoring_vector(scoring, m)]


class Point(dict[str, Any]):
    """Values of the parameters. Formulas evaluated at one point share their rational parts.

    Its methods ignore hypotheses unless they say otherwise, so that a claim can probe beyond them.
    """

    def __init__(self, setting: Setting | None = None, **values: Any) -> None:
        given = {**(setting.inputs if setting else {}), **values}
        self._scoring: Scoring = given.pop("beta", "linear")
        super().__init__({name: _read_value(value, name) for name, value in given.items()})
        self._formulas: dict[str, Formula] = {}
        self._balls: dict[tuple[str, int], arb] = {}
        if values.keys() & {"n", "m", "k"} and given.keys() >= {"n", "m"}:
            check_sizes(*(read_integer(given.get(name, 1), name) for name in "nmk"))
        if "p" in values:
            check_rate(to_fraction(self["p"]))

    def __missing__(self, name: str) -> Any:
        if name == "beta":
            self[name] = flint_scores(scoring_label(self._scoring), int(self["m"]))
            return self[name]
        if name in ("p", "r"):
            return fmpq(1)
        if name not in self._formulas:
            raise InputError(f"a value for {name} is needed")
        if (name, ctx.prec) not in self._balls:
            value = self._formulas[name].compiled(self)
            if not isinstance(value, arb):
                self[name] = value
                return value
            self._balls[name, ctx.prec] = value
        return self._balls[name, ctx.prec]

    def raw(self, formula: "Formula") -> Value:
        """A flint rational, or a ball at the working precision: for use inside `certify`."""
        self._learn(formula)
        return self[formula.name]

    def _learn(self, formula: "Formula") -> None:
        if formula.name not in self._formulas:
            self._formulas.update(formula.parts)
            self._formulas[formula.name] = formula

    def value(self, formula: "Formula") -> Fraction | Enclosure:
        """The formula's value: exact where it is rational, and otherwise certified."""
        value = sharpen(compute := partial(self.raw, formula))
        return to_fraction(value) if isinstance(value, fmpq) else enclose(value, formula.safe, compute)

    def rational(self, formula: "Formula") -> Fraction:
        """The value of a formula that is known to be rational."""
        value = self.value(formula)
        if not isinstance(value, Fraction):
            raise TypeError(f"{formula.name} is not rational")
        return value

    def real(self, formula: "Formula") -> Enclosure:
        """The formula's value, certified and rounded to its safe side."""
        return certify(lambda: self.raw(formula), formula.safe)

    def satisfies(self, hypothesis: "Hypothesis", formula: "Formula") -> bool:
        """Decides a hypothesis that is written in the parts of `formula`."""
        self._learn(formula)
        return refine(lambda: bool(hypothesis.compiled(self)))

    def unmet(self, formula: "Formula") -> list[str]:
        """The formula's hypotheses that fail here."""
        return [
            hypothesis.text for hypothesis in formula.hypotheses if not self.satisfies(hypothesis, formula)
        ]

    def real_if_met(self, formula: "Formula") -> Enclosure | None:
        """The certified value, or None where a hypothesis fails."""
        return None if self.unmet(formula) else self.real(formula)


def _read_value(value: Any, name: str) -> fmpq:
    if isinstance(value, Fraction) or type(value) is int:
        return to_fmpq(value)
    return to_fmpq(read_number(value, name))
