"""Models that come from a file of rankings."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Unpack

import numpy as np

from bordatheory.confidence.balance import is_complete, with_meaning
from bordatheory.confidence.fitting import Likelihood, with_missing_last
from bordatheory.confidence.observations import check_work
from bordatheory.errors import InputError
from bordatheory.model.ranking_models import PlackettLuce, RankingModel
from bordatheory.numerics.reading import Number, Numbers, read_numbers
from bordatheory.output.files import FilePath
from bordatheory.reading.entry import ReadingOptions, Source, read_rankings
from bordatheory.reading.rankings import Rankings, Unranked
from bordatheory.simulation.choices import ModelChoice
from bordatheory.simulation.models import CompleteRankings
from bordatheory.simulation.pilot import Pilot

_WIDEST_STRENGTH = 300
_FLATTERED = "A pilot's gaps are themselves uncertain, and a small pilot tends to overstate them."


def _resampled(rankings: Rankings, m: Number) -> CompleteRankings:
    orders = (rankings.items.astype(np.intp).reshape(-1, len(rankings.names)) + 1).tolist()
    return CompleteRankings(orders, m, rankings.counts.tolist(), rankings.names)


def _can_be_resampled(rankings: Rankings) -> bool:
    return is_complete(rankings) and not rankings.tied.any()


def _fitted_weights(rankings: Rankings, unranked: str | None) -> list[str]:
    check_work(rankings)
    counted, missing = with_meaning(rankings, unranked)
    likelihood = Likelihood(with_missing_last(counted) if missing is Unranked.LAST else counted)
    if likelihood.groups.any():
        raise InputError("no model can be fitted, since the items fall into groups that were never compared")
    strengths = likelihood.maximum()
    return [f"{weight:.6g}" for weight in np.exp(np.clip(strengths, -_WIDEST_STRENGTH, _WIDEST_STRENGTH))]


def _models_of(pilot: Pilot, rankings: Rankings, unranked: str | None) -> Callable[[Number], RankingModel]:
    """A function from m to the model that the rankings give."""
    weights = None if _can_be_resampled(rankings) else _fitted_weights(rankings, unranked)

    @cache
    def of_size(m: Number) -> RankingModel:
        model = PlackettLuce(weights, m, rankings.names) if weights else _resampled(rankings, m)
        model.pilot = pilot
        return model

    return of_size


def pilot_model(
    source: Source, m: Number, unranked: str | None = None, **options: Unpack[ReadingOptions]
) -> RankingModel:
    """A model to simulate from: complete rankings as they are, and otherwise Plackett-Luce fitted to the rankings.

    Args:
        source: As for `rank`.
        m: The items in one ranking of the study to come.
        unranked: What a missing item means: `unseen` or `last`.
        options: The keywords of `read_rankings`.

    Returns:
        The model, which remembers its pilot.

    Raises:
        InputError: The source cannot be read, or its items fall into groups that never met.

    >>> import bordatheory as bt
    >>> bt.pilot_model([["a", "b"], ["b", "c"], ["c", "a"]], m=2, unranked="unseen").probability((1, 2))
    Fraction(1, 2)
    """
    rankings = read_rankings(source, unranked=unranked, **options)
    return _models_of(Pilot(*with_meaning(rankings, unranked)), rankings, unranked)(m)


def file_model(
    source: FilePath | Rankings,
    m: Numbers | None,
    unranked: str | None = None,
    must_be_complete: bool = False,
    **options: Unpack[ReadingOptions],
) -> ModelChoice:
    """`pilot_model` for each m, which by default is that of the pilot."""
    rankings = read_rankings(source, unranked=unranked, **options)
    if must_be_complete and not _can_be_resampled(rankings):
        raise InputError("this needs complete rankings without ties, but the file has others")
    pilot = Pilot(*with_meaning(rankings, unranked))
    is_cut = pilot.missing is Unranked.LAST and not is_complete(rankings)
    usual = (
        len(rankings.names)
        if is_cut
        else max(2, int(np.bincount(rankings.lengths, rankings.counts).argmax()))
    )
    is_repeated = (is_cut and m is None) or rankings.units is not None
    name = "" if isinstance(source, Rankings) else f" in {Path(source).name}"
    notes = [*([str(rankings.reading)] if rankings.reading else []), *rankings.notes]
    notes += (f"Set aside {count:,} rows {reason}." for reason, count in rankings.set_aside.items())
    of_size = _models_of(pilot, rankings, unranked)
    if _can_be_resampled(rankings):
        label = f"the {len(rankings):,} complete rankings"
    else:
        label = f"Plackett-Luce fitted to the {len(rankings):,} rankings"
        notes.append(_FLATTERED)
    sizes = usual if m is None else m
    if is_repeated and read_numbers(sizes, "m") != [usual]:
        pilot = replace(pilot, fits_sizes=False)
    choice = ModelChoice(
        label + name, len(rankings.names), sizes, lambda setting: of_size(setting.m), tuple(notes)
    )
    return replace(choice, pilot=pilot) if is_repeated else choice
