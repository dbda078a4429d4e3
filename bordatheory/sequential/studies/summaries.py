"""Intervals that the studies share."""

import math
from collections.abc import Sequence

from bordatheory.output.table import Row
from bordatheory.sequential.trials import SortRow

MIN_TRIALS = 3

_NORMAL_975 = 1.96


class MeanRatio(Row):
    """A ratio of means, with its interval."""

    ratio: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.ratio:.3f} ({self.low:.3f} to {self.high:.3f})"


def geometric_mean(cells: Sequence[SortRow], yardsticks: Sequence[int | SortRow]) -> MeanRatio:
    """Of each cell's mean over its yardstick, with a 95% interval by the delta method.

    Different cells are independent. A measured yardstick shares its cell's random stream, so their relative
    errors are added, which is safe whatever their correlation.
    """
    logs, variance = [], 0.0
    for cell, yardstick in zip(cells, yardsticks, strict=True):
        size, error = (yardstick, 0.0) if isinstance(yardstick, int) else _mean_and_error(yardstick)
        mean, own_error = _mean_and_error(cell)
        logs.append(math.log(mean / size))
        variance += (own_error + error) ** 2
    centre, margin = math.fsum(logs) / len(logs), _NORMAL_975 * math.sqrt(variance) / len(logs)
    ratio, low, high = (round(math.exp(centre + side * margin), 3) for side in (0, -1, 1))
    return MeanRatio(ratio=ratio, low=low, high=high)


def _mean_and_error(cell: SortRow) -> tuple[float, float]:
    return cell.mean_comparisons, (cell.standard_error or 0.0) / cell.mean_comparisons


def whole_interval(cell: SortRow) -> tuple[int, int, int]:
    """The mean and its interval in whole comparisons, rounded outwards."""
    mean = cell.mean_comparisons
    low = mean if cell.mean_low is None else cell.mean_low
    return round(mean), math.floor(low), math.ceil(cell.mean_high or mean)
