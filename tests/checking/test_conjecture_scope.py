"""Which models `check` is about, how far it reaches, and how long it may take."""

import csv
import io
import math
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

import bordatheory as bt
from bordatheory.checking.claim import Verdict
from bordatheory.checking.conjectures import checker, confirming, search
from bordatheory.checking.conjectures.proving import Argument
from bordatheory.checking.conjectures.reading import read_conjecture
from bordatheory.checking.grid import scoring_vectors, sizes
from bordatheory.limits import Limit

SEVEN = "m == 3 and k == 1 and n >= 7"


@pytest.fixture(autouse=True)
def _brief_search(monkeypatch):
    monkeypatch.setitem(search._WORK, False, 3e5)


def pasted(table):
    names = {"bt": bt}
    exec(table.summary.partition("The witness in Python:")[2], names)  # noqa: S102
    return names["model"], names["setting"]


@pytest.mark.parametrize(
    ("statement", "assumptions", "over"),
    [
        ("gap <= 1", [], "models"),
        ("borda_error <= g/rho", [], "models"),
        (lambda model: model, [], "models"),
        ("gap <= delta", [], "hard"),
        ("gap <= hard_gap", [], "hard"),
        ("borda_error >= fano_exact", [], "hard"),
        ("gap <= 1", ["kl <= 1"], "hard"),
        ("gap <= 1", ["m == 2 or delta < 1/2"], "hard"),
        (lambda model, delta: (model, delta), [], "hard"),
    ],
)
def test_a_statement_is_about_all_models_unless_it_needs_delta(statement, assumptions, over):
    assert read_conjecture(statement, assumptions, None, False).over == over


def test_what_is_proved_of_the_hard_family_says_so_in_every_format():
    table = bt.check("gap <= 1/2", SEVEN, over="hard")
    for form in ("table", "markdown", "latex", "html"):
        assert any("proved over eq 59" in line for line in table.render(form).splitlines())
    (row,) = csv.DictReader(io.StringIO(table.render("csv")))
    assert (row["verdict"], row["covers"]) == ("proved", "over eq 59's hard family")


@pytest.mark.slow
def test_among_all_models_a_proof_for_the_hard_family_is_only_a_part():
    (row,) = bt.check("gap <= 0.99", [SEVEN, "beta[2] >= 1/2"])
    assert row.verdict is Verdict.HOLDS
    assert row.covers.startswith("over all models (searched only to n = ")
    assert row.covers.endswith("; proved in part: for eq 59's family)")


@pytest.mark.parametrize("over", ["hard", "plackett-luce"])
@pytest.mark.parametrize("statement", ["gap <= 1", "borda_error <= 1"])
def test_all_models_get_the_very_searches_of_each_family(statement, over):
    def tried(conjecture):
        return [trial.values for trial in search.search(conjecture).passed]

    among_all = {part.family: part for part in read_conjecture(statement, ["n <= 3"], None, False).searches}
    for part in read_conjecture(statement, ["n <= 3"], over, False).searches:
        assert tried(part) == tried(among_all[part.family]) != []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "assumption"),
    [
        ("gap <= 1/2", SEVEN),
        ("gap <= 1/3", "m == 3 and n >= 8"),
        ("gap < 0.4", "m == 3 and k == n - 1 and n > 19"),
    ],
)
def test_an_item_that_always_wins_or_loses_refutes_it(statement, assumption):
    table = bt.check(statement, assumption)
    model, setting = pasted(table)
    scores = sorted(bt.associated_scores(model, setting.beta), reverse=True)
    assert scores[setting.k - 1] - scores[setting.k] == table[0].witness.actual >= table[0].witness.printed


def test_a_witness_may_be_longer_than_a_number_in_text():
    table = bt.check("gap > 1e-1000*1e-50", ["delta == 1e-1000*1e-100", "m == 2", "beta_m == 0"])
    assert pasted(table)[0].delta == Fraction(1, 10**1100)


def test_a_witness_may_have_any_n():
    table = bt.check("gap <= 1/3", "m == 3 and n >= 1e30")
    model, setting = pasted(table)
    gap = model.score(setting.k, setting.beta) - model.score(setting.k + 1, setting.beta)
    assert (model.n, table[0].witness.actual) == (10**30, gap)


def test_a_witness_that_a_second_route_contradicts_is_not_shown(monkeypatch):
    monkeypatch.setattr(bt.TieredModel, "score", lambda _, item, _beta: Fraction(2, item))
    *_, found = checker._searching(lambda: read_conjecture("score_top <= 1", ["n >= 1000"], None, False))
    assert (found.finding.verdict, found.finding.witness) == (Verdict.UNDECIDED, None)


def test_the_scores_of_tiers_agree_with_enumeration():
    for n, m, k in sizes(5):
        for cuts, beta in zip(([k], [1, k], [k, n - 1], []), scoring_vectors(m), strict=False):
            model = bt.TieredModel(n, m, cuts, "2/3")
            scores = bt.associated_scores(model, beta)
            assert [model.score(item, beta) for item in model.items] == scores == sorted(scores, reverse=True)
            assert [confirming._score_by_moments(model, beta, item) for item in model.items] == scores


@pytest.mark.parametrize("arguments", [(3, 2, [3]), (3, 2, [0]), (3, 2, [1], 2)])
def test_impossible_tiers_are_refused(arguments):
    with pytest.raises(bt.InputError):
        bt.TieredModel(*arguments)


def test_the_lower_bound_never_exceeds_the_exact_error():
    ratios = []
    for n, m, r in [(2, 2, 1), (2, 2, 2), (2, 2, 41), (3, 2, 1), (3, 2, 6), (4, 2, 2), (3, 3, 3), (4, 3, 1)]:
        for k, delta in ((k, delta) for k in range(1, n) for delta in ("1/100", "1/2", "9/10", 1)):
            model = bt.HardInstance.member(n, m, k, delta)
            for p, last in ((1, "1/2"), ("1/3", 0), ("1/3", "1/2")):
                setting = bt.Setting(n, m, k, p, r, [1] * (m - 1) + [last])
                exact, bound = bt.error_probability(model, setting), bt.error_lower_bound(model, setting)
                assert bound <= exact
                ratios += [bound / exact] if exact and r > 1 else []
    assert max(ratios) > 0.7


def test_the_lower_bound_reaches_theorem_2():
    for n, m, k in [(7, 3, 2), (1000, 5, 500), (10**20, 2, 1)]:
        inputs = {"n": n, "m": m, "k": k, "beta": "linear"}
        alpha, slope = float(bt.formula("alpha_bar")(**inputs)), bt.formula("hard_gap")(**inputs, delta=1)
        delta = alpha * math.sqrt(math.log(n) / (100 * math.comb(n - 1, m - 1))) / slope
        assert (
            bt.error_lower_bound(bt.HardInstance.member(n, m, k, delta), bt.Setting(n, m, k, r=100)) > 1 / 7
        )


def test_a_bound_that_fails_only_at_large_n_is_refuted(monkeypatch):
    monkeypatch.setitem(search._WORK, False, 2e6)
    table = bt.check("borda_error <= 10*exp(-r*p*rho*gap**2/4)")
    model, setting = pasted(table)
    gap = bt.hard_instance(**setting.inputs, delta=model.delta)[0].gap
    stated = 10 * math.exp(-setting.r * setting.p * math.comb(model.n - 1, model.m - 1) * gap**2 / 4)
    assert bt.error_lower_bound(model, setting) > stated
    assert "lower bound" in table[0].note


@pytest.mark.parametrize(
    ("statement", "assumptions"),
    [
        ("borda_error >= 0.999", []),
        ("abs(borda_error - 0.9999) < 0.00001", []),
        ("borda_error*(1 - borda_error) <= 0.1", []),
        ("n < 0", ["borda_error <= 1/2"]),
    ],
)
def test_a_lower_bound_refutes_only_what_fails_at_every_larger_error(statement, assumptions):
    (row,) = bt.check(statement, [*assumptions, "n >= 100", "m == 3"], over="hard")
    assert row.verdict is Verdict.UNDECIDED


def _in_a_thread(work):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result()


def test_the_answer_is_the_same_from_a_thread():
    def work():
        return [bt.check(text, "n <= 5").render("json") for text in ("sqrt(n) < 2", "n**2 > n")]

    first, second = _in_a_thread(work)
    assert '"refuted"' in first and '"proved"' in second
    with pytest.raises(bt.InputError, match="unknown name"):
        _in_a_thread(lambda: bt.check("gapp > 0"))


@pytest.mark.parametrize("run", [_in_a_thread, lambda work: work()])
def test_the_limit_on_the_search_holds(run, lowered):
    lowered(Limit.SEARCH_SECONDS, 0.001)
    with pytest.raises(bt.LimitError, match="too costly"):
        run(lambda: bt.check("g >= 0"))


@pytest.mark.parametrize("run", [_in_a_thread, lambda work: work()])
def test_a_partial_proof_survives_a_call_into_c_that_never_ends(run, monkeypatch):
    def stuck(*_):
        yield Argument("z3", "for m = 2")
        pow(3, 10**12, 7 ** (10**7))

    monkeypatch.setattr(checker, "_proving", stuck)
    monkeypatch.setattr(checker, "_PROOF_SECONDS", 0.005)
    (row,) = run(lambda: bt.check("m > 1"))
    assert (row.covers, "ran out of time" in row.note) == (
        "(searched to m = 1e+900; proved in part: for m = 2)",
        True,
    )
