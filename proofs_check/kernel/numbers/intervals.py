"""Interval arithmetic on integers alone. Every result contains the true value: ends are rounded outwards to `bits`
significant bits, and stay exact while they are small rationals. Exponents are unbounded, so exp(-10^100) is positive.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, total_ordering
from math import gcd, isqrt

#: The most bits in the argument of `exp` and in the exponent of `power`, which cost one squaring each.
MAX_EXPONENT_BITS = 4096


class NoEnclosure(ArithmeticError):
    """The interval is not inside the function's domain, or the value is too large to write down."""


class Overflow(NoEnclosure):
    """The value's exponent is itself too long to work out."""


# Nothing changes an End or an Interval. Frozen ones take three times as long to make.
@total_ordering
@dataclass(slots=True, unsafe_hash=True)
class End:
    """The number top/bottom·2^shift in lowest terms, with `top` odd and `bottom` odd and positive; or ZERO."""

    top: int
    bottom: int
    shift: int

    @property
    def sign(self) -> int:
        return (self.top > 0) - (self.top < 0)

    @property
    def magnitude(self) -> int:
        """A number other than zero lies strictly between 2^(magnitude - 1) and 2^(magnitude + 1) in size."""
        return self.top.bit_length() - self.bottom.bit_length() + self.shift

    def fraction(self) -> Fraction:
        if abs(self.shift) > 1 << 20:
            raise NoEnclosure("a number has too many digits to write down")
        return Fraction(self.top << max(self.shift, 0), self.bottom << max(-self.shift, 0))

    def __neg__(self) -> End:
        return End(-self.top, self.bottom, self.shift)

    def __lt__(self, other: End) -> bool:
        if self.top == 0 or self.sign != other.sign:
            return self.sign < other.sign
        if abs(self.magnitude - other.magnitude) > 1:
            return (self.magnitude < other.magnitude) == (self.top > 0)
        shift = min(self.shift, other.shift)
        return self.top * other.bottom << (self.shift - shift) < other.top * self.bottom << (other.shift - shift)


ZERO, ONE = End(0, 1, 0), End(1, 1, 0)


@dataclass(slots=True, unsafe_hash=True)
class Interval:
    low: End
    high: End


@lru_cache(maxsize=4096)
def point(value: Fraction | int, bits: int) -> Interval:
    return between(value, value, bits)


def between(low: Fraction | int, high: Fraction | int, bits: int) -> Interval:
    if low > high:
        raise NoEnclosure("the interval is empty")
    return Interval(
        _round(low.numerator, low.denominator, 0, bits, False), _round(high.numerator, high.denominator, 0, bits, True)
    )


def neg(x: Interval) -> Interval:
    return Interval(-x.high, -x.low)


def add(x: Interval, y: Interval, bits: int) -> Interval:
    return Interval(_add(x.low, y.low, bits, False), _add(x.high, y.high, bits, True))


def mul(x: Interval, y: Interval, bits: int) -> Interval:
    if x.low.top >= 0 and y.low.top >= 0:
        return Interval(_mul(x.low, y.low, bits, False), _mul(x.high, y.high, bits, True))
    if x.low.top < 0 and x.high.top <= 0:
        return neg(mul(y, neg(x), bits))
    if y.low.top < 0 and y.high.top <= 0:
        return neg(mul(x, neg(y), bits))
    # Both upper ends are now at least zero, and a lower end is negative.
    return Interval(
        min(_mul(x.low, y.high, bits, False), _mul(x.high, y.low, bits, False)),
        max(_mul(x.low, y.low, bits, True), _mul(x.high, y.high, bits, True)),
    )


def inverse(x: Interval, bits: int) -> Interval:
    if x.low.top <= 0 <= x.high.top:
        raise NoEnclosure("a divisor may be zero")
    return Interval(_inverse(x.high, bits, False), _inverse(x.low, bits, True))


def power(x: Interval, n: int, bits: int) -> Interval:
    if n.bit_length() > MAX_EXPONENT_BITS:
        raise Overflow("a power is too large to evaluate")
    if n < 0:
        return inverse(power(x, -n, bits), bits)
    if n % 2 == 0 and x.low.top < 0:
        x = Interval(max(ZERO, -x.high), max(-x.low, x.high))
    return Interval(_power(x.low, n, bits, False), _power(x.high, n, bits, True))


def root(x: Interval, n: int, bits: int) -> Interval:
    if x.low.top < 0 or n < 1:
        raise NoEnclosure("the argument of a root may be negative")
    return Interval(_root(x.low, n, bits, False), _root(x.high, n, bits, True))


def exp(x: Interval, bits: int) -> Interval:
    return Interval(_exp(x.low, bits, False), _exp(x.high, bits, True))


def ln(x: Interval, bits: int) -> Interval:
    if x.low.top <= 0:
        raise NoEnclosure("the argument of a logarithm may not be positive")
    return Interval(_ln(x.low, bits, False), _ln(x.high, bits, True))


@lru_cache(maxsize=64)
def pi(bits: int) -> Interval:
    """By pi/2 = 1 + 1/3 + (1·2)/(3·5) + ... Each term falls short by less than 2, and so does the tail's first."""
    work = bits + 32
    total, term, j = 0, 1 << work, 0
    while term:
        total, j = total + term, j + 1
        term = term * j // (2 * j + 1)
    return Interval(_round(total, 1, 1 - work, bits, False), _round(total + 2 * j + 4, 1, 1 - work, bits, True))


def integer_root(value: int, n: int) -> int:
    """The greatest integer whose n-th power is at most `value`, which is not negative."""
    if n == 2 or value < 2:
        return isqrt(value)
    guess = 1 << -(-value.bit_length() // n)
    while (better := ((n - 1) * guess + value // guess ** (n - 1)) // n) < guess:
        guess = int(better)
    return guess


# Each function below returns an upper bound if `up` is set, and a lower bound otherwise.


def scaled(a: End, shift: int, up: bool) -> int:
    """a·2^shift as an integer."""
    return _divide(a.top, a.bottom, a.shift + shift, up)


def _divide(top: int, bottom: int, shift: int, up: bool) -> int:
    """top/bottom·2^shift as an integer."""
    if up:
        return -_divide(-top, bottom, shift, False)
    return (top << shift if shift >= 0 else top >> -shift) // bottom


def _round(top: int, bottom: int, shift: int, bits: int, up: bool) -> End:
    if top == 0:
        return ZERO
    if bottom > 1:
        twos = (bottom & -bottom).bit_length() - 1
        bottom, shift = bottom >> twos, shift - twos
        common = gcd(top, bottom) if bottom.bit_length() <= 2 * bits else 1
        top, bottom = top // common, bottom // common
    if top.bit_length() > bits or bottom.bit_length() > bits:
        scale = bits - top.bit_length() + bottom.bit_length()
        top, bottom, shift = _divide(top, bottom, scale, up), 1, shift - scale
    twos = (top & -top).bit_length() - 1
    return End(top >> twos, bottom, shift + twos)


def _add(a: End, b: End, bits: int, up: bool) -> End:
    if a.top == 0 or b.top == 0:
        return b if a.top == 0 else a
    gap = a.magnitude - b.magnitude
    if abs(gap) > 2 * bits:  # The smaller term only decides the rounding, so any bound on it will do.
        a, b = (a, b) if gap > 0 else (b, a)
        if (b.top > 0) != up:
            return a
        b = End(b.sign, 1, a.magnitude - 2 * bits)
    shift = min(a.shift, b.shift)
    top = (a.top * b.bottom << (a.shift - shift)) + (b.top * a.bottom << (b.shift - shift))
    return _round(top, a.bottom * b.bottom, shift, bits, up)


def _mul(a: End, b: End, bits: int, up: bool) -> End:
    return _round(a.top * b.top, a.bottom * b.bottom, a.shift + b.shift, bits, up)


def _inverse(a: End, bits: int, up: bool) -> End:
    return _round(a.sign * a.bottom, abs(a.top), -a.shift, bits, up)


def _power(a: End, n: int, bits: int, up: bool) -> End:
    """For a >= 0 or an odd n."""
    if a.top < 0:
        return -_power(-a, n, bits, not up)
    work, result = bits + n.bit_length(), ONE
    for digit in bin(n)[2:]:
        result = _mul(result, result, work, up)
        if digit == "1":
            result = _mul(result, a, work, up)
    return _round(result.top, result.bottom, result.shift, bits, up)


def _root(a: End, n: int, bits: int, up: bool) -> End:
    if a.top == 0:
        return ZERO
    if n > 16:
        logarithm = _ln(a, work := bits + a.magnitude.bit_length() + 8, up)
        return _exp(_round(logarithm.top, logarithm.bottom * n, logarithm.shift, work, up), bits, up)
    radicand = a.top * a.bottom ** (n - 1) << (a.shift % n + n * bits)
    top = integer_root(radicand, n)
    top += up and top**n < radicand
    twos = (top & -top).bit_length() - 1
    return _round(top >> twos, a.bottom, a.shift // n - bits + twos, bits, up)


def _exp(a: End, bits: int, up: bool) -> End:
    """Sum the series at a/2^halvings < 1/16, then square. The tail is less than the last term."""
    if a.top == 0:
        return ONE
    if a.magnitude > MAX_EXPONENT_BITS:
        if (a.top > 0) == up:
            if up:
                raise Overflow("an exponential is too large to evaluate")
            return ZERO
        return End(1, 1, a.sign << (MAX_EXPONENT_BITS - 1))
    if a.top < 0:
        return _inverse(_exp(-a, bits + 2, not up), bits, up)
    halvings = max(a.magnitude + 5, 0)
    work = bits + halvings + 16
    x = _divide(a.top, a.bottom, a.shift - halvings + work, up)
    total, term, j = 1 << work, 1 << work, 0
    while term > up:
        j += 1
        term = -((-term * x >> work) // j) if up else (term * x >> work) // j
        total += term
    total, shift = total + term, -work
    for _ in range(halvings):
        total *= total
        drop = total.bit_length() - work
        total, shift = (total >> drop) + up, 2 * shift + drop
    return _round(total, 1, shift, bits, up)


def _ln(a: End, bits: int, up: bool) -> End:
    """Write a = 2^k·top/bottom with 2/3 <= top/bottom <= 4/3."""
    k, work = a.magnitude, bits + 16
    top, bottom = a.top << max(a.shift - k, 0), a.bottom << max(k - a.shift, 0)
    if 3 * top > 4 * bottom:
        bottom, k = 2 * bottom, k + 1
    elif 3 * top < 2 * bottom:
        top, k = 2 * top, k - 1
    two = _ln_ratio(2, 1, work, up == (k > 0))
    return _add(_round(k * two.top, two.bottom, two.shift, bits + 2, up), _ln_ratio(top, bottom, work, up), bits, up)


@lru_cache(maxsize=256)
def _ln_ratio(top: int, bottom: int, work: int, up: bool) -> End:
    """ln(top/bottom) = 2z(1 + z^2/3 + z^4/5 + ...) for z = (top - bottom)/(top + bottom), where |z| <= 1/3."""
    if top < bottom:
        return -_ln_ratio(bottom, top, work, not up)
    square = _divide((top - bottom) ** 2, (top + bottom) ** 2, work, up)
    total, term, j = 1 << work, 1 << work, 1
    while term > 2:  # Then the tail, whose ratio is at most 1/8, is less than one unit.
        term, j = (term * square >> work) + up, j + 2
        total += term // j + up
    return _round((total + up) * (top - bottom), top + bottom, 1 - work, work, up)
