"""The theorems of docs/lower-bounds.md, against the exact Bayes error of the models that they build."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations, product

from flint import arb

from bordatheory.checking.cases import case
from bordatheory.checking.claim import Case
from bordatheory.checking.grid import scoring_vectors, sizes
from bordatheory.checking.written import written_claim
from bordatheory.claims.sharp.lower_finite import block_cases, coin_cases, coin_gap_cases, race_cases
from bordatheory.claims.sharp.models import COIN_PARTS, members, paired_model, sorted_model
from bordatheory.exact.bayes import bayes_error
from bordatheory.exact.literal import associated_scores, score_gap
from bordatheory.model.design import read_design
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import START_BITS, ball, working_precision
from bordatheory.numerics.enclosure import enclose
from bordatheory.sharp.lower.coins import RevealedCoins
from bordatheory.sharp.lower.converse import Goal
from bordatheory.sharp.lower.paired import BayesBound, Fano, Gaussian, Hidden, TwoPoint, widest
from bordatheory.sharp.lower.paired_family import PairedFamily, Strengths
from bordatheory.sharp.lower.sorted_family import Unseen

PAGE = "docs/lower-bounds.md"
_BAYES = "exact Bayes error"
_ERRORS = (Fraction(2, 5), Fraction(1, 7), Fraction(1, 1000))
# A setting, its top and other candidates, and the tolerance.
Trial = tuple[Setting, int, int, int]
_TRIALS: tuple[Trial, ...] = (
    (Setting(2, 2, 1, 1, 80), 1, 1, 0),
    (Setting(2, 2, 1, "1/3", 20, "dowdall"), 1, 1, 0),
    (Setting(3, 2, 1, "1/100", 2), 1, 2, 0),
    (Setting(3, 2, 2, 1, 8), 1, 1, 0),
    (Setting(3, 2, 1, 1, 6, "dowdall"), 1, 2, 0),
    (Setting(3, 3, 2, "1/2", 6, "plurality"), 2, 1, 0),
    (Setting(4, 3, 2, 1, 1), 1, 1, 0),
    (Setting(4, 2, 2, 1, 2), 2, 2, 1),
)
_TRIALS_DEEP: tuple[Trial, ...] = (
    (Setting(2, 2, 1, 1, 300), 1, 1, 0),
    (Setting(3, 2, 1, 1, 14), 1, 2, 0),
    (Setting(3, 3, 1, 1, 10), 1, 2, 0),
    (Setting(4, 2, 3, 1, 3), 3, 1, 0),
    (Setting(4, 4, 2, 1, 3), 2, 2, 0),
)


def gap_cases(deep: bool, family_type: type[PairedFamily] = PairedFamily) -> Iterator[Case]:
    """The formula against the scores of one member, to within the rounding of its coins."""
    strengths = Strengths(arb(3) / 2, arb(1) / 4)
    for n, m, k in sizes(6 if deep else 4):
        for beta, top, rest in product(scoring_vectors(m)[:3], range(1, k + 1), range(1, n - k + 1)):
            setting = Setting(n, m, k, beta=beta)
            candidates, chosen = next(members(setting, top, rest))
            scores = associated_scores(
                paired_model(setting, candidates, chosen, strengths.top, strengths.rest), beta
            )
            with working_precision(START_BITS):
                miss = abs(
                    family_type(setting, top, rest).gap(strengths) - ball(min(scores[:k]) - max(scores[k:]))
                )
            inputs = {"n": n, "m": m, "k": k, "beta": beta, "top": top, "rest": rest}
            yield case(Fraction(enclose(miss).upper), "<=", Fraction(1, COIN_PARTS), **inputs)


_ours = partial(written_claim, PAGE)


PAIRED_GAP = _ours(
    "paired-gap",
    "Lemma 1",
    "Every member of the paired family has the gap that the lemma gives.",
    gap_cases,
    f"literal enumeration, to within {1 / COIN_PARTS:g}",
)


def _certified(
    method: type[BayesBound], family: PairedFamily, goal: Goal
) -> tuple[Strengths, dict[str, object]] | None:
    setting = goal.setting
    with working_precision(START_BITS):
        paired = widest(method(family, read_design(setting), goal))
        evidence = paired and paired.evidence
    if not evidence:
        return None
    inputs = {**setting.inputs, "tolerance": goal.tolerance}
    inputs |= {key: evidence[key] for key in ("top", "rest", "spread", "offset")}
    return Strengths(arb(evidence["spread"]), arb(evidence["offset"])), inputs


def paired_cases(method: type[BayesBound], deep: bool) -> Iterator[Case]:
    """The error that this method certifies, against the exact Bayes error of its family."""
    for (setting, top, rest, tolerance), error in product(_TRIALS + (_TRIALS_DEEP if deep else ()), _ERRORS):
        if method is TwoPoint and top + rest > 2:
            continue
        if found := _certified(method, PairedFamily(setting, top, rest), Goal(setting, error, tolerance)):
            strengths, inputs = found
            family = list(members(setting, top, rest))
            models = [paired_model(setting, *member, strengths.top, strengths.rest) for member in family]
            exact = bayes_error(models, [chosen for _, chosen in family], setting.p, setting.r, tolerance)
            yield case(exact, ">=", error, **inputs)


_ON_PAIRED = "On the paired family, every estimator errs at least"


PAIRED_GAUSSIAN = _ours(
    "paired-gaussian",
    "Theorem 2",
    f"{_ON_PAIRED} as often as one that picks the largest of independent normal variables, less the chance "
    "that the coins carry more information than those.",
    partial(paired_cases, Gaussian),
    _BAYES,
    "Girsanov's theorem",
    "Tropp's master tail bound",
    rests_on=("paired-gap",),
)


PAIRED_FANO = _ours(
    "paired-fano",
    "Theorem 4",
    rf"{_ON_PAIRED} with probability $\varepsilon$ if the sample's divergence is below "
    r"$d(1 - \varepsilon \| \gamma)$, where a blind guess succeeds with probability $\gamma$.",
    partial(paired_cases, Fano),
    _BAYES,
    rests_on=("paired-gap",),
)


PAIRED_TWO_POINT = _ours(
    "paired-two-point",
    "Theorem 5",
    r"With two candidates, every estimator errs with probability at least $\frac{1}{2} H e^{-\sqrt{V}/2}$, where "
    "$H$ is the Bhattacharyya affinity and $V$ a second moment of the log-likelihood ratio.",
    partial(paired_cases, TwoPoint),
    _BAYES,
    rests_on=("paired-gap",),
)


def hidden_cases(deep: bool, method: type[BayesBound] = Hidden) -> Iterator[Case]:
    """Of four items, one leads and one more hides among the other three; and the mirror image."""
    for rounds, leaders, error in product(range(1, 3 + deep), (1, 3), (Fraction(1, 10), Fraction(1, 1000))):
        setting = Setting(4, 2, 2, 1, rounds)
        visible = setting.with_changes(k=leaders)
        if found := _certified(method, PairedFamily(visible, leaders, 4 - leaders), Goal(setting, error, 1)):
            strengths, inputs = found
            family = [
                (paired_model(visible, candidates, chosen, strengths.top, strengths.rest), true)
                for candidates, chosen in members(visible, leaders, 4 - leaders)
                for true in map(frozenset, combinations(candidates, 2))
                if true < chosen or chosen < true
            ]
            models, tops = zip(*family, strict=True)
            yield case(bayes_error(models, tops, 1, rounds, 1), ">=", error, **inputs)


PAIRED_HIDDEN = _ours(
    "paired-hidden",
    "Theorem 3",
    r"With a tolerance $h$, hiding $h$ items in a crowd of $v$ leaves at least the share "
    r"$\binom{v-h-1}{h} / \binom{v}{h}$ of the chance that a list with $h$ spare places misses a leading item.",
    hidden_cases,
    _BAYES,
    rests_on=("paired-gaussian",),
)


def unseen_cases(deep: bool, converse: type[Unseen] = Unseen) -> Iterator[Case]:
    """The sorted family's certified gap and error, against the exact ones."""
    for (study, top, rest, tolerance), error in product(_TRIALS + (_TRIALS_DEEP if deep else ()), _ERRORS):
        setting = study.with_changes(r=min(study.r, 2))
        with working_precision(START_BITS):
            unseen = converse(read_design(setting), Goal(setting, error, tolerance), top, rest)
            evidence, gap = unseen.evidence, Fraction(enclose(unseen.gap).lower)
        if evidence:
            tops = [chosen for _, chosen in members(setting, top, rest)]
            models = [sorted_model(setting, chosen, Fraction(evidence["weight"])) for chosen in tops]
            inputs = {**setting.inputs, "tolerance": tolerance, **evidence}
            yield case(score_gap(associated_scores(models[0], setting.beta), setting.k), ">=", gap, **inputs)
            yield case(bayes_error(models, tops, setting.p, setting.r, tolerance), ">=", error, **inputs)


SORTED_UNSEEN = _ours(
    "sorted-unseen",
    "Theorem 6",
    "On the sorted family, every estimator errs at least as often as a blind guess does when no sorted ranking "
    "shows a candidate.",
    unseen_cases,
    _BAYES,
)
_ON_COINS = (
    "On the coin family, every estimator errs at least as often as one that picks the largest of independent "
    "binomial counts,"
)

CLAIMS = (
    PAIRED_GAP,
    PAIRED_GAUSSIAN,
    PAIRED_HIDDEN,
    PAIRED_FANO,
    PAIRED_TWO_POINT,
    SORTED_UNSEEN,
    _ours(
        "coin-gap",
        "Lemma 7",
        "Every member of the coin family has the gap that the lemma gives.",
        coin_gap_cases,
        "literal enumeration",
    ),
    _ours(
        "coins-revealed",
        "Theorem 9",
        f"{_ON_COINS} times the chance that the few candidates that decide the pick have enough coins.",
        partial(coin_cases, RevealedCoins),
        _BAYES,
        rests_on=("coins", "coin-gap", "paired-hidden"),
    ),
    _ours(
        "blocks",
        "Theorem 10",
        "Where two blocks of items change places, the gap is as stated, and every estimator errs at least as often "
        "as an integral of the Hellinger transform says.",
        block_cases,
        _BAYES,
    ),
    _ours(
        "race",
        "Theorem 11",
        "Where the candidates race for the first place, the gap is as stated, and every estimator errs at least as "
        "often as one that picks the largest of independent binomial counts, less the chance that coins run out.",
        race_cases,
        _BAYES,
        rests_on=("coins-revealed",),
    ),
)
