"""Polynomials against SymPy, and the text that gives atoms their identity."""

import itertools
import math
from fractions import Fraction

import pytest
import sympy

from proofs_check.kernel.polynomials import ONE, ZERO, Rejected, atom, constant, lift, product, total
from proofs_check.kernel.terms import Num, Var

X, Y = (atom("real", name=name) for name in "xy")


def random_poly(chance):
    return total(
        product([constant(chance.number()), lift(X, chance.number()), lift(Y, chance.number())])
        for _ in range(chance.randrange(4))
    )


def expression(p):
    return sympy.Add(*(c * sympy.Mul(*(sympy.Symbol(a.name, positive=True) ** e for a, e in m)) for m, c in p))


def test_the_ring_laws_agree_with_sympy(chance):
    for _ in range(60):
        p, q, n = random_poly(chance), random_poly(chance), chance.randrange(4)
        a, b = expression(p), expression(q)
        for mine, theirs in ((p + q, a + b), (p - q, a - b), (p * q, a * b), (p**n, a**n), (1 - p, 1 - a)):
            assert expression(mine) == sympy.expand(theirs)


def test_multiples_share_a_primitive_part(chance):
    for _ in range(200):
        scale, key = (p := random_poly(chance)).primitive
        assert key * scale == p
        assert (p * Fraction(-6, 7)).primitive[1] == key
        assert math.gcd(*(c for _, c in key)) == (1 if p else 0)


def test_collecting_powers_loses_nothing(chance):
    for _ in range(200):
        groups = (p := random_poly(chance)).by_powers(X)
        assert total(c * lift(X, e) for e, c in groups.items()) == p
        assert not any(X in c.atoms for c in groups.values())


def test_different_atoms_have_different_texts():
    names = ["x", "y", "x:Z", "'x'", "'x':Z", '"x"', "x*y", "x^2", "x + 1*y", "x,1*y", "1", "pi", "<pi()>", "\\", "#0"]
    leaves = [(kind, (), name, None) for kind in ("real", "integer") for name in names] + [("pi", (), "", None)]
    x, y = lift(X), lift(Y)
    lists = [(lift(atom(*leaf)),) for leaf in leaves] + [(), (ZERO,), (ONE,), (x * y,), (x * x,), (x + y,), (x, y)]
    calls = itertools.product(("call", "integer call", "entry"), lists, names, [None])
    sums = itertools.product(("sum", "prod"), lists, [""], [*map(Var, names), Num(Fraction(1))])
    rows = [*leaves, *calls, *sums]
    assert len({atom(*row) for row in rows}) == len(rows)


@pytest.mark.parametrize(
    "make",
    [
        lambda: constant(2) ** 10**9,
        lambda: (lift(X) + 2**64) ** 10**9,
        lambda: total(lift(X, i) for i in range(600)) ** 2,
        lambda: atom("real", name="x" * 200_000),
    ],
)
def test_sizes_are_limited(make):
    with pytest.raises(Rejected, match="too"):
        make()
