"""`check` over small models, and on a claim written in Python."""

import math
from fractions import Fraction

import pytest

import bordatheory as bt
from bordatheory.checking.claim import Verdict

BOUND = "borda_error <= exp(-r*p*rho*gap**2*{})*k*(n-k)"


@pytest.mark.slow
def test_hoeffdings_bound_holds_over_all_models(cli):
    run = cli("check --over models --format json", BOUND.format("1/8"))
    assert run.rows[0]["verdict"] == "holds"
    assert run.json["covered"]["n"] == "every value from 2 to 5"
    assert run.rows[0]["covers"].startswith(
        "over all models (searched only some sizes to n = 5 and r = 400, and to n = 1e+"
    )


@pytest.mark.parametrize(
    ("over", "assumptions"), [("models", []), ("models", ["n >= 3"]), ("plackett-luce", [])]
)
def test_a_wrong_constant_gives_a_model_to_paste(over, assumptions):
    table = bt.check(BOUND.format(1), assumptions, over=over)
    pasted = {"bt": bt}
    exec(table.summary.partition("The witness in Python:")[2], pasted)  # noqa: S102
    model, setting = pasted["model"], pasted["setting"]
    scores = sorted(bt.associated_scores(model, setting.beta), reverse=True)
    gap, pairs = scores[setting.k - 1] - scores[setting.k], setting.k * (setting.n - setting.k)
    bound = math.exp(-setting.r * setting.p * math.comb(setting.n - 1, setting.m - 1) * gap**2) * pairs
    assert bt.error_probability(model, setting) == table[0].witness.actual > bound


def test_all_models_reach_further_than_the_hard_one():
    statement, assumptions = "gap <= 1/2", ["n == 4", "m == 4", "k == 2", "beta_m == 0"]
    assert bt.check(statement, assumptions, over="hard")[0].verdict.passed
    assert bt.check(statement, assumptions)[0].verdict is Verdict.REFUTED


@pytest.mark.parametrize("over", ["hard", "plackett-luce", "models"])
def test_a_rule_under_which_the_leader_always_ties_is_found(over):
    assert bt.check("borda_error <= 0.9", ["gap > 0.3", "p == 1"], over=over)[0].verdict is Verdict.REFUTED


def test_the_hard_instance_has_an_exact_error_too():
    witness = bt.check("borda_error <= 1/2", over="hard")[0].witness
    inputs = dict(witness.inputs)
    model = bt.HardInstance(inputs["n"], inputs["m"], range(1, inputs["k"] + 1), inputs.pop("delta"))
    assert bt.error_probability(model, bt.Setting(**inputs)) == witness.actual


def test_a_divergence_needs_the_hard_family(cli):
    assert cli("check --over models", "kl >= 0").refused("--over hard")
    assert cli("check --over all", "gap >= 0").refused("plackett-luce")


def test_a_function_is_climbed_and_its_witness_shrunk():
    def peak(p, n):
        return bt.case(p * (1 - p) ** 4 * Fraction(14 * n, 49 + n * n), "<=", "0.0819")

    assert bt.check(peak)[0].witness.inputs == {"n": 7, "p": Fraction(1, 5)}


def test_a_function_takes_a_model_and_may_pass_over_a_point():
    def pairs_keep_their_order(model, beta):
        """The better of two items wins more often."""
        scores = bt.associated_scores(model, beta)
        if model.m == 2 and scores[0] > scores[1]:
            yield bt.case(model.probability((1, 2)), ">", "1/2")

    assert bt.check(pairs_keep_their_order, "n <= 3", over="plackett-luce")[0].verdict is Verdict.HOLDS
    (row,) = bt.check(pairs_keep_their_order, "n <= 3", over="models")
    assert (row.verdict, row.statement) == (Verdict.REFUTED, "The better of two items wins more often.")


def test_a_function_that_overflows_is_undecided():
    assert bt.check(lambda n: bt.case(math.exp(n), ">", 0))[0].verdict is Verdict.UNDECIDED


@pytest.mark.parametrize(
    ("function", "cause"),
    [(lambda x: x, "cannot take x"), (lambda p: p > 0, "must return cases"), (3, "text or a function")],
)
def test_an_unusable_function_is_refused(function, cause):
    with pytest.raises(bt.InputError, match=cause):
        bt.check(function)
