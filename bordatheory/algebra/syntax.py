"""Reads a user's statement into a small tree. Only whitelisted syntax passes, and nothing is executed."""

import ast
import difflib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count

from bordatheory.errors import InputError
from bordatheory.limits import Limit
from bordatheory.numerics.reading import read_number

# A user's name for a function: sympy's name, and its least and greatest number of arguments.
FUNCTIONS = {
    "abs": ("Abs", 1, 1),
    "binomial": ("binomial", 2, 2),
    "ceiling": ("ceiling", 1, 1),
    "exp": ("exp", 1, 1),
    "factorial": ("factorial", 1, 1),
    "ff": ("FallingFactorial", 2, 2),
    "floor": ("floor", 1, 1),
    "log": ("log", 1, 1),
    "max": ("Max", 2, 20),
    "min": ("Min", 2, 20),
    "sqrt": ("sqrt", 1, 1),
}
# A result prints e as E.
_CONSTANTS = {"e": "Exp1", "E": "Exp1", "pi": "Pi"}
_RELATIONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_HOW_TO_SUM = "write a sum as sum(beta[t], t, 1, m), or as sum(beta[t] for t in range(1, m + 1))"
_SPELLINGS = str.maketrans(
    {"^": "**", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "·": "*", "×": "*", "\n": " ", "₀": "0"}
    | {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "θ": "theta", "ρ": "rho", "ᾱ": "alpha_bar"}
)


@dataclass(frozen=True)
class Call:
    """A function, by its name in sympy. `beta[t]` is the call `beta`, and a pattern law's `top[t]` the call `top`.

    The arguments of `Sum` are its body, the name of its index, and the first and last index.
    """

    function: str
    arguments: tuple["Term", ...]


Term = Fraction | str | Call


@dataclass(frozen=True)
class Comparison:
    """Two terms and the relation between them."""

    left: Term
    relation: str
    right: Term


@dataclass(frozen=True)
class Logic:
    """Conditions joined by a connective."""

    connective: str
    """`and`, `or` or `not`."""
    parts: tuple["Condition", ...]


Condition = Comparison | Logic


def comparisons(condition: Condition) -> Iterator[Comparison]:
    """Every comparison in the condition."""
    if isinstance(condition, Comparison):
        yield condition
    else:
        for part in condition.parts:
            yield from comparisons(part)


def names_in(term: Term) -> set[str]:
    """The names that the term uses, without the index of a sum."""
    if isinstance(term, Call) and term.function == "Sum":
        body, index, first, last = map(names_in, term.arguments)
        return body - index | first | last
    if isinstance(term, Call):
        return {term.function} & {"beta"} | {name for part in term.arguments for name in names_in(part)}
    return {term} if isinstance(term, str) else set()


def _read(text: str, names: Collection[str]) -> tuple["_Reader", ast.expr]:
    Limit.STATEMENT.check(len(text))
    source = text.translate(_SPELLINGS).strip()
    try:
        tree = ast.parse(source, mode="eval")
    except (SyntaxError, ValueError, RecursionError) as error:
        hint = "write == for equality and * for every product, as in 2*k <= n"
        raise InputError(f"cannot read {text!r} ({getattr(error, 'msg', error)}); {hint}") from None
    Limit.NESTING.check(_depth(tree))
    return _Reader(source, names), tree.body


def parse_term(text: str, names: Collection[str]) -> Term:
    """The tree of a term. Raises InputError for unknown names or syntax."""
    reader, tree = _read(text, names)
    return reader.term(tree)


def parse_condition(text: str, names: Collection[str]) -> Condition:
    """The tree of a condition. Raises InputError for unknown names or syntax."""
    reader, tree = _read(text, names)
    return reader.condition(tree)


def parse_statement(text: str, names: Collection[str]) -> list[Comparison]:
    """One comparison, or several that must all hold, as in `0 <= gap <= 1`."""
    condition = parse_condition(text, names)
    if not _is_conjunction(condition):
        raise InputError("a statement is an equality or inequality; put `or` and `not` in an assumption")
    return list(comparisons(condition))


def _is_conjunction(condition: Condition) -> bool:
    return isinstance(condition, Comparison) or (
        condition.connective == "and" and all(map(_is_conjunction, condition.parts))
    )


def _depth(tree: ast.AST) -> int:
    depth, level = 0, [tree]
    while level:
        depth, level = depth + 1, [child for node in level for child in ast.iter_child_nodes(node)]
    return depth


def _less_one(term: Term) -> Term:
    match term:
        case Fraction():
            return term - 1
        case Call("Add", (rest, 1)):
            return rest
    return Call("Add", (term, _negated(Fraction(1))))


def _negated(term: Term) -> Call:
    return Call("Mul", (Fraction(-1), term))


@dataclass(frozen=True)
class _Reader:
    source: str
    names: Collection[str]

    def _text(self, node: ast.expr) -> str:
        return ast.get_source_segment(self.source, node) or self.source

    def condition(self, node: ast.expr) -> Condition:
        match node:
            case ast.Compare(first, relations, others) if all(type(r) in _RELATIONS for r in relations):
                sides = [self.term(side) for side in (first, *others)]
                links = (
                    Comparison(sides[i], _RELATIONS[type(r)], sides[i + 1]) for i, r in enumerate(relations)
                )
                return Logic("and", tuple(links))
            case ast.BoolOp(connective, parts):
                return Logic(type(connective).__name__.lower(), tuple(map(self.condition, parts)))
            case ast.UnaryOp(ast.Not(), part):
                return Logic("not", (self.condition(part),))
        raise InputError(f"{self._text(node)!r} is not an equality (==) or inequality (<, <=, >, >=, !=)")

    def term(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(int() | float() as value) if not isinstance(value, bool):
                return read_number(self._text(node), "a number in the statement")
            case ast.Name(name):
                return self._name(name)
            case ast.UnaryOp(ast.USub(), operand):
                return _negated(self.term(operand))
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.term(operand)
            case ast.BinOp(
                left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div() | ast.Pow() as operator, right
            ):
                return _arithmetic(self.term(left), operator, self.term(right))
            case ast.Subscript(ast.Name("beta"), place):
                return Call("beta", (self.term(place),))
            case ast.Subscript(ast.Name("top"), place) if "top" in self.names:
                return Call("top", (self.term(place),))
            case ast.Call(ast.Name("sum" | "Sum"), arguments, []):
                return self._sum(arguments)
            case ast.Call(ast.Name("harmonic"), [last, *order], []) if len(order) <= 1:
                # A result may hold it. An index that is no name of the order's cannot capture one.
                power = _negated(self.term(order[0])) if order else Fraction(-1)
                index = next(name for j in count(1) if (name := "i" * j) not in names_in(power))
                return Call("Sum", (Call("Pow", (index, power)), index, Fraction(1), self.term(last)))
            case ast.Call(ast.Name(name), arguments, []) if name.lower() in FUNCTIONS:
                return self._call(name.lower(), [self.term(argument) for argument in arguments])
        allowed = f"numbers, names, + - * / **, beta[t], sum and the functions {', '.join(FUNCTIONS)}"
        raise InputError(f"{self._text(node)!r} is not allowed; use {allowed}")

    def _sum(self, arguments: list[ast.expr]) -> Term:
        match arguments:
            case [ast.GeneratorExp(body, loops) | ast.ListComp(body, loops)]:
                return self._loops(body, loops)
            case [body, *limits] if limits and all(isinstance(each, ast.Tuple) for each in limits):
                # sympy writes the innermost first.
                return self._nested(body, [each.elts for each in limits[::-1] if isinstance(each, ast.Tuple)])
            case [body, *limits]:
                return self._nested(body, [limits])
        raise InputError(_HOW_TO_SUM)

    def _nested(self, body: ast.expr, limits: list[list[ast.expr]]) -> Term:
        """The body, summed over each index from the outermost."""
        match limits:
            case []:
                return self.term(body)
            case [[ast.Name(index), first, last], *inner]:
                summand = self._with_index(index)._nested(body, inner)
                return Call("Sum", (summand, index, self.term(first), self.term(last)))
        raise InputError(_HOW_TO_SUM)

    def _loops(self, body: ast.expr, loops: list[ast.comprehension]) -> Term:
        """The same in Python's spelling, where a range stops before its end."""
        match loops:
            case []:
                return self.term(body)
            case [
                ast.comprehension(ast.Name(index), ast.Call(ast.Name("range"), [*start, stop], []), [], 0),
                *inner,
            ] if len(start) <= 1:
                summand = self._with_index(index)._loops(body, inner)
                first = self.term(start[0]) if start else Fraction(0)
                return Call("Sum", (summand, index, first, _less_one(self.term(stop))))
        raise InputError(_HOW_TO_SUM)

    def _with_index(self, index: str) -> "_Reader":
        if index in ("beta", "beta_m", "top"):
            raise InputError(f"the index of a sum cannot be called {index}")
        return _Reader(self.source, [*self.names, index])

    def _name(self, name: str) -> Term:
        if name == "beta_m":
            return Call("beta", ("m",))
        if name in _CONSTANTS and name not in self.names:
            return Call(_CONSTANTS[name], ())
        if name not in self.names:
            close = difflib.get_close_matches(name, [*self.names, "beta_m", "beta[t]"])
            hints = [f"unknown name {name!r}"]
            if close:
                hints.append(f"did you mean {' or '.join(close)}?")
            elif self.names:
                hints.append(f"the names are {', '.join(self.names)}")
            # A pattern's law has no symbols of the user's.
            advice = "" if "top" in self.names else f" (declare a symbol of your own with --symbol {name})"
            raise InputError("; ".join(hints) + advice)
        return name

    def _call(self, name: str, arguments: list[Term]) -> Call:
        function, least, most = FUNCTIONS[name]
        if not least <= len(arguments) <= most:
            raise InputError(f"{name} cannot take {len(arguments)} arguments")
        if function == "sqrt":
            return Call("Pow", (*arguments, Fraction(1, 2)))
        return Call(function, tuple(arguments))


def _arithmetic(left: Term, operator: ast.operator, right: Term) -> Call:
    match operator:
        case ast.Add():
            return Call("Add", (left, right))
        case ast.Sub():
            return Call("Add", (left, _negated(right)))
        case ast.Mult():
            return Call("Mul", (left, right))
        case ast.Div():
            return Call("Mul", (left, Call("Pow", (right, Fraction(-1)))))
    return Call("Pow", (left, right))
