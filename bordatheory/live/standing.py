"""Where a live study stands, in figures and in plain words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

from bordatheory.confidence.evidence import Forecast
from bordatheory.live.course import Course
from bordatheory.live.terms import Terms
from bordatheory.numerics.enclosure import Side, round_to_digits
from bordatheory.output.cells import printable, to_text
from bordatheory.output.layout import Layout
from bordatheory.output.phrases import counted, listed
from bordatheory.output.table import Row, Table

Item = TypeVar("Item")

# In standard errors.
_LUCK = 1.5
# A gap that is fewer standard errors wide gives no estimate.
_LEAST_Z = 1 / 2


def judges_forecast(course: Course) -> Forecast:
    """The further judges that the study should need: with good, no and bad luck."""

    def rounded(luck: float) -> int | None:
        judges = course.judges_to_ask(luck)
        return int(round_to_digits(Fraction(math.ceil(judges)), 2, Side.UP)) if judges < math.inf else None

    if course.is_certain or not course.rankings:
        return Forecast()
    return Forecast(rounded(_LUCK), rounded(-_LEAST_Z) and rounded(0), rounded(-_LUCK))


class Stage(NamedTuple, Generic[Item]):
    """One finished wave."""

    rankings: int
    """Up to its end."""
    asked_about: list[Item]
    nominee: list[Item] | None


class StandingRow(Row):
    """An item of a live study."""

    item: str
    top: bool
    mean: float | None
    """Its mean score per showing, in the waves that asked about it. It is an estimate."""
    seen_by: int
    """How many judges saw it, in those waves."""
    open: bool


@dataclass(frozen=True, repr=False, kw_only=True)
class Standing(Generic[Item]):
    """What a live study has found. Only `top`, once it is `certain`, has a guarantee. docs/study.md has the rest."""

    certain: bool
    top: list[Item]
    """The best guess, until it is certain; empty before any answer counts. Its order is a guess in any case."""
    open: list[Item]
    """The items that are still asked about."""
    rankings: int
    """How many were told, those of an unfinished wave included."""
    judges: int
    """How many have told at least one."""
    lost: int
    """The sheets that were given up."""
    awaited: int
    """The sheets of the present wave that have no answer yet."""
    is_over_budget: bool
    more_judges: Forecast
    """An estimate of what is left after the finished waves, with a range."""
    stages: Sequence[Stage[Item]]
    rows: Sequence[StandingRow]
    terms: Terms
    nominee: list[Item] | None = None
    """The set that is being put to the test, or that passed it."""
    panel: Sequence[str] | None = None
    """Where people answer: those from whom one is drawn for each sheet, or nobody if each judge is new."""
    errand: str = ""
    """What to do next, for a study that is run through files."""
    notes: Sequence[str] = ()

    @property
    def waves(self) -> int:
        """How many are finished."""
        return len(self.stages)

    @property
    def more_rankings(self) -> Forecast:
        """`more_judges`, in rankings."""
        return Forecast(*(judges and judges * self.terms.per_judge for judges in self.more_judges))

    @property
    def table(self) -> Table[StandingRow]:
        """Each item, with the verdict as the summary."""
        terms = self.terms
        facts = {
            "certain": self.certain,
            "top": list(map(str, self.top)),
            "open": list(map(str, self.open)),
            **{key: getattr(self, key) for key in ("rankings", "judges", "waves", "lost", "awaited")},
            **{key: getattr(terms, key) for key in ("m", "k", "error", "margin", "per_judge")},
            "beta": terms.beta_label,
        }
        for unit, more in (("rankings", self.more_rankings), ("judges", self.more_judges)):
            facts |= zip((f"more_{unit}_{end}" for end in ("low", "estimate", "high")), more, strict=True)
        judges = f" from {counted(self.judges, 'judge')}," if terms.per_judge > 1 else ""
        title = f"{counted(self.rankings, 'ranking')}{judges} in {counted(self.waves, 'wave')}"
        summary = "\n".join(map(printable, filter(None, [*self._sentences(), self.errand])))
        return Table(self.rows, title, Layout(), summary, self.notes, facts)

    def _size(self, judges: int) -> str:
        rankings = counted(judges * self.terms.per_judge, "more ranking")
        return rankings if self.terms.per_judge == 1 else f"{rankings}, from {counted(judges, 'judge')}"

    def _verdict(self) -> str:
        terms, names = self.terms, listed(list(map(str, self.top)))
        confidence, margin = (to_text(x, as_decimal=True) for x in (100 * (1 - terms.error), terms.margin))
        found = (
            f"A top {terms.k} is certain at {confidence}% confidence, within a margin of {margin}: {names}. "
            "No other item's mean score is that much above any of theirs."
            if terms.margin
            else f"The top {terms.k} is certain at {confidence}% confidence: {names}."
        )
        unit = "the answers are independent"
        if self.panel:
            found += f" That is for this panel of {len(self.panel):,}, and not for others like them."
            unit = "each sheet was answered by the member drawn for it, that no sheet swayed the answer to another"
        elif terms.per_judge > 1:
            unit = "each judge was a new one, that no sheet swayed the answer to another"
        elif self.panel is not None:
            unit = "each sheet was answered by a new judge"
        losses = f", that the {counted(self.lost, 'lost sheet')} went missing by chance" if self.lost else ""
        return f"{found} This assumes that {unit}{losses}, and that tastes did not drift."

    def _outlook(self) -> str:
        least, estimate, most = self.more_judges
        if least is None:
            return "That guess looks wrong, and is about to be replaced."
        if estimate is None:
            advice = "" if self.terms.margin else " A study with a margin would end even on a tie."
            return f"The cut is too close to say what is left: at least about {self._size(least)}.{advice}"
        scale = self.terms.per_judge
        reach = (
            f"{least * scale:,} to {most * scale:,} rankings"
            if most
            else f"{least * scale:,} rankings or more"
        )
        rest = "" if least == most else f"; a rough range is {reach}"
        return f"Estimate, with the next wave: about {self._size(estimate)}{rest}."

    def _sentences(self) -> list[str]:
        if self.certain:
            return [self._verdict()]
        waiting = (
            [f"Wave {self.waves + 1} awaits {counted(self.awaited, 'answer')}."]
            if self.awaited and not self.errand
            else []
        )
        spent = ["The budget is spent; raise it to go on."] if self.is_over_budget and not self.errand else []
        lost = [f"Given up so far: {counted(self.lost, 'sheet')}."] if self.lost else []
        if not any(row.seen_by for row in self.rows):
            return ["Nothing is known yet.", *lost, *waiting, *spent]
        guess, still = (listed(list(map(str, items))) for items in (self.top, self.open))
        test = " The coming sheets will check it." if self.nominee else ""
        return [
            f"The top {self.terms.k} is not certain. The best guess is {guess}.{test}",
            f"Still open: {f'all {len(self.open):,} items' if len(self.open) == self.terms.n else still}.",
            self._outlook(),
            *lost,
            *waiting,
            *spent,
        ]

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        return self.table.render("html")
