"""From a square matrix of distances to a space, checking each axiom of a metric exactly."""

from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from finite_spaces.errors import SpaceError
from finite_spaces.literals import as_typed, common_denominator, counted, exact, scaled
from finite_spaces.parts import Parts, Repairs, component_leaders, merge
from finite_spaces.paths import floyd_warshall
from finite_spaces.storage import NARROW, Array, store

#: A 32-bit float, and R's default printing, keep about one part in so many.
_SINGLE_PRECISION = 10**6


def integer_matrix(rows: Sequence[Any], points: Sequence[Hashable]) -> tuple[Array, int]:
    """Rows of Python numbers, as integers over their common denominator."""
    for point, row in zip(points, rows, strict=True):
        if isinstance(row, str) or not hasattr(row, "__len__") or len(row) != len(points):
            raise SpaceError(f"the matrix is not square: the row of {point} does not hold {len(points)} numbers")
    if all(isinstance(row, np.ndarray) and row.dtype.kind == "i" and row.ndim == 1 for row in rows):
        return np.array(rows, dtype=np.int64), 1
    values = [
        exact(entry, f"the distance from {x} to {y}")
        for x, row in zip(points, rows, strict=True)
        for y, entry in zip(points, row, strict=True)
    ]
    numerators, denominator = over_one_denominator(values)
    return numerators.reshape(len(points), -1), denominator


def over_one_denominator(values: Sequence[Fraction]) -> tuple[Array, int]:
    denominator = common_denominator(values)
    numerators = [scaled(value, denominator) for value in values]
    return np.array(numerators, dtype=np.int64 if max(map(abs, numerators)) < NARROW else object), denominator


def matrix_parts(points: tuple[Hashable, ...], matrix: Array, denominator: int, repairs: Repairs) -> Parts:
    """The space whose distances are `matrix` / `denominator`. The matrix may be changed in place."""

    def entry(i: int, j: int) -> str:
        return f"d({points[i]}, {points[j]}) = {as_typed(Fraction(int(matrix[i, j]), denominator))}"

    def by_rounding(excess: Any, size: Any, roundings: int = 2) -> str:
        """Words for an excess that is tiny, or is within the last printed decimal of a few entries."""
        excess, size = abs(int(excess)), int(size)
        last_decimal = 10 ** len(as_typed(Fraction(1, denominator)).partition(".")[2])
        printed = denominator > 1 and 2 * excess * last_decimal <= roundings * denominator and 50 * excess <= size
        return " by what looks like a rounding error" if printed or excess * _SINGLE_PRECISION <= size else ""

    notes = []
    if (at := _first(np.diag(matrix.diagonal() != 0))) and by_rounding(abs(matrix.diagonal()).max(), matrix.max(), 0):
        if not repairs.closure:
            raise SpaceError(f"{entry(*at)} misses 0 by what looks like a rounding error; pass --closure to make it 0")
        notes.append(f"took 0 for the rounding errors on the diagonal, such as {entry(*at)}")
        np.fill_diagonal(matrix, 0)
    if at := _first(matrix < 0):
        raise SpaceError(f"{entry(*at)} is negative, but a distance must be positive; correct it")
    if at := _first(np.diag(matrix.diagonal() != 0)):
        raise SpaceError(f"{entry(*at)}, but the diagonal of a distance matrix is 0; correct it")
    if at := _first(matrix != matrix.T):
        if not repairs.undirected:
            slight = by_rounding(int(matrix[at]) - int(matrix.T[at]), matrix[at])
            raise SpaceError(
                f"the matrix is not symmetric{slight and ','}{slight}: {entry(*at)} but {entry(*at[::-1])}; "
                "correct it, or pass --undirected to take the smaller of each such pair"
            )
        notes.append(f"took the smaller of each asymmetric pair, such as {entry(*at)} and {entry(*at[::-1])}")
        matrix = np.minimum(matrix, matrix.T)
    zeros = np.triu(matrix == 0, 1)
    if (at := _first(zeros)) and not repairs.merge_duplicates:
        raise SpaceError(
            f"{entry(*at)}, but distinct points cannot be at distance zero; "
            "correct it, or pass --merge-duplicates to treat them as one"
        )
    if triple := _broken_triangle(matrix):
        x, via, y = triple
        if not repairs.closure:
            slight = by_rounding(int(matrix[x, y]) - int(matrix[x, via]) - int(matrix[via, y]), matrix[x, y], 3)
            raise SpaceError(
                f"not a metric: the triangle inequality fails{slight}, since {entry(x, y)} is more than "
                f"{entry(x, via)} plus {entry(via, y)}; correct it, or pass --closure to use the shortest paths"
            )
        closed = _closure(matrix)
        notes.append(
            f"shortened {counted(int(np.count_nonzero(closed != matrix)) // 2, 'distance')} to the shortest path"
        )
        matrix = closed
    kept, merged, merging = merge(points, component_leaders(len(points), np.argwhere(zeros).tolist()))
    stored = store(matrix[np.ix_(kept, kept)] if merged else matrix)
    return Parts(tuple(points[i] for i in kept), stored, denominator, merged=merged, notes=(*notes, *merging))


def _first(marks: Array) -> tuple[int, int] | None:
    return divmod(int(marks.argmax()), len(marks)) if marks.any() else None


def _coarse(matrix: Array) -> tuple[Array, int]:
    """The leading bits of each entry, in a type that holds the sum of two, and how many bits were cut off."""
    bound = int(matrix.max())
    shift = max(0, bound.bit_length() - 31)
    coarse = np.empty(matrix.shape, dtype=np.min_scalar_type(2 * (bound >> shift)))
    for i, row in enumerate(matrix):
        coarse[i] = row >> shift
    return coarse, shift


def _broken_triangle(matrix: Array) -> tuple[int, int, int] | None:
    """Points x, via, y with d(x, y) > d(x, via) + d(via, y), if there are any."""
    coarse, shift = _coarse(matrix)
    np.fill_diagonal(coarse, coarse.max())  # so that neither end counts as a detour
    for x, ys in _blocks(coarse):
        detours = (coarse[ys] + coarse[x]).min(axis=1)
        # Cutting bits off lowers each side, so a coarse detour that is strictly longer is truly longer.
        for y in ys.start + np.flatnonzero(detours <= coarse[x, ys] if shift else detours < coarse[x, ys]):
            vias = np.flatnonzero(coarse[x] + coarse[y] <= coarse[x, y])
            lengths = matrix[x, vias].astype(object) + matrix[y, vias]
            if lengths.min() < matrix[x, y]:
                return int(y), int(vias[lengths.argmin()]), x
    return None


def _blocks(matrix: Array) -> Iterator[tuple[int, slice]]:
    """Every pair y < x, as x and a run of ys whose rows stay in the processor's cache."""
    step = max(1, 2**18 // (len(matrix) * matrix.itemsize))
    for start in range(0, len(matrix), step):
        for x in range(start + 1, len(matrix)):
            yield x, slice(start, min(start + step, x))


def _closure(matrix: Array) -> Array:
    bound = int(matrix.max())
    if bound < NARROW:
        return floyd_warshall(matrix.astype(np.min_scalar_type(2 * bound))).astype(np.int64)
    matrix = matrix.astype(object)
    coarse, shift = _coarse(matrix)
    for via in range(len(matrix)):
        xs, ys = np.nonzero(coarse[:, via, None] + coarse[via] <= coarse)
        matrix[xs, ys] = np.minimum(matrix[xs, ys], matrix[xs, via] + matrix[via, ys])
        coarse[xs, ys] = matrix[xs, ys] >> shift
    return matrix
