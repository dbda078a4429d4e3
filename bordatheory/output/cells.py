"""One value as JSON data, or as short text for a reader."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any, TypeVar

from bordatheory.numerics.balls import integer_text
from bordatheory.numerics.enclosure import FULL_DIGITS, Enclosure, Side, decimal_text, round_to_digits
from bordatheory.numerics.logsum import LogSum

Result = TypeVar("Result")

READABLE_DIGITS = 6
_FLOAT_DIGITS = 15
_MAX_EXACT_BITS = 64
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]+")


def printable(text: str) -> str:
    """Control characters in a user's text must not drive a terminal, break a document or reverse a line."""
    return _CONTROLS.sub(" ", text).encode(errors="backslashreplace").decode()


def fraction_text(value: Fraction) -> str:
    """A rational as `13/3`, with any number of digits."""
    numerator = integer_text(value.numerator)
    return numerator if value.denominator == 1 else f"{numerator}/{integer_text(value.denominator)}"


def to_data(value: object, digits: int = FULL_DIGITS) -> Any:
    """Counts stay integers, rationals become exact text, and reals become decimals rounded safely."""
    if value is None or type(value) in (str, int, bool, float):
        return value
    if isinstance(value, Enclosure | LogSum):
        return (value.enclosure() if isinstance(value, LogSum) else value).text(digits)
    if isinstance(value, list | tuple):
        return [to_data(entry, digits) for entry in value]
    if isinstance(value, Fraction):
        return fraction_text(value)
    if isinstance(value, Mapping):
        return {str(key): to_data(entry, digits) for key, entry in value.items()}
    if is_symbolic(value):
        from bordatheory.algebra.printing import sympy_text

        return sympy_text(value)
    return value.value if isinstance(value, Enum) else value


class ConditionText(str):
    """A condition in plain text, which keeps its sympy form so that it can be typeset."""

    condition: Any


def is_symbolic(value: object) -> bool:
    """Whether it is a sympy object."""
    return hasattr(value, "free_symbols")


def once_each(convert: Callable[[Any], Result], values: Sequence[Any]) -> list[Result]:
    """The rows of a sweep share most of their values, and each object is converted only once."""
    converted = {
        key: convert(value) for key, value in dict(zip(map(id, values), values, strict=True)).items()
    }
    return list(map(converted.__getitem__, map(id, values)))


def is_number(value: object) -> bool:
    """Whether it is one of the kinds of number that a table holds."""
    return isinstance(value, int | float | Fraction | Enclosure | LogSum) and not isinstance(value, bool)


def to_text(
    value: object, as_decimal: bool = False, digits: int = READABLE_DIGITS, side: Side = Side.NEAREST
) -> str:
    """Short text. A rational stays exact, or is marked `≈`, unless `as_decimal` is set. `side` is for a float."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | Fraction):
        return _rational_text(Fraction(value), as_decimal, digits)
    if isinstance(value, float):
        shown = min(digits, _FLOAT_DIGITS)
        return f"{float(round_to_digits(Decimal(repr(float(value))), shown, side)):.{max(shown, READABLE_DIGITS)}g}"
    if isinstance(value, LogSum):
        value = value.enclosure()
    if isinstance(value, Enclosure):
        return value.text(digits)
    if hasattr(value, "as_text"):
        return str(value.as_text())
    if isinstance(value, Mapping):
        return ", ".join(f"{key} = {_nested_text(entry, digits)}" for key, entry in value.items())
    if isinstance(value, list | tuple):
        separator = "; " if any(isinstance(entry, str) for entry in value) else ", "
        return separator.join(_nested_text(entry, digits) for entry in value)
    return str(to_data(value))


def _nested_text(value: object, digits: int) -> str:
    text = to_text(value, digits=digits)
    return f"({text})" if isinstance(value, Mapping | list | tuple) else text


def _rational_text(value: Fraction, as_decimal: bool, digits: int) -> str:
    short = value.numerator.bit_length() + value.denominator.bit_length() <= _MAX_EXACT_BITS
    if short and value.denominator == 1:
        return fraction_text(value)
    if as_decimal and short:  # A large total keeps its whole part, and needs no exponent.
        digits = max(digits, len(str(abs(int(value)))))
    rounded = round_to_digits(value, digits)
    if as_decimal or rounded == value:
        return decimal_text(rounded, digits)
    return fraction_text(value) if short else "≈" + decimal_text(rounded, digits)
