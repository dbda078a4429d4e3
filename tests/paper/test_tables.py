from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bordatheory.errors import InputError
from bordatheory.figures.gaps import gap_figure
from bordatheory.paper.bounds import bounds
from bordatheory.paper.gaps import gaps


def test_the_regime_is_decided_exactly_at_p0():
    # With n = 9 and m = 2, p₀ = 1 − √7/4.
    p0 = 1 - Fraction(Decimal(7).sqrt()) / 4
    near = bounds(9, 2, 1, 1, p=[p0 - Fraction(1, 10**25), p0 + Fraction(1, 10**25)])
    assert [row.regime for row in near] == ["bernstein", "hoeffding"]
    # With n = m and β_m = 2/5, p₀ is exactly 1/5.
    exact = bounds(2, 2, 1, 1, p=["1/5", Fraction(1, 5) + Fraction(1, 10**900)], beta="5,2")
    assert [row.regime for row in exact] == ["bernstein", "hoeffding"]


def test_a_bound_of_exactly_one_is_vacuous():
    (row,) = bounds(2, 2, 1, "1e-30")
    assert not row.vacuous
    (row,) = bounds(4, 2, 2, "3/2", p="16/27")
    assert (str(row.upper), row.vacuous) == ("1", True)


def test_a_failed_hypothesis_is_named_and_its_value_withheld():
    (applies,) = bounds(20, 2, 3, 0.1, r=5)
    assert (applies.lower, applies.unmet, applies.bernstein) == (Fraction(1, 7), [], None)
    (row,) = bounds(6, 2, 4, 1, p=0.01)
    assert row.lower is None
    assert row.unmet == [
        f"Theorem 2 needs {text}" for text in ("2k ≤ n", "n ≥ 7", "p ≥ log n/(4rh)", "α ≤ ᾱ")
    ]


def test_a_constant_beta_empties_only_the_rows_that_it_must():
    undefined, defined = bounds("3,4", 3, 1, 2, beta="1,1,1")
    assert undefined.upper is undefined.vacuous is None
    assert "Theorem 1 needs m < n or β_m < 1" in undefined.unmet
    assert defined.upper is not None
    (gap,) = gaps(9, 3, 1, beta="1,1,1")
    assert gap.ratio is None
    assert "constant" in gap.unmet[0]


def test_extreme_sizes_neither_overflow_nor_underflow(cli):
    (row,) = cli("bounds --n 1e9 --m 1000 --k 3 --alpha 100 --p 0.2 --format json").rows
    assert Decimal("2.999999991e-24991") <= Decimal(row["upper"]) < Decimal("2.999999991000001e-24991")
    assert len(row["rho"]) > 4300
    assert 0 < Decimal(row["threshold"]) < Decimal("1e-3000")


@given(
    st.integers(7, 200),
    st.integers(2, 7),
    st.sampled_from(["1/5", "2/5", 1]),
    st.sampled_from(["1/7", "1e-9"]),
)
def test_theorem_1_meets_the_error_at_the_printed_alpha(n, m, p, error):
    (gap,) = gaps(n, m, 3, p, error=error)
    (row,) = bounds(n, m, 3, str(gap.alpha_upper), p)
    assert Fraction(error) * (1 - Fraction(1, 10**12)) < row.upper <= Fraction(error)


def test_the_converse_needs_enough_rounds_and_a_low_error_level():
    (free,) = gaps(10, 2, 3, p=0.001)
    short, enough = gaps(10, 2, 3, p=0.001, r=[free.min_rounds - 1, free.min_rounds])
    assert free.r == free.min_rounds == 116
    assert short.alpha_lower is short.ratio is None
    assert enough.alpha_lower == free.alpha_lower
    assert gaps(10, 2, 3, error=0.2)[0].unmet == ["Theorem 2 needs an error level of at most 1/7"]


def test_the_figure_draws_the_tables_numbers():
    table = gaps("7:12", "2,4", 3, 0.2)
    difference, ratio = gap_figure(table).axes
    assert list(difference.lines[1].get_ydata()) == [float(row.difference) for row in table if row.m == 4]
    assert list(ratio.lines[0].get_ydata()) == [float(row.ratio) for row in table if row.m == 2]
    assert list(ratio.lines[2].get_ydata()) == pytest.approx([56] * 6)
    with pytest.raises(InputError, match="nothing to plot"):
        gap_figure(gaps(5, 2, 1))


def test_a_note_says_when_no_model_has_the_gap_that_alpha_asks_for():
    empty, inhabited = (bounds(10, 2, 3, 4, p="0.1", r=r) for r in (1, 100))
    assert empty[0].threshold.lower > 1 > inhabited[0].threshold.upper
    assert "has no model" in empty.notes[0]
    assert not inhabited.notes
