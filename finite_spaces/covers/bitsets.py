"""Sets of points as the bits of a Python integer, where intersecting two sets is one machine loop."""

from collections.abc import Iterable

import numpy as np

from finite_spaces.storage import Array


def from_rows(marks: Array) -> list[int]:
    """The set that each row of a Boolean matrix marks."""
    packed = np.ascontiguousarray(np.packbits(marks, axis=1, bitorder="little"))
    return [int.from_bytes(row, "little") for row in packed.view(f"V{packed.shape[1]}").ravel().tolist()]


def from_marks(marks: Array) -> int:
    return int.from_bytes(np.packbits(marks, bitorder="little").tobytes(), "little")


def from_members(points: Iterable[int]) -> int:
    bits = 0
    for point in points:
        bits |= 1 << point
    return bits


def to_marks(bits: int, count: int) -> Array:
    raw = np.frombuffer(bits.to_bytes((count + 7) // 8, "little"), np.uint8)
    return np.unpackbits(raw, count=count, bitorder="little").view(bool)


def members(bits: int) -> list[int]:
    """The points of a set, in increasing order."""
    if bits.bit_count() > 24:
        found: list[int] = to_marks(bits, bits.bit_length()).nonzero()[0].tolist()
        return found
    found = []
    while bits:
        found.append(last := bits.bit_length() - 1)
        bits ^= 1 << last
    return found[::-1]
