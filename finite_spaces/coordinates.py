"""From points with coordinates to their exact distances in the l1, l2, linf or Hamming metric."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from finite_spaces.errors import SpaceError
from finite_spaces.literals import common_denominator, exact, scaled
from finite_spaces.parts import Parts, Repairs, merge
from finite_spaces.storage import NARROW, Array, store_rows

METRICS = ("l1", "l2", "linf", "hamming")


def coordinate_parts(points: tuple[Hashable, ...], rows: Sequence[Any], metric: str, repairs: Repairs) -> Parts:
    """The space of the points at `rows`. A bare number is a point on a line; for Hamming, a string is a word."""
    if metric not in METRICS:
        raise SpaceError(f"there is no metric {metric!r}; choose from {', '.join(METRICS)}")
    vectors = [_vector(point, row, metric) for point, row in zip(points, rows, strict=True)]
    first: dict[tuple[Fraction | str, ...], int] = {}
    for i, vector in enumerate(vectors):
        if len(vector) != len(vectors[0]) or not vector:
            raise SpaceError(
                f"the point {points[i]} has {len(vector)} coordinates and {points[0]} has {len(vectors[0])}; "
                "every point needs the same number, and at least one"
            )
        if first.setdefault(vector, i) != i and not repairs.merge_duplicates:
            raise SpaceError(
                f"the points {points[first[vector]]} and {points[i]} are duplicates, at distance 0; "
                "remove one, or pass --merge-duplicates to treat them as one"
            )
    kept, merged, notes = merge(points, [first[vector] for vector in vectors])
    vectors = [vectors[i] for i in kept]
    squared = metric == "l2" and len(vectors[0]) > 1
    stored, denominator = (_hamming(vectors), 1) if metric == "hamming" else _norms(vectors, metric, squared)
    names = tuple(points[i] for i in kept)
    return Parts(names, stored, denominator, squared, coordinates=(metric, vectors), merged=merged, notes=tuple(notes))


def _vector(point: Hashable, row: Any, metric: str) -> tuple[Fraction | str, ...]:
    if not hasattr(row, "__iter__") or (isinstance(row, str) and metric != "hamming"):
        row = [row]
    if metric == "hamming":
        return tuple(map(_symbol, row))
    return tuple(exact(value, f"a coordinate of the point {point}") for value in row)


def _symbol(value: object) -> Fraction | str:
    try:
        return exact(value)
    except SpaceError:
        return str(value)


def _hamming(vectors: Sequence[Sequence[Fraction | str]]) -> Array:
    codes: dict[Fraction | str, int] = {}
    words = np.array([[codes.setdefault(symbol, len(codes)) for symbol in vector] for vector in vectors])
    columns = np.ascontiguousarray(words.T, dtype=np.min_scalar_type(len(codes)))
    rows = ((columns[:, : i + 1] != columns[:, i, None]).sum(axis=0) for i in range(len(words)))
    return store_rows(rows, len(words), len(columns))


def _norms(vectors: Sequence[Sequence[Any]], metric: str, squared: bool) -> tuple[Array, int]:
    denominator = common_denominator(value for vector in vectors for value in vector)
    columns = np.array([[scaled(value, denominator) for value in axis] for axis in zip(*vectors, strict=True)], object)
    columns -= columns.min(axis=1, keepdims=True)

    def norm(gaps: Array) -> Any:
        if squared:
            return (gaps * gaps).sum(axis=0)
        return abs(gaps).max(axis=0) if metric == "linf" else abs(gaps).sum(axis=0)

    bound = int(norm(columns.max(axis=1)))
    if bound < NARROW:
        columns = columns.astype(np.int64)
    rows = (norm(columns[:, : i + 1] - columns[:, i, None]) for i in range(len(vectors)))
    return store_rows(rows, len(vectors), bound), denominator**2 if squared else denominator
