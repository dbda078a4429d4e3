"""The difference between two items' totals: its moments, and each tail bound beside the exact tail."""

import keyword
import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import sympy
from flint import arb

from bordatheory import inequalities
from bordatheory.algebra.facts import RANGES, Facts
from bordatheory.errors import InputError, LimitError, UndefinedError
from bordatheory.exact.literal import plain
from bordatheory.exact.pair_sums import generating_function, random_subset_term, rounds_terms, total
from bordatheory.exact.pair_terms import Copies, lower_tail
from bordatheory.model.formula import Formula
from bordatheory.model.ranking_models import RankingModel, check_model
from bordatheory.model.scoring import Scoring, scoring_label, scoring_vector
from bordatheory.model.setting import check_rate
from bordatheory.numerics.balls import ball, to_fmpq
from bordatheory.numerics.enclosure import Enclosure, Side, certify, round_to_digits
from bordatheory.numerics.reading import Number, Numbers, read_integer, read_number, read_numbers
from bordatheory.numerics.searches import safe_root
from bordatheory.output.cells import is_symbolic
from bordatheory.output.layout import Layout
from bordatheory.output.table import Row, Table
from bordatheory.work.progress import track

_BOUNDS = ("chernoff", "bennett", "bernstein", "hoeffding")
# A longer generating function is shown only on request.
_SHOWN_FACTORS = 6
_LAMDA_DIGITS = 12
_LOG_RANGE = 300
_MOST_COMPARED = 8
_FACTS = Facts().plus(RANGES)


class PairRow(Row):
    """The law of W_a − W_b in one study. In symbols, each number is a sympy expression."""

    n: int
    m: int
    a: int
    b: int
    beta: str
    centre: Fraction
    p: Fraction | None
    r: int | None
    rankings: int | None
    mean: Fraction
    variance: Fraction
    tail: Fraction | None
    """P(W_a − W_b ≤ 0), which each of the next four bounds from above."""
    chernoff: Enclosure | None
    bennett: Enclosure | None
    bernstein: Enclosure | None
    hoeffding: Enclosure | None
    lamda: Fraction | None
    """`chernoff` is mgf(−lamda) or, if this is None, its limit at ∞."""
    mgf: sympy.Lambda | None
    assuming: list[str]
    """What symbolic bounds need."""
    unmet: list[str]
    """Why a value is missing."""


def _log(value: Fraction) -> float:
    return math.log(value.numerator) - math.log(value.denominator)


def _largest(values: list[Any]) -> sympy.Expr:
    """Their maximum, less those that the parameters' ranges show to be no larger than another."""
    kept = list(dict.fromkeys(map(sympy.S, values)))
    for value in list(kept) if len(kept) <= _MOST_COMPARED else ():
        if any(other != value and _FACTS.sign(other - value) > 0 for other in kept):
            kept.remove(value)
    return sympy.Max(*kept, evaluate=False)


class _Step:
    """What one round, or one ranking, adds to W_a − W_b. The bounds are on the upper tail of its negative."""

    def __init__(self, copies: Copies) -> None:
        self.copies = copies
        self.is_symbolic = any(is_symbolic(chance) for term, _ in copies for chance in term.law.values())
        self.mean = plain(total((term.mean, count) for term, count in copies))
        self.variance = plain(total((term.variance, count) for term, count in copies))
        self.terms = sum(count for _, count in copies)
        widths = total(((max(term.law) - min(term.law)) ** 2, count) for term, count in copies)
        self.squared_width = widths / self.terms
        drops = [plain(term.mean - min(term.law)) for term, _ in copies]
        self.excess = _largest(drops) if self.is_symbolic else max(drops)

    @cached_property
    def sign(self) -> int:
        """−1 if the mean is negative, or in symbols never positive; 1 if it is never negative; 0 if unknown."""
        return _FACTS.sign(self.mean) if is_symbolic(self.mean) else 1 - 2 * (self.mean < 0)

    @cached_property
    def lamda(self) -> Fraction | None:
        """About the λ at which E exp(−λ·step) is least, or None if it falls for ever. Any λ gives a valid bound."""
        if self.mean == 0:
            return Fraction(0)
        if sum(min(term.law) * count for term, count in self.copies) >= 0:
            return None
        # The second is best for a normal law, and serves where the mean is too small for floats.
        tried = [self._lamda_in_floats(), self.mean / self.variance]
        short = (Fraction(round_to_digits(x, _LAMDA_DIGITS)) for x in tried if x and _log(x) < _LOG_RANGE)
        return min(short, key=lambda x: certify(partial(self.log_mgf, -x)).upper, default=Fraction(0))

    def _lamda_in_floats(self) -> Fraction | None:
        """Where the mean of the tilted law is 0."""
        shape = len(self.copies), max(len(term.law) for term, _ in self.copies)
        values, logs = np.zeros(shape), np.full(shape, -np.inf)
        unit = max(abs(value) for term, _ in self.copies for value in term.law)
        for row, (term, _) in enumerate(self.copies):
            values[row, : len(term.law)] = [value / unit for value in term.law]
            logs[row, : len(term.law)] = list(map(_log, term.law.values()))
        shares, rises = [count / self.terms for _, count in self.copies], values - values[:, :1]

        def tilted_mean(log_lamda: float) -> float:
            with np.errstate(all="ignore"):
                exponents = logs - math.exp(log_lamda) * np.abs(rises)
                weights = np.exp(exponents - exponents.max(axis=1, keepdims=True))
                return float(((weights * values).sum(axis=1) / weights.sum(axis=1)) @ shares)

        root = safe_root(tilted_mean, -_LOG_RANGE, _LOG_RANGE, 1e-13)
        return None if root is None else Fraction(math.exp(root)) / unit

    def log_mgf(self, lamda: Fraction) -> arb:
        """log E exp(λ·step)."""
        growth = cache(lambda value: ball(lamda * value).exp())
        factors = (
            (sum((growth(value) * to_fmpq(chance) for value, chance in term.law.items()), arb(0)), count)
            for term, count in self.copies
        )
        return sum((factor.log() * count for factor, count in factors), arb(0))

    def chernoff(self, size: int) -> Enclosure:
        """Chernoff's bound at the level 0, where it is the generating function itself."""
        if (lamda := self.lamda) == 0:
            return Enclosure.exactly(1, Side.UP)
        if lamda is not None:
            return certify(lambda: (self.log_mgf(-lamda) * size).exp(), Side.UP)
        if sum(min(term.law) * count for term, count in self.copies) > 0:
            return Enclosure.exactly(0, Side.UP)
        # The sum is 0 only if every term is at its least.
        lowest = [(term.law[min(term.law)], count * size) for term, count in self.copies]
        return certify(lambda: math.prod(ball(chance) ** count for chance, count in lowest), Side.UP)


def _bound(inequality: Formula, **values: Any) -> Any:
    if unmet := inequalities.failing(inequality, **values):
        raise UndefinedError(f"it needs {' and '.join(unmet)}")
    return inequalities.applied(inequality, **values)


def _row(step: _Step, size: Any, inputs: dict[str, Any]) -> PairRow:
    in_symbols = step.is_symbolic or is_symbolic(size)
    mean, variance, unmet = step.mean * size, step.variance * size, []

    def found(key: str, compute: Callable[[], Any]) -> Any:
        try:
            return compute()
        except (LimitError, UndefinedError) as error:
            unmet.append(f"no {key}: {error}")
            return None

    def tail() -> Fraction:
        if in_symbols:
            raise UndefinedError("it needs numbers for the model and the study")
        return lower_tail([(term, count * size) for term, count in step.copies], Fraction(0))

    exact, mgf = found("tail", tail), found("mgf", partial(generating_function, step.copies, size))
    bounds: dict[str, Any] = dict.fromkeys([*_BOUNDS, "lamda"])
    assuming = []
    if step.sign < 0:
        unmet.append("no bounds: they need a mean of at least 0, so exchange a and b")
    else:
        moments = {"deviation": mean, "variance": variance, "excess": step.excess}
        for key, inequality in (
            ("bennett", inequalities.BENNETT_TAIL),
            ("bernstein", inequalities.BERNSTEIN_TAIL),
        ):
            bounds[key] = found(key, partial(_bound, inequality, **moments))
        squares = step.squared_width
        width = sympy.sqrt(squares) if in_symbols else Enclosure.exactly(squares) ** Fraction(1, 2)
        ranges = {"deviation": mean, "terms": sympy.S(step.terms * size) if in_symbols else step.terms * size}
        bounds["hoeffding"] = found(
            "hoeffding", partial(_bound, inequalities.HOEFFDING_TAIL, width=width, **ranges)
        )
        if not in_symbols:
            bounds |= {"chernoff": found("chernoff", partial(step.chernoff, size)), "lamda": step.lamda}
        elif mgf is not None:
            (lamda,) = mgf.variables
            bounds |= {"chernoff": mgf(-lamda), "lamda": lamda}
            assuming.append(f"{lamda} ≥ 0")
        assuming += [] if step.sign else ["mean ≥ 0"]
    return PairRow(
        **inputs, mean=mean, variance=variance, tail=exact, **bounds, mgf=mgf, assuming=assuming, unmet=unmet
    )


def _symbol(value: Any, **kind: bool) -> Any:
    """The value as an expression in symbols, or None if it is not one. A name in text is a positive symbol."""
    if isinstance(value, str) and value.isidentifier() and not keyword.iskeyword(value):
        return None if value.lower() in ("nan", "inf") else sympy.Symbol(value, positive=True, **kind)
    if not (is_symbolic(value) and value.free_symbols):
        return None
    if value.is_positive is False:
        raise InputError(f"p, r and rankings must be positive, and {value} is not")
    return value


def _read_sizes(sizes: Numbers, name: str) -> list[Any]:
    if (symbol := _symbol(sizes, integer=True)) is not None:
        return [symbol]
    return [read_integer(size, name, minimum=1) for size in read_numbers(sizes, name)]


def pair_difference(
    model: RankingModel,
    a: Number,
    b: Number,
    p: Number | None = None,
    r: Numbers | None = None,
    beta: Scoring = "linear",
    *,
    centre: Number = 0,
    rankings: Numbers | None = None,
) -> Table[PairRow]:
    """The mean, variance and generating function of W_a − W_b, and four bounds beside the exact P(W_a − W_b ≤ 0).

    Where the model, p, r or `rankings` holds a sympy symbol, so do the results, and there is no exact tail.
    A value that cannot be given is None, and `unmet` says why.

    Args:
        model: The ranking model.
        a, b: Two items, numbered from 1. The bounds need a to have at least the score of b.
        p, r: Each subset is ranked in r rounds, and each ranking is observed with probability p; 1 by default.
        beta: A scoring rule by name, or the points of each place.
        centre: Taken off each score: 0 for the paper's count, and (1 + β_m)/2 for the centred one.
        rankings: This many rankings of random subsets, in place of the rounds.

    Returns:
        A row for each value of r or `rankings`. Its `mgf` is a sympy function: `mgf(x)` is E exp(x·(W_a − W_b)).

    Raises:
        InputError: An argument is out of its range, or the subsets that hold a or b are too many to enumerate.

    >>> import bordatheory as bt
    >>> found = bt.pair_difference(bt.PlackettLuce([3, 1], m=2), 1, 2, r=3)
    >>> found.mean, found.tail, found.chernoff.text(4)
    (Fraction(3, 2), Fraction(5, 32), '0.6496')
    """
    check_model(model)
    a, b = read_integer(a, "a"), read_integer(b, "b")
    if a == b or not (1 <= a <= model.n and 1 <= b <= model.n):
        raise InputError(f"a and b must be two different items from 1 to {model.n}, not {a} and {b}")
    if rankings is not None and (p is not None or r is not None):
        raise InputError("give p and r for the paper's rounds, or rankings for random subsets, not both")
    if (rate := _symbol(p)) is None:
        check_rate(rate := read_number(1 if p is None else p, "p"))
    unit, given = ("r", 1 if r is None else r) if rankings is None else ("rankings", rankings)
    sizes, centre = _read_sizes(given, unit), read_number(centre, "centre")
    copies = rounds_terms(model, a, b, tuple(score - centre for score in scoring_vector(beta, model.m)), rate)
    step = _Step(copies if rankings is None else [(random_subset_term(model, copies), 1)])
    inputs = {"n": model.n, "m": model.m, "a": a, "b": b, "beta": scoring_label(beta), "centre": centre}
    inputs |= {"p": rate if rankings is None else None, "r": None, "rankings": None}
    rows = [_row(step, size, inputs | {unit: size}) for size in track(sizes, "rows")]
    shows_mgf = len(rows) == 1 and len(step.copies) <= _SHOWN_FACTORS
    columns = ["mean", "variance", "tail", *_BOUNDS, *(["mgf"] if shows_mgf else []), "assuming", "unmet"]
    layout = Layout(
        [key for key in columns if key != "assuming" or rows[0].assuming], list(inputs), footnotes=["unmet"]
    )
    return Table(rows, "The lead of item a over item b", layout)
