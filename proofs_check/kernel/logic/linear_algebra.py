"""The normal form of operations on vectors and matrices, and where those operations have values.

A product is a word: matrices, which never commute, and perhaps a last vector. An outer product absorbs its neighbours.
A number that several words name, as <x, Ay> and <y, A'x> do, is an atom over the sum of them all, so that renaming a
variable cannot spoil an order. Every law used here holds in every dimension, 0 included.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from proofs_check.kernel.logic.statements import ONE, ZERO, compare, is_infinite, op, whole
from proofs_check.kernel.logic.symbols import linear_part, power, sort_of, symbol, times
from proofs_check.kernel.polynomials import Atom, Poly, Rejected, lift, total
from proofs_check.kernel.terms import Op, Term
from proofs_check.kernel.vocabulary import Sort

Word: TypeAlias = tuple[Atom, ...]

MAX_PRODUCTS = 10_000  # pairs of words in one multiplication
MAX_POWER = 6  # A higher power of a matrix is kept whole.
_TOTAL = "dimension zero_vector inner some_norm zero_matrix identity outer transpose trace determinant"
_TOTAL += " operator_norm frobenius_norm succeq succ"
_IDENTITY = symbol("op", "identity", (), "matrix")


def linear_form(name: str, args: tuple[Poly, ...], sorts: tuple[Sort, ...]) -> Poly | None:
    """The form of an operation, from the forms and sorts of its arguments; None leaves it to the general rules.

    Each monomial of a vector or a matrix has exactly one factor of that sort.
    """
    match name, args:
        case "zero_vector" | "zero_matrix", _:
            return Poly()
        case "*" | "inner" | "outer", (a, b) if "number" not in sorts:
            return _each(_product if name == "*" else _inner if name == "inner" else _outer, a, b)
        case "transpose" | "trace", (a,):
            return _each(_trace if name == "trace" else lambda word: joined(mirrored(word)), a)
        case "inverse", (a,):
            return _inverse(a)
        case "^", (a, n) if sorts[0] == "matrix" and type(n.number) is int and abs(n.number) <= MAX_POWER:
            result = _IDENTITY
            for _ in range(abs(n.number)):
                result = _each(_product, result, a if n.number > 0 else _inverse(a))
            return result
        case "coordinate", (v, i):
            return _each(lambda word: _number("coordinate", word, joined(word), i), v)
        case "norm" | "some_norm" | "operator_norm" | "frobenius_norm", (v, *kind):
            scale, unit = max(v.primitive[0], -v.primitive[0]), v.primitive[1]
            if name == "frobenius_norm":
                square = _each(_trace, _each(lambda a, b: _product(mirrored(a), b), unit, unit))
            elif name == "norm" and kind[0].number == 2:
                square = _each(_inner, unit, unit)
            else:
                both = _either([symbol("op", "up to sign", (p,), sorts[0]) for p in (unit, -unit)])
                return symbol("op", name, (both, *kind)) * scale if v else v
            return power(square, Fraction(1, 2)) * scale
    return None


def letters(factor: Atom) -> Word:
    if factor.kind == "op" and factor.name in ("word", "identity"):
        return tuple(p.atoms[0] for p in factor.args)
    return (factor,)


def joined(word: Word) -> Poly:
    """The form of a word in which nothing cancels."""
    if len(word) < 2:
        return lift(word[0]) if word else _IDENTITY
    return symbol("op", "word", tuple(map(lift, word)), sort_of(word[-1]))


def _is(letter: Atom, name: str) -> bool:
    return (letter.kind, letter.name) == ("op", name)


def _each(function: Callable[..., Poly], *args: Poly) -> Poly:
    """A function of words, extended linearly in each argument."""
    if math.prod(map(len, args)) > MAX_PRODUCTS:
        raise Rejected("a product of vectors or matrices has too many terms")
    parts = []
    for choice in itertools.product(*args):
        scalars = [Poly([(tuple(x for x in m if x not in linear_part(m)), c)]) for m, c in choice]
        parts.append(times([*scalars, function(*(letters(linear_part(m)[0][0]) for m, _ in choice))]))
    return total(parts)


def _ends(outer: Atom) -> list[Word]:
    return [letters(p.atoms[0]) for p in outer.args]


def mirrored(word: Word) -> Word:
    """The transpose of a word of matrices."""

    def flipped(letter: Atom) -> Poly:
        if _is(letter, "inverse"):
            return symbol("op", "inverse", (_each(lambda inner: joined(mirrored(inner)), letter.args[0]),), "matrix")
        if _is(letter, "outer"):
            return symbol("op", "outer", letter.args[::-1], "matrix")
        return letter.args[0] if _is(letter, "transpose") else symbol("op", "transpose", (lift(letter),), "matrix")

    return tuple(flipped(letter).atoms[0] for letter in reversed(word))


def _cancelled(word: Word) -> Word:
    kept: list[Atom] = []
    for x in word:
        if kept and any(_is(a, "inverse") and a.args[0] == lift(b) for a, b in ((kept[-1], x), (x, kept[-1]))):
            kept.pop()
        else:
            kept.append(x)
    return tuple(kept)


@lru_cache(maxsize=1 << 12)
def _product(left: Word, right: Word) -> Poly:
    if right and _is(right[0], "outer"):
        column, row = _ends(right[0])
        return _each(lambda word: _outer(word, row), _product(left, column))
    if left and _is(left[0], "outer"):
        column, row = _ends(left[0])
        if right and sort_of(right[-1]) == "vector":
            return times([_inner(row, right), joined(column)])
        return _outer(column, _cancelled(mirrored(right) + row))
    return joined(_cancelled(left + right))


def _outer(column: Word, row: Word) -> Poly:
    return symbol("op", "outer", (joined(column), joined(row)), "matrix")


def _either(names: Iterable[Poly]) -> Poly:
    return total(set(names))


def _number(name: str, word: Word, *args: Poly) -> Poly:
    """A number that is linear in each letter. One that an empty sum makes 0 is a "carrier", and never cancels."""
    kinds = {(x.args[0].atoms[0] if _is(x, "transpose") else x).kind for x in word}
    return symbol("carrier" if kinds & {"linear", "expect"} else "op", name, args)


@lru_cache(maxsize=1 << 12)
def _inner(left: Word, right: Word) -> Poly:
    middle = _cancelled(mirrored(left[:-1]) + right[:-1])
    paths = ((left[-1], *middle, right[-1]), (right[-1], *mirrored(middle), left[-1]))
    return _number("inner", paths[0], _either(map(joined, paths)))


def _trace(word: Word) -> Poly:
    if word and _is(word[0], "outer"):
        return _inner(*_ends(word[0]))
    turns = [_cancelled(w[i:] + w[:i]) for w in (word, mirrored(word)) for i in range(len(word))]
    if shorter := [turn for turn in turns if len(turn) < len(word)]:
        return _trace(shorter[0])
    return _number("trace", word, _either(map(joined, turns))) if word else symbol("op", "dimension")


def _inverse(a: Poly) -> Poly:
    """Matrices are square, so the factors of an invertible product are invertible."""
    if len(a) == 1 and len(a.atoms) == 1 and not any(_is(x, "outer") for x in letters(a.atoms[0])):
        word: Word = ()
        for x in letters(a.atoms[0]):
            undone = x.args[0] if _is(x, "inverse") else symbol("op", "inverse", (lift(x),), "matrix")
            if undone.only_atom is None or _is(undone.only_atom, "outer"):
                break
            word = (undone.only_atom, *word)
        else:
            return joined(word) * (1 / Fraction(next(iter(a))[1]))
    return symbol("op", "inverse", (a,), "matrix")


def linear_guards(term: Op) -> list[Term] | None:
    """What gives the operation a value once its arguments have values; None if only a law can say so."""
    match term.name, term.args:
        case "norm", (_, p):
            return [] if p == Op("infinity") else None if is_infinite(p) else [compare(p, ">=", ONE)]
        case "coordinate", (_, i):
            return [whole(i), compare(i, ">=", ONE), compare(i, "<=", Op("dimension"))]
        case "inverse", (a,):
            return [compare(op("determinant", a), "!=", ZERO)]
    return [] if term.name in _TOTAL.split() else None
