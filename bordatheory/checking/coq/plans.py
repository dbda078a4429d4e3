"""From a plan's table to its Coq file, and from such a file, or a pattern family's, to a verdict."""

import re
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bordatheory.checking import sources
from bordatheory.checking.coq import compiler
from bordatheory.checking.coq.family_file import FamilyStatement, family_in
from bordatheory.checking.coq.necessary_file import necessary_half, with_necessary_size
from bordatheory.checking.coq.plan_file import (
    PARAMETERS,
    PlanStatement,
    plan_file,
    read_statement,
    statement_in,
)
from bordatheory.checking.coq.record import PRINTED, is_recorded, read_sources
from bordatheory.errors import InputError, ProofError
from bordatheory.output.files import FilePath
from bordatheory.output.layout import Layout
from bordatheory.output.table import Row, Table
from bordatheory.work.parallel import worker_count

_STATEMENT = """\
Require Import Borda.{library}.
{settings}Definition statement : Prop := {theorem}.
"""
# Nothing is imported, so no notation or name of the file applies. The two types are compared as they are written,
# since unfolding a pair that differs would list every sample.
_PROOF = """\
Require Borda.PlanStatement Borda.StudyPlan.
Lemma proof : Borda.PlanStatement.statement.
Proof.
let theirs := type of (@Borda.StudyPlan.{name}) in
let theirs := eval cbv delta [{unfolded}] in theirs in
let ours := eval cbv delta [{unfolded}] in Borda.PlanStatement.statement in
constr_eq theirs ours.
exact_no_check (@Borda.StudyPlan.{name}).
Qed.
"""


def plan_proof(plan: Table[Any]) -> str:
    """The text of a Coq file that proves the answer of a plan. Writing it needs no Coq; `prove_plan` checks it.

    Beside a sufficient size it proves the necessary one, or says in a comment why not.

    Args:
        plan: From `plan`, with one row and `proof="coq"`.

    Returns:
        The Coq text.

    Raises:
        InputError: The plan does not rest on theorems that Coq has proved.

    >>> import bordatheory as bt
    >>> "Theorem plan_suffices" in bt.plan_proof(bt.plan(n=5, m=2, k=1, gap=0.2, error=0.1, proof="coq"))
    True
    """
    if len(plan) != 1 or plan.proof != "coq":
        raise InputError("a Coq file proves one row of a plan that was made with --proof coq")
    certificate = plan[0].certificates.get(plan.solved_for)
    if certificate is None:
        cause = ": a pick at random suffices" if plan[0].get(plan.solved_for) == 0 else ""
        raise InputError(f"this plan has no answer to prove{cause}")
    if certificate["method"] not in PARAMETERS:
        raise InputError("this answer is the paper's own bound, which `prove` checks for all sizes at once")
    return plan_file(certificate) + _necessary_half(plan)[0]


def _necessary_half(plan: Table[Any]) -> tuple[str, str | None]:
    """Its text, and a sentence that says why if it proves nothing."""
    row, key = plan[0], f"{plan.solved_for}_necessary"
    if plan.solved_for not in ("rankings", "rounds") or key not in row.certificates:
        return "", None
    try:
        return necessary_half(
            read_statement(row.certificates[plan.solved_for]), row[key], row.certificates[key]
        ), None
    except InputError as reason:
        note = (
            f"The Coq file proves only that the size suffices, and leaves out the necessary size: {reason}."
        )
        return f"\n(** {note} *)\n", note


def left_out_of_proof(plan: Table[Any]) -> str | None:
    """Why the file of `plan_proof` does not prove the plan's necessary size, if it has one."""
    return _necessary_half(plan)[1]


class PlanProofRow(Row):
    """The plan that Coq has checked, with its theorem and axioms."""

    n: int
    m: int
    k: int
    beta: str
    p: Fraction | None
    r: int | None
    rankings: int | None
    necessary: int | None
    """The size below which every estimator fails, if the file proves one."""
    centre: Fraction
    tolerance: int
    gap: Fraction
    error: Fraction
    setting: str
    theorem: str
    """With `setting` as its `study`, the statement that Coq has checked."""
    axioms: list[str]


class FamilyProofRow(Row):
    """The pattern family that Coq has checked, with its theorem and axioms."""

    m: int
    beta: str
    c: Fraction
    gap_slope: str
    information: str
    theorem: str
    """The statement that Coq has checked, with the slopes."""
    axioms: list[str]


def _needed(files: Mapping[str, str], name: str) -> dict[str, str]:
    """That file of the development, with all that it requires."""
    needed, waiting = dict[str, str](), [name]
    while waiting:
        if (name := waiting.pop()) not in needed:
            needed[name] = files[name]
            words = " ".join(re.findall(r"^From Borda\S* Require (.*)\.$", files[name], re.MULTILINE)).split()
            waiting += [other for other in files if Path(other).stem in words]
    return needed


def build_checker(folder: Path, checker: str, workers: int = 1) -> None:
    """Compiles, in `folder`, a statement's `checker` and the part of the development that it needs."""
    compiler.coq_version(folder)
    files = read_sources(sources.COQ)
    if not is_recorded(sources.COQ, files.get(PRINTED, "")):
        raise ProofError(
            f"the definitions in {sources.COQ} are not those of its record; run `bordatheory prove`"
        )
    compiler.compile_all(folder, _needed(files, checker), workers)


def check_against(folder: Path, text: str, statement: PlanStatement | FamilyStatement) -> list[str]:
    """Has Coq check that a file proves the statement, in a folder that `build_checker` has filled.

    It returns the axioms used, and raises ProofError on any failure.
    """
    named = statement.definitions
    settings = "".join(f"Definition {name} : Borda.Definitions.setting := {named[name]}.\n" for name in named)
    ours = _STATEMENT.format(
        library=statement.definitions_file, settings=settings, theorem=statement.proposition
    )
    unfolded = [f"Borda.{module}.{name}" for module in ("PlanStatement", "StudyPlan") for name in named]
    proof = _PROOF.format(
        name=statement.name, unfolded=" ".join(["Borda.PlanStatement.statement", *unfolded])
    )
    # Ours comes first and requires nothing of the file, so the file cannot change what it means.
    compiler.compile_all(folder, {"PlanStatement.v": ours}, 1)
    compiler.compile_all(folder, {"StudyPlan.v": text}, 1)
    try:
        compiler.compile_all(folder, {"PlanProof.v": proof}, 1)
    except ProofError as error:
        raise ProofError(
            f"the file's {statement.name} is not this statement: {statement.proposition}"
        ) from error
    compiler.check_kernel(folder, ["PlanProof.v"], 1)
    return compiler.axioms_of(folder, {"PlanProof.proof": "PlanStatement.statement"})


def _row(statement: PlanStatement | FamilyStatement, axioms: list[str]) -> Row:
    theorem = " ".join(statement.proposition.split())
    if isinstance(statement, PlanStatement):
        setting = " ".join(statement.setting_term.split())
        numbers: dict[str, Any] = {"necessary": None, **statement.inputs}
        return PlanProofRow(**numbers, setting=setting, theorem=theorem, axioms=axioms)
    return FamilyProofRow(
        m=len(statement.beta),
        beta=",".join(map(str, statement.beta)),
        c=statement.c,
        gap_slope=statement.gap_slope,
        information=statement.information,
        theorem=theorem,
        axioms=axioms,
    )


def prove_plan(path: FilePath, jobs: int = 1) -> Table[Any]:
    """Has Coq check the file of a plan, or of a pattern family, and raises ProofError if that fails.

    The statement is built anew from the file's numbers and the development's definitions. Coq runs the file, and
    a Coq file can write others, so give only one that you trust.

    Args:
        path: The Coq file.
        jobs: The worker processes; -1 uses every core.

    Returns:
        A table of one row, with the plan or family as Coq read it.

    Raises:
        ProofError: The file does not prove its statement.

    >>> import bordatheory as bt
    >>> bt.prove_plan("study.v")[0].theorem  # doctest: +SKIP
    """
    text, workers = Path(path).read_text(encoding="utf-8", errors="replace"), worker_count(jobs)
    statement = family_in(text) or with_necessary_size(statement_in(text), text)
    with TemporaryDirectory() as scratch:
        build_checker(Path(scratch), statement.checker, workers)
        axioms = check_against(Path(scratch), text, statement)
    row = _row(statement, axioms)
    words = " ".join(statement.summary.split())
    return Table(
        [row],
        "Proved in Coq",
        Layout([key for key, value in row.items() if value is not None]),
        summary=f"Coq accepts, with only the axioms of the standard reals, that {words}",
    )
