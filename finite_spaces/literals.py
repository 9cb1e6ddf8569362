"""Exact numbers from text and from Python values: `0.1` is 1/10, whether it is typed or a float."""

import numbers
import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import lcm

from finite_spaces.errors import SpaceError

MAX_DIGITS = 1000
"""The most digits in a literal, in the power of ten that it names, and in the common denominator of a space."""

_DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_LITERAL = re.compile(rf"([-+]?)\s*({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?")
_TOO_LARGE = 10**MAX_DIGITS


def read_number(text: str) -> Fraction | None:
    """The value of a literal such as `3`, `-0.1`, `1/3` or `2e-3`; None if the text is not one."""
    if text.isascii() and text.isdigit() and len(text) <= MAX_DIGITS:
        return Fraction(int(text))
    match = _LITERAL.fullmatch(text.strip().replace("−", "-"))
    if match is None:
        return None
    value = _decimal(match[2])
    if match[3] is not None:
        divisor = _decimal(match[3])
        if not divisor:
            return None
        value /= divisor
    return -value if match[1] == "-" else value


def _decimal(text: str) -> Fraction:
    mantissa, _, power = text.lower().partition("e")
    if len(text) > MAX_DIGITS or abs(int(power or 0)) > MAX_DIGITS:
        raise SpaceError(f"the number {text[:30]} needs more than {MAX_DIGITS} digits; round it or change the unit")
    whole, _, decimals = mantissa.partition(".")
    exponent = int(power or 0) - len(decimals)
    digits = int(whole + decimals)
    return Fraction(digits * 10**exponent) if exponent >= 0 else Fraction(digits, 10**-exponent)


def exact(value: object, what: str = "the value") -> Fraction:
    """`value` as a rational. A float means the decimal that it prints as. `what` names it in an error."""
    if isinstance(value, Fraction):
        return value
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    try:
        number = read_number(str(value)) if isinstance(value, str | Decimal | numbers.Real) else None
    except SpaceError as error:
        raise SpaceError(f"{what}: {error}") from None
    if number is None:
        raise SpaceError(f"{what} is {value!r:.60}, which is not a finite number; write it like 3, 0.1, 1/3 or 2e-3")
    return number


def common_denominator(values: Iterable[Fraction]) -> int:
    """The least positive integer whose product with each value is an integer."""
    common = 1
    for denominator in {value.denominator for value in values}:
        common = lcm(common, denominator)
        if common > _TOO_LARGE:
            raise SpaceError(f"the numbers' common denominator has more than {MAX_DIGITS} digits; round them")
    return common


def scaled(value: Fraction, denominator: int) -> int:
    """The numerator of `value` over `denominator`, a multiple of its own."""
    return value.numerator * (denominator // value.denominator)


def as_typed(value: Fraction) -> str:
    """The value as people write it in a file: a decimal if it has one, else a fraction."""
    for places in range(1, 41) if value.denominator > 1 else ():
        if 10**places % value.denominator == 0:
            whole, decimals = divmod(abs(scaled(value, 10**places)), 10**places)
            return f"{'-' if value < 0 else ''}{whole}.{decimals:0{places}}"
    return str(value)


def counted(count: int, noun: str) -> str:
    """Such as `1 point` or `1,200 points`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
