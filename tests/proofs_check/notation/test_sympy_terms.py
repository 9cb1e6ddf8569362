"""Terms to SymPy and back."""

import pytest
import sympy

from proofs_check.errors import InputError
from proofs_check.notation import parse, read_claim, reading, to_plain
from proofs_check.notation.sympy_terms import from_sympy, to_sympy

x, y = sympy.symbols("x y", real=True)


@pytest.mark.parametrize(
    "text",
    [
        "9*D/alpha",
        "2*ceil(3*t) + 1",
        "1 - x",
        "-x/2",
        "x - 3*y/(2*z)",
        "1/sqrt(m)",
        "1/x^2",
        "x^(3/2)",
        "exp(-epsilon^2*m/8)",
        "E*I*N*gamma",
        "e + pi",
        "min(x, y) <= abs(x)",
        "binomial(n, k)*factorial(n)",
        "sum(1/gamma[i]^2 for i in 1..k)",
        "if(x > 0, x, y)",
        "x > 0 and y > 0",
        "cover(r/6)",
    ],
)
def test_a_simple_form_comes_back_as_it_was(text):
    assert to_plain(from_sympy(to_sympy(parse(text, functions=["cover"])))) == text


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (sympy.Float(0.1) * x, "x/10"),
        (y - sympy.Float(2.5), "y - 5/2"),
        (sympy.Mul(x, 1 / x, evaluate=False), "x/x"),
        (x - sympy.Mul(2, x + y, evaluate=False) * y, "x - 2*y*(x + y)"),
        (sympy.log(x, 2), "ln(x)/ln(2)"),
        (x ** (-y), "x^(-y)"),
        (sympy.Symbol("e") * sympy.E, "e*e_"),
        (sympy.Symbol(r"\gamma_1"), "gamma_1"),
    ],
)
def test_from_sympy(expression, text):
    assert to_plain(from_sympy(expression)) == text


def test_assumptions_become_hypotheses():
    m, t = sympy.Symbol("m", integer=True, positive=True), sympy.Symbol("t", nonnegative=True)
    assert reading(read_claim(m * t >= t, given=[t < 5])) == "m*t >= t for t < 5, m > 0, t >= 0, integer m"


@pytest.mark.parametrize(
    "expression",
    [sympy.zeta(x), sympy.oo * x, sympy.I * x, sympy.true, x + sympy.Symbol("x"), sympy.Symbol("__import__('os')")],
)
def test_what_has_no_term_is_refused(expression):
    with pytest.raises(InputError):
        from_sympy(expression)


def test_limits_that_run_backwards_are_refused_since_sympy_negates_such_a_sum():
    i = sympy.Symbol("i", integer=True)
    assert sympy.Sum(i, (i, 5, 2)).doit() == -7
    with pytest.raises(InputError, match="run backwards"):
        from_sympy(sympy.Sum(i, (i, 5, 2)))
    assert from_sympy(sympy.Sum(i, (i, 5, 4))) == parse("sum(i for i in 5..4)")


@pytest.mark.parametrize("text", ["9^9^9^9", "factorial(10^9)", "sqrt(-1) > 0", "all(x > i for i in 1..k)"])
def test_what_sympy_cannot_hold_is_refused(text):
    with pytest.raises(InputError):
        to_sympy(parse(text))
