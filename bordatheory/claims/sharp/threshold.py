"""Where our two bounds meet as n grows, and how far apart they are on the reference cells."""

from collections.abc import Iterator
from fractions import Fraction

from bordatheory.checking.cases import case, not_checkable, on_cases
from bordatheory.checking.claim import Case, Claim, Origin, Verdict
from bordatheory.checking.written import written_claim
from bordatheory.model.formula import Formula
from bordatheory.model.point import Point
from bordatheory.model.setting import Setting
from bordatheory.numerics.balls import ball
from bordatheory.numerics.enclosure import Enclosure, Side, certify
from bordatheory.sharp.formulas import ALPHA_LIMIT
from bordatheory.sharp.lower.bounds import alpha_lower
from bordatheory.sharp.reference import REFERENCE_CELLS, REFERENCE_ERROR
from bordatheory.sharp.upper.guarantees import alpha_upper

PAGE = "docs/threshold.md"
_DIGITS = 100
_NEAR = Fraction(1, 10)
# m, β and κ.
_LIMITS = ((2, "linear", Fraction(0)), (3, "dowdall", Fraction(1, 4)), (4, "linear", Fraction(1, 2)))


def limit_cases(deep: bool, limit: Formula = ALPHA_LIMIT) -> Iterator[Case]:
    """No finite case proves a limit. These show that both certified bounds have come close to it."""
    for m, beta, kappa in _LIMITS if deep else _LIMITS[:2]:
        setting = Setting(10**_DIGITS, m, 10 ** int(_DIGITS * kappa), beta=beta)
        point = Point(setting, kappa=kappa)
        for side, bound in (("lower", alpha_lower), ("upper", alpha_upper)):
            if (value := bound(setting, REFERENCE_ERROR).value) is not None:
                distance = certify(lambda: abs(ball(value) / point.raw(limit) - 1))  # noqa: B023
                yield case(distance, "<=", _NEAR, log10_n=_DIGITS, m=m, beta=beta, kappa=kappa, bound=side)


SHARP_THRESHOLD = written_claim(
    PAGE,
    "sharp-threshold",
    "Theorem",
    r"The least worst-case error tends to 0 for $\alpha > \alpha^* = (1-\beta_m)(1+\sqrt{\kappa})/\sqrt{2}$, "
    r"which the centred count achieves, and to 1 for $\alpha < \alpha^*$.",
    limit_cases,
    f"both certified bounds within {float(_NEAR):.0%} at n = 1e{_DIGITS}",
    rests_on=("budgeted-split", "paired-gaussian"),
    hypotheses=(
        r"$n \to \infty$ and $rp\rho/\log n \to \infty$",
        r"$k = n^{\kappa + o(1)}$ with $0 \le \kappa < 1$, and $m = n^{o(1)}$",
        r"the mean of $\beta$ is at most $(1+\beta_m)/2$, and $\beta_m$ has a limit below 1",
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
    source="docs/theorems.md",
    statement=r"On each of the 12 reference cells, our upper bound on $\alpha$ is at most twice our lower bound.",
    rests_on=("chernoff-pairs", "budgeted-pairs", "paired-gaussian"),
    check=on_cases(lambda _: ratio_cases(Fraction(2)), "certified bounds"),
)


CLAIMS = (
    SHARP_THRESHOLD,
    Claim(
        id="threshold-conjecture",
        origin=Origin.OURS,
        source=PAGE,
        statement=r"A conjecture: where the mean $\bar\beta$ is above $(1+\beta_m)/2$, the threshold for a fixed $m$ "
        r"is $\sqrt{2(1-\bar\beta)(\bar\beta-\beta_m)}\,(1+\sqrt{\kappa})$.",
        expected=Verdict.NOT_CHECKABLE,
        check=not_checkable("It is open, and no finite case can decide a limit."),
    ),
    SHARP_RATIO,
)
