"""The command `experiments`."""

from pathlib import Path
from typing import Annotated

import typer

from bordatheory.cli import options
from bordatheory.cli.outlets import Emit, Plot, tell
from bordatheory.errors import InputError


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
    m: Annotated[str | None, options.number("m", "Fig 7: items in one ranking; 7, or n − 1 if less.")] = None,
    batches: Annotated[
        str | None, options.values("batches", "Fig 7: the numbers of rankings to try.")
    ] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = 1,
    out: Annotated[
        Path | None,
        options.output_folder("Write each figure as PNG, PDF and CSV here; figures/ unless --plot."),
    ] = None,
    *,
    reading: options.ReadingFlags,
    plot: Plot,
    emit: Emit,
) -> None:
    """Rebuild the paper's Figs 4 to 7, with the centred count added."""
    from bordatheory.figures.experiments import ExperimentFiles, plot_experiment
    from bordatheory.simulation.experiments import FIGURES, experiments, read_figures, read_protocol

    numbers = read_figures(",".join(figures) if figures else FIGURES)
    if plot and len(numbers) > 1:
        raise InputError("--plot draws one figure: name it, as in `experiments 5`, or use --out DIR")
    if not rankings and (stray := next(iter(reading.given.items()), None)):
        raise InputError(f"{options.flag(*stray)} says how to read Fig 7's file, so it needs --rankings")
    files = None
    if out or not plot:
        protocol, data_name = read_protocol(full, trials, seed, jobs), rankings.stem if rankings else ""
        files = ExperimentFiles(out or Path("figures"), numbers, protocol, k, data_name)
    table = experiments(
        numbers,
        full=full,
        trials=trials,
        seed=seed,
        jobs=jobs,
        k=k,
        rankings=rankings,
        m=m,
        batches=batches,
        **reading.given,
    )
    if plot:
        plot(plot_experiment(table))
    for note in files.save(table) if files else ():
        tell(note)
    emit(table)
