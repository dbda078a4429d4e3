"""The kinds of subset in the proof of Proposition 3, and the cases for a bound on one kind."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import sympy
from sympy import binomial, factorial, log

from bordatheory.checking.cases import case
from bordatheory.checking.claim import Case
from bordatheory.checking.evaluation import log_evaluator
from bordatheory.claims.converse.instances import HardPair, divergences_by_subset
from bordatheory.model.formula import Point
from bordatheory.paper import formulas as paper
from bordatheory.paper.formulas import q
from bordatheory.symbols import delta, m, p

UP, DOWN = 1 + delta, 1 - delta
MU = p * (UP * log(UP) + DOWN * log(DOWN))
NU = -p * (log(UP) + log(DOWN))
OMEGA = 1 / binomial(m, q)
UNIT = OMEGA * p * delta**2 / (1 - delta**2)

# How many orders of a subset with q top items meet condition C1; as many meet C2.
PERTURBED = factorial(q) * factorial(m - q)


@dataclass(frozen=True)
class Kind:
    a: bool
    b: bool
    """Whether the subset holds a, and b."""
    known: int
    """How many of the first k − 1 items it holds."""
    q: int
    m: int


Selection = Callable[[Kind], bool]


def subset_cases(
    pairs: Iterable[HardPair], selects: Selection, *claims: tuple[str, sympy.Expr]
) -> Iterator[Case]:
    """Sets the divergence of each selected subset against each (relation, expression)."""
    evaluators = [(relation, log_evaluator(expression)) for relation, expression in claims]
    for pair in pairs:
        point = Point(**pair.parameters)
        top_count = int(point.rational(paper.Q))
        chosen = [
            (subset, divergence)
            for subset, divergence in divergences_by_subset(pair).items()
            if selects(
                Kind(pair.a in subset, pair.b in subset, sum(v < pair.k for v in subset), top_count, pair.m)
            )
        ]
        for relation, evaluate in evaluators if chosen else ():
            printed = evaluate(point)
            for subset, divergence in chosen:
                yield case(divergence, relation, printed, **pair.inputs, subset=subset)
