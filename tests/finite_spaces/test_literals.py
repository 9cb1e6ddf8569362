"""The two packages that read numbers never import each other, so this shows that they read them alike."""

from fractions import Fraction
from random import Random

import pytest

from finite_spaces import SpaceError
from finite_spaces.literals import as_typed, exact, read_number
from proofs_check.kernel.evaluation import value as evaluated
from proofs_check.notation import parse


def literals():
    yield from ("0", "70", "0.1", ".5", "1/3", "2e-3", "2E+3", "-0.25", "1.5e2/7", "0.30000000000000004", "1" * 60)
    random = Random(0)
    for _ in range(200):
        mantissa = f"{random.randrange(10**20)}" + random.choice(["", f".{random.randrange(10**6):06}"])
        exponent = random.choice(["", f"e{random.randint(-40, 40)}"])
        yield random.choice(["", "-"]) + mantissa + exponent + random.choice(["", f"/{random.randint(1, 99)}"])


def test_literals_mean_the_same_in_a_file_and_in_a_claim():
    for text in literals():
        assert read_number(text) == evaluated(parse(text)), text


def test_what_is_shown_reads_back():
    for value in map(read_number, literals()):
        assert read_number(as_typed(value)) == value
    assert [as_typed(Fraction(n, 8)) for n in (-1, 8, 20)] == ["-0.125", "1", "2.5"]


@pytest.mark.parametrize("value", ["", "1/0", "1,5", "nan", "0x10", "1e", "1e99999999", float("inf"), None, [1], 1j])
def test_anything_else_is_refused(value):
    with pytest.raises(SpaceError, match="the weight"):
        exact(value, "the weight")
