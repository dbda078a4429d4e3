"""A plan's own proof: from the table that `plan` gives to a Coq file, and from that file to a verdict."""

import re
from pathlib import Path
from typing import Any

from bordatheory.checking.coq.plan_file import PARAMETERS, check_plan_file, plan_file
from bordatheory.errors import InputError, ProofError
from bordatheory.output.files import FilePath
from bordatheory.output.table import Row, Table
from bordatheory.work.parallel import worker_count


def plan_proof(plan: Table[Any]) -> str:
    """The text of a Coq file that proves the answer of a plan. Writing it needs no Coq; `prove_plan` checks it.

    Args:
        plan: From `plan`, with one row and `proof="coq"`.

    >>> import bordatheory as bt
    >>> "Theorem plan_suffices" in bt.plan_proof(bt.plan(n=5, m=2, k=1, gap=0.2, error=0.1, proof="coq"))
    True
    """
    if len(plan) != 1 or plan.proof != "coq":
        raise InputError("a Coq file proves one row of a plan that was made with --proof coq")
    certificate = plan[0].certificates.get(plan.solved_for)
    if certificate is None:
        raise InputError("this plan has no answer to prove")
    if certificate["method"] not in PARAMETERS:
        raise InputError("this answer is the paper's own bound, which `prove` checks for all sizes at once")
    return plan_file(certificate)


class PlanProofRow(Row):
    setting: str
    theorem: str
    axioms: list[str]


def prove_plan(path: FilePath, jobs: int = 1) -> Table[PlanProofRow]:
    """Checks a file from `plan_proof` with Coq, and raises ProofError if that fails. Compile only files that you trust.

    Args:
        path: The Coq file.
        jobs: The worker processes; -1 uses every core.

    >>> import bordatheory as bt
    >>> bt.prove_plan("study.v")[0].theorem  # doctest: +SKIP
    """
    text = Path(path).read_text(encoding="utf-8", errors="replace")
    parts = [
        re.search(rf"^{start} (.*?)\.$", text, re.M | re.S)
        for start in ("Definition study : setting :=", "Theorem plan_suffices :\\s")
    ]
    if not all(parts):
        raise ProofError(f"{path} is no file from `plan --coq`: it lacks the study or its theorem")
    setting, theorem = (" ".join(part[1].split()) for part in parts if part)
    row = PlanProofRow(setting=setting, theorem=theorem, axioms=check_plan_file(text, worker_count(jobs)))
    return Table(
        [row],
        "Proved in Coq",
        summary="Coq accepts this theorem, with only the axioms of the standard reals.",
    )
