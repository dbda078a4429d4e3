from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from bordatheory.errors import InputError
from bordatheory.numerics.reading import read_integer, read_level, read_number, read_numbers


@pytest.mark.parametrize("value", ["0.2", "1/5", "2e-1", " .2 ", 0.2, np.float64(0.2), Decimal("0.2")])
def test_a_fifth_is_read_exactly(value):
    assert read_number(value, "p") == Fraction(1, 5)


@pytest.mark.parametrize(
    "value", ["nan", "inf", "1/0", "", "two", "1e999999999", "1e-9_999", "9" * 2000, True, None]
)
def test_what_is_no_number_is_refused_by_name(value):
    with pytest.raises(InputError, match=r"\bp\b"):
        read_number(value, "p")


def test_lists_and_inclusive_ranges():
    assert read_numbers("7,0.1:0.3:0.1,2:3", "p") == [
        7,
        Fraction(1, 10),
        Fraction(1, 5),
        Fraction(3, 10),
        2,
        3,
    ]
    assert read_numbers(np.arange(3), "n") == [0, 1, 2]


@pytest.mark.parametrize("text", ["5:1", "1:5:0", "1:2:3:4", "1:1e9", "1,,2", "1:"])
def test_bad_ranges_are_refused(text):
    with pytest.raises(InputError):
        read_numbers(text, "n")


def test_integers_and_levels_are_checked():
    assert read_integer("1e6", "n") == 10**6
    with pytest.raises(InputError, match="whole"):
        read_integer("2.5", "n")
    with pytest.raises(InputError, match="between 0 and 1"):
        read_level(1, "error")
