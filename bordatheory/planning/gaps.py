"""The α gap with our bounds beside the paper's."""

import math
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from bordatheory.algebra.user_symbols import Declarations
from bordatheory.errors import InputError, UndefinedError
from bordatheory.model.estimator import Estimator
from bordatheory.model.scoring import Scoring
from bordatheory.model.setting import SETTING_KEYS, Setting
from bordatheory.model.sweep import sweep
from bordatheory.numerics.balls import ball
from bordatheory.numerics.enclosure import Enclosure, Side, certify
from bordatheory.numerics.reading import Number, Numbers, read_level
from bordatheory.output.layout import Layout
from bordatheory.output.table import Table
from bordatheory.paper.bounds import UNINFORMATIVE
from bordatheory.paper.gaps import GapRow, gap_row
from bordatheory.paper.own_alphas import alpha_terms, conversion_sentence, with_own_alphas
from bordatheory.paper.own_bounds import Additions, Assumptions, OwnBounds
from bordatheory.planning.proofs import Confirmer, proofs_sentence
from bordatheory.planning.rows import check_cost, findings
from bordatheory.sharp.lower.bounds import alpha_lower
from bordatheory.sharp.reference import REFERENCE_CELLS, REFERENCE_ERROR
from bordatheory.sharp.upper.guarantees import alpha_upper
from bordatheory.work.progress import track

_LAYOUT = Layout(
    columns=[
        *("alpha_upper", "alpha_lower", "ratio"),
        *("sharp_upper", "sharp_lower", "sharp_ratio", "plain_upper", "upper_method", "lower_method"),
        *("unmet", "reasons"),
    ],
    inputs=[*SETTING_KEYS, "error"],
    footnotes=["unmet", "reasons"],
)
_SUMMARY = (
    "From sharp_upper on, the centred count meets the error level, and from plain_upper on, the paper's plain "
    "count does. Below sharp_lower no estimator does. alpha_upper and alpha_lower are the paper's."
)


class SharpGapRow(GapRow):
    """The paper's bounds on α in one setting, with ours beside them."""

    sharp_upper: Enclosure | None
    sharp_lower: Enclosure | None
    sharp_ratio: Enclosure | None
    plain_upper: Enclosure | None
    upper_method: str | None
    lower_method: str | None
    methods: Mapping[str, str]
    proofs: Mapping[str, str]
    reasons: list[str]
    certificates: Mapping[str, Mapping[str, Any]]


def sharp_gap_row(setting: Setting, error: Fraction, confirmer: Confirmer) -> SharpGapRow:
    """The confirmed row for one setting."""
    only_coq = confirmer.only_coq
    upper, lower = alpha_upper(setting, error, only_coq=only_coq), alpha_lower(setting, error, only_coq)
    above, below = upper.value, lower.value
    ratio = certify(lambda: ball(above) / ball(below), Side.UP) if above and below else None
    plain = alpha_upper(setting, error, Estimator.BORDA, only_coq)
    row = SharpGapRow(
        **gap_row(setting, error=error),
        **findings({"sharp_upper": upper, "sharp_lower": lower, "plain_upper": plain}),
        sharp_ratio=ratio,
        upper_method=upper.method,
        lower_method=lower.method,
    )
    return confirmer.confirmed(row)


def sharp_gaps(
    n: Numbers,
    m: Numbers,
    k: Numbers,
    p: Numbers = 1,
    r: Numbers | None = None,
    beta: Scoring = "linear",
    gamma: Number | None = None,
    error: Number | None = None,
    proof: str = "any",
    *,
    with_: OwnBounds = (),
    with_lower: OwnBounds = (),
    symbol: Declarations = (),
    assume: Assumptions = (),
    **values: Numbers,
) -> Table[SharpGapRow]:
    """The table of `gaps`, with our certified bounds on α.

    Lists and ranges give a row for each combination.

    Args:
        n, m, k: The number of items, the items in one ranking, and the size of the top set.
        p: The chance that a ranking is observed.
        r: The rounds, which must be given.
        beta: A scoring rule by name, or the points of each place.
        gamma: Is refused, since these bounds need `error`.
        error: The error level, which must be given.
        proof: With `coq`, each figure is confirmed against a theorem that Coq has proved. A stale record of the
            proofs is then an error.
        with_: Another α that suffices, as a `Formula` or the text `NAME=EXPRESSION`, which adds the key NAME. With
            the name `NAME:rounds` or `NAME:rankings`, it is a sample size in `gap`, and is converted to an α.
        with_lower: The same for an α, or a sample size, at which every estimator fails.
        symbol: Symbols of your own, such as `C,b,L:integer`, for your bounds and for `beta`.
        assume: Conditions without which your bounds are left out. One on a symbol of `beta` skips rows.
        values: The values of each symbol, as in `C="3,5"`, which add an input column.

    Returns:
        A row for each combination of the values, with the certificates.

    Raises:
        InputError: An argument is out of its range, or past a limit.

    >>> import bordatheory as bt
    >>> bt.sharp_gaps(n=100, m=2, k=3, r=21, error="1/7")[0].sharp_ratio < 2
    True
    """
    if gamma is not None:
        raise InputError("the sharp bounds take the error level as error, not as gamma")
    if r is None or error is None:
        raise InputError("the sharp bounds need both r and error, as in --r 10 --error 0.05")
    make_row = partial(sharp_gap_row, error=read_level(error, "error"), confirmer=Confirmer(proof))
    terms = alpha_terms(SharpGapRow, has_error=True)
    own = Additions(terms, {Side.UP: with_, Side.DOWN: with_lower}, beta, symbol, assume, values)
    axes = {"n": n, "m": m, "k": k, "p": p, "r": r, **own.axes}
    rows, notes = sweep(with_own_alphas(make_row, own, has_error=True), own.rule, axes, check_cost)
    columns = list(_LAYOUT.columns)
    columns[columns.index("sharp_ratio") : columns.index("sharp_ratio")] = own.names
    if all(row.alpha_upper is None for row in rows):
        raise UndefinedError(UNINFORMATIVE)
    return Table(
        rows,
        "The α gap, with sharper bounds",
        replace(_LAYOUT, columns=columns, inputs=[*_LAYOUT.inputs, *own.axes]),
        summary=f"{_SUMMARY} {proofs_sentence(rows)} {conversion_sentence(own)}".strip(),
        notes=notes,
    )


def reference_gaps(proof: str = "any") -> Table[SharpGapRow]:
    """Twelve settings from pairs to m = 10, at the error level 1/7, with the ratios' geometric means."""
    confirmer = Confirmer(proof)
    rows = [
        sharp_gap_row(Setting(*cell), REFERENCE_ERROR, confirmer) for cell in track(REFERENCE_CELLS, "cells")
    ]
    paper, ours = (_geometric_mean([row[key] for row in rows]) for key in ("ratio", "sharp_ratio"))
    worst = max((row["sharp_ratio"] for row in rows), key=float)
    return Table(
        rows,
        "The α gap on the reference cells",
        replace(_LAYOUT, columns=[key for key in _LAYOUT.columns if key != "plain_upper"]),
        summary=(
            f"The geometric mean of the ratio is {paper.text(3)} for the paper's bounds and {ours.text(3)} for "
            f"ours. Our largest ratio is {worst.text(3)}. {proofs_sentence(rows)}"
        ),
        facts={"mean_ratio": paper, "mean_sharp_ratio": ours, "largest_sharp_ratio": worst},
    )


def _geometric_mean(ratios: list[Enclosure]) -> Enclosure:
    return certify(lambda: ball(math.prod(map(ball, ratios))).root(len(ratios)), Side.UP)
