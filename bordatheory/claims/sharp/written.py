"""A ledger entry for a theorem of ours whose proof is on a page of docs/."""

from bordatheory.checking.cases import Cases, on_cases
from bordatheory.checking.claim import Claim, Origin
from bordatheory.checking.written import Written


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
