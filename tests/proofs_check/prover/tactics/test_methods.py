"""Each method proves a claim that needs it. In strict mode, any step that the kernel rejects is an error."""

import pytest

from proofs_check.kernel import certificates
from proofs_check.notation import read_claim
from proofs_check.prover import find_proof

METHODS = [
    ("use monotonicity", "2*x/(2+x) <= ln(1+x)", "x >= 0", ""),
    ("take the limit", "(1+1/x)^x < e", "x > 0", ""),
    ("take cases", "p*ln(p/q)+(1-p)*ln((1-p)/(1-q)) <= (p-q)^2/(q*(1-q))", "0 < p < 1; 0 < q < 1", ""),
    ("take cases", "abs(max(a,b)-max(c,d)) <= max(abs(a-c),abs(b-d))", "", ""),
    ("use Taylor's theorem", "exp(x) <= x + exp(0.56*x^2)", "", ""),
    (
        "use interval arithmetic",
        "abs(ln(1+x) - 0.9974442*x + 0.4712839*x^2 - 0.2256685*x^3 + 0.0587527*x^4) <= 0.00008",
        "0 <= x <= 1",
        "",
    ),
    (
        "use interval arithmetic",
        "abs(exp(x) - (120+60*x+12*x^2+x^3)/(120-60*x+12*x^2-x^3)) <= 10^(-13)",
        "abs(x) <= 0.06",
        "",
    ),
    (
        "use interval arithmetic",
        "abs(exp(-x) - (1 - 0.9998684*x + 0.4982926*x^2 - 0.1595332*x^3 + 0.0293641*x^4)) <= 0.000031",
        "0 <= x <= ln(2)",
        "",
    ),
    ("bound each", "abs(x^50-y^50) <= 50*abs(x-y)", "abs(x) <= 1; abs(y) <= 1", ""),
    ("use chords", "x^30+y^30+z^30 <= 1", "x^2+y^2+z^2 <= 1", ""),
    ("use tangent lines", "x^1000+y^1000+z^1000 >= 3", "x^2+y^2+z^2 >= 3", ""),
    ("take cases", "max(x,y)^60 <= x^60+y^60", "", ""),
    ("take logarithms", "x^50*(1-x)^30 <= (5/8)^50*(3/8)^30", "0 <= x <= 1", ""),
    ("square both sides", "abs(sqrt(x)-sqrt(y)) <= sqrt(abs(x-y))", "x >= 0; y >= 0", ""),
    ("change variable", "(x-y)/(ln(x)-ln(y)) <= ((x^(1/3)+y^(1/3))/2)^3", "0 < y < x", ""),
    ("substitute", "ln(K)/eta+eta*K*T <= 2*sqrt(K*T*ln(K))", "K >= 2; T >= 1; eta == sqrt(ln(K)/(K*T))", ""),
    ("argue by contradiction", "x >= a*ln(x)", "a > 0; x > 0; x >= 2*a*ln(a)", ""),
    ("complete the square", "a^2 + a*b + b^2 + 1 >= a + b", "", ""),
    ("sum of squares", "a/(b+c)+b/(c+d)+c/(d+a)+d/(a+b) >= 2", "a > 0; b > 0; c > 0; d > 0", ""),
    ("order of the variables", "a^3+b^3+c^3+3*a*b*c >= a*b*(a+b)+b*c*(b+c)+a*c*(a+c)", "a >= 0; b >= 0; c >= 0", ""),
    ("name the integers", "floor(floor(n*x)/n) == floor(x)", "n >= 1", "n"),
    ("modulo", "floor(n^2/4) + floor((n+1)^2/4) == n*(n+1)/2", "", "n"),
    ("modulo 2", "n^2 != 4*k + 2", "", "nk"),
    ("round", "ceil(log2(ceil(x))) == ceil(log2(x))", "x >= 1", ""),
    ("use induction", "factorial(n) >= 2*3^(n-2)", "n >= 2", "n"),
    ("use Stirling's formula", "binomial(2*n,n) <= 4^n/sqrt(pi*n)", "n >= 1", "n"),
]

#: Each of these once made a tactic propose a step that the kernel rejected, or lose a hypothesis that it needed.
DELICATE = [
    ("ln(1 - p + p*exp(h)) - p*h <= h^2/8", "0 <= p <= 1", ""),
    ("exp(x) >= (12 + 6*x + x^2)/(12 - 6*x + x^2)", "x >= 0", ""),
    ("4*m*ceil(16*t+2)+1 < (18*m)^(3/2)", "t >= 1; m > t^2", "m"),
    ("ceil(log2(n))+1 <= n", "n >= 1", "n"),
    ("ln(n)^10 <= n", "n >= 3430631121407802", "n"),
    ("x^64-64*x+63 >= 0", "", ""),
    ("(u^2+23)^3*(u+v+z)^33 < (v^2+23)^3*(u+v+w)^55", "0 < u < v; 0 < z; z+1 < w", ""),
    ("-a*ln(a)-b*ln(b)-c*ln(c) <= ln(3)", "a > 0; b > 0; c > 0; a+b+c == 1", ""),
    ("x^n-1 >= n*(x-1)", "x >= 0; n >= 0", "n"),
]

FALSE = [
    ("cosh(x) <= exp(0.499999999999*x^2)", "", ""),
    ("x*ln(x) > x - 1", "x > 0", ""),
    ("x/x == 1", "", ""),
    ("sqrt(x)^2 == x", "", ""),
    ("n^3 < 3^n", "n >= 0", "n"),
    ("4*m*ceil(16*t+2)+1 < (18*m)^(3/2)", "t >= 1; m > t^2", ""),
]


def read(claim, given, integers):
    return read_claim(claim, [h for h in given.split(";") if h], list(integers))


def proof(*case):
    attempt = find_proof(claim := read(*case), 120, strict=True)
    assert (attempt.verdict, attempt.evidence) == ("proved", "certificate")
    certificates.check(claim, attempt.certificate)
    return attempt.certificate


@pytest.mark.parametrize(("method", "claim", "given", "integers"), METHODS)
def test_method(method, claim, given, integers):
    assert any(method in lemma[0][0] for lemma in proof(claim, given, integers)["lemmas"])


@pytest.mark.parametrize("case", DELICATE, ids=lambda case: case[0])
def test_delicate_claim(case):
    assert proof(*case)["lemmas"]


@pytest.mark.parametrize("case", FALSE, ids=lambda case: case[0])
def test_false_claim_is_not_proved(case):
    assert find_proof(read(*case), 0.5).verdict == "unknown"
