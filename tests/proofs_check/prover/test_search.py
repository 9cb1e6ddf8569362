import math
import random
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

from proofs_check import parse
from proofs_check.expressions.from_polynomials import as_term
from proofs_check.kernel import evaluation
from proofs_check.kernel.atoms import is_zero
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.scopes import Scope
from proofs_check.kernel.signs import NONNEGATIVE, POSITIVE
from proofs_check.kernel.terms import Claim
from proofs_check.kernel.translation import Translator
from proofs_check.notation import read_claim
from proofs_check.prover import attempts, find_proof, z3_bridge
from proofs_check.prover.context.constants import simplest_within
from proofs_check.prover.context.factoring import factorise, multiply
from proofs_check.prover.context.samples import draw
from proofs_check.prover.engine import search
from proofs_check.prover.engine.goals import Step
from proofs_check.prover.engine.writer import Unjustified
from proofs_check.prover.tactics import tactics_for


def poly(text):
    return Translator(Claim(parse("0 < 1")), Scope(), True).value(parse(text), {})


@pytest.fixture
def with_tactics(monkeypatch):
    def use(choose):
        attempts._search_for.cache_clear()
        monkeypatch.setattr(attempts, "tactics_for", choose)

    yield use
    attempts._search_for.cache_clear()


def test_factors_multiply_back():
    rng = random.Random(0)
    parts = ["x", "(x+1)", "(y-2*x)", "sqrt(x+3)", "exp(x/3)", "(ln(y)+x^2)", "(sqrt(y)-1)", "7"]
    for _ in range(60):
        first, second = ("1" + "".join(rng.choice("**/") + rng.choice(parts) for _ in range(4)) for _ in range(2))
        c, factors = factorise(p := poly(f"{first} - {second}"))
        assert is_zero(p - multiply(factors) * c)


def test_samples_meet_narrow_hypotheses_and_agree_with_exact_values():
    hypotheses = [
        (poly("x"), POSITIVE),
        (poly("y - 1000*exp(x)"), NONNEGATIVE),
        (poly("1000*exp(x) + 1 - y"), POSITIVE),
    ]
    p = poly("ln(y)*x - sqrt(y)")
    with np.errstate(all="ignore"):
        samples = draw(hypotheses)
        values = samples.values(p)
    assert samples.count > 50
    for k in range(20):
        point = {x.name: Fraction(column[k]) for x, column in samples.columns.items()}
        assert evaluation.truth(parse("x > 0 and -0.01 < y - 1000*exp(x) < 1.01"), point)
        assert math.isclose(evaluation.enclose(as_term(p), point).low.fraction(), values[k], rel_tol=1e-9)


def test_simplest_within_agrees_with_brute_force():
    rng = random.Random(1)
    for _ in range(200):
        low, high = sorted(Fraction(rng.randint(-300, 300), 97) for _ in range(2))
        least = next(q for q in range(1, 98) if math.ceil(low * q) <= high * q)
        found = simplest_within(low, high)
        assert low <= found <= high
        assert found.denominator == least


@pytest.mark.parametrize(("claim", "given"), [("x/y <= z", ["y >= 0", "x <= z*y"]), ("x^2 < 1", ["0 <= x <= 1"])])
def test_a_goal_that_fails_only_at_an_end_is_not_searched(claim, given):
    assert find_proof(read_claim(claim, given), 120).tried == ()


def bluff(goal):
    yield Step("bluff", [], [], lambda w: None)


def test_a_step_that_the_kernel_rejects_is_dropped_and_the_search_goes_on(with_tactics):
    with_tactics(lambda goal: [(bluff, 1), *tactics_for(goal)])
    attempt = find_proof(read_claim("ln(1+x) >= x - x^2/2", ["x >= 0"]), 120)
    assert attempt.verdict == "proved"
    assert all(lemma[0][0] != "bluff" for lemma in attempt.certificate["lemmas"])


def test_a_bluff_alone_proves_nothing(with_tactics):
    with_tactics(lambda goal: [(bluff, 1)])
    claim = read_claim("x*ln(x) > x - 1", ["x > 0"])
    assert find_proof(claim, 120).verdict == "unknown"
    with pytest.raises((Unjustified, Rejected)):
        find_proof(claim, 120, strict=True)


def test_a_proof_that_rests_on_the_solver_says_so_and_has_no_certificate(with_tactics, monkeypatch):
    monkeypatch.setattr(search, "_SOLVER_SECONDS", 30)
    with_tactics(lambda goal: [])
    attempt = find_proof(read_claim("x^2 + y^2 >= x*y + x - 1"), 120)
    assert (attempt.verdict, attempt.evidence, attempt.certificate) == ("proved", "solver", None)


def test_a_certificate_is_sought_although_the_solver_answered_first(monkeypatch):
    monkeypatch.setattr(search, "_SOLVER_SECONDS", 30)
    monkeypatch.setattr(attempts, "Engine", partial(search.Engine, patience=-1))
    attempt = find_proof(read_claim("x^4 + y^4 + 2 >= 4*x*y"), 120)
    assert (attempt.verdict, attempt.evidence) == ("proved", "certificate")


@pytest.mark.parametrize(
    ("claim", "given"), [("x^2 + y^2 > 2*x*y", []), ("1/x + x > 2", ["x > 0"]), ("2*sqrt(x) < x + 1", ["x >= 0"])]
)
def test_the_solver_does_not_accept_a_claim_that_fails_at_one_point(with_tactics, monkeypatch, claim, given):
    asked = []
    monkeypatch.setattr(attempts, "ask_z3", lambda goal, seconds: asked.append(goal) or z3_bridge.ask_z3(goal, 30))
    with_tactics(lambda goal: [])
    assert find_proof(read_claim(claim, given), 120).verdict == "unknown"
    assert asked


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("S <= x^2/2/(1 - x/3)", ["S == exp(x) - 1 - x", "0 <= x < 3"]),
        ("S <= x^2/2/(1 - x/3)", ["S <= exp(x) - 1 - x", "0 <= x < 3"]),
        ("S == 1/(1 - q)^2", ["S == q/(q - 1)^2 - 1/(q - 1)", "0 < q < 1"]),
    ],
)
def test_rounding_in_a_bound_does_not_make_a_true_goal_look_false(claim, given):
    assert find_proof(read_claim(claim, given), 120, strict=True).verdict == "proved"
