import subprocess
import sys

import pytest


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "bordatheory", "--help"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"sympy", "numpy", "flint", "matplotlib"}


@pytest.mark.parametrize("engine", ["literal", "symmetric"])
def test_the_hard_instance_of_six_items(cli, engine):
    (row,) = cli("instance hard --n 6 --m 3 --k 2 --delta 1/3 --format json --engine", engine).rows
    assert [row[key] for key in ("score_top", "score_rest", "gap", "kl_bound")] == [
        "17/30",
        "7/15",
        "1/10",
        "2",
    ]
    assert row["kl"].startswith("0.808671710653")
    assert float(row["fano"]) == pytest.approx(-0.67334636)
    assert float(row["fano_exact"]) == pytest.approx(0.06686746)


def test_delta_1_in_a_sweep_keeps_its_scores(cli):
    row = cli("instance hard --n 6 --m 3 --k 2 --delta 1/2,1 --format json").rows[1]
    assert (row["gap"], row["kl"], row["kl_bound"], row["fano"]) == ("3/10", None, None, None)
    assert "δ < 1" in row["unmet"][0]


def test_plackett_luce_items_keep_their_order(cli):
    rows = cli("instance pl --weights 1,3,1 --m 2 --format json").rows
    assert [list(row.values()) for row in rows] == [[1, "1", "3/8"], [2, "3", "3/4"], [3, "1", "3/8"]]


def test_a_sweep_says_how_many_combinations_it_skipped(cli):
    run = cli("bounds --n 3:5 --m 4 --k 1,4 --alpha 1,2 --format json")
    assert [(row["n"], row["k"]) for row in run.rows[::2]] == [(4, 1), (5, 1), (5, 4)]
    assert "Skipped 6 of 12" in run.err


@pytest.mark.parametrize("format", ["table", "markdown", "latex", "csv", "json"])
@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("formula", "eq 61"),
        ("formula kl-bound", "eq 61"),
        ("bounds --n 10,20 --m 4 --k 3 --alpha 3", "0.061612"),
        ("gaps --n 20 --m 2 --k 3 --error 1/7", "0.146568"),
        ("instance hard --n 6 --m 3 --k 2 --delta 1/3", "17/30"),
    ],
)
def test_every_format_goes_to_a_file(cli, tmp_path, command, shown, format):
    run = cli(command, "--format", format, "--output", tmp_path / "out")
    assert (run.status, run.out) == (0, "")
    assert shown in (tmp_path / "out").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("bounds --n 3 --m 4 --k 1 --alpha 1", "2 ≤ m ≤ n"),
        ("bounds --n 3:4 --m 2 --k 4 --alpha 1", "1 ≤ k < n"),
        ("bounds --n 5 --m 3 --k 1 --alpha 1 --beta 1,2,3", "must not increase"),
        ("bounds --n 5 --m 3 --k 1 --alpha 1 --beta 1,0", "2 entries"),
        ("bounds --n 5 --m 3 --k 1 --alpha 1 --beta borda", "unknown beta"),
        ("bounds --n 5 --m 3 --k 1 --alpha 1 --p 0", "0 < p ≤ 1"),
        ("bounds --n 5 --m 3 --k 1 --alpha 1 --r 0", "r must be at least 1"),
        ("bounds --n 3 --m 3 --k 1 --alpha 1 --beta 1,1,1", "constant beta"),
        ("gaps --n 3 --m 3 --k 1 --beta 1,1,1", "constant beta"),
        ("bounds --n 5 --m 3 --k 1 --alpha nan", "finite number"),
        ("bounds --n 5 --m 3 --k 1 --alpha 0", "positive"),
        ("bounds --n 1e999999999 --m 3 --k 1 --alpha 1", "out of range"),
        ("bounds --n 10:1009 --m 2:1001 --k 1:1000 --alpha 1", "rows of a sweep is 250,000"),
        ("bounds --n 1e9 --m 1e8 --k 1 --alpha 1", "limit on m is"),
        ("bounds --n 1e9 --m 1000 --k 1 --alpha 1:10000", "over a sweep"),
        ("gaps --n 9 --m 3 --k 1 --gamma 2 --error 0.1", "not both"),
        ("gaps --n 9 --m 3 --k 1 --plot figure.bmp", "must end in"),
        ("instance hard --n 6 --m 3 --k 2 --delta 1", "delta < 1"),
        ("instance hard --n 30 --m 10 --k 2 --delta 0.5 --engine literal", "limit"),
        ("instance hard --n 9 --m 9 --k 2 --delta 0:0.9:0.01 --engine literal", "limit"),
        ("instance pl --weights 1,-2 --m 2", "positive"),
        ("formula hoefding", "try hoeffding"),
        ("verify lema-6", "did you mean lemma-6"),
    ],
)
def test_bad_input_gets_one_message_and_harms_no_file(cli, tmp_path, command, cause):
    earlier = tmp_path / "earlier.csv"
    earlier.write_text("kept")
    run = cli(command, "--output", earlier)
    assert run.refused(cause)
    assert run.err.count("\n") == 1
    assert earlier.read_text() == "kept"


def test_a_missing_folder_is_refused(cli, tmp_path):
    assert cli("formula --output", tmp_path / "absent" / "out").refused("does not exist")
