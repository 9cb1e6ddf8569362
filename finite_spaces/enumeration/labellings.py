"""The ways to put n points into C classes, optionally one for each renaming of the classes."""

from functools import lru_cache
from math import comb, perm

import numpy as np
from numpy.typing import NDArray


def count_labellings(size: int, classes: int, *, onto: bool, up_to_renaming: bool = False) -> int:
    """How many rows `labellings` has."""
    counts = [classes] if onto else range(1, classes + 1)
    return sum(_partitions(size, used) * (1 if up_to_renaming else perm(classes, used)) for used in counts)


def _partitions(size: int, parts: int) -> int:
    """A Stirling number of the second kind."""
    return sum((-1) ** j * comb(parts, j) * int((parts - j) ** size) for j in range(parts + 1)) // perm(parts)


@lru_cache(maxsize=4)
def labellings(size: int, classes: int, *, onto: bool, up_to_renaming: bool = False) -> NDArray[np.int8]:
    """One row of labels 1..classes for each labelling, in lexicographic order. With `onto`, no class is empty.

    Up to renaming, the classes appear in order, and a row that uses j of them stands for C!/(C-j)! labellings.
    """
    rows = np.zeros((1, 0), np.int8)
    used = np.zeros((1, classes), bool)
    for point in range(size):
        count = used.sum(axis=1, dtype=np.int8)[:, None]
        allowed = np.ones_like(used)
        if up_to_renaming:
            allowed &= np.arange(classes) <= count
        if onto:
            allowed &= count + ~used >= classes - (size - point - 1)
        row, label = np.nonzero(allowed)
        rows, used = np.column_stack([rows[row], (label + 1).astype(np.int8)]), used[row]
        used[np.arange(len(row)), label] = True
    rows.flags.writeable = False
    return rows
