"""The paper's slips, each counted once, the weightiest first."""

from collections.abc import Sequence
from dataclasses import dataclass

from bordatheory.checking.claim import Origin, Severity
from bordatheory.checking.runner import ClaimRow

SEVERITIES = {
    Severity.GAP: "A definition or construction that a theorem needs has to change.",
    Severity.SLIP: "A step is wrong, at least in some range, and its conclusion survives.",
    Severity.TYPO: "One symbol is wrong, and the text goes on with the right one.",
}


@dataclass(frozen=True)
class Erratum:
    """One slip, with every claim that it makes false."""

    severity: Severity
    rows: tuple[ClaimRow, ...]
    """The claim where the slip is made, and then the others that it makes false."""

    @property
    def title(self) -> str:
        """The ids of those claims."""
        return " and ".join(row.id for row in self.rows)


def errata(ledger: Sequence[ClaimRow]) -> list[Erratum]:
    """The paper's slips, the weightiest first."""
    return [
        Erratum(severity, (row, *(other for other in ledger if other.same_slip_as == row.id)))
        for severity in Severity
        for row in ledger
        if row.origin is Origin.PAPER and row.severity is severity and not row.same_slip_as
    ]
