"""The second half of a plan's Coq file: that every study below the necessary size fails, whatever the estimator."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from bordatheory.checking.coq.plan_file import (
    PlanStatement,
    check_digits,
    code_of,
    fraction_argument,
    rational_term,
)
from bordatheory.checking.coq.sums import CoinCertificate
from bordatheory.errors import InputError, ProofError
from bordatheory.limits import Limit

_THEOREM = re.compile(
    r"Theorem plan_is_necessary : @is_necessary (?:study \(at_random|\(with_rounds study) \(Z\.to_nat (\d+)\)\)"
)
# The search leaves about 1e-10 between scores, and 1e-5 in the logarithm of the error.
_SPARE_BITS = 44
_TEMPLATE = """
(** {summary}

    [is_necessary] is defined in NecessityDefinitions.v.
    Its arguments are the design, the tolerance, the gap and the error. *)

From Borda Require Import NecessityDefinitions Proofs.Necessary.

Theorem plan_is_necessary :
  {theorem}.
Proof.
pose (certificate := {{|
  low_n := {n}; low_m := {m}; low_k := {k}; low_tolerance := {tolerance};
  low_beta := [:: {beta}]; low_p := {p};
  low_gap := {gap}; low_error := {error};
  tops := {top}; rests := {rest};
  high := {high};
  middle := {middle};
  low := {low};
  coins_each := {coins}; tie_parts := {parts}; first_count := {start}; counted := {counted}; digits := {bits} |}}%Q).
first [timeout 10 refine (@{unit}_are_necessary certificate _ _ _ _ {size} _ {rest_of_arguments})
  | fail 1 "the theorem's numbers are not those of the certificate"]; first by same_numbers.
first [by vm_compute | fail 1 "the certificate does not show that the size is necessary"].
Qed.

Definition plan_brackets := conj plan_suffices plan_is_necessary.
"""


@dataclass(frozen=True)
class BracketStatement(PlanStatement):
    """A plan's claim, and that no study below the `necessary` size meets the same error at the same gap."""

    necessary: int

    name: ClassVar[str] = "plan_brackets"
    definitions_file: ClassVar[str] = "NecessityDefinitions"
    checker: ClassVar[str] = "Proofs/Necessary.v"

    @property
    def unit(self) -> str:
        """What the two sizes count."""
        return "rounds" if self.rankings is None else "rankings"

    @property
    def inputs(self) -> dict[str, Any]:
        return super().inputs | {"necessary": self.necessary}

    @property
    def necessity(self) -> str:
        """The second claim, in Coq."""
        size = f"(Z.to_nat {self.necessary})"
        study = (
            f"(with_rounds study {size}) in_rounds" if self.rankings is None else f"study (at_random {size})"
        )
        return f"@is_necessary {study} {self.tolerance} {fraction_argument(self.gap)} {fraction_argument(self.error)}"

    @property
    def proposition(self) -> str:
        return f"{super().proposition} /\\ {self.necessity}"

    @property
    def necessity_in_words(self) -> str:
        """The same in words."""
        return (
            f"With fewer than {self.necessary:,} {self.unit}, every estimator errs more often than that,\n"
            "for some such model and one of its top sets."
        )

    @property
    def summary(self) -> str:
        return f"{super().summary} {self.necessity_in_words}"


def with_necessary_size(plan: PlanStatement, text: str) -> PlanStatement:
    """The plan, with the necessary size if its file seems to name one. All other numbers are the plan's."""
    code = code_of(text)
    if "plan_is_necessary" not in code:
        return plan
    if len(sizes := _THEOREM.findall(code)) != 1:
        raise ProofError("the file must state plan_is_necessary once, in the form that `plan --coq` writes")
    Limit.COQ_DIGITS.check(len(sizes[0]))
    return BracketStatement(**vars(plan), necessary=int(sizes[0]))


def _check_size(statement: BracketStatement, given: CoinCertificate) -> None:
    """Coq weighs each count up to the number of coins, and mixes each candidate into each key and each score."""
    sums, m = given.sums, statement.setting.m
    Limit.COQ_COINS.check(given.coins)
    keys, candidates = len(given.cells) * given.cells.step * given.parts, sums.n_in + sums.n_out
    Limit.COQ_STEPS.check(candidates * (keys * (sums.n_free + 1) + 3 * candidates + m**3 // 20))
    check_digits([statement.necessary, sums.p_in, sums.p_mid, sums.p_out])


def necessary_half(plan: PlanStatement, size: int, certificate: Mapping[str, Any]) -> str:
    """The text that follows the plan's own. Raises InputError, with the reason, if Coq cannot check this size."""
    if size <= 1:
        raise InputError("it rules out no study that has any data")
    if certificate["method"] != "coins-middle":
        raise InputError("it is the paper's own bound, which `prove` checks for all sizes at once")
    statement, given = (
        BracketStatement(**vars(plan), necessary=size),
        CoinCertificate.read(certificate, plan.tolerance),
    )
    _check_size(statement, given)
    setting, sums = plan.setting, given.sums
    trials = size * (math.comb(setting.n - 1, setting.m - 1) if plan.rankings is None else 1)
    fractions = {"p": setting.p, "gap": plan.gap, "error": plan.error}
    fractions |= {"high": sums.p_in, "middle": sums.p_mid, "low": sums.p_out}
    return _TEMPLATE.format(
        summary=statement.necessity_in_words.replace("\n", "\n    "),
        theorem=statement.necessity,
        n=setting.n,
        m=setting.m,
        k=setting.k,
        tolerance=plan.tolerance,
        beta="; ".join(map(rational_term, setting.beta)),
        **{name: rational_term(value) for name, value in fractions.items()},
        top=sums.n_in,
        rest=sums.n_out,
        coins=given.coins,
        parts=given.parts,
        start=given.cells.start,
        counted=len(given.cells) * given.cells.step,
        bits=_SPARE_BITS + math.ceil(trials / plan.error).bit_length(),
        unit=statement.unit,
        size=size,
        rest_of_arguments="_ _" if plan.rankings is None else "_",
    )
