"""Runs a claim's cases and its proof, and withdraws a proof that uses something unproved."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

from bordatheory.checking.claim import Case, Claim, Finding, Origin, Proof, ProofKind, Severity, Verdict
from bordatheory.checking.coq.record import Coq, coq_statement
from bordatheory.checking.statement import Statement
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.output.table import Row

_HOW = {ProofKind.COQ: "in Coq", ProofKind.SOLVER: "by a solver", ProofKind.WRITTEN: "in writing"}


def standing(verdict: Verdict, proof: ProofKind | None) -> str:
    """A verdict in words, which keep the three kinds of proof apart."""
    return f"{verdict} {_HOW[proof]}" if proof else verdict.value


STANDINGS = (
    *(standing(Verdict.PROVED, kind) for kind in ProofKind),
    *(verdict.value for verdict in Verdict if verdict is not Verdict.PROVED),
)


class ClaimRow(Row):
    """A claim and what its check found. In an `if`, it is true only if the claim passed."""

    id: str
    origin: Origin
    source: str
    statement: str
    hypotheses: tuple[str, ...]
    where: tuple[str, ...]
    rests_on: tuple[str, ...]
    printed_proof: tuple[str, ...]
    verdict: Verdict
    proof: ProofKind | None
    severity: Severity | None
    same_slip_as: str | None
    recorded: Verdict
    method: str
    given: tuple[str, ...]
    cases: int
    tightness: Fraction | Enclosure | None
    tightest: Case | None
    witness: Case | None
    correction: str | None
    correction_verdict: Verdict | None
    correction_proof: ProofKind | None
    correction_method: str | None
    correction_given: tuple[str, ...]
    correction_cases: int | None
    downstream: str | None
    omission: str | None
    note: str | None
    coq_statement: str | None

    def __bool__(self) -> bool:
        return self.verdict.passed

    @property
    def as_recorded(self) -> bool:
        """Whether the verdict is the expected one, and any correction passed."""
        corrected = self.correction_verdict is None or self.correction_verdict.passed
        return self.verdict == self.recorded and corrected

    @property
    def standing(self) -> str:
        """The verdict in words, with the kind of proof."""
        return standing(self.verdict, self.proof)


def _joined(*notes: str | None) -> str:
    return " ".join(filter(None, notes))


def _attempt(claim: Claim, deep: bool, ledger: Mapping[str, Claim]) -> tuple[Finding, Proof | None]:
    """The finding, and the proof if it went through. No proof overrides its cases, and no check is a proof."""
    finding = claim.check(deep)
    if not finding.verdict.passed:
        return finding, None
    failure_reason = claim.proof.failure_reason(claim, ledger) if claim.proof else None
    if failure_reason or not claim.proof:
        return replace(finding, verdict=Verdict.HOLDS, note=_joined(failure_reason, finding.note)), None
    return replace(
        finding, verdict=Verdict.PROVED, method=f"{claim.proof.method}; {finding.method}"
    ), claim.proof


def _as_sentence(statement: str | Statement) -> str:
    if isinstance(statement, str):
        return statement
    return (f"For {' and '.join(statement.hypotheses)}: " if statement.hypotheses else "") + statement.text


def run_claim(claim: Claim, deep: bool = False, ledger: Mapping[str, Claim] | None = None) -> ClaimRow:
    """The row takes what the claim rests on as true, until `settled` has looked."""
    finding, proof = _attempt(claim, deep, ledger or {})
    statement, correction = claim.statement, claim.correction
    corrected, correction_proof = None, None
    if correction:
        mended = Claim(
            id=claim.id, statement=correction.statement, check=correction.check, proof=correction.proof
        )
        corrected, correction_proof = _attempt(mended, deep, ledger or {})
    erratum = correction if finding.verdict is Verdict.REFUTED else None
    return ClaimRow(
        id=claim.id,
        origin=claim.origin,
        source=claim.source,
        statement=statement if isinstance(statement, str) else statement.text,
        hypotheses=claim.hypotheses if isinstance(statement, str) else statement.hypotheses,
        where=() if isinstance(statement, str) else statement.glossary,
        rests_on=claim.rests_on,
        printed_proof=claim.printed_proof,
        verdict=finding.verdict,
        proof=proof.kind if proof else None,
        severity=erratum.severity if erratum else None,
        same_slip_as=erratum.same_slip_as if erratum else None,
        recorded=claim.recorded,
        method=finding.method,
        given=proof.given if proof else (),
        cases=finding.cases,
        tightness=finding.tightness,
        tightest=finding.tightest,
        witness=finding.witness,
        correction=_as_sentence(correction.statement) if correction else None,
        correction_verdict=corrected.verdict if corrected else None,
        correction_proof=correction_proof.kind if correction_proof else None,
        correction_method=corrected.method if corrected else None,
        correction_given=correction_proof.given if correction_proof else (),
        correction_cases=corrected.cases if corrected else None,
        downstream=correction.downstream if correction else None,
        omission=claim.omission or None,
        note=_joined(claim.note, finding.note, corrected.note if corrected else None) or None,
        coq_statement=coq_statement(proof.name) if isinstance(proof, Coq) else None,
    )


def settled(rows: Iterable[ClaimRow]) -> list[ClaimRow]:
    """A claim stays proved only if all that it rests on does. A circle of claims proves nothing."""
    found, proved = list(rows), set[str]()
    while more := {row.id for row in found if row.proof and proved.issuperset(row.rests_on)} - proved:
        proved |= more
    return [
        _withdrawn(row, lacking) if row.proof and (lacking := sorted(set(row.rests_on) - proved)) else row
        for row in found
    ]


def _withdrawn(row: ClaimRow, lacking: list[str]) -> ClaimRow:
    return replace(
        row,
        verdict=Verdict.HOLDS,
        proof=None,
        method=row.method.partition("; ")[2],
        given=(),
        coq_statement=None,
        note=_joined(row.note, f"Its proof uses what is not proved: {', '.join(lacking)}."),
    )
