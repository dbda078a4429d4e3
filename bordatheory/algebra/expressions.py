"""A parsed term as a sympy expression."""

from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import count
from typing import Any

import sympy
from flint import fmpq
from sympy import S
from sympy.printing.precedence import PRECEDENCE

from bordatheory import symbols
from bordatheory.algebra.domain import at_every_index, necessary_conditions, wholeness
from bordatheory.algebra.syntax import Call, Comparison, Condition, Term
from bordatheory.errors import UndefinedError
from bordatheory.limits import Limit
from bordatheory.numerics.balls import refine, to_fraction
from bordatheory.numerics.compiler import compile_expression, sum_parts
from bordatheory.work.shared_state import one_thread_at_a_time

Names = Mapping[str, sympy.Expr]

_LOGIC = {"and": sympy.And, "or": sympy.Or, "not": sympy.Not}


class HeldPower(sympy.Function):  # type: ignore[misc]
    """A power that sympy must leave as it is: it would take too many digits, or turn (−1)^(n/2) into iⁿ."""

    precedence = PRECEDENCE["Pow"]

    def _eval_is_extended_positive(self) -> bool | None:
        return self.args[0].is_positive or None

    def _eval_is_real(self) -> bool | None:
        return self.args[0].is_positive or self.args[1].is_integer or None

    def _eval_evalf(self, bits: int) -> sympy.Expr:
        return sympy.Pow(*self.args, evaluate=False).evalf(bits // 3) if self.is_number else None

    def _sympystr(self, printer: Any) -> str:
        return "**".join(printer.parenthesize(part, self.precedence) for part in self.args)

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        base, exponent = self.args
        text = f"{printer.parenthesize(base, self.precedence)}^{{{printer._print(exponent)}}}"
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"


def real_power(base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
    """The power, held where sympy would write out too many digits or bring in i."""
    may_be_whole = exponent.free_symbols and exponent.is_integer is None
    if digits_of_power(base, exponent) > Limit.WRITTEN_DIGITS.most or (base.is_negative and may_be_whole):
        return HeldPower(base, exponent)
    return base**exponent


def digits_of_power(base: sympy.Expr, exponent: sympy.Expr) -> float:
    """About how many sympy would write out."""
    bits = sum(max(abs(x.p), x.q).bit_length() for x in base.atoms(sympy.Rational) if abs(x) != 1)
    return (
        min(abs(float(exponent)) * bits * 0.3, 1e300)
        if bits and exponent.is_number and exponent.is_finite
        else 0
    )


def _check_size(function: str, arguments: list[sympy.Expr]) -> None:
    """sympy computes with numbers at once, and with no limit."""
    first, last = arguments[0], arguments[-1]
    if function == "Pow":
        Limit.WRITTEN_DIGITS.check(digits_of_power(first, last))
    if function in ("factorial", "FallingFactorial", "binomial") and last.is_Integer:
        Limit.WRITTEN_FACTORS.check(int(last))
    if function in ("exp", "floor", "ceiling") and first.is_number:
        Limit.WRITTEN_DIGITS.check(min(abs(float(first)) * 0.4, 1e300) if function == "exp" else 0)


def sum_over(body: sympy.Expr, index: sympy.Symbol, first: sympy.Expr, last: sympy.Expr) -> sympy.Expr:
    """The sum, which is 0 if it is empty. sympy would negate one that runs backwards."""
    if (last - first).is_negative or body == 0:
        return S.Zero
    return sympy.Sum(
        body, (index, first, last if (last - first + 1).is_nonnegative else sympy.Max(last, first - 1))
    )


def _added_up(term: Call, total: sympy.Sum, names: Names) -> sympy.Expr:
    """A sum of numbers, which sympy would only estimate when it is compared or rounded."""
    if isinstance(value := refine(partial(compile_expression(total), {})), fmpq):
        return sympy.Rational(to_fraction(value))
    body, index, (_, _, first, last) = term.arguments[0], str(term.arguments[1]), sum_parts(total)
    Limit.WRITTEN_TERMS.check(int(last - first + 1))
    return sympy.Add(*(to_sympy(body, {**names, index: S(i)}) for i in range(first, last + 1)))


def _inside_sum(total: Call, names: Names) -> tuple[Names, tuple[sympy.Expr, sympy.Expr, sympy.Expr]]:
    """The names of a sum's body, and its index with the first and last value."""
    name, (first, last) = str(total.arguments[1]), (to_sympy(end, names) for end in total.arguments[2:])
    if S.false in (wholeness(first), wholeness(last)):
        raise UndefinedError(f"a sum runs between whole numbers, not from {first} to {last}")
    # An index that hides another name is renamed, so that no value for that name can reach it.
    taken = {*names, *(str(value) for value in names.values() if getattr(value, "is_Symbol", False))}
    signs = {"positive": True} if first.is_positive else {}
    index = sympy.Symbol(_free_name(name, taken), integer=True, **signs)
    return {**names, name: index}, (index, first, last)


def _free_name(name: str, taken: Collection[str]) -> str:
    return next(free for number in count() if (free := f"{name}{number or ''}") not in taken)


def with_indices_apart(expression: sympy.Basic, names: Collection[str]) -> sympy.Basic:
    """With no sum's index called by one of these names, since evaluation knows a symbol by its name alone."""

    def renamed(total: sympy.Sum) -> sympy.Sum:
        taken = {*names, *map(str, expression.atoms(sympy.Symbol))}
        hiding = [index for index in total.variables if index.name in names]
        return total.xreplace({i: sympy.Symbol(_free_name(i.name, taken), **i.assumptions0) for i in hiding})

    return expression.replace(lambda part: isinstance(part, sympy.Sum), renamed) if names else expression


@one_thread_at_a_time
def to_sympy(term: Term, names: Names) -> sympy.Expr:
    """The term as a sympy expression. Raises UndefinedError if it has no real value."""
    if isinstance(term, Fraction):
        return sympy.Rational(term)
    if isinstance(term, str):
        return names[term]
    if term.function == "Sum":
        inner, limits = _inside_sum(term, names)
        total = sum_over(to_sympy(term.arguments[0], inner), *limits)
        return _added_up(term, total, names) if isinstance(total, sympy.Sum) and total.is_number else total
    arguments = [to_sympy(argument, names) for argument in term.arguments]
    if not arguments:
        return getattr(S, term.function)
    if term.function == "beta":
        return symbols.beta[arguments[0]]
    if term.function == "top":
        return names["top"][arguments[0]]
    _check_size(term.function, arguments)
    value = (real_power if term.function == "Pow" else getattr(sympy, term.function))(*arguments)
    if value.has(S.NaN, S.ComplexInfinity, S.ImaginaryUnit) or value.is_extended_real is False:
        raise UndefinedError(f"{getattr(sympy, term.function)(*arguments, evaluate=False)} has no real value")
    return value


@one_thread_at_a_time
def as_typed(term: Term) -> sympy.Expr:
    """The term with every function left inert, so that sympy cannot cancel a part that has no value."""
    if isinstance(term, Fraction):
        return sympy.Rational(term)
    if isinstance(term, str):
        return sympy.Symbol(term)
    arguments = list(map(as_typed, term.arguments))
    if term.function == "Sum":
        return sympy.Sum(arguments[0], tuple(arguments[1:]))
    if term.function in ("beta", "top"):
        return (symbols.beta if term.function == "beta" else sympy.IndexedBase("top"))[arguments[0]]
    return sympy.Function(term.function)(*arguments)


@one_thread_at_a_time
def condition_to_sympy(condition: Condition, names: Names) -> sympy.Basic:
    """The condition as sympy's relations and connectives."""
    if isinstance(condition, Comparison):
        return sympy.Rel(
            to_sympy(condition.left, names), to_sympy(condition.right, names), condition.relation
        )
    return _LOGIC[condition.connective](*(condition_to_sympy(part, names) for part in condition.parts))


def term_domain(term: Term, names: Names) -> Iterator[sympy.Basic]:
    """Where each root, quotient and logarithm is defined. It is read from the text, since sympy cancels x/x.

    In a sum, what is not linear in the index is left for evaluation to find.
    """
    if isinstance(term, Call) and term.function == "Sum":
        inner, (index, first, last) = _inside_sum(term, names)
        for end, value in zip(term.arguments[2:], (first, last), strict=True):
            yield from (*term_domain(end, names), wholeness(value))
        plain = (at_every_index(c, index, first, last) for c in term_domain(term.arguments[0], inner))
        yield from (condition for condition in plain if condition is not None)
    elif isinstance(term, Call):
        for argument in term.arguments:
            yield from term_domain(argument, names)
        if term.function in ("Pow", "log"):
            arguments = (to_sympy(argument, names) for argument in term.arguments)
            yield from necessary_conditions(getattr(sympy, term.function)(*arguments, evaluate=False))
