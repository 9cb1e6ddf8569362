"""A finite metric space with exact distances."""

import unicodedata
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import isqrt
from typing import Any, Protocol, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from finite_spaces.coordinates import coordinate_parts
from finite_spaces.errors import SpaceError
from finite_spaces.graphs import graph_parts, networkx_edges
from finite_spaces.matrices import integer_matrix, matrix_parts
from finite_spaces.parts import Parts, Repairs, point_names
from finite_spaces.roots import Distance, SquareRoot, exact_distance, square_root
from finite_spaces.storage import Array, at_most, check_size, integers, row_maxima


class NetworkxGraph(Protocol):
    def is_directed(self) -> bool: ...


@dataclass(frozen=True, eq=False, repr=False)
class FiniteSpace(Parts):
    """Named points, and the distances between them as one integer `matrix` over a common `denominator`.

    Make one with `from_graph`, `from_matrix`, `from_points` or `read_space`.

    >>> space = FiniteSpace.from_points({"a": 0, "b": 0.1, "c": 0.3}, metric="l1")
    >>> space.distance("b", "c"), space.diameter
    (Fraction(1, 5), Fraction(3, 10))
    """

    @classmethod
    def from_graph(
        cls,
        graph: Any,
        weight: str | None = "weight",
        *,
        undirected: bool = False,
        merge_duplicates: bool = False,
        largest_component: bool = False,
    ) -> Self:
        """The shortest-path metric of a networkx graph. With no weights, or `weight=None`, every edge is 1."""
        if not hasattr(graph, "is_directed"):
            raise SpaceError(f"expected a networkx graph, not {type(graph).__name__}; for distances, use from_matrix")
        check_size(len(graph))
        edges = networkx_edges(graph, weight)
        if weight not in (None, "weight") and edges and all(edge.weight is None for edge in edges):
            raise SpaceError(f"no edge has the attribute {weight!r}; name another, or pass weight=None for unit edges")
        repairs = Repairs(False, merge_duplicates, undirected, largest_component)
        return cls.from_parts(graph_parts(list(graph), edges, repairs))

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        points: Iterable[Hashable] | None = None,
        *,
        closure: bool = False,
        merge_duplicates: bool = False,
        undirected: bool = False,
    ) -> Self:
        """The space with a square matrix of distances. Its points are 0, 1, ... unless `points` names them."""
        rows, names = _named_rows(matrix, points)
        repairs = Repairs(closure, merge_duplicates, undirected)
        return cls.from_parts(matrix_parts(names, *integer_matrix(rows, names), repairs))

    @classmethod
    def from_points(
        cls,
        coordinates: Any,
        metric: str = "l2",
        points: Iterable[Hashable] | None = None,
        *,
        merge_duplicates: bool = False,
    ) -> Self:
        """Points given by rows of coordinates, or by a mapping from their names, under l1, l2, linf or hamming."""
        rows, names = _named_rows(coordinates, points)
        return cls.from_parts(coordinate_parts(names, rows, metric, Repairs(merge_duplicates=merge_duplicates)))

    @classmethod
    def from_parts(cls, parts: Parts) -> Self:
        parts.stored.flags.writeable = False
        return cls(**vars(parts))

    def __len__(self) -> int:
        return len(self.points)

    def __repr__(self) -> str:
        return f"<FiniteSpace of {len(self)} points, diameter {self.diameter}>"

    @cached_property
    def matrix(self) -> Array:
        """The distances times `denominator`, or their squares if `squared`: int64 below 2^62, else Python integers."""
        return integers(self.stored)

    @cached_property
    def diameter(self) -> Distance:
        return self.value(max(row_maxima(self.stored)))

    @cached_property
    def _positions(self) -> dict[Hashable, int]:
        positions = {point: i for i, point in enumerate(self.points)}
        positions |= {gone: positions[stays] for gone, stays in self.merged.items()}
        return {_spelling(point): i for point, i in positions.items()} | positions

    def index(self, point: Hashable) -> int:
        """The position of a point in `points`. A file cannot tell 7 from "7", so either finds the other."""
        position = self._positions.get(point, self._positions.get(_spelling(point)))
        if position is None:
            some = ", ".join(map(str, self.points[:4])) + (", ..." if len(self) > 4 else "")
            raise SpaceError(f"the space has no point {point}; its points are {some}")
        return position

    def distance(self, x: Hashable, y: Hashable) -> Distance:
        """A Fraction, or a SquareRoot if the distance is irrational."""
        return self.value(integers(self.stored[self.index(x), self.index(y), None])[0])

    def value(self, entry: int) -> Distance:
        """The distance that an entry of `matrix` stands for."""
        ratio = Fraction(int(entry), self.denominator)
        return square_root(ratio) if self.squared else ratio

    def threshold(self, radius: object) -> int:
        """The largest integer that, as an entry of `matrix`, stands for a distance of at most `radius`."""
        radius = exact_distance(radius)
        if radius < 0:
            raise SpaceError(f"the radius {radius} is negative; give 0 or more")
        square = radius.signed_square if isinstance(radius, SquareRoot) else radius * radius
        return int(square * self.denominator) if self.squared else isqrt(int(square * self.denominator**2))

    def within(self, radius: object) -> NDArray[np.bool_]:
        """Which pairs of points are at most `radius` apart: row i is the closed ball about point i."""
        return at_most(self.stored, self.threshold(radius))

    def to_graph(self) -> Any:
        """A networkx graph with exact weights whose shortest paths are the distances.

        It is the graph that the space came from if there is one, else the complete graph.
        """
        import networkx as nx

        pairs = self.edges
        if pairs is None:
            pairs = {(i, j): self.matrix[i, j] for i in range(len(self)) for j in range(i + 1, len(self))}
        graph = nx.Graph()
        graph.add_nodes_from(self.points)
        for (i, j), entry in pairs.items():
            if isinstance(weight := self.value(entry), SquareRoot):
                raise SpaceError(
                    f"d({self.points[i]}, {self.points[j]}) = {weight} is irrational, so the lengths of paths "
                    "cannot be added exactly; use the metric l1 or linf"
                )
            graph.add_edge(self.points[i], self.points[j], weight=weight)
        return graph


SpaceLike: TypeAlias = FiniteSpace | NetworkxGraph


def as_space(space: SpaceLike) -> FiniteSpace:
    """A space as it is, or a networkx graph as the space of its shortest paths."""
    if isinstance(space, FiniteSpace):
        return space
    if hasattr(space, "is_directed"):
        return FiniteSpace.from_graph(space)
    raise SpaceError(
        f"expected a FiniteSpace or a networkx graph, not {type(space).__name__}; "
        "make one with read_space, FiniteSpace.from_matrix or FiniteSpace.from_points"
    )


def _spelling(point: Hashable) -> str:
    return unicodedata.normalize("NFC", str(point))


def _named_rows(table: Any, points: Iterable[Hashable] | None) -> tuple[list[Any], tuple[Hashable, ...]]:
    if isinstance(table, Mapping):
        names = list(table)
        rows = [
            [row.get(y, 0 if x == y else None) for y in names] if isinstance(row, Mapping) else row
            for x, row in table.items()
        ]
    elif hasattr(table, "to_numpy"):  # a data frame, which iterates over its columns' names
        names, rows = list(table.index), list(table.to_numpy())
    elif isinstance(table, Iterable) and not isinstance(table, str):
        names, rows = None, list(np.asarray(table) if isinstance(table, np.ndarray) else table)
    else:
        raise SpaceError(f"expected rows of numbers, not {type(table).__name__}; for a file, use read_space")
    return rows, point_names(names if points is None else points, len(rows))
