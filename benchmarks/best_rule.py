"""What `simulate --beta best` gains on seeded random models, and what a count tuned on a pilot gains outside it."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from statistics import geometric_mean

import numpy as np

import bordatheory as bt
from benchmarks.harness import Measurement, cpu_seconds, share, within
from bordatheory.model.ranking_models import RankingModel
from bordatheory.numerics.randomness import Random, random_stream
from bordatheory.simulation.choices import as_choice
from bordatheory.simulation.scenarios import read_scenarios
from bordatheory.simulation.tuning import tune

_NAMED = "linear,dowdall,hyperbolic,quadratic,savage,plurality"
_MODELS, _TRIALS, _ERROR = 16, 4000, Fraction(1, 10)
_LEAST_GAP = 0.04
_VOTERS, _PILOT = 1000, 100


def _voters(n: int, random: Random) -> list[list[int]]:
    """From three groups of different taste."""
    tastes = random.normal(size=n) + random.normal(size=(3, n))
    merits = tastes[random.integers(3, size=_VOTERS)] + random.gumbel(size=(_VOTERS, n))
    return list((np.argsort(-merits, axis=1) + 1).tolist())


def _models(of_voters: bool) -> Iterator[tuple[RankingModel, int, list[list[int]]]]:
    random, found = random_stream(2024, of_voters), 0
    while found < _MODELS // 2:
        n, m, k = (int(random.integers(*span)) for span in ((8, 21), (3, 8), (1, 6)))
        voters = _voters(n, random) if of_voters else []
        weights = np.round(100 * np.exp(random.normal(size=n) * random.uniform(0.3, 1.5))) + 1
        model = bt.CompleteRankings(voters, m) if of_voters else bt.PlackettLuce(weights.astype(int), m)
        try:
            gap = bt.simulate(model, k, rankings=1, method="mean", trials=1)[0]["gap"]
        except bt.InputError:
            continue
        if float(gap) >= _LEAST_GAP:
            found += 1
            yield model, k, voters


def _gains(of_voters: bool) -> list[Measurement]:
    kind = "three tastes" if of_voters else "Plackett-Luce"
    linear, named, centred, ours, confirmed = [], [], [], [], 0
    errors: dict[str, list[float]] = {"usual": [], "best": [], "best-rule": []}
    kept = {"best": 0, "best-rule": 0}
    for model, k, voters in _models(of_voters):
        rows = bt.sample_size(model, k, _ERROR, beta="best-rule", trials=_TRIALS)
        usual, tuned = rows[0], rows[-1]
        others = bt.sample_size(model, k, _ERROR, beta=_NAMED, centre="best", trials=_TRIALS)
        rivals = [row for row in others if set(row.top) == set(usual.top) and row.rankings]
        linear.append(usual["rankings"])
        named.append(min(row["rankings"] for row in rivals if row["gain"] is None))
        centred.append(min(row["rankings"] for row in rivals))
        ours.append(tuned["rankings"])
        confirmed += (tuned["gain_low"] or 0) > 0
        if of_voters:
            run = partial(bt.simulate, k=k, rankings=usual.rankings, method="centred")
            errors["usual"].append(run(model, trials=_TRIALS)[0].error_rate)
            for word in kept:
                count = run(bt.CompleteRankings(voters[:_PILOT], model.m), beta=word, trials=1)[-1]
                outside = run(model, beta=count.beta, centre=count["centre"], trials=_TRIALS)[0]
                if set(outside.top) == set(usual.top):
                    kept[word] += 1
                    errors[word].append(outside.error_rate / errors["usual"][-1])
    found = [
        within(f"{kind}: against linear", "rankings", geometric_mean(ours), geometric_mean(linear), 1),
        within(
            f"{kind}: against the best named rule", "rankings", geometric_mean(ours), geometric_mean(named), 1
        ),
        within(f"{kind}: the same, at worst", "ratio", float(max(np.divide(ours, named))), 1, 1.1),
        within(
            f"{kind}: with its centre tuned", "rankings", geometric_mean(ours), geometric_mean(centred), 1
        ),
        share(f"{kind}: gain confirmed", confirmed, len(ours)),
    ]
    for word in kept if of_voters else ():
        found.append(share(f"{word} from a pilot: the population's top k is kept", kept[word], len(ours)))
        found.append(
            within(
                f"{word} from a pilot: error there, against linear",
                "ratio",
                geometric_mean(errors[word]),
                1,
                1,
            )
        )
    return found


def _seconds(n: int, m: int, k: int) -> Measurement:
    model = bt.PlackettLuce([f"{np.exp(-3 * item / n):.5g}" for item in range(n)], m)
    (scenario,), _ = read_scenarios(as_choice(model), k, {"rankings": 1}, "linear", 0, [])
    seconds = cpu_seconds(partial(tune, scenario, True, 0, _ERROR), repeats=1)
    return within(f"tuning at n = {n}, m = {m}, k = {k}", "s", seconds, 30, 1)


def measure() -> list[Measurement]:
    sizes = [(10, 4, 3), (20, 10, 3), (200, 10, 20), (50, 50, 5), (2000, 5, 100)]
    return [*(_seconds(*size) for size in sizes), *_gains(False), *_gains(True)]
