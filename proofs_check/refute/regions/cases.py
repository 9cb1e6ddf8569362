"""The ways in which a claim can fail, each as a list of comparisons that a witness has to satisfy."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from proofs_check.expressions.building import ONE, ZERO, apply, summands
from proofs_check.expressions.definedness import domain, extends, gives_integers, integer_arguments, value_sign
from proofs_check.expressions.statements import MIRRORED, OPPOSITE
from proofs_check.kernel.terms import Bind, Compare, Num, Op, Term, Var, children, free_variables, substitute

T = TypeVar("T")

_MOST_CASES = 24


@dataclass(frozen=True, slots=True)
class Constraint:
    """`left relation right`, with one of <, <=, == and !=. With a guard, it applies only where the guard is true."""

    left: Term
    relation: str
    right: Term
    guard: Term | None = None


@dataclass(frozen=True, slots=True)
class Case:
    """A witness meets all the constraints and the target. The search keeps to the former and aims at the latter.

    The `domain` constraints say where the others have values, and only steer the search.
    """

    constraints: tuple[Constraint, ...]
    target: Constraint
    domain: tuple[Constraint, ...] = ()


_Options: TypeAlias = list[tuple[Constraint, ...]]
_ALWAYS = Constraint(ZERO, "<", ONE)


def is_index(name: str) -> bool:
    """Whether the variable is the index at which an `all` fails, which is an integer and no part of the witness."""
    return name.startswith("#")


def failures(conclusion: Term, given: Sequence[Term], extra: Sequence[Constraint]) -> list[Case]:
    """The cases in which the conclusion is false."""
    return _cases(_options(conclusion, False), given, extra)


def gaps(conclusion: Term, given: Sequence[Term], extra: Sequence[Constraint], integers: frozenset[str]) -> list[Case]:
    """The cases in which the conclusion has no value, apart from those that signs rule out at a glance."""
    signs = _known_signs(_all_of([_options(hypothesis, True) for hypothesis in given]))
    return _cases(list(dict.fromkeys(_gaps(conclusion, signs, integers))), given, extra)


def _cases(aims: _Options, given: Sequence[Term], extra: Sequence[Constraint]) -> list[Case]:
    cases = []
    regions = _all_of([_options(hypothesis, True) for hypothesis in given])
    for region, aim in _spread(list(itertools.product(regions, aims)), 4 * _MOST_CASES):
        *guards, target = aim or (_ALWAYS,)
        constraints = tuple(dict.fromkeys((*region, *guards, *extra)))
        signs = _known_signs([constraints])
        sides = [side for c in (*region[:40], *guards, target) for side in (c.left, c.right)]
        steering = dict.fromkeys(c for side in sides for c in _domain(side, signs))
        cases.append(Case(constraints, target, (*itertools.islice(steering, 20), *_chained(constraints))))
    return cases


def _spread(items: list[T], most: int) -> list[T]:
    return items if len(items) <= most else [items[i * (len(items) - 1) // (most - 1)] for i in range(most)]


def _all_of(parts: Sequence[_Options]) -> _Options:
    common = tuple(constraint for options in parts if len(options) == 1 for constraint in options[0])
    combined: _Options = [()]
    for options in parts:
        if len(options) != 1:
            combined = _spread([a + b for a in combined for b in options], _MOST_CASES - 1)
    return [common + rest for rest in combined]


def _options(statement: Term, wanted: bool) -> _Options:
    """The statement, or its negation, in disjunctive normal form."""
    match statement:
        case Compare((left, right), (relation,)):
            return _comparison(left, relation if wanted else OPPOSITE[relation], right)
        case Compare():
            return _options(Op("and", statement.links()), wanted)
        case Op("not", (inner,)):
            return _options(inner, not wanted)
        case Op("and" | "or" as name, args):
            parts = [_options(arg, wanted) for arg in args]
            return _all_of(parts) if (name == "and") == wanted else [option for part in parts for option in part]
        case Op("if", (test, then, otherwise)):
            return _all_of([_options(test, True), _options(then, wanted)]) + _all_of(
                [_options(test, False), _options(otherwise, wanted)]
            )
        case Bind(kind, _, Op("range", _), body, _) if (kind == "any") == wanted:
            inside, body = _at_an_index(statement, body)
            return _all_of([inside, _options(body, wanted)])
    return [(Constraint(ZERO, "<", statement) if wanted else Constraint(statement, "<", ONE),)]


def _at_an_index(binder: Bind, body: Term) -> tuple[_Options, Term]:
    index, (low, high) = {binder.variable: Var("#" + binder.variable)}, children(binder.domain)
    inside = [Compare((low, index[binder.variable], high), ("<=", "<="))]
    conditions = [*inside, substitute(binder.condition, index)] if binder.condition else inside
    return _options(Op("and", tuple(conditions)), True), substitute(body, index)


def _comparison(left: Term, relation: str, right: Term) -> _Options:
    if relation in (">", ">="):
        left, relation, right = right, relation.replace(">", "<"), left
    if relation in ("<", "<="):
        if isinstance(left, Op) and left.name == "max" and len(left.args) < 5 and isinstance(right, Var | Num):
            return _all_of([_comparison(arg, relation, right) for arg in left.args])
        if isinstance(right, Op) and right.name == "min" and len(right.args) < 5 and isinstance(left, Var | Num):
            return _all_of([_comparison(left, relation, arg) for arg in right.args])
    return [(Constraint(left, relation, right),)]


def _chained(constraints: Sequence[Constraint]) -> list[Constraint]:
    """From a <= x and x <= b follows a <= b, which bounds a and b if their values are chosen before that of x."""
    found = [c for c in constraints if c.relation in ("<", "<=") and not c.guard]
    known = len(found)
    if known > 40:
        return []
    for name in free_variables(*(side for c in found for side in (c.left, c.right) if isinstance(side, Var))):
        below, above = [c for c in found if c.right == Var(name)], [c for c in found if c.left == Var(name)]
        for a, b in itertools.product(below, above):
            link = Constraint(a.left, "<" if "<" in (a.relation, b.relation) else "<=", b.right)
            if free_variables(a.left, b.right) and a.left != b.right and link not in found and len(found) < known + 20:
                found.append(link)
    return found[known:]


def _known_signs(regions: _Options) -> dict[Term, bool]:
    """Terms that the hypotheses make positive (True) or at least zero (False)."""
    signs: dict[Term, bool] = {}
    orders = [c for c in regions[0] if c.relation in ("<", "<=") and not c.guard] if len(regions) == 1 else []
    for c in orders * 3:
        if (below := _sign(c.left, signs)) is not None:
            signs[c.right] = below or c.relation == "<" or signs.get(c.right, False)
        difference = Op("-", (c.right, c.left))
        signs[difference] = c.relation == "<" or signs.get(difference, False)
    return signs


def _sign(term: Term, signs: dict[Term, bool]) -> bool | None:
    """True if the term is plainly positive wherever it has a value, and False if it is plainly at least zero."""
    if isinstance(term, Num):
        return None if term.value < 0 else term.value > 0
    if known := signs.get(term):
        return True
    match term:
        case Op() if value_sign(term) == ">":
            return True
        case Op("+", _) if all(side > 0 for side, _ in summands(term)):
            parts = [_sign(part, signs) for _, part in summands(term)]
            return known if None in parts else any(parts)
        case Op("*" | "/" | "min", args):
            parts = [_sign(arg, signs) for arg in args]
            return known if None in parts else all(parts[:1] if term.name == "/" else parts)
        case Op("sqrt" | "abs", (inner,)):
            return bool(_sign(inner, signs))
        case Op("^", (base, exponent)):
            even = isinstance(exponent, Num) and exponent.value % 2 == 0
            return bool(side) if (side := _sign(base, signs)) is not None or even else known
    return known


def _domain(term: Term, signs: dict[Term, bool]) -> Iterator[Constraint]:
    if not isinstance(term, Op) or term.name == "if":
        return
    for arg in term.args:
        yield from _domain(arg, signs)
    fractional = term.name == "^" and isinstance(term.args[1], Num) and term.args[1].value.denominator > 1
    for part, relation in _in_doubt([(term.args[0], ">=")] if fractional else domain(term), signs):
        if relation != "!=" and not extends(term):
            yield Constraint(ZERO, MIRRORED[relation], part)


def _in_doubt(conditions: list[tuple[Term, str]], signs: dict[Term, bool]) -> list[tuple[Term, str]]:
    return [(t, r) for t, r in conditions if not (_sign(t, signs) is not None if r == ">=" else _sign(t, signs))]


def _is_integer(term: Term, integers: frozenset[str]) -> bool:
    match term:
        case Num(value):
            return value.denominator == 1
        case Var(name):
            return name in integers or is_index(name)
        case Op("+" | "-" | "*" | "neg" | "abs" | "min" | "max", args):
            return all(_is_integer(arg, integers) for arg in args)
    return gives_integers(term)


def _gaps(term: Term, signs: dict[Term, bool], integers: frozenset[str]) -> Iterator[tuple[Constraint, ...]]:
    """Conditions under which the term, or a part of it that no guard protects, has no value."""

    def under(guard: _Options, part: Term) -> _Options:
        return [option + gap for gap in _gaps(part, signs, integers) for option in guard]

    def fractional(part: Term) -> _Options:
        return [] if _is_integer(part, integers) else [(Constraint(apply("floor", part), "<", part),)]

    match term:
        case Op("and" | "or" as name, args):
            for i, arg in enumerate(args):
                yield from under(_options(Op(name, args[:i][-8:]), name == "and"), arg)
            return
        case Op("if", (test, then, otherwise)):
            yield from under([()], test) + under(_options(test, True), then) + under(_options(test, False), otherwise)
            return
        case Bind(kind, _, Op("range", (low, high)), body, _):
            yield from under([()], term.domain) + under(*_at_an_index(term, body))
            yield from [(Constraint(high, "<", low),)] if kind in ("min", "max") else []
            return
        case Bind():
            return
    for child in children(term):
        yield from _gaps(child, signs, integers)
    yield from ((Constraint(part, OPPOSITE[relation], ZERO),) for part, relation in _in_doubt(domain(term), signs))
    match term:
        case Op("^", (base, exponent)) if not (side := _sign(base, signs)):
            if _sign(exponent, signs) is None:
                yield Constraint(exponent, "<", ZERO), Constraint(base, "==", ZERO)
            if side is None:
                yield from ((*option, Constraint(base, "<", ZERO)) for option in fractional(exponent))
    yield from (option for arg in integer_arguments(term) for option in fractional(arg))
