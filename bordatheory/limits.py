"""Every size past which work is refused. A test holds docs/limits.md to this list."""

import math
from decimal import ROUND_CEILING, Context, Decimal
from enum import Enum
from fractions import Fraction

from bordatheory.errors import LimitError

_WRITTEN_OUT = 10**7


def _amount(value: int) -> str:
    """With commas, unless it is long, or large and round."""
    if value < _WRITTEN_OUT or (value < 10**15 and value % _WRITTEN_OUT):
        return f"{value:,}"
    return f"{Context(6, ROUND_CEILING).normalize(Decimal(value)):e}".replace("+", "")


class Limit(Enum):
    """Where a limit applies, what it counts, and the most that is allowed."""

    CHARACTERS = "A number", "the characters of a number", 1000
    EXPONENT = "A number", "the size of a number's exponent", 1000
    DIGITS = "A number", "the digits that are shown", 5000
    ITEMS = "A setting", "n", 10**300
    PLACES = "A setting", "m", 10_000
    COUNT_DIGITS = "A setting", "m·log10(n)", 100_000
    ALPHA = "A setting", "alpha", 10**6
    SWEEP = "A sweep", "the values of a list or the rows of a sweep", 250_000
    SWEEP_DIGITS = "A sweep", "the sum of m·log10(n) over a sweep", 5 * 10**7
    CERTIFIED_ROWS = "`gaps --sharp`, `plan`", "the rows (each 100 of a row's m count as one more)", 2000
    SCORE_DIGITS = "`gaps --sharp`, `plan`", "the digits of the common denominator of beta", 20_000

    FACTORS = "A formula", "the factors of a factorial", 100_000
    TERMS = "A formula", "the terms of a sum (times those of the sums around it)", 100_000
    EXPONENT_BITS = "A formula", "the bits of an exponent", 8000
    RESULT_EXPONENT = "A formula", "the size of a result's decimal exponent", 4 * 10**17
    WRITTEN_DIGITS = "A closed form", "the digits of a power that is written out", 4000
    WRITTEN_FACTORS = "A closed form", "the factors of a count that is written out", 1000
    WRITTEN_TERMS = "A closed form", "the terms of a sum that is written out", 10_000
    STATEMENT = "`check`", "the characters of a statement", 1000
    NESTING = "`check`", "the levels that a statement nests", 100
    TOWER = "`check`", "the exponentials that stand on a huge number", 6
    SEARCH_SECONDS = "`check`", "the seconds of a search (ten times as many with --deep)", 14

    ENUMERATED = "Literal enumeration", "the rankings to enumerate", 4_000_000
    ENUMERATED_BITS = "Literal enumeration", "the bits of all the fractions to add", 10**12
    JOINT_SAMPLES = "Literal enumeration", "the samples of a joint law", 100_000
    PATTERN_PLACES = "A pattern family", "the m of a pattern family", 8
    SCORED_PLACES = "Plackett-Luce scores", "m (unless beta is linear or quadratic)", 100
    QUADRATURE = "Plackett-Luce scores", "the steps of the quadrature", 10**10
    SYMBOLIC_TERMS = "Plackett-Luce scores", "the terms of symbolic scores", 2000
    EXACT_ITEMS = "An exact error", "the items of an exact error probability", 12
    EXACT_ORDERS = "An exact error", "the possible rankings of an exact error probability", 50_000
    EXACT_OUTCOMES = "An exact error", "the distinct outcomes of a convolution", 10**6
    EXACT_STEPS = "An exact error", "the steps of a convolution", 4 * 10**8
    TAIL_BITS = "A pair of items", "the bits of the denominator of an exact tail", 500_000
    MGF_FACTORS = "A pair of items", "the different factors of a moment generating function", 2000

    FILE_BYTES = "`rank`", "the bytes of a file", 10**9
    CELLS = "`rank`", "the cells of a table", 2 * 10**8
    EMPTY_CELLS = "`rank`", "the cells in the empty rows and columns of an .xlsx sheet", 5 * 10**6
    RANKED_ITEMS = "`rank`", "the items of a file", 2000
    RANKINGS = "`rank`", "the rankings of a file", 10**9  # Keeps every sum in betting.py exact in a double.
    PAIR_WORK = "`rank`", "the sum of the squared lengths of the rows or units", 2 * 10**9
    FITTED_ENTRIES = "`rank`", "the rows times the items of a model whose missing items rank last", 5 * 10**7
    FITTED_SIDES = "`rank`", "the items times the sides of a model", 8000
    INVERSE_ERROR = "`rank`", "1/(1 − confidence)", 10**200
    UNIT_SIZES = "`rank`", "the different sizes of unit", 5000

    SIMULATED_ITEMS = "`simulate`", "the items of a simulation", 10**6
    SPECTRAL_ITEMS = "`simulate`", "the items of spectral-mle", 2000
    TRIALS = "`simulate`", "the trials", 10**9
    SCENARIOS = "`simulate`", "the combinations of a simulation", 2000
    STUDY_SIZE = "`simulate`", "the rankings of a simulated study (over all its rounds)", 10**11
    LISTED_ENTRIES = "`simulate`", "the ranked items of a study that is drawn ranking by ranking", 3 * 10**7
    SAVED_ENTRIES = "`simulate`", "the ranked items of a saved study", 10**7
    NOISE = "`simulate`", "the noise σ", 10**6
    VOTERS = "`simulate`", "the complete rankings of a model", 10**15

    MATRIX_ITEMS = "`sort`", "the rows of a win matrix", 500
    RUNS = "`sort`", "the trials of all rows", 10**7
    BUDGET = "`sort`", "the budget", 10**12
    INVERSE_LEVEL = "`sort`, `Ranker`, `Study`", "1/delta or 1/error", 10**50
    RANKER_ITEMS = "`Ranker`", "the items of a Ranker", 2000
    STUDY_ITEMS = "`Study`", "the items of a Study", 2000
    JUDGE_SHEETS = "`Study`", "the sheets for one judge", 1000
    SHEET_ROWS = "`study sheets`", "the rows of a file of sheets", 10**6

    PANELS = "A figure", "the rows of panels, one for each choice of p, r and k", 6
    LINES = "A figure", "the lines of a figure", 24
    INCHES = "A figure", "the inches of a figure's side", 50
    CURVES = "A figure", "the settings in the figure of a plan or of bounds", 8
    PLOTTED = "A figure", "a number in the figure of a plan", 10**300
    JOBS = "`--jobs`", "the workers", 1024

    COQ_ITEMS = "A plan in Coq", "the n of a proof in Coq", 1000
    COQ_PLACES = "A plan in Coq", "the m of a proof in Coq", 100
    COQ_TERMS = "A plan in Coq", "the n·m of a proof in Coq", 10_000
    COQ_DIGITS = "A plan in Coq", "the digits of a number or common denominator in Coq", 50
    COQ_EXPONENT = "A plan in Coq", "an exponent in a proof in Coq", 500
    COQ_COINS = "A necessary size in Coq", "a candidate's coins in a proof in Coq", 20_000
    COQ_STEPS = "A necessary size in Coq", "the terms of a necessary size in Coq", 100_000

    def __init__(self, where: str, what: str, most: int) -> None:
        self.where, self.what, self.most = where, what, most

    @property
    def text(self) -> str:
        """The most that is allowed, for a message."""
        return _amount(self.most)

    def check(self, amount: float | Fraction, advice: str = "") -> None:
        """`amount` may be what is reached so far, and not the whole."""
        if amount > self.most:
            raise LimitError(
                f"the limit on {self.what} is {self.text}, and this reaches {_amount(math.ceil(amount))}"
                + (f"; {advice}" if advice else "")
            )
