"""`pair_difference`, against the law of W_a − W_b that a plain loop finds."""

import json
import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations, product
from random import Random

import pytest
import sympy

import bordatheory as bt
from bordatheory.exact import convolution
from bordatheory.model.scoring import scoring_vector
from bordatheory.symbols import delta, p, r

BOUNDS = ("chernoff", "bennett", "bernstein", "hoeffding")
COIN = bt.PlackettLuce([3, 1], 2)


def random_model(random):
    n = random.randint(2, 4)
    m, table = random.randint(2, min(n, 3)), {}
    for subset in combinations(range(1, n + 1), m):
        weights = [random.choice([0, 1, 2, 9]) + (order == subset) for order in permutations(subset)]
        table |= {v: Fraction(w, sum(weights)) for v, w in zip(permutations(subset), weights, strict=True)}
    return bt.ProbabilityTable(table)


def plain_terms(model, a, b, beta, centre, p=None, r=1, rankings=None):
    scores, laws, subsets = scoring_vector(beta, model.m), [], list(model.subsets())
    for group in [subsets] if rankings else [[subset] for subset in subsets]:
        law = Counter({0: 1 - (p or 1)})
        for order in (order for subset in group for order in permutations(subset)):
            won = {item: score - centre for item, score in zip(order, scores, strict=True)}
            law[won.get(a, 0) - won.get(b, 0)] += (p or 1) * model.probability(order) / len(group)
        laws.append(+law)
    return laws * (rankings or r)


def law_of_sum(laws):
    total = {0: 1}
    for law in laws:
        before, total = total, Counter()
        for (x, first), (y, second) in product(before.items(), law.items()):
            total[x + y] += first * second
    return total


@pytest.mark.parametrize("seed", range(40))
def test_the_moments_and_the_tail_are_exact_and_each_bound_is_its_formula(seed, monkeypatch):
    random = Random(seed)
    if seed % 4 == 0:
        monkeypatch.setattr(convolution, "_DENSE_BITS", 0)
    model, beta = random_model(random), random.choice(["linear", "dowdall", "plurality"])
    rounds = {"p": random.choice([1, Fraction(1, 3)]), "r": random.randint(1, 3)}
    study = {"beta": beta, "centre": random.choice([0, Fraction(1, 2), Fraction(2, 7)])}
    study |= random.choice([rounds, {"rankings": random.randint(1, 7)}])
    scores = bt.associated_scores(model, beta)
    b, a = sorted(random.sample(model.items, 2), key=lambda item: scores[item - 1])
    found, terms = bt.pair_difference(model, a, b, **study), plain_terms(model, a, b, **study)
    law = law_of_sum(terms)
    mean = sum(x * chance for x, chance in law.items())
    variance = sum((x - mean) ** 2 * chance for x, chance in law.items())
    assert (found.mean, found.variance) == (mean, variance)
    assert found.tail == sum(chance for x, chance in law.items() if x <= 0)

    def mgf(lamda):
        return sum(chance * math.exp(lamda * x) for x, chance in law.items())

    assert float(found.mgf(0.3)) == pytest.approx(mgf(0.3))
    assert found.tail <= found.chernoff.upper
    assert float(found.chernoff) <= min(mgf(-step / 8) for step in range(100)) * (1 + 1e-12)
    assert found.lamda is None or float(found.chernoff) == pytest.approx(mgf(-found.lamda))
    if variance:
        excess = max(sum(x * chance for x, chance in term.items()) - min(term) for term in terms)
        squares = sum((max(term) - min(term)) ** 2 for term in terms)
        assert float(found.hoeffding) == pytest.approx(math.exp(-2 * mean**2 / squares))
        assert float(found.bernstein) == pytest.approx(
            math.exp(-(mean**2) / 2 / (variance + excess * mean / 3))
        )
        assert found.chernoff.lower <= found.bennett.upper
        assert found.bennett.lower <= found.bernstein.upper
        assert all(found[0][key].safe.name == "UP" for key in BOUNDS)


@pytest.mark.parametrize("pair", [(1, 2), (2, 5), (5, 1), (4, 5)])
@pytest.mark.parametrize("kind", [bt.HardInstance, bt.TiltedInstance])
def test_counting_by_kind_agrees_with_visiting_every_subset(kind, pair):
    class Visited(kind):
        pass

    for m, top, study in [(3, {1, 2}, {"p": "1/2"}), (4, {1, 2, 3}, {"rankings": 2})]:
        counted, visited = (
            bt.pair_difference(each(5, m, top, "1/3"), *pair, **study) for each in (kind, Visited)
        )
        assert [counted[0][key] for key in ("mean", "variance", "tail", "mgf")] == [
            visited[0][key] for key in ("mean", "variance", "tail", "mgf")
        ]


@pytest.mark.parametrize("unit", ["r", "rankings"])
def test_symbols_give_what_numbers_give(unit):
    third = sympy.Rational(1, 3)
    symbolic, numeric = (
        bt.pair_difference(
            bt.HardInstance(3, 2, {1}, shift), 1, 2, rate if unit == "r" else None, **{unit: size}
        )[0]
        for shift, rate, size in [(delta, p, r), (third, third, 4)]
    )
    values = {delta: third, p: third, r: 4, symbolic.lamda: numeric.lamda}
    for key in ("mean", "variance", *BOUNDS):
        assert float(symbolic[key].subs(values)) == pytest.approx(float(numeric[key]))
    assert (symbolic.tail, symbolic.assuming) == (None, ["lamda ≥ 0"])


def test_a_sign_that_is_open_is_assumed_and_a_users_lamda_is_kept_apart():
    lamda = sympy.Symbol("lamda", real=True)
    found = bt.pair_difference(bt.ProbabilityTable({(1, 2): lamda, (2, 1): 1 - lamda}), 1, 2)
    assert "mean ≥ 0" in found.assuming
    assert sympy.expand(found.mgf(sympy.log(2))) == (1 + 3 * lamda) / 2


def test_a_bound_whose_hypothesis_fails_is_left_out_with_the_reason():
    for model, tail in [(COIN, Fraction(3, 4)), (bt.HardInstance(2, 2, {1}, delta), None)]:
        (row,) = bt.pair_difference(model, 2, 1)
        assert [row[key] for key in ("tail", *BOUNDS)] == [tail, None, None, None, None]
        assert "exchange a and b" in row.unmet[-1]
    sure = bt.pair_difference(bt.ProbabilityTable({(1, 2): 1}), 1, 2)
    assert (sure.tail, sure.chernoff, sure.bernstein, sure.hoeffding) == (0, 0, None, None)
    assert "no hoeffding: it needs width > 0" in sure.unmet
    unseen = bt.pair_difference(bt.ProbabilityTable({(1, 2): 1}), 1, 2, p="1/4", r=2)
    assert unseen.tail == unseen.chernoff == Fraction(9, 16)


def test_past_the_limit_of_the_tail_the_bounds_remain():
    (small, large) = bt.pair_difference(COIN, 1, 2, r=[3, 10**9])
    assert (small.tail, small.unmet, large.tail) == (Fraction(5, 32), [], None)
    assert large.unmet[0].startswith("no tail: the limit")
    assert float(large.chernoff ** Fraction(1, 10**9)) == pytest.approx(math.sqrt(3) / 2)
    faint = bt.pair_difference(bt.HardInstance(10**9, 2, {1}, "1e-30"), 1, 2, r=10**52)
    assert float(faint.chernoff) == pytest.approx(math.exp(-(faint.mean**2) / 2 / faint.variance))
    assert faint.chernoff < 0.5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"b": 1}, "two different items"),
        ({"b": 3}, "from 1 to 2"),
        ({"p": 2}, "0 < p ≤ 1"),
        ({"r": 0}, "r must"),
        ({"r": -r}, "must be positive"),
        ({"r": 2, "rankings": 3}, "not both"),
        ({"model": bt.PlackettLuce(range(1, 60), 6)}, "rankings to enumerate"),
        ({"model": bt.HardInstance.member(10**12, 2, 10**11, 0)}, "rankings to enumerate"),
    ],
)
def test_bad_input_is_refused(arguments, cause):
    with pytest.raises(bt.InputError, match=cause):
        bt.pair_difference(**{"model": COIN, "a": 1, "b": 2} | arguments)


def test_the_command_names_each_model(cli):
    def run(text):
        return cli(*f"instance pair --a 1 --b 2 --m 2 {text} --format json".split())

    for model in (
        "--weights 3,1",
        "--family hard --n 2 --k 1 --delta 1/2",
        "--family tilted --n 2 --k 1 --theta 1",
    ):
        assert json.loads(run(f"{model} --r 3").out)["rows"][0]["tail"] == "5/32"
    assert json.loads(run("--family hard --n 2 --k 1 --p p --r r").out)["rows"][0]["mean"] == "delta*p*r"
    for text, cause in [
        ("", "one model"),
        ("--weights 3,1 --k 1", "--k does not go"),
        ("--family hard", "needs --n"),
    ]:
        assert cause in run(text).err
