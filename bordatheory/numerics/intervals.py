"""Exact confidence intervals for simulated rates."""

import struct
from collections.abc import Callable
from fractions import Fraction

from flint import arb

from bordatheory.errors import InputError
from bordatheory.numerics.balls import START_BITS, ball, log_binomial, working_precision
from bordatheory.numerics.reading import Number, read_level
from bordatheory.numerics.searches import least_integer

# An end first moves out by this share of itself, and then further until it is certified.
_MARGIN = 1e-10
_NEGLIGIBLE = 1e-14
_ONE_IN_BITS = 0x3FF << 52


def _float(bits: int) -> float:
    return float(struct.unpack("d", struct.pack("q", bits))[0])


def _least_chance(holds: Callable[[float], bool]) -> float:
    """By bisection, since scipy's inverses go wrong at large counts. Floats are in the order of their bits."""
    return _float(
        least_integer(lambda bits: holds(_float(bits)), 0, _ONE_IN_BITS, _ONE_IN_BITS, resolution=1 << 8) or 0
    )


def _is_rare(events: int, trials: int, chance: Fraction, tail: Fraction) -> bool:
    """Certifies that so many events or more have a probability of at most `tail`."""
    if chance <= 0 or chance * trials >= events:
        return chance <= 0
    with working_precision(START_BITS + trials.bit_length()):
        hit, miss = ball(chance), ball(1 - chance)
        term = (log_binomial(trials, events) + events * hit.log() + (trials - events) * miss.log()).exp()
        total, odds, small = arb(0), hit / miss, term * _NEGLIGIBLE
        while term > small:
            total, term, events = total + term, term * odds * (trials - events) / (events + 1), events + 1
        # The terms fall ever faster, so a geometric series bounds the rest.
        return bool(total + term / (1 - odds * (trials - events) / (events + 1)) <= ball(tail))


def binomial_interval(errors: int, trials: int, confidence: Number = "0.95") -> tuple[float, float]:
    """Clopper and Pearson's interval, certified: each end is wrong with probability at most (1 − confidence)/2."""
    from scipy.special import betainc, betaincc

    if not 0 <= errors <= trials or trials < 1:
        raise InputError(f"an interval needs 0 ≤ errors ≤ trials and a trial, not {errors} of {trials}")
    tail, right = (1 - read_level(confidence, "confidence")) / 2, trials - errors
    low = _least_chance(lambda chance: betainc(errors, right + 1, chance) >= float(tail)) if errors else 0.0
    high = _least_chance(lambda chance: betaincc(errors + 1, right, chance) <= float(tail)) if right else 1.0
    margins = [min(_MARGIN * 8**step, 1) for step in range(13)]
    lows, highs = (
        [low * (1 - margin) for margin in margins],
        [min(1.0, high * (1 + margin)) for margin in margins],
    )
    return (
        next(end for end in lows if _is_rare(errors, trials, Fraction(end), tail)),
        next((end for end in highs if _is_rare(right, trials, 1 - Fraction(end), tail)), 1.0),
    )


def paired_interval(
    only_first: int, only_second: int, trials: int, confidence: Number = "0.95"
) -> tuple[float, float]:
    """For the difference of two error probabilities, from the trials on which just one estimator erred.

    The difference is d·(2s − 1), where d is the chance that just one errs and s the first's share of that.
    Each gets an exact interval at half the risk.
    """
    level, disagreements = (1 + read_level(confidence, "confidence")) / 2, only_first + only_second
    chances = binomial_interval(disagreements, trials, level)
    shares = binomial_interval(only_first, disagreements, level) if disagreements else (0.0, 1.0)
    corners = [chance * (2 * share - 1) for chance in chances for share in shares]
    return min(corners), max(corners)
