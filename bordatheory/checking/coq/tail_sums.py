"""Upper bounds on the quantities of Coq's `pair_tails` and `item_tails`, in ball arithmetic and at any size.

They follow CountDefinitions.v, and share no code with `sharp`, whose figures they confirm.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, reduce
from itertools import pairwise, product
from typing import Any, NamedTuple

from flint import arb

from bordatheory.checking.coq.sums import PlaceBudget
from bordatheory.numerics.balls import ball

_MAX_POINTS = 33

Limit = Callable[[int], arb]


class _Tail(NamedTuple):
    """The multipliers of one tail."""

    tilt: Fraction
    omega: Fraction
    nu: Fraction
    square: Fraction
    linear: Fraction

    @classmethod
    def read(cls, given: Mapping[str, Fraction], ending: str = "") -> "_Tail":
        return cls(*(given[key + ending] for key in ("lambda", "omega", "nu", "phi_square", "phi_linear")))

    def phi(self, y: Fraction) -> Fraction:
        return (self.square * y + self.linear) * y

    def excess(self) -> Callable[[arb], arb]:
        tilt, omega = ball(self.tilt), ball(self.omega)
        return lambda y: (tilt * y).expm1() - tilt * y + omega * y * y

    def overshoot(self, x: arb, step: Fraction, width: Fraction) -> arb:
        if self.omega <= 0:
            return arb(1)
        omega, span = ball(self.omega), ball(width)
        stein = arb(1).min((arb(2) / 3).sqrt() * (span * (3 * omega).sqrt()).exp())
        rise = (ball(self.tilt * step) + omega * span * x).exp()
        return rise * stein / ((8 * arb(1).exp() * omega).sqrt() * (x - ball(step)))


@dataclass(frozen=True)
class TailSums:
    """A count in one design."""

    n: int
    leaders: int
    trailers: int
    scores: Sequence[Fraction]
    lead: arb
    """The gap, in the unit of the scores."""
    exposure: Fraction
    rate: Fraction | None
    """None for rankings of random subsets."""
    starts: Sequence[int]
    """Where blocks of items start, counted from 0. Budgets and limits fall, so any blocks give an upper bound."""

    @property
    def _span(self) -> Fraction:
        return max(Fraction(1), self.scores[0] - self.scores[-1])

    def _idle(self, share: Fraction) -> arb:
        return ball(1 / (self.rate or len(self.scores) * share / self.n) - 1)

    def _limit(self, sign: int, own: int, others: int) -> Limit:
        budget = PlaceBudget(self.n, (sign * score for score in self.scores))
        return cache(lambda j: budget.mean(self.n - own + j) - others * self.lead / (self.n - own + j))

    @cached_property
    def _limits(self) -> tuple[Limit, Limit]:
        """−L and H."""
        return self._limit(-1, self.leaders, self.trailers), self._limit(1, self.trailers, self.leaders)

    def _charged(self, tail: _Tail) -> list[tuple[arb, arb]]:
        """Each score with its φ. For many scores, a grid with φ lowered by its sag: the rest of a bracket is convex."""
        points, spacing = sorted(set(self.scores)), Fraction(0)
        if len(points) > _MAX_POINTS:
            spacing = (points[-1] - points[0]) / (_MAX_POINTS - 1)
            points = [points[0] + i * spacing for i in range(_MAX_POINTS)]
        return [(ball(y), ball(tail.phi(y) - max(tail.square, Fraction(0)) * spacing**2 / 4)) for y in points]

    def _weights(self, tail: _Tail, exposure: Fraction) -> Callable[..., arb]:
        budget = cache(PlaceBudget(self.n, map(tail.phi, self.scores)).at)

        def total(items: int, price: Fraction = Fraction(0), limit: Limit | None = None) -> arb:
            def weight(j: int) -> arb:
                crowd = ball(price) * (limit(j) - limit(1)) if price and limit else 0
                return (ball(exposure) * (budget(j) + crowd)).exp()

            ends = [*sorted({0, *(start for start in self.starts if start < items)}), items]
            return sum(((end - start) * weight(start + 1) for start, end in pairwise(ends)), arb(0))

        return total

    def pair_values(self, given: Mapping[str, Fraction]) -> dict[str, Any]:
        """For the statement `pair-tails`, from the parameters of a certificate."""
        tail, m, (minus_low, high) = _Tail.read(given), len(self.scores), self._limits
        is_sampled, excess, shown = self.rate is None, tail.excess(), self._charged(tail)
        exposure = self.exposure + (Fraction(m, self.n) if is_sampled and tail.omega > 0 else 0)
        idle, absent = self._idle(2 - Fraction(m - 1, self.n - 1)), [(arb(0), arb(0))]
        on_leader, on_trailer = (ball(tail.nu + given[key]) for key in ("mu_leader", "mu_trailer"))
        values: dict[str, Any] = {
            key: given[key] for key in ("lambda", "omega", "nu", "mu_leader", "mu_trailer")
        }
        kinds = (("both", shown, shown), ("trailer", absent, shown), ("leader", shown, absent))
        for j, (kind, leader, trailer) in enumerate(kinds, start=1):
            shift = ball(given[f"shift_{kind}"])
            brackets = (
                excess(z - y - shift) + on_leader * y - on_trailer * z - phi_y - phi_z
                for (y, phi_y), (z, phi_z) in product(leader, trailer)
            )
            values |= {
                f"c{j}": given[f"shift_{kind}"],
                f"B{j}": idle * excess(-shift) + reduce(arb.max, brackets),
            }
        total, step = self._weights(tail, exposure), self._span * (1 if is_sampled else 2)
        return values | {
            "sampled": int(is_sampled),
            "E": exposure,
            "K": tail.overshoot(ball(exposure) * self.lead, step, 2 * self._span),
            "High": high(1),
            "Low": -minus_low(1),
            "F1": total(self.leaders, given["mu_leader"], minus_low),
            "F2": total(self.trailers, given["mu_trailer"], high),
            "F_all": total(self.leaders + self.trailers),
        }

    def _item_factor(self, tail: _Tail, sign: int, share: Fraction, shift: arb) -> arb:
        other, own = (limit(1) for limit in self._limits[::sign])
        excess, nu, exposure = tail.excess(), ball(tail.nu), ball(self.exposure)
        distance = ball(share) * self.lead
        brackets = (excess(sign * y - shift) - nu * sign * y - phi for y, phi in self._charged(tail))
        exponent = (nu * own).max(-nu * (other + self.lead)) - ball(tail.tilt) * distance
        exponent += self._idle(Fraction(1)) * excess(-shift) + reduce(arb.max, brackets)
        return tail.overshoot(exposure * distance, self._span, self._span) * (exposure * exponent).exp()

    def item_values(self, given: Mapping[str, Fraction]) -> dict[str, Any]:
        """For the statement `item-tails`, from the parameters of a certificate."""
        share, tails = given["share"], [_Tail.read(given, ending) for ending in ("_leader", "_trailer")]
        is_joint = (tails[0].square, tails[0].linear) == (tails[1].square, tails[1].linear)
        first = self._weights(tails[0], self.exposure)
        second = first if is_joint else self._weights(tails[1], self.exposure)
        values: dict[str, Any] = {"share": share, "joint": int(is_joint), "E": self.exposure}
        for j, tail in enumerate(tails, start=1):
            names = ("lambda", "omega", "nu", "square", "linear")
            values |= {f"{name}{j}": value for name, value in zip(names, tail, strict=True)}
        return values | {
            "A1": self._item_factor(tails[0], -1, share, ball(given["shift_leader"])),
            "A2": self._item_factor(tails[1], 1, 1 - share, ball(given["shift_trailer"])),
            "F1": first(self.leaders),
            "F2": second(self.trailers),
            "F_all": first(self.leaders + self.trailers) if is_joint else 0,
        }
