"""Matching and instantiation are trusted, so each way in which they could make a false fact has a test."""

import random
from fractions import Fraction

import pytest

from exactwidth.review.arguing.matching import instantiate, match, same
from exactwidth.review.arguing.unfolding import Rewriting, Unfolding
from proofs_check.kernel.evaluation import value
from proofs_check.kernel.terms import Var, rational
from proofs_check.notation import read_claim


def term(text):
    return read_claim(f"{text} == 0", functions=[name for name in "fg" if f"{name}(" in text]).conclusion.sides[0]


@pytest.mark.parametrize(
    ("pattern", "target", "general", "expected"),
    [
        ("f(x) + x", "f(a*b) + a*b", "x", {"x": "a*b"}),
        ("x[t+1]", "x[s]", "t", {"t": "s - 1"}),
        ("x[t+1]", "x[3]", "t", {"t": "2"}),
        ("sum(a[i]*c for i in 1..n)", "sum(a[j]*(p+q) for j in 1..m)", "cn", {"c": "p+q", "n": "m"}),
        ("sum(a[i] for i in 1..n)", "sum(b[j] for j in 1..n)", "a", {"a": "b"}),
    ],
)
def test_a_match_gives_the_values_that_turn_the_pattern_into_the_term(pattern, target, general, expected):
    binding = match(term(pattern), term(target), set(general))
    assert binding == {name: term(text) for name, text in expected.items()}
    assert same(instantiate(term(pattern), binding), term(target))


@pytest.mark.parametrize(
    ("pattern", "target", "general"),
    [
        ("f(x) + x", "f(a) + b", "x"),  # one variable, two values
        ("f(x)", "f(y)", ""),  # not general
        ("sum(c for i in 1..n)", "sum(j for j in 1..n)", "c"),  # the value would leave its binder
        ("sum(a[j] for i in 1..n)", "sum(a[j] for j in 1..n)", ""),  # free in one, bound in the other
        ("sum(sum(a[i] for j in 1..n) for i in 1..n)", "sum(sum(a[k] for k in 1..n) for k in 1..n)", ""),
    ],
)
def test_what_is_no_instance_does_not_match(pattern, target, general):
    assert match(term(pattern), term(target), set(general)) is None


def test_a_family_or_a_function_is_renamed_but_never_replaced_by_an_expression():
    assert instantiate(term("f(1) + x[1]"), {"f": Var("g"), "x": Var("y")}) == term("g(1) + y[1]")
    assert instantiate(term("x[1]"), {"x": term("y + z")}) is None
    assert instantiate(term("f(1)"), {"f": term("y + z")}) is None


def test_a_fixed_name_is_not_replaced_under_a_binder_that_takes_it_over():
    total = term("c + sum(c*t for t in 1..n)")
    rule = Rewriting(Var("c"), term("2*t"), frozenset("ct"), total)
    assert Unfolding([rule])(total) == term("2*t + sum(c*t for t in 1..n)")


def test_an_instance_has_the_value_of_the_fact_at_those_values():
    chance = random.Random(1)
    fact = term("sum(x*i + y for i in 1..3) + x^2")
    for text in ("i", "i*y", "x + i", "sum(i*y for i in 1..2)"):
        point = {Var(name): rational(Fraction(chance.randint(1, 9), 7)) for name in "ixy"}
        there = {**point, Var("x"): rational(value(term(text), point))}
        assert value(instantiate(fact, {"x": term(text)}), point) == value(fact, there)
