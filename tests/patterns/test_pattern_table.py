"""`instance pattern`, as a user runs it."""

import json

import pytest
import sympy

import bordatheory as bt


def test_the_gap_and_divergence_are_text_that_sympy_reads(cli):
    law = "1 + theta*sum(top[t]*(beta[t] - 1/2), t, 1, m)"
    (row,) = json.loads(cli("instance pattern --m 3 --format json --law", law).out)["rows"]
    at = {"n": 5, "k": 2, "theta": sympy.Rational(1, 2), "p": sympy.Rational(1, 3), "r": 4}
    tilted = bt.tilted_instance(n=5, m=3, k=2, theta="1/2", p="1/3", r=4)
    assert sympy.sympify(row["gap"]).subs(at) == tilted.gap
    assert float(sympy.sympify(row["kl"]).subs(at)) == pytest.approx(float(tilted.kl))


def test_theorem_2_s_alpha_in_symbols_is_the_paper_s():
    found = bt.pattern_instance(4, "eq-59", beta="dowdall").alpha_bar.subs(
        {bt.symbols.n: 11, bt.symbols.k: 3}
    )
    assert float(found) == pytest.approx(float(bt.formula("alpha_bar")(n=11, m=4, k=3, beta="dowdall")))


def test_the_search_finds_the_edge_of_fano_s_bound():
    row = bt.pattern_instance(2, "eq-59", n=9, k=2, r=3, error=0.2)[0]
    assert row.alpha < row.alpha_exact
    tilt = float(bt.formula("threshold")(n=9, m=2, k=2, r=3, alpha=row.alpha_exact.text(12))) * 16 / 9
    below, above = bt.hard_instance(n=9, m=2, k=2, r=3, delta=[tilt * 0.999999, tilt * 1.000001])
    assert below.fano_exact > 0.2 > above.fano_exact


def test_the_search_stops_at_the_peak_of_the_gap():
    row = bt.pattern_instance(2, "1 + theta*(1 - theta)/9*(top[1] - top[2])", n=9, k=2)[0]
    peak = bt.pattern_instance(2, "eq-59", n=9, k=2, theta="1/36").gap
    assert float(row.alpha_exact) == pytest.approx(
        peak / float(bt.formula("threshold")(n=9, m=2, alpha=1)), rel=1e-4
    )


@pytest.mark.parametrize("law", ["1 + {}*(top[1] - top[2])", "exp({}*top[1])"])
@pytest.mark.parametrize("unit", ["10**30", "10**-9"])
def test_the_unit_of_theta_does_not_matter(law, unit):
    usual, scaled = (
        bt.pattern_instance(2, law.format(theta), n=6, k=3, r=3, normalise=True)
        for theta in ("theta", f"theta*{unit}")
    )
    assert float(scaled.alpha_exact) == pytest.approx(float(usual.alpha_exact), rel=1e-6)
    assert float(scaled.alpha) == pytest.approx(float(usual.alpha), rel=0.1)


def test_a_row_outside_the_model_has_no_scores():
    inside, edge, outside = bt.pattern_instance(2, "eq-59", n=9, k=2, theta="1/2,1,2")
    assert [row.model_if for row in (inside, edge, outside)] == ["yes", "yes", "no"]
    assert (edge.gap is None, edge.kl is None, outside.gap is None) == (False, True, True)


def test_a_theta_that_only_absent_subsets_forbid_has_a_divergence():
    row = bt.pattern_instance(4, "tilted", n=5, k=1, theta="7/4")[0]
    assert float(row.kl) == pytest.approx(float(bt.tilted_instance(n=5, m=4, k=1, theta="7/4").kl))


def test_latex_names_the_law_and_typesets_its_conditions():
    text = bt.pattern_instance(2, "eq-59").render("latex")
    assert "eq-59" in text
    assert r"\theta \leq 1$" in text


def test_a_stale_record_is_not_called_a_proof(monkeypatch):
    monkeypatch.setattr("bordatheory.patterns.table.is_recorded", lambda *_: False)
    assert "Coq has proved" not in bt.pattern_instance(2, "eq-59").summary


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"theta": -1}, "negative"),
        ({"error": 1}, "between 0 and 1"),
        ({"n": "5,6"}, "needs both"),
        ({"n": 1}, "m must"),
        ({"p": 2}, "p must"),
    ],
)
def test_bad_values_are_refused(values, cause):
    with pytest.raises(bt.InputError, match=cause):
        bt.pattern_instance(2, "eq-59", **values)
