"""Guards, substitution and the test for zero, against the oracle at random points."""

import contextlib

import pytest

from proofs_check.kernel import atoms
from proofs_check.kernel.polynomials import atom


def test_a_polynomial_has_a_value_exactly_where_its_guards_hold(chance, oracle):
    seen = []
    for _ in range(600):
        p, at = chance.poly(lambda: chance.expression(3)), oracle(chance.point())
        with contextlib.suppress(oracle.Unclear):
            holds = True
            for guard, sign in atoms.guards(p):
                bit = at.sign_bit(guard)
                assert bit, "each guard has a value where the earlier ones hold"
                if not (holds := bool(bit & sign)):
                    break
            assert holds == bool(at.sign_bit(p)), (p, at.point)
            seen.append(holds)
    assert min(seen.count(True), seen.count(False)) > 50


def test_substitution_is_simultaneous_and_keeps_values(chance, oracle):
    checked = 0
    for _ in range(500):
        p, a, b = (chance.poly(lambda: chance.expression(2)) for _ in range(3))
        at, moved = oracle(point := chance.point()), oracle(point)
        with contextlib.suppress(oracle.Unclear, oracle.NoValue):
            moved.point.update(x=at.poly(a), y=at.poly(b))
            expected = moved.poly(p)
            result = atoms.substitute(p, {atom("real", name="x"): a, atom("real", name="y"): b})
            assert at.sign_bit(result), (p, a, b, point)
            assert at.sign(at.poly(result) - expected) == 0, (p, a, b, point)
            checked += 1
    assert checked > 150


@pytest.mark.parametrize(
    ("text", "zero"),
    [
        ("1/(x + 1) + 1/(x - 1) - 2*x/(x^2 - 1)", True),
        ("(x + 1)^(3/2) - x*sqrt(x + 1) - sqrt(x + 1)", True),
        ("1/(1 + 1/(x + 1)) - (x + 1)/(x + 2)", True),
        ("sqrt(x^2) - x", False),
        ("sqrt(x*y) - sqrt(x)*sqrt(y)", False),
        ("1/(x + 1) - 1/(x + 2)", False),
    ],
)
def test_zero_is_seen_by_clearing_denominators_and_by_no_law_that_needs_a_sign(text, zero, author):
    assert atoms.is_zero(author.poly(text)) == zero
