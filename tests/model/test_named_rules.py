"""A named scoring rule is known in each place that names it."""

import runpy
from pathlib import Path

import pytest
import sympy

from bordatheory.model.scoring import FAMILIES, read_scoring, scoring_vector
from bordatheory.model.symbolic_scores import with_scores
from bordatheory.symbols import beta, k, m, t

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", FAMILIES)
def test_it_is_a_scoring_vector_at_every_m(name):
    for size in range(2, 30):
        scores = scoring_vector(name, size)
        assert read_scoring(scores) == scores


@pytest.mark.parametrize("name", FAMILIES)
def test_the_checker_of_certificates_has_the_same_scores(name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "verification")
    score = runpy.run_path(ROOT / "verification/certificates.py")["_PLACES"][name]
    for size in range(2, 30):
        assert tuple(score(place, size) for place in range(1, size + 1)) == scoring_vector(name, size)


@pytest.mark.parametrize("name", FAMILIES)
def test_the_help_and_the_manual_name_it(name, cli):
    assert f"{name}," in "".join(cli("bounds --help").out.split())
    assert f"| `{name}`" in (ROOT / "docs/notation.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", [*FAMILIES, "inverse-square", "halved"])
def test_its_partial_sums_are_those_of_its_scores(name, monkeypatch):
    monkeypatch.setitem(FAMILIES, "inverse-square", lambda j, _: 1 / j**2)
    monkeypatch.setitem(FAMILIES, "halved", lambda j, _: 1 / (2 * j - 1))
    total = with_scores(sympy.Sum(beta[t], (t, 1, k)), name, m)
    for size, last in [(2, 1), (4, 2), (7, 7)]:
        difference = total.subs({m: size, k: last}).doit() - sum(scoring_vector(name, size)[:last])
        assert abs(difference.evalf(30)) < 1e-25
