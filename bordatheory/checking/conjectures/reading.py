"""Reads a user's statement and assumptions as a conjecture."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from bordatheory.algebra.syntax import (
    parse_condition,
    parse_statement,
)
from bordatheory.algebra.user_symbols import Declarations
from bordatheory.checking.conjectures.conjecture import SEARCHED, Conjecture
from bordatheory.checking.conjectures.extents import EXTENTS
from bordatheory.checking.conjectures.given_rule import given_rule
from bordatheory.checking.conjectures.models import ModelFamily
from bordatheory.checking.conjectures.quantities import BORDA_ERROR, OF_MODELS
from bordatheory.checking.conjectures.user_claims import FunctionClaim
from bordatheory.checking.conjectures.vocabulary import read_vocabulary
from bordatheory.errors import InputError
from bordatheory.model.formula import Formula
from bordatheory.model.scoring import Scoring
from bordatheory.numerics.reading import read_choice


def read_conjecture(
    statement: str | Callable[..., Any],
    assume: Sequence[str],
    over: str | None,
    deep: bool,
    symbol: Declarations = (),
    beta: Scoring | None = None,
    formulas: Formula | Iterable[Formula] = (),
) -> Conjecture:
    """With no `over`, it is about all models, unless it or an assumption needs δ, which only eq 59's has."""
    vocabulary = read_vocabulary(symbol, formulas)
    names = vocabulary.names
    if not (isinstance(statement, str) or callable(statement)) or not all(
        isinstance(text, str) for text in assume
    ):
        raise InputError("the statement is text or a function, and each assumption is text")
    function = None if isinstance(statement, str) else FunctionClaim(statement)
    parsed = parse_statement(statement, names) if isinstance(statement, str) else []
    assumptions = [parse_condition(text, names) for text in assume]
    rule = None if beta is None else given_rule(beta, vocabulary.declared)
    assumptions = [*(rule.conditions if rule else ()), *assumptions]
    hard = Conjecture(parsed, function, assumptions, "hard", deep, ModelFamily.HARD, rule=rule)
    numbers = [
        name for name in names if name not in {*hard.named, *vocabulary.formulas} - {*vocabulary.declared}
    ]
    allowed = [*numbers, "beta", "setting", "model"]
    if function and (unknown := [name for name in function.names if name not in allowed]):
        raise InputError(
            f"a claim's function cannot take {unknown[0]}, unless `symbol` declares it; "
            f"it may take {', '.join(allowed)}"
        )
    used = {*hard.names, *(function.names if function else ()), *(rule.names if rule else ())}
    symbols = vocabulary.extents(used)
    hard = replace(hard, symbols=symbols, own_formulas=vocabulary.formulas)
    needed = {
        p
        for name in hard.names - (hard.our_names & OF_MODELS.keys())
        for p in getattr(hard.named.get(name), "parameters", [name])
    }
    if over is None:
        over = "hard" if "delta" in {*needed, *(function.names if function else ())} else "models"
    over = read_choice(over, list(SEARCHED), "over")
    conjecture = replace(hard, over=over, family=SEARCHED[over][0])
    if rule and rule.points and conjecture.ranges["m"].is_empty:
        raise InputError(f"beta has {len(rule.points)} entries, but the assumptions rule out that m")
    for name in sorted(conjecture.names & conjecture.own_formulas.keys()):
        formula = conjecture.own_formulas[name]
        if again := sorted({*formula.ties, *({"beta"} & formula.fixed.keys())} & conjecture.parameters):
            raise InputError(
                f"this form of {name} has {again[0]} set, so nothing else may depend on {again[0]}"
            )
    if wrong := [place for place in conjecture.named_places if place < 1 or place.q != 1]:
        raise InputError(f"beta has no entry {wrong[0]}; its places are the whole numbers from 1 to m")
    if strays := sorted(conjecture.our_names - {*EXTENTS, "beta", *conjecture.named}):
        raise InputError(f"{strays[0]} compares two members of the hard family, so it needs --over hard")
    if "error" in conjecture.names and not any(
        "error" in used.parameters for used in conjecture.formulas.values()
    ):
        raise InputError(
            "`error` is only the level that formulas such as alpha_at_error aim for, and none here takes it; "
            f"for the chance that the Borda count errs, write {BORDA_ERROR}"
        )
    return conjecture
