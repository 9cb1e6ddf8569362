"""Each kind of failure is found, by the search alone, and its witness is the simplest."""

import math
from fractions import Fraction

import pytest

from proofs_check.kernel.evaluation import judge
from proofs_check.notation import parse, read_claim, to_plain
from proofs_check.refute.refuter import find_counterexample


def refute(claim, given="", integers="", functions=()):
    read = read_claim(claim, [part for part in given.split(";") if part], integers.split(), functions=functions)
    finding = find_counterexample(read, 120)
    # A witness has to survive being written out and read back.
    written = {to_plain(name): to_plain(value) for name, value in finding.point.items()}
    again = {parse(name, functions=functions): parse(value) for name, value in written.items()}
    assert judge(read, again).outcome == ("fails" if finding.verdict == "refuted" else "undefined")
    return finding.verdict, ", ".join(f"{name} = {value}" for name, value in written.items())


@pytest.mark.parametrize(
    ("claim", "given", "integers", "witness"),
    [
        ("4*m*ceil(8*t + 2) + 1 <= 42*t*m", "t >= 1; m >= 1", "m", "m = 1, t = 8/7"),
        ("2*ceil(3*t) + 1 <= 8.999*t", "t >= 1", "", "t = 9001/9000"),
        ("floor(ln(x)) < ln(x)", "x > 1", "", "x = e"),
        ("ln(x) < x/e", "x > 0", "", "x = e"),
        ("exp(x) > 3*x + 3 - 3*ln(3)", "", "", "x = ln(3)"),
        ("x + 2/x > 2*sqrt(2)", "x > 0", "", "x = sqrt(2)"),
        ("x < 1", "x*ln(x) == e", "", "x = e"),
        ("a*b + b*c + c*a <= 0.333333333333", "a + b + c == 1", "", "a = 1/3, b = 1/3, c = 1/3"),
        ("(a + 2*b + 3*c)^2 <= 13.99999999*(a^2 + b^2 + c^2)", "a > 0", "", "a = 1, b = 2, c = 3"),
        ("-p*ln(p) <= 50*p", "0 < p < 1", "", f"p = 1/{10**22}"),
        ("ln(ln(x)) <= 10", "x > 2", "", "x = 10^9566"),
        ("1000^n >= factorial(n)", "n >= 1", "n", "n = 2714"),
        ("x^2 - 61*y^2 != 1", "x >= 1; y >= 1", "x y", "x = 1766319049, y = 226153980"),
        ("all(i^3 <= 1000*i^2 + 5 for i in 1..k)", "k >= 1", "k", "k = 1001"),
        ("sum(1/2^i for i in 1..k) < 1 - 10^(-30)", "k >= 0", "k", "k = 100"),
        ("sum(a[i] for i in 1..k if a[i] > 1) <= sum(a[i] for i in 1..k)", "k >= 1", "k", "k = 1, a[1] = -1"),
    ],
)
def test_the_simplest_witness(claim, given, integers, witness):
    assert refute(claim, given, integers) == ("refuted", witness)


@pytest.mark.parametrize(
    ("claim", "given", "integers"),
    [
        ("ceil(ln(x)) < ln(x) + 1 - 10^(-20)", "x >= 100", ""),
        ("n*sqrt(3) - floor(n*sqrt(3)) >= 10^(-15)", "n >= 1", "n"),
        ("abs(n*e + 0.3 - floor(n*e + 0.3) - 0.5) > 10^(-12)", "n >= 1", "n"),
        ("ceil(n/7) + ceil(n/11) + ceil(n/13) + ceil(n/17) <= n/7 + n/11 + n/13 + n/17 + 3.63", "n >= 2", "n"),
        ("2^n - floor(2^n/n)*n != 2 or floor(n/11)*11 != n", "n >= 12", "n"),
        ("abs(5^a - 7^b) >= 5^a/10^9", "a >= 1; b >= 1", "a b"),
        ("x + 2*y < sqrt(5)", "x^2 + y^2 == 1", ""),
        ("x < 0.9", "exp(x) + exp(-x) == 3", ""),
        ("u + v + w < 6.0001", "(u - 1)^2 + (v - 2)^2 + (w - 3)^2 <= 10^(-8)", ""),
        ("p*ln(p/q) + (1 - p)*ln((1 - p)/(1 - q)) >= 2.000000000001*(p - q)^2", "0 < p < 1; 0 < q < 1", ""),
        ("(1 - p)*exp(-t*p) + p*exp(t*(1 - p)) < exp((1 - 2*p)*t^2/(4*ln((1 - p)/p)))", "0 < p < 1/2; t > 0", ""),
        ("N*exp(-eps*m) < delta", "0 < eps < 1; 0 < delta < 1; N >= 1; m >= ln(N/delta)/eps", "m N"),
        ("N*(1 - eps)^m <= delta", "0 < eps < 1; 0 < delta < 1; N >= 1; m >= 0.999999999*ln(N/delta)/eps", "m N"),
        ("sum(1/i for i in 1..k) <= 20", "k >= 1", "k"),
        ("-sum(p[i]*ln(p[i]) for i in 1..k) <= 2", "all(p[i] > 0 for i in 1..k); sum(p[i] for i in 1..k) == 1", "k"),
        ("a[k] <= 1.99", "k >= 1; a[1] == 0; all(a[i + 1] == a[i]/2 + 1 for i in 1..k)", "k"),
        ("1/x > 0", "", ""),
    ],
)
def test_hard_counterexamples(claim, given, integers):
    assert refute(claim, given, integers)[0] == "refuted"


@pytest.mark.parametrize(
    ("claim", "given", "function"),
    [
        ("F(x) < F(y)", "x < y", "F:increasing"),
        ("F(F(x)) >= F(x)", "", "F:increasing"),
        ("F(exp(x)) <= F(1 + x + x^2)", "x <= 1.7933", "F:increasing"),
        ("F(x) == F(y)", "x^2 == y^2", "F"),
    ],
)
def test_unknown_functions(claim, given, function):
    assert refute(claim, given, functions=[function])[0] == "refuted"


@pytest.mark.parametrize(
    ("claim", "given", "integers", "witness"),
    [
        ("x/x == 1", "", "", "x = 0"),
        ("abs(1/(ln(x) - 3)) > 0", "x > 0", "", "x = exp(3)"),
        ("factorial(n/2) >= 1", "n >= 0", "n", "n = 1"),
        ("max(a[i]^2 for i in 1..k) >= 0", "k >= 0", "k", "k = 0"),
    ],
)
def test_points_with_no_value(claim, given, integers, witness):
    assert refute(claim, given, integers) == ("undefined", witness)


def test_no_simpler_rational_fails():
    """Against a list of all the rationals of smaller size."""
    witness = Fraction(refute("ceil(7*x) <= 7.4*x", "x >= 2")[1].removeprefix("x = "))
    size = (witness.numerator + 1) * (witness.denominator + 1)
    smaller = [Fraction(p, q) for q in range(1, size) for p in range(2 * q, (size - 1) // (q + 1))]
    assert smaller and all(math.ceil(7 * x) <= Fraction(74, 10) * x for x in smaller)


def test_the_same_claim_gives_the_same_witness():
    arguments = "x >= a*ln(x) + b", "a >= 1; b > 0; x >= 2*a*ln(a) + 1.5*b"
    assert refute(*arguments) == refute(*arguments)


@pytest.mark.parametrize(
    "claim", ["exp(-x^2) > 0", "1 + exp(-x^2) > 1", "ln(exp(x)) == x", "x == 0 or x/x == 1", "floor(x) > x - 1"]
)
def test_underflow_and_rounding_give_no_false_witness(claim):
    assert find_counterexample(read_claim(claim), 0.1) is None
