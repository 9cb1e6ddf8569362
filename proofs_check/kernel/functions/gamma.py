"""The gamma function, and the first two derivatives of its logarithm. Reflection takes a negative argument past 1."""

from fractions import Fraction
from functools import lru_cache, partial
from math import factorial
from typing import Any

from proofs_check.kernel.functions.record import Function, formula
from proofs_check.kernel.numbers import intervals as iv
from proofs_check.kernel.numbers.intervals import End, Interval
from proofs_check.kernel.numbers.series import at_ends, ln_gamma
from proofs_check.kernel.terms import Op, Term, rational

_LARGEST_EXACT = 5000
#: Γ falls and then rises on x > 0. Its least value, 0.8856..., is at 1.4616....
_TURN, _LEAST = iv.between(Fraction(146, 100), Fraction(147, 100), 16), iv.point(Fraction(885, 1000), 16).low


@lru_cache(maxsize=1024)
def _at_point(a: End, bits: int, order: int = 0) -> Interval:
    return ln_gamma(Interval(a, a), order, bits)


def _enclose(x: Interval, bits: int) -> Interval:
    """ln Γ is convex, so it is greatest at an end and lies above its tangent at the lower one."""
    hull = iv.exp(at_ends(_at_point, x, bits), bits)
    if x.high < _TURN.low or x.low > _TURN.high:
        return hull
    run = Interval(iv.ZERO, iv.add(x, iv.neg(x), bits).high)
    tangent = iv.add(_at_point(x.low, bits), iv.mul(_at_point(x.low, bits, 1), run, bits), bits)
    return Interval(max(iv.exp(Interval(tangent.low, tangent.low), bits).low, _LEAST), hull.high)


def _exact(x: Fraction) -> Term | None:
    if not 0 < x <= _LARGEST_EXACT or x.denominator > 2:
        return None
    n = int(x)
    if x == n:
        return rational(factorial(n - 1))
    return Op("*", (rational(Fraction(factorial(2 * n), 4**n * factorial(n))), formula("pi^(1/2)")))


def _trigamma_ball(x: Any) -> Any:
    """Arb has it only as Hurwitz's ζ(2, x), for x > 0."""
    return (x.pi() / x.sin_pi()) ** 2 - _trigamma_ball(1 - x) if x < 0 else type(x)(2).zeta(x)


_STIRLING = "(2*pi)^(1/2)*exp((x - 1/2)*ln(x) - x)"

RECORDS = (
    Function(
        "Gamma", latex=r"\Gamma", sympy="gamma", ball=lambda x: x.gamma(), domain=("x > 0",),
        elsewhere="pi/sin(pi*x)/Gamma(1 - x)", sign=">", limits=("", "infinity"), enclosure=_enclose, exact=_exact,
        derivative="Gamma(x)*digamma(x)",
        laws=(
            f"Gamma(x) > {_STIRLING} given x > 0",
            f"Gamma(x) < {_STIRLING}*exp(1/(12*x)) given x > 0",
            "Gamma(x) == Gamma(x + 1)/x given x > 0",
            "Gamma(x + 1) == x*Gamma(x) given x > 0",
        ),
    ),
    Function(
        "digamma", latex=r"\operatorname{digamma}", sympy="digamma", ball=lambda x: x.digamma(), domain=("x > 0",),
        elsewhere="digamma(1 - x) - pi*cos(pi*x)/sin(pi*x)", limits=("", "infinity"),
        enclosure=partial(at_ends, partial(_at_point, order=1)), derivative="trigamma(x)",
        laws=(
            "digamma(x) < ln(x) - 1/(2*x) given x > 0",
            "digamma(x) > ln(x) - 1/(2*x) - 1/(12*x^2) given x > 0",
            "digamma(x + 1) == digamma(x) + 1/x given x > 0",
        ),
    ),
    Function(
        "trigamma", latex=r"\operatorname{trigamma}", sympy="trigamma", ball=_trigamma_ball,
        domain=("x > 0",), elsewhere="(pi/sin(pi*x))^2 - trigamma(1 - x)", sign=">", limits=("", "0"),
        enclosure=partial(at_ends, partial(_at_point, order=2)),
        laws=(
            "trigamma(x) > 1/x + 1/(2*x^2) given x > 0",
            "trigamma(x) < 1/x + 1/(2*x^2) + 1/(6*x^3) given x > 0",
            "trigamma(x + 1) == trigamma(x) - 1/x^2 given x > 0",
        ),
    ),
)  # fmt: skip
