from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest

from exactwidth.learning import Committee, bound, committee_bounds
from exactwidth.learning.combiners import combiner
from finite_spaces import SpaceError
from finite_spaces.roots import signed_square, square_root
from proofs_check.errors import InputError


def squares(weights, thresholds, examples):
    """f·|f| for each example and unit, in Fractions."""
    rows = []
    for x in examples:
        rows.append([])
        for unit, threshold in zip(weights, thresholds, strict=True):
            w = [Fraction(str(entry)) for entry in (*unit, -threshold)]
            dot = sum(a * Fraction(str(b)) for a, b in zip(w, (*x, 1), strict=True))
            rows[-1].append(dot * abs(dot) / sum(a * a for a in w))
    return rows


def plain_error(rows, labels, gamma_squares):
    return Fraction(
        sum(
            (2 * sum(f >= 0 for f in row) >= len(row)) != label
            or any(abs(f) < square for f, square in zip(row, gamma_squares, strict=True))
            for row, label in zip(rows, labels, strict=True)
        ),
        len(rows),
    )


KINDS = {
    "tenths": lambda r: np.array([[r.randint(-4, 4) / 10 for _ in range(3)] for _ in range(40)]),
    "integers": lambda r: np.array([[r.randint(-2, 2) for _ in range(3)] for _ in range(40)]),
    "float32": lambda r: np.array([[r.randint(-4, 4) / 10 for _ in range(3)] for _ in range(40)], np.float32),
    "neighbours": lambda r: np.array([[0.3 + r.randint(-2, 2) * 2**-54 for _ in range(3)] for _ in range(40)]),
    "extremes": lambda r: np.array([r.choices([0, 1e-320, -1e-170, 0.1, 1e160, -1e308], k=3) for _ in range(40)]),
    "fractions": lambda r: [[Fraction(r.randint(-3, 3), r.choice([3, 7])) for _ in range(3)] for _ in range(40)],
    "long": lambda r: [[10**17 + r.randint(0, 2), 0.5, 10**17] for _ in range(40)],
}


@pytest.mark.parametrize(("kind", "seed"), list(product(KINDS, range(4))))
def test_margins_equal_those_of_fractions_at_every_tie(kind, seed):
    random = Random(seed)
    examples, labels = KINDS[kind](random), [random.random() < 0.7 for _ in range(40)]
    weights = [[1, random.choice([0, 0.1, 2]), -1], [0.3, -0.4, 0], [random.random(), -2, 2]][: 2 + seed % 2]
    thresholds = [random.choice([0, 0.1]) * (seed > 1) for _ in weights]
    margins = Committee.of_perceptrons(weights, thresholds).margins(examples, labels)
    rows = squares(weights, thresholds, examples)
    assert margins.sample_error == plain_error(rows, labels, [0] * len(weights))
    assert [signed_square(f) for f in margins.smallest] == [min(map(abs, column)) for column in zip(*rows, strict=True)]
    assert signed_square(margins.outputs.radius()) == max(sum(Fraction(str(a)) ** 2 for a in x) for x in examples)
    for position, row in enumerate(rows[:12]):
        assert [signed_square(f) for f in margins.values(position)] == row
        for nudge in (1, 1 + Fraction(1, 10**40)):
            gamma = [abs(f) * nudge or Fraction(1, 10**900) for f in row]
            assert margins.error([square_root(g) for g in gamma]) == plain_error(rows, labels, gamma)
    order, rises = margins.outputs.order(0, np.arange(40))
    assert [abs(rows[i][0]) for i in order[rises]] == sorted({abs(row[0]) for row in rows})


def test_an_outvoted_unit_needs_its_margin_too():
    margins = Committee.of_perceptrons([[1, 0], [1, 0], [0, 1]]).margins([[1, -0.1]], [1])
    assert (margins.error(0.1), margins.error(0.11), margins.error([1, 1, 0.1])) == (0, 1, 0)


def test_folding_a_threshold_changes_the_radius_and_the_margin():
    margins = Committee.of_perceptrons([[1]], [0.75]).margins([[1]], [1])
    found = committee_bounds(margins)["committee-uniform-zero"]
    assert signed_square(found.radius) / signed_square(found.gamma[0]) == 50


@pytest.mark.parametrize("seed", range(8))
def test_the_best_margins_beat_every_other_choice(seed):
    random = Random(seed)
    points = [[random.randint(-9, 9) / 10 for _ in range(2)] for _ in range(7)]
    weights = [[random.randint(1, 4), random.randint(-4, 4)] for _ in range(2 + seed % 2)]
    rows, counts = squares(weights, [0] * len(weights), points), [random.choice([1, 300, 9000]) for _ in points]
    labels = [2 * sum(f >= 0 for f in row) >= len(row) for row in rows]
    margins = Committee.of_perceptrons(weights).margins(np.repeat(points, counts, 0), np.repeat(labels, counts))
    found = committee_bounds(margins, radius=2)["committee-uniform-agnostic"]
    assert found.settled and found.error == margins.error(found.gamma)
    for gamma in product(*({min(abs(f), 1) or 1 for f in (*column, 1)} for column in zip(*rows, strict=True))):
        lost = sum(
            n for row, n in zip(rows, counts, strict=True) if plain_error([row], [labels[rows.index(row)]], gamma)
        )
        given = {"m": sum(counts), "R": 2, "delta": 0.05, "error": Fraction(lost, sum(counts))}
        other = bound(found.value.name, **given, gamma=[square_root(Fraction(g)) for g in gamma], digits=6)
        assert found.value.lower <= other.upper


def test_the_best_margin_gives_up_a_few_close_examples_and_falls_below_1():
    examples = np.repeat([[1.0], [0.9], [0.01], [0.0]], [300_000, 100_000, 10, 10], 0)
    found = committee_bounds(Committee.of_perceptrons([[2]]).margins(examples, np.ones(len(examples))))
    assert list(found) == ["committee-uniform-agnostic"]
    best = found["committee-uniform-agnostic"]
    assert (best.gamma, best.error, best.value.vacuous) == ((Fraction(9, 10),), Fraction(20, 400_020), False)


def test_a_radius_must_hold_every_example():
    margins = Committee.of_perceptrons([[1, 1]], [1]).margins([[0, 1], [0.3, 0.4], [3, 4]], [1, 0, 1])
    assert str(committee_bounds(margins, radius=5)["committee-uniform-agnostic"].radius) == "sqrt(26)"
    with pytest.raises(InputError, match="example 3 is further"):
        committee_bounds(margins, radius="4.99999999999999999999")


def test_the_radius_of_many_equally_long_examples_is_rounded_up():
    angles = np.linspace(0, 6, 6000)
    margins = Committee.of_perceptrons([[1, 0]]).margins(np.c_[np.cos(angles), np.sin(angles)], angles > 1)
    assert 1 < margins.outputs.radius() < Fraction(100000001, 10**8)


def test_any_real_valued_functions():
    committee = Committee([lambda x: x * x - 2, lambda x: Fraction(1, 3) - x], lambda a, b: a and not b)
    margins = committee.margins([2, 0, -3], [1, 0, 1])
    assert committee.predict([2, 0, -3]).tolist() == [True, False, False]
    assert (margins.smallest, margins.error([2, "1/3"])) == ((2, Fraction(1, 3)), Fraction(1, 3))
    with pytest.raises(InputError, match="for perceptrons"):
        committee_bounds(margins)


@pytest.mark.parametrize(
    ("combine", "table"),
    [
        ("majority", "00010111"),
        ("h1 + h2 + h3 >= 2", "00010111"),
        ("majority(h1, h2)", "00111111"),
        ("xor", "01101001"),
        ("h1 XOR h2 xor h3", "01101001"),
        ("h1 and not h2 or h3", "01011101"),
        ("!x1 & (x[2] | ~x_3)", "10110000"),
        ("¬h1 ∧ h2", "00110000"),
        ("h1 = h3", "10100101"),
        ("0,0,0,0,1,1,1,0", "00001110"),
        ([0, 1, 0, 0, 0, 0, 0, 0], "01000000"),
    ],
)
def test_combinations(combine, table):
    votes = np.array(list(product([False, True], repeat=3)))
    assert "".join(str(int(bit)) for bit in combiner(combine, ["h1", "h2", "h3"])(votes)) == table


@pytest.mark.parametrize(
    ("combine", "message"),
    [("h1 and h4", "names h4"), ("0110", "8 entries"), ("h1 and", "cannot read"), ("h1 + h2", "as a vote"),
     ("print(h1)", "cannot use"), ("(" * 500, "cannot read"), ("", "cannot read")],
)  # fmt: skip
def test_bad_combinations(combine, message):
    with pytest.raises(InputError, match=message):
        Committee.of_perceptrons([[1]] * 3, combine=combine).predict([[1]])


@pytest.mark.parametrize(
    ("examples", "labels", "message"),
    [([[1.0], [np.nan]], [1, 1], "row 2, column 1"), ([["x"]], [1], "row 1, column 1"), ([[1, 2]], [1], "shape"),
     ([[1]], [2], "example 1 is 2"), ([[1]], [1, 0], "1 examples but 2 labels"), ([[1], [1, 2]], [1, 1], "differ")],
)  # fmt: skip
def test_bad_examples(examples, labels, message):
    with pytest.raises((InputError, SpaceError), match=message):
        Committee.of_perceptrons([[1]]).margins(examples, labels)
