"""Each limit stops a call that a user can make, and the page of limits lists them all."""

import re
from pathlib import Path

import pytest
import sympy
from flint import fmpq
from openpyxl import Workbook

import bordatheory as bt
from bordatheory.checking.coq.necessary_file import necessary_half
from bordatheory.checking.coq.plan_file import read_statement
from bordatheory.exact.observations import sample_law
from bordatheory.exact.pair_sums import generating_function, rounds_terms
from bordatheory.exact.pair_terms import lower_tail
from bordatheory.limits import Limit
from bordatheory.numerics import huge

SMALL = {"n": 5, "m": 2, "k": 1}
PAIRS = [["a", "b"], ["b", "a"], ["a", "b"]]
MODEL = bt.PlackettLuce([4, 2, 1], m=2)
MATRIX = [[0.5, 0.9], [0.1, 0.5]]


def ranked(text, **options):
    Path("file.csv").write_text(text)
    return bt.rank("file.csv", 1, **options)


def workbook():
    book = Workbook()
    for row in (["winner", "loser"], ["a", "b"]):
        book.active.append(row)
    book.save("book.xlsx")
    return bt.rank("book.xlsx", 1)


def plan(**options):
    return bt.plan(**SMALL, gap=0.2, error=0.1, **options)


# The names of the limits that each call must obey.
def necessary_in_coq():
    """`plan_proof` takes this refusal for a reason to leave the necessary size out."""
    (row,) = plan(proof="coq")
    stated = read_statement(row.certificates["rankings"])
    necessary_half(stated, row["rankings_necessary"], row.certificates["rankings_necessary"])


CALLS = {
    "CHARACTERS EXPONENT ITEMS PLACES COUNT_DIGITS ALPHA SWEEP SWEEP_DIGITS EXPONENT_BITS RESULT_EXPONENT": lambda: (
        bt.bounds(**SMALL, alpha="2e0,3")
    ),
    "DIGITS": lambda: bt.Table([{"x": 1}], "One").render(digits=3),
    "CERTIFIED_ROWS SCORE_DIGITS": plan,
    "FACTORS TERMS": lambda: bt.formula("g")(**SMALL),
    "WRITTEN_DIGITS WRITTEN_FACTORS STATEMENT NESTING": lambda: bt.Formula("mine", "2**3 * factorial(4) * n"),
    "WRITTEN_TERMS": lambda: bt.Formula("mine", "sum(log(t), t, 1, 3)"),
    # A search takes this refusal for a point that it cannot decide.
    "TOWER": lambda: huge.exp(fmpq(2**50)),
    "SEARCH_SECONDS": lambda: bt.check("n >= 2"),
    "ENUMERATED ENUMERATED_BITS": lambda: bt.associated_scores(bt.ProbabilityTable({(1, 2): 1})),
    "JOINT_SAMPLES": lambda: sample_law(MODEL, 1, 1),
    "PATTERN_PLACES": lambda: bt.PatternFamily(2, "tilted"),
    "SCORED_PLACES QUADRATURE": lambda: bt.plackett_luce_instance("1:200", m=10, beta="dowdall"),
    "SYMBOLIC_TERMS": lambda: bt.plackett_luce_instance(sympy.symbols("a b c", positive=True), m=2),
    "EXACT_ITEMS EXACT_ORDERS EXACT_OUTCOMES EXACT_STEPS": lambda: bt.error_probability(
        MODEL, bt.Setting(3, 2, 1, r=2)
    ),
    # `pair_difference` gives these refusals as reasons, beside the bounds.
    "TAIL_BITS": lambda: lower_tail(rounds_terms(MODEL, 1, 2, (1, 0), 1), 0),
    "MGF_FACTORS": lambda: generating_function(rounds_terms(MODEL, 1, 2, (1, 0), 1)),
    "FILE_BYTES CELLS RANKED_ITEMS RANKINGS PAIR_WORK INVERSE_ERROR": lambda: ranked("winner,loser\na,b\n"),
    "EMPTY_CELLS": workbook,
    "FITTED_ENTRIES": lambda: bt.rank([["a"], ["b", "c"]], 1, unranked="last", model="plackett-luce"),
    "FITTED_SIDES": lambda: ranked("left,right,winner\na,b,left\nb,a,left\n", model="plackett-luce"),
    "UNIT_SIZES": lambda: ranked("judge,winner,loser\nJ,a,b\nJ,a,b\nK,b,a\n"),
    "SIMULATED_ITEMS SPECTRAL_ITEMS TRIALS SCENARIOS STUDY_SIZE LISTED_ENTRIES SAVED_ENTRIES JOBS": lambda: (
        bt.simulate(MODEL, 1, rankings=1, trials=2, method="all", save_rankings="study.csv")
    ),
    "NOISE": lambda: bt.NoisyPlackettLuce([2, 1], 2, "0.1"),
    "VOTERS": lambda: bt.pilot_model(PAIRS, 2),
    "MATRIX_ITEMS RUNS BUDGET INVERSE_LEVEL": lambda: bt.simulate_sorting(MATRIX, trials=2),
    "RANKER_ITEMS": lambda: bt.Ranker("ab"),
    "STUDY_ITEMS JUDGE_SHEETS": lambda: bt.Study("abc", 2, 1, per_judge=2),
    "SHEET_ROWS": lambda: bt.write_sheets("sheets.csv", ["a", "b"], 2, per_judge=1, judges=2),
    "PANELS LINES": lambda: bt.gap_figure(bt.gaps(n="10,20", m=2, k=3, r=50, error=0.1)),
    "INCHES": lambda: bt.save_figure(bt.rank_figure(bt.rank(PAIRS, 1)), "ranks.svg", size="3x2"),
    "CURVES PLOTTED": lambda: bt.plan_figure(bt.plan(**SMALL, gap=0.2, rankings=900)),
    "COQ_ITEMS COQ_PLACES COQ_TERMS COQ_DIGITS COQ_EXPONENT": lambda: bt.plan_proof(plan(proof="coq")),
    "COQ_COINS COQ_STEPS": necessary_in_coq,
}
CALL_FOR = {name: call for names, call in CALLS.items() for name in names.split()}


@pytest.mark.parametrize("limit", Limit, ids=lambda limit: limit.name)
def test_a_call_that_passes_a_limit_is_refused(limit, lowered, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lowered(limit, 1e-6 if limit is Limit.SEARCH_SECONDS else -1)
    with pytest.raises(bt.LimitError, match=re.escape(limit.what)):
        CALL_FOR[limit.name]()


@pytest.mark.parametrize("limit", Limit, ids=lambda limit: limit.name)
def test_a_limit_allows_its_own_value_and_no_more(limit):
    limit.check(limit.most)
    with pytest.raises(bt.LimitError, match=re.escape(f"{limit.what} is {limit.text}")):
        limit.check(limit.most + 1)


def test_the_page_of_limits_is_the_list_in_the_code():
    page = (Path(__file__).parents[1] / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (.+) \| (.+) \| ([\d,e]+) \|$", page, re.MULTILINE)
    assert rows == [(limit.where, limit.what, limit.text) for limit in Limit]
