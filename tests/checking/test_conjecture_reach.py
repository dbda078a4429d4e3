"""The sizes that `check` reaches, and what its verdict and note say about them."""

import re
from pathlib import Path

import pytest

import bordatheory as bt
from bordatheory.checking.claim import Verdict
from bordatheory.checking.conjectures import checker, search
from bordatheory.checking.conjectures.coverage import restriction
from bordatheory.checking.conjectures.error_sizes import affordable_sizes, error_sizes
from bordatheory.checking.conjectures.reading import read_conjecture


def searched(statement, assumption, over=None):
    return list(checker._searching(lambda: read_conjecture(statement, [assumption], over, False)))[-1]


@pytest.fixture
def _brief_search(monkeypatch):
    monkeypatch.setitem(search._WORK, False, 2e5)


@pytest.mark.parametrize(
    ("statement", "assumption", "over", "size"),
    [
        ("borda_error >= 0.5", "n == 5 and m == 3", None, (5, 3, 1)),
        ("borda_error <= 0.5", "n == 5 and m == 3", "plackett-luce", (5, 3, 1)),
        ("borda_error >= 0.01", "m == 2 and n >= 4 and r >= 10", None, (4, 2, 10)),
        ("borda_error >= 0.5", "n*m == 12 and (m == 2 or r > 1000)", None, (6, 2, 1)),
    ],
)
def test_the_search_goes_to_the_cheapest_sizes_that_are_allowed(statement, assumption, over, size):
    found = next(checker._searching(lambda: read_conjecture(statement, [assumption], over, False)))
    assert found.finding.verdict is Verdict.REFUTED
    assert tuple(found.finding.witness.inputs[name] for name in "nmr") == size


@pytest.mark.usefixtures("_brief_search")
@pytest.mark.parametrize("assumption", ["r >= 1", "borda_error >= 1/2"])
def test_dear_sizes_keep_to_the_counted_work(assumption):
    conjecture = read_conjecture(
        "borda_error <= 1", ["n == 4 and m == 2 and r >= 10", assumption], "hard", False
    )
    assert search.search(conjecture).spent < search._WORK[False]


def test_the_docs_list_the_sizes():
    usual, sizes = error_sizes(lambda _: True, False), list(affordable_sizes(False))
    text = (Path(__file__).parents[2] / "docs" / "check.md").read_text(encoding="utf-8")
    cells = {
        (int(n), m): [int(r) for r in re.findall(r"\d+", cell)]
        for n, row in re.findall(r"^\| (\d+) \|(.*)", text, re.MULTILINE)
        for m, cell in enumerate(row.split("|"), 2)
    }
    assert {key: rs[-1] for key, rs in cells.items() if rs} == {(s.n, s.m): s.r for s in sizes}
    assert all(cells[key][0] == r for key, r in {(s.n, s.m): s.r for s in sizes if s in usual}.items())


@pytest.mark.usefixtures("_brief_search")
@pytest.mark.parametrize(
    ("statement", "assumption", "over", "reason"),
    [
        ("borda_error <= 1", "n >= 100", "hard", "only a lower bound"),
        ("borda_error >= 2 - p", "n >= 100 and p == 1", "hard", "only a lower bound"),
        ("borda_error <= 1", "n == 4 and m == 2 and r == 12", "plackett-luce", "costly"),
        ("log(-n) > 0", "n > 2", None, "some term has no value"),
        ("beta_m >= 0", "m > 20000", None, "limits of a setting"),
    ],
)
def test_the_note_says_why_there_was_no_case(statement, assumption, over, reason):
    assert reason in " ".join(searched(statement, assumption, over).doubts)


@pytest.mark.usefixtures("_brief_search")
@pytest.mark.parametrize(
    ("statement", "assumption", "over", "reach"),
    [
        ("m <= 10000", "beta_m >= 0", None, "searched to m = 10000"),
        ("m <= 10000", "beta_m >= 0 and m <= 5", None, ""),
        ("gap <= 1", "n == 12", "plackett-luce", "searched only to n = 12 and m = 2"),
        ("borda_error <= 1", "n == 2 and r <= 2", "plackett-luce", "searched only to n = 2"),
        ("borda_error <= 1", "n == 5 and r == 1", "plackett-luce", "searched only some sizes to n = 5"),
    ],
)
def test_the_line_names_each_size_that_was_capped(statement, assumption, over, reach):
    assert searched(statement, assumption, over).reach.startswith(reach)
    assert reach or not searched(statement, assumption, over).reach


@pytest.mark.parametrize(
    ("statement", "assumptions", "said"),
    [
        ("gap < 1", ["m == 2 or kl <= 1"], "only where δ < 1, as kl requires"),
        ("kl >= 0", ["delta <= 1/2"], ""),
        ("gap <= delta", [], ""),
        ("upper >= 0", [], "only where m < n or β_m < 1, as upper requires"),
    ],
)
def test_only_a_hypothesis_that_narrows_the_range_is_named(statement, assumptions, said):
    assert restriction(read_conjecture(statement, assumptions, None, False)) == said


@pytest.mark.usefixtures("_brief_search")
def test_a_proof_says_what_a_formula_requires():
    (row,) = bt.check("delta < 1", "kl_bound >= 0 or n >= 2")
    assert (row.verdict, row.covers) == (Verdict.PROVED, "only where δ < 1, as kl_bound requires")
