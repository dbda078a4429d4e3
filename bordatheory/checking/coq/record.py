"""What `prove` leaves behind, so that `verify` needs no Coq."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from bordatheory.checking import sources
from bordatheory.checking.claim import Claim, ProofKind
from bordatheory.checking.coq.goals import printed_text
from bordatheory.checking.coq.printer import UnprintableError
from bordatheory.checking.statement import Statement

PRINTED, RECORD = "Printed.v", "record.json"


@dataclass(frozen=True)
class Coq:
    """A proof by the theorem of this name in verification/coq."""

    name: str
    """Of the statement, in both Statements.v and Printed.v."""

    kind: ClassVar[ProofKind] = ProofKind.COQ
    method: ClassVar[str] = "machine-checked proof (Coq)"
    given: ClassVar[tuple[str, ...]] = ()

    def failure_reason(self, claim: Claim, ledger: Mapping[str, Claim]) -> str | None:
        """Why the record of `prove` does not cover the claim, or None if it does."""
        return record_flaw([*ledger.values(), claim])


def record_flaw(claims: Iterable[Claim]) -> str | None:
    """Why the record does not vouch for those of the claims that name a proof in Coq, if it does not."""
    try:
        printed = printed_text(coq_goals(claims))
    except UnprintableError as error:
        return f"Coq has not checked this statement: {error}."
    if is_recorded(sources.COQ, printed):
        return None
    return "The record of the Coq proof is stale: a formula or a source has changed since `prove` wrote it."


def coq_goals(claims: Iterable[Claim]) -> dict[str, Statement]:
    """By their names in Coq. Of two claims with one name, the later counts."""
    goals = {}
    for claim in claims:
        if isinstance(claim.proof, Coq):
            if not isinstance(claim.statement, Statement):
                raise UnprintableError(f"{claim.id} is stated in words")
            goals[claim.proof.name] = claim.statement
    return goals


def read_sources(folder: Path) -> dict[str, str]:
    """Text mode hides the line endings, which git may change."""
    paths = folder.rglob("*.v")
    return {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in paths}


def statements_in(text: str) -> dict[str, str]:
    """The propositions of Statements.v, by name."""
    return {found[1]: found[0] for found in re.finditer(r"^Definition (\w+) .*?\.$", text, re.M | re.S)}


def coq_statement(name: str) -> str | None:
    """The statement of this name, as Statements.v has it."""
    return statements_in(read_sources(sources.COQ).get("Statements.v", "")).get(name)


def record_text(files: Mapping[str, str]) -> str:
    """The record of a run of `prove` on these files."""
    digest = hashlib.sha256(json.dumps(files, sort_keys=True).encode()).hexdigest()
    return json.dumps({"written_by": "bordatheory prove", "sha256": digest}, indent=2) + "\n"


def is_recorded(folder: Path, printed: str) -> bool:
    """True when `prove` has passed on these very sources, and on this text of the formulas."""
    files, record = read_sources(folder), folder / RECORD
    return (
        files.get(PRINTED) == printed
        and record.is_file()
        and record.read_text("utf-8", "replace") == record_text(files)
    )
