"""Guessing a closed form from digits, and rounding to a short decimal."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from flint import fmpz, fmpz_mat

from proofs_check.expressions.statements import ONE, ZERO, as_fraction, op, size
from proofs_check.kernel import evaluation
from proofs_check.kernel.numbers import ties
from proofs_check.kernel.terms import Num, Op, Term, rational, substitute
from proofs_check.numerics import approximation
from proofs_check.numerics.approximation import NoValue
from proofs_check.numerics.balls import Ball, ball

_E, _PI = Op("e"), Op("pi")
_CONSTANTS = (_E, op("ln", 2), _PI, op("ln", 3), op("^", _E, 2), op("^", _PI, 2), op("sqrt", _E), op("ln", 10))


def evaluated(term: Term, point: Mapping[str, Term]) -> Term:
    """The term at a point, as a rational if it is one."""
    closed = substitute(term, point)
    with contextlib.suppress(ArithmeticError):
        if (exact := ties.rational_value(evaluation.value(closed))) is not None:
            return rational(exact)
    return closed


def near_fraction(x: Ball, digits: int) -> Fraction | None:
    """A fraction that agrees with x to so many digits, and is too short for that to be chance."""
    if abs(x) < 10.0**-digits:
        return Fraction(0)
    if not abs(x) < 10.0**digits:
        return None
    exact = approximation.fraction(x)
    found = exact.limit_denominator(max(int((10.0 ** (0.8 * digits - 1) / abs(float(x))) ** 0.5), 1))
    return found if abs(found - exact) * 10**digits <= abs(exact) else None


def closed_form(x: Ball, digits: int, known: Sequence[Term] = ()) -> Term | None:
    """The shortest of the forms that constants in bounds tend to have, if one agrees with x to so many digits.

    It may use the `known` constants too.

    >>> closed_form(ball(2).sqrt(), 12) == op("sqrt", 2)
    True
    """
    if (plain := near_fraction(x, digits)) is not None:
        return rational(plain)
    if not 1e-12 < abs(x) < 1e12:
        return None
    fitting = (form for form in _forms(x, digits, known) if agrees(form, x, digits))
    return min(fitting, key=size, default=None)


def guesses(x: Ball, digits: int, known: Sequence[Term]) -> list[Term]:
    """Closed forms of x, and exponentials and logarithms of closed forms, the shortest first."""
    found = [closed_form(x, digits, known)]
    if x > 0 and (exponent := closed_form(x.log(), digits, known)):
        found.append(op("exp", exponent))
    if abs(x) < 8 and (argument := closed_form(x.exp(), digits, known)):
        found.append(op("ln", argument))
    return sorted(filter(None, found), key=size)


def agrees(term: Term, x: Ball, digits: int) -> bool:
    found = approximation.value(term, {})
    return found is not None and bool(abs(found - x) <= 10.0**-digits * abs(x))


def _forms(x: Ball, digits: int, known: Sequence[Term]) -> Iterator[Term]:
    def signed(term: Term) -> Term:
        return term if x > 0 else op("neg", term)

    for constant in (ONE, *_CONSTANTS, *known):
        if (k := approximation.value(constant, {})) is None or not 1e-12 < k < 1e12:
            continue
        for power in (1, 2, 3) if constant == ONE else (1, 2):
            for above in (True, False):
                if q := near_fraction(abs(x) ** power / k if above else abs(x) ** power * k, digits - 2):
                    top, bottom = (constant, ONE) if above else (ONE, constant)
                    inner = op("/", op("*", q.numerator, top), op("*", q.denominator, bottom))
                    if power == 2 and isinstance(inner, Op) and inner.name == "/" and inner.args[0] == ONE:
                        yield signed(op("/", 1, op("sqrt", inner.args[1])))
                    yield signed(op("sqrt", inner) if power == 2 else op("^", inner, Fraction(1, power)))
        if constant != ONE and (relation := _relation([x * k, x, k, ball(1)], digits)):
            a, b, c, d = relation if relation[:2] > [0, 0] else [-n for n in relation]
            if (a, b) != (0, 0):
                yield op("/", _linear(-c, constant, -d), _linear(a, constant, b))
    if q := near_fraction(abs(x).log(), digits - 2):
        yield signed(op("exp", q))
    if abs(x) < 30:
        for name, base in (("ln", ball(1).exp()), ("log2", ball(2))):
            if q := near_fraction(base**x, digits - 2):
                yield op(name, q)
    if (relation := _relation([x * x, x, ball(1)], digits)) and relation[0]:
        a, b, c = relation if relation[0] > 0 else [-n for n in relation]
        if (discriminant := b * b - 4 * a * c) > 0:
            outside = math.prod(int(p) ** (n // 2) for p, n in fmpz(discriminant).factor())
            common, root = math.gcd(outside, b, 2 * a), op("sqrt", discriminant // outside**2)
            for direction in (1, -1):
                yield op("/", _linear(direction * outside // common, root, -b // common), 2 * a // common)


def _linear(slope: int, term: Term, constant: int) -> Term:
    multiple = op("*", abs(slope), term) if slope else ZERO
    if slope <= 0:
        return op("-", constant, multiple)
    return op("-", multiple, -constant) if constant < 0 else op("+", constant, multiple)


def _relation(numbers: list[Ball], digits: int) -> list[int] | None:
    """Small integers whose combination of the numbers vanishes, by lattice reduction."""
    count = len(numbers)
    rows = [
        [*(int(i == j) for j in range(count)), round(approximation.fraction(x) * 10**digits)]
        for i, x in enumerate(numbers)
    ]
    found = [int(n) for n in fmpz_mat(rows).lll().tolist()[0][:count]]
    return found if max(map(abs, found)) ** count < 10 ** (digits - 4) else None


def rounded(x: Ball, digits: int, up: bool) -> Fraction:
    """The nearest decimal of so many significant digits that is strictly above x, or strictly below."""
    try:
        exact = approximation.fraction(x)
    except NoValue:
        exact = Fraction(0)
    place = math.floor(approximation.magnitude(x) * math.log10(2)) if exact else 0
    unit = Fraction(10) ** (place + 1 - digits)
    steps = exact / unit
    if abs(steps - round(steps)) < Fraction(1, 10**20):
        steps = Fraction(round(steps))
    return unit * (math.floor(steps) + 1 if up else math.ceil(steps) - 1)


def bracket(constant: Term) -> tuple[Fraction, Fraction]:
    """The constant twice if it is rational, and otherwise decimals that are certainly below it and above it."""
    if (exact := as_fraction(constant)) is not None:
        return exact, exact
    around = evaluation.enclose(constant, bits=80)
    return rounded(ball(around.low.fraction()), 12, False), rounded(ball(around.high.fraction()), 12, True)


def decimal(value: Fraction) -> Term:
    """A number that prints as a decimal, if one spells it."""
    return op("neg", Num(-value)) if value < 0 else Num(value)
