"""The command `report`."""

from pathlib import Path
from typing import Annotated

import typer

from bordatheory.cli import options
from bordatheory.cli.outlets import Emit, tell


def command(
    out: Annotated[Path, options.output_folder("The folder to write.")] = Path("reports"),
    full: Annotated[
        bool,
        typer.Option("--full", help="The paper's 100,000 trials a point, and ten times the sorting runs."),
    ] = False,
    check: Annotated[
        bool,
        typer.Option(
            "--check", help="Write nothing; exit with 1 if the folder's ledger or tables are stale."
        ),
    ] = False,
    seed: options.Seed = 0,
    jobs: options.Jobs = -1,
    *,
    emit: Emit,
) -> None:
    """Check every claim, and write the report with its tables and figures.

    Exits with 1 when a verdict differs from the recorded one.
    """
    from bordatheory.report.staleness import stale_files
    from bordatheory.report.writing import write_report

    if check:
        stale = stale_files(out, full=full, seed=seed, jobs=jobs)
        emit(stale)
        raise typer.Exit(1 if stale else 0)
    written = write_report(out, full=full, seed=seed, jobs=jobs)
    emit(written)
    tell(f"Open {out / 'index.html'} in a browser.")
    raise typer.Exit(0 if written.as_recorded else 1)
