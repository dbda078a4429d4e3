"""The ledger of all claims, and `verify`."""

import difflib
import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from bordatheory.checking.cases import examine_user_cases
from bordatheory.checking.claim import Case, Claim, Origin
from bordatheory.checking.runner import ClaimRow, run_claim, settled
from bordatheory.checking.tables import claim_table
from bordatheory.claims import (
    achievability,
    best_pattern,
    confidence,
    converse,
    efficiency,
    exact_divergence,
    experiments,
    live_study,
    main_lemmas,
    pattern_families,
    rank_theorem,
    second_paper,
    sharp,
)
from bordatheory.errors import InputError
from bordatheory.output.files import FilePath
from bordatheory.output.table import Table
from bordatheory.work.parallel import parallel_map
from bordatheory.work.progress import showing_progress

PARTS = (
    main_lemmas,
    achievability,
    converse,
    exact_divergence,
    pattern_families,
    best_pattern,
    experiments,
    sharp,
    efficiency,
    rank_theorem,
    confidence,
    live_study,
    second_paper,
)
LEDGER: dict[str, Claim] = {claim.id: claim for part in PARTS for claim in part.CLAIMS}

# Ids under which a release listed what is now another entry.
FORMER_IDS = {
    "threshold-conjecture": "sharp-threshold",
    "variance-budget": "place-budget",
    "variance-cap": "largest-gap",
    "budgeted-split": "item-variances",
    **dict.fromkeys(("bernstein-pairs", "chernoff-pairs", "budgeted-pairs"), "pair-tails"),
    **dict.fromkeys(("tail-bound", "third-moment", "third-moment-pointwise"), "tail-lemma"),
    **dict.fromkeys(("coins-theorem", "coin-gap", "coins-revealed"), "coins"),
    **dict.fromkeys(("paired-gap", "paired-gaussian", "paired-hidden"), "paired-middle"),
    "race": "race-middle",
    **dict.fromkeys(
        ("chernoff-pairs-theorem", "budgeted-chernoff", "budgeted-chernoff-theorem"), "pair-tails"
    ),
}

# The numbered equations that only define something, and what each defines.
DEFINITIONS: dict[int, str] = {**converse.DEFINITIONS, **achievability.DEFINITIONS}


def _find(name: str) -> list[Claim]:
    """The claim with this id; or, for `eq-N`, the claims that account for that equation."""
    key = name.strip().lower().replace("_", "-")
    if found := LEDGER.get(FORMER_IDS.get(key, key)):
        return [found]
    if equation := re.fullmatch(r"eq-(\d{1,3})", key):
        number = int(equation[1])
        if covering := [claim for claim in LEDGER.values() if number in claim.equations]:
            return covering
        if number in DEFINITIONS:
            raise InputError(f"eq {number} asserts nothing; it is a definition: {DEFINITIONS[number]}")
    close = difflib.get_close_matches(key, LEDGER)
    hint = f"did you mean {' or '.join(close)}?" if close else "`bordatheory verify --list` names them all"
    raise InputError(f"unknown claim {name!r}; {hint}")


def _run(task: tuple[str | Claim, bool]) -> ClaimRow:
    claim, deep = task
    with showing_progress(False):
        return run_claim(LEDGER[claim] if isinstance(claim, str) else claim, deep, LEDGER)


def supports_of(chosen: list[Claim]) -> list[Claim]:
    """The other claims to check: all that a proof uses and, to explain a single claim, all that it names."""
    needed = list(chosen)
    for claim in needed:
        explained = [claim] == chosen
        names = (
            (*claim.rests_on, *claim.printed_proof) if explained else claim.rests_on if claim.proof else ()
        )
        needed += [
            LEDGER[name] for name in dict.fromkeys(names) if name in LEDGER.keys() - {c.id for c in needed}
        ]
    return needed[len(chosen) :]


def _with_sushi(chosen: list[Claim], file: FilePath) -> list[Claim]:
    if experiments.FIG_7_SUSHI not in chosen:
        raise InputError(f"the sushi file belongs to {experiments.FIG_7_SUSHI.id}, which was not asked for")
    return [experiments.sushi_claim(file) if claim is experiments.FIG_7_SUSHI else claim for claim in chosen]


def verify(
    *claims: str | Claim, deep: bool = False, jobs: int = 1, sushi: FilePath | None = None
) -> Table[ClaimRow]:
    """Checks claims. What their proofs use is checked too, though never deeply.

    Args:
        claims: Ids of the ledger, or your own Claims; by default the whole ledger.
        deep: Whether to try more and larger cases.
        jobs: The worker processes; -1 uses every core.
        sushi: Your copy of PrefLib's 00014-00000001.soc. The verdict on `fig-7-sushi` is then about that file.

    Returns:
        A row for each claim. In an `if`, the table is true only where all have passed.

    Raises:
        InputError: An id is unknown, or `sushi` does not have the shape of the sushi data.

    >>> import bordatheory as bt
    >>> bt.verify("eq-15")[0].verdict.value
    'refuted'
    """
    if strays := [claim for claim in claims if not isinstance(claim, str | Claim)]:
        raise InputError(
            f"give each claim as an argument of its own, an id or a Claim; not {strays[0]!r:.60}"
        )
    chosen = [found for claim in claims for found in (_find(claim) if isinstance(claim, str) else [claim])]
    chosen = list(dict.fromkeys(chosen or LEDGER.values()))
    if sushi is not None:
        chosen = _with_sushi(chosen, sushi)
    supports = [(claim.id, False) for claim in supports_of(chosen)]
    if len(chosen) == 1:
        rows = [run_claim(chosen[0], deep, LEDGER), *parallel_map(_run, supports, 1, "claims")]
    else:
        # A worker has its own ledger, so an id is all that needs to travel.
        tasks = [(claim.id if LEDGER.get(claim.id) is claim else claim, deep) for claim in chosen]
        rows = list(parallel_map(_run, [*tasks, *supports], jobs, "claims"))
    rows = settled(rows)
    table = claim_table(rows[: len(chosen)], rows[len(chosen) :])
    if sushi is None or len(table) > 1:
        return table
    # Among many rows the method is on the verdict's line already.
    columns = [key for key in table.layout.columns if key != "method"]
    return replace(table, layout=replace(table.layout, columns=columns, qualified={"verdict": "method"}))


def list_claims() -> Table[dict[str, str | None]]:
    """The ledger's ids and recorded verdicts. Nothing is checked."""
    rows = [
        {"id": c.id, "origin": c.origin, "source": c.source, "recorded": c.recorded}
        | {"proof": c.proof.kind if c.proof else None}
        for c in LEDGER.values()
    ]
    return Table(rows, "The ledger as recorded, not checked")


def claim(statement: str) -> Callable[[Callable[[], Iterable[Case]]], Claim]:
    """Decorates a generator of cases, smallest first, and makes it a Claim for `verify`.

    Args:
        statement: The claim in words.

    Returns:
        A decorator. The Claim that it makes has the function's name as its id.

    >>> import bordatheory as bt
    >>> @bt.claim("No square passes the power of two.")
    ... def squares():
    ...     return (bt.case(n**2, "<=", 2**n, n=n) for n in range(9))
    >>> bt.verify(squares)[0].witness.inputs
    {'n': 3}
    """

    def define(cases: Callable[[], Iterable[Case]]) -> Claim:
        return Claim(
            id=cases.__name__.replace("_", "-"),
            origin=Origin.USER,
            statement=statement,
            check=lambda _: examine_user_cases(cases(), "your cases"),
        )

    return define
