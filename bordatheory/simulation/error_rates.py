"""Simulated error rates, beside the bounds that apply."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from bordatheory.model.ranking_models import RankingModel
from bordatheory.model.scoring import Scorings
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.numerics.randomness import STREAM_FACTS
from bordatheory.numerics.reading import Number, Numbers
from bordatheory.output.files import FilePath
from bordatheory.output.layout import Layout
from bordatheory.output.table import Table
from bordatheory.simulation.best_rule import CentreRow, Counts, centre_columns, centre_keys, gain_keys
from bordatheory.simulation.choices import ModelChoice, as_choice
from bordatheory.simulation.samplers import check_size
from bordatheory.simulation.saving import check_savable, save_study
from bordatheory.simulation.scenarios import Protocol, Scenario, ScenarioRow, describe_rules
from bordatheory.simulation.theory import paper_upper, sharp_upper, true_alpha
from bordatheory.simulation.trials import Entrant, ErrorCounts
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


class CentredSimulationRow(CentreRow, SimulationRow):
    """The same, where a centre was given or tuned."""


def measured(counts: ErrorCounts, entrant: Entrant, confidence: Number) -> dict[str, Any]:
    """One estimator's count of errors, its rate, and the ends of its interval."""
    errors = counts.errors(entrant)
    rates = (errors / counts.trials, *counts.interval(entrant, confidence))
    return {"errors": errors, **dict(zip(RATE_KEYS, rates, strict=True))}


def _rows(scenario: Scenario, protocol: Protocol, asked: Counts) -> list[SimulationRow]:
    tuned = asked.tuned(scenario, protocol.seed)
    counts = scenario.run(protocol, rival=tuned)

    def row(own: Scenario, entrant: Entrant) -> SimulationRow:
        keys = {
            **own.inputs,
            **protocol.inputs,
            "method": entrant.estimator,
            "r": own.design.inputs["r"],
            "rankings": own.design.inputs["rankings"],
            **measured(counts, entrant, protocol.confidence),
            "top": own.top,
            "gap": own.truth.gap,
            "alpha": true_alpha(own),
            "paper_upper": paper_upper(own, entrant.estimator),
            "sharp_upper": sharp_upper(own, entrant.estimator),
        }
        if not asked.has_centre:
            return SimulationRow(**keys)
        gain = gain_keys(counts, protocol.confidence) if own is tuned else {}
        return CentredSimulationRow(**keys, **centre_keys(own, entrant.estimator) | gain)

    owners = [scenario, tuned] if tuned else [scenario] * len(counts.entrants)
    return list(map(row, owners, counts.entrants))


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
    beta: Scorings = "linear",
    centre: Number | None = None,
    tolerance: Number = 0,
    method: str | Sequence[str] | None = None,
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
        beta: A scoring rule by name, or the points of each place; or a list of rules. `best` tunes the rule and
            centre, or from a pilot the centre alone, and sets the result beside the linear rule. `best-rule`
            tunes both from a pilot too.
        centre: What the centred count takes off each score, or `best`; the midpoint by default.
        tolerance: How many of the top k may be missed.
        method: Any of borda, normalised, centred, mean and spectral-mle, or all; the first three by default.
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
    asked = Counts.read(beta, centre, method)
    choice, protocol = as_choice(model), Protocol.read(asked.methods, trials, seed, confidence, jobs)
    sizes = {"p": p, "r": r, "rankings": rankings}
    scenarios, notes = asked.scenarios(choice, k, sizes, tolerance, protocol)
    for scenario in scenarios:
        check_size(scenario.design)
    if save_rankings is not None:
        check_savable(scenarios, save_rankings)
    rows = [row for scenario in track(scenarios, "designs") for row in _rows(scenario, protocol, asked)]
    if save_rankings is not None:
        notes.append(save_study(scenarios[0], protocol.seed, save_rankings))
    bounds, meaning = _describe_bounds(rows)
    (on_rules, tops), (centres, gains) = describe_rules(scenarios), centre_columns(rows)
    gaps = [] if gains else ["gap", "alpha"]
    inputs = ["n", "m", "k", "p", "r", "rankings", "beta", *centres, *gaps, *protocol.inputs]
    layout = Layout(
        columns=[*RATE_KEYS, *gains, *bounds, *tops],
        inputs=[*inputs, "method"],
        decimals=["p", "gap", "confidence"],
        together=gains,
    )
    summary = " ".join([*asked.describe(scenarios, rows), describe_truth(scenarios), *on_rules, meaning])
    return Table(rows, f"Simulated errors on {choice.label}", layout, summary, notes, STREAM_FACTS)
