"""`sharpen`, against published constants and brute force."""

import math
from fractions import Fraction

import pytest

from proofs_check import parse, sharpen, verify
from proofs_check.kernel.evaluation import judge, truth, value
from proofs_check.kernel.terms import Var

PATIENT = 120


@pytest.mark.parametrize(
    ("claim", "given", "integers", "best", "number"),
    [
        ("2*ceil(3*D/alpha) + 1 <= c*D/alpha", "0 < alpha <= D", (), "9", 9),
        ("4*m*ceil(8*t + 2) + 1 <= c*t*m", "t >= 1, m >= 1", "m", "45", 45),
        ("ln(x) <= c*x", "x > 0", (), "1/e", 1 / math.e),
        ("cosh(x) <= exp(c*x^2)", (), (), "1/2", 0.5),
        ("ln(1 + x) >= c*x", "0 <= x <= 1", (), "ln(2)", math.log(2)),
        ("sqrt(a) + sqrt(b) <= c*sqrt(a + b)", "a >= 0, b >= 0", (), "sqrt(2)", 2**0.5),
        ("3*n^2 + 5*n + 7 >= c*n^2", "n >= 1", "n", "3", 3),
        ("floor(n/2) >= c*n", "n >= 2", "n", "1/3", min(n // 2 / n for n in range(2, 99))),
        ("n^10 <= 2^n", "n >= c", "n, c", "59", 1 + max(n for n in range(200) if n**10 > 2**n)),
        ("2*exp(-2*m*eps^2) <= delta", "eps > 0, 0 < delta <= 1/2, m >= c*ln(1/delta)/eps^2", "m", "1", 1),
        ("exp(x) >= 1 + c*x", (), (), "1", 1),
        ("sum(1/g[i]^2 for i in 1..k) <= c*k", "k >= 1, all(g[i] >= 1/2 for i in 1..k)", "k", "4", 4),
        ("(x + y)^2 == x^2 + c*x*y + y^2", (), (), "2", 2),
    ],
)
def test_sharp_constants(claim, given, integers, best, number):
    found = sharpen(claim, "c", given, integers, PATIENT)
    assert (found.verdict, found.best, found.sharp) == ("proved", best, True)
    assert found.lower - 1e-14 <= number <= found.upper + 1e-14
    assert found.upper - found.lower < 1e-10
    assert all(verify(proof.certificate, proof.claim).valid for proof in found.proofs)


def test_the_path_of_a_constant_that_is_only_approached_refutes_each_better_one():
    found = sharpen("2*ceil(3*t) + 1 <= c*t", "c", "t >= 1", timeout=PATIENT)
    for digits in (1, 5, 30):
        t = value(found.point[Var("t")], {found.parameter: 10 ** (digits + 2)})
        assert judge(found.claim, {"t": t, "c": 9 - Fraction(1, 10**digits)}).outcome == "fails"


def test_a_constant_with_no_closed_form_has_a_proved_end_and_a_refuted_end():
    found = sharpen("ln(1 - x) >= -x - x^2", "c", "0 <= x <= c", timeout=PATIENT)
    assert (found.best, found.sharp, found.direction) == (None, False, "greatest")
    low, high = (math.log(1 - x) + x + x * x for x in map(float, (found.lower, found.upper)))
    assert low > 0 > high
    assert found.upper - found.lower < 1e-6
    assert not truth(found.claim.conclusion, found.point)


def test_a_limit_that_fails_is_not_called_the_best():
    found = sharpen("x*(1 - x) < c", "c", timeout=PATIENT)
    assert (found.best, found.sharp, found.limit, found.lower) == (None, False, parse("1/4"), Fraction(1, 4))
    assert found.upper > Fraction(1, 4)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("x^2 <= c*x", "x > 0"),
        ("ln(x) <= c", "x > 0"),
        ("exp(x) <= c*x", "x >= 1"),
        ("sqrt(x) >= c*x", "x >= 1, c > 0"),
        ("1 <= c*abs(x)", ()),
    ],
)
def test_no_constant_works(claim, given):
    found = sharpen(claim, "c", given, timeout=PATIENT)
    assert (found.verdict, found.best, found.sharp, found.reason) == ("refuted", None, False, "no constant c works")


@pytest.mark.parametrize(
    ("claim", "given", "integers"),
    [
        ("ln(x) <= c*x", (), ()),
        ("ceil(t)/t <= c", "t >= 0, c > 0", "c"),
        ("max(0, c*x, sqrt(x)) <= c*(1 + x)", (), ()),
        ("sum(1/i for i in 1..n) <= c*n", "n >= 1", ()),
    ],
)
def test_a_missing_hypothesis_is_not_a_refutation(claim, given, integers):
    found = sharpen(claim, "c", given, integers, PATIENT)
    assert (found.verdict, found.best) == ("undefined", None)
    assert judge(found.claim, {**found.point, Var("c"): 5}).outcome == "undefined"


@pytest.mark.parametrize(("claim", "given"), [("x <= 0 or ln(x) <= c*x", ()), ("sqrt(x - 1) >= 1", "x >= c")])
def test_a_guard_or_the_constant_itself_may_rule_out_the_points_with_no_value(claim, given):
    assert sharpen(claim, "c", given, timeout=PATIENT).verdict != "undefined"


def test_a_fraction_above_a_partial_sum_is_not_called_the_best():
    found = sharpen("sum(1/i^2 for i in 1..n) <= c", "c", "n >= 1", "n", timeout=10)
    assert found.verdict == "proved" and found.best in (None, "pi^2/6") and found.estimate is None
    assert 1 < found.lower < math.pi**2 / 6 < found.upper <= 2


def test_every_constant_works():
    found = sharpen("x^2 >= -c^2", "c", timeout=PATIENT)
    assert (found.verdict, found.best, found.sharp) == ("proved", None, False)


def test_two_values_of_one_function_are_not_taken_to_be_free():
    # With N(1) and N(2) free, 2 would be the best constant. For a decreasing N it is 1.
    found = sharpen("N(2) <= c*N(1)", "c", "N(1) >= 1, N(2) <= 2", timeout=PATIENT, functions="N:decreasing")
    assert found.best == "1"
    assert found.lower <= 1
