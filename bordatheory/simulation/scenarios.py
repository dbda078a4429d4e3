"""The rows of a simulation, each checked before any is run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from bordatheory.errors import ImpossibleError, InputError
from bordatheory.limits import Limit
from bordatheory.model.design import Design, Rounds, read_design
from bordatheory.model.estimator import Estimator
from bordatheory.model.ranking_models import RankingModel
from bordatheory.model.scoring import Scorings
from bordatheory.model.setting import Setting
from bordatheory.model.sweep import sweep_rules
from bordatheory.numerics.randomness import read_seed
from bordatheory.numerics.reading import Number, Numbers, read_choices, read_integer, read_level
from bordatheory.output.table import Row
from bordatheory.simulation.choices import ModelChoice
from bordatheory.simulation.pilot import Pilot
from bordatheory.simulation.trials import Entrant, ErrorCounts, OneModel, read_trials, run_trials
from bordatheory.simulation.truth import Truth, find_truth, item_names
from bordatheory.work.progress import track


@dataclass(frozen=True)
class Protocol:
    """How every row of a simulation is run."""

    methods: Sequence[Estimator]
    trials: int
    seed: int
    confidence: Fraction
    jobs: int

    @classmethod
    def read(
        cls, methods: str | Sequence[str], trials: Number, seed: Number, confidence: Number, jobs: int
    ) -> "Protocol":
        """The protocol from a user's values. Raises InputError for a bad one."""
        level = read_level(confidence, "confidence")
        chosen = [Estimator(name) for name in read_choices(methods, list(Estimator), "method")]
        return cls(chosen, read_trials(trials), read_seed(seed), level, jobs)

    @property
    def inputs(self) -> dict[str, Any]:
        """What a result's row echoes of it."""
        return {"trials": self.trials, "seed": self.seed, "confidence": self.confidence}


class ScenarioRow(Row):
    """A result row that echoes how it was simulated. `p` is None where the subsets are random."""

    model: str
    n: int
    m: int
    k: int
    p: Fraction | None
    beta: str
    tolerance: int
    trials: int
    seed: int
    confidence: Fraction
    method: Estimator


@dataclass(frozen=True)
class Scenario:
    """One row of a simulation: a model, a design, and the truth that they should find."""

    label: str
    model: RankingModel
    setting: Setting
    design: Design
    tolerance: int
    truth: Truth
    pilot: Pilot | None = None
    """What the studies for a verdict are drawn from, in place of the model."""
    centre: Fraction | None = None
    """That of the centred count, in place of the midpoint."""

    @property
    def centre_matters(self) -> bool:
        """Whether some items may be shown more often than others."""
        return self.design.m < self.design.n and not (isinstance(self.design, Rounds) and self.design.p == 1)

    def centre_of(self, count: Estimator) -> Fraction:
        """What the plain or the centred count takes off each score."""
        own = self._entrant(count).centre
        return count.centre(self.setting.beta) if own is None else own

    def _entrant(self, method: Estimator) -> Entrant:
        return Entrant(method, self.setting.beta, self.centre if method is Estimator.CENTRED else None)

    @property
    def inputs(self) -> dict[str, Any]:
        """What a result's row echoes of it."""
        sizes = {key: self.setting.inputs[key] for key in ("n", "m", "k", "beta")}
        return {"model": self.label, **sizes, "p": self.design.inputs["p"], "tolerance": self.tolerance}

    @property
    def top(self) -> list[str]:
        """The names of the true top k."""
        names = item_names(self.model)
        return [names[item - 1] for item in self.truth.top]

    def resized(self, size: int) -> "Scenario":
        """The same with so many rounds or rankings."""
        return replace(self, design=self.design.resized(size))

    def run(self, protocol: Protocol, series: int = 0, rival: "Scenario | None" = None) -> ErrorCounts:
        """Counts each estimator's errors, and then those of a rival that has the same model and top k.

        Series 0 is that of `simulate`, and a search takes the others. The studies do not depend on the rule.
        """
        source = OneModel(self.model, self.design, self.setting.k, self.setting.beta, is_search=series > 0)
        entrants = [each._entrant(method) for each in (self, rival) if each for method in protocol.methods]
        options = {"tolerance": self.tolerance, "jobs": protocol.jobs, "series": series}
        return run_trials(source, entrants, protocol.trials, protocol.seed, **options)


def read_scenarios(
    choice: ModelChoice,
    k: Numbers,
    sizes: dict[str, Numbers | None],
    beta: Scorings,
    tolerance: Number,
    methods: Sequence[Estimator],
) -> tuple[list[Scenario], list[str]]:
    """A scenario for each possible combination, and notes. `sizes` gives p and r, or rankings."""
    axes = {name: values for name, values in sizes.items() if values is not None}
    if "rankings" in axes and len(axes) > 1:
        raise InputError(
            "give either p and r (rounds of every subset) or rankings (of random subsets), not both"
        )
    allowed = read_integer(tolerance, "tolerance", minimum=0)

    def check_cost(settings: list[Setting]) -> None:
        Limit.SCENARIOS.check(len(settings))
        Limit.SIMULATED_ITEMS.check(most := max(setting.n for setting in settings))
        if Estimator.SPECTRAL_MLE in methods:
            Limit.SPECTRAL_ITEMS.check(most)

    def sized(setting: Setting, rankings: Fraction | None = None) -> tuple[Setting, Design]:
        return setting, read_design(setting, rankings)

    combinations, notes = sweep_rules(sized, beta, {"n": choice.n, "m": choice.m, "k": k, **axes}, check_cost)
    compares_rules = len({setting.beta_label for setting, _ in combinations}) > 1
    if compares_rules and choice.follows_rule:
        raise InputError(
            "this model is built from the rule, so each rule would meet another model; give one rule, or the "
            "hard family by --delta"
        )
    scenarios, reasons = [], []
    for setting, design in track(combinations, "models"):
        try:
            model = choice.build(setting)
            truth = find_truth(model, setting.beta, setting.k, allowed)
            scenarios.append(Scenario(choice.label, model, setting, design, allowed, truth))
        except ImpossibleError as error:
            reasons.append(f"under {setting.beta_label}, {error}" if compares_rules else str(error))
    if not scenarios:
        raise ImpossibleError(reasons[0])
    if reasons:
        notes.append(
            f"Skipped {len(reasons):,} combinations for the model's sake; in the first, {reasons[0]}."
        )
    if any(scenario.truth.gap is None for scenario in scenarios):
        notes.append("The model's scores are past their limit, so its gap and the bounds are left out.")
    return scenarios, [*choice.notes, *notes]


def describe_rules(scenarios: Sequence[Scenario]) -> tuple[list[str], list[str]]:
    """Where several rules are compared: sentences on that, and the column `top` if their top sets differ."""
    if len({scenario.setting.beta_label for scenario in scenarios}) == 1:
        return [], []
    tops = {(each.setting.n, each.setting.m, each.setting.k, frozenset(each.truth.top)) for each in scenarios}
    if len(tops) == len({top[:3] for top in tops}):
        return ["The rules agree on the true top k, and each measures the gap in its own points."], []
    return [
        "The rules differ on the true top k, which top shows. Each is judged against its own, so rows with "
        "different tops answer different questions."
    ], ["top"]
