"""The command `prove`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bordatheory.cli import options
from bordatheory.cli.outlets import Emit
from bordatheory.errors import ProofError


def command(
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; also fail if the record of the proofs is stale.")
    ] = False,
    plan: Annotated[
        Path | None,
        options.input_file("plan", "Check only this file from `plan --coq` or `instance pattern --coq`."),
    ] = None,
    jobs: options.Jobs = -1,
    *,
    emit: Emit,
) -> None:
    """Compile and audit the Coq proofs. Needs Coq.

    Exits with 1 when a proof fails, is admitted, or uses an axiom beyond the standard reals.
    """
    from bordatheory.checking.coq.plans import prove_plan
    from bordatheory.claims.prove import prove

    try:
        emit(prove_plan(plan, jobs) if plan else prove(check, jobs))
    except ProofError as error:
        print(f"Not proved: {error}", file=sys.stderr)
        raise typer.Exit(1) from None
