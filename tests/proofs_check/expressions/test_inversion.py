from fractions import Fraction

import pytest

from proofs_check.expressions.inversion import isolate
from proofs_check.kernel.evaluation import Undefined, compare, sign, value
from proofs_check.kernel.terms import Op
from proofs_check.notation import parse


@pytest.mark.parametrize(
    ("equation", "count"),
    [
        ("a - 3/x == 2", 1),
        ("a >= ln(2/x)/a^2", 1),
        ("2^(-x*a) == 1/8", 1),
        ("log2(sqrt(x + 1)) == a", 1),
        ("abs(x - a) == 2", 2),
        ("(x - a)^2 == 3", 2),
        ("(-x)^3 == a", 1),
        ("x^2 == a*x + 1", 2),
        ("x == a*sqrt(x) + 2", 1),
        ("x/(1 - x) == a", 1),
        ("x^4 + 1 == a*x^2", 4),
        ("ln(x)^2 == a*ln(x) + 6", 2),
        ("cosh(x) == a", 2),
        ("tanh(x) == 1/a", 1),
        ("x*exp(x) == a", 0),
    ],
)
def test_roots_solve_the_equation_and_slopes_have_the_right_sign(equation, count):
    left, right = parse(equation).sides
    at, found = {"a": 5}, 0
    for root in isolate(left, right, "x"):
        try:
            if any(sign(value(need, at)) < 0 for need in root.needs):
                continue
        except Undefined:
            continue
        found += 1
        x = value(root.value, at)
        assert compare(value(left, {**at, "x": x}), value(right, {**at, "x": x})) == 0
        after = {**at, "x": value(parse("x + h"), {"x": x, "h": Fraction(1, 10**12)})}
        assert compare(value(left, after), value(right, after)) == sign(value(Op("*", root.slope), at))
    assert found == count
