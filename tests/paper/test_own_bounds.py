import random
from fractions import Fraction

import pytest
import sympy

import bordatheory as bt
from bordatheory.model.point import Point
from bordatheory.paper import formulas as paper

SMALL = "bounds --n 100 --m 2,3 --k 3 --alpha 1,4"


@pytest.mark.parametrize("seed", range(6))
def test_each_cell_of_a_sweep_is_what_its_row_gives_alone(seed):
    rng = random.Random(seed)
    axes = {"n": rng.sample(range(2, 12), 3), "m": [2, rng.randint(3, 9)], "k": [1, rng.randint(2, 9)]}
    rule, tolerance = rng.choice(["linear", "dowdall", "top-2"]), seed % 2
    table = bt.bounds(**axes, p="1/4,1/2,1", r="1,50", alpha="1/30,2", beta=rule, tolerance=tolerance)
    formulas = {"upper": paper.THEOREM_3 if tolerance else paper.THEOREM_1}
    formulas |= {name: paper.FORMULAS[name] for name in ("p0", "threshold", "hoeffding", "bernstein")}
    for row in table:
        point = Point(**{key: row[key] for key in (*"nmkpr", "beta", "alpha", "tolerance")})
        assert (row.g, row.h) == (point.rational(paper.G), point.rational(paper.H))
        assert tolerance or (row.lower is None) == bool(point.unmet(paper.THEOREM_2))
        for key, formula in formulas.items():
            assert str(row[key]) == str(point.real_if_met(formula))


def test_a_tie_that_balls_cannot_decide_is_settled_exactly():
    # The two sides of the condition are equal.
    (row,) = bt.bounds(49, 2, 1, 1, with_="one=alpha_bar**2*48 if sqrt(48)*sqrt(n/(n-1))/7 <= 1")
    assert row.one.lower <= 1 <= row.one.upper


def test_a_bound_of_ones_own_stands_beside_the_papers(cli):
    own = ["--with", "mine = upper/3 if alpha > 2", "--with-lower", "low=1/(3*(alpha-1))"]
    rows = cli(f"{SMALL} --format json --digits 3", *own).rows
    assert [row["mine"] is None for row in rows] == [True, False] * 2
    assert float(rows[1]["mine"]) == pytest.approx(float(rows[1]["upper"]) / 3, rel=0.01)
    assert [row["low"] for row in rows[:2]] == [None, "0.111"]
    assert rows[0]["unmet"][-2:] == ["mine needs alpha > 2", "low needs each of its terms to be defined"]
    assert cli(f"{SMALL} --format json --digits 3 --with third=1/3").rows[0]["third"] == "0.334"


def test_a_formula_takes_text_or_sympy_and_keeps_what_cancels():
    n = sympy.Symbol("n")
    assert bt.Formula("f", 0.1 * n + bt.formula("rho").symbol, n > 3)(n=5, m=2) == Fraction(9, 2)
    assert bt.Formula("f", "(n-5)/(n-5)").unmet(n=5) == ["n - 5 ≠ 0"]
    assert bt.Formula("f", "2*bernstein").unmet(n=5, k=1, alpha=1, p=1) == ["p ≤ 1/2"]
    with pytest.raises(bt.InputError, match="cannot be called"):
        bt.Formula("h", "alpha_bar")


def test_a_closed_form_is_used_only_where_it_holds():
    pairs = bt.Formula("pairs", "g").specialise(m=2, beta="linear")
    two, three = bt.bounds(10, "2,3", 3, 1, with_=pairs)
    assert (two.pairs.lower, three.pairs, three.unmet[-1]) == (5, None, "pairs needs m = 2")
    assert bt.bounds(10, 2, 3, 1, beta="dowdall", with_=pairs)[0].pairs is None


@pytest.mark.parametrize(
    ("bound", "cause"),
    [
        ("n**2", "NAME=EXPRESSION"),
        ("upper=1", "has a key upper"),
        ("x=delta", "uses delta"),
        ("x=alhpa", "did you mean"),
        ("x=__import__('os').system('true')", "not allowed"),
        ("x=2**2**2**2**2**2", "limit"),
        ("x=exp(exp(exp(n)))", "too large"),
    ],
)
def test_a_bad_bound_names_its_cause(cli, bound, cause):
    assert cli(SMALL, "--with", bound).refused(cause)


def test_the_figure_has_each_bound_at_the_size_asked(cli, tmp_path):
    assert cli(SMALL, "--with", "mine=upper/2", "--plot", tmp_path / "b.svg", "--size", "3.5x2.5").status == 0
    text = (tmp_path / "b.svg").read_text()
    assert 'width="252pt" height="180pt"' in text
    assert "mine" in text
    assert cli("bounds --n 9 --m 2 --k 3 --alpha 1 --plot", tmp_path / "b.svg").refused("several values")
    for size, cause in (("3", "a width and a height"), ("0.1x3", "at least 1 inch"), ("99x3", "limit")):
        assert cli(SMALL, "--plot", tmp_path / "b.svg", "--size", size).refused(cause)
    assert cli("gaps --n 30,40 --m 2:25 --k 3 --size 1.5x1.5 --plot", tmp_path / "b.svg").refused(
        "do not fit"
    )
    assert cli(SMALL, "--size", "3x3").refused("needs --plot")
