"""The re-check of the upper bound agrees with the package, and refuses what the theorem does not cover."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from bordatheory import Setting
from bordatheory.model.design import read_design
from bordatheory.numerics.balls import START_BITS, ball, working_precision
from bordatheory.sharp.certified import certificate
from bordatheory.sharp.upper.guarantees import error_upper, planned_centre, sufficient_size
from bordatheory.sharp.upper.problem import Problem
from bordatheory.sharp.upper.search import FORMS, prove

STORED = json.loads((Path(__file__).parents[1] / "stored" / "upper-certificates-2-tails.json").read_bytes())
PAIR, ITEM = STORED["pair-tails, written"], STORED["item-tails, written"]
EXAMPLE = PAIR | {
    **{"n": 20, "m": 4, "beta": ["1", "2/3", "1/3", "0"], "tolerance": 0, "rankings": 10_000},
    **{"centre": "1/2", "analysed": "1/2", "lambda": "0.05", "omega": "0.0001", "phi_square": "0.0013"},
    **dict.fromkeys(["nu", "mu_trailer", "phi_linear", "shift_both", "shift_trailer", "shift_leader"], "0"),
}


def bound(script, given):
    claim = script("upper_claim").Claim(given)
    return float(script("upper_certificates").METHODS[given["method"]](claim).exp().high)


def test_the_example_on_the_page(script):
    assert bound(script, EXAMPLE) == pytest.approx(0.0522, abs=1e-4)
    assert bound(script, EXAMPLE | {"phi_square": "0"}) == pytest.approx(0.155, abs=1e-3)


@pytest.mark.parametrize(
    ("true", "change", "cause"),
    [
        (PAIR, {"nu": "-1"}, "at least −lambda"),
        (PAIR, {"mu_leader": "-1e-9"}, "mu_leader must be"),
        (PAIR, {"omega": "-1e-9"}, "omega must be"),
        (PAIR, {"lambda": "-1"}, "lambda must be"),
        (PAIR, {"shift_leader": "0"}, "shifts must be equal"),
        (PAIR, {"rankings": 3}, "too small for the tail lemma"),
        (PAIR, {"omega": "0"}, "above the error"),
        (PAIR, {"mu_trailer": "0"}, "above the error"),
        (PAIR, {"phi_square": "1"}, "above the error"),
        (PAIR, {"tolerance": 1}, "above the error"),
        (PAIR, {"n": 14}, "another count"),
        (PAIR, {"version": 1}, "version 1"),
        (ITEM, {"share": "1"}, "below 1"),
        (ITEM, {"nu_trailer": "-1"}, "at least −lambda"),
        (ITEM, {"nu_leader": "-0.01"}, "above the error"),
        (ITEM, {"phi_linear_leader": "-5.483801044e-5"}, "above the error"),
        (ITEM, {"method": "pair-tails"}, "lacks"),
    ],
)
def test_a_forged_certificate_is_refused(script, true, change, cause):
    with pytest.raises(ValueError, match=cause):
        script("certificates").recheck(true | change)


@pytest.mark.parametrize("form", FORMS, ids=str)
@pytest.mark.parametrize(
    ("setting", "rankings"),
    [(Setting(7, 4, 3, beta="dowdall"), 220), (Setting(7, 4, 4, "4/5", 8, "quadratic"), None)],
    ids=["rankings", "rounds"],
)
def test_each_form_is_the_same_in_both_programs(script, form, setting, rankings):
    design, gap, centre = read_design(setting, rankings), Fraction(1, 10), Fraction(2, 5)
    with working_precision(START_BITS):
        proof = prove(Problem(setting, design, 1, centre), ball(gap), [form])
    claim = {"count": "centred", "centre": centre, "gap": gap, "error": "1"}
    rechecked = bound(script, certificate(setting, design, 1, proof.method, **claim, **proof.evidence))
    ours = float(proof.log_bound.exp())
    # The re-check takes the better of a joint budget and one for each side, and of Bernstein's tail and the lemma's.
    is_same = form.is_joint and {"item-tails": True, "item-variances": form.is_sharp}.get(form.method)
    assert ours * (0.999 if is_same else 0.25) < rechecked < ours


@pytest.mark.parametrize(
    ("setting", "gap", "error"),
    [
        (Setting(10**300, 3, 1), "1e-200", "1e-999"),
        (Setting(10**40, 5, 10**39, beta="plurality"), "0.01", "0.05"),
        (Setting(400, 400, 399, beta="plurality"), "1e-4", "0.05"),
        (Setting(50, 40, 10, beta="dowdall"), "0.01", "0.9999"),
        (Setting(2, 2, 1), "1", "1e-30"),
    ],
)
def test_an_extreme_size_is_found_and_rechecked(script, setting, gap, error):
    design, gap, centre = read_design(setting, 1), Fraction(gap), planned_centre(setting, 0)
    found = sufficient_size(setting, design, gap, Fraction(error), 0, centre)
    script("certificates").recheck(found.certificate)
    vast = error_upper(setting, design.resized(found.value * 10**200), gap, 0, centre)
    assert vast.value.upper < 1.01 * 10**-300
    script("certificates").recheck(vast.certificate)
