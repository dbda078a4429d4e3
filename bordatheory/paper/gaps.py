"""The α gap: how far the α that suffices for Borda lies above the α at which every estimator fails."""

from fractions import Fraction
from functools import partial

from bordatheory.algebra.user_symbols import Declarations
from bordatheory.errors import InputError, UndefinedError
from bordatheory.model.point import Point
from bordatheory.model.scoring import Scoring
from bordatheory.model.setting import SETTING_KEYS, Setting, SettingRow
from bordatheory.model.sweep import sweep
from bordatheory.numerics.enclosure import Enclosure, Side, certify
from bordatheory.numerics.reading import Number, Numbers, read_level, read_number
from bordatheory.output.layout import Layout
from bordatheory.output.table import Table
from bordatheory.paper import formulas as paper
from bordatheory.paper.bounds import UNINFORMATIVE, needs, regime
from bordatheory.paper.own_alphas import alpha_terms, conversion_sentence, with_own_alphas
from bordatheory.paper.own_bounds import Additions, Assumptions, OwnBounds

PAPER_GAMMA = 14


class GapRow(SettingRow):
    """The paper's two bounds on α in one setting."""

    gamma: Fraction | None
    error: Fraction | None
    q: int
    regime: str
    alpha_upper: Enclosure | None
    alpha_lower: Enclosure | None
    difference: Enclosure | None
    ratio: Enclosure | None
    min_rounds: int
    unmet: list[str]


def gap_row(
    setting: Setting, gamma: Fraction | None = None, error: Fraction | None = None, least_rounds: bool = False
) -> GapRow:
    """The gap at one of `gamma` and `error`. With `least_rounds`, r is the least that Theorem 2 allows."""
    upper = paper.ALPHA_UPPER if error is None else paper.ALPHA_AT_ERROR
    point = Point(setting, gamma=gamma) if error is None else Point(setting, error=error)
    min_rounds = int(point.rational(paper.MIN_ROUNDS))
    if least_rounds:
        setting = setting.with_changes(r=min_rounds)
    converse = Point(setting) if least_rounds else point
    lower_unmet = [h.text for h in paper.CONVERSE_SETTING if not converse.satisfies(h, paper.THEOREM_2)]
    if error is not None and error > point.rational(paper.THEOREM_2):
        lower_unmet.append("an error level of at most 1/7")
    unmet = needs(paper.THEOREM_1, point.unmet(upper)) + needs(paper.THEOREM_2, lower_unmet)
    difference = ratio = None
    if not unmet:
        difference = certify(lambda: point.raw(upper) - point.raw(paper.ALPHA_BAR), Side.UP)
        if point.rational(paper.G):
            ratio = certify(lambda: point.raw(upper) / point.raw(paper.ALPHA_BAR), Side.UP)
        else:
            unmet.append("the ratio needs ᾱ > 0, and a constant β makes it 0")
    return GapRow(
        **setting.inputs,
        gamma=gamma,
        error=error,
        q=int(point.raw(paper.Q)),
        regime=regime(point.satisfies(paper.LOW_RATE, paper.THEOREM_1)),
        alpha_upper=point.real_if_met(upper),
        alpha_lower=None if lower_unmet else point.real(paper.ALPHA_BAR),
        difference=difference,
        ratio=ratio,
        min_rounds=min_rounds,
        unmet=unmet,
    )


def gaps(
    n: Numbers,
    m: Numbers,
    k: Numbers,
    p: Numbers = 1,
    r: Numbers | None = None,
    beta: Scoring = "linear",
    gamma: Number | None = None,
    error: Number | None = None,
    *,
    with_: OwnBounds = (),
    with_lower: OwnBounds = (),
    symbol: Declarations = (),
    assume: Assumptions = (),
    **values: Numbers,
) -> Table[GapRow]:
    """The paper's upper and lower bounds on α.

    Lists and ranges give a row for each combination.

    Args:
        n, m, k: The number of items, the items in one ranking, and the size of the top set.
        p: The chance that a ranking is observed.
        r: The rounds; by default the least that Theorem 2 allows.
        beta: A scoring rule by name, or the points of each place.
        gamma: The error level is n^(−gamma); 14 by default.
        error: The error level, in place of `gamma`.
        with_: Another α that suffices, as a `Formula` or the text `NAME=EXPRESSION`, which adds the key NAME. With
            the name `NAME:rounds` or `NAME:rankings`, it is a sample size in `gap`, and is converted to an α.
        with_lower: The same for an α, or a sample size, at which every estimator fails.
        symbol: Symbols of your own, such as `C,b,L:integer`, for your bounds and for `beta`.
        assume: Conditions without which your bounds are left out. One on a symbol of `beta` skips rows.
        values: The values of each symbol, as in `C="3,5"`, which add an input column.

    Returns:
        A row for each combination of the values.

    Raises:
        InputError: An argument is out of its range, or past a limit.

    >>> import bordatheory as bt
    >>> bt.gaps(n=100, m=2, k=3)[0].alpha_lower.text(4)
    '0.1435'
    """
    if gamma is not None and error is not None:
        raise InputError("give gamma or error, not both: each sets the error level")
    if error is not None:
        make_row = partial(gap_row, error=read_level(error, "error"), least_rounds=r is None)
    else:
        exponent = read_number(PAPER_GAMMA if gamma is None else gamma, "gamma")
        if exponent < 0:
            raise InputError(f"gamma must be at least 0, not {gamma}")
        make_row = partial(gap_row, gamma=exponent, least_rounds=r is None)
    terms = alpha_terms(GapRow, has_error := error is not None)
    own = Additions(terms, {Side.UP: with_, Side.DOWN: with_lower}, beta, symbol, assume, values)
    axes = {"n": n, "m": m, "k": k, "p": p, "r": 1 if r is None else r, **own.axes}
    rows, notes = sweep(with_own_alphas(make_row, own, has_error), own.rule, axes)
    if all(row.alpha_upper is None for row in rows):
        raise UndefinedError(UNINFORMATIVE)
    layout = Layout(
        columns=["alpha_upper", "alpha_lower", *own.names, "difference", "ratio", "min_rounds", "unmet"],
        inputs=[key for key in (*SETTING_KEYS, "gamma", "error", *own.axes) if key != "r" or r is not None],
        footnotes=["unmet"],
    )
    return Table(rows, "The paper's α gap", layout, summary=conversion_sentence(own), notes=notes)
