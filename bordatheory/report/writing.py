"""Computes the report in a scratch folder, and only then replaces the files of the last one."""

import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bordatheory.claims.ledger import verify
from bordatheory.errors import InputError
from bordatheory.figures.canvas import save_figure
from bordatheory.figures.ledger import dependency_figure, standing_figure
from bordatheory.numerics.randomness import read_seed
from bordatheory.output.files import FilePath, check_folder, check_writable, replacing, write_text
from bordatheory.output.layout import Layout
from bordatheory.output.table import Table
from bordatheory.report.contents import sections
from bordatheory.report.exhibit import FIGURES, TABLES, Exhibit, build
from bordatheory.report.findings import findings
from bordatheory.report.pages import OPENING_FIGURE, PAGES, SIGNATURE, render_pages
from bordatheory.work.parallel import parallel_map

LEDGER_FILE = "claims.json"


def _check_target(folder: Path) -> None:
    for name in (TABLES, FIGURES, ""):
        check_folder(folder / name)
    for path in (
        *(folder / name for name in (LEDGER_FILE, *PAGES)),
        *folder.glob(f"{TABLES}/*"),
        *folder.glob(f"{FIGURES}/*"),
    ):
        if path.is_file():
            check_writable(path)
    for page in (folder / name for name in PAGES):
        if page.exists() and SIGNATURE.encode() not in page.read_bytes():
            raise InputError(
                f"{page} is not from an earlier report, and would be lost; choose another folder"
            )


def _compute(draft: Path, full: bool, seed: int, jobs: int) -> Table[dict[str, str]]:
    for name in (TABLES, FIGURES):
        (draft / name).mkdir()
    ledger = verify(jobs=jobs)
    write_text(draft / LEDGER_FILE, ledger.render("json"))
    graph = Exhibit("ledger", "Which claims rest on which", "", "verify", lambda: ledger, dependency_figure)
    for suffix in ("pdf", "svg"):
        save_figure(standing_figure(ledger), draft / FIGURES / f"{OPENING_FIGURE}.{suffix}")
    # A quick exhibit is one task. A full one is long enough to spread over the workers itself.
    parts = sections(full, seed, jobs if full else 1)
    exhibits = [graph, *(item for section in parts for item in section.exhibits)]
    exhibits.reverse()  # The slowest come last in the report, and should start first.
    built = parallel_map(partial(build, draft), exhibits, 1 if full else jobs, "tables and figures")
    tables = {item.name: table for item, table in zip(exhibits, built, strict=True)}
    command = "bordatheory report" + " --full" * full + f" --seed {seed}" * (seed != 0)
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
        out: The folder to write.
        full: Whether to run the paper's 100,000 trials a point.
        seed: The same seed gives the same result.
        jobs: The worker processes; -1 uses every core.

    >>> import bordatheory as bt
    >>> bt.write_report("reports", jobs=-1).as_recorded  # doctest: +SKIP
    True
    """
    folder, start = Path(out), read_seed(seed)
    _check_target(folder)
    with TemporaryDirectory() as scratch:
        found = _compute(Path(scratch), full, start, jobs)
        for source in sorted(Path(scratch).rglob("*.*")):
            target = folder / source.relative_to(scratch)
            target.parent.mkdir(parents=True, exist_ok=True)
            with replacing(target) as draft:
                shutil.copyfile(source, draft)
    return found
