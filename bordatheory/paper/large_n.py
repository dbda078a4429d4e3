"""From which n Theorem 4 gives its bound: by our constant or, if that is earlier, by the paper's eq 40."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from flint import arb

from bordatheory.model.point import Point
from bordatheory.numerics.balls import refine, sign
from bordatheory.numerics.enclosure import Enclosure, Side, certify
from bordatheory.paper import packing, refinements

# Python's JSON reader refuses an integer of more than 4,300 digits.
_MAX_THRESHOLD_DIGITS = 3_914

# The ledger's claims that the two routes rest on.
EXPLICIT, EQ_40 = "theorem-4-explicit", "eq-40"


@dataclass(frozen=True)
class Threshold:
    """The least n from which a route to Theorem 4 is open."""

    route: str
    n: int | None
    """None where it is too long to write out."""
    log10: Enclosure

    def __str__(self) -> str:
        if self.n is None:
            return f"10^{self.log10.text(6)}"
        return f"{self.n:,}" if self.n < 10**15 else Enclosure.exactly(self.n, Side.UP).text(6)


@lru_cache(maxsize=16)
def threshold(tolerance: int, nu1: Fraction, nu2: Fraction) -> Threshold:
    """The least n from which Theorem 4 gives its bound, and the result that says so."""
    point = Point(tolerance=tolerance, nu1=nu1, nu2=nu2)

    def nats(route: str) -> arb:
        if route == EXPLICIT:
            return arb(point.raw(refinements.LOG_MIN_N_EXPLICIT))
        return point.raw(packing.MIN_N_BITS) * arb(2).log()

    route = EXPLICIT if refine(lambda: sign(nats(EXPLICIT) - nats(EQ_40))) < 0 else EQ_40
    digits = certify(lambda: nats(route) / arb(10).log(), Side.UP)
    if digits.upper > _MAX_THRESHOLD_DIGITS:
        return Threshold(route, None, digits)
    least = int(point.rational(refinements.MIN_N_EXPLICIT if route == EXPLICIT else packing.MIN_N))
    return Threshold(route, least, certify(lambda: arb(least).log_base(10), Side.UP))


def route_at(point: Point, least: Threshold) -> tuple[str | None, tuple[str, ...]]:
    """The route that is open at this point; or else what is lacking, beyond the printed hypotheses."""
    if point.satisfies(refinements.MANY_ITEMS, refinements.LOG_MIN_N_EXPLICIT):
        return EXPLICIT, ()
    if least.n is None or point["n"] < least.n:
        return None, (f"Theorem 4 needs n ≥ {least}",)
    if not point.satisfies(packing.ROOM, packing.PACKING_WEIGHT):
        return None, (f"Theorem 4's construction needs {packing.ROOM.text}",)
    if not packing.packing_is_certified(point):
        return None, ("Theorem 4 needs the packing of Lemma 2, which is not certified at this n",)
    return EQ_40, ()
