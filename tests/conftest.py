import gc
import json
from dataclasses import dataclass

import pytest
from hypothesis import settings

from bordatheory.checking import sources
from bordatheory.checking.conjectures import checker
from bordatheory.checking.coq.compiler import compile_all
from bordatheory.checking.coq.record import read_sources
from bordatheory.cli.app import main
from bordatheory.model import closed_forms

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
# As in the program. Looking for garbage among sympy's objects is otherwise much of the work.
gc.set_threshold(500_000)


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def rows(self):
        assert self.status == 0, self.err
        return self.json["rows"]

    def refused(self, cause):
        return self.status == 2 and cause in self.err and not self.out


@pytest.fixture
def cli(capsys):
    """Runs the program in this process: `cli("bounds --n 10", path)`. The first argument is split on spaces."""

    def run(words, *more):
        with pytest.raises(SystemExit) as stop:
            main([*words.split(), *map(str, more)])
        return Run(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A folder with the Coq development, compiled."""
    folder, files = tmp_path_factory.mktemp("coq"), read_sources(sources.COQ)
    del files["Instances.v"]
    compile_all(folder, files, 2)
    return folder


@pytest.fixture(autouse=True)
def _no_hurry(monkeypatch):
    """No test may fail because the machine is slow."""
    monkeypatch.setattr(closed_forms, "_SECONDS", 120)
    monkeypatch.setitem(checker._TIMES, False, 50)


@pytest.fixture
def lowered(monkeypatch):
    """`lowered(Limit.CELLS, 10)` sets a limit for one test."""
    return lambda limit, most: monkeypatch.setattr(limit, "most", most)
