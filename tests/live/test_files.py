"""`study`, as someone with a spreadsheet uses it."""

import csv
import json
import random
import shutil
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from openpyxl import Workbook

import bordatheory as bt
from bordatheory.live import folder as folder_module
from bordatheory.live.names import labels_of, read_names

TEAS = ["Assam", "Ceylon", "Jasmine", "Oolong", "Rosé", "Sencha"]
AWKWARD = [
    *(
        "007",
        "7",
        "1/2",
        "2024-03-01",
        "1e5",
        "MARCH1",
        "TRUE",
        "=1+1",
        "+49",
        "-80C",
        "@home",
        "'tis",
        "#REF!",
    ),
    *(
        "None",
        "Blank",
        "a, b",
        'say "hi"',
        "a; b;\nc; d, e\nf, g; h",
        "one\n\ntwo",
        "绿茶",
        "Łódź",
        "long " * 400 + "end",
    ),
]
JUDGE, SHEET, SHOWN, ITEM, RANK, NAME = range(6)
WAVE = Path("s/wave-1.csv")


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def write(path, rows, encoding="utf-8", **dialect):
    with Path(path).open("w", encoding=encoding, errors="replace", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def workbook(path, rows):
    book = Workbook()
    for row in rows:
        book.active.append([int(cell) if cell.isdecimal() else cell or None for cell in row])
    book.save(path)
    return path


def filled(path=WAVE, items=TEAS, m=3):
    """The header and the rows, where an earlier item is always the better."""
    (header, *rows), order = rows_of(path), labels_of(items)
    for start in range(0, len(rows), m):
        for rank, row in enumerate(
            sorted(rows[start : start + m], key=lambda row: order.index(row[ITEM])), 1
        ):
            row[RANK] = str(rank)
    return header, rows


def started(path="s", items=TEAS, **options):
    folder = bt.StudyFolder(path)
    folder.start(items, 3, 2, **({} if "panel" in options else {"per_judge": 2}) | {"seed": 1} | options)
    return folder


def snapshot(path="s"):
    return {file.name: file.read_bytes() for file in Path(path).iterdir()}


def answers(folder):
    return [(row.sheet, row.shown, row.rank) for row in folder.log()]


def typed(rows):
    return [(row[SHEET], int(row[SHOWN]), int(row[RANK])) for row in rows]


def test_a_study_runs_to_its_end_from_the_command_line(cli):
    run = cli(f"study start s --items {','.join(TEAS)} --m 3 --k 2 --per-judge 2 --seed 1 --format json")
    while not run.json["certain"]:
        header, rows = filled(path := f"s/wave-{run.json['waves'] + 1}.csv")
        assert path in run.json["summary"]
        assert set(Counter(row[JUDGE] for row in rows).values()) == {2 * 3}
        write(path, [header, *rows])
        run = cli("study next s --format json")
    assert (sorted(run.json["top"]), run.json["rankings"]) == (TEAS[:2], 2 * run.json["judges"])
    assert "each judge was a new one" in run.json["summary"]
    before = snapshot()
    assert cli("study status s --format json --plot waves.svg").json == run.json
    assert cli("study next s --format json").json == run.json
    assert snapshot() == before
    assert "Jasmine" in Path("waves.svg").read_text()
    assert len(cli("study log s --format json").rows) == 3 * run.json["rankings"]
    assert bt.Study.load("s/study.json").result().certain


def shuffled(rows):
    return random.Random(0).sample(rows, len(rows))


SAVED = {
    "semicolons": lambda header, rows: [write("a.csv", [header, *rows], "utf-8-sig", delimiter=";")],
    "utf-16": lambda header, rows: [write("a.txt", [header, *rows], "utf-16", delimiter="\t")],
    "windows-1252": lambda header, rows: [write("a.csv", [header, *rows], "cp1252")],
    "workbook": lambda header, rows: [workbook("a.xlsx", [["Wave 1"], [], header, *rows])],
    "sorted, with blank rows": lambda header, rows: [
        write("a.csv", [header, *shuffled([*rows, [], [""] * 6])])
    ],
    "other columns": lambda header, rows: [
        write("a.csv", [["remark", *row[:0:-1]] for row in (header, *rows)])
    ],
    "decimals": lambda header, rows: [
        write(
            "a.csv",
            [
                header,
                *([cell + ".0" if at in (0, 2, 4) else cell for at, cell in enumerate(r)] for r in rows),
            ],
        )
    ],
    "joined copies": lambda header, rows: [
        write("a.csv", [*rows_of(WAVE), header, *rows, header, *rows[:3]])
    ],
    "a file for each judge": lambda header, rows: [
        write(f"{at}.csv", [header, *rows[at : at + 6]]) for at in range(0, len(rows), 6)
    ],
}


@pytest.mark.parametrize("form", SAVED)
def test_sheets_read_alike_however_they_were_saved(form):
    folder = started(items=AWKWARD)
    header, rows = filled(items=AWKWARD)
    assert folder.next(*SAVED[form](header, rows)).waves == 1
    assert answers(folder) == typed(rows)
    assert {row.item for row in folder.log()} == set(AWKWARD)


def test_an_encoding_can_be_named_and_spares_our_own_files():
    folder = started(items=(names := ["чай", "кофе", "сок", "вода"]))
    header, rows = filled(items=names)
    assert folder.next(write("a.csv", [header, *rows], "cp1251"), encoding="cp1251").waves == 1


def test_names_that_a_spreadsheet_would_change_are_quoted():
    kept = ["7", "GPT-4", "Prompt 12", "a, b", "Mayonnaise"]
    changed = ["007", "1.50", "1/2", "3 May", "SEPT2", "12:30", "5%", "$5", "true", "=A1", "-x", "1" * 16]
    assert labels_of(kept + changed) == kept + [f"“{name}”" for name in changed]


@pytest.mark.parametrize(
    ("ranks", "told"), [("112", [1, 1, 3]), ("313", None), ("122", [1, 2, 2]), ("111", [1, 1, 1])]
)
def test_equal_ranks_are_a_tie(ranks, told):
    folder, (header, rows) = started(), filled()
    for row, rank in zip(rows, ranks, strict=False):
        row[RANK] = rank
    write(WAVE, [header, *rows])
    if told is None:
        with pytest.raises(bt.InputError, match="row 2: this sheet's ranks are 3, 1, 3"):
            folder.next()
    else:
        folder.next()
        assert [row.rank for row in folder.log()[:3]] == told


def with_cell(column, text):
    def spoil(header, rows):
        rows[4][column] = text
        return [header, *rows]

    return spoil


def with_column_sorted(column):
    def spoil(header, rows):
        cells = sorted((row[column] for row in rows), reverse=True)
        return [
            header,
            *([*row[:column], cell, *row[column + 1 :]] for row, cell in zip(rows, cells, strict=True)),
        ]

    return spoil


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (with_cell(RANK, ""), "a.csv, row 5: the sheet that starts here has ranks for only 2 of its 3"),
        (with_cell(RANK, "4"), "a.csv, row 6: '4' is no rank"),
        (with_cell(RANK, "1.5"), "a.csv, row 6: '1.5' is no rank"),
        (with_cell(ITEM, "Coffee"), "a.csv, row 6: the item is 'Coffee'"),
        (with_cell(SHEET, ""), "a.csv, row 6: '' under 'sheet id'"),
        *((with_column_sorted(column), "sorted on its own") for column in range(5)),
        (
            lambda header, rows: [header, *rows[1:]],
            "a.csv, row 2: the sheet that starts here has ranks for only 2",
        ),
        (lambda header, rows: [[*header[:4], "rank (3 is best)"], *rows], "keep the titles"),
        (lambda header, rows: [[*header, header[RANK]], *rows], "two columns have the title"),
        (
            lambda header, rows: [header, *rows, *([*row[:4], "1"] for row in rows[:3])],
            "another answer from row 2",
        ),
        (lambda header, rows: [header, [1, rows[0][SHEET] + "00000", *rows[0][2:]]], "has not asked for"),
        (lambda header, _: [header], "holds no sheet"),
    ],
)
def test_a_spoilt_file_is_refused_and_changes_nothing(cli, spoil, cause):
    started()
    before = snapshot()
    assert cli("study next s --budget 9999", write("a.csv", spoil(*filled()))).refused(cause)
    assert snapshot() == before


def test_the_sheets_of_another_study_are_refused_even_with_the_same_options():
    folder = started(seed=None)
    started("other", seed=None)
    header, rows = filled("other/wave-1.csv")
    with pytest.raises(bt.InputError, match="a sheet of another study"):
        folder.next(write("a.csv", [header, *rows]))


def test_a_closed_wave_can_be_read_again_but_not_changed():
    folder, (header, rows) = started(), filled()
    folder.next(write("a.csv", [header, *rows]))
    assert folder.next("a.csv").notes == ["a.csv holds only sheets of a closed wave, and changes nothing."]
    before = snapshot()
    rows[0][RANK], rows[1][RANK] = rows[1][RANK], rows[0][RANK]
    with pytest.raises(bt.InputError, match="row 2: wave 1 is closed"):
        folder.next(write("a.csv", [header, *rows]))
    assert snapshot() == before
    write(WAVE, [header, *rows])
    assert "wave 1 is closed" in folder.next().notes[0]
    assert answers(folder) == typed(filled()[1])


def test_answers_gather_over_calls_and_can_be_mended_until_the_wave_closes():
    folder, (header, rows) = started(), filled()
    slip = [[*row[:RANK], "1"] for row in rows[:6]]
    for _ in range(2):
        assert folder.next(write("a.csv", [header, *slip])).awaited == len(rows) // 3 - 2
    with pytest.raises(bt.InputError, match=r"a\.csv, row 2 and .*b\.csv, row 2 give different answers"):
        folder.next(write("b.csv", [header, *rows[:6]]))
    assert "choose: the answers to 2 sheets" in folder.next(write("a.csv", rows_of(WAVE))).notes[-1]
    assert folder.status().awaited == len(rows) // 3 - 2
    assert folder.next(removed="drop").awaited == len(rows) // 3
    folder.next(write("a.csv", [header, *slip]))
    # The next judge's file has the same name, and is then deleted.
    folder.next(write("c.csv", [header, *rows[6:12]]))
    folder.next(write("c.csv", [header, *rows[12:18]]))
    Path("c.csv").unlink()
    assert "replace the earlier ones to 2" in folder.next(write("a.csv", [header, *rows[:6]])).notes[0]
    Path("mail").mkdir()
    write("mail/rest.csv", [header, *rows[18:]])
    with pytest.raises(bt.InputError, match="the answers to 4 sheets"):
        folder.next("mail")
    assert folder.next("mail", removed="keep").waves == 1
    assert answers(folder) == typed(rows)


def test_a_folder_can_be_moved_and_may_hold_other_files(cli):
    folder, (header, rows) = started(), filled()
    write("s/first.csv", [header, *rows[:6]])
    write("s/items.csv", [[name] for name in TEAS])
    Path("s/~$wave-1.xlsx").write_bytes(b"lock")
    assert folder.next().notes == ["s/items.csv holds no sheet of a live study, and was passed over."]
    moved = bt.StudyFolder(shutil.move("s", "t"))
    assert moved.next(write("a.csv", [header, *rows[6:]])).waves == 1
    assert cli("study log t --format csv --output t/log.csv").status == 0
    assert cli("study next t").status == 0


def test_missing_judges_are_named_and_given_up_only_on_request(cli):
    folder, (header, rows) = started(), filled()
    assert cli("study next s --give-up").refused("would drop them all")
    write("s/a.csv", [header, *(row for row in rows if row[JUDGE] not in ("2", "3", "4", "7"))])
    assert "from 4 judges, with the numbers 2 to 4, 7." in folder.next().errand
    assert not Path("s/wave-2.csv").exists()
    standing = folder.next(give_up=True)
    assert cli("study next s --give-up").refused("would drop them all")
    while not standing.certain:
        header, rows = filled(f"s/wave-{standing.waves + 1}.csv")
        standing = folder.next(write("b.csv", [header, *rows]))
    assert "the 8 lost sheets went missing by chance" in standing.table.summary


def test_the_budget_can_be_raised():
    folder, (header, rows) = started(budget=4), filled()
    assert "budget is spent" in folder.next(write("a.csv", [header, *rows])).table.summary
    assert not Path("s/wave-2.csv").exists()
    assert folder.next(budget=10).awaited == len(rows_of("s/wave-2.csv")) // 3 == 6


def test_one_person_does_not_count_as_many_judges(cli):
    assert cli("study start s --items a,b,c --m 2 --k 1").refused("--per-judge")
    assert not Path("s").exists()
    folder, (header, rows) = started(), filled()
    rows[0][NAME], rows[6][JUDGE] = "Ann", "ann"
    with pytest.raises(bt.InputError, match="row 8: 'ann' is judge 2 here, and also judge 1"):
        folder.next(write("a.csv", [header, *rows]))
    rows[6][JUDGE], rows[12][NAME], rows[18][NAME] = "Bo", "anonymous", "anonymous"
    folder.next(write("a.csv", [header, *rows]))
    header, rows = filled("s/wave-2.csv")
    rows[1][NAME] = "BO"
    with pytest.raises(bt.InputError, match="and also judge 2"):
        folder.next(write("a.csv", [header, *rows]))


def test_a_panel_member_is_drawn_for_each_sheet():
    folder, (header, rows) = started(panel="Ann,Bo"), filled()
    with pytest.raises(bt.InputError, match="this sheet is for judge"):
        folder.next(write("a.csv", [header, *(["Ann", *row[1:]] for row in rows)]))
    standing, drawn = folder.status(), {}
    while not standing.certain:
        header, rows = filled(f"s/wave-{standing.waves + 1}.csv")
        drawn |= {row[SHEET]: row[JUDGE] for row in rows}
        standing = folder.next(write("a.csv", [header, *rows]))
    assert {row.sheet: row.judge for row in folder.log()} == drawn
    assert 0.3 < list(drawn.values()).count("Ann") / len(drawn) < 0.7
    assert "That is for this panel of 2" in standing.table.summary


def test_a_crash_before_the_next_wave_is_written_loses_nothing(monkeypatch):
    folder, (header, rows) = started(), filled()
    shutil.copytree("s", "calm")
    bt.StudyFolder("calm").next(write("a.csv", [header, *rows]))
    with monkeypatch.context() as patch:
        patch.setattr(folder_module, "write_sheet_file", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            folder.next("a.csv")
    assert "writes its sheets again" in folder.status().errand
    folder.next()
    assert snapshot() == snapshot("calm")


def test_no_file_that_may_hold_answers_is_overwritten(cli):
    started()
    header, rows = filled()
    write("a.csv", [header, *rows], "utf-16")
    write("s/wave-2.csv", [["mine"]])
    Path("items.txt").write_text("a\nb\n")
    before = snapshot(), Path("a.csv").read_bytes()
    for command, cause in {
        "start s --items a,b --m 2 --k 1 --per-judge 1": "already holds a study",
        "start t --items items.txt --m 2 --k 1 --per-judge 1 --output items.txt": "would be overwritten",
        "next s a.csv": "wave-2.csv exists",
        "status s --output s/study.json": "belongs to a study",
        "log s --output a.csv": "may hold answers",
        "sheets a.csv --items a,b --m 2 --judges 2 --per-judge 1": "may hold answers",
        "next nowhere": "holds no study",
    }.items():
        assert cli(f"study {command}").refused(cause), command
    assert (snapshot(), Path("a.csv").read_bytes()) == before


def test_rank_refuses_every_file_of_a_live_study(cli):
    folder, (header, rows) = started(), filled()
    folder.next(write("a.csv", [header, *rows], "utf-16"))
    for format in ("csv", "json", "markdown"):
        Path(f"log.{format}").write_text(folder.log().render(format))
    Path("tidy.json").write_text(
        json.dumps(json.loads(Path("s/study.json").read_text()), indent=1, sort_keys=True)
    )
    files = ["a.csv", "log.csv", "log.json", "log.markdown", "s/study.json", "tidy.json", "s/wave-2.csv"]
    files += [workbook("a.xlsx", [header, *rows]), write("bare.csv", [row[1:5] for row in rows])]
    layout = {"layout": "long", "columns": "1,3,4", "best": 1, "unranked": "unseen"}
    for source in [*files, pd.read_csv("log.csv"), folder.log(), list(folder.log())]:
        for options in ({}, layout):
            with pytest.raises(bt.InputError, match=r"no uniform sample.*bordatheory study status"):
                bt.read_rankings(source, **options)
    with pytest.raises(bt.InputError, match="live study"):
        bt.rank(rows, 1, **layout)
    for command in ("rank --k 1", "rank --k 1 --layout preflib", "simulate --m 2 --k 1 --rankings 9 --file"):
        assert cli(command, "log.csv").refused("live study")
    assert (
        len(bt.read_rankings(write("ok.csv", [["id", "winner", "loser"], ["live-stream-1", "a", "b"]]))) == 1
    )


@pytest.mark.parametrize(
    ("n", "m", "per_judge", "judges"),
    [(8, 3, 5, 30), (8, 2, 1, 90), (5, 5, 2, 9), (200, 2, 2, 300), (9, 4, 40, 1)],
)
@pytest.mark.parametrize("has_ties", [False, True])
def test_rank_reads_a_one_wave_study_as_it_comes_back(n, m, per_judge, judges, has_ties):
    items = [f"Prompt {at}" if has_ties else str(at) for at in range(1, n + 1)]
    bt.write_sheets("a.csv", items, m, per_judge=per_judge, judges=judges, seed=1)
    header, rows = filled("a.csv", items, m)
    for row in rows[: len(rows) // m // 2 * m] if has_ties else ():
        row[RANK] = "1" if row[RANK] == "2" else row[RANK]
    for row in rows[-m:]:
        row[RANK] = ""
    found = bt.read_rankings(write("a.csv", [header, *shuffled(rows)], delimiter=";"))
    assert (len(found), set(found.lengths), found.unranked) == (judges * per_judge - 1, {m}, "unseen")
    assert len(found.side_names) == m
    assert per_judge == 1 or len(set(found.units)) == judges


def test_a_one_wave_study_keeps_awkward_names_apart(cli):
    workbook("items.xlsx", [["id", "prompt"], *(["x", " " + name] for name in AWKWARD)])
    run = cli(
        "study sheets a.csv --items items.xlsx --column prompt --m 4 --rankings 300 --per-judge 7 --seed 1"
    )
    assert "300 sheets, for 43 judges" in run.out
    names = [name.replace("\n", " ¶ ") if "," in name else name for name in AWKWARD]
    names = [f"{name} (item)" if name in ("None", "Blank") else name for name in names]
    header, rows = filled("a.csv", names, 4)
    verdict = bt.rank(write("a.csv", [header, *rows]), 1)
    assert ({row.item for row in verdict}, verdict.observations) == (set(labels_of(names)), 43)


def test_items_come_from_a_list_a_text_file_or_a_column():
    Path("a.txt").write_bytes(b"\xef\xbb\xbfa, b\r\n\r\n c \r\n")
    write("a.csv", [["prompt"], ["a, b"], ["c"]])
    assert read_names("a.txt") == read_names("a.csv", "Prompt") == read_names(["a, b", "c"]) == ["a, b", "c"]
    assert read_names("a.csv", header=False) == ["prompt", "a, b", "c"]
    Path("b.csv").write_text("prompt\na, b\nc\n")
    for source, column, cause in [
        ("a.csv", None, "If that is an item and no title, give --no-header"),
        ("b.csv", "prompt", "split at their commas"),
        ("a.txt", "prompt", "--column is for a table"),
        ("missing.txt", None, "no such file"),
        ("tea,milk,Tea", None, "listed twice"),
        (["x" * 40_000], None, "too long"),
    ]:
        with pytest.raises(bt.InputError, match=cause):
            read_names(source, column)


@pytest.mark.parametrize("n", [8, 60])
def test_the_figure_counts_the_items_of_each_wave(n):
    standing = bt.top_items([f"${at:02}_" for at in range(n)], sorted, 8, 2, waves=6, margin="0.1")
    counts, items = bt.study_figure(standing).axes
    assert [bar.get_height() for bar in counts.patches] == [*(len(s.asked_about) for s in standing.stages), 0]
    assert [label.get_text() for label in items.get_yticklabels()] == [row.item for row in standing.rows[:40]]
    assert not any(label.get_parse_math() for label in items.get_yticklabels())


def test_the_stored_study_of_version_1_opens_whole():
    stored = Path(__file__).parents[1] / "stored" / "study-1.json"
    study, state = bt.Study.load(stored), json.loads(stored.read_text())
    standing, places = study.result(), [answer for wave in state["record"] for answer in wave["places"]]
    assert (standing.nominee, standing.lost, standing.certain) == (["Assam"], 1, False)
    assert standing.waves == len(state["record"]) - 1
    assert 0 < standing.awaited == places.count(None) < len(state["record"][-1]["places"])
    assert [row.rank - 1 for row in study.log()] == [
        p for one in places if isinstance(one, list) for p in one
    ]
    assert [row.rank for row in study.log()[:3]].count(2) == 2
    asked = [[state["items"][at] for at in sheet] for sheet in state["record"][-1]["sheets"]]
    assert study.ask_batch() == asked[-standing.awaited :]
    assert study.code == "qchmjd"
    study.save("again.json")
    assert json.loads(Path("again.json").read_text()) == state


def test_a_panel_does_not_go_on_without_one_of_its_members():
    folder, (header, rows) = started(panel="Ann,Bo,Cy"), filled()
    write("a.csv", [header, *(row for row in rows if row[JUDGE] != "Bo")])
    before = snapshot()
    with pytest.raises(bt.InputError, match="not missing by chance: in all waves, Bo would lack"):
        folder.next("a.csv", give_up=True)
    assert snapshot() == before
    assert folder.next(write("a.csv", [header, *rows[6:]]), give_up=True).lost == 2


def test_every_tab_of_a_workbook_is_read_and_a_total_is_passed_over():
    folder, (header, rows), book = started(), filled(), Workbook()
    book.active.append(["Please rank each sheet."])
    book.save("s/budget.xlsx")
    assert "No answer to this wave was found" in folder.next().notes[-1]
    for name, part in (("Mon", rows[:30]), ("Tue", rows[30:])):
        tab = book.create_sheet(name)
        for row in (header, *part, ["Total", "", "", "", "60"]):
            tab.append(row)
    tab["E2"] = 9
    book.save("s/answers.xlsx")
    with pytest.raises(bt.InputError, match="tab 'Tue', row 2: '9' is no rank"):
        folder.next()
    tab["E2"] = rows[30][RANK]
    book.save("s/answers.xlsx")
    assert folder.next().waves == 1
    assert answers(folder) == typed(rows)


def test_a_folder_of_version_1_opens_whole():
    """Its second wave has four answers in a file, and two that are in no file any more."""
    Path("s").mkdir()
    shutil.copy(Path(__file__).parents[1] / "stored/study-folder-1.json", "s/study.json")
    folder = bt.StudyFolder("s")
    standing = folder.status()
    assert (standing.waves, standing.panel, standing.lost) == (1, ["Ann", "Bo"], 1)
    assert folder.next().awaited == standing.awaited
    assert folder.next(removed="drop").awaited == standing.awaited + 6


def test_one_person_s_answers_do_not_replace_another_s_unasked():
    folder, (header, rows) = started(), filled()
    write("s/a.csv", [header, *([*row[:RANK], "1", "Ann"] for row in rows[:6])])
    folder.next()
    write("s/a.csv", [header, *([*row[:NAME], "Ben"] for row in rows[:6])])
    with pytest.raises(bt.InputError, match="'Ben' answers a sheet that 'Ann' answered"):
        folder.next()
    assert folder.next(removed="drop").awaited == len(rows) // 3 - 2


def test_a_file_outside_the_folder_is_read_only_when_it_is_named():
    folder, (header, rows) = started(), filled()
    folder.next(write("a.csv", [header, *rows[:6]]))
    started("other", seed=2)
    shutil.copy("other/wave-1.csv", "a.csv")
    assert folder.next(write("b.csv", [header, *rows[6:]]), removed="keep").waves == 1
    assert answers(folder) == typed(rows)


def test_what_may_hide_answers_is_named():
    folder, (header, rows) = started(), filled()
    write("s/moved.csv", [[*header, "mine"], *([*row[:RANK], "", "", row[RANK]] for row in rows)])
    write("s/mail.zip", [])
    notes = " ".join(folder.next().notes)
    assert "moved.csv has no answer under" in notes
    assert "Not read: s/mail.zip" in notes
    book = Workbook()
    for tab, kept in ((book.active, slice(None)), (book.create_sheet("Bo"), slice(SHOWN, None))):
        for row in (header, *rows):
            tab.append(row[kept])
    book.save("a.xlsx")
    with pytest.raises(bt.InputError, match="tab 'Bo', row 1: keep the titles"):
        folder.next("a.xlsx")
