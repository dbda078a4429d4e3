"""What is fixed before a live study asks anything."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from bordatheory.errors import ImpossibleError, InputError
from bordatheory.limits import Limit
from bordatheory.model.scoring import Beta, Scoring, scoring_label, scoring_vector
from bordatheory.model.setting import check_sizes
from bordatheory.numerics.reading import Number, read_integer, read_level, read_number
from bordatheory.output.cells import to_text

DEFAULT_BUDGET = 1_000_000
DEFAULT_WAVES = 40
FEWEST_WAVES = 5


def error_share(error: Any, number: Any) -> Any:
    """What nominee number 1, 2, … may spend of the error. The shares add up to the whole."""
    return 3 * error / 4 if number == 1 else error / (4 * number * (number - 1))


@dataclass(frozen=True)
class Terms:
    """The question, and how it may be asked."""

    n: int
    m: int
    k: int
    beta: Beta
    beta_label: str
    error: Fraction
    margin: Fraction
    per_judge: int
    """The sheets that one judge answers. Together they are one observation."""
    waves: int
    """About how many waves the study may take."""

    @classmethod
    def read(
        cls,
        n: int,
        m: Number,
        k: Number,
        error: Number = "0.05",
        margin: Number = 0,
        beta: Scoring = "linear",
        per_judge: Number = 1,
        waves: Number = DEFAULT_WAVES,
    ) -> Self:
        """Raises InputError for a value out of its range."""
        m, k = read_integer(m, "m"), read_integer(k, "k")
        Limit.STUDY_ITEMS.check(n)
        check_sizes(n, m, k)
        label = scoring_label(beta)
        terms = cls(
            n,
            m,
            k,
            scoring_vector(label, m),
            label,
            read_level(error, "error"),
            read_number(margin, "margin"),
            read_integer(per_judge, "per_judge", minimum=1),
            read_integer(waves, "waves", minimum=FEWEST_WAVES),
        )
        Limit.INVERSE_LEVEL.check(1 / terms.error)
        Limit.JUDGE_SHEETS.check(terms.per_judge)
        if not (width := 1 - terms.beta[-1]):
            raise ImpossibleError("this beta gives every item the same score, so there is no top k to find")
        if not 0 <= terms.margin < width:
            raise InputError(
                f"margin is a difference of mean scores, so it must be at least 0 and below {to_text(width)}"
            )
        return terms
