"""Random members of a family, and the members next to a given one, for sizes that cannot be enumerated."""

import numpy as np

from finite_spaces.enumeration.families import Graphs, IntegerMetrics, Trees
from finite_spaces.enumeration.orderly import Matrices
from finite_spaces.enumeration.stacks import graph_metrics, shortest_paths

Generated = Graphs | Trees | IntegerMetrics


def random_spaces(family: Generated, size: int, count: int, rng: np.random.Generator) -> Matrices:
    """Spaces of all densities and diameters. They are not uniform over the family."""
    if isinstance(family, IntegerMetrics):
        lows = rng.integers(1, (family.limit + 1) // 2 + 1, (count, 1, 1))
        return shortest_paths(_symmetric(rng.integers(lows, family.limit + 1, (count, size, size))))
    density = 0 if isinstance(family, Trees) else rng.random((count, 1, 1)) ** 2
    adjacency = rng.random((count, size, size)) < density
    # A power above 1 hangs the points on the first few, as in a star, and one below 1 strings them out.
    bias = np.exp(rng.normal(0, 1.5, count))
    for point in range(1, size):
        adjacency[np.arange(count), np.minimum(rng.random(count) ** bias * point, point - 1).astype(int), point] = True
    return graph_metrics(_symmetric(adjacency.astype(np.int32)))


def neighbours(family: Generated, matrix: Matrices, count: int, rng: np.random.Generator) -> Matrices:
    """Up to `count` spaces that differ from this one by an edge, or by a distance and what it forces."""
    size, each = len(matrix), np.arange(count)
    one = rng.integers(size, size=count)
    other = (one + rng.integers(1, size, size=count)) % size
    if isinstance(family, IntegerMetrics):
        weights = np.repeat(matrix[None].astype(np.int64), count, axis=0)
        weights[each, one, other] = weights[each, other, one] = rng.integers(1, family.limit + 1, size=count)
        return shortest_paths(weights)
    adjacency = np.repeat(matrix[None] == 1, count, axis=0)
    adjacency[each, one, other] = adjacency[each, other, one] = matrix[one, other] != 1
    if isinstance(family, Trees):
        # Cutting the first edge on the old way between the two points opens the cycle that the new edge closed.
        step = ((matrix[one] == 1) & (matrix[other] < matrix[one, other, None])).argmax(axis=1)
        adjacency[each, one, step] = adjacency[each, step, one] = False
    return graph_metrics(adjacency)


def without_point(family: Generated, matrix: Matrices, point: int) -> Matrices:
    """The space with one point fewer, or no space if that leaves the family."""
    rest = np.delete(np.delete(matrix, point, axis=0), point, axis=1)[None]
    return rest if isinstance(family, IntegerMetrics) else graph_metrics(rest == 1)


def with_shorter_distances(family: Generated, matrix: Matrices) -> Matrices:
    """The spaces in which one distance is less by 1, or one more edge is present."""
    one, other = np.nonzero(np.triu(matrix > 1) & (not isinstance(family, Trees)))
    weights, each = np.repeat(matrix[None], len(one), axis=0), np.arange(len(one))
    weights[each, one, other] = weights[each, other, one] = 1 if family == Graphs() else matrix[one, other] - 1
    return shortest_paths(weights)


def _symmetric(matrices: Matrices) -> Matrices:
    upper = np.triu(matrices, 1)
    mirrored: Matrices = upper + upper.transpose(0, 2, 1)
    return mirrored
