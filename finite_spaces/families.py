"""Standard spaces by name."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import product
from math import prod

from finite_spaces.errors import SpaceError
from finite_spaces.graphs import Edge, graph_parts
from finite_spaces.literals import exact
from finite_spaces.parts import Repairs
from finite_spaces.space import FiniteSpace
from finite_spaces.storage import check_size

__all__ = ["cycle", "grid", "hamming_cube", "line", "path", "queens"]


def path(count: int) -> FiniteSpace:
    """The points 0..count-1, each at distance 1 from the next."""
    _check(count)
    return _unit_graph(range(count), [(i - 1, i) for i in range(1, count)])


def cycle(count: int) -> FiniteSpace:
    """The points 0..count-1 around a ring of unit edges."""
    _check(count)
    return _unit_graph(range(count), [(i, (i + 1) % count) for i in range(count)])


def grid(*sides: int) -> FiniteSpace:
    """The tuples of a box with these sides, under l1: `grid(3, 4)` has the points (0, 0) to (2, 3)."""
    _check(*sides)
    points = list(product(*map(range, sides)))
    return FiniteSpace.from_points(points, "l1", points)


def hamming_cube(length: int, symbols: int = 2) -> FiniteSpace:
    """All words of this length over 0..symbols-1, as tuples. Its covers are the covering codes."""
    _check(length)
    _check(*[symbols] * min(length, 64))
    points = list(product(range(symbols), repeat=length))
    return FiniteSpace.from_points(points, "hamming", points)


def queens(side: int) -> FiniteSpace:
    """The squares of a chessboard, at the number of queen's moves from each other."""
    _check(side, side)
    squares = list(product(range(side), repeat=2))
    moves = [
        (i, j)
        for i, (a, b) in enumerate(squares)
        for j, (c, d) in enumerate(squares[:i])
        if a == c or b == d or abs(a - c) == abs(b - d)
    ]
    return _unit_graph(squares, moves)


def line(positions: Iterable[object]) -> FiniteSpace:
    """Points on the real line, each named by its exact position."""
    points = [exact(position, "a position") for position in positions]
    return FiniteSpace.from_points(points, "l1", points)


def _check(*sizes: int) -> None:
    if not sizes or any(size != int(size) or size < 1 for size in sizes):
        raise SpaceError("each size must be a whole number, 1 or more")
    check_size(prod(sizes))


def _unit_graph(points: Sequence[Hashable], pairs: list[tuple[int, int]]) -> FiniteSpace:
    return FiniteSpace.from_parts(graph_parts(points, [Edge(*pair) for pair in pairs], Repairs()))
