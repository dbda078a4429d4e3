"""The α that suffices for Borda (eqs 25 and 26), and the remarks on Figs 1 to 3."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, product

from sympy import Symbol

from bordatheory.checking.cases import case, examine, not_checkable, on_cases
from bordatheory.checking.claim import Case, Claim, Finding, Verdict
from bordatheory.checking.evaluation import evaluated
from bordatheory.checking.solver import Solver
from bordatheory.checking.statement import Statement
from bordatheory.claims import subjects
from bordatheory.claims.small_models import Instance, largest_alpha, noisy_order, sizes
from bordatheory.errors import UndefinedError
from bordatheory.exact.error_probability import error_probability
from bordatheory.model.formula import Formula
from bordatheory.model.point import Point
from bordatheory.model.setting import Setting
from bordatheory.numerics.enclosure import Enclosure, Side, round_to_digits
from bordatheory.paper import formulas as paper
from bordatheory.paper.gaps import PAPER_GAMMA, gap_row
from bordatheory.symbols import alpha, gamma, n, p

_RATES = ("1/5", "2/5", "1")
_FIGURE_K = 3

# Each item's total stays on its own side of the middle of the gap, but for this chance in all.
_SPLIT_BOUND = n ** (1 - alpha**2 * p / 2)


def _just_above(threshold: Formula, point: Point) -> Fraction:
    return Fraction(round_to_digits(point.real(threshold).upper, 6, Side.UP)) + Fraction(1, 10**6)


def _eq_25_cases(_: bool) -> Iterator[Case]:
    for rate, size in product(_RATES, (2, 5)):
        setting = Setting(10**300, size, 10**300 // 2, rate)
        above = _just_above(paper.ALPHA_ASYMPTOTIC, Point(setting)) * Fraction(101, 100)
        yield case(
            paper.THEOREM_1(setting, alpha=above), "<", Fraction(1, 10**12), **setting.inputs, alpha=above
        )


EQ_25 = Claim(
    id="eq-25",
    source="Section III-B, item 4",
    equations=(25,),
    statement=r"The error tends to 0 as $n$ grows if $\alpha > 2\sqrt{2-p}$ for $p \le p_0$, or"
    r" $\alpha > \sqrt{2/p}$ for $p > p_0$.",
    hypotheses=(r"$m$, $p$ and $\alpha$ are fixed",),
    rests_on=("theorem-1", "pairwise-p0"),
    check=on_cases(_eq_25_cases, "Theorem 1 at n = 1e300, with α one percent above"),
)


def _eq_26_cases(deep: bool) -> Iterator[Case]:
    shapes = (*sizes(12 if deep else 4), (100, 2), (100, 50))
    for (items, size), rate, beta, power in product(shapes, _RATES, ("linear", "dowdall"), (0, PAPER_GAMMA)):
        setting = Setting(items, size, items // 2, rate, 1, beta)
        above = _just_above(paper.ALPHA_UPPER, Point(setting, gamma=power))
        bound = paper.THEOREM_1(setting, alpha=above)
        yield case(bound, "<", Fraction(1, items**power), **setting.inputs, gamma=power, alpha=above)


EQ_26 = Claim(
    id="eq-26",
    source="Section III-B, general m, item 1",
    equations=(26,),
    statement=Statement(
        subjects.borda_error < n**-gamma,
        assuming=(alpha > paper.ALPHA_UPPER.printed, paper.INFORMATIVE, subjects.IN_CLASS),
        about=subjects.BORDA,
    ),
    rests_on=("theorem-1",),
    check=on_cases(_eq_26_cases, "Theorem 1 just above that α"),
    proof=Solver(),
)


def _split_cases(deep: bool) -> Iterator[Case]:
    designs = ((2, 2, 1, 40), (3, 2, 1, 8), (3, 3, 2, 40), (4, 4, 2, 40), (5, 5, 2, 60), (7, 7, 3, 30))
    for (items, size, top, rounds), rate in product(designs[: 5 + deep], ("1/2", "1")):
        for chance in (Fraction(3, 4), Fraction(19, 20)):
            instance = Instance(Setting(items, size, top, rate, rounds), noisy_order(items, size, chance))
            largest = largest_alpha(instance.setting, instance.gap())
            point = Point(
                instance.setting, alpha=largest, error=error_probability(instance.model, instance.setting)
            )
            yield evaluated(Symbol("error") <= _SPLIT_BOUND, point, {**instance.inputs, "alpha": largest})


ASYMPTOTIC_ANY_M = Claim(
    id="asymptotic-any-m",
    source="Section III-B, general m, item 2",
    statement=r"For general $m$, the condition of eq 25 makes the error tend to 0 as $n$ grows.",
    hypotheses=(r"$p$ and $\alpha$ are fixed, and $m$ may grow with $n$",),
    rests_on=("eq-25", "eq-26"),
    check=on_cases(_split_cases, "exact error by convolution, against the bound of the note"),
    note=r"Eq 26 gives this for fixed $m$, but not always when $m$ grows: at $m = n = 2k$, $\beta_m = 0$,"
    r" $p = 1$ and $\alpha^2 = 3$, Theorem 1 gives $\sqrt{n}/4$. Our bound $n^{1-\alpha^2 p/2}$, from"
    " Hoeffding's inequality for each item against the middle of the gap, does not depend on $m$.",
)


def _figure_gap(items: int, size: int, rate: str) -> Enclosure:
    row = gap_row(Setting(items, size, _FIGURE_K, rate), gamma=Fraction(PAPER_GAMMA), least_rounds=True)
    if row.difference is None:
        raise UndefinedError(f"the figures have no gap at n = {items} and m = {size}")
    return row.difference


def _figure_items(deep: bool) -> range | tuple[int, ...]:
    return range(7, 41) if deep else (7, 10, 20)


def _grows_with_m(deep: bool) -> Finding:
    """The caption of Fig 1 sets the m with q > 1 apart, so those are counted, and the rest must grow."""
    steps = [
        case(after, ">", before, n=items, m=size, k=_FIGURE_K, p=Fraction(rate))
        for items, rate in product(_figure_items(deep), _RATES)
        for size, (before, after) in enumerate(
            pairwise(_figure_gap(items, s, rate) for s in range(2, items + 1)), 3
        )
    ]
    notched = [step for step in steps if paper.Q(**{key: step.inputs[key] for key in "nmk"}) > 1]
    finding = examine(
        (step for step in steps if step not in notched), "certified gaps at consecutive m, while q = 1"
    )
    falls = [step for step in notched if not examine([step], "").verdict.passed]
    if not falls:
        return finding
    first = falls[0]
    return replace(
        finding,
        note=f"Where $q > 1$ it falls, on {len(falls)} of {len(notched)} steps tried: first from"
        f" {float(first.printed):.4f} to {float(first.actual):.4f}, on the step to $m = {first.inputs['m']}$ at"
        f" $n = {first.inputs['n']}$ and $p = {first.inputs['p']}$.",
    )


_FIGURES = (r"$k = 3$ and evenly spaced $\beta$", r"$p$ is 0.2, 0.4 or 1", r"$\gamma = 14$ (not printed)")


GAP_GROWS_WITH_M = Claim(
    id="gap-grows-with-m",
    source="The remarks on Figs 1 to 3",
    statement=r"The gap between the upper and lower bounds on $\alpha$ increases monotonically"
    r" with $m$ in general.",
    hypotheses=_FIGURES,
    rests_on=("theorem-2", "eq-26"),
    check=_grows_with_m,
    note='"In general" is read as "while $q = 1$", since the caption of Fig 1 points to a notch where $q$ changes.',
)


def _falls_with_p_cases(deep: bool) -> Iterator[Case]:
    for items in _figure_items(deep):
        for size, (low, high) in product(range(2, items + 1), pairwise(_RATES)):
            after, before = _figure_gap(items, size, high), _figure_gap(items, size, low)
            yield case(after, "<", before, n=items, m=size, k=_FIGURE_K, p=Fraction(high))


GAP_FALLS_WITH_P = Claim(
    id="gap-falls-with-p",
    source="The remarks on Figs 1 to 3",
    statement=r"The gap between the upper and lower bounds on $\alpha$ is smaller for large $p$ in general.",
    hypotheses=_FIGURES,
    rests_on=("theorem-2", "eq-26"),
    check=on_cases(_falls_with_p_cases, "certified gaps at the figures' three rates"),
    note=r"Between those rates it is not monotone: for $D > 3/2$ it jumps up as $p$ passes $1/2$.",
)

FIGURE_CLAIMS = (
    Claim(
        id="figure-captions",
        source="The captions of Figs 1 and 2",
        statement="The plotted gap has a notch where $q$ changes, and drops where $p_0$ passes $p$.",
        check=not_checkable("The figures are not in the text extraction, and their $n$ is not given."),
        expected=Verdict.NOT_CHECKABLE,
    ),
    GAP_GROWS_WITH_M,
    GAP_FALLS_WITH_P,
)

CLAIMS = (EQ_25, EQ_26, ASYMPTOTIC_ANY_M)
