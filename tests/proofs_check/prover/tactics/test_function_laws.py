"""Claims with the functions that only their records describe. Each true one has a false twin."""

import pytest

from proofs_check.kernel import certificates
from proofs_check.kernel.polynomials import Rejected
from proofs_check.notation import read_claim
from proofs_check.prover import find_proof
from proofs_check.refute.refuter import find_counterexample

PAIRS = [
    ("cos(x) >= 1 - x^2/2", "cos(x) >= 1 - x^2/2.01", []),
    ("sin(x) >= 2*x/pi", "sin(x) > 2*x/pi", ["0 <= x <= pi/2"]),
    ("sin(x) <= 4*x*(pi - x)/pi^2", "sin(x) <= 0.405*x*(pi - x)", ["0 <= x <= pi"]),
    ("2*sin(x) + tan(x) > 3*x", "2.1*sin(x) + 0.9*tan(x) > 3*x", ["0 < x < pi/2"]),
    ("sin(x)*cos(x) <= 1/2", "sin(x)*cos(x) < 1/2", []),
    ("cos(3*x) == 4*cos(x)^3 - 3*cos(x)", "cos(3*x) == 4*cos(x)^3 + 3*cos(x)", []),
    ("sin(x) > 0.1", "sin(x) > 0.15", ["cos(x) < 0.5", "0 <= x <= 3"]),
    ("sin(x)*sin(y) + x*y/10 <= 1.28", "sin(x)*sin(y) + x*y/10 <= 1.26", ["0 <= x <= 3", "0 <= y <= 3"]),
    ("arctan(x) > 3*x/(1 + 2*sqrt(1 + x^2))", "arctan(x) > 3.01*x/(1 + 2*sqrt(1 + x^2))", ["x > 0"]),
    ("arctan(x) + arctan(1/x) == pi/2", "arctan(x) - arctan(1/x) == pi/2", ["x > 0"]),
    ("abs(arctan(x) - x/(1 + 0.28*x^2)) <= 0.005", "abs(arctan(x) - x/(1 + 0.28*x^2)) <= 0.0048", ["-1 <= x <= 1"]),
    ("1 - erf(x) <= exp(-x^2)", "1 - erf(x) <= exp(-1.1*x^2)", ["x >= 0"]),
    ("sign(x)*x == abs(x)", "sign(x)^2 == 1", []),
    ("Gamma(x) <= 3*x^x", "Gamma(x) <= 2*x^x", ["x >= 1/2"]),
    ("Gamma(x) <= 1/x", "Gamma(x) < 1/x", ["0 < x <= 1"]),
    ("Gamma(x + 1) == x*Gamma(x)", "Gamma(x + 1) == (x + 1)*Gamma(x)", ["x > 0"]),
    ("Gamma(-1/2) == -2*sqrt(pi)", "Gamma(-1/2) > 0", []),
]


@pytest.mark.parametrize(("true", "false", "given"), PAIRS, ids=[pair[0] for pair in PAIRS])
def test_the_claim_has_a_certificate_and_its_twin_a_witness(true, false, given):
    claim, twin = read_claim(true, given), read_claim(false, given)
    attempt = find_proof(claim, 120, strict=True)
    assert (attempt.verdict, attempt.evidence) == ("proved", "certificate")
    with pytest.raises(Rejected):
        certificates.check(twin, attempt.certificate)
    assert find_counterexample(twin, 120).verdict == "refuted"


@pytest.mark.parametrize(
    ("claim", "given"), [("tan(x)^2 >= 0", ["0 <= x <= pi/2"]), ("Gamma(x)^2 >= 0", ["-1 < x < 1"])]
)
def test_a_pole_is_a_point_with_no_value(claim, given):
    assert find_counterexample(read_claim(claim, given), 120).verdict == "undefined"
