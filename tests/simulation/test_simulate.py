from fractions import Fraction

import choix
import numpy as np
import pytest

import bordatheory as bt
from bordatheory.model.design import read_design
from bordatheory.numerics.intervals import binomial_interval
from bordatheory.simulation import samplers, spectral
from bordatheory.simulation.laws import law_of

PAPER = "simulate --weights 16:25 --m 4 --k 3 --r 50 --p 0.2 --format json"
MODELS = {
    "plackett-luce": bt.PlackettLuce([4, 3, 2, 1], 3),
    "noisy": bt.NoisyPlackettLuce([4, 3, 2, 1], 3, "0.025"),
    "hard": bt.HardInstance.member(4, 3, 1, "0.9"),
    "tilted": bt.TiltedInstance(4, 3, [1], 1),
    "complete": bt.CompleteRankings([(1, 2, 3, 4), (2, 1, 4, 3), (1, 3, 4, 2)], 3),
    "table": bt.ProbabilityTable({(1, 2): "0.7", (2, 1): "0.3", (1, 3): 1, (2, 3): "0.4", (3, 2): "0.6"}),
}


def test_the_reference_rates(cli):
    rates = {row["method"]: row["error_rate"] for row in cli(PAPER, "--trials", 8000).rows}
    assert rates == pytest.approx({"borda": 0.52, "normalised": 0.375, "centred": 0.355}, abs=0.02)


def test_a_seed_gives_one_result_at_any_jobs_and_with_any_other_methods(cli):
    one, two = (cli(f"{PAPER} --trials 2500 --method all --jobs {jobs}") for jobs in (1, 2))
    assert one.out == two.out
    assert cli(f"{PAPER} --trials 2500 --method centred").rows[0] == one.rows[2]
    assert cli(f"{PAPER} --trials 2500 --method centred --seed 1").rows[0]["errors"] != one.rows[2]["errors"]


@pytest.mark.parametrize("design", [{"p": "0.5", "r": 2}, {"rankings": 5}], ids=str)
@pytest.mark.parametrize("name", MODELS)
def test_simulated_rates_cover_the_exact_ones(name, design):
    model = MODELS[name]
    setting = bt.Setting(model.n, model.m, 1, design.get("p", 1), design.get("r", 1))
    rows = bt.simulate(model, 1, **design, method="borda,centred", trials=8000, confidence="0.9999")
    for row, centre in zip(rows, (0, Fraction(1, 2)), strict=True):
        exact = bt.error_probability(
            model, setting, centre=centre, ties="random", rankings=design.get("rankings")
        )
        assert row.ci_low <= exact <= row.ci_high


@pytest.mark.parametrize(
    ("sampler", "size"),
    [
        (samplers.OneByOne, {"p": "1/2", "r": 7}),
        (samplers.OneByOne, {"p": "1/5", "r": 2}),
        (samplers.ByCounts, {"p": "1/2", "r": 7}),
        (samplers.ByBlocks, {"p": "1/2", "r": 7}),
        (samplers.OneByOne, {"rankings": 9}),
        (samplers.ByCounts, {"rankings": 9}),
    ],
)
@pytest.mark.parametrize("name", MODELS)
def test_every_sampler_gives_the_expected_totals(name, sampler, size):
    model = MODELS[name]
    setting = bt.Setting(model.n, model.m, 1, size.get("p", 1), size.get("r", 1))
    design = read_design(setting, size.get("rankings"))
    points = tuple(range(model.m))[::-1]
    totals = sampler(law_of(model), design).draw(4000, np.random.default_rng(0)).totals(points)
    shown = float(design.exposure)
    expected = np.array(bt.associated_scores(model), float) * shown * points[0]
    assert (abs(totals.mean(axis=0) - expected) <= 4.5 * totals.std(axis=0) / np.sqrt(4000)).all()


@pytest.mark.parametrize("weights", [[2, 1, 1], [1, 1, 2]])
def test_ties_are_broken_at_random(weights):
    for row in bt.simulate(bt.PlackettLuce(weights, 2), 1, "1e-9", method="all", trials=3000):
        low, high = binomial_interval(row.errors, 3000, "0.9999")
        assert low < 2 / 3 < high


def test_spectral_mle_agrees_with_choix():
    rng = np.random.default_rng(0)
    pairs = []
    strengths = np.linspace(0, 1.5, 6)
    for a, b in (rng.choice(6, 2, replace=False).tolist() for _ in range(600)):
        pairs.append((a, b) if rng.random() < 1 / (1 + np.exp(strengths[b] - strengths[a])) else (b, a))
    wins = np.zeros((1, 6, 6))
    np.add.at(wins[0], tuple(np.transpose(pairs)), 1)

    def centred(weights):
        return np.log(weights[0]) - np.log(weights[0]).mean()

    start = spectral.rank_centrality(wins)
    assert centred(start) == pytest.approx(choix.rank_centrality(6, pairs), abs=1e-4)
    assert centred(spectral.refine(wins, start, 200, 0)) == pytest.approx(
        choix.ilsr_pairwise(6, pairs), abs=1e-5
    )


def test_a_large_n_lists_no_subsets(cli):
    run = cli(
        "simulate --family tilted --n 5000 --m 6 --k 5 --gap 0.05 --rankings 2000 --trials 5 --format json"
    )
    assert [row["errors"] for row in run.rows] == [5, 5, 5]


def test_a_model_needs_fewer_rankings_than_the_worst_case():
    (row,) = bt.sample_size(bt.PlackettLuce([8, 4, 2, 1], 3), 1, "0.1", method="centred", trials=2000)
    assert row.ci_high <= 0.1
    assert row.rankings < row.worst_case


@pytest.mark.parametrize("name", ["study.csv", "study.soi"])
def test_a_saved_study_can_be_judged(cli, tmp_path, name):
    cli(
        "simulate --weights 1,2,4,8,16 --m 3 --k 1 --rankings 900 --trials 10 --save-rankings",
        tmp_path / name,
    )
    verdict = bt.rank(tmp_path / name, 1)
    assert (verdict.rankings, verdict.certain, verdict[0].item) == (900, True, "5")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--m 2 --k 1", "exactly one model"),
        ("--weights 1,1,2 --m 2 --k 2", "the same score"),
        ("--weights 1,2,0 --m 2 --k 1", "positive"),
        ("--weights 1,2,3 --m 2 --k 1 --trials 0", "trials"),
        ("--weights 1,2,3 --m 2 --k 1 --method elo", "unknown method"),
        ("--weights 1:100 --m 20 --k 1", "use fewer rounds"),
    ],
)
def test_bad_parameters_are_refused(cli, words, cause):
    assert cli(f"simulate {words}").refused(cause)


def test_the_figures_are_written_and_say_what_they_assume(cli, tmp_path):
    run = cli("experiments 4 7 --trials 30 --format json --out", tmp_path)
    assert {row["method"] for row in run.rows} == {"borda", "normalised", "centred", "spectral-mle"}
    assert "not the sushi data" in run.json["summary"]
    assert len(list(tmp_path.glob("fig-[47]-30-trials.*"))) == 6


def test_fig_7_on_a_file_of_rankings(tmp_path):
    study = tmp_path / "study.soc"
    bt.simulate(bt.PlackettLuce("4:11", 8), 1, rankings=300, trials=1, save_rankings=study)
    table = bt.experiments(7, trials=100, rankings=study, batches="20,2000")
    few, many = (row.error_rate for row in table if row.method == "centred")
    assert few > many
