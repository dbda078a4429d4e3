"""One value as JSON data, or as short text for a reader."""

import re
from collections.abc import Mapping
from enum import Enum
from fractions import Fraction
from typing import Any

from bordatheory.numerics.balls import integer_text
from bordatheory.numerics.enclosure import Enclosure, decimal_text, round_to_digits
from bordatheory.numerics.logsum import LogSum

READABLE_DIGITS = 6
_MAX_EXACT_BITS = 64
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]+")


def printable(text: str) -> str:
    """Control characters in a user's text must not drive a terminal, break a document or reverse a line."""
    return _CONTROLS.sub(" ", text).encode(errors="backslashreplace").decode()


def fraction_text(value: Fraction) -> str:
    numerator = integer_text(value.numerator)
    return numerator if value.denominator == 1 else f"{numerator}/{integer_text(value.denominator)}"


def to_data(value: object) -> Any:
    """Counts stay integers, rationals become exact text, and reals become 17 digits rounded safely."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Fraction):
        return fraction_text(value)
    if isinstance(value, Enclosure | LogSum):
        return str(value)
    if isinstance(value, Mapping):
        return {str(key): to_data(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [to_data(entry) for entry in value]
    return value


def is_number(value: object) -> bool:
    return isinstance(value, int | float | Fraction | Enclosure | LogSum) and not isinstance(value, bool)


def to_text(value: object, as_decimal: bool = False) -> str:
    """Short text. A rational stays exact, or is marked `≈`, unless `as_decimal` is set."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | Fraction):
        return _rational_text(Fraction(value), as_decimal)
    if isinstance(value, float):
        return f"{value:.{READABLE_DIGITS}g}"
    if isinstance(value, LogSum):
        value = value.enclosure()
    if isinstance(value, Enclosure):
        return value.text(READABLE_DIGITS)
    if hasattr(value, "as_text"):
        return str(value.as_text())
    if isinstance(value, Mapping):
        return ", ".join(f"{key} = {_nested_text(entry)}" for key, entry in value.items())
    if isinstance(value, list | tuple):
        separator = "; " if any(isinstance(entry, str) for entry in value) else ", "
        return separator.join(_nested_text(entry) for entry in value)
    return str(to_data(value))


def _nested_text(value: object) -> str:
    return f"({to_text(value)})" if isinstance(value, Mapping | list | tuple) else to_text(value)


def _rational_text(value: Fraction, as_decimal: bool) -> str:
    short = value.numerator.bit_length() + value.denominator.bit_length() <= _MAX_EXACT_BITS
    if short and value.denominator == 1:
        return fraction_text(value)
    rounded = round_to_digits(value, READABLE_DIGITS)
    if as_decimal or rounded == value:
        return decimal_text(rounded, READABLE_DIGITS)
    return fraction_text(value) if short else "≈" + decimal_text(rounded, READABLE_DIGITS)
