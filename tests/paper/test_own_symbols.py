"""A user's symbols, rules and sample sizes in the tables, against values worked out by hand."""

import math
import subprocess
import sys
from fractions import Fraction

import pytest

import bordatheory as bt

SETTING = {"n": 100, "m": 3, "k": 3}


def test_a_symbol_is_an_axis_and_an_assumption_leaves_out_only_its_bounds():
    own = {"with_": ["mine=C/n", "other=L*k"], "symbol": "C,L:integer", "assume": "C > 0"}
    table = bt.bounds(**SETTING, alpha="0.01", **own, C="-1,3", L=2)
    assert [(row["C"], row["mine"], row["other"], row.unmet) for row in table] == [
        (-1, None, 6, ["mine needs C > 0"]),
        (3, Fraction(3, 100), 6, []),
    ]
    assert bt.bounds_figure(table).axes[0].get_xlabel() == "C"


@pytest.mark.parametrize(("table", "level"), [(bt.bounds, {"alpha": 2}), (bt.gaps, {})])
def test_a_symbolic_rule_gives_the_rows_of_its_values(table, level):
    found = table(**SETTING, **level, beta="2,1,b", symbol="b", b="-1,0,1/2,1,2", assume="b != 1")
    plain = [table(**SETTING, **level, beta=rule)[0] for rule in ("2,1,0", "4,2,1")]
    assert [repr({key: row[key] for key in plain[0]}) for row in found] == [repr(dict(row)) for row in plain]
    assert "Skipped 3 of 5" in found.notes[0] and "needs b ≥ 0" in found.notes[0]


def test_a_users_name_never_reaches_a_formula_of_the_paper():
    bounds = ["p0_twice=2*p0", "fano=spread*upper"]
    (row,) = bt.bounds(**SETTING, alpha=2, with_=bounds, symbol="spread,K", spread=7, assume="spread > 1")
    assert row.upper.text(9) == bt.bounds(**SETTING, alpha=2).upper.text(9)
    assert float(row["fano"]) == pytest.approx(7 * float(row.upper))
    (row,) = bt.gaps(**SETTING, with_=["h=5", "both=h*alpha_bar"])
    assert float(row["both"]) == pytest.approx(5 * float(row.alpha_lower))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"with_": "x=C"}, "--symbol C"),
        ({"with_": "x=C", "symbol": "C"}, "--set C="),
        ({"with_": "x=L", "symbol": "L:integer", "L": "1,3/2"}, "whole number"),
        ({"with_": "x=q", "symbol": "q", "q": 1}, "has a key q"),
        ({"with_": "x=alpha_limit", "symbol": "kappa", "kappa": 0}, "has a parameter kappa"),
        ({"C": 1}, "--symbol"),
        ({"beta": "1,b,0", "symbol": "b"}, "--set b="),
        ({"with_": "x=1/gap**2"}, "x:rounds"),
        ({"with_": "x:rounds=n"}, "must depend on gap"),
        ({"with_": "x:items=1/gap"}, "unknown unit"),
    ],
)
def test_what_is_unclear_is_refused(options, cause):
    with pytest.raises(bt.InputError, match=cause):
        bt.gaps(**SETTING, **options)


def test_a_sample_size_becomes_an_alpha_on_its_safe_side():
    upper = ["a:rounds=64*log(n)/(p*rho*gap**2)", "b:rankings=n*log(1/error)/gap**2", "c=sqrt(gamma)"]
    lower = ["d:rankings=n*log(1/error)/gap**2", "never:rounds=-1/gap", "pairs:rounds=1/gap if m == 2"]
    table = bt.gaps(**SETTING, p="1/2", r=7, gamma=4, with_=upper, with_lower=lower)
    (row,) = table
    # A gap of α·√(log n/(r·p·ρ)) makes the second size 4·n·r·p·ρ/α², and n·ρ = m·C(n, m).
    assert (row["a"], row["c"], row["never"], row["pairs"]) == (8, 2, None, None)
    assert row["d"].upper ** 2 < 12 < row["b"].lower ** 2 < row["d"].upper ** 2 + Fraction(1, 10**17)
    assert row.unmet == ["never needs a gap at which it is at least the row's rounds", "pairs needs m == 2"]
    drawn = [line.get_ydata() for line in bt.gap_figure(table).axes[0].lines]
    assert [8] in map(list, drawn)


def test_another_alpha_stands_beside_the_sharp_ones():
    table = bt.sharp_gaps(n=8, m=2, k=2, r=50, error=0.1, with_="x=C*gamma", symbol="C", C="1,2")
    assert [float(row["x"]) for row in table] == pytest.approx([c * math.log(10, 8) for c in (1, 2)])
    assert len(bt.ratio_figure(table).axes) == 6


@pytest.mark.slow
def test_a_bound_may_name_any_formula_in_a_new_interpreter():
    code = "import bordatheory as bt; print(bt.bounds(9, 3, 2, alpha=1, with_='x=efficiency')[0]['x'])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=False).returncode == 0
