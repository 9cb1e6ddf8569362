"""Terms without variables: their approximate values, their signs, and simple rationals near them."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import lru_cache

from proofs_check.kernel.enclosure import Values, boxes_needed
from proofs_check.kernel.numbers.intervals import NoEnclosure
from proofs_check.kernel.polynomials import Poly
from proofs_check.kernel.signs import POSITIVE
from proofs_check.prover.context.facts import Fact, by_rule


@lru_cache(maxsize=4096)
def estimate(p: Poly) -> Fraction | None:
    """A rational just above the value."""
    try:
        return Values({}, 256).of(p).high.fraction()
    except NoEnclosure:
        return None


@lru_cache(maxsize=4096)
def positive_constant(p: Poly) -> Fact | None:
    for bits in (64, 256, 2048):
        try:
            value = Values({}, bits).of(p)
        except NoEnclosure:
            continue
        if value.high.sign <= 0:
            break
        if boxes_needed(p, {}, [], bits, 1):
            return by_rule(p, POSITIVE, [], "enclose", p, [], [], bits)
    return None


def simplest_within(low: Fraction, high: Fraction) -> Fraction:
    """The rational of least denominator in a closed interval, nearest to zero if there are several."""
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest_within(-high, -low)
    if math.ceil(low) <= high:
        return Fraction(math.ceil(low))
    whole = math.floor(low)
    return whole + 1 / simplest_within(1 / (high - whole), 1 / (low - whole))


def just_below(value: Fraction) -> Fraction:
    """A simple rational that is less by about a millionth part."""
    return simplest_within(value - abs(value) / 10**6, value - abs(value) / 10**9)


def near(value: float, tolerance: float) -> Fraction:
    """The simplest rational within a tolerance, which is relative for values above 1."""
    width = Fraction(tolerance * max(abs(value), 1))
    return simplest_within(Fraction(value) - width, Fraction(value) + width)
