"""What is known of a number: the set of signs that it may have, as bits. The empty set is a contradiction."""

from __future__ import annotations

from typing import TypeAlias

from proofs_check.kernel.polynomials import Rational

Sign: TypeAlias = int

NEVER, NEGATIVE, NULL, NONPOSITIVE, POSITIVE, NONZERO, NONNEGATIVE, ANY = range(8)
RELATION = {"<": NEGATIVE, "==": NULL, "<=": NONPOSITIVE, ">": POSITIVE, "!=": NONZERO, ">=": NONNEGATIVE, "any": ANY}
SYMBOL = {sign: symbol for symbol, sign in RELATION.items()}


def sign_of(number: Rational) -> Sign:
    return POSITIVE if number > 0 else NEGATIVE if number < 0 else NULL


def within(sign: Sign, allowed: Sign) -> bool:
    return not sign & ~allowed


def flip(sign: Sign) -> Sign:
    return sign & NULL | (POSITIVE if sign & NEGATIVE else 0) | (NEGATIVE if sign & POSITIVE else 0)


def sign_product(a: Sign, b: Sign) -> Sign:
    return (b if a & POSITIVE else 0) | (flip(b) if a & NEGATIVE else 0) | (NULL if a & NULL and b else 0)


def sign_sum(a: Sign, b: Sign) -> Sign:
    if not (a and b):
        return NEVER
    cancel = a & b & NULL or a & flip(b) & NONZERO
    return (a | b) & NONZERO | (NULL if cancel else 0)


def sign_power(a: Sign, exponent: Rational) -> Sign:
    """The sign of a power that has a value."""
    if exponent == 0:
        return POSITIVE
    if exponent.denominator > 1:
        a &= NONNEGATIVE
    elif exponent.numerator % 2 == 0:
        a = a & NULL | (POSITIVE if a & NONZERO else 0)
    return a if exponent > 0 else a & NONZERO
