"""A live study at 95%: its median rankings against its prototype and its peers, its error on ties, and its waves."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from statistics import geometric_mean, median

import numpy as np

import bordatheory as bt
from benchmarks import live_peers as peers
from benchmarks.harness import Measurement, share, within
from benchmarks.live_settings import PROTOTYPE, Case, fresh_cases, normal_quantiles, race, tuned_cases
from bordatheory.live.terms import DEFAULT_WAVES, Terms
from bordatheory.numerics.intervals import binomial_interval
from bordatheory.numerics.randomness import Random, random_stream
from bordatheory.numerics.subsets import inverse
from bordatheory.simulation.live import LiveRow, Panel, run_study

_SEED = 1
_TUNED_STUDIES, _FRESH_STUDIES, _TIED_STUDIES = 200, 100, 400
_MOST_WAVES = 40
_FEW_WAVES = (5, 8, 12)
_TIE_BUDGET, _DELAYED_BUDGET = 20_000, 3000
_REPEATS = 10
# Plackett-Luce weights, m and k. Items k and k + 1 are equal.
_TIES = {"two equal items": ((1, 1), 2, 1), "a tie at the cut": ((8, 4, 4, 2, 1, 1), 3, 2)}
_PEERS = {
    "active ranking": (peers.active_ranking, peers.heckel_distance, peers.heckel_tuned_distance),
    "KL-LUCB": (peers.kl_lucb, peers.lucb_rate, peers.lucb_tuned_rate),
}


def _figure(name: str, unit: str, ours: float, baseline: float) -> Measurement:
    return Measurement(name, unit, ours, baseline, ours / baseline, "none", True)


def _simulated(cases: Sequence[Case], trials: int, waves: int = DEFAULT_WAVES) -> list[LiveRow]:
    return [bt.simulate_live(case.model, case.k, waves=waves, trials=trials, seed=_SEED)[0] for case in cases]


def _known(median: int | None) -> int:
    if median is None:
        raise RuntimeError("most studies ran out of budget")
    return median


def _size(rows: Sequence[LiveRow]) -> float:
    return geometric_mean(_known(row.rankings) for row in rows)


def _verdicts(name: str, rows: Sequence[LiveRow]) -> list[Measurement]:
    wrong, trials = sum(round(row.wrong_rate * row.trials) for row in rows), sum(row.trials for row in rows)
    return [
        within(
            f"{name}: the largest median",
            "waves",
            max(_known(row.median_waves) for row in rows),
            _MOST_WAVES,
            1,
        ),
        share(f"{name}: wrongly certain", wrong, trials, most=peers.ERROR),
    ]


def against_the_prototype() -> list[Measurement]:
    rows = _simulated(tuned_cases(), _TUNED_STUDIES)
    found = [
        within(
            f"{name} ({row.median_low} to {row.median_high}), against the prototype",
            "rankings",
            _known(row.rankings),
            size,
            1.1,
        )
        for (name, (size, _)), row in zip(PROTOTYPE.items(), rows, strict=True)
    ]
    bound = geometric_mean(bound for _, bound in PROTOTYPE.values())
    aim = within("their geometric mean, against the information bound", "rankings", _size(rows), bound, 2)
    return [*found, aim, *_verdicts("tuned settings", rows)]


def _against_peers(cases: Sequence[Case], rows: Sequence[LiveRow]) -> list[Measurement]:
    needs = [peers.rank_needs(case.model, case.k, _SEED) for case in cases]
    found = [
        _figure(f"{case.name}, against rank", "rankings", _known(row.rankings), size)
        for case, row, size in zip(cases, rows, needs, strict=True)
    ]
    found.append(
        within("their geometric mean, against rank", "rankings", _size(rows), geometric_mean(needs), 1 / 2)
    )
    chances = [peers.place_chances(case.model) for case in cases]
    for name, (peer, *constants) in _PEERS.items():
        for label, constant in zip((name, f"tuned {name}"), constants, strict=True):
            alone, shared = [], []
            for case, own in zip(cases, chances, strict=True):
                pulls = peer(own, case.k, constant, random_stream(_SEED))
                alone.append(np.median(pulls.sum(axis=1)))
                shared.append(np.median(peers.shared_rankings(pulls, case.model.m)))
            found += [
                within(f"against {label}, {use}", "rankings", _size(rows), geometric_mean(sizes), 1 / 5)
                for use, sizes in (("one pull a ranking", alone), ("sharing rankings", shared))
            ]
    return found


def on_fresh_settings() -> list[Measurement]:
    cases = fresh_cases()
    rows = _simulated(cases, _FRESH_STUDIES)
    found = [*_against_peers(cases, rows), *_verdicts("fresh settings", rows)]
    for waves in _FEW_WAVES:
        hurried = _simulated(cases, _FRESH_STUDIES, waves=waves)
        taken = [_known(row.median_waves) for row in hurried]
        found += [
            within(
                f"waves={waves}: the middle median ({min(taken)} to {max(taken)})",
                "waves",
                median(taken),
                waves,
                1.2,
            ),
            _figure(f"waves={waves}: the price", "rankings", _size(hurried), _size(rows)),
        ]
    return found


def _is_ever_certain(model: bt.RankingModel, k: int, per_judge: int) -> Callable[[Random], bool]:
    panel, terms = Panel(model), Terms.read(model.n, model.m, k, per_judge=per_judge)
    return lambda random: run_study(panel, terms, _TIE_BUDGET, random).top is not None


def _tied_voters(weights: Sequence[int], m: int, k: int) -> bt.CompleteRankings:
    """Each voter has a twin who swaps items k and k + 1."""
    places = race(np.tile(np.log(weights), (500, 1)), random_stream(_SEED))
    twins = places.copy()
    twins[:, [k - 1, k]] = places[:, [k, k - 1]]
    return bt.CompleteRankings((inverse(np.vstack([places, twins])) + 1).tolist(), m)


def _is_swayed_by_delays(weights: Sequence[int], m: int, k: int, random: Random) -> bool:
    """The answers that most favour one tied item over the other arrive first, and each lot is followed by a look."""
    study = bt.Study(range(len(weights)), m, k, seed=int(random.integers(2**32)), budget=_DELAYED_BUDGET)
    while batch := study.ask_batch():
        sheets = np.array(batch)
        places = race(np.log(weights)[sheets], random)
        answers = np.take_along_axis(sheets, inverse(places), axis=1).tolist()
        delays = ((2 * places - m + 1) * ((sheets == k - 1) * 1 - (sheets == k))).sum(axis=1)
        for _, rows in groupby(delays.argsort().tolist(), delays.tolist().__getitem__):
            for row in rows:
                study.tell(answers[row], batch[row])
            if study.result().certain:
                return True
    return False


def on_ties() -> list[Measurement]:
    found = []
    for name, (weights, m, k) in _TIES.items():
        ways: dict[str, Callable[[Random], bool]] = {
            "plain": _is_ever_certain(bt.PlackettLuce(weights, m), k, 1),
            "judges who repeat themselves": _is_ever_certain(_tied_voters(weights, m, k), k, _REPEATS),
            "favourable answers first": partial(_is_swayed_by_delays, weights, m, k),
        }
        for way, is_wrong in ways.items():
            wrong = sum(is_wrong(random_stream(_SEED, trial)) for trial in range(_TIED_STUDIES))
            low, high = binomial_interval(wrong, _TIED_STUDIES)
            label = f"{name}, {way}: wrongly certain ({low:.2%} to {high:.2%})"
            found.append(share(label, wrong, _TIED_STUDIES, most=peers.ERROR))
    return found


def _seconds_by_wave(n: int, m: int, k: int) -> list[float]:
    """Of one study, without the judge's."""
    strengths, random = normal_quantiles(n) + (np.arange(n) < k) / 2, random_stream(_SEED)
    study, seconds, start = bt.Study(range(n), m, k, seed=_SEED), [], time.process_time()
    batch = study.ask_batch()
    spent = time.process_time() - start
    while batch:
        sheets = np.array(batch)
        answers = np.take_along_axis(sheets, inverse(race(strengths[sheets], random)), axis=1).tolist()
        start = time.process_time()
        for answer, sheet in zip(answers, batch, strict=True):
            study.tell(answer, sheet)
        batch = study.ask_batch()
        seconds.append(spent + time.process_time() - start)
        spent = 0
    if not study.result().certain:
        raise RuntimeError("the study ran out of budget")
    return seconds


def on_many_items() -> list[Measurement]:
    found = []
    for k in (10, 500):
        seconds = _seconds_by_wave(1000, 5, k)
        found += [
            within(f"1,000 items, k = {k}: the {name} of {len(seconds)} waves", "s", value, 1, 1)
            for name, value in (("median", median(seconds)), ("slowest", max(seconds)))
        ]
    return found


def measure() -> list[Measurement]:
    return [*against_the_prototype(), *on_fresh_settings(), *on_ties(), *on_many_items()]
