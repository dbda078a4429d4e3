"""Compiled Coq files are reused only for the same sources."""

import shutil

import pytest

from bordatheory import ProofError
from bordatheory.checking.coq import compiler

pytestmark = pytest.mark.skipif(not shutil.which("coqc"), reason="Coq is not installed")

USER = "From Borda Require Import Base.\nExample is_one : value = 1. Proof. reflexivity. Qed.\n"


def test_a_file_is_compiled_again_when_one_that_it_needs_changes(tmp_path, monkeypatch):
    monkeypatch.setenv(compiler.CACHE_VARIABLE, str(tmp_path / "cache"))

    def build(name, value):
        (tmp_path / name).mkdir()
        compiler.compile_all(
            tmp_path / name, {"Base.v": f"Definition value := {value}.\n", "User.v": USER}, 1
        )

    build("first", 1)
    with pytest.raises(ProofError, match=r"User\.v does not compile"):
        build("changed", 2)
    monkeypatch.setattr(compiler, "_COMPILE", ("false",))
    build("again", 1)
    assert (tmp_path / "again" / "User.vo").read_bytes() == (tmp_path / "first" / "User.vo").read_bytes()
