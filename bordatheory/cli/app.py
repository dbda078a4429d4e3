"""The `bordatheory` program."""

import gc
import importlib
import io
import pkgutil
import signal
import sys
from typing import Annotated

import typer

from bordatheory.cli import commands
from bordatheory.cli.outlets import tell, with_option_groups
from bordatheory.errors import DraftedError, InputError
from bordatheory.output.files import guarding_files
from bordatheory.version import __version__
from bordatheory.work.progress import showing_progress

BAD_INPUT = 2
# At Python's default, a quarter of a large table's time goes on looking for garbage among sympy's objects.
_OBJECTS_BETWEEN_COLLECTIONS = 500_000


def _print_version(asked: bool) -> None:
    if asked:
        print(f"bordatheory {__version__}")
        raise typer.Exit


def _describe(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """The theory of finding the top k of n items from noisy rankings of m at a time, made executable.

    Numbers are read exactly: 0.2, 1/5 or 2e-1. A LIST takes values (10,20) and inclusive ranges
    (10:100, 0.1:1:0.1), and gives a row for each combination.
    """


def build_app() -> typer.Typer:
    """The program, with a command for each module of `commands`."""
    app = typer.Typer(
        callback=_describe,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for module in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{module.name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=module.name)
        else:
            app.command(module.name)(with_option_groups(command))
    return app


def main(arguments: list[str] | None = None) -> None:
    """Runs one command. An error that the user caused becomes a message and exit status 2."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with showing_progress(), guarding_files():
            build_app()(arguments, prog_name="bordatheory")
    except (InputError, OSError) as error:
        command = ["bordatheory", *(sys.argv[1:] if arguments is None else arguments)]
        tell(f"Error: {error.with_command(command) if isinstance(error, DraftedError) else error}")
        sys.exit(BAD_INPUT)


def program() -> None:
    """Runs as a process of its own, which cleans up when it is told to stop."""
    # An ordinary exit stops the workers and removes any draft.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    main()
