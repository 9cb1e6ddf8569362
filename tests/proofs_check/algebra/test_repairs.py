"""Repairs of refuted claims."""

import pytest

from proofs_check import prove, verify
from proofs_check.algebra import repair
from proofs_check.algebra.edits import is_emptied
from proofs_check.kernel.evaluation import judge
from proofs_check.kernel.terms import Var
from proofs_check.notation import read_claim

PATIENT = 120


@pytest.mark.parametrize(
    ("claim", "given", "integers", "kind", "words"),
    [
        (
            "4*m*ceil(8*t + 2) + 1 <= 42*t*m",
            "t >= 1, m >= 1",
            "m",
            "constant",
            "with 45 in place of 42, and with nothing smaller",
        ),
        ("cosh(x) <= exp(x^2/4)", (), (), "constant", "with 2 in place of 4, and with nothing larger"),
        ("exp(x) <= 1 + x + x^2", "x <= 1.8", (), "constant", "with 1.793 in place of 1.8"),
        ("ln(4*N) - ln(N) == ln(2)", "N > 0", (), "constant", "with 4 in place of 2"),
        ("sum(a[i] for i in 1..3) <= 2", "all(a[i] <= 1 for i in 1..3)", (), "constant", "with 3 in place of 2"),
        ("ceil(x) < 2*x", "x >= 1/2", (), "strictness", "with <= in place of <"),
        ("n^10 <= 2^n", "n >= 2", "n", "threshold", "for n >= 59, and for no smaller threshold"),
        ("x^2 < x", "x > 0", (), "threshold", "for x < 1"),
        ("2*ceil(3*D/alpha) + 1 <= 9*D/alpha", "alpha > 0, D > 0", (), "hypothesis", "if also alpha <= D"),
        ("ln(x) <= x - 1", (), (), "hypothesis", "if also x > 0"),
        ("floor(n/2) + floor((n + 1)/2) == n", (), (), "hypothesis", "if n is an integer"),
        ("1 + x >= exp(x)", (), (), "direction", "with <= in place of >="),
        (
            "2*N*exp(-eps^2*m/8) <= delta",
            "m >= ln(2*N/delta)/eps^2, N >= 1, eps > 0, 0 < delta < 1",
            (),
            "constant",
            "with the factor 8 in the hypothesis m >= 8*ln(2*N/delta)/eps^2, and with nothing smaller",
        ),
        (
            "2*exp(-2*eps^2*m) <= delta",
            "m >= ln(1/delta)/(2*eps^2), eps > 0, 0 < delta < 1",
            (),
            "constant",
            "with the factor 2 in the hypothesis m >= ln(2/delta)/(2*eps^2), and with nothing smaller",
        ),
        (
            "exp(-eps^2*m) <= delta",
            "m >= ln(1/delta)/eps, 0 < eps < 1, 0 < delta < 1",
            (),
            "hypothesis",
            "with the factor 1/eps in the hypothesis m >= ln(1/delta)/eps^2",
        ),
        ("exp(x) - 1 <= x", "0 < x <= 1", (), "direction", "with >= in place of <="),
    ],
)
def test_repairs(claim, given, integers, kind, words):
    result = prove(claim, given, integers, PATIENT)
    found = repair(result.claim, result, PATIENT)
    assert (found.kind, found.description) == (kind, f"it holds {words}")
    assert verify(found.certificate, found.claim).valid
    assert judge(found.claim, result.point).outcome in ("holds", "inadmissible")


def test_a_repair_never_empties_the_hypotheses():
    result = prove("x^2 + 1 == 0", "x >= 0", timeout=PATIENT)
    found = repair(result.claim, result, PATIENT)
    assert (found.kind, found.claim.given) == ("direction", result.claim.given)


def test_a_claim_that_holds_needs_none():
    result = prove("x^2 >= 0", timeout=PATIENT)
    assert repair(result.claim, result, PATIENT) is None


@pytest.mark.parametrize(
    ("claim", "given", "kind", "words"),
    [
        (r"\Pr[|X - \mathbb{E} X| \ge t] \le \mathrm{Var}(X)/t", "t > 0", "exponent", "variance(X)/t^2 in place"),
        (r"\|x - y\|^2 = \|x\|^2 + 2\langle x, y\rangle + \|y\|^2", (), "sign", "- 2*inner(x, y) in place"),
        (r"\|x + y\|^2 \le 1.5\|x\|^2 + 2\|y\|^2", (), "constant", "2 in place of 1.5"),
        (r"\Pr[X \ge t] \le \mathbb{E}[X]/t", "t > 0", "hypothesis", "if also X >= 0"),
        (r"\int_0^\infty e^{-2x} dx = 1/4", (), "constant", "1/2 in place of 1/4"),
    ],
)
def test_repairs_beyond_scalars(claim, given, kind, words):
    result = prove(claim, given, timeout=PATIENT)
    found = repair(result.claim, result, PATIENT)
    assert found.kind == kind and words in found.description
    assert verify(found.certificate, found.claim).valid


@pytest.mark.parametrize(
    ("before", "after", "given", "is_empty"),
    [
        ("exp(x) - 1 <= x", "exp(x) - e <= x", "0 < x <= 1", True),
        ("exp(x) - 1 <= x", "exp(x) - (e - 1) <= x", "0 < x <= 1", True),
        ("exp(x) - 1 <= x", "exp(x) - 1 <= 2*x", "0 < x <= 1", False),
        ("ln(x) <= x - 2", "ln(x) <= x - 1", "x > 0", False),
        ("p <= 1/2", "p <= 1", "0 <= p <= 1", True),
    ],
)
def test_a_claim_that_its_signs_decide_is_empty(before, after, given, is_empty):
    assert is_emptied(read_claim(before, given), read_claim(after, given), {Var("p")}) == is_empty
