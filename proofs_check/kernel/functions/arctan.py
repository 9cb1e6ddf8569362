"""The inverse tangent."""

from fractions import Fraction
from functools import lru_cache, partial

from proofs_check.kernel.functions.record import Function, formula
from proofs_check.kernel.numbers import intervals as iv
from proofs_check.kernel.numbers.intervals import End, Interval
from proofs_check.kernel.numbers.series import at_ends, power_series

_KNOWN = {Fraction(0): formula("0"), Fraction(1): formula("pi/4")}


@lru_cache(maxsize=1024)
def _at_point(a: End, bits: int) -> Interval:
    """Euler's series: arctan x = x/(1 + x²)·(1 + (2/3)·z + (2·4)/(3·5)·z² + ...) with z = x²/(1 + x²).

    Beyond 1 it is taken at 1/x, so that z is at most 1/2.
    """
    if a.sign < 0:
        return iv.neg(_at_point(-a, bits))
    x = iv.inverse(Interval(a, a), bits) if a > iv.ONE else Interval(a, a)
    square = iv.power(x, 2, bits)
    damping = iv.inverse(iv.add(square, iv.point(1, bits), bits), bits)
    total = power_series(iv.mul(square, damping, bits), lambda j: (2 * j + 2, 2 * j + 3), bits)
    value = iv.mul(iv.mul(x, damping, bits), total, bits)
    right_angle = iv.mul(iv.pi(bits), iv.inverse(iv.point(2, bits), bits), bits)
    return iv.add(right_angle, iv.neg(value), bits) if a > iv.ONE else value


RECORDS = (
    Function(
        "arctan", latex=r"\arctan", aliases=("atan",), sympy="atan", ball=lambda x: x.atan(), parity=-1,
        inverse="tan(x)", limits=("-pi/2", "pi/2"), enclosure=partial(at_ends, _at_point), exact=_KNOWN.get,
        derivative="1/(1 + x^2)",
        laws=(
            "arctan(x) > 0 given x > 0",
            "arctan(x) >= 0 given x >= 0",
            "arctan(x) < pi/2",
            "arctan(x) <= x given x >= 0",
            "sin(arctan(x)) == x/(1 + x^2)^(1/2)",
            "cos(arctan(x)) == 1/(1 + x^2)^(1/2)",
        ),
    ),
)  # fmt: skip
