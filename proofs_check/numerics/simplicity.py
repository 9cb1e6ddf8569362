"""The one order that says which witness is simpler, and the rationals in that order.

A witness is simpler if it has fewer values; then if fewer are irrational; then if the product of their sizes is less;
then by its values from left to right, where a smaller size, a smaller denominator and a plus sign come first.

The size of p/q is (|p| + 1)(q + 1). Past a million, an integer counts by its significant digits before its zeros, so
that 10^40 is simpler than 1234567.
"""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from proofs_check.expressions.building import fold
from proofs_check.kernel.terms import Num, Term, subterms

_MILLION = 10**6


def _weight(n: int) -> int:
    if n <= _MILLION:
        return n + 1
    zeros = 0
    for step in (256, 16, 1):
        while n % 10**step == 0:
            n, zeros = n // 10**step, zeros + step
    return _MILLION + 10_000 * n + zeros


def size(value: Fraction) -> int:
    return _weight(abs(value.numerator)) * _weight(value.denominator)


def rank(value: Fraction) -> tuple[int, int, bool]:
    return size(value), value.denominator, value < 0


class Rank(NamedTuple):
    values: int
    irrational: int
    size: int
    ranks: list[tuple[int, int, bool]]


def witness_rank(values: Iterable[Term]) -> Rank:
    ranks, irrational = [], 0
    for value in map(fold, values):
        if isinstance(value, Num):
            ranks.append(rank(value.value))
        else:
            irrational += 1
            ranks.append((math.prod(size(t.value) if isinstance(t, Num) else 2 for t in subterms(value)), 1, False))
    return Rank(len(ranks), irrational, math.prod(first for first, _, _ in ranks), ranks)


def simplest_between(low: Fraction | None, high: Fraction | None) -> Fraction:
    """The rational of least numerator and denominator strictly between the ends. None is no end."""
    if high is not None and high <= 0:
        return -simplest_between(-high, None if low is None else -low)
    if low is None or low < 0:
        return Fraction(0)
    a, b, (c, d) = low.numerator, low.denominator, (1, 0) if high is None else high.as_integer_ratio()
    p, q, p_before, q_before = 1, 0, 0, 1
    while ((n := a // b) + 1) * d >= c:
        p, q, p_before, q_before = n * p + p_before, n * q + q_before, p, q
        a, b, c, d = d, c - n * d, b, a - n * b
    return Fraction((n + 1) * p + p_before, (n + 1) * q + q_before)


def rationals_between(low: Fraction | None, high: Fraction | None, whole: bool) -> Iterator[Fraction]:
    """The rationals, or the integers, strictly between the ends, with the simplest first."""
    queue: list[tuple[tuple[int, int, bool], Fraction, Fraction | None, Fraction | None]] = []

    def push(a: Fraction | None, b: Fraction | None) -> None:
        if (a is None or b is None or a < b) and ((x := simplest_between(a, b)).denominator == 1 or not whole):
            heapq.heappush(queue, (((abs(x.numerator) + 1) * (x.denominator + 1), x.denominator, x < 0), x, a, b))

    push(low, high)
    while queue:
        _, x, a, b = heapq.heappop(queue)
        yield x
        push(a, x)
        push(x, b)


def rounded_together(values: Sequence[Fraction]) -> list[tuple[Fraction, ...]]:
    """The values, and their multiples in which one of them is 1, rounded more and less coarsely. The simplest first."""
    sizes = sorted({abs(x) for x in values if x}) or [Fraction(1)]
    rows = {tuple(-x for x in values)}
    for unit in {Fraction(1), *sizes[:2], sizes[-1]}:
        scaled = [x / unit for x in values]
        rows.add(tuple(scaled))
        for margin in (Fraction(1, 10**digits) for digits in (1, 2, 3, 5, 8)):
            rows.add(tuple(x and simplest_between(x - abs(x) * margin, x + abs(x) * margin) for x in scaled))
    return sorted(rows, key=lambda row: (math.prod(map(size, row)), list(map(rank, row))))


def convergents(value: Fraction) -> Iterator[tuple[int, int]]:
    """The numerators and denominators of the continued fraction's convergents."""
    a, b = value.as_integer_ratio()
    p, q, p_before, q_before = 1, 0, 0, 1
    while b:
        n, (a, b) = a // b, (b, a % b)
        p, q, p_before, q_before = n * p + p_before, n * q + q_before, p, q
        yield p, q


def _thinned(count: int) -> list[int]:
    """Some of 1..count, dense near both ends. Trying them again after each success amounts to bisection."""
    shifts = {*range(min(count.bit_length(), 24)), *range(0, count.bit_length(), count.bit_length() // 12 + 1)}
    return sorted({n for s in shifts for n in (1 << s, count >> s, count - (count >> s), count - (1 << s)) if n > 0})


def simpler(value: Fraction, whole: bool) -> list[Fraction]:
    """Simpler numbers on the way to `value`, the simplest first: its continued fraction cut short, and roundings."""
    if value < 0:
        return sorted([-value, *(-x for x in simpler(-value, whole))], key=rank)
    found = {Fraction(0), Fraction(1)}
    ancestors = [(0, 1), (1, 0), *itertools.islice(convergents(value), 400)]
    for i in _thinned(len(ancestors) - 2):
        (p0, q0), (p1, q1), (p2, q2) = ancestors[i - 1 : i + 2]
        run = (q2 - q0) // q1 if q1 else p2
        steps = _thinned(run) if max(p1, q1) < _MILLION else [run]
        found.update(
            Fraction(p0 + t * p1, q0 + t * q1) for t in steps if t == run or p0 + t * p1 < 10**15 > q0 + t * q1
        )
    if value:
        place = math.floor(math.log10(value.numerator) - math.log10(value.denominator))
        found.update(Fraction(10) ** (j if place > 0 else -j) for j in _thinned(abs(place) + 1))
        for digits in _thinned(math.ceil(max(value.numerator, value.denominator).bit_length() / 3)):
            unit = Fraction(10) ** (place + 1 - digits)
            found.update((value // unit * unit, (value // unit + 1) * unit))
    limit = rank(value)
    ranked = ((rank(x), x) for x in found if x.denominator == 1 or not whole)
    return [x for key, x in sorted(ranked) if key < limit]
