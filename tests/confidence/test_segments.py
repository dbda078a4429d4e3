"""A result for each value of a column."""

import pandas as pd
import pytest

import bordatheory as bt


def trial(**traits):
    rows = [(trait, *order) for trait, orders in traits.items() for order in orders]
    return pd.DataFrame(rows, columns=["trait", "winner", "loser"])


def test_each_trait_has_its_own_leader(cli, tmp_path):
    trial(taste=[("oat", "rye")] * 20, vigour=[("rye", "oat")] * 20).to_csv(
        file := tmp_path / "trial.csv", index=False
    )
    saved = tmp_path / "reading.json"
    run = cli("rank --k 1 --by trait --format json", file, "--save-reading", saved)
    assert [(row["segment"], row["item"]) for row in run.rows if row["status"] == "in"] == [
        ("taste", "oat"),
        ("vigour", "rye"),
    ]
    assert (run.json["by"], run.json["certain"], run.json["rankings"]) == ("trait", True, 40)
    assert cli("rank --k 1 --format json", file, "--reading", saved).rows == run.rows
    assert "vigour: First place is certain" in cli("rank --k 1 --by trait", file).out
    assert cli("rank --k 1 --by trait", file, "--plot", tmp_path / "plot.png").refused("--by")


def test_the_segments_share_the_error():
    games = [("oat", "rye")] * next(n for n in range(1, 40) if bt.rank([["oat", "rye"]] * n, 1).certain)
    table = bt.rank(trial(taste=games, vigour=games, height=games * 3, size=games), 1, by="trait")
    assert [segment["certain"] for segment in table.segments] == [False, False, True, False]
    assert not table.certain
    alone = bt.rank([list(game) for game in games], 1, confidence="0.9875")
    assert table[0].mean_low == alone[0].mean_low
    with pytest.raises(bt.InputError, match="one for each segment"):
        bt.rank_figure(table)


def test_an_error_names_its_segment():
    games = trial(taste=[("oat", "rye"), ("rye", "spelt"), ("oat", "spelt")], vigour=[("oat", "rye")])
    with pytest.raises(bt.InputError, match="for 'vigour'"):
        bt.rank(games, 2, by="trait")


def test_a_table_that_wraps_names_the_items_again(monkeypatch):
    monkeypatch.setenv("COLUMNS", "90")
    table = bt.rank(
        trial(**{"taste and smell " * 2: [("oat", "rye")], "vigour": [("rye", "oat")]}), 1, by="trait"
    )
    headers = [line.split()[:2] for line in str(table).splitlines() if line.startswith("segment")]
    assert len(headers) > 1
    assert set(map(tuple, headers)) == {("segment", "item")}
