"""Enclosures over boxes against Arb's values at points inside them."""

import contextlib
import itertools
import math
from fractions import Fraction

import pytest
from flint import arb, ctx, fmpq

from proofs_check.kernel.enclosure import Values, _centred, boxes_needed
from proofs_check.kernel.numbers.intervals import NoEnclosure
from proofs_check.kernel.polynomials import atom, product

X, Y = (atom("real", name=name) for name in "xy")


def ball(q):
    return arb(fmpq(q.numerator, q.denominator))


def value(p, point):
    """Not finite where p has no value."""
    functions = {"ln": arb.log, "exp": arb.exp, "base": arb}
    result = arb(0)
    for monomial, c in p:
        term = ball(c)
        for a, e in monomial:
            inner = functions[a.kind](value(*a.args, point)) if a.args else ball(point[a])
            term *= inner**e if e.denominator == 1 else inner ** ball(e)
        result += term
    return result


def random_case(chance):
    p = chance.poly(lambda: chance.smooth(3))
    lows = {x: Fraction(chance.randint(-8, 12), 4) for x in sorted(p.variables)}
    box = {x: (low, low + Fraction(chance.randrange(9), 4)) for x, low in lows.items()}
    grids = [[low + (high - low) * i / 6 for i in range(7)] for low, high in box.values()]
    values = [value(p, dict(zip(box, point, strict=True))) for point in itertools.product(*grids)]
    return p, box, [v for v in values if v.is_finite() and abs(v) < 1e9 and v.rad() < 1e-6]


def test_enclosures_contain_the_values(chance):
    checked = 0
    for _ in range(400):
        p, box, values = random_case(chance)
        with contextlib.suppress(NoEnclosure):
            around = Values(box, chance.choice((8, 20, 40))).of(p)
            low, high = ball(around.low.fraction()), ball(around.high.fraction())
            assert not any(v < low or v > high for v in values), (p, box)
            checked += bool(values)
    assert checked > 200


@pytest.mark.parametrize("order", range(1, 9))
def test_the_taylor_form_of_a_power_is_exact(order, author):
    box = {X: (Fraction(-1), Fraction(1))}
    around = _centred(author.poly("x^7"), 0, order, Values(box, 60), Values({X: (0, 0)}, 60), box)
    assert (around.low.fraction(), around.high.fraction()) == (-1, 1)


@pytest.mark.parametrize("degree", [4, 6, 8])
@pytest.mark.parametrize("function", ["exp(x)", "ln(2 + x)", "sqrt(2 + x)*exp(-x)"])
def test_the_error_of_a_close_approximation_is_bounded_to_a_percent_and_no_further(function, degree, author):
    """The polynomial meets the function at Chebyshev's points, so the error peaks between each two of them."""
    f, x = author.poly(function), author.poly("x")
    nodes = [Fraction(round(50 * math.cos(math.pi * k / degree)), 100) for k in range(degree + 1)]
    error = f
    with ctx.workprec(200):
        for node in nodes:
            height = Fraction(value(f, {X: node}).mid().str(40, radius=False))
            error -= product((x - other) * (1 / (node - other)) for other in nodes if other != node) * height
        depth = Fraction(-min(float(value(error, {X: Fraction(i, 400)})) for i in range(-200, 201)))
    box = {X: (Fraction(-1, 2), Fraction(1, 2))}
    assert boxes_needed(error + depth * Fraction(999, 1000), box, [], 128, 300) is None
    assert boxes_needed(error + depth * Fraction(101, 100), box, [], 128, 300)


def test_a_term_is_not_shown_positive_when_it_is_barely_negative_somewhere(chance):
    shown = 0
    for _ in range(250):
        p, box, values = random_case(chance)
        if values:
            least = Fraction(min(map(float, values)))
            assert boxes_needed(p - least - Fraction(1, 10**5), box, [], 40, 20) is None, (p, box)
            shown += boxes_needed(p - least + Fraction(1, 10), box, [], 40, 20) is not None
    assert shown > 100


@pytest.mark.parametrize(("constraint", "shown"), [("x - 3/5", True), ("x - 1/2", False), ("x^2 - 9/25", False)])
def test_constraints_cut_away_only_where_they_fail(constraint, shown, author):
    box = {X: (Fraction(-1), Fraction(1))}
    assert (boxes_needed(author.poly("x - 1/2"), box, [author.poly(constraint)], 40, 100) is not None) == shown
