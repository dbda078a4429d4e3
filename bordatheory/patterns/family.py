"""A pattern family's quantities in symbolic n, k and θ, and the lower bound that follows from them."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

import sympy
from sympy import Ge, Gt, Max, S, log, sqrt

from bordatheory import symbols
from bordatheory.algebra.facts import operands
from bordatheory.algebra.printing import condition_text
from bordatheory.catalogue import Formula
from bordatheory.errors import InputError, NoFormError, OutOfTimeError, UndefinedError
from bordatheory.exact.pattern_sums import pattern_information, pattern_scores
from bordatheory.limits import Limit
from bordatheory.model.formula import Hypothesis
from bordatheory.model.pattern import Pattern, PatternLaw, PatternModel
from bordatheory.model.ranking_models import read_parameter
from bordatheory.model.scoring import Beta, Scoring, scoring_label, scoring_vector
from bordatheory.numerics.enclosure import Side
from bordatheory.numerics.reading import Number, read_integer
from bordatheory.paper.formulas import RHO
from bordatheory.paper.refinements import BEST_PATTERN_SIGNAL
from bordatheory.patterns.enumeration import confirm_by_enumeration
from bordatheory.patterns.forms import divergence_form, in_factors, where_positive
from bordatheory.patterns.laws import Law, read_law
from bordatheory.patterns.validity import Validity, size_facts
from bordatheory.patterns.weak_signal import WeakSignal, weak_signal
from bordatheory.symbols import error, k, n, p, r, theta
from bordatheory.work.time_limit import results_within

# So many top sets are pairwise one swap apart: with k − 1 items in common, or within k + 1 items.
_MEMBERS = Max(k, n - k) + 1
# The largest divergence at which Fano's bound still reaches the error.
_BUDGET = (1 - error) * log(_MEMBERS) - log(2)
_WITHIN_REACH = Hypothesis(
    "0 < error < 1 − log 2/log(max(k, n − k) + 1)", (_BUDGET > 0) & Gt(error, 0, evaluate=False)
)
_SECONDS = 40
_FROM_ZERO = Hypothesis("theta ≥ 0", Ge(theta, 0, evaluate=False))


def _alpha_of(signal: sympy.Expr) -> sympy.Expr:
    """The α that a law with this ρG²/I defeats in the limit of many rounds."""
    return sqrt(in_factors(signal) * _BUDGET / log(n))


def _closed_forms(
    weights: PatternLaw, needs: Mapping[Pattern, list[sympy.Basic]], beta: Beta
) -> Iterator[tuple[Validity, list[sympy.Expr], sympy.Expr | None, list[tuple[int, int, Fraction]]]]:
    """Where the law is a model, its scores and gap, its divergence if finite, and where those were confirmed."""
    validity = Validity(weights, needs)
    top, rest = pattern_scores(validity.usable(Ge), beta, n, k)
    scores = [in_factors(score) for score in (top, rest, top - rest)]
    divergence = None if validity.positive is None else divergence_form(validity.usable(Gt))
    yield validity, scores, divergence, confirm_by_enumeration(weights, validity, beta, scores, divergence)


class PatternFamily:
    """The models, one for each top set, in which a ranking's chance depends only on which places hold top items.

    Its results are Formulas in n and k, and are confirmed by enumeration before they are given.

    Args:
        m: The items in one ranking.
        law: m! times a ranking's chance. It is a text in `theta` and `top[1]` … `top[m]`, or a function of a tuple
            of m ones and zeros, or one of the names `eq-59`, `tilted`, `best` and `plackett-luce`.
        beta: A scoring rule by name, or the points of each place.
        normalise: Whether to divide the law by what it sums to on each subset.
        name: What the names of its Formulas start with.

    Raises:
        InputError: The law cannot be read, or is a model for no n and k.

    >>> import bordatheory as bt
    >>> bt.PatternFamily(2, "1 + theta*(top[1] - top[2])").gap
    pattern_gap = n*theta/(2*(n - 1))
    """

    def __init__(
        self, m: Number, law: Law, beta: Scoring = "linear", normalise: bool = False, name: str = "pattern"
    ) -> None:
        self.m, self.name = read_integer(m, "m", minimum=2), name
        Limit.PATTERN_PLACES.check(self.m)
        self.beta, self.beta_label = scoring_vector(beta, self.m), scoring_label(beta)
        self.law_label = (law.strip() if isinstance(law, str) else name) + (
            ", normalised" if normalise else ""
        )
        self.weights, needs = read_law(law, self.beta, normalise)
        """For each pattern, m! times the chance of a ranking that has it."""
        self._facts = size_facts(self.m)
        work = partial(_closed_forms, self.weights, needs, self.beta)
        try:
            ((self.validity, self._scores, self._divergence, self.enumerated),) = results_within(
                _SECONDS, work
            )
        except OutOfTimeError:
            raise NoFormError(f"no closed form was found for this law in {_SECONDS} seconds") from None

    def _formula(
        self,
        key: str,
        notation: str,
        meaning: str,
        expression: sympy.Expr,
        conditions: Iterable[sympy.Basic | Hypothesis],
        safe: Side = Side.NEAREST,
        uses: Iterable[Formula] = (),
    ) -> Formula:
        return Formula(
            f"{self.name}_{key}",
            expression,
            list(conditions),
            safe,
            notation=notation,
            source="your pattern family",
            meaning=meaning,
            uses=uses,
            fixed={"m": S(self.m), "beta": self.beta_label},
            context=(*self._facts.conditions, p <= 1, error < 1),
        )

    def _score(self, index: int, key: str, notation: str, meaning: str) -> Formula:
        return self._formula(
            key, notation, meaning, self._scores[index], [_FROM_ZERO, *(self.validity.model or ())]
        )

    @property
    def score_top(self) -> Formula:
        """The associated score of each of the k items that the law calls top."""
        return self._score(0, "score_top", r"\tau_{\mathrm{top}}", "the score of a top item")

    @property
    def score_rest(self) -> Formula:
        """That of each other item."""
        return self._score(1, "score_rest", r"\tau_{\mathrm{rest}}", "the score of any other item")

    @property
    def gap(self) -> Formula:
        """Their difference. Where it is positive, those k items are the top set, and this is Δ_k."""
        return self._score(2, "gap", r"\Delta_k", "the lead of a top item over any other")

    @property
    def model_if(self) -> sympy.Basic:
        """Exactly where the law is a model, as a sympy condition."""
        return sympy.And(*self.validity.model or ())

    @cached_property
    def top_if(self) -> sympy.Basic:
        """Where, in a model, the k items that the law calls top are the top set."""
        return where_positive(self._scores[2], self._facts.plus(self.validity.model or ()))

    @cached_property
    def kl(self) -> Formula:
        """The whole sample's divergence between top sets one swap apart. It raises InputError if that is infinite."""
        return self.kl_at({})

    @cached_property
    def fano_exact(self) -> Formula:
        """A lower bound on every estimator's error, over the models with this θ."""
        return self.fano_exact_at({})

    def kl_at(self, values: Mapping[str, Any]) -> Formula:
        """`kl`, which with values of n and k asks nothing of θ for subsets that cannot occur."""
        if self._divergence is None:
            raise UndefinedError("the divergence is infinite, since the law rules out some rankings")
        sizes = {n: S(values["n"]), k: S(values["k"])} if values.keys() >= {"n", "k"} else {}
        conditions = [_FROM_ZERO, *((self.validity.positive or ()) if sizes else self.validity.all_positive)]
        meaning = "the divergence between top sets one swap apart"
        return self._formula(
            "kl", r"\mathrm{KL}", meaning, p * r * self._divergence.xreplace(sizes), conditions
        )

    def fano_exact_at(self, values: Mapping[str, Any]) -> Formula:
        """`fano_exact` in the same way."""
        kl = self.kl_at(values)
        conditions = [*kl.hypotheses, *self._having_a_top_set(self.top_if)]
        meaning = "every estimator errs with at least this probability on some model of the family"
        return self._formula(
            "fano", "F", meaning, 1 - (kl.printed + log(2)) / log(_MEMBERS), conditions, Side.DOWN
        )

    @staticmethod
    def _having_a_top_set(condition: sympy.Basic) -> list[sympy.Basic]:
        if condition is S.false:
            raise UndefinedError("the items that the law calls top never score more than the others")
        return [] if condition is S.true else list(operands(condition))

    @cached_property
    def weak_signal(self) -> WeakSignal:
        """The law near θ = 0. It raises InputError unless the law starts smoothly from the uniform one."""
        return weak_signal(self.validity.for_small_theta()[0])

    @cached_property
    def gap_slope(self) -> sympy.Expr:
        """G: the gap is Gθ, up to terms in θ²."""
        top, rest = pattern_scores(self.weak_signal.slopes, self.beta, n, k)
        return in_factors(top - rest)

    @cached_property
    def information(self) -> sympy.Expr:
        """I: the divergence is rp·Iθ², up to terms in θ³."""
        return in_factors(pattern_information(self.weak_signal.slopes, self.m, n, k))

    def _premises(self) -> list[sympy.Basic | Hypothesis]:
        _, sizes = self.validity.for_small_theta()
        rising = where_positive(self.gap_slope, self._facts.plus(sizes))
        if rising is S.false:
            raise NoFormError("the gap does not rise with theta at theta = 0")
        return [*sizes, *self._having_a_top_set(rising), _WITHIN_REACH]

    @cached_property
    def theta(self) -> Formula:
        """A θ at which the law is a model, and Fano's bound reaches the error."""
        c = self.weak_signal.c
        root = 2 / (c + sqrt(c**2 + 4 * p * r * self.information / _BUDGET))
        return self._formula("theta", r"\theta^*", "the θ of the hard models", root, self._premises())

    @cached_property
    def alpha(self) -> Formula:
        """Up to this α, every estimator errs with probability `error` or more on some model of F_k(α)."""
        meaning = "up to this α, every estimator errs with probability `error` or more"
        describe = partial(self._formula, "alpha", r"\underline{\alpha}", meaning, safe=Side.DOWN)
        per_gap = sqrt(p * r * sympy.binomial(n - 1, self.m - 1) / log(n))
        if self.weak_signal.is_affine:
            return describe(self.gap_slope * self.theta.printed * per_gap, self._premises())
        gap = self._scores[2].xreplace({theta: self.theta.symbol})
        conditions = [*self._premises(), Hypothesis("a positive gap at θ*", gap > 0)]
        return describe(gap * per_gap, conditions, uses=[self.theta])

    @cached_property
    def alpha_weak(self) -> Formula:
        """The limit of `alpha` as the rounds grow."""
        rho = self.with_rule(RHO.printed)
        limit = _alpha_of(self.gap_slope**2 * rho / self.information)
        meaning = "the α that the family defeats, in the limit of many rounds"
        return self._formula(
            "alpha_weak", r"\underline{\alpha}_{\infty}", meaning, limit, self._premises(), Side.DOWN
        )

    @cached_property
    def alpha_best(self) -> Formula:
        """The largest `alpha_weak` of any pattern law with this m and rule. It is that of the law `tilted`."""
        limit = _alpha_of(self.with_rule(BEST_PATTERN_SIGNAL.printed))
        meaning = "the α that the best pattern law defeats, in the limit of many rounds"
        return self._formula(
            "alpha_best", r"\underline{\alpha}^*", meaning, limit, [_WITHIN_REACH], Side.DOWN
        )

    def with_rule(self, expression: sympy.Expr) -> sympy.Expr:
        """The expression with this family's m and scores in it."""
        scores = {symbols.beta[place]: S(score) for place, score in enumerate(self.beta, start=1)}
        return sympy.expand_func(expression.xreplace({symbols.m: S(self.m)}).doit().xreplace(scores))

    def model(self, n: Number, top: Iterable[int], theta: Number) -> PatternModel:
        """Its member with this top set, for exact computation or simulation."""
        at = {symbols.theta: S(read_parameter(theta, "theta"))}
        member = PatternModel(n, self.m, top, {top: w.xreplace(at) for top, w in self.weights.items()})
        if self.model_if.xreplace({**at, symbols.n: S(member.n), k: S(len(member.top))}) is S.false:
            raise InputError(f"the law is a model only where {condition_text(self.model_if)}")
        return member

    def proof(self) -> str:
        """A Coq file that proves `alpha` for all n, k, p, r and errors. The law must be affine in θ."""
        from bordatheory.checking.coq.family_file import pattern_proof

        signal = self.weak_signal
        if not signal.is_affine:
            raise InputError(
                "a Coq file needs a law 1 + theta*s with rational s; this one has only the general proof"
            )
        self._premises()  # It raises where they never hold, and the theorem would say nothing.
        slopes = {top: Fraction(str(slope)) for top, slope in signal.slopes.items()}
        return pattern_proof(
            self.m, self.beta, slopes, Fraction(str(signal.c)), self.gap_slope, self.information
        )
