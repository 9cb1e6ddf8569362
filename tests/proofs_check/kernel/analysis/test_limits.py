"""The limit calculator, the derivatives and the midpoint rule, against values that Arb computes."""

import random
from fractions import Fraction

import pytest
from flint import acb, arb, ctx

from proofs_check.kernel import evaluation
from proofs_check.kernel.analysis.derivatives import continuity, derivative
from proofs_check.kernel.analysis.limits import limit
from proofs_check.kernel.analysis.quadrature import enclose_integral
from proofs_check.kernel.analysis.ring import INFINITY, MINUS_INFINITY, op, relate
from proofs_check.kernel.functions.record import formula
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Var
from proofs_check.notation import read_claim, to_plain
from proofs_check.numerics import balls
from proofs_check.numerics.effort import Meter

FAR, INTEGERS, AT_ZERO = op("towards", INFINITY), op("along_integers"), op("towards", 0)


def ball_at(term, x):
    return balls.compile_term(term, Meter())({"x": arb(x)})


def closed_limit(text, domain):
    duties = []
    value = limit(formula(text), "x", domain, lambda _: None, duties)
    if not all(map(evaluation.truth, duties)):
        raise Rejected("a duty fails")
    return value


@pytest.mark.parametrize(
    ("text", "domain", "value"),
    [
        ("2*((1 + x)*ln(1 + x) - x)/x^2", AT_ZERO, "1"),
        ("(sin(x) - x)/x^3", AT_ZERO, "-1/6"),
        ("ln(cosh(x))/x^2", AT_ZERO, "1/2"),
        ("x^x", op("from_above", 0), "1"),
        ("floor(x)", op("from_below", 0), "-1"),
        ("(1 - 2/x)^x", FAR, "exp(-2)"),
        ("x*(e - (1 + 1/x)^x)", FAR, "e/2"),
        ("sqrt(x^2 + x) - x", FAR, "1/2"),
        ("sqrt(x^2 + x) + x", op("towards", MINUS_INFINITY), "-1/2"),
        ("(1 - erf(x))*x*exp(x^2)", FAR, "1/sqrt(pi)"),
        ("arctan(x) + erf(x)", op("towards", MINUS_INFINITY), "-pi/2 - 1"),
        ("binomial(2*x, x)*sqrt(x)/4^x", INTEGERS, "1/sqrt(pi)"),
        ("x*(factorial(x)/(sqrt(2*pi*x)*(x/e)^x) - 1)", INTEGERS, "1/12"),
        ("x*(digamma(x) - ln(x))", FAR, "-1/2"),
        ("(-1)^x/x + sin(x)/ln(x)", INTEGERS, "0"),
    ],
)
def test_published_limits(text, domain, value):
    assert abs(ball_at(closed_limit(text, domain), 0) - ball_at(formula(value), 0)) < 1e-12


@pytest.mark.parametrize(
    ("text", "domain"),
    [
        ("abs(x)/x", AT_ZERO),
        ("1/x", AT_ZERO),
        ("sqrt(x)", AT_ZERO),
        ("sin(x)", FAR),
        ("x - floor(x)", FAR),
        ("(-1)^x", INTEGERS),
        ("(-1)^x/x", FAR),
        ("(-2)^x/x", INTEGERS),
        ("factorial(x)/x^x", FAR),
        ("0*ln(-x)", FAR),
        ("1/(x - x)", FAR),
    ],
)
def test_what_has_no_limit_is_refused(text, domain):
    with pytest.raises(Rejected):
        closed_limit(text, domain)


def test_a_sign_that_is_offered_becomes_a_duty():
    duties = []
    assert limit(formula("x^y"), "x", FAR, lambda _: -1, duties) == formula("0")
    assert relate(Var("y"), "<", 0) in duties


def random_formula(rng, depth):
    if not depth:
        return rng.choice(["x", "x", "1/x", "1", "2", "(1 + 1/x)"])
    a, b = random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    shapes = ["({a} + {b})", "({a} - {b})", "({a}*{b})", "({a}/({b}))", "ln({a})", "sqrt({a})", "exp(-({a}))"]
    return rng.choice([*shapes, "({a})^({b})", "arctan({a})"]).format(a=a, b=b)


def test_random_limits_agree_with_values_far_out(monkeypatch):
    monkeypatch.setattr(ctx, "prec", 3000)
    rng, compared = random.Random(1), 0
    for text in (random_formula(rng, 3) for _ in range(300)):
        try:
            value = closed_limit(text, FAR)
        except (Rejected, ArithmeticError):
            continue
        near, far = (ball_at(formula(text), 2**n) for n in (100, 900))
        if near.is_finite() and far.is_finite():
            compared += 1
            if value in (INFINITY, MINUS_INFINITY):
                assert not (far < near if value == INFINITY else far > near), text
            else:
                gaps = [abs(each - ball_at(value, 0)) for each in (near, far)]
                assert not gaps[1] > gaps[0] + 1e-50 and not gaps[1] > 1, text
    assert compared > 100


def test_random_derivatives_agree_with_difference_quotients(monkeypatch):
    monkeypatch.setattr(ctx, "prec", 300)
    rng, compared, h = random.Random(2), 0, arb(2) ** -60
    for text in (random_formula(rng, 3) for _ in range(150)):
        slope, duties = derivative(term := formula(text), "x")
        x = arb(rng.choice([-1.5, 0.375, 1.25, 3]))
        if all(ball_at(duty, x) == 1 for duty in duties) and ball_at(slope, x).is_finite():
            compared += 1
            assert not abs((ball_at(term, x + h) - ball_at(term, x - h)) / (2 * h) - ball_at(slope, x)) > 1e-12, text
    assert compared > 50


@pytest.mark.parametrize("text", ["abs(x)", "sqrt(x^2)", "max(x, 0)", "(x^2)^(1/2)", "(x^2)^(pi/8)"])
def test_a_corner_fails_a_duty(text):
    assert not all(evaluation.truth(duty, {"x": 0}) for duty in derivative(formula(text), "x")[1])


@pytest.mark.parametrize("text", ["floor(x)", "sign(x)", "1 if x > 0 else 0"])
def test_a_step_is_neither_smooth_nor_continuous(text):
    for calculate in (derivative, continuity):
        with pytest.raises(Rejected):
            calculate(formula(text), "x")


def test_the_midpoint_rule_contains_what_arb_integrates():
    rng = random.Random(3)
    for _ in range(12):
        a, b, low, width = (rng.randint(1, 4) for _ in range(4))
        text, function = rng.choice(
            [
                (f"exp(-{a}*x^2/8)/(x + {b})", lambda z, a=a, b=b: (-a * z * z / 8).exp() / (z + b)),
                (f"sin({a}*x)/(x^2 + {b})", lambda z, a=a, b=b: (a * z).sin() / (z * z + b)),
                (f"x^{a}/(exp(x) + {b})", lambda z, a=a, b=b: z**a / (z.exp() + b)),
            ]
        )
        exact = acb.integral(lambda z, _, f=function: f(z), low, low + width).real
        least, most = enclose_integral(formula(text), "x", Fraction(low), Fraction(low + width), 16)
        assert balls.ball(least) < exact < balls.ball(most) < balls.ball(least) + 1 + exact / 10, text


def test_a_second_derivative_asks_for_that_of_each_unknown_function():
    """The first derivative of f(x)/f(x) has no f' once it is tidied."""
    _, duties = derivative(read_claim("f(x)/f(x) == 0", functions="f").conclusion.sides[0], "x", 2)
    assert any("at(x, 2)" in to_plain(duty) for duty in duties)
