"""Which counts a simulation is asked for, and what fresh trials say of a tuned one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from bordatheory.errors import InputError
from bordatheory.model.estimator import Estimator
from bordatheory.model.scoring import Scorings
from bordatheory.numerics.reading import Number, Numbers, read_number
from bordatheory.output.cells import to_text
from bordatheory.output.table import Row
from bordatheory.simulation.choices import ModelChoice
from bordatheory.simulation.models import CompleteRankings
from bordatheory.simulation.scenarios import Protocol, Scenario, read_scenarios
from bordatheory.simulation.trials import COUNTING_METHODS, ErrorCounts

BEST, BEST_RULE = "best", "best-rule"
GAIN_KEYS = ("gain", "gain_low", "gain_high")

_IMMATERIAL = (
    "Where m = n, or p = 1 in rounds, all items are shown equally often, so the centre is immaterial."
)


class CentreRow(Row):
    """The further keys of a row where a centre was given or tuned."""

    centre: Fraction | None
    """What the count takes off each score."""
    gain: float | None
    gain_low: float | None
    gain_high: float | None
    """For a tuned count: the error of the row before it less its own, on the same fresh studies, with an interval."""


def asks_for(given: object, *words: str) -> bool:
    """Whether a user's value is one of these words, or lists one."""
    listed = given if isinstance(given, list | tuple) else [given]
    return any(
        part.strip().lower() in words for text in listed if isinstance(text, str) for part in text.split(",")
    )


def _is_pilot(scenario: Scenario) -> bool:
    return scenario.model.pilot is not None or isinstance(scenario.model, CompleteRankings)


@dataclass(frozen=True)
class Counts:
    """The rules, centre and methods that a user asks for."""

    rules: Scorings
    methods: str | Sequence[str]
    centre: Fraction | None = None
    tuning: str | None = None
    """`centre`, or the word that was given for the rule."""

    @classmethod
    def read(cls, beta: Scorings, centre: Number | None, methods: str | Sequence[str] | None) -> "Counts":
        """Raises InputError for values that do not go together."""
        tuning = "centre" if asks_for(centre, BEST) else None
        if asks_for(beta, BEST, BEST_RULE):
            if not isinstance(beta, str) or "," in beta:
                raise InputError("beta = best is set beside the linear rule, and goes in no list of rules")
            if centre is not None and not tuning:
                raise InputError("beta = best finds the centre too, so it takes none")
            beta, tuning = "linear", beta.strip().lower()
        if tuning:
            if methods is not None and methods not in (Estimator.CENTRED, [Estimator.CENTRED]):
                raise InputError("tuning is for the centred count, so it takes no other method")
            return cls(beta, Estimator.CENTRED, tuning=tuning)
        value = None if centre is None else read_number(centre, "centre")
        if value is not None and not 0 <= value <= 1:
            raise InputError(f"the centre must be from 0 to 1, as first place earns 1, not {to_text(value)}")
        return cls(beta, COUNTING_METHODS if methods is None else methods, value)

    @property
    def has_centre(self) -> bool:
        """Whether the rows are CentreRows."""
        return self.tuning is not None or self.centre is not None

    def scenarios(
        self,
        choice: ModelChoice,
        k: Numbers,
        sizes: dict[str, Numbers | None],
        tolerance: Number,
        protocol: Protocol,
    ) -> tuple[list[Scenario], list[str]]:
        """As `read_scenarios`, before any tuning."""
        if self.centre is not None and Estimator.CENTRED not in protocol.methods:
            raise InputError("a centre is for the method centred, which is not among those asked for")
        if self.tuning in (BEST, BEST_RULE) and choice.follows_rule:
            raise InputError(
                "this model is built from the rule, so a tuned rule would be for another model; tune the centre "
                "alone with --centre best, or give the hard family by --delta"
            )
        scenarios, notes = read_scenarios(choice, k, sizes, self.rules, tolerance, protocol.methods)
        return [replace(scenario, centre=self.centre) for scenario in scenarios], notes

    def tuned(self, scenario: Scenario, seed: int, error: Fraction | None = None) -> Scenario | None:
        """The scenario with the tuned count. None if no tuning is asked for, or it finds nothing better."""
        if not self.tuning:
            return None
        from bordatheory.simulation.tuning import tune

        found = tune(scenario, self._tunes_rule(scenario), seed, error)
        return None if found is scenario else found

    def _tunes_rule(self, scenario: Scenario) -> bool:
        return self.tuning == BEST_RULE or (self.tuning == BEST and not _is_pilot(scenario))

    def describe(self, scenarios: Sequence[Scenario], rows: Sequence[Any]) -> list[str]:
        """Sentences on what was tuned, and on whether it gained."""
        sentences = (
            [] if not self.has_centre or all(each.centre_matters for each in scenarios) else [_IMMATERIAL]
        )
        if not self.tuning:
            return sentences
        tuned = [row for row in rows if row["gain"] is not None]
        sentences = [*_describe_gains(tuned, len(scenarios)), *sentences]
        if self._tunes_rule(scenarios[0]) and tuned:
            sentences.append("A tuned rule has the same true top k as the linear rule, on this model.")
        if _is_pilot(scenarios[0]) and tuned:
            sentences.append(
                "The trials are drawn from the pilot that it was tuned on, so any gain is in-sample."
            )
        if _is_pilot(scenarios[0]) and self.tuning == BEST:
            sentences.append(
                "From a pilot only the centre is tuned, since on new rankings another rule can name another top k; "
                f"--beta {BEST_RULE} tunes the rule too."
            )
        elif _is_pilot(scenarios[0]) and self.tuning == BEST_RULE and tuned:
            sentences.append("On new rankings the rule may gain less, or name another top k.")
        return sentences


def centre_keys(scenario: Scenario, method: Estimator) -> dict[str, Any]:
    """The keys of a CentreRow that claims no gain."""
    return {"centre": scenario.centre_of(method) if method is Estimator.CENTRED else None} | dict.fromkeys(
        GAIN_KEYS
    )


def centre_columns(rows: Sequence[Row]) -> tuple[list[str], list[str]]:
    """The keys of a CentreRow that have a value: the input, and the results."""
    shown = [key for key in ("centre", *GAIN_KEYS) if any(row.get(key) is not None for row in rows)]
    return shown[:1], shown[1:]


def gain_keys(counts: ErrorCounts, confidence: Fraction) -> dict[str, Any]:
    """From trials of the usual count and the tuned one, in that order."""
    usual, tuned = counts.entrants
    gain = (counts.errors(usual) - counts.errors(tuned)) / counts.trials
    return dict(zip(GAIN_KEYS, (gain, *counts.excess(usual, tuned, confidence)), strict=True))


def _describe_gains(tuned: Sequence[Any], settings: int) -> list[str]:
    if not tuned:
        return ["Tuning found nothing to set beside the usual count."]
    confirmed = [row for row in tuned if row["gain_low"] > 0]
    meaning = (
        "gain is how much less often a tuned count errs than the usual one, on the same studies of its size."
    )
    if settings > 1:
        return [
            f"Fresh trials confirm a gain in {len(confirmed):,} of {settings:,} settings: those whose gain_low is "
            "above 0. Use such a row's beta and centre as --beta and --centre, and elsewhere keep the usual count.",
            meaning,
        ]
    if not confirmed:
        return ["Fresh trials do not confirm a gain, so keep the usual count, in the first row.", meaning]
    return [
        f"Fresh trials confirm a gain with --beta {tuned[0]['beta']} --centre {tuned[0]['centre']}.",
        meaning,
    ]
