from itertools import combinations, permutations, product

import networkx as nx
import numpy as np
import pytest

from finite_spaces.enumeration import sampling
from finite_spaces.enumeration.families import Graphs, IntegerMetrics, Trees
from finite_spaces.enumeration.labellings import count_labellings, labellings
from finite_spaces.enumeration.stacks import essential_edges, graph_metrics, shortest_paths


def members(family, size, spaces=500):
    return np.concatenate([block.stack().matrices for block in family.blocks(size, spaces)])


def canonical(matrix):
    return min(matrix[np.ix_(order, order)].tolist() for order in permutations(range(len(matrix))))


@pytest.mark.parametrize(
    ("family", "first", "counts"),
    [
        (Graphs(), 1, [1, 1, 2, 6, 21, 112, 853, 11117]),
        (Trees(), 1, [1, 1, 1, 2, 3, 6, 11, 23, 47, 106]),
        (IntegerMetrics(3), 4, [48, 363, 5586]),
        (IntegerMetrics(4), 4, [158, 2727, 121929]),
        (IntegerMetrics(1), 30, [1]),
        (IntegerMetrics(1), 62, [1]),
    ],
)
def test_the_counts_are_the_known_ones(family, first, counts):
    for size, count in enumerate(counts, first):
        assert len(members(family, size, 4000)) == count
        assert count / 3 <= family.estimate(size) <= 2 * count


def test_the_metrics_with_two_distances_are_as_many_as_all_graphs():
    assert [len(members(IntegerMetrics(2), size)) for size in range(2, 8)] == [2, 4, 11, 34, 156, 1044]


def test_each_integer_metric_appears_once():
    expected = set()
    for distances in product((1, 2, 3), repeat=6):
        matrix = np.zeros((4, 4), int)
        matrix[np.triu_indices(4, 1)] = distances
        matrix += matrix.T
        if all(matrix[x, z] <= matrix[x, y] + matrix[y, z] for x, y, z in permutations(range(4), 3)):
            expected.add(repr(canonical(matrix)))
    assert sorted(repr(canonical(matrix)) for matrix in members(IntegerMetrics(3), 4, 7)) == sorted(expected)


@pytest.mark.parametrize("limit", [7, 8, 63, 64, 70])
def test_triangles_come_in_lexicographic_order_with_the_longest_side_first(limit):
    """Checkpoints name a block by its matrices, so the form and the order are fixed."""
    sides = range(1, limit + 1)
    expected = [[a, b, c] for a in sides for b in sides[:a] for c in sides[:b] if a <= b + c]
    assert members(IntegerMetrics(limit), 3)[:, [0, 0, 1], [1, 2, 2]].tolist() == expected


def test_the_graphs_are_those_of_the_atlas():
    atlas = [graph for graph in nx.graph_atlas_g() if len(graph) == 5 and nx.is_connected(graph)]
    expected = [canonical(nx.floyd_warshall_numpy(graph).astype(int)) for graph in atlas]
    assert sorted(map(canonical, members(Graphs(), 5, 3))) == sorted(expected)


def test_integer_metrics_come_in_order_of_diameter_however_they_are_cut():
    small, large = members(IntegerMetrics(3), 5, 10), members(IntegerMetrics(3), 5, 1000)
    assert np.array_equal(small, large)
    assert (np.diff(small.max(axis=(1, 2))) >= 0).all()


def test_the_essential_edges_are_enough_and_none_can_go():
    def paths(edges):
        weights = np.full((5, 5), 99) - 99 * np.eye(5, dtype=int)
        for i, j in edges:
            weights[i, j] = weights[j, i] = matrix[i, j]
        return shortest_paths(weights[None])[0]

    for matrix in members(IntegerMetrics(3), 5)[::20]:
        edges = essential_edges(matrix)
        assert np.array_equal(paths(edges), matrix)
        assert not any(np.array_equal(paths(fewer), matrix) for fewer in combinations(edges, len(edges) - 1))


@pytest.mark.parametrize(("size", "classes", "onto"), list(product((1, 3, 5), (2, 3, 4), (False, True))))
def test_labellings(size, classes, onto):
    expected = [row for row in product(range(1, classes + 1), repeat=size) if not onto or len(set(row)) == classes]
    in_order = [row for row in expected if list(dict.fromkeys(row)) == list(range(1, max(row) + 1))]
    for rows, renaming in ((expected, False), (in_order, True)):
        assert list(map(tuple, labellings(size, classes, onto=onto, up_to_renaming=renaming).tolist())) == rows
        assert count_labellings(size, classes, onto=onto, up_to_renaming=renaming) == len(rows)


@pytest.mark.parametrize("family", [Graphs(), Trees(), IntegerMetrics(4)])
def test_random_spaces_and_their_neighbours_stay_in_the_family(family):
    rng = np.random.default_rng(0)
    start = sampling.random_spaces(family, 9, 30, rng)
    nearby = [sampling.neighbours(family, start[0], 30, rng), sampling.with_shorter_distances(family, start[1])]
    assert len(start) == 30 and len(nearby[0]) > 10
    for matrices in (start, *nearby, *(sampling.without_point(family, start[2], x) for x in range(9))):
        size = matrices.shape[1]
        assert np.array_equal(shortest_paths(matrices), matrices)
        assert ((matrices > 0) != np.eye(size)).all()
        if family == IntegerMetrics(4):
            assert (matrices <= 4).all()
        else:
            assert np.array_equal(graph_metrics(matrices == 1), matrices)
        if family == Trees():
            assert ((matrices == 1).sum(axis=(1, 2)) == 2 * (size - 1)).all()
