"""The formulas against a second transcription of the paper, and that test against every mutant of them."""

import dataclasses
from fractions import Fraction
from functools import cache
from math import comb, factorial, perm
from random import Random

import mpmath
import pytest
import sympy
from mpmath import log, sqrt

from bordatheory import symbols
from bordatheory.errors import InputError, UndefinedError
from bordatheory.model.point import Point
from bordatheory.model.scoring import scoring_vector
from bordatheory.model.setting import Setting
from bordatheory.paper import formulas as paper
from bordatheory.paper import packing, refinements

# The two least n are too large at these points. test_theorem_4.py pins them from both sides.
FORMULAS = {
    name: f
    for name, f in (paper.FORMULAS | packing.FORMULAS | refinements.FORMULAS).items()
    if name not in ("min_n", "min_n_explicit")
}


def real(value):
    return (
        mpmath.mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else mpmath.mpf(value)
    )


def transcribed(n, m, k, r, tolerance, beta, **rationals):
    """Each formula's value, and whether each of its hypotheses holds."""
    p, alpha, delta, gamma, error, nu1, nu2 = (real(value) for value in rationals.values())
    b = [real(score) for score in scoring_vector(beta, m)]
    q, rho = max(1, m - n + k), comb(n - 1, m - 1)
    g = n * (sum(b[:q]) - sum(b[m - q :])) * perm(k - 1, q - 1) * perm(n - k - 1, m - q - 1) / factorial(m)
    h = real(comb(k - 1, q - 1) * comb(n - k, m - q) + comb(k, q) * comb(n - k - 1, m - q - 1)) / comb(m, q)
    spread = (2 * (1 - b[-1]) ** 2 * (m - 1) + n - m) / (n - 1)
    p0 = min(0.5, 1 - sqrt(1 - spread / 2))
    rate = 1 / (4 - 2 * p) if p <= p0 else p / spread
    alpha_bar, kl = sqrt(2 / (h * rho)) * g / 7, 4 * r * p * h * delta**2 / (1 - delta**2)
    approximate, nats = alpha_bar * sqrt(nu1 * nu2) / 2, nu1 * nu2 * tolerance * log(n)
    enough, informative = 4 * r * h * p >= log(n), m < n or b[-1] < 1
    # The three counts of docs/proofs/coq.md, rather than their closed form.
    opposed = perm(k - 1, q - 1) * perm(n - k - 1, m - q - 1) * (q in (1, m - 1))
    net = perm(k, q) * perm(n - k, m - q) - perm(k - 1, q) * perm(n - k - 1, m - q) + opposed
    return {
        "q": [q],
        "rho": [rho],
        "g": [g],
        "h": [h],
        "h_product": [h],
        "spread": [spread],
        "p0": [p0],
        "threshold": [alpha * sqrt(log(n) / (r * p * rho)), alpha > 0],
        "hoeffding": [k * (n - k) * n ** (-(alpha**2) * p / spread), alpha > 0, informative],
        "bernstein": [k * (n - k) * n ** (-(alpha**2) / (4 - 2 * p)), alpha > 0, p <= 0.5],
        "theorem_1": [k * (n - k) * n ** (-(alpha**2) * rate), alpha > 0, informative],
        "alpha_bar": [alpha_bar],
        "theorem_2": [real(1) / 7, 2 * k <= n, n >= 7, enough, alpha <= alpha_bar],
        "min_rounds": [mpmath.ceil(log(n) / (4 * p * h))],
        "theorem_3": [
            (k - tolerance) * (n - k - tolerance) * n ** (-(alpha**2) * rate),
            *(alpha > 0, informative, tolerance < min(k, n - k)),
        ],
        "alpha_bar_approximate": [approximate],
        "fano_approximate": [
            1 - (nats * 3 / 4 + log(2)) / (nats * 9 / 10) if tolerance else None,
            tolerance >= 1,
        ],
        "theorem_4": [
            real(1) / 7,
            max(nu1, nu2) < 1,
            *(2 * tolerance <= min(n - k, k, n ** (1 - nu1)) / (1 + nu2), enough, alpha <= approximate),
        ],
        "packing_weight": [mpmath.ceil(2 * (1 + nu2) * tolerance)],
        "packing_length": [n // 2],
        "packing_nats": [nats * 9 / 10],
        "kl_bound_approximate": [8 * (1 + nu2) * tolerance * kl, delta >= 0, delta < 1],
        "kl_budget": [nats * 3 / 4],
        "min_n_bits": [140 / (3 * nu1 * nu2 * tolerance) if tolerance else None, tolerance >= 1],
        "kl_per_item": [kl / 2, delta >= 0, delta < 1],
        "kl_exact": [r * p * delta * 2 * mpmath.atanh(delta) * net / factorial(m), delta >= 0, delta < 1],
        "theorem_2_error": [real(9) / 20, 2 * k <= n, n >= 7, enough, alpha <= alpha_bar],
        "best_pattern_signal": [n * sum((x - sum(b) / m) ** 2 for x in b) / (m * (n - 1))],
        "alpha_bar_exact": [alpha_bar * 7 / 4],
        "log_min_n_explicit": [8 / nu1 / nu2],
        "hard_gap": [g * delta / rho, delta >= 0, delta <= 1],
        "kl_bound": [kl, delta >= 0, delta < 1],
        "fano": [1 - (kl + log(2)) / log(n - k + 1), delta >= 0, delta < 1],
        "alpha_asymptotic": [2 * sqrt(2 - p) if p <= p0 else sqrt(2 / p)],
        "alpha_upper": [sqrt((2 + gamma) / rate), informative],
        "alpha_at_error": [sqrt(log(k * (n - k) / error) / log(n) / rate), informative, error < 1],
        "pairwise_threshold": [alpha * sqrt(n * log(n) / (r * p)) / (n - 1), m == 2, alpha > 0],
        "pairwise_upper": [n ** (2 - alpha**2 / 4), m == 2, alpha >= 8],
        "pairwise_alpha_upper": [8 * sqrt(real(n) / (n - 1)), m == 2],
        "pairwise_alpha_lower": [sqrt(real(n) / (n - 1)) / 7, m == 2, n >= 7, 2 * r * n * p >= log(n)],
    }


@cache
def points(seed, count):
    random, drawn = Random(seed), []
    for _ in range(count):
        n = random.choice([random.randint(2, 9), random.randint(10, 60)])
        whole = {"n": n, "m": random.randint(2, min(n, 9)), "k": random.randint(1, n - 1)}
        whole |= {"r": random.randint(1, 5), "tolerance": random.randint(0, 3)}
        scales = {
            "p": [1, 1, 100],
            "alpha": [1, 10, 0.1],
            "delta": [1],
            "gamma": [0.1],
            "error": [1],
            "nu1": [1],
            "nu2": [1],
        }
        rationals = {
            name: Fraction(random.randint(1, 1008), 1009) / Fraction(str(random.choice(scale)))
            for name, scale in scales.items()
        }
        drawn.append({**whole, "beta": random.choice(["linear", "dowdall", "quadratic"]), **rationals})
    return drawn


@cache
def expected():
    with mpmath.workdps(60):
        return [transcribed(**point) for point in points(1, 120)]


def value_at(formula, point):
    try:
        return Point(**point).real(formula)
    except InputError:
        return None


def close(enclosure, value):
    if enclosure is None or value is None:
        return enclosure is value
    with mpmath.workdps(60):
        ends = [
            real(end if isinstance(end, Fraction) else str(end)) for end in (enclosure.lower, enclosure.upper)
        ]
        return all(abs(end - value) <= abs(value) * 1e-22 + 1e-55 * (not value) for end in ends)


def agrees(formula):
    return all(
        close(value_at(formula, point), truth[formula.name][0])
        for point, truth in zip(points(1, 120), expected(), strict=True)
    )


@pytest.mark.parametrize("name", FORMULAS)
def test_values_and_hypotheses_match_the_transcription(name):
    formula = FORMULAS[name]
    assert agrees(formula)
    for point, truth in zip(points(1, 120), expected(), strict=True):
        failing = [h.text for h, holds in zip(formula.hypotheses, truth[name][1:], strict=True) if not holds]
        assert formula.unmet(**point) == failing


OTHER_OPERATORS = {
    sympy.Add: [sympy.Mul],
    sympy.Mul: [sympy.Add],
    sympy.Pow: [sympy.Mul],
    sympy.Max: [sympy.Min],
    sympy.Min: [sympy.Max],
    sympy.binomial: [sympy.ff],
    sympy.ff: [sympy.binomial],
    sympy.factorial: [sympy.Id],
    sympy.log: [sympy.Id, sympy.sqrt],
    sympy.ceiling: [sympy.floor],
    sympy.floor: [sympy.ceiling],
    sympy.Le: [sympy.Lt, sympy.Ge],
}


def mutants(node):
    """The expression with one constant or one operator changed."""
    if node.is_Rational:
        yield from (node + 1, node - 1, -node, *([sympy.Rational(node.p, node.q + 1)] if node.q > 1 else []))
    yield from (operator(*node.args) for operator in OTHER_OPERATORS.get(node.func, []))
    for index, argument in enumerate(node.args):
        changed = list(mutants(argument))
        changed += [-argument] if node.is_Add else [1 / argument] if node.is_Mul else []
        yield from (node.func(*node.args[:index], new, *node.args[index + 1 :]) for new in changed)


@pytest.mark.slow
@pytest.mark.parametrize("name", FORMULAS)
def test_every_mutant_that_changes_a_value_is_caught(name):
    formula = FORMULAS[name]
    candidates = [dataclasses.replace(formula, printed=printed) for printed in set(mutants(formula.printed))]
    survivors = [mutant for mutant in candidates if agrees(mutant)]
    assert len(survivors) < len(candidates)
    for mutant in survivors:
        assert all(value_at(mutant, point) == value_at(formula, point) for point in points(2, 300)), mutant


@pytest.mark.parametrize(
    ("formula", "low_rate"),
    [
        (paper.THEOREM_1, paper.BERNSTEIN.printed),
        (paper.THEOREM_3, paper.BERNSTEIN.printed),
        (paper.ALPHA_ASYMPTOTIC, sympy.sqrt(6)),
        (paper.ALPHA_UPPER, sympy.sqrt(48)),
        (paper.ALPHA_AT_ERROR, sympy.sqrt(3)),
    ],
)
def test_p_equal_to_p0_belongs_to_the_low_rate_regime(formula, low_rate):
    point = {"n": 2, "m": 2, "k": 1, "p": "1/2", "alpha": 1, "gamma": 14, "error": "1/2", "tolerance": 0}
    assert formula(**point).text(15) == dataclasses.replace(formula, printed=low_rate)(**point).text(15)


def test_a_theorist_can_substitute_differentiate_and_typeset():
    n, alpha = symbols.n, symbols.alpha
    assert paper.G.subs(n=6, m=3, k=2, beta="linear") == 3
    assert sympy.simplify(paper.BERNSTEIN.subs(k=1, p=0.5) - (n - 1) * n ** (-(alpha**2) / 3)) == 0
    assert (
        paper.BERNSTEIN.diff("alpha").subs({n: 4, symbols.k: 1, symbols.p: 1, alpha: 1})
        == -3 * sympy.log(4) / 2
    )
    assert paper.RHO.latex == r"\binom{n - 1}{m - 1}"
    assert paper.HARD_GAP(Setting(6, 3, 2), delta="1/3") == Fraction(1, 10)


@pytest.mark.parametrize("name", FORMULAS)
def test_the_written_out_expression_has_the_same_value(name):
    point = {**points(1, 120)[0], "tolerance": 1}
    by_sympy = FORMULAS[name].subs(**point).evalf(30)
    assert float(by_sympy) == pytest.approx(float(value_at(FORMULAS[name], point)), rel=1e-14)


def test_no_value_is_given_where_a_hypothesis_fails():
    with pytest.raises(UndefinedError, match="δ < 1"):
        paper.KL_BOUND(n=6, m=3, k=2, delta=1)
    with pytest.raises(UndefinedError, match="α > 0"):
        paper.THEOREM_1(n=6, m=3, k=2, alpha=-1)
    with pytest.raises(InputError, match="alpha is needed"):
        paper.THEOREM_1(n=6, m=3, k=2)
    with pytest.raises(InputError, match="2 ≤ m ≤ n"):
        paper.RHO(n=3, m=4)
