"""Exact answers about <w, x>/|w| for millions of examples x.

Floats come with a proved bound on their error. They settle a comparison only when the two sides are further apart than
that; every other is made in integers, by comparing squares.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import inf, isqrt
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from finite_spaces.api.numbers import Distance, common_denominator, exact, scaled, signed_square, square_root
from proofs_check.errors import InputError

Array: TypeAlias = NDArray[Any]
Rows: TypeAlias = NDArray[np.intp]

#: More than all that underflow can lose, in a product or in a sum of squares under its root.
_TINY = 1e-150
_MOST_EXACT_NORMS = 5000


class Outputs:
    """The outputs of linear units, whose weights are scaled to length 1, on the rows of a table.

    A weight vector may be one longer than a row, which is then followed by a 1.
    """

    def __init__(self, table: object, weights: Sequence[Sequence[Fraction]], width: int) -> None:
        self._source = _as_array(table, width)
        self._width, self._folded = width, len(weights[0]) > width
        scales = [common_denominator(unit) for unit in weights]
        self._weights = [[scaled(w, scale) for w in unit] for unit, scale in zip(weights, scales, strict=True)]
        self._floats = _floats(self._source)
        directions = np.array([_direction(unit) for unit in self._weights])
        coarse = self._source.dtype.kind == "f" and self._source.itemsize < 8
        given = np.finfo(self._source.dtype if coarse else np.float64)
        # A row's entries are off by a factor within 1 ± given.eps, a direction's by less than 1 ± 2^-51, and a sum of n
        # products, in any order, by n·2^-53 of their sizes' sum, which by Cauchy-Schwarz is at most the row's length.
        self._tolerance = 2 * float(given.eps) + (width + 8) * 2.0**-51
        with np.errstate(all="ignore"):
            self._lengths = np.sqrt(np.einsum("ij,ij->i", self._floats, self._floats) + self._folded)
            self._slack = self._lengths * self._tolerance + (_TINY + width * float(given.smallest_subnormal))
            values = directions[:, :width] @ self._floats.T
            if self._folded:
                values += directions[:, width:]
        for row in np.flatnonzero(~np.isfinite(self._lengths)):
            for column, entry in enumerate(self._source[row]):
                exact(entry, f"row {row + 1}, column {column + 1}")
            values[:, row], self._slack[row] = 0, inf  # finite but huge, so floats settle nothing
        #: Row i tells where unit i's output is at least 0.
        self.signs: NDArray[np.bool_] = values >= 0
        #: The outputs' sizes, roughly.
        self.depths: NDArray[np.float64] = np.abs(values, out=values)
        for unit, depths in enumerate(self.depths):
            close = np.flatnonzero(depths <= self._slack)
            self.signs[unit, close] = self._exact(unit, close)[0] >= 0

    def __len__(self) -> int:
        return len(self._source)

    def depth(self, unit: int, row: int) -> Distance:
        """The size of one output."""
        (product,), square = self._exact(unit, np.array([row]))
        return square_root(Fraction(int(product) ** 2, square))

    def reaches(self, unit: int, gamma: Distance) -> NDArray[np.bool_]:
        """Where the output is at least gamma in size."""
        target = _float(gamma)
        gap = self.depths[unit] - target
        reached = gap >= 0
        close = np.flatnonzero(np.abs(gap, out=gap) <= self._slack + target * 2.0**-50)
        products, square = self._exact(unit, close)
        needed = -(-Fraction(signed_square(gamma)) * square // 1)
        reached[close] = np.abs(products) > isqrt(needed - 1)
        return np.asarray(reached)

    def smallest(self, unit: int) -> Distance:
        """The least size of an output."""
        depths = self.depths[unit]
        close = np.flatnonzero(depths - self._slack <= (depths + self._slack).min())
        products, square = self._exact(unit, close)
        return square_root(Fraction(int(np.abs(products).min()) ** 2, square))

    def order(self, unit: int, rows: Rows) -> tuple[Rows, NDArray[np.bool_]]:
        """The rows by the exact size of their output, and which of them exceed the one before."""
        rows = rows[np.argsort(self.depths[unit, rows])]
        depths, slack = self.depths[unit, rows], self._slack[rows]
        rises = np.ones(len(rows) + 1, bool)
        rises[1:-1] = np.maximum.accumulate(depths + slack)[:-1] < np.minimum.accumulate((depths - slack)[::-1])[-2::-1]
        crowded = np.flatnonzero(~(rises[:-1] & rises[1:]))
        sizes = np.abs(self._exact(unit, rows[crowded])[0])
        order = np.argsort(sizes)
        rows[crowded], sizes = rows[crowded][order], sizes[order]
        rises[crowded[1:]] = sizes[1:] != sizes[:-1]
        return rows, rises[:-1]

    def longer_than(self, radius: Distance) -> int | None:
        """The first row that lies outside the ball of this radius, if any does. The appended 1 does not count."""
        square = Fraction(signed_square(radius))
        rows = np.flatnonzero(
            self._lengths + self._slack >= _float(square_root(square + self._folded)) * (1 - 2.0**-50)
        )
        entries, denominator = self._integers(rows)
        outside = rows[(entries.astype(object) ** 2).sum(axis=1) > square * denominator**2 // 1]
        return int(outside[0]) if len(outside) else None

    def radius(self) -> Distance:
        """The length of the longest row, without the appended 1. If thousands are about as long, it is rounded up."""
        with np.errstate(invalid="ignore"):
            longest = np.nan_to_num(self._lengths - self._slack, nan=0).max()
        rows = np.flatnonzero(self._lengths + self._slack >= longest)
        whole = _short_decimals(self._source[rows])
        if whole is None and len(rows) > _MOST_EXACT_NORMS and (top := (self._lengths + self._slack).max()) < inf:
            return square_root(exact(f"{top * (1 + 1e-9):.11e}") ** 2 - self._folded)
        entries, denominator = whole or self._integers(rows)
        if int(np.abs(entries).max()) ** 2 * self._width >= 2**62:
            entries = entries.astype(object)
        return square_root(Fraction(int((entries**2).sum(axis=1).max()), denominator**2))

    def _exact(self, unit: int, rows: Rows) -> tuple[Array, int]:
        """Integers p and one integer s such that the outputs on these rows are p/sqrt(s)."""
        if not len(rows):
            return np.zeros(0, np.int64), 1
        entries, denominator = self._integers(rows)
        weights = self._weights[unit]
        narrow = max(int(np.abs(entries).max()), denominator) * sum(map(abs, weights)) < 2**62
        kind = np.int64 if narrow else object
        products = entries.astype(kind, copy=False) @ np.array(weights[: self._width], kind)
        if self._folded:
            products += weights[-1] * denominator
        return products, denominator**2 * sum(weight * weight for weight in weights)

    def _integers(self, rows: Rows) -> tuple[Array, int]:
        """These rows as integers over one denominator."""
        block = self._source[rows]
        if whole := _short_decimals(block):
            return whole
        values, places = block.ravel(), np.arange(block.size)
        if block.dtype != object:
            values, places = np.unique(values, return_inverse=True)
        numbers = [exact(value) for value in values]
        denominator = common_denominator(numbers)
        entries = np.array([scaled(number, denominator) for number in numbers], object)
        return entries[places].reshape(block.shape), denominator


def _short_decimals(block: Array) -> tuple[Array, int] | None:
    """The block over a power of ten, if its entries are decimals of at most 15 digits.

    Such a decimal is what its nearest float prints as, and dividing two exact floats gives that nearest float.
    """
    if not block.size:
        return block.astype(np.int64), 1
    if block.dtype.kind not in "iu" and block.dtype != np.float64:
        return None
    floats = block.astype(np.float64, copy=False)
    top = max(float(floats.max()), -float(floats.min()))
    for places in range(16):
        power = 10**places
        if top * power >= 1e15 - 1:
            break
        if (np.rint(floats[:32] * power) / power == floats[:32]).all():
            whole = np.rint(floats * power) if places else np.rint(floats)
            if ((whole / power if places else whole) == floats).all():
                return whole.astype(np.int64), power
    return None


def _as_array(table: object, width: int) -> Array:
    try:
        array = np.asarray(table)
        if isinstance(table, list | tuple) and array.dtype.kind == "f" and not (np.abs(array) < 2**53).all():
            array = np.asarray(table, object)  # NumPy would round a long integer that stands beside a float
    except ValueError:
        raise InputError(f"the examples differ in length; give {width} numbers for each") from None
    if array.ndim != 2 or array.shape[1] != width or not len(array):
        raise InputError(f"the examples have shape {array.shape}; give at least one row, of {width} numbers")
    if array.dtype.kind == "b":
        return array.astype(np.int8)
    if array.dtype.kind in "iuf":
        return array
    rows = [
        [exact(entry, f"row {i}, column {j}") for j, entry in enumerate(row, 1)]
        for i, row in enumerate(array.tolist(), 1)
    ]
    return np.array(rows, object)


def _floats(source: Array) -> NDArray[np.float64]:
    if source.dtype != object:
        return source.astype(np.float64, copy=False)
    return np.array([_float(entry) for entry in source.ravel()]).reshape(source.shape)


def _float(value: Distance) -> float:
    try:
        return float(value)
    except OverflowError:
        return inf


def _direction(weights: list[int]) -> list[float]:
    length = isqrt(sum(weight * weight for weight in weights) << 160)
    return [(weight << 80) / length for weight in weights]
