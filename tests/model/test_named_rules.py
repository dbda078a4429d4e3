"""A named scoring rule is known in each place that names it."""

import runpy
from pathlib import Path

import pytest

from bordatheory.model.scoring import FAMILIES, read_scoring, scoring_vector

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", FAMILIES)
def test_it_is_a_scoring_vector_at_every_m(name):
    for m in range(2, 30):
        beta = scoring_vector(name, m)
        assert read_scoring(beta) == beta


@pytest.mark.parametrize("name", FAMILIES)
def test_the_checker_of_certificates_has_the_same_scores(name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "verification")
    score = runpy.run_path(ROOT / "verification/certificates.py")["_PLACES"][name]
    for m in range(2, 30):
        assert tuple(score(place, m) for place in range(1, m + 1)) == scoring_vector(name, m)


@pytest.mark.parametrize("name", FAMILIES)
def test_the_help_and_the_manual_name_it(name, cli):
    assert f"{name}," in "".join(cli("bounds --help").out.split())
    assert f"| `{name}`" in (ROOT / "docs/notation.md").read_text(encoding="utf-8")
