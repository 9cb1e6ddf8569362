"""Enclosures of series, from which the records of special functions build theirs."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import comb, perm

from proofs_check.kernel.numbers import intervals as iv
from proofs_check.kernel.numbers.intervals import End, Interval, NoEnclosure

GUARD_BITS = 24  # beyond those asked for, to absorb the rounding of a few thousand terms
_MOST_TERMS = 40  # of Stirling's series
_FURTHEST_SHIFT = 256  # With it, those terms give some 400 bits.


def at_ends(function: Callable[[End, int], Interval], x: Interval, bits: int) -> Interval:
    """The hull of a function's values at the two ends, which encloses it if it is monotone between them."""
    first, last = function(x.low, bits), function(x.high, bits)
    return Interval(min(first.low, last.low), max(first.high, last.high))


def power_series(z: Interval, ratio: Callable[[int], tuple[int, int]], bits: int) -> Interval:
    """t_0 + t_1 + ... for z >= 0, where t_0 = 1 and t_(j+1) = t_j·z·p/q with (p, q) = ratio(j) and q > 0.

    Once |z·p/q| is at most 3/4, it must stay so. The tail is then at most four times its first term.
    """
    work = bits + GUARD_BITS
    z_low, z_high = iv.scaled(z.low, work, False), iv.scaled(z.high, work, True)
    small = large = 1 << work  # bounds on the size of a term
    low, high, sign, j = 0, 0, 1, 0
    while True:
        p, q = ratio(j)
        if large <= 8 and 4 * z_high * abs(p) <= 3 * q << work:
            return iv.between(Fraction(low - 4 * large, 1 << work), Fraction(high + 4 * large, 1 << work), bits)
        low, high = (low + small, high + large) if sign > 0 else (low - large, high - small)
        small, large = (small * z_low * abs(p) >> work) // q, -((-large * z_high * abs(p) >> work) // q)
        sign, j = sign if p > 0 else -sign, j + 1


def ln_gamma(x: Interval, order: int, bits: int) -> Interval:
    """ln Γ(x), or its first or second derivative, for x > 0. It is narrow only if x is.

    The recurrence moves x up to where Stirling's series works. For real x, the error of that series and of its
    derivatives is at most the first term left out.
    """
    if x.low.sign <= 0:
        raise NoEnclosure("the argument of Γ may not be positive")
    one, far = iv.point(1, bits), iv.point(min(bits // 3, _FURTHEST_SHIFT), bits).low
    passed = iv.point(0, bits) if order else one
    while x.low < far:
        passed = iv.add(passed, iv.power(x, -order, bits), bits) if order else iv.mul(passed, x, bits)
        x = iv.add(x, one, bits)
    inverse, half = iv.inverse(x, bits), iv.point(Fraction(1, 2), bits)
    square = iv.power(inverse, 2, bits)
    if order == 0:
        root = iv.root(iv.mul(iv.pi(bits), iv.point(2, bits), bits), 2, bits)
        parts = [iv.mul(iv.add(x, iv.neg(half), bits), iv.ln(x, bits), bits), iv.neg(x)]
        parts.append(iv.ln(iv.mul(root, iv.inverse(passed, bits), bits), bits))
    elif order == 1:
        parts = [iv.ln(x, bits), iv.neg(iv.mul(half, inverse, bits)), iv.neg(passed)]
    else:
        parts = [inverse, iv.mul(half, square, bits), passed]
    power = iv.power(inverse, order + 1, bits)
    for j in range(1, _MOST_TERMS + 1):
        c = _bernoulli(2 * j) / (2 * j * (2 * j - 1)) * (-1) ** order * perm(2 * j + order - 2, order)
        term, power = iv.mul(iv.point(c, bits), power, bits), iv.mul(power, square, bits)
        size = max(term.high, -term.low)
        if j == _MOST_TERMS or size.magnitude < -bits:
            break
        parts.append(term)
    result = Interval(-size, size)
    for part in reversed(parts):
        result = iv.add(result, part, bits)
    return result


@cache
def _bernoulli(m: int) -> Fraction:
    return -sum((comb(m + 1, j) * _bernoulli(j) for j in range(m)), Fraction(0)) / (m + 1) if m else Fraction(1)
