"""Each side condition alone stops a false claim: without it a certificate replays, and with it the same one fails."""

from dataclasses import replace

import pytest

from proofs_check.kernel.logic import certificates, contexts, existence, forms, laws, symbols, syntax
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.laws.registry import LAWS, Law, require
from proofs_check.kernel.logic.steps import opening
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Var
from proofs_check.notation import read_claim
from proofs_check.prover.structured.attempts import finished
from proofs_check.prover.structured.proofs import Proof
from proofs_check.prover.structured.search import Search

SORTS = {"random": "X,Y,Z", "sets": "S,U", "functions": "f,g", "integers": "n,m,k"}
SUM, MEANS = "sum(a[i] for i in 1..n)", "expect(X[i]) for i in 1..n"


def read(claim, given="", args="", **sorts):
    """The claim, and the arguments of a law read with its sorts. `?` marks a statement, and `#` a set."""
    given, args = ([part.strip() for part in text.split(";") if part] for text in (given, args))
    stated = [a[1:] if a[0] == "?" else f"size({a[1:]}) == 0" if a[0] == "#" else f"({a}) == 0" for a in args]
    whole = read_claim(claim, [*given, *stated], **{**SORTS, **sorts})
    pairs = zip(args, whole.given[len(given) :], strict=True)
    terms = [t if a[0] == "?" else t.sides[0].args[0] if a[0] == "#" else t.sides[0] for a, t in pairs]
    return replace(whole, given=whole.given[: len(given)], integers=(*whole.integers, "n", "m", "k")), terms


def certificate_by(claim, script):
    proof = Proof(opening(claim), Search(patience=60), 1)
    script(proof)
    assert proof.prove(claim.conclusion, 0)
    return finished(claim, proof).certificate


def without(patch, name, guard):
    """Take from a law its premise of that number, or its requirement with those words."""
    function = LAWS[name].function
    if isinstance(guard, str):
        for module in (laws.reasoning, laws.functionals, laws.sums, laws.extremes, laws.probability):
            patch.setattr(module, "require", lambda condition, what: guard in what or require(condition, what), False)
        return

    def weaker(context, *args):
        instance = function(context, *args)
        return replace(instance, premises=[p for k, p in enumerate(instance.premises) if k != guard])

    patch.setitem(LAWS, name, Law(weaker, ""))


ONE_GROUP, FAMILY = {"independent": [["X", "Y"]]}, {"independent": ["X"]}
PAIRWISE = {"independent": [["X", "Y"], ["Y", "Z"], ["X", "Z"]]}
# The law, its guard, the false claim, its hypotheses, the law's arguments, and further sorts.
CASES = [
    ("cases", 0, "x <= 0", "", "?x > 0; ?x <= 0"),
    ("cases", 1, "x > 0", "", "?x > 0; ?x > 0"),
    ("detach", 0, "y > 0", "x < 0", "?x > 0 or y > 0"),
    ("detach", 1, "y > 0", "x > 0 or y > 0", "?x > 0 or y > 0"),
    ("absurd", 0, "x > 0", "", "?x > 0"),
    ("equivalent", 0, "x > 0", "", "?2*x > 0; ?x > 0"),
    ("equivalent", 1, "y > 0", "x > 0", "?x > 0; ?y > 0"),
    ("holds", 0, "if(x > 0, 1, 0) == 1", "", "?x > 0"),
    ("instance", 0, "f(x) > 0", "", "?all(f(u) > 0 for u in reals()); x"),
    ("instance", 1, "x != 0", "all(f(u) > 0 for u in reals())", "?all(f(u) > 0 for u in reals()); 1/x"),
    ("instance", 2, "f(x) > 0", "all(f(u) > 0 for u in S)", "?all(f(u) > 0 for u in S); x"),
    ("example", 1, "any(f(u) > 0 for u in S)", "f(x) > 0", "?any(f(u) > 0 for u in S); x"),
    ("example", 2, "any(f(u) > 0 for u in S)", "x in S", "?any(f(u) > 0 for u in S); x"),
    ("here", 0, "X > 0", "", "?X > 0"),
    ("induction", 0, "all(i < 0*i for i in 1..1)", "", "?all(i < 0*i for i in 1..1)"),
    ("induction", 1, "all(i < 2 for i in 1..n)", "", "?all(i < 2 for i in 1..n)"),
    ("congruence", 0, "1/x == 1/x", "", "1/x; 1/x"),
    ("congruence", 1, "f(x) == f(y)", "", "f(x); f(y)"),
    ("congruence", "same function", "f(x) == g(x)", "", "f(x); g(x)"),
    ("equal_bodies", 1, "expect(X) == expect(Y)", "", "expect(X); expect(Y)"),
    ("equal_bodies", "same expectation", "expect(X) == expect(X, given(Y))", "", "expect(X); expect(X, given(Y))"),
    ("equal_bodies", 1, f"{SUM} == sum(a[i] for i in 1..m)", "", f"{SUM}; sum(a[i] for i in 1..m)"),
    ("equal_bodies", 1, f"{SUM} == sum(a[i] for i in 1..n if i > 2)", "", f"{SUM}; sum(a[i] for i in 1..n if i > 2)"),
    ("increasing", "a trend", "f(x) <= f(x + 1)", "", "f(x); f(x + 1)"),
    ("increasing", 0, "exp(x) <= exp(y)", "", "exp(x); exp(y)"),
    ("round_up", 0, "x + 1 <= y", "x < y", "x; y"),
    ("round_up", 1, "n + 1 <= m", "n <= m", "n; m"),
    ("integer", "set of integers", "floor(x) == x", "x in S", "?x in S"),
    ("inhabited", "named set", "any(0 == 0 for x in 1..n)", "", "#range(1, n)"),
    ("finite_part", 0, "size(reals()) == size(reals())", "size(S) >= 0", "#reals(); #S; #S"),
    ("finite_part", 1, "size(reals()) == size(reals())", "size(S) >= 0", "#reals(); #reals(); #S"),
    ("lift", 0, "expect(X) <= expect(Y)", "", "expect(X); expect(Y)"),
    ("lift", "same functional", f"{SUM} <= sum(a[i] for i in 1..m)", "", f"{SUM}; sum(a[i] for i in 1..m)"),
    (
        "lift",
        0,
        "integral(f(x)^2 for x in between(a, b)) >= 0",
        "",
        "integral(0 for x in between(a, b)); integral(f(x)^2 for x in between(a, b))",
    ),
    ("lift_strictly", 0, "expect(X) < expect(Y)", "X <= Y", "expect(X); expect(Y)"),
    ("lift_strictly", 1, "sum(1 for i in 1..n) > 0", "", "sum(0 for i in 1..n); sum(1 for i in 1..n)"),
    ("lift_strictly", 0, f"{SUM} > 0", "any(0 < a[i] for i in 1..n)", f"sum(0 for i in 1..n); {SUM}"),
    (
        "dominated",
        2,
        "sum(1/i for i in 1..infinity()) >= 0",
        "",
        "sum(0 for i in 1..infinity()); sum(1/i for i in 1..infinity()); sum(0 for i in 1..infinity())",
    ),
    (
        "dominated",
        1,
        "sum(1/i for i in 1..infinity()) >= 0",
        "",
        "sum(0 for i in 1..infinity()); sum(1/i for i in 1..infinity()); sum(1/i for i in 1..infinity())",
    ),
    (
        "exchange",
        "do not depend",
        "expect(sum(1 for i in 1..floor(X))) == sum(expect(1) for i in 1..floor(X))",
        "",
        "expect(sum(1 for i in 1..floor(X)))",
    ),
    (
        "exchange",
        0,
        "sum(sum(f(i, j) for j in 1..infinity()) for i in 1..infinity()) == sum(sum(f(i, j) for i in 1..infinity()) for j in 1..infinity())",  # noqa: E501
        "",
        "sum(sum(f(i, j) for j in 1..infinity()) for i in 1..infinity())",
    ),
    ("split", 2, f"{SUM} == sum(a[i] for i in 1..k) + sum(a[i] for i in k+1..n)", "k <= n", f"{SUM}; k"),
    ("split", 3, f"{SUM} == sum(a[i] for i in 1..k) + sum(a[i] for i in k+1..n)", "k >= 0", f"{SUM}; k"),
    ("reindex", 1, "floor(x) == x", "", "sum(f(i) for i in 0..n); x; 1"),
    ("single", 2, "sum(f(u) for u in S if u == x) == f(x)", "", "sum(f(u) for u in S if u == x); x"),
    ("single", 3, f"{SUM} == a[1]", "n >= 1", f"{SUM}; 1"),
    ("empty", 0, f"{SUM} == 0", "", SUM),
    ("count", 0, "sum(1 for i in 1..n) == n", "", "#range(1, n)"),
    ("extend", 2, f"{SUM} == sum(a[i] for i in 1..m if 1 <= i and i <= n)", "", f"{SUM}; #range(1, m)"),
    ("bounds_terms", 1, f"all(a[j] <= {SUM} for j in 1..n)", "", SUM),
    (
        "lift_product",
        0,
        "prod(a[i] for i in 1..n) <= prod(a[i] + 1 for i in 1..n)",
        "",
        "prod(a[i] for i in 1..n); prod(a[i] + 1 for i in 1..n)",
    ),
    (
        "constant_product",
        2,
        "size(range(1, infinity())) == size(range(1, infinity()))",
        "prod(1 for i in 1..infinity()) == 1",
        "prod(1 for i in 1..infinity())",
    ),
    ("least_bound", 0, "sup(0 for x in reals() if x*x < -1) <= 0", "", "sup(0 for x in reals() if x*x < -1); 0"),
    ("least_bound", 1, "sup(x for x in reals()) <= 0", "", "sup(x for x in reals()); 0"),
    ("has_values", 0, "any(0 == 0 for i in 1..n)", "", "sup(i for i in 1..n)"),
    ("finite_extreme", 0, "max(x for x in reals()) >= max(x for x in reals())", "", "max(x for x in reals())"),
    ("finite_extreme", 1, "max(i for i in 1..n) >= max(i for i in 1..n)", "", "max(i for i in 1..n)"),
    (
        "tower",
        "finer",
        "expect(expect(X, given(Y)), given(X)) == expect(X, given(X))",
        "",
        "expect(X, given(X)); expect(X, given(Y))",
    ),
    ("tower", "one term", "expect(expect(Z, given(Y))) == expect(X)", "", "expect(X); expect(Z, given(Y))"),
    ("independent", "mutually", "expect(X*Y) == expect(X)*expect(Y)", "", "X*Y"),
    ("independent", "mutually", "expect(X*Y*Z) == expect(X*Y)*expect(Z)", "", "X*Y*Z", PAIRWISE),
    (
        "independent",
        0,
        "expect(X[n]*X[m]) == expect(X[n])*expect(X[m])",
        "all(X[i] > 0 for i in 1..n)",
        "X[n]*X[m]",
        FAMILY,
    ),
    (
        "independent",
        "not random",
        "expect(X[floor(Y)]*X[floor(Y) + 1]) == expect(X[floor(Y)])*expect(X[floor(Y) + 1])",
        "",
        "X[floor(Y)]*X[floor(Y) + 1]",
        FAMILY,
    ),
    ("irrelevant", "mutually", "expect(X, given(Y)) == expect(X)", "", "expect(X, given(Y))"),
    (
        "independent_product",
        "own index",
        "expect(prod(X[1] for i in 1..n)) == prod(expect(X[1]) for i in 1..n)",
        "",
        "prod(X[1] for i in 1..n)",
        FAMILY,
    ),
    (
        "independent_product",
        "mutually",
        f"expect(prod(X[i] for i in 1..n)) == prod({MEANS})",
        "",
        "prod(X[i] for i in 1..n)",
    ),
    (
        "independent_sum",
        "range that is not random",
        "variance(sum(X[i] for i in 1..floor(Y))) == sum(variance(X[i]) for i in 1..floor(Y))",
        "",
        "sum(X[i] for i in 1..floor(Y))",
        FAMILY,
    ),
    ("hoeffding", 1, "expect(exp(X)) <= exp(expect(X))", "", "X; 0; 0; 1"),
    ("hoeffding", "not random", "expect(exp(X)) <= exp(expect(X))", "", "X; X; X; 1"),
    (
        "union_bound",
        "not random",
        "prob(any(X > 0 for i in 1..floor(Y))) <= sum(prob(X > 0) for i in 1..floor(Y))",
        "",
        "?any(X > 0 for i in 1..floor(Y))",
    ),
    ("attained", 1, "any(f(u) == sup(f(v) for v in S) for u in S)", "", "sup(f(v) for v in S)"),
    ("congruence", "same function", "if(x < y, 1, 0) == if(x <= y, 1, 0)", "", "?x < y; ?x <= y"),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[0]}-{case[1]}")
def test_a_guard_of_a_law_alone_stops_a_false_claim(case, monkeypatch):
    name, guard, *texts = case[:5]
    claim, args = read(*texts, **(case[5] if case[5:] else {}))
    claim = replace(claim, sets=tuple({*claim.sets, "S"}))
    with monkeypatch.context() as patch:
        without(patch, name, guard)
        certificate = certificate_by(claim, lambda proof: proof.apply(name, *args))
    with pytest.raises(Rejected):
        certificates.check(claim, certificate)


def always(value):
    return lambda *_: value


def pull_out_weights(body, stays_inside, functional, real=forms._linearly):
    return real(body, lambda factor: stays_inside(factor) and factor.name != "w", functional)


def keep_random_facts(real=contexts.Context.enter):
    def enter(self, place, *args):
        inner = real(self, place, *args)
        inner.table = {**self.table, **inner.table}
        return inner

    return enter


def at_any_value(proof):
    (every,) = proof.forms.claim.given
    proof.apply("instance", every, Var("X"))


def for_the_outcome_itself(proof):
    """X differs from each u almost surely; take for u the value of X."""
    (every,) = proof.forms.claim.given

    def contradiction(inner, goal):
        u = inner.variables[-1]
        return inner.apply("instance", every, u) and inner.apply("here", st.compare(Var("X"), "!=", u))

    never = replace(every, body=st.compare(Var("X"), "!=", Var(every.variable)))
    proof.inside(never, contradiction)
    proof.apply("instance", never, Var("X"))


def no_steps(proof):
    return None


# What is taken away, the false claim, its hypotheses, and the steps that the search is given.
FOUNDATIONS = {
    "a multiplier that depends on the point": (
        (forms, "_linearly", pull_out_weights),
        f"sum(w[i]*a[i] for i in 1..n)*sum(1 for i in 1..n)*{SUM} == sum(w[i] for i in 1..n)*{SUM}^2",
        "",
        no_steps,
    ),
    "a random variable taken for a constant": (
        (forms, "is_determined", always(True)),
        "expect(X^2) == expect(X)^2",
        "",
        no_steps,
    ),
    "a case of one outcome taken for all": (
        (contexts.Context, "enter", keep_random_facts()),
        "X < 0 or expect(X) >= 0",
        "",
        no_steps,
    ),
    "a constant taken for a random variable": (
        (syntax.Syntax, "at", syntax.Syntax.put),
        "expect(X^2) <= 0",
        "all(expect(u*X) <= 0 for u in reals())",
        at_any_value,
    ),
    "uncountably many null sets": (
        (contexts.Context, "is_late", always(False)),
        "0 > 1",
        "all(prob(X != u) == 1 for u in reals())",
        for_the_outcome_itself,
    ),
    "a series that does not exist": (
        (existence, "is_assumed", always(True)),
        "sum(1/i for i in 1..infinity()) >= 0",
        "",
        no_steps,
    ),
    "an integral that does not exist": (
        (existence, "is_assumed", always(True)),
        "integral(1/x for x in between(0, 1)) >= 0",
        "",
        no_steps,
    ),
    "an unbounded set": (
        (existence, "is_assumed", always(True)),
        "sup(x for x in reals()) >= sup(x for x in reals())",
        "",
        no_steps,
    ),
    "an empty sum that cancels": (
        (symbols, "_can_cancel", always(True)),
        f"sum(a[j]/{SUM} for j in 1..n) == 1",
        f"n < 1 or {SUM} > 0",
        no_steps,
    ),
}


@pytest.mark.parametrize("name", FOUNDATIONS)
def test_a_guard_of_the_foundations_alone_stops_a_false_claim(name, monkeypatch):
    change, *texts, script = FOUNDATIONS[name]
    claim, _ = read(*texts)
    with monkeypatch.context() as patch:
        patch.setattr(*change)
        certificate = certificate_by(claim, script)
    with pytest.raises(Rejected):
        certificates.check(claim, certificate)
