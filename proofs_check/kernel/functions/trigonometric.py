"""The sine, the cosine and the tangent."""

from fractions import Fraction
from functools import lru_cache, partial

from proofs_check.kernel.functions.record import Function, formula
from proofs_check.kernel.numbers import intervals as iv
from proofs_check.kernel.numbers.intervals import End, Interval
from proofs_check.kernel.numbers.series import GUARD_BITS, at_ends, power_series
from proofs_check.kernel.terms import Op, Term

_RANGE = Interval(-iv.ONE, iv.ONE)
#: The sine at so many twelfths of π.
_SINES = {0: "0", 2: "1/2", 3: "2^(1/2)/2", 4: "3^(1/2)/2", 6: "1"}


def _quarters(a: End, bits: int) -> Interval:
    """a/(π/2), to `bits` bits after the point."""
    work = bits + max(a.magnitude, 0)
    return iv.mul(iv.mul(Interval(a, a), iv.point(2, work), work), iv.inverse(iv.pi(work), work), work)


@lru_cache(maxsize=1024)
def _at_point(a: End, bits: int, turns: int) -> Interval:
    """sin(a + turns·π/2), by the series of sin r or cos r, where a - r is the nearest multiple of π/2."""
    work = bits + GUARD_BITS + max(a.magnitude, 0)
    k = (iv.scaled(_quarters(a, GUARD_BITS).low, 1, False) + 1) // 2
    r = iv.add(Interval(a, a), iv.mul(iv.pi(work), iv.point(Fraction(-k, 2), work), work), work)
    odd = (k + turns + 1) % 2
    total = power_series(iv.power(r, 2, work), lambda j: (-1, (2 * j + 1 + odd) * (2 * j + 2 + odd)), bits)
    value = iv.mul(total, r, bits) if odd else total
    return value if (k + turns) % 4 < 2 else iv.neg(value)


def _enclose(x: Interval, bits: int, turns: int) -> Interval:
    """The function is monotone between multiples of π/2, so its extremes are at those or at the ends."""
    if max(x.low.magnitude, x.high.magnitude) > iv.MAX_EXPONENT_BITS:
        return _RANGE
    first, last = iv.scaled(_quarters(x.low, bits).low, 0, True), iv.scaled(_quarters(x.high, bits).high, 0, False)
    passed = {(k + turns) % 4 for k in range(first, min(last + 1, first + 4))}
    hull = at_ends(lambda end, bits: _at_point(end, bits, turns), x, bits)
    return Interval(
        -iv.ONE if 3 in passed else max(hull.low, -iv.ONE), iv.ONE if 1 in passed else min(hull.high, iv.ONE)
    )


def _sine(multiple: Fraction) -> Term | None:
    twelfths = multiple % 1 * 12
    if twelfths.denominator > 1 or not (text := _SINES.get(int(min(twelfths, 12 - twelfths)))):
        return None
    return formula(text) if multiple % 2 < 1 else Op("neg", (formula(text),))


_PYTHAGORAS = "sin(x)^2 + cos(x)^2 == 1"

RECORDS = (
    Function(
        "sin", latex=r"\sin", sympy="sin", ball=lambda x: x.sin(), parity=-1, enclosure=partial(_enclose, turns=0),
        exact=_sine, unit="pi", derivative="cos(x)",
        laws=(
            "sin(x) > 0 given 0 < x < pi",
            "sin(x) >= 0 given 0 <= x <= pi",
            "sin(x) <= 0 given pi <= x <= 2*pi",
            "sin(x) < 1 given -3*pi/2 < x < pi/2",
            "sin(x) <= 1",
            "sin(x) < x given x > 0",
            "sin(x) <= x given x >= 0",
            _PYTHAGORAS,
            "sin(x + y) == sin(x)*cos(y) + cos(x)*sin(y)",
        ),
    ),
    Function(
        "cos", latex=r"\cos", sympy="cos", ball=lambda x: x.cos(), parity=1, enclosure=partial(_enclose, turns=1),
        exact=lambda multiple: _sine(multiple + Fraction(1, 2)), unit="pi", derivative="-sin(x)",
        laws=(
            "cos(x) > 0 given -pi/2 < x < pi/2",
            "cos(x) >= 0 given -pi/2 <= x <= pi/2",
            "cos(x) < 0 given pi/2 < x < 3*pi/2",
            "cos(x) <= 0 given pi/2 <= x <= 3*pi/2",
            "cos(x) < 1 given 0 < x < 2*pi",
            "cos(x) <= 1",
            "cos(x) > -1 given -pi < x < pi",
            "cos(x) >= -1",
            _PYTHAGORAS,
            "cos(x + y) == cos(x)*cos(y) - sin(x)*sin(y)",
        ),
    ),
    Function(
        "tan", latex=r"\tan", sympy="tan", ball=lambda x: x.tan(), domain=("cos(x) != 0",), parity=-1,
        definition="sin(x)/cos(x)",
    ),
)  # fmt: skip
