"""A study plan as a Coq file: the statement that we build from its numbers, and the proof of it."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, ClassVar

from bordatheory.errors import InputError, LimitError, ProofError
from bordatheory.limits import Limit
from bordatheory.model.design import read_design
from bordatheory.model.setting import Setting, read_tolerance
from bordatheory.numerics.balls import integer_text
from bordatheory.numerics.reading import read_choice, read_integer, read_level, read_number, read_positive
from bordatheory.sharp.upper.places import largest_gap

_ARGUMENT = r"(?P<{}>\d+|\( ?-?\d+(?: / \d+)? ?\))"
_SETTING = re.compile(
    r"Definition study : setting := \{\| n := (?P<n>\d+); m := (?P<m>\d+); k := (?P<k>\d+); "
    r"r := (?:Z\.to_nat )?(?P<r>\d+); p := (?P<p>[\d /]+); beta t := nth 0 \[:: (?P<beta>[\d /;]+)\] \(t - 1\) \|\}\."
)
_THEOREM = re.compile(
    r"Theorem plan_suffices : @count_errs_at_most study (?:in_rounds|\(at_random \(Z\.to_nat (?P<rankings>\d+)\)\)) "
    rf"{_ARGUMENT.format('centre')} (?P<tolerance>\d+) {_ARGUMENT.format('gap')} {_ARGUMENT.format('error')}\."
)

_SIDE = ("lambda", "omega", "nu", "shift", "phi_square", "phi_linear")
# Each method's parameters, in the order of its constructor in Proofs/PlanSetting.v.
PARAMETERS = {
    "pair-tails": (
        *("lambda", "omega", "nu", "mu_leader", "mu_trailer", "phi_square", "phi_linear"),
        *("shift_both", "shift_trailer", "shift_leader"),
    ),
    "item-tails": ("share", *(f"{name}_{side}" for side in ("leader", "trailer") for name in _SIDE)),
}
# A plan holds with a margin of 1e-7 in the logarithm of its error. Rounding takes far less.
_SPARE_BITS = 40
_TEMPLATE = """\
(** {summary}

    [count_errs_at_most] is defined in CountDefinitions.v, in bordatheory's folder verification/coq.
    Its arguments are the design, the centre, the tolerance, the gap and the error. *)

From Borda Require Import CountDefinitions Proofs.Plan.

Definition study : setting := {setting}.

Theorem plan_suffices :
  {theorem}.
Proof.
pose (certificate := {{|
  plan_n := {n}; plan_m := {m}; plan_k := {k}; plan_tolerance := {tolerance};
  plan_beta := [:: {exact_beta}];
  plan_r := {rounds}; plan_p := {exact_p}; plan_rankings := {rankings};
  plan_centre := {exact_centre}; analysed := {analysed}; plan_gap := {exact_gap}; plan_error := {exact_error};
  plan_method := {method};
  bits := {bits} |}}%Q).
first [timeout 10 refine (@plan_is_sound certificate _ _ _ _ _ _ _)
  | fail 1 "the theorem's numbers are not those of the certificate"]; first by same_numbers.
first [by vm_compute | fail 1 "the certificate does not show that the plan suffices"].
Qed.
"""


def fraction_term(value: Fraction) -> str:
    """As a real in Coq."""
    return str(value).replace("/", " / ")


def fraction_argument(value: Fraction) -> str:
    """The same, in brackets if a function's argument needs them."""
    return fraction_term(value) if value.denominator == 1 and value >= 0 else f"({fraction_term(value)})"


@dataclass(frozen=True)
class PlanStatement:
    """The claim of one plan: that this study meets this error at this gap."""

    setting: Setting
    tolerance: int
    rankings: int | None
    """None for the setting's rounds."""
    gap: Fraction
    error: Fraction
    centre: Fraction

    name: ClassVar[str] = "plan_suffices"
    definitions_file: ClassVar[str] = "CountDefinitions"
    checker: ClassVar[str] = "Proofs/Plan.v"

    @property
    def definitions(self) -> dict[str, str]:
        """The setting that the proposition names."""
        return {"study": self.setting_term}

    @property
    def inputs(self) -> dict[str, Any]:
        """Its numbers, as a result's row shows them."""
        study = self.setting.inputs | read_design(self.setting, self.rankings).inputs
        return study | {
            "centre": self.centre,
            "tolerance": self.tolerance,
            "gap": self.gap,
            "error": self.error,
        }

    @property
    def setting_term(self) -> str:
        """In Coq. Rankings of random subsets use neither r nor p."""
        setting = self.setting
        rounds = f"Z.to_nat {setting.r}" if self.rankings is None else 1
        return (
            f"{{|\n  n := {setting.n}; m := {setting.m}; k := {setting.k};\n"
            f"  r := {rounds}; p := {fraction_term(setting.p)};\n"
            f"  beta t := nth 0 [:: {'; '.join(map(fraction_term, setting.beta))}] (t - 1) |}}"
        )

    @property
    def proposition(self) -> str:
        """In Coq, about a setting that is called `study`."""
        design = "in_rounds" if self.rankings is None else f"(at_random (Z.to_nat {self.rankings}))"
        centre, gap, error = map(fraction_argument, (self.centre, self.gap, self.error))
        return f"@count_errs_at_most study {design} {centre} {self.tolerance} {gap} {error}"

    @property
    def summary(self) -> str:
        """The claim in words."""
        setting = self.setting
        design = (
            f"{setting.r:,} rounds at the rate {setting.p}"
            if self.rankings is None
            else f"{self.rankings:,} rankings of random subsets"
        )
        return (
            f"{design} suffice for the count with centre {self.centre},\n"
            f"for every model with n = {setting.n}, m = {setting.m}, k = {setting.k}, this beta and a gap of "
            f"at least {self.gap},\nat the tolerance {self.tolerance} and the error {self.error}."
        )


def required(given: Mapping[str, Any], name: str) -> Any:
    """One entry of a certificate. Raises InputError if it is missing."""
    if given.get(name) is None:
        raise InputError(f"the certificate lacks {name}")
    return given[name]


def check_digits(numbers: Iterable[int | Fraction]) -> None:
    """Raises LimitError if a number is too long for Coq."""
    Limit.COQ_DIGITS.check(len(integer_text(max(max(abs(x.numerator), x.denominator) for x in numbers))))


def read_statement(given: Mapping[str, Any]) -> PlanStatement:
    """Refuses numbers that are no plan, that no model meets, or that are too large for Coq."""
    field, in_rounds = partial(required, given), given.get("rankings") is None
    p, r = (field("p"), field("r")) if in_rounds else (1, 1)
    setting = Setting(field("n"), field("m"), field("k"), p, r, field("beta"))
    plan = PlanStatement(
        setting=setting,
        tolerance=read_tolerance(setting.n, setting.k, field("tolerance")),
        rankings=None if in_rounds else read_integer(field("rankings"), "rankings", minimum=1),
        gap=read_positive(field("gap"), "gap"),
        error=read_level(field("error"), "error"),
        centre=read_number(field("centre"), "centre"),
    )
    Limit.COQ_PLACES.check(setting.m)
    Limit.COQ_ITEMS.check(setting.n)
    Limit.COQ_TERMS.check(setting.n * setting.m)
    denominator = math.lcm(*(points.denominator for points in setting.beta))
    check_digits([plan.rankings or setting.r, denominator, setting.p, plan.gap, plan.error, plan.centre])
    if plan.gap > largest_gap(setting, plan.tolerance):
        raise InputError(f"no model has a gap of {plan.gap} in this setting")
    return plan


def code_of(text: str) -> str:
    """The text on one line, without comments. They nest, and a string hides their signs. Strings go too."""
    kept, depth = [], 0
    for part in re.split(r'("[^"]*"|\(\*|\*\))', text):
        if part == "(*" or (part == "*)" and depth):
            depth += 1 if part == "(*" else -1
            kept.append(" ")
        elif not depth and not part.startswith('"'):
            kept.append(part)
    return " ".join("".join(kept).split())


def statement_in(text: str) -> PlanStatement:
    """The plan whose numbers a file seems to name. Only Coq can tell whether the file proves it."""
    code, numbers = code_of(text), dict[str, str]()
    for name, pattern in (("study", _SETTING), ("plan_suffices", _THEOREM)):
        found = list(pattern.finditer(code))
        if len(found) != 1:
            raise ProofError(f"the file must state {name} once, in the form that `plan --coq` writes")
        numbers |= {key: re.sub(r"[ ()]", "", value) for key, value in found[0].groupdict().items() if value}
    try:
        return read_statement(numbers | {"beta": numbers["beta"].split(";")})
    except LimitError:
        raise
    except InputError as error:
        raise ProofError(f"the file's theorem is no plan: {error}") from error


@dataclass(frozen=True)
class _Certificate(PlanStatement):
    method: str
    analysed: Fraction
    parameters: Mapping[str, Fraction]

    @property
    def exposure(self) -> Fraction:
        n, m = self.setting.n, self.setting.m
        if self.rankings is None:
            return Fraction(self.setting.r * self.setting.p * math.comb(n - 1, m - 1))
        return Fraction(self.rankings * m, n)

    @property
    def bits(self) -> int:
        """The bound multiplies the error of an exponential by the slots."""
        return _SPARE_BITS + math.ceil(self.rankings or self.exposure / self.setting.p).bit_length()

    @property
    def method_term(self) -> str:
        """In Coq."""
        terms = list(map(rational_term, self.parameters.values()))
        if self.method == "item-tails":
            terms[1:] = (f"(Build_side {' '.join(terms[i : i + len(_SIDE)])})" for i in (1, 1 + len(_SIDE)))
        return " ".join(["by_" + self.method.replace("-", "_"), *terms])


def _read(given: Mapping[str, Any]) -> _Certificate:
    field = partial(required, given)
    method = read_choice(field("method"), PARAMETERS, "the method of a proof in Coq")
    return _Certificate(
        **vars(read_statement(given)),
        method=method,
        analysed=read_number(field("analysed"), "analysed"),
        parameters={name: read_number(field(name), name) for name in PARAMETERS[method]},
    )


def _check_size(plan: _Certificate) -> None:
    check_digits([plan.analysed, *plan.parameters.values()])

    def largest(*names: str) -> Fraction:
        return max(abs(value) for name, value in plan.parameters.items() if name.startswith(names))

    Limit.COQ_EXPONENT.check(largest("lambda") * (2 + largest("shift")))
    Limit.COQ_EXPONENT.check(plan.exposure * largest("omega", "nu", "mu", "phi"))


def rational_term(value: Fraction) -> str:
    """As a rational in Coq."""
    return (
        str(value) if value.denominator == 1 and value >= 0 else f"({value.numerator} # {value.denominator})"
    )


def plan_file(certificate: Mapping[str, Any]) -> str:
    """The text of a Coq file whose one theorem says that the plan suffices. It needs no Coq.

    The certificate holds `method`, `n`, `m`, `k`, `tolerance`, `beta`, either `rankings` or `p` and `r`, `gap`,
    `error`, the `centre` of the count, the centre that is `analysed`, and the method's `PARAMETERS`.
    """
    plan = _read(certificate)
    _check_size(plan)
    setting, in_rounds = plan.setting, plan.rankings is None
    return _TEMPLATE.format(
        summary=plan.summary.replace("\n", "\n    "),
        setting=plan.setting_term,
        theorem=plan.proposition,
        n=setting.n,
        m=setting.m,
        k=setting.k,
        tolerance=plan.tolerance,
        exact_beta="; ".join(map(rational_term, setting.beta)),
        rounds=setting.r,
        exact_p=rational_term(setting.p),
        rankings="None" if in_rounds else f"Some {plan.rankings}%Z",
        exact_centre=rational_term(plan.centre),
        analysed=rational_term(plan.analysed),
        exact_gap=rational_term(plan.gap),
        exact_error=rational_term(plan.error),
        method=plan.method_term,
        bits=plan.bits,
    )
