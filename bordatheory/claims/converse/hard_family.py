"""Eq 59's family: each member is a distribution, and its top set is the one that it is built around."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Claim
from bordatheory.checking.grid import scoring_vectors, sizes
from bordatheory.claims.converse.instances import ENUMERATION, HALF
from bordatheory.exact.literal import place_probabilities, scores_from_places
from bordatheory.model.point import Point
from bordatheory.model.ranking_models import HardInstance
from bordatheory.paper import formulas as paper


def _distribution_cases(deep: bool) -> Iterator[Case]:
    for (n, m, k), delta in product(sizes(7 if deep else 5), (HALF, Fraction(1))):
        model = HardInstance.member(n, m, k, delta, n)
        inputs = {"n": n, "m": m, "k": k, "delta": delta, "a": n}
        yield case(model.q, "==", Point(n=n, m=m, k=k).value(paper.Q), **inputs, part="q")
        perturbed = 0
        for subset in model.subsets():
            chances = model.distribution(subset).values()
            perturbed += min(chances) < max(chances)
            negative = sum(chance < 0 for chance in chances)
            yield case(sum(chances), "==", 1, **inputs, subset=subset, part="total")
            yield case(negative, "==", 0, **inputs, subset=subset, part="negative probabilities")
        yield case(perturbed, "!=", 0, **inputs, part="perturbed subsets")


EQ_59 = Claim(
    id="eq-59",
    source="Section VII, eq 59",
    equations=(59,),
    statement=r"$M^a_{\vec{v}}$ is a distribution: $(1 + \delta)/m!$ if the items of $\mathcal{S}^*[a]$ "
    r"take exactly the first $q$ places, $(1 - \delta)/m!$ if exactly the last $q$, and $1/m!$ otherwise.",
    hypotheses=(r"$0 \le \delta \le 1$",),
    check=on_cases(_distribution_cases, ENUMERATION),
)


def _top_set_cases(deep: bool) -> Iterator[Case]:
    for n, m, k in sizes(7 if deep else 5):
        for a in range(k, n + 1):
            places = place_probabilities(HardInstance.member(n, m, k, HALF, a))
            for beta in scoring_vectors(m):
                scores = dict(enumerate(scores_from_places(places, beta), start=1))
                top = min(scores.pop(item) for item in (*range(1, k), a))
                intruders = sum(score >= top for score in scores.values())
                yield case(intruders, "==", 0, n=n, m=m, k=k, delta=HALF, a=a, beta=beta)


EQ_59_TOP_SET = Claim(
    id="eq-59-top-set",
    source="Section VII",
    statement=r"The top $k$ items of $M^a$ are $\mathcal{S}^*[a] = \{1, \dots, k-1\} \cup \{a\}$.",
    hypotheses=(r"$\delta > 0$", r"$\beta_m < 1$"),
    rests_on=("eq-59",),
    check=on_cases(_top_set_cases, ENUMERATION),
    note="The paper leaves both hypotheses implicit. Without either, all scores are equal.",
)


CLAIMS = (EQ_59, EQ_59_TOP_SET)
