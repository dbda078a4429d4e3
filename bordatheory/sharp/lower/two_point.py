"""The Chernoff bound from below, for two candidates: it needs no large sample, at any error level."""

from fractions import Fraction

from flint import arb

from bordatheory.model.design import Rounds
from bordatheory.numerics.balls import ball
from bordatheory.sharp.lower.bayes_bound import SlackBound
from bordatheory.sharp.lower.family import Strengths


def _coin(middle: arb, half: arb) -> tuple[arb, arb]:
    """For the coins with means tanh(middle ± half): 1 − Σ√(PQ), and Σ√(PQ)·log²(P/Q)."""
    odds = half.sinh() / middle.cosh()
    root = (1 + odds * odds).sqrt()
    drift = (2 * middle.sinh() * half.sinh() / (middle - half).cosh()).log1p()
    up, down = 2 * half - drift, 2 * half + drift
    square = (middle.exp() * up * up + (-middle).exp() * down * down) / (2 * middle.cosh())
    return odds * odds / (root * (1 + root)), square / root


class TwoPoint(SlackBound):
    name = "paired-two-point"

    def slack(self, strengths: Strengths) -> arb:
        return self.log_error(strengths) - ball(self.goal.error).log()

    def log_error(self, strengths: Strengths) -> arb:
        """The logarithm of a lower bound on the Bayes error."""
        n, m, stake = self.family.n, self.family.m, self.family.levels[0].stake
        swing = stake * strengths.spread
        # The rankings that hold just one of the two, and both, per ranking that holds a given item.
        kinds = [
            (ball(Fraction(2 * (n - m), n - 1)), *_coin(abs(stake * strengths.offset), swing / 2)),
            (ball(Fraction(m - 1, n - 1)), *_coin(arb(0), swing)),
        ]
        if isinstance(self.design, Rounds):
            chance = ball(self.design.p)
        else:
            loss, square = (sum((kind[0] * kind[part] for kind in kinds), arb(0)) for part in (1, 2))
            kinds, chance = [(arb(1), loss, square)], ball(Fraction(m, n))
        log_affinity = sum((share * (-chance * loss).log1p() for share, loss, _ in kinds), arb(0)) / chance
        variance = sum((share * square / (1 - chance * loss) for share, loss, square in kinds), arb(0))
        spread = (self.exposure * variance).upper().sqrt()
        return self.exposure * log_affinity - spread / 2 - arb.const_log2()
