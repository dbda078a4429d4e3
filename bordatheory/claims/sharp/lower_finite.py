"""Cases for the coin, block and race families: the exact scores and Bayes errors of their models."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations, product

from flint import arb

from bordatheory.checking.cases import case
from bordatheory.checking.claim import Case
from bordatheory.checking.grid import scoring_vectors, sizes
from bordatheory.claims.sharp.models import COIN_PARTS, block_model, coin_model, members, race_model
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
from bordatheory.sharp.lower.race import Race, RaceFamily

_ERRORS = (Fraction(2, 5), Fraction(1, 7), Fraction(1, 1000))
_AGREEMENT = Fraction(1, 10**25)
# A setting, the k that the family is built for, its top and other candidates, and the tolerance.
_COIN_TRIALS = (
    (Setting(2, 2, 1, 1, 12), 1, 1, 1, 0),
    (Setting(2, 2, 1, "1/2", 14, "dowdall"), 1, 1, 1, 0),
    (Setting(3, 2, 1, "1/100", 2), 1, 1, 2, 0),
    (Setting(3, 2, 2, 1, 4), 2, 1, 1, 0),
    (Setting(3, 3, 2, "1/2", 4, "plurality"), 2, 2, 1, 0),
    (Setting(4, 4, 2, 1, 5), 2, 1, 1, 0),
    (Setting(4, 2, 2, 1, 1), 2, 2, 2, 1),
    (Setting(4, 4, 2, 1, 2), 1, 1, 3, 1),
    (Setting(4, 2, 2, 1, 1), 3, 3, 1, 1),
)
_COIN_TRIALS_DEEP = (
    (Setting(3, 3, 1, 1, 8), 1, 1, 2, 0),
    (Setting(4, 3, 2, "1/2", 3, "quadratic"), 2, 1, 1, 0),
    (Setting(5, 5, 2, 1, 2, "dowdall"), 1, 1, 3, 1),
)
# A setting, the k that the family is built for, its other candidates, and the tolerance.
_RACE_TRIALS = (
    (Setting(2, 2, 1, 1, 60), 1, 1, 0),
    (Setting(3, 3, 2, 1, 14, "plurality"), 2, 1, 0),
    (Setting(3, 2, 1, "1/2", 20), 1, 1, 0),
    (Setting(4, 3, 1, 1, 2, "dowdall"), 1, 2, 0),
    (Setting(4, 4, 2, 1, 8, "plurality"), 1, 3, 1),
)
_RACE_TRIALS_DEEP = (
    (Setting(4, 4, 2, 1, 8, "dowdall"), 3, 1, 1),
    (Setting(5, 3, 2, 1, 1, "plurality"), 2, 1, 0),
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


def coin_gap_cases(deep: bool, family_type: type[CoinFamily] = CoinFamily) -> Iterator[Case]:
    """The coin family's gap by its formula, against the scores of one member."""
    low, high = Fraction(2, 7), Fraction(3, 5)
    for n, m, k in sizes(5 if deep else 4):
        for beta, top, rest in product(scoring_vectors(m)[:3], range(1, k + 1), range(1, n - k + 1)):
            setting = Setting(n, m, k, beta=beta)
            scores = associated_scores(
                coin_model(setting, *next(members(setting, top, rest)), high, low), beta
            )
            with working_precision(START_BITS):
                gap = family_type(setting, top, rest).standing(ball(low), ball(high)).gap(ball(high - low))
                miss = abs(gap - ball(min(scores[:k]) - max(scores[k:])))
            inputs = {"n": n, "m": m, "k": k, "beta": beta, "top": top, "rest": rest}
            yield case(Fraction(enclose(miss).upper), "<=", _AGREEMENT, **inputs)


def coin_cases(method: type[Coins], deep: bool) -> Iterator[Case]:
    """The error that this method certifies, against the exact Bayes error of its coin family."""
    for (setting, leaders, top, rest, h), error in product(
        _COIN_TRIALS + (_COIN_TRIALS_DEEP if deep else ()), _ERRORS
    ):
        visible = setting.with_changes(k=leaders)
        if leaders != setting.k and not method.hides:
            continue
        with working_precision(START_BITS):
            evidence = method(
                CoinFamily(visible, top, rest), read_design(setting), Goal(setting, error, h)
            ).evidence
        if not evidence:
            continue
        low, spread = Fraction(evidence["chance"]), Fraction(evidence["spread"])
        model = partial(coin_model, high=low + spread, low=low)
        exact = _bayes_error(setting, visible, top, rest, h, model)
        yield case(exact, ">=", error, **setting.inputs, tolerance=h, **evidence)


def _bayes_error(
    setting: Setting, visible: Setting, top: int, rest: int, h: int, model: Callable[..., ProbabilityTable]
) -> Fraction:
    """The family is built for `visible`. Where items hide, a model counts once for each top set that its ties allow."""
    family = [
        (model(visible, candidates, chosen), true)
        for candidates, chosen in members(visible, top, rest)
        for true in map(frozenset, combinations(range(1, setting.n + 1), setting.k))
        if (true <= chosen or chosen <= true) and (true ^ chosen) <= set(candidates)
    ]
    models, tops = zip(*family, strict=True)
    return bayes_error(models, tops, setting.p, setting.r, h)


def race_cases(deep: bool, method: type[Race] = Race) -> Iterator[Case]:
    """The race family's certified gap and error, against the exact ones."""
    for (setting, leaders, rest, h), error in product(
        _RACE_TRIALS + (_RACE_TRIALS_DEEP if deep else ()), _ERRORS
    ):
        visible = setting.with_changes(k=leaders)
        with working_precision(START_BITS):
            race = method(RaceFamily(visible, rest), read_design(setting), Goal(setting, error, h))
            evidence, gap = race.evidence, Fraction(enclose(race.gap).lower)
        if evidence:
            high, inputs = Fraction(evidence["high"]), {**setting.inputs, "tolerance": h, **evidence}
            model = partial(race_model, high=high, low=high - Fraction(evidence["spread"]))
            scores = associated_scores(model(visible, *next(members(visible, leaders, rest))), setting.beta)
            yield case(min(scores[:leaders]) - max(scores[leaders:]), ">=", gap, **inputs)
            yield case(_bayes_error(setting, visible, leaders, rest, h, model), ">=", error, **inputs)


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
                evidence, gap = blocks.evidence, Fraction(enclose(blocks.gap).lower)
            inputs, rounding = {**setting.inputs, "tolerance": h, **shape._asdict()}, Fraction(4, COIN_PARTS)
            family = []
            for second, (one, other) in enumerate((("W", "L"), ("L", "W"))):
                line = "T" * (k - shape.top) + one * shape.block + "M" * shape.middle + other * shape.block
                groups = line.ljust(setting.n, "B")
                model = block_model(setting, groups, evidence["orders"], arb(evidence["spread"]))
                scores, tops = associated_scores(model, setting.beta), _top_sets(groups, shape, bool(second))
                yield case(score_gap(scores, k, h) + rounding, ">=", gap, **inputs)
                least = min(scores[item - 1] for top in tops for item in top)
                yield case(least + rounding, ">=", sorted(scores)[-k], **inputs)
                family += [(model, top) for top in tops]
            models, top_sets = zip(*family, strict=True)
            yield case(bayes_error(models, top_sets, setting.p, setting.r, h), ">=", error, **inputs)
