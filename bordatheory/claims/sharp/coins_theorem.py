"""The coin theorem as Coq states it. The sums here are copied from CoinDefinitions.v."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, pairwise, permutations, product, starmap

from sympy import Min, Symbol, symbols

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Claim, Origin
from bordatheory.checking.coq.record import Coq
from bordatheory.checking.grid import scoring_vectors, sizes
from bordatheory.checking.statement import Statement, Subject
from bordatheory.claims.sharp.lower_finite import coin_cases
from bordatheory.claims.subjects import worst_error
from bordatheory.exact.bayes import bayes_error
from bordatheory.exact.literal import associated_scores
from bordatheory.model.ranking_models import ProbabilityTable, Ranking
from bordatheory.model.setting import Setting
from bordatheory.symbols import k, n, tolerance

_ZERO, _ONE = Fraction(0), Fraction(1)


def _law(chances: Iterable[Fraction]) -> list[Fraction]:
    """Of the number of independent events with these chances."""
    law = [_ONE]
    for x in chances:
        law = [x * fewer + (1 - x) * same for fewer, same in pairwise([_ZERO, *law, _ZERO])]
    return law


def more_than(trials: int, x: Fraction, j: int) -> Fraction:
    """The chance that Bin(trials, x) is above j."""
    return sum(_law([x] * trials)[j + 1 :], _ZERO)


def key_law(coins: int, parts: int, x: Fraction) -> list[Fraction]:
    """Of `parts` times Bin(coins, x), plus a uniform number below `parts`."""
    return [chance / parts for chance in _law([x] * coins) for _ in range(parts)]


def shared_points(beta: Sequence[Fraction], ahead: int, beside: int) -> Fraction:
    """The mean score of an item that has `ahead` items before it, and ties with `beside` more."""
    return sum(beta[ahead : ahead + beside + 1], _ZERO) / (beside + 1)


@dataclass(frozen=True)
class CoinInstance:
    """One coin family: its candidates inside and outside the top, and their chances."""

    setting: Setting
    n_in: int
    n_out: int
    n_free: int
    p_in: Fraction
    p_mid: Fraction
    p_out: Fraction

    @property
    def chances(self) -> list[Fraction]:
        """By role. The first `n_in` are in the top set."""
        free = self.n_free
        return [self.p_in] * (self.n_in - free) + [self.p_mid] * 2 * free + [self.p_out] * (self.n_out - free)

    @property
    def candidates(self) -> range:
        """The known top items come before them."""
        return range(self.setting.k - self.n_in + 1, self.setting.k + self.n_out + 1)

    @property
    def inputs(self) -> dict[str, object]:
        """Its parameters, by their names in the statement."""
        sizes = {"u": self.n_in, "v": self.n_out, "tolerance": self.n_free}
        return {**self.setting.inputs, **sizes, "p1": self.p_in, "pm": self.p_mid, "p0": self.p_out}

    def overlap(self, coins: int, parts: int) -> Fraction:
        """The chance that the keys put more than `n_free` candidates of each kind on the wrong side."""
        laws = [key_law(coins, parts, x) for x in self.chances]

        def many(some: Sequence[list[Fraction]], keys: slice) -> Fraction:
            return sum(_law(sum(law[keys], _ZERO) for law in some)[self.n_free + 1 :], _ZERO)

        trails = [many(laws[: self.n_in], slice(t)) for t in range(len(laws[0]) + 1)]
        leads = [many(laws[self.n_in :], slice(t + 1, None)) for t in range(len(laws[0]))]
        return sum(((trails[t + 1] - trails[t]) * lead for t, lead in enumerate(leads)), _ZERO)

    def bound(self, coins: int, parts: int, trials: int, x: Fraction) -> Fraction:
        """The overlap, less the share in which a deciding candidate is shown more often than it has coins."""
        return (1 - (2 * self.n_free + 2) * more_than(trials, x, coins)) * self.overlap(coins, parts)

    def _shared_score(self, ahead: int, beside: int) -> Fraction:
        others, size = self.setting.n - 1, self.setting.m - 1
        groups = ahead, beside, others - ahead - beside
        terms = (
            math.prod(map(math.comb, groups, (i, j, size - i - j))) * shared_points(self.setting.beta, i, j)
            for i in range(size + 1)
            for j in range(size - i + 1)
        )
        return sum(terms, _ZERO) / math.comb(others, size)

    def scores(self) -> list[Fraction]:
        """Of all the items, where the candidates have the roles in order."""
        chances, top = self.chances, self.setting.k - self.n_in
        bottom, shared = self.setting.n - top - len(chances), self._shared_score

        def known(ahead: int, number: int) -> list[Fraction]:
            terms = (weight * shared(up + ahead, number - 1) for up, weight in enumerate(_law(chances)))
            return [sum(terms, _ZERO)] * number if number else []

        def candidate(role: int, x: Fraction) -> Fraction:
            terms = (
                weight * (x * shared(0, up) + (1 - x) * shared(up + top + bottom, len(chances) - 1 - up))
                for up, weight in enumerate(_law(chances[:role] + chances[role + 1 :]))
            )
            return sum(terms, _ZERO)

        return [*known(0, top), *starmap(candidate, enumerate(chances)), *known(top, bottom)]


def _coin_model(coins: CoinInstance, order: Sequence[int]) -> ProbabilityTable:
    """Toss by toss, where the candidates have the roles in this order. It knows none of the sums."""
    own = dict(zip(order, coins.chances, strict=True))
    chances: defaultdict[Ranking, Fraction] = defaultdict(Fraction)
    for subset in combinations(range(1, coins.setting.n + 1), coins.setting.m):
        options = [
            [(0, own[a]), (3, 1 - own[a])] if a in own else [(1 if a < min(own) else 2, _ONE)] for a in subset
        ]
        for tossed in product(*options):
            group = {a: z for a, (z, _) in zip(subset, tossed, strict=True)}
            grouped = [v for v in permutations(subset) if list(v) == sorted(v, key=group.__getitem__)]
            for ranking in grouped:
                chances[ranking] += Fraction(math.prod(chance for _, chance in tossed), len(grouped))
    return ProbabilityTable(dict(chances), coins.setting.n)


def _random_bayes_error(
    models: Sequence[ProbabilityTable], tops: Sequence[frozenset[int]], rankings: int, missed: int
) -> Fraction:
    """`bayes_error` for rankings of random subsets. Rankings with the same chances count as one."""
    subsets = list(models[0].subsets())
    laws = [[model.distribution(subset) for model in models] for subset in subsets]
    rows = Counter(tuple(law[v] / len(subsets) for law in each) for each in laws for v in each[0])
    answers = {
        tuple(len(top.difference(answer)) <= missed for top in tops)
        for answer in combinations(models[0].items, len(tops[0]))
    }
    right = _ZERO
    for sample in combinations_with_replacement(rows, rankings):
        orders = math.factorial(rankings) // math.prod(map(math.factorial, Counter(sample).values()))
        chances = [math.prod(column) for column in zip(*sample, strict=True)]
        best = max(sum(map(math.prod, zip(chances, answer, strict=True))) for answer in answers)
        right += orders * math.prod(rows[row] for row in sample) * best
    return 1 - right / len(models)


def _score_cases(largest: int) -> Iterator[Case]:
    for items, shown, wanted in sizes(largest):
        splits = product(scoring_vectors(shown)[:2], range(1, wanted + 1), range(1, items - wanted + 1))
        for beta, n_in, n_out in splits:
            setting = Setting(items, shown, wanted, beta=beta)
            coins = CoinInstance(setting, n_in, n_out, min(n_in, n_out) // 2, *_CHANCES[0])
            exact = associated_scores(_coin_model(coins, coins.candidates), beta)
            for a, (score, summed) in enumerate(zip(exact, coins.scores(), strict=True), start=1):
                yield case(score, "==", summed, **coins.inputs, item=a)


def _overlap_case(coins: CoinInstance, each: int, parts: int) -> Case:
    """Against a list of all the counts and ways to break their ties."""
    keys = product(range(each + 1), range(parts))
    listed = sum(
        math.prod(
            math.comb(each, ups) * x**ups * (1 - x) ** (each - ups) / parts
            for x, (ups, _) in zip(coins.chances, drawn, strict=True)
        )
        for drawn in product(keys, repeat=coins.n_in + coins.n_out)
        if sorted(drawn[: coins.n_in])[coins.n_free] < sorted(drawn[coins.n_in :])[-1 - coins.n_free]
    )
    return case(listed, "==", coins.overlap(each, parts), **coins.inputs, K=each, J=parts)


def _error_cases(coins: CoinInstance, rankings: int) -> Iterator[Case]:
    setting, orders = coins.setting, list(permutations(coins.candidates))
    models = [_coin_model(coins, order) for order in orders]
    tops = [frozenset([*range(1, coins.candidates.start), *order[: coins.n_in]]) for order in orders]
    slots = setting.r * math.comb(setting.n - 1, setting.m - 1)
    designs = {
        "rounds": (bayes_error(models, tops, setting.p, setting.r, coins.n_free), slots, setting.p),
        "random": (
            _random_bayes_error(models, tops, rankings, coins.n_free),
            rankings,
            Fraction(setting.m, setting.n),
        ),
    }
    for design, (exact, trials, x) in designs.items():
        for each in range(trials + 1):
            inputs = {**coins.inputs, "design": design, "trials": trials, "K": each, "J": 3}
            yield case(exact, ">=", coins.bound(each, 3, trials, x), **inputs)


# A setting, u, v, the tolerance, and the number of rankings of random subsets.
_TRIALS = (
    (Setting(2, 2, 1, "9/10", 8), 1, 1, 0, 8),
    (Setting(3, 2, 1, "1/2", 2), 1, 2, 0, 4),
    (Setting(3, 3, 2, 1, 8), 1, 1, 0, 6),
    (Setting(4, 2, 2, "1/2", 1), 1, 1, 0, 3),
    (Setting(4, 2, 2, 1, 1), 2, 2, 1, 2),
)
_CHANCES = (
    (Fraction(3, 4), Fraction(2, 5), Fraction(1, 4)),
    (Fraction(3, 5), Fraction(5, 9), Fraction(1, 2)),
)


def coins_theorem_cases(deep: bool) -> Iterator[Case]:
    """The theorem as Coq states it, against exact scores and Bayes errors."""
    yield from _score_cases(6 if deep else 4)
    for (setting, n_in, n_out, missed, rankings), chances in product(_TRIALS, _CHANCES):
        coins = CoinInstance(setting, n_in, n_out, missed, *chances)
        yield from (_overlap_case(coins, each, parts) for each, parts in ((0, 3), (1, 2), (3, 1)))
        yield from _error_cases(coins, rankings)
    # Instances.v computes this one in Coq.
    coins = CoinInstance(Setting(4, 2, 2, "1/2", 1), 1, 1, 0, *_CHANCES[0])
    yield case(coins.bound(2, 1, 3, Fraction(1, 2)), "==", Fraction(39, 1024), **coins.inputs, K=2)


_u, _v = symbols("u v", integer=True, positive=True)
_parts = Symbol("J", integer=True, nonnegative=True)
_low, _middle, _high = symbols("p_0 p_m p_1", nonnegative=True)
_least = Symbol("Delta", positive=True)
_gap, _margin, _overlap, _overflow = symbols("G margin overlap_chance overflow_chance", real=True)

_EITHER_DESIGN = Subject(
    notation={
        worst_error: r"\sup_M \mathbb{P}_M[D_H(\hat{S}_k, S_k^*) > 2h_{\mathrm{tol}}]",
        _margin: "G'",
        _overlap: r"\mathbb{P}[X < Y]",
        _overflow: r"\mathbb{P}[Z > K]",
    },
    meaning=r"$\hat{S}_k$ is any estimator, randomised or not; $M$ runs over the models with "
    r"$\tau_{(k - h_{\mathrm{tol}})} - \tau_{(k + h_{\mathrm{tol}} + 1)} \ge \Delta > 0$, and $S_k^*$ over their "
    r"top sets; of $u$ top candidates and $v$ others, $h_{\mathrm{tol}}$ of each kind have the chance $p_m$, "
    "and the rest $p_1$ and $p_0$; $G$ is the gap of those coin models, and $G'$ the least lead "
    "of a known top item over another candidate, "
    "or of a top candidate over a known bottom item; $K$ is any count; a candidate with the chance $x$ draws "
    r"$J\,\mathrm{Bin}(K, x)$ plus a uniform whole number below $J$; $X$ is the $(h_{\mathrm{tol}} + 1)$-th smallest "
    r"draw of a top candidate, and $Y$ the $(h_{\mathrm{tol}} + 1)$-th largest of the others; and $Z$ is "
    r"$\mathrm{Bin}(r\rho, p)$ in rounds, or $\mathrm{Bin}(N, m/n)$ in $N$ rankings of random subsets",
    variables="(d : design) (K : nat) est",
    premises=(
        "is_estimator_in d est",
        "(forall M top, is_model M -> Delta <= corrected_gap tolerance M -> is_top (tau M) top ->\n"
        "    error_in d M est tolerance top <= worst_error)",
    ),
    definitions={
        Symbol(
            "c"
        ): "{| n_in := u; n_out := v; n_free := tolerance; p_in := p_1; p_mid := p_m; p_out := p_0 |}",
        _gap: "coin_gap",
        _margin: "coin_margin",
        _overlap: "overlap K J",
        _overflow: "overflow d K",
    },
)


def _all_cases(deep: bool) -> Iterator[Case]:
    """The statement as Coq has it, and then the bound as `plan` computes it."""
    yield from coins_theorem_cases(deep)
    yield from coin_cases(deep)


CLAIMS = (
    Claim(
        id="coins",
        origin=Origin.OURS,
        source="docs/proofs/lower-bounds.md, Theorem 3",
        statement=Statement(
            worst_error >= (1 - (2 * tolerance + 2) * _overflow) * _overlap,
            assuming=(
                _u <= k,
                _v <= n - k,
                tolerance < Min(_u, _v),
                _low <= _middle,
                _middle <= _high,
                _high <= 1,
                _least <= _gap,
                _margin >= 0,
                _parts >= 1,
            ),
            about=_EITHER_DESIGN,
        ),
        check=on_cases(_all_cases, "exact scores and exact Bayes errors of the coin models"),
        proof=Coq("coins_theorem"),
        note="Coq has the gap and both chances as finite sums. It does not cover how `plan` evaluates them.",
    ),
)
