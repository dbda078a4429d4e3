"""The hard instance of eq 59, with the paper's bounds beside what the definitions give."""

from fractions import Fraction
from functools import partial
from typing import Any

from bordatheory import symbols
from bordatheory.errors import UndefinedError
from bordatheory.exact import literal, symmetric
from bordatheory.instances.engine import Engine, choose_engine
from bordatheory.instances.information import fano_bound, real
from bordatheory.instances.sweeping import swept
from bordatheory.model.point import Point
from bordatheory.model.ranking_models import (
    HardInstance,
    read_delta,
)
from bordatheory.model.scoring import Scoring
from bordatheory.model.setting import SETTING_KEYS, Setting, SettingRow
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.numerics.reading import Numbers, read_numbers
from bordatheory.output.cells import is_symbolic
from bordatheory.output.layout import Layout
from bordatheory.output.table import Table
from bordatheory.paper import formulas as paper
from bordatheory.paper.bounds import needs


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
        return bound, fano_bound(bound, setting.n - setting.k + 1), []
    point = Point(setting, delta=delta)
    return point.real_if_met(paper.KL_BOUND), point.real_if_met(paper.FANO), point.unmet(paper.KL_BOUND)


def _hard_row(setting: Setting, delta: Fraction, engine: str) -> HardRow:
    first, second = hard_pair(setting, delta)
    chosen = choose_engine(engine, setting.n, setting.m)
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
        kl=None if kl is None else real(kl),
        kl_bound=kl_bound,
        fano=fano,
        fano_exact=None if kl is None else fano_bound(kl, setting.n - setting.k + 1),
        unmet=[f"{text}; at δ = 1 the divergence is infinite" for text in needs(paper.KL_BOUND, unmet)],
    )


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
    rows, notes = swept(partial(_hard_row, engine=engine), beta, axes, "delta", delta, check_cost)
    if any(isinstance(row.fano, Enclosure) and row.fano.safe_end <= 0 for row in rows):
        notes.append("A Fano bound at or below 0 is vacuous.")
    layout = Layout(
        columns=["score_top", "score_rest", "gap", "kl", "kl_bound", "fano", "fano_exact", "unmet"],
        inputs=[*SETTING_KEYS, *(["delta"] if delta is not None else [])],
        footnotes=["unmet"],
    )
    return Table(rows, "The hard instance of eq 59", layout, notes=notes)
