"""A proof on a page of docs/, which no machine has checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from bordatheory.checking import sources
from bordatheory.checking.claim import Claim, ProofKind
from bordatheory.output.formats import typeset_markdown


@dataclass(frozen=True)
class Written:
    page: str
    given: tuple[str, ...] = ()

    kind: ClassVar[ProofKind] = ProofKind.WRITTEN

    @property
    def method(self) -> str:
        return f"written proof ({self.page})"

    def failure_reason(self, claim: Claim, _: Mapping[str, Claim]) -> str | None:
        """The page must own up to the claim, word for word, so that its reader referees the same thing."""
        page = sources.ROOT / self.page
        if page.is_file() and table_row(claim) in page.read_text(encoding="utf-8"):
            return None
        return f"{self.page} does not list this statement among those that it proves."


def table_row(claim: Claim) -> str:
    cells = (str(claim.statement), "; ".join(claim.hypotheses) or "-")
    return f"| `{claim.id}` | {' | '.join(map(typeset_markdown, cells))} |"
