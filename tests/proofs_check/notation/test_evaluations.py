"""Formulas that are evaluated at a point, or between two."""

import pytest

from proofs_check.errors import InputError
from proofs_check.notation import parse, read_claim, to_plain


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        (r"x^2 \big\vert_{x=2} + x", "2^2 + x"),
        (r"\left. c x \right|_{x=a}^{x=b}", "c*b - c*a"),
        (r"2 \left[ x + c \right]_{x=0}^1", "2*(1 + c - (0 + c))"),
        (r"[c x]_a^b - \int_a^b c \,dx", "c*b - c*a - integral(c for x in between(a, b))"),
        (r"\frac{d}{dt} t^3 \Big|_{t=1}", "derivative(t^3 for t in at(1, 1))"),
    ],
)
def test_the_points_are_put_in(text, plain):
    assert to_plain(parse(text)) == plain


@pytest.mark.parametrize(
    ("text", "let", "cause"),
    [
        (r"[2x]_1^2 = 2", (), "only a name takes a subscript"),
        (r"x + x^2 \big|_{x=1} = 2", (), "no partner"),
        (r"y \big|_{x=1} = y", (), "which variable"),
        (r"[uv]_0^1 = \int_0^1 x \,dx", (), "which variable"),
        (r"[xy]_0^1 = \int_0^1 \int_0^1 1 \,dx\,dy", (), "which variable"),
        (r"t \frac{d}{dt} t^2 \big|_{t=0} = 0", (), "what this bar evaluates"),
        (r"x \left. x^2 \right|_{x=1} = 1", (), "what this bar evaluates"),
        (r"\sum_{i=1}^2 i x \big|_{x=i} = 5", (), "bound before it"),
        (r"[e^{-x}]_{x=0}^{\infty} = -1", (), "is a limit"),
        (r"[x + u]_{x=0}^1 = 1", "u = x^2", "speaks of x too"),
        (r"[t + a_t]_{t=0}^1 = 1", (), "all that varies"),
    ],
)
def test_an_unclear_evaluation_is_refused(text, let, cause):
    with pytest.raises(InputError, match=cause):
        read_claim(text, let=let)


def test_a_value_that_may_be_a_limit_gives_no_counterexample():
    assert read_claim(r"[x \ln x]_{x=0}^1 = 0").standard
    assert not read_claim(r"[x^2/2]_{x=0}^1 = 0").standard


def test_a_hypothesis_may_not_tie_a_name_to_the_variable():
    with pytest.raises(InputError, match="speaks of x too"):
        read_claim(r"[x + y]_{x=0}^1 = 1", ["y = x^2"])
