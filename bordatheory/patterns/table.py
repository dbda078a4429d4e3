"""`instance pattern`: a pattern family's results as a table, in symbols or in numbers, and the theorem in words."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import sympy
from sympy import And, S

from bordatheory import symbols
from bordatheory.algebra.branches import essential, plain_condition, upright
from bordatheory.algebra.printing import condition_text
from bordatheory.checking import sources
from bordatheory.checking.coq.record import PRINTED, is_recorded, read_sources
from bordatheory.errors import InputError, NoFormError, UndefinedError
from bordatheory.limits import Limit
from bordatheory.model.formula import Formula
from bordatheory.model.scoring import Scoring
from bordatheory.model.setting import check_rate, check_sizes
from bordatheory.model.sweep import Sweep
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.numerics.reading import Number, Numbers, read_integer, read_number, read_numbers
from bordatheory.output.cells import ConditionText
from bordatheory.output.layout import Layout
from bordatheory.output.table import Row, Table
from bordatheory.paper import formulas as paper
from bordatheory.patterns.family import PatternFamily
from bordatheory.patterns.forms import in_factors, is_long
from bordatheory.patterns.largest_alpha import largest_alpha
from bordatheory.patterns.laws import Law
from bordatheory.patterns.validity import size_facts
from bordatheory.symbols import k, n
from bordatheory.work.progress import track

Values = Mapping[str, Any]

_PAPER_ERROR = Fraction(1, 7)
_INPUTS = ("n", "k", "p", "r", "theta")


class PatternRow(Row):
    """A pattern family at some values of its parameters. Each result is a sympy expression in the others."""

    m: int
    beta: str
    n: int | None
    k: int | None
    p: Fraction | None
    r: int | None
    theta: Fraction | None
    error: Fraction
    model_if: str
    top_if: str
    score_top: Any
    score_rest: Any
    gap: Any
    kl_if: str
    kl: Any
    fano_exact: Any
    alpha_if: str
    alpha: Any
    alpha_weak: Any
    alpha_exact: Enclosure | None
    alpha_best: Any
    alpha_bar_if: str
    alpha_bar: Any
    unmet: list[str]


def _put(expression: sympy.Basic, values: Values) -> sympy.Basic:
    return expression.xreplace({getattr(symbols, name): S(value) for name, value in values.items()})


def _remaining(conditions: Iterable[sympy.Basic], values: Values, m: int) -> sympy.Basic:
    """What the conditions still ask, once the values are in."""
    facts = size_facts(m).with_values({getattr(symbols, name): S(value) for name, value in values.items()})
    long, left = sympy.sift((_put(condition, values) for condition in conditions), is_long, binary=True)
    if S.false in left or not facts.allows(*left):
        return S.false
    return And(
        *long,
        *(c if c.has(sympy.log) else upright(plain_condition(c, facts)) for c in essential(left, facts)),
    )


def _in_words(condition: sympy.Basic) -> str:
    if condition in (S.true, S.false):
        return "yes" if condition else "no"
    text = ConditionText(condition_text(condition))
    text.condition = condition
    return text


class _Cells:
    """Formulas at one row's values, with the reasons for those that have none."""

    def __init__(self, values: Values, m: int) -> None:
        self.values, self.m, self.unmet = values, m, list[str]()

    def __call__(self, key: str, make: Callable[[], Formula]) -> tuple[Any, str]:
        """The value or expression, and the conditions that it still needs."""
        try:
            formula = make()
            own = {name: value for name, value in self.values.items() if name in formula.parameters}
            if formula.parameters - {"beta", "m"} <= own.keys():
                if unmet := formula.unmet(**own):
                    raise UndefinedError(f"it needs {' and '.join(unmet)}")
                return formula(**own), "yes"
            conditions = [formula.written_out(hypothesis.condition) for hypothesis in formula.hypotheses]
            if (remaining := _remaining(conditions, own, self.m)) is S.false:
                raise UndefinedError(f"it needs {' and '.join(h.text for h in formula.hypotheses)}")
        except (UndefinedError, NoFormError) as reason:
            self.unmet.append(f"no {key}: {reason}")
            return None, "no"
        expression = _put(formula.expression, own)
        return (expression if expression.has(sympy.log) else in_factors(expression)), _in_words(remaining)


def _theorem_2(family: PatternFamily, values: Values, error: Fraction) -> Formula:
    """ᾱ with Theorem 2's hypotheses. In symbols it is given for q = 1, as it is for all large n."""
    if error > _PAPER_ERROR:
        raise UndefinedError("Theorem 2 says nothing of an error above 1/7")
    theorem = Formula(
        "theorem",
        paper.ALPHA_BAR.symbol,
        paper.CONVERSE_SETTING,
        "down",
        uses=[paper.ALPHA_BAR],
        fixed={"m": S(family.m), "beta": family.beta_label},
    )
    if values.keys() >= {"n", "k", "p", "r"}:
        return theorem

    def at_q_1(expression: sympy.Expr) -> sympy.Expr:
        return in_factors(family.with_rule(expression.xreplace({paper.Q.printed: S.One})))

    h = at_q_1(paper.H_PRODUCT.expression)
    counts = {paper.g: at_q_1(paper.G.expression), paper.h: h, paper.rho: at_q_1(paper.RHO.expression)}
    conditions = [n - k >= family.m - 1, *(c.condition.xreplace(counts) for c in paper.CONVERSE_SETTING)]
    square = in_factors((paper.ALPHA_BAR.printed**2).xreplace(counts))
    return Formula("theorem", sympy.sqrt(square), conditions, "down")


def _row(family: PatternFamily, values: Values, error: Fraction) -> PatternRow:
    cell = _Cells({**values, "error": error}, family.m)
    model = _remaining(family.validity.model or (), values, family.m)
    scores = [
        None if model is S.false else cell(key, partial(getattr, family, key))[0]
        for key in ("score_top", "score_rest", "gap")
    ]
    cell.unmet += ["with these values the law is no model"] if model is S.false else []
    kl, kl_if = (None, "no") if model is S.false else cell("kl", partial(family.kl_at, values))
    is_setting = values.keys() >= {"n", "k", "p", "r"}
    fano = (
        cell("fano_exact", partial(family.fano_exact_at, values))[0]
        if kl is not None and is_setting and "theta" in values
        else None
    )
    alpha, alpha_if = cell("alpha", lambda: family.alpha)
    exact = None
    if is_setting and family.validity.positive is not None and family.top_if is not S.false:
        setting = {name: values[name] for name in "nkpr"} | {"m": family.m, "beta": family.beta_label}
        found = (largest_alpha(family, setting, error), alpha)
        exact = max(filter(None, found), key=lambda bound: bound.lower, default=None)
    alpha_bar, alpha_bar_if = cell("alpha_bar", partial(_theorem_2, family, values, error))
    return PatternRow(
        m=family.m,
        beta=family.beta_label,
        n=values.get("n"),
        k=values.get("k"),
        p=values.get("p"),
        r=values.get("r"),
        theta=values.get("theta"),
        error=error,
        model_if=_in_words(model),
        top_if=_in_words(S.false if model is S.false else _remaining([family.top_if], values, family.m)),
        score_top=scores[0],
        score_rest=scores[1],
        gap=scores[2],
        kl_if=kl_if,
        kl=kl,
        fano_exact=fano,
        alpha_if=alpha_if,
        alpha=alpha,
        alpha_weak=None if alpha is None else cell("alpha_weak", lambda: family.alpha_weak)[0],
        alpha_exact=exact,
        alpha_best=cell("alpha_best", lambda: family.alpha_best)[0],
        alpha_bar_if=alpha_bar_if,
        alpha_bar=alpha_bar,
        unmet=cell.unmet,
    )


def _points(
    sizes: list[int], beta: Scoring, given: Mapping[str, Numbers]
) -> tuple[list[tuple[int, Values]], list[str]]:
    """Each m with each combination of the given values, and a note on those that were skipped."""
    if any(value < 0 for value in read_numbers(given.get("theta", 0), "theta")):
        raise InputError("theta must not be negative; for the other sign, write -theta in the law")
    if given.keys() >= {"n", "k"}:
        sweep = Sweep(beta, {"m": sizes, "p": 1, "r": 1, **given})
        return [
            (s.m, {"n": s.n, "k": s.k, "p": s.p, "r": s.r, **other}) for s, other in sweep.settings()
        ], sweep.notes
    values: dict[str, Any] = {}
    for name, listed in given.items():
        value, *others = read_numbers(listed, name)
        if others:
            raise InputError(f"a list of values of {name} needs both n and k")
        values[name] = read_integer(value, name, minimum=1) if name in "nkr" else value
    for m in sizes:
        check_sizes(values.get("n", m + values.get("k", 0)), m, values.get("k", 1))
    check_rate(values.get("p", 1))
    return [(m, values) for m in sizes], []


def pattern_table(
    families: Sequence[PatternFamily], given: Mapping[str, Numbers | None], error: Number
) -> Table[PatternRow]:
    """The results of one law for several m, with a row for each combination of the `given` n, k, p, r and theta."""
    if not 0 < (level := read_number(error, "error")) < 1:
        raise InputError(f"error must lie between 0 and 1, not {level}")
    by_size = {family.m: family for family in families}
    chosen = {name: value for name, value in given.items() if value is not None}
    points, notes = _points(list(by_size), families[0].beta_label, chosen)
    Limit.CERTIFIED_ROWS.check(len(points))
    rows = [_row(by_size[m], values, level) for m, values in track(points, "rows")]
    inputs = ["m", "beta", *(name for name in _INPUTS if name in points[0][1]), "error"]
    results = [key for key in rows[0] if key not in (*_INPUTS, *inputs)]
    shown = [key for key in results if any(_says_something(key, row[key]) for row in rows)]
    notes += [
        f"Some subsets must not occur: {family.validity.faults[0]}."
        for family in families
        if family.validity.faults
    ]
    layout = Layout(
        shown, inputs, footnotes=["unmet"], statements=[key for key in shown if key.endswith("_if")]
    )
    return Table(rows, f"The pattern law {families[0].law_label}", layout, _summary(by_size, rows), notes)


def _says_something(key: str, value: Any) -> bool:
    if key.endswith("_if"):
        return value != "yes" and (value != "no" or key in ("model_if", "top_if"))
    return value is not None and not (isinstance(value, list) and not value)


def _summary(families: Mapping[int, PatternFamily], rows: list[PatternRow]) -> str:
    """The theorem, and what each step of it rests on."""
    keys = [key for key in ("alpha", "alpha_exact") if any(row[key] is not None for row in rows)]
    is_fresh = is_recorded(sources.COQ, read_sources(sources.COQ).get(PRINTED, ""))
    enumerated = sum(len(family.enumerated) for family in families.values())
    sentences = [
        f"{'Coq has proved' if is_fresh else 'A Coq proof with a stale record (run `prove`) says'} that sums over "
        f"the patterns give the scores and the divergence{', and that the bound follows' if keys else ''}.",
        f"Their closed forms come from sympy, and agree with enumeration at {enumerated} sizes.",
    ]
    if keys:
        where = " and alpha_if holds" if any(row.alpha_if not in ("yes", "no") for row in rows) else ""
        sentences.insert(
            0,
            f"Theorem. If α is at most the value of {' or '.join(keys)}{where}, every estimator errs with probability "
            f"{rows[0].error} or more on some model of F_k(α).",
        )
    if "alpha" in keys:
        sentences.append(
            "--coq writes a proof of alpha that takes nothing from sympy."
            if all(families[row.m].weak_signal.is_affine for row in rows if row.alpha is not None)
            else "As the law is not affine in theta, alpha also rests on a bound on third derivatives, outside Coq."
        )
    return " ".join(sentences)


def read_families(m: Numbers, law: Law, beta: Scoring, normalise: bool) -> list[PatternFamily]:
    """The law's family for each m."""
    sizes = dict.fromkeys(read_numbers(m, "m"))
    Limit.PATTERN_PLACES.check(max(sizes))
    return [PatternFamily(size, law, beta, normalise) for size in track(sizes, "families")]


def pattern_instance(
    m: Numbers,
    law: Law,
    n: Numbers | None = None,
    k: Numbers | None = None,
    theta: Numbers | None = None,
    p: Numbers | None = None,
    r: Numbers | None = None,
    beta: Scoring = "linear",
    error: Number = _PAPER_ERROR,
    normalise: bool = False,
) -> Table[PatternRow]:
    """A table of a `PatternFamily`: where it is a model, its gap and divergence, and the α that it defeats.

    Args:
        m, law, beta, normalise: As for `PatternFamily`, but m may be a list.
        n, k, theta: Each stays a symbol unless it is given. With n and k, lists give a row for each combination.
        p, r: The rate and the rounds. They are 1 by default if n and k are given, and otherwise symbols.
        error: The error that every estimator is to make.

    Returns:
        The table.

    Raises:
        InputError: The law cannot be read or is no model, or a value is out of its range.

    >>> import bordatheory as bt
    >>> bt.pattern_instance(3, "eq-59", n=6, k=2, theta="1/3").gap
    Fraction(1, 10)
    """
    given = {"n": n, "k": k, "p": p, "r": r, "theta": theta}
    return pattern_table(read_families(m, law, beta, normalise), given, error)
