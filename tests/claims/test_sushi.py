"""`verify --sushi`, on made-up files of the sushi data's shape."""

import subprocess
import sys
from pathlib import Path

import pytest

import bordatheory as bt
from bordatheory.claims import experiments

ORDER = tuple(range(1, 11))
# How often an item is shown is the counts' only noise here, and spectral MLE is free of it.
UNANIMOUS = [(5000, ORDER)]
# Two camps agree on the first two places alone.
DIVIDED = [(2600, ORDER), (2400, (1, 2, *ORDER[:1:-1]))]


@pytest.fixture(autouse=True)
def _few_trials(monkeypatch):
    monkeypatch.setattr(experiments, "_SUSHI_TRIALS", 2500)
    monkeypatch.setattr(experiments, "BATCHES", (25, 50))


@pytest.fixture
def preflib(tmp_path):
    def write(lines, suffix="soc"):
        names = [f"# ALTERNATIVE NAME {item}: kind {item}" for item in ORDER[: len(lines[0][1])]]
        orders = [f"{count}: {','.join(map(str, order))}" for count, order in lines]
        path = tmp_path / f"mine.{suffix}"
        path.write_text("\n".join([*names, *orders, ""]))
        return path

    return write


def test_without_the_file_nothing_is_said():
    assert bt.verify("fig-7-sushi")[0].verdict is bt.Verdict.NOT_CHECKABLE


@pytest.mark.parametrize(("lines", "verdict", "status"), [(DIVIDED, "holds", 0), (UNANIMOUS, "refuted", 1)])
def test_the_verdict_is_about_the_file(cli, preflib, lines, verdict, status):
    run = cli("verify fig-7-sushi --sushi", preflib(lines))
    text = " ".join(run.out.split())
    assert run.status == status
    assert f"verdict {verdict} for the file given (mine.soc), which we cannot authenticate" in text
    assert "99.9% intervals (seed 0) and 2,500 trials" in text
    assert "normalised at 50:" in text
    assert "On the sushi data" not in text
    assert "Not as recorded" not in text


def test_counts_that_never_differ_from_their_rival_decide_nothing(cli, preflib, monkeypatch):
    monkeypatch.setattr(experiments, "_SUSHI_TRIALS", 20)
    monkeypatch.setattr(experiments, "BATCHES", (800,))
    run = cli("verify fig-7-sushi --format json --sushi", preflib(UNANIMOUS))
    assert (run.status, run.json["rows"][0]["verdict"]) == (1, "undecided")


def test_among_other_claims_its_row_says_whose_file_it_is(preflib):
    other, sushi = bt.verify("eq-15", "fig-7-sushi", sushi=preflib(DIVIDED))
    assert (other.origin, sushi.origin, sushi.verdict) == ("paper", "user", "holds")
    assert sushi.method.startswith("for the file given (mine.soc), which we cannot authenticate")


@pytest.mark.parametrize(
    ("lines", "suffix", "cause"),
    [
        ([(4999, ORDER)], "soc", "not the sushi data: it has 4,999 rankings of 10 items,"),
        ([(5000, ORDER[:9])], "soc", "not the sushi data: it has 5,000 rankings of 9 items,"),
        ([(4999, ORDER), (1, ORDER[:5])], "soi", "some incomplete or with ties"),
        ([(4999, ORDER), (1, ("{1,2}", *ORDER[2:]))], "toc", "some incomplete or with ties"),
        ([(2500, ORDER), (2500, ORDER[::-1])], "soc", "no single true top 3"),
    ],
)
def test_another_shape_gets_no_verdict(cli, preflib, lines, suffix, cause):
    run = cli("verify fig-7-sushi --sushi", preflib(lines, suffix))
    assert (run.status, run.out) == (2, "")
    assert cause in " ".join(run.err.split())


@pytest.mark.parametrize("words", ["eq-15", "--list"])
def test_the_file_is_never_silently_unused(cli, preflib, words):
    run = cli(f"verify {words} --sushi", preflib(DIVIDED))
    assert run.status == 2
    assert "sushi" in run.err


def test_the_recheck_neither_passes_nor_fails_such_a_run(preflib, tmp_path, monkeypatch):
    monkeypatch.setattr(experiments, "_SUSHI_TRIALS", 20)
    saved = tmp_path / "claims.json"
    saved.write_text(bt.verify("fig-7-sushi", sushi=preflib(DIVIDED)).render("json"), encoding="utf-8")
    script = Path(__file__).parents[2] / "verification" / "recheck.py"
    run = subprocess.run([sys.executable, script, saved], capture_output=True, text=True, check=False)
    assert run.returncode == 2
    assert "without --sushi" in run.stderr
