"""Where our two bounds meet as n grows, and how far apart they are on the reference cells."""

from collections.abc import Iterator
from fractions import Fraction

from bordatheory.checking.cases import case, on_cases
from bordatheory.checking.claim import Case, Claim, Origin
from bordatheory.checking.written import written_claim
from bordatheory.model.formula import Formula
from bordatheory.model.point import Point
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import ball
from bordatheory.numerics.enclosure import Enclosure, Side, certify
from bordatheory.sharp.formulas import ALPHA_LIMIT_AT_SHARE
from bordatheory.sharp.lower.bounds import alpha_lower
from bordatheory.sharp.reference import REFERENCE_CELLS, REFERENCE_ERROR
from bordatheory.sharp.upper.guarantees import alpha_upper

PAGE = "docs/proofs/threshold.md"
_DIGITS = 100
_NEAR = Fraction(1, 10)
_ITEMS = 10**_DIGITS
# m, β, κ, the limit of k/n, and k.
_LIMITS = (
    (2, "linear", Fraction(0), Fraction(0), 1),
    (5, "plurality", Fraction(0), Fraction(1), _ITEMS - 1),
    (3, "dowdall", Fraction(1, 4), Fraction(0), 10 ** (_DIGITS // 4)),
    (2, "linear", Fraction(1), Fraction(1, 2), _ITEMS // 2),
    (4, "linear", Fraction(1, 2), Fraction(0), 10 ** (_DIGITS // 2)),
)


def limit_cases(deep: bool, limit: Formula = ALPHA_LIMIT_AT_SHARE) -> Iterator[Case]:
    """No finite case proves a limit. These show that both certified bounds have come close to it."""
    for m, beta, kappa, share, k in _LIMITS if deep else _LIMITS[:3]:
        setting = Setting(_ITEMS, m, k, beta=beta)
        point = Point(setting, kappa=kappa, top_share=share)
        for side, bound in (("lower", alpha_lower), ("upper", alpha_upper)):
            if (value := bound(setting, REFERENCE_ERROR).value) is not None:
                distance = certify(lambda: abs(ball(value) / point.raw(limit) - 1))  # noqa: B023
                yield case(distance, "<=", _NEAR, log10_n=_DIGITS, m=m, beta=beta, kappa=kappa, bound=side)


SHARP_THRESHOLD = written_claim(
    PAGE,
    "sharp-threshold",
    "Theorem",
    r"The least worst-case error tends to 0 for $\alpha > \alpha^* = \sqrt{2(1-c^*)(c^*-\beta_m)}\,(1+\sqrt{\kappa})$, "
    r"which the count with the centre $c^*$ achieves, and to 1 for $\alpha < \alpha^*$. Here $c^*$ is the point of "
    r"$[L, H]$ that is nearest to $(1+\beta_m)/2$.",
    limit_cases,
    f"both certified bounds within {float(_NEAR):.0%} at n = 1e{_DIGITS}",
    "Bernstein's inequality",
    "moderate deviations of the binomial law",
    rests_on=("largest-gap", "coins"),
    hypotheses=(
        r"$n \to \infty$, $m = n^{o(1)}$ and $rp\rho/\log n \to \infty$",
        r"$\min(k, n-k) = n^{\kappa + o(1)}$ with $0 \le \kappa \le 1$",
        r"$\beta_m$ and the limits $L$ and $H$ on the boundary scores converge, with $L < H$",
    ),
)


def _ratio(setting: Setting) -> Enclosure:
    upper, lower = alpha_upper(setting, REFERENCE_ERROR).value, alpha_lower(setting, REFERENCE_ERROR).value
    assert upper is not None  # Both bounds apply in every reference cell.
    assert lower is not None
    return certify(lambda: ball(upper) / ball(lower), Side.UP)


def ratio_cases(most: Fraction) -> Iterator[Case]:
    """The ratio of our two bounds on α in each reference setting, against `most`."""
    for setting in (Setting(*cell) for cell in REFERENCE_CELLS):
        yield case(_ratio(setting), "<=", most, **{key: setting.inputs[key] for key in "nmkpr"})


SHARP_RATIO = Claim(
    id="sharp-ratio",
    origin=Origin.OURS,
    source="docs/proofs/theorems.md",
    statement=r"On each of the 12 reference cells, our upper bound on $\alpha$ is at most twice our lower bound.",
    rests_on=("pair-tails", "item-tails", "item-variances", "paired-middle"),
    check=on_cases(lambda _: ratio_cases(Fraction(2)), "certified bounds"),
)


CLAIMS = (SHARP_THRESHOLD, SHARP_RATIO)
