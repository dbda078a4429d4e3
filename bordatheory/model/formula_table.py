"""Formulas for a reader: as a table or, in LaTeX, as equations."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import sympy

from bordatheory.algebra.printing import condition_text, sympy_text
from bordatheory.model.formula import Formula, parameter_named
from bordatheory.model.point import Point
from bordatheory.model.symbolic_rule import SymbolicRule, read_rule
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.numerics.reading import Number
from bordatheory.output.cells import printable
from bordatheory.output.latex import escape_latex, label_command, read_label
from bordatheory.output.layout import Layout
from bordatheory.output.table import Row, Table


class FormulaRow(Row):
    """A formula in each of its written forms."""

    name: str
    source: str
    meaning: str
    given: dict[str, str]
    printed: str
    expression: str
    cases: list[str]
    """Where the result is a Piecewise: each value, with its condition."""
    value: Enclosure | None
    """Where the result is a number."""
    latex: str
    typeset: str
    uses: list[str]
    hypotheses: list[str]
    remarks: list[str]


def _row(entry: Formula) -> FormulaRow:
    whole = entry.expression
    branches = whole.args if entry.context is not None and isinstance(whole, sympy.Piecewise) else ()
    return FormulaRow(
        name=entry.name,
        source=entry.source,
        meaning=entry.meaning,
        given={
            name: value if isinstance(value, str) else sympy_text(value)
            for name, value in entry.fixed.items()
        },
        printed=sympy_text(entry.printed),
        expression=sympy_text(whole),
        cases=[f"{sympy_text(value)}   if {condition_text(when)}" for value, when in branches],
        value=Point().real(entry) if whole.is_number and whole.is_finite else None,
        latex=entry.latex,
        typeset=f"${entry.notation} = {entry.latex}$",
        uses=list(entry.parts),
        hypotheses=[hypothesis.text for hypothesis in entry.hypotheses],
        remarks=list(entry.remarks),
    )


def _points(text: str, entry: Formula) -> str:
    rule = read_rule(text, entry.declared)
    return ",".join(map(entry.printer.doprint, rule.points)) if isinstance(rule, SymbolicRule) else text


def _equation(entry: Formula, label: str) -> str:
    """With a sentence on what was set, what its symbols are, and what it needs."""
    printer = entry.printer
    given = [
        f"the {value} rule"
        if name == "beta" and "," not in value
        else rf"$\beta = ({_points(value, entry)})$"
        if name == "beta"
        else f"${printer.doprint(sympy.Eq(parameter_named(name, entry), value, evaluate=False))}$"
        for name, value in entry.fixed.items()
    ]
    clauses = {
        "for": given,
        "where": [
            f"${printer.doprint(part.symbol)} = {printer.doprint(part.printed)}$"
            for part in reversed(entry.parts.values())
        ],
        "provided that": [
            escape_latex(h.text) if h.condition is sympy.true else f"${printer.doprint(h.condition)}$"
            for h in entry.hypotheses
        ],
    }
    sentence = [f"{opening} {', '.join(parts)}" for opening, parts in clauses.items() if parts]
    lines = [
        f"% {printable(entry.name)}: {printable(entry.source)}",
        r"\begin{equation}" + label_command(label),
        f"{entry.notation} = {entry.latex}",
        r"\end{equation}",
    ]
    lines += [",\n".join(sentence) + "."] if sentence else []
    lines += [f"{escape_latex(remark[0].upper() + remark[1:])}." for remark in entry.remarks]
    return "\n".join(lines) + "\n"


@dataclass(frozen=True, repr=False)
class _Equations(Table[FormulaRow]):
    formulas: Sequence[Formula] = ()

    def render(
        self,
        format: str = "table",
        digits: Number | None = None,
        show: str | Iterable[str] = (),
        label: str = "",
    ) -> str:
        if format != "latex" or show:
            return super().render(format, digits, show, label)
        labels = [
            read_label(label) + (f"-{number}" if label and self.formulas[1:] else "")
            for number in range(1, len(self.formulas) + 1)
        ]
        return "".join(map(_equation, self.formulas, labels))


def formula_table(formulas: Sequence[Formula], typeset: bool, in_full: bool) -> Table[FormulaRow]:
    """A table of the formulas: a line for each or, with `in_full`, all that is known of them."""
    rows, columns = list(map(_row, formulas)), ["name", "source", "meaning"]
    if typeset:
        columns = [
            "name",
            "source",
            "typeset",
            "hypotheses",
            *(["remarks"] if any(row["remarks"] for row in rows) else []),
        ]
    elif in_full:
        repeated = [
            "typeset",
            *(["printed"] if rows[0].printed == rows[0].expression else []),
            *(["expression"] if rows[0].cases else []),
        ]
        columns = [key for key in rows[0] if key not in repeated and any(row[key] for row in rows)]
    layout = Layout(columns, typeset=["typeset"], verbatim=["cases"])
    return (
        _Equations(rows, "Formula", layout, formulas=formulas) if in_full else Table(rows, "Formulas", layout)
    )
