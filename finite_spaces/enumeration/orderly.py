"""Orderly generation (Read, 1978) of symmetric matrices up to a renaming of their points.

A matrix is canonical when its upper triangle, read column by column, is the greatest among all renamings. Dropping the
last point of a canonical matrix leaves a canonical one, so each has exactly one parent and no list of those already
seen is needed. Different parents can therefore be extended on different machines.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

#: A stack of square integer matrices, of shape (count, points, points).
Matrices: TypeAlias = NDArray[Any]

_TESTED_AT_ONCE = 768  # Their renamings then fit in the processor's cache.


def children(parents: Matrices, values: range, *, metric: bool) -> Matrices:
    """The canonical matrices that add one point to a canonical parent, with its entries taken from `values`.

    With `metric`, only those that keep the triangle inequality. Without it the new point has an entry that is not 0,
    so a connected graph stays connected; and a connected canonical graph has a connected parent.
    """
    size = parents.shape[1]
    owner, column = _columns(parents, values, metric)
    grown = np.zeros((len(owner), size + 1, size + 1), parents.dtype)
    grown[:, :size, :size] = parents[owner]
    grown[:, size, :size] = grown[:, :size, size] = column
    grown = grown[column.any(axis=1)]
    parts = [grown[start : start + _TESTED_AT_ONCE] for start in range(0, len(grown), _TESTED_AT_ONCE)]
    return np.concatenate([grown[:0], *(part[_canonical(part, values.stop)] for part in parts)])


def _columns(parents: Matrices, values: range, metric: bool) -> tuple[NDArray[np.intp], Matrices]:
    """Every possible last column with the index of its parent, built an entry at a time."""
    size = parents.shape[1]
    owner = np.arange(len(parents))
    column = np.zeros((len(parents), 0), parents.dtype)
    choices = np.array(values, parents.dtype)
    tied = np.ones(len(parents), bool)
    for point in range(size):
        allowed = np.ones((len(owner), len(choices)), bool)
        if size > 1:
            allowed &= choices <= parents[owner, 0, 1, None]
        if metric and point:
            known = parents[owner, point, :point]
            allowed &= choices >= np.abs(column - known).max(axis=1)[:, None]
            allowed &= choices <= (column + known).min(axis=1)[:, None]
        # A column above the parent's last one would gain by swapping the two points.
        ceiling = parents[owner, point, -1]
        if point < size - 1:
            allowed &= ~tied[:, None] | (choices <= ceiling[:, None])
        row, choice = np.nonzero(allowed)
        owner, tied = owner[row], tied[row] & (choices[choice] == ceiling[row])
        column = np.column_stack([column[row], choices[choice]])
    return owner, column


def _canonical(matrices: Matrices, base: int) -> NDArray[np.bool_]:
    """Which matrices no renaming makes greater.

    All renamings that tie so far are followed together. In each, `codes[v]` is the column that point v would have if
    it came next, as one number in `base`, and is negative once v is placed.
    """
    count, size, _ = matrices.shape
    kind: Any = next((each for each in (np.int16, np.int32, np.int64) if base**size <= np.iinfo(each).max), object)
    rows = matrices.astype(kind).reshape(-1, size)  # Flat indices and `take` are several times faster than pairs.
    own = np.zeros((count, size), kind)
    earlier_twin = _earlier_twins(matrices).ravel()
    alive = np.ones(count, bool)
    owner, codes = np.arange(count), own.copy()
    for place in range(size):
        flat, target = codes.ravel(), np.repeat(own[:, place].take(owner), size)
        alive[owner.take(np.flatnonzero(flat > target) // size)] = False
        tie = np.flatnonzero(flat == target)
        state = tie // size
        owner, point = owner.take(state), tie - state * size
        # Swapping twins changes nothing, so they are placed in their own order only.
        twin = earlier_twin.take(owner * size + point)
        useful = np.flatnonzero(alive.take(owner) & ((twin < 0) | (flat.take(tie - point + twin) < 0)))
        owner, state, point = owner.take(useful), state.take(useful), point.take(useful)
        codes = codes.take(state, axis=0) * base + rows.take(owner * size + point, axis=0)
        np.put(codes, np.arange(len(owner)) * size + point, -1)
        own = own * base + rows[place::size]
    return alive


def _earlier_twins(matrices: Matrices) -> NDArray[np.intp]:
    """For each point, the last earlier one with the same entries towards all the others, or -1."""
    count, size, _ = matrices.shape
    entries = np.ascontiguousarray(matrices.transpose(1, 2, 0))
    twins = np.full((count, size), -1)
    for later in range(size):
        for earlier in range(later):
            same = entries[earlier] == entries[later]
            same[[earlier, later]] = True
            twins[same.all(axis=0), later] = earlier
    return twins
