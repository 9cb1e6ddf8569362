"""Closed forms agree with the sums written out in exact arithmetic."""

from fractions import Fraction

import pytest

from proofs_check.kernel import atoms
from proofs_check.kernel.polynomials import atom, constant, total
from proofs_check.kernel.scopes import Scope
from proofs_check.kernel.signs import POSITIVE
from proofs_check.kernel.terms import Claim
from proofs_check.kernel.translation import Translator
from proofs_check.notation import parse
from proofs_check.prover.tactics.ranges.antiderivatives import antidifference

INDEX, RATE = atom("integer", name="i"), atom("real", name="r")


def poly(text):
    reader = Translator(Claim(parse("0 < 1"), integers=("i",)), Scope(), True)
    for positive in ("r", "1 + r"):
        reader.scope.learn(reader.value(parse(positive), {}), POSITIVE)
    return reader.value(parse(text), {})


@pytest.mark.parametrize("text", ["1", "i^3 - i", "1/(i*(i + 2))", "i^2/2^i", "r*i*r^i", "1/(1 + r)^i"])
def test_a_closed_form_is_the_sum(text):
    def at(p, index):
        return atoms.substitute(p, {INDEX: constant(index), RATE: constant(Fraction(2, 7))})

    closed = antidifference(term := poly(text), INDEX)
    assert at(closed, 9) - at(closed, 0) == total(at(term, index) for index in range(1, 10))


@pytest.mark.parametrize("text", ["1/i", "ln(i)", "2^(i^2)"])
def test_a_sum_without_a_closed_form_gets_none(text):
    assert antidifference(poly(text), INDEX) is None
