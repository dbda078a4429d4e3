"""The command `simulate`."""

from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bordatheory.cli import options
from bordatheory.cli.outlets import Emit
from bordatheory.errors import InputError

if TYPE_CHECKING:
    from bordatheory.simulation.choices import ModelChoice

# Each kind of model, with the options that belong to it alone.
_MODEL_OPTIONS = {
    "weights": ("noise", "noise_seed"),
    "family": ("n", "gap", "delta", "theta"),
    "file": tuple(key.name for key in fields(options.ReadingFlags)),
}


def _choose_model(m: str | None, **given: Any) -> "ModelChoice":
    from bordatheory.simulation import choices, file_models

    present = {name: value for name, value in given.items() if value is not None}
    kinds = [kind for kind in _MODEL_OPTIONS if kind in present]
    if len(kinds) != 1:
        raise InputError("give exactly one model: --weights LIST, --family hard|tilted, or --file FILE")
    (kind,), main = kinds, present.pop(kinds[0])
    if strays := [name for name in present if name not in _MODEL_OPTIONS[kind]]:
        raise InputError(f"{options.flag(strays[0], present[strays[0]])} does not go with --{kind}")
    if kind == "file":
        return file_models.file_model(main, m, **present)
    if m is None:
        raise InputError("give --m, the items in one ranking")
    if kind == "family":
        if "n" not in present:
            raise InputError("--family needs --n, the number of items")
        return choices.hard_model(main, m=m, **present)
    return choices.weighted_model(main, m, **present)


def command(
    k: options.Tops,
    m: Annotated[
        str | None, options.values("m", "Items in one ranking; with --file, the file's by default.")
    ] = None,
    weights: Annotated[str | None, options.values("weights", "Model: Plackett-Luce weights.")] = None,
    noise: Annotated[str | None, options.number("noise", "With --weights: eq 44's σ.")] = None,
    noise_seed: Annotated[
        int | None, typer.Option(min=0, help="Which draw of the noise; 0 by default.")
    ] = None,
    family: Annotated[
        str | None, typer.Option(metavar="NAME", help="Model: hard (eq 59) or tilted (ours).")
    ] = None,
    n: Annotated[str | None, options.values("n", "With --family: number of items.")] = None,
    gap: Annotated[str | None, options.number("gap", "With --family: the gap in associated scores.")] = None,
    delta: Annotated[str | None, options.number("delta", "The hard family's δ, in place of --gap.")] = None,
    theta: Annotated[str | None, options.number("theta", "The tilted family's θ, in place of --gap.")] = None,
    file: Annotated[
        Path | None,
        options.input_file("file", "Model: a pilot's rankings, resampled if complete and else fitted."),
    ] = None,
    p: Annotated[
        str | None, options.values("p", "Probability that a ranking is observed; 1 by default.")
    ] = None,
    r: Annotated[
        str | None, options.values("r", "Rounds in which each subset is ranked; 1 by default.")
    ] = None,
    rankings: Annotated[
        str | None,
        options.values(
            "rankings", "In place of --p and --r: this many rankings of random subsets, as from plan."
        ),
    ] = None,
    error: Annotated[
        str | None,
        options.number(
            "error",
            "Find the rankings, or with --p the rounds, that bring the error down to this. "
            "With --live, the study's error; 0.05 by default.",
        ),
    ] = None,
    power: Annotated[
        str | None,
        options.number("power", "Find the rankings at which rank is certain in this share of studies."),
    ] = None,
    live: Annotated[
        bool, typer.Option("--live", help="Find the rankings, judges and waves that a live study takes.")
    ] = False,
    margin: Annotated[
        str | None, options.values("margin", "With --live: a difference in mean score that does not matter.")
    ] = None,
    waves: Annotated[
        str | None, options.values("waves", "With --live: about how many waves; a list shows their price.")
    ] = None,
    per_judge: Annotated[
        str | None, options.values("per-judge", "With --live: the sheets that one judge answers.")
    ] = None,
    budget: Annotated[
        str | None, options.number("budget", "With --live: the most sheets to ask for.")
    ] = None,
    beta: Annotated[
        list[str] | None,
        options.rules(" best tunes the rule and centre, or from a pilot the centre; best-rule always both."),
    ] = None,
    centre: Annotated[
        str | None,
        options.number(
            "centre", "What the centred count takes off each score, or best; the midpoint by default."
        ),
    ] = None,
    tolerance: options.Tolerance = "0",
    method: Annotated[
        str | None,
        options.values(
            "method", "borda, normalised, centred (the default three), mean, spectral-mle, or all."
        ),
    ] = None,
    trials: Annotated[
        str | None,
        options.number("trials", "Simulated studies; 10000 by default, 400 with --power, 200 with --live."),
    ] = None,
    seed: options.Seed = 0,
    confidence: Annotated[str, options.number("confidence", "The level of each interval.")] = "0.95",
    jobs: options.Jobs = 1,
    save_rankings: Annotated[
        Path | None,
        options.output_file("save-rankings", "Write one simulated study: .csv, .soi, .soc, or - for CSV."),
    ] = None,
    *,
    reading: options.ReadingFlags,
    emit: Emit,
) -> None:
    """Measure how often each estimator misses a model's top k, or find the size of a study."""
    from bordatheory.simulation.error_rates import simulate
    from bordatheory.simulation.live import simulate_live
    from bordatheory.simulation.power import verdict_size
    from bordatheory.simulation.sample_size import sample_size

    terms = {"margin": margin, "waves": waves, "per_judge": per_judge, "budget": budget}
    terms = {name: value for name, value in terms.items() if value is not None}
    if terms and not live:
        raise InputError(f"{options.flag(*terms.popitem())} goes only with --live")
    if live and (power or p or r or rankings or save_rankings or method or centre or tolerance != "0"):
        raise InputError(
            "--live chooses its own sheets and when to stop, so it takes no --power, --p, --r, --rankings, "
            "--method, --centre, --tolerance or --save-rankings"
        )
    if error is not None and (r or rankings or save_rankings):
        raise InputError("--error finds the study's size, so it takes no --r, --rankings or --save-rankings")
    if power is not None and (error or p or r or rankings or save_rankings or method or tolerance != "0"):
        raise InputError(
            "--power finds the rankings of random subsets that rank needs, so it takes no --error, --p, --r, "
            "--rankings, --method, --tolerance or --save-rankings"
        )
    if power is not None and centre is not None:
        raise InputError("--power is for rank, which orders by the mean score and so takes no --centre")
    model = _choose_model(
        m,
        **{"weights": weights, "noise": noise, "noise_seed": noise_seed, "file": file},
        **reading.given,
        **{"family": family, "n": n, "gap": gap, "delta": delta, "theta": theta},
    )
    shared: dict[str, Any] = {
        "beta": options.given_rules(beta),
        "seed": seed,
        "jobs": jobs,
        "confidence": confidence,
    }
    shared |= {} if trials is None else {"trials": trials}
    if live:
        shared |= terms if error is None else {**terms, "error": error}
        emit(simulate_live(model, k, **shared))
        return
    if power is not None:
        emit(verdict_size(model, k, power, **shared))
        return
    shared |= {"tolerance": tolerance, "method": method, "centre": centre}
    if error is None:
        emit(simulate(model, k, p, r, rankings=rankings, save_rankings=save_rankings, **shared))
    else:
        emit(sample_size(model, k, error, p, **shared))
