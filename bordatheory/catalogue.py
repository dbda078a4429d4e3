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
    """A named formula, to evaluate or to work with in sympy.

    Args:
        name: As `formulas` lists it; `theorem-1` and `theorem_1` are the same.

    >>> import bordatheory as bt
    >>> bt.formula("rho")(n=10, m=4)
    Fraction(84, 1)
    """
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
    """A table of the formulas, with their sources and hypotheses.

    Args:
        name: One formula; all by default.
        typeset: Whether readers see mathematics in place of sympy's text.

    >>> import bordatheory as bt
    >>> bt.formulas("rho")[0].expression
    'binomial(n - 1, m - 1)'
    """
    rows = [_row(entry) for entry in ([formula(name)] if name else FORMULAS.values())]
    if typeset:
        columns = ["name", "source", "typeset", "hypotheses"]
    elif name:
        columns = [key for key, value in rows[0].items() if value and key != "typeset"]
    else:
        columns = ["name", "source", "meaning"]
    return Table(rows, "Formulas" if name is None else "Formula", Layout(columns, typeset=["typeset"]))
