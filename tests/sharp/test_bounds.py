import math
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bordatheory import Setting, formula, sharp_gaps
from bordatheory.checking.cases import examine
from bordatheory.checking.claim import Verdict
from bordatheory.claims.sharp import threshold, upper
from bordatheory.model.estimator import SUMS
from bordatheory.planning.gaps import reference_gaps
from bordatheory.planning.table import plan
from bordatheory.sharp.formulas import ALPHA_LIMIT, ALPHA_LIMIT_AT_SHARE
from bordatheory.sharp.lower.bounds import alpha_lower
from bordatheory.sharp.upper import bound, tables
from bordatheory.sharp.upper.guarantees import alpha_upper
from bordatheory.sharp.upper.places import boundary_scores
from bordatheory.sharp.upper.tail import log_factor
from bordatheory.sharp.upper.variances import ItemVariances


def refuted(cases):
    return examine(cases, "test").verdict is Verdict.REFUTED


@pytest.mark.slow
def test_the_reference_cells():
    table = reference_gaps()
    assert float(table.mean_ratio) == pytest.approx(36.6, abs=0.05)
    assert table.mean_sharp_ratio < Fraction("1.25")
    assert all(row.alpha_lower < row.sharp_lower < row.sharp_upper < row.alpha_upper for row in table)


@st.composite
def small_settings(draw):
    n = draw(st.integers(2, 12))
    rate, rounds = draw(st.sampled_from(["1e-9", "0.1", "1"])), draw(st.sampled_from([1, 30, 10**7]))
    beta = draw(st.sampled_from(["linear", "dowdall", "plurality", "quadratic"]))
    return Setting(n, draw(st.integers(2, n)), draw(st.integers(1, n - 1)), rate, rounds, beta)


@pytest.mark.slow
@settings(max_examples=25)
@given(small_settings(), st.sampled_from(["1e-30", "0.05", "0.4"]).map(Fraction))
def test_the_lower_bound_never_passes_an_upper_one(setting, error):
    below = alpha_lower(setting, error).value
    assert all(below < alpha_upper(setting, error, count).value for count in SUMS)


def test_large_sizes():
    rows = [*sharp_gaps(10**6, 50, 100, r=1, error="0.05"), *sharp_gaps(60, 50, 59, "1e-6", 1, error="1e-9")]
    assert all(1 < row.sharp_ratio < 3 for row in rows)


def test_where_no_bound_applies_the_row_says_why(cli):
    (row,) = cli("gaps --n 3 --m 2 --k 1 --r 5 --error 0.9 --sharp --format json").rows
    assert row["sharp_lower"] is None
    assert "blind guess" in row["reasons"][0]
    assert cli("gaps --n 9 --m 2 --k 1 --sharp").refused("need both r and error")
    assert cli("gaps --reference --n 9").refused("takes no --n")
    assert cli("gaps --n 9").refused("give --n, --m and --k")


def test_the_ratio_is_drawn(cli, tmp_path):
    assert cli("gaps --n 8,16 --m 2 --k 2 --r 50 --error 0.1 --sharp --plot", tmp_path / "r.svg").status == 0
    assert "<svg" in (tmp_path / "r.svg").read_text()


def test_the_limit():
    assert float(formula("alpha_limit")(m=2, kappa=0)) == pytest.approx(1 / math.sqrt(2))
    assert ALPHA_LIMIT.unmet(m=4, kappa=2) == ["0 ≤ κ ≤ 1"]
    wrong = replace(ALPHA_LIMIT_AT_SHARE, printed=ALPHA_LIMIT_AT_SHARE.printed * 5 / 4)
    assert refuted(threshold.limit_cases(False, wrong))


@pytest.mark.parametrize("beta", ["linear", "dowdall", "quadratic", "plurality", "top-4"])
def test_the_limit_s_boundary_score_is_that_of_many_items(beta):
    for share in (Fraction(0), Fraction(1, 10), Fraction(1, 2), Fraction(9, 10), Fraction(1)):
        setting = Setting(10**9, 5, min(max(int(10**9 * share), 1), 10**9 - 1), beta=beta)
        low, high = boundary_scores(setting, 0)
        nearest = min(max((1 + setting.beta[-1]) / 2, low), high)
        assert formula("boundary_score")(m=5, beta=beta, top_share=share) == pytest.approx(nearest, abs=1e-7)
    limits = (
        ALPHA_LIMIT(m=5, beta=beta, kappa=0.5),
        ALPHA_LIMIT_AT_SHARE(m=5, beta=beta, kappa=0.5, top_share=0),
    )
    assert float(limits[0]) == pytest.approx(float(limits[1]))


def test_a_tail_factor_that_is_a_fifth_smaller_is_refuted():
    assert refuted(upper.tail_cases(False, lambda *given: log_factor(*given) + math.log(0.8)))


@pytest.mark.slow
@pytest.mark.parametrize("kind", [bound.PairTails, bound.ItemTails])
def test_an_upper_bound_that_underrates_the_variance_is_refuted(monkeypatch, kind):
    right = bound.cost
    monkeypatch.setattr(bound, "cost", lambda *given: right(*given) / 2)
    assert refuted(upper.form_cases(kind, False))


@pytest.mark.slow
def test_limits_on_the_means_that_are_too_low_are_refuted(monkeypatch):
    right = tables.Side.limits
    monkeypatch.setattr(tables.Side, "limits", lambda side, gap: right(side, 2 * gap))
    assert refuted(upper.form_cases(bound.PairTails, False))


@pytest.mark.slow
def test_a_cap_on_the_variance_that_is_too_low_is_refuted(monkeypatch):
    right = ItemVariances._cap
    monkeypatch.setattr(ItemVariances, "_cap", lambda *given: right(*given) / 2)
    assert refuted(upper.form_cases(ItemVariances, False))


def test_unequal_variances_get_tilts_of_their_own_unless_coq_must_prove_the_size():
    question = {"n": 29, "m": 29, "k": 5, "beta": "dowdall", "gap": "0.0133", "error": "0.1"}
    usual, proved = (plan(**question, proof=proof)[0] for proof in ("any", "coq"))
    assert (usual.methods["rankings"], usual.proofs["rankings"]) == ("item-variances", "written")
    assert proved.proofs["rankings"] == "coq"
    assert usual.rankings < 20_000 < proved.rankings


def test_a_smaller_place_budget_is_refuted():
    assert refuted(upper.budget_cases(False, Fraction(99, 100)))
