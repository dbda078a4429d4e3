"""A pattern family's theorem as a Coq file: the statement that we build from its numbers, and the proof of it."""

import ast
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

import sympy

from bordatheory.checking.coq.plan_file import check_digits, code_of, fraction_argument, fraction_term
from bordatheory.checking.coq.printer import UnprintableError, real
from bordatheory.errors import InputError, LimitError, ProofError
from bordatheory.limits import Limit
from bordatheory.model.pattern import Pattern, patterns
from bordatheory.model.scoring import Beta, scoring_vector
from bordatheory.numerics.reading import read_number

_NUMBERS = r"\[:: (?P<{}>[-\d /;]+)\]"
_FORM = r"\(fun n k : R => (?P<{}>[-+*/^()\d nk]+)\)"
_THEOREM = re.compile(
    rf"Theorem family_defeats : family_theorem {_NUMBERS.format('beta')} {_NUMBERS.format('slopes')} "
    rf"(?P<c>\d+|\(\d+ / \d+\)) {_FORM.format('gap_slope')} {_FORM.format('information')}\."
)
_TEMPLATE = """\
(** {summary}

    [family_theorem] is defined in PatternDefinitions.v, in bordatheory's folder verification/coq. Its arguments
    are beta, the slopes from the pattern 1...1 down to 0...0, the c that bounds them below, and G1 and I. *)

From Borda Require Import PatternDefinitions Proofs.Family.

Theorem family_defeats :
  {theorem}.
Proof. prove_family. Qed.
"""


def _is_nonzero(divisor: ast.expr, m: int) -> bool:
    """For all n ≥ m."""
    if isinstance(divisor, ast.BinOp) and isinstance(divisor.op, ast.Pow):
        return _is_nonzero(divisor.left, m)
    text = ast.unparse(divisor)
    return bool(re.fullmatch(r"[1-9]\d*|n", text)) or text in (f"n - {i}" for i in range(m))


def _is_defined(form: ast.expr, m: int) -> bool:
    """Whether it is a rational function of n and k that never divides by 0, to which Coq would give a value."""
    match form:
        case ast.Name("n" | "k") | ast.Constant(int()):
            return True
        case ast.UnaryOp(ast.USub(), part) | ast.BinOp(part, ast.Pow(), ast.Constant(int())):
            return _is_defined(part, m)
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult(), right):
            return _is_defined(left, m) and _is_defined(right, m)
        case ast.BinOp(left, ast.Div(), right):
            return _is_defined(left, m) and _is_defined(right, m) and _is_nonzero(right, m)
    return False


def _read_form(text: str, m: int, name: str) -> str:
    try:
        if _is_defined(ast.parse(text.replace("^", "**"), mode="eval").body, m):
            return text
    except (SyntaxError, RecursionError):
        pass
    raise InputError(
        f"{name} must be a polynomial in n and k, over whole numbers and factors n − i with i < m"
    )


def _list(values: Iterable[Fraction]) -> str:
    return f"[:: {'; '.join(map(fraction_term, values))}]"


@dataclass(frozen=True)
class FamilyStatement:
    """The claim of one family: that its sums have these closed forms, and that the lower bound follows."""

    beta: Beta
    slopes: tuple[Fraction, ...]
    """In the order of `patterns`."""
    c: Fraction
    gap_slope: str
    information: str
    """Both in Coq, in n and k."""

    name: ClassVar[str] = "family_defeats"
    definitions_file: ClassVar[str] = "PatternDefinitions"
    checker: ClassVar[str] = "Proofs/Family.v"

    @property
    def definitions(self) -> dict[str, str]:
        """The proposition names none of its own."""
        return {}

    @property
    def proposition(self) -> str:
        """In Coq."""
        forms = (f"(fun n k : R => {form})" for form in (self.gap_slope, self.information))
        arguments = (_list(self.beta), _list(self.slopes), fraction_argument(self.c), *forms)
        return "\n    ".join(["family_theorem", *arguments])

    @property
    def summary(self) -> str:
        """The claim in words."""
        return (
            f"for m = {len(self.beta)}, this beta and all n, k, r and p, these slopes give the gap G1 theta and the "
            "information I;\nand that, if G1, I and B = (1 - error) ln(max(k, n - k) + 1) - ln 2 are positive, every "
            "estimator has at least that\nerror for alpha up to G1 theta sqrt(r p rho / ln n), where "
            "theta = 2 B / (c B + sqrt(c^2 B^2 + 4 r p I B))."
        )


def _read(
    beta: Beta, slopes: tuple[Fraction, ...], c: Fraction, gap_slope: str, information: str
) -> FamilyStatement:
    """Refuses numbers that are no family, or that are too large for Coq."""
    m = len(beta)
    Limit.PATTERN_PLACES.check(m)
    if m < 2 or scoring_vector(beta, m) != beta:
        raise InputError("beta must have at least 2 entries, and start with 1")
    if len(slopes) != 2**m:
        raise InputError(f"there must be a slope for each of the {2**m} patterns, not {len(slopes)}")
    check_digits([*beta, *slopes, c])
    return FamilyStatement(beta, slopes, c, _read_form(gap_slope, m, "G1"), _read_form(information, m, "I"))


def family_in(text: str) -> FamilyStatement | None:
    """The family that a file seems to name, if it names any. Only Coq can tell whether the file proves it."""
    code = code_of(text)
    if f"Theorem {FamilyStatement.name} " not in code:
        return None
    found = list(_THEOREM.finditer(code))
    if len(found) != 1:
        raise ProofError(
            f"the file must state {FamilyStatement.name} once, in the form that `instance pattern --coq` writes"
        )

    def numbers(name: str) -> tuple[Fraction, ...]:
        return tuple(Fraction(read_number(x, name)) for x in re.sub(r"[ ()]", "", found[0][name]).split(";"))

    try:
        return _read(
            numbers("beta"), numbers("slopes"), numbers("c")[0], *found[0].group("gap_slope", "information")
        )
    except LimitError:
        raise
    except InputError as error:
        raise ProofError(f"the file's theorem is of no family: {error}") from error


def pattern_proof(
    m: int,
    beta: Beta,
    slopes: Mapping[Pattern, Fraction],
    c: Fraction,
    gap_slope: sympy.Expr,
    information: sympy.Expr,
) -> str:
    """The text of a Coq file with the theorem of the law 1 + θ·slopes. Writing it needs no Coq.

    `gap_slope` and `information` are G₁ and I, in n and k. The file proves that they are the sums, that
    no slope is below −c, and that the slopes sum to 0 for each number of top items; or else it does not compile.
    """
    Limit.PATTERN_PLACES.check(m)
    if slopes.keys() != set(patterns(m)):
        raise InputError(f"the slopes must be given for each pattern of {m} places")
    try:
        forms = [real(sympy.factor(form)).text for form in (gap_slope, information)]
    except UnprintableError as error:
        raise InputError(f"a family's closed form must be a rational function: {error}") from error
    listed = tuple(Fraction(slopes[pattern]) for pattern in patterns(m))
    statement = _read(scoring_vector(beta, m), listed, Fraction(c), *forms)
    summary = f"This proves that,\n{statement.summary}".replace("\n", "\n    ")
    return _TEMPLATE.format(summary=summary, theorem=statement.proposition)
