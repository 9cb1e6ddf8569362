"""The samples against known identities, each with a false twin, and hypotheses that random values would not meet."""

from dataclasses import replace
from fractions import Fraction

import pytest

from exactwidth.review.sampling.fitting import Samples
from proofs_check.notation.documents import read_link


def tally(link, *facts, **sorts):
    claim = replace(read_link(link, facts).claim, **sorts)
    return Samples(claim, claim.given).tally(claim.conclusion)


@pytest.mark.parametrize(
    ("true", "old", "new"),
    [
        (r"\sum_{i=1}^n i = n(n+1)/2", "n+1", "n-1"),
        (r"\sum_{k=0}^\infty x^k/k! = e^x", "k=0", "k=1"),
        (r"\int_0^\infty t e^{-2t} dt = 1/4", "1/4", "1/2"),
        (r"\int_a^b 2 t dt = b^2 - a^2", "_a^b", "_b^a"),
        (r"\|x + y\|^2 = \|x\|^2 + 2 \langle x, y \rangle + \|y\|^2", "+ 2", "+"),
        (r"\mathbb{E}[X]^2 \le \mathbb{E}[X^2]", r"\le", r"\ge"),
        (r"\Pr[X > 1] \le \mathbb{E}[X^2]", "X > 1", "X > 0"),
        (r"\sup_{h \in H} (f(h) + g(h)) \le \sup_{h \in H} f(h) + \sup_{h \in H} g(h)", r"\le", "="),
        (r"\frac{d}{dx} x^3 = 3 x^2", "3 x", "2 x"),
    ],
)
def test_an_identity_holds_in_the_samples_and_its_twin_does_not(true, old, new):
    assert tally(true).holds
    assert tally(true.replace(old, new)).fails


@pytest.mark.parametrize(
    ("follows", "too_much", "facts"),
    [
        ("a + c = b + 1", "a = b + 1", ["a + c - b = 1"]),
        (r"a \le c", r"a + 1/100 \le c", [r"a \le b", r"b \le c"]),
        (r"\|g\|^2 \le G^2", r"\|g\|^2 \le G^2/2", [r"\|g\| \le G"]),
        (r"\sum_{i=1}^n 2 p_i = 2", r"\sum_{i=1}^n p_i^2 = 1", [r"\sum_{i=1}^n p_i = 1"]),
        (r"\mathbb{E}[X + 1] = 1", r"\mathbb{E}[X^2] = 0", [r"\mathbb{E}[X] = 0"]),
    ],
)
def test_the_samples_meet_the_hypotheses_and_no_more(follows, too_much, facts):
    assert tally(follows, *facts).holds
    assert tally(too_much, *facts).fails


@pytest.mark.parametrize(("link", "value"), [(r"x = (3a + 3b) / (7a + 7b)", Fraction(3, 7)), ("x = a / b", None)])
def test_a_constant_is_recognised(link, value):
    claim = read_link(link, ()).claim
    assert Samples(claim, ()).constant(claim.conclusion.sides[1]) == value


def test_hypotheses_that_contradict_each_other_are_reported():
    claim = read_link("a = b", ("a < b", r"b \le a")).claim
    assert Samples(claim, claim.given).unmet


def test_an_equation_is_not_met_by_shrinking_its_sides_to_nothing():
    assert tally("p + q = 1", "a > 0", "a = a p + a q").holds
