"""Our own bounds on α, against exact error probabilities."""

from bordatheory.claims.sharp import chernoff_theorems, coins_theorem, lower, threshold, upper

CLAIMS = (*upper.CLAIMS, *chernoff_theorems.CLAIMS, *lower.CLAIMS, *coins_theorem.CLAIMS, *threshold.CLAIMS)
