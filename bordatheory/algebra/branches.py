"""Settles each Max, Min and regime from the facts, and splits into branches where they leave a choice."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product as product_of
from typing import NamedTuple

import sympy
from sympy import And, Eq, Ge, Le, Lt, Not, Or, S

from bordatheory.algebra.facts import Facts, operands, tightened
from bordatheory.algebra.summing import outermost_sums, with_simpler_sums
from bordatheory.algebra.tidying import length, powers_of, product, tidy
from bordatheory.errors import UndefinedError
from bordatheory.limits import Limit
from bordatheory.numerics.compiler import sum_parts
from bordatheory.symbols import beta

_CHOICES = (sympy.Max, sympy.Min, sympy.Abs, sympy.sign, sympy.Piecewise)


class Branch(NamedTuple):
    """A value, and the condition under which it applies."""

    value: sympy.Basic
    when: sympy.Basic


def written_term_by_term(expression: sympy.Basic, repeats: int = 1) -> sympy.Basic:
    """Each sum whose limits are numbers. `repeats` counts the terms of the sums around the expression."""

    def terms(total: sympy.Sum) -> sympy.Expr:
        body, index, first, last = sum_parts(total)
        if any(end.is_integer is False for end in (first, last)):
            raise UndefinedError(f"a sum runs between whole numbers, not from {first} to {last}")
        if not (first.is_Integer and last.is_Integer):
            return sympy.Sum(written_term_by_term(body, repeats), (index, first, last))
        Limit.WRITTEN_TERMS.check(count := repeats * int(last - first + 1))
        # Only `subs` spares an inner sum that has the same index.
        put = body.subs if body.has(sympy.Sum) else body.xreplace
        return sympy.Add(*(written_term_by_term(put({index: S(i)}), count) for i in range(first, last + 1)))

    return expression.xreplace({total: terms(total) for total in outermost_sums(expression)})


def _options(choice: sympy.Expr) -> list[Branch]:
    """Each value with a condition that is enough for it. The first that holds is taken."""
    if isinstance(choice, sympy.Piecewise):
        return [Branch(*branch.args) for branch in choice.args]
    first, *others = choice.args
    if isinstance(choice, sympy.sign):
        return [Branch(S.One, first > 0), Branch(S.NegativeOne, first < 0), Branch(S.Zero, Eq(first, 0))]
    if isinstance(choice, sympy.Abs):
        return [Branch(first, first >= 0), Branch(-first, first <= 0)]
    rest, wins = choice.func(*others), Ge if isinstance(choice, sympy.Max) else Le
    return [
        Branch(first, And(*(wins(first, o) for o in others))),
        Branch(rest, Or(*(wins(o, first) for o in others))),
    ]


def _next_choice(expression: sympy.Basic) -> sympy.Expr | None:
    indices = [index for total in expression.atoms(sympy.Sum) for index in total.variables]
    choices = [
        p
        for p in sympy.postorder_traversal(expression)
        if isinstance(p, _CHOICES) and p.free_symbols.isdisjoint(indices)
    ]
    # A regime comes first, so that the Min within its condition stays one condition.
    return min(choices, key=lambda choice: not isinstance(choice, sympy.Piecewise), default=None)


def _leaves(
    expression: sympy.Basic, facts: Facts, path: tuple[sympy.Basic, ...]
) -> Iterator[tuple[Branch, Facts]]:
    expression = written_term_by_term(expression).xreplace({beta[1]: S.One})
    if fixed := facts.fixed(expression):
        yield from _leaves(expression.xreplace(fixed), facts.with_values(fixed), path)
    elif (choice := _next_choice(expression)) is None:
        if (simpler := with_simpler_sums(expression, facts)) != expression:
            yield from _leaves(simpler, facts, path)
        else:
            yield Branch(expression, And(*path)), facts
    else:
        options = _options(choice)
        if not isinstance(choice, sympy.Piecewise):
            options = [Branch(value, S.true) for value, when in options if facts.implies(when)][:1] or options
        for value, when in options:
            if facts.allows(when):
                step = () if facts.implies(when) else (when,)
                yield from _leaves(expression.xreplace({choice: value}), facts.plus(step), (*path, *step))
                if not step:
                    return
                facts, path = facts.plus([Not(when)]), (*path, Not(when))


def branches(expression: sympy.Expr, facts: Facts) -> list[Branch]:
    """Tidy values under conditions that exclude each other. One value that serves two branches is given once."""
    return merged(
        (Branch(tidy(value, known), when) for (value, when), known in _leaves(expression, facts, ())), facts
    )


def merged(cases: Iterable[Branch], facts: Facts) -> list[Branch]:
    """With plain conditions. A case joins an earlier one whose value is right for it too."""
    found: list[Branch] = []
    for value, when in cases:
        same = (i for i, other in enumerate(found) if _agrees(other.value, value, facts.plus([when])))
        if (index := next(same, None)) is None:
            found.append(Branch(value, when))
        else:
            found[index] = Branch(found[index].value, found[index].when | when)
    return [Branch(value, plain_condition(when, facts)) for value, when in found]


def _agrees(general: sympy.Expr, special: sympy.Expr, facts: Facts) -> bool:
    if general.has(sympy.Order):
        return bool(general == special)
    while general != special and (fixed := facts.fixed(general)):
        general, facts = general.xreplace(fixed), facts.with_values(fixed)
    return bool(
        general == special or (not general.has(S.NaN, S.ComplexInfinity) and tidy(general, facts) == special)
    )


def joined(found: Sequence[Branch]) -> sympy.Expr:
    """The one value, or a Piecewise of several."""
    if len(found) == 1:
        return found[0].value
    return sympy.Piecewise(*map(tuple, found), evaluate=False)


def closed_form(expression: sympy.Expr, facts: Facts) -> sympy.Expr:
    """The expression with each choice settled by the facts, or else split into branches."""
    return joined(branches(expression, facts))


def _balanced(zero: sympy.Expr) -> tuple[sympy.Expr, sympy.Expr]:
    """Two sides without a minus sign, whose difference it is."""
    negative, positive = sympy.sift(
        sympy.Add.make_args(zero), lambda term: term.could_extract_minus_sign(), binary=True
    )
    number, rest = zero.as_independent(*zero.free_symbols, as_Add=True)
    if rest.is_Symbol or (-rest).is_Symbol:
        return (rest, -number) if rest.is_Symbol else (number, -rest)
    return sympy.Add(*positive), -sympy.Add(*negative)


def _reduced(relation: sympy.Rel, facts: Facts) -> sympy.Basic:
    """Without its positive factors, and with log x against 0 as x against 1."""
    powers = powers_of(relation.lhs - relation.rhs, facts)
    for base in list(powers):
        if facts.implies(base > 0):
            del powers[base]
        elif (powers[base].is_odd or not powers[base].is_integer) and (
            powers[base] > 0 or "=" not in relation.rel_op
        ):
            powers[base] = S.One
    sign, rest = product(powers, facts).as_coeff_Mul()
    if isinstance(rest, sympy.log):
        return _reduced(relation.func(sign * (rest.args[0] - 1), 0), facts)
    left, right = _balanced(sign * rest)
    if right == 1 and left.is_Pow and left.exp.is_positive and facts.implies(left.base >= 0):
        return (
            _reduced(relation.func(left.base, 1), facts)
            if left.base.free_symbols
            else relation.func(left.base, 1)
        )
    if left == 1 and right.is_Pow and right.exp.is_positive:
        return _reduced(relation.func(left, right).reversed, facts)
    return relation.func(left, right)


def _settled(side: sympy.Expr, facts: Facts) -> list[Branch]:
    """A Min or Max of plain values is clearer than its two branches."""
    found = branches(side, facts)
    if found[1:] and isinstance(side, sympy.Min | sympy.Max):
        parts = [branches(part, facts) for part in side.args]
        if not any(part[1:] for part in parts):
            return [Branch(side.func(*(part[0].value for part in parts)), S.true)]
    return found


def _without_root(relation: sympy.Rel, facts: Facts) -> Iterator[sympy.Basic]:
    """By squaring, where one term is a root. It takes for granted that the root is defined."""

    def is_root(term: sympy.Expr) -> bool:
        return any(
            f.is_Pow and f.exp.is_Rational and f.exp.q == 2 and f.free_symbols
            for f in sympy.Mul.make_args(term)
        )

    rooted, others = sympy.sift(sympy.Add.make_args(relation.lhs - relation.rhs), is_root, binary=True)
    if len(rooted) == 1 and (sign := facts.sign(rooted[0])) and facts.implies(sign * sympy.Add(*others) <= 0):
        yield _reduced(relation.func(sign * rooted[0] ** 2, sign * sympy.Add(*others) ** 2), facts)


def _plain_relation(relation: sympy.Rel, facts: Facts) -> sympy.Basic:
    if facts.implies(relation) or not facts.allows(relation):
        return S(facts.implies(relation))
    if relation.has(sympy.Mod):
        return relation
    if relation.has(*_CHOICES):
        pairs = product_of(*(_settled(side, facts) for side in relation.args))
        return Or(*(a.when & b.when & relation.func(a.value, b.value) for a, b in pairs))
    if isinstance(relation, sympy.Ne):
        relation = next(
            (
                r
                for r in (Lt(*relation.args), sympy.Gt(*relation.args))
                if r.is_Relational and facts.implies(r.weak)
            ),
            relation,
        )
    if isinstance(relation, Lt | sympy.Gt):
        relation = tightened(relation)
    if isinstance(relation, Le | Ge) and facts.plus([relation]).implies(equal := Eq(*relation.args)):
        relation = equal
    forms = [_reduced(relation, facts), relation.func(*(tidy(side, facts) for side in relation.args))]
    best = min([*forms, *_without_root(relation, facts)], key=length)
    if isinstance(best, Lt | sympy.Gt):
        best = tightened(best)
    return upright(best)


def upright(condition: sympy.Basic) -> sympy.Basic:
    """n ≥ 3, not 3 ≤ n."""
    if not condition.is_Relational:
        return condition
    left, right = ((side.is_Symbol, not side.is_number) for side in condition.args)
    return condition.reversed if left < right else condition


def plain_condition(condition: sympy.Basic, facts: Facts) -> sympy.Basic:
    """A short condition that says the same, given the facts."""
    if condition in (S.true, S.false):
        return condition
    if condition.is_Relational:
        return _plain_relation(condition, facts)
    if facts.implies(condition):
        return S.true
    relations = sorted(condition.atoms(sympy.Rel), key=length)
    for single in (
        *relations,
        *(relation.weak for relation in relations if isinstance(relation, Lt | sympy.Gt)),
    ):
        if facts.implies(sympy.Equivalent(single, condition)):
            return _plain_relation(single, facts)
    condition = condition.to_nnf(simplify=False)
    if not isinstance(condition, And | Or):
        return plain_condition(condition, facts)
    parts = essential(condition.args, facts) if isinstance(condition, And) else _widest(condition, facts)
    return condition.func(*(plain_condition(part, facts) for part in parts))


def _widest(either: Or, facts: Facts) -> list[sympy.Basic]:
    """Fewer and shorter alternatives: each is widened while it stays within the whole."""
    kept: list[sympy.Basic] = []
    for alternative in sorted(either.args, key=lambda part: part.count(Eq)):
        if kept and facts.plus([alternative]).implies(Or(*kept)):
            continue
        parts = sorted(operands(alternative), key=length, reverse=True)
        for index, part in enumerate(parts):
            for wider in (S.true, *([part.weak] if isinstance(part, Lt | sympy.Gt) else [])):
                if facts.plus([*parts[:index], wider, *parts[index + 1 :]]).implies(either):
                    parts[index] = wider
                    break
        kept.append(And(*parts))
    return kept


def essential(conditions: Iterable[sympy.Basic], facts: Facts) -> list[sympy.Basic]:
    """Without those that the facts and the others imply."""
    kept = list(dict.fromkeys(conditions))
    for condition in sorted(kept, key=length, reverse=True):
        if facts.plus(other for other in kept if other != condition).implies(condition):
            kept.remove(condition)
    return kept
