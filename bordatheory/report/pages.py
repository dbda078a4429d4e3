"""The page, its Markdown twin and the errata, from the computed tables."""

import base64
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2

from bordatheory.checking.claim import Origin
from bordatheory.checking.runner import STANDINGS, ClaimRow, standing
from bordatheory.claims.main_results import GISTS, main_results, title
from bordatheory.figures.ledger import FILLS
from bordatheory.output.cells import to_text
from bordatheory.output.formats import escape_markdown, typeset_html, typeset_markdown
from bordatheory.output.table import Table
from bordatheory.report.errata import SEVERITIES, errata
from bordatheory.report.exhibit import FIGURES, Exhibit, Section
from bordatheory.version import __version__

PAGES = ("index.html", "README.md", "errata.md")
# Each page holds this, so that a later run can tell it from a file of the user's.
SIGNATURE = "Written by bordatheory"
OPENING_FIGURE = "results"
_MEANINGS = (
    "for all parameters, from the paper's definitions",
    "for all parameters, by sympy and z3, from the stated hypotheses",
    "for all parameters, by us, and checked by no machine",
    "on every case tried, which is no proof",
    "false as printed, with a witness",
    "the cases settle neither way",
    "there is nothing to compute, or the data are missing",
)


def _details(row: ClaimRow) -> Iterator[tuple[str, str]]:
    """What is known of a claim, as labelled prose with $LaTeX$ in it."""
    checked = f"{row.method}; {row.cases:,} case{'' if row.cases == 1 else 's'}" if row.cases else ""
    mended = "" if row.correction_verdict is None else standing(row.correction_verdict, row.correction_proof)
    corrected = f"{mended} ({row.correction_method}; {row.correction_cases} cases)"
    entries = {
        "Hypotheses": "; ".join(row.hypotheses),
        "Where": "; ".join(row.where),
        "Severity": row.severity,
        "Witness": to_text(row.witness),
        "Correction": row.correction,
        "The correction's verdict": row.correction and corrected,
        "Harm downstream": row.downstream,
        "Checked by": checked,
        "Taken as given": "; ".join((*row.given, *row.correction_given)),
        "Tightness": to_text(row.tightness, as_decimal=True),
        "Omitted from the printed proof": row.omission,
        "Note": row.note,
    }
    return ((label, text) for label, text in entries.items() if text)


def render_pages(
    findings: Mapping[str, str],
    ledger: Table[ClaimRow],
    graph: Exhibit,
    sections: Sequence[Section],
    tables: Mapping[str, Table[Any]],
    folder: Path,
    command: str,
) -> dict[str, str]:
    """Each page's text by its name. The figures must already be in `folder`."""

    def embedded(name: str) -> str:
        svg = (folder / FIGURES / f"{name}.svg").read_bytes()
        return "data:image/svg+xml;base64," + base64.b64encode(svg).decode("ascii")

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("bordatheory.report"),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(
        html=typeset_html,
        markdown=typeset_markdown,
        plain=escape_markdown,
        details=_details,
        embedded=embedded,
        result_title=title,
    )
    context = {
        "signature": f"{SIGNATURE} {__version__}",
        "command": command,
        "findings": findings,
        "ledger": ledger,
        "origins": {
            "The paper": Origin.PAPER,
            "The second paper": Origin.SECOND_PAPER,
            "Our own results": Origin.OURS,
        },
        "counts": Counter(row.standing for row in ledger),
        "meanings": dict(zip(STANDINGS, _MEANINGS, strict=True)),
        "fills": FILLS,
        "rows": {row.id: row for row in ledger},
        "results": main_results(ledger),
        "gists": GISTS,
        "opening_figure": OPENING_FIGURE,
        "severities": SEVERITIES,
        "errata": errata(ledger),
        "graph": graph,
        "sections": sections,
        "tables": tables,
    }
    return {name: templates.get_template(name).render(context) for name in PAGES}
