"""Elementary symmetric polynomials of exp(−w·x), over many positive whole weights w, in balls."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from operator import mul

from flint import arb, arb_poly, ctx

# Within a block, no weight is further from the middle than 1/16 of the least.
_BLOCK_RATIO = 1.12
_BITS_PER_TERM = 4


def symmetric_sums(weights: Sequence[int], count: int) -> Callable[[arb], list[arb]]:
    """The function from x ≥ 0 to e_0 … e_(count−1), at the working precision."""
    blocks = [
        list(block)
        for _, block in groupby(sorted(weights), lambda weight: int(math.log(weight, _BLOCK_RATIO)))
    ]
    if 2 * len(blocks) * count >= len(weights):
        return partial(_by_product, weights, count)
    return partial(_by_power_sums, list(map(_sum_over, blocks)), count)


def _by_product(weights: Sequence[int], count: int, x: arb) -> list[arb]:
    product = arb_poly([1])
    for weight in weights:
        product = (product * arb_poly([1, (-weight * x).exp()])).truncate(count)
    return [product[j] for j in range(count)]


def _sum_over(block: list[int]) -> Callable[[arb], arb]:
    """Σ exp(−w·x), by Taylor's series about the middle weight.

    With the radius ρ, the rest after K terms is at most exp(−least·x)·(ρx)^K/K! ≤ (ρ/least)^K for each weight.
    """
    middle, terms = (block[0] + block[-1]) // 2, ctx.prec // _BITS_PER_TERM
    offsets, powers, moments = [middle - weight for weight in block], [1] * len(block), []
    for degree in range(terms):
        moments.append(arb(sum(powers)) / math.factorial(degree))
        powers = list(map(mul, powers, offsets))
    series, rest = arb_poly(moments), len(block) * (arb(block[-1] - middle) / block[0]) ** terms
    return lambda x: (-middle * x).exp() * series(x) + rest.union(-rest)


def _by_power_sums(blocks: list[Callable[[arb], arb]], count: int, x: arb) -> list[arb]:
    """Newton's identities."""
    powers = [(-1) ** (j - 1) * sum(block(j * x) for block in blocks) for j in range(1, count)]
    sums = [arb(1)]
    for j in range(1, count):
        sums.append(sum(map(mul, powers, reversed(sums)), arb(0)) / j)
    return sums
