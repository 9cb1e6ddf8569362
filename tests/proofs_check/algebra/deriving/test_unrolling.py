"""Each bound against the sequence that meets its recursion with equality, run in exact arithmetic."""

from fractions import Fraction

import pytest

from proofs_check import InputError, parse, unroll, verify
from proofs_check.algebra.deriving.recursions import take_apart
from proofs_check.kernel.evaluation import enclose
from proofs_check.notation import read_claim

B, FIRST = Fraction(3), Fraction(1, 4)


@pytest.mark.parametrize(
    ("relation", "given", "start", "step", "slack"),
    [
        ("a[t+1] <= a[t]/3 + b", "b > 0", 0, lambda a, t: a / 3 + B, 1),
        ("a[t] = 2*a[t-1] + b", (), 0, lambda a, t: 2 * a + B, 1),
        (r"a_{t+1} \le a_t + b t", (), 0, lambda a, t: a + B * t, 1),
        ("a[t+1] <= a[t] + b/(t+1)^2", "b > 0", 0, lambda a, t: a + B / (t + 1) ** 2, 2),
        (
            "a[t+1] <= (1 - 2/(t+1))*a[t] + b/(t+1)^2",
            "b > 0, t >= 1",
            1,
            lambda a, t: (1 - Fraction(2, t + 1)) * a + B / (t + 1) ** 2,
            2,
        ),
        ("a[t+1] <= (1 - 1/t)*a[t] + b/t^2", "b > 0, t >= 1", 1, lambda a, t: (1 - Fraction(1, t)) * a + B / t**2, 2),
        (
            "a[t+1] <= (1 - 2/(t+b))*a[t] + 1/(t+b)^2",
            "b >= 2",
            0,
            lambda a, t: (1 - 2 / (t + B)) * a + 1 / (t + B) ** 2,
            2,
        ),
        ("a[t+1] <= a[t] - b*a[t]^2", "b > 0, a[t] >= 0", 0, lambda a, t: (a - B * a * a).limit_denominator(10**9), 2),
    ],
)
def test_the_bound_holds_and_is_close(relation, given, start, step, slack):
    found = unroll(relation, "t", given, timeout=300)
    assert (found.verdict, found.first) == ("proved", start)
    a = FIRST
    for t in range(start, 60):
        bound = enclose(parse(found.result), {"t": t, "b": B, parse(f"a[{start}]"): FIRST}, bits=200)
        assert a <= bound.high.fraction()
        last, a = a, step(a, t)
    assert bound.low.fraction() <= slack * last
    assert all(verify(proof.certificate, proof.claim).valid for proof in found.proofs)


@pytest.mark.parametrize(
    ("relation", "given", "result"),
    [
        ("a[t+1] <= M*a[t]^2", "M > 0, a[t] >= 0", "(M*a[0])^(2^t)/M"),
        ("a[t+1] <= r[t]*a[t]", "r[t] >= 0", "prod(r[j] for j in 0..(t - 1))*a[0]"),
        ("a[t+1] <= r*a[t] + g[t]", "r > 0", "r^t*a[0] + sum(r^(t - 1 - s)*g[s] for s in 0..(t - 1))"),
    ],
)
def test_exact_solutions(relation, given, result):
    assert unroll(relation, "t", given, timeout=300).result == result


def test_a_bound_on_the_first_member_takes_its_place():
    assert unroll("a[t+1] <= r*a[t]", "t", "0 < r < 1, a[0] <= D", timeout=300).result == "r^t*D"


def test_the_sequence_may_be_any_quantity():
    found = unroll(r"\|w_{t+1} - u\|^2 \le r \|w_t - u\|^2", "t", "0 < r < 1", timeout=300)
    assert found.result == "r^t*norm(w[0] - u, 2)^2"


def test_a_subsequence_does_not_start_where_its_sequence_does():
    found = unroll("a[n[t+1]] <= a[n[t]]/2", "t", "a[0] <= 1", timeout=300)
    assert found.result == "(1/2)^t*a[n[0]]"


def test_a_random_quantity_is_not_taken_for_its_mean():
    r = take_apart(read_claim("X[t+1]^2 <= X[t]^2/2", ["expect(X[0]^2) <= 1"], "t", random="X"), "t")
    assert r.name in r.fixed.random


def test_a_binder_keeps_its_own_variable_in_what_looks_like_a_member():
    claim = read_claim("f(t+1, u) <= f(t, u)/2", ["min(f(0, u) for u in 1..2) <= 1"], "t", functions="f")
    assert take_apart(claim, "t").fixed.given == claim.given


def test_a_negative_coefficient_gives_no_bound():
    """a[t+1] <= -a[t] lets a[2] be as large as it likes."""
    found = unroll("a[t+1] <= -a[t]", "t", timeout=20)
    assert (found.verdict, found.result) == ("unknown", None)
    assert "no bound was found" in found.reason


def test_a_recursion_that_starts_at_an_unknown_index_says_nothing_of_its_first_member():
    found = unroll("a[t+1] <= a[t]/2", "t", "t >= T", timeout=20)
    assert (found.verdict, found.result) == ("unknown", None)
    assert "first index as a number" in found.reason


def test_a_missing_first_index_is_named(cli):
    run = cli("unroll", "a[t+1] <= a[t] + 1/t", "--timeout", 300)
    assert run.code == 3
    assert "t >= 1" in " ".join(run.out.split())


@pytest.mark.parametrize("relation", ["a[t] <= t", "a[t+1] + a[t] <= 1", "0 <= a[t+1] <= a[t]"])
def test_what_is_no_recursion_is_refused(relation):
    with pytest.raises(InputError, match=r"as (in )?a\[t\+1\]"):
        unroll(relation, "t")
