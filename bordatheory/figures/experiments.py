"""Figs 4 to 7, drawn from their rows alone, so that saved JSON can be drawn again."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bordatheory.errors import InputError
from bordatheory.figures.canvas import COLOURS, MARKERS, is_drawn_like_ours, new_figure, save_figure
from bordatheory.numerics.reading import Number, read_integer
from bordatheory.output.files import write_text
from bordatheory.output.folders import Authorship, ResultFolder, content_of
from bordatheory.output.formats import as_csv
from bordatheory.output.layout import by_key
from bordatheory.simulation.error_rates import RATE_KEYS
from bordatheory.simulation.experiments import (
    EXCESS_KEYS,
    FULL_TRIALS,
    QUICK_TRIALS,
    SYNTHETIC,
    ExperimentRow,
)
from bordatheory.simulation.scenarios import Protocol
from bordatheory.work.shared_state import one_thread_at_a_time

Rows = Sequence[Mapping[str, Any]]

_PICTURES = (".png", ".pdf")
_NAMES = {
    "borda": "Borda",
    "normalised": "normalised Borda",
    "centred": "centred count (ours)",
    "spectral-mle": "spectral MLE",
}


def _series(rows: Rows, keys: Sequence[str]) -> Iterable[tuple[int, str, Rows, Any, Any]]:
    """For each method with such values: its number, name, rows, values and error bars."""
    for index, (method, name) in enumerate(_NAMES.items()):
        if own := [row for row in rows if row["method"] == method and row[keys[0]] is not None]:
            value, low, high = np.array([[row[key] for row in own] for key in keys], float)
            yield index, name, own, value, np.maximum([value - low, high - value], 0)


def _curves(panel: Axes, rows: Rows, axis: str, keys: Sequence[str]) -> None:
    for index, name, own, values, bars in _series(rows, keys):
        style: dict[str, Any] = {"color": COLOURS[index], "marker": MARKERS[index], "markerfacecolor": "none"}
        positions = [float(Fraction(row[axis])) for row in own]
        panel.errorbar(positions, values, bars, label=name, markersize=4, linewidth=1.2, capsize=2, **style)


def _rates_and_excess(rates: Axes, excess: Axes, rows: Rows, axis: str, axis_label: str) -> None:
    _curves(rates, rows, axis, RATE_KEYS)
    _curves(excess, rows, axis, EXCESS_KEYS)
    excess.axhline(0, color=COLOURS[3], linewidth=1.2)
    rates.set(xlabel=axis_label, ylabel="error rate", ylim=(0, None))
    excess.set(xlabel=axis_label, ylabel="error rate minus spectral MLE's")


def _by_scoring(rows: Rows) -> Figure:
    figure, (panel,) = new_figure(size=(8.4, 3.8))
    for index, name, own, values, bars in _series(rows, RATE_KEYS):
        positions = np.arange(len(own)) + (index - 1) * 0.27
        panel.bar(positions, values, 0.27, yerr=bars, capsize=2, color=COLOURS[index], label=name)
        panel.set_xticks(range(len(own)), [row["beta"] for row in own])
    panel.set(xlabel="scoring vector β of eq 41", ylabel="error rate", axisbelow=True)
    panel.set_title(f"{rows[0]['model']}, p = {float(Fraction(rows[0]['p'])):g}", fontsize="medium")
    panel.grid(False, axis="x")
    return figure


def _by_rate(rows: Rows) -> Figure:
    figure, panels = new_figure(2, 2, size=(4.6, 3.0))
    panels[1].sharey(panels[0])
    panels[3].sharey(panels[2])
    for column, letter in enumerate("ab"):
        own = [row for row in rows if row["panel"] == letter]
        _rates_and_excess(panels[column], panels[column + 2], own, "p", "observation probability p")
        panels[column].set_title(f"({letter}) {own[0]['model']}", fontsize="medium")
    panels[0].set_ylim(0, 1.05 * max(row["ci_high"] for row in rows))
    return figure


def _by_batch(rows: Rows) -> Figure:
    figure, panels = new_figure(1, 2, size=(4.6, 3.6))
    _rates_and_excess(panels[0], panels[1], rows, "rankings", "batch size")
    sizes = sorted({row["rankings"] for row in rows})
    ticks = sizes[:: -(-len(sizes) // 8)]
    for panel in panels:
        panel.set_xscale("log")
        panel.set_xticks(ticks, map(str, ticks))
        panel.minorticks_off()
    panels[0].set_title(rows[0]["model"], fontsize="medium", parse_math=False, wrap=True)
    return figure


@one_thread_at_a_time
def plot_experiment(rows: Rows, figure: int | None = None) -> Figure:
    """Draws one of the paper's Figs 4 to 7.

    Args:
        rows: The table from `experiments`, or the rows of its JSON.
        figure: Which one, if the rows hold several.

    Returns:
        A matplotlib figure, for `save_figure`.

    Raises:
        InputError: The rows hold no such figure.

    >>> import bordatheory as bt
    >>> bt.plot_experiment(bt.experiments(4, trials=20)).axes[0].get_ylabel()
    'error rate'
    """
    own = [row for row in rows if figure in (None, row["figure"])]
    if len({row["figure"] for row in own}) != 1:
        raise InputError("name one of the figures that the rows hold")
    first = own[0]
    drawn = {4: _by_scoring, 5: _by_rate, 6: _by_rate, 7: _by_batch}[first["figure"]](own)
    sizes = ", ".join(f"{key} = {first[key]}" for key in "nmkr" if first[key] is not None)
    drawn.suptitle(
        f"Fig {first['figure']} rebuilt: {sizes}; {first['trials']:,} trials a point, seed {first['seed']},"
        f" {float(Fraction(first['confidence'])):.0%} intervals",
        fontsize="medium",
    )
    drawn.legend(
        *drawn.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False
    )
    return drawn


class ExperimentFiles:
    """Each figure as PNG and PDF, with its numbers as CSV. Making one refuses a folder in which a file would be lost.

    A name says how the figure was run, so that a quick run never replaces a full one.
    """

    def __init__(
        self, folder: Path, figures: Sequence[int], protocol: Protocol, k: Number, data_name: str
    ) -> None:
        words = [
            {QUICK_TRIALS: "quick", FULL_TRIALS: "full"}.get(protocol.trials, f"{protocol.trials}-trials")
        ]
        if (top := read_integer(k, "k")) != SYNTHETIC.k:
            words.append(f"k{top}")
        if protocol.seed:
            words.append(f"seed{protocol.seed}")
        self._stems = {
            number: "-".join([f"fig-{number}", *([data_name] if data_name and number == 7 else []), *words])
            for number in figures
        }
        names = [stem + suffix for stem in self._stems.values() for suffix in (".csv", *_PICTURES)]
        self._folder = ResultFolder(folder, names, _recognise)
        self._folder.check()

    def save(self, rows: Rows) -> list[str]:
        """Writes the files, and gives notes on them."""
        with TemporaryDirectory() as scratch:
            for number, stem in self._stems.items():
                own = [row for row in rows if row["figure"] == number]
                write_text(Path(scratch, f"{stem}.csv"), as_csv(by_key(own)))
                for suffix in _PICTURES:
                    save_figure(plot_experiment(own), Path(scratch, stem + suffix))
            notes = self._folder.publish(Path(scratch))
        return [
            *notes,
            *(f"Wrote {self._folder.path / stem}.png, .pdf and .csv" for stem in self._stems.values()),
        ]


def _recognise(folder: Path, name: str) -> Authorship:
    """A version that kept no manifest left a CSV file with our keys, and its pictures beside it."""
    file = folder / name
    keys = (
        content_of(file.with_suffix(".csv")).partition(b"\n")[0].decode(errors="replace").strip().split(",")
    )
    is_likely = keys == list(ExperimentRow.__dataclass_fields__) and (
        file.suffix == ".csv" or is_drawn_like_ours(file)
    )
    return Authorship.LIKELY_OURS if is_likely else Authorship.NOT_OURS
