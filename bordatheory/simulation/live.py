"""What a live study would cost, in rankings and in waves, if a model were true."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from scipy.special import bdtr

from bordatheory.errors import ImpossibleError, InputError
from bordatheory.limits import Limit
from bordatheory.live.course import Course
from bordatheory.live.terms import DEFAULT_BUDGET, DEFAULT_WAVES, Terms
from bordatheory.model.estimator import Estimator
from bordatheory.model.ranking_models import RankingModel, check_numbers
from bordatheory.model.scoring import Scoring, read_scorings
from bordatheory.model.setting import Setting
from bordatheory.model.sweep import sweep
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.numerics.intervals import binomial_interval
from bordatheory.numerics.randomness import STREAM_FACTS, Random, bulk_stream
from bordatheory.numerics.reading import Number, Numbers, read_integer
from bordatheory.numerics.subsets import Array, inverse
from bordatheory.output.layout import Layout
from bordatheory.output.table import Row, Table
from bordatheory.simulation.best_rule import BEST, BEST_RULE, asks_for
from bordatheory.simulation.choices import ModelChoice, as_choice
from bordatheory.simulation.laws import law_of
from bordatheory.simulation.models import CompleteRankings
from bordatheory.simulation.scenarios import Protocol
from bordatheory.simulation.trials import Stream
from bordatheory.simulation.truth import find_truth, item_scores
from bordatheory.work.parallel import parallel_map
from bordatheory.work.progress import track

DEFAULT_TRIALS = 200

_BATCH = 5
_MEDIAN, _HIGH = Fraction(1, 2), Fraction(9, 10)
_SHARES = [
    f"{ending}_{part}" for ending in ("certain", "wrong", "unfinished") for part in ("rate", "low", "high")
]
# A reader sees the worse end of each interval.
_SHOWN_SHARES = [
    "certain_rate",
    "certain_low",
    "wrong_rate",
    "wrong_high",
    "unfinished_rate",
    "unfinished_high",
]


class LiveRow(Row):
    """What the simulated live studies took, and how they ended. A size that the budget hid is None."""

    model: str
    n: int
    m: int
    k: int
    beta: str
    gap: float | None
    error: Fraction
    margin: Fraction
    per_judge: int
    waves: int
    """As many as were asked for."""
    budget: int
    trials: int
    seed: int
    confidence: Fraction
    rankings: int | None
    """The median."""
    median_low: int | None
    median_high: int | None
    rankings_90: int | None
    """Nine studies in ten end within these."""
    judges: int | None
    judges_90: int | None
    median_waves: int | None
    rankings_low: int | None
    rankings_high: int | None
    """From a pilot: the median at the two ends of an interval for its gap. The higher is None if the gap may be 0."""
    certain_rate: float
    """The share that is certain and right."""
    certain_low: float
    certain_high: float
    wrong_rate: float
    """The share that is certain of a wrong set."""
    wrong_low: float
    wrong_high: float
    unfinished_rate: float
    """The share that runs out of budget."""
    unfinished_low: float
    unfinished_high: float


class Panel:
    """Judges who answer as a model says. Under complete rankings each judge is one voter."""

    def __init__(self, model: RankingModel) -> None:
        self._law = law_of(model)
        self._voters = model if type(model) is CompleteRankings else None

    def answer(self, subsets: Array, per_judge: int, random: Random) -> Array:
        """The place of each member of these sorted subsets. A judge's rows are consecutive."""
        if self._voters is None or per_judge == 1:
            return self._law.draw_places(subsets, random)
        tickets = random.integers(self._voters.voters, size=len(subsets) // per_judge)
        chosen = np.searchsorted(np.cumsum(self._voters.counts), tickets, side="right").repeat(per_judge)
        return inverse(self._voters.positions[chosen[:, None], subsets].argsort(axis=1))


class Ending(NamedTuple):
    """How one study ended."""

    top: list[int] | None
    """The set that is certain, from 0. None if the budget ran out."""
    rankings: int
    waves: int


def run_study(panel: Panel, terms: Terms, budget: int, random: Random) -> Ending:
    """One live study, as `Study` would run it."""
    course = Course(terms)
    while wave := course.next_wave(budget, random):
        # Laws take sorted subsets, and no model heeds the order of showing.
        wave = replace(wave, sheets=np.sort(wave.sheets, axis=1))
        course.take(wave, panel.answer(wave.sheets, terms.per_judge, random))
    return Ending(course.top.tolist() if course.is_certain else None, course.rankings, course.waves)


def _run_batch(panel: Panel, terms: Terms, budget: int, seed: int, trials: range) -> list[Ending]:
    return [run_study(panel, terms, budget, bulk_stream(seed, Stream.STUDIES, trial)) for trial in trials]


@dataclass(frozen=True)
class _Question:
    """A model, the terms of a study of it, and what the study is judged against."""

    model: RankingModel
    terms: Terms
    merits: Sequence[Fraction]
    """The associated scores. Without a margin, just 1 for the true top k and 0 for the rest."""
    gap: float | None

    @classmethod
    def of(cls, model: RankingModel, terms: Terms) -> "_Question":
        if not terms.margin:
            try:
                truth = find_truth(model, terms.beta, terms.k)
            except ImpossibleError as tie:
                raise ImpossibleError(f"{tie}; a live study ends on a tie only if it has a margin") from None
            gap = None if truth.gap is None else float(truth.gap)
            return cls(model, terms, [Fraction(item in truth.top) for item in model.items], gap)
        if (scores := item_scores(model, terms.beta, tuple(model.items))) is None:
            raise InputError("this model's scores are past their limit, so a margin cannot be judged")
        merits = [Fraction(float(score)) if isinstance(score, Enclosure) else score for score in scores]
        check_numbers(merits)
        first_out, last_in = sorted(merits)[-terms.k - 1 :][:2]
        return cls(model, terms, merits, float(last_in - first_out))

    def accepts(self, top: Sequence[int]) -> bool:
        inside = set(top)
        best_outside = max(merit for item, merit in enumerate(self.merits) if item not in inside)
        return min(self.merits[item] for item in inside) > best_outside - self.terms.margin


def median_ranks(trials: int, confidence: Fraction) -> tuple[int, int]:
    """The order statistics, from 1, that enclose a median. 0 and `trials` + 1 stand for no end."""
    low = int(np.searchsorted(bdtr(np.arange(trials), trials, 0.5), float(1 - confidence) / 2, side="right"))
    return low, trials + 1 - low


def _pilot_range(question: _Question, protocol: Protocol, size: int | None) -> tuple[int | None, int | None]:
    """A size goes about as the inverse square of the gap plus the margin."""
    pilot, terms = question.model.pilot, question.terms
    if pilot is None or size is None or question.gap is None:
        return None, None
    top = sorted(range(terms.n), key=question.merits.__getitem__)[-terms.k :]
    rule = terms.beta_label if (pilot.rankings.lengths == terms.m).all() else "linear"
    lead, error = pilot.lead(top, rule, bulk_stream(protocol.seed, Stream.PILOT))
    lead, margin = lead if lead > 0 else question.gap, float(terms.margin)
    reach = NormalDist().inv_cdf(float(1 + protocol.confidence) / 2) * error
    low, high = (
        math.ceil(size * ((lead + margin) / (gap + margin)) ** 2) if gap + margin else None
        for gap in (lead + reach, max(lead - reach, 0))
    )
    return low, high


def _row(label: str, question: _Question, budget: int, protocol: Protocol) -> LiveRow:
    terms, trials = question.terms, protocol.trials
    work = partial(_run_batch, Panel(question.model), terms, budget, protocol.seed)
    batches = [range(trials)[first : first + _BATCH] for first in range(0, trials, _BATCH)]
    endings = [ending for batch in parallel_map(work, batches, protocol.jobs, "studies") for ending in batch]
    # An unfinished study would have taken more than any that finished.
    sizes = sorted(ending.rankings for ending in endings if ending.top)
    waves = sorted(ending.waves for ending in endings if ending.top)

    def at(values: list[int], rank: Fraction | int) -> int | None:
        return values[math.ceil(rank) - 1] if 0 < rank <= len(values) else None

    median, high = at(sizes, _MEDIAN * trials), at(sizes, _HIGH * trials)
    median_low, median_high = (at(sizes, rank) for rank in median_ranks(trials, protocol.confidence))
    rankings_low, rankings_high = _pilot_range(question, protocol, median)
    right = sum(question.accepts(ending.top) for ending in endings if ending.top)
    shares = [
        value
        for count in (right, len(sizes) - right, trials - len(sizes))
        for value in (count / trials, *binomial_interval(count, trials, protocol.confidence))
    ]
    values: dict[str, Any] = {
        **{key: getattr(terms, key) for key in ("n", "m", "k", "error", "margin", "per_judge", "waves")},
        **protocol.inputs,
        **dict(zip(_SHARES, shares, strict=True)),
    }
    return LiveRow(
        **values,
        model=label,
        beta=terms.beta_label,
        gap=question.gap,
        budget=budget,
        rankings=median,
        median_low=median_low,
        median_high=median_high,
        rankings_90=high,
        judges=median and median // terms.per_judge,
        judges_90=high and high // terms.per_judge,
        median_waves=at(waves, _MEDIAN * trials),
        rankings_low=rankings_low,
        rankings_high=rankings_high,
    )


def _summary(rows: Sequence[LiveRow], model: RankingModel) -> str:
    sentences = [
        "Half of the live studies end within the rankings shown, and nine in ten within rankings_90. "
        "certain_rate is the share that is certain and right."
    ]
    if any(row.rankings_90 is None for row in rows):
        sentences.append("A size is left out where too many studies ran out of budget.")
    if any(row.per_judge > 1 for row in rows):
        sentences.append(
            "Each judge answers all their sheets from one of the complete rankings."
            if type(model) is CompleteRankings
            else "A judge's answers are taken as independent. That flatters: judges who keep to their own "
            "taste need more rankings."
        )
    if any(row.rankings_low for row in rows):
        sentences.append(
            "The pilot's gap is uncertain, so the true median may be anywhere from rankings_low to rankings_high."
        )
    elif model.pilot:
        sentences.append("The pilot's gap is uncertain, and so are these figures.")
    if any(row.rankings_low and not row.rankings_high for row in rows):
        sentences.append(
            "Where no upper end is shown, the pilot does not rule out a tie, which only a margin ends."
        )
    return " ".join(sentences)


def simulate_live(
    model: RankingModel | ModelChoice,
    k: Numbers,
    error: Number = "0.05",
    margin: Numbers = 0,
    *,
    waves: Numbers = DEFAULT_WAVES,
    per_judge: Numbers = 1,
    budget: Number = DEFAULT_BUDGET,
    beta: Scoring = "linear",
    trials: Number = DEFAULT_TRIALS,
    seed: Number = 0,
    confidence: Number = "0.95",
    jobs: int = 1,
) -> Table[LiveRow]:
    """Finds by simulation how many rankings, judges and waves a `Study` would take.

    Args:
        model: The ranking model: a guess, or one from `pilot_model`.
        k: The size of the top set.
        error: The allowed chance that a wrong set is called certain.
        margin: A set will do if no other item's mean score is this much above a member's. It lets a tie end.
        waves: About how many waves to take. A list shows the price of fewer.
        per_judge: The sheets that one judge answers. Only under complete rankings do they depend on each other.
        budget: The most sheets that a study asks for.
        beta: A scoring rule by name, or the points of each place.
        trials: How many studies to simulate for each row.
        seed: The same seed gives the same result.
        confidence: The level of each interval.
        jobs: The worker processes; -1 uses every core.

    Returns:
        A row for each setting. From a pilot, `rankings_low` and `rankings_high` give a range.

    Raises:
        InputError: An argument is out of its range, or the model has a tie at the cut and there is no margin.

    >>> import bordatheory as bt
    >>> 20 < bt.simulate_live(bt.PlackettLuce([3, 1], m=2), k=1, trials=20).rankings < 200
    True
    """
    if asks_for(beta, BEST, BEST_RULE) or len(rules := read_scorings(beta)) > 1:
        raise InputError("a live study has one scoring rule; give it by name, or by its points")
    choice, protocol = as_choice(model), Protocol.read(Estimator.MEAN, trials, seed, confidence, jobs)
    sheets = read_integer(budget, "budget", minimum=1)
    Limit.STUDY_SIZE.check(sheets)

    def ask(setting: Setting, **asked: Fraction) -> _Question:
        terms = Terms.read(setting.n, setting.m, setting.k, error, beta=rules[0], **asked)
        return _Question.of(choice.build(setting), terms)

    axes = {"n": choice.n, "m": choice.m, "k": k, "margin": margin, "per_judge": per_judge, "waves": waves}
    questions, notes = sweep(ask, rules[0], axes, lambda settings: Limit.SCENARIOS.check(len(settings)))
    rows = [_row(choice.label, question, sheets, protocol) for question in track(questions, "settings")]
    judges = ["judges", "judges_90"] if any(row.per_judge > 1 for row in rows) else []
    ends = ["rankings_low", "rankings_high"] if any(row.rankings_low for row in rows) else []
    layout = Layout(
        columns=[
            "rankings",
            "median_low",
            "median_high",
            "rankings_90",
            *judges,
            "median_waves",
            *ends,
            *_SHOWN_SHARES,
        ],
        inputs=[
            "n",
            "m",
            "k",
            "beta",
            "gap",
            "error",
            "margin",
            "per_judge",
            "waves",
            "budget",
            *protocol.inputs,
        ],
        decimals=["error", "margin", "confidence"],
        together=_SHOWN_SHARES,
    )
    summary = _summary(rows, questions[0].model)
    return Table(
        rows, f"A live study of {choice.label}", layout, summary, [*choice.notes, *notes], STREAM_FACTS
    )
