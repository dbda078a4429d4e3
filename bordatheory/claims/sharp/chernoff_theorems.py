"""The two upper bounds that are proved in Coq. Their cases evaluate the very formulas that are tied to it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

import sympy
from flint import arb
from sympy import Eq, Implies, Max, Min, Symbol, exp, log, symbols

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Claim, Origin
from bordatheory.checking.coq.record import Coq
from bordatheory.checking.statement import Statement, Subject
from bordatheory.claims.sharp.upper import error_cases
from bordatheory.claims.small_models import Instance, noisy_order
from bordatheory.exact.error_probability import error_probability
from bordatheory.model.point import Point
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import ball, to_fmpq
from bordatheory.numerics.compiler import compile_expression
from bordatheory.numerics.enclosure import certify
from bordatheory.paper.formulas import RHO
from bordatheory.sharp.upper.budgeted import BUDGETED_CHERNOFF
from bordatheory.sharp.upper.chernoff_search import prove
from bordatheory.symbols import beta, k, m, n, p, r, tolerance

_PAGE = "docs/upper-bounds.md"

c, least_gap, model_gap, high, low = symbols("c least_gap model_gap High Low", real=True)
w, theta1, theta2, theta3 = symbols("w theta1:4", positive=True)
lam, nu, mu_high, mu_low, kappa = symbols("lambda nu mu_high mu_low kappa", nonnegative=True)
N = Symbol("N", integer=True, positive=True)
count_error, rounds_error, subsets_error = symbols("count_error rounds_error subsets_error", real=True)
s_first, s_last, overlap, exponent = symbols("s_first s_last overlap Lambda", real=True)
most_trailing, least_leading, K1, K2, K3 = symbols("most_trailing least_leading K1:4", real=True)
E, psi, rate, F_few, F_all, fewer = symbols("E psi rate F_few F_all fewer", real=True)

_PAIRS = (k - tolerance) * (n - k - tolerance)
_OVERLAP = Eq(overlap, (m - 1) / (n - 1))
_CLASS = (tolerance < Min(k, n - k), least_gap <= model_gap)
_MODEL = ("is_model M", "is_top (tau M) top")
_NOTATION = {least_gap: r"\Delta", model_gap: r"\Delta_M", overlap: r"\eta"}
_MEANING = (
    r"$M$ is any model and $\Delta_M$ its corrected gap; the count gives $\beta_t - c$ for place $t$, with any "
    r"rule for ties; $s_t = (\beta_t - c)/w$; $f_i$ is the place budget; "
)


def _cost(theta: Symbol, leader: Sequence[sympy.Expr], trailer: Sequence[sympy.Expr]) -> sympy.Expr:
    corners = (
        (exp(lam * (b - a)) - 1) / theta - (nu + mu_high) * b + (nu + mu_low) * a
        for a, b in product(leader, trailer)
    )
    return (log(theta) + 1 / theta - 1) / p + Max(*corners, evaluate=False)


_ENDS, _ABSENT = (s_last, s_first), (sympy.S.Zero,)
_PAIR_STEPS = (
    Eq(s_first, (1 - c) / w),
    Eq(s_last, (beta[m] - c) / w),
    _OVERLAP,
    Eq(K1, _cost(theta1, _ENDS, _ENDS), evaluate=False),
    Eq(K2, _cost(theta2, _ABSENT, _ENDS), evaluate=False),
    Eq(K3, _cost(theta3, _ENDS, _ABSENT), evaluate=False),
    Eq(
        exponent,
        mu_high * high - mu_low * low - nu * least_gap / w + overlap * K1 + (1 - overlap) * (K2 + K3),
    ),
)
_BASE = 1 + m * exponent / n
_IN_ROUNDS, _AT_RANDOM = _PAIRS * exp(r * p * RHO.symbol * exponent), _PAIRS * _BASE**N
_CHERNOFF_PAIRS = Statement(
    rounds_error <= _IN_ROUNDS,
    Implies(Eq(theta1, 1) & Eq(theta2, 1) & Eq(theta3, 1) & (_BASE > 0), subsets_error <= _AT_RANDOM),
    assuming=(*_CLASS, *_PAIR_STEPS, Min(s_first, most_trailing) <= high, low <= Max(s_last, least_leading)),
    about=Subject(
        notation=_NOTATION
        | {
            rounds_error: r"\mathbb{P}[\text{error in rounds}]",
            subsets_error: r"\mathbb{P}[\text{error in } N \text{ rankings}]",
            s_first: "s_1",
            s_last: "s_m",
            high: "H",
            low: "L",
            most_trailing: r"\bar f",
            least_leading: r"\underline f",
        },
        meaning=_MEANING + r"$\bar f$ is the mean of $f_i(s)$ up to $i = k + h_{\mathrm{tol}} + 1$, and "
        r"$\underline f$ that of $-f_i(-s)$ up to $i = n - k + h_{\mathrm{tol}} + 1$",
        variables="est est' M top",
        premises=("is_count in_rounds c est", "is_count (at_random N) c est'", *_MODEL),
        definitions={
            rounds_error: "error M est tolerance top",
            subsets_error: "random_error N M est' tolerance top",
            model_gap: "corrected_gap tolerance M",
            most_trailing: "mean_budget (scaled c w) (k + tolerance + 1)",
            least_leading: "- mean_budget (fun t => - scaled c w t) (n - k + tolerance + 1)",
        },
    ),
)

_RATE_STEPS = (_OVERLAP, Eq(psi, (exp(2 * lam) - 1 - 2 * lam) / 4), Eq(rate, E * psi * (1 + kappa)))
_FEWER = Eq(fewer, Min(F_few, F_all / 2))
_BUDGETED = exp(E * (2 * psi * overlap * (1 - kappa) - lam * least_gap / w)) * fewer * (F_all - fewer)
_FACTORS = r"\sum_(i <- range 1 ({})) exp (rate * budget (fun t => scaled c w t ^ 2) i)"
_BUDGETED_CHERNOFF = Statement(
    count_error <= _BUDGETED,
    assuming=(*_CLASS, 1 - c <= w, c - beta[m] <= w, kappa <= 1, *_RATE_STEPS, _FEWER),
    about=Subject(
        notation=_NOTATION
        | {count_error: r"\mathbb{P}[\text{error}]", rate: r"\zeta", F_few: "F_1", F_all: "F_2", fewer: "F"},
        meaning=_MEANING + r"$E$ is the exposure of either design; and $F_1$ and $F_2$ are the sums of "
        r"$e^{\zeta f_i(s^2)}$ up to $i = \min(k, n - k) - h_{\mathrm{tol}}$ and $i = n - 2h_{\mathrm{tol}}$",
        variables="d est M top",
        premises=("is_count d c est", *_MODEL),
        definitions={
            count_error: "error_in d M est tolerance top",
            model_gap: "corrected_gap tolerance M",
            E: "exposure d",
            F_few: _FACTORS.format("minn k (n - k) - tolerance"),
            F_all: _FACTORS.format("n - 2 * tolerance"),
        },
    ),
)

# A setting, the rankings (None for the setting's rounds), and the tolerance.
_STUDIES = (
    (Setting(2, 2, 1, "1/1000", 40), None, 0),
    (Setting(2, 2, 1, 1, 200), None, 0),
    (Setting(3, 2, 2, "1/2", 10), None, 0),
    (Setting(3, 2, 1, beta="dowdall"), 30, 0),
    (Setting(3, 3, 2, "3/4", 20, "plurality"), None, 0),
    (Setting(4, 4, 2, 1, 30, "top-2"), None, 1),
)
_STUDIES_DEEP = ((Setting(3, 2, 2), 60, 0), (Setting(4, 3, 2, beta="top-2"), 12, 1))


class _Trial(NamedTuple):
    """One count on one model, with its exact error."""

    instance: Instance
    rankings: int | None
    tolerance: int
    centre: Fraction
    error: Fraction

    @property
    def unit(self) -> Fraction:
        return max(1 - self.centre, self.centre - self.instance.setting.beta[-1])

    @property
    def values(self) -> list[Fraction]:
        return [(points - self.centre) / self.unit for points in self.instance.setting.beta]

    @property
    def gap(self) -> Fraction:
        return self.instance.gap(self.tolerance)

    def point(self, given: Mapping[str, Fraction]) -> Point:
        study = {"tolerance": self.tolerance, "c": self.centre, "w": self.unit, "least_gap": self.gap}
        point = Point(self.instance.setting, **study, **given, N=self.rankings or 1)
        point["beta"] = [to_fmpq(points) for points in self.instance.setting.beta]
        point.raw(RHO)
        return point

    def case(self, bound: Any, given: Mapping[str, Fraction]) -> Case:
        study = {"rankings": self.rankings} if self.rankings else {}
        inputs = {
            **self.instance.inputs,
            **study,
            "tolerance": self.tolerance,
            "centre": self.centre,
            **given,
        }
        return case(self.error, "<=", certify(partial(bound, self, given)), **inputs)


@cache
def _trials(deep: bool) -> list[_Trial]:
    found = []
    for (setting, rankings, allowed), parts in product(_STUDIES + (_STUDIES_DEEP if deep else ()), (12, 19)):
        instance = Instance(setting, noisy_order(setting.n, setting.m, Fraction(parts, 20)))
        for centre in (Fraction(0), (2 + setting.beta[-1]) / 4, (1 + setting.beta[-1]) / 2):
            top = instance.order[: setting.k]
            error = error_probability(
                instance.model, setting, centre=centre, tolerance=allowed, rankings=rankings, top=top
            )
            found.append(_Trial(instance, rankings, allowed, centre, error))
    return found


def place_budgets(items: int, values: Sequence[Fraction], count: int) -> list[Fraction]:
    """f_1 to f_count, term by term as `budget` is defined in CountDefinitions.v."""
    others = len(values) - 1
    return [
        Fraction(
            sum(
                value * math.comb(marked, j) * math.comb(items - 1 - marked, others - j)
                for j, value in enumerate(sorted(values, reverse=True))
            ),
            math.comb(items - 1, others),
        )
        for marked in range(count)
    ]


_compiled = cache(compile_expression)


def _follow(point: Point, *steps: sympy.Eq) -> None:
    for step in steps:
        point[step.lhs.name] = _compiled(step.rhs)(point)


def _pairs_bound(trial: _Trial, given: Mapping[str, Fraction]) -> arb:
    point = trial.point(given)
    _follow(point, *_PAIR_STEPS)
    return ball(_compiled(_AT_RANDOM if trial.rankings else _IN_ROUNDS)(point))


def _budgeted_bound(trial: _Trial, given: Mapping[str, Fraction]) -> arb:
    point, setting = trial.point(given), trial.instance.setting
    point[E.name] = _compiled(N * m / n if trial.rankings else r * p * RHO.symbol)(point)
    _follow(point, *_RATE_STEPS)
    budgets = place_budgets(setting.n, [s * s for s in trial.values], setting.n - 2 * trial.tolerance)
    factors = [(ball(point[rate.name]) * ball(budget)).exp() for budget in budgets]
    few = min(setting.k, setting.n - setting.k) - trial.tolerance
    point.update({F_few.name: sum(factors[:few]), F_all.name: sum(factors)})
    _follow(point, _FEWER)
    return ball(_compiled(_BUDGETED)(point))


def chernoff_pairs_cases(deep: bool) -> Iterator[Case]:
    """The bound for pairs, as Coq states it, against exact errors."""
    for trial in _trials(deep):
        setting, lead = trial.instance.setting, trial.gap / trial.unit
        above = place_budgets(setting.n, trial.values, setting.k + trial.tolerance + 1)
        below = place_budgets(
            setting.n, [-s for s in trial.values], setting.n - setting.k + trial.tolerance + 1
        )
        limits = {high: Fraction(sum(above), len(above)), low: -Fraction(sum(below), len(below))}
        for step, quarters in product(
            (lead / 4, lead / 2, lead), ((4, 0, 0), (3, 1, 0), (3, 0, 1), (0, 4, 4))
        ):
            tangent = Fraction(1) if trial.rankings else 1 - setting.p * step * lead / 4
            given = {lam: step, **limits}
            given |= {name: step * q / 4 for name, q in zip((nu, mu_high, mu_low), quarters, strict=True)}
            given |= dict.fromkeys((theta1, theta2, theta3), tangent)
            yield trial.case(_pairs_bound, {symbol.name: value for symbol, value in given.items()})


_METHOD = "exact error by convolution, ties counted as errors"


CHERNOFF_PAIRS_THEOREM = Claim(
    id="chernoff-pairs-theorem",
    origin=Origin.OURS,
    source=_PAGE,
    statement=_CHERNOFF_PAIRS,
    check=on_cases(chernoff_pairs_cases, _METHOD),
    proof=Coq("chernoff_pairs"),
    note="It holds for any centre and any multipliers.",
)


def budgeted_chernoff_cases(deep: bool) -> Iterator[Case]:
    """The budgeted bound, as Coq states it, against exact errors."""
    for trial, parts, cross in product(_trials(deep), (2, 4), (0, 1)):
        given = {lam.name: trial.gap / trial.unit / parts, kappa.name: Fraction(cross)}
        yield trial.case(_budgeted_bound, given)


def _all_budgeted_cases(deep: bool) -> Iterator[Case]:
    """The statement as Coq has it, and then the bound as `plan` computes it."""
    yield from budgeted_chernoff_cases(deep)
    yield from error_cases(partial(prove, methods=(BUDGETED_CHERNOFF,)), deep)


BUDGETED_CHERNOFF_CLAIM = Claim(
    id="budgeted-chernoff",
    origin=Origin.OURS,
    source=f"{_PAGE}, Theorem 8",
    statement=_BUDGETED_CHERNOFF,
    check=on_cases(_all_budgeted_cases, _METHOD),
    proof=Coq("budgeted_chernoff"),
    note="Coq proves it also for any numbers that are at least the place budgets.",
)


CLAIMS = (CHERNOFF_PAIRS_THEOREM, BUDGETED_CHERNOFF_CLAIM)
