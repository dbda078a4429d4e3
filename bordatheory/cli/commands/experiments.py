import sys
from pathlib import Path
from typing import Annotated

import typer

from bordatheory.cli import options
from bordatheory.cli.outlets import Emit, Plot
from bordatheory.errors import InputError
from bordatheory.output.files import check_folder


def command(
    figures: Annotated[
        list[str] | None, typer.Argument(metavar="[FIGURE]...", help="4, 5, 6 or 7; all by default.")
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="The paper's 100,000 trials a point, in place of 2,000.")
    ] = False,
    trials: Annotated[str | None, options.number("trials", "Another number of trials a point.")] = None,
    k: Annotated[str, options.number("k", "Size of the top set.")] = "3",
    rankings: Annotated[
        Path | None,
        options.input_file(
            "rankings", "Fig 7: complete rankings, such as the sushi data; else made-up ones."
        ),
    ] = None,
    layout: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Fig 7: the file's layout, as for rank, if it is unclear."),
    ] = None,
    m: Annotated[str | None, options.number("m", "Fig 7: items in one ranking; 7, or n − 1 if less.")] = None,
    batches: Annotated[
        str | None, options.values("batches", "Fig 7: the numbers of rankings to try.")
    ] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = 1,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Write each figure as PNG, PDF and CSV here; figures/ unless --plot."
        ),
    ] = None,
    *,
    plot: Plot,
    emit: Emit,
) -> None:
    """Rebuild the paper's Figs 4 to 7, with the centred count added."""
    from bordatheory.figures.experiments import plot_experiment, save_experiments
    from bordatheory.simulation.experiments import FIGURES, experiments, read_figures

    numbers = read_figures(",".join(figures) if figures else FIGURES)
    if plot and len(numbers) > 1:
        raise InputError("--plot draws one figure: name it, as in `experiments 5`, or use --out DIR")
    folder = out or (None if plot else Path("figures"))
    if folder:
        check_folder(folder)
    table = experiments(
        numbers,
        full=full,
        trials=trials,
        seed=seed,
        jobs=jobs,
        k=k,
        rankings=rankings,
        layout=layout,
        m=m,
        batches=batches,
    )
    if plot:
        plot(plot_experiment(table))
    if folder:
        for stem in save_experiments(table, folder, rankings.stem if rankings else ""):
            print(f"Wrote {stem}.png, .pdf and .csv", file=sys.stderr)
    emit(table)
