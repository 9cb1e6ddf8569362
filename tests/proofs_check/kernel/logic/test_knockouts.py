"""Each row is a step with a false conclusion. The kernel refuses it, and takes it once one guard is knocked out.

A row is `law: argument; ... | hypothesis; ...`. W, X, Y and Z are random, and X is an independent family. W is 0 at
the present outcome. The variable u is chosen after it, so it may be the value of Y. `x -> ...` is a function.
"""

import sys
from dataclasses import replace

import pytest

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.laws.registry import LAWS, Law, require
from proofs_check.kernel.logic.steps import opening
from proofs_check.kernel.terms import Bind, Claim
from proofs_check.notation import read_claim
from proofs_check.prover.structured.proofs import QUICK, Proof
from proofs_check.prover.structured.search import Search

SORTS = {"random": ("W", "X", "Y", "Z"), "vectors": ("v", "w"), "matrices": ("A", "B"), "sets": ("S",)}
FUNCTIONS = (("f", ""), ("g", "convex"))
FAR = "infinity()"
HIT, MISS = "expect(if(Y == u, 1, 0), given(Y))", "expect(0, given(Y))"
NEVER = "all(prob(if(Y == t, 1, 0) == 0) == 1 for t in reals())"


def read(text):
    if text.startswith("x -> "):
        return read(f"0 in set({text[5:]} for x in reals())").args[1]
    is_statement = text.startswith(("all(", "any(", "succ", "distributed", "subset", "0 in", "?"))
    text = text.removeprefix("?")
    claim = read_claim(text if is_statement else f"{text} == {text}", integers="n,m", functions="f,g", **SORTS)
    return claim.conclusion if is_statement else claim.conclusion.sides[0]


def is_taken(row):
    """The claim writes each argument, and so assumes what it may."""
    law, _, rest = row.partition(": ")
    arguments, _, hypotheses = rest.partition(" | ")
    args = [read(text.strip()) for text in arguments.split(";")]
    given = tuple(read("?" + text.strip()) for text in hypotheses.split(";") if text)
    values = [arg for arg in args if not (isinstance(arg, Bind) and arg.kind == "set")]
    written = st.both(*map(st.defined, values), *(st.defined(arg.body) for arg in args if arg not in values))
    conclusion = Bind("all", "u", st.REALS, written)
    proof = Proof(
        opening(Claim(conclusion, given, ("n", "m"), FUNCTIONS, independent=(("X",),), **SORTS)), Search(patience=60), 1
    )
    taken = []

    def take(inner, _):
        inner.prover.gather(inner, st.TRUE)
        taken.append(inner.apply(law, *args, budget=QUICK))
        return False

    proof.inside(conclusion, lambda inner, _: inner.inside(st.implies(read("?W == 0"), st.FALSE), take))
    return taken[0] is not None


def knock_out(patch, law, guard):
    """The premise of that number, or the requirement with those words."""
    function = LAWS[law].function

    def weaker(context, *args):
        instance = function(context, *args)
        return replace(instance, premises=[each for k, each in enumerate(instance.premises) if k != guard])

    if isinstance(guard, int):
        patch.setitem(LAWS, law, Law(weaker, ""))
        return
    for module in {sys.modules[each.function.__module__] for each in LAWS.values()}:
        patch.setattr(module, "require", lambda condition, what: guard in what or require(condition, what), False)


def means(*bodies):
    return "; ".join(f"expect({body})" for body in bodies)


def ranged(kind, body, low=1, high="n"):
    return f"{kind}({body} for i in {low}..{high})"


def area(body, low=0, high=1, x="x"):
    return f"integral({body} for {x} in between({low}, {high}))"


def limit(body, where=f"towards({FAR})"):
    return f"limit({body} for x in {where})"


ROWS = [
    # Functionals
    (0, f"bound_by_squares: {means('1', 'Y', '0')}"),
    (0, f"bound_by_squares: {means('Y', 'abs(Y)', 'Y')}"),
    (0, f"bound_by_squares: {means('0', '0', 'Y')}"),
    (
        "same functional",
        f"bound_by_squares: {ranged('sum', 1, 1, 1)}; {ranged('sum', 1, 1, 2)}; {ranged('sum', 1, 1, 1)}",
    ),
    (0, f"bound_by_powers: {means('Y^(1/2)', 'Y*Z', 'Z^(-1)')} | Y > 0; Z > 0"),
    (1, f"bound_by_powers: {means('Y^(3/2)', 'Y*Y', 'Y^(3/2)')} | Y > 0"),
    (2, f"bound_by_powers: {means('Y^2', 'Z', 'Y^2')} | Y > 0"),
    ("not random", f"bound_by_powers: {means('Y^Z', 'Y', '1^(Z/(Z - 1))')} | Y > 0; Z > 1"),
    (1, f"lift: {area('f(x)')}; {area('0')}"),
    ("no late", f"lift: {HIT}; {MISS} | {NEVER}"),
    ("no late", f"equal_bodies: {HIT}; {MISS} | {NEVER}"),
    (0, f"dominated: {ranged('sum', '-1', 1, FAR)}; {ranged('sum', '-1', 1, FAR)}; {ranged('sum', '0', 1, FAR)}"),
    (2, f"exchange: {area(area('f(x, y)', x='y'))} | {area(area('f(x, y)'), x='y')} == 0"),
    (0, f"exchange: {area(area('f(x, y)', x='y'), 1, 0)} | {area(area('f(x, y)', 1, 0), x='y')} == 0"),
    (1, f"exchange: {area(area('f(x, y)', 1, 0, 'y'))} | {area(area('f(x, y)'), 1, 0, 'y')} == 0"),
    (0, f"bound_by_squares: {area('1', 1, 0)}; {area('9', 1, 0)}; {area('1', 1, 0)}"),
    (0, f"bound_by_powers: {area('0^2', 1, 0)}; {area('-1', 1, 0)}; {area('0^2', 1, 0)}"),
    (1, f"termwise: expect({ranged('sum', '1/Z^2', 1, 1)}) | Z > 0; distributed(Z, uniform(0, 1))"),
    # Logic
    ("unfiltered range", "induction: all(i < 2 for i in 1..n if i > 1)"),
    ("does not average", "congruence: expect(W); expect(0)"),
    # Sums and extremes
    (1, f"split: {ranged('sum', 'f(i)', 1, 2)}; 3/2"),
    ("commute", f"reindex: {ranged('prod', 'A[i]')}; 0; 0"),
    (0, f"single: {ranged('sum', '1/(i - 1)', 1, 1)}; 1"),
    (3, "single: sum(f(i) for i in 1..1 if i > 1); 1"),
    (0, f"exponential_of_sum: {ranged('sum', '1/(i - 1)')}"),
    ("same range twice", f"lift_product: {ranged('prod', '2', 1, 2)}; {ranged('prod', '2', 1, 1)}"),
    (1, f"constant_product: {ranged('prod', '1/t', 1, 0)}"),
    (2, f"finite_extreme: {ranged('max', '1/(i - 1)', 1, 2)}"),
    (0, "best_point: argmax(x for x in reals())"),
    ("a point, and not a value", "best_point: min(f(x) for x in S)"),
    # Probability
    (1, "tower: expect(Y); expect(Y, given(1/Z))"),
    ("no late", f"tower: {HIT}; expect(if(Y == u, 1, 0), given(Y, Z))"),
    (1, "independent: (1/X[1])*X[2] | distributed(X[1], uniform(0, 1)); expect(X[2]) == 1"),
    (2, "independent: X[2]*(1/X[1]) | distributed(X[1], uniform(0, 1)); expect(X[2]) == 1"),
    (
        "ranges that are not random",
        "independent: sum(1 for i in 1..floor(X[1]))*X[1] | expect(sum(1 for i in 1..floor(X[1]))) == expect(X[1])",
    ),
    ("none of them late", "irrelevant: expect(if(X[1] == u, 1, 0), given(X[2]))"),
    (0, f"independent_sum: {ranged('sum', '1/X[i]')}"),
    (0, f"independent_product: {ranged('prod', '1/X[i]')}"),
    (0, "hoeffding: Y; 0; 1; 1/t | 0 <= Y <= 1"),
    # Vectors and convexity
    (0, "coordinates: norm(v, 1/2); 2 | dimension() == 2"),
    (0, "through: inner(v/t, expect(Y*w)); expect(Y*w)"),
    (1, "chord: g(t); -1; t; 2; s"),
    (0, "same_point: derivative(abs(x) for x in at(0, 1)); 0"),
    ("no late", "jensen: expect(1*g(if(Y == u, 1, 0)), given(Y))"),
    ("a metric", "metric: f(s, t); s"),
    (2, "semidefinite: succeq(A, B) | all(inner(v, (A - B)*v) >= 0 for v in vectors()); transpose(A) == A"),
    (1, "least_operator_bound: operator_norm(A); 1"),
    # Limits and derivatives
    ("same point", f"compare_limits: {limit('f(x)', 'towards(0)')}; {limit('f(x)', 'towards(1)')}; 1"),
    (1, f"compare_limits: {limit('f(x)')}; {limit('-f(x)')}; 0"),
    (1, f"compare_limits: {limit('f(x)', 'towards(0)')}; {limit('-f(x)', 'towards(0)')}; 0"),
    (2, f"squeeze: {limit('0')}; {limit('x')}; {limit('0')}; 0"),
    (1, "attained_at: max(-i for i in 1..3); 0"),
    (2, "attained_at: max(x for x in reals() if x < 0); 0"),
    (0, "mean_value: x -> x; 1; 0; 1; 1"),
    (1, "mean_value: x -> abs(x); -1; 1; 1; 1"),
    # Series and integrals
    (0, f"split_series: {ranged('sum', '1', 1, FAR)}; 1; 0"),
    (1, f"split_series: {ranged('sum', '1', 1, FAR)}; 1; 1"),
    (1, f"split_series: {ranged('sum', 'f(i)', 1, FAR)}; 3/2; 0"),
    (2, f"split_series: {ranged('sum', 'f(i)', 1, FAR)}; -1; 0"),
    (1, f"shift_series: {ranged('sum', 'f(i)', 1, FAR)}; 1/2"),
    (1, f"series_converges: {ranged('sum', '1/(i - 2)^2', 1, FAR)}"),
    (2, f"series_converges: {ranged('sum', '1', 1, FAR)}"),
    (0, f"sum_against_integral: {ranged('sum', 'f(i)', 1, 2)}; {area('f(x)', 1, 3)}; 1"),
    (1, f"sum_against_integral: {ranged('sum', '1', 1, 2)}; {area('1')}; 1"),
    ("like ranges", f"sum_against_integral: sum(-1 for i in 1..1 if i > 1); {area('-1')}; 1"),
    (0, f"beta_integral: {area('1', '1/2', 1)}; 1; 1; 1"),
    (1, f"beta_integral: {area('1', 0, '1/2')}; 1; 1; 1"),
    (2, f"beta_integral: {area('x^(-1/2 - 1)')}; 1; -1/2; 1 | Gamma(-1/2) < 0"),
    (5, f"beta_integral: {area('x')}; 1; 1; 1"),
    ("one of the two", f"substitution: {area('1/x')}; {area('1/x')}; x -> x; 2; 0"),
    (0, f"substitution: {area('1/x')}; {area('1/x')}; x -> x; 2; {area('1/x')}"),
    # Named laws
    (0, "by_distribution: distributed(Y, rademacher()); x -> x"),
    ("nothing else", "by_distribution: distributed(Y, rademacher()); x -> x*Y | distributed(Y, rademacher())"),
    (0, "support: distributed(Y, rademacher())"),
    (0, "named_mean: expect(x for x in uniform(1, 0)); x -> 1"),
    ("unfiltered series", f"tail_series: {ranged('sum', 'prob(i <= Y)', 1, 1)}; expect(max(floor(Y) + 1 - 1, 0)); 1"),
    ("index alone", f"tail_series: {ranged('sum', 'prob(2*i <= Y)', 1, FAR)}; expect(max(floor(Y) + 1 - 1, 0)); 1"),
]


@pytest.mark.parametrize(("guard", "row"), ROWS, ids=[f"{row.partition(':')[0]}-{guard}" for guard, row in ROWS])
def test_a_guard_alone_stops_a_false_conclusion(guard, row, monkeypatch):
    assert not is_taken(row)
    knock_out(monkeypatch, row.partition(":")[0], guard)
    assert is_taken(row)
