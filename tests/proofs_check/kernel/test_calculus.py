"""Derivatives against SymPy's, and limits against values very near to 0."""

import contextlib
from fractions import Fraction

import mpmath
import pytest
import sympy

from proofs_check.kernel import calculus
from proofs_check.kernel.polynomials import Rejected, atom, lift
from proofs_check.kernel.scopes import Scope
from proofs_check.kernel.signs import POSITIVE

X, Y = (atom("real", name=name) for name in "xy")
x, y = sympy.symbols("x y")


def expression(p):
    def factor(a):
        return {"ln": sympy.log, "exp": sympy.exp, "base": sympy.Add}[a.kind](expression(*a.args))

    return sympy.Add(
        *(c * sympy.Mul(*((factor(a) if a.args else sympy.Symbol(a.name)) ** e for a, e in m)) for m, c in p)
    )


def test_derivatives_agree_with_sympy(chance, oracle):
    checked = 0
    for _ in range(150):
        p = chance.poly(lambda: chance.smooth(3))
        point = {name: Fraction(chance.randint(-200, 300), 101) for name in "xy"}
        at = oracle(point)
        with contextlib.suppress(oracle.Unclear):
            if at.sign_bit(p) and all(at.sign_bit(inner) == POSITIVE for inner in calculus.radicands(p, X)):
                expected = expression(p).diff(x).evalf(30, subs={x: point["x"], y: point["y"]})
                assert float(at.poly(calculus.derivative(p, X))) == pytest.approx(complex(expected).real, rel=1e-12)
                checked += 1
    assert checked > 70


def positive_y():
    scope = Scope()
    scope.learn(lift(Y), POSITIVE)
    return scope


def near_zero(p, logarithm):
    """p at x = exp(-logarithm) and y = 3/2, or None where it has no value. Exponents in mpmath are unbounded."""
    result = 0
    for monomial, c in p:
        term = mpmath.mpf(c.numerator) / c.denominator
        for a, e in monomial:
            value = near_zero(*a.args, logarithm) if a.args else mpmath.exp(-logarithm) if a == X else 1.5
            if value is None:
                return None
            if a.kind == "exp":
                value = mpmath.exp(max(min(value, 1e30), -1e30))
            elif a.kind == "ln":
                value = mpmath.log(value) if value > 0 else None
            if value is None or (value < 0 and e.denominator > 1) or (value == 0 and e < 0):
                return None
            term *= mpmath.mpf(value) ** (mpmath.mpf(e.numerator) / e.denominator)
        result += term
    return result


def test_limits_agree_with_values_near_zero(chance):
    checked = 0
    for _ in range(1500):
        p = chance.poly(lambda: chance.smooth(3))
        if X in p.variables and (near := near_zero(p, 10**18)) is not None:
            with contextlib.suppress(Rejected):
                limit = near_zero(calculus.limit(positive_y(), p, X), 1)
                assert limit is not None, p
                assert float(near) == pytest.approx(float(limit), rel=1e-3, abs=1e-3), p
                checked += 1
    assert checked > 300


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("x*ln(x)^5 + 1/ln(x)", "0"),
        ("exp(-y/x)/x^9", "0"),
        ("exp(y*ln(x))*ln(x)", "0"),
        ("exp(x*ln(x))", "1"),
        ("ln(y + x)/(2 + sqrt(x))", "ln(y)/2"),
        ("arctan(y/x) + cos(x)", "pi/2 + 1"),
        ("erf(1 - y/x^2)", "-1"),
    ],
)
def test_known_limits(text, limit, author):
    assert calculus.limit(positive_y(), author.poly(text), X) == author.poly(limit)


@pytest.mark.parametrize(
    "text",
    [
        "exp(y*ln(x))/x",
        "exp(y*ln(x)^2)",
        "exp(-y*ln(x)/x)",
        "exp(z/x)",
        "floor(-x)",
        "sin(1/x)",
        "arctan(z/x)",
        "arctan((1 - cos(x))/x)",
        "erf(ln(x)/x)",
    ],
)
def test_doubtful_limits_are_refused(text, author):
    with pytest.raises(Rejected):
        calculus.limit(positive_y(), author.poly(text), X)
