"""Tables and options that are refused, each with its cause."""

import pytest

from bordatheory import InputError, rank, read_rankings


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ("# DATA TYPE: cat\n# NUMBER ALTERNATIVES: 2\n9: {2},{1}\n", "f.soi", "cat holds no rankings"),
        ("respondent,Green tea,Oolong\n", "f.csv", "no rankings"),
        ('1st,2nd,3rd\n"A,B,C\nB,A,C\nC,"A,B\nA,B,C\n', "f.csv", "line 2: a stray quotation mark"),
        ('1st,2nd,3rd\n"A,B,C\nB,A,C\nC",A,B\nA,B,C\n', "f.csv", "line 2: .* holds several rows"),
        ("1st,2nd\nA,B\nA=B,C\n", "f.csv", "line 3: 'A=B' holds several items"),
        ("1st,2nd\nA,B\nSmith,Ann,B\n", "f.csv", "line 3: there are more cells"),
        ("count,1st,2nd\n2,A,B\n1.5,B,A\n", "f.csv", "line 3: '1.5' under 'count' is no count"),
        (
            "a,b,c,best,worst\nx,y,z,A,C\nx,y,z,B,B\n",
            "f.csv",
            "line 3: 'B' under 'worst' is the best as well",
        ),
        ("a,b,winner_a,winner_b\nx,y,1,0\nx,y,1,1\n", "f.csv", "line 3: more than one outcome"),
        ("player1,player2,winner\n1,2,1\n2,1,1\n2,1,2\n", "f.csv", "an item or a side"),
        ("judge,1st,2nd\nJ,x,y\n,x,y\n,x,y\nK,y,x\n", "f.csv", "--unit ranking"),
        ("order,1st,2nd\nbest first,x,y\nworst first,y,x\n", "f.csv", "no one end is best"),
        ("1st,2nd,unranked\nx,y,last\ny,z,unseen\n", "f.csv", "throughout"),
        ("drink,Ann,Bob\nTea,1,2\nMilk,2,3\nJuice,3,1\nCola,4,4\n", "f.csv", "--layout by-judge"),
        ('{"a": 1}\n{"a": \n', "f.jsonl", "line 2 is not JSON"),
        ("no workbook", "f.xlsx", "no workbook"),
        ("1st,2nd\n\0\1\2,\0\n", "f.csv", "not text"),
    ],
)
def test_refused_with_the_cause(saved, text, name, cause):
    with pytest.raises(InputError, match=cause):
        read_rankings(saved(text, name))


@pytest.mark.parametrize("option", ["--best high", "--count 1", "--unit judge"])
def test_an_option_that_cannot_apply_is_refused(cli, saved, option):
    assert cli(f"rank --k 1 {option}", saved("# NUMBER ALTERNATIVES: 2\n1: 1,2\n", "f.soc")).refused(
        "for tables"
    )


def test_naming_the_columns_does_not_drop_a_count(saved):
    with pytest.raises(InputError, match="--count n"):
        rank(saved("n,p,q\n500,x,y\n9,y,x\n"), 1, layout="wide", columns="p,q")


def test_a_long_title_among_items_is_not_taken_for_another_question(saved):
    with pytest.raises(InputError, match="'The third tea of all' could change"):
        read_rankings(saved("x,y,The third tea of all\n" + "1,2,1\n2,1,1\n1,2,40\n" * 3))


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("x,y\n1,2\n2,1\n1,2\n1,7\n", {"layout": "matrix", "best": 1}, "line 5: '7' under 'y' is too large"),
        ("x,y\n1,2\n2,1\n1,soon\n", {"best": "high"}, "line 4: 'soon' under 'y' is no number"),
        ("x,x,y\n1,2,3\n", {}, "names the item 'x' twice"),
        (
            "p,n,item,rank\n1,5,x,1\n1,6,y,2\n",
            {"layout": "long", "columns": "p,item,rank", "count": "n"},
            "line 3: '6' under 'n' differs",
        ),
        (
            "set,item,mark\n1,x,1\n1,y,7\n",
            {"layout": "maxdiff", "columns": "1-3"},
            "line 3: '7' under 'mark' is no mark",
        ),
        (
            "left,right,winner\n" + "x,y,0\ny,x,7\n" + "y,x,1\n" * 400,
            {"best": "high"},
            "line 3: '7' under 'winner' is no result",
        ),
        ("winner,loser,draw\n" + "x,y,0\n" * 999 + "x,y,2\n", {}, "'2' under 'draw' is no flag"),
        ("left,right,winner\nx,y,left\n", {"best": "high"}, "--best high does not fit"),
        ("1st,2nd\nx,y\n", {"best": "top"}, "best must be one of"),
        ("1st,2nd\nx,y\n", {"columns": "1,2", "ignore": "2"}, "and so does --ignore"),
        ("1st,2nd,n,n\nx,y,1,2\n", {"count": "n"}, "2 columns are called 'n'"),
        ("1st,2nd\nx,y\n", {"sheet": "data"}, "--sheet is for a workbook"),
    ],
)
def test_a_cell_or_an_option_that_does_not_fit_is_named(saved, text, options, cause):
    with pytest.raises(InputError, match=cause):
        read_rankings(saved(text), **options)
