"""Exact shortest paths between all pairs of points of a connected graph with positive integer weights."""

from collections.abc import Iterator, Mapping
from heapq import heappop, heappush
from itertools import pairwise

import numpy as np

from finite_spaces.storage import NARROW, Array, store_rows

Weights = Mapping[tuple[int, int], int]


def shortest_paths(count: int, weights: Weights) -> Array:
    """The stored distance matrix of the graph on 0..count-1 that has each edge once in `weights`."""
    neighbours: list[list[tuple[int, int]]] = [[] for _ in range(count)]
    for (u, v), weight in weights.items():
        neighbours[u].append((v, weight))
        neighbours[v].append((u, weight))
    # No distance reaches `far`: any two points are joined through point 0. So `far` can stand for "no edge".
    far = 2 * max(_dijkstra(neighbours, 0, sum(weights.values()) + 1)) + 1
    if far >= NARROW:
        guided = _guided_rows(neighbours, far) if count > 200 else [None] * count
        return store_rows((row or _dijkstra(neighbours, i, far)[: i + 1] for i, row in enumerate(guided)), count, far)
    matrix = np.full((count, count), far, dtype=np.min_scalar_type(2 * far))
    np.fill_diagonal(matrix, 0)
    if weights:
        us, vs = np.array(list(weights)).T
        matrix[us, vs] = matrix[vs, us] = [min(weight, far) for weight in weights.values()]
    eliminated = list(_eliminate_sparse_points(matrix, far))
    core = np.delete(np.arange(count), [point for point, _, _ in eliminated])
    # Rough nanoseconds for either way to finish. Doubles add integers below 2^53 exactly.
    if 2 * far < 2**53 and len(core) ** 3 * matrix.itemsize // 20 > count * (10 * len(weights) + 150 * count):
        del matrix, eliminated
        return _dijkstra_in_doubles(count, {edge: weight for edge, weight in weights.items() if weight < far})
    matrix[np.ix_(core, core)] = floyd_warshall(matrix[np.ix_(core, core)])
    for point, others, lengths in reversed(eliminated):
        # A shortest path from `point` to any point that outlasted it starts with one of its last edges.
        row = np.minimum((matrix[others] + lengths[:, None]).min(axis=0), far)
        row[point] = 0
        matrix[point] = matrix[:, point] = row
    return matrix.view(np.int64) if matrix.itemsize == 8 else matrix.astype(np.int64)


def _eliminate_sparse_points(matrix: Array, far: int) -> Iterator[tuple[int, Array, Array]]:
    """Take out points of low degree, joining their neighbours so that the other distances stay as they were.

    Yields each point with the ends and the lengths of the edges that it had left.
    """
    count = len(matrix)
    degrees = np.count_nonzero(matrix < far, axis=1) - 1
    present = np.ones(count, dtype=bool)
    for remaining in range(count, 24, -1):
        point = int(degrees.argmin())
        if degrees[point] * 8 > remaining:
            return
        present[point], degrees[point] = False, count
        others = ((matrix[point] < far) & present).nonzero()[0]
        lengths = matrix[point, others]
        before = matrix[others[:, None], others]
        after = np.minimum(before, lengths[:, None] + lengths)
        matrix[others[:, None], others] = after
        degrees[others] += ((after < far) & (before == far)).sum(axis=1) - 1
        yield point, others, lengths


def floyd_warshall(matrix: Array) -> Array:
    """Replace each entry of a symmetric matrix by the shortest path. Its type must hold the sum of any two."""
    step = max(1, 2**18 // (len(matrix) * matrix.itemsize))  # so many rows stay in the processor's cache
    for via, row in enumerate(matrix):
        for start in range(0, len(matrix), step):
            block = matrix[start : start + step]
            np.minimum(block, block[:, via, None] + row, out=block)
    return matrix


def _dijkstra(neighbours: list[list[tuple[int, int]]], source: int, far: int) -> list[int]:
    distances = [far] * len(neighbours)
    distances[source] = 0
    heap = [(0, source)]
    while heap:
        reached, point = heappop(heap)
        if reached == distances[point]:
            for other, weight in neighbours[point]:
                if (further := reached + weight) < distances[other]:
                    distances[other] = further
                    heappush(heap, (further, other))
    return distances


def _dijkstra_in_doubles(count: int, weights: Weights) -> Array:
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import dijkstra

    us, vs = np.array(list(weights)).T
    graph = csr_matrix((np.array(list(weights.values()), dtype=float), (us, vs)), shape=(count, count))
    graph += graph.T
    matrix = np.empty((count, count), dtype=np.int64)
    for start in range(0, count, 256):
        matrix[start : start + 256] = dijkstra(graph, indices=range(start, min(start + 256, count)))
    return matrix


def _guided_rows(neighbours: list[list[tuple[int, int]]], far: int) -> Iterator[bytes | None]:
    """Stored rows of large distances. Floats suggest a tree of paths, which is added up and checked exactly.

    Integers are columns of 32-bit limbs, the lowest first. A row is None if some edge shortens the tree.
    """
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import dijkstra

    count, size = len(neighbours), far.bit_length() // 32 + 1
    arcs = [(u, v, weight) for u, ends in enumerate(neighbours) for v, weight in ends if weight < far]
    us, vs = np.array([arc[:2] for arc in arcs]).T.copy()
    lengths = np.array([[weight >> 32 * limb & 2**32 - 1 for _, _, weight in arcs] for limb in range(size)], np.int64)
    graph = csr_matrix(([max(weight / far, 1e-300) for _, _, weight in arcs], (us, vs)), shape=(count, count))
    for source in range(count):
        above = dijkstra(graph, indices=source, return_predecessors=True)[1].astype(np.intp)
        above[source] = source
        tree = (above[vs] == us).nonzero()[0]
        sums = np.zeros((size, count), dtype=np.int64)
        sums[:, vs[tree]] = lengths[:, tree]
        while (above != source).any():  # each round doubles the length of path that has been added up
            sums += sums.take(above, axis=1)
            above = above[above]
        if (_carried(sums.take(us, axis=1) + lengths - sums.take(vs, axis=1))[-1] < 0).any():
            yield None
        else:
            digits = _carried(sums)[::-1, : source + 1].T.astype(">u4", order="C").view(np.uint8)
            yield digits[:, -((far.bit_length() + 7) // 8) :].tobytes()


def _carried(limbs: Array) -> Array:
    for low, high in pairwise(limbs):
        high += low >> 32
        low &= 2**32 - 1
    return limbs
