"""No proof rests on the existence of what is plainly infinite. A term of like shape that can exist is still assumed."""

import pytest

from proofs_check.notation import read_claim
from proofs_check.prover import find_proof

SERIES, SUPREMUM = "sum({} for k in 1..infinity())", "sup({} for x in reals())"


@pytest.mark.parametrize(
    ("term", "given", "infinite", "finite"),
    [
        (SUPREMUM, "0 < 1", "x + f(x) - f(x)", "x - f(x)"),
        (SUPREMUM, "0 < 1", "x^2 + f(x)^2", "x^2 - f(x)^2"),
        (SUPREMUM, "all(f(x) >= x for x in reals())", "f(x)", "-f(x)^2"),
        (SERIES, "all(a[k] >= 1/k for k in 1..infinity())", "a[k]", "a[k] - 1/k"),
        (SERIES, "0 < q < 1", "q + a[k]^2", "q^k + a[k]^2"),
        ("inf({} for k in 1..infinity())", "all(a[k] <= 1 for k in 1..infinity())", "a[k] - k", "a[k] + k"),
        ("integral({} for x in between(0, 1))", "all(f(x) == 1/x for x in reals() if x > 0)", "f(x)", "x*f(x)"),
    ],
)
def test_an_assumption_that_cannot_be_met_gives_no_proof(term, given, infinite, finite):
    def verdict(body):
        text = term.format(body)
        return find_proof(read_claim(f"{text} <= 1 + {text}", [given], functions="f"), 60).verdict

    assert (verdict(infinite), verdict(finite)) == ("unknown", "proved")
