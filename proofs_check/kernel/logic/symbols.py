"""The atoms of the normal form, and the ring operations on polynomials over them.

Every atom has a value everywhere: 1/0 counts as 0, say. A term's polynomial has the term's value wherever the term has
one. A factor such as 1/t that came out of an empty sum, or out of the unused branch of an `if`, is harmless because
its cofactor is 0. That 0 is a polynomial in indicators and functionals, so these must never cancel: they take a
negative or fractional exponent only inside a `base`.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import cast

from proofs_check.kernel.polynomials import (
    MAX_TEXT,
    ONE,
    ZERO,
    Atom,
    Monomial,
    Poly,
    Rational,
    Rejected,
    constant,
    lift,
    tidy,
    total,
)

MAX_EXPANDED = 400  # A power that would have more terms than this is kept whole.


class Symbol(Atom):
    """`kind` is var, call, entry, op, base, exp, positive, zero, expect, linear or bind.

    The last three bind their first argument in the others, but for the conditions of an `expect`. `sort` is a sort
    of the vocabulary or "integer"; a statement is its indicator. `height` is how deeply variables' binders nest.
    """

    sort: str
    height: int


@lru_cache(maxsize=1 << 16)
def symbol(kind: str, name: str, args: tuple[Poly, ...] = (), sort: str = "number") -> Poly:
    made = Symbol(f"[{kind} {name!r} {sort}({','.join(arg.text for arg in args)})]")
    if len(made) > MAX_TEXT:
        raise Rejected("a term is too large")
    made.kind, made.name, made.args, made.sort, made.body = kind, name, args, sort, None
    made.height = max((a.height for arg in args for a in symbols(arg)), default=0) + (kind in ("linear", "bind"))
    made.variables = frozenset([made] if kind == "var" and not args else []).union(*(arg.variables for arg in args))
    if kind in ("expect", "linear", "bind"):
        made.variables -= args[0].variables
    if kind == "expect":
        made.variables = made.variables.union(*(arg.variables for arg in args[2:]))
    return Poly([(((made, 1),), 1)])


def symbols(p: Poly) -> tuple[Symbol, ...]:
    return cast("tuple[Symbol, ...]", p.atoms)


def sort_of(factor: Atom) -> str:
    return cast("Symbol", factor).sort


#: The last argument of every random name.
OMEGA = symbol("var", "#outcome")


def is_random(p: Poly) -> bool:
    return OMEGA.atoms[0] in p.variables


def is_whole(p: Poly) -> bool:
    whole = ("integer", "statement")
    return all(type(c) is int and all(sort_of(a) in whole and type(e) is int and e > 0 for a, e in m) for m, c in p)


def linear_part(monomial: Monomial) -> Monomial:
    """The vector or matrix in a monomial, of which there is at most one."""
    return tuple(item for item in monomial if sort_of(item[0]) in ("vector", "matrix"))


def _is_small(p: Poly, exponent: Rational) -> bool:
    if type(exponent) is not int or not 0 <= exponent <= MAX_EXPANDED:
        return False
    return len(p) < 2 or comb(len(p) + exponent - 1, exponent) <= MAX_EXPANDED


def _is_reducible(factor: Atom, exponent: Rational) -> bool:
    if factor.kind == "base":
        return _is_small(factor.args[0], exponent)
    return exponent != 1 and sort_of(factor) == "statement"


def _reduced(p: Poly) -> Poly:
    """An indicator is its own square, and a natural power of a `base` is multiplied out."""
    if not any(_is_reducible(*item) for m, _ in p for item in m):
        return p
    parts = []
    for monomial, c in p:
        rest = Poly([(tuple(item for item in monomial if not _is_reducible(*item)), c)])
        others = (power(a.args[0], e) if a.kind == "base" else lift(a) for a, e in monomial if _is_reducible(a, e))
        parts.append(times([rest, *others]))
    return total(parts)


def times(parts: Iterable[Poly]) -> Poly:
    """Of commuting factors."""
    result = ONE
    for part in parts:
        result = part if result is ONE else _reduced(result * part)
    return result


def _can_cancel(factor: Atom) -> bool:
    return factor.kind not in ("expect", "linear", "carrier") and sort_of(factor) != "statement"


def _base(p: Poly, exponent: Rational) -> Poly:
    factor = p.only_atom
    return lift(factor if factor and _can_cancel(factor) else symbol("base", "", (p,)).atoms[0], exponent)


def power(p: Poly, exponent: Rational) -> Poly:
    """Of a number."""
    if _is_small(p, exponent := tidy(exponent)):
        return _reduced(p ** int(exponent))
    if p in (ZERO, ONE):
        return p
    if exponent.denominator > 1 or not -MAX_EXPANDED <= exponent <= MAX_EXPANDED:
        return _base(p, exponent)
    scale, rest = (next(iter(p))[1], p) if len(p) == 1 else p.primitive
    factors = [_base(lift(a), e * exponent) for a, e in next(iter(p))[0]] if len(p) == 1 else [_base(rest, exponent)]
    return _reduced(times([constant(scale if exponent > 0 else 1 / Fraction(scale)) ** abs(int(exponent)), *factors]))


def _has_value(factor: Atom, p: Poly) -> bool:
    """Whether an atom that is a monomial of p stands in no other, so that its cofactor cannot be 0."""
    return sum(a == factor for monomial, _ in p for a, _ in monomial) == 1


def exponential(p: Poly) -> Poly:
    parts = []
    for monomial, c in p:
        inner = (unit := Poly([(monomial, 1)])).only_atom
        is_logarithm = inner and (inner.kind, inner.name) == ("op", "ln") and _has_value(inner, p)
        parts.append(power(inner.args[0] if inner and is_logarithm else symbol("exp", "", (unit,)), c))
    return times(parts)


def positive(p: Poly) -> Poly:
    """The indicator of p > 0."""
    if all(a.kind == "exp" for a in p.atoms) and len(signs := {c > 0 for _, c in p}) < 2:
        return ONE if True in signs else ZERO
    scale, key = p.primitive
    return symbol("positive", "", (key if scale > 0 else -key,), "statement")


def zero(p: Poly) -> Poly:
    """The indicator of p = 0."""
    return constant(int(not p)) if p.number is not None else symbol("zero", "", (p.primitive[1],), "statement")


def renamed(p: Poly, old: Atom, new: Atom) -> Poly:
    """With another variable in the place of a free one. Nothing in p may bind or mention the new one."""
    if old == new or old not in p.variables:
        return p

    def inside(a: Symbol) -> Poly:
        args = tuple(renamed(arg, old, new) for arg in a.args)
        return lift(new) if a == old else zero(*args) if a.kind == "zero" else symbol(a.kind, a.name, args, a.sort)

    images = {a: inside(a).atoms[0] if old in a.variables else a for a in symbols(p)}
    return total(times([constant(c), *(lift(images[cast("Symbol", a)], e) for a, e in m)]) for m, c in p)
