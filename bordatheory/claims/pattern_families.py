"""Pattern families: their sums against enumeration, and their lower bounds against exact Bayes errors."""

import random
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

from flint import arb
from sympy import Eq, Expr, Implies, Max, Symbol, log, sqrt, symbols

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Claim, Origin
from bordatheory.checking.coq.record import Coq
from bordatheory.checking.statement import Statement, Subject
from bordatheory.claims import subjects
from bordatheory.claims.subjects import kl, model_gap, tau_a, tau_b, worst_error
from bordatheory.exact.bayes import bayes_error
from bordatheory.exact.literal import associated_scores, kl_divergence, score_gap
from bordatheory.exact.pattern_sums import pattern_divergence, pattern_information, pattern_scores
from bordatheory.model.pattern import Pattern, PatternLaw, PatternModel, patterns
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import to_fmpq
from bordatheory.numerics.compiler import compile_expression
from bordatheory.numerics.enclosure import Side, certify, round_to_digits
from bordatheory.paper import formulas as paper
from bordatheory.symbols import alpha, k, n, p, r

_top, _other, _swap, _lead, _fisher, _room, _tilt = symbols(
    "top_sum other_sum swap_divergence lead fisher room tilt", real=True
)
_c, _level = Symbol("c", nonnegative=True), Symbol("level", positive=True)
_LOG_SIZE = log(Max(k, n - k) + 1)
_ALLOWANCE = (1 - _level) * _LOG_SIZE - log(2)
_LARGEST_TILT = 2 * _room / (_c * _room + sqrt(_c**2 * _room**2 + 4 * r * p * _fisher * _room))

_LAW = (
    r"a ranking has the chance $w(x)/m!$, where its pattern $x$ says which places hold top items, and $w$ is "
    r"positive and sums to $\binom{m}{j}$ over the patterns with $j$ top items"
)
_SUMS = "as sums over the patterns (docs/proofs/coq.md)"
_IS_LAW = ("is_law w", "is_positive w")

# n, m, k, p, r. Where k > n − k, the family is the subsets of k + 1 items.
_DESIGNS = ((4, 2, 1, "1/2", 1), (4, 3, 3, 1, 1), (4, 4, 2, "2/3", 2), (5, 5, 4, 1, 1), (5, 5, 1, "1/2", 1))
_DESIGNS_DEEP = ((5, 2, 2, 1, 1), (4, 3, 2, "1/2", 1), (5, 5, 3, 1, 2), (6, 6, 5, 1, 1), (6, 6, 2, 1, 1))


def random_slopes(m: int, seed: int) -> dict[Pattern, Fraction]:
    """Values between −1 and 1 that sum to 0 over the patterns with each number of top items."""
    source, slopes = random.Random(seed), dict[Pattern, Fraction]()
    for tops in range(m + 1):
        drawn = {x: Fraction(source.randrange(97), 97) for x in patterns(m) if sum(x) == tops}
        slopes |= {x: value - Fraction(sum(drawn.values()), len(drawn)) for x, value in drawn.items()}
    return slopes


def _affine(slopes: PatternLaw, theta: Fraction) -> PatternLaw:
    return {pattern: 1 + theta * slope for pattern, slope in slopes.items()}


def _pattern_gap(law: PatternLaw, setting: Setting) -> Fraction:
    top, other = pattern_scores(law, setting.beta, setting.n, setting.k)
    return Fraction(top - other)


def _family(setting: Setting, law: PatternLaw) -> list[PatternModel]:
    """The larger of the two families in which any two top sets are one swap apart."""
    stars = [(*range(1, setting.k), last) for last in range(setting.k, setting.n + 1)]
    tops = max(stars, list(combinations(range(1, setting.k + 2), setting.k)), key=len)
    return [PatternModel(setting.n, setting.m, top, law) for top in tops]


def _is_model(model: PatternModel) -> bool:
    laws = (model.distribution(subset).values() for subset in model.subsets())
    return all(sum(law) == 1 and min(law) >= 0 for law in laws)


def _sum_cases(deep: bool) -> Iterator[Case]:
    sizes = ((n, m, k) for n in range(2, 8 if deep else 6) for m in range(2, n + 1) for k in range(1, n))
    for seed, size in enumerate(sizes):
        setting = Setting(*size, p="2/3", r=2, beta="dowdall")
        law, inputs = _affine(random_slopes(setting.m, seed), Fraction(1)), {**setting.inputs, "seed": seed}
        first, second, *_ = _family(setting, law)
        yield case(int(_is_model(first)), "==", 1, **inputs, quantity="is a model")
        scores = associated_scores(first, setting.beta)
        top, other = pattern_scores(law, setting.beta, setting.n, setting.k)
        for item, score in zip(first.items, scores, strict=True):
            yield case(score, "==", top if item in first.top else other, **inputs, item=item)
        if top >= other:
            yield case(score_gap(scores, setting.k), "==", top - other, **inputs, quantity="gap")
        stated = setting.r * setting.p * pattern_divergence(law, setting.m, setting.n, setting.k)
        yield case(kl_divergence(first, second, setting.p, setting.r), "==", stated, **inputs, quantity="KL")


PATTERN_SUMS = Claim(
    id="pattern-sums",
    origin=Origin.OURS,
    source="docs/proofs/coq.md",
    statement=Statement(
        Eq(tau_a, _top),
        Eq(tau_b, _other),
        Implies(_other <= _top, Eq(model_gap, _top - _other)),
        Eq(kl, _swap),
        about=Subject(
            notation={tau_a: r"\tau_a", tau_b: r"\tau_b", model_gap: r"\Delta_k", _top: "T_1", _other: "T_0"}
            | {kl: r"D_{\mathrm{KL}}(P^A \| P^B)", _swap: "K"},
            meaning=f"{_LAW}; the top set $A$ holds the item $a$ and not $b$, and $B$ is one swap from it; "
            f"$T_1$, $T_0$ and $K$ are the two scores and the divergence {_SUMS}",
            variables="w A B a b",
            premises=(
                *_IS_LAW,
                *(r"A \in subsets k items", r"B \in subsets k items", "hamming A B = 2%N"),
                *(r"a \in A", r"b \in items", r"b \notin A"),
            ),
            definitions={tau_a: "tau (pattern_model w A) a", tau_b: "tau (pattern_model w A) b"}
            | {model_gap: "gap (pattern_model w A)", kl: "KL (pattern_model w A) (pattern_model w B)"}
            | {_top: "top_score w", _other: "other_score w", _swap: "pattern_KL w"},
            meaningful=(
                "is_model (pattern_model w A)",
                "KL_is_finite (pattern_model w A) (pattern_model w B)",
            ),
        ),
    ),
    check=on_cases(_sum_cases, "all rankings, under random laws"),
    proof=Coq("pattern_sums"),
    note="Coq also proves that no other sums of $w$ give a model. Only the patterns that can occur matter.",
)


def _designs(deep: bool) -> Iterator[tuple[Setting, PatternLaw, int]]:
    """With random slopes, whose sign is chosen to make the gap positive, and their seed."""
    for seed, design in enumerate(_DESIGNS + (_DESIGNS_DEEP if deep else ())):
        setting = Setting(*design)
        slopes = random_slopes(setting.m, seed)
        sign = 1 if _pattern_gap(slopes, setting) > 0 else -1
        yield setting, {pattern: sign * slope for pattern, slope in slopes.items()}, seed


def _least_error(setting: Setting, law: PatternLaw) -> Fraction:
    family = _family(setting, law)
    return bayes_error(family, [model.top for model in family], setting.p, setting.r)


def _value(expression: Expr, setting: Setting, **values: Fraction | arb) -> arb:
    given = {"n": setting.n, "k": setting.k, "r": setting.r, "p": setting.p, **values}
    scope = {name: x if isinstance(x, arb) else to_fmpq(x) for name, x in given.items()}
    return arb(compile_expression(expression)(scope))


def _fano_case(setting: Setting, law: PatternLaw, **inputs: object) -> Case:
    """At the largest error that the hypothesis allows."""
    divergence = setting.r * setting.p * pattern_divergence(law, setting.m, setting.n, setting.k)
    bound = certify(
        lambda: (
            (_value(_ALLOWANCE, setting, level=Fraction(0)) - divergence.ball()) / _value(_LOG_SIZE, setting)
        )
    )
    return case(_least_error(setting, law), ">=", bound, **setting.inputs, **inputs)


def _lower_bound_cases(deep: bool) -> Iterator[Case]:
    for setting, slopes, seed in _designs(deep):
        yield case(_pattern_gap(slopes, setting), ">", 0, **setting.inputs, seed=seed)
        for theta in (Fraction(1, 20), Fraction(1)):
            yield _fano_case(setting, _affine(slopes, theta), seed=seed, theta=theta)


def _against_any_estimator(
    meaning: str, variable: str, premises: tuple[str, ...], sums: dict[Symbol, tuple[str, str]], **more: str
) -> Subject:
    """`sums` has each one's notation and its definition in Coq, and `more` the notation of other symbols."""
    anyone = subjects.ANY_ESTIMATOR
    notation = {symbol: shown for symbol, (shown, _) in sums.items()}
    return replace(
        anyone,
        notation={
            **anyone.notation,
            _level: r"\varepsilon",
            **notation,
            **{Symbol(name, real=True): x for name, x in more.items()},
        },
        meaning=f"{anyone.meaning}; {meaning}",
        variables=f"{variable} {anyone.variables}",
        premises=(*premises, *anyone.premises),
        definitions={symbol: term for symbol, (_, term) in sums.items()},
    )


PATTERN_LOWER_BOUND = Claim(
    id="pattern-lower-bound",
    origin=Origin.OURS,
    source="docs/proofs/coq.md",
    statement=Statement(
        worst_error >= _level,
        assuming=(_lead > 0, paper.THRESHOLD.symbol <= _lead, _swap <= _ALLOWANCE),
        about=_against_any_estimator(
            f"$G$ and $K$ are the gap and the divergence, {_SUMS}, of any family in which {_LAW}",
            "w",
            _IS_LAW,
            {_lead: ("G", "pattern_gap w"), _swap: ("K", "pattern_KL w")},
        ),
    ),
    rests_on=("pattern-sums",),
    check=on_cases(_lower_bound_cases, "exact Bayes errors of random pattern families"),
    proof=Coq("pattern_lower_bound"),
)


def _closed_form_cases(setting: Setting, slopes: PatternLaw, level: Fraction, seed: int) -> Iterator[Case]:
    """θ is rounded up, which keeps the family in the class of the largest α."""
    c, fisher = -min(slopes.values()), pattern_information(slopes, setting.m, setting.n, setting.k)
    largest = certify(
        lambda: _value(
            _LARGEST_TILT, setting, c=c, fisher=fisher, room=_value(_ALLOWANCE, setting, level=level)
        )
    )
    theta = Fraction(round_to_digits(largest.upper, 6, Side.UP))
    law, inputs = _affine(slopes, theta), {**setting.inputs, "seed": seed, "error": level, "theta": theta}
    yield case(c * theta, "<", 1, **inputs)
    first, second, *_ = _family(setting, law)
    gap = score_gap(associated_scores(first, setting.beta), setting.k)
    yield case(gap, "==", theta * _pattern_gap(slopes, setting), **inputs, quantity="gap")
    at_most = setting.r * setting.p * fisher * theta**2 / (1 - c * theta)
    yield case(kl_divergence(first, second, setting.p, setting.r), "<=", at_most, **inputs, quantity="KL")
    yield case(_least_error(setting, law), ">=", level, **inputs)


def _alpha_cases(deep: bool) -> Iterator[Case]:
    for setting, slopes, seed in _designs(deep):
        for level in (Fraction(1, 7), Fraction(7, 20)):
            yield from _closed_form_cases(setting, slopes, level, seed)


PATTERN_ALPHA = Claim(
    id="pattern-alpha",
    origin=Origin.OURS,
    source="docs/proofs/coq.md",
    statement=Statement(
        worst_error >= _level,
        assuming=(
            *(_lead > 0, _fisher > 0, Eq(_room, _ALLOWANCE), _room > 0, Eq(_tilt, _LARGEST_TILT)),
            alpha <= _lead * _tilt * sqrt(r * p * paper.RHO.symbol / log(n)),
        ),
        about=_against_any_estimator(
            rf"$G_1$ and $I$ are the gap and the information, {_SUMS}, of any slopes $s(x) \ge -c$ that sum to 0 "
            "over the patterns $x$ with each number of top items",
            "slope",
            ("is_slope c slope",),
            {_lead: ("G_1", "pattern_gap slope"), _fisher: ("I", "information slope")},
            room="B",
            tilt=r"\theta",
        ),
    ),
    rests_on=("pattern-lower-bound",),
    check=on_cases(_alpha_cases, "exact Bayes errors of random affine families at the largest α"),
    proof=Coq("pattern_alpha"),
    note=r"The family has the law $1 + \theta s$, the gap $\theta G_1$ and a divergence of at most "
    r"$rpI\theta^2/(1 - c\theta)$.",
)

CLAIMS = (PATTERN_SUMS, PATTERN_LOWER_BOUND, PATTERN_ALPHA)
