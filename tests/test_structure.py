"""Each concept has one home."""

import re
from collections import Counter
from pathlib import Path

import pytest

from bordatheory import LimitError
from bordatheory.limits import Limit

ROOT = Path(__file__).parents[1]
SOURCES = {
    path.relative_to(ROOT / "bordatheory").as_posix(): path.read_text(encoding="utf-8")
    for path in (ROOT / "bordatheory").rglob("*.py")
}


def files_with(pattern):
    return {name for name, text in SOURCES.items() if re.search(pattern, text)}


def test_the_page_of_limits_is_the_list_in_the_code():
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (.+) \| (.+) \| ([\d,e]+) \|$", page, re.MULTILINE)
    assert rows == [(limit.where, limit.what, limit.text) for limit in Limit]
    assert files_with(r"LimitError\(") == {"limits.py", "errors.py"}


@pytest.mark.parametrize("limit", Limit, ids=lambda limit: limit.name)
def test_each_limit_is_enforced_from_just_past_it(limit):
    assert files_with(rf"Limit\.{limit.name}\.check")
    limit.check(limit.most)
    with pytest.raises(LimitError, match=re.escape(f"{limit.what} is {limit.text}")):
        limit.check(limit.most + 1)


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
