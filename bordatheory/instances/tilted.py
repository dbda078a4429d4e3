"""Our tilted instance."""

from fractions import Fraction

from bordatheory.exact import literal, symmetric
from bordatheory.instances.information import fano_bound, real
from bordatheory.instances.sweeping import swept
from bordatheory.model.ranking_models import (
    TiltedInstance,
)
from bordatheory.model.scoring import Scoring
from bordatheory.model.setting import SETTING_KEYS, Setting, SettingRow
from bordatheory.numerics.enclosure import Enclosure
from bordatheory.numerics.reading import Numbers
from bordatheory.output.layout import Layout
from bordatheory.output.table import Table


class TiltedRow(SettingRow):
    """The scores, the divergence and Fano's bound of one tilted instance."""

    theta: Fraction
    score_top: Fraction
    score_rest: Fraction
    gap: Fraction
    kl: Enclosure
    fano_exact: Enclosure


def _tilted_row(setting: Setting, theta: Fraction) -> TiltedRow:
    n, m, k = setting.n, setting.m, setting.k
    first, second = (TiltedInstance(n, m, [*range(1, k), last], theta, setting.beta) for last in (k, k + 1))
    (top, rest), kl = (
        symmetric.hard_scores(first, setting.beta),
        literal.kl_divergence(first, second, setting.p, setting.r),
    )
    found = {"gap": literal.plain(top - rest), "kl": real(kl), "fano_exact": fano_bound(kl, n - k + 1)}
    return TiltedRow(**setting.inputs, theta=theta, score_top=top, score_rest=rest, **found)


def tilted_instance(
    n: Numbers,
    m: Numbers,
    k: Numbers,
    theta: Numbers | None = None,
    p: Numbers = 1,
    r: Numbers = 1,
    beta: Scoring = "linear",
) -> Table[TiltedRow]:
    """The same as `hard_instance` for our tilted model, with the divergence by enumeration.

    Args:
        n, m, k: The number of items, the items in one ranking, and the size of the top set.
        theta: The strength of the tilt. Without it, the results are sympy expressions in `theta`.
        p, r: Each subset is ranked in r rounds, and each ranking is observed with probability p.
        beta: A scoring rule by name, or the points of each place.

    Returns:
        A row for each combination of the values.

    Raises:
        InputError: An argument is out of its range, or past a limit.

    >>> import bordatheory as bt
    >>> bt.tilted_instance(n=3, m=2, k=1)[0].gap
    3*theta/8
    """

    def check_cost(settings: list[Setting]) -> None:
        literal.check_enumerable((setting.n, setting.m) for setting in settings)

    rows, notes = swept(
        _tilted_row, beta, {"n": n, "m": m, "k": k, "p": p, "r": r}, "theta", theta, check_cost
    )
    layout = Layout(
        ["score_top", "score_rest", "gap", "kl", "fano_exact"],
        [*SETTING_KEYS, *(["theta"] if theta is not None else [])],
    )
    return Table(rows, "Our tilted instance", layout, notes=notes)
