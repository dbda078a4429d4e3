import dataclasses
from itertools import takewhile

import pytest
import sympy

from bordatheory.checking.claim import Verdict
from bordatheory.claims import main_lemmas
from bordatheory.claims.ledger import verify
from bordatheory.model.ranking_models import PlackettLuce
from bordatheory.paper import formulas as paper
from bordatheory.symbols import delta


def replace_formula(monkeypatch, name, change):
    formula = getattr(paper, name)
    monkeypatch.setattr(paper, name, dataclasses.replace(formula, printed=change(formula.printed)))


def test_lemma_1_is_refuted_when_lighter_items_tend_to_win(monkeypatch):
    monkeypatch.setattr(main_lemmas, "PlackettLuce", lambda w, m: PlackettLuce([f"1/{x}" for x in w], m))
    assert verify("lemma-1")[0].verdict is Verdict.REFUTED


@pytest.mark.parametrize("factor", [1 + delta**9, paper.Q.symbol])
def test_lemma_6_refutes_a_wrong_gap(monkeypatch, factor):
    replace_formula(monkeypatch, "HARD_GAP", lambda printed: printed * factor)
    (row,) = verify("lemma-6")
    assert row.verdict is Verdict.REFUTED
    assert row.witness.actual < row.witness.printed


def test_proposition_3_refutes_a_constant_just_below_2(monkeypatch, cli):
    replace_formula(monkeypatch, "KL_BOUND", lambda printed: printed * sympy.Rational(1999, 4000))
    run = cli("verify proposition-3 --format json")
    assert run.status == 1
    assert run.json["rows"][0]["witness"]["inputs"]["delta"] == "1/1000000"


def test_the_cases_cover_every_small_size():
    every_size = {(n, m, k) for n in range(2, 6) for m in range(2, n + 1) for k in range(1, n)}
    for cases in (main_lemmas.lemma_1_cases, main_lemmas.lemma_6_cases, main_lemmas.proposition_3_cases):
        sizes = (tuple(case.inputs[name] for name in "nmk") for case in cases(False))
        assert set(takewhile(lambda size: size[0] < 6, sizes)) == every_size
