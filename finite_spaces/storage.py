"""Square arrays of integers of any size, in little memory.

Integers below 2^62 are held as int64, so that the sum of two cannot overflow. Larger ones are held as big-endian
bytes of one width: NumPy compares and sorts those as it would the integers, at a third of the memory of Python's own.
"""

from collections.abc import Iterable
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from finite_spaces.errors import SpaceError

Array = NDArray[Any]

MAX_POINTS = 12_000
MAX_BYTES = 2 * 1024**3
NARROW = 2**62


def check_size(count: int) -> None:
    """Refuse a number of points that cannot be held, before any memory is taken for them."""
    if count < 1:
        raise SpaceError("there are no points; a space needs at least one")
    if count > MAX_POINTS:
        raise SpaceError(
            f"there are {count:,} points, and the limit is {MAX_POINTS:,}, because every distance is held in memory; "
            "use a part of the space"
        )


def store_rows(rows: Iterable[Iterable[int]], count: int, bound: int) -> Array:
    """The symmetric array whose row i starts with the i + 1 integers of the i-th of `rows`, each in 0..`bound`.

    Past 2^62, a row may come as the bytes that hold it.
    """
    if bound.bit_length() > 13_000:  # Python would refuse to print them
        raise SpaceError("the exact distances have thousands of digits; round the numbers")
    width = 8 if bound < NARROW else (bound.bit_length() + 7) // 8
    if count * count * width > MAX_BYTES:
        raise SpaceError(
            f"{count:,} points with exact distances of {bound.bit_length()} bits need more than "
            f"{MAX_BYTES >> 30} GB; round the numbers to fewer digits"
        )
    stored = np.empty((count, count), dtype=np.int64 if bound < NARROW else f"S{width}")
    for i, row in enumerate(rows):
        if bound >= NARROW:
            row = np.frombuffer(
                row if isinstance(row, bytes) else b"".join([x.to_bytes(width) for x in row]), stored.dtype
            )
        stored[i, : i + 1] = stored[: i + 1, i] = row
    return stored


def store(matrix: Array) -> Array:
    """A symmetric matrix of NumPy or Python integers, as it is held."""
    bound = int(matrix.max())
    if bound < NARROW:
        return matrix.astype(np.int64, copy=False)
    return store_rows((row[: i + 1].tolist() for i, row in enumerate(matrix)), len(matrix), bound)


def integers(stored: Array) -> Array:
    """Any part of a stored array, as int64 or as Python integers."""
    if stored.dtype.kind != "S":
        return stored
    raw, width = stored.tobytes(), stored.itemsize
    values = [int.from_bytes(raw[start : start + width]) for start in range(0, len(raw), width)]
    return np.array(values, dtype=object).reshape(stored.shape)


def row_maxima(stored: Array) -> list[int]:
    if stored.dtype.kind != "S":
        return [int(entry) for entry in stored.max(axis=1)]
    return [integers(row[[row.argmax()]])[0] for row in stored]


def least_of_rows(stored: Array, rows: list[int]) -> Array:
    """The least entry of each column, among these rows."""
    if stored.dtype.kind != "S" and len(rows) <= 500:
        return np.asarray(stored[rows].min(axis=0))
    return reduce(
        lambda least, row: np.where(stored[row] < least, stored[row], least), rows, np.asarray(stored[rows[0]])
    )


def at_most(stored: Array, bound: int) -> NDArray[np.bool_]:
    """Which entries are at most `bound`, an integer that is not negative."""
    if stored.dtype.kind != "S":
        return stored <= min(bound, NARROW)
    return stored <= np.array(min(bound, 256**stored.itemsize - 1).to_bytes(stored.itemsize), stored.dtype)


def levels_around(stored: Array, bound: int) -> tuple[int, int | None]:
    """The largest entry that is at most `bound`, and the least entry above it if there is one."""
    below: list[int] = []
    above: list[int] = []
    for start in range(0, len(stored), 512):
        block = stored[start : start + 512, : start + 512]
        marks = at_most(block, bound)
        low, high = block[marks], block[~marks]
        below += integers(low[[low.argmax()]]).tolist()
        above += integers(high[[high.argmin()]]).tolist() if high.size else []
    return max(below), min(above, default=None)
