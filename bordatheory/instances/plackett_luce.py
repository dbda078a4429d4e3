"""The scores of a Plackett-Luce model, as a table."""

import keyword
import re
from fractions import Fraction

import sympy

from bordatheory.algebra.expressions import to_sympy
from bordatheory.algebra.syntax import parse_term
from bordatheory.errors import InputError
from bordatheory.exact import literal
from bordatheory.exact.plackett_luce import plackett_luce_scores
from bordatheory.instances.engine import Engine, choose_engine
from bordatheory.model.ranking_models import (
    PlackettLuce,
)
from bordatheory.model.scoring import Scoring, scoring_label
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.numerics.reading import Number, Numbers
from bordatheory.output.table import Row, Table


def read_weights(weights: Numbers) -> Numbers:
    """In a text, any name stands for a positive symbol."""
    if isinstance(weights, list | tuple) and any(isinstance(weight, str) for weight in weights):
        weights = ",".join(map(str, weights))
    if not isinstance(weights, str) or not (
        names := set(re.findall(r"(?<![\w.])[^\W\d]\w*(?![\w(])", weights))
    ):
        return weights
    if reserved := sorted(filter(keyword.iskeyword, names)):
        raise InputError(
            f"a weight cannot be called {reserved[0]}, which is a word of Python; use another name"
        )
    known = {name: sympy.Symbol(name, positive=True) for name in names - {"nan", "inf"}}
    return [to_sympy(parse_term(text, known), known) for text in weights.split(",")]


class ScoreRow(Row):
    """One item's weight and associated score."""

    item: int
    weight: Fraction
    score: Fraction | Enclosure


def plackett_luce_instance(
    weights: Numbers, m: Number, beta: Scoring = "linear", engine: str = "auto"
) -> Table[ScoreRow]:
    """A table of each item's associated score under Plackett-Luce weights.

    Args:
        weights: A positive weight for each item. They may be symbols, or text such as `w,w**2,1`.
        m: The items in one ranking.
        beta: A scoring rule by name, or the points of each place.
        engine: `literal` visits every ranking, `symmetric` counts them by kind, and `auto` chooses.

    Returns:
        A row for each item.

    Raises:
        InputError: An argument is out of its range, or past a limit.

    >>> import bordatheory as bt
    >>> bt.plackett_luce_instance([3, 2, 1], m=2)[0].score
    Fraction(27, 40)
    """
    model = PlackettLuce(read_weights(weights), m)
    chosen = (
        Engine.SYMMETRIC
        if model.is_symbolic and engine == "auto"
        else choose_engine(engine, model.n, model.m)
    )
    scores = (literal.associated_scores if chosen is Engine.LITERAL else plackett_luce_scores)(model, beta)
    rows = [
        ScoreRow(item=item, weight=model.weights[item - 1], score=scores[item - 1]) for item in model.items
    ]
    exact = not isinstance(scores[0], Enclosure)
    return Table(
        rows,
        f"Plackett-Luce scores: n = {model.n}, m = {model.m}, beta = {scoring_label(beta)}",
        notes=[] if exact else ["Exact fractions would take too long, so the scores are certified decimals."],
        facts={"engine": chosen, "exact": exact},
    )
