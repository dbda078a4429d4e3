"""The experiments behind the paper's Figs 4 to 7, with our centred count added."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import Any, Unpack

from bordatheory.errors import InputError
from bordatheory.model.design import Design, read_design
from bordatheory.model.estimator import Estimator
from bordatheory.model.ranking_models import PlackettLuce, RankingModel
from bordatheory.model.scoring import scoring_vector
from bordatheory.model.setting import Setting
from bordatheory.numerics.randomness import STREAM_FACTS
from bordatheory.numerics.reading import Number, Numbers, read_integer, read_numbers
from bordatheory.output.cells import to_text
from bordatheory.output.files import FilePath
from bordatheory.output.layout import Layout
from bordatheory.output.table import Table
from bordatheory.reading.entry import ReadingOptions, check_keywords
from bordatheory.reading.rankings import Rankings
from bordatheory.simulation.error_rates import RATE_KEYS, measured
from bordatheory.simulation.example import example_rankings
from bordatheory.simulation.file_models import file_model
from bordatheory.simulation.samplers import check_size
from bordatheory.simulation.scenarios import Protocol, ScenarioRow, read_scenarios
from bordatheory.simulation.trials import (
    COUNTING_METHODS,
    FIGURE_METHODS,
    Entrant,
    ErrorCounts,
    FreshNoise,
    OneModel,
    Source,
    run_trials,
)
from bordatheory.work.parallel import parallel_map

FIGURES = (4, 5, 6, 7)
QUICK_TRIALS = 2000
FULL_TRIALS = 100_000
EXCESS_KEYS = ("excess", "excess_low", "excess_high")

# Section V-B. The paper leaves k and the grid of p unstated.
SYNTHETIC = Setting(n=10, m=4, k=3, p="0.8", r=50)
WEIGHTS = {
    "15 + i": [Fraction(15 + i) for i in range(1, 11)],
    "1.1^i": [Fraction(11, 10) ** i for i in range(1, 11)],
}
SIGMA = Fraction(1, 40)
RATES = tuple(Fraction(tenths, 10) for tenths in range(1, 11))
EQ_41 = ("top-1", "top-2", "top-3", "hyperbolic", "dowdall", "linear", "linear-positive", "quadratic")

# Section V-C. The paper leaves the batch sizes unstated.
FILE_M = 7
BATCHES = (25, 50, 100, 200, 400, 800)


class ExperimentRow(ScenarioRow):
    """One estimator's error at one point of a figure."""

    figure: int
    panel: str | None
    r: int | None
    rankings: int | None
    errors: int
    error_rate: float
    ci_low: float
    ci_high: float
    excess: float | None
    """The error rate minus spectral-mle's on the same studies; in Fig 4, minus that with the linear β."""
    excess_low: float | None
    excess_high: float | None


@dataclass(frozen=True)
class Condition:
    """One point of a figure's horizontal axis."""

    label: str
    model: RankingModel
    setting: Setting
    design: Design
    noisy: bool = False
    figure: int = 0
    panel: str | None = None

    def source(self) -> Source:
        """Where its trials come from."""
        setting, design = self.setting, self.design
        if self.noisy and isinstance(self.model, PlackettLuce):
            return FreshNoise(self.model, SIGMA, design, setting.k, setting.beta)
        return OneModel(self.model, design, setting.k, setting.beta)


def synthetic(weights: str, setting: Setting, noisy: bool = False) -> Condition:
    """The paper's Plackett-Luce model with these weights, in this setting."""
    label = f"Plackett-Luce, w = {weights}" + (f", noise σ = {to_text(SIGMA)}" if noisy else "")
    return Condition(label, PlackettLuce(WEIGHTS[weights], setting.m), setting, read_design(setting), noisy)


def _excess(counts: ErrorCounts, entrant: Entrant, rival: Entrant, confidence: Number) -> dict[str, Any]:
    if entrant == rival:
        return dict.fromkeys(EXCESS_KEYS)
    excess = (counts.errors(entrant) - counts.errors(rival)) / counts.trials
    return dict(zip(EXCESS_KEYS, (excess, *counts.excess(entrant, rival, confidence)), strict=True))


def _rows(protocol: Protocol, condition: Condition) -> list[ExperimentRow]:
    setting, by_scoring = condition.setting, condition.figure == 4
    rules, methods = (EQ_41, COUNTING_METHODS) if by_scoring else (["linear"], FIGURE_METHODS)
    names = {Entrant(method, scoring_vector(rule, setting.m)): rule for rule in rules for method in methods}
    counts = run_trials(condition.source(), list(names), protocol.trials, protocol.seed, jobs=protocol.jobs)
    inputs = {**setting.inputs, **protocol.inputs, **condition.design.inputs, "model": condition.label}
    del inputs["beta"]

    def row(entrant: Entrant) -> ExperimentRow:
        rival = Entrant(entrant.estimator if by_scoring else Estimator.SPECTRAL_MLE, setting.beta)
        return ExperimentRow(
            **inputs,
            beta=names[entrant],
            method=entrant.estimator,
            tolerance=0,
            figure=condition.figure,
            panel=condition.panel,
            **measured(counts, entrant, protocol.confidence),
            **_excess(counts, entrant, rival, protocol.confidence),
        )

    return list(map(row, names))


def _synthetic_conditions(figure: int, k: Number) -> Iterator[Condition]:
    setting, (first, second) = SYNTHETIC.with_changes(k=k), WEIGHTS
    if figure == 4:
        yield replace(synthetic(first, setting), figure=4)
        return
    for panel in "ab":
        for p in RATES:
            condition = synthetic(first if figure == 5 else second, setting.with_changes(p=p), panel == "b")
            yield replace(condition, figure=figure, panel=panel)


def _file_conditions(
    source: FilePath | Rankings | None, m: Number | None, k: Number, batches: Numbers, reading: dict[str, Any]
) -> tuple[list[Condition], list[str]]:
    choice = file_model(
        example_rankings() if source is None else source, FILE_M, must_be_complete=True, **reading
    )
    n = int(read_numbers(choice.n, "n")[0])
    size = read_integer(min(FILE_M, max(2, n - 1)) if m is None else m, "m")
    choice = replace(choice, m=size, label="our made-up example" if source is None else choice.label)
    scenarios, notes = read_scenarios(choice, k, {"rankings": batches}, "linear", 0, FIGURE_METHODS)
    for scenario in scenarios:
        check_size(scenario.design)
    return [Condition(s.label, s.model, s.setting, s.design, figure=7) for s in scenarios], notes


def _assumptions(figures: Sequence[int], rows: Sequence[ExperimentRow], own_example: bool) -> Iterator[str]:
    if min(figures) < 7:
        yield f"The paper does not state k for Figs 4 to 6; here k = {rows[0].k}."
    if max(figures) > 4:
        yield "Its β⁽¹⁾ is read as the linear one. excess is the error rate minus that of spectral-mle."
    if 4 in figures:
        yield "In Fig 4, excess is the error rate minus that with the linear β."
    if {5, 6} & set(figures):
        yield "In panel b, every trial draws new noise, and is judged against its own associated scores."
    if 7 in figures and own_example:
        yield (
            "Fig 7 is not the sushi data: it uses 5,000 made-up rankings from three groups of different taste,"
            " which no Plackett-Luce model gives. It says nothing about the paper's sushi claim."
        )
    elif 7 in figures:
        yield f"Fig 7 draws subsets of m = {rows[-1].m} from {rows[-1].model}, with replacement."


def read_figures(figures: Numbers) -> list[int]:
    """The figures' numbers. Raises InputError for any but 4 to 7."""
    numbers = sorted({read_integer(number, "a figure") for number in read_numbers(figures, "a figure")})
    if not set(numbers) <= set(FIGURES):
        raise InputError("the simulated figures are 4, 5, 6 and 7")
    return numbers


def read_protocol(full: bool, trials: Number | None, seed: Number, jobs: int) -> Protocol:
    """How the experiments are run: quickly, in full, or with so many trials."""
    if full and trials is not None:
        raise InputError("give full or trials, not both: each sets the number of trials")
    count = (FULL_TRIALS if full else QUICK_TRIALS) if trials is None else trials
    return Protocol.read(FIGURE_METHODS, count, seed, "0.95", jobs)


def experiments(
    figures: Numbers = FIGURES,
    *,
    full: bool = False,
    trials: Number | None = None,
    seed: Number = 0,
    jobs: int = 1,
    k: Number = SYNTHETIC.k,
    rankings: FilePath | Rankings | None = None,
    m: Number | None = None,
    batches: Numbers | None = None,
    unranked: str | None = None,
    **options: Unpack[ReadingOptions],
) -> Table[ExperimentRow]:
    """The numbers of the paper's Figs 4 to 7, which `plot_experiment` draws.

    Args:
        figures: Any of 4, 5, 6 and 7.
        full: Whether to run the paper's 100,000 trials a point.
        trials: The trials a point; 2,000 by default.
        seed: The same seed gives the same result.
        jobs: The worker processes; -1 uses every core.
        k: The size of the top set.
        rankings: For Fig 7, a file of complete rankings; by default made-up ones.
        m: For Fig 7, the items in one ranking.
        batches: For Fig 7, the numbers of rankings to try.
        unranked: As for `rank`.
        options: How to read that file: the keywords of `read_rankings`.

    Returns:
        A row for each estimator at each point of each figure.

    Raises:
        InputError: An argument is out of its range, or past a limit.

    >>> import bordatheory as bt
    >>> len(bt.experiments(4, trials=20))
    24
    """
    numbers, top = read_figures(figures), read_integer(k, "k")
    protocol = read_protocol(full, trials, seed, jobs)
    check_keywords(options)
    reading = {key: value for key, value in {**options, "unranked": unranked}.items() if value is not None}
    if 7 not in numbers and (reading or any(option is not None for option in (rankings, m, batches))):
        raise InputError("rankings, how to read them, m and batches belong to Fig 7, which was not asked for")
    conditions = [each for figure in numbers if figure < 7 for each in _synthetic_conditions(figure, top)]
    notes: list[str] = []
    if 7 in numbers:
        from_file, notes = _file_conditions(
            rankings, m, top, BATCHES if batches is None else batches, reading
        )
        conditions += from_file
    # The workers share the points or, where there is only one, its trials.
    rows_of = partial(_rows, replace(protocol, jobs=1) if conditions[1:] else protocol)
    rows = list(chain.from_iterable(parallel_map(rows_of, conditions, jobs, "points")))
    arrangement = Layout(
        columns=[*RATE_KEYS, "excess"],
        inputs=["figure", "panel", "p", "rankings", "beta", *protocol.inputs, "method"],
        decimals=["p", "confidence"],
    )
    summary = " ".join(_assumptions(numbers, rows, rankings is None))
    return Table(rows, "The experiments of Section V", arrangement, summary, notes, STREAM_FACTS)
