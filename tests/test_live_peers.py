"""The benchmark's peers and settings, against their definitions."""

from itertools import combinations, permutations

import numpy as np
import pytest
from scipy.stats import entropy

import bordatheory as bt
from benchmarks import live_peers as peers
from benchmarks.live_settings import _mallows
from bordatheory.numerics.randomness import random_stream


def test_the_chances_of_the_places_give_the_associated_scores():
    model = bt.CompleteRankings([(1, 2, 3, 4), (3, 1, 4, 2)], m=3, counts=[2, 1])
    scores = list(map(float, bt.associated_scores(model)))
    assert peers.place_chances(model) @ [1, 0.5, 0] == pytest.approx(scores)


def test_shared_rankings_are_those_that_hold_an_item_in_need():
    # In 10 rounds of every subset an item has 30 pulls. Two items need 10 more rounds, less the subset of the others.
    assert peers.shared_rankings(np.array([[30, 60, 30, 60]]), 2) == pytest.approx([10 * 6 + 10 * 5])


def test_the_bounds_lie_at_the_given_divergence():
    low, high = peers._kl_bounds(np.array([0.8]), np.array([0.05]))[:, 0]
    assert low < 0.8 < high
    assert [entropy([0.8, 0.2], [end, 1 - end]) for end in (low, high)] == pytest.approx([0.05] * 2, rel=0.01)


@pytest.mark.parametrize(
    ("peer", "constant"), [(peers.active_ranking, peers.heckel_distance), (peers.kl_lucb, peers.lucb_rate)]
)
def test_a_peer_spends_its_pulls_at_the_cut(peer, constant):
    chances = np.array([[0.9, 0.1], [0.6, 0.4], [0, 1]])
    best, second, last = np.median(peer(chances, 1, constant, random_stream(0)), axis=0)
    assert min(best, second) > 4 * last


def test_mallows_weighs_an_order_by_its_inversions():
    orders, counts = np.unique(_mallows(3, 0.5, random_stream(0)), axis=0, return_counts=True)
    assert list(map(tuple, orders)) == list(permutations(range(3)))
    weights = np.array([0.5 ** sum(a > b for a, b in combinations(order, 2)) for order in orders])
    assert counts / counts.sum() == pytest.approx(weights / weights.sum(), abs=0.015)
