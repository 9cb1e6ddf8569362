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
#: The same with the matrices along the last axis, where NumPy's loops are long.
Entries: TypeAlias = NDArray[Any]

_TESTED_AT_ONCE = 2048  # Their renamings then fit in the processor's cache.


def children(parents: Matrices, values: range, *, metric: bool) -> Matrices:
    """The canonical matrices that add one point to a canonical parent, with its entries taken from `values`.

    With `metric`, only those that keep the triangle inequality. Without it the new point has an entry that is not 0,
    so a connected graph stays connected; and a connected canonical graph has a connected parent.
    """
    size = parents.shape[1]
    entries = np.ascontiguousarray(parents.transpose(1, 2, 0), np.min_scalar_type(-2 * values.stop))
    owner, column = _columns(entries, values, metric)
    grown = np.zeros((size + 1, size + 1, len(owner)), entries.dtype)
    grown[:size, :size] = entries.take(owner, axis=2)
    grown[size, :size] = grown[:size, size] = column
    kept = np.count_nonzero(column, axis=0) > 0
    for start in range(0, len(owner), _TESTED_AT_ONCE):
        part = slice(start, start + _TESTED_AT_ONCE)
        kept[part] &= _canonical(grown[:, :, part], values[-1].bit_length())
    return grown.compress(kept, axis=2).astype(parents.dtype).transpose(2, 0, 1)


def _columns(parents: Entries, values: range, metric: bool) -> tuple[NDArray[np.intp], Entries]:
    """Every possible last column with the index of its parent, built an entry at a time.

    A column is left out if the new point would gain by taking an earlier place, or by a swap of two twins.
    """
    size, _, count = parents.shape
    owner, column = np.arange(count), np.zeros((0, count), parents.dtype)
    tied = np.ones((size, count), bool)  # With each of the parent's columns, so far.
    twins, choices = _twins(parents), np.array(values, parents.dtype)[:, None]
    for point in range(size):
        row = parents[point].take(owner, axis=1)
        low = np.full(len(owner), values[0], parents.dtype)
        ceilings = np.vstack([column, row[point + 1 :]])
        applies = np.vstack([twins[point, :point].take(owner, axis=1), tied[point + 1 :]])
        high = np.where(applies, ceilings, values[-1]).min(axis=0, initial=values[-1])
        if size > 1:
            high = np.minimum(high, parents[0, 1].take(owner))
        if metric and point:
            low = np.maximum(low, np.abs(column - row[:point]).max(axis=0))
            high = np.minimum(high, (column + row[:point]).min(axis=0))
        kept, choice = np.nonzero(((low <= choices) & (choices <= high)).T)
        owner, column = owner.take(kept), np.vstack([column.take(kept, axis=1), choices.take(choice)])
        tied = tied.take(kept, axis=1) & (row.take(kept, axis=1) == column[-1])
    return owner, column


def _canonical(entries: Entries, digits: int) -> NDArray[np.bool_]:
    """Which matrices, with entries of so many binary digits, no renaming makes greater.

    All renamings that tie so far are followed together, and sets of points are the bits of an integer. Each renaming
    has the set of points that are `ready` to come next, and in `placed` the row of each point that it has placed, as
    one set for each digit. Comparing digit by digit shows which of the ready points would tie and which would win.
    """
    size, _, count = entries.shape
    kind = np.min_scalar_type(2**size - 1).newbyteorder("<")
    width = 8 * kind.itemsize
    bits = (1 << np.arange(size, dtype=kind))[:, None]

    def as_sets(truths: NDArray[np.bool_]) -> Entries:
        sets: Entries = np.bitwise_or.reduce(truths * bits, axis=-2)
        return sets

    rows = np.array([as_sets((entries & 1 << digit) != 0) for digit in reversed(range(digits))])
    # Swapping twins changes nothing, so they are placed in their own order only: placing one readies the next.
    later = as_sets(_twins(entries) & ~np.tri(size, dtype=bool)[:, :, None])
    changes = (bits | later & -later).ravel()
    ready = kind.type(2**size - 1) ^ np.bitwise_or.reduce(later)
    alive, owner, placed = np.ones(count, bool), np.arange(count), np.zeros((0, count), kind)
    for place in range(size):
        own, tying, winning = rows[:, place].take(owner, axis=1), ready.copy(), np.zeros_like(ready)
        for index, ones in enumerate(placed):
            earlier, digit = divmod(index, digits)
            differing = tying & (ones ^ -((own[digit] & bits[earlier]) != 0).astype(kind))
            winning |= differing & ones
            tying ^= differing
        alive[owner.take(np.flatnonzero(winning != 0))] = False
        if place < size - 1:
            tying *= alive.take(owner)
            ties = np.flatnonzero(np.unpackbits(tying.view(np.uint8), bitorder="little").view(bool))
            renaming = ties // width
            owner = owner.take(renaming)
            point = (ties & width - 1) * count + owner
            ready = ready.take(renaming) ^ changes.take(point)
            placed = np.vstack([placed.take(renaming, axis=1), rows.reshape(digits, -1).take(point, axis=1)])
    return alive


def _twins(entries: Entries) -> NDArray[np.bool_]:
    """For each two points, whether they have the same entries towards all the others."""
    size = len(entries)
    same = entries[:, None] == entries
    same[range(size), :, range(size)] = same[:, range(size), range(size)] = True
    twins: NDArray[np.bool_] = same.all(axis=2)
    return twins
