"""The textbook inequalities for tails and for tests, in general form, and how to apply them."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import sympy
from sympy import exp, log, sqrt

from bordatheory.model.formula import Formula, Hypothesis, formulas_in
from bordatheory.numerics.balls import ball, refine, to_fmpq
from bordatheory.numerics.enclosure import Enclosure, Side, certify
from bordatheory.numerics.operations import Value
from bordatheory.output.cells import is_symbolic
from bordatheory.symbols import General

_N, _t, _w, _v, _b = General.terms, General.deviation, General.width, General.variance, General.excess
_mu, _a, _kl, _h2 = General.chance, General.share, General.divergence, General.squared_hellinger
_RELATIONS = {"≥": ">=", "≤": "<=", ">": ">", "<": "<"}


def _needs(parameter: sympy.Symbol, relation: str, bound: Any) -> Hypothesis:
    """Left unevaluated, since sympy would settle it from the symbol's own sign, and a call would not test it."""
    condition = sympy.Rel(parameter, bound, _RELATIONS[relation], evaluate=False)
    return Hypothesis(f"{parameter} {relation} {bound}", condition)


_SUM_TAIL = "P(S − E S ≥ deviation) is at most this, if S is a sum of independent terms"
_WITH_VARIANCE = f"{_SUM_TAIL}, Var S ≤ variance, and no term passes its own mean by more than excess"
_VARIANCE_HYPOTHESES = (_needs(_t, "≥", 0), _needs(_v, ">", 0), _needs(_b, ">", 0))

HOEFFDING_TAIL = Formula(
    name="hoeffding_tail",
    notation=r"T_{\mathrm{H}}",
    source="Hoeffding's inequality; the paper's Lemma 3",
    meaning=f"{_SUM_TAIL}, as many as `terms`, in intervals whose lengths have a root mean square of at most width",
    printed=exp(-2 * _t**2 / (_N * _w**2)),
    hypotheses=(_needs(_t, "≥", 0), _needs(_w, ">", 0), _needs(_N, "≥", 1)),
    safe=Side.UP,
)

BERNSTEIN_TAIL = Formula(
    name="bernstein_tail",
    notation=r"T_{\mathrm{B}}",
    source="Bernstein's inequality; the paper's Lemma 4",
    meaning=_WITH_VARIANCE,
    printed=exp(-(_t**2) / 2 / (_v + _b * _t / 3)),
    hypotheses=_VARIANCE_HYPOTHESES,
    safe=Side.UP,
)

BENNETT_TAIL = Formula(
    name="bennett_tail",
    notation=r"T_{\mathrm{Be}}",
    source="Bennett's inequality",
    meaning=_WITH_VARIANCE,
    printed=exp(_t / _b - (_v + _b * _t) / _b**2 * log(1 + _b * _t / _v)),
    hypotheses=_VARIANCE_HYPOTHESES,
    safe=Side.UP,
)

CHERNOFF_TAIL = Formula(
    name="chernoff_tail",
    notation=r"T_{\mathrm{C}}",
    source="Chernoff's bound",
    meaning="P(S ≥ level) is at most this, for any S with E exp(lamda·S) ≤ mgf",
    printed=exp(-General.lamda * General.level) * General.mgf,
    hypotheses=(_needs(General.lamda, "≥", 0), _needs(General.mgf, ">", 0)),
    safe=Side.UP,
)

CHERNOFF_BINOMIAL = Formula(
    name="chernoff_binomial",
    notation=r"T_{\mathrm{KL}}",
    source="Chernoff's bound, in relative entropy",
    meaning="P(S ≥ share·terms) is at most this, if S is a sum of so many independent terms in [0, 1], "
    "and E S ≤ chance·terms",
    printed=exp(-_N * (_a * log(_a / _mu) + (1 - _a) * log((1 - _a) / (1 - _mu)))),
    hypotheses=(_needs(_mu, ">", 0), _needs(_a, "≥", _mu), _needs(_a, "<", 1), _needs(_N, "≥", 1)),
    safe=Side.UP,
)

FANO_INEQUALITY = Formula(
    name="fano_inequality",
    notation=r"E_{\mathrm{F}}",
    source="Fano's inequality",
    meaning="every test errs with at least this probability, if the law is drawn uniformly from so many members, "
    "whose mean KL over ordered pairs is at most divergence",
    printed=1 - (_kl + log(2)) / log(General.members),
    hypotheses=(_needs(_kl, "≥", 0), _needs(General.members, "≥", 2)),
    safe=Side.DOWN,
)

LE_CAM = Formula(
    name="le_cam",
    notation=r"E_{\mathrm{LC}}",
    source="Le Cam's two-point bound",
    meaning="every test errs with at least this probability, if the law is drawn uniformly from two "
    "that are at most total_variation apart",
    printed=(1 - General.total_variation) / 2,
    hypotheses=(_needs(General.total_variation, "≥", 0), _needs(General.total_variation, "≤", 1)),
    safe=Side.DOWN,
)

_FROM_KL = (
    "the total variation of two laws is at most this, if their KL, in either order, is at most divergence"
)

PINSKER = Formula(
    name="pinsker",
    notation=r"V_{\mathrm{P}}",
    source="Pinsker's inequality",
    meaning=_FROM_KL,
    printed=sqrt(_kl / 2),
    hypotheses=(_needs(_kl, "≥", 0),),
    safe=Side.UP,
)

BRETAGNOLLE_HUBER = Formula(
    name="bretagnolle_huber",
    notation=r"V_{\mathrm{BH}}",
    source="Bretagnolle and Huber's inequality",
    meaning=_FROM_KL,
    printed=sqrt(1 - exp(-_kl)),
    hypotheses=(_needs(_kl, "≥", 0),),
    safe=Side.UP,
)

HELLINGER_UPPER = Formula(
    name="hellinger_upper",
    notation=r"V_{\mathrm{H}}^{+}",
    source="Le Cam's inequalities",
    meaning="the total variation of two laws is at most this, if 1 − Σ√(P·Q) is at most squared_hellinger",
    printed=sqrt(1 - (1 - _h2) ** 2),
    hypotheses=(_needs(_h2, "≥", 0), _needs(_h2, "≤", 1)),
    safe=Side.UP,
)

HELLINGER_LOWER = Formula(
    name="hellinger_lower",
    notation=r"V_{\mathrm{H}}^{-}",
    source="Le Cam's inequalities",
    meaning="the total variation of two laws is at least this, if 1 − Σ√(P·Q) is at least squared_hellinger",
    printed=_h2,
    hypotheses=HELLINGER_UPPER.hypotheses,
    safe=Side.DOWN,
)

FORMULAS = formulas_in(globals())


def _afresh(value: Any) -> Value:
    """At the working precision, so that a result can be sharpened."""
    if isinstance(value, Enclosure) and value.lower == value.upper and isinstance(value.lower, Fraction):
        value = value.lower
    elif isinstance(value, Enclosure) and value.source:
        value = value.source()
    return to_fmpq(value) if isinstance(value, int | Fraction) else ball(value)


def _point(values: Mapping[str, Any]) -> dict[str, Value]:
    return {name: _afresh(value) for name, value in values.items()}


def _symbols(values: Mapping[str, Any]) -> dict[sympy.Symbol, sympy.Expr]:
    return {getattr(General, name): sympy.S(value) for name, value in values.items()}


def applied(inequality: Formula, **values: Any) -> Any:
    """Its value, certified and rounded to the safe side; or its expression, if a value is symbolic.

    A value may be a rational, an Enclosure or a LogSum. The caller answers for the hypotheses: see `failing`.
    """
    if any(map(is_symbolic, values.values())):
        return inequality.printed.xreplace(_symbols(values))
    return certify(lambda: inequality.compiled(_point(values)), inequality.safe)


def failing(inequality: Formula, **values: Any) -> list[str]:
    """The hypotheses that fail at these values. Where one is symbolic, those that are seen to fail everywhere."""

    def fails(hypothesis: Hypothesis) -> bool:
        if any(map(is_symbolic, values.values())):
            return hypothesis.condition.xreplace(_symbols(values)) is sympy.false
        return not refine(lambda: bool(hypothesis.compiled(_point(values))))

    return [hypothesis.text for hypothesis in inequality.hypotheses if fails(hypothesis)]
