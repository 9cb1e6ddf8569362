"""The error function."""

from fractions import Fraction
from functools import lru_cache, partial

from proofs_check.kernel.functions.record import Function, formula
from proofs_check.kernel.numbers import intervals as iv
from proofs_check.kernel.numbers.intervals import End, Interval
from proofs_check.kernel.numbers.series import at_ends, power_series


@lru_cache(maxsize=1024)
def _at_point(a: End, bits: int) -> Interval:
    """erf x = 2x·exp(-x²)/√π·(1 + 2x²/3 + (2x²)²/(3·5) + ...). For x² > bits, 1 - erf x < exp(-x²) < 2^-bits."""
    if a.sign < 0:
        return iv.neg(_at_point(-a, bits))
    x = Interval(a, a)
    square = iv.power(x, 2, bits)
    if square.low > iv.point(bits, bits).high:
        return iv.between(1 - Fraction(1, 1 << bits), 1, bits)
    scale = iv.mul(iv.exp(iv.neg(square), bits), iv.inverse(iv.root(iv.pi(bits), 2, bits), bits), bits)
    total = power_series(square, lambda j: (2, 2 * j + 3), bits)
    return iv.mul(iv.mul(iv.add(x, x, bits), scale, bits), total, bits)


RECORDS = (
    Function(
        "erf", latex=r"\operatorname{erf}", sympy="erf", ball=lambda x: x.erf(), parity=-1, limits=("-1", "1"),
        enclosure=partial(at_ends, _at_point), exact=lambda x: None if x else formula("0"),
        derivative="2*exp(-x^2)/pi^(1/2)",
        laws=("erf(x) > 0 given x > 0", "erf(x) >= 0 given x >= 0", "erf(x) < 1"),
    ),
)  # fmt: skip
