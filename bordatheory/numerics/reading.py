"""Numbers, lists and ranges, read exactly: the text `0.2` and the float 0.2 both become 1/5."""

import numbers
import re
from collections.abc import Collection, Iterable
from decimal import Decimal
from fractions import Fraction

from bordatheory.errors import InputError
from bordatheory.limits import Limit

Number = int | float | str | Fraction | Decimal
Numbers = Number | Iterable[Number]


_EXPONENT = re.compile(r"e[-+]?([\d_]+)$", re.IGNORECASE)


def read_number(value: Number, name: str) -> Fraction:
    """The exact value of a number or its text. Raises InputError, which calls it `name`, if it has none."""
    if isinstance(value, bool):
        raise InputError(f"{name} must be a number, not {value}")
    if isinstance(value, Fraction):
        return value
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    text = str(value).strip().replace("−", "-")
    Limit.CHARACTERS.check(len(text), f"shorten {name}")
    exponent = _EXPONENT.search(text)
    if exponent:
        Limit.EXPONENT.check(int("0" + exponent[1].replace("_", "")), f"{name} = {text} is out of range")
    try:
        return Fraction(text)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{name} must be a finite number such as 0.2, 1/5 or 2e-1, not {text!r}") from None


def read_integer(value: Number, name: str, minimum: int | None = None) -> int:
    """A whole number of at least `minimum`. Raises InputError otherwise."""
    number = read_number(value, name)
    if number.denominator != 1:
        raise InputError(f"{name} must be a whole number, not {value}")
    if minimum is not None and number < minimum:
        raise InputError(f"{name} must be at least {minimum}, not {value}")
    return number.numerator


def read_digits(value: Number | None) -> int | None:
    """How many digits to show, or None for the default."""
    if value is None:
        return None
    Limit.DIGITS.check(digits := read_integer(value, "digits", minimum=1))
    return digits


def read_positive(value: Number, name: str) -> Fraction:
    """A positive number. Raises InputError otherwise."""
    number = read_number(value, name)
    if number <= 0:
        raise InputError(f"{name} must be positive, not {value}")
    return number


def read_choice(value: str, choices: Collection[str], name: str) -> str:
    """One of the choices, in any case. Raises InputError, which lists them, otherwise."""
    chosen = str(value).strip().lower()
    if chosen not in choices:
        raise InputError(f"unknown {name} {value!r}; choose from {', '.join(choices)}")
    return chosen


def read_choices(values: str | Iterable[str], choices: Collection[str], name: str) -> list[str]:
    """A list, text with commas, or `all`."""
    given = values.split(",") if isinstance(values, str) else list(values)
    chosen = [read_choice(value, [*choices, "all"], name) for value in given or [""]]
    return list(choices if "all" in chosen else dict.fromkeys(chosen))


def read_level(value: Number, name: str) -> Fraction:
    """An error level or a confidence: strictly between 0 and 1."""
    number = read_number(value, name)
    if not 0 < number < 1:
        raise InputError(f"{name} must lie strictly between 0 and 1, not {value}")
    return number


def read_numbers(values: Numbers, name: str) -> list[Fraction]:
    """One number, an iterable, or text with lists (`10,20`) and inclusive ranges (`0.1:1:0.1`)."""
    if isinstance(values, str):
        values = values.split(",")
    elif not isinstance(values, Iterable):
        values = [values]
    read: list[Fraction] = []
    for value in values:
        if isinstance(value, str) and ":" in value:
            read += _read_range(value, name)
        else:
            read.append(read_number(value, name))
        Limit.SWEEP.check(len(read), f"list fewer values of {name}")
    if not read:
        raise InputError(f"{name} has no values")
    return read


def _read_range(text: str, name: str) -> list[Fraction]:
    parts = [read_number(part, name) for part in text.split(":")]
    if len(parts) > 3:
        raise InputError(f"{name}: a range is start:stop or start:stop:step, not {text!r}")
    start, stop, step = (*parts, Fraction(1))[:3]
    if step <= 0 or stop < start:
        raise InputError(f"{name}: the range {text!r} needs start ≤ stop and a positive step")
    count = (stop - start) // step + 1
    Limit.SWEEP.check(count, f"list fewer values of {name}")
    return [start + index * step for index in range(count)]
