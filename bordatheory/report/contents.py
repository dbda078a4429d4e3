"""What the report shows, in order."""

from functools import partial
from typing import Any

from bordatheory.catalogue import formulas
from bordatheory.claims.achievability.tightness import bound_tightness
from bordatheory.figures.experiments import plot_experiment
from bordatheory.figures.gaps import gap_figure, ratio_figure
from bordatheory.figures.plans import plan_figure
from bordatheory.figures.sorting import growth_figure
from bordatheory.instances.hard import hard_instance
from bordatheory.output.table import Table
from bordatheory.paper.bounds import bounds
from bordatheory.paper.gaps import gaps
from bordatheory.patterns.table import pattern_instance
from bordatheory.planning.gaps import reference_gaps, sharp_gaps
from bordatheory.planning.survey import random_plans
from bordatheory.planning.table import plan
from bordatheory.report.exhibit import Exhibit, Section, exhibit
from bordatheory.sequential.studies.growth import growth
from bordatheory.sequential.studies.passive import passive_savings
from bordatheory.sequential.studies.table_one import table_one
from bordatheory.sequential.studies.untuned import untuned
from bordatheory.simulation.choices import weighted_model
from bordatheory.simulation.error_rates import simulate
from bordatheory.simulation.experiments import FULL_TRIALS, QUICK_TRIALS, experiments

_FULL_SORTING = 10
_EXPERIMENTS = {
    4: "The scoring vectors of eq 41, under Plackett-Luce weights.",
    5: "The weights $15 + i$, without and with the noise of eq 44.",
    6: "The weights $1.1^i$, without and with the noise of eq 44.",
    7: "The paper uses the sushi data, which may not be redistributed. This is a made-up example in its place.",
}

_RANDOM_SETTINGS = 40


def _bounds() -> tuple[Exhibit, ...]:
    return (
        exhibit(
            "bounds",
            "Theorems 1 and 2",
            "The upper bound is on Borda's error, and the lower on every estimator's. A bound of 1 or more is vacuous.",
            "bounds",
            bounds,
            n="20,1000",
            m="2,5",
            k=3,
            p="0.2,1",
            r=10,
            alpha="0.05,2,4",
        ),
        exhibit(
            "bounds-approximate",
            "Theorems 3 and 4",
            r"Theorem 4 is stated for large $n$. Its bound is given only where its proof goes through.",
            "bounds",
            bounds,
            n="1000,1e6",
            m=2,
            k=100,
            r=10,
            alpha="0.01,3",
            tolerance=10,
        ),
        exhibit(
            "hard-instance",
            "The hard instance",
            "Scores and divergences are computed from the definitions, beside the bound of Proposition 3.",
            "instance hard",
            hard_instance,
            n="6,20,100",
            m="2,3",
            k=2,
            delta="1/30",
        ),
        exhibit(
            "tightness",
            "The theorems against the exact error",
            "The worst small instances that a search found. The tightness is the smaller side over the larger.",
            "verify --tightness",
            bound_tightness,
        ),
        exhibit(
            "formulas",
            "Formulas",
            "Each is a sympy expression, and the paper's bounds above are computed from them.",
            "formula",
            partial(formulas, typeset=True),
        ),
    )


def _shown_patterns(show: str, **options: Any) -> Table[Any]:
    table, keys = pattern_instance(**options), show.split(",")
    return Table([{key: row[key] for key in keys} for row in table], table.title)


def _with_limit(**options: Any) -> Table[Any]:
    name, _, value = options.pop("set").partition("=")
    return sharp_gaps(with_=options.pop("with"), **{name: value}, **options)


def _gap() -> tuple[Exhibit, ...]:
    papers = (
        exhibit(
            f"fig-{number}",
            f"Fig {number}: the paper's gap at p = {p}",
            r"Eq 26's $\alpha$ at the error $n^{-14}$, against Theorem 2's $\bar\alpha$ at the error $1/7$.",
            "gaps",
            gaps,
            gap_figure,
            n="7:30",
            m="2:7",
            k=3,
            p=p,
        )
        for number, p in enumerate(("0.2", "0.4", "1"), start=1)
    )
    return (
        exhibit(
            "random-plans",
            "Our bounds on random settings",
            "The sufficient and the necessary number of rankings, on settings that no method was tuned on.",
            "gaps",
            random_plans,
            random=_RANDOM_SETTINGS,
        ),
        exhibit(
            "reference-cells",
            "Our bounds beside the paper's",
            r"Both upper bounds and both lower bounds are taken at the error $1/7$. A study's size is uncertain by "
            "the square of the ratio. We tuned our methods on these settings.",
            "gaps --reference",
            reference_gaps,
        ),
        *papers,
        exhibit(
            "figs-1-3-sharp",
            "Figs 1 to 3 with our bounds",
            "The same settings with one error level for all bounds, which favours the paper's ratio.",
            "gaps --sharp",
            sharp_gaps,
            ratio_figure,
            n="7,10,15,30",
            m="2,4,7",
            k=3,
            p="0.2,0.4,1",
            r=200,
            error="1/7",
        ),
        exhibit(
            "best-pattern",
            "Eq 59 against the best pattern law",
            r"The $\alpha$ that each defeats at the error $1/7$ by Fano's inequality, in the limit of many rounds. "
            r"The best law tilts each ranking by its top items' points. The key alpha_bar is Theorem 2's $\bar\alpha$.",
            "instance pattern",
            _shown_patterns,
            law="eq-59",
            m="2,3,4,6",
            n=1000,
            k="3,500",
            r=10,
            show="m,k,alpha_bar,alpha_weak,alpha_best",
        ),
        exhibit(
            "limit",
            "The ratio as n grows",
            r"Our ratio tends to 1, at the threshold $\alpha^* = 1/\sqrt{2}$. The paper's does not.",
            "gaps --sharp",
            _with_limit,
            ratio_figure,
            n="10,1000,1e6,1e12,1e24,1e100",
            m="2,4",
            k=3,
            r=1000,
            error="1/7",
            **{"with": "limit=alpha_limit", "set": "kappa=0"},
        ),
        exhibit(
            "limit-skewed",
            "The limit for a skewed rule",
            r"The boundary scores at least $4/5$ here, so the threshold is $2\sqrt{2}/5$, and not $1/\sqrt{2}$. "
            "The upper bound closes in on it. The lower one does not, since its search tries at most 1,000 coins.",
            "gaps --sharp",
            _with_limit,
            # At 1e100 two upper bounds nearly tie, and the processor decides which one is named.
            n="10,1000,1e6,1e12,1e24",
            m=5,
            k=1,
            beta="top-4",
            r=1000,
            error="1/7",
            **{"with": "limit=alpha_limit", "set": "kappa=0"},
        ),
        exhibit(
            "plan",
            "Planning a study",
            "The top 3 of 20 items, which lead by 0.05, at 95% confidence.",
            "plan",
            plan,
            plan_figure,
            n=20,
            m="2,4,6,10",
            k=3,
            gap="0.05",
            error="0.05",
        ),
    )


def _experiments(full: bool, seed: int, jobs: int) -> tuple[Exhibit, ...]:
    trials = FULL_TRIALS if full else QUICK_TRIALS
    figures = (
        exhibit(
            f"fig-{number}",
            f"Fig {number}, with the centred count",
            text,
            f"experiments {number}",
            partial(experiments, number, jobs=jobs),
            plot_experiment,
            trials=trials,
            seed=seed,
        )
        for number, text in _EXPERIMENTS.items()
    )
    beside_bounds = exhibit(
        "error-rates",
        "Measured errors beside the bounds",
        "A bound covers the worst model with this gap, and this model is far easier.",
        "simulate",
        lambda weights, m, **rest: simulate(weighted_model(weights, m), jobs=jobs, **rest),
        weights="16:25",
        m=4,
        k=3,
        p="0.2",
        r="50,1000,3000",
        trials=trials,
        seed=seed,
    )
    return (*figures, beside_bounds)


def _sorting(full: bool, seed: int, jobs: int) -> tuple[Exhibit, ...]:
    studies = (
        ("table-1", "Table 1, printed and measured", "The baselines are our reconstructions.", table_one, 60),
        (
            "passive",
            "What adaptivity saves",
            "The passive count compares all pairs equally.",
            passive_savings,
            60,
        ),
        ("growth", "Growth of the cost", r"The abstract's bound is $O(K \log(K/\delta))$.", growth, 10),
        ("untuned", "Instances that we did not tune on", "The seed draws the instances too.", untuned, 20),
    )
    return tuple(
        exhibit(
            f"sort-{study}",
            title,
            text,
            f"sort --study {study}",
            partial(function, jobs=jobs),
            growth_figure if function is growth else None,
            trials=trials * _FULL_SORTING if full else trials,
            seed=seed,
        )
        for study, title, text, function, trials in studies
    )


def sections(full: bool = False, seed: int = 0, jobs: int = 1) -> tuple[Section, ...]:
    """`jobs` is for the work within one exhibit."""
    return (
        Section("bound-tables", "Bound tables", _bounds()),
        Section("the-gap", "The α gap", _gap()),
        Section("experiments", "The experiments", _experiments(full, seed, jobs)),
        Section("second-paper", "The second paper", _sorting(full, seed, jobs)),
    )
