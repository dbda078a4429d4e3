"""`prove`: checks the whole Coq development against today's formulas, and records that."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from bordatheory.checking import sources
from bordatheory.checking.coq import compiler
from bordatheory.checking.coq.cross_check import cross_check, in_parts
from bordatheory.checking.coq.goals import printed_text
from bordatheory.checking.coq.printer import UnprintableError
from bordatheory.checking.coq.record import (
    PRINTED,
    RECORD,
    Coq,
    coq_goals,
    is_recorded,
    read_sources,
    record_text,
    statements_in,
)
from bordatheory.claims.ledger import LEDGER
from bordatheory.errors import ProofError
from bordatheory.output.files import write_text
from bordatheory.output.table import Row, Table
from bordatheory.work.parallel import worker_count


class ProofRow(Row):
    """A statement that Coq has proved, and the claims that it establishes."""

    statement: str
    """Its name in Statements.v."""
    claims: list[str]
    """The ledger's claims that it proves, each with an instance that meets its hypotheses."""


def required_proofs(statements: list[str], goals: list[str]) -> dict[str, str]:
    """Each proof that must exist, with its type."""
    return {
        **{f"Results.{name}": f"Statements.{name}" for name in (*statements, *goals)},
        **{f"Tie.{name}": f"Printed.{name}" for name in goals},
        **{f"Instances.{name}": f"Printed.{name}_met" for name in goals},
    }


def prove(check: bool = False, jobs: int = 1) -> Table[ProofRow]:
    """Compiles and audits the Coq proofs, and raises ProofError on any failure. It needs Coq.

    Only if all is well does it renew Printed.v and the record that `verify` reads.

    Args:
        check: Whether to write nothing, and fail if either is stale.
        jobs: The worker processes; -1 uses every core.

    Returns:
        A row for each statement that Coq has proved.

    Raises:
        ProofError: A proof fails, or rests on more than it may.

    >>> import bordatheory as bt
    >>> "theorem_1" in [row.statement for row in bt.prove(check=True, jobs=-1)]  # doctest: +SKIP
    True
    """
    workers = worker_count(jobs)
    with TemporaryDirectory() as scratch:
        build = Path(scratch)
        version = compiler.coq_version(build)
        try:
            goals = coq_goals(LEDGER.values())
            printed = printed_text(goals)
        except UnprintableError as error:
            raise ProofError(f"a statement cannot be printed for Coq: {error}") from error
        if check and not is_recorded(sources.COQ, printed):
            raise ProofError(f"{PRINTED} or {RECORD} is stale; run `bordatheory prove` to renew them")
        files = read_sources(sources.COQ) | {PRINTED: printed}
        needed = ("Statements.v", "Results.v", *(("Tie.v", "Instances.v") if goals else ()))
        if missing := [name for name in needed if name not in files]:
            raise ProofError(f"{sources.COQ} lacks {', '.join(missing)}")
        examples = cross_check()
        statements = list(statements_in(files["Statements.v"]))
        compiler.compile_all(build, files | in_parts(examples, workers), workers)
        compiler.check_kernel(build, sorted(files), workers)
        axioms = compiler.axioms_of(build, required_proofs(statements, list(goals)))
    if not is_recorded(sources.COQ, printed):
        write_text(sources.COQ / PRINTED, printed)
        write_text(sources.COQ / RECORD, record_text(files))
    cases = len(re.findall("^Example ", examples, re.MULTILINE))
    rows = [
        ProofRow(statement=name, claims=[c.id for c in LEDGER.values() if c.proof == Coq(name)])
        for name in statements
    ]
    summary = (
        f"Coq {version} and coqchk accept all {len(rows)} statements, with no admitted proof. The package's values "
        f"agree with the definitions on {cases} cases.\nThe only axioms are those of the standard reals: "
        f"{', '.join(axioms)}."
    )
    facts = {"coq": version, "axioms": axioms, "cross_checks": cases}
    return Table(rows, "Proved in Coq", summary=summary, facts=facts)
