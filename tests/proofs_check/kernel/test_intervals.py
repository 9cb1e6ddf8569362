"""Enclosures against exact rationals and against Arb."""

import random
from fractions import Fraction

import pytest
from flint import arb, ctx, fmpq

from proofs_check.kernel.numbers import intervals as iv


def ball(value):
    if isinstance(value, iv.End):
        return arb(fmpq(value.top, value.bottom)) * arb(2) ** value.shift
    return arb(fmpq(value.numerator, value.denominator))


def draw(rng):
    size = rng.choice([3, 10, 40, 200])
    value = Fraction(rng.getrandbits(size) + 1, rng.getrandbits(rng.choice([1, size])) + 1)
    kind = rng.randrange(5)
    if kind == 0:
        return 1 + rng.choice([-1, 1]) * Fraction(1, 2 ** rng.randrange(1, 150))
    return value * Fraction(2) ** rng.randrange(-300, 100) if kind == 1 else value


def draw_range(rng):
    return sorted(rng.choice([-1, 0, 1, 1, -1]) * draw(rng) for _ in range(2))


def test_arithmetic_contains_the_exact_value_at_every_corner():
    rng = random.Random(1)
    for _ in range(1500):
        bits, xs, ys, n = rng.choice([4, 20, 64]), draw_range(rng), draw_range(rng), rng.randrange(6)
        x, y = iv.between(*xs, bits), iv.between(*ys, bits)
        inside = [*xs, 0] if xs[0] <= 0 <= xs[1] else xs
        cases = [
            (iv.add(x, y, bits), [a + b for a in xs for b in ys]),
            (iv.mul(x, y, bits), [a * b for a in xs for b in ys]),
            (iv.power(x, n, bits), [a**n for a in inside]),
            (iv.neg(x), [-a for a in xs]),
        ]
        if 0 not in inside:
            cases += [(iv.inverse(x, bits), [1 / a for a in xs]), (iv.power(x, -n, bits), [a**-n for a in xs])]
        for result, values in cases:
            assert result.low.fraction() <= min(values) and max(values) <= result.high.fraction()
        assert (x.low < y.high) == (x.low.fraction() < y.high.fraction())


@pytest.mark.parametrize("bits", [8, 53, 300])
def test_functions_contain_the_value_from_arb_and_are_tight(bits):
    rng = random.Random(bits)
    with ctx.workprec(3000):
        for _ in range(250):
            value, n = draw(rng), rng.choice([2, 3, 7, 16, 17, 1000])
            x, exact = iv.point(value, 1000), ball(value)
            for result, truth in [
                (iv.exp(x, bits), exact.exp()),
                (iv.exp(iv.neg(x), bits), (-exact).exp()),
                (iv.ln(x, bits), exact.log()),
                (iv.root(x, n, bits), exact.root(n)),
                (iv.pi(bits), arb.pi()),
            ]:
                low, high = ball(result.low), ball(result.high)
                assert not low > truth and not high < truth
                assert result.low == result.high or high - low < abs(truth) * arb(2) ** (5 - bits)


def test_small_rationals_stay_exact():
    third, one = iv.point(Fraction(1, 3), 64), iv.point(1, 64)
    assert iv.mul(third, iv.point(3, 64), 64) == one == iv.exp(iv.point(0, 64), 64)
    assert iv.add(iv.add(third, third, 64), third, 64) == one
    assert iv.root(iv.point(Fraction(8, 27), 64), 3, 64) == iv.point(Fraction(2, 3), 64)
    assert iv.root(iv.point(Fraction(1, 9), 64), 2, 64) == third
    assert iv.ln(one, 64) == iv.point(0, 64)


def test_exponents_are_unbounded():
    tiny = iv.exp(iv.point(-(10**100), 64), 64)
    assert tiny.low.sign == 1
    assert iv.add(iv.point(1, 64), tiny, 64).high > iv.ONE
    assert iv.exp(iv.point(-(10**2000), 64), 64).high < tiny.low


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: iv.inverse(iv.between(0, 1, 64), 64),
        lambda: iv.ln(iv.between(0, 1, 64), 64),
        lambda: iv.root(iv.between(-1, 1, 64), 2, 64),
        lambda: iv.exp(iv.point(10**2000, 64), 64),
        lambda: iv.power(iv.point(3, 64), 10**2000, 64),
        lambda: iv.between(1, 0, 64),
    ],
)
def test_no_enclosure_outside_the_domain_or_the_range(attempt):
    with pytest.raises(iv.NoEnclosure):
        attempt()
