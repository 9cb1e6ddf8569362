"""True claims about sums, sequences and unknown functions get certificates, each by the method that it is listed under.

A claim and its hypotheses are separated by semicolons, and `$` stands for `for i in 1..n`.
"""

import pytest

from proofs_check.deadline import Deadline
from proofs_check.kernel import certificates
from proofs_check.kernel.polynomials import Rejected
from proofs_check.notation import read_claim
from proofs_check.prover import attempts, find_proof

FUNCTIONS = {"N(": "N:decreasing", "f(": "f:increasing", "h(": "h"}


def by_scalar_search(claim, seconds, strict=False):
    return attempts.attempt(claim, Deadline.after(seconds), strict)


def claim_of(text):
    conclusion, *given = text.replace("$", " for i in 1..n").split("; ")
    declared = [name for call, name in FUNCTIONS.items() if call in text.replace("if(", "")]
    return read_claim(conclusion, given, [x for x in "djkmn" if x in text], functions=declared)


BY_METHOD = {
    "name the unknowns": [
        "ln(N(b)) <= ln(N(a)); 0 < a <= b; N(b) >= 1",
        "f(floor(x)) + f(sqrt(x)) <= 2*f(x); x >= 1",
        "f(N(x)) >= f(N(y)); x <= y",
        "x < y; f(x) < f(y)",
        "h(h(x)) == x; h(x) == x",
        "m >= 2/t^2; m > 0; n >= 0; all(a[i] >= 1$); t >= sqrt((2 + sum(ln(a[i])$))/m)",
    ],
    "compare term by term": [
        "sum(1/g[i]^2$) <= n/c^2; n >= 1; c > 0; all(g[i] >= c$)",
        "sum(1 for i in 1..n if abs(a[i]) >= t) <= sum(a[i]^2$)/t^2; n >= 0; t > 0",
        "sum(N(g[i])$) <= n*N(c); n >= 0; all(g[i] >= c$)",
        "sum(z[i]^2$) == sum(z[i]$); n >= 0; all(z[i] == 0 or z[i] == 1$)",
    ],
    "split the sums": [
        "sum((a[i] - sum(a[s] for s in 1..n)/n)^2$) == sum(a[i]^2$) - sum(a[i]$)^2/n; n >= 1",
        "sum(c/(i*(i + 1))$) < c; n >= 0; c > 0",
        "sum(i*r^i$) <= r/(1 - r)^2; n >= 0; 0 < r < 1",
        "sum(ln(W[i + 1]/W[i])$) == ln(W[n + 1]/W[1]); n >= 0; all(W[i] > 0 for i in 1..n + 1)",
    ],
    "compare the terms": [
        "sum(exp(a[i])$) >= exp(a[j]); 1 <= j <= n",
        "sum(r[i]$) <= D[1]; n >= 1; D[n + 1] >= 0; all(r[i] <= D[i] - D[i + 1]$)",
    ],
    "use induction": [
        "sum(a[i]/sqrt(sum(a[s] for s in 1..i))$) <= 2*sqrt(sum(a[i]$)); n >= 1; all(a[i] > 0$)",
        "prod(1 - p[i]$) <= exp(-sum(p[i]$)); n >= 0; all(0 <= p[i] <= 1$)",
        "a[n + 1] <= r^n*a[1]; n >= 0; r > 0; all(a[i + 1] <= r*a[i]$)",
        "a[n] <= 2; n >= 1; a[1] <= 2; all(a[i + 1] <= a[i]/2 + 1$)",
        "abs(prod(a[i]$)) == prod(abs(a[i])$); n >= 0",
    ],
    "exponential of a sum": ["ln(prod(a[i]$)) == sum(ln(a[i])$); n >= 0; all(a[i] > 0$)"],
    "bound the tail": ["sum(ln(i)/i$) <= ln(n)^2/2 + 1; n >= 1", "sum(1/factorial(i) for i in 0..n) < 3; n >= 0"],
    "by its tangent": ["prod(1 + 1/i^2$) <= exp(2); n >= 1"],
    "take cases": ["sum(i^i$) <= 300; 1 <= n <= 4"],
    "Euler": ["sum(6*c/(pi*i)^2$) <= c; n >= 1; c > 0"],
    "at their bounds": ["sum(p[i]$) <= c; n >= 1; c > 0; all(p[i] <= c/(2*i^2)$)"],
    "sum by parts": ["sum((D[i] - D[i + 1])*i$) <= B*n; n >= 1; all(0 <= D[i] <= B for i in 1..n + 1)"],
    "binomial theorem": [
        "sum(binomial(m, i) for i in 0..d) <= (e*m/d)^d; 1 <= d <= m",
        "sum(i*binomial(n, i)*p^i*(1 - p)^(n - i) for i in 0..n) == n*p; n >= 0; 0 < p < 1",
    ],
}

#: By whichever search gets there.
FORMS = [
    "sum(a[i]*b[i]$)^2 <= sum(a[i]^2$)*sum(b[i]^2$); n >= 0",
    "sum(a[i]$)*sum(1/a[i]$) >= n^2; n >= 1; all(a[i] > 0$)",
    "exp(sum(p[i]*x[i]$)) <= sum(p[i]*exp(x[i])$); n >= 1; all(p[i] >= 0$); sum(p[i]$) == 1",
    "prod(a[i]$)^(1/n) <= sum(a[i]$)/n; n >= 1; all(a[i] > 0$)",
    "max(a[i]$) <= ln(sum(exp(a[i])$)); n >= 1",
    "min(g[i]$) > 0; n >= 1; all(g[i] > 0$)",
    "sum(a[i] for i in 1..k) <= sum(a[i]$); 0 <= k <= n; all(a[i] >= 0$)",
    "sum(a[n + 1 - i]$) == sum(a[i]$); n >= 0",
    "sum(p[i]*ln(p[i]/q[i])$) >= 0; n >= 1; all(p[i] > 0 and q[i] > 0$); sum(p[i]$) == 1; sum(q[i]$) == 1",
    "any(a[i] >= sum(a[s] for s in 1..n)/n$); n >= 1",
    "max(a[i]$) > 0; n >= 1; not all(a[i] <= 0$)",
    "all(p[i] <= 1$); n >= 1; all(p[i] >= 0$); sum(p[i]$) == 1",
    "h(if(x >= 0, 1, 0)) == h(if(y >= 0, 1, 0)) or abs(y) < c; abs(x - y) < c",
    "abs(x - z) <= 2*r; abs(x - y) <= r or x == y; abs(y - z) <= r",
    "x/(sqrt(1 + 2*x) - 1) >= 1; x > 0",
]

#: A claim that needs each of its hypotheses.
FRAGILE = [
    "sum(a[i]^2$) <= sum(a[i]$)^2; all(a[i] >= 0$)",
    "sum(1/a[i]$) > 0; n >= 1; all(a[i] > 0$)",
    "any(a[i] >= 0$); n >= 1; a[1] >= 0",
    "not all(sqrt(a[i]) > 0$); n >= 1; a[1] == 0; all(a[i] >= 0$)",
]


@pytest.mark.parametrize(("method", "text"), [(method, text) for method in BY_METHOD for text in BY_METHOD[method]])
def test_each_method_proves_its_claims(method, text):
    attempt = by_scalar_search(claim := claim_of(text), 120, strict=True)
    assert (attempt.verdict, attempt.evidence) == ("proved", "certificate")
    certificates.check(claim, attempt.certificate)
    assert any(method in note[0] for note, *_ in attempt.certificate["lemmas"])


@pytest.mark.parametrize("text", FORMS)
def test_quantifiers_and_cases_are_proved(text):
    attempt = find_proof(claim_of(text), 120, strict=True)
    assert (attempt.verdict, attempt.evidence) == ("proved", "certificate")


@pytest.mark.parametrize("text", FRAGILE)
def test_a_proof_fails_without_any_one_hypothesis(text):
    certificate = by_scalar_search(claim_of(text), 120, strict=True).certificate
    certificates.check(claim_of(text), certificate)
    conclusion, *given = text.split("; ")
    for dropped in given:
        weaker = claim_of("; ".join([conclusion, *(h for h in given if h != dropped)]))
        assert by_scalar_search(weaker, 0.15).verdict == "unknown"
        with pytest.raises(Rejected):
            certificates.check(weaker, certificate)
