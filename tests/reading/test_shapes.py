"""Files in the shapes that tools export, each with its right answer."""

import shlex
from fractions import Fraction

import pytest

from bordatheory import InputError, rank, read_rankings
from bordatheory.reading.drafts import DraftError
from bordatheory.reading.guessing import titles, words

TEA = {"Tea": 3, "Milk": 2, "Juice": 1}
"""The totals of two rankings Tea, Milk, Juice; one Milk, Juice, Tea; and one Tea, Juice, Milk."""
RANKS = "1,2,3\n1,2,3\n3,1,2\n1,3,2\n"
NAMES = "Tea,Milk,Juice\nTea,Milk,Juice\nMilk,Juice,Tea\nTea,Juice,Milk\n"
BACKWARDS = "".join(",".join(line.split(",")[::-1]) + "\n" for line in NAMES.split())
SPELLED = RANKS.replace("1", "1st choice").replace("2", "2nd choice").replace("3", "3rd choice")
POINTS = RANKS.translate(str.maketrans("13", "31"))
XY = {"x": Fraction(5, 2), "y": Fraction(3, 2)}


def each(rows, form):
    return "".join(form.format(row, id=101 + index) + "\n" for index, row in enumerate(rows.splitlines()))


def long(form, ranks=RANKS):
    rows = enumerate(line.split(",") for line in ranks.split())
    cells = (
        (judge, item, number, served)
        for judge, row in rows
        for served, (item, number) in enumerate(zip(TEA, row, strict=True), 1)
    )
    return "".join(form.format(*cell) + "\n" for cell in cells)


def grid(question):
    return ",".join(f"{question} [{item}]" for item in TEA) + "\n"


def totals(table):
    return {row.item: row.total for row in table}


READ = {
    "Google Forms": (
        "Timestamp,Rank them [Tea],Rank them [Milk],Rank them [Juice]\n"
        + each(SPELLED, "1/5/2026 10:{id},{}"),
        TEA,
    ),
    "Google Forms by place": (
        "Timestamp,Pick [2nd],Pick [1st]\nt1,Milk,Tea\nt2,Milk,Tea\n",
        {"Tea": 2, "Milk": 0},
    ),
    "Qualtrics": (
        "Progress,Q1_1,Q1_2,Q1_3,Q2\nProgress,Order - Tea,Order - Milk,Order - Juice,Cups\n"
        + ",".join(['"{""ImportId"":""x""}"'] * 5)
        + "\n"
        + each(RANKS, "100,{},{id}0"),
        TEA,
    ),
    "Qualtrics with two rows": ("Q1_1,Q1_2,Q1_3\nRank - Tea,Rank - Milk,Rank - Juice\n" + RANKS, TEA),
    "SurveyMonkey": ("ID,Rank them,,,Region\n,Tea,Milk,Juice,Response\n" + each(RANKS, "{id},{},North"), TEA),
    "Microsoft Forms": (
        "ID,Email,Rank your drinks\n" + each(NAMES.replace(",", ";"), "{id},anonymous,{};"),
        TEA,
    ),
    "a cell with ties": ("count,ballot\n3,x > y\n1,y > x\n2,x = y\n", {"x": 4, "y": 2}),
    "item and rank": ("s1Id,s2Id,s3Id,s1rank,s2rank,s3rank\n" + each(RANKS, "Tea,Milk,Juice,{}"), TEA),
    "tricot": (
        "variety_a,variety_b,variety_c,yield_neg,yield_pos\n"
        + each("C,A\nC,A\nA,B\nB,A", "Tea,Milk,Juice,{}"),
        TEA,
    ),
    "best and worst by name": (
        "item1,item2,item3,item4,most,least\nw,x,y,z,y,w\n",
        {"y": 1, "x": 0.5, "z": 0.5, "w": 0},
    ),
    "MaxDiff": (
        "id,block,item,value\n1,1,w,1\n1,1,x,0\n1,1,y,-1\n1,2,z,1\n1,2,v,0\n1,2,u,-1\n",
        {"w": 1, "z": 1, "x": 0.5, "v": 0.5, "y": 0, "u": 0},
    ),
    "loser first": ("lost,won\ny,x\ny,x\nx,y\n", {"x": 2, "y": 1}),
    "a flag for a draw": ("winner,loser,Draw\nx,y,FALSE\nx,y,FALSE\ny,x,FALSE\ny,x,TRUE\n", XY),
    "chess": ("White,Black,Result\nx,y,1-0\ny,x,0-1\nx,y,0-1\nx,y,1/2-1/2\n", XY),
    "corners": ("R_fighter,B_fighter,Winner\nx,y,Red\ny,x,Blue\nx,y,Blue\nx,y,Draw\n", XY),
    "the loser's side": ("left,right,loser\nx,y,right\ny,x,left\nx,y,left\nx,y,tie\n", XY),
    "home and away": ("away,home,result\ny,x,H\nx,y,A\nx,y,H\nx,y,D\n", XY),
    "flags": (
        "model_a,model_b,winner_model_b,winner_model_a,winner_tie\nx,y,0,1,0\ny,x,1,0,0\ny,x,0,1,0\nx,y,0,0,1\n",
        XY,
    ),
    "tallies": ("i,j,w_ij,w_ji,t_ij\nx,y,2,1,1\n", XY),
    "votes": ("votes,1st,2nd\n500,x,y\n9,y,x\n", {"x": 500, "y": 9}),
    "counts in the long layout": (
        "ballot,count,candidate,rank\n1,500,x,1\n1,500,y,2\n2,9,x,2\n2,9,y,1\n",
        {"x": 500, "y": 9},
    ),
    "blanks spelled out": (
        "1st Choice,2nd Choice,3rd Choice\nx,undervote,y\nOvervote,y,x\nx,y,skipped\n",
        {"x": 2, "y": 1},
    ),
    "bookkeeping": (
        "ballot_id,Tea,Milk,Juice,overvote_rank,has_duplicate_rank\n" + each(RANKS, "b{id},{},,FALSE"),
        TEA,
    ),
    "don't know": ("First choice,Second choice,Third choice\nx,y,Don't know\n", {"x": 1, "y": 0}),
    "previews": ("Status,1st,2nd\nSurvey Preview,y,x\nIP Address,x,y\nSpam,y,x\n", {"x": 1, "y": 0}),
    "a blend of two items": ("1st,2nd,3rd\nx,x & y,y\n", {"x": 1, "x & y": 0.5, "y": 0}),
    "another question": ("Timestamp,How many cups a day?,1st,2nd\nt1,35,x,y\nt2,3,x,y\n", {"x": 2, "y": 0}),
    "worst first": ("Worst,Middle,Best\n" + BACKWARDS, TEA),
    "a battle with itself": (
        "model_a,model_b,winner\nx,y,model_a\nz,z,model_b\ny,x,model_b\n",
        {"x": 2, "y": 0},
    ),
    "serving order": ("judge,item,serving position,rank\n" + long("J{0},{1},{3},{2}"), TEA),
    "a question that says 1 is best": (
        grid("Tell us what you think with 1 being your favourite") + RANKS,
        TEA,
    ),
    "a constant that says so": ("ranking,order\n" + each(NAMES.replace(",", ";"), "{},best_to_worst"), TEA),
    "graded verdicts": ("model_a,model_b,verdict\nx,y,[[A>>B]]\ny,x,B>A\nx,y,A<B\nx,y,A=B\n", XY),
    "grades in words": (
        "model_a,model_b,preference\nx,y,A is much better\ny,x,slightly prefer B\nx,y,B\nx,y,About the same\n",
        XY,
    ),
    "tallies with a total": ("i,j,total,w_ij,w_ji,t_ij\nx,y,3,2,0,1\ny,x,1,1,0,0\n", XY),
    "both orders": (
        "model_1,model_2,g1_winner,g2_winner\nx,y,model_1,model_1\ny,x,model_2,model_2\nx,y,model_2,model_2\n"
        "x,y,model_1,model_2\n",
        XY,
    ),
    "names with spaces between": ("Rank the drinks\n" + NAMES.replace(",", " "), TEA),
    "keys that differ in case": (
        "race,driver,position\n" + long("Race{0},{1},{2}").replace("Race1,Milk", "RACE1,Milk"),
        TEA,
    ),
    "codes for no vote": (
        "ballot_id,rank,choice\n" + long("b{0},{2},{1}") + "b0,4,$UNDERVOTE\nb0,5,$UNDERVOTE\n",
        TEA,
    ),
}


@pytest.mark.parametrize("name", READ)
def test_read_with_no_option(saved, name):
    text, right = READ[name]
    assert totals(rank(saved(text), 1)) == right


# The cause, a part of the draft or else the options that correct it, and the totals.
ASKED = {
    "items with codes for names": (
        "317,542,86\n" + RANKS,
        "ranks or points",
        "--best 1",
        {"317": 3, "542": 2, "86": 1},
    ),
    "an item called Weight": (
        "Price,Weight,Colour\n" + RANKS,
        "ranks or points",
        "--best 1",
        {"Price": 3, "Weight": 2, "Colour": 1},
    ),
    "points under bare names": ("Tea,Milk,Juice\n" + POINTS, "ranks or points", "+--best high", TEA),
    "unknown words in a question": (
        grid("Rank these the other way") + POINTS,
        "'other way'",
        "+--best high",
        TEA,
    ),
    "a number after these": (
        grid("Rank these (3 = most important)") + POINTS,
        "not the best",
        "--best high",
        TEA,
    ),
    "the top one gets a 3": (grid("Give your top drink a 3") + POINTS, "which end", "--best high", TEA),
    "a legend over an empty column": (
        grid("Rank these").replace("\n", ",Note: 3 = best\n") + POINTS,
        "the legend",
        "--best high",
        TEA,
    ),
    "the order to cut": (
        "Rank in the order we should cut them\n" + BACKWARDS.replace(",", ";"),
        "cut",
        "--best last",
        TEA,
    ),
    "run times": (
        "instance_id,repetition,algorithm,runtime,runstatus\n" + long("i{0},1,{1},{2}4.5,ok"),
        "does not say that it holds ranks",
        "--columns instance_id,algorithm,runtime --best low",
        TEA,
    ),
    "plots": (
        "Location,Plot,Variety,Rust severity (%)\n" + long("Farm {0},10{3},{1},{2}0"),
        "does not say that it holds ranks",
        "--best low",
        TEA,
    ),
    "scores beside a flag for the winner": (
        "game,player,score,winner\n"
        + long("g{0},{1},{2}0,w{2}", POINTS).replace("w3", "1").replace("w2", "0").replace("w1", "0"),
        "ratings",
        "--best high",
        TEA,
    ),
    "scores that follow their teams": (
        "Visitor,PTS,Home,PTS\nx,90,y,80\ny,70,x,71\ny,99,x,98\nx,60,y,60\n",
        "may not be the scores",
        "--layout item-rank",
        XY,
    ),
    "judges under an unknown title": (
        "source,1st,2nd\n" + each("\n".join("ABCDEABCDE"), "{}.,x,y"),
        "may be a judge",
        "--unit source",
        {"x": 10, "y": 0},
    ),
    "numbered judges under an unknown title": (
        "Juge,1st,2nd\n" + each("\n".join("1122334455"), "{},x,y"),
        "may be a judge",
        "--unit Juge",
        {"x": 10, "y": 0},
    ),
    "a legend in a note": (
        grid("Rank").replace("\n", ",Notes\n")
        + POINTS.replace("\n", ",NB 3 = best\n", 1).replace("3\n", "3,ok\n"),
        "the legend",
        "--best high",
        TEA,
    ),
    "unknown labels": (grid("Rank") + POINTS.replace("1", "1 (meh)"), "the label", "--best high", TEA),
    "ties for last place": (
        "x,y,z\n1,2,3\n1,3,3\n2,1,3\n",
        "ties",
        "--best 1",
        {"x": 2.5, "y": 1.75, "z": 0.25},
    ),
    "a sum beside the judges": (
        "drink,Ann,Bob,Cy,Di,Against\nTea,1,1,3,1,6\nMilk,2,2,1,3,8\nJuice,3,3,2,2,10\n",
        "may be the rows",
        "drink,Ann,Bob,Cy,Di --best 1",
        TEA,
    ),
    "a few addresses": (
        "IP Address,1st,2nd\n" + "10.0.0.1,x,y\n10.0.0.2,x,y\n" * 5,
        "may be a judge",
        "--unit 'IP Address'",
        {"x": 10, "y": 0},
    ),
    "arrow keys": (
        "img_left,img_right,response\n" + "x,y,arrowleft\ny,x,ArrowRight\ny,x,arrowleft\nx,y,tie\n",
        "winner's",
        "--layout pairs",
        XY,
    ),
    "first out": ("1st out,2nd out,3rd out\n" + BACKWARDS, "'out'", "--best last", TEA),
    "a key with an unknown word": (
        "ranking_ascending\n" + BACKWARDS.replace(",", ";"),
        "worst comes first",
        "--best last",
        TEA,
    ),
    "a constant": (
        "ranking,order\n" + each(BACKWARDS.replace(",", ";"), "{},worst_to_best"),
        "throughout",
        "--best last",
        TEA,
    ),
    "a benchmark": (
        "Model,Average,ARC,MMLU,GSM,Code\nTea,70,71.5,80%,50,9\nMilk,60,61.0,70%,70,7\nJuice,50,51.2,60%,60,8\n",
        "may be the rows",
        "--layout by-judge",
        TEA,
    ),
    "a column for each judge": (
        "drink,Ann,Bob,Cy,Di\nTea,1,1,3,1\nMilk,2,2,1,3\nJuice,3,3,2,2\n",
        "may be the rows",
        "--best 1",
        TEA,
    ),
    "a second verdict with swapped sides": (
        "model_a,model_b,verdict_1,verdict_2\nx,y,A>B,B>A\ny,x,B>A,A>>B\nx,y,B>A,A>B\nx,y,A>B,A>B\n",
        "swapped",
        "--layout both-orders",
        XY,
    ),
    "signed grades": (
        "model_1,model_2,preference\nx,y,-3\ny,x,2\nx,y,1\nx,y,0\n",
        "which side",
        "--best low",
        XY,
    ),
    "a scale of five": (
        "system_a,system_b,rating\nx,y,1\ny,x,5\nx,y,4\nx,y,3\nx,y,2\n",
        "which side",
        "--best low",
        {"x": 3.5, "y": 1.5},
    ),
    "a leaderboard with a rank and makers": (
        "Rank,Model,Maker,ARC,MMLU,GSM,Code\n1,Tea,P,71,80,50,19\n2,Milk,P,61,70,70,17\n3,Juice,Q,51,60,60,18\n",
        "may be the rows",
        "--layout by-judge",
        TEA,
    ),
    "times": ("race,runner,time\n" + long("r{0},{1},7{2}.5"), "does not say", "--best low", TEA),
    "a flag that is off": (
        "best_first,ranking\n" + each(BACKWARDS.replace(",", ">"), "false,{}"),
        "throughout",
        "--best last",
        TEA,
    ),
    "a note on every row": (
        "judge,item,rank,notes\n" + long("J{0},{1},{2},higher is better", POINTS),
        "throughout",
        "--best high",
        TEA,
    ),
    "choices to eliminate": (
        "Eliminate: 1st choice,Eliminate: 2nd choice,Eliminate: 3rd choice\n" + BACKWARDS,
        "'eliminate'",
        "--best last",
        TEA,
    ),
    "a verdict with unknown words": (
        "left,right,selected_as_funnier\nx,y,left\ny,x,right\ny,x,left\nx,y,tie\n",
        "worse item",
        "--layout pairs",
        XY,
    ),
    "a name twice": (
        "1st,2nd,3rd,4th\n" + NAMES.replace("Milk,Juice,Tea", "Milk,Juice,Milk,Tea"),
        "twice",
        "--repeats first",
        TEA,
    ),
    "copied rows": (
        "timestamp,1st,2nd\n" + "10:01,x,y\n10:02,y,x\n10:03,x,y\n" * 4,
        "copies",
        "--unit timestamp",
        {"x": 8, "y": 4},
    ),
    "unknown titles": (
        "links,mitte,rechts\n" + BACKWARDS * 2,
        "do not say which is best",
        "+--best last",
        {k: 2 * v for k, v in TEA.items()},
    ),
    "two ranks": (
        "judge,item,position,ranking\n" + long("J{0},{1},{3},{2}"),
        "more than one way",
        "1-2,4",
        TEA,
    ),
    "scores": ("judge,item,score\n" + long("J{0},{1},{2}", POINTS), "ratings", "--best high", TEA),
    "stars": (
        "id,x,y,z\n1,3,2,1\n2,3,3,1\n",
        "largest number",
        "--best high",
        {"x": 1.75, "y": 1.25, "z": 0},
    ),
    "the question says 3 is best": (
        ",".join(f"Rank (3 = best) [{item}]" for item in TEA) + "\n" + POINTS,
        "1 is not the best",
        "--best high",
        TEA,
    ),
    "a title says so": ("3 = best\nTea,Milk,Juice\n" + POINTS, "worst comes first", "--best high", TEA),
    "from 0": (
        "Tea,Milk,Juice\n" + RANKS.translate(str.maketrans("123", "012")),
        "could mean first",
        "--best low",
        TEA,
    ),
    "weights": ("rank1,rank2,weight\nx,y,35\ny,x,3\n", "survey weight", "--ignore", {"x": 1, "y": 1}),
    "a count with no known title": (
        "Anzahl,1st,2nd\n35,x,y\n3,y,x\n",
        "could change",
        "--count",
        {"x": 35, "y": 3},
    ),
    "numbers under rank1": (
        "rank1,rank2\n2,1\n2,1\n",
        "items or ranks",
        "--layout wide --columns rank1,rank2 --best first",
        {"2": 2, "1": 0},
    ),
    "0 and 1": (
        "left,right,winner\nx,y,0\nx,y,0\ny,x,1\nx,y,1\n",
        "which side",
        "--best low",
        {"x": 3, "y": 1},
    ),
    "goals": (
        "home,away,home_score,away_score\nx,y,2,0\ny,x,0,1\ny,x,3,1\nx,y,0,0\n",
        "ratings",
        "--best high",
        XY,
    ),
    "the favourite gets a 3": (
        ",".join(f"Give your favourite a 3 [{item}]" for item in TEA) + "\n" + POINTS,
        "1 is not the best",
        "--best high",
        TEA,
    ),
    "the favourite goes last": (
        "ID,Rank with your favourite at the bottom\n" + each(BACKWARDS.replace(",", ";"), "{id},{};"),
        "worst comes first",
        "--best last",
        TEA,
    ),
    "a preference": (
        "user_id,item,preference\n" + long("{0},{1},{2}", POINTS),
        "ratings",
        "--best high",
        TEA,
    ),
    "a response beside a position": (
        "subject,item,position,response\n" + long("{0},{1},{3},{2}"),
        "'response' could change",
        "+--layout long --columns subject,item,response --ignore position",
        TEA,
    ),
    "a code for a blank": (
        "x,y,z\n1,2,9\n9,2,1\n2,9,1\n",
        "may be a code",
        "--blank",
        {"x": 1, "y": 0, "z": 2},
    ),
    "an unknown judge": (
        "Kind,set,item,rank\n"
        + each("K,1,x,1 K,1,y,2 K,2,x,1 K,2,y,2 L,1,x,2 L,1,y,1 L,2,x,1 L,2,y,2".replace(" ", "\n"), "{}"),
        "may be a judge",
        "--unit Kind",
        {"x": 3, "y": 1},
    ),
    "a judge in French": (
        "Juge,1st,2nd\n" + each("\n".join("ABCDEABCDE"), "{}.,x,y"),
        "may be a judge",
        "--unit Juge",
        {"x": 10, "y": 0},
    ),
    "best and worst in German": (
        "variety_a,variety_b,variety_c,schlecht,gut\n" + each("C,A\nC,A\nA,B\nB,A", "Tea,Milk,Juice,{}"),
        "which picks the best",
        "+--columns 1-3,gut,schlecht",
        TEA,
    ),
    "a count called Number": (
        "Number,1st,2nd\n35,x,y\n3,y,x\n",
        "could change",
        "--count",
        {"x": 35, "y": 3},
    ),
    "a count with a long title": (
        "How many chose this order?,1st,2nd\n35,x,y\n3,y,x\n",
        "could change",
        "--count",
        {"x": 35, "y": 3},
    ),
    "two questions": (
        "A [x],A [y],B [x],B [y]\n1,2,2,1\n",
        "more than one way",
        "+--columns 3-4",
        {"y": 1, "x": 0},
    ),
    "crossed units": (
        "judge,prompt,winner,loser\nJ,p,x,y\nJ,q,x,y\nK,p,x,y\nK,q,y,x\n",
        "only one can be the unit",
        "--unit judge",
        {"x": 3, "y": 1},
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", ASKED)
def test_refused_with_one_draft_that_can_be_pasted(cli, saved, name):
    text, cause, true, right = ASKED[name]
    refusal = cli("rank --k 1 --format json", saved(text))
    assert refusal.refused(cause)
    (draft,) = [line for line in refusal.err.splitlines() if line.startswith("  bordatheory rank")]
    run = cli("", *shlex.split(draft)[1:])
    assert run.status == 0
    if true.startswith("+"):
        run = cli("", *shlex.split(draft.split(" --ignore")[0])[1:], *shlex.split(true[1:]))
    else:
        assert true in draft
    assert {row["item"]: Fraction(row["total"]) for row in run.rows} == right


def test_bad_rows_are_set_aside_only_on_request_and_counted(cli, saved):
    path = saved("rank1,rank2,rank3\nAsh,Ash,Yew\nElm,Oak,Ash\n")
    assert cli("rank --k 1", path).refused("--skip-bad-rows")
    run = cli("rank --k 1 --skip-bad-rows --format json", path)
    assert ([row["item"] for row in run.rows], run.json["set_aside"]) == (["Elm", "Oak", "Ash"], 1)
    assert cli("rank --k 1 --skip-bad-rows", saved("1st,2nd\nx,x\ny,y\nx,y\n")).refused("at most half")


def test_a_bad_row_takes_its_whole_ranking_with_it(saved):
    text = "judge,item,rank\n" + long("J{0},{1},{2}").replace("J2,Milk,1", "J2,Milk,oops")
    rankings = read_rankings(saved(text), skip_bad_rows=True)
    assert (len(rankings), rankings.set_aside) == (3, {"that could not be read": 3})


def test_the_result_says_how_the_file_was_read(saved):
    verdict = rank(saved("id,lost,won\n1,y,x\n"), 1)
    assert verdict.reading == {
        "layout": "pairs",
        "columns": {"items": ["won", "lost"], "ignored": ["id"]},
        "best": "first",
        "blanks": [],
    }
    assert verdict.first_ranking == ["x", "y"]
    assert "pairs layout" in verdict.summary
    assert "as read: x > y" in verdict.summary


def test_missing_items_are_read_only_as_the_layout_or_the_file_says(saved):
    cycle = "x,y\ny,z\nz,x\n" * 9
    with pytest.raises(InputError, match="suggests unseen, but"):
        rank(saved("1st,2nd\n" + cycle), 1)
    with pytest.raises(InputError, match="suggests last"):
        rank(saved("1st,2nd\n" + "x,y\nx,z\n" * 50), 1)
    assert rank(saved("winner,loser\n" + cycle), 1).unranked == "unseen"
    with pytest.raises(InputError, match="does not fit this layout"):
        rank(saved("winner,loser\n" + cycle), 1, unranked="last")
    stated = saved("1st,2nd,unranked\n" + each(cycle, "{},last"))
    assert (rank(stated, 1).unranked, rank(stated, 1, unranked="unseen").unranked) == ("last", "unseen")


def test_own_codes_are_blank_among_the_answers_only(saved):
    assert read_rankings(
        saved("Lauf,item,rank\n8,x,1\n8,y,2\n9,x,9\n9,y,1\n9,z,2\n"), blank=9, layout="long", columns="1-3"
    ).as_lists() == [["x", "y"], ["y", "z"]]
    assert read_rankings(saved("ballot\nx > k.A. > y\ny > x\n"), blank="k.A.").first == ["x", "y"]


@pytest.mark.parametrize("name", [*READ, *ASKED])
def test_a_saved_reading_gives_the_same_rankings_with_no_vocabulary(saved, tmp_path, monkeypatch, name):
    path, reading = saved((READ | ASKED)[name][0]), tmp_path / "reading.json"
    try:
        first = read_rankings(path, save_reading=reading)
    except DraftError as error:
        first = read_rankings(path, save_reading=reading, **error.options)
    for module in (titles, words):
        for key, value in vars(module).items():
            if callable(value) and value.__module__ == module.__name__:
                monkeypatch.setattr(module, key, None)
    again = read_rankings(path, reading=reading)
    assert (again.as_lists(), again.observations) == (first.as_lists(), first.observations)
    assert (again.unranked, again.set_aside) == (first.unranked, first.set_aside)
