"""The ways of finding the top k from rankings."""

from enum import StrEnum
from fractions import Fraction

from bordatheory.model.scoring import Beta


class Estimator(StrEnum):
    """A way of finding the top k from rankings."""

    BORDA = "borda"
    NORMALISED = "normalised"
    CENTRED = "centred"
    MEAN = "mean"
    SPECTRAL_MLE = "spectral-mle"

    def centre(self, beta: Beta) -> Fraction:
        """What one of the SUMS takes off an item's points each time that it is shown."""
        return {Estimator.BORDA: Fraction(0), Estimator.CENTRED: (1 + beta[-1]) / 2}[self]


# The estimators that only add up points, which are those that our bounds cover.
SUMS = (Estimator.CENTRED, Estimator.BORDA)
