"""A proof on a page of docs/, which no machine has checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from bordatheory.checking import sources
from bordatheory.checking.cases import Cases, on_cases
from bordatheory.checking.claim import Claim, Origin, ProofKind
from bordatheory.output.formats import typeset_markdown


@dataclass(frozen=True)
class Written:
    """A proof on this page, which cites the known theorems in `given`."""

    page: str
    given: tuple[str, ...] = ()

    kind: ClassVar[ProofKind] = ProofKind.WRITTEN

    @property
    def method(self) -> str:
        """How the ledger describes it."""
        return f"written proof ({self.page})"

    def failure_reason(self, claim: Claim, _: Mapping[str, Claim]) -> str | None:
        """The page must own up to the claim, word for word, so that its reader referees the same thing."""
        page = sources.ROOT / self.page
        if page.is_file() and table_row(claim) in page.read_text(encoding="utf-8"):
            return None
        return f"{self.page} does not list this statement among those that it proves."


def table_row(claim: Claim) -> str:
    """The row by which a page lists the claim among those that it proves."""
    cells = (str(claim.statement), "; ".join(claim.hypotheses) or "-")
    return f"| `{claim.id}` | {' | '.join(map(typeset_markdown, cells))} |"


def written_claim(
    page: str,
    id: str,
    part: str,
    statement: str,
    cases: Cases,
    method: str,
    *given: str,
    rests_on: tuple[str, ...] = (),
    hypotheses: tuple[str, ...] = (),
) -> Claim:
    """A claim of ours that is proved in this part of the page, and checked on these cases."""
    return Claim(
        id=id,
        origin=Origin.OURS,
        source=f"{page}, {part}",
        statement=statement,
        hypotheses=hypotheses,
        rests_on=rests_on,
        check=on_cases(cases, method),
        proof=Written(page, given),
    )
