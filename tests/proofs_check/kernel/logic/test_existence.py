"""What a certificate may not take to have a value. Each guard alone stops a false claim."""

import pytest

from proofs_check.kernel.logic import certificates, existence, symbols, syntax
from proofs_check.kernel.logic.laws import vectors
from proofs_check.kernel.logic.laws.analysis import integrals
from proofs_check.kernel.logic.laws.registry import require
from proofs_check.kernel.logic.statements import ONE, OUTCOME, TRUE, ZERO, compare, indicator, op
from proofs_check.kernel.logic.steps import Apply, Linear, Within, opening
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Var
from proofs_check.notation import read_claim
from proofs_check.notation.existence import assumptions
from proofs_check.prover.structured.encoding import certificate
from proofs_check.prover.structured.proofs import Proof, steps_of
from proofs_check.prover.structured.search import Search

X = Var("X")


def read(text, *given):
    return read_claim(text, given, random="X,Y", sets="S", functions="f", integers="n")


def term(text):
    return read(f"{text} == 0").conclusion.sides[0]


def from_one_outcome_to_all(claim, here, everywhere):
    """For `A or prob(B) == 1`: some steps where A fails, and some at any outcome."""
    return [Within(claim.conclusion, "", (*here, Within(claim.conclusion.args[1], "", everywhere)))]


def an_unused_logarithm(patch):
    patch.setattr(symbols, "_has_value", lambda *_: True)
    return read("exp(if(x < 0, 0, ln(x))) < 0", "x < 0"), []


def a_factor_with_a_constant_form(patch):
    patch.setattr(vectors, "is_steady", lambda *_: True)
    claim = read("X == 0 or prob(X != 0) == 1", "expect(Y) == 1")
    return claim, from_one_outcome_to_all(claim, [Apply("through", (term("X/X*expect(Y)"), term("expect(Y)")))], ())


def a_law_with_a_value_at_one_outcome(patch, real=existence.parts):
    def parts(term):
        is_law = getattr(term, "name", "") == "distributed"
        return [(None if is_law and place == OUTCOME else place, *rest) for place, *rest in real(term)]

    patch.setattr(existence, "parts", parts)
    claim, law = read("X == 0 or prob(X != 0) == 1"), op("distributed", term("1/X"), op("rademacher"))
    mention = Linear(TRUE, ((op("if", law, ZERO, ZERO), ()),))
    return claim, from_one_outcome_to_all(claim, [mention], (Apply("indicator", (law,)),))


def a_condition_chosen_by_a_test(patch):
    patch.setattr(syntax, "_is_read_as_written", lambda _: False)
    claim, event = read("X <= 0 or prob(if(X > 0, 1, 0) == 1) == 1"), compare(X, ">", ZERO)
    mean = op("expect", indicator(event), op("if", event, op("given", ONE), op("given", ONE)))
    sure, holds = compare(mean, "==", ONE), compare(indicator(event), "==", ONE)
    here = [Apply("holds", (event,)), Linear(sure, ((ONE, (holds,)),))]
    return claim, from_one_outcome_to_all(claim, here, (Linear(holds, ((ONE, (sure,)),)),))


def a_union_with_an_infinite_set(patch):
    patch.setattr(existence, "_is_unknown_set", lambda _: True)
    return read("size(union(S, reals())) == size(union(S, reals()))"), []


def an_end_with_the_name_of_the_variable(patch):
    patch.setattr(existence, "free_variables", lambda *_: ())
    integral = "integral(f(x)*ln(-1 - x^2) for x in between(0, x))"
    claim = read(f"{integral} == {integral}")
    proof = Proof(opening(claim), Search(patience=60), 1)
    assert proof.prove(claim.conclusion)
    return claim, steps_of(proof.records, None)


def an_integral_away_from_its_binder(patch):
    patch.setattr(integrals, "require", lambda condition, what: "the place" in what or require(condition, what))
    slope = "derivative(f(u) for u in at(x, 1))"
    integral = f"integral({slope} for x in between(t, t))"
    claim = read("derivative(f(u) for u in at(t, 1)) < infinity()", f"all({integral} == 0 for t in listed(1))")
    function = term(f"size(set({slope} for x in reals()))").args[0]
    proof = Proof(opening(claim), Search(patience=60), 1)
    assert proof.apply("assumed_differentiable", term(integral), function)
    assert proof.exists(claim.conclusion.sides[0])
    return claim, steps_of(proof.records, None)


@pytest.mark.parametrize(
    "weakened",
    [
        an_unused_logarithm,
        a_factor_with_a_constant_form,
        a_law_with_a_value_at_one_outcome,
        a_condition_chosen_by_a_test,
        a_union_with_an_infinite_set,
        an_end_with_the_name_of_the_variable,
        an_integral_away_from_its_binder,
    ],
)
def test_a_guard_alone_stops_a_false_claim(weakened, monkeypatch):
    with monkeypatch.context() as patch:
        claim, steps = weakened(patch)
        certificates.check(claim, proof := certificate(claim, steps))
    with pytest.raises(Rejected):
        certificates.check(claim, proof)


@pytest.mark.parametrize(
    ("text", "given", "count"),
    [
        ("max(a[i] for i in 1..n) >= 0", [], 1),
        ("max(a[i] for i in 1..n) >= 0", ["n >= 1"], 0),
        ("max(a[i] for i in 1..n if a[i] > 0) >= 0", ["n >= 1"], 1),
        ("expect(X) == big_o(1)", [], 1),
    ],
)
def test_what_is_assumed_to_exist_is_listed(text, given, count):
    assert len(assumptions(read(text, *given))) == count
