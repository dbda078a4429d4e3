"""The coin theorem as Coq states it. The sums here are copied from CoinDefinitions.v."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations, combinations_with_replacement, permutations, product

from sympy import Min, Symbol, symbols

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Claim, Origin
from bordatheory.checking.coq.record import Coq
from bordatheory.checking.grid import scoring_vectors, sizes
from bordatheory.checking.statement import Statement, Subject
from bordatheory.claims.sharp.lower_finite import COINS, error_cases
from bordatheory.claims.sharp.models import members
from bordatheory.claims.subjects import worst_error
from bordatheory.exact.bayes import bayes_error
from bordatheory.exact.literal import associated_scores
from bordatheory.model.ranking_models import ProbabilityTable, Ranking
from bordatheory.model.setting import Setting
from bordatheory.sharp.lower.coins import PlainCoins
from bordatheory.symbols import k, n, tolerance

# Gets how many of the others are up, known top, known bottom and down.
Points = Callable[[int, int, int, int], Fraction]
_ZERO = Fraction(0)


def _binomial(trials: int, x: Fraction) -> list[Fraction]:
    return [math.comb(trials, i) * x**i * (1 - x) ** (trials - i) for i in range(trials + 1)]


def more_than(trials: int, x: Fraction, j: int) -> Fraction:
    """The chance that Bin(trials, x) is above j."""
    return sum(_binomial(trials, x)[j + 1 :], _ZERO)


def fewer_than(trials: int, x: Fraction, j: int) -> Fraction:
    """The chance that Bin(trials, x) is below j."""
    return sum(_binomial(trials, x)[:j], _ZERO)


def shared_points(beta: Sequence[Fraction], ahead: int, beside: int) -> Fraction:
    """The mean score of an item that has `ahead` items before it, and ties with `beside` more."""
    return sum(beta[ahead : ahead + beside + 1], _ZERO) / (beside + 1)


@dataclass(frozen=True)
class CoinInstance:
    """One coin family: its candidates inside and outside the top, and their chances."""

    setting: Setting
    n_in: int
    n_out: int
    p_in: Fraction
    p_out: Fraction

    @property
    def kinds(self) -> tuple[int, int, int, int]:
        """How many items are candidates in the top set, other candidates, known top and known bottom."""
        rest = self.setting.n - self.setting.k
        return self.n_in, self.n_out, self.setting.k - self.n_in, rest - self.n_out

    @property
    def inputs(self) -> dict[str, object]:
        """Its parameters, by their names in the statement."""
        return {**self.setting.inputs, "u": self.n_in, "v": self.n_out, "p1": self.p_in, "p0": self.p_out}

    def overlap(self, coins: int, missed: int) -> Fraction:
        """The chance that the counts of so many coins put more than `missed` candidates on the wrong side."""
        trails = [more_than(self.n_in, fewer_than(coins, self.p_in, t), missed) for t in range(coins + 2)]
        leads = [more_than(self.n_out, more_than(coins, self.p_out, t), missed) for t in range(coins + 1)]
        return sum(((trails[t + 1] - trails[t]) * lead for t, lead in enumerate(leads)), _ZERO)

    def bound(self, coins: int, missed: int, trials: int, x: Fraction) -> Fraction:
        """The overlap, less the chance that a candidate is shown more often than it has coins."""
        return self.overlap(coins, missed) - (self.n_in + self.n_out) * more_than(trials, x, coins)

    def _company_mean(self, others: Sequence[int], points: Points) -> Fraction:
        size, total = self.setting.m - 1, _ZERO
        for i, o, t in product(range(size + 1), repeat=3):
            if (b := size - i - o - t) >= 0:
                ways = math.prod(map(math.comb, others, (i, o, t, b)))
                ups = product(enumerate(_binomial(i, self.p_in)), enumerate(_binomial(o, self.p_out)))
                total += ways * sum(px * py * points(x + y, t, b, i + o - x - y) for (x, px), (y, py) in ups)
        return total / math.comb(self.setting.n - 1, size)

    def scores(self) -> dict[int, Fraction]:
        """By the position in `kinds`, for the kinds that have items."""
        shared = partial(shared_points, self.setting.beta)

        def candidate(x: Fraction, up: int, top: int, bottom: int, down: int) -> Fraction:
            return x * shared(0, up) + (1 - x) * shared(up + top + bottom, down)

        points: tuple[Points, ...] = (
            partial(candidate, self.p_in),
            partial(candidate, self.p_out),
            lambda up, top, _bottom, _down: shared(up, top),
            lambda up, top, bottom, _down: shared(up + top, bottom),
        )
        return {
            kind: self._company_mean([size - (z == kind) for z, size in enumerate(self.kinds)], points[kind])
            for kind in range(4)
            if self.kinds[kind]
        }


def _coin_model(coins: CoinInstance, candidates: range, top: Collection[int]) -> ProbabilityTable:
    """Toss by toss. It knows none of the sums."""
    chances: defaultdict[Ranking, Fraction] = defaultdict(Fraction)
    for subset in combinations(range(1, coins.setting.n + 1), coins.setting.m):
        options = [
            [(0, x := coins.p_in if a in top else coins.p_out), (3, 1 - x)]
            if a in candidates
            else [(1 if a in top else 2, Fraction(1))]
            for a in subset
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
            coins = CoinInstance(
                Setting(items, shown, wanted, beta=beta), n_in, n_out, Fraction(5, 7), Fraction(1, 3)
            )
            *_, (candidates, top) = members(coins.setting, n_in, n_out)
            sums = coins.scores()
            for a, score in enumerate(associated_scores(_coin_model(coins, candidates, top), beta), start=1):
                kind = 2 * (a not in candidates) + (a not in top)
                yield case(score, "==", sums[kind], **coins.inputs, item=a)


def _overlap_case(coins: CoinInstance, each: int, missed: int) -> Case:
    """Against a list of all the counts."""
    laws = [_binomial(each, x) for x in [coins.p_in] * coins.n_in + [coins.p_out] * coins.n_out]
    listed = sum(
        math.prod(law[count] for law, count in zip(laws, counts, strict=True))
        for counts in product(range(each + 1), repeat=len(laws))
        if sorted(counts[: coins.n_in])[missed] < sorted(counts[coins.n_in :])[-1 - missed]
    )
    return case(listed, "==", coins.overlap(each, missed), **coins.inputs, K=each, tolerance=missed)


def _error_cases(coins: CoinInstance, missed: int, rankings: int) -> Iterator[Case]:
    setting = coins.setting
    family = list(members(setting, coins.n_in, coins.n_out))
    models, tops = [_coin_model(coins, *member) for member in family], [top for _, top in family]
    slots = setting.r * math.comb(setting.n - 1, setting.m - 1)
    designs = {
        "rounds": (bayes_error(models, tops, setting.p, setting.r, missed), slots, setting.p),
        "random": (
            _random_bayes_error(models, tops, rankings, missed),
            rankings,
            Fraction(setting.m, setting.n),
        ),
    }
    for design, (exact, trials, x) in designs.items():
        for each in range(trials + 1):
            inputs = {**coins.inputs, "tolerance": missed, "design": design, "trials": trials, "K": each}
            yield case(exact, ">=", coins.bound(each, missed, trials, x), **inputs)


# A setting, u, v, the tolerance, and the number of rankings of random subsets.
_TRIALS = (
    (Setting(2, 2, 1, "9/10", 8), 1, 1, 0, 8),
    (Setting(3, 2, 1, "1/2", 2), 1, 2, 0, 4),
    (Setting(3, 3, 2, 1, 8), 1, 1, 0, 6),
    (Setting(4, 2, 2, "1/2", 1), 1, 1, 0, 3),
    (Setting(4, 2, 2, 1, 1), 2, 2, 1, 3),
)


def coins_theorem_cases(deep: bool) -> Iterator[Case]:
    """The theorem as Coq states it, against exact scores and Bayes errors."""
    yield from _score_cases(6 if deep else 4)
    chances = [(Fraction(3, 4), Fraction(1, 4)), (Fraction(3, 5), Fraction(1, 2))]
    for (setting, n_in, n_out, missed, rankings), (p_in, p_out) in product(_TRIALS, chances):
        coins = CoinInstance(setting, n_in, n_out, p_in, p_out)
        yield from (_overlap_case(coins, each, missed) for each in range(4))
        yield from _error_cases(coins, missed, rankings)
    # Instances.v computes this one in Coq.
    coins = CoinInstance(Setting(4, 2, 2, "1/2", 1), 1, 1, *chances[0])
    yield case(coins.bound(3, 0, 3, Fraction(1, 2)), "==", Fraction(77, 2048), **coins.inputs, K=3)


_u, _v = symbols("u v", integer=True, positive=True)
_low, _high = symbols("p_0 p_1", nonnegative=True)
_least = Symbol("Delta", positive=True)
_gap, _overlap, _overflow = symbols("G overlap_chance overflow_chance", real=True)

_EITHER_DESIGN = Subject(
    notation={
        worst_error: r"\sup_M \mathbb{P}_M[D_H(\hat{S}_k, S_k^*) > 2h_{\mathrm{tol}}]",
        _overlap: r"\mathbb{P}[X < Y]",
        _overflow: r"\mathbb{P}[Z > K]",
    },
    meaning=r"$\hat{S}_k$ is any estimator, randomised or not; $M$ runs over the models with "
    r"$\Delta_k \ge \Delta > 0$; "
    "$G$ is the gap of the coin models with $u + v$ candidates and the chances $p_1$ and $p_0$; $K$ is any count; "
    r"$X$ is the $(h_{\mathrm{tol}} + 1)$-th smallest of $u$ draws from $\mathrm{Bin}(K, p_1)$, and $Y$ the "
    r"$(h_{\mathrm{tol}} + 1)$-th largest of $v$ draws from $\mathrm{Bin}(K, p_0)$; and $Z$ is "
    r"$\mathrm{Bin}(r\rho, p)$ in rounds, or $\mathrm{Bin}(N, m/n)$ in $N$ rankings of random subsets",
    variables="(in_rounds : bool) (N K : nat) est",
    premises=(
        "(if in_rounds then is_estimator est else is_random_estimator N est)",
        "(forall M top, is_model M -> Delta <= gap M -> is_top (tau M) top ->\n"
        "    (if in_rounds then error M est tolerance top else random_error N M est tolerance top) <= worst_error)",
    ),
    definitions={
        Symbol("c"): "{| n_in := u; n_out := v; p_in := p_1; p_out := p_0 |}",
        _gap: "coin_gap",
        _overlap: "overlap K tolerance",
        _overflow: "if in_rounds then more_than (r * 'C(n - 1, m - 1)) p K else more_than N (m / n) K",
    },
)


def _all_cases(deep: bool) -> Iterator[Case]:
    """The statement as Coq has it, and then the bound as `plan` computes it."""
    yield from coins_theorem_cases(deep)
    yield from error_cases(COINS, PlainCoins, deep)


CLAIMS = (
    Claim(
        id="coins",
        origin=Origin.OURS,
        source="docs/lower-bounds.md, Theorem 8",
        statement=Statement(
            worst_error >= _overlap - (_u + _v) * _overflow,
            assuming=(
                _u <= k,
                _v <= n - k,
                tolerance < Min(_u, _v),
                _low <= _high,
                _high <= 1,
                _least <= _gap,
            ),
            about=_EITHER_DESIGN,
        ),
        check=on_cases(_all_cases, "exact scores and exact Bayes errors of the coin models"),
        proof=Coq("coins_theorem"),
        note="Coq has the gap and both chances as finite sums. It does not cover how `plan` evaluates them.",
    ),
)
