"""Every named formula: the paper's, ours, and the second paper's."""

import difflib

from bordatheory.errors import InputError
from bordatheory.model.formula import Formula
from bordatheory.output.layout import Layout
from bordatheory.output.table import Row, Table
from bordatheory.paper import formulas as paper
from bordatheory.paper import packing, refinements
from bordatheory.sequential import formulas as sequential
from bordatheory.sharp import formulas as sharp

FORMULAS: dict[str, Formula] = {
    name: entry
    for module in (paper, packing, refinements, sharp, sequential)
    for name, entry in module.FORMULAS.items()
}


class FormulaRow(Row):
    name: str
    source: str
    meaning: str
    printed: str
    expression: str
    latex: str
    typeset: str
    uses: list[str]
    hypotheses: list[str]


def formula(name: str) -> Formula:
    """The formula of that name; `theorem-1` and `theorem_1` are the same."""
    key = name.strip().lower().replace("-", "_")
    if key not in FORMULAS:
        close = difflib.get_close_matches(key, FORMULAS) or FORMULAS
        raise InputError(f"unknown formula {name!r}; try {', '.join(close)}")
    return FORMULAS[key]


def _row(entry: Formula) -> FormulaRow:
    return FormulaRow(
        name=entry.name,
        source=entry.source,
        meaning=entry.meaning,
        printed=str(entry.printed),
        expression=str(entry.expression),
        latex=entry.latex,
        typeset=f"${entry.notation} = {entry.latex}$",
        uses=list(entry.parts),
        hypotheses=[hypothesis.text for hypothesis in entry.hypotheses],
    )


def formulas(name: str | None = None, typeset: bool = False) -> Table[FormulaRow]:
    """All formulas, or the named one. With `typeset`, readers see mathematics in place of sympy's text."""
    rows = [_row(entry) for entry in ([formula(name)] if name else FORMULAS.values())]
    if typeset:
        columns = ["name", "source", "typeset", "hypotheses"]
    elif name:
        columns = [key for key, value in rows[0].items() if value and key != "typeset"]
    else:
        columns = ["name", "source", "meaning"]
    return Table(rows, "Formulas" if name is None else "Formula", Layout(columns, typeset=["typeset"]))
