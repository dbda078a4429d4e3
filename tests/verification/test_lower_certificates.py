"""Certificates of the lower bounds pass, until they are tampered with."""

import json
import math
from fractions import Fraction
from pathlib import Path

import pytest

from bordatheory import Setting
from bordatheory.model.design import RandomSubsets, read_design
from bordatheory.numerics.balls import at_start_precision, ball
from bordatheory.sharp.lower.bounds import alpha_lower, necessary_gap, necessary_size
from bordatheory.sharp.lower.counts import Runs, chance_above

STORED = json.loads((Path(__file__).parents[1] / "stored" / "lower-certificates-2.json").read_bytes())
WITH_MIDDLE = json.loads(
    (Path(__file__).parents[1] / "stored" / "lower-certificates-2-middle.json").read_bytes()
)


@pytest.mark.slow
@pytest.mark.parametrize("method", STORED)
def test_a_stored_certificate_passes_until_its_claim_is_bolder(script, method):
    recheck, stored = script("lower_certificates").recheck, STORED[method]
    recheck(stored)
    for key in ("value", "error", "spread", "p"):
        with pytest.raises(ValueError, match=r"the error is that large|the gap is that wide|in order"):
            recheck({**stored, key: str(Fraction(stored[key]) * Fraction(105, 100))})


@pytest.mark.parametrize(
    ("method", "change", "fault"),
    [
        ("coins", {"version": 3}, "version"),
        ("coins", {"coins": "2300"}, "error"),
        ("coins", {"start": "-5"}, "whole number"),
        ("coins", {"parts": 2}, "no tie"),
        ("coins", {"points": 3000}, "cells"),
        ("coins", {"tolerance": 1}, "error"),
        ("coins", {"top": 4}, "candidates exist"),
        ("coins", {"chance": "0.99"}, "two chances"),
        ("coins-revealed", {"method": "coins", "parts": 1}, "error"),
        ("coins-revealed", {"step": "2", "points": 50}, "cells"),
        ("coins-revealed", {"leaders": 3}, "hides"),
        ("coins-revealed", {"rest": 2}, "crowd"),
        ("coins-revealed", {"chance": "0.3"}, "crowd"),
        ("blocks", {"orders": {"WTMBL": 1}}, "in order"),
        ("blocks", {"orders": {"WL": 1}}, "line up"),
        ("blocks", {"orders": {"LTMBW": 1}}, "line up"),
        ("blocks", {"orders": {"WTMBL": 2, "TMBWL": -1}}, "whole number"),
        ("blocks", {"block": 1, "middle": 4}, "leaders"),
        ("blocks", {"tolerance": 2}, "disjoint"),
        ("race", {"tilt": "0.1"}, "tilt"),
        ("race", {"tilt": "-1e-4"}, "tilt"),
        ("race", {"top": 3}, "known to be top"),
        ("race", {"high": "1"}, "two chances"),
        ("race", {"rest": 2}, "crowd"),
        ("blocks", {"step": "-0.001"}, "range"),
    ],
)
def test_a_tampered_certificate_fails(script, method, change, fault):
    with pytest.raises(ValueError, match=fault):
        script("lower_certificates").recheck(STORED[method] | change)


def size(n, m, k, beta, gap, error, tolerance=0, only_coq=False):
    setting, design = Setting(n, m, k, beta=beta), RandomSubsets(n, m, 1)
    return necessary_size(setting, design, Fraction(gap), Fraction(error), tolerance, only_coq)


@pytest.mark.slow
@pytest.mark.parametrize("method", WITH_MIDDLE)
def test_a_certificate_with_a_middle_passes_until_its_claim_is_bolder(script, method):
    recheck, found = script("lower_certificates").recheck, WITH_MIDDLE[method]
    recheck(found)
    for change in (
        {"gap": str(Fraction(found["gap"]) * Fraction(101, 100))},
        {"rankings": found["rankings"] * 21 // 20},
    ):
        with pytest.raises(ValueError, match=r"the error is that large|the gap is that wide"):
            recheck(found | change)


FAIR = {"order": "TWHLhlwB", "part": 1, "spreads": ["0", "0", "0"]}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "change", "fault"),
    [
        ("coins-middle", {"middle": "1"}, "middle lies between the other"),
        ("coins-middle", {"top": 1}, "enough candidates"),
        ("coins-middle", {"coins": "0", "start": "0", "points": 1}, "error"),
        (
            "coins-middle",
            {
                "coins": "0",
                "start": "0",
                "points": 1,
                "rankings": 0,
                "value": 1,
                "parts": 20,
                "chance": "0.95",
                "spread": "0.049",
            },
            "between the known",
        ),
        ("race-middle", {"sink": "1.5"}, "sink"),
        ("race-middle", {"tilt": "1", "points": 2}, "tilt"),
        ("race-middle", {"tilt": "1e-30"}, "error"),
        ("race-middle", {"spread": "1"}, "rates"),
        ("paired-middle", {"middle": "-0.1"}, "middle lies between the other"),
        ("paired-middle", {"proof": "coq"}, "Coq"),
        ("ladder", {"tolerance": 2}, "2h"),
        ("ladder", {"orders": [FAIR | {"order": "TWHLhlw"}]}, "line up"),
        ("ladder", {"orders": [FAIR | {"part": -1}]}, "whole number"),
        ("ladder", {"orders": [FAIR | {"order": "BWHLhlwT"}]}, "in order"),
    ],
)
def test_a_forged_certificate_fails(script, method, change, fault):
    with pytest.raises(ValueError, match=fault):
        script("lower_certificates").recheck(WITH_MIDDLE[method] | change)


@pytest.mark.parametrize("chance", [Fraction(1, 50), Fraction(1, 2), Fraction(9, 10)])
@at_start_precision
def test_the_binomial_bounds_lie_on_the_safe_side(script, chance):
    law = [math.comb(60, ups) * chance**ups * (1 - chance) ** (60 - ups) for ups in range(61)]
    for count in range(61):
        tail = sum(law[count + 1 :], Fraction(0))
        assert not chance_above(60, chance, count) < ball(tail)
        assert not script("lower_coins").shown_more_often(60, chance, count) < tail
    for step in (1, 2, 5):
        for index, mass in enumerate(Runs(60, 0, step, 60 // step).masses(chance)):
            assert not mass > ball(sum(law[index * step : (index + 1) * step]))


@pytest.mark.parametrize("n", [101, 300, 5000])
def test_the_necessary_size_has_no_cliff_in_m(n):
    before, after = (size(n, m, 3, "dowdall", "0.02", "0.05").value * m for m in (100, 101))
    assert 0.97 < after / before < 1.03


@pytest.mark.slow
@pytest.mark.parametrize(
    ("question", "method", "least"),
    [
        ((31, 31, 5, "quadratic", "0.0635", "1e-6", 2), "ladder", 3400),
        ((7, 7, 5, "dowdall", "0.1", "1e-3", 1), "race-middle", 130),
        ((234, 10, 3, "quadratic", "0.0749", "0.1"), "coins-middle", 12500),
        ((9, 9, 8, "plurality", "0.00704", "0.05"), "race-middle", 23000),
        ((33, 9, 16, "plurality", "1e-40", "0.05", 2), "race-middle", 10**80),
        ((20, 4, 3, "linear", "1e-40", "0.05", 1, True), "coins-middle", 10**80),
        ((9, 9, 4, "dowdall", "1e-40", "1e-30"), "blocks", 10**81),
        ((10**6, 3, 10**5, "linear", "0.05", "0.05", 5000), "paired-middle", 10**8),
        ((100, 3, 50, "linear", "0.455", "0.45"), "coins-middle", 22),
        ((14, 14, 7, "quadratic", "0.533", "0.05"), "sorted-unseen", 0),
    ],
)
def test_hard_settings(script, question, method, least):
    found = size(*question)
    assert (found.method, found.value > least) == (method, True)
    script("lower_certificates").recheck(dict(found.certificate))


def test_only_coq_keeps_to_its_methods(script):
    setting, error = Setting(100, 10, 30, "0.4", 1), Fraction(1, 7)
    found = alpha_lower(setting, error, only_coq=True)
    assert 0.85 < float(found.value) < float(alpha_lower(setting, error).value)
    for each in (found, necessary_gap(setting, read_design(setting, 500), error, 2, only_coq=True)):
        assert each.method in script("lower_certificates").COQ_METHODS
        script("lower_certificates").recheck(dict(each.certificate))


def test_a_certificate_with_thousands_of_digits_is_json(script):
    found = alpha_lower(Setting(10**6, 2000, 100, r=1), Fraction(1, 20), only_coq=True)
    script("lower_certificates").recheck(json.loads(json.dumps(found.certificate)))
