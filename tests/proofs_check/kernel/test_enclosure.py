"""Enclosures over boxes against Arb's values at points inside them."""

import contextlib
import itertools
from fractions import Fraction

import pytest
from flint import arb, fmpq

from proofs_check.kernel.enclosure import Values, boxes_needed
from proofs_check.kernel.intervals import NoEnclosure
from proofs_check.kernel.polynomials import atom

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
