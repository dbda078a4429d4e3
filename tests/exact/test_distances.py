"""Total variation, Hellinger's distance and a family's lower bounds, against the joint law of the whole sample."""

import math
import re
from fractions import Fraction
from itertools import combinations, permutations
from random import Random

import pytest

import bordatheory as bt
from bordatheory.exact.observations import sample_law
from bordatheory.instances import family
from bordatheory.symbols import p, r, theta

MIRRORED = [bt.PlackettLuce([3, 1], 2), bt.PlackettLuce([1, 3], 2)]


def random_family(random, members):
    m, models = random.randint(2, 3), []
    for _ in range(members):
        table = {}
        for subset in combinations((1, 2, 3), m):
            weights = [
                random.choice([0, 2, 2, 3, 3, 4]) + (order == subset) for order in permutations(subset)
            ]
            table |= {
                v: Fraction(w, sum(weights)) for v, w in zip(permutations(subset), weights, strict=True)
            }
        models.append(bt.ProbabilityTable(table))
    return models, random.choice([Fraction(1), Fraction(1, 3)]), random.randint(1, m - 1)


@pytest.mark.parametrize("seed", range(30))
def test_the_distances_are_those_of_the_joint_laws(seed, monkeypatch):
    models, rate, rounds = random_family(Random(seed), 2)
    pairs = list(zip(*(sample_law(model, rate, rounds).values() for model in models), strict=True))
    distance = sum(abs(a - b) for a, b in pairs) / 2
    assert bt.total_variation(*models, rate, rounds) == distance
    h2 = sum((math.sqrt(a) - math.sqrt(b)) ** 2 for a, b in pairs) / 2
    assert float(bt.squared_hellinger(*models, rate, rounds)) == pytest.approx(h2)
    found = bt.family_instance(models, [{1}, {2}], rate, rounds)
    assert (found.le_cam, found.method) == (sum(map(min, pairs)) / 2, "le_cam")
    is_infinite = any(bool(a) != bool(b) for a, b in pairs)
    assert (found.kl is None) == (found.fano_exact is None) == is_infinite
    assert (found.lower is None) == (found.gap <= 0)

    monkeypatch.setattr(family, "_QUICK_STEPS", 0)
    bounded, distances = bt.family_instance(models, [{1}, {2}], rate, rounds), [math.sqrt(h2 * (2 - h2))]
    for way in (pairs, [pair[::-1] for pair in pairs]):
        if all(b for a, b in way if a):
            distances.append(math.sqrt(sum(a * math.log(a / b) for a, b in way if a) / 2))
    assert bounded.total_variation is None
    assert bounded.le_cam.lower <= found.le_cam.upper
    assert float(bounded.le_cam) == pytest.approx((1 - min(distances)) / 2, abs=1e-7)


def test_pinskers_bound_is_named_where_it_is_the_best(monkeypatch):
    monkeypatch.setattr(family, "_QUICK_STEPS", 0)
    models = [bt.ProbabilityTable({(1, 2): 1}), bt.PlackettLuce([9, 1], 2)]
    assert bt.family_instance(models, [{1}, {2}]).method == "le_cam with pinsker"


def test_equal_models_and_models_with_nothing_in_common():
    opposite = [bt.ProbabilityTable({order: 1}) for order in [(1, 2), (2, 1)]]
    for models, distance in [(opposite, 1), (MIRRORED[:1] * 2, 0)]:
        assert bt.total_variation(*models, r=10**3) == bt.squared_hellinger(*models, r=10**3) == distance
        assert bt.family_instance(models, [{1}, {2}]).le_cam == Fraction(1 - distance, 2)


@pytest.mark.parametrize(("n", "shift", "method"), [(3, "1/2", "le_cam"), (7, "1/10", "fano_inequality")])
def test_a_family_gets_the_better_bound(n, shift, method):
    models = [bt.HardInstance(n, n if n == 3 else 2, {a}, shift) for a in range(1, n + 1)]
    found = bt.family_instance(models, [{a} for a in range(1, n + 1)])
    assert (found.method, found.lower) == (method, max(found.le_cam, found.fano_exact))
    assert n > 3 or found.lower <= bt.bayes_error(models, [{1}, {2}, {3}])


def test_le_cam_takes_the_closest_pair():
    models = [bt.PlackettLuce(weights, 2) for weights in ([50, 1, 1], [1, 9, 8], [1, 8, 9])]
    found = bt.family_instance(models, [{1}, {2}, {3}], r=2)
    assert found.lower == bt.bayes_error(models[1:], [{2}, {3}], r=2)


@pytest.mark.parametrize("members", [2, 3])
def test_symbols_give_what_numbers_give(members, monkeypatch):
    monkeypatch.setattr(family, "_QUICK_STEPS", 0)
    tops = [{a} for a in range(1, members + 1)]
    symbolic, numeric = (
        bt.family_instance([bt.TiltedInstance(3, 2, top, tilt) for top in tops], tops, rate, rounds)[0]
        for tilt, rate, rounds in [(theta, p, r), ("1/4", "1/2", 3)]
    )
    for key in ("squared_hellinger", "le_cam", "lower"):
        assert float(symbolic[key].subs({theta: 0.25, p: 0.5, r: 3})) == pytest.approx(float(numeric[key]))


def test_a_bound_too_small_to_find_is_0_and_not_negative():
    assert bt.family_instance(MIRRORED, [{1}, {2}], r=10**7).lower.lower == 0


def test_a_total_variation_out_of_reach_is_refused_with_bounds():
    models = [bt.PlackettLuce([1000, 1001], 2), bt.PlackettLuce([1001, 1000], 2)]
    with pytest.raises(bt.LimitError, match="lies between") as refusal:
        bt.total_variation(*models, r=10**6)
    low, high = map(float, re.search(r"between (\S+) and (\S+),", str(refusal.value)).groups())
    assert low < math.erf(1000 / 2001 / math.sqrt(2)) < high < 0.5
    with pytest.raises(bt.InputError, match="hellinger_upper"):
        bt.total_variation(*models, r=r)
    with pytest.raises(bt.InputError, match="same n and m"):
        bt.squared_hellinger(models[0], bt.PlackettLuce([1, 2, 3], 2))


def test_a_family_whose_sets_are_not_its_top_sets_gets_no_lower_bound():
    model = bt.PlackettLuce([3, 2, 1], m=2)
    found = bt.family_instance([model, model], [{1}, {2}], r=2)
    assert found.lower is None
    assert "not its model's top set" in found.unmet[-1]
