"""`verify` trusts the record of `prove` only for the very sources and formulas that it was written for."""

import shutil

import pytest

from bordatheory import verify
from bordatheory.checking import sources
from bordatheory.checking.claim import Verdict


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "COQ", shutil.copytree(sources.COQ, tmp_path / "coq"))
    monkeypatch.setenv("PATH", "")
    return sources.COQ


def test_the_record_serves_without_coq_and_whatever_the_line_endings(folder):
    for path in folder.rglob("*.*"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    (row,) = verify("kl-any-top-sets")
    assert (row.verdict, row.proof) == (Verdict.PROVED, "coq")
    assert row.coq_statement.startswith("Definition kl_any_top_sets :=")
    assert row.coq_statement.endswith("(1 - delta ^ 2))).")


def edited(name, old, new):
    return lambda folder: (folder / name).write_text(
        (folder / name).read_text("utf-8").replace(old, new), "utf-8"
    )


STALE = {
    "a definition": edited("Definitions.v", "(1 <= r)%N", "(2 <= r)%N"),
    "a statement": edited("Statements.v", "(7 <= n)%N", "(8 <= n)%N"),
    "a proof": edited("Proofs/Fano.v", "Qed.", "Admitted."),
    "the printed formulas": edited("Printed.v", "maxn 1", "maxn 2"),
    "a new file": lambda folder: (folder / "More.v").write_text("Axiom all : False."),
    "a missing file": lambda folder: (folder / "Tie.v").unlink(),
    "a damaged record": lambda folder: (folder / "record.json").write_bytes(b"\xff{"),
    "no record": lambda folder: (folder / "record.json").unlink(),
    "no development": shutil.rmtree,
}


@pytest.mark.slow
@pytest.mark.parametrize("change", STALE)
def test_with_a_stale_record_a_claim_only_holds(folder, change, cli):
    STALE[change](folder)
    run = cli("verify kl-any-top-sets eq-38 --jobs 1 --format json")
    first, second = run.json["rows"]
    assert run.status == 1
    assert [(row["verdict"], row["proof"]) for row in (first, second)] == [("holds", None)] * 2
    assert ("stale" in first["note"], first["coq_statement"]) == (True, None)


@pytest.mark.usefixtures("folder")
def test_without_coq_prove_says_how_to_get_it(cli):
    assert cli("prove").refused("apt-get install coq libcoq-mathcomp-zify")
