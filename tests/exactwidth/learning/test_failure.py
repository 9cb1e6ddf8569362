from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from math import factorial, inf, prod
from random import Random

import numpy as np
import pytest

from exactwidth.learning import bound, risk
from exactwidth.learning.formulas import formula
from exactwidth.learning.sample_counts import chance_of_crowding
from finite_spaces import FiniteSpace
from proofs_check.errors import InputError


@pytest.fixture
def line(reference):
    (case,) = reference["probabilities"]
    return case, FiniteSpace.from_matrix(case["distance"])


def test_reference_probabilities_at_one_width(line):
    case, space = line
    for row in case["fixed_gamma"]:
        for convention, key in (("infinite", "all_h"), ("forbid", "surjective")):
            chance = risk(space, case["P"], row["m"], gamma=row["gamma"], epsilon=row["eps"], empty_classes=convention)
            assert str(chance) == row[key]


@pytest.mark.parametrize("theorem", ["51", "52"])
def test_reference_probabilities_for_all_widths(line, theorem):
    case, space = line
    for row in case[f"theorem_{theorem}_failure_probability_all_h_all_gamma"]:
        assert str(risk(space, case["P"], row["m"], bound=row["form"], delta=case["delta"])) == row["p"]


def samples(chances, m):
    """Each multiset of m atoms, as counts, with its probability."""
    for drawn in combinations_with_replacement(range(len(chances)), m):
        counts = Counter(drawn)
        ways = factorial(m) // prod(map(factorial, counts.values()))
        yield counts, ways * prod(chances[atom] ** count for atom, count in counts.items())


def problem(plain_space, seed, most_atoms):
    """A space, a distribution, and the true error and the atoms' margins for every classifier."""
    random = Random(seed)
    convention = ("infinite", "diameter", "forbid")[seed % 3]
    plain, classes = plain_space(random, random.randint(3, 4)), range(random.randint(2, 3))
    atoms = random.sample(list(product(plain.points, classes)), random.randint(2, most_atoms))
    weights = [random.randint(1, 9) for _ in atoms]
    chances = [Fraction(weight, sum(weights)) for weight in weights]
    empty = plain.diameter if convention == "diameter" else inf
    classifiers = {
        (
            sum(chance for (x, y), chance in zip(atoms, chances, strict=True) if h[x] != y),
            tuple(plain.f(h, classes, y, x, empty) for x, y in atoms),
        )
        for h in product(classes, repeat=len(plain.d))
        if convention != "forbid" or len(set(h)) == len(classes)
    }
    options = {"classes": len(classes), "empty_classes": convention}
    return random, plain, dict(zip(atoms, chances, strict=True)), classifiers, options


@pytest.mark.parametrize("seed", range(90))
def test_one_width_against_every_classifier_and_sample(plain_space, seed):
    random, plain, distribution, classifiers, options = problem(plain_space, seed, 6)
    gamma = random.choice([d for row in plain.d for d in row if d]) - random.choice([0, Fraction(1, 4)])
    epsilon, m = random.choice(sorted(error for error, _ in classifiers)), random.randint(1, 4)
    expected = sum(
        chance
        for counts, chance in samples(list(distribution.values()), m)
        if any(error >= epsilon and all(f[atom] > gamma for atom in counts) for error, f in classifiers)
    )
    assert risk(plain.space, distribution, m, gamma=gamma, epsilon=epsilon, **options) == expected


@pytest.mark.parametrize("seed", range(24))
def test_all_widths_against_every_classifier_and_sample(plain_space, seed):
    _, plain, distribution, classifiers, options = problem(plain_space, seed, 4)
    name, m = ("cell-agnostic", "cell-zero")[seed % 2], 11

    @cache
    def penalty(gamma):
        given = {"m": m, "C": options["classes"], "D": plain.diameter, "gamma": gamma, "delta": 0.9}
        return Fraction(bound(name, **given, N=plain.cover(gamma * formula(name).radius)).upper)

    widths = {d - gap for row in plain.d for d in row if d for gap in (0, Fraction(1, 10**6))}
    needs = {
        (tuple(atom for atom, margin in enumerate(f) if margin <= gamma), (error - penalty(gamma)) * m)
        for error, f in classifiers
        for gamma in widths
        if error > penalty(gamma)
    }
    expected = sum(
        chance
        for counts, chance in samples(list(distribution.values()), m)
        if any(sum(counts[atom] for atom in bad) < (room if seed % 2 == 0 else 1) for bad, room in needs)
    )
    assert risk(plain.space, distribution, m, bound=name, delta=0.9, **options) == expected


@pytest.mark.parametrize("seed", range(30))
def test_crowding_against_every_count_vector(seed):
    random = Random(seed)
    atoms, m = random.randint(1, 6), random.randint(1, 7)
    weights = [random.randint(1, 5) for _ in range(atoms)]
    conditions = [(random.randrange(1 << atoms), random.randint(1, m)) for _ in range(random.randint(1, 6))]
    needs = {
        s: min(k for g, k in conditions if s & g == s) for s in range(64) if any(s & g == s for g, _ in conditions)
    }
    expected = sum(
        chance
        for counts, chance in samples([Fraction(weight, sum(weights)) for weight in weights], m)
        if any(sum(count for atom, count in counts.items() if g >> atom & 1) >= k for g, k in conditions)
    )
    assert (
        chance_of_crowding(np.array(list(needs)), np.array(list(needs.values())), weights, m, lambda: None) == expected
    )


def test_the_cell_radius_cannot_grow():
    # On a star, h can label the centre and the leaves that were seen, and so err on half of the rest.
    star = FiniteSpace.from_matrix([[(x > 0) + (y > 0) if x != y else 0 for y in range(7)] for x in range(7)])
    assert risk(star, {(leaf, 1): "1/6" for leaf in range(1, 7)}, 3, gamma=1.99, epsilon=0.5) == 1


def test_a_large_space_and_many_atoms_with_few_bad_sets():
    space = FiniteSpace.from_points(range(70), metric="l1")
    chance = risk(space, {(x, 1): "1/70" for x in range(70)}, 3, gamma=0.5, epsilon="68/70")
    assert chance == 1 - Fraction(69 * 68, 70 * 70)


def test_probabilities_beyond_64_bits(line):
    tiny = Fraction(1, 10**30)
    assert risk(line[1], {(0, 1): tiny, (2, 2): 1 - tiny}, 2, gamma=1, epsilon=0.5) == tiny**2
    assert risk(line[1], {(0, 1): tiny, (2, 2): 1 - tiny}, 30, bound="cell-agnostic", delta=0.5) < tiny


def test_limits_are_named(line):
    case, space = line
    with pytest.raises(InputError, match="limit is 200,000 digits"):
        risk(space, case["P"], 10**9, gamma=1, epsilon=0.5)
    with pytest.raises(InputError, match="limit is 1 GB"):
        risk(space, case["P"], 150_000, bound="cell-agnostic", delta=0.1)
    with pytest.raises(TimeoutError, match="time limit"):
        risk(space, case["P"], 100, gamma=1, epsilon=0.5, timeout=-1)
    path = FiniteSpace.from_points(range(40), metric="l1")
    with pytest.raises(InputError, match="limit of 4,194,304"):
        risk(path, {(x, 1): "1/40" for x in range(40)}, 50, gamma=0.5, epsilon=0.1)


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"gamma": 1}, "either gamma and epsilon"),
        ({"bound": "cell-zero", "delta": 0.1, "epsilon": 0.1}, "either gamma and epsilon"),
        ({"gamma": 4, "epsilon": 0.1}, "at most the diameter"),
        ({"gamma": 1, "epsilon": 2}, "from 0 to 1"),
        ({"bound": "cell-zero", "delta": 1}, "0 < delta < 1"),
        ({"bound": "committee-fixed-zero", "delta": 0.1}, "does not bound"),
        ({"bound": "width-zero-fixed-gamma", "delta": 0.1}, "give gamma"),
        ({"gamma": 1, "epsilon": 0.1, "classes": 1}, "at least 2 classes"),
    ],
)
def test_bad_questions(line, question, message):
    with pytest.raises(InputError, match=message):
        risk(line[1], line[0]["P"], 5, **question)
