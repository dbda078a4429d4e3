"""The verdict on a user's statement."""

import inspect
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from bordatheory.algebra.user_symbols import Declarations
from bordatheory.checking.cases import examine
from bordatheory.checking.claim import Case, Claim, Finding, Origin, Verdict
from bordatheory.checking.conjectures.confirming import disagreement
from bordatheory.checking.conjectures.conjecture import Conjecture
from bordatheory.checking.conjectures.coverage import covered, reach, restriction, symbols_and_rule
from bordatheory.checking.conjectures.models import ModelFamily, literal
from bordatheory.checking.conjectures.proving import Argument, findings_of_proof
from bordatheory.checking.conjectures.quantities import BORDA_ERROR
from bordatheory.checking.conjectures.reading import read_conjecture
from bordatheory.checking.conjectures.search import search
from bordatheory.checking.conjectures.shrinking import shrunk
from bordatheory.checking.conjectures.space import Values, inputs_of, with_model
from bordatheory.checking.conjectures.sums import MOST_TERMS
from bordatheory.checking.conjectures.trials import Trial, Trials
from bordatheory.checking.runner import ClaimRow, run_claim
from bordatheory.checking.tables import Verdicts, claim_table
from bordatheory.errors import OutOfTimeError
from bordatheory.limits import Limit
from bordatheory.model.formula import Formula
from bordatheory.model.scoring import Scoring
from bordatheory.model.setting import SETTING_KEYS
from bordatheory.output.cells import to_text
from bordatheory.output.phrases import counted
from bordatheory.output.table import Table
from bordatheory.work.time_limit import results_within

_METHOD = "search of the whole range, and climbing"
_TIMES = {False: 1, True: 10}
_PROOF_SECONDS = 5
# A simpler case may stand for the tightest if their ratios differ by less than this.
_AS_TIGHT = 1e-4
_FEW_CASES = 20
_SHARE_OF_A_FAMILY = 0.12
_SMALL_MODELS = "Models are searched only at the small sizes that docs/check.md lists."
_COSTLY = "The exact error is costly at the sizes that the hypotheses allow"
_BY_BOUND = (
    f"{BORDA_ERROR} is taken at its lower bound, bt.error_lower_bound(model, setting), "
    "and the statement fails at each larger value too."
)
_MODELS = {"hard": "eq 59's hard family", "plackett-luce": "Plackett-Luce models", "models": "all models"}


class CheckRow(ClaimRow):
    """The verdict on a user's statement, and what it covers."""

    covers: str
    """The models, what its formulas require, the sizes searched and the part proved. It follows the verdict."""


@dataclass(frozen=True)
class _Searched:
    """What the search found, in a form that can leave its process."""

    finding: Finding
    over: str
    models: str
    """In words, or empty if the statement is about none."""
    needs: Sequence[str]
    """The hypotheses of its formulas."""
    python: Sequence[str] = ()
    """Lines that build the witness."""
    doubts: Sequence[str] = ()
    """What leaves it undecided, unless it is proved."""
    is_defined: bool = True
    coverage: Mapping[str, str] = field(default_factory=dict)
    reach: str = ""
    restriction: str = ""
    symbols_and_rule: str = ""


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
    share = _SHARE_OF_A_FAMILY if trials.conjecture.has_model else 1
    return shrunk(trials, start, lambda t: t.failure is None and _ratio(t, index) >= least, share), index


def _shown(conjecture: Conjecture, values: Values) -> Values:
    """In the statement's own names: among all models, one of eq 59 is a `model` like any other."""
    point = with_model(values) if conjecture.space.model else values
    return {name: point[name] for name in conjecture.space.names}


def _case(conjecture: Conjecture, trials: Trials, trial: Trial, index: int) -> tuple[Case, str]:
    tested, remark = trials.conjecture.claim.case(trial.values, index)
    own = {name: value for name, value in tested.inputs.items() if name not in trial.values}
    shown = inputs_of(_shown(conjecture, trial.values))
    inputs = {name: tested.inputs.get(name, value) for name, value in shown.items()} | own
    return replace(tested, inputs=inputs), remark


def _first(points: Iterable[Values]) -> str:
    inputs = inputs_of(next(iter(points)))
    return f", such as {to_text(inputs)}" if inputs else ""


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


def _doubts(searches: Sequence[Trials]) -> Iterator[str]:
    if undecided := [found for trials in searches for found in trials.undecided]:
        points, reasons = zip(*undecided, strict=True)
        yield f"{counted(len(points), 'point')} could not be decided{_first(points)}: {reasons[0]}."
    if _has_free_real(searches[0]) and 0 < sum(len(trials.passed) for trials in searches) < _FEW_CASES:
        yield (
            f"{_COSTLY}, so too few points were tried."
            if searches[0].conjecture.space.dear_sizes
            else "Too few points met the hypotheses. The search solves only linear equations, in rational numbers."
        )
    if any(map(_crosses, searches)):
        yield "The two sides change order, so they may well meet at a point that is not rational."


def _why_no_case(exact: Sequence[Trials], bounded: Sequence[Trials]) -> Iterator[str]:
    space = exact[0].conjecture.space
    if bounds := sum(len(trials.passed) + trials.inconclusive for trials in bounded):
        yield (
            f"At the {counted(bounds, 'point')} tried, only a lower bound on {BORDA_ERROR} was available, "
            "and it refuted nothing. The exact error is computed only at the small sizes that docs/check.md lists."
        )
    elif any(trials.too_costly for trials in exact):
        yield f"{_COSTLY}, so it was not computed."
    elif any(trials.undefined for trials in (*exact, *bounded)):
        yield "Points met the hypotheses, but at each of them some term has no value."
    elif exact[0].conjecture.has_sums:
        yield f"No case met the hypotheses among the points tried, which keep to sums of {MOST_TERMS:,} terms or fewer."
    elif space.is_enumerated:
        yield f"No case met the hypotheses among the points tried. {_SMALL_MODELS}"
    elif space.is_setting and "m" in space.extents:
        yield "No case met the hypotheses among the points tried, which keep to the limits of a setting."
    else:
        yield "No case met the hypotheses among the points tried."


def _omissions(searches: Sequence[Trials]) -> Iterator[str]:
    if points := [values for trials in searches for values in trials.undefined]:
        yield f"Left out {counted(len(points), 'point')} where a term has no value{_first(points)}."
        if BORDA_ERROR in searches[0].conjecture.names:
            yield f"{BORDA_ERROR} has none where the scores tie at place k."


def _python(values: Values) -> list[str]:
    inputs = inputs_of(with_model(values))
    lines = [f"model = {inputs['model']}"]
    if "k" in inputs:
        keys = (key for key in SETTING_KEYS if key in inputs)
        given = (f"{key}={repr(inputs[key]) if key == 'beta' else literal(values[key])}" for key in keys)
        lines.append(f"setting = bt.Setting({', '.join(given)})")
    imports = ["from fractions import Fraction"] if any("Fraction(" in line for line in lines) else []
    return ["The witness in Python:", *imports, *lines]


def _searched(conjecture: Conjecture, finding: Finding) -> _Searched:
    needs = dict.fromkeys(h.text for formula in conjecture.formulas.values() for h in formula.hypotheses)
    models = _MODELS[conjecture.over] if conjecture.is_about_models else ""
    return _Searched(finding, conjecture.over, models, tuple(needs))


def _refutations(conjecture: Conjecture, trials: Trials, cases: int) -> Iterator[_Searched]:
    """By the witness as it was found, and then by a simple one, in case there is no time for that."""

    def by(witness: Trial) -> _Searched:
        if name := disagreement(trials.conjecture, witness.values):
            note = f"Two routes give {name} different values{_first([witness.values])}. This is a bug."
            return _searched(conjecture, Finding(verdict=Verdict.UNDECIDED, method=_METHOD, note=note))
        tested, remark = _case(conjecture, trials, witness, witness.failure or 0)
        if trials.conjecture.family is ModelFamily.HARD_BY_BOUNDS:
            remark = f"{_BY_BOUND} {remark}".strip()
        found = _searched(conjecture, replace(examine([tested], _METHOD), cases=cases + 1, note=remark))
        return replace(found, python=_python(witness.values)) if conjecture.is_about_models else found

    assert trials.witness
    yield by(trials.witness)
    yield by(shrunk(trials, trials.witness, lambda trial: trial.failure is not None))


def _unrefuted(conjecture: Conjecture, searches: Sequence[Trials], finding: Finding) -> _Searched:
    # A statement that holds at a lower bound on the error may fail at the error itself, so that is no case.
    exact = [trials for trials in searches if trials.conjecture.family is not ModelFamily.HARD_BY_BOUNDS]
    points = [_shown(conjecture, trial.values) for trials in exact for trial in trials.passed]
    doubts = list(_doubts(exact))
    if not (points or doubts):
        doubts = list(_why_no_case(exact, searches[len(exact) :]))
    return replace(
        _searched(conjecture, replace(finding, cases=len(points), note=" ".join(_omissions(exact)))),
        doubts=doubts,
        is_defined=not any(trials.undefined for trials in exact),
        coverage=covered(conjecture.space.names, points),
        reach=reach(searches),
        restriction=restriction(conjecture),
        symbols_and_rule=symbols_and_rule(conjecture),
    )


def _searching(read: Callable[[], Conjecture]) -> Iterator[_Searched]:
    """Ever better accounts of one result."""
    conjecture, searches, tightest = read(), list[Trials](), list[tuple[Trials, Trial, int]]()
    cases = 0
    for part in conjecture.searches:
        searches.append(trials := search(part))
        if trials.passed and part.family is not ModelFamily.HARD_BY_BOUNDS:
            # Making the tightest case simple tries more points, and may yet find a witness.
            tightest += [] if trials.witness else [(trials, *_tightest(trials))]
            cases += len(trials.passed)
        if trials.witness:
            yield from _refutations(conjecture, trials, cases)
            return
    finding = Finding(verdict=Verdict.HOLDS, method=_METHOD)
    if tightest:
        tested, remark = _case(conjecture, *max(tightest, key=lambda found: _ratio(*found[1:])))
        finding = finding if remark else examine([tested], _METHOD)
    yield _unrefuted(conjecture, searches, finding)


def _proving(read: Callable[[], Conjecture], searched: _Searched) -> Iterator[Argument | _Searched]:
    conjecture = read()
    for found in findings_of_proof(conjecture, searched.is_defined):
        yield from (
            _refutations(conjecture, found, searched.finding.cases) if isinstance(found, Trials) else [found]
        )


def _search_in_time(read: Callable[[], Conjecture], deep: bool) -> _Searched:
    """The work is counted so as to stay well within this limit, but a text can be costly in ways that are not."""
    seconds, results = Limit.SEARCH_SECONDS.most, list[_Searched]()
    with suppress(OutOfTimeError):
        results.extend(results_within(seconds * _TIMES[deep], partial(_searching, read)))
    Limit.SEARCH_SECONDS.check(
        0 if results else seconds + 1, "this statement is too costly, so narrow its range with --assume"
    )
    return results[-1]


def _prove_in_time(
    read: Callable[[], Conjecture], searched: _Searched, deep: bool
) -> tuple[_Searched, Argument]:
    """The most that was proved by then. Confirming a proof may find a witness instead."""
    argument = Argument()
    try:
        for found in results_within(_PROOF_SECONDS * _TIMES[deep], partial(_proving, read, searched)):
            searched, argument = (searched, found) if isinstance(found, Argument) else (found, argument)
    except OutOfTimeError:
        argument = replace(argument, remark="The search for a proof ran out of time.")
    return searched, argument


def _covers(searched: _Searched, verdict: Verdict, argument: Argument | None) -> str:
    """What follows the verdict on its line."""
    models = f"over {searched.models}" if searched.models else ""
    if verdict is Verdict.REFUTED:
        return models
    scope = ", ".join(filter(None, [models, searched.symbols_and_rule, searched.restriction]))
    if verdict is Verdict.PROVED:
        return scope
    proved = f"proved in part: {argument.part}" if argument and argument.part and verdict.passed else ""
    extent = "; ".join(filter(None, [searched.reach, proved]))
    return f"{scope} ({extent})".lstrip() if extent else scope


def _summary(searched: _Searched, row: ClaimRow) -> Iterator[str]:
    if row.rests_on:
        yield f"The closed forms rest on the ledger's {' and '.join(row.rests_on)}, which `verify` checks."
    if searched.coverage:
        yield "The cases cover:"
        yield from (f"  {name}: {text}" for name, text in searched.coverage.items())
    yield from searched.python


def check(
    statement: str | Callable[..., Any],
    assume: str | Iterable[str] = (),
    deep: bool = False,
    over: str | None = None,
    *,
    symbol: Declarations = (),
    beta: Scoring | None = None,
    formulas: Formula | Iterable[Formula] = (),
) -> Table[CheckRow]:
    """Searches for a counterexample to a statement of your own and, if there is none, for a proof.

    Args:
        statement: Such as `kl <= 2*r*p*h*delta**2/(1-delta**2)`. The left side is reported as `actual`. Or a
            function that takes some of the parameters, `setting` and `model` by name, and returns a `case`.
        assume: Hypotheses, such as `2*k <= n`.
        deep: Whether to do ten times the work.
        over: What `gap`, the scores, `borda_error` and `model` range over: `hard`, `plackett-luce` or `models`.
            By default all models, or the hard family if the statement or a hypothesis needs its `delta`.
        symbol: Your own symbols, such as `C,b,L:integer`. Each takes every real or whole value that `assume` allows.
        beta: The one rule that it is about: a name, or points that may hold your symbols, as in `1,b,0`.
        formulas: Formulas of your own, which the text may then name, as it may their parameters.

    Returns:
        One row. Its `covers` says which models and parameters the `verdict` is about, and how far the search went.

    Raises:
        InputError: The statement or an assumption cannot be read, or is past a limit.

    >>> import bordatheory as bt
    >>> bt.check("p*(1-p) <= 1/4")[0].verdict.value, bt.check("r <= 10")[0].witness.inputs
    ('proved', {'r': 11})
    >>> bt.check("L**3 >= L", symbol="L:integer")[0].witness.inputs
    {'L': -2}
    """
    hypotheses = (assume,) if isinstance(assume, str) else tuple(assume)
    # The search and the proof each read them.
    more: list[Any] = [tuple(x) if isinstance(x, Iterator) else x for x in (symbol, beta, formulas)]
    read = partial(read_conjecture, statement, hypotheses, over, deep, *more)
    # A function is the caller's own code, so it runs in the caller's process and has no limit.
    searched = _search_in_time(read, deep) if isinstance(statement, str) else list(_searching(read))[-1]
    argument = None
    if isinstance(statement, str) and searched.finding.verdict.passed and searched.finding.cases:
        searched, argument = _prove_in_time(read, searched, deep)
    finding = searched.finding
    if searched.doubts and not (argument and argument.is_whole):
        note = " ".join([*searched.doubts, finding.note]).strip()
        finding = Finding(verdict=Verdict.UNDECIDED, method=_METHOD, cases=finding.cases, note=note)
    claim = Claim(
        id="conjecture",
        origin=Origin.USER,
        statement=statement
        if isinstance(statement, str)
        else inspect.getdoc(statement) or getattr(statement, "__name__", "a function"),
        hypotheses=(*hypotheses, *searched.needs),
        check=lambda _: finding,
        proof=argument,
        rests_on=argument.rests_on if argument else (),
    )
    plain = replace(run_claim(claim, deep), recorded=Verdict.HOLDS)
    row, table = CheckRow(**plain, covers=_covers(searched, plain.verdict, argument)), claim_table([plain])
    facts = {
        **table.facts,
        "as_recorded": row.verdict.passed,
        "over": searched.over,
        "covered": searched.coverage,
    }
    layout = replace(table.layout, qualified={"verdict": "covers"})
    return Verdicts([row], table.title, layout, "\n".join(_summary(searched, row)), facts=facts)
