import math
from fractions import Fraction
from itertools import combinations, permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bordatheory.errors import InputError, LimitError, UndefinedError
from bordatheory.exact.error_bounds import error_lower_bound
from bordatheory.exact.error_probability import error_probability, true_top
from bordatheory.exact.pair_terms import Term, upper_tail
from bordatheory.limits import Limit
from bordatheory.model.ranking_models import HardInstance, PlackettLuce
from bordatheory.model.setting import Setting


def every_sample(model, setting, rankings):
    if rankings is None:
        slots = [
            [((), 1 - setting.p), *((v, setting.p * c) for v, c in model.distribution(subset).items())]
            for subset in model.subsets()
        ] * setting.r
    else:
        subsets = math.comb(model.n, model.m)
        slots = [[(v, model.probability(v) / subsets) for v in permutations(model.items, model.m)]] * rankings
    for sample in product(*slots):
        if chance := math.prod(c for _, c in sample):
            yield [v for v, _ in sample], chance


def by_enumeration(model, setting, top, centre, tolerance, ties, rankings):
    error = 0
    for sample, chance in every_sample(model, setting, rankings):
        total = {a: sum(setting.beta[v.index(a)] - centre for v in sample if a in v) for a in model.items}
        sums = {chosen: sum(map(total.get, chosen)) for chosen in combinations(model.items, setting.k)}
        wrong = [len(top - set(s)) > tolerance for s, value in sums.items() if value == max(sums.values())]
        error += chance * (any(wrong) if ties == "error" else Fraction(sum(wrong), len(wrong)))
    return error


@given(
    shape=st.sampled_from(
        [(2, 2, "1/3", 3, None), (3, 2, "2/5", 1, None), (3, 3, "1/2", 2, None), (4, 2, 1, 1, None),
         (4, 4, "3/4", 1, None), (3, 2, 1, 1, 3), (4, 2, 1, 1, 2), (4, 3, 1, 1, 1)]
    ),
    weights=st.permutations([1, 2, 3, 7]),
    k=st.integers(1, 3),
    beta=st.sampled_from(["linear", "dowdall", "plurality"]),
    centre=st.sampled_from([0, Fraction(1, 2), Fraction(2, 3), 2]),
    tolerance=st.integers(0, 1),
    ties=st.sampled_from(["error", "random"]),
)  # fmt: skip
def test_agrees_with_listing_every_sample(shape, weights, k, beta, centre, tolerance, ties):
    n, m, p, r, rankings = shape
    model, setting = PlackettLuce(weights[:n], m), Setting(n, m, min(k, n - 1), p, r, beta)
    top = set(sorted(model.items, key=lambda a: -weights[a - 1])[: setting.k])
    found = error_probability(
        model, setting, centre=centre, tolerance=tolerance, ties=ties, rankings=rankings
    )
    assert found == by_enumeration(model, setting, top, centre, tolerance, ties, rankings)


def test_two_items_give_a_binomial_tail():
    model, setting = PlackettLuce([3, 1], 2), Setting(2, 2, 1, r=200)
    chances = [math.comb(200, wins) * Fraction(3**wins, 4**200) for wins in range(101)]
    assert error_probability(model, setting) == sum(chances)
    assert error_probability(model, setting, ties="random") == sum(chances) - chances[100] / 2


def test_with_no_rankings_a_random_tie_rule_guesses():
    model, setting = PlackettLuce([4, 3, 2, 1], 2), Setting(4, 2, 2)
    assert error_probability(model, setting, rankings=0, ties="random") == Fraction(5, 6)
    assert error_probability(model, setting, rankings=0, ties="random", tolerance=1) == Fraction(1, 6)


def test_tied_scores_need_a_given_top_set():
    model, setting = PlackettLuce([2, 2, 1], 2), Setting(3, 2, 1)
    assert true_top(model, setting.with_changes(k=2)) == {1, 2}
    with pytest.raises(UndefinedError, match="not unique"):
        error_probability(model, setting)
    assert error_probability(model, setting, top=[1]) == error_probability(model, setting, top=[2])


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"ties": "first"}, "ties must be"), ({"top": [1, 2]}, "k = 1"), ({"tolerance": -1}, "tolerance")],
)
def test_bad_input_names_its_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        error_probability(PlackettLuce([2, 1], 2), Setting(2, 2, 1), **options)


@pytest.mark.parametrize(("n", "m", "r"), [(13, 2, 1), (9, 9, 1), (3, 2, 10**30), (5, 3, 10**4)])
def test_large_instances_are_refused(n, m, r):
    with pytest.raises(LimitError):
        error_probability(HardInstance.member(n, m, 1, "1/2"), Setting(n, m, 1, "1/2", r))


def test_a_product_is_split_and_refused_by_its_size(lowered):
    model, setting = PlackettLuce([4, 3, 2, 1], 4), Setting(4, 4, 2, r=2)
    whole = error_probability(model, setting)
    lowered(Limit.EXACT_OUTCOMES, 201)
    with pytest.raises(LimitError, match="distinct outcomes"):
        error_probability(model, setting.with_changes(r=3))
    assert error_probability(model, setting) == whole


@pytest.mark.parametrize("p", ["1/3", "1/7", "1/11", "2/13"])
def test_a_lower_bound_on_the_error_is_rounded_down(p):
    """With δ = 1 the better of two items always wins, so the count errs just if no game is seen."""
    model, setting = HardInstance.member(2, 2, 1, 1), Setting(2, 2, 1, p, 2)
    exact = (1 - Fraction(p)) ** 2
    assert error_probability(model, setting) == exact
    assert exact - Fraction(1, 10**8) < error_lower_bound(model, setting) <= exact


@pytest.mark.parametrize(("n", "m", "k"), [(2, 2, 1), (3, 2, 1), (3, 2, 2), (3, 3, 1)])
def test_the_lower_bound_never_passes_the_exact_error(n, m, k):
    for delta, p, r in product(["1/100", "1/2", "9/10"], [1, "1/2"], [1, 2, 5]):
        model, setting = HardInstance.member(n, m, k, delta), Setting(n, m, k, p, r)
        assert 0 < error_lower_bound(model, setting) <= error_probability(model, setting)


def test_the_lower_bound_holds_where_a_loss_earns_points_and_games_go_unseen():
    """The totals are then not in the order of the wins."""
    for (n, k), p, loser in product([(3, 1), (3, 2), (4, 1)], ["1/20", "1/4"], ["1/10", "9/10"]):
        model, setting = HardInstance.member(n, 2, k, "1/100"), Setting(n, 2, k, p, 1, [1, loser])
        assert error_lower_bound(model, setting) <= error_probability(model, setting)


def test_an_upper_tail_counts_the_sums_that_equal_its_threshold():
    third, half = Fraction(1, 3), Fraction(1, 2)
    laws = [{-half: third, Fraction(1): 2 * third}, {Fraction(0): half, third: half}]
    outcomes = [
        (sum(value for value, _ in draws), math.prod(chance for _, chance in draws))
        for draws in product(*(law.items() for law in laws * 2))
    ]
    for threshold in (Fraction(twelfths, 12) for twelfths in range(-14, 35)):
        listed = sum(chance for total, chance in outcomes if total >= threshold)
        assert upper_tail([Term(law) for law in laws], threshold, rounds=2) == listed
