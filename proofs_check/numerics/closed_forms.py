"""Guessing a closed form from a number's first digits, by lattice reduction. A guess is only a point to try."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from flint import arb, fmpz_mat

from proofs_check.expressions.building import ONE, TWO, ZERO, add, apply, div, mul, neg, number, power
from proofs_check.kernel.terms import Op, Term
from proofs_check.numerics import balls
from proofs_check.numerics.balls import Ball
from proofs_check.numerics.effort import Meter

_E, _PI = Op("e"), Op("pi")
_LN2, _LN3, _LN5 = (apply("ln", number(p)) for p in (2, 3, 5))
_BASES: tuple[tuple[Term, ...], ...] = (
    (ONE,),
    (_LN2,),
    (ONE, _E),
    (ONE, _PI),
    (ONE, _LN2, _LN3),
    (ONE, _LN2, _LN3, _LN5),
)


def closed_forms(x: Ball, bits: int, known: Sequence[Term], meter: Meter) -> list[Term]:
    """Short terms that agree with x to about `bits` bits, the shortest first. They may use the `known` constants."""
    if x < 0:
        return [neg(term) for term in closed_forms(-x, bits, known, meter)]
    if not 1e-6 < float(x) < 1e6:
        return []
    views: list[tuple[Ball, Callable[[Term], Term]]] = [
        (x, lambda t: t),
        (1 / x, lambda t: div(ONE, t)),
        (x * x, lambda t: apply("sqrt", t)),
        (x**3, lambda t: power(t, number(Fraction(1, 3)))),
        (x.log(), lambda t: apply("exp", t)),
        *([(x.exp(), lambda t: apply("ln", t))] if x < 8 else []),
    ]
    bases = [*_BASES, *((ONE, constant) for constant in known[:4])]
    valued = [[balls.compile_term(term, meter)({}) for term in basis] for basis in bases]
    guesses: list[tuple[float, Term]] = []
    for y, undo in views:
        meter.spend(200 * len(bases))
        for basis, values in zip(bases, valued, strict=True):
            for length, (first, *rest) in _relation([y, *values], bits):
                total: Term = ZERO
                for c, term in zip(rest, basis, strict=True):
                    total = add(total, mul(number(Fraction(-c, first)), term))
                guesses.append((length, undo(total)))
        for length, (a, b, c) in _relation([y * y, y, arb(1)], bits):
            if b * b >= 4 * a * c:
                width, side = apply("sqrt", number(b * b - 4 * a * c)), 2 * a * y + b > 0
                guesses.append(
                    (length + 1, undo(div(add(number(-b), width if side else neg(width)), mul(TWO, number(a)))))
                )
    return list(dict.fromkeys(term for _, term in sorted(guesses, key=lambda guess: guess[0])))[:3]


def _relation(numbers: Sequence[Ball], bits: int) -> Iterator[tuple[float, list[int]]]:
    """Integers that combine the numbers to nearly zero, if they are much shorter than chance would have them."""
    scaled = [balls.fraction(x * 2**bits / max(1.0, abs(float(numbers[0])))) for x in numbers]
    rows = [[*(int(i == j) for j in range(len(numbers))), round(x or 0)] for i, x in enumerate(scaled)]
    *relation, error = map(int, fmpz_mat(rows).lll().tolist()[0])
    length = sum(math.log2(abs(c) + 1) for c in relation) + math.log2(abs(error) + 1) + len(numbers)
    if relation[0] and length < 0.72 * bits:
        yield length, relation if relation[0] > 0 else [-c for c in relation]
