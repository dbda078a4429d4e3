"""One look for every figure, and files whose bytes depend on the content alone."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import LogFormatter

from bordatheory.errors import InputError
from bordatheory.limits import Limit
from bordatheory.numerics.reading import Number, read_positive
from bordatheory.output.cells import printable
from bordatheory.output.files import FilePath, check_writable, replacing
from bordatheory.work.shared_state import one_thread_at_a_time

# Okabe and Ito's palette, which stays distinct under colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = "osD^v<>P"
DASHES = ("-", "--", ":", "-.", (0, (5, 1, 1, 1, 1, 1)), (0, (1, 3)))

_LEGEND_ROWS = 13
_LEAST_POINTS = 6
_NAME_LENGTH = 48
_NO_ROOM = "constrained_layout not applied"
_MISSING_GLYPH = "Glyph "
_UNDATED: dict[str, dict[str, None]] = {
    ".pdf": {"CreationDate": None},
    ".png": {},
    ".svg": {"Date": None},
}


def new_figure(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (4.8, 3.4)
) -> tuple[Figure, list[Axes]]:
    """A figure and its panels, row by row. `size` is one panel's, in inches."""
    figure = Figure(figsize=(size[0] * columns, size[1] * rows), layout="constrained")
    panels = [figure.add_subplot(rows, columns, index + 1) for index in range(rows * columns)]
    for panel in panels:
        panel.set_prop_cycle(color=COLOURS)
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(alpha=0.25)
    return figure, panels


def line_style(index: int) -> dict[str, Any]:
    """Six colours and eight markers tell 24 lines apart, and leave black for a reference."""
    return {"color": COLOURS[index % 6], "marker": MARKERS[index % len(MARKERS)], "markersize": 3.5}


def short_label(name: str) -> str:
    """An item's name on one line, cut to fit beside an axis."""
    name = " ".join(printable(name).split())
    return name if len(name) <= _NAME_LENGTH else name[: _NAME_LENGTH - 1] + "…"


def add_legend(panel: Axes) -> None:
    """To the right of the panel, in as many columns as its height needs. The figure widens to make room."""
    columns = -(-len(panel.get_legend_handles_labels()[1]) // _LEGEND_ROWS)
    if columns:
        legend = panel.legend(
            loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small", ncols=columns
        )
        figure = panel.get_figure(root=True)
        assert figure is not None
        widths = [
            other.get_window_extent().width
            for each in figure.axes
            if (other := each.get_legend()) and other is not legend
        ]
        extra = max(0, legend.get_window_extent().width - max(widths, default=0))
        figure.set_figwidth(figure.get_figwidth() + extra / figure.dpi)


def scale_for(values: Sequence[int]) -> str:
    """`log` for values that span a wide range, and otherwise `linear`."""
    return "log" if max(values) > 30 * min(values) else "linear"


def label_plainly(axis: Axis) -> None:
    """On a logarithmic axis, 60 and 200 in place of powers of ten."""
    axis.set_major_formatter(LogFormatter())
    axis.set_minor_formatter(LogFormatter(minor_thresholds=(2, 0.5)))


def check_figure_path(path: FilePath) -> Path:
    """The path. Raises InputError, before any work, if a figure cannot be written there."""
    target = check_writable(path)
    if target.suffix.lower() not in _UNDATED:
        raise InputError(
            f"cannot write {path}: a figure's name must end in {', '.join(_UNDATED)}, which sets its format"
        )
    return target


def is_drawn_like_ours(file: Path) -> bool:
    """Whether matplotlib wrote it without the date that it adds by default, and no editor has added to it."""
    content = file.read_bytes()
    is_dated = any(mark in content for mark in (b"/CreationDate", b"/ModDate", b"<dc:date>"))
    is_whole = (
        content.rstrip().endswith((b"%%EOF", b"</svg>", b"IEND\xaeB`\x82")) and content.count(b"%%EOF") <= 1
    )
    return b"Matplotlib v" in content and is_whole and not is_dated


def read_size(size: str | Sequence[Number] | None) -> tuple[float, float] | None:
    """A figure's width and height in inches, from text such as `6x4` or from a pair."""
    if size is None:
        return None
    sides = size.lower().replace("×", "x").replace(",", "x").split("x") if isinstance(size, str) else size
    if len(sides) != 2:
        raise InputError(f"a size is a width and a height in inches, such as 3.3x2.5, not {size!r}")
    width, height = (read_positive(side, "a figure's side") for side in sides)
    Limit.INCHES.check(max(width, height))
    if min(width, height) < 1:
        raise InputError("each side of a figure must be at least 1 inch")
    return float(width), float(height)


def _resize(figure: Figure, size: tuple[float, float]) -> None:
    """The text shrinks with it, as far as it stays legible."""
    scale = min(1, *(new / old for new, old in zip(size, figure.get_size_inches(), strict=True)))
    figure.draw_without_rendering()  # Makes the labels of the ticks.
    for text in figure.findobj(Text):
        text.set_fontsize(max(_LEAST_POINTS, scale * float(text.get_fontsize())))
    figure.set_size_inches(size)


@one_thread_at_a_time
def save_figure(figure: Figure, path: FilePath, size: str | Sequence[Number] | None = None) -> str | None:
    """Writes a figure, and gives a note if the font lacks some of its characters.

    Args:
        figure: A matplotlib figure.
        path: Ends in .pdf, .png or .svg.
        size: The width and height in inches, which the figure then keeps.

    Returns:
        The note, or None.

    Raises:
        InputError: The file cannot be written, or its name gives no known format.

    >>> import bordatheory as bt
    >>> bt.save_figure(bt.gap_figure(bt.gaps(n="7:12", m=2, k=3)), "gap.pdf")
    """
    suffix = check_figure_path(path).suffix.lower()
    if inches := read_size(size):
        _resize(figure, inches)
    style = matplotlib.rc_context({"svg.hashsalt": "bordatheory", "pdf.fonttype": 42})
    with style, replacing(path) as draft, warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", _MISSING_GLYPH)
        warnings.filterwarnings("always", _NO_ROOM)
        figure.savefig(draft, format=suffix[1:], dpi=150, metadata=_UNDATED[suffix])
        if size and any(str(found.message).startswith(_NO_ROOM) for found in caught):
            raise InputError(f"the figure's panels and legend do not fit into {size} inches")
    others = [found for found in caught if not str(found.message).startswith(_MISSING_GLYPH)]
    for found in others:
        warnings.warn(found.message, stacklevel=2)
    if len(others) == len(caught):
        return None
    return f"The font lacks some characters, which {path} shows as boxes. The table has the full names."
