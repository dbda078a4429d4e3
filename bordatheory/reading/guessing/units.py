"""Columns whose values repeat: judges and prompts, which tie rankings together, and traits, which split them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from bordatheory.reading.applying import unit_cells
from bordatheory.reading.drafts import Question
from bordatheory.reading.groups import determines, joint
from bordatheory.reading.guessing import titles, words
from bordatheory.reading.guessing.columns import Column, Columns, as_option, indices, numbers_under, quoted
from bordatheory.reading.guessing.families import side_by_side
from bordatheory.reading.guessing.glossary import texts
from bordatheory.reading.guessing.laid_out import LaidOut
from bordatheory.reading.guessing.layouts import is_verdict
from bordatheory.reading.guessing.titles import Kind
from bordatheory.reading.reading import Role

_FEWEST_JUDGES = 5
_TOO_FEW_UNITS = 3
_COPIED_ROWS = 0.1


def anonymous_words(column: Column) -> tuple[str, ...]:
    """The words in it that name nobody. They have no digit, unless they are a code such as -99."""
    found = re.findall(r"^(?:\D*|-\d+)$", "\n".join(texts(column.grid, [column.index])), re.MULTILINE)
    lines = (line for text in found for line in text.split("\n") if line)
    return tuple(text for text in lines if words.is_no_value(text) or text.casefold() == "anonymous")


def find_units(table: LaidOut, free: Columns) -> list[Column]:
    """The judges or prompts that tie rankings together, less any that another one covers; the likeliest first."""
    found, constant = {}, []
    stated = [column for column in (*free, *table.key) if column.kind in titles.UNITS]
    for column in stated + [c for c in (*free, *table.key) if c.kind is Kind.NAME or c.words == ["id"]]:
        is_counted = column.kind is Kind.JUDGE and bool(table.reading[Role.COUNT])
        is_own = column.values == len(table.grid) or (table.key == [column] and column.values > 1)
        if (is_own and not is_counted) or (
            column.kind is Kind.PROMPT and table.labels_the_items_shown(column)
        ):
            continue
        cells = unit_cells(
            table.grid, replace(table.reading, anonymous=anonymous_words(column)), column.index
        )
        # A blank among judges may be a merged cell. Among names it is someone who gave none.
        named, rankings = slice(None) if column in stated else cells != 0, table.rankings
        if (cells == cells[0]).all():
            constant += [column] if cells[0] else []
        elif determines(rankings, cells) and (is_counted or not determines(cells[named], rankings[named])):
            found[column] = np.where(cells == 0, cells.max() + 1 + rankings, cells)
    if not found and constant and all(column.values == 1 for column in stated) and table.rankings.max() > 0:
        return [column for column in constant if column.kind is Kind.JUDGE][:1]
    kept: list[Column] = []
    for column in sorted(found, key=lambda column: int(joint(found[column]).max())):
        if not any(determines(found[column], found[other]) for other in kept):
            kept.append(column)
    return sorted(kept, key=lambda column: column.values <= _TOO_FEW_UNITS)


def is_label(column: Column) -> bool:
    """Whether it is an id, which may be a judge's: by its title, or as whole numbers that count up in runs."""
    if column.kind is Kind.UNKNOWN and not column.polarity and all(map(str.isdecimal, column.samples)):
        steps = np.diff(numbers_under([column], column.grid.rows(slice(1000)))[:, 0].clip(0))
        return bool(np.isin(steps, (0, 1)).all()) and _FEWEST_JUDGES <= column.values <= len(column.grid) / 2
    if titles.has(column.title, "ip ?address"):
        return 4 * column.values <= int(np.count_nonzero(column.cells))  # A few people may share one.
    return column.kind is Kind.LABEL or (
        column.kind is Kind.CONTEST and titles.has(column.title, "(?<!event )id$")
    )


def _groups(table: LaidOut, columns: Columns) -> list[Column]:
    """The columns whose values repeat and are not understood. The likeliest unit comes first."""

    def is_open(column: Column) -> bool:
        if column.kind in titles.UNITS:
            return column.kind is Kind.PROMPT and table.labels_the_items_shown(column)
        if is_label(column) or column.kind is Kind.TRAIT:
            return True
        is_outcome = is_verdict(column) or column.kind in (Kind.RANK, Kind.RATING)
        if column.kind in titles.BESIDE_THE_POINT or is_outcome or column.samples[0].startswith("["):
            return False
        return column in table.key or not (
            column.is_numeric or table.is_understood(column) or table.names_items(column)
        )

    found = [c for c in columns if c.values > 1 and not table.is_another_question(c) and is_open(c)]
    found = [column for column in found if table.repeats(column) and not table.is_alias(column)]
    return sorted(found, key=lambda c: (not is_label(c), c.values <= _TOO_FEW_UNITS, c.values))


def _copies(table: LaidOut, columns: Columns) -> list[Column]:
    """Times that many rows share, where those rows agree in everything else."""
    stamps = [
        c
        for c in columns
        if c.kind is Kind.STAMP and 1 < c.values <= (1 - _COPIED_ROWS) * len(table.grid) - 2
    ]
    return [
        c
        for c in stamps
        if not table.key and c.cells.all() and all(determines(c.cells, a) for a in table.answers)
    ]


def _is_covered(table: LaidOut, column: Column, unit: Column) -> bool:
    """Whether the unit leaves nothing to ask about a column whose values repeat."""
    own, units = table.cells(column), table.cells(unit)
    # An id that crosses the judges is their task. One that crosses the prompts may be the judge.
    return determines(own, units) or (
        is_label(column) and unit.kind is Kind.JUDGE and not determines(units, own)
    )


def _about_group(columns: Columns, draft: str, **answer: str) -> Question:
    cause = f"several rankings share a value of {quoted(*columns)}, which may be a judge or a trait."
    choices = "--unit for a judge, --by for a trait, and --ignore or --unit ranking for neither"
    return Question(f"{cause} The draft {draft}. Use {choices}.", answer)


def about_groups(
    table: LaidOut, rest: Columns, units: Columns, given: Collection[Role]
) -> Iterator[Question]:
    """Questions on values that repeat. A judge's rankings are not independent, and traits must not be pooled."""
    if units[1:]:
        cause = f"{quoted(*units)} each repeat, across one another, and only one can be the unit."
        text = f"{cause} The draft takes {quoted(units[0])}; --unit can name another, and --by splits traits."
        yield Question(text, {"unit": as_option(units[0])})
    needs_unit = not units and Role.UNIT not in given
    if needs_unit and (copies := _copies(table, rest)):
        cause = f"whole rows come again with the same {quoted(copies[0])}, so they may be copies."
        text = f"{cause} The draft counts the copies of a row as one observation; --unit ranking counts each."
        yield Question(text, {"unit": as_option(copies[0])})
        needs_unit = False
    taken = (*indices(units), *table.reading[Role.SEGMENT])
    keys = [column for column in table.key if table.key[1:] and column.index not in taken]
    groups = _groups(table, [*rest, *(() if Role.UNIT in given else keys)])
    traits = [column for column in groups if column.kind is Kind.TRAIT]
    if traits and Role.SEGMENT not in given:
        yield _about_group(traits[:1], "gives a result for each value", by=as_option(traits[0]))
        groups.remove(traits[0])
    groups = [
        column
        for column in groups
        if column in traits
        or not (Role.UNIT in given or any(_is_covered(table, column, unit) for unit in units))
    ]
    sided = {column for family in side_by_side(table.table.filled) for column in family}
    judges = [c for c in groups if needs_unit and (is_label(c) or c in keys or c.values >= _FEWEST_JUDGES)]
    judges = [
        column for column in judges if column not in sided and not table.labels_the_items_shown(column)
    ][:1]
    if judges:
        yield _about_group(
            judges, "counts the rankings of each value as one observation", unit=as_option(*judges)
        )
    if pooled := [column for column in groups if column not in (*judges, *keys)]:
        yield _about_group(pooled, "pools them", ignore=as_option(*pooled))
    if units and (pooled := [column for column in groups if column in keys]):
        yield _about_group(pooled, "pools them", unit=as_option(units[0]))
