"""The size of study that one model needs, found by simulation."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from bordatheory.errors import InputError
from bordatheory.limits import Limit
from bordatheory.model.estimator import Estimator
from bordatheory.model.ranking_models import RankingModel
from bordatheory.model.scoring import Scorings
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.numerics.intervals import binomial_interval
from bordatheory.numerics.randomness import STREAM_FACTS
from bordatheory.numerics.reading import Number, Numbers, read_level
from bordatheory.numerics.searches import least_integer
from bordatheory.output.cells import to_text
from bordatheory.output.layout import Layout
from bordatheory.output.table import Table
from bordatheory.simulation.best_rule import CentreRow, Counts, centre_columns, centre_keys, gain_keys
from bordatheory.simulation.choices import ModelChoice, as_choice
from bordatheory.simulation.error_rates import DEFAULT_TRIALS, RATE_KEYS, describe_truth, measured
from bordatheory.simulation.samplers import check_size
from bordatheory.simulation.scenarios import Protocol, Scenario, ScenarioRow, describe_rules
from bordatheory.simulation.size_search import search_size
from bordatheory.simulation.theory import least_gap, worst_case_size
from bordatheory.work.progress import track

_ERRORS_EXPECTED = 20
_CONFIRMATIONS = 8
_TRIALS_IN_A_SEARCH = 3_000
# A size is confirmed a little above its estimate, since a second attempt would cost as much again.
_MARGIN = 0.05
# Bernstein's inequality needs 4·log(pairs/error)/gap² showings for Borda. The search gives up at this many.
_PATIENCE = 16


class SampleSizeRow(ScenarioRow):
    """The size that one estimator needs, with its error rate on fresh trials."""

    error: Fraction
    rounds: int | None
    rankings: int | None
    worst_case: int | None
    errors: int | None
    error_rate: float | None
    ci_low: float | None
    ci_high: float | None
    top: list[str]
    gap: Fraction | Enclosure | None


class CentredSampleSizeRow(CentreRow, SampleSizeRow):
    """The same, where a centre was given or tuned."""


def _search_range(scenario: Scenario, error: Fraction) -> tuple[int, int]:
    """A first size to try, from the normal approximation, and the last. The scenario has size 1."""
    n, k = scenario.setting.n, scenario.setting.k
    gap, width = least_gap(scenario), 1 - scenario.setting.beta[-1]
    if gap is None:
        return 1, Limit.STUDY_SIZE.most
    unit = 1 / (scenario.design.exposure * gap**2)
    first = unit * width**2 * Fraction(-math.log(error)) / 4
    last = unit * _PATIENCE * Fraction(math.log(k * (n - k) / error))
    return math.ceil(first), min(math.ceil(last), Limit.STUDY_SIZE.most)


def _passing_rate(protocol: Protocol, error: Fraction) -> float:
    """The highest measured rate whose interval lies below `error`."""

    def fails(errors: int) -> bool:
        return binomial_interval(errors, protocol.trials, protocol.confidence)[1] > error

    least_failing = least_integer(fails, 0, protocol.trials)
    if not least_failing:
        raise InputError(
            f"{protocol.trials:,} trials cannot show this error at this confidence; ask for more"
        )
    return (least_failing - 1) / protocol.trials


def _search(scenario: Scenario, protocol: Protocol, error: Fraction) -> tuple[int, dict[str, Any]] | None:
    """A size and its error rate, on fresh trials that the choice of size cannot have flattered."""

    def errors(size: int, trials: int, stream: int) -> int:
        counts = scenario.resized(size).run(
            replace(protocol, trials=trials), series=1 + _CONFIRMATIONS + stream
        )
        return counts.errors(counts.entrants[0])

    trials = max(protocol.trials * 3 // 10, min(protocol.trials, _TRIALS_IN_A_SEARCH), _least_trials(error))
    rate = max(_passing_rate(protocol, error), 1 / protocol.trials)
    if not (found := search_size(errors, rate, *_search_range(scenario, error), trials)):
        return None
    size = math.ceil(found.size * (1 + min(1.5 * found.relative_error, _MARGIN)))
    for attempt in range(_CONFIRMATIONS):
        size = math.ceil(size * (1 + _MARGIN * attempt))
        counts = scenario.resized(size).run(protocol, series=1 + attempt)
        # Each attempt takes half of the remaining risk, so all together take at most 1 − confidence.
        result = measured(counts, counts.entrants[0], 1 - (1 - protocol.confidence) / 2**attempt)
        if result["ci_high"] <= error:
            return size, result
    return None


def _least_trials(error: Fraction) -> int:
    return math.ceil(_ERRORS_EXPECTED / error)


def _row(scenario: Scenario, method: Estimator, protocol: Protocol, error: Fraction) -> SampleSizeRow:
    found = _search(scenario, replace(protocol, methods=[method]), error)
    size, result = found or (None, dict.fromkeys(["errors", *RATE_KEYS]))
    result |= {"rounds": None, "rankings": None, scenario.design.unit: size}
    return SampleSizeRow(
        **scenario.inputs,
        **protocol.inputs,
        method=method,
        error=error,
        worst_case=worst_case_size(scenario, method, error),
        **result,
        top=scenario.top,
        gap=scenario.truth.gap,
    )


def _rows(
    scenario: Scenario, method: Estimator, protocol: Protocol, error: Fraction, asked: Counts
) -> list[SampleSizeRow]:
    usual, unit = _row(scenario, method, protocol, error), scenario.design.unit
    if not asked.has_centre:
        return [usual]
    rows: list[SampleSizeRow] = [CentredSampleSizeRow(**usual, **centre_keys(scenario, method))]
    if tuned := asked.tuned(scenario, protocol.seed, error):
        found, keys = _row(tuned, method, protocol, error), centre_keys(tuned, method)
        if size := found[unit] or usual[unit]:
            # No search has seen series 0.
            keys |= gain_keys(scenario.resized(size).run(protocol, rival=tuned), protocol.confidence)
            rows.append(CentredSampleSizeRow(**found, **keys))
    return rows


def sample_size(
    model: RankingModel | ModelChoice,
    k: Numbers,
    error: Number,
    p: Numbers | None = None,
    *,
    beta: Scorings = "linear",
    centre: Number | None = None,
    tolerance: Number = 0,
    method: str | Sequence[str] | None = None,
    trials: Number | None = None,
    seed: Number = 0,
    confidence: Number = "0.95",
    jobs: int = 1,
) -> Table[SampleSizeRow]:
    """Finds by simulation the size of study that brings one model's error down to `error`.

    `worst_case` is the size that is proved to suffice for every model with the same gap.

    Args:
        model: The ranking model.
        k: The size of the top set.
        error: The error probability to reach.
        p: Finds rounds at this rate, in place of rankings of random subsets.
        beta: A scoring rule by name, or the points of each place; or a list of rules. `best` tunes the rule and
            centre, or from a pilot the centre alone, and sets the result beside the linear rule. `best-rule`
            tunes both from a pilot too.
        centre: What the centred count takes off each score, or `best`; the midpoint by default.
        tolerance: How many of the top k may be missed.
        method: Any of borda, normalised, centred, mean and spectral-mle, or all; the first three by default.
        trials: How many studies to simulate.
        seed: The same seed gives the same result.
        confidence: The chance that the error at the size returned is at most `error`.
        jobs: The worker processes; -1 uses every core.

    Returns:
        A row for each method and setting. Its size is None where the search did not reach the error.

    Raises:
        InputError: An argument is out of its range, or past a limit.

    >>> import bordatheory as bt
    >>> row = bt.sample_size(bt.PlackettLuce([4, 2, 1], m=2), k=1, error=0.1, method="centred", trials=500)[0]
    >>> row.rankings < row.worst_case
    True
    """
    choice, level = as_choice(model), read_level(error, "error")
    count = max(DEFAULT_TRIALS, _least_trials(level)) if trials is None else trials
    asked = Counts.read(beta, centre, method)
    protocol = Protocol.read(asked.methods, count, seed, confidence, jobs)
    if protocol.trials < _least_trials(level):
        raise InputError(
            f"measuring an error of {to_text(level)} needs at least {_least_trials(level):,} trials"
        )
    sizes: dict[str, Numbers | None] = {"rankings": 1} if p is None else {"p": p}
    scenarios, notes = asked.scenarios(choice, k, sizes, tolerance, protocol)
    for scenario in scenarios:
        check_size(scenario.design.resized(_search_range(scenario, level)[0]))
    tasks = [(scenario, name) for scenario in scenarios for name in protocol.methods]
    rows = [row for task in track(tasks, "searches") for row in _rows(*task, protocol, level, asked)]
    unit = scenarios[0].design.unit
    summary = (
        f"{describe_truth(scenarios)} With the {unit} shown, fresh trials put the error on this model at or below"
        f" {to_text(level, as_decimal=True)}. worst_case suffices for every model with the same gap."
    )
    if any(row[unit] is None for row in rows):
        summary += " Where no size is shown, the search ended without reaching that error."
    (on_rules, tops), (centres, gains) = describe_rules(scenarios), centre_columns(rows)
    summary = " ".join([*asked.describe(scenarios, rows), summary, *on_rules])
    layout = Layout(
        columns=[unit, "worst_case", *RATE_KEYS, *gains, *tops],
        inputs=["n", "m", "k", "p", "beta", *centres, "gap", *protocol.inputs, "method"],
        decimals=["p", "gap", "confidence"],
        together=gains,
    )
    return Table(rows, f"Sample size for {choice.label}", layout, summary, notes, STREAM_FACTS)
