"""Exact real numbers: a rational while that is small, else a recipe that can be enclosed to any precision.

The constructors do not check their domains. `evaluation` does, before it calls them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from math import comb
from math import factorial as small_factorial
from typing import TypeAlias

from proofs_check.kernel.numbers import intervals as iv
from proofs_check.kernel.numbers.series import ln_gamma

#: A rational with more bits than this stays a recipe.
EXACT_BITS = 1 << 16


@dataclass(frozen=True, slots=True)
class Recipe:
    """One of sum, product, power (to a rational), exp, ln, pi and factorial; or `between`, some number in a range.

    Any other function brings the `enclosure` of its record.
    """

    name: str
    args: tuple[Real, ...] = ()
    enclosure: Callable[[iv.Interval, int], iv.Interval] | None = field(default=None, compare=False, repr=False)
    enclosures: dict[int, iv.Interval] = field(default_factory=dict, compare=False, repr=False)


Real: TypeAlias = Fraction | Recipe

ZERO, ONE, PI = Fraction(0), Fraction(1), Recipe("pi")


def size(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def add(terms: Iterable[Real]) -> Real:
    total, parts = ZERO, list[Real]()
    for term in terms:
        if isinstance(term, Recipe):
            parts.append(term)
        elif total.denominator.bit_length() > 2048:  # Adding costs the square of this length.
            parts.append(total)
            total = term
        else:
            total += term
    return _gather("sum", [*parts, total] if total or not parts else parts)


def multiply(factors: Iterable[Real]) -> Real:
    total, parts = ONE, list[Real]()
    for factor in factors:
        if isinstance(factor, Recipe):
            parts.append(factor)
        elif size(total) > EXACT_BITS and factor:
            parts.append(total)
            total = factor
        else:
            total *= factor
    return _gather("product", [*parts, total] if total != 1 or not parts else parts) if total else ZERO


def _gather(name: str, parts: list[Real]) -> Real:
    return parts[0] if len(parts) == 1 else Recipe(name, tuple(parts))


def negate(x: Real) -> Real:
    return -x if isinstance(x, Fraction) else multiply((x, -ONE))


def subtract(x: Real, y: Real) -> Real:
    return x - y if isinstance(x, Fraction) and isinstance(y, Fraction) else add((x, negate(y)))


def divide(x: Real, y: Real) -> Real:
    return multiply((x, 1 / y if isinstance(y, Fraction) else power(y, -ONE)))


def power(base: Real, exponent: Real) -> Real:
    """For a positive base; or an integer exponent, which is not negative if the base is zero."""
    if exponent == 0 or base == 1:
        return ONE
    if isinstance(exponent, Recipe):
        return exp(multiply((exponent, ln(base))))
    if isinstance(base, Fraction):
        p, q = exponent.numerator, exponent.denominator
        if base in (0, -1):
            return base if p % 2 else -base
        if q == 1 and abs(p) * size(base) <= EXACT_BITS:
            return base**p
        if 1 < q <= size(base) <= 8192:
            root = Fraction(iv.integer_root(base.numerator, q), iv.integer_root(base.denominator, q))
            if root**q == base:
                return power(root, Fraction(p))
    return Recipe("power", (base, exponent))


def exp(x: Real) -> Real:
    if isinstance(x, Recipe) and x.name == "ln":
        return x.args[0]
    return ONE if x == 0 else Recipe("exp", (x,))


def ln(x: Real) -> Real:
    if isinstance(x, Recipe) and x.name == "exp":
        return x.args[0]
    if isinstance(x, Recipe) and x.name == "power" and is_plainly_positive(x.args[0]):
        return multiply((x.args[1], ln(x.args[0])))
    return ZERO if x == 1 else Recipe("ln", (x,))


def factorial(n: int) -> Real:
    return Fraction(small_factorial(n)) if n <= 5000 else Recipe("factorial", (Fraction(n),))


def binomial(n: int, k: int) -> Real:
    if not 0 <= k <= n:
        return ZERO
    if min(n, min(k, n - k) * n.bit_length()) <= EXACT_BITS // 4:
        return Fraction(comb(n, k))
    return divide(factorial(n), multiply((factorial(k), factorial(n - k))))


def is_plainly_positive(x: Real) -> bool:
    if isinstance(x, Fraction):
        return x > 0
    if x.name in ("sum", "product"):
        return all(map(is_plainly_positive, x.args))
    return is_plainly_positive(x.args[0]) if x.name == "power" else x.name in ("exp", "pi", "factorial")


def is_plainly_integer(x: Real) -> bool:
    if isinstance(x, Fraction):
        return x.denominator == 1
    if x.name == "power" and not is_plainly_positive(x.args[1]):
        return False
    return x.name in ("sum", "product", "power", "factorial") and all(map(is_plainly_integer, x.args))


def enclose(x: Real, bits: int) -> iv.Interval:
    """An interval around x, from arithmetic at `bits` bits. It raises NoEnclosure if these are too few."""
    if isinstance(x, Fraction):
        return iv.point(x, bits)
    if bits not in x.enclosures:
        x.enclosures[bits] = _enclose(x, bits)
    return x.enclosures[bits]


def _enclose(x: Recipe, bits: int) -> iv.Interval:
    match x.name, x.args:
        case "sum" | "product", (first, *rest):
            combine, result = iv.add if x.name == "sum" else iv.mul, enclose(first, bits)
            for other in rest:
                result = combine(result, enclose(other, bits), bits)
            return result
        case "power", (base, Fraction() as exponent):
            inner = enclose(base, bits)
            if exponent.denominator > 16:
                return iv.exp(iv.mul(iv.ln(inner, bits), iv.point(exponent, bits), bits), bits)
            if exponent.denominator > 1:
                inner = iv.root(inner, exponent.denominator, bits)
            return iv.power(inner, exponent.numerator, bits)
        case "exp", (argument,):
            return iv.exp(enclose(argument, bits), bits)
        case "ln", (argument,):
            return iv.ln(enclose(argument, bits), bits)
        case "factorial", (Fraction() as n,):
            return iv.exp(ln_gamma(iv.point(n + 1, bits), 0, bits), bits)
        case "between", (Fraction() as low, Fraction() as high):
            return iv.between(low, high, bits)
        case _, (argument,) if x.enclosure:
            return x.enclosure(enclose(argument, bits), bits)
        case "pi", ():
            return iv.pi(bits)
    raise iv.NoEnclosure(f"{x.name} is no operation")
