"""The command `study`, with a subcommand for each step."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from bordatheory.cli import options
from bordatheory.cli.outlets import Emit, Plot, with_option_groups
from bordatheory.errors import InputError
from bordatheory.output.files import is_reserved_for_output, status_of

if TYPE_CHECKING:
    from bordatheory.live.standing import Standing

command = typer.Typer(help="Run a study in waves, through sheets that people fill in.", no_args_is_help=True)

Folder = Annotated[Path, typer.Argument(metavar="FOLDER", help="Holds the saved study and its sheets.")]
ItemNames = Annotated[
    str,
    typer.Option(
        "--items",
        metavar="FILE|LIST",
        help="A text file with a name on each line, a table, or names with commas.",
    ),
]
Column = Annotated[
    str | None, typer.Option(metavar="TITLE", help="The column of names, if --items is a table.")
]
NoHeader = Annotated[bool, typer.Option("--no-header", help="That table is one column, with no title.")]
Size = Annotated[str, options.number("m", "Items on one sheet.")]
FreshSeed = Annotated[int | None, typer.Option("--seed", min=0, help="Chooses the sheets; fresh by default.")]
_PER_JUDGE = "Sheets that one person answers; each judge number is a new person."


def _spare(emit: Emit, *inputs: str | Path | None) -> None:
    """Refuses an output that would take the place of an input, of a study, or of sheets that may hold answers."""
    from bordatheory.live.folder import is_part_of_a_study

    for path in (Path(given) for given in inputs if given):
        if status_of(path) and is_reserved_for_output(path):
            raise InputError(f"{path} is an input, and would be overwritten; use different files")
    if emit.output and is_part_of_a_study(emit.output):
        raise InputError(f"{emit.output} belongs to a study, or may hold answers; choose another name")


def _report(standing: "Standing[str]", plot: Plot, emit: Emit) -> None:
    emit(standing.table)
    if plot:
        from bordatheory.figures.study import study_figure

        plot(study_figure(standing))


@command.command()
@with_option_groups
def start(
    folder: Folder,
    items: ItemNames,
    m: Size,
    k: Annotated[str, options.number("k", "Size of the top set.")],
    per_judge: Annotated[str | None, options.number("per-judge", _PER_JUDGE)] = None,
    panel: Annotated[
        str | None,
        typer.Option(
            metavar="FILE|LIST", help="Or people who answer throughout; one is drawn for each sheet."
        ),
    ] = None,
    error: Annotated[
        str, options.number("error", "Allowed chance that a wrong set is called certain.")
    ] = "0.05",
    margin: Annotated[
        str, options.number("margin", "A difference of mean scores that does not matter. It lets a tie end.")
    ] = "0",
    beta: options.Beta = "linear",
    waves: Annotated[
        str | None, options.number("waves", "About how many; 8 by default. Fewer cost more rankings.")
    ] = None,
    budget: Annotated[str | None, options.number("budget", "The most sheets in all; 1e6 by default.")] = None,
    seed: FreshSeed = None,
    column: Column = None,
    no_header: NoHeader = False,
    sheet: options.SheetName = None,
    encoding: options.Encoding = None,
    *,
    emit: Emit,
) -> None:
    """Begin a live study, and write the sheets of its first wave."""
    from bordatheory.live.folder import StudyFolder
    from bordatheory.live.names import read_names

    _spare(emit, items, panel)
    names = read_names(items, column, not no_header, sheet, encoding)
    chosen = {"per_judge": per_judge, "panel": panel, "waves": waves, "budget": budget, "seed": seed}
    given: dict[str, Any] = {name: value for name, value in chosen.items() if value is not None}
    emit(StudyFolder(folder).start(names, m, k, error, margin, beta=beta, **given).table)


@command.command("next")
@with_option_groups
def advance(
    folder: Folder,
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILES]...", help="Filled sheets that are not in the folder."),
    ] = None,
    give_up: Annotated[
        bool,
        typer.Option("--give-up", help="Go on without missing sheets; assumes they went missing by chance."),
    ] = False,
    budget: Annotated[str | None, options.number("budget", "Set the most sheets in all anew.")] = None,
    removed: Annotated[
        Literal["keep", "drop"] | None,
        typer.Option(help="Whether answers count that were read before, and are in no file now."),
    ] = None,
    encoding: options.Encoding = None,
    *,
    plot: Plot,
    emit: Emit,
) -> None:
    """Read the filled sheets, say where the study stands, and write the next wave."""
    from bordatheory.live.folder import StudyFolder

    _spare(emit, *files or ())
    found = StudyFolder(folder).next(
        *files or (), give_up=give_up, budget=budget, removed=removed, encoding=encoding
    )
    _report(found, plot, emit)


@command.command()
@with_option_groups
def status(folder: Folder, *, plot: Plot, emit: Emit) -> None:
    """Say where the study stands, and change nothing."""
    from bordatheory.live.folder import StudyFolder

    _spare(emit)
    _report(StudyFolder(folder).status(), plot, emit)


@command.command()
@with_option_groups
def log(folder: Folder, *, emit: Emit) -> None:
    """List the answers of the closed waves. They are no uniform sample, so `rank` refuses them."""
    from bordatheory.live.folder import StudyFolder

    _spare(emit)
    emit(StudyFolder(folder).log())


@command.command()
@with_option_groups
def sheets(
    file: Annotated[Path, options.input_file(None, "A new CSV file, for the sheets.")],
    items: ItemNames,
    m: Size,
    per_judge: Annotated[str, options.number("per-judge", _PER_JUDGE)],
    rankings: Annotated[str | None, options.number("rankings", "The number of sheets.")] = None,
    judges: Annotated[str | None, options.number("judges", "Or the number of people.")] = None,
    seed: FreshSeed = None,
    column: Column = None,
    no_header: NoHeader = False,
    sheet: options.SheetName = None,
    encoding: options.Encoding = None,
    *,
    emit: Emit,
) -> None:
    """Write all the sheets of an ordinary study in one wave, for `rank`."""
    from bordatheory.live.names import read_names
    from bordatheory.live.sheets import write_sheets

    _spare(emit, items)
    names = read_names(items, column, not no_header, sheet, encoding)
    emit(write_sheets(file, names, m, per_judge=per_judge, rankings=rankings, judges=judges, seed=seed))
