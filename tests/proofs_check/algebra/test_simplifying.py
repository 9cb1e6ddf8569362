"""`simplify`: equal forms, tidy bounds, and the rewritings that SymPy gets wrong."""

import pytest
import sympy

from proofs_check import InputError, simplify, verify

PATIENT = 120


@pytest.mark.parametrize(
    ("expression", "given", "integers", "expected"),
    [
        ("ln(2*N) - ln(N)", "N > 0", (), "ln(2)"),
        ("sqrt(x^2)", (), (), "abs(x)"),
        ("sqrt(x^2)", "x >= 0", (), "x"),
        ("(x^2 - 1)/(x - 1)", "x > 1", (), "x + 1"),
        ("abs(x - y) + max(x, y)", "x <= y", (), "2*y - x"),
        ("floor(n/2) + ceil(n/2)", (), "n", "n"),
        ("ln(N)/sqrt(8*ln(N)/T) + sqrt(8*ln(N)/T)*T/8", "N >= 2, T >= 1", (), "sqrt(T*ln(N)/2)"),
        ("sum(i for i in 1..n)", "n >= 0", "n", "n*(n + 1)/2"),
        ("floor(log2(2^31 - 1) + 1)", (), (), "31"),
        ("ln(x^2)", "x < 0", (), "ln(x^2)"),
    ],
)
def test_equal_forms(expression, given, integers, expected):
    found = simplify(expression, given, integers, PATIENT)
    assert (found.verdict, found.relation, found.result) == ("proved", "==", expected)
    assert verify(found.proofs[0].certificate, found.statement).valid


@pytest.mark.parametrize(
    ("expression", "given", "relation", "expected"),
    [
        ("2*ceil(3*D/alpha) + 1", "0 < alpha <= D", "<=", "9*D/alpha"),
        ("3*n^2 + 5*n + 7", "n >= 1", "<=", "15*n^2"),
        ("3*n^2 + 5*n + 7", "n >= 1", ">=", "3*n^2"),
        ("floor(x)", "x >= 1", ">=", "x/2"),
        ("ceil(x)", "x > 0", "<=", "x + 1"),
        ("ln(2*m + 1)", "m >= 1", "<=", "ln(3*m)"),
        ("ln(n + 1)", "n >= 1", ">=", "ln(n)"),
        ("sqrt(a) + sqrt(b)", "a >= 0, b >= 0", "<=", "sqrt(2)*sqrt(a + b)"),
        ("sqrt(n + 1) - sqrt(n)", "n >= 1", "<=", "1/(2*sqrt(n))"),
    ],
)
def test_tidy_bounds(expression, given, relation, expected):
    found = simplify(expression, given, timeout=PATIENT, upper=relation == "<=", lower=relation == ">=")
    assert (found.verdict, found.relation, found.result) == ("proved", relation, expected)
    assert verify(found.proofs[0].certificate, found.statement).valid


@pytest.mark.parametrize(("expression", "mend"), [("x/x", "assume x != 0"), ("exp(ln(x))", "assume x > 0")])
def test_a_gap_in_the_domain_is_not_simplified_away(expression, mend):
    found = simplify(expression, timeout=PATIENT)
    assert (found.verdict, found.result) == ("undefined", expression)
    assert mend in found.reason


def test_the_assumptions_of_sympy_symbols_count():
    n = sympy.Symbol("n", positive=True, integer=True)
    found = simplify(n**2 + 3 * n, upper=True, timeout=PATIENT)
    assert found.result == "4*n^2"
    assert found.to_sympy() == 4 * n**2
    assert found._repr_latex_().startswith(r"$n^{2} + 3 n \le 4 n^{2}")


def test_bad_requests():
    with pytest.raises(InputError, match="is a statement"):
        simplify("x < 1")
    with pytest.raises(InputError, match="one at a time"):
        simplify("x + 1", upper=True, lower=True)
