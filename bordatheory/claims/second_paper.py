"""The second paper's algorithms and table, and our results on exact ranking."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import islice, product

import numpy as np

from bordatheory.checking.cases import case, compare, not_checkable, on_cases
from bordatheory.checking.claim import Case, Claim, Origin, Verdict
from bordatheory.checking.written import Written
from bordatheory.claims.simulated import SEED, outward, rate_case, simulated, trials_for
from bordatheory.model.formula import Formula
from bordatheory.numerics.balls import ball
from bordatheory.numerics.enclosure import certify, round_to_digits
from bordatheory.numerics.randomness import binomials, random_stream
from bordatheory.sequential import formulas
from bordatheory.sequential.boundary import boundary, crossings
from bordatheory.sequential.matrices import named, uniform
from bordatheory.sequential.methods import DEFAULT_METHOD
from bordatheory.sequential.pairs import Asking, Order, Sorter
from bordatheory.sequential.published import TABLE_1, printed
from bordatheory.sequential.sorters import WALK_TEST_LEVEL, walk, walk_length
from bordatheory.sequential.trials import Cell, measure, play
from bordatheory.sequential.verification import sort_and_verify, verification_level

PAGE = "docs/proofs/sorting-proofs.md"
LEVELS = (Fraction(1, 4), Fraction(1, 20), Fraction(1, 200), Fraction(1, 10_000))
ROUNDED_LOGS = {Fraction(1, 20): Fraction(3), Fraction(1, 200): Fraction(53, 10)}
_STRESS_CHANCE = Fraction(3, 5)
_STRESS_ACCEPT, _STRESS_REJECT = 4, 6
_NO_BUDGET = 10**9
_EXACT = "exact dynamic programming"


def threshold_cases(threshold: Formula, deep: bool) -> Iterator[Case]:
    """For each level, the first horizon that passes it, or else the last one."""
    for alpha in LEVELS:
        reached = islice(crossings(boundary(alpha, threshold)), 4000 if deep else 600)
        for horizon, chance in reached:  # noqa: B007 - the last one is the case
            if chance > alpha:
                break
        yield case(chance, "<=", alpha, alpha=alpha, horizon=horizon)


STOPPING_THRESHOLD = Claim(
    id="stopping-threshold",
    origin=Origin.OURS,
    source=PAGE,
    statement=r"An item that wins with a chance of at most $1/2$ ever leads by $s'_n(\alpha)$, after any "
    r"number $n$ of comparisons, with probability at most $\alpha$.",
    check=on_cases(lambda deep: threshold_cases(formulas.STOPPING_THRESHOLD, deep), _EXACT),
    proof=Written(PAGE, ("Ville's inequality",)),
    note="The paper's own threshold is lost from our text. The mixture in ours is Robbins's.",
)


def _fixed_threshold_cases(deep: bool) -> Iterator[Case]:
    """The two smaller levels are passed only at horizons that are out of reach."""
    for tested in islice(threshold_cases(formulas.FIXED_THRESHOLD, deep), 2):
        yield case(tested.actual, ">", tested.printed, **tested.inputs)
    yield from threshold_cases(formulas.UNION_THRESHOLD, deep)


FIXED_THRESHOLD = Claim(
    id="fixed-threshold",
    origin=Origin.OURS,
    source=PAGE,
    statement=r"Hoeffding's $\sqrt{2n\log(1/\alpha)}$ is only for a fixed $n$: a fair walk ever passes it with a "
    r"probability above $\alpha$. With $\alpha/(4n^2)$ in place of $\alpha$, it serves for every $n$ at once.",
    check=on_cases(_fixed_threshold_cases, _EXACT),
)


def _algorithm_1_cases(deep: bool) -> Iterator[Case]:
    """Ignoring the stop at the right answer can only raise the chance of the wrong one."""
    for delta, worse in product(LEVELS[:3], (Fraction(49, 100), Fraction(2, 5), Fraction(1, 10))):
        *_, (horizon, chance) = islice(crossings(boundary(delta), worse), 1000 if deep else 200)
        yield case(chance, "<=", delta, delta=delta, worse_wins=worse, horizon=horizon)


_MODEL = (
    "independent comparisons with fixed chances",
    "one order in which every item is favoured over all later ones",
)


ALGORITHM_1 = Claim(
    id="algorithm-1",
    origin=Origin.SECOND_PAPER,
    source="Algorithm 1",
    statement=r"Comparing a pair until one item leads by more than $s'_n(\delta)$ names the worse item with "
    r"probability at most $\delta$.",
    hypotheses=(_MODEL[0], "our threshold"),
    rests_on=("stopping-threshold",),
    check=on_cases(_algorithm_1_cases, _EXACT),
    proof=Written(PAGE),
    note="The paper's theorems are lost from our text. This statement is inferred from the algorithm.",
)


def _bad_sorter(rng: np.random.Generator, places: int) -> Sorter:
    """Wrong as often as its level allows, and then in only one of the first few pairs of neighbours."""

    def sorter(items: Sequence[int], level: Fraction) -> Asking[Order]:
        order = sorted(items)
        if rng.random() < level:
            place = int(rng.integers(places))
            order[place : place + 2] = order[place + 1], order[place]
        yield from ()
        return order

    return sorter


def _against_the_odds(near: int, far: int) -> Fraction:
    """Gambler's ruin: the chance that the worse item leads by `near` before it trails by `far`."""
    odds = _STRESS_CHANCE / (1 - _STRESS_CHANCE)
    return (odds**far - 1) / (odds ** (near + far) - 1)


def algorithm_2_cases(
    deep: bool, level: Callable[[Fraction, Fraction, Fraction], Fraction] = verification_level
) -> Iterator[Case]:
    """Constant boundaries, whose error chances are known exactly, leave the accounting nothing to spare."""
    rng, trials = random_stream(SEED), trials_for(2000, deep)
    delta2 = _against_the_odds(_STRESS_ACCEPT, _STRESS_REJECT)
    for (size, places), delta0 in product(((2, 1), (4, 1), (4, 3)), (Fraction(3, 5), Fraction(3, 4))):
        delta1 = (size - 1) * _against_the_odds(_STRESS_REJECT, _STRESS_ACCEPT)
        # δ₂ is proportional to δ.
        delta = delta2 / (2 * level(Fraction(1, 2), delta0, delta1))
        matrix, sorter, errors = uniform(size, _STRESS_CHANCE), _bad_sorter(rng, places), 0
        for _ in range(trials):
            run = sort_and_verify(
                range(size), sorter, delta0, lambda _: _STRESS_ACCEPT, lambda _: _STRESS_REJECT
            )
            errors += play(run, matrix.floats, binomials(rng), _NO_BUDGET)[0] != list(range(size))
        yield rate_case(errors, trials, "<=", delta, K=size, delta0=delta0, delta1=delta1, delta2=delta2)


ALGORITHM_2 = Claim(
    id="algorithm-2",
    origin=Origin.SECOND_PAPER,
    source="Algorithm 2",
    statement=r"With $\delta_2 = (1-\delta_0)(1-\delta_1)\delta/\delta_0$, Algorithm 2 returns a wrong order "
    r"with probability at most $\delta$.",
    hypotheses=(
        *_MODEL,
        r"the sorter errs with probability at most $\delta_0$, on the same input, independently each time",
        "each ordered pair has its own counters",
    ),
    rests_on=("stopping-threshold",),
    check=simulated(algorithm_2_cases),
    proof=Written(PAGE),
    note="The proof is ours. The simulation uses a sorter that is as bad as its level allows.",
)


def walk_cases(deep: bool, steps: Callable[[int, Fraction], int] = walk_length) -> Iterator[Case]:
    """Every test is wrong as often as its level allows."""
    rng, trials, level = random_stream(SEED), trials_for(1500, deep), Fraction(1, 20)

    def beats(a: int, b: int) -> Asking[bool]:
        return bool((yield a, b, 1))

    for size in (2, 5, 16):
        chances, errors = uniform(size + 1, 1 - WALK_TEST_LEVEL).floats, 0
        for item in rng.integers(size + 1, size=trials).tolist():
            others = [other for other in range(size + 1) if other != item]
            run = walk(others, item, beats, steps(size.bit_length(), level))
            errors += play(run, chances, binomials(rng), _NO_BUDGET)[0] != item
        yield rate_case(errors, trials, "<=", level, sorted_items=size)


BACKTRACKING_WALK = Claim(
    id="backtracking-walk",
    origin=Origin.OURS,
    source=PAGE,
    statement="The backtracking walk inserts an item at a wrong place with probability at most its level.",
    hypotheses=("each test is wrong with probability at most $1/30$, whatever came before",),
    rests_on=("algorithm-1",),
    check=simulated(walk_cases),
    proof=Written(PAGE),
    note="The walk is that of Feige, Raghavan, Peleg and Upfal. The constants are ours.",
)


def _walk_length_cases(deep: bool) -> Iterator[Case]:
    for height, digits in product((1, 4, 16, 64), (1, 3, 10, 30) if deep else (1, 3, 10)):
        nats = certify(lambda: ball(25 * digits) / 2 * ball(10).log() + 2)  # noqa: B023
        by_height = Fraction(5, 2) * height + 2
        most = nats if compare(nats, by_height) == 1 else by_height
        level = Fraction(1, 10**digits)
        yield case(walk_length(height, level), "<=", most, height=height, level=level)


SORTING_COST = Claim(
    id="sorting-cost",
    origin=Origin.SECOND_PAPER,
    source="Abstract",
    statement=r"Algorithm 2 needs $O(K \log(K/\delta))$ comparisons on average.",
    hypotheses=(
        *_MODEL,
        "every chance is at least a fixed distance from $1/2$",
        "the backtracking sorter",
    ),
    rests_on=("algorithm-2", "backtracking-walk"),
    check=on_cases(_walk_length_cases, "the walk's exact length"),
    proof=Written(PAGE),
    note=r"The proof is ours. Our text has $O(K \log K/\delta)$, which we read as above. Binary insertion "
    r"costs a further factor of $\log K$. `sort --study growth` measures both.",
)


def _chain_cases(deep: bool) -> Iterator[Case]:
    """Pairs that are tied or nearly so give the most errors. On a tie, any answer is one."""
    delta, budget = Fraction(1, 2), 3000
    for size, chance in product((2, 3), (Fraction(1, 2), Fraction(51, 100))):
        (row,) = measure([Cell(uniform(size, chance), delta, "chain", trials_for(300, deep))], SEED, budget)
        yield rate_case(row.errors, row.trials, "<=", delta, K=size, better_wins=chance, budget=budget)


CHAIN_ERROR = Claim(
    id="chain-error",
    origin=Origin.OURS,
    source=PAGE,
    statement=r"The chain method returns an order that is not right with probability at most $\delta$.",
    hypotheses=(_MODEL[0], "no cycle of preferences; ties are allowed"),
    rests_on=("stopping-threshold",),
    check=simulated(_chain_cases),
    proof=Written(PAGE),
)


def reference_cases(logs: dict[Fraction, Fraction]) -> Iterator[Case]:
    """Table 1's column of reference values against the formula, with these values of log(1/δ)."""
    for delta, instances in TABLE_1.items():
        for name in instances:
            reference = named(name).reference(delta)
            assert reference is not None  # No printed instance has a tie.
            value = certify(lambda: ball(reference) / -ball(delta).log() * ball(logs[delta]))  # noqa: B023
            for_table = Fraction(round_to_digits(Fraction(value.lower), 3))
            yield case(for_table, "==", printed(name, delta, "reference"), matrix=name, delta=delta)


TABLE_1_REFERENCE = Claim(
    id="table-1-reference",
    origin=Origin.SECOND_PAPER,
    source="Table 1, first column",
    statement=r"All 16 cells are $H \log(1/\delta)$ to three digits, where $H$ sums $1/\mathrm{KL}(P, 1/2)$ over "
    "neighbours.",
    hypotheses=("the logarithms are rounded to 3.00 and 5.30",),
    check=on_cases(lambda _: reference_cases(ROUNDED_LOGS), "certified evaluation"),
    note="$H$ and the two synthetic matrices are inferred from these cells, so four of the 16 are no "
    "independent evidence. With exact logarithms, two cells differ by one unit in the last digit.",
)


def cheaper_cases(method: str, deep: bool) -> Iterator[Case]:
    """The method's simulated comparisons, against the figure printed for the paper's own."""
    trials = trials_for(20, deep)
    cells = [Cell(named(name), delta, method, trials) for delta in TABLE_1 for name in TABLE_1[delta]]
    for row in measure(cells, SEED):
        assert row.mean_low is not None and row.mean_high is not None  # There are several trials.
        last_column = printed(row.matrix, row.delta, "proposed")
        inputs = {"matrix": row.matrix, "delta": row.delta, "trials": trials, "seed": SEED}
        yield case(outward((row.mean_low, row.mean_high)), "<", last_column, **inputs)


CHAIN_COST = Claim(
    id="chain-cost",
    origin=Origin.OURS,
    source="docs/sorting.md",
    statement="The chain method needs fewer comparisons on average than the last column of Table 1, in all "
    "16 cells.",
    check=on_cases(
        lambda deep: cheaper_cases(DEFAULT_METHOD, deep),
        f"simulation with 95% Student intervals (seed {SEED})",
    ),
)

CLAIMS = (
    STOPPING_THRESHOLD,
    FIXED_THRESHOLD,
    ALGORITHM_1,
    ALGORITHM_2,
    BACKTRACKING_WALK,
    SORTING_COST,
    TABLE_1_REFERENCE,
    Claim(
        id="table-1-last-column",
        origin=Origin.SECOND_PAPER,
        source="Table 1, last column",
        statement="The paper's method needs the printed numbers of comparisons.",
        check=not_checkable(
            r"Its threshold, sorter, $\delta_0$ and $\delta_1$ are lost from our text. `sort --study table-1` "
            "measures Algorithm 2 with ours."
        ),
        expected=Verdict.NOT_CHECKABLE,
    ),
    CHAIN_ERROR,
    CHAIN_COST,
)
