"""Irrational Euclidean distances, held as signed square roots of rationals and compared by their squares."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import total_ordering
from math import isqrt

from finite_spaces.literals import exact


@total_ordering
@dataclass(frozen=True)
class SquareRoot:
    """The irrational number x with x·|x| = `signed_square`. Make one with `square_root`.

    It can be compared, negated and scaled by a rational. It cannot be added: a sum is not a square root.
    """

    signed_square: Fraction

    def __lt__(self, other: "Distance | float") -> bool:
        return self.signed_square < signed_square(other)

    def __neg__(self) -> "SquareRoot":
        return SquareRoot(-self.signed_square)

    def __abs__(self) -> "SquareRoot":
        return SquareRoot(abs(self.signed_square))

    def __mul__(self, factor: Fraction | int) -> "Distance":
        return SquareRoot(self.signed_square * exact(factor) * abs(exact(factor))) if factor else Fraction(0)

    __rmul__ = __mul__

    def __truediv__(self, divisor: Fraction | int) -> "Distance":
        return self * (1 / exact(divisor))

    def __float__(self) -> float:
        top, bottom = abs(self.signed_square).as_integer_ratio()
        size = isqrt(top * bottom << 128) / (bottom << 64)
        return size if self.signed_square > 0 else -size

    def __str__(self) -> str:
        return f"{'-' if self.signed_square < 0 else ''}sqrt({abs(self.signed_square)})"


Distance = Fraction | SquareRoot


def square_root(square: Fraction) -> Distance:
    """The square root of a rational that is not negative: a Fraction whenever it is rational."""
    root = Fraction(isqrt(square.numerator), isqrt(square.denominator))
    return root if root * root == square else SquareRoot(square)


def signed_square(value: Distance | float) -> Fraction | float:
    """x·|x|, which orders numbers as x does. Only an infinity stays a float."""
    if isinstance(value, SquareRoot):
        return value.signed_square
    if isinstance(value, float) and abs(value) == float("inf"):
        return value
    rational = exact(value)
    return rational * abs(rational)


def exact_distance(value: object, what: str = "the radius") -> Distance:
    """Like `exact`, but `sqrt(2)` is taken too, so that any distance that is printed can be given back."""
    if isinstance(value, SquareRoot):
        return value
    if isinstance(value, str) and (match := re.fullmatch(r"\s*sqrt\(([^-−]*)\)\s*", value)):
        return square_root(exact(match[1], what))
    return exact(value, what)
