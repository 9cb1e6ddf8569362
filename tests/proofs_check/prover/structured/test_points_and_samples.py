"""The tactics for nested extremes, for Chebyshev's inequality and for one event inside another."""

import pytest

from proofs_check.deadline import Deadline
from proofs_check.notation import read_claim
from proofs_check.prover.structured.attempts import attempt

SCHEDULES = {
    "sets": "T",
    "functions": ["cost", "owner"],
    "integers": "n,j,owner",
    "given": ["n >= 2", "1 <= j <= n", "t in T", "all(1 <= owner(v) <= n for v in T)"],
    "let": [
        "worst(i) = sup(cost(v) for v in T if owner(v) == i)",
        "rivals(i) = max(worst(l) for l in 1..n if l != i)",
    ],
}
COINS = {
    "random": "X",
    "independent": "X",
    "integers": "n",
    "given": ["n >= 1", "a > 0", "all(X[i] == -1 or X[i] == 1 for i in 1..n)", "all(expect(X[i]) == 0 for i in 1..n)"],
}
SIGNS = COINS | {"given": [*COINS["given"], "all(-2 <= c[i] <= 2 for i in 1..n)"]}
TRIALS = {
    "sets": "H",
    "functions": ["u", "v"],
    "given": ["all(expect(if(v(h, t) > 1, 1, 0) for t in law(Q)) >= 1/3 for h in H)"],
    "let": [
        "first = expect(if(any(u(h, s) > 0 for h in H), 1, 0) for s in law(P))",
        "both = expect(expect(if(any(u(h, s) + v(h, t) > 1 for h in H), 1, 0) for t in law(Q)) for s in law(P))",
    ],
}
#: A setting, a true claim, and a false twin.
TWINS = {
    "two extremes against one": (
        SCHEDULES,
        "rivals(j) == sup(cost(v) for v in T if owner(v) != j)",
        "rivals(j) == sup(cost(v) for v in T)",
    ),
    "a filter that needs cases": (SCHEDULES, "owner(t) == j or cost(t) <= rivals(j)", "cost(t) <= rivals(j)"),
    "an attained maximum": (
        SCHEDULES,
        "rivals(j) > 3 => any(worst(l) > 3 for l in 1..n if l != j)",
        "rivals(j) >= 3 => any(worst(l) > 3 for l in 1..n if l != j)",
    ),
    "chebyshev": (
        COINS,
        "prob(abs(sum(X[i] for i in 1..n)) >= a) <= n/a^2",
        "prob(abs(sum(X[i] for i in 1..n)) >= a) <= n/(2*a^2)",
    ),
    "hoeffding with bounded weights": (
        SIGNS,
        "prob(sum(c[i]*X[i] for i in 1..n) >= a) <= exp(-a^2/(8*n))",
        "prob(sum(c[i]*X[i] for i in 1..n) >= a) <= exp(-a^2/(2*n))",
    ),
    "symmetrisation": (TRIALS, "first <= 3*both", "first <= 2*both"),
}


def verdict(setting, claim, seconds):
    return attempt(read_claim(claim, **setting), Deadline.after(seconds), strict=True).verdict


@pytest.mark.parametrize(("setting", "true", "false"), TWINS.values(), ids=TWINS)
def test_a_claim_is_proved_and_its_false_twin_is_not(setting, true, false):
    """A slow machine only makes the attempt on the twin weaker."""
    assert verdict(setting, true, 300) == "proved"
    assert verdict(setting, false, 0.5) == "unknown"


def test_a_range_of_one_has_no_other_member():
    setting = SCHEDULES | {"given": ["n >= 1", *SCHEDULES["given"][1:]]}
    assert verdict(setting, "rivals(j) <= sup(cost(v) for v in T)", 0.5) == "unknown"
