"""A pattern family's own theorem in Coq, and how `prove --plan` checks it."""

import shutil
from fractions import Fraction

import pytest
import sympy

from bordatheory import InputError, LimitError
from bordatheory.checking.coq import plans
from bordatheory.checking.coq.compiler import STANDARD_AXIOMS, compile_all
from bordatheory.checking.coq.family_file import family_in, pattern_proof
from bordatheory.claims.pattern_families import random_slopes
from bordatheory.errors import ProofError
from bordatheory.exact.pattern_sums import pattern_information, pattern_scores
from bordatheory.model.scoring import scoring_vector
from bordatheory.symbols import k, n

needs_coq = pytest.mark.skipif(not shutil.which("coqc"), reason="Coq is not installed")

PAIRS = {
    **{"m": 2, "beta": (1, 0), "slopes": {(1, 1): 0, (1, 0): 1, (0, 1): -1, (0, 0): 0}, "c": 1},
    **{"gap_slope": n / (2 * (n - 1)), "information": n},
}
TEXT = pattern_proof(**PAIRS)
THEOREM = TEXT[TEXT.index("Theorem") : TEXT.index("Proof.")]
OPENING, PROOF = TEXT.split(THEOREM)
TOO_GOOD = THEOREM.replace("n / 2 /", "n /")


@needs_coq
@pytest.mark.slow
def test_prove_shows_the_theorem_of_an_irregular_family(built, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(plans, "build_checker", lambda to, *_: shutil.copytree(built, to, dirs_exist_ok=True))
    slopes, beta = random_slopes(4, seed=1), scoring_vector("dowdall", 4)
    top, other = pattern_scores(slopes, beta, n, k)
    forms = map(sympy.factor, (top - other, pattern_information(slopes, 4, n, k)))
    text = pattern_proof(4, beta, slopes, -min(slopes.values()), *forms)
    (tmp_path / "family.v").write_text(f"(* {TOO_GOOD} *)\n{text}")
    (row,) = cli("prove --format json --plan", tmp_path / "family.v").rows
    assert f"Theorem family_defeats : {row['theorem']}. Proof." in " ".join(text.split())
    assert (row["m"], row["beta"], row["axioms"]) == (4, "1,1/2,1/3,1/4", sorted(STANDARD_AXIOMS))


@needs_coq
@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (THEOREM, TOO_GOOD, "the closed forms are not the sums"),
        ("R => n)", "R => n - 1)", "the closed forms are not the sums"),
        ("\n    1\n", "\n    (1 / 2)\n", "the slopes are below -c, or do not sum to 0"),
        ("-1; 0]", "-1; 1]", "the slopes are below -c, or do not sum to 0"),
    ],
    ids=["gap", "information", "c", "slopes"],
)
def test_an_edited_statement_does_not_compile(built, old, new, cause):
    with pytest.raises(ProofError, match=cause):
        compile_all(built, {"Trial.v": TEXT.replace(old, new)}, 1)


@needs_coq
@pytest.mark.slow
@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        (f"{TOO_GOOD}Admitted.", "admitted, assumed or unchecked"),
        (
            "Definition family_theorem (b s : seq R) (c : R) (G H : R -> R -> R) := True.\n"
            f"{TOO_GOOD}Proof. by []. Qed.",
            "family_defeats is not this statement",
        ),
    ],
    ids=["admitted", "redefined"],
)
def test_a_file_that_compiles_may_still_prove_no_family(built, ending, cause):
    text = f"From Borda Require Import PatternDefinitions.\n{ending}"
    with pytest.raises(ProofError, match=cause):
        plans.check_against(built, text, family_in(text))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (THEOREM, "Theorem family_defeats : True.\n", "must state family_defeats once"),
        (THEOREM, f"{TOO_GOOD}Abort. {THEOREM}", "must state family_defeats once"),
        ("[:: 1; 0]", "[:: 1; 2]", "no family: beta"),
        ("[:: 1; 0]", "[:: 2; 0]", "no family: beta"),
        ("-1; 0]", "-1]", "each of the 4 patterns"),
        ("-1; 0]", "-1; 1 / 0]", "no family: slopes"),
        ("R => n)", "R => n + 1 / (n - 2))", "no family: I must"),
        ("R => n)", "R => n + 1 / 0)", "no family: I must"),
        ("R => n)", "R => n) + (1)", "no family: I must"),
        ("R => n)", 'R => k (""* n))', "no family: I must"),
    ],
)
def test_an_ill_formed_statement_is_of_no_family(cli, tmp_path, old, new, cause):
    (tmp_path / "family.v").write_text(TEXT.replace(old, new))
    run = cli("prove --plan", tmp_path / "family.v")
    assert (run.status, run.out) == (1, "")
    assert cause in run.err


@pytest.mark.parametrize(
    ("change", "refusal", "cause"),
    [
        ({"slopes": {(1, 0): 1, (0, 1): -1}}, InputError, "each pattern"),
        ({"gap_slope": sympy.sqrt(n)}, InputError, "G1 must be a polynomial"),
        ({"information": sympy.sin(n)}, InputError, "rational function"),
        ({"c": Fraction(10**60)}, LimitError, "digits"),
        ({"m": 9}, LimitError, "the m of a pattern family"),
    ],
)
def test_what_is_no_family_gets_no_file(change, refusal, cause):
    with pytest.raises(refusal, match=cause):
        pattern_proof(**PAIRS | change)
