"""Distances are exact, whatever they are made from and however large their common denominator."""

from decimal import Decimal
from fractions import Fraction
from itertools import combinations, permutations, product
from random import Random

import networkx as nx
import numpy as np
import pytest

from finite_spaces import FiniteSpace, SpaceError, families, minimum_cover
from finite_spaces.roots import SquareRoot, square_root

WEIGHTS = {
    "unit": lambda random: 1,
    "small": lambda random: random.randint(1, 60),
    "tenths": lambda random: Fraction(random.randint(1, 10**6), 10),
    "near 2^53": lambda random: 2**50 + random.randint(0, 3),
    "near 2^62": lambda random: 2**58 + random.randint(0, 3),
    "one huge": lambda random: random.choice([1, 2, 3, 2**80]),
    "primes": lambda random: Fraction(1, random.choice([2**31 - 1, 2**61 - 1, 1_000_003, 999_983])),
}


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize(("count", "density"), [(1, 0), (12, 0.3), (60, 0.01), (60, 0.08)])
def test_shortest_paths_agree_with_networkx(weights, count, density):
    random = Random(count)
    graph = nx.compose(nx.path_graph(count), nx.gnp_random_graph(count, density, seed=1))
    for edge in graph.edges:
        graph.edges[edge]["weight"] = WEIGHTS[weights](random)
    space = FiniteSpace.from_graph(graph)
    expected = dict(nx.all_pairs_dijkstra_path_length(graph))
    assert [[space.value(entry) for entry in row] for row in space.matrix] == [
        [expected[x][y] for y in graph] for x in graph
    ]
    assert space.diameter == max(max(row.values()) for row in expected.values())
    radius = expected[0][count // 2]
    assert space.within(radius).tolist() == [[expected[x][y] <= radius for y in graph] for x in graph]


@pytest.mark.parametrize("noise", [2, 2**70])
def test_large_distances_stay_exact_whether_or_not_floats_can_tell_the_paths_apart(noise):
    graph, random = nx.grid_2d_graph(3, 70), Random(1)
    nx.set_edge_attributes(graph, {edge: 2**70 + random.randrange(noise) for edge in graph.edges}, "weight")
    expected = dict(nx.all_pairs_dijkstra_path_length(graph))
    assert FiniteSpace.from_graph(graph).matrix.tolist() == [[expected[x][y] for y in graph] for x in graph]


def test_a_large_expander_with_heavy_weights():
    graph, random = nx.random_regular_graph(12, 1400, seed=1), Random(1)
    nx.set_edge_attributes(graph, {edge: 2**40 + random.randrange(2**40) for edge in graph.edges}, "weight")
    space = FiniteSpace.from_graph(graph)
    assert all(space.distance(7, y) == d for y, d in nx.single_source_dijkstra_path_length(graph, 7).items())


@pytest.mark.parametrize("tenth", [0.1, "0.1", "1/10", Decimal("0.1"), np.float64(0.1), np.float32(0.1)])
def test_three_tenths_tie_with_one_edge_of_three_tenths(tenth):
    graph = nx.Graph()
    graph.add_weighted_edges_from([("o", "a", tenth), ("a", "b", tenth), ("b", "c", tenth), ("o", "z", 0.3)])
    space = FiniteSpace.from_graph(graph)
    assert space.distance("o", "c") == space.distance("o", "z") == Fraction(3, 10)
    assert minimum_cover(space, 0.3).centres == ("o",)
    assert minimum_cover(space, "0.29999999999999999999999").upper == 2


@pytest.mark.parametrize("metric", ["l1", "l2", "linf", "hamming"])
@pytest.mark.parametrize("scale", [4, 10**25])
def test_points_agree_with_the_definitions(metric, scale):
    random = Random(2)
    rows = list({tuple(Fraction(random.randint(-scale, scale), 3) for _ in range(3)) for _ in range(12)})
    space = FiniteSpace.from_points(rows, metric)
    for i, j in product(range(len(rows)), repeat=2):
        gaps = [abs(a - b) for a, b in zip(rows[i], rows[j], strict=True)]
        norms = {"l1": sum(gaps), "linf": max(gaps), "hamming": sum(map(bool, gaps))}
        assert space.distance(i, j) == norms.get(metric, square_root(sum(gap * gap for gap in gaps)))


def test_irrational_distances_compare_exactly_and_refuse_to_add():
    space = FiniteSpace.from_points({"o": (0, 0), "p": (1, 1), "q": (3, 4)})
    root = space.distance("o", "p")
    assert (str(root), str(-root), str(root / 2), space.diameter) == ("sqrt(2)", "-sqrt(2)", "sqrt(1/2)", 5)
    assert -root < 0 < Fraction(665857, 470832) - Fraction(1, 10**11) < root < Fraction(665857, 470832) < float("inf")
    assert root == SquareRoot(Fraction(2)) and float(root) == 2**0.5
    assert [int(space.within(radius).sum()) for radius in ("1.41421356237309504", "sqrt(2)", root)] == [3, 5, 5]
    with pytest.raises(SpaceError, match="irrational"):
        space.to_graph()


@pytest.mark.parametrize("offset", [0, 2**40, 2**70])
def test_the_triangle_check_and_the_closure_agree_with_brute_force(offset):
    random, broken = Random(offset), 0
    for _ in range(60):
        matrix = [[0] * 5 for _ in range(5)]
        for i, j in combinations(range(5), 2):
            matrix[i][j] = matrix[j][i] = random.choice([1, 1, 2]) * (offset + 3) + random.choice([0] * 8 + [-1, 1])
        closed = [row.copy() for row in matrix]
        for via, i, j in product(range(5), repeat=3):
            closed[i][j] = min(closed[i][j], closed[i][via] + closed[via][j])
        assert FiniteSpace.from_matrix(matrix, closure=True).matrix.tolist() == closed
        if any(matrix[i][j] > matrix[i][k] + matrix[k][j] for i, j, k in permutations(range(5), 3)):
            broken += 1
            with pytest.raises(SpaceError, match="triangle inequality"):
                FiniteSpace.from_matrix(matrix)
    assert 0 < broken < 60


def test_a_space_survives_the_trip_through_its_graph():
    for space in (families.grid(2, 3), families.cycle(5), FiniteSpace.from_matrix([[0, "1/3"], ["1/3", 0]], "ab")):
        again = FiniteSpace.from_graph(space.to_graph())
        assert all(again.distance(x, y) == space.distance(x, y) for x, y in product(space.points, repeat=2))


def test_merged_points_keep_their_names():
    graph = nx.MultiGraph([("a", "b", {"weight": 0}), ("b", "c", {"weight": 3}), ("a", "c", {"weight": 2})])
    space = FiniteSpace.from_graph(graph, merge_duplicates=True)
    assert (space.points, space.distance("b", "c")) == (("a", "c"), 2)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: FiniteSpace.from_graph(nx.Graph()), "no points"),
        (lambda: FiniteSpace.from_graph(nx.DiGraph([(1, 2)])), "1 – 2 is directed"),
        (lambda: FiniteSpace.from_graph(nx.Graph([(1, 2), (3, 4)])), "no path joins 1 to 3"),
        (lambda: FiniteSpace.from_graph(nx.Graph([(1, 2, {"weight": -1})])), "1 – 2 has the negative"),
        (lambda: FiniteSpace.from_graph(nx.Graph([(1, 2, {"weight": float("nan")})])), "1 – 2 is nan"),
        (lambda: FiniteSpace.from_graph(nx.Graph([(1, 2, {"weight": 1}), (2, 3)])), "2 – 3 has no weight"),
        (lambda: FiniteSpace.from_graph(nx.Graph([(1, 2)]), weight="km"), "no edge has the attribute 'km'"),
        (lambda: FiniteSpace.from_matrix([[0, 1], [1]]), "not square"),
        (lambda: FiniteSpace.from_matrix(np.array([[0, -1], [-1, 0]])), "negative"),
        (lambda: FiniteSpace.from_matrix([[0, 1], [1, 0]], "aa"), "two points are named a"),
        (lambda: FiniteSpace.from_points([[0, 1], [1]]), "same number"),
        (lambda: FiniteSpace.from_points([[0], [1]], "l3"), "no metric"),
        (lambda: families.path(3).distance(0, 3), "no point 3"),
        (lambda: families.path(3).within(-1), "negative"),
        (lambda: families.hamming_cube(40), "limit"),
    ],
)
def test_bad_input_names_its_cause(make, message):
    with pytest.raises(SpaceError, match=message):
        make()


def test_families():
    spaces = [families.path(5), families.cycle(7), families.grid(3, 4), families.hamming_cube(3, 3), families.queens(4)]
    assert [(len(space), space.diameter) for space in spaces] == [(5, 4), (7, 3), (12, 5), (27, 3), (16, 2)]
    assert families.line([0.1, "1/3", 2]).distance(Fraction(1, 3), 2) == Fraction(5, 3)
    assert len(families.cycle(1)) == families.cycle(2).diameter == 1
