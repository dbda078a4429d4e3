"""Finds good parameters for one form of the bound, in floats. Its log is nearly convex in them."""

import math
from contextlib import suppress
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from bordatheory.sharp.upper.arithmetic import Real, Scale
from bordatheory.sharp.upper.bound import Form, Role
from bordatheory.sharp.upper.tables import Tables

_MAX_TILT = 12
_DIFFERENCE = 1e-3
_TOLERANCE = 1e-6
_DECIMALS = 12
_MAX_STEPS = 50
# The optimum often lies where two places tie in φ. The solver would creep along that fold for long.
_MAX_RETREATS = 15
# Within this share of a lead, its parameters are as good as any.
_NEAR = 0.01
_SCAN = np.linspace(-1, 1, 13)
_ZOOMS = 4


class _Range(NamedTuple):
    start: float
    low: float
    high: float


# In the units of `Tuner._parameters`.
_RANGES = {
    Role.TILT: _Range(1, 1e-3, 1e3),
    Role.OMEGA: _Range(0, -5, 12),
    Role.PRICE: _Range(0, -1e3, 1e3),
    Role.LIMIT: _Range(0.05, 0, 1e3),
    Role.SQUARE: _Range(0.2, 0, 1e3),
    Role.LINEAR: _Range(0, -1e3, 1e3),
    Role.SHIFT: _Range(0, -2, 2),
    Role.SHARE: _Range(0.5, 0.01, 0.99),
}


class Tuned(NamedTuple):
    """A form with its parameters, scaled by the exposure, and the log of its bound."""

    log_bound: float
    form: Form
    parameters: dict[str, float]


class _Exhausted(Exception):
    """The solver has had to shorten too many steps."""


class Tuner:
    """Tunes a form at one scale after another, each time from the last answer."""

    def __init__(self, form: Form, tables: Tables) -> None:
        self.form, self.tables = form, tables
        self._sources = form.sources(tables.problem)
        self._free = [key for key, source in self._sources.items() if key == source]
        self._start, *self._ends = np.array([_RANGES[form.roles[key]] for key in self._free]).T
        self._last, self._tuned_at = self._start, math.inf

    def _units(self, scale: Scale) -> tuple[float, float]:
        """About the variance of an item, and the exponent of a pair's tail."""
        variance = min(self.tables.variance + scale.gap / 2, 1)
        return variance, scale.lead**2 / (4 * variance)

    def _parameters(self, scale: Scale, points: Real) -> dict[str, Real]:
        """From rows of numbers that are about 1 at any scale."""
        variance, exponent = self._units(scale)
        found: dict[str | None, Real] = {None: np.zeros((len(points), 1))}
        for key, column in zip(self._free, points.T[:, :, None], strict=False):
            match self.form.roles[key]:
                case Role.TILT:
                    found[key] = tilt = np.minimum(
                        column * scale.lead / (2 * variance), _MAX_TILT / scale.step
                    )
                case Role.OMEGA:
                    found[key] = np.exp(column) / (4 * variance)
                case Role.PRICE:
                    found[key] = np.maximum(column * exponent / variance, -tilt / scale.step)
                case Role.SHIFT:
                    found[key] = column * math.sqrt(variance / (1 + self.form.idle(self.tables.problem)))
                case Role.SHARE:
                    found[key] = column
                case Role.LIMIT:
                    found[key] = column * exponent / variance
                case Role.SQUARE | Role.LINEAR:
                    found[key] = column * exponent
        return {key: found[source] for key, source in self._sources.items()}

    def _at(self, scale: Scale, point: Real) -> Tuned:
        given = self._parameters(scale, point[None, :])
        log_bound = self.form.log_bound(self.tables, scale, given).item()
        parameters = {key: column.item() for key, column in given.items()}
        return Tuned(log_bound if math.isfinite(log_bound) else math.inf, self.form, parameters)

    def _descend(self, scale: Scale, start: Real, held: Real) -> tuple[Real, bool]:
        """The best point met, and whether the solver settled. Each bracket's top is a variable too, for smoothness."""
        from scipy.optimize import minimize

        form, tables, unit = self.form, self.tables, self._units(scale)[1]
        tops = np.hstack(form.tops(tables, scale, self._parameters(scale, start[None, :])))[0] / unit
        size = len(start) + len(tops)
        offsets = np.vstack([np.zeros(size), np.eye(size), -np.eye(size)]) * _DIFFERENCE
        known: dict[bytes, tuple[Real, Real]] = {}
        reached = [(math.inf, start)]
        steps: list[Real] = []
        ends = [np.where(held, start, end) for end in self._ends]

        def measured(point: Real) -> tuple[Real, Real]:
            """The objective and then the room in each constraint, with their slopes."""
            if point.tobytes() not in known:
                if len(known) > len(steps) + _MAX_RETREATS:
                    raise _Exhausted
                points = np.vstack([point + offsets, point])
                given, heights = self._parameters(scale, points), points.T[len(start) :, :, None] * unit
                brackets = form.brackets(tables, scale, given)
                # The last row has the true tops, since the solver's may be too low.
                heights[:, -1, 0] = [bracket[-1].max() for bracket in brackets]
                log_errors = form.log_error(tables, scale, given, heights)
                reached.append((np.nan_to_num(log_errors[-1, 0], nan=np.inf), points[-1, : len(start)]))
                values = np.hstack(
                    [log_errors / (1 + unit), *(room / unit for room in map(np.subtract, heights, brackets))]
                )
                slopes = (values[1 : size + 1] - values[size + 1 : -1]).T / (2 * _DIFFERENCE)
                known[point.tobytes()] = values[0], np.ascontiguousarray(slopes)
            return known[point.tobytes()]

        def slope(point: Real) -> Real:
            steps.append(point)
            return measured(point)[1][0]

        is_settled = False
        with suppress(_Exhausted):
            is_settled = minimize(
                lambda point: np.nan_to_num(measured(point)[0][0], nan=np.inf),
                np.concatenate([start, tops]),
                jac=slope,
                method="SLSQP",
                bounds=[*zip(*ends, strict=True), *[(None, None)] * len(tops)],
                constraints={
                    "type": "ineq",
                    "fun": lambda x: measured(x)[0][1:],
                    "jac": lambda x: measured(x)[1][1:],
                },
                options={"ftol": _TOLERANCE, "maxiter": _MAX_STEPS},
            ).success
        return np.clip(min(reached, key=itemgetter(0))[1].round(_DECIMALS), *self._ends), is_settled

    def _scan(self, scale: Scale) -> Real:
        """The best point on ever finer grids, along one parameter at a time."""
        point, reach = self._start, (self._ends[1] - self._ends[0]) / 2
        for _ in range(_ZOOMS):
            for axis in np.diag(reach)[::-1]:
                points = np.clip(point + _SCAN[:, None] * axis, *self._ends)
                log_bounds = self.form.log_bound(self.tables, scale, self._parameters(scale, points))
                point = points[np.nan_to_num(log_bounds, nan=np.inf).argmin()]
            reach = reach * (_SCAN[1] - _SCAN[0])
        return point

    @np.errstate(all="ignore")
    def tune(self, scale: Scale) -> Tuned:
        """Floats may overflow in an extreme setting. The bound is then infinite, which costs no soundness."""
        best, self._last = min(
            ((self._at(scale, x), x) for x in (self._last, self._start)), key=lambda pair: pair[0].log_bound
        )
        if best.log_bound == math.inf or abs(self._tuned_at / scale.lead - 1) < _NEAR:
            return best
        self._last, is_settled = (
            self._descend(scale, self._last, False) if self.form.is_smooth else (self._scan(scale), True)
        )
        if not is_settled:
            in_phi = [self.form.roles[key] in (Role.SQUARE, Role.LINEAR) for key in self._free]
            self._last, _ = self._descend(scale, self._last, in_phi)
        self._tuned_at = scale.lead
        return self._at(scale, self._last)
