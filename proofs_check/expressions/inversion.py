"""Solving an equation for one variable, by undoing the operations around it and by the quadratic formula."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import TypeAlias

from proofs_check.expressions.building import (
    ONE,
    TWO,
    ZERO,
    add,
    apply,
    div,
    fold,
    mul,
    neg,
    number,
    power,
    sub,
    written,
)
from proofs_check.expressions.statements import rewrite
from proofs_check.kernel.analysis.ring import has
from proofs_check.kernel.functions import FUNCTIONS
from proofs_check.kernel.functions.record import applied
from proofs_check.kernel.terms import Compare, Num, Op, Term, Var, substitute, subterms

_MINUS = number(-1)
_Polynomial: TypeAlias = list[Term]


@dataclass(frozen=True, slots=True)
class Root:
    """A value of the variable at which the sides meet, as long as no term in `needs` is negative.

    As the variable rises through it, left - right moves with the sign of the product of `slope`.
    """

    value: Term
    slope: tuple[Term, ...] = ()
    needs: tuple[Term, ...] = ()


def isolate(left: Term, right: Term, name: str) -> list[Root]:
    if not has(right, name):
        roots = _peel(left, Root(right), name) if has(left, name) else iter(())
    elif not has(left, name):
        roots = _peel(right, Root(left, (_MINUS,)), name)
    else:
        roots = _peel(Op("-", (left, right)), Root(ZERO), name)
    return [
        Root(root.value, tuple(substitute(factor, {name: root.value}) for factor in root.slope), root.needs)
        for root in roots
    ]


def principal_root(left: Term, right: Term, name: str) -> Term | None:
    """One solution, as a person would write it, for a variable that occurs once. A base counts as positive."""
    if sum(part == Var(name) for side in (left, right) for part in subterms(side)) != 1:
        return None
    roots = isolate(left, right, name)
    return written(rewrite(roots[0].value, _positive_branch)) if roots else None


def _positive_branch(term: Term) -> Term:
    match term:
        case Op("if", (Compare((y, _), ("<",)), Op("neg", (Op("^", (negated, _)),)), root)) if negated == neg(y):
            return root
    return term


def _peel(term: Term, goal: Root, name: str) -> Iterator[Root]:
    if isinstance(term, Var):
        yield goal
    elif isinstance(term, Op):
        inside = [i for i, arg in enumerate(term.args) if has(arg, name)]
        if len(inside) == 1:
            steps = [(term.args[inside[0]], root) for root in _undo(term, inside[0], goal.value)]
        else:
            steps = _solve_rational(term, goal.value, name)
        for inner, root in steps:
            yield from _peel(inner, Root(root.value, goal.slope + root.slope, goal.needs + root.needs), name)


def _undo(term: Op, position: int, y: Term) -> list[Root]:
    """The values of one argument that make the term equal to y."""
    other = term.args[1 - position] if len(term.args) == 2 else ZERO
    match term.name, position:
        case "neg", _:
            return [Root(neg(y), (_MINUS,))]
        case "+", _:
            return [Root(sub(y, other))]
        case "-", _:
            return [Root(sub(other, y), (_MINUS,)) if position else Root(add(y, other))]
        case "*", _:
            return [Root(ZERO if y == ZERO else div(y, other), (other,))]
        case "/", _:
            return [Root(div(other, y), (_MINUS, other)) if position else Root(mul(y, other), (other,))]
        case "^", 0:
            return _undo_power(other, y)
        case "^", 1:
            return [Root(div(apply("ln", y), apply("ln", other)), (apply("ln", other),))]
        case "min" | "max", _ if len(term.args) == 2:
            return [Root(y, (), (sub(other, y) if term.name == "min" else sub(y, other),))]
        case "floor" | "ceil", _:  # The two ends of the step, of which the search may take either.
            return [Root(y), Root(add(y, ONE) if term.name == "floor" else sub(y, ONE))]
    record = FUNCTIONS.get(term.name)
    if not (record and record.inverse):
        return []
    x = fold(applied(record.inverse, y)) if y == ZERO else applied(record.inverse, y)  # 2^400 stays as it is.
    needs = (y,) if record.sign == ">=" else ()
    return [Root(x, (), needs), Root(neg(x), (_MINUS,), needs)][: 2 if record.parity == 1 else 1]


def _undo_power(exponent: Term, y: Term) -> list[Root]:
    x = ZERO if y == ZERO else power(y, div(ONE, exponent))
    if not (isinstance(exponent, Num) and exponent.value.denominator == 1):
        return [Root(x, (exponent,), (y,))]
    if exponent.value % 2 == 0:
        return [Root(x, (exponent,), (y,)), Root(neg(x), (neg(exponent),), (y,))]
    return [Root(apply("if", Compare((y, ZERO), ("<",)), neg(power(neg(y), div(ONE, exponent))), x), (exponent,))]


def _solve_rational(term: Op, y: Term, name: str) -> list[tuple[Term, Root]]:
    """Solve for the one part that holds the variable, if the term is a rational function of it of low degree."""
    if y == ZERO and term.name in ("*", "/"):
        a, b = term.args
        return [(a, Root(ZERO, (b,))), (b, Root(ZERO, (a,)))][: 2 if term.name == "*" else 1]
    parts, variable = list(dict.fromkeys(_parts(term, name))), Var(name)
    if set(parts) == {variable, apply("sqrt", variable)}:
        parts = [apply("sqrt", variable)]
    if len(parts) != 1 or parts[0] is term or not (quotient := _quotient(term, parts[0], name)):
        return []
    (part,), (top, bottom) = parts, quotient
    coefficients = _plus(top, _times([neg(y)], bottom))
    while coefficients and coefficients[-1] == ZERO:
        coefficients.pop()
    divisor: Term = ZERO
    for coefficient in reversed(bottom):
        divisor = add(mul(divisor, part), coefficient)
    if len(coefficients) > 3 and all(c == ZERO for c in coefficients[1::2]):
        part, coefficients = power(part, TWO), coefficients[::2]
    match coefficients:
        case [c, b]:
            return [(part, Root(div(neg(c), b), (b, divisor)))]
        case [c, b, a]:
            width = apply("sqrt", sub(mul(b, b), mul(mul(number(4), a), c)))
            return [
                (part, Root(div(sub(width, b), mul(TWO, a)), (divisor,))),
                (part, Root(div(sub(neg(b), width), mul(TWO, a)), (_MINUS, divisor))),
            ]
    return []


def _is_arithmetic(term: Op) -> bool:
    if term.name == "^":
        return isinstance(term.args[1], Num) and term.args[1].value in (2, 3, 4)
    return term.name in ("+", "-", "*", "/", "neg")


def _parts(term: Term, name: str) -> Iterator[Term]:
    if isinstance(term, Op) and _is_arithmetic(term):
        for arg in term.args:
            yield from _parts(arg, name)
    elif has(term, name):
        yield term


def _quotient(term: Term, part: Term, name: str) -> tuple[_Polynomial, _Polynomial] | None:
    """The coefficients of a numerator and a denominator, as polynomials in `part`."""
    if not has(term, name):
        return [term], [ONE]
    if not (isinstance(term, Op) and _is_arithmetic(term)):
        return [ZERO, ONE] if term == part else [ZERO, ZERO, ONE], [ONE]
    quotients = [quotient for arg in term.args if (quotient := _quotient(arg, part, name))]
    if len(quotients) < len(term.args):
        return None
    (p, q), (r, s) = quotients[0], quotients[-1]
    match term:
        case Op("neg", _):
            p = [neg(c) for c in p]
        case Op("^", (_, Num(n))):
            base = p, q
            for _ in range(int(n) - 1):
                p, q = _times(p, base[0]), _times(q, base[1])
        case Op("+" | "-", _):
            r = [neg(c) for c in r] if term.name == "-" else r
            p, q = (_plus(p, r), q) if q == s else (_plus(_times(p, s), _times(r, q)), _times(q, s))
        case _:
            p, q = (_times(p, r), _times(q, s)) if term.name == "*" else (_times(p, s), _times(q, r))
    return (p, q) if max(len(p), len(q)) <= 5 else None


def _plus(p: _Polynomial, q: _Polynomial) -> _Polynomial:
    return [add(a, b) for a, b in zip_longest(p, q, fillvalue=ZERO)]


def _times(p: _Polynomial, q: _Polynomial) -> _Polynomial:
    product: _Polynomial = [ZERO] * (len(p) + len(q) - 1)
    for i, a in enumerate(p):
        for j, b in enumerate(q):
            product[i + j] = add(product[i + j], mul(a, b))
    return product
