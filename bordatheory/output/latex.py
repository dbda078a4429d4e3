"""A table to paste into an article. It needs no package, or amsmath where it holds formulas."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from bordatheory.errors import InputError
from bordatheory.output.cells import printable
from bordatheory.output.layout import Column, Sheet
from bordatheory.output.mathematics import typeset

NOTATION = {
    **{letter: letter for letter in "nmkprqgh"},
    **{letter: "\\" + letter for letter in ("alpha", "beta", "gamma", "delta", "theta", "rho")},
    "alpha_bar": r"\bar\alpha",
    "alpha_lower": r"\alpha_{\mathrm{lower}}",
    "alpha_upper": r"\alpha_{\mathrm{upper}}",
    "nu1": r"\nu_1",
    "nu2": r"\nu_2",
    "p0": "p_0",
}
# Characters that the encoder lacks, or writes with a command from a package.
_SYMBOLS = {
    **{ord("₀") + digit: rf"\ensuremath{{_{digit}}}" for digit in range(10)},
    ord("ᾱ"): r"\ensuremath{\bar\alpha}",
    ord("√"): r"\ensuremath{\surd}",
    ord('"'): "''",
    ord("|"): r"\textbar{}",
}
_SCIENTIFIC = re.compile(r"(.+)e\+?(-?)0*(\d+)")
_MARKUP = re.compile(r"\\(?:frac|left|right|text|ensuremath)|(?<=\\)[a-z]+|[{}$^_]")
_TEXT_WIDTH_IN_CHARACTERS = 72
_PROSE_LENGTH = 30
# How many times as much fits on a line in the two smaller sizes.
_SMALL, _SMALLEST = 1.12, 1.35
# One column of the article class with the option twocolumn.
_COLUMN_POINTS = 229
# The text of that class without the option. With it, both columns together are wider still.
_TEXT_POINTS = 345
_NARROW_GAP = 2
_USUAL_GAP = 6
_LINES_ON_A_PAGE = 36
_BREAK = r"\\"


@cache
def _encoder() -> Any:
    from pylatexenc.latexencode import RULE_DICT, UnicodeToLatexConversionRule, UnicodeToLatexEncoder

    rules = [UnicodeToLatexConversionRule(RULE_DICT, _SYMBOLS), "defaults"]
    return UnicodeToLatexEncoder(conversion_rules=rules, unknown_char_warning=False)


def escape_latex(text: str) -> str:
    """The text with nothing left that LaTeX would act on."""
    escaped: str = _encoder().unicode_to_latex(re.sub(r"\s+", " ", printable(text)))
    # After `\\`, a leading bracket or star would be read as that command's argument.
    return "{}" + escaped if escaped.startswith(("[", "*")) else escaped


def read_label(label: str) -> str:
    """The label. Raises InputError if LaTeX could misread it."""
    if not re.fullmatch(r"[\w:./+-]*", label, re.ASCII):
        raise InputError(f"a label may hold only letters, digits and : . / + - _, not {label!r}")
    return label


def label_command(label: str) -> str:
    """The LaTeX that sets this label, if there is one."""
    return rf"\label{{{label}}}" if label else ""


def _short(text: str) -> str:
    """1000000 as 1e6."""
    return re.sub(r"^([1-9])(0{6,})$", lambda found: f"{found[1]}e{len(found[2])}", text)


def _number(text: str) -> str:
    if scientific := _SCIENTIFIC.fullmatch(_short(text)):
        text = rf"{scientific[1]} \times 10^{{{scientific[2]}{scientific[3]}}}".removeprefix(r"1 \times ")
    return "$" + text.replace("≈", r"\approx ") + "$"


def _heading(key: str) -> str:
    return f"${NOTATION[key]}$" if key in NOTATION else escape_latex(key.replace("_", " "))


def _cell(column: Column, text: str) -> str:
    if not text:
        return "--"
    if column.typeset:
        return typeset(text, escape_latex, (r"$\displaystyle {}$" if column.has_formulas else "${}$").format)
    return _number(text) if column.numeric else escape_latex(text)


def _stacked_heading(key: str) -> str:
    words = [] if key in NOTATION else key.split("_")
    return rf"\shortstack{{\strut {_BREAK.join(map(escape_latex, words))}}}" if words[1:] else _heading(key)


def _characters(column: Column, cell: str) -> int:
    """A formula prints shorter than its source."""
    return len(_MARKUP.sub("", cell) if column.has_formulas else cell)


def _length(column: Column) -> int:
    """About how many characters wide the column is, before any wrapping."""
    heading = min(len(column.key), 6) if column.key in NOTATION else max(map(len, column.key.split("_")))
    return max(
        [
            heading,
            *(_characters(column, cell) + 3 * (column.numeric and "e" in cell) for cell in column.cells),
        ]
    )


def _points(columns: Sequence[Column]) -> float:
    """At least the width in the narrow style, from the widths of Computer Modern at 8 pt."""

    def width(text: str, is_number: bool) -> float:
        thin = sum(map(text.count, ".,[]ilt"))
        return 4.3 * (len(text) + 0.6 * sum(map(text.count, "mw-≈")) - 0.4 * thin) + (
            14 if is_number and "e" in text else 0
        )

    def widest(column: Column) -> float:
        heading = ["m"] if len(NOTATION.get(column.key, "_" * 11)) < 11 else column.key.split("_")
        return max(
            [
                *(width(word, False) for word in heading),
                *(width(cell, column.numeric) for cell in map(_short, set(column.cells))),
            ]
        )

    return sum(widest(column) + 2 * _NARROW_GAP for column in columns)


def _is_prose(column: Column) -> bool:
    return not column.numeric and _length(column) > _PROSE_LENGTH


def _span(columns: Sequence[Column]) -> float:
    """As a share of the text's width, at the normal size."""
    return sum(min(_length(column), _PROSE_LENGTH) + 2 for column in columns) / _TEXT_WIDTH_IN_CHARACTERS


def _prose_shares(columns: Sequence[Column]) -> dict[str, float]:
    """The share of the line for each column that wraps. A formula cannot break, so it gets more."""
    weights = {column.key: 5 if column.typeset else 1 for column in columns if _is_prose(column)}
    fixed = _span([column for column in columns if column.key not in weights]) / min(
        max(_span(columns), 1), _SMALLEST
    )
    return {key: max(0.15, (0.9 - fixed) * weight / sum(weights.values())) for key, weight in weights.items()}


def _size(columns: Sequence[Column]) -> str:
    if _span(columns) <= 1:
        return ""
    return (r"\footnotesize" if _span(columns) <= _SMALL else r"\scriptsize") + r"\setlength{\tabcolsep}{3pt}"


def _narrow_size(blocks: Sequence[Sequence[Column]], room: int) -> str:
    """The columns share what room is left."""
    spare = min((room - _points(columns)) / (2 * len(columns) or 1) for columns in blocks)
    gap = min(_USUAL_GAP, _NARROW_GAP + max(0, math.floor(spare)))
    return rf"\footnotesize\setlength{{\tabcolsep}}{{{gap}pt}}"


def _row_end(columns: Sequence[Column], command: str) -> str:
    """Tall fractions would touch those of the next row."""
    return command + r"\noalign{\smallskip}" if any(column.has_formulas for column in columns) else command


def _tabular(columns: Sequence[Column], rows: Sequence[int]) -> list[str]:
    shares = _prose_shares(columns)
    types = "".join(
        rf"p{{{shares[column.key]:.2f}\linewidth}}"
        if column.key in shares
        else "r"
        if column.numeric
        else "l"
        for column in columns
    )
    return [
        rf"\begin{{tabular}}{{{types}}}",
        r"\hline",
        " & ".join(_stacked_heading(column.key) for column in columns) + r" \\",
        _row_end(columns, r"\hline"),
        *(
            " & ".join(_cell(column, column.cells[row]) for column in columns)
            + " "
            + _row_end(columns, _BREAK)
            for row in rows
        ),
        r"\hline",
        r"\end{tabular}",
    ]


def _record(columns: Sequence[Column]) -> list[str]:
    """A single row, with a line for each key."""
    longest = max(len(column.key) for column in columns)
    width = rf"\dimexpr\linewidth-{0.55 * longest:.1f}em-4\tabcolsep"
    if not any(map(_is_prose, columns)):
        kind, ragged, end = "r" if all(column.numeric for column in columns) else "l", "", _BREAK
    else:
        kind, ragged, end = f"p{{{width}}}", r"\raggedright ", r"\tabularnewline"
    lines = (
        f"{_heading(column.key)} & {ragged}{_cell(column, column.cells[0])} {_row_end([column], end)}"
        for column in columns
    )
    return [
        rf"\begin{{tabular}}{{l{kind}}}",
        _row_end(columns[:1], r"\hline"),
        *lines,
        r"\hline",
        r"\end{tabular}",
    ]


def _arrangement(sheet: Sheet) -> tuple[list[list[Column]], str, str]:
    """The blocks of columns, the commands that size them, and the kind of float."""
    if not sheet.is_narrow or any(map(_is_prose, sheet.columns)):
        blocks = list(sheet.blocks(lambda columns: _span(columns) <= _SMALLEST))
        return blocks, _size(max(blocks, key=_span)), "table"
    # Rather than be split, a table takes both columns of the page.
    room = _COLUMN_POINTS if _points(sheet.columns) <= _COLUMN_POINTS else _TEXT_POINTS
    blocks = list(sheet.blocks(lambda columns: _points(columns) <= room))
    return blocks, _narrow_size(blocks, room), "table" if room == _COLUMN_POINTS else "table*"


def _pages(blocks: Sequence[Sequence[Column]], height: int) -> list[list[int]]:
    """The rows of each float. LaTeX would let the end of a longer one run off the page."""

    def lines(row: int, columns: Sequence[Column], shares: dict[str, float]) -> int:
        wrapped = (
            _characters(c, c.cells[row]) / (shares[c.key] * _TEXT_WIDTH_IN_CHARACTERS)
            for c in columns
            if c.key in shares
        )
        return math.ceil(max([1, *wrapped])) + any(column.has_formulas for column in columns)

    shares, pages, used = [_prose_shares(columns) for columns in blocks], [list[int]()], 0
    for row in range(height):
        needed = sum(lines(row, *block) for block in zip(blocks, shares, strict=True))
        if used + needed > _LINES_ON_A_PAGE - 3 * len(blocks) and pages[-1]:
            pages.append([])
            used = 0
        pages[-1].append(row)
        used += needed
    return pages


def as_latex(sheet: Sheet) -> str:
    """The sheet as one or more LaTeX tables."""
    shared = ", ".join(
        f"{_heading(column.key)} = {_cell(replace(column, numeric=False, has_formulas=False), column.cells[0])}"
        for column in sheet.shared
    )
    caption = escape_latex(sheet.title) + (f": {shared}" if shared else "")
    remarks = [escape_latex(text) for text in (*sheet.summary.splitlines(), *sheet.footnotes) if text]
    blocks, size, environment = _arrangement(sheet)
    if is_record := sheet.height == 1 and (
        len(blocks) > 1 or environment != "table" or any(map(_is_prose, sheet.columns))
    ):
        size, environment = r"\small", "table"
    pages, lines = _pages(blocks, sheet.height), []
    for number, rows in enumerate(pages, start=1):
        is_last = number == len(pages)
        lines += [rf"\begin{{{environment}}}[htbp]", r"\centering\renewcommand{\arraystretch}{1.1}" + size]
        part = f" (part {number} of {len(pages)})" if len(pages) > 1 else ""
        lines.append(rf"\caption{{{caption}{part}.}}")
        if number == 1 and sheet.label:
            lines.append(label_command(sheet.label))
        tabulars = [_record(sheet.columns)] if is_record else [_tabular(columns, rows) for columns in blocks]
        lines.append("\n\\par\\medskip\n".join(map("\n".join, tabulars)))
        lines += [rf"\par\smallskip{{\footnotesize {remark}}}" for remark in remarks if is_last]
        lines.append(rf"\end{{{environment}}}")
        if not is_last:  # LaTeX holds back only a few floats at a time.
            lines.append(r"\clearpage")
    return "\n".join([*lines, ""])
