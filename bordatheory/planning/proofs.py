"""What a row must pass before it is shown, and the one place where a figure gets the label `coq`."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any, TypeVar

from bordatheory.errors import InputError, UnconfirmedError
from bordatheory.numerics.reading import read_choice
from bordatheory.output.cells import to_text
from bordatheory.output.phrases import listed
from bordatheory.output.table import Row
from bordatheory.planning.figure import StatedFigure, figures_in

if TYPE_CHECKING:
    from bordatheory.planning.theorems import CoqTheorems

AnyRow = TypeVar("AnyRow", bound=Row)

# With any proof allowed, the search uses only these just as Coq states them.
_AS_IN_COQ = ("paper", "pair-tails", "item-tails", "theorem-2", "coins-middle")


def _check_order(row: Row, figures: Sequence[StatedFigure]) -> None:
    """No figure that suffices may lie below one that is necessary."""
    enough, needed = ([f for f in figures if (f.centre is None) == side] for side in (False, True))
    for upper, lower in product(enough, needed):
        if upper.quantity == lower.quantity and upper.value < lower.value:
            raise UnconfirmedError(
                f"{upper.key} = {to_text(row[upper.key])} would suffice, but {lower.key} is "
                f"{to_text(row[lower.key])}. One of these bounds is wrong, so there is no answer"
            )


class Confirmer:
    """Confirms the rows of one table. With the `proof` coq, it refuses a stale record at once."""

    def __init__(self, proof: str) -> None:
        self.only_coq = read_choice(proof, ("any", "coq"), "proof") == "coq"
        if self.only_coq and (reason := self._theorems.failure_reason):
            raise InputError(
                f"no figure can rest on Coq. {reason} Run `bordatheory prove`, or use --proof any"
            )

    @cached_property
    def _theorems(self) -> "CoqTheorems":
        # The ledger takes a second to load, and most plans have no use for it.
        from bordatheory.planning.theorems import CoqTheorems

        return CoqTheorems()

    def confirmed(self, row: AnyRow) -> AnyRow:
        """The row, with `coq` on each figure that has earned it. A figure in doubt raises UnconfirmedError."""
        figures, certificates = list(figures_in(row)), dict(row["certificates"])
        for figure in figures:
            is_ours = figure.key in certificates
            if self.only_coq or (is_ours and figure.certificate["method"] in _AS_IN_COQ):
                self._theorems.confirm(figure)
                if is_ours and not self._theorems.failure_reason:
                    certificates[figure.key] = {**figure.certificate, "proof": "coq"}
        _check_order(row, figures)
        proofs = {key: certificate["proof"] for key, certificate in certificates.items()}
        return type(row)(**{**row, "proofs": proofs, "certificates": certificates})


def proofs_sentence(rows: Sequence[Mapping[str, Any]]) -> str:
    """Which figures rest on which kind of proof."""
    written = dict.fromkeys(key for row in rows for key, kind in row["proofs"].items() if kind != "coq")
    if not any(row["proofs"] for row in rows):
        return ""
    if not written:
        return "Each of our figures is confirmed against a theorem that Coq has proved."
    figures = f"The figure{'s' if len(written) > 1 else ''} {listed(list(written))}"
    rest = "rest on written proofs" if len(written) > 1 else "rests on a written proof"
    return f"{figures} {rest}; --proof coq uses only theorems that Coq has proved."
