"""Computes the report in a scratch folder, and only then replaces the files of the last one."""

import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bordatheory.checking.graph import dependency_figure
from bordatheory.claims.ledger import verify
from bordatheory.errors import InputError
from bordatheory.numerics.reading import read_integer
from bordatheory.output.figures import save_figure
from bordatheory.output.files import FilePath, replacing, write_text
from bordatheory.output.layout import Layout
from bordatheory.output.table import Table
from bordatheory.report.contents import sections
from bordatheory.report.exhibit import FIGURES, TABLES, Exhibit, build
from bordatheory.report.findings import findings
from bordatheory.report.main_results import standing_figure
from bordatheory.report.pages import OPENING_FIGURE, PAGES, SIGNATURE, render_pages
from bordatheory.work.parallel import parallel_map

LEDGER_FILE = "claims.json"


def _check_target(folder: Path) -> None:
    for path in (folder / TABLES, folder / FIGURES, folder, *folder.absolute().parents):
        if path.exists() and not path.is_dir():
            raise InputError(f"cannot write into {path}: it is not a folder")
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
    """Writes the report into the folder `out`, and gives its findings. `seed` is for the simulated exhibits."""
    folder, start = Path(out), read_integer(seed, "seed", minimum=0)
    _check_target(folder)
    with TemporaryDirectory() as scratch:
        found = _compute(Path(scratch), full, start, jobs)
        for source in sorted(Path(scratch).rglob("*.*")):
            target = folder / source.relative_to(scratch)
            target.parent.mkdir(parents=True, exist_ok=True)
            with replacing(target) as draft:
                shutil.copyfile(source, draft)
    return found
