"""Section III-C: which of Propositions 1 and 2 gives the tighter bound."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

from sympy import Basic, Equivalent, Rational

from bordatheory.checking.claim import Claim, Correction, Severity, Verdict
from bordatheory.checking.evaluation import on_grid
from bordatheory.checking.solver import Solver
from bordatheory.checking.statement import Statement
from bordatheory.claims.small_models import sizes
from bordatheory.model.setting import Setting
from bordatheory.paper import formulas as paper
from bordatheory.symbols import p

# The two bounds are equal at none of these rates, where enclosures could not compare them.
_RATES = tuple(Fraction(parts, 23) for parts in (6, 2, 7, 9, 11, 12, 17, 22))
_SOURCE = "Proof of Theorem 1"
_FIRST, _SECOND = paper.HOEFFDING.symbol, paper.BERNSTEIN.symbol
_FIRST_DECAY, _SECOND_DECAY = p / paper.spread, 1 / (4 - 2 * p)


def _grid(deep: bool) -> Iterator[dict[str, Any]]:
    for (n, m), last, rate in product(sizes(20 if deep else 6), map(Fraction, ("0", "1/2", "1")), _RATES):
        setting = Setting(n, m, 1, rate, 1, [*[1] * (m - 1), last])
        yield {**setting.inputs, "beta": setting.beta, "alpha": 1}


def _stated(*goals: Basic, assuming: tuple[Basic, ...] = ()) -> Statement:
    return Statement(*goals, assuming=(paper.INFORMATIVE, *assuming))


_on_grid = partial(on_grid, grid=_grid)


_EQ_29 = _stated(_FIRST_DECAY >= _SECOND_DECAY, assuming=(_SECOND < _FIRST,))
_EQ_29_REVERSED = _stated(Equivalent(_SECOND <= _FIRST, _FIRST_DECAY <= _SECOND_DECAY))
_EQ_30 = _stated(Equivalent(_SECOND < _FIRST, p**2 - 2 * p + paper.spread / 2 > 0))
_EQ_31 = _stated(p <= Rational(1, 2), _SECOND <= _FIRST, assuming=(paper.LOW_RATE.condition,))
_ABOVE_P0 = _stated(_FIRST < _SECOND, assuming=(p > paper.P0.symbol, p <= Rational(1, 2)))

CLAIMS = (
    Claim(
        id="eq-29",
        source=_SOURCE,
        equations=(29,),
        statement=_EQ_29,
        check=_on_grid(_EQ_29),
        expected=Verdict.REFUTED,
        correction=Correction(
            statement=_EQ_29_REVERSED,
            check=_on_grid(_EQ_29_REVERSED),
            proof=Solver(),
            downstream="None. Eqs 30 and 31 follow from the corrected form.",
            severity=Severity.TYPO,
        ),
        note="The paper gives this as the condition for Proposition 2's bound to be the tighter. The inequality is "
        "reversed.",
    ),
    Claim(
        id="eq-30",
        source=_SOURCE,
        equations=(30,),
        statement=_EQ_30,
        printed_proof=("eq-29",),
        check=_on_grid(_EQ_30),
        proof=Solver(),
    ),
    Claim(
        id="eq-31",
        source=_SOURCE,
        equations=(31,),
        statement=_EQ_31,
        printed_proof=("eq-30",),
        check=_on_grid(_EQ_31),
        proof=Solver(),
        note='So up to $p_0$, Proposition 2 applies and is the tighter. "Lemma 1" and "Lemma 2" in this passage mean '
        "Propositions 1 and 2.",
    ),
    Claim(
        id="hoeffding-above-p0",
        source="The sentence after eq 31",
        statement=_ABOVE_P0,
        printed_proof=("eq-30",),
        check=_on_grid(_ABOVE_P0),
        proof=Solver(),
        note="Above $p_0$, Proposition 1's bound is the tighter wherever there are two. Past $p = 1/2$, "
        "Proposition 2 does not apply, though its formula can be the smaller there if $D > 3/2$.",
    ),
)
