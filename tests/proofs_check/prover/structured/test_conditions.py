"""The conditions under which a conclusion has a value."""

from dataclasses import replace

import pytest

from proofs_check.api.searches import find_proof, missing_conditions
from proofs_check.notation import read_claim, to_plain

PATIENCE = 60  # seconds; each takes milliseconds


def read(text, *given):
    return read_claim(f"{text} <= {text}", given, "n", random="X", vectors="w", functions="f")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sum(ln(1 - p)*a[i] for i in 1..n)", ["all(1 - p > 0 for i in 1..n)"]),
        ("expect(X, given(X > t))", ["prob(X > t) != 0"]),
        ("expect(f(x) for x in law(D^n))", ["D > 0"]),
        ("expect(X)*Gamma(t/2)", ["t/2 > 0"]),
        ("coordinate(w, n)", ["n >= 1", "n <= dimension()"]),
        ("expect(1/X)", ["X != 0"]),
    ],
)
def test_the_conditions_give_the_conclusion_a_value(text, expected):
    found = missing_conditions(claim := read(text), PATIENCE)
    assert list(map(to_plain, found)) == expected
    assert find_proof(replace(claim, given=found), PATIENCE).verdict == "proved"


@pytest.mark.parametrize(
    "claim", [read("expect(X)/t", "t > 1"), read("sup(x*t for x in reals())"), read("expect(X)/(1 - 1)")]
)
def test_none_is_offered_that_follows_or_that_plainly_fails(claim):
    assert missing_conditions(claim, PATIENCE) == ()
