"""Computes the report in a scratch folder, and only then replaces the files of the last one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bordatheory.claims.ledger import verify
from bordatheory.figures.canvas import save_figure
from bordatheory.figures.ledger import dependency_figure, standing_figure
from bordatheory.numerics.randomness import read_seed
from bordatheory.output.files import FilePath, write_text
from bordatheory.output.folders import ResultFolder
from bordatheory.output.layout import Layout
from bordatheory.output.table import Table
from bordatheory.report.contents import sections
from bordatheory.report.exhibit import FIGURES, TABLES, Exhibit, Section, build, figure_files
from bordatheory.report.findings import findings
from bordatheory.report.pages import OPENING_FIGURE, PAGES, render_pages
from bordatheory.report.released import recognise
from bordatheory.work.parallel import parallel_map

LEDGER_FILE = "claims.json"


def report_files(parts: Sequence[Section]) -> list[str]:
    """The name of each file that the report writes."""
    exhibits = [_graph(verify), *(item for section in parts for item in section.exhibits)]
    return [
        LEDGER_FILE,
        *figure_files(OPENING_FIGURE),
        *(name for item in exhibits for name in item.files),
        *PAGES,
    ]


def _graph(ledger: Callable[[], Table[Any]]) -> Exhibit:
    return Exhibit("ledger", "Which claims rest on which", "", "verify", ledger, dependency_figure)


def _compute(
    draft: Path, parts: Sequence[Section], full: bool, seed: int, jobs: int
) -> Table[dict[str, str]]:
    for name in (TABLES, FIGURES):
        (draft / name).mkdir()
    ledger = verify(jobs=jobs)
    write_text(draft / LEDGER_FILE, ledger.render("json"))
    graph = _graph(lambda: ledger)
    for name in figure_files(OPENING_FIGURE):
        save_figure(standing_figure(ledger), draft / name)
    exhibits = [graph, *(item for section in parts for item in section.exhibits)]
    exhibits.reverse()  # The slowest come last in the report, and should start first.
    built = parallel_map(partial(build, draft), exhibits, 1 if full else jobs, "tables and figures")
    tables = {item.name: table for item, table in zip(exhibits, built, strict=True)}
    command = "bordatheory report" + (" --full" if full else "") + (f" --seed {seed}" if seed != 0 else "")
    found = findings(ledger, tables)
    for name, text in render_pages(found, ledger, graph, parts, tables, draft, command).items():
        write_text(draft / name, text)
    rows = [{"topic": topic, "finding": text} for topic, text in found.items()]
    return Table(rows, "Findings", Layout(typeset=["finding"]), ledger.summary, facts=ledger.facts)


def write_report(
    out: FilePath = "reports", *, full: bool = False, seed: int = 0, jobs: int = 1
) -> Table[dict[str, str]]:
    """Checks every claim, writes the report, and gives its findings. It takes over a minute.

    Args:
        out: The folder to write. If a file there would be lost that is not a report's own, nothing is done.
        full: Whether to run the paper's 100,000 trials a point.
        seed: The same seed gives the same result.
        jobs: The worker processes; -1 uses every core.

    Returns:
        A table of the findings.

    Raises:
        InputError: The folder holds files that the report did not write, or cannot be written to.

    >>> import bordatheory as bt
    >>> bt.write_report("reports", jobs=-1).as_recorded  # doctest: +SKIP
    True
    """
    start = read_seed(seed)
    # A quick exhibit is one task. A full one is long enough to spread over the workers itself.
    parts = sections(full, start, jobs if full else 1)
    folder = ResultFolder(Path(out), report_files(parts), recognise)
    folder.check()
    with TemporaryDirectory() as scratch:
        found = _compute(Path(scratch), parts, full, start, jobs)
        return replace(found, notes=folder.publish(Path(scratch)))
