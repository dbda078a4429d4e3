"""Every scoring rule, in a form that is short also where m is large."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from flint import fmpq

from bordatheory.checking.conjectures.extents import SHARE, Extent
from bordatheory.checking.conjectures.genes import Genes
from bordatheory.model.point import flint_scores
from bordatheory.model.scoring import FAMILIES, Scoring
from bordatheory.numerics.balls import to_fraction

# A family's name, or each place at which the score falls, with the score from there on.
Steps = tuple[tuple[int, fmpq], ...]
Rule = str | Steps

_ONE = fmpq(1)
_END_PLACES = 4
_FAMILY_SHARE = 0.2
# Each score of Savage's rule has about m digits, which the count of work does not allow for.
_NAMES = tuple(name for name in FAMILIES if name != "savage")


def steps_of(scores: Iterable[tuple[int, fmpq]]) -> Steps:
    """The rule with these scores from these places on."""
    return tuple(now for before, now in pairwise([(1, _ONE), *scores]) if now[1] != before[1])


def _all_steps(rule: Rule, m: int) -> Steps:
    return steps_of(enumerate(flint_scores(rule, m), 1)) if isinstance(rule, str) else rule


def draw_rule(genes: Genes, m: int, named_places: Iterable[int]) -> Rule:
    """Each step keeps a share of the score. Where m is large, they stand at the ends and at one free place."""
    if 0 < genes["rule"] - 0.5 < _FAMILY_SHARE:
        return _NAMES[genes.choice("family", len(_NAMES))]
    places: dict[int, object] = {place: place for place in range(2, min(m, 2 + _END_PLACES))}
    places |= {
        place + step: place + step for place in named_places for step in (0, 1) if 2 <= place + step < m
    }
    places |= {m - back: -back for back in range(_END_PLACES) if m - back >= 2 + _END_PLACES or not back}
    if len(places) < m - 1:
        places.setdefault(
            int(Extent(fmpq(2), fmpq(m), is_whole=True).value(genes["place"], genes.reach)), "free"
        )
    score, scores = _ONE, []
    for place in sorted(places):
        # Flat stretches are common, so that the last places of a long rule still score.
        gene = genes["step", places[place]] * (1 + min(len(places) - 1, 6) / 8)
        scores.append((place, score := score * SHARE.value(gene, genes.reach)))
    return steps_of(scores)


@lru_cache(maxsize=16)
def rule_scores(rule: Rule, m: int) -> Sequence[fmpq]:
    """The score of each of the m places."""
    if isinstance(rule, str):
        return flint_scores(rule, m)
    scores: list[fmpq] = []
    for (first, score), (end, _) in pairwise([(1, _ONE), *rule, (m + 1, _ONE)]):
        scores += [score] * (end - first)
    return scores


def rule_scoring(rule: Rule, m: int) -> Scoring:
    """As `beta` in Python, where a score may be longer than a number in text."""
    return rule if isinstance(rule, str) else tuple(map(to_fraction, rule_scores(rule, m)))


def resized(rule: Rule, m: int) -> Rule:
    """The last score stays the last."""
    return (
        rule if isinstance(rule, str) else steps_of({min(place, m): score for place, score in rule}.items())
    )


def with_score(rule: Rule, m: int, place: int, score: fmpq) -> Rule | None:
    """The other places give way where they must."""
    if not (2 <= place <= m and score in SHARE):
        return None
    scores = rule_scores(rule, m)
    places = sorted({at for at, _ in _all_steps(rule, m)} | {place, min(place + 1, m)})
    return steps_of(
        (at, score if at == place else (max if at < place else min)(score, scores[at - 1])) for at in places
    )


def plain_rules(m: int) -> Iterator[Rule]:
    """The usual rules, and then the vertices of the polytope of all."""
    yield from ("linear", ((2, fmpq(0)),), "dowdall", ())
    yield from (((place, fmpq(0)),) for place in dict.fromkeys([m, *range(3, min(m, 10))]))


def rule_label(rule: Rule, m: int) -> str:
    """Text that `--beta` reads."""
    if isinstance(rule, str):
        return rule
    if m > 2 * _END_PLACES and len(rule) == 1 and rule[0][1] == 0:
        return f"top-{rule[0][0] - 1}"
    return f"top-{m}" if m > 2 * _END_PLACES and not rule else ",".join(map(str, rule_scores(rule, m)))
