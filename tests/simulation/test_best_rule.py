"""Several rules side by side, a centre of one's own, and the tuned count."""

from fractions import Fraction
from itertools import permutations
from math import comb

import numpy as np
import pytest

import bordatheory as bt
from bordatheory.model.design import RandomSubsets, Rounds
from bordatheory.model.scoring import read_scorings, scoring_vector
from bordatheory.numerics.randomness import bulk_stream
from bordatheory.simulation import leads, tuning

STEEP = bt.PlackettLuce([1, 2, 4, 8, 30, 50], m=3)
# Item 1 is first most often, and item 2 has the best average place.
DIVIDED = bt.CompleteRankings([(1, 2, 3, 4), (2, 3, 4, 1), (3, 2, 4, 1)], m=4, counts=[5, 3, 2])
LINEAR = scoring_vector("linear", 3)


@pytest.mark.parametrize(
    ("given", "rules"),
    [
        ("linear, Dowdall,linear", ["linear", "dowdall"]),
        ([2, "1", 0], [LINEAR]),
        (iter([2, 1, 0]), [LINEAR]),
        (["top-2", "2,1,0", np.array([1, 0])], ["top-2", LINEAR, (1, 0)]),
    ],
)
def test_a_list_is_one_vector_or_several_rules(given, rules):
    assert read_scorings(given) == rules


def test_each_rule_has_the_row_that_it_has_alone():
    rules, study = ["dowdall", [3, 2, 0]], {"k": 1, "rankings": 30, "trials": 200, "method": "mean"}
    together = bt.simulate(STEEP, beta=rules, **study)
    assert list(together) == [bt.simulate(STEEP, beta=rule, **study)[0] for rule in rules]
    assert "agree on the true top k" in together.summary


def test_rules_meet_the_same_studies():
    first, second = bt.simulate(
        STEEP, 1, rankings=9, beta="linear,linear-positive", method="mean", trials=900
    )
    assert first.errors == second.errors > 0


def test_rules_with_different_tops_are_not_set_against_each_other():
    table = bt.simulate(DIVIDED, 1, rankings=9, beta="linear,plurality", method="mean", trials=10)
    assert [row.top for row in table] == [["2"], ["1"]]
    assert "differ on the true top k" in table.summary
    assert "top" in table.layout.columns


def test_a_plan_of_several_rules_names_no_winner(cli):
    run = cli(
        "plan --n 6 --m 3 --k 1 --gap 0.2 --rankings 900 --beta linear,savage --beta 2,1,0 --format json"
    )
    assert [row["beta"] for row in run.rows] == ["linear", "savage", "1,1/2,0"]
    assert run.rows[0]["error"] == run.rows[2]["error"] != run.rows[1]["error"]
    assert "do not say which rule is better" in run.json["summary"]
    assert "comes with m" not in run.json["summary"]


@pytest.mark.parametrize("centre", [0, "1e-30"])
def test_the_centre_0_is_the_plain_count(centre):
    plain, centred = bt.simulate(STEEP, 1, rankings=400, method="borda,centred", centre=centre, trials=500)
    assert abs(plain.errors - centred.errors) <= (5 if centre else 0) < plain.errors
    assert (plain.centre, centred.centre) == (None, Fraction(centre))


@pytest.mark.parametrize("is_drawn", [False, True])
@pytest.mark.parametrize("design", [RandomSubsets(6, 3, 1), Rounds(6, 3, 1, Fraction(3, 4))])
def test_the_moments_of_a_lead_are_those_of_the_definition(design, is_drawn, monkeypatch):
    monkeypatch.setattr(leads, "_MOST_LISTED_RANKINGS", 0 if is_drawn else 1000)
    beta, means, squares = (1, Fraction(1, 5), 0), [], []
    for subset in STEEP.subsets():
        points = {v: dict(zip(v, beta, strict=True)) for v in permutations(subset)}
        terms = [(STEEP.probability(v), own.get(6, 0) - own.get(3, 0)) for v, own in points.items()]
        means.append(sum(chance * lead for chance, lead in terms))
        squares.append(sum(chance * lead**2 for chance, lead in terms))
    mean, square = sum(means) / comb(6, 3), sum(squares) / comb(6, 3)
    between = design.p * sum(x**2 for x in means) / comb(6, 3) if isinstance(design, Rounds) else mean**2
    assert leads.lead_means(STEEP, [beta], [(5, 2)]).item() == pytest.approx(mean)
    found = leads.lead_covariances(STEEP, design, [beta], [(5, 2)], bulk_stream(0)).item()
    assert found == pytest.approx(square - between, rel=0.03 if is_drawn else 1e-9)


def test_a_weak_signal_is_tuned_to_savage_scores():
    model = bt.PlackettLuce([101, *[100] * 5], m=4)
    tuned = bt.simulate(model, 1, rankings=10**6, beta="best", trials=10)[1]
    savage = np.array(scoring_vector("savage", 4), float)
    assert np.array(scoring_vector(tuned.beta, 4), float) == pytest.approx(savage, abs=0.051)
    assert tuned.centre == pytest.approx(savage.mean(), abs=0.051)
    assert tuned.gain_low < 0


def test_the_tuned_count_is_read_back(cli):
    study = "simulate --weights 1,2,4,8,30,50 --m 3 --k 1 --rankings 100 --trials 2000 --format json"
    run = cli(study, "--beta", "best")
    usual, tuned = run.rows
    assert (usual["beta"], usual["gain"], usual["top"]) == ("linear", None, tuned["top"])
    advice = run.json["summary"].removeprefix("Fresh trials confirm a gain with ").partition(". ")[0]
    assert cli(f"{study} --method centred {advice}").rows[0]["errors"] == tuned["errors"] < usual["errors"]


def test_the_tuned_count_needs_fewer_rankings():
    usual, tuned = bt.sample_size(STEEP, 1, "0.1", beta="best", trials=1000)
    assert tuned.rankings < 0.8 * usual.rankings
    assert tuned.gain_low > 0


def test_a_poor_tuning_claims_no_gain(monkeypatch):
    monkeypatch.setattr(tuning._Tails, "log_error", lambda _, count, __: count[-1] - 20)
    table = bt.simulate(STEEP, 1, rankings=100, centre="best", trials=500)
    assert table[1].centre == 0 > table[1].gain_high
    assert table.summary.startswith("Fresh trials do not confirm a gain")


def test_a_tuned_rule_that_changes_the_top_is_not_taken(monkeypatch):
    monkeypatch.setattr(tuning._Tails, "log_error", lambda _, count, __: -20 - count[0])
    monkeypatch.setattr(tuning._Tails, "best", lambda *_: np.array([1, 0, 0, 0.5]))
    tuned = bt.simulate(DIVIDED, 1, rankings=9, beta="best-rule", trials=10)[1]
    assert tuned.beta != "1,0,0,0"
    assert max(DIVIDED.items, key=lambda item: bt.associated_scores(DIVIDED, tuned.beta)[item - 1]) == 2


def test_a_pilot_tunes_its_rule_only_when_asked():
    (usual,) = table = bt.simulate(DIVIDED, 1, rankings=5, beta="best", trials=300)
    assert "the centre is immaterial" in table.summary
    assert "only the centre is tuned" in table.summary
    table = bt.simulate(DIVIDED, 1, rankings=5, beta="best-rule", trials=300)
    assert table[1].errors < usual.errors
    assert "in-sample" in table.summary


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--weights 1:4 --beta best,linear", "no list of rules"),
        ("--weights 1:4 --beta best --centre 0.3", "finds the centre too"),
        ("--weights 1:4 --beta best --method mean", "no other method"),
        ("--weights 1:4 --beta best --power 0.8", "not rank's verdict"),
        ("--weights 1:4 --centre 0.3 --power 0.8", "takes no --centre"),
        ("--weights 1:4 --centre 0.3 --method borda", "for the method centred"),
        ("--weights 1:4 --centre 2", "from 0 to 1"),
        ("--weights 1:4 --beta linear,1,0", "mixes rules and numbers"),
        ("--weights 1:4 --beta linear,top-4", "scores more places"),
        ("--family tilted --n 5 --theta 0.1 --beta best", "built from the rule"),
        ("--family hard --n 5 --gap 0.01 --beta linear,dowdall", "built from the rule"),
    ],
)
def test_what_makes_no_sense_is_refused(cli, words, cause):
    assert cli(f"simulate --m 3 --k 1 {words}").refused(cause)
