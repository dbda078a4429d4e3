"""Exact instances, with the paper's bounds beside what the definitions give."""

import keyword
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from fractions import Fraction
from functools import partial
from itertools import permutations
from typing import Any

import sympy

from bordatheory import symbols
from bordatheory.algebra.expressions import to_sympy
from bordatheory.algebra.syntax import parse_term
from bordatheory.errors import InputError, UndefinedError
from bordatheory.exact import literal, symmetric
from bordatheory.exact.error_probability import read_top
from bordatheory.exact.plackett_luce import plackett_luce_scores
from bordatheory.model.point import Point
from bordatheory.model.ranking_models import (
    HardInstance,
    PlackettLuce,
    RankingModel,
    TiltedInstance,
    check_model,
    read_delta,
)
from bordatheory.model.scoring import Scoring, scoring_label
from bordatheory.model.setting import SETTING_KEYS, Setting, SettingRow, check_sizes
from bordatheory.model.sweep import RowType, sweep
from bordatheory.numerics.enclosure import Enclosure, Side, certify
from bordatheory.numerics.logsum import LogSum
from bordatheory.numerics.operations import Value
from bordatheory.numerics.reading import Number, Numbers, read_choice, read_numbers
from bordatheory.output.cells import is_symbolic
from bordatheory.output.layout import Layout
from bordatheory.output.table import Row, Table
from bordatheory.paper import formulas as paper
from bordatheory.paper.bounds import needs
from bordatheory.work.progress import track

# Up to this many rankings, `auto` enumerates: it is instant, and closest to the definitions.
_INSTANT_RANKINGS = 1000


class Engine(StrEnum):
    """How a hard instance is computed: by visiting every ranking, or by counting those that look alike."""

    LITERAL = "literal"
    SYMMETRIC = "symmetric"


def _choose_engine(engine: str, n: int, m: int) -> Engine:
    if read_choice(engine, ["auto", *Engine], "engine") == "auto":
        return Engine.LITERAL if m < 7 and math.perm(n, m) <= _INSTANT_RANKINGS else Engine.SYMMETRIC
    return Engine(engine.strip().lower())


class HardRow(SettingRow):
    """The scores, the divergence and Fano's bound of one hard instance."""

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


def _fano(kl: LogSum, members: int) -> Any:
    if is_symbolic(kl):
        return 1 - (kl + sympy.log(2)) / sympy.log(members)
    return certify(lambda: fano_from(members, 1, kl.ball()), Side.DOWN)


def _real(kl: LogSum) -> Any:
    return kl if is_symbolic(kl) else kl.enclosure()


def _paper_bounds(setting: Setting, delta: Any) -> tuple[Any, Any, list[str]]:
    """Eqs 61 and 62, and their hypotheses that fail."""
    if is_symbolic(delta):
        values = {
            paper.h: Point(setting).rational(paper.H),
            symbols.p: setting.p,
            symbols.r: setting.r,
            symbols.delta: delta,
        }
        bound = paper.KL_BOUND.printed.subs(values)
        return bound, _fano(bound, setting.n - setting.k + 1), []
    point = Point(setting, delta=delta)
    return point.real_if_met(paper.KL_BOUND), point.real_if_met(paper.FANO), point.unmet(paper.KL_BOUND)


def _hard_row(setting: Setting, delta: Fraction, engine: str) -> HardRow:
    first, second = hard_pair(setting, delta)
    chosen = _choose_engine(engine, setting.n, setting.m)
    if chosen is Engine.LITERAL:
        top, *_, rest = literal.associated_scores(first, setting.beta)
    else:
        top, rest = symmetric.hard_scores(first, setting.beta)
    divergence = literal.kl_divergence if chosen is Engine.LITERAL else symmetric.hard_divergence
    kl_bound, fano, unmet = _paper_bounds(setting, delta)
    kl = None if unmet else divergence(first, second, setting.p, setting.r)
    return HardRow(
        **setting.inputs,
        delta=delta,
        engine=chosen,
        score_top=top,
        score_rest=rest,
        gap=literal.plain(top - rest),
        kl=None if kl is None else _real(kl),
        kl_bound=kl_bound,
        fano=fano,
        fano_exact=None if kl is None else _fano(kl, setting.n - setting.k + 1),
        unmet=[f"{text}; at δ = 1 the divergence is infinite" for text in needs(paper.KL_BOUND, unmet)],
    )


def _swept(
    make_row: Callable[..., RowType],
    beta: Scoring,
    axes: dict[str, Numbers],
    name: str,
    values: Any,
    check_cost: Callable[[list[Setting]], None],
) -> tuple[list[RowType], list[str]]:
    """The family's parameter is one more axis; or it stays a symbol, which it does by default."""
    if values is None or (is_symbolic(values) and not values.is_Number):
        symbol = getattr(symbols, name) if values is None else values
        return sweep(partial(make_row, **{name: symbol}), beta, axes, check_cost)
    return sweep(make_row, beta, {**axes, name: values}, check_cost)


def hard_instance(
    n: Numbers,
    m: Numbers,
    k: Numbers,
    delta: Numbers | None = None,
    p: Numbers = 1,
    r: Numbers = 1,
    beta: Scoring = "linear",
    engine: str = "auto",
) -> Table[HardRow]:
    """The scores of eq 59's model, the divergence within its family, and Fano's bound.

    Lists and ranges give a row for each combination.

    Args:
        n, m, k: The number of items, the items in one ranking, and the size of the top set.
        delta: The perturbation, from 0 to below 1. Without it, the results are sympy expressions in `delta`.
        p, r: Each subset is ranked in r rounds, and each ranking is observed with probability p.
        beta: A scoring rule by name, or the points of each place.
        engine: `literal` visits every ranking, `symmetric` counts them by kind, and `auto` chooses.

    Returns:
        A row for each combination of the values.

    Raises:
        InputError: An argument is out of its range, or past a limit.

    >>> import bordatheory as bt
    >>> bt.hard_instance(n=6, m=3, k=2, delta="1/3")[0].gap
    Fraction(1, 10)
    """
    if (
        delta is not None
        and not is_symbolic(delta)
        and set(map(read_delta, delta := read_numbers(delta, "delta"))) == {1}
    ):
        raise UndefinedError("the KL bound (eq 61) needs delta < 1: at delta = 1 the divergence is infinite")

    def check_cost(settings: list[Setting]) -> None:
        if engine == Engine.LITERAL:
            literal.check_enumerable((setting.n, setting.m) for setting in settings)

    axes = {"n": n, "m": m, "k": k, "p": p, "r": r}
    rows, notes = _swept(partial(_hard_row, engine=engine), beta, axes, "delta", delta, check_cost)
    if any(isinstance(row.fano, Enclosure) and row.fano.safe_end <= 0 for row in rows):
        notes.append("A Fano bound at or below 0 is vacuous.")
    layout = Layout(
        columns=["score_top", "score_rest", "gap", "kl", "kl_bound", "fano", "fano_exact", "unmet"],
        inputs=[*SETTING_KEYS, *(["delta"] if delta is not None else [])],
        footnotes=["unmet"],
    )
    return Table(rows, "The hard instance of eq 59", layout, notes=notes)


class FamilyRow(Row):
    """The scores, the divergence and Fano's bound of a user's family."""

    scores: list[Fraction]
    """Each item's, under the first model."""
    gap: Fraction
    """The least lead, in any model, of an item of its top set over any other."""
    kl: Enclosure
    """The mean over all ordered pairs of different models."""
    fano_exact: Enclosure


def _least(values: Iterable[Any]) -> Any:
    distinct = list(dict.fromkeys(values))
    if not any(map(is_symbolic, distinct)):
        return min(distinct)
    from bordatheory.algebra.branches import closed_form
    from bordatheory.algebra.facts import Facts

    return closed_form(sympy.Min(*distinct), Facts())


def family_instance(
    models: Sequence[RankingModel],
    top_sets: Sequence[Iterable[int]],
    p: Number = 1,
    r: Number = 1,
    beta: Scoring = "linear",
) -> Table[FamilyRow]:
    """The gap and the divergence of a family of your own, and Fano's bound on every estimator's error over it.

    Where the models, p or r hold sympy symbols, so do the results.

    Args:
        models: The family, of at least two.
        top_sets: The right answer under each model. No two may be the same.
        p, r: Each subset is ranked in r rounds, and each ranking is observed with probability p.
        beta: A scoring rule by name, or the points of each place.

    Returns:
        A table of one row.

    Raises:
        InputError: The models and top sets do not fit together, or are too large to enumerate.

    >>> import bordatheory as bt
    >>> family = [bt.TiltedInstance(3, 2, {a}, bt.symbols.theta) for a in (1, 2, 3)]
    >>> bt.family_instance(family, [{1}, {2}, {3}])[0].gap
    3*theta/8
    """
    for model in models:
        check_model(model)
    tops = [frozenset(top) for top in top_sets]
    if not 2 <= len(models) == len(tops) == len(set(tops)):
        raise InputError("a family needs at least two models, and a different top set for each")
    check_sizes(models[0].n, models[0].m, len(tops[0]))
    literal.check_enumerable([(models[0].n, models[0].m)] * len(models) ** 2)
    pairs = list(permutations(models, 2))
    parts = [literal.kl_divergence(first, second, p, r) for first, second in track(pairs, "pairs of models")]
    if any(map(is_symbolic, parts)):
        kl = sympy.Add(
            *(part * Fraction(count, len(pairs)) for part, count in Counter(map(sympy.S, parts)).items())
        )
    else:
        kl = sum(parts, LogSum()) * Fraction(1, len(pairs))
    scores = [literal.associated_scores(model, beta) for model in models]
    leads = (
        (own[a - 1], own[b - 1])
        for model, own, top in zip(models, scores, tops, strict=True)
        for a in read_top(top, model.n, len(tops[0]))
        for b in set(model.items) - top
    )
    gap = _least(literal.plain(high - low) for high, low in dict.fromkeys(leads))
    row = FamilyRow(scores=scores[0], gap=gap, kl=_real(kl), fano_exact=_fano(kl, len(models)))
    return Table([row], f"A family of {len(models):,} models")


class TiltedRow(SettingRow):
    """The scores, the divergence and Fano's bound of one tilted instance."""

    theta: Fraction
    score_top: Fraction
    score_rest: Fraction
    gap: Fraction
    kl: Enclosure
    fano_exact: Enclosure


def _tilted_row(setting: Setting, theta: Fraction) -> TiltedRow:
    n, m, k = setting.n, setting.m, setting.k
    first, second = (TiltedInstance(n, m, [*range(1, k), last], theta, setting.beta) for last in (k, k + 1))
    (top, rest), kl = (
        symmetric.hard_scores(first, setting.beta),
        literal.kl_divergence(first, second, setting.p, setting.r),
    )
    found = {"gap": literal.plain(top - rest), "kl": _real(kl), "fano_exact": _fano(kl, n - k + 1)}
    return TiltedRow(**setting.inputs, theta=theta, score_top=top, score_rest=rest, **found)


def tilted_instance(
    n: Numbers,
    m: Numbers,
    k: Numbers,
    theta: Numbers | None = None,
    p: Numbers = 1,
    r: Numbers = 1,
    beta: Scoring = "linear",
) -> Table[TiltedRow]:
    """The same as `hard_instance` for our tilted model, with the divergence by enumeration.

    Args:
        n, m, k: The number of items, the items in one ranking, and the size of the top set.
        theta: The strength of the tilt. Without it, the results are sympy expressions in `theta`.
        p, r: Each subset is ranked in r rounds, and each ranking is observed with probability p.
        beta: A scoring rule by name, or the points of each place.

    Returns:
        A row for each combination of the values.

    Raises:
        InputError: An argument is out of its range, or past a limit.

    >>> import bordatheory as bt
    >>> bt.tilted_instance(n=3, m=2, k=1)[0].gap
    3*theta/8
    """

    def check_cost(settings: list[Setting]) -> None:
        literal.check_enumerable((setting.n, setting.m) for setting in settings)

    rows, notes = _swept(
        _tilted_row, beta, {"n": n, "m": m, "k": k, "p": p, "r": r}, "theta", theta, check_cost
    )
    layout = Layout(
        ["score_top", "score_rest", "gap", "kl", "fano_exact"],
        [*SETTING_KEYS, *(["theta"] if theta is not None else [])],
    )
    return Table(rows, "Our tilted instance", layout, notes=notes)


def _read_weights(weights: Numbers) -> Numbers:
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
    model = PlackettLuce(_read_weights(weights), m)
    chosen = (
        Engine.SYMMETRIC
        if model.is_symbolic and engine == "auto"
        else _choose_engine(engine, model.n, model.m)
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
