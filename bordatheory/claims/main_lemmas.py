"""Lemma 1, Lemma 6 and Proposition 3, against the definitions on every small (n, m, k)."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from random import Random

from sympy import Eq

from bordatheory.checking.cases import Cases, case, examine
from bordatheory.checking.claim import Case, Check, Claim, Finding
from bordatheory.checking.coq.record import Coq
from bordatheory.checking.evaluation import Evaluator
from bordatheory.checking.grid import scoring_vectors, sizes
from bordatheory.checking.statement import Statement
from bordatheory.claims import subjects
from bordatheory.claims.converse.weight_order import HEAVIER_SCORES_MORE
from bordatheory.exact import literal, symmetric
from bordatheory.model.point import Point
from bordatheory.model.ranking_models import HardInstance, PlackettLuce
from bordatheory.model.scoring import Beta
from bordatheory.model.setting import Setting
from bordatheory.paper import formulas as paper
from bordatheory.work.progress import track

LITERAL_ITEMS = 7
DEEP_LITERAL_ITEMS = 9
DEEP_SYMMETRIC_ITEMS = 60

DELTAS = (Fraction(1, 3), Fraction(1, 10**6), Fraction(999_999, 10**6))
DESIGNS = ((Fraction(1), 1), (Fraction(1, 5), 7))


def _weight_vectors(n: int) -> list[list[int]]:
    spread = [1000**item for item in range(n)]
    Random(n).shuffle(spread)
    tied, close = [1 + item % 3 // 2 for item in range(n)], [1000 + item for item in range(n)]
    return [tied, spread, close, list(range(n, 0, -1))] if n <= LITERAL_ITEMS else [tied, spread]


def lemma_1_cases(deep: bool) -> Iterator[Case]:
    """For each k, the scores of the k-th and (k+1)-th heaviest items."""
    for n, m, k in sizes(DEEP_LITERAL_ITEMS if deep else LITERAL_ITEMS):
        for weights in _weight_vectors(n) if k == 1 else ():
            places = literal.place_probabilities(PlackettLuce(weights, m))
            by_weight = sorted(range(n), key=weights.__getitem__, reverse=True)
            for beta in scoring_vectors(m):
                scores = literal.scores_from_places(places, beta)
                for top, (a, b) in enumerate(pairwise(by_weight), start=1):
                    relation = "==" if weights[a] == weights[b] else ">="
                    yield case(scores[a], relation, scores[b], n=n, m=m, k=top, weights=weights, beta=beta)


def enumerating(cases: Cases, by_symmetry: bool) -> Check:
    """The check that runs these cases, and says up to which n they enumerate."""

    def check(deep: bool) -> Finding:
        method = f"literal enumeration, n ≤ {DEEP_LITERAL_ITEMS if deep else LITERAL_ITEMS}"
        if deep and by_symmetry:
            method += f"; by symmetry, n ≤ {DEEP_SYMMETRIC_ITEMS}"
        return examine(cases(deep), method)

    return check


LEMMA_1 = Claim(
    id="lemma-1",
    source="Section II-C",
    statement=HEAVIER_SCORES_MORE,
    printed_proof=("lemma-7",),
    check=enumerating(lemma_1_cases, by_symmetry=False),
    proof=Coq("lemma_1"),
    note="A heavier item never scores less, though it may tie. This is the form of its restatement, Lemma 7.",
)


def _instances(deep: bool) -> Iterator[tuple[Setting, Fraction, int, int, list[Beta]]]:
    """A setting, δ, two members a ≠ b of eq 59's family, and scoring vectors. Past n = 7 these are drawn."""
    random = Random(59)
    all_sizes = list(sizes(DEEP_SYMMETRIC_ITEMS if deep else LITERAL_ITEMS))
    for n, m, k in track(all_sizes, "instances"):
        small = n <= LITERAL_ITEMS
        for delta in DELTAS if small else [random.choice(DELTAS)]:
            a, b = random.sample(range(k, n + 1), 2)
            betas = scoring_vectors(m)
            yield Setting(n, m, k), delta, a, b, betas if small else [random.choice(betas)]


def lemma_6_cases(deep: bool) -> Iterator[Case]:
    """The least score in the top set, less the greatest outside it: Δ_k, if that set is the true top k."""
    for setting, delta, a, _, betas in _instances(deep):
        n, m, k = setting.n, setting.m, setting.k
        model = HardInstance.member(n, m, k, delta, a)
        places = literal.place_probabilities(model) if n <= DEEP_LITERAL_ITEMS else None
        for beta in betas:
            if places:
                scores = dict(zip(model.items, literal.scores_from_places(places, beta), strict=True))
                top, rest = min(scores.pop(item) for item in model.top), max(scores.values())
            else:
                top, rest = symmetric.hard_scores(model, beta)
            printed = Point(setting, beta=beta, delta=delta).rational(paper.HARD_GAP)
            yield case(top - rest, "==", printed, n=n, m=m, k=k, a=a, delta=delta, beta=beta)


LEMMA_6 = Claim(
    id="lemma-6",
    source="Section VII",
    equations=(60,),
    statement=Statement(
        Eq(subjects.model_gap, paper.HARD_GAP.printed),
        assuming=paper.HARD_GAP.hypotheses,
        about=subjects.HARD_MEMBER,
    ),
    printed_proof=("eq-83",),
    check=enumerating(lemma_6_cases, by_symmetry=True),
    proof=Coq("lemma_6"),
)


def divergence_cases(deep: bool, relation: str, printed: Evaluator) -> Iterator[Case]:
    """The divergence between two members of eq 59's family, against what is stated of it."""
    for setting, delta, a, b, _ in _instances(deep):
        n, m, k = setting.n, setting.m, setting.k
        engine = literal.kl_divergence if n <= DEEP_LITERAL_ITEMS else symmetric.hard_divergence
        one_round = engine(HardInstance.member(n, m, k, delta, a), HardInstance.member(n, m, k, delta, b))
        for p, r in DESIGNS:
            stated = printed(Point(setting, p=p, r=r, delta=delta))
            yield case(one_round * (p * r), relation, stated, n=n, m=m, k=k, a=a, b=b, delta=delta, p=p, r=r)


def proposition_3_cases(deep: bool) -> Iterator[Case]:
    """Proposition 3's bound, against the divergence from the definition."""
    return divergence_cases(deep, "<=", lambda point: point.rational(paper.KL_BOUND))


PROPOSITION_3 = Claim(
    id="proposition-3",
    source="Section VII",
    equations=(61,),
    statement=Statement(
        subjects.kl <= paper.KL_BOUND.printed,
        assuming=paper.KL_BOUND.hypotheses,
        about=subjects.TWO_MEMBERS,
    ),
    rests_on=("kl-any-top-sets",),
    printed_proof=("eq-93",),
    check=enumerating(proposition_3_cases, by_symmetry=True),
    proof=Coq("proposition_3"),
)


CLAIMS = (LEMMA_1, LEMMA_6, PROPOSITION_3)
