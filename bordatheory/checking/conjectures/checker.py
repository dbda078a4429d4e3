"""The verdict on a user's statement."""

import inspect
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from bordatheory.checking.cases import examine
from bordatheory.checking.claim import Claim, Finding, Origin, Verdict
from bordatheory.checking.conjectures.conjecture import Conjecture, read_conjecture
from bordatheory.checking.conjectures.coverage import covered
from bordatheory.checking.conjectures.models import MODELS
from bordatheory.checking.conjectures.proving import Argument, argue
from bordatheory.checking.conjectures.quantities import BORDA_ERROR, HARD
from bordatheory.checking.conjectures.search import search
from bordatheory.checking.conjectures.shrinking import shrunk
from bordatheory.checking.conjectures.space import Values, inputs_of
from bordatheory.checking.conjectures.trials import Trial, Trials
from bordatheory.checking.runner import ClaimRow, run_claim
from bordatheory.checking.tables import claim_table
from bordatheory.limits import Limit
from bordatheory.model.setting import SETTING_KEYS
from bordatheory.numerics.reading import read_choice
from bordatheory.output.cells import to_data, to_text
from bordatheory.output.phrases import counted
from bordatheory.output.table import Table
from bordatheory.work.deadline import within

_METHOD = "search of the whole range, and climbing"
_TIMES = {False: 1, True: 10}
# A simpler case may stand for the tightest if their ratios differ by less than this.
_AS_TIGHT = 1e-4
_FEW_CASES = 20
_SMALL_MODELS = "Models are searched only at the small sizes that docs/check.md lists."


def _ratio(trial: Trial, index: int) -> float:
    """About the smaller side over the larger, or −1 where that says nothing."""
    margin = trial.margins[index] if index < len(trial.margins) else None
    if not margin or not margin.has_ratio or margin.relation in ("==", "!="):
        return -1
    if not margin.closeness:
        return -1 if margin.sign else 1 + _AS_TIGHT * 2
    return math.exp(min(odds := margin.closeness[0], 0)) / (1 + math.exp(-abs(odds)))


def _tightest(trials: Trials) -> tuple[Trial, int]:
    best, index = max(
        ((t, i) for t in trials.passed for i in range(len(t.margins))), key=lambda pair: _ratio(*pair)
    )
    least = _ratio(best, index) * (1 - _AS_TIGHT)
    start = next((trial for trial in trials.passed if _ratio(trial, index) >= least), best)
    return shrunk(trials, start, lambda trial: trial.failure is None and _ratio(trial, index) >= least), index


def _first(points: Iterable[Values]) -> str:
    inputs = inputs_of(next(iter(points)))
    return f", such as {to_text(inputs)}" * bool(inputs)


def _has_free_real(trials: Trials) -> bool:
    return any(
        not (extent.is_whole or extent.is_fixed) for extent in trials.conjecture.space.extents.values()
    )


def _crosses(trials: Trials) -> bool:
    """Whether the sides of a `!=` change order, where a real parameter may take them through equality."""
    is_real = trials.conjecture.space.has_rule or _has_free_real(trials)
    signs = {
        (i, r.sign) for trial in trials.passed for i, r in enumerate(trial.margins) if r.relation == "!="
    }
    return is_real and any((index, -sign) in signs for index, sign in signs)


def _doubts(trials: Trials) -> Iterator[str]:
    if trials.undecided:
        points, reasons = zip(*trials.undecided, strict=True)
        yield f"{counted(len(points), 'point')} could not be decided{_first(points)}: {reasons[0]}."
    if _has_free_real(trials) and 0 < len(trials.passed) < _FEW_CASES:
        yield "Too few points met the hypotheses. The search solves only linear equations, in rational numbers."
    if _crosses(trials):
        yield "The two sides change order, so they may well meet at a point that is not rational."


def _omissions(trials: Trials) -> Iterator[str]:
    if points := trials.undefined:
        yield f"Left out {counted(len(points), 'point')} where a term has no value{_first(points)}."
        if BORDA_ERROR in trials.conjecture.names:
            yield f"{BORDA_ERROR} has none where the scores tie at place k."


def _refutation(trials: Trials, witness: Trial) -> Finding:
    simple = shrunk(trials, witness, lambda trial: trial.failure is not None)
    tested, remark = trials.conjecture.claim.case(simple.values, simple.failure or 0)
    return replace(examine([tested], _METHOD), cases=len(trials.passed) + 1, note=remark)


def _finding(trials: Trials, argument: Argument | None) -> Finding:
    tightest = _tightest(trials) if trials.passed and not trials.witness else None
    if trials.witness:
        return _refutation(trials, trials.witness)
    notes, space = list(_omissions(trials)), trials.conjecture.space
    doubts = [] if argument and argument.is_whole else list(_doubts(trials))
    if doubts or not tightest:
        empty = [] if trials.passed or doubts else ["No case met the hypotheses."]
        empty += [_SMALL_MODELS] * bool(empty and (space.model or space.most_outcomes))
        note = " ".join([*doubts, *empty, *notes])
        return Finding(verdict=Verdict.UNDECIDED, method=_METHOD, cases=len(trials.passed), note=note)
    tested, remark = trials.conjecture.claim.case(tightest[0].values, tightest[1])
    finding = Finding(verdict=Verdict.HOLDS, method=_METHOD) if remark else examine([tested], _METHOD)
    return replace(finding, cases=len(trials.passed), note=" ".join(notes))


def _summary(coverage: Mapping[str, str], row: ClaimRow) -> Iterator[str]:
    if row.rests_on:
        yield f"The closed forms rest on {' and '.join(row.rests_on)}, proved in Coq."
    if coverage and row.verdict is not Verdict.REFUTED:
        yield "The cases cover:"
        yield from (f"  {name}: {text}" for name, text in coverage.items())
    if row.witness and "model" in row.witness.inputs:
        inputs = row.witness.inputs
        setting = ", ".join(f"{key}={to_data(inputs[key])!r}" for key in SETTING_KEYS if key in inputs)
        yield from ("The witness in Python:", f"model = {inputs['model']}")
        yield from [f"setting = bt.Setting({setting})"] * ("k" in inputs)


def _in_time(conjecture: Conjecture) -> Trials:
    """The work is counted so as to stay well within this limit, but a text can be costly in ways that are not."""
    seconds = Limit.SEARCH_SECONDS.most
    trials = within(seconds * _TIMES[conjecture.deep], lambda: search(conjecture))
    Limit.SEARCH_SECONDS.check(
        0 if trials else seconds + 1, "this statement is too costly, so narrow its range with --assume"
    )
    return trials or Trials(conjecture)


def check(
    statement: str | Callable[..., Any],
    assume: str | Iterable[str] = (),
    deep: bool = False,
    over: str = HARD,
) -> Table[ClaimRow]:
    """Searches for a counterexample to a statement of your own and, if there is none, for a proof.

    Args:
        statement: Such as `kl <= 2*r*p*h*delta**2/(1-delta**2)`. The left side is reported as `actual`. Or a
            function that takes some of the parameters, `setting` and `model` by name, and returns a `case`.
        assume: Hypotheses, such as `2*k <= n`.
        deep: Whether to do ten times the work.
        over: What `gap`, the scores, `borda_error` and `model` range over: `hard`, `plackett-luce` or `models`.

    >>> import bordatheory as bt
    >>> bt.check("p*(1-p) <= 1/4")[0].verdict.value, bt.check("r <= 10")[0].witness.inputs
    ('proved', {'r': 11})
    """
    hypotheses = (assume,) if isinstance(assume, str) else tuple(assume)
    over = read_choice(over, [HARD, *MODELS], "over")
    conjecture = read_conjecture(statement, hypotheses, over, deep)
    trials = search(conjecture) if conjecture.function else _in_time(conjecture)
    is_open = trials.passed and not trials.witness and conjecture.has_closed_form
    argument = argue(conjecture, is_defined=not trials.undefined) if is_open else None
    finding = _finding(trials, argument)
    needs = dict.fromkeys(h.text for formula in conjecture.formulas.values() for h in formula.hypotheses)
    claim = Claim(
        id="conjecture",
        origin=Origin.USER,
        statement=statement
        if isinstance(statement, str)
        else inspect.getdoc(statement) or getattr(statement, "__name__", "a function"),
        hypotheses=(*hypotheses, *needs),
        check=lambda _: finding,
        proof=argument,
        rests_on=argument.rests_on if argument and finding.verdict is not Verdict.REFUTED else (),
    )
    row = replace(run_claim(claim, deep), recorded=Verdict.HOLDS)
    table, coverage = claim_table([row]), covered([trial.values for trial in trials.passed])
    facts = {**table.facts, "as_recorded": row.verdict.passed, "over": over, "covered": coverage}
    return replace(table, summary="\n".join(_summary(coverage, row)), facts=facts)
