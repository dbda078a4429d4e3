import csv
import io
import json
from fractions import Fraction

import pytest

from bordatheory.errors import InputError
from bordatheory.figures.canvas import new_figure, save_figure
from bordatheory.numerics.enclosure import Enclosure, Side
from bordatheory.output.files import replacing
from bordatheory.output.layout import Layout
from bordatheory.output.mathematics import math_as_text
from bordatheory.output.table import Table

NAMES = ["=1+1", "<b>bold</b>", r"50% \input{x} & $y_1$", "a|b *c*", "[x](y)", "\x1b[2Jwipe", "007"]
HOSTILE = Table([{"item": name, "total": Fraction(-1, 3)} for name in NAMES], "<i>", summary="<script>")


def test_text_stays_text_in_csv():
    rows = list(csv.DictReader(io.StringIO(HOSTILE.render("csv"))))
    assert [row["item"] for row in rows] == ["'=1+1", *NAMES[1:]]
    assert rows[0]["total"] == "-1/3"


def test_text_stays_text_in_the_other_formats():
    assert [row["item"] for row in json.loads(HOSTILE.render("json"))["rows"]] == NAMES
    assert not any(tag in HOSTILE.render("html") for tag in ("<b>", "<i>", "<script>"))
    assert r"50\% {\textbackslash}input\{x\} \& \$y\_1\$" in HOSTILE.render("latex")
    assert r"{}[x](y)" in HOSTILE.render("latex")
    assert all(text in HOSTILE.render("markdown") for text in (r"a\|b \*c\*", r"\<b\>", r"[x\](y)", "007"))
    assert "\x1b" not in HOSTILE.render("table")


def test_json_keeps_counts_and_rationals_past_pythons_digit_limit():
    table = Table([{"count": 3, "rho": Fraction(10**5000 + 1), "none": None}], "")
    assert json.loads(table.render("json"))["rows"] == [{"count": 3, "rho": f"1{'0' * 4999}1", "none": None}]
    assert "≈1e+5000" in table.render()


@pytest.mark.parametrize("format", ["table", "markdown", "latex", "html"])
def test_short_forms_round_bounds_to_the_safe_side(format):
    third = Fraction(1, 3)
    row = {"upper": Enclosure.exactly(third, Side.UP), "lower": Enclosure.exactly(2 * third, Side.DOWN)}
    text = Table([row], "").render(format)
    assert "0.333334" in text
    assert "0.666666" in text


def test_a_wide_table_fits_the_terminal_and_loses_nothing(monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    rows = [
        {"n": n, "k": 3, **{f"column{i}": 1000 * n + i for i in range(12)}, "why": "a reason"} for n in (1, 2)
    ]
    text = Table(rows, "Title", Layout(inputs=["n", "k"], footnotes=["why"])).render()
    assert max(map(len, text.splitlines())) <= 60
    assert all(str(1000 * n + i) in text for n in (1, 2) for i in range(12))
    assert text.startswith("Title: k = 3")
    assert text.count("a reason") == 1


def test_mathematics_keeps_its_brackets_in_a_terminal():
    assert math_as_text(r"\frac{a+b}{c} \le n^{-\alpha^2/4} \binom{n}{m}") == "(a+b)/c ≤ n^{-α^2/4} C(n, m)"


def test_an_unknown_format_is_refused():
    with pytest.raises(InputError, match="unknown format"):
        HOSTILE.render("xml")


def test_an_interrupted_write_leaves_the_earlier_file(tmp_path):
    target = tmp_path / "table.csv"
    target.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), replacing(target) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("suffix", [".pdf", ".png", ".svg"])
def test_a_figure_has_the_same_bytes_every_time(tmp_path, monkeypatch, suffix):
    for day in ("0", "86400"):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", day)
        figure, (panel,) = new_figure()
        panel.plot([1, 2], [3, 4])
        save_figure(figure, tmp_path / f"{day}{suffix}")
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 1


def test_a_long_or_wide_latex_table_is_split_and_loses_nothing():
    rows = [{"row": row, **{f"c{c}": 10**9 + 100 * row + c + 1 for c in range(12)}} for row in range(50)]
    text = Table(rows, "Big").render("latex")
    assert text.count(r"\begin{tabular}") == 2 * text.count(r"\begin{table}") > 4
    assert all(text.count(f"${row[f'c{c}']}$") == 1 for row in rows for c in range(12))
