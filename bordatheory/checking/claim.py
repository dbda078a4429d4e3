"""What a ledger entry is, and what checking one finds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import Any, NoReturn, Protocol

from bordatheory.checking.statement import Statement
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.numerics.logsum import LogSum
from bordatheory.output.cells import to_text
from bordatheory.output.table import Row

Quantity = int | Fraction | LogSum | Enclosure

_SIGNS = {"==": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}


class Verdict(StrEnum):
    """What the check of a claim found. It has no truth value, so use `passed`.

    >>> import bordatheory as bt
    >>> bt.Verdict.HOLDS.passed, bt.Verdict.UNDECIDED.passed
    (True, False)
    """

    PROVED = "proved"
    HOLDS = "holds"
    REFUTED = "refuted"
    UNDECIDED = "undecided"
    NOT_CHECKABLE = "not-checkable"

    @property
    def passed(self) -> bool:
        """Whether the claim was proved, or held in every case."""
        return self in (Verdict.PROVED, Verdict.HOLDS)

    def __bool__(self) -> NoReturn:
        raise TypeError("a verdict has no truth value; use .passed, or compare it with a Verdict")


class ProofKind(StrEnum):
    """Who or what has checked a proof."""

    COQ = "coq"
    SOLVER = "solver"
    WRITTEN = "written"


class Severity(StrEnum):
    """How much it takes to mend a refuted statement, the most first."""

    GAP = "gap"
    SLIP = "slip"
    TYPO = "typo"


class Origin(StrEnum):
    """Whose claim it is."""

    PAPER = "paper"
    SECOND_PAPER = "second paper"
    OURS = "ours"
    USER = "user"


class Case(Row):
    """One instance of a statement: `actual relation printed` should hold at `inputs`."""

    inputs: Mapping[str, Any]
    actual: Quantity
    """Computed from the definitions, or the left side of the statement."""
    relation: str
    """One of ==, !=, <, <=, >, >=."""
    printed: Quantity
    """What the statement gives, or its right side."""

    def as_text(self) -> str:
        """Both sides and the inputs, for a message."""
        sides = f"actual {to_text(self.actual)}, stated as {_SIGNS[self.relation]} {to_text(self.printed)}"
        return f"{sides}, at {to_text(self.inputs)}" if self.inputs else sides


class SignedCase(Case):
    """A case that was decided more finely than its two enclosures can show."""

    sign: int | None
    """The sign of `actual − printed`."""


@dataclass(frozen=True, kw_only=True)
class Finding:
    """What one run of a check found."""

    verdict: Verdict
    method: str
    cases: int = 0
    tightness: Fraction | Enclosure | None = None
    """For an inequality, the largest ratio of its smaller side to its larger one."""
    tightest: Case | None = None
    witness: Case | None = None
    note: str = ""


# A check gets `deep`, which asks for more and larger cases.
Check = Callable[[bool], Finding]


class Proof(Protocol):
    """An argument for all parameters. It has no goal of its own: it must prove the claim's statement."""

    @property
    def kind(self) -> ProofKind:
        """Who or what checks it."""

    @property
    def method(self) -> str:
        """How the ledger describes it."""

    @property
    def given(self) -> tuple[str, ...]:
        """The known theorems that it cites."""

    def failure_reason(self, claim: "Claim", ledger: Mapping[str, "Claim"]) -> str | None:
        """Why it does not establish the claim from those that the claim rests on, if it does not."""


@dataclass(frozen=True, kw_only=True)
class Correction:
    """The mended form of a false statement, with a check of its own."""

    statement: str | Statement
    check: Check
    downstream: str
    """Whether anything that rests on the printed statement is harmed."""
    proof: Proof | None = None
    severity: Severity | None = None
    same_slip_as: str | None = None
    """The claim under which the errata count this one."""


@dataclass(frozen=True, kw_only=True)
class Claim:
    """A statement and its check. The decorator `claim` makes one from your cases.

    In the texts, mathematics stands between dollar signs, as LaTeX.

    Args:
        id: Its name in the ledger.
        statement: In words, or a Statement, which alone can be proved by a machine.
        check: Gets `deep`, and runs the cases.
        proof: An argument for all parameters.
        expected: What the check should find.
        origin: Whose claim it is.
        source: Where it is stated.
        equations: The numbered equations of the paper that it accounts for.
        hypotheses: For a statement in words. A Statement has its own.
        rests_on: What `proof` uses or, where there is none, what the printed argument does.
        printed_proof: The steps of the printed argument that `proof` does without.
        correction: The mended form of a false statement.
        omission: What the printed proof of a true statement needs, and does not show.
        note: Any further remark.

    >>> import bordatheory as bt
    >>> @bt.claim("One is less than two.")
    ... def order():
    ...     yield bt.case(1, "<", 2)
    >>> isinstance(order, bt.Claim), order.id
    (True, 'order')
    """

    id: str
    statement: str | Statement
    check: Check
    proof: Proof | None = None
    expected: Verdict = Verdict.HOLDS
    origin: Origin = Origin.PAPER
    source: str = ""
    equations: tuple[int, ...] = ()
    hypotheses: tuple[str, ...] = ()
    rests_on: tuple[str, ...] = ()
    printed_proof: tuple[str, ...] = ()
    correction: Correction | None = None
    omission: str = ""
    note: str = ""

    @property
    def recorded(self) -> Verdict:
        """`verify` fails when the computed verdict differs."""
        return Verdict.PROVED if self.proof else self.expected
