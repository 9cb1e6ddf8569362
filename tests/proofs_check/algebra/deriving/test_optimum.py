"""Optima against the textbooks' values, and balanced choices against a search over a grid."""

from fractions import Fraction

import pytest

from proofs_check import InputError, maximise, minimise, parse, verify
from proofs_check.kernel.evaluation import enclose


def number(text, **point):
    return float(enclose(parse(text), {name: Fraction(x) for name, x in point.items()}).low.fraction())


@pytest.mark.parametrize(
    ("ask", "expression", "given", "value", "at"),
    [
        (minimise, "a/x + b*x", "a > 0, b > 0, x > 0", "2*sqrt(a*b)", "sqrt(a/b)"),
        (minimise, "x^2 + a/(b*x)", "a > 0, b > 0, x > 0", "3*(a/(2*b))^(2/3)", "(a/(2*b))^(1/3)"),
        (maximise, "a*x - b*(exp(x) - 1 - x)", "a > 0, b > 0, x >= 0", "(a + b)*ln(1 + a/b) - a", "ln(1 + a/b)"),
        (minimise, "a/x + b*x", "a > 0, b > 0, 0 < x <= 1", "if(a <= b, 2*sqrt(a*b), a + b)", "min(sqrt(a/b), 1)"),
    ],
)
def test_a_closed_form_is_proved_best(ask, expression, given, value, at):
    found = ask(expression, "x", given, timeout=300)
    assert (found.verdict, found.exact) == ("proved", True)
    for a, b in ((2, 7), (5, 3)):
        assert number(found.value, a=a, b=b) == pytest.approx(number(value, a=a, b=b))
        assert number(found.at, a=a, b=b) == pytest.approx(number(at, a=a, b=b))
    assert all(verify(proof.certificate, proof.claim).valid for proof in found.proofs)


def test_an_integer_gets_a_choice_close_to_the_best():
    found = minimise("a/k + b*k", "k", "a > 0, b > 0, k >= 1", "k", timeout=300)
    assert (found.verdict, found.exact) == ("proved", False)
    for a, b in ((100, 1), (7, 3), (1, 50)):
        k, best = number(found.at, a=a, b=b), min(a / k + b * k for k in range(1, 100))
        assert k == int(k) >= 1
        assert a / k + b * k <= number(found.value, a=a, b=b) <= 1.5 * best


def test_an_integer_without_parameters_is_exact():
    found = minimise("(n - 8/3)^2", "n", integers="n", timeout=300)
    assert (found.value, found.at, found.exact) == ("1/9", "3", True)


@pytest.mark.parametrize(
    ("expression", "given", "verdict", "words"),
    [
        ("1/x", "x > 0", "refuted", "no minimum: it approaches 0 as x tends to infinity"),
        ("ln(x)", "x > 0", "unknown", "falls without bound as x tends to 0"),
        ("a/x + x", (), "unknown", "it seems to have a minimum given a > 0, x > 0"),
    ],
)
def test_no_minimum_is_explained(expression, given, verdict, words):
    found = minimise(expression, "x", given, timeout=300)
    assert (found.verdict, found.value, found.at, found.exact) == (verdict, None, None, False)
    assert words in found.reason


def test_the_variable_must_occur():
    with pytest.raises(InputError, match="did you mean eta"):
        minimise("a/eta + eta", "Eta")


def test_the_command(cli):
    run = cli("maximise", "p*(1 - p)", "--given", "0 <= p <= 1", "--timeout", 300, "--json")
    assert run.code == 0
    assert [run.json[key] for key in ("value", "at", "exact", "verdict")] == ["1/4", "1/2", True, "proved"]


@pytest.mark.parametrize("constraint", [r"\|x v\| \le 1/2, \|v\| = 1", r"\Pr[Y > x] \le 1/2"])
def test_a_constraint_inside_a_norm_or_a_probability_is_not_passed_over(constraint):
    """The free minimum, at x = 1, need not meet it."""
    found = minimise("x + 1/x", "x", ["x > 0", constraint], timeout=300)
    assert (found.verdict, found.value) == ("unknown", None)
    assert "stands inside" in found.reason
