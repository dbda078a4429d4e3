from fractions import Fraction

import pytest

from bordatheory.figures.sorting import growth_figure
from bordatheory.sequential.matrices import named, read_matrix
from bordatheory.sequential.studies import growth, passive, table_one, untuned

PLAIN = "0.5,0.6,0.7\n0.4,0.5,0.7\n0.3,0.3,0.5\n"


def test_the_default_row_and_its_independence_of_jobs(cli):
    one, two = (
        cli(f"sort --matrix c --delta 0.05 --trials 40 --seed 1 --format json --jobs {j}") for j in (1, 2)
    )
    (row,) = one.rows
    assert one.out == two.out
    assert (row["method"], row["trials"], row["undecided"]) == ("chain", 40, 0)
    assert row["errors"] <= 2
    assert 192 < float(row["reference"]) < row["mean_low"] < row["mean_comparisons"] < 882


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.replace(",", ";").replace(".", ","),
        PLAIN.replace(",", "  "),
        "Win rates\n\n,x,y,z\nx,,60%,70%\ny,40%,,70%\nz,30%,30%,\n",
        ",z,x,y\nx,0.7,0.5,0.6\ny,0.7,0.4,0.5\nz,0.5,0.3,0.3\n",
    ],
)
def test_a_matrix_as_people_save_it(tmp_path, text):
    (tmp_path / "m.csv").write_bytes(text.encode())
    assert read_matrix(tmp_path / "m.csv").chances == named("k3").chances


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0.5,0.6,0.7\n0.4,0.5,0.7\n", "not square"),
        ("0.5,1.2\n-0.2,0.5\n", "outside [0, 1]"),
        ("0.5,0.6\n0.403,0.5\n", "within 0.002"),
        ("0.5,0.6,0.4\n0.4,0.5,0.6\n0.6,0.4,0.5\n", "cycle"),
    ],
)
def test_a_bad_matrix_is_refused(cli, tmp_path, text, cause):
    (tmp_path / "m.csv").write_text(text)
    assert cli("sort --matrix", tmp_path / "m.csv").refused(cause)


def test_a_tie_uses_the_budget_and_stops(cli, tmp_path):
    (tmp_path / "m.csv").write_text("0.5,0.5\n0.5,0.5\n")
    (row,) = cli(
        "sort --delta 0.001 --trials 5 --budget 5000 --format json --matrix", tmp_path / "m.csv"
    ).rows
    assert (row["undecided"], row["mean_comparisons"], row["reference"]) == (5, 5000, None)


def test_table_one_sets_measured_beside_printed():
    table = table_one.table_one(trials=10, method="chain,mallows-mpr")
    assert len(table) == 48
    assert table.geometric_means["chain"].high < 0.65
    assert table.geometric_means["mallows-mpr"].ratio == pytest.approx(1, abs=0.1)


def test_the_passive_count_targets_another_order_on_e():
    (row,) = passive.passive_savings("e", "0.05", trials=5)
    assert (row.borda_order[2:4], row.pairwise_order[2:4], row.same_order) == (["4", "3"], ["3", "4"], False)
    assert row.passive_low <= row.passive <= row.passive_high < row.passive_paper


def test_cost_approaches_the_reference_as_delta_falls():
    table = growth.growth(trials=3, method="chain")
    ratios = [row.per_reference for row in table if row.varied == "delta"]
    assert 1 < ratios[-1] < 1.3 < ratios[0]
    assert len(growth_figure(table).axes) == 2


def test_random_instances_have_one_right_order():
    matrix = untuned.random_matrix("unstructured", 6, seed=0)
    assert matrix.is_right(range(6))
    assert matrix.reference(Fraction(1, 20)) > 0
