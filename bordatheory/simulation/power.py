"""How many rankings it takes until `rank` calls the top k certain."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from statistics import NormalDist
from typing import Any

import numpy as np

from bordatheory.confidence.judgement import certain_top, judge
from bordatheory.errors import ImpossibleError, InputError
from bordatheory.limits import Limit
from bordatheory.model.estimator import Estimator
from bordatheory.model.ranking_models import RankingModel
from bordatheory.model.scoring import Scorings
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.numerics.intervals import binomial_interval
from bordatheory.numerics.randomness import STREAM_FACTS, Random, bulk_stream
from bordatheory.numerics.reading import Number, Numbers, read_level
from bordatheory.numerics.subsets import Array, all_orders, all_subsets
from bordatheory.output.cells import to_text
from bordatheory.output.layout import Layout
from bordatheory.output.table import Table
from bordatheory.reading.rankings import Rankings, Unranked
from bordatheory.simulation.alias import AliasTable
from bordatheory.simulation.best_rule import BEST, BEST_RULE, asks_for
from bordatheory.simulation.choices import ModelChoice, as_choice
from bordatheory.simulation.laws import law_of
from bordatheory.simulation.pilot import Pilot
from bordatheory.simulation.samplers import OneByOne, draw_counts, is_tabulable
from bordatheory.simulation.scenarios import Protocol, Scenario, ScenarioRow, describe_rules, read_scenarios
from bordatheory.simulation.size_search import search_size
from bordatheory.simulation.theory import least_gap
from bordatheory.simulation.trials import Stream
from bordatheory.simulation.truth import Truth, item_names
from bordatheory.work.parallel import parallel_map
from bordatheory.work.progress import track

DEFAULT_TRIALS = 400

_RARER_OUTCOMES = 4
_BATCH = 25
# So many single rankings cost as much to draw as the count of one order.
_DRAWS_FOR_A_COUNT = 10
# Showings times gap², at which a verdict is typically likely.
_TYPICAL_EXPOSURE = 4


class PowerRow(ScenarioRow):
    """The rankings at which `rank` is certain in the share `power` of studies."""

    power: Fraction
    rankings: int | None
    rankings_low: int | None
    rankings_high: int | None
    """From a pilot: the sizes at the two ends of an interval for its gap. The higher is None if the gap may be 0."""
    certain_rate: float | None
    """Of fresh studies of that size, in which `rank` is certain and right."""
    ci_low: float | None
    ci_high: float | None
    top: list[str]
    gap: Fraction | Enclosure | None


def _drawing(scenario: Scenario) -> Callable[[Random], Rankings]:
    """A function that draws one study of the scenario."""
    model, design, names = scenario.model, scenario.design, tuple(item_names(scenario.model))

    def study(orders: Array, counts: Array) -> Rankings:
        return Rankings(
            names, orders.ravel(), np.zeros(orders.size, bool), np.full(len(orders), model.m), counts
        )

    if scenario.pilot:
        return partial(scenario.pilot.draw, design.size)
    if not is_tabulable(model.n, model.m) or design.size < math.comb(model.n, model.m):
        sampler = OneByOne(law_of(model), design)
        return lambda random: study(sampler.draw(1, random).orders(), np.ones(design.size, np.int64))
    table = law_of(model).table()
    orders = all_subsets(model.n, model.m)[:, all_orders(model.m)].reshape(-1, model.m).astype(np.int16)
    outcomes = AliasTable(table.reshape(1, -1))

    def draw(random: Random) -> Rankings:
        if design.size < _DRAWS_FOR_A_COUNT * table.size:
            counts = np.bincount(outcomes.draw(design.size, random)[0])
        else:
            counts = draw_counts(design, table, 1, random).astype(np.int64).ravel()
        seen = np.flatnonzero(counts)
        return study(orders.take(seen, axis=0), counts[seen])

    return draw


def _count_certain(scenario: Scenario, protocol: Protocol, series: int, trials: range) -> int:
    draw, setting, truth = _drawing(scenario), scenario.setting, {item - 1 for item in scenario.truth.top}
    missing = scenario.pilot.missing if scenario.pilot else Unranked.UNSEEN
    studies = (draw(bulk_stream(protocol.seed, Stream.VERDICTS, series, trial)) for trial in trials)
    tops = (
        certain_top(study, setting.k, 1 - protocol.confidence, setting.beta_label, missing)
        for study in studies
    )
    return sum(set(top) == truth for top in tops)


def _repeating(scenario: Scenario, pilot: Pilot, protocol: Protocol) -> Scenario:
    """The truth is then the pilot's own order."""
    k = scenario.setting.k
    judged = judge(pilot.rankings, k, 1 - protocol.confidence, scenario.setting.beta_label, pilot.missing)
    if judged.balance.obstacles or judged.balance.uneven_opponents or not pilot.fits_sizes:
        raise InputError(
            "this pilot has repeated judges or prompts, which can be simulated only in its own design, and only if "
            "that is even. To plan for independent rankings, pass --unit ranking."
        )
    order, means = judged.evidence.order, [mean or Fraction(0) for mean in judged.evidence.means]
    if judged.tied:
        raise ImpossibleError(f"the pilot has no single top {k}: two items have the same mean score")
    truth = Truth(tuple(item + 1 for item in order[:k]), means[order[k - 1]] - means[order[k]])
    return replace(
        scenario, label=f"the pilot's {len(pilot.rankings):,} rankings, drawn anew", truth=truth, pilot=pilot
    )


def count_certain(scenario: Scenario, protocol: Protocol, series: int) -> int:
    """In how many of the studies `rank` is certain of the true top k."""
    batches = [range(protocol.trials)[first : first + _BATCH] for first in range(0, protocol.trials, _BATCH)]
    work = partial(_count_certain, scenario, protocol, series)
    return sum(parallel_map(work, batches, protocol.jobs, f"studies of {scenario.design.size:,} rankings"))


def _search_range(scenario: Scenario) -> tuple[int, int]:
    """A first size to try, and the last. A first one that is past a limit is refused."""
    design, gap, width = scenario.design, least_gap(scenario), 1 - scenario.setting.beta[-1]
    first = math.ceil(_TYPICAL_EXPOSURE * width**2 / (design.exposure * gap**2)) if gap else 1
    advice = "the gap is too small for a verdict"
    Limit.RANKINGS.check(first, advice)
    if scenario.pilot.rankings.units is None if scenario.pilot else is_tabulable(design.n, design.m):
        return first, Limit.RANKINGS.most
    Limit.LISTED_ENTRIES.check(first * design.m, advice)
    return first, Limit.LISTED_ENTRIES.most // design.m


def _size_range(scenario: Scenario, protocol: Protocol, size: int) -> tuple[int | None, int | None]:
    """The sizes at the ends of a normal interval for the pilot's gap. A size goes as the gap's inverse square."""
    pilot, gap = scenario.model.pilot, least_gap(scenario)
    if pilot is None or gap is None:
        return None, None
    top, random = [item - 1 for item in scenario.truth.top], bulk_stream(protocol.seed, Stream.PILOT)
    has_this_m = (pilot.rankings.lengths == scenario.setting.m).all()
    lead, error = pilot.lead(top, scenario.setting.beta_label if has_this_m else "linear", random)
    share = (
        NormalDist().inv_cdf(float(1 + protocol.confidence) / 2) * error / (lead if lead > 0 else float(gap))
    )
    return math.ceil(size / (1 + share) ** 2), math.ceil(size / (1 - share) ** 2) if share < 1 else None


def _row(scenario: Scenario, protocol: Protocol, power: Fraction) -> PowerRow:
    def failures(size: int, trials: int, stream: int) -> int:
        return trials - count_certain(scenario.resized(size), replace(protocol, trials=trials), 1 + stream)

    keys = ("rankings", "rankings_low", "rankings_high", "certain_rate", "ci_low", "ci_high")
    result: dict[str, object] = dict.fromkeys(keys)
    if found := search_size(failures, float(1 - power), *_search_range(scenario), protocol.trials):
        size = math.ceil(found.size)
        count = count_certain(scenario.resized(size), protocol, series=0)
        interval = binomial_interval(count, protocol.trials, protocol.confidence)
        values = (size, *_size_range(scenario, protocol, size), count / protocol.trials, *interval)
        result = dict(zip(keys, values, strict=True))
    inputs: dict[str, Any] = {**scenario.inputs, **protocol.inputs, **result}
    return PowerRow(**inputs, method=Estimator.MEAN, power=power, top=scenario.top, gap=scenario.truth.gap)


def verdict_size(
    model: RankingModel | ModelChoice,
    k: Numbers,
    power: Number = "0.8",
    *,
    beta: Scorings = "linear",
    trials: Number | None = None,
    seed: Number = 0,
    confidence: Number = "0.95",
    jobs: int = 1,
) -> Table[PowerRow]:
    """Finds by simulation how many rankings of random subsets make `rank` certain of the top k.

    Args:
        model: The ranking model: a guess, or one from `pilot_model`.
        k: The size of the top set.
        power: The share of studies in which `rank` is to be certain.
        beta: A scoring rule by name, or the points of each place; or a list of rules.
        trials: How many studies to simulate in the search, and again at the size found; 400 by default.
        seed: The same seed gives the same result.
        confidence: That of `rank`, and of the interval for the share.
        jobs: The worker processes; -1 uses every core.

    Returns:
        A row for each setting. From a pilot, `rankings_low` and `rankings_high` give a range.

    Raises:
        InputError: An argument is out of its range, or the gap is too small for any study.

    >>> import bordatheory as bt
    >>> 20 < bt.verdict_size(bt.PlackettLuce([3, 1], m=2), k=1, trials=40)[0].rankings < 100
    True
    """
    if asks_for(beta, BEST, BEST_RULE):
        raise InputError(
            "beta = best tunes a count, not rank's verdict; find a rule with --error, and give it here"
        )
    choice, share = as_choice(model), read_level(power, "power")
    least = math.ceil(_RARER_OUTCOMES / min(share, 1 - share))
    protocol = Protocol.read(
        Estimator.MEAN, max(DEFAULT_TRIALS, least) if trials is None else trials, seed, confidence, jobs
    )
    if protocol.trials < least:
        raise InputError(f"measuring a power of {to_text(share)} needs at least {least:,} trials")
    scenarios, notes = read_scenarios(choice, k, {"rankings": 1}, beta, 0, protocol.methods)
    if choice.pilot:
        scenarios = [_repeating(scenario, choice.pilot, protocol) for scenario in scenarios]
    for scenario in scenarios:
        Limit.RANKED_ITEMS.check(scenario.setting.n)
        _search_range(scenario)
    rows = [_row(scenario, protocol, share) for scenario in track(scenarios, "searches")]
    kind = "like the pilot's" if choice.pilot else "each of a random subset"
    summary = (
        f"With the rankings shown, {kind}, `rank` is certain of the true top k in about "
        f"{to_text(100 * share, as_decimal=True)}% of studies. certain_rate is that share in fresh studies."
    )
    if any(row.rankings is None for row in rows):
        summary += " Where no size is shown, the search reached its limit first."
    ends = ["rankings_low", "rankings_high"] if any(row.rankings_low for row in rows) else []
    if ends:
        summary += " The pilot's gap is uncertain, so the true size may be anywhere from rankings_low to rankings_high."
    if any(row.rankings_low and not row.rankings_high for row in rows):
        summary += (
            " Where no upper end is shown, the pilot does not rule out a tie, for which no size suffices."
        )
    on_rules, tops = describe_rules(scenarios)
    summary = " ".join([summary, *on_rules])
    layout = Layout(
        columns=["rankings", *ends, "certain_rate", "ci_low", "ci_high", *tops],
        inputs=["n", "m", "k", "beta", "gap", "power", *protocol.inputs],
        decimals=["gap", "power", "confidence"],
    )
    return Table(
        rows, f"Rankings for a verdict on {scenarios[0].label}", layout, summary, notes, STREAM_FACTS
    )
