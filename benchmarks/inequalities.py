"""Random inequalities whose best constants are known without `check`."""

import math
from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import NamedTuple

import bordatheory as bt
from bordatheory.checking.grid import sizes


class Extreme(NamedTuple):
    """`expression` comes as near to `highest` as one likes, and never exceeds it."""

    expression: str
    highest: float
    assumptions: tuple[str, ...] = ()


# Each takes every value from 0 to 1, or near enough. Those in one list use different parameters from the others'.
_SHARES = [
    ["p", "(1-p)", "(p**2)"],
    ["delta", "sqrt(delta)", "(delta*nu1)"],
    ["(k/n)", "(1/(1+alpha))", "((m-1)/n)"],
    ["beta_m", "beta[2]", "(1-beta_m)"],
]
_POSITIVES = [
    ["(1/p-1)", "(r*p)", "(-log(p))"],
    ["(delta/(1-delta))", "(nu1/nu2)", "gamma"],
    ["alpha", "(alpha/sqrt(n))", "(alpha**2*log(n))", "(k/(n-k))"],
]
_WHOLES = ["n", "r"]
_FORMULAS = ("g", "h", "rho", "spread", "q", "p0", "alpha_bar")


def _on_shares(random: Random, x: str) -> Extreme:
    a, b = random.randint(1, 5), random.choice((1, 2, 3, 7, 40, 1000))
    cut = Fraction(random.randint(1, 99), 100)
    return random.choice(
        [
            Extreme(f"{x}**{a}*(1-{x})**{b}", (a / (a + b)) ** a * (b / (a + b)) ** b),
            Extreme(f"{x}**(1/{a})*log(1/{x})", a / math.e),
            Extreme(f"min({x}/({cut}), (1-{x})/(1-{cut}))", 1),
            Extreme(f"1/(1+{b}*({x}-{cut})**2)", 1),
        ]
    )


def _on_positives(random: Random, x: str, is_whole: bool) -> Extreme:
    """A whole parameter gets only shapes that peak at a whole number."""
    a, b = random.randint(1, 4), random.randint(1, 4)
    large = f"{random.randint(2, 9)}e{random.choice((0, 0, 1, 2, 4, 9, 25))}"
    scale = large if is_whole else f"{random.randint(2, 9)}e{random.randint(-3, 1)}"
    y = f"({x}/{scale})"
    return random.choice(
        [
            Extreme(f"{y}**{a}*exp(-{y})", (a / math.e) ** a),
            Extreme(f"{y}/(1+{y}**2)", 1 / 2),
            Extreme(f"min({y}**{a}, {y}**-{b})", 1),
            Extreme(f"max(1/(1+log({y})**2), 0.9/(1+log({y}*{random.choice((20, 1e3))})**2))", 1),
        ]
    )


def composed(random: Random) -> Extreme:
    """A product, sum or minimum of one to three peaks in different parameters."""
    parts = []
    for group in random.sample(range(len(_SHARES)), random.choice((1, 2, 2, 3))):
        kind = random.choice(("share", "positive", "whole")) if group < len(_POSITIVES) else "share"
        if kind == "share":
            parts.append(_on_shares(random, random.choice(_SHARES[group])))
        elif kind == "whole" and group != 1:
            parts.append(_on_positives(random, _WHOLES[group == 0], is_whole=True))
        else:
            parts.append(_on_positives(random, random.choice(_POSITIVES[group]), is_whole=False))
    texts, highs = [f"({part.expression})" for part in parts], [part.highest for part in parts]
    levelled = [f"{text}/{high:.3g}" for text, high in zip(texts, highs, strict=True)]
    levels = [high / float(f"{high:.3g}") for high in highs]
    return random.choice(
        [
            Extreme("*".join(texts), math.prod(highs)),
            Extreme(" + ".join(levelled), sum(levels)),
            Extreme(f"min({', '.join(levelled)}, 2)", min(levels)),
        ]
    )


def from_formulas(random: Random) -> Extreme:
    """A ratio of the paper's quantities under the plurality rule, whose extreme comes from every size to some n."""
    most, (above, below) = random.randint(12, 24), random.sample(_FORMULAS, 2)
    powers = {name: random.choice((-2, -1, 0, 1, 2)) for name in ("n", "m", "k", "(n-k)")}
    factor = "*".join(f"{name}**{power}" for name, power in powers.items())
    ratio = bt.Formula("ratio", f"{above}/{below}*{factor}")
    # The scores are pinned, since the quantities that use them have no known extreme over all rules.
    rule = ("beta[2] == 0",)
    highest = max(float(ratio(n=n, m=m, k=k, beta="plurality")) for n, m, k in sizes(most))
    return Extreme(f"{above}/{below}*{factor}", highest, (f"n <= {most}", *rule))


def inequality(random: Random) -> tuple[Callable[[float], str], tuple[str, ...]]:
    """The statement with its constant at some multiple of the best, in one of the ways that people write it."""
    expression, highest, assumptions = random.choice((composed, composed, composed, from_formulas))(random)
    form = random.choice(("{f} <= {c}", "{c} - ({f}) >= 0", "({f})/{c} < 1", "1 + {f} <= 1 + {c}"))
    return lambda times: form.format(f=expression, c=f"{highest * times:.9g}"), assumptions
