"""Each concept has one home."""

import ast
import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCES = {
    path.relative_to(ROOT / "bordatheory").as_posix(): path.read_text(encoding="utf-8")
    for path in (ROOT / "bordatheory").rglob("*.py")
}


def files_with(pattern):
    return {name for name, text in SOURCES.items() if re.search(pattern, text)}


def test_a_limit_is_refused_in_one_place():
    assert files_with(r"LimitError\(") == {"limits.py", "errors.py"}


def test_roots_and_minima_are_searched_for_in_one_place():
    assert files_with(r"brentq|minimize_scalar") == {"numerics/searches.py"}


def test_every_module_and_public_definition_has_a_docstring():
    bare = [
        f"{path} {getattr(node, 'name', '')}"
        for path, text in SOURCES.items()
        for module in [ast.parse(text)]
        for node in (module, *module.body)
        if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef)
        if not getattr(node, "name", "").startswith("_") and not ast.get_docstring(node)
    ]
    assert bare == []


def test_no_two_types_of_one_layer_share_a_name():
    names = Counter(
        (path.partition("/")[0], name)
        for path, text in SOURCES.items()
        for name in re.findall(r"^class ([A-Z]\w*)", text, re.MULTILINE)
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_figures_and_random_streams_are_made_in_one_place():
    assert {name.partition("/")[0] for name in files_with(r"\bFigure\(|new_figure\(")} == {"figures"}
    assert files_with(r"default_rng|SeedSequence|\.multinomial\(|(rng|random)\.binomial") == {
        "numerics/randomness.py"
    }
