"""Random statements full of edge cases, against an evaluator that shares no code with `check`."""

import ast
import itertools
import math
import re
from fractions import Fraction
from random import Random

import mpmath
import pytest

from bordatheory.checking.conjectures import bisection, proving, search
from bordatheory.checking.conjectures.reading import read_conjecture
from bordatheory.checking.conjectures.space import inputs_of

GRID = {
    "k": range(1, 7),
    "m": range(2, 7),
    "p": [Fraction(1, 1000), Fraction(1, 3), Fraction(1, 2), Fraction(3, 4), 1],
    "delta": [0, Fraction(1, 4), Fraction(1, 2), 1],
    "gamma": [0, Fraction(1, 2), 1, 2, 3],
}
WHOLES = ["k", "m", "(k-1)", "(k-3)", "(m-4)", "(k-m)", "(2-k)", "0", "1", "2", "3", "(-1)"]
REALS = [*WHOLES, "p", "delta", "gamma", "(1-p)", "(1-2*p)", "(delta-1)", "(-gamma)", "(1/2)"]
OF_WHOLES = ["binomial({}, {})", "binomial({}, {})", "ff({}, {})", "factorial({})"]
OF_REALS = ["({}**{})", "({}**{})", "({}/{})", "({}*{})", "({}+{})", "sqrt({})", "log({})", "abs({})"]
OF_REALS += ["max({}, {})", "floor({})", "exp({})", "({0}/{0})", "(sqrt({})**2)"]


def term(random, depth):
    if not depth:
        return random.choice(REALS)
    if random.random() < 0.35:
        return random.choice(OF_WHOLES).format(*random.choices(WHOLES, k=2))
    return random.choice(OF_REALS).format(term(random, depth - 1), term(random, random.randrange(depth)))


def comparison(random):
    left = term(random, random.choice((1, 1, 2)))
    right = random.choice(["0", "0", "0", "1", f"{left}*{random.choice(REALS)}", term(random, 1)])
    return left, random.choice(["<", "<=", ">", ">=", ">=", "==", "!="]), right


def _real(function):
    def real(x):
        if not isinstance(value := function(x), mpmath.mpf) or not mpmath.isfinite(value):
            raise ValueError
        return value

    return real


def _falling(top, count):
    if count < 0:
        raise ValueError
    return mpmath.mpf(math.prod(range(int(top), int(top - count), -1)))


FUNCTIONS = {
    "binomial": lambda a, b: _falling(a, b) / _falling(b, b) if b >= 0 else mpmath.mpf(0),
    "ff": _falling,
    "factorial": lambda a: _falling(a, a),
    "floor": lambda x: mpmath.floor(x + 1e-40),
    **{name: _real(getattr(mpmath, name)) for name in ("sqrt", "log", "exp")},
    "abs": _real(lambda x: abs(x) if isinstance(x, mpmath.mpf) else None),
}


class Real(ast.NodeTransformer):
    """Makes each number a real of mpmath's, and refuses a step that leaves the reals."""

    def visit_Constant(self, node):
        return ast.Call(ast.Name("number", ast.Load()), [node], [])

    def visit_BinOp(self, node):
        return ast.Call(ast.Name("real", ast.Load()), [self.generic_visit(node)], [])


def holds(text, point):
    """None where a term has no value."""
    left, relation, right = text
    tree = ast.fix_missing_locations(Real().visit(ast.parse(f"({left}) - ({right})", mode="eval")))
    with mpmath.workdps(60):
        names = {name: mpmath.mpf(x.numerator) / x.denominator for name, x in point.items()}
        names |= {"number": mpmath.mpf, "real": _real(lambda x: x)}
        try:
            difference = eval(compile(tree, "", "eval"), FUNCTIONS | names)  # noqa: S307
        except (ValueError, ZeroDivisionError):
            return None
        sign = 0 if abs(difference) < 1e-45 else 1 if difference > 0 else -1
    return {"<": sign < 0, ">": sign > 0, "==": not sign, "!=": bool(sign), "<=": sign <= 0, ">=": sign >= 0}[
        relation
    ]


def faults(seed):
    """Whether it was proved in any part, whether it was refuted, and what was wrong with either."""
    text = comparison(Random(seed))
    conjecture, wrong = read_conjecture(" ".join(text), [], None, False), []
    names = [name for name in GRID if re.search(rf"\b{name}\b", " ".join(text))]
    points = [dict(zip(names, values, strict=True)) for values in itertools.product(*map(GRID.get, names))]
    arguments = list(proving._Prover(conjecture, is_defined=True).arguments()) if names else []
    for argument in arguments:
        region = [(c.left, c.relation, f"{c.right.numerator}/{c.right.denominator}") for c in argument.region]
        allowed = (True, None) if argument.needs_values else (True,)
        inside = (point for point in points if all(holds(condition, point) for condition in region))
        wrong += [(text, argument, point) for point in inside if holds(text, point) not in allowed][:1]
    if witness := search.search(conjecture).witness:
        point = inputs_of(witness.values)
        is_plain = all(x == 0 or 1e-3 <= x <= 10 for x in point.values())
        wrong += [(text, point)] if is_plain and holds(text, point) is not False else []
    return bool(arguments), bool(witness), wrong


@pytest.mark.slow
def test_no_proof_and_no_witness_is_wrong(monkeypatch):
    monkeypatch.setitem(search._WORK, False, 2e4)
    monkeypatch.setitem(bisection._WORK, False, 1e4)
    proved, refuted, wrong = zip(*map(faults, range(40)), strict=True)
    assert (sum(proved) > 5, sum(refuted) > 5, [found for found in wrong if found]) == (True, True, [])
