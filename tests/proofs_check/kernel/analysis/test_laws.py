"""Each row would give a false conclusion, and just one premise or one guard of its law stands in the way."""

import pytest

from proofs_check.kernel.logic.laws import LAWS
from proofs_check.kernel.logic.steps import opening
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Claim
from proofs_check.notation import read_claim, to_plain
from proofs_check.prover.structured.proofs import Proof
from proofs_check.prover.structured.search import Search

FAR = "infinity()"


def term(text, **sorts):
    if text.startswith("x -> "):
        return read_claim(f"0 in set({text[5:]} for x in reals())", **sorts).conclusion.args[1]
    return (
        read_claim(text).conclusion
        if "<" in text and "for" not in text
        else read_claim(f"{text} == 0", **sorts).conclusion.sides[0]
    )


def instance(law, arguments, given=(), **sorts):
    args = [term(text, **sorts) for text in arguments]
    hypotheses = read_claim("0 == 0", given, **sorts)
    proof = Proof(
        opening(Claim(hypotheses.conclusion, hypotheses.given, random=hypotheses.random)), Search(patience=60), 0
    )
    return proof, LAWS[law].instance(proof.context, args)


ROWS = {
    "a pole inside the range": (
        "fundamental_theorem", ["integral(1/x^2 for x in between(-1, 1))", "x -> -1/x", "-1", "1"], 2, "-1 <= x",
    ),
    "an antiderivative that jumps": (
        "antiderivative", ["integral(0 for x in between(-1, 1))", "x -> abs(x)/x", "0"], 1, "x != 0",
    ),
    "an end outside the smooth range": (
        "fundamental_theorem", ["integral(1 for x in between(-1, 2))", "x -> abs(x)", "1", "2"], 1, "1 <= -1",
    ),
    "another derivative": (
        "fundamental_theorem", ["integral(x for x in between(0, 1))", "x -> x^2", "0", "1"], 1, "x == 2*x",
    ),
    "ends in the wrong order": (
        "antiderivative", ["integral(1 for x in between(1, 0))", "x -> 5*x", "0"], 1, "1 < 0",
    ),
    "an antiderivative with no limit": (
        "antiderivative", [f"integral(cos(x) for x in between(0, {FAR}))", "x -> sin(x)", "0"], 1, "limit",
    ),
    "a Gamma integral that stops short": (
        "antiderivative", ["integral(exp(-x) for x in between(0, 1))", "x -> 0", "0", "1", "1", "x -> x", "1"],
        1, "from_below(1)) == 0",
    ),
    "a divergent integral": ("integral_converges", ["integral(1/x for x in between(0, 1))"], 1, "from_above"),
    "a pole between ends that behave": (
        "integral_converges", ["integral(1/x^2 for x in between(-1, 1))"], 1, "1/x^2 == 1/x^2",
    ),
    "a pole at an end": ("integral_exists", ["integral(1/x for x in between(0, 1))", "0", "1"], 1, "1/x == 1/x"),
    "a cut outside the range": ("split_integral", ["integral(1/x for x in between(1, 2))", "-1"], 1, "1 <= -1"),
    "a substitution that ends elsewhere": (
        "substitution",
        ["integral(1 for x in between(0, 1))", "integral(2*x for x in between(0, 2))", "x -> x^2", "1",
         "integral(1 for x in between(0, 1))"], 1, "from_below(2)) == 1",
    ),
    "a substitution that turns back": (
        "substitution",
        ["integral(1 for x in between(1, 4))", "integral(abs(2*x) for x in between(-1, 2))", "x -> x^2", "1",
         "integral(1 for x in between(1, 4))"], 1, "2*x != 0",
    ),
    "a divergent series": ("series_converges", [f"sum(1/k for k in 1..{FAR})"], 1, "limit"),
    "a ratio of 2": ("partial_sums", [f"sum(2^k for k in 0..{FAR})", "x -> 2^(x + 1)", "0"], 1, "limit"),
    "the logarithm's series beyond its radius": (
        "partial_sums", [f"sum(-(-2)^k/k for k in 1..{FAR})", "x -> 0", "0", "1", "ln(1 - -2)", "-2", "0"],
        1, "-1 <= -2",
    ),
    "a cited series from before its first term": (
        "partial_sums", [f"sum(6/k^2 for k in -3..{FAR})", "x -> 0", "0", "1", "pi^2", "1", "0"], 2, ">= 1",
    ),
    "a cut before the first term": ("split_series", [f"sum(1/2^k for k in 3..{FAR})", "0", "0"], 1, "<= 0"),
    "an integral over a longer range": (
        "sum_against_integral", ["sum(1 for k in 1..2)", "integral(1 for x in between(0, 5))", "0"], 1, "5 - 0 ==",
    ),
    "a rearrangement of series that converge only conditionally": (
        "exchange", [f"sum(sum(if(i == j, 1, 0) - if(i == j + 1, 1, 0) for j in 0..{FAR}) for i in 0..{FAR})"],
        1, ">= 0",
    ),
    "a Beta with a pole": ("beta_integral", ["integral(1/x for x in between(0, 1))", "1", "0", "1"], 2, "0 > 0"),
    "a Beta integral that stops short": (
        "beta_integral", ["integral(1 for x in between(0, 1/2))", "1", "1", "1"], 1, "1/2 == 1",
    ),
    "a mean value across a corner": ("mean_value", ["x -> abs(x)", "-1", "1", "1", "1"], 1, "derivative(abs(x)"),
    "a mean value between no points": ("mean_value", ["x -> x", "1", "0", "1", "1"], 1, "1 <= 0"),
    "cells that overlap": (
        "sum_against_cells", ["sum(1 for k in 0..9)", "integral(1 for x in between(0, 25))", "x -> (x-5)^2", "0", "0"],
        1, "<",
    ),
    "cells beyond the range": (
        "sum_against_cells", ["sum(1 for k in 0..9)", "integral(1 for x in between(0, 1))", "x -> x", "1", "0"],
        1, "<= 1",
    ),
    "cells that do not fill the range": (
        "sum_against_cells", ["sum(0 for k in 0..0)", "integral(x for x in between(-9, 1))", "x -> x", "1", "1"],
        1, "== -9",
    ),
    "an integrand that is negative outside the cells": (
        "sum_against_cells", ["sum(0 for k in 0..0)", "integral(x for x in between(-9, 1))", "x -> x", "1", "0"],
        1, "x >= 0",
    ),
    "a corner": ("differentiate", ["derivative(abs(x) for x in at(0, 1))"], 1, "0 != 0"),
    "two one-sided limits": ("take_limit", ["limit(abs(x)/x for x in towards(0))"], 1, "1 == -1"),
    "bounds with different limits": (
        "squeeze", [f"limit({f} for x in towards({FAR}))" for f in ("-1", "sin(x)", "1")] + ["0"], 1, "limit(-1",
    ),
    "a point that is not the best": (
        "attained_at", ["max(x for x in reals() if 0 <= x <= 1)", "1/2"], 1, "x <= 1/2",
    ),
    "a mean that converges only conditionally": (
        "named_mean", ["expect((-1)^x*factorial(x)/(x + 1) for x in poisson(1))", "x -> factorial(x)/(x + 1)"],
        1, "sum(factorial(x)/(x + 1)",
    ),
}  # fmt: skip


@pytest.mark.parametrize("row", ROWS.values(), ids=ROWS)
def test_a_premise_stops_a_false_conclusion(row):
    law, arguments, count, words = row
    proof, found = instance(law, arguments)
    failed = [to_plain(premise) for premise in found.premises if not proof.prove(premise)]
    assert len(failed) == count and any(words in text for text in failed), failed


def test_the_sign_that_a_limit_turns_on_is_a_premise():
    proof, found = instance("take_limit", [f"limit(exp(a*x) for x in towards({FAR}))", "a < 0"], ["a <= 0"])
    assert [to_plain(premise) for premise in found.premises if not proof.prove(premise)] == ["a < 0"]


@pytest.mark.parametrize(
    ("law", "arguments"),
    [
        ("take_limit", [f"limit(ln(x) for x in towards({FAR}))"]),
        ("take_limit", [f"limit(exp(-a*x) for x in towards({FAR}))"]),
        ("differentiate", [f"derivative(sum(sin(k^2*x)/k^2 for k in 1..{FAR}) for x in at(0, 1))"]),
        ("integral_exists", ["integral(1/(x - ceil(x) + 1) for x in between(0, 2))", "0", "2"]),
        ("partial_sums", [f"sum(1/k^3 for k in 1..{FAR})", "x -> 0", "0", "1", "pi^3", "1", "0"]),
        ("shift_series", [f"sum(1/2^k for k in 0..{FAR} if k != 3)", "1"]),
        ("assumed_differentiable", ["integral(derivative(abs(y) for y in at(x, 1)) for x in between(0, 1))", "x -> 1"]),
    ],
)
def test_a_law_refuses_what_does_not_fit(law, arguments):
    with pytest.raises(Rejected):
        instance(law, arguments, ["a >= 0"])


@pytest.mark.parametrize(
    ("weight", "level", "outer", "mean", "words"),
    [
        ("1", "x", "x", "X", "X == max(X, 0)"),  # X may be negative
        ("exp(-x)", "-exp(-x)", "x", "max(X, -1)", "exp(-(-exp("),  # the level stays below 0
        ("1", "x", "if(x > 0, x + 1, 0)", "if(X > 0, X + 1, 0)", None),  # H jumps at the start
        ("(1 - 2*x)", "x", "x - x^2", "max(X, 0) - max(X, 0)^2", "1 - 2*x >= 0"),  # the weight changes its sign
    ],
)
def test_one_premise_guards_the_integral_of_a_tail(weight, level, outer, mean, words):
    tail = f"prob({level} < X)"
    arguments = [f"integral({weight}*{tail} for x in between(0, {FAR}))", f"x -> {tail}", f"x -> {outer}"]
    if words is None:
        with pytest.raises(Rejected):
            instance("tail_integral", [*arguments, f"expect({mean})", "0"], ["-1 <= X <= 1"], random="X")
        return
    proof, found = instance("tail_integral", [*arguments, f"expect({mean})", "1"], ["-1 <= X <= 1"], random="X")
    failed = [to_plain(premise) for premise in found.premises if not proof.prove(premise)]
    assert len(failed) == 1 and words in failed[0], failed


def test_a_series_of_tails_counts_only_whole_steps():
    arguments = [f"sum(prob(X >= k) for k in 1..{FAR})", "expect(X)", "1"]
    proof, found = instance("tail_series", arguments, ["0 <= X <= 1"], random="X")
    assert ["floor(X)" in to_plain(premise) for premise in found.premises if not proof.prove(premise)] == [True]
