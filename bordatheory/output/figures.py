"""One look for every figure, and files whose bytes depend on the content alone."""

import warnings
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter

from bordatheory.errors import InputError
from bordatheory.output.files import FilePath, check_writable, replacing

# Okabe and Ito's palette, which stays distinct under colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = "osD^v<>P"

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


def label_plainly(axis: Axis) -> None:
    """On a logarithmic axis, 60 and 200 in place of powers of ten."""
    axis.set_major_formatter(LogFormatter())
    axis.set_minor_formatter(LogFormatter(minor_thresholds=(2, 0.5)))


def check_figure_path(path: FilePath) -> Path:
    target = check_writable(path)
    if target.suffix.lower() not in _UNDATED:
        raise InputError(f"cannot write {path}: a figure's name must end in {', '.join(_UNDATED)}")
    return target


def save_figure(figure: Figure, path: FilePath) -> str | None:
    """Gives a note if the font lacks some of the figure's characters."""
    suffix = check_figure_path(path).suffix.lower()
    style = matplotlib.rc_context({"svg.hashsalt": "bordatheory", "pdf.fonttype": 42})
    with style, replacing(path) as draft, warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", _MISSING_GLYPH)
        figure.savefig(draft, format=suffix[1:], dpi=150, metadata=_UNDATED[suffix])
    others = [found for found in caught if not str(found.message).startswith(_MISSING_GLYPH)]
    for found in others:
        warnings.warn(found.message, stacklevel=2)
    if len(others) == len(caught):
        return None
    return f"The font lacks some characters, which {path} shows as boxes. The table has the full names."
