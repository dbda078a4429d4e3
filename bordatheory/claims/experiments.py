"""Section V's findings, each decided by simulation on the paper's own settings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from typing import Any

from bordatheory.checking.cases import case, examine, not_checkable
from bordatheory.checking.claim import Case, Claim, Finding, Origin, Verdict
from bordatheory.claims.simulated import CONFIDENCE, SEED, outward, simulated, simulation_method, trials_for
from bordatheory.confidence.balance import is_complete
from bordatheory.errors import InputError
from bordatheory.model.design import RandomSubsets
from bordatheory.model.estimator import Estimator
from bordatheory.model.ranking_models import RankingModel
from bordatheory.model.scoring import scoring_vector
from bordatheory.output.cells import to_text
from bordatheory.output.files import FilePath
from bordatheory.reading.entry import read_rankings
from bordatheory.simulation.experiments import BATCHES, EQ_41, FILE_M, SIGMA, SYNTHETIC, WEIGHTS, synthetic
from bordatheory.simulation.file_models import pilot_model
from bordatheory.simulation.trials import (
    COUNTING_METHODS,
    FIGURE_METHODS,
    Entrant,
    ErrorCounts,
    OneModel,
    run_trials,
)
from bordatheory.simulation.truth import true_order

BORDA, NORMALISED, CENTRED = Estimator.BORDA, Estimator.NORMALISED, Estimator.CENTRED
SPECTRAL = Estimator.SPECTRAL_MLE
_PAPERS_METHODS = (BORDA, NORMALISED, SPECTRAL)
_LOW_RATE = Fraction(1, 5)
_FIRST_WEIGHTS = next(iter(WEIGHTS))
_CLOSE_TO_LINEAR = ("hyperbolic", "quadratic")

Interval = tuple[float, float]


@dataclass(frozen=True)
class _Simulation:
    """One simulation. Claims that ask for the same one share it."""

    weights: str
    p: Fraction
    trials: int
    r: int = SYNTHETIC.r
    noisy: bool = False
    rules: tuple[str, ...] = ("linear",)
    methods: tuple[Estimator, ...] = FIGURE_METHODS

    @property
    def inputs(self) -> dict[str, Any]:
        setting = {"n": SYNTHETIC.n, "m": SYNTHETIC.m, "k": SYNTHETIC.k, "p": self.p, "r": self.r}
        noise = {"sigma": SIGMA} if self.noisy else {}
        return {
            **setting,
            "weights": tuple(WEIGHTS[self.weights]),
            **noise,
            "trials": self.trials,
            "seed": SEED,
        }


def _entrant(method: Estimator, rule: str = "linear") -> Entrant:
    return Entrant(method, scoring_vector(rule, SYNTHETIC.m))


@cache
def _counts(run: _Simulation) -> ErrorCounts:
    source = synthetic(run.weights, SYNTHETIC.with_changes(p=run.p, r=run.r), run.noisy).source()
    entrants = [_entrant(method, rule) for rule in run.rules for method in run.methods]
    return run_trials(source, entrants, run.trials, SEED)


def _below_zero(interval: Interval, **inputs: Any) -> Case:
    """The case that the difference of error probabilities which `interval` holds is below 0."""
    difference = outward(interval)
    ends = Fraction(difference.lower), Fraction(difference.upper)
    return case(difference, "<", 0, **inputs, interval=ends)


def _negative(interval: Interval, run: _Simulation, **inputs: Any) -> Case:
    return _below_zero(interval, **run.inputs, **inputs)


def _minus(first: Interval, second: Interval) -> Interval:
    return first[0] - second[1], first[1] - second[0]


def _excess(run: _Simulation, method: Estimator, rival: Estimator) -> Interval:
    return _counts(run).excess(_entrant(method), _entrant(rival), CONFIDENCE)


def _beats(run: _Simulation, method: Estimator, rival: Estimator) -> Case:
    return _negative(_excess(run, method, rival), run, method=method.value, rival=rival.value)


_paired = partial(simulated, intervals="paired exact")


def scoring_beats(method: Estimator, rule: str, rivals: Iterable[str], deep: bool) -> Iterator[Case]:
    """The vectors nearest to the linear one need the most trials."""
    base = _Simulation(
        _FIRST_WEIGHTS, SYNTHETIC.p, trials_for(4000, deep), rules=EQ_41, methods=(BORDA, NORMALISED)
    )
    long = replace(
        base, trials=trials_for(20_000, deep), rules=("linear", "linear-positive", *_CLOSE_TO_LINEAR)
    )
    for rival in rivals:
        run = long if rival in long.rules else base
        interval = _counts(run).excess(_entrant(method, rule), _entrant(method, rival), CONFIDENCE)
        yield _negative(interval, run, method=method.value, beta=rule, rival_beta=rival)


def _others(rule: str) -> tuple[str, ...]:
    return tuple(name for name in EQ_41 if name != rule)


_SETTING = "$n = 10$, $m = 4$, $r = 50$", "$k = 3$, which the paper does not state"
_FIG_4 = (*_SETTING, "$p = 0.8$", "$w_i = 15 + i$")
_WHICH_BETA = (
    r"Our text of the paper has lost the accent on $\beta^{(1)}$; we read it as the linear vector, the best of "
    "the three that carry that index."
)


FIG_4_BORDA = Claim(
    id="fig-4-borda",
    source="Section V-B, Fig 4",
    statement=r"Borda's count errs less often with $\beta^{(1)}$ than with each other vector of eq 41.",
    hypotheses=_FIG_4,
    equations=(43,),
    check=_paired(partial(scoring_beats, BORDA, "linear", _others("linear"))),
    expected=Verdict.UNDECIDED,
    note=f"{_WHICH_BETA} It beats six of the other seven, and is too close to the quadratic one to call.",
)


FIG_4_NORMALISED = Claim(
    id="fig-4-normalised",
    origin=Origin.OURS,
    source="Our run of Fig 4",
    equations=(42,),
    statement="Normalised Borda errs less often with the quadratic vector than with each other vector of eq 41.",
    hypotheses=_FIG_4,
    check=_paired(partial(scoring_beats, NORMALISED, "quadratic", _others("quadratic"))),
    note="The linear vector is behind by less than 0.01. The paper does not say which count its best vector is "
    r"for. Eq 42 divides by $Z + 1$ where its prose says $Z$; we follow the equation.",
)


def _low_rate_runs(deep: bool, noisy: bool = False) -> list[_Simulation]:
    return [
        _Simulation(weights, _LOW_RATE, trials_for(2500 if noisy else 4000, deep), noisy=noisy)
        for weights in WEIGHTS
    ]


def _borda_catches_up(rounds: int, deep: bool) -> Iterator[Case]:
    for run in _low_rate_runs(deep):
        full = replace(run, p=Fraction(1), r=rounds)
        change = _minus(_excess(full, BORDA, SPECTRAL), _excess(run, BORDA, SPECTRAL))
        yield _negative(change, full, against_p=run.p, against_r=run.r)


_BOTH = (*_SETTING, "both weight vectors of eq 43", r"linear $\beta$")


FIGS_5_6_CAUSE = Claim(
    id="figs-5-6-cause",
    source="Section V-B",
    statement="Variation in the number of observed rankings harms Borda's count more than spectral MLE.",
    hypotheses=(*_BOTH, "$p = 0.2$ against as many rankings without variation, at $p = 1$ and $r = 10$"),
    check=_paired(partial(_borda_catches_up, int(SYNTHETIC.r * _LOW_RATE))),
    note="The paper offers this as the apparent cause; the controlled comparison is ours.",
)


def _behind_then_catching_up(deep: bool) -> Iterator[Case]:
    yield from (_beats(run, SPECTRAL, BORDA) for run in _low_rate_runs(deep))
    yield from _borda_catches_up(SYNTHETIC.r, deep)


_WHOSE_SPECTRAL = "The paper does not give its settings for spectral MLE; docs/simulation.md gives ours."


FIGS_5_6_HIGH_RATE = Claim(
    id="figs-5-6-high-rate",
    source="Section V-B, Figs 5a and 6a",
    statement="Borda's count errs more often than spectral MLE at a small $p$, and does better against it at "
    "a large $p$.",
    hypotheses=(*_BOTH, "$p = 0.2$ against $p = 1$"),
    check=_paired(_behind_then_catching_up),
    note=_WHOSE_SPECTRAL,
)


def _normalising_helps(deep: bool) -> Iterator[Case]:
    return (_beats(run, NORMALISED, rival) for run in _low_rate_runs(deep) for rival in (BORDA, SPECTRAL))


FIGS_5_6_NORMALISED = Claim(
    id="figs-5-6-normalised",
    source="Section V-B, Figs 5a and 6a",
    statement="Normalising remedies Borda's deficiency at a small $p$: it errs less often than the plain "
    "count, and is no longer behind spectral MLE.",
    hypotheses=(*_BOTH, "$p = 0.2$"),
    check=_paired(_normalising_helps),
    note=_WHOSE_SPECTRAL,
)


def _noise_hurts(deep: bool) -> Iterator[Case]:
    for weights in WEIGHTS:
        plain = _Simulation(weights, Fraction(1), trials_for(4000, deep))
        noisy = replace(plain, noisy=True, trials=trials_for(2500, deep))
        for method in _PAPERS_METHODS:
            rates = (_counts(run).interval(_entrant(method), CONFIDENCE) for run in (plain, noisy))
            yield _negative(_minus(*rates), noisy, method=method.value)


FIGS_5_6_NOISE = Claim(
    id="figs-5-6-noise",
    source="Section V-B, Figs 5b and 6b",
    statement="All three algorithms err more often under the noisy model of eq 44 than without the noise.",
    hypotheses=(*_BOTH, "$p = 1$", r"$\sigma = 0.025$", "on average over the noise"),
    equations=(44,),
    check=simulated(_noise_hurts, "separate exact"),
    note="The truth is each noisy model's own top $k$. A single draw of the noise can widen the gap, and "
    "then lowers the error.",
)


def _order_survives_noise(deep: bool) -> Iterator[Case]:
    for run in _low_rate_runs(deep, noisy=True):
        yield _beats(run, NORMALISED, SPECTRAL)
        yield _beats(run, SPECTRAL, BORDA)


FIGS_5_6_NOISE_ORDER = Claim(
    id="figs-5-6-noise-order",
    source="Section V-B, Figs 5b and 6b",
    statement="The noise leaves the algorithms' relative performance as it was: at a small $p$, normalised "
    "Borda leads spectral MLE, which leads Borda's count.",
    hypotheses=(*_BOTH, "$p = 0.2$", r"$\sigma = 0.025$", "on average over the noise"),
    check=_paired(_order_survives_noise),
    note="The paper says that it does not change significantly; we test that as an unchanged order.",
)


def _centring_helps(deep: bool) -> Iterator[Case]:
    for weights in WEIGHTS:
        run = _Simulation(weights, Fraction(1, 10), trials_for(3000, deep), methods=COUNTING_METHODS)
        yield from (_beats(run, CENTRED, rival) for rival in (BORDA, NORMALISED))


CENTRED_COUNT_SIMULATED = Claim(
    id="centred-count-simulated",
    origin=Origin.OURS,
    source="docs/simulation.md",
    statement="On the paper's models at a small $p$, the centred count errs less often than Borda's count and "
    "than normalised Borda.",
    hypotheses=(*_BOTH, "$p = 0.1$"),
    check=_paired(_centring_helps),
)


FIG_7_SUSHI = Claim(
    id="fig-7-sushi",
    source="Section V-C, Fig 7",
    statement="On the sushi data, with $m = 7$ and $k = 3$, both Borda counts err less often than spectral MLE.",
    check=not_checkable(
        "The sushi data is not distributed with this package. With the file from PrefLib, "
        "`bordatheory verify fig-7-sushi --sushi FILE` judges the claim."
    ),
    expected=Verdict.NOT_CHECKABLE,
)

_SUSHI_RANKINGS, _SUSHI_KINDS, _SUSHI_K = 5000, 10, 3
_SUSHI_TRIALS = 10_000
_SUSHI_BETA = scoring_vector("linear", FILE_M)


def _sushi_cases(model: RankingModel, trials: int) -> Iterator[Case]:
    entrants = {method: Entrant(method, _SUSHI_BETA) for method in _PAPERS_METHODS}
    for batch in BATCHES:
        source = OneModel(model, RandomSubsets(model.n, model.m, batch), _SUSHI_K, _SUSHI_BETA)
        counts = run_trials(source, list(entrants.values()), trials, SEED)
        for method in (BORDA, NORMALISED):
            interval = counts.excess(entrants[method], entrants[SPECTRAL], CONFIDENCE)
            yield _below_zero(interval, rankings=batch, method=method.value, trials=trials, seed=SEED)


def _check_sushi(model: RankingModel, name: str, deep: bool) -> Finding:
    """Runs every case, also after one that fails, so that the note can give all the intervals."""
    trials = trials_for(_SUSHI_TRIALS, deep)
    cases = list(_sushi_cases(model, trials))
    finding = examine(
        cases,
        f"for the file given ({name}), which we cannot authenticate as the sushi data, "
        f"by {simulation_method('paired exact')} and {trials:,} trials at each size",
    )
    intervals = "; ".join(
        "{method} at {rankings}: ".format(**each.inputs)
        + " to ".join(to_text(end, True) for end in each.inputs["interval"])
        for each in cases
    )
    note = f"A count's error rate less that of spectral MLE, at so many rankings: {intervals}. {finding.note}"
    return replace(finding, cases=len(cases), note=note.strip())


def sushi_claim(file: FilePath) -> Claim:
    """Fig 7's claim about the user's file, which is theirs to vouch for.

    Raises InputError unless the file has the shape of the sushi data, and a single top 3.
    """
    rankings, name = read_rankings(file), Path(file).name
    is_strict = is_complete(rankings) and not rankings.tied.any()
    if not is_strict or (len(rankings), len(rankings.names)) != (_SUSHI_RANKINGS, _SUSHI_KINDS):
        raise InputError(
            f"{name} is not the sushi data: it has {len(rankings):,} rankings of {len(rankings.names):,} items"
            f"{'' if is_strict else ', some incomplete or with ties'}, whereas PrefLib's 00014-00000001.soc has "
            f"{_SUSHI_RANKINGS:,} complete rankings of {_SUSHI_KINDS}. For other complete rankings, use "
            "`bordatheory experiments 7 --rankings FILE`"
        )
    model = pilot_model(rankings, FILE_M)
    true_order(model, _SUSHI_BETA, _SUSHI_K)  # Refuses a tie before any claim is run.
    return Claim(
        id=FIG_7_SUSHI.id,
        origin=Origin.USER,
        source=FIG_7_SUSHI.source,
        statement=f"On the file given, with m = {FILE_M} and k = {_SUSHI_K}, both Borda counts err less often "
        "than spectral MLE.",
        hypotheses=(
            "the linear rule",
            f"batches of {', '.join(map(str, BATCHES))} rankings, drawn with replacement, which the paper does "
            "not state",
        ),
        check=partial(_check_sushi, model, name),
        note=_WHOSE_SPECTRAL,
    )


CLAIMS: tuple[Claim, ...] = (
    FIG_4_BORDA,
    FIG_4_NORMALISED,
    FIGS_5_6_HIGH_RATE,
    FIGS_5_6_CAUSE,
    FIGS_5_6_NORMALISED,
    FIGS_5_6_NOISE,
    FIGS_5_6_NOISE_ORDER,
    FIG_7_SUSHI,
    CENTRED_COUNT_SIMULATED,
)
