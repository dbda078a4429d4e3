from dataclasses import replace
from fractions import Fraction

import pytest

from bordatheory import ProbabilityTable, Setting, error_probability, plan
from bordatheory.claims.small_models import Instance, noisy_order
from bordatheory.planning.wording import summary
from bordatheory.sharp.upper import places

EXAMPLE = {"n": 20, "m": 4, "k": 3}


def test_the_tasting_example(cli):
    run = cli("plan --n 20 --m 4 --k 3 --gap 0.05 --error 0.05 --format json")
    (row,) = run.rows
    assert 0 < row["rankings_necessary"] < row["rankings"] <= 16_128
    assert f"{row['rankings']:,}" in run.json["summary"]


def test_the_three_questions_agree():
    (size,) = plan(**EXAMPLE, gap="0.05", error="0.05")
    (error,), (fewer,) = (plan(**EXAMPLE, gap="0.05", rankings=size.rankings - less) for less in (0, 2))
    (gap,) = plan(**EXAMPLE, error="0.05", rankings=size.rankings)
    assert error.error < Fraction(1, 20) < fewer.error
    assert gap.gap_necessary < Fraction("0.0499") < gap.gap < Fraction("0.05")


def test_rounds_stand_beside_the_papers():
    (row,) = plan(**EXAMPLE, gap="0.05", error="0.05", p="0.01")
    assert row.rounds_necessary < row.rounds <= row.rounds_plain <= row.rounds_paper


def test_a_tolerance_needs_fewer_rankings():
    exact, loose = (plan(**EXAMPLE, gap="0.1", error="0.05", tolerance=h)[0] for h in (0, 1))
    assert loose.rankings_necessary < loose.rankings < exact.rankings


def test_the_sizes_bracket_the_exact_answer_for_two_items():
    (row,) = plan(2, 2, 1, "0.2", "0.05")
    model = Instance(Setting(2, 2, 1), noisy_order(2, 2, Fraction(3, 5))).model
    enough, too_few = (
        error_probability(model, Setting(2, 2, 1), rankings=size)
        for size in (row.rankings, row.rankings_necessary - 1)
    )
    assert enough <= Fraction(1, 20) < too_few


def test_the_curve_is_drawn(cli, tmp_path):
    assert cli("plan --n 8 --m 2,4 --k 2 --gap 0.1 --error 0.05 --plot", tmp_path / "p.pdf").status == 0
    assert (tmp_path / "p.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--gap 0.05", "exactly two"),
        ("--gap 0 --error 0.05", "gap must be positive"),
        ("--gap 0.99 --error 0.05", "no model has a gap"),
        ("--gap 0.05 --error 1", "error"),
        ("--gap 0.05 --error 0.05 --tolerance 3", "tolerance must be below"),
        ("--gap 0.05 --rankings 10 --p 0.5", "give one kind"),
    ],
)
def test_bad_questions_are_refused(cli, words, cause):
    assert cli(f"plan --n 20 --m 4 --k 3 {words}").refused(cause)


def test_a_skewed_rule_gets_a_centre_near_the_boundary():
    (row,) = plan(30, 10, 27, "0.01", "0.05", beta="plurality")
    assert row.centre < Fraction(1, 8)
    assert row.rankings <= row.rankings_plain < 90_000
    assert plan(30, 10, 27, "0.01", "0.05")[0].centre == Fraction(1, 2)


def test_the_advised_count_meets_its_bound_on_a_small_model():
    setting = Setting(3, 3, 2, beta="plurality")
    model = ProbabilityTable({(1, 2, 3): "2/5", (2, 1, 3): "2/5", (3, 1, 2): "1/5"})
    (row,) = plan(3, 3, 2, "0.2", "0.1", beta="plurality")
    assert 0 < error_probability(model, setting, centre=row.centre, rankings=row.rankings) < Fraction(1, 10)


def test_each_figure_names_its_kind_of_proof(cli):
    (best,), (checked,) = (
        cli(f"plan --n 20 --m 4 --k 3 --gap 0.05 --error 0.05 --format json {more}").rows
        for more in ("", "--proof coq")
    )
    assert (best["proofs"]["rankings"], best["proofs"]["rankings_necessary"]) == ("coq", "written")
    assert set(checked["proofs"].values()) == {"coq"}
    assert best["rankings"] == checked["rankings"]
    assert checked["rankings_necessary"] < best["rankings_necessary"] < 2 * checked["rankings_necessary"]
    assert cli("plan --n 20 --m 4 --k 3 --gap 0.05 --error 0.05 --proof lean").refused("proof")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--m 4", "made with --proof coq"),
        ("--m 2,4 --proof coq", "one row"),
        ("--m 4 --proof coq --n 5000", "limit"),
    ],
)
def test_a_coq_file_needs_one_small_answer_that_rests_on_coq(cli, tmp_path, words, cause):
    assert cli(f"plan --n 20 --k 3 --gap 0.05 --error 0.05 {words} --coq", tmp_path / "study.v").refused(
        cause
    )
    assert not (tmp_path / "study.v").exists()


def test_a_file_that_is_no_plan_is_not_proved(cli, tmp_path):
    (tmp_path / "study.v").write_text("Theorem other : True.")
    assert cli("prove --plan", tmp_path / "study.v").status == 1


def test_random_settings_have_their_ratios_summed_up(cli):
    found = cli("gaps --random 3 --seed 5 --format json").json
    ratios = [row["rankings"] / row["rankings_necessary"] for row in found["rows"]]
    assert (
        1
        < min(ratios)
        <= found["mean_ratio"]
        <= found["largest_ratio"]
        == pytest.approx(max(ratios), abs=0.01)
    )
    assert cli("gaps --random 3 --n 9").refused("its own settings")


def test_a_missing_bound_in_coq_is_not_blamed_on_the_error_level(monkeypatch):
    monkeypatch.setattr("bordatheory.sharp.lower.search.Search._coins", lambda *_: None)
    (row,) = plan(n=3, m=3, k=2, beta="dowdall", gap="0.3", error="0.1", proof="coq")
    assert row.rankings_necessary is None
    assert "--proof any" in row.reasons[0]


def test_the_words_claim_no_more_than_the_row_holds():
    assert "Coq" not in plan(n=9, m=3, k=4, gap="0.1", rankings=300).summary
    loose, tight = (plan(n=12, m=12, k=6, tolerance=h, gap="0.05", error="0.1").summary for h in (5, 3))
    assert "pick at random" in loose
    assert "pick at random" not in tight
    assert "subtraction" not in tight


def test_a_gap_that_no_model_has_is_refused_at_any_m(cli):
    study = "plan --n 3000 --m 3000 --k 1000 --beta plurality --error 0.05"
    assert cli(f"{study} --gap 0.9").refused("the largest is 0.001")
    assert cli(f"{study} --rankings 100 --format json").rows[0]["gap"] is None


@pytest.mark.parametrize(("n", "m", "k", "tolerance"), [(30, 7, 4, 1), (12, 12, 5, 0), (20, 15, 17, 2)])
def test_the_largest_gap_in_balls_is_just_above_the_exact_one(monkeypatch, n, m, k, tolerance):
    setting = Setting(n=n, m=m, k=k, beta="dowdall")
    exact = places.largest_gap(setting, tolerance)
    monkeypatch.setattr(places, "_MAX_GAP_WORK", 0)
    assert 0 <= places.largest_gap(setting, tolerance) - exact < 1e-25


def test_a_plan_says_when_the_plain_count_needs_fewer():
    (row,) = plan(**EXAMPLE, gap="0.05", error="0.05")
    assert "needs only" not in summary([row], "rankings")
    assert "needs only 70 rankings" in summary([replace(row, rankings_plain=70)], "rankings")
