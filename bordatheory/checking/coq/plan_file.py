"""A study plan as a Coq file that proves its own answer."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bordatheory.checking import sources
from bordatheory.checking.coq import compiler
from bordatheory.checking.coq.record import read_sources
from bordatheory.errors import InputError
from bordatheory.limits import Limit
from bordatheory.model.setting import Setting, read_tolerance
from bordatheory.numerics.reading import read_choice, read_integer, read_level, read_number, read_positive

# Each method's parameters, in the order of its constructor in Proofs/Plan.v.
PARAMETERS = {
    "chernoff-pairs": ("lambda", "nu", "mu_high", "mu_low", "theta_both", "theta_trailer", "theta_leader"),
    "budgeted-chernoff": ("lambda", "cross"),
}
_CHECKER, _FILE = "Proofs/Plan.v", "StudyPlan.v"
# A plan holds with a margin of 1e-7 in the logarithm of its error. Rounding takes far less.
_SPARE_BITS = 40

_TEMPLATE = """\
(** {summary}

    [count_errs_at_most] is defined in CountDefinitions.v, in bordatheory's folder verification/coq.
    Its arguments are the design, the centre, the tolerance, the gap and the error. *)

From Borda Require Import CountDefinitions Proofs.Plan.

Definition study : setting := {{|
  n := {n}; m := {m}; k := {k};
  r := {r}; p := {p};{unused}
  beta t := nth 0 [:: {beta}] (t - 1) |}}.

Theorem plan_suffices :
  @count_errs_at_most study {design} {centre} {tolerance} {gap} {error}.
Proof.
pose (certificate := {{|
  plan_n := {n}; plan_m := {m}; plan_k := {k}; plan_tolerance := {tolerance};
  plan_beta := [:: {exact_beta}];
  plan_r := {rounds}; plan_p := {exact_p}; plan_rankings := {rankings};
  plan_centre := {exact_centre}; analysed := {analysed}; plan_gap := {exact_gap}; plan_error := {exact_error};
  plan_method := {method};
  bits := {bits} |}}%Q).
refine (@plan_is_sound certificate _ _ _ _ _ _ _); first by same_numbers.
first [by vm_compute | fail 1 "the certificate does not show that the plan suffices"].
Qed.
"""


@dataclass(frozen=True)
class _Certificate:
    method: str
    setting: Setting
    tolerance: int
    rankings: int | None
    gap: Fraction
    error: Fraction
    centre: Fraction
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
        """The bound multiplies the error of an exponential by the slots, and divides it by a θ."""
        slots = self.rankings or self.exposure / self.setting.p
        thetas = [value for name, value in self.parameters.items() if name.startswith("theta")]
        return _SPARE_BITS + math.ceil(slots / min([Fraction(1), *thetas])).bit_length()

    @property
    def summary(self) -> str:
        setting = self.setting
        design = (
            f"{setting.r:,} rounds at the rate {setting.p}"
            if self.rankings is None
            else f"{self.rankings:,} rankings of random subsets"
        )
        return (
            f"{design} suffice for the count with centre {self.centre},\n"
            f"    for every model with n = {setting.n}, m = {setting.m}, k = {setting.k}, this beta and a gap of "
            f"at least {self.gap},\n    at the tolerance {self.tolerance} and the error {self.error}."
        )


def _read(given: Mapping[str, Any]) -> _Certificate:
    def field(name: str) -> Any:
        if given.get(name) is None:
            raise InputError(f"the certificate lacks {name}")
        return given[name]

    method = read_choice(field("method"), PARAMETERS, "the method of a proof in Coq")
    in_rounds = given.get("rankings") is None
    p, r = (field("p"), field("r")) if in_rounds else (1, 1)
    setting = Setting(field("n"), field("m"), field("k"), p, r, field("beta"))
    return _Certificate(
        method=method,
        setting=setting,
        tolerance=read_tolerance(setting.n, setting.k, field("tolerance")),
        rankings=None if in_rounds else read_integer(field("rankings"), "rankings", minimum=1),
        gap=read_positive(field("gap"), "gap"),
        error=read_level(field("error"), "error"),
        centre=read_number(field("centre"), "centre"),
        analysed=read_number(field("analysed"), "analysed"),
        parameters={
            name: (read_positive if name.startswith("theta") else read_number)(field(name), name)
            for name in PARAMETERS[method]
        },
    )


def _check_size(plan: _Certificate) -> None:
    setting = plan.setting
    Limit.COQ_PLACES.check(setting.m)
    Limit.COQ_ITEMS.check(setting.n)
    Limit.COQ_TERMS.check(setting.n * setting.m)
    numbers = [setting.p, plan.gap, plan.error, plan.centre, plan.analysed, *plan.parameters.values()]
    sizes = [plan.rankings or setting.r, math.lcm(*(points.denominator for points in setting.beta))]
    Limit.COQ_DIGITS.check(len(str(max(*sizes, *(max(abs(x.numerator), x.denominator) for x in numbers)))))
    twice = 2 * abs(plan.parameters["lambda"])
    Limit.COQ_EXPONENT.check(twice)
    if "cross" in plan.parameters:
        # In floats e^x − 1 − x is lost where x is tiny.
        excess = Fraction(math.expm1(twice)) - twice if twice > Fraction(1, 100) else twice**2 / 2
        Limit.COQ_EXPONENT.check(plan.exposure * excess / 4 * (1 + abs(plan.parameters["cross"])))


def _real(value: Fraction) -> str:
    return str(value).replace("/", " / ")


def _argument(value: Fraction) -> str:
    return _real(value) if value.denominator == 1 and value >= 0 else f"({_real(value)})"


def _rational(value: Fraction) -> str:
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
    constructor = "by_" + plan.method.replace("-", "_")
    return _TEMPLATE.format(
        summary=plan.summary,
        n=setting.n,
        m=setting.m,
        k=setting.k,
        tolerance=plan.tolerance,
        r=f"Z.to_nat {setting.r}" if in_rounds else 1,
        p=_real(setting.p),
        unused="" if in_rounds else " (* This design uses neither. *)",
        beta="; ".join(map(_real, setting.beta)),
        design="in_rounds" if in_rounds else f"(at_random (Z.to_nat {plan.rankings}))",
        centre=_argument(plan.centre),
        gap=_argument(plan.gap),
        error=_argument(plan.error),
        exact_beta="; ".join(map(_rational, setting.beta)),
        rounds=setting.r,
        exact_p=_rational(setting.p),
        rankings="None" if in_rounds else f"Some {plan.rankings}%Z",
        exact_centre=_rational(plan.centre),
        analysed=_rational(plan.analysed),
        exact_gap=_rational(plan.gap),
        exact_error=_rational(plan.error),
        method=" ".join([constructor, *map(_rational, plan.parameters.values())]),
        bits=plan.bits,
    )


def _needed(files: Mapping[str, str], name: str) -> dict[str, str]:
    """That file of the development, with all that it requires."""
    if name not in files:
        raise InputError(f"{sources.COQ} lacks {name}")
    needed, waiting = dict[str, str](), [name]
    while waiting:
        if (name := waiting.pop()) not in needed:
            needed[name] = files[name]
            words = " ".join(re.findall(r"^From Borda\S* Require (.*)\.$", files[name], re.MULTILINE)).split()
            waiting += [other for other in files if Path(other).stem in words]
    return needed


def build_checker(folder: Path, workers: int = 1) -> None:
    """Compiles, in `folder`, the part of the development that a plan's file needs."""
    compiler.coq_version(folder)
    compiler.compile_all(folder, _needed(read_sources(sources.COQ), _CHECKER), workers)


def check_against(folder: Path, text: str) -> list[str]:
    """As `check_plan_file`, in a folder that `build_checker` has filled."""
    compiler.compile_all(folder, {_FILE: text}, 1)
    return compiler.assumptions_of(folder, Path(_FILE).stem, "plan_suffices")


def check_plan_file(text: str, workers: int = 1) -> list[str]:
    """Compiles a plan's file against the development, in a scratch folder, and returns the axioms that it uses.

    It raises ProofError if Coq refuses the proof, or if that uses an axiom beyond those of the standard reals.
    """
    with TemporaryDirectory() as scratch:
        build_checker(Path(scratch), workers)
        return check_against(Path(scratch), text)
