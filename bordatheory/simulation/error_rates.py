"""Simulated error rates, beside the bounds that apply."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from bordatheory.model.ranking_models import RankingModel
from bordatheory.model.scoring import Scoring
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.numerics.randomness import STREAM_FACTS
from bordatheory.numerics.reading import Number, Numbers
from bordatheory.output.files import FilePath
from bordatheory.output.layout import Layout
from bordatheory.output.table import Table
from bordatheory.simulation.choices import ModelChoice, as_choice
from bordatheory.simulation.samplers import check_size
from bordatheory.simulation.saving import check_savable, save_study
from bordatheory.simulation.scenarios import Protocol, Scenario, ScenarioRow, read_scenarios
from bordatheory.simulation.theory import paper_upper, sharp_upper, true_alpha
from bordatheory.simulation.trials import COUNTING_METHODS, Entrant, ErrorCounts
from bordatheory.work.progress import track

DEFAULT_TRIALS = 10_000
RATE_KEYS = ("error_rate", "ci_low", "ci_high")

_MOST_NAMED = 10


class SimulationRow(ScenarioRow):
    """One estimator's errors in one scenario, beside the bounds that apply."""

    r: int | None
    rankings: int | None
    errors: int
    error_rate: float
    ci_low: float
    ci_high: float
    top: list[str]
    gap: Fraction | Enclosure | None
    alpha: Enclosure | None
    paper_upper: Enclosure | None
    sharp_upper: Enclosure | None


def measured(counts: ErrorCounts, entrant: Entrant, confidence: Number) -> dict[str, Any]:
    """One estimator's count of errors, its rate, and the ends of its interval."""
    errors = counts.errors(entrant)
    rates = (errors / counts.trials, *counts.interval(entrant, confidence))
    return {"errors": errors, **dict(zip(RATE_KEYS, rates, strict=True))}


def _rows(scenario: Scenario, protocol: Protocol) -> list[SimulationRow]:
    counts = scenario.run(protocol)
    return [
        SimulationRow(
            **scenario.inputs,
            **protocol.inputs,
            method=entrant.estimator,
            r=scenario.design.inputs["r"],
            rankings=scenario.design.inputs["rankings"],
            **measured(counts, entrant, protocol.confidence),
            top=scenario.top,
            gap=scenario.truth.gap,
            alpha=true_alpha(scenario),
            paper_upper=paper_upper(scenario, entrant.estimator),
            sharp_upper=sharp_upper(scenario, entrant.estimator),
        )
        for entrant in counts.entrants
    ]


def describe_truth(scenarios: Sequence[Scenario]) -> str:
    """A sentence on the true top k, and on what counts as an error."""
    first, tolerance = scenarios[0], scenarios[0].tolerance
    missed = f"more than {tolerance}" if tolerance else "any"
    same = all(scenario.truth.top == first.truth.top for scenario in scenarios)
    named = f"{first.setting.k}: {', '.join(first.top)}" if same and first.setting.k <= _MOST_NAMED else "k"
    return f"A trial errs if it misses {missed} of the true top {named}."


def _describe_bounds(rows: Sequence[SimulationRow]) -> tuple[list[str], str]:
    """The bound columns that have a value, and what they mean."""
    theorem = 3 if rows[0].tolerance else 1
    meanings = {
        "paper_upper": f"paper_upper is Theorem {theorem}, for borda; from 1 up it says nothing.",
        "sharp_upper": "sharp_upper is our bound for borda and centred, shown where it is below 1.",
    }
    shown = [key for key in meanings if any(row[key] is not None for row in rows)]
    if not shown:
        return [], "No bound below 1 covers these estimators at this gap."
    return shown, " ".join(
        ["The bounds hold for every model with this gap.", *map(meanings.__getitem__, shown)]
    )


def simulate(
    model: RankingModel | ModelChoice,
    k: Numbers,
    p: Numbers | None = None,
    r: Numbers | None = None,
    *,
    rankings: Numbers | None = None,
    beta: Scoring = "linear",
    tolerance: Number = 0,
    method: str | Sequence[str] = COUNTING_METHODS,
    trials: Number = DEFAULT_TRIALS,
    seed: Number = 0,
    confidence: Number = "0.95",
    jobs: int = 1,
    save_rankings: FilePath | None = None,
) -> Table[SimulationRow]:
    """How often each method misses the model's top k. All methods see the same studies.

    Args:
        model: The ranking model.
        k: The size of the top set.
        p, r: Each subset is ranked in r rounds, and each ranking is observed with probability p.
        rankings: This many rankings of random subsets, in place of `p` and `r`.
        beta: A scoring rule by name, or the points of each place.
        tolerance: How many of the top k may be missed.
        method: Any of borda, normalised, centred, mean and spectral-mle, or all.
        trials: How many studies to simulate.
        seed: The same seed gives the same result.
        confidence: The level of each interval.
        jobs: The worker processes; -1 uses every core.
        save_rankings: A .csv, .soi or .soc file for one more study.

    Returns:
        A row for each method and setting, with an exact interval for its error.

    Raises:
        InputError: An argument is out of its range, or the model has no single top k.

    >>> import bordatheory as bt
    >>> bt.simulate(bt.PlackettLuce([9, 1, 1], m=2), k=1, r=30, method="borda", trials=100)[0].errors
    0
    """
    choice, protocol = as_choice(model), Protocol.read(method, trials, seed, confidence, jobs)
    sizes = {"p": p, "r": r, "rankings": rankings}
    scenarios, notes = read_scenarios(choice, k, sizes, beta, tolerance, protocol.methods)
    for scenario in scenarios:
        check_size(scenario.design)
    if save_rankings is not None:
        check_savable(scenarios, save_rankings)
    rows = [row for scenario in track(scenarios, "designs") for row in _rows(scenario, protocol)]
    if save_rankings is not None:
        notes.append(save_study(scenarios[0], protocol.seed, save_rankings))
    bounds, meaning = _describe_bounds(rows)
    inputs = ["n", "m", "k", "p", "r", "rankings", "beta", "gap", "alpha", *protocol.inputs]
    layout = Layout(
        columns=[*RATE_KEYS, *bounds], inputs=[*inputs, "method"], decimals=["p", "gap", "confidence"]
    )
    summary = f"{describe_truth(scenarios)} {meaning}"
    return Table(rows, f"Simulated errors on {choice.label}", layout, summary, notes, STREAM_FACTS)
