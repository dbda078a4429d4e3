"""The command `plan`."""

import sys
from pathlib import Path
from typing import Annotated

from bordatheory.cli import options
from bordatheory.cli.outlets import Emit, Plot
from bordatheory.output.files import write_text


def command(
    n: options.Items,
    m: options.Sizes,
    k: options.Tops,
    gap: Annotated[
        str | None, options.values("gap", "The lead of the k-th best item over the next, in average points.")
    ] = None,
    error: Annotated[
        str | None, options.values("error", "The chance of a wrong answer: 0.05 for 95% confidence.")
    ] = None,
    rankings: Annotated[
        str | None, options.values("rankings", "A budget of rankings of random subsets.")
    ] = None,
    r: Annotated[str | None, options.values("r", "A budget of rounds, in the paper's design.")] = None,
    p: Annotated[
        str | None, options.values("p", "Plan in rounds, each subset being ranked with this probability.")
    ] = None,
    beta: Annotated[list[str] | None, options.rules()] = None,
    tolerance: options.Tolerance = "0",
    proof: options.Proof = "any",
    coq: Annotated[
        Path | None,
        options.output_file("coq", "With --proof coq: write a Coq file that proves both sizes."),
    ] = None,
    *,
    plot: Plot,
    emit: Emit,
) -> None:
    """Plan a study: how many rankings it takes to find the top k.

    Give two of --gap, --error and a budget (--rankings or --r) to get the third. List several --m or
    rules to compare them.
    """
    from bordatheory.planning.table import plan

    rules = options.given_rules(beta)
    table = plan(
        n, m, k, gap, error, rankings=rankings, r=r, p=p, beta=rules, tolerance=tolerance, proof=proof
    )
    if coq:
        from bordatheory.checking.coq.plans import left_out_of_proof, plan_proof

        write_text(coq, plan_proof(table))
        if note := left_out_of_proof(table):
            print(note, file=sys.stderr)
    emit(table)
    if plot:
        from bordatheory.figures.plans import plan_figure

        plot(plan_figure(table))
