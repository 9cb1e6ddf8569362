"""Many spaces of one size as a single array of integers."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from finite_spaces.enumeration.orderly import Matrices
from finite_spaces.parts import Parts
from finite_spaces.space import FiniteSpace
from finite_spaces.storage import store


@dataclass(frozen=True, eq=False)
class Stack:
    """The spaces with distances `matrices / denominator`."""

    matrices: Matrices
    denominator: int = 1
    #: The spaces as the user gave them, with their own names and edges.
    originals: tuple[FiniteSpace, ...] | None = None

    def __len__(self) -> int:
        return len(self.matrices)

    @property
    def size(self) -> int:
        return int(self.matrices.shape[1])

    def stack(self) -> "Stack":
        return self

    def contents(self) -> object:
        return self.denominator, self.matrices.tolist()

    def select(self, places: NDArray[np.intp]) -> "Stack":
        originals = None if self.originals is None else tuple(self.originals[place] for place in places)
        return Stack(self.matrices[places], self.denominator, originals)

    def simplest_first(self) -> "Stack":
        """In order of diameter, then of the sum of the distances."""
        flat = self.matrices.reshape(len(self), self.size**2)
        flat = flat.astype(np.int64 if flat.max(initial=0) < 2**31 else object)
        return self.select(np.lexsort((flat.sum(axis=1), flat.max(axis=1))))

    def distances(self, place: int) -> tuple[tuple[Fraction, ...], ...]:
        return tuple(tuple(Fraction(top, self.denominator) for top in row) for row in self.matrices[place].tolist())

    def space(self, place: int) -> FiniteSpace:
        return metric_space(self.matrices[place], self.denominator) if self.originals is None else self.originals[place]


class Block(Protocol):
    """A short description of some spaces, which any process can unpack."""

    def stack(self) -> Stack: ...

    def contents(self) -> object:
        """Plain data that tells this block from another of its family, on any machine."""


def metric_space(matrix: Matrices, denominator: int = 1) -> FiniteSpace:
    """The space of an integer matrix that is known to be a metric. Its graph has the fewest edges that give it."""
    edges = {(i, j): int(matrix[i, j]) for i, j in essential_edges(matrix)}
    return FiniteSpace.from_parts(Parts(tuple(range(len(matrix))), store(matrix.copy()), denominator, edges=edges))


def essential_edges(matrix: Matrices) -> list[tuple[int, int]]:
    """The pairs with no point between them. Every graph with these shortest paths has them, and they are enough."""
    edges = []
    for i, row in enumerate(matrix):
        on_the_way = (row - row[:, None] == matrix).sum(axis=0)
        edges += [(i, int(j)) for j in np.flatnonzero(on_the_way == 2) if i < j]
    return edges


def shortest_paths(weights: Matrices) -> Matrices:
    """Floyd and Warshall's closure of each matrix. The sum of two entries must fit their type."""
    paths = weights.transpose(1, 2, 0).copy()
    for middle in range(len(paths)):
        np.minimum(paths, paths[:, middle, None] + paths[middle], out=paths)
    return paths.transpose(2, 0, 1)


def graph_metrics(adjacency: Matrices) -> Matrices:
    """The distances in those of the graphs that are connected."""
    size = adjacency.shape[1]
    weights = np.full_like(adjacency, size, np.min_scalar_type(2 * size))
    weights -= (adjacency != 0) * weights.dtype.type(size - 1)
    weights[:, range(size), range(size)] = 0
    paths = shortest_paths(weights)
    connected: Matrices = paths[(paths[:, 0] < size).all(axis=1)].astype(np.int32)
    return connected
