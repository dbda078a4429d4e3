"""The one way in: a file, a data frame or lists of labels become Rankings."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict, Unpack

from bordatheory.errors import InputError
from bordatheory.limits import Limit
from bordatheory.output.files import FilePath, check_writable
from bordatheory.output.phrases import listed
from bordatheory.reading import documents, preflib, stored
from bordatheory.reading.applying import apply_to_segments
from bordatheory.reading.drafts import DraftError, Question, arguments, merged
from bordatheory.reading.framing import framed, labels
from bordatheory.reading.grid import Grid, grid_of_rows, grid_of_text
from bordatheory.reading.guessing.choice import guess
from bordatheory.reading.guessing.glossary import with_usual_words
from bordatheory.reading.guessing.header import find_frame
from bordatheory.reading.guessing.layouts import LAYOUTS
from bordatheory.reading.guessing.missing import about_missing_items
from bordatheory.reading.live_marks import refuse_live_study
from bordatheory.reading.objects import grid_of_frame, label_text, read_lists
from bordatheory.reading.rankings import Rankings, Unranked, reasons_text
from bordatheory.reading.reading import End, Role
from bordatheory.reading.request import EACH_RANKING, Columns, Request, is_by_number, split
from bordatheory.reading.text import read_text

Source = FilePath | Rankings | Iterable[Any]

_MOST_ROUNDS = 8
_PLACES_SHOWN = 6
_SAID_BY_A_READING = ("layout", "columns", "header", "best", "count", "unit", "ignore", "blank")


class ReadingOptions(TypedDict, total=False):
    """The keywords that say how a file is read."""

    layout: str | None
    columns: Columns | None
    header: bool | None
    best: str | int | None
    count: str | int | None
    unit: str | int | None
    ignore: Columns | None
    blank: str | int | Sequence[str | int] | None
    repeats: str | None
    skip_bad_rows: bool
    sheet: str | None
    encoding: str | None
    reading: FilePath | None
    save_reading: FilePath | None
    items: Iterable[object] | None


def check_keywords(options: ReadingOptions) -> None:
    """Raises TypeError for a keyword that is no reading option."""
    if unknown := options.keys() - ReadingOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword {min(unknown)!r}")


def _request(options: dict[str, Any]) -> Request:
    layout, repeats = options.get("layout"), options.get("repeats")
    best, count, unit, by = (
        None if options.get(k) is None else str(options[k]) for k in ("best", "count", "unit", "by")
    )
    if layout not in (None, "preflib", *LAYOUTS):
        raise InputError(f"unknown layout {layout!r}; choose from {', '.join(LAYOUTS)}, preflib")
    if best not in (None, *End):
        raise InputError(f"best must be one of {', '.join(End)}, not {best!r}")
    if repeats not in (None, "first"):
        raise InputError(f"repeats must be first, not {repeats!r}")
    if options.get("unranked") not in (None, *Unranked):
        raise InputError(f"unranked must be unseen or last, not {options['unranked']!r}")
    columns, ignore, blank = (split(options.get(key)) for key in ("columns", "ignore", "blank"))
    return Request(
        layout, columns, options.get("header"), End(best) if best else None, count, unit, ignore, blank, by
    )


def _opened(
    source: Source, options: dict[str, Any], layout: str | None
) -> tuple[Grid | Rankings, bool | None]:
    """A table or finished rankings, and whether the source is known to have a header."""
    if isinstance(source, Rankings):
        return source, None
    if isinstance(source, str | os.PathLike):
        return _opened_file(Path(source), layout, options.get("sheet"), options.get("encoding"))
    if layout == "preflib" or not (isinstance(source, Iterable) or hasattr(source, "columns")):
        raise InputError("give a file's path, a data frame, or lists of labels; preflib needs a path")
    if hasattr(source, "columns"):
        grid, has_header = grid_of_frame(source)
        return _unless_live(grid), has_header
    if isinstance(source, Sequence) and source and isinstance(source[0], Mapping):
        refuse_live_study(repr(source[0]))
    if layout in (None, "wide") and not options.get("columns") and not options.get("reading"):
        return read_lists(source), None
    return _unless_live(grid_of_rows(([label_text(cell) for cell in row] for row in source), "row")), None


def _unless_live(grid: Grid) -> Grid:
    refuse_live_study("\n".join(grid.words))
    return grid


def _opened_file(
    path: Path, layout: str | None, sheet: str | None, encoding: str | None
) -> tuple[Grid | Rankings, bool | None]:
    suffix = path.suffix.lower()
    if suffix in documents.WORKBOOKS:
        return _unless_live(documents.grid_of_workbook(path, sheet)), None
    if sheet:
        raise InputError(f"--sheet is for a workbook, and {path} is none")
    refuse_live_study(text := read_text(path, encoding))
    is_preflib = suffix in (*preflib.SUFFIXES, *preflib.OTHER_SUFFIXES) or preflib.looks_like_preflib(text)
    if layout == "preflib" or (layout is None and is_preflib):
        return preflib.read_preflib(text, suffix), None
    if suffix in documents.JSON or text.startswith('{"'):
        return documents.grid_of_json(text, suffix), True
    return grid_of_text(text), None


def _as_it_is(rankings: Rankings, options: dict[str, Any]) -> Rankings:
    """An option that would change the result must not pass unheeded."""
    request = _request(options)
    is_for_tables = request.count or request.ignore or request.blank or request.by or options.get("repeats")
    if is_for_tables or request.best not in (None, End.FIRST) or request.unit not in (None, EACH_RANKING):
        raise InputError(
            "--best, --blank, --by, --count, --ignore, --repeats and --unit are for tables, not for PrefLib files, "
            "lists of labels or rankings that are already read"
        )
    if rankings.reading and rankings.reading.layout == "preflib":
        said = {key: options[key] for key in ("encoding", "unranked") if options.get(key)}
        rankings = replace(rankings, reading=replace(rankings.reading, **said))
    if options.get("unranked") and not rankings.lists_what_was_shown:
        rankings = replace(rankings, unranked=Unranked(options["unranked"]))
    return replace(rankings, units=None) if request.unit else rankings


def _read_table(whole: Grid, options: dict[str, Any], saved: stored.Saved | None) -> dict[str, Rankings]:
    request = _request(options)
    known = [title for title in request.columns if not is_by_number(title)]
    base = saved.reading if saved else find_frame(whole, request.layout, known, request.header)
    grid, aside = framed(whole, base)
    said = {
        key: options[key]
        for key in ("sheet", "encoding", "repeats", "skip_bad_rows", "unranked")
        if options.get(key)
    }
    if saved:
        reading = replace(saved.placed(grid), **said)
        if by := request.roles(grid).get(Role.SEGMENT):
            ignored = [column for column in reading[Role.IGNORED] if column not in by]
            reading = replace(reading, roles={**reading.roles, Role.IGNORED: ignored, Role.SEGMENT: by})
    else:
        reading = guess(grid, request, replace(base, titles=labels(grid), **said))
    segments = apply_to_segments(grid, reading)
    return {name: rankings.setting_aside(aside) for name, rankings in segments.items()}


def _first_ranking(rankings: Rankings) -> str:
    places = [place if isinstance(place, str) else " = ".join(sorted(place)) for place in rankings.first]
    return " > ".join(places[:_PLACES_SHOWN]) + (" > …" if places[_PLACES_SHOWN:] else "")


def _settled(
    read: Callable[[dict[str, Any]], dict[str, Rankings]], options: dict[str, Any]
) -> dict[str, Rankings]:
    """Each draft is tried on the whole source, until one reads it. Only that one is offered."""
    questions: list[Question] = []
    for _ in range(_MOST_ROUNDS):
        answers, tried = merged(question.answer for question in questions), dict(options)
        for key, value in answers.items():
            tried[key] = [*split(options.get(key)), *split(value)] if key in ("ignore", "blank") else value
        try:
            segments = read(tried)
        except DraftError as error:
            if all(question in questions for question in error.questions):
                break
            questions += [question for question in error.questions if question not in questions]
            continue
        except InputError as error:
            if not questions:
                raise
            raise type(error)(
                f"{error} That is with {' '.join(arguments(answers))}, since {questions[0].text}"
            ) from None
        for rankings in segments.values():
            if not len(rankings):
                raise InputError(
                    f"there are no rankings: no row ranks an item{reasons_text(rankings.set_aside)}"
                )
        if not questions:
            return segments
        missing = [question for rankings in segments.values() for question in about_missing_items(rankings)]
        raise DraftError([*questions, *missing[:1]], _first_ranking(next(iter(segments.values()))))
    raise InputError(f"no reading fits the table: {questions[0].text}")


def _save(segments: dict[str, Rankings], path: FilePath, inputs: Sequence[object]) -> None:
    reading = next(iter(segments.values())).reading
    if reading is None:
        raise InputError("lists of labels have no reading to save")
    for source in inputs:
        if isinstance(source, str | os.PathLike) and Path(path).exists() and Path(path).samefile(source):
            raise InputError(f"the reading would overwrite {source}")
    stored.save(
        with_usual_words(reading, [name for rankings in segments.values() for name in rankings.names]), path
    )


def _read(
    source: Source, by: str | int | None, unranked: str | None, given: ReadingOptions, may_split: bool
) -> dict[str, Rankings]:
    check_keywords(given)
    options: dict[str, Any] = {**given, "by": by, "unranked": unranked}
    layout, saved = _request(options).layout, None
    if target := given.get("save_reading"):
        check_writable(target)
    if path := given.get("reading"):
        saved = stored.load(path)
        if clash := [key for key in _SAID_BY_A_READING if options.get(key) is not None]:
            raise InputError(f"--{clash[0]} does not go with --reading; edit {path} instead")
        if Role.SEGMENT in saved.columns and not may_split:
            raise InputError(f'{path} gives a result for each segment, which only rank can. Remove its "by".')
        layout = saved.reading.layout
        options |= {
            key: options.get(key) or getattr(saved.reading, key) for key in ("sheet", "encoding", "unranked")
        }
    table, header = _opened(source, options, layout)
    if header is not None:
        options["header"] = header
    if isinstance(table, Rankings):
        segments = _settled(lambda tried: {"": _as_it_is(table, tried)}, options)
    else:
        segments = _settled(lambda tried: _read_table(table, tried, saved), options)
    if target:
        _save(segments, target, [source, path])
    if (items := given.get("items")) is not None:
        declared = list(items)
        return {name: _declare(rankings, declared) for name, rankings in segments.items()}
    return segments


def read_rankings(
    source: Source, *, unranked: str | None = None, **options: Unpack[ReadingOptions]
) -> Rankings:
    """Reads rankings. The result's `reading` and `first` show how the source was understood.

    Where the source leaves a question open, the `InputError` has the best draft's keywords as its `options`.

    Args:
        source: A table, a PrefLib file, a data frame, or lists of labels with the best first.
        unranked: What a missing item means: `unseen` or `last`.
        options: `layout`, `columns`, `header`, `best`, `count`, `unit`, `ignore`, `blank`, `repeats`,
            `skip_bad_rows`, `sheet`, `encoding`, `reading` and `save_reading`, as in docs/file-formats.md. `items`
            declares every item, also any never ranked.

    Returns:
        The rankings.

    Raises:
        InputError: The source cannot be read, or leaves a question open.

    >>> import bordatheory as bt
    >>> bt.read_rankings([["tea", "milk"], ["milk", {"tea", "juice"}]])
    <2 rankings of 3 items>
    """
    return _read(source, None, unranked, options, may_split=False)[""]


def read_segments(
    source: Source, by: str | int | None, *, unranked: str | None = None, **options: Unpack[ReadingOptions]
) -> dict[str, Rankings]:
    """The rankings for each value of the column `by`, in order of first appearance. A saved reading may name it."""
    return _read(source, by, unranked, options, may_split=True)


def segment_column(**options: Unpack[ReadingOptions]) -> str | None:
    """The column by which a saved reading splits its file, if it does."""
    path = options.get("reading")
    return next(iter(stored.load(path).columns.get(Role.SEGMENT, ())), None) if path else None


def _declare(rankings: Rankings, items: Iterable[object]) -> Rankings:
    declared = dict.fromkeys(map(label_text, items))
    undeclared = [repr(name) for name in rankings.names if name not in declared]
    if undeclared:
        raise InputError(f"the list of items lacks {listed(undeclared)}")
    Limit.RANKED_ITEMS.check(len(declared))
    return replace(rankings, names=tuple(dict.fromkeys([*rankings.names, *declared])))
