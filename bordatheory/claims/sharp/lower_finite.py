"""Cases for the families of docs/proofs/lower-bounds.md: the exact scores and Bayes errors of their models."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np
from flint import arb

from bordatheory.checking.cases import case
from bordatheory.checking.claim import Case
from bordatheory.checking.grid import scoring_vectors, sizes
from bordatheory.claims.sharp import models
from bordatheory.claims.sharp.models import COIN_PARTS, assignments, block_model
from bordatheory.exact.bayes import bayes_error
from bordatheory.exact.literal import associated_scores, score_gap
from bordatheory.model.design import read_design
from bordatheory.model.ranking_models import ProbabilityTable
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import START_BITS, ball, working_precision
from bordatheory.numerics.enclosure import enclose
from bordatheory.sharp.lower.blocks import Programme, Shape, shapes
from bordatheory.sharp.lower.coins import CoinFamily, Coins
from bordatheory.sharp.lower.converse import Goal
from bordatheory.sharp.lower.ladder import GROUPS, LadderProgramme
from bordatheory.sharp.lower.paired import Paired
from bordatheory.sharp.lower.paired_family import PairedFamily, Strengths
from bordatheory.sharp.lower.race import Race, RaceFamily
from bordatheory.sharp.lower.roles import Family, Picking
from bordatheory.sharp.lower.small_samples import Unseen

_ERRORS = (Fraction(2, 5), Fraction(1, 7), Fraction(1, 1000))
_ROUNDING = Fraction(4, COIN_PARTS)
# A setting, its top and other candidates, and the tolerance. The last three of each kind are for a deep run.
Trial = tuple[Setting, int, int, int]
_COIN_TRIALS = (
    (Setting(2, 2, 1, 1, 12), 1, 1, 0),
    (Setting(2, 2, 1, "1/2", 14, "dowdall"), 1, 1, 0),
    (Setting(3, 2, 1, "1/100", 2), 1, 2, 0),
    (Setting(3, 2, 2, 1, 4), 1, 1, 0),
    (Setting(3, 3, 2, "1/2", 4, "plurality"), 2, 1, 0),
    (Setting(4, 4, 2, 1, 5), 1, 1, 0),
    (Setting(4, 2, 2, 1, 1), 2, 2, 1),
    (Setting(4, 4, 2, 1, 2), 2, 2, 1),
    (Setting(3, 3, 1, 1, 8), 1, 2, 0),
    (Setting(4, 3, 2, "1/2", 3, "quadratic"), 1, 1, 0),
    (Setting(5, 5, 2, 1, 2, "dowdall"), 2, 2, 1),
)
_RACE_TRIALS = (
    (Setting(2, 2, 1, 1, 60), 1, 1, 0),
    (Setting(3, 3, 2, 1, 14, "plurality"), 2, 1, 0),
    (Setting(3, 2, 1, "1/2", 20), 1, 1, 0),
    (Setting(4, 4, 2, 1, 20, "dowdall"), 1, 1, 0),
    (Setting(4, 4, 2, 1, 6, "plurality"), 2, 2, 1),
    (Setting(4, 3, 1, 1, 2, "dowdall"), 1, 2, 0),
    (Setting(4, 4, 2, 1, 12, "dowdall"), 2, 2, 1),
    (Setting(5, 3, 2, 1, 1, "plurality"), 2, 1, 0),
)
_PAIRED_TRIALS = (
    (Setting(2, 2, 1, 1, 80), 1, 1, 0),
    (Setting(2, 2, 1, "1/3", 20, "dowdall"), 1, 1, 0),
    (Setting(3, 2, 2, 1, 8), 1, 1, 0),
    (Setting(3, 2, 1, 1, 6, "dowdall"), 1, 2, 0),
    (Setting(3, 3, 2, "1/2", 6, "plurality"), 2, 1, 0),
    (Setting(4, 3, 2, 1, 1), 1, 1, 0),
    (Setting(4, 2, 2, 1, 2), 2, 2, 1),
    (Setting(2, 2, 1, 1, 300), 1, 1, 0),
    (Setting(3, 2, 1, 1, 14), 1, 2, 0),
    (Setting(4, 4, 2, 1, 3), 2, 2, 1),
)
# A setting and the tolerance.
_BLOCK_TRIALS = (
    (Setting(2, 2, 1, 1, 200), 0),
    (Setting(2, 2, 1, "1/3", 21, "dowdall"), 0),
    (Setting(3, 2, 1, "1/100", 2), 0),
    (Setting(3, 3, 2, 1, 9, "plurality"), 0),
    (Setting(4, 3, 2, 1, 2, "dowdall"), 0),
    (Setting(6, 2, 3, 1, 1), 1),
    (Setting(6, 3, 4, 1, 1, "dowdall"), 1),
)
_BLOCK_TRIALS_DEEP = (
    (Setting(4, 4, 2, "1/2", 12, "quadratic"), 0),
    (Setting(6, 6, 2, 1, 10), 1),
    (Setting(6, 6, 3, 1, 10, "plurality"), 1),
)
_LADDER_TRIALS = (
    Setting(6, 6, 3, 1, 4),
    Setting(7, 7, 4, "1/2", 4, "dowdall"),
    Setting(7, 6, 3, 1, 1, "plurality"),
)
_LADDER_TRIALS_DEEP = (Setting(6, 2, 3, 1, 1), Setting(6, 6, 3, 1, 10, "quadratic"))


class Construction(NamedTuple):
    """A family with roles: its formulas, and its models as the certificate's numbers define them."""

    family: type[Family]
    trials: Sequence[Trial]
    levels: Callable[[Mapping[str, Any]], Sequence[Any]]
    """The strong, the middle and the weak."""
    model: Callable[[Mapping[str, Any]], Callable[..., ProbabilityTable]]
    example: Mapping[str, str]
    gap: Callable[[Any, Mapping[str, Any]], arb]


def _levels(weak: Fraction, given: Mapping[str, Any]) -> list[Fraction]:
    return [weak + Fraction(given["spread"]) * share for share in (1, Fraction(given.get("middle", 0)), 0)]


def _chances(given: Mapping[str, Any]) -> list[Fraction]:
    return _levels(Fraction(given["chance"]), given)


def _rates(given: Mapping[str, Any]) -> list[Fraction]:
    return _levels(Fraction(given["high"]) - Fraction(given["spread"]), given)


def _strengths(given: Mapping[str, Any]) -> list[arb]:
    return list(map(ball, _levels(Fraction(given["offset"]) - Fraction(given["spread"]) / 2, given)))


COINS = Construction(
    CoinFamily,
    _COIN_TRIALS,
    _chances,
    lambda _: models.coin_model,
    {"chance": "0.3", "spread": "0.35", "middle": "0.4"},
    lambda family, given: family.gap(
        list(map(ball, _chances(given))), arb(given["spread"]), arb(given["middle"])
    ),
)
RACE = Construction(
    RaceFamily,
    _RACE_TRIALS,
    _rates,
    lambda given: partial(models.race_model, sink=Fraction(given["sink"])),
    {"high": "1", "spread": "0.4", "middle": "0.3", "sink": "0.25"},
    lambda family, given: family.gap(
        np.array([*map(ball, _rates(given))]), arb(given["spread"]), arb(given["sink"])
    ),
)
PAIRED = Construction(
    PairedFamily,
    _PAIRED_TRIALS,
    _strengths,
    lambda _: models.paired_model,
    {"spread": "1.5", "offset": "0.25", "middle": "0.3"},
    lambda family, given: family.gap(Strengths.read(given)),
)

PAIR = PAIRED._replace(trials=[trial for trial in _PAIRED_TRIALS if trial[1:] == (1, 1, 0)])


def _score_cases(
    setting: Setting, model: ProbabilityTable, top: frozenset[int], h: int, gap: arb, /, **inputs: Any
) -> Iterator[Case]:
    """The model has this gap and this top set, to within the rounding of its coins."""
    scores = associated_scores(model, setting.beta)
    yield case(score_gap(scores, setting.k, h) + _ROUNDING, ">=", Fraction(enclose(gap).lower), **inputs)
    yield case(min(scores[item - 1] for item in top) + _ROUNDING, ">=", sorted(scores)[-setting.k], **inputs)


def gap_cases(built: Construction, deep: bool) -> Iterator[Case]:
    """A gap by the formulas, against the scores of one member. Where a middle is out of place there is none."""
    shapes_tried = [*sizes(5 if deep else 4), *([] if deep else [(5, 3, 2), (5, 3, 3)])]
    for (n, m, k), h in product(shapes_tried, (0, 1)):
        for beta, top, rest in product(scoring_vectors(m)[:3], range(h + 1, k + 1), range(h + 1, n - k + 1)):
            setting = Setting(n, m, k, beta=beta)
            with working_precision(START_BITS):
                gap = built.gap(built.family(setting, top, rest, h), built.example)
            if gap > 0:
                levels, chosen = next(assignments(setting, top, rest, h, built.levels(built.example)))
                inputs = {"n": n, "m": m, "k": k, "beta": beta, "tolerance": h, "top": top, "rest": rest}
                model = built.model(built.example)(setting, levels, chosen)
                yield from _score_cases(setting, model, chosen, h, gap, **inputs)


def error_cases(built: Construction, method: type[Picking[Any]], deep: bool) -> Iterator[Case]:
    """The error that this method certifies, against the exact Bayes error of its family."""
    for (setting, top, rest, h), error in product(built.trials if deep else built.trials[:-3], _ERRORS):
        middles = h if method.has_middle else 0
        with working_precision(START_BITS):
            found = method(
                built.family(setting, top, rest, middles), read_design(setting), Goal(setting, error, h)
            )
            evidence, gap = found.evidence, found.gap
        if evidence and gap > 0:
            roles = list(assignments(setting, top, rest, middles, built.levels(evidence)))
            family, tops = (
                [built.model(evidence)(setting, *each) for each in roles],
                [top for _, top in roles],
            )
            inputs = {**setting.inputs, "tolerance": h, **evidence}
            yield from _score_cases(setting, family[0], tops[0], h, gap, **inputs)
            yield case(bayes_error(family, tops, setting.p, setting.r, h), ">=", error, **inputs)


def _both(built: Construction, method: type[Picking[Any]], deep: bool) -> Iterator[Case]:
    yield from gap_cases(built, deep)
    yield from error_cases(built, method, deep)


coin_cases, race_cases, paired_cases = (
    partial(_both, COINS, Coins),
    partial(_both, RACE, Race),
    partial(_both, PAIRED, Paired),
)


def unseen_cases(deep: bool, converse: type[Unseen] = Unseen) -> Iterator[Case]:
    """The sorted family's certified gap and error, against the exact ones."""
    for (study, top, rest, h), error in product(_COIN_TRIALS if deep else _COIN_TRIALS[:-4], _ERRORS):
        setting = study.with_changes(r=min(study.r, 2))
        with working_precision(START_BITS):
            unseen = converse(read_design(setting), Goal(setting, error, h), top, rest)
            evidence, gap = unseen.evidence, unseen.gap
        if evidence:
            tops = [chosen for _, chosen in models.members(setting, top, rest)]
            family = [models.sorted_model(setting, chosen, Fraction(evidence["weight"])) for chosen in tops]
            inputs = {**setting.inputs, "tolerance": h, **evidence}
            yield from _score_cases(setting, family[0], tops[0], h, gap, **inputs)
            yield case(bayes_error(family, tops, setting.p, setting.r, h), ">=", error, **inputs)


def ladder_cases(deep: bool, programme: type[LadderProgramme] = LadderProgramme) -> Iterator[Case]:
    """The ladder's certified gap and error with a tolerance of 1, against the exact ones."""
    for setting, error in product(_LADDER_TRIALS + (_LADDER_TRIALS_DEEP if deep else ()), _ERRORS[1:]):
        with working_precision(START_BITS):
            ladder = programme(Goal(setting, error, 1)).widest(read_design(setting))
            if not (ladder and ladder.evidence):
                continue
        first = ("T" * (setting.k - 3) + GROUPS[1:-1]).ljust(setting.n, "B")
        lines = first, first.replace(GROUPS[1:-1], GROUPS[1:-1].swapcase())
        family = [models.ladder_model(setting, line, ladder.evidence["orders"]) for line in lines]
        tops = [frozenset(i for i, group in enumerate(line, 1) if group in "TWHL") for line in lines]
        for model, top in zip(family, tops, strict=True):
            yield from _score_cases(setting, model, top, 1, ladder.gap, **setting.inputs)
        yield case(bayes_error(family, tops, setting.p, setting.r, 1), ">=", error, **setting.inputs)


def _top_sets(groups: str, shape: Shape, second: bool) -> list[frozenset[int]]:
    known, won, middle, lost = (
        [i for i, group in enumerate(groups, 1) if group == letter] for letter in "TWML"
    )
    if middle:
        return [frozenset(known + won + middle[second::2])]
    sure, tied = (won, lost) if shape.top > shape.block else ([], won)
    return [frozenset([*known, *sure, *chosen]) for chosen in combinations(tied, shape.top - len(sure))]


def block_cases(deep: bool, programme: type[Programme] = Programme) -> Iterator[Case]:
    """The block family's certified gap and error, against the exact ones."""
    for (setting, h), error in product(_BLOCK_TRIALS + (_BLOCK_TRIALS_DEEP if deep else ()), _ERRORS):
        goal, k = Goal(setting, error, h), setting.k
        for shape in shapes(goal):
            with working_precision(START_BITS):
                blocks = programme(goal, shape).widest(read_design(setting))
                if not (blocks and blocks.gap > 0 and blocks.evidence):
                    continue
                evidence, gap = blocks.evidence, blocks.gap
            inputs = {**setting.inputs, "tolerance": h, **shape._asdict()}
            family = []
            for second, (one, other) in enumerate((("W", "L"), ("L", "W"))):
                line = "T" * (k - shape.top) + one * shape.block + "M" * shape.middle + other * shape.block
                groups = line.ljust(setting.n, "B")
                model = block_model(setting, groups, evidence["orders"], arb(evidence["spread"]))
                tops = _top_sets(groups, shape, bool(second))
                yield from _score_cases(setting, model, frozenset().union(*tops), h, gap, **inputs)
                family += [(model, top) for top in tops]
            members, top_sets = zip(*family, strict=True)
            yield case(bayes_error(members, top_sets, setting.p, setting.r, h), ">=", error, **inputs)
