"""The paper's Theorems 1 and 3, solved for what a study asks. They are about the plain count in rounds."""

from fractions import Fraction

from flint import arb

from bordatheory.model.point import Point
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import START_BITS, ball, integer_above, sharpen, working_precision
from bordatheory.numerics.enclosure import Enclosure, Side, certify
from bordatheory.paper import formulas as paper
from bordatheory.sharp.upper.arithmetic import error_from_log


def _alpha(setting: Setting, error: Fraction, tolerance: int) -> arb:
    """Theorem 3 is Theorem 1 with fewer pairs, and so Theorem 1 at a larger error."""
    n, k = setting.n, setting.k
    fewer = Fraction((k - tolerance) * (n - k - tolerance), k * (n - k))
    return ball(Point(setting, error=error / fewer).raw(paper.ALPHA_AT_ERROR))


def gap_per_alpha(setting: Setting) -> arb:
    """Eq 17's threshold at α = 1."""
    return ball(Point(setting, alpha=1).raw(paper.THRESHOLD))


def paper_gap(setting: Setting, error: Fraction, tolerance: int = 0) -> Enclosure:
    """The gap from which the paper's theorem gives this error."""
    return certify(lambda: _alpha(setting, error, tolerance) * gap_per_alpha(setting), Side.UP)


def paper_rounds(setting: Setting, gap: Fraction, error: Fraction, tolerance: int = 0) -> int:
    """The rounds from which the paper's theorem gives this error."""
    once = setting.with_changes(r=1)
    with working_precision(START_BITS):
        return integer_above((ball(paper_gap(once, error, tolerance)) / ball(gap)) ** 2)


def paper_error(setting: Setting, gap: Fraction, tolerance: int = 0) -> Enclosure:
    """Not capped at 1. Both regimes give pairs·exp(−c·α²), so the value at α = 1 fixes c."""
    pairs = (setting.k - tolerance) * (setting.n - setting.k - tolerance)

    def log_bound() -> arb:
        at_one = ball(Point(setting, alpha=1, tolerance=tolerance).raw(paper.THEOREM_3))
        return ball(pairs).log() + (at_one / pairs).log() * (ball(gap) / gap_per_alpha(setting)) ** 2

    with working_precision(START_BITS):
        return Enclosure.exactly(error_from_log(sharpen(log_bound)), Side.UP)
