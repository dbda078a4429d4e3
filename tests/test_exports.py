"""The public names: each imports by itself, and explains itself."""

import doctest
import inspect
import re
import subprocess
import sys

import pytest

import bordatheory

CALLABLES = [name for name in bordatheory.__all__ if callable(getattr(bordatheory, name))]


def test_the_symbols_import_in_a_fresh_interpreter():
    code = "import bordatheory as bt; from bordatheory.symbols import m; assert bt.symbols.m is m"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.slow
@pytest.mark.parametrize("name", CALLABLES)
def test_the_docstring_gives_each_parameter_and_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    public = getattr(bordatheory, name)
    text = inspect.getdoc(public)
    if not (inspect.isclass(public) and issubclass(public, Exception | str)):
        arguments = re.split(r"^(?:Returns|Raises):", text, flags=re.MULTILINE)[0]
        described = ", ".join(re.findall(r"^    ([\w, ]+): ", arguments, re.MULTILINE)).split(", ")
        assert sorted(described) == sorted(inspect.signature(public).parameters)
    assert inspect.isclass(public) or "\nReturns:\n" in text
    test = doctest.DocTestParser().get_doctest(text, {}, name, None, 0)
    assert any(f"bt.{name}" in example.source or name.endswith("Error") for example in test.examples)
    assert not doctest.DocTestRunner().run(test).failed
