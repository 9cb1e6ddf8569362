"""Integers n that bring some g(n) very near to an integer, which sampling would never meet.

Where g(n) approaches a line a·n + b, they come from the continued fraction of a. This finds the near-equal powers of 2
and 3, the solutions of Pell's equations, and the first n at which two roundings part.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

from flint import arb, ctx

from proofs_check.numerics import balls
from proofs_check.numerics.balls import Function, Values
from proofs_check.numerics.simplicity import convergents

_FAR, _LARGEST = 2**400, 10**45


def near_integer_inputs(function: Function, values: Values, name: str, offsets: Sequence[Fraction]) -> list[int]:
    """Values of the variable at which the function is near to an integer plus one of the offsets."""
    if not (line := _asymptote(function, values, name)):
        return []
    return sorted({n for offset in offsets for n in _inputs(line[0], line[1] - offset) if n > 0})


def period(function: Function, values: Values, name: str) -> int:
    """The step in the variable after which the function's fractional part repeats, or 1 if there is no short one."""
    slope = line[0] if (line := _asymptote(function, values, name)) else Fraction(0)
    short = slope.limit_denominator(1000)
    return short.denominator if abs(slope - short) * _LARGEST < 1 else 1


def _asymptote(function: Function, values: Values, name: str) -> tuple[Fraction, Fraction] | None:
    ctx.prec = 2048
    here, there = (balls.fraction(function({**values, name: arb(n)})) for n in (_FAR, 2 * _FAR))
    if here is None or there is None or not Fraction(1, _LARGEST) < abs(slope := (there - here) / _FAR) < _LARGEST:
        return None
    return slope, here - slope * _FAR


def _inputs(slope: Fraction, intercept: Fraction) -> Iterator[int]:
    pairs = list(itertools.takewhile(lambda pair: pair[1] < _LARGEST, convergents(slope)))
    n, miss = 0, intercept - round(intercept)
    for (_, before), (p, q) in itertools.pairwise([(1, 0), *pairs]):
        yield from (q, 2 * q, 3 * q, q + before, q - before)
        if abs(error := q * slope - p) * _LARGEST**2 > 1 and abs(miss) * _LARGEST > 1:
            times = round(-miss / error)
            n, miss = n + times * q, miss + times * error
            yield from (n, n + q, n - q, n + before, n - before, n + 2 * q)
