"""Our own bounds on α, against exact error probabilities."""

from bordatheory.claims.sharp import coins_theorem, lower, threshold, upper

CLAIMS = (*upper.CLAIMS, *lower.CLAIMS, *coins_theorem.CLAIMS, *threshold.CLAIMS)
