"""Covers, packings, least radii and profiles, against exhaustive search, HiGHS and published values."""

import json
from itertools import combinations, pairwise
from random import Random

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import LinearConstraint, milp

from finite_spaces import (
    FiniteSpace,
    SpaceError,
    covering_profile,
    families,
    is_cover,
    is_packing,
    least_radius,
    maximum_packing,
    minimum_cover,
    verify_cover,
)
from finite_spaces.covers import packing, solving
from finite_spaces.covers.exhaustive import exhaustive_cover, exhaustive_packing
from finite_spaces.covers.methods.branching import branch_and_bound
from finite_spaces.covers.methods.maxsat import search_cores
from finite_spaces.covers.scheduling import Method


def random_space(seed, count):
    random = Random(seed)
    if seed % 3 == 0:
        scale = random.choice([1, 10**20])
        points = {tuple(random.randrange(7) * scale for _ in range(3)) for _ in range(count)}
        return FiniteSpace.from_points(sorted(points), random.choice(["l1", "l2", "linf", "hamming"]))
    graph = nx.compose(nx.cycle_graph(count), nx.gnm_random_graph(count, random.randrange(2 * count), seed=seed))
    for edge in graph.edges:
        graph.edges[edge]["weight"] = random.choice([0.1, 0.2, 0.3]) if seed % 3 == 1 else 1
    return FiniteSpace.from_graph(graph)


def radii(space):
    return sorted({space.value(entry) for entry in space.matrix.flat})


def replayed(result, space):
    return verify_cover(json.loads(json.dumps(result.certificate)), space).valid


def by_highs(rows, sense):
    limits = {"lb": 1} if sense > 0 else {"ub": 1}
    found = milp(
        np.full(rows.shape[1], sense), integrality=1, bounds=(0, 1), constraints=LinearConstraint(rows, **limits)
    )
    return round(abs(found.fun))


@pytest.mark.parametrize("seed", range(40))
def test_small_spaces_agree_with_exhaustive_search(seed):
    space = random_space(seed, 1 + seed % 10)
    numbers = {radius: len(exhaustive_cover(space, radius)) for radius in radii(space)}
    for radius, number in numbers.items():
        cover, packed = minimum_cover(space, radius), maximum_packing(space, radius)
        assert cover.lower == cover.upper == len(cover.centres) == number
        assert is_cover(space, cover.centres, radius) and replayed(cover, space)
        assert packed.lower == packed.upper == len(packed.points) == len(exhaustive_packing(space, radius))
        assert is_packing(space, packed.points, radius)
    drops = sorted((min(r for r in numbers if numbers[r] == n), n, n) for n in set(numbers.values()))
    assert [(step.radius, step.lower, step.upper) for step in covering_profile(space)] == drops
    for count in range(1, len(space) + 2):
        least = least_radius(space, count)
        assert least.lower == least.radius == min(r for r in numbers if numbers[r] <= count)
        assert len(least.centres) <= count and is_cover(space, least.centres, least.radius) and replayed(least, space)


@pytest.mark.parametrize("method", [branch_and_bound, search_cores])
@pytest.mark.parametrize("seed", range(12))
def test_each_exact_method_alone_agrees_with_highs(monkeypatch, method, seed):
    monkeypatch.setattr(solving, "_methods", lambda part: [Method(method(part), 1)])
    space = random_space(seed, 45)
    for radius in radii(space)[1:3]:
        cover = minimum_cover(space, radius, timeout=600)
        assert cover.lower == cover.upper == by_highs(space.within(radius), 1)
        assert method is search_cores or replayed(cover, space)


@pytest.mark.parametrize("method", ["_branch", "_cores"])
@pytest.mark.parametrize("seed", range(6))
def test_each_packing_method_alone_agrees_with_networkx(monkeypatch, method, seed):
    for other in {"_branch", "_cores", "_swap"} - {method}:
        monkeypatch.setattr(packing, other, lambda part: iter(()))
    space = random_space(seed, 36)
    for radius in radii(space)[1:3]:
        _, size = nx.max_weight_clique(nx.from_numpy_array(~space.within(radius)), weight=None)
        packed = maximum_packing(space, radius, timeout=600)
        assert packed.lower == packed.upper == size


@pytest.mark.parametrize(
    ("space", "radius", "number"),
    [
        (families.grid(6, 6), 1, 10),  # OEIS A104519
        (families.grid(9, 9), 1, 20),
        (families.queens(7), 1, 4),  # OEIS A075458
        (families.hamming_cube(6), 1, 12),  # OEIS A000983
        (families.hamming_cube(7), 1, 16),
        (families.hamming_cube(3, 3), 1, 5),  # OEIS A004044
    ],
)
def test_published_covering_numbers_have_certificates(space, radius, number):
    cover = minimum_cover(space, radius, certify=True, timeout=600)
    assert (cover.lower, cover.upper, cover.evidence) == (number, number, "certificate")
    assert replayed(cover, space)


def test_dense_balls_whose_linear_program_takes_in_rows_as_it_needs_them():
    random = Random(4)
    space = FiniteSpace.from_points([[random.randrange(100) for _ in range(6)] for _ in range(260)], "l1")
    cover = minimum_cover(space, 190, certify=True, timeout=600)
    balls = [sum(1 << i for i in np.flatnonzero(row).tolist()) for row in space.within(190)]
    assert (cover.lower, cover.upper) == (4, 4) and replayed(cover, space)
    assert all(a | b | c != 2**260 - 1 for a, b, c in combinations(balls, 3))


def test_without_time_there_are_still_true_bounds_and_a_cover():
    space = families.grid(12, 12)
    cover, least, packed = (
        minimum_cover(space, 1, timeout=0),
        least_radius(space, 35, timeout=0),
        maximum_packing(space, 2, timeout=0),
    )
    assert cover.lower < 35 <= cover.upper and is_cover(space, cover.centres, 1) and replayed(cover, space)
    assert least.lower <= 1 < least.radius and is_cover(space, least.centres, least.radius) and replayed(least, space)
    assert packed.lower < packed.upper and is_packing(space, packed.points, 2)
    profile = covering_profile(space, timeout=0)
    assert all(is_cover(space, step.centres, step.radius) for step in profile)
    assert all(a.lower >= b.lower and a.upper >= b.upper for a, b in pairwise(profile)) and profile[1].lower < 35


def test_the_same_input_gives_the_same_answer_and_reports_progress():
    lines = []
    covers = [minimum_cover(families.grid(9, 9), 1, timeout=600, progress=lines.append) for _ in range(2)]
    assert covers[0] == covers[1]
    assert lines[-1] == "between 20 and 20 centres"


@pytest.mark.parametrize("count", [0, 1.5, "2"])
def test_a_number_of_centres_is_a_positive_integer(count):
    with pytest.raises(SpaceError, match="number of centres"):
        least_radius(families.path(3), count)
