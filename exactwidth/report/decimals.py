"""Bounds and widths as short decimals."""

from decimal import Decimal
from fractions import Fraction

from exactwidth.learning.bounds import decimals
from finite_spaces.api.numbers import Distance


def decimal_text(value: Decimal) -> str:
    return format(value, "f" if -7 < value.adjusted() < 40 and int(value.as_tuple().exponent) <= 0 else "e")


def rounded_up(value: Decimal | Fraction) -> str:
    """A decimal of four digits that is still an upper bound."""
    short = decimals(Fraction(value), 4)[1]
    return format(short, "f") if 0 <= short.adjusted() < 7 else decimal_text(short)


def brief(value: Distance | float, room: int = 12) -> str:
    """The exact value if it is short, else its first digits."""
    if isinstance(value, float) or len(str(value)) <= room:
        return str(value)
    low, high = decimals(-value if value < 0 else value, 5)
    return f"{'-' * (value < 0)}{decimal_text(low)}{'…' * (low != high)}"
