"""Certified lower bounds on the Borda count's error in eq 59's model, at any size.

docs/proofs/error-at-large-n.md has the proofs.
"""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from flint import arb, fmpq

from bordatheory.errors import InputError, UndefinedError
from bordatheory.exact.symmetric import hard_divergence
from bordatheory.inequalities import FANO_INEQUALITY
from bordatheory.model.ranking_models import HardInstance, check_numbers
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import START_BITS, ball, to_fmpq, working_precision
from bordatheory.numerics.enclosure import Side, enclose, round_to_digits

_DIGITS = 9
# A smaller bound is given as 0, so that it stays a short fraction.
_LEAST_NATS = -2000


class _Games(NamedTuple):
    """A binomial count of wins."""

    trials: int
    chance: fmpq

    @property
    def mean(self) -> fmpq:
        return self.trials * self.chance

    def at_most(self, wins: int) -> arb:
        """A lower bound on that chance, by Zubkov and Serov's inequality."""
        if wins < 0 or wins >= self.trials or self.chance in (0, 1):
            return arb(int(wins >= self.trials or (wins >= 0 and self.chance == 0)))
        if wins == 0:
            return (self.trials * arb(-self.chance).log1p()).exp()
        losses = self.trials - wins
        nats = wins * arb(wins / self.mean).log() + losses * arb(losses / (self.trials - self.mean)).log()
        depth = nats.nonnegative_part().sqrt()
        return (depth if wins < self.mean else -depth).erfc() / 2


def _some_at_most(items: int, games: Sequence[_Games], most: int) -> arb:
    """A lower bound on the chance that one of so many items, each with two kinds of games, wins at most so often."""
    first, second = games
    variances = [kind.mean * (1 - kind.chance) for kind in games]
    share = variances[0] / sum(variances) if any(variances) else 0
    part = int((first.mean + share * (most - first.mean - second.mean)).floor())
    each = (first.at_most(part) * second.at_most(most - part)).lower()
    if not 0 < each < 1:
        return arb(int(each >= 1))
    return -(items * (-each).log1p()).expm1()


def _by_wins(model: HardInstance, setting: Setting) -> Iterator[arb]:
    """Of pairs: the count errs if a top item has at most some number of wins, and another item at least that."""
    n, k, r, half, delta = model.n, model.k, setting.r, to_fmpq(setting.p) / 2, to_fmpq(model.delta)
    top = [_Games(r * (n - k), half * (1 + delta)), _Games(r * (k - 1), half)]
    rest = [_Games(r * k, half * (1 - delta)), _Games(r * (n - k - 1), half)]
    not_won = [_Games(kind.trials, 1 - kind.chance) for kind in rest]
    high, low = (first.mean + second.mean for first, second in (top, rest))
    # The farthest of j items strays by about √(log j), so the two kinds meet near this share of the way.
    down, up = (math.sqrt(math.log(count) + 0.1) for count in (k, n - k))
    meeting = fmpq(round(1000 * up / (up + down)), 1000)
    for share in dict.fromkeys([fmpq(1, 2), meeting, meeting + (meeting - fmpq(1, 2)) / 2]):
        wins = int((low + share * (high - low) + fmpq(1, 2)).floor())
        yield _some_at_most(k, top, wins) * _some_at_most(n - k, not_won, r * (n - 1) - wins)


def _by_divergence(model: HardInstance, setting: Setting) -> Iterator[arb]:
    """Fano's and Bretagnolle and Huber's bounds, over the top sets that are one swap from this one."""
    n, m, k = model.n, model.m, model.k
    members = (HardInstance.member(n, m, k, model.delta, a) for a in (k + 1, k))
    kl = ball(hard_divergence(next(members), next(members), setting.p, setting.r))
    yield FANO_INEQUALITY.compiled({"divergence": kl, "members": fmpq(k * (n - k) + 1)})
    yield (-kl).exp() / 4


def error_lower_bound(model: HardInstance, setting: Setting) -> Fraction:
    """A number that `error_probability` is certain to reach, also where that is too large to compute.

    Like that, it has no value where the scores tie at place k.

    Args:
        model: A model of eq 59.
        setting: With the same n, m and k. It gives the scoring rule and the rounds.

    Returns:
        A rational at or below the error.

    Raises:
        InputError: An argument is out of its range, or past a limit.

    >>> import bordatheory as bt
    >>> model = bt.HardInstance.member(n=10**6, m=2, k=1, delta="0.003")
    >>> bt.error_lower_bound(model, bt.Setting(n=10**6, m=2, k=1)) > 0.6
    True
    """
    if not isinstance(model, HardInstance) or (model.n, model.m, model.k) != (
        setting.n,
        setting.m,
        setting.k,
    ):
        raise InputError("the model must be a HardInstance with the setting's n, m and k")
    check_numbers([model.delta])
    if model.delta == 0 or setting.beta[-1] == 1:
        raise UndefinedError("the scores tie at place k, so the true top k is not unique")
    # The terms of a divergence nearly cancel.
    with working_precision(START_BITS + (setting.r * model.n * model.delta.denominator**2).bit_length()):
        bounds = list(_by_divergence(model, setting)) if model.delta < 1 else []
        if model.m == 2 and (setting.p == 1 or setting.beta[-1] == 0):
            bounds += _by_wins(model, setting)
        best = max((bound.lower() for bound in bounds if bound > arb(_LEAST_NATS).exp()), default=0)
        return Fraction(round_to_digits(enclose(best).lower, _DIGITS, Side.DOWN))
