"""Encodings, separated text, JSON, workbooks and PrefLib's types."""

import csv
import io
import json
import random

import pandas as pd
import pytest
from openpyxl import Workbook

from bordatheory import InputError, rank, read_rankings
from bordatheory.reading.cells import blanked
from bordatheory.reading.grid import grid_of_lines, grid_of_rows, grid_of_text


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


@pytest.mark.parametrize(
    ("names", "encoding"), [("Чай,Кофе", "cp1251"), ("Τσάι,Καφές", "cp1253"), ("咖啡,果汁", "gbk")]
)
def test_another_alphabet_is_refused_and_not_garbled(saved, names, encoding):
    path = saved(("1st,2nd\n" + f"{names}\n" * 9).encode(encoding))
    with pytest.raises(InputError, match="--encoding"):
        read_rankings(path)
    assert read_rankings(path, encoding=encoding).first == names.split(",")


@pytest.mark.parametrize("names", ["Søren,Ærø", "Açaí,Goiânia", "Þór,Guðrún", "£5 off,Ben’s", "Cola®,Weiß"])
def test_western_names_are_not_taken_for_garble(saved, names):
    assert read_rankings(saved(("1st,2nd\n" + f"{names}\n" * 9).encode("cp1252"))).first == names.split(",")


@pytest.mark.parametrize("hash_bits", [1, 16])
def test_splitting_bytes_agrees_with_the_csv_module(monkeypatch, hash_bits):
    monkeypatch.setattr("bordatheory.reading.grid._HASH_BITS", hash_bits)
    monkeypatch.setattr("bordatheory.reading.text._PIECE", 3000)
    draw = random.Random(0)
    cells = [
        start * size + end
        for start in "xé"
        for size in (0, 3, 6, 7, 8, 23, 46, 47, 48)
        for end in ("", "a", "b", " ")
    ]
    lines = [";".join(draw.choices([*cells, "'=1", " a"], k=draw.randrange(5))) for _ in range(600)]
    ours, theirs = grid_of_lines("\n".join(lines) + "\n", ";"), grid_of_rows(csv.reader(lines, delimiter=";"))
    assert (ours.words, ours.codes.tolist()) == (theirs.words, theirs.codes.tolist())
    assert ours.lines.tolist() == list(range(1, 601))


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_quoted_cells_read_back_as_the_csv_module_wrote_them(monkeypatch, quoting):
    monkeypatch.setattr("bordatheory.reading.text._PIECE", 100)
    draw, file = random.Random(0), io.StringIO()
    rows = [["".join(draw.choices('aé,"', k=draw.randrange(5))) for _ in range(3)] for _ in range(400)]
    csv.writer(file, quoting=quoting, lineterminator="\n").writerows(rows)
    grid = grid_of_lines(file.getvalue(), ",", has_quotes=True)
    assert list(map(grid.row, range(len(grid)))) == rows


@pytest.mark.parametrize("line", ['7" single,12" album', 'a, "b,c"', '"a" ,"b"c', '"a\nb",c'])
def test_other_quotation_marks_mean_what_they_do_to_the_csv_module(line):
    text = f"x,y\n{line}\nx,y\n"
    ours, theirs = grid_of_text(text), grid_of_rows(csv.reader(io.StringIO(text), skipinitialspace=True))
    assert (ours.row(1), ours.lines.tolist()) == (theirs.row(1), theirs.lines.tolist())


def test_blanking_empties_only_the_given_columns_and_is_free_with_no_blanks():
    grid = grid_of_rows([["n/a", "N/A", "tea"]])
    assert blanked(grid, [1, 2], ["n/a"]).row(0) == ["n/a", "", "tea"]
    assert blanked(grid, [1, 2], []) is grid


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
    assert totals(rank(path, 1, best=1)) == {"Tea": 3, "Milk": 2, "Juice": 1}
    with pd.ExcelWriter(path, mode="a") as book:
        frame[:1].to_excel(book, sheet_name="pilot")
    with pytest.raises(InputError, match="--sheet"):
        rank(path, 1)
    assert rank(path, 1, sheet="pilot", best=1).rankings == 1


@pytest.fixture
def book():
    book = Workbook()
    for row in (["1st", "2nd", "3rd"], ["tea", "milk", "juice"], ["milk", "tea", "juice"]):
        book.active.append(row)
    return book


def read_book(book, folder, **options):
    book.save(folder / "f.xlsx")
    return read_rankings(folder / "f.xlsx", **options)


@pytest.mark.parametrize(
    ("error", "shown"), [("#REF!", "#REF!"), ("#DIV/0!", "#DIV/0!"), ("#SPILL!", "#VALUE!")]
)
def test_an_error_cell_is_no_blank(book, tmp_path, error, shown):
    book.active["A3"] = error
    book.active["A3"].data_type = "e"
    with pytest.raises(InputError, match=f"row 3: '{shown}'"):
        read_book(book, tmp_path)


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_read_only_by_name(book, tmp_path, state):
    hidden = book.copy_worksheet(book.active)
    hidden.title, hidden.sheet_state, hidden["A2"] = "old", state, "cola"
    assert read_book(book, tmp_path).first[0] == "tea"
    assert read_book(book, tmp_path, sheet="old").first[0] == "cola"
    book.active.delete_rows(1, 3)
    with pytest.raises(InputError, match=r"--sheet.*'old' \(hidden\)"):
        read_book(book, tmp_path)


def test_a_stray_cell_is_named_before_the_sheet_is_laid_out(book, tmp_path):
    book.active["Z400000"].number_format = "0.0"
    assert len(read_book(book, tmp_path)) == 2
    book.copy_worksheet(book.active)["AB400000"] = "x"
    with pytest.raises(InputError, match="'Sheet Copy' reaches row 400000 and column AB"):
        read_book(book, tmp_path)
    assert len(read_book(book, tmp_path, sheet="Sheet")) == 2


THREE = "# NUMBER ALTERNATIVES: 3\n"


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        (THREE + "2: 1,2,3\n1: 3,1", "f.soc", "line 3 ranks 2 of the 3 items"),
        (THREE + "2: 1,{2,3}\n1:", "f.toc", "line 3 ranks 0 of the 3 items"),
        ("# DATA TYPE: soc\n" + THREE + "1: 3,1\n", "f.txt", "line 3 ranks 2 of"),
        ("3\n1,a\n2,b\n3,c\n3,3,2\n2,1,2,3\n1,3", "f.soc", "line 7 ranks 1 of"),
        (THREE + "2: 1,2,3\n1: 1,{2,3}\n", "f.soc", "line 3 has a tie.* toc"),
        (THREE + "1: {2,3}\n", "f.soi", "line 2 has a tie.* toi"),
        (THREE + "# NUMBER VOTERS: 3\n2: 1,2\n", "f.soi", "3 voters"),
        (THREE + "# NUMBER UNIQUE ORDERS: 2\n2: 1,2\n", "f.soi", "2 unique orders, but there are 1"),
        (THREE + "# NUMBER UNIQUE ORDERS: 1\n2: 1,2\n1: 2,1\n", "f.soi", "but there are 2"),
        ("2\n1,a\n2,b\n3,3,2\n3,1,2\n", "f.soc", "2 unique orders"),
    ],
)
def test_a_preflib_file_must_be_what_it_declares(saved, text, name, cause):
    with pytest.raises(InputError, match=cause):
        read_rankings(saved(text, name))


def test_one_order_may_stand_on_two_lines(saved):
    assert (
        len(read_rankings(saved(THREE + "# NUMBER UNIQUE ORDERS: 1\n2: 1,{2,3}\n1: 1,{3,2}\n", "f.toc"))) == 3
    )


def totals(table):
    return {row.item: row.total for row in table}
