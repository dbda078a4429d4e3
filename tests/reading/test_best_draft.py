"""Which of several readings a draft takes, and what it asks about."""

from itertools import permutations

import pytest
from openpyxl import Workbook

from bordatheory import read_rankings
from bordatheory.reading.drafts import DraftError

NAMES = ("ash", "elm", "fir", "oak")
PAIRS = list(permutations(NAMES, 2)) * 5
ORDERS = list(permutations(NAMES))


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)])


def draft(path):
    with pytest.raises(DraftError) as caught:
        read_rankings(path)
    return caught.value


def test_an_id_of_the_pair_is_no_unit_and_names_come_before_ids(saved):
    rows = [(i // 5, NAMES.index(a), a, NAMES.index(b), b, 900 + i % 12) for i, (a, b) in enumerate(PAIRS)]
    path = saved(table("Session ID,Winner ID,Winner Text,Loser ID,Loser Text,Prompt ID", rows))
    options = draft(path).options
    assert options["unit"] == "Session ID"
    assert set(read_rankings(path, **options).names) == set(NAMES)


def test_a_prompt_with_items_of_its_own_is_a_unit(saved):
    rows = [(i % 9, f"a{i % 9}", f"b{i % 9}") for i in range(45)]
    assert len(set(read_rankings(saved(table("prompt,winner,loser", rows))).units)) == 9


def test_numbered_places_over_codes_are_wide(saved):
    header = "Record," + ",".join(f"Mayor Choice {place} of 3 Citywide" for place in (1, 2, 3))
    rows = [(i + 1, *order) for i, order in enumerate(permutations((7301, 7355, 7410, 7422), 3))]
    path = saved(table(header, rows))
    assert set(read_rankings(path, **draft(path).options).names) == {"7301", "7355", "7410", "7422"}


def test_marks_beat_the_position_on_the_screen(saved):
    rows = [
        (i, j + 1, name, int(j == i % 4), int(j == (i + 1) % 4))
        for i, order in enumerate(ORDERS)
        for j, name in enumerate(order)
    ]
    assert draft(saved(table("task,Position,Item,Best,Worst", rows))).options["layout"] == "maxdiff"


def test_the_complete_order_that_explains_the_points_wins(saved):
    rows = [
        (i, name, (i + j) % 4 + 1, "" if j == 3 else j + 1, j + 1, 9 - 2 * j)
        for i, order in enumerate(ORDERS)
        for j, name in enumerate(order)
    ]
    path = saved(table("race,driver,rank,position,positionOrder,points", rows))
    assert draft(path).options["columns"] == "race,driver,positionOrder"


def test_items_recur_and_one_and_a_half_is_a_tie(saved):
    rows = [(f"x{i}", "base", f"y{i}", NAMES[i % 4], (1, 2, 1.5)[i % 3]) for i in range(60)]
    path = saved(table("output_1,generator_1,output_2,generator_2,preference", rows))
    rankings = read_rankings(path, **draft(path).options)
    assert (len(rankings), set(rankings.names)) == (60, {"base", *NAMES})


def test_two_judges_give_way_to_many_questions(saved):
    rows = [(i // 6, "pq"[i % 2], *pair) for i, pair in enumerate(PAIRS)]
    assert draft(saved(table("question_id,judge,winner,loser", rows))).options == {"unit": "question_id"}


@pytest.mark.parametrize(("metric", "best"), [("WER", "low"), ("perplexity", "low"), ("mAP", "high")])
def test_a_metric_suggests_its_end(saved, metric, best):
    rows = [
        (i, name, metric, 3.25 * j + i + 2) for i, order in enumerate(ORDERS) for j, name in enumerate(order)
    ]
    assert draft(saved(table("task,model,metric,score", rows))).options["best"] == best


def test_constants_that_state_no_direction_are_not_asked_about(saved):
    rows = [(*pair, "R", "R", "$0.10", 2, "German", True) for pair in PAIRS]
    header = "winner,loser,winner_hand,loser_hand,Reward,num_responses,srclang,anony"
    assert len(read_rankings(saved(table(header, rows)))) == 60


@pytest.mark.parametrize(("title", "said"), [("umgekehrt", 1), ("sign", -1), ("beste", 4), ("top_rank", 9)])
def test_a_constant_number_that_could_state_a_direction_is_asked_about(saved, title, said):
    rows = [(i, name, j + 1, said) for i, order in enumerate(ORDERS) for j, name in enumerate(order)]
    assert "throughout" in str(draft(saved(table(f"judge,item,rank,{title}", rows))))


def test_every_question_describes_the_one_draft(saved):
    rows = [(*order, "worst first", "blue") for order in ORDERS]
    error = draft(saved(table("rank1,rank2,rank3,rank4,listing,wave", rows)))
    assert error.options["best"] == "last"
    assert ["the best comes last" in question.text for question in error.questions] == [True, True]


@pytest.mark.parametrize(
    ("header", "row", "columns"),
    [
        ("id,block,position,label,value", "{i},1,{j},{name},{mark}", "id,label,value"),
        ("race,horse_no,horse,result,win_odds", "{i},{j},{name},{turn},{j}.5", "race,horse,result"),
    ],
)
def test_a_place_on_the_screen_or_the_card_is_not_the_outcome(saved, header, row, columns):
    turns = (
        (i, j, name, (i + j) % 4 + 1) for i, order in enumerate(ORDERS) for j, name in enumerate(order, 1)
    )
    rows = [row.format(i=i, j=j, name=name, turn=t, mark=(1, 0, 0, -1)[t - 1]) for i, j, name, t in turns]
    path = saved("\n".join([header, *rows]))
    used = read_rankings(path, **draft(path).options).reading.columns
    assert [
        used[role][0] for role in used if role in ("ranking", "items", "ranks", "marks")
    ] == columns.split(",")


def test_initials_name_the_winner_and_the_loser(saved):
    rows = [(2020, a, 70 + i % 9, b, 60 + i % 7) for i, (a, b) in enumerate(PAIRS)]
    path = saved(table("Season,WTeamID,WScore,LTeamID,LScore", rows))
    assert read_rankings(path, **draft(path).options).as_lists() == list(map(list, PAIRS))


def test_a_constant_is_no_item_and_no_ranking(saved):
    rows = [("<p>Which?</p>", " ".join(order), "submitted", i) for i, order in enumerate(ORDERS)]
    assert draft(saved(table("stimulus,needs,_status,_id", rows))).options["columns"] == "needs"


def test_ranks_are_found_by_the_stem_of_their_titles(saved):
    rows = [
        (*(order.index(name) + 1 for name in NAMES), i % 2, i % 3 % 2, 0, i % 5)
        for i, order in enumerate(ORDERS)
    ]
    path = saved(table("ch.ash,ch.elm,ch.fir,ch.oak,own.ash,own.elm,own.fir,hours", rows))
    assert len(read_rankings(path, **draft(path).options).names) == 4


def test_a_sheets_name_may_state_the_direction(tmp_path):
    book = Workbook()
    book.active.title = "3 = best"
    for row in (["Rank [x]", "Rank [y]", "Rank [z]"], [1, 2, 3], [2, 1, 3]):
        book.active.append(row)
    book.save(path := tmp_path / "book.xlsx")
    assert draft(path).options == {"best": "high"}
