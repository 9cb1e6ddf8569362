"""Repairs of refuted claims."""

import pytest

from proofs_check import prove, verify
from proofs_check.algebra import repair
from proofs_check.kernel.evaluation import judge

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
