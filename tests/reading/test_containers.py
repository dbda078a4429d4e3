"""Encodings, JSON and workbooks."""

import json

import pandas as pd
import pytest

from bordatheory import InputError, rank, read_rankings


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_common_encodings_need_no_option(saved, encoding):
    text = "1st;2nd\r\nCafé;Crème brûlée\r\n"
    assert read_rankings(saved(text.encode(encoding))).first == ["Café", "Crème brûlée"]


def test_text_that_is_utf_8_is_never_taken_for_another_encoding(saved):
    text = "id,1st,2nd\n1,Café,擂痕锋茧擂痕锋茧擂痕\n"
    assert read_rankings(saved(text)).first == ["Café", "擂痕锋茧擂痕锋茧擂痕"]


def test_another_encoding_can_be_named(saved):
    assert read_rankings(saved("1st,2nd\nŁódź,Žilina\n".encode("cp1250")), encoding="cp1250").first == [
        "Łódź",
        "Žilina",
    ]


def test_json_lines_and_arrays(saved):
    battles = [
        {"winner": "model_a", "model_a": "x", "model_b": "y"},
        {"model_b": "x", "model_a": "y", "winner": "tie"},
    ]
    for text, name in (
        ("\n".join(map(json.dumps, battles)), "f.jsonl"),
        (json.dumps(battles, indent=1), "f.json"),
    ):
        assert totals(rank(saved(text, name), 1)) == {"x": 1.5, "y": 0.5}
    assert read_rankings(saved('{"ranking": ["a, b", ["c", "d"]]}', "f.jsonl")).first == ["a, b", {"c", "d"}]
    assert read_rankings(saved('{"ranks": {"x": 2, "y": 1}}', "f.jsonl")).first == ["y", "x"]


def test_a_list_of_records_holds_items_and_their_ranks(saved):
    records = [
        {"answers": [{"model": "xy"[i % 2], "rank": 2}, {"model": "yx"[i % 2], "rank": 1}]} for i in range(3)
    ]
    assert totals(rank(saved("\n".join(map(json.dumps, records)), "f.jsonl"), 1)) == {"y": 2, "x": 1}


def test_a_workbook_reads_like_its_table_and_a_second_sheet_must_be_chosen(saved, tmp_path):
    frame, path = pd.read_csv(saved("Tea,Milk,Juice\n1,2,3\n1,2,3\n3,1,2\n1,3,2\n")), tmp_path / "f.xlsx"
    frame.to_excel(path, startrow=2, startcol=1)
    assert totals(rank(path, 1)) == {"Tea": 3, "Milk": 2, "Juice": 1}
    with pd.ExcelWriter(path, mode="a") as book:
        frame[:1].to_excel(book, sheet_name="pilot")
    with pytest.raises(InputError, match="--sheet"):
        rank(path, 1)
    assert rank(path, 1, sheet="pilot").rankings == 1


def totals(table):
    return {row.item: row.total for row in table}
