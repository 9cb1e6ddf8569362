"""The arithmetic of sets of signs is exact, by brute force over a few numbers of each sign."""

import itertools
from fractions import Fraction

import pytest

from proofs_check.kernel import signs


def members(sign):
    return [x for x in range(-2, 3) if sign & (1 if x < 0 else 2 if x == 0 else 4)]


def signs_of(numbers):
    return sum({1 if x < 0 else 2 if x == 0 else 4 for x in numbers})


def test_sums_products_and_inclusion():
    for a, b in itertools.product(range(8), repeat=2):
        pairs = list(itertools.product(members(a), members(b)))
        assert signs.sign_sum(a, b) == signs_of(x + y for x, y in pairs)
        assert signs.sign_product(a, b) == signs_of(x * y for x, y in pairs)
        assert signs.within(a, b) == (set(members(a)) <= set(members(b)))
        assert signs.flip(a) == signs_of(-x for x in members(a))


@pytest.mark.parametrize("q", [*range(-3, 4), *map(Fraction, ("1/2", "-1/2", "2/3", "-2/3", "1/3", "3/2"))], ids=str)
def test_powers(q):
    for a in range(1, 8):
        bases = [x for x in members(a) if x > 0 or (x == 0 and q >= 0) or (x < 0 and q.denominator == 1)]
        assert signs.sign_power(a, q) == signs_of(x**q for x in bases)


def test_relations():
    holds = {symbol: members(sign) for symbol, sign in signs.RELATION.items()}
    assert holds == {
        "<": [-2, -1],
        "<=": [-2, -1, 0],
        "==": [0],
        "!=": [-2, -1, 1, 2],
        ">=": [0, 1, 2],
        ">": [1, 2],
        "any": [-2, -1, 0, 1, 2],
    }
