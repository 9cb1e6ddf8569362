"""`solve`, against exact evaluation on a grid and against floating point at random parameters."""

import math
import random
from dataclasses import replace
from fractions import Fraction

import pytest
import sympy

from proofs_check import InputError, parse, sharpen, simplify, solve, verify
from proofs_check.algebra import questions
from proofs_check.kernel.evaluation import judge, truth

PATIENT = 120


@pytest.mark.parametrize(
    ("claim", "given", "whole", "expected"),
    [
        ("2*ceil(3*x) + 1 <= 9*x", "x > 0", False, "{1/3} [5/9, 2/3] [7/9, inf)"),
        ("ceil(1/x) <= 1.25/x", "0 < x <= 1", False, "(0, 5/16] [1/3, 5/12] [1/2, 5/8] {1}"),
        ("(x - 1)^2*(x + 3) > 0", (), False, "(-3, 1) (1, inf)"),
        ("1/x <= 2", (), False, "(-inf, 0) [1/2, inf)"),
        ("ln(x) <= 1", (), False, "(0, e]"),
        ("x^2 == 2", (), False, "{-sqrt(2)} {sqrt(2)}"),
        ("abs(x - 1) + abs(x + 2) <= 3", (), False, "[-2, 1]"),
        ("2*exp(-x/200) <= 0.05", (), False, "[200*ln(40), inf)"),
        ("x <= 10^400", (), False, "(-inf, 10^400]"),
        ("x^2 < 0", (), False, ""),
        ("x^10 <= 2^x", "x >= 2", True, "[59, inf)"),
        ("x^2 <= 2^x", (), True, "[0, 2] [4, inf)"),
        ("x >= 10*ln(x) + 5", (), True, "[43, inf)"),
    ],
)
def test_one_variable(claim, given, whole, expected):
    found = solve(claim, "x", given, "x" if whole else (), PATIENT)
    assert (found.verdict, found.exact) == ("proved", True)
    assert " ".join(map(repr, found.intervals)) == expected
    condition = parse(found.condition)
    for x in range(-10, 100) if whole else (Fraction(k, 144) for k in range(-600, 600, 4)):
        assert truth(condition, {"x": x}) == (judge(found.claim, {"x": x}).outcome == "holds"), x


@pytest.mark.parametrize("seed", range(4))
def test_random_ceilings_against_brute_force(seed):
    rng = random.Random(seed)
    a, b, c = rng.randint(1, 4), rng.randint(1, 5), rng.randint(0, 3)
    slope = a * b + rng.randint(1, 3)
    found = solve(f"{a}*ceil({b}*t) + {c} < {slope}*t", "t", "t > 0", timeout=PATIENT)
    assert found.exact
    condition = parse(found.condition)
    for t in (Fraction(k, 2 * b * slope) for k in range(1, 16 * b * slope)):
        assert truth(condition, {"t": t}) == (a * math.ceil(b * t) + c < slope * t)


def test_an_end_with_no_closed_form_is_enclosed():
    found = solve("x >= 10*ln(x) + 5", given="x >= 1", timeout=PATIENT)
    assert (found.verdict, found.exact) == ("proved", False)
    enough, needed = float(found.intervals[0].low), float(found.necessary.split()[-1])
    assert needed - 10 * math.log(needed) < 5 < enough - 10 * math.log(enough)
    assert enough - needed < 1e-6


@pytest.mark.parametrize(
    ("claim", "name", "given", "expected"),
    [
        ("2*N*exp(-eps^2*m/8) <= delta", "m", "N >= 1, eps > 0, 0 < delta < 1", "m >= 8*ln(2*N/delta)/eps^2"),
        ("2*exp(-2*m*eps^2) <= delta", "eps", "m >= 1, eps > 0, 0 < delta < 1", "eps >= sqrt(ln(2/delta)/(2*m))"),
        ("x <= a*sqrt(x) + b", "x", "a >= 0, b >= 0, x >= 0", "x <= (a + sqrt(a^2 + 4*b))^2/4"),
        ("a*x <= b", "x", (), "a > 0 and x <= b/a or a == 0 and b >= 0 or a < 0 and x >= b/a"),
        ("2*N(g)*exp(-m) <= delta", "m", "N(g) >= 1, delta > 0", "m >= ln(2*N(g)/delta)"),
    ],
)
def test_closed_forms_with_parameters(claim, name, given, expected):
    found = solve(claim, name, given, timeout=PATIENT, functions="N" if "N(" in claim else ())
    assert (found.condition, found.exact, found.intervals) == (expected, True, None)
    assert all(verify(proof.certificate, proof.claim).valid for proof in found.proofs)


def test_the_inversion_of_a_logarithm_is_sufficient_and_within_a_factor():
    found = solve("m >= a*ln(m) + b", "m", "a >= 1, b >= 1", timeout=PATIENT)
    assert (found.verdict, found.exact) == ("proved", False)
    threshold, rng = found.to_sympy().rhs, random.Random(0)
    for _ in range(30):
        a, b = 10 ** rng.uniform(0, 4), 10 ** rng.uniform(0, 4)
        m = float(threshold.subs({symbol: {"a": a, "b": b}[symbol.name] for symbol in threshold.free_symbols}))
        assert m >= a * math.log(m) + b
        assert m / 2.01 < a * math.log(m) + b


def test_a_parameter_that_a_hypothesis_fixes_is_put_in():
    found = solve("2*exp(-2*m*eps^2) <= delta", "m", ["eps == 0.1", "delta == 0.05"], "m", PATIENT)
    assert found.condition == f"m >= {math.ceil(math.log(40) / 0.02)}"


def test_sympy_in_and_mathematics_out():
    x = sympy.Symbol("x", positive=True)
    found = solve(x**2 <= 2, x, timeout=PATIENT)
    assert found.condition == "0 < x <= sqrt(2)"
    assert r"\iff" in found._repr_latex_()


def test_a_set_with_no_end_of_pieces_is_unknown():
    found = solve("floor(n/2) == n/2", integers="n", timeout=PATIENT)
    assert (found.verdict, found.condition, found.exact) == ("unknown", None, False)


def test_contradictory_hypotheses():
    assert solve("x >= a", "x", ["a > 1", "a < 0"], timeout=PATIENT).verdict == "vacuous"


@pytest.mark.parametrize(
    ("claim", "name", "words"),
    [
        ("x > 1", "y", "does not occur"),
        ("eps > m", "M", "did you mean m"),
        ("x > y", None, "name the one"),
        ("1 < 2", None, "prove"),
    ],
)
def test_a_bad_name_is_explained(claim, name, words):
    with pytest.raises(InputError, match=words):
        solve(claim, name)


@pytest.mark.parametrize(
    ("ask", "suggested", "true", "false"),
    [
        (lambda: solve("x^2 >= a", "x", "a >= 1"), "unproved", "x >= a", "x >= 100"),
        (
            lambda: solve("sqrt(d/m) + sqrt(ln(1/delta)/m) <= 1", "m", "m>=d, d>=1, 0<delta<1"),
            "unproved",
            "m >= 4*d + 4*ln(1/delta)",
            "m >= 100*d",
        ),
        (lambda: simplify("x + 1", "x >= 1", upper=True), "unproved", "2*x", "3/2*x"),
        (lambda: sharpen("x + 1 <= c*x", "c", "x >= 1"), "estimate", "1.9999", "1.5"),
    ],
)
def test_a_suggestion_is_offered_only_if_it_survives_the_refuter(monkeypatch, ask, suggested, true, false):
    for text, offered in ((true, parse(true)), (false, None)):
        fields = {suggested: parse(text)} | ({"direction": "least"} if suggested == "estimate" else {})
        monkeypatch.setattr(questions, "_search", lambda _, blank, __, fields=fields: replace(blank, **fields))
        assert getattr(ask(), suggested) == offered


def test_results_have_the_callers_own_symbols():
    n, x = sympy.Symbol("n"), sympy.Symbol(r"\gamma", positive=True)
    f, a = sympy.Function("f"), sympy.IndexedBase("a")
    assert solve(2 * n >= x, n, timeout=PATIENT).to_sympy().subs({n: 2, x: 1}) is sympy.true
    assert solve("2*n >= 1", n, timeout=PATIENT).to_sympy().subs(n, 0) is sympy.false
    assert simplify(n * (f(x) + 1) - n, timeout=PATIENT).to_sympy().expand() == n * f(x)
    assert simplify(n * (a[1] + 1) - n, timeout=PATIENT).to_sympy().expand() == n * a[1]


@pytest.mark.parametrize("function", ["tanh", "sinh"])
def test_a_function_is_undone_by_the_inverse_in_its_record(function):
    found = solve(f"{function}(x) <= a", "x", "0 < a < 1", timeout=120)
    assert found.verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        (
            "sqrt(2*d*ln(e*m/d)/m) + sqrt(ln(1/delta)/(2*m)) <= eps",
            lambda m, d, delta: math.sqrt(2 * d * math.log(math.e * m / d) / m) + math.sqrt(-math.log(delta) / (2 * m)),
        ),
        (
            "(4 + sqrt(d*ln(2*e*m/d)))/(delta*sqrt(2*m)) <= eps",
            lambda m, d, delta: (4 + math.sqrt(d * math.log(2 * math.e * m / d))) / (delta * math.sqrt(2 * m)),
        ),
    ],
)
def test_a_sample_complexity_keeps_every_parameter(claim, holds):
    found = solve(claim, "m", "m >= d >= 1, 0 < eps < 1, 0 < delta < 1", timeout=PATIENT)
    assert found.verdict == "proved" and all(verify(each.certificate, each.claim).valid for each in found.proofs)
    for d, eps, delta in [(1, 0.5, 1e-100), (1000, 0.01, 0.5), (1, 0.99, 0.99)]:
        bound = found.to_sympy().rhs
        m = float(bound.subs({x: {"d": d, "eps": eps, "delta": delta}[x.name] for x in bound.free_symbols}))
        assert holds(m, d, delta) <= eps < holds(m / 30 + d, d, delta)


def test_a_condition_on_one_parameter_is_solved_for_it():
    found = solve("sqrt(2*v*L/n) + 2*L/(3*n) <= sqrt(L/(2*n))", "n", "n >= 1, L > 0, v >= 0", timeout=PATIENT)
    assert (found.condition, found.exact) == ("v < 1/4 and n >= 8*L/(9*(2*sqrt(v) - 1)^2)", True)
