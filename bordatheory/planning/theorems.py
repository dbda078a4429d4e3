"""Confirms a figure against a statement of the ledger: the very expressions that `prove` prints for Coq.

A certificate only supplies the statement's free parameters. No formula that found the figure is used again.
"""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from flint import arb, ctx

from bordatheory.checking.coq.plan_file import PARAMETERS
from bordatheory.checking.coq.record import Coq, record_flaw
from bordatheory.checking.coq.sums import CoinCertificate, more_than_at_most
from bordatheory.checking.coq.tail_sums import TailSums
from bordatheory.checking.statement import Statement
from bordatheory.claims.ledger import LEDGER
from bordatheory.errors import UnconfirmedError, UndecidedError, UndefinedError
from bordatheory.model.design import Rounds
from bordatheory.model.point import Point
from bordatheory.numerics.balls import ball, sign, to_fmpq, working_precision
from bordatheory.numerics.operations import Value
from bordatheory.paper.formulas import THRESHOLD
from bordatheory.planning.figure import StatedFigure
from bordatheory.sharp.upper.places import blocks

# A hypothesis that is met with equality cannot be decided in balls, so one side gives this much away.
_SLACK = Fraction(1, 2**256)
_SPARE_BITS = 384


def _bits_for(figure: StatedFigure) -> int:
    """The sums cancel the more, the more items there are and the smaller the gap is."""
    exposure = figure.design.exposure if figure.quantity == "alpha" else 1
    return _SPARE_BITS + math.ceil(figure.setting.n * (1 + exposure / figure.gap**2)).bit_length()


def _showings(figure: StatedFigure) -> tuple[int, Fraction]:
    """The trials and the chance of the binomial number of rankings that show an item."""
    n, m, design = figure.setting.n, figure.setting.m, figure.design
    if isinstance(design, Rounds):
        return design.size * math.comb(n - 1, m - 1), design.p
    return design.size, Fraction(m, n)


def _study(figure: StatedFigure) -> dict[str, Any]:
    design, setting = figure.design, figure.setting
    p, r = (design.p, design.size) if isinstance(design, Rounds) else (1, 1)
    return {"n": setting.n, "m": setting.m, "k": setting.k, "p": p, "r": r, "N": design.size}


def _bound(statement: Statement, quantity: str, figure: StatedFigure, values: Mapping[str, Any]) -> Value:
    given = {**_study(figure), "tolerance": figure.tolerance, **values}
    scope = {name: to_fmpq(x) if isinstance(x, int | Fraction) else x for name, x in given.items()}
    return statement.bound_on(quantity, {**scope, "beta": list(map(to_fmpq, figure.setting.beta))})


def _gap_per_alpha(figure: StatedFigure) -> arb:
    return ball(Point(alpha=1, **_study(figure)).raw(THRESHOLD))


def _gap(figure: StatedFigure) -> arb:
    return ball(figure.gap) * (_gap_per_alpha(figure) if figure.quantity == "alpha" else 1)


def _require(condition: bool, failure: str) -> None:
    if not condition:
        raise UndefinedError(failure)


def _check_count(figure: StatedFigure, analysed: Fraction) -> None:
    """Another centre serves under the hypothesis of Coq's `centre_is_immaterial`."""
    is_even = figure.setting.m == figure.setting.n or _showings(figure)[1] == 1
    _require(analysed == figure.centre or is_even, "it is about a count with another centre")


def _check_rounds(figure: StatedFigure) -> None:
    _require(isinstance(figure.design, Rounds) and figure.design.size > 0, "it is about a study in rounds")


def _theorem_3(statement: Statement, figure: StatedFigure) -> Value:
    _check_rounds(figure)
    _check_count(figure, Fraction(0))
    gap = _gap(figure)
    alpha = gap / _gap_per_alpha(figure) * ball(1 - _SLACK)
    return _bound(statement, "borda_error", figure, {"alpha": alpha, "model_gap": gap})


def _theorem_2(statement: Statement, figure: StatedFigure) -> Value:
    _check_rounds(figure)
    _require(not figure.tolerance, "it allows no tolerance")
    alpha = figure.gap if figure.quantity == "alpha" else _gap(figure) / _gap_per_alpha(figure)
    return _bound(statement, "worst_error", figure, {"alpha": alpha})


def _tails(
    values_of: Callable[[TailSums, Mapping[str, Fraction]], dict[str, Any]],
    statement: Statement,
    figure: StatedFigure,
) -> Value:
    setting, design, given = figure.setting, figure.design, figure.certificate
    n, k, tolerance, centre = setting.n, setting.k, figure.tolerance, Fraction(given["analysed"])
    _check_count(figure, centre)
    unit, (trials, chance) = max(1 - centre, centre - setting.beta[-1]), _showings(figure)
    # A bracket cancels, and is then multiplied by the number of slots.
    with working_precision(ctx.prec + trials.bit_length()):
        gap = _gap(figure)
        least_gap = gap * ball(1 - _SLACK)
        sums = TailSums(
            n=n,
            leaders=k - tolerance,
            trailers=n - k - tolerance,
            scores=[(points - centre) / unit for points in setting.beta],
            lead=least_gap / ball(unit),
            exposure=trials * chance,
            rate=design.p if isinstance(design, Rounds) else None,
            starts=[start for start, _ in blocks(n, setting.m, n)],
        )
        values = values_of(sums, {key: Fraction(given[key]) for key in PARAMETERS[given["method"]]})
        values |= {"c": centre, "w": unit, "model_gap": gap, "least_gap": least_gap}
        return _bound(statement, "count_error", figure, values)


def _coins(statement: Statement, figure: StatedFigure) -> Value:
    given = CoinCertificate.read(figure.certificate, figure.tolerance)
    sums = given.sums
    values: dict[str, Any] = {"u": sums.n_in, "v": sums.n_out, "J": given.parts, "Delta": _gap(figure)}
    values |= {"p_1": sums.p_in, "p_m": sums.p_mid, "p_0": sums.p_out}
    values |= {"G": sums.gap(figure.setting), "margin": sums.margin(figure.setting)}
    with working_precision(_SPARE_BITS):
        values["overlap_chance"] = sums.overlap_at_least(given.coins, given.parts, given.cells)
    values["overflow_chance"] = more_than_at_most(*_showings(figure), given.coins)
    return _bound(statement, "worst_error", figure, values)


def _check_error(figure: StatedFigure, bound: Value) -> None:
    excess = sign(bound - to_fmpq(figure.error))
    # A lower bound on α promises that the error is reached, and any other that it is passed.
    is_met = excess <= 0 if figure.centre is not None else excess >= (0 if figure.quantity == "alpha" else 1)
    _require(is_met, f"it bounds the error by {ball(bound).str(3, radius=False)}")


class Theorem(NamedTuple):
    """A claim of the ledger, and the function that evaluates its bound for a figure."""

    claim: str
    """Its id in the ledger."""
    error_bound: Callable[[Statement, StatedFigure], Value]
    """What the claim's statement gives for the figure's study. A hypothesis that fails raises UndefinedError."""


# By the method of a certificate.
THEOREMS = {
    "paper": Theorem("theorem-3", _theorem_3),
    "theorem-2": Theorem("theorem-2", _theorem_2),
    "pair-tails": Theorem("pair-tails", partial(_tails, TailSums.pair_values)),
    "item-tails": Theorem("item-tails", partial(_tails, TailSums.item_values)),
    "coins-middle": Theorem("coins", _coins),
}


class CoqTheorems:
    """The ledger's theorems behind figures, as they stand now."""

    def __init__(self) -> None:
        self.failure_reason = record_flaw(LEDGER.values())
        """Why Coq does not vouch for them, as `verify` would say it; or None."""

    def confirm(self, figure: StatedFigure) -> None:
        """Raises UnconfirmedError unless the statement of the figure's method implies what the figure says."""
        method = figure.certificate["method"]
        claim = LEDGER[THEOREMS[method].claim] if method in THEOREMS else None
        if not (claim and isinstance(claim.proof, Coq) and isinstance(claim.statement, Statement)):
            raise UnconfirmedError(
                f"{figure.key} comes from the method {method}, which has no theorem in Coq"
            )
        try:
            with working_precision(_bits_for(figure)):
                _check_error(figure, THEOREMS[method].error_bound(claim.statement, figure))
        except (UndefinedError, UndecidedError) as error:
            raise UnconfirmedError(
                f"{claim.id}, evaluated again, does not confirm the figure {figure.key}: {error}. "
                "One of the two computations is wrong, so there is no answer"
            ) from error
