"""Columns that belong together: side by side, at opposite ends, or under one question of a survey."""

import re
from collections import defaultdict
from string import ascii_lowercase

from bordatheory.reading.guessing import titles
from bordatheory.reading.guessing.columns import Column, Columns

COUNTING = (tuple(map(str, range(1, 100))), tuple(ascii_lowercase), ("first", "second", "third", "fourth"))
TWO_SIDES = (("left", "right"), ("l", "r"), ("x", "y"))
TEAMS = (("home", "away"), ("home", "visitor"), ("white", "black"), ("red", "blue"), ("i", "j"))
_INITIALS = tuple((first[0], second[0]) for first, second in TEAMS)
_SERIES = (
    *COUNTING,
    tuple(map(str, range(100))),
    ("left", "middle", "right"),
    *TWO_SIDES,
    *TEAMS,
    *_INITIALS,
    ("w", "l"),
)
SIDE_WORDS = {word for series in _SERIES for word in series}
_TITLE_WORDS = 12
# In `w_ij`, the first letter is the winner's.
_FIRST_LETTER = {"ij": "i", "ji": "j"}
_BRACKETS = re.compile(r"(.*?)\s*\[(.+)\]", re.DOTALL)
_DASH = re.compile(r"(.+?)(?: [-–] | >> |: |(?<=[?.:])-)(.+)", re.DOTALL)

Family = dict[str, Column]
"""Columns by the word that tells them apart, in the order of those words."""


def families(columns: Columns) -> list[Family]:
    """Sets of columns whose titles differ in one word only, which counts up or names a side."""
    groups: dict[tuple[str, ...], Family] = defaultdict(dict)
    for column in columns:
        words = [_FIRST_LETTER.get(word, word) for word in column.words[-_TITLE_WORDS:]]
        for index, word in enumerate(words):
            if word in SIDE_WORDS:
                groups[*words[:index], "", *words[index + 1 :]][word] = column
    found = []
    for group in groups.values():
        series = next((series for series in _SERIES if set(series[: len(group)]) == set(group)), None)
        if series and len(group) > 1:
            found.append({word: group[word] for word in series[: len(group)]})
    return found


def side_by_side(columns: Columns) -> list[list[Column]]:
    """The columns of each family, such as `model_a` and `model_b`."""
    return [list(family.values()) for family in families(columns)]


def as_family(columns: Columns) -> Family:
    """The family that is made of just these columns. It is empty if there is none."""
    return next((family for family in families(columns) if len(family) == len(columns)), {})


def outside_grids(columns: Columns) -> list[Column]:
    """Without the grids of numbers, whose question may hold a word such as `best`."""
    in_grids = {column for grid in grid_questions(columns) if grid[0].is_numeric for column in grid}
    return [column for column in columns if column not in in_grids]


def opposites(columns: Columns) -> list[tuple[Column, Column]]:
    """Pairs such as `winner` and `loser`, `yield_best` and `yield_worst`, or `yield_pos` and `yield_neg`."""
    ends: dict[int, dict[str, Column]] = {1: {}, -1: {}, 0: {}}
    for column in outside_grids(columns):
        if column.words[1:] and column.words[-1] in ("pos", "neg"):
            ends[1 if column.words[-1] == "pos" else -1][" ".join(column.words[:-1])] = column
        else:
            ends[column.polarity][titles.without_polarity(column.title)] = column
    return [(best, ends[-1][stem]) for stem, best in ends[1].items() if stem in ends[-1]]


def _split(title: str, is_survey: bool) -> tuple[str, str] | None:
    """The question and the item in a title such as `Rank these [Tea]`."""
    if found := _BRACKETS.fullmatch(title):
        return found[1], found[2].strip()
    # A dash is also part of many names.
    found = _DASH.fullmatch(title)
    is_asked = found and (is_survey or titles.asks_to_rank(found[1]) or titles.is_question(found[1]))
    return (found[1], found[2].strip()) if found and is_asked else None


def grid_questions(columns: Columns) -> list[list[Column]]:
    """The columns of each grid question, such as `Rank these [Tea]` and `Rank these [Milk]`."""
    found = defaultdict(list)
    for column in columns:
        codes = column.grid.codes_above
        is_extra = column.title.endswith(("- Text", "-TEXT")) or "display order" in column.title.casefold()
        if (parts := _split(column.title, bool(codes))) and not is_extra:
            # Qualtrics lets two questions have one text, but not one code.
            code = re.match(r"Q(ID)?\d+(?=_|$)", codes[column.index]) if codes else None
            found[parts[0], code and code[0]].append(column)
    return [grid for grid in found.values() if grid[1:]]


def question_and_items(columns: Columns) -> tuple[str, list[str]]:
    """What all the titles share, and the item that each names."""
    grid = columns[0].grid
    if not grid.header:
        return "", [str(number) for number in range(1, len(columns) + 1)]
    question, names = "", [grid.title(column.index) for column in columns]
    while True:
        parts = [part for name in names if (part := _split(name, bool(grid.codes_above)))]
        if len(parts) < len(names) or len({stem for stem, _ in parts}) > 1:
            break
        question, names = f"{question} {parts[0][0]}", [name for _, name in parts]
        if columns[0].title.endswith("]"):
            break
    shared = set.intersection(*(set(titles.plain(name).split()) for name in names))
    if question and not any(map(str.isdecimal, shared)):
        return question, names
    return " ".join([question, *(word for word in titles.plain(names[0]).split() if word in shared)]), names
