"""Exact instances, with the paper's bounds beside what the definitions give."""

import math
from enum import StrEnum
from fractions import Fraction
from functools import partial

from bordatheory.errors import UndefinedError
from bordatheory.exact import literal, symmetric
from bordatheory.exact.plackett_luce import plackett_luce_scores
from bordatheory.model.formula import Point
from bordatheory.model.ranking_models import HardInstance, PlackettLuce, read_delta
from bordatheory.model.scoring import Scoring, scoring_label
from bordatheory.model.setting import SETTING_KEYS, Setting, SettingRow
from bordatheory.model.sweep import sweep
from bordatheory.numerics.enclosure import Enclosure, Side, certify
from bordatheory.numerics.operations import Value
from bordatheory.numerics.reading import Number, Numbers, read_choice, read_numbers
from bordatheory.output.layout import Layout
from bordatheory.output.table import Row, Table
from bordatheory.paper import formulas as paper
from bordatheory.paper.bounds import needs

# Up to this many rankings, `auto` enumerates: it is instant, and closest to the definitions.
_INSTANT_RANKINGS = 1000


class Engine(StrEnum):
    LITERAL = "literal"
    SYMMETRIC = "symmetric"


def _choose_engine(engine: str, n: int, m: int) -> Engine:
    if read_choice(engine, ["auto", *Engine], "engine") == "auto":
        return Engine.LITERAL if m < 7 and math.perm(n, m) <= _INSTANT_RANKINGS else Engine.SYMMETRIC
    return Engine(engine.strip().lower())


class HardRow(SettingRow):
    delta: Fraction
    engine: Engine
    score_top: Fraction
    score_rest: Fraction
    gap: Fraction
    kl: Enclosure | None
    kl_bound: Enclosure | None
    fano: Enclosure | None
    fano_exact: Enclosure | None
    unmet: list[str]


def hard_pair(setting: Setting, delta: Fraction) -> tuple[HardInstance, HardInstance]:
    """Two members of eq 59's family. Every other pair is this one with the items renamed."""
    first, second = (
        HardInstance.member(setting.n, setting.m, setting.k, delta, setting.k + i) for i in (0, 1)
    )
    return first, second


def fano_from(n: int, k: int, kl: Value) -> Value:
    """Eq 62 with the given divergence in place of its bound."""
    point = Point(n=n, k=k)
    point[paper.KL_BOUND.name] = kl
    return point.raw(paper.FANO)


def _hard_row(setting: Setting, delta: Fraction, engine: str) -> HardRow:
    first, second = hard_pair(setting, delta)
    chosen = _choose_engine(engine, setting.n, setting.m)
    if chosen is Engine.LITERAL:
        top, *_, rest = literal.associated_scores(first, setting.beta)
    else:
        top, rest = symmetric.hard_scores(first, setting.beta)
    divergence = literal.kl_divergence if chosen is Engine.LITERAL else symmetric.hard_divergence
    point = Point(setting, delta=delta)
    unmet = needs(paper.KL_BOUND, point.unmet(paper.KL_BOUND))
    kl = None if unmet else divergence(first, second, setting.p, setting.r)
    return HardRow(
        **setting.inputs,
        delta=delta,
        engine=chosen,
        score_top=top,
        score_rest=rest,
        gap=top - rest,
        kl=None if kl is None else kl.enclosure(),
        kl_bound=point.real_if_met(paper.KL_BOUND),
        fano=point.real_if_met(paper.FANO),
        fano_exact=None
        if kl is None
        else certify(lambda: fano_from(setting.n, setting.k, kl.ball()), Side.DOWN),
        unmet=[f"{text}; at δ = 1 the divergence is infinite" for text in unmet],
    )


def hard_instance(
    n: Numbers,
    m: Numbers,
    k: Numbers,
    delta: Numbers,
    p: Numbers = 1,
    r: Numbers = 1,
    beta: Scoring = "linear",
    engine: str = "auto",
) -> Table[HardRow]:
    """The scores of eq 59's model, the divergence within its family, and Fano's bound.

    Lists and ranges give a row for each combination.

    Args:
        n, m, k: The number of items, the items in one ranking, and the size of the top set.
        delta: The perturbation, from 0 to below 1.
        p, r: Each subset is ranked in r rounds, and each ranking is observed with probability p.
        beta: A scoring rule by name, or the points of each place.
        engine: `literal` visits every ranking, `symmetric` counts them by kind, and `auto` chooses.

    >>> import bordatheory as bt
    >>> bt.hard_instance(n=6, m=3, k=2, delta="1/3")[0].gap
    Fraction(1, 10)
    """
    deltas = [read_delta(value) for value in read_numbers(delta, "delta")]
    if set(deltas) == {1}:
        raise UndefinedError("the KL bound (eq 61) needs delta < 1: at delta = 1 the divergence is infinite")

    def check_cost(settings: list[Setting]) -> None:
        if engine == Engine.LITERAL:
            literal.check_enumerable((setting.n, setting.m) for setting in settings)

    axes = {"n": n, "m": m, "k": k, "p": p, "r": r, "delta": deltas}
    rows, notes = sweep(partial(_hard_row, engine=engine), beta, axes, check_cost)
    if any(row.fano is not None and row.fano.safe_end <= 0 for row in rows):
        notes.append("A Fano bound at or below 0 is vacuous.")
    layout = Layout(
        columns=["score_top", "score_rest", "gap", "kl", "kl_bound", "fano", "fano_exact", "unmet"],
        inputs=[*SETTING_KEYS, "delta"],
        footnotes=["unmet"],
    )
    return Table(rows, "The hard instance of eq 59", layout, notes=notes)


class ScoreRow(Row):
    item: int
    weight: Fraction
    score: Fraction | Enclosure


def plackett_luce_instance(
    weights: Numbers, m: Number, beta: Scoring = "linear", engine: str = "auto"
) -> Table[ScoreRow]:
    """A table of each item's associated score under Plackett-Luce weights.

    Args:
        weights: A positive weight for each item.
        m: The items in one ranking.
        beta: A scoring rule by name, or the points of each place.
        engine: `literal` visits every ranking, `symmetric` counts them by kind, and `auto` chooses.

    >>> import bordatheory as bt
    >>> bt.plackett_luce_instance([3, 2, 1], m=2)[0].score
    Fraction(27, 40)
    """
    model = PlackettLuce(weights, m)
    chosen = _choose_engine(engine, model.n, model.m)
    scores = (literal.associated_scores if chosen is Engine.LITERAL else plackett_luce_scores)(model, beta)
    rows = [
        ScoreRow(item=item, weight=model.weights[item - 1], score=scores[item - 1]) for item in model.items
    ]
    exact = isinstance(scores[0], Fraction)
    return Table(
        rows,
        f"Plackett-Luce scores: n = {model.n}, m = {model.m}, beta = {scoring_label(beta)}",
        notes=[] if exact else ["Exact fractions would take too long, so the scores are certified decimals."],
        facts={"engine": chosen, "exact": exact},
    )
