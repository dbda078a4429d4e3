"""Sums of independent integer vectors, exactly, as products of sparse polynomials."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq, fmpz, fmpz_mpoly, fmpz_mpoly_ctx, fmpz_poly

from bordatheory.limits import Limit
from bordatheory.numerics.balls import to_fraction
from bordatheory.work.progress import track

Vector = tuple[int, ...]
# Vectors of non-negative integers, each with its chance.
Law = Mapping[Vector, Fraction]


_ADVICE = "use fewer items or rankings"
# Up to this size a law in one dimension is kept as a dense polynomial, whose products are far quicker.
_DENSE_BITS = 2 * 10**8


@dataclass
class Budget:
    """Refuses as soon as the work that is certain to come is past the limit."""

    spent: int = 0
    advice: str = _ADVICE

    def spend(self, cost: int, still_to_come: int = 0) -> None:
        """Counts this cost. Raises LimitError as soon as the whole work is known to be too much."""
        self.spent += cost
        Limit.EXACT_STEPS.check(self.spent + still_to_come, self.advice)


def whole_weights(law: Law) -> tuple[dict[Vector, int], int]:
    """The non-zero chances as integers, and their common denominator."""
    denominator = math.lcm(*(chance.denominator for chance in law.values()))
    return {vector: int(chance * denominator) for vector, chance in law.items() if chance}, denominator


def convolve(
    start: Mapping[Vector, int], draws: Sequence[tuple[Law, int]], budget: Budget
) -> tuple[Iterator[tuple[Vector, int]], int]:
    """Adds to `start` so many independent draws of each law. Gives whole weights, and their denominator."""
    ring = fmpz_mpoly_ctx.get(("x", len(next(iter(start)))))
    total, denominator = ring.from_dict(dict(start)), 1
    bits = max(start.values()).bit_length()
    factors = [(*whole_weights(law), count) for law, count in draws]
    terms_to_come = sum(len(weights) * count for weights, _, count in factors)
    for weights, scale, count in track(factors, "convolution"):
        factor, words = ring.from_dict(weights), 1 + scale.bit_length() // 64
        for _ in range(count):
            # A sum never has fewer outcomes than its parts, so no later product is cheaper per term.
            per_term = (len(total) + 50) * (1 + (bits + denominator.bit_length()) // 64)
            terms_to_come -= len(weights)
            budget.spend(per_term * len(weights) * words, per_term * terms_to_come)
            total, denominator = _bounded_product(total, factor), denominator * scale
    terms = ((tuple(map(int, total.monomial(i))), int(total.coefficient(i))) for i in range(len(total)))
    return terms, denominator


def chance_of_at_most(draws: Sequence[tuple[Law, int]], most: int) -> Fraction:
    """The chance that so many independent draws of each law, in one dimension, add up to at most `most`."""
    factors = [(*whole_weights(law), count) for law, count in draws]
    bits = sum(count * scale.bit_length() for _, scale, count in factors)
    Limit.TAIL_BITS.check(bits, _ADVICE)
    if (most + 1) * (bits + 64) > _DENSE_BITS:
        totals, denominator = convolve({(0,): 1}, draws, Budget())
        return Fraction(sum(weight for (total,), weight in totals if total <= most), denominator)
    powers = []
    for weights, _, count in factors:
        factor = fmpz_poly()
        for (value,), weight in weights.items():
            if value <= most:
                factor[value] = weight
        powers.append(factor.pow_trunc(count, most + 1))
    while len(powers) > 1:  # Neighbours first, so that most products are short.
        products = [a.mul_low(b, most + 1) for a, b in zip(powers[::2], powers[1::2], strict=False)]
        powers = products + powers[2 * len(products) :]
    return to_fraction(fmpq(powers[0](1), math.prod(fmpz(scale) ** count for _, scale, count in factors)))


def _bounded_product(total: fmpz_mpoly, factor: fmpz_mpoly) -> fmpz_mpoly:
    """Multiplies in pieces, so that a product with too many terms is refused before it fills the memory."""
    step = max(1, 4 * Limit.EXACT_OUTCOMES.most // len(total))
    if len(factor) <= step:
        product = total * factor
    else:
        ring, terms = factor.context(), list(factor.terms())
        product = ring.from_dict({})
        for first in range(0, len(terms), step):
            product += total * ring.from_dict(dict(terms[first : first + step]))
            Limit.EXACT_OUTCOMES.check(len(product), _ADVICE)
    Limit.EXACT_OUTCOMES.check(len(product), _ADVICE)
    return product
