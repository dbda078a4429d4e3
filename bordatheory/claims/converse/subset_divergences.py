"""The proof of Proposition 3, subset by subset: eqs 85 to 92."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

import sympy
from sympy import binomial, factorial, log

from bordatheory.checking.cases import Cases, case, on_cases
from bordatheory.checking.claim import Case, Claim, Correction, Severity, Verdict
from bordatheory.checking.evaluation import log_evaluator
from bordatheory.checking.grid import sizes
from bordatheory.claims.converse.instances import (
    ENUMERATION,
    HardPair,
    divergences_by_subset,
    enumerable_pairs,
)
from bordatheory.model.point import Point
from bordatheory.paper import formulas as paper
from bordatheory.paper.formulas import q
from bordatheory.symbols import delta, m, p

UP, DOWN = 1 + delta, 1 - delta
MU = p * (UP * log(UP) + DOWN * log(DOWN))
NU = -p * (log(UP) + log(DOWN))
OMEGA = 1 / binomial(m, q)
UNIT = OMEGA * p * delta**2 / (1 - delta**2)

# How many orders of a subset with q top items meet condition C1; as many meet C2.
PERTURBED = factorial(q) * factorial(m - q)


@dataclass(frozen=True)
class Kind:
    """A kind of subset: whether it holds a and b, and how many known top items."""

    a: bool
    b: bool
    """Whether the subset holds a, and b."""
    known: int
    """How many of the first k − 1 items it holds."""
    q: int
    m: int


Selection = Callable[[Kind], bool]


def subset_cases(
    pairs: Iterable[HardPair], selects: Selection, *claims: tuple[str, sympy.Expr]
) -> Iterator[Case]:
    """Sets the divergence of each selected subset against each (relation, expression)."""
    evaluators = [(relation, log_evaluator(expression)) for relation, expression in claims]
    for pair in pairs:
        point = Point(**pair.parameters)
        top_count = int(point.rational(paper.Q))
        chosen = [
            (subset, divergence)
            for subset, divergence in divergences_by_subset(pair).items()
            if selects(
                Kind(pair.a in subset, pair.b in subset, sum(v < pair.k for v in subset), top_count, pair.m)
            )
        ]
        for relation, evaluate in evaluators if chosen else ():
            printed = evaluate(point)
            for subset, divergence in chosen:
                yield case(divergence, relation, printed, **pair.inputs, subset=subset)


_share, _square = PERTURBED / factorial(m), OMEGA * p * delta**2
_opposed = p * (DOWN * (log(DOWN) - log(UP)) + UP * (log(UP) - log(DOWN)))

# Each chain is as printed: the divergence equals its first link, and no link is above the next.
EQ_85 = (_share * MU, 2 * _square, 2 * UNIT)
EQ_86 = (_share * NU, OMEGA * p * (-delta / UP + delta / DOWN), 2 * UNIT)
EQ_89 = (_share * NU, 2 * UNIT)
EQ_90 = (_share * (MU + NU), 4 * _square, 4 * UNIT)
EQ_91 = (factorial(m - 2) / factorial(m) * ((m - 2) * (MU + NU) + _opposed), 8 * UNIT)
EQ_92 = 8 * UNIT
EQ_90_AT_LAST_K = EQ_90[0] * m / (m - 1)

_D = r"D_{\mathcal{A}}"
_KNOWN = r"|\mathcal{A} \cap [k-1]|"
_UNIT = r"\omega_{m,q} p \frac{\delta^2}{1-\delta^2}"
_SHARE = r"\frac{q!(m-q)!}{m!}"
_MEANING = (
    rf"${_D}$ is the divergence of one round of the subset $\mathcal{{A}}$, with the factor $p$",
    r"$\omega_{m,q} = 1/\binom{m}{q}$, $\mu(\delta) = p [(1+\delta) \log(1+\delta) + (1-\delta) "
    r"\log(1-\delta)]$ and $\nu(\delta) = -p \log(1-\delta^2)$",
    r"$0 \le \delta < 1$",
)
_ONLY_A, _ONLY_B = (rf"$\mathcal{{A}}$ holds ${x}$ but not ${y}$" for x, y in ("ab", "ba"))
_BOTH = rf"$\mathcal{{A}}$ holds $a$ and $b$, and ${_KNOWN} = q - 1$"


def _cases(selects: Selection, *claims: tuple[str, sympy.Expr]) -> Cases:
    return lambda deep: subset_cases(enumerable_pairs(deep), selects, *claims)


def _chain_cases(selects: Selection, chain: tuple[sympy.Expr, ...]) -> Cases:
    return _cases(selects, ("==", chain[0]), *(("<=", link) for link in chain[1:]))


def _one_item_claim(
    equation: int, holds_a: bool, under_a: bool, chain: tuple[sympy.Expr, ...], text: str
) -> Claim:
    """The subset holds one of a and b, and it is perturbed under one model: M^a if `under_a`."""
    missing = int(holds_a == under_a)

    def selects(kind: Kind) -> bool:
        return (kind.a, kind.b, kind.known) == (holds_a, not holds_a, kind.q - missing)

    return Claim(
        id=f"eq-{equation}",
        source=f"proof of Proposition 3, eq {equation}",
        equations=(equation,),
        statement=f"${_D} = {_SHARE} {text}$.",
        hypotheses=(f"{_ONLY_A if holds_a else _ONLY_B}, and ${_KNOWN} = q{' - 1' * missing}$", *_MEANING),
        rests_on=("eq-59",),
        check=on_cases(_chain_cases(selects, chain), ENUMERATION),
    )


def _is_uniform(kind: Kind) -> bool:
    return kind.known not in (kind.q - 1, kind.q)


def _holds_both(kind: Kind) -> bool:
    return kind.a and kind.b and kind.known == kind.q - 1


def _is_other_zero(kind: Kind) -> bool:
    return (not kind.a and (not kind.b or _is_uniform(kind))) or (kind.a and kind.b and not _holds_both(kind))


def _in_eq_90(kind: Kind) -> bool:
    return _holds_both(kind) and kind.q > 1


def _has_no_opposites(kind: Kind) -> bool:
    return _in_eq_90(kind) and kind.q < kind.m - 1


def _corrected_equality_cases(deep: bool) -> Iterator[Case]:
    yield from _cases(_has_no_opposites, ("==", EQ_90[0]))(deep)
    yield from _cases(lambda kind: _in_eq_90(kind) and kind.q == kind.m - 1, ("==", EQ_90_AT_LAST_K))(deep)


EQ_90_EQUALITY = Claim(
    id="eq-90-equality",
    source="proof of Proposition 3, eq 90",
    equations=(90,),
    statement=rf"${_D} = {_SHARE} [\mu(\delta) + \nu(\delta)]$.",
    hypotheses=(_BOTH, "$q > 1$", *_MEANING),
    rests_on=("eq-59",),
    check=on_cases(_cases(_in_eq_90, ("==", EQ_90[0])), ENUMERATION),
    expected=Verdict.REFUTED,
    correction=Correction(
        statement=r"The equality holds for $1 < q < m - 1$. For $q = m - 1 > 1$, which means $k = n - 1$, "
        r"the right side needs the factor $\frac{m}{m-1}$.",
        check=on_cases(_corrected_equality_cases, ENUMERATION),
        downstream="None. The last bound of eq 90 holds with the factor too, so Proposition 3 stands.",
        severity=Severity.SLIP,
    ),
    note=r"At $q = m - 1$, as at $q = 1$, one order can meet C1 under $M^a$ and C2 under $M^b$. "
    r"Theorem 2 has $2k \le n$, and never meets this case.",
)


def _middle_bound_cases(_: bool) -> Iterator[Case]:
    deltas = dict.fromkeys(Fraction(top, bottom) for bottom in range(2, 26) for top in range(1, bottom))
    pairs = (
        HardPair(n, places, k, value, Fraction(1), k, k + 1)
        for n, places, k in sizes(5)
        if 1 < places - n + k < places - 1
        for value in deltas
    )
    return subset_cases(pairs, _has_no_opposites, ("<=", EQ_90[1]))


EQ_90_BOUND = Claim(
    id="eq-90-bound",
    source="proof of Proposition 3, eq 90",
    equations=(90,),
    statement=rf"${_D} \le 4 \omega_{{m,q}} p \delta^2 \le 4 {_UNIT}$.",
    hypotheses=(_BOTH, "$q > 1$", *_MEANING),
    rests_on=("eq-90-equality",),
    check=on_cases(_middle_bound_cases, ENUMERATION),
    expected=Verdict.REFUTED,
    correction=Correction(
        statement=rf"Without the middle term: ${_D} \le 4 {_UNIT}$.",
        check=on_cases(_cases(_in_eq_90, ("<=", EQ_90[2])), ENUMERATION),
        downstream="None. Eqs 92 and 93 use only the last bound.",
        severity=Severity.SLIP,
    ),
    note=r"The search keeps to $q < m - 1$, where the equality is right. There the middle bound "
    r"fails only for $\delta > 0.9575$, and Theorem 2 uses $\delta \le 2\sqrt{2}/7$.",
)


_BY_MU = rf"\mu(\delta) \le 2 \omega_{{m,q}} p \delta^2 \le 2 {_UNIT}"

CLAIMS = (
    _one_item_claim(85, True, True, EQ_85, _BY_MU),
    _one_item_claim(
        86,
        True,
        False,
        EQ_86,
        rf"\nu(\delta) \le \omega_{{m,q}} p \left(\frac{{-\delta}}{{1+\delta}} + "
        rf"\frac{{\delta}}{{1-\delta}}\right) = 2 {_UNIT}",
    ),
    Claim(
        id="eq-87",
        source="proof of Proposition 3, eq 87",
        equations=(87,),
        statement=f"${_D} = 0$.",
        hypotheses=(f"{_ONLY_A}, and ${_KNOWN}$ is neither $q - 1$ nor $q$", _MEANING[0]),
        rests_on=("eq-59",),
        check=on_cases(
            _cases(lambda kind: kind.a and not kind.b and _is_uniform(kind), ("==", sympy.S.Zero)),
            ENUMERATION,
        ),
    ),
    _one_item_claim(88, False, True, EQ_85, _BY_MU),
    _one_item_claim(89, False, False, EQ_89, rf"\nu(\delta) \le 2 {_UNIT}"),
    EQ_90_EQUALITY,
    EQ_90_BOUND,
    Claim(
        id="eq-91",
        source="proof of Proposition 3, eq 91",
        equations=(91,),
        statement=rf"${_D} = \frac{{(m-2)(m-2)!}}{{m!}} [\mu(\delta) + \nu(\delta)] + \frac{{(m-2)!}}{{m!}} p "
        r"\left[(1-\delta) \log\left(\frac{1-\delta}{1+\delta}\right) + "
        r"(1+\delta) \log\left(\frac{1+\delta}{1-\delta}\right)\right] "
        rf"\le 8 {_UNIT}$.",
        hypotheses=(_BOTH, "$q = 1$", *_MEANING),
        rests_on=("eq-59",),
        check=on_cases(_chain_cases(lambda kind: _holds_both(kind) and kind.q == 1, EQ_91), ENUMERATION),
    ),
    Claim(
        id="eq-92",
        source="proof of Proposition 3, eq 92",
        equations=(92,),
        statement=rf"${_D} \le 8 {_UNIT}$ for every $q$.",
        hypotheses=(_BOTH, *_MEANING),
        rests_on=("eq-90-bound", "eq-91"),
        check=on_cases(_cases(_holds_both, ("<=", EQ_92)), ENUMERATION),
    ),
    Claim(
        id="proposition-3-zero-cases",
        source="proof of Proposition 3, cases 1, 3c and 4b",
        statement=rf"${_D} = 0$ if $\mathcal{{A}}$ holds neither $a$ nor $b$; if it holds only $b$, and "
        rf"${_KNOWN}$ is neither $q - 1$ nor $q$; or if it holds both, and ${_KNOWN} \ne q - 1$.",
        hypotheses=_MEANING[:1],
        rests_on=("eq-59",),
        check=on_cases(_cases(_is_other_zero, ("==", sympy.S.Zero)), ENUMERATION),
    ),
)
