import itertools
import random
from fractions import Fraction

from proofs_check.notation import parse
from proofs_check.numerics.simplicity import rank, rationals_between, simpler, simplest_between, witness_rank

SMALL = sorted({Fraction(p, q) for p in range(-60, 61) for q in range(1, 61)}, key=rank)


def test_the_order_of_values():
    values = ["0", "1", "-1", "2", "-2", "1/2", "3", "8/7", "999999", "10^9", "10^40", "1234567", "sqrt(2)"]
    assert sorted(set(values), key=lambda text: witness_rank([parse(text)])) == values


def test_the_simplest_between_two_rationals_against_a_list():
    rng = random.Random(3)
    for _ in range(200):
        low, high = sorted(rng.sample(SMALL[:200], 2))
        assert simplest_between(low, high) == next(x for x in SMALL if low < x < high)


def test_rationals_come_in_order_and_none_is_skipped():
    assert list(itertools.islice(rationals_between(None, None, False), 150)) == SMALL[:150]
    assert list(rationals_between(Fraction(-3, 2), Fraction(3), True)) == [0, 1, -1, 2]


def test_simpler_numbers_include_the_convergents_and_round_numbers():
    assert {Fraction(22, 7), Fraction(355, 113)} <= set(simpler(Fraction("3.14159265"), False))
    assert Fraction(10**40) in simpler(Fraction(10**40 + 12345), True)
