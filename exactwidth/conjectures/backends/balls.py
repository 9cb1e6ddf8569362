"""`doubling()` and `vc_balls()`, of one space and of many at once.

A closed ball stays the same as its radius grows from one distance to the next, and covering it only gets easier. So
for both numbers it is enough to take the balls with a centre x and a radius d(x, y).
"""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from operator import or_
from typing import TypeAlias

import numpy as np

from exactwidth.conjectures.backends.columns import Array
from finite_spaces.api.enumeration import Stack
from proofs_check.deadline import Deadline

Distances: TypeAlias = Sequence[Sequence[Fraction | int]]

#: Up to this many points, trying every set of centres in all the spaces at once beats searching each space apart.
_CENTRES_UP_TO = 12
_BITS = 1 << np.arange(8, dtype=np.uint8)[:, None]


def doubling(distances: Distances, deadline: Deadline) -> int:
    """The least number such that every closed ball is covered by that many of half its radius, centred anywhere.

    >>> doubling([[0, 1, 1], [1, 0, 1], [1, 1, 0]], Deadline())
    3
    """
    needed = 1
    for radius in {distance for row in distances for distance in row}:
        halves = {_ball(row, Fraction(radius) / 2) for row in distances}
        for ball in {_ball(row, radius) for row in distances if radius in row}:
            while not _is_covered(ball, {half & ball for half in halves}, needed, deadline):
                needed += 1
    return needed


def _ball(row: Sequence[Fraction | int], radius: Fraction | int) -> frozenset[int]:
    return frozenset(point for point, distance in enumerate(row) if distance <= radius)


def _is_covered(points: frozenset[int], parts: set[frozenset[int]], count: int, deadline: Deadline) -> bool:
    """Whether so many of the parts cover the points. One of them must hold the point that the fewest hold."""
    waiting = [(points, count)]
    while waiting:
        deadline.check()
        left, spare = waiting.pop()
        if not left:
            return True
        traces = {part & left for part in parts}
        if spare * max(map(len, traces)) >= len(left):
            choices = min(([trace for trace in traces if point in trace] for point in left), key=len)
            widest = (trace for trace in choices if not any(trace < other for other in choices))
            waiting += [(left - trace, spare - 1) for trace in sorted(widest, key=len)]
    return False


def vc_dimension(distances: Distances, deadline: Deadline) -> int:
    """The most points of which closed balls cut out every subset. A radius is at least 0, so no ball is empty.

    >>> vc_dimension([[0, 1], [1, 0]], Deadline())
    1
    """
    balls = {_ball(row, radius) for row in distances for radius in set(row)}

    def is_shattered(points: frozenset[int]) -> bool:
        deadline.check()
        return len({ball & points for ball in balls}) == 1 << len(points)

    size, shattered = -1, [frozenset[int]()]
    while shattered:  # Every subset of a shattered set is shattered.
        larger = (some | {new} for some in shattered for new in range(max(some, default=-1) + 1, len(distances)))
        size, shattered = size + 1, list(filter(is_shattered, larger))
    return size


def _doublings(stack: Stack, distances: Array, deadline: Deadline) -> Array:
    size = stack.size
    if size > _CENTRES_UP_TO:
        return np.array([doubling(matrix, deadline) for matrix in stack.matrices.tolist()])
    # Sets of points are bits. The axes are the centre, the radius and the space. Where the distances are small, all
    # whole radii up to the largest are fewer than a centre's own distances, and the centres can share their halves.
    largest = max(int(distances.max()), 1)
    radii = np.arange(1, largest + 1, dtype=distances.dtype)[None, :, None] if largest < size else distances
    bits = 1 << np.arange(size, dtype=np.min_scalar_type(2**size - 1))
    balls = reduce(or_, ((distances[:, point, None] <= radii) * bits[point] for point in range(size)))
    beyond = reduce(or_, ((distances[:, point, None, None] > radii // 2) * bits[point] for point in range(size)))
    fewest_left = np.repeat(balls[None], size, axis=0)  # Row k is 0 where k centres are enough.

    def extend(left: Array, centres: int, last: int) -> None:
        deadline.check()
        np.minimum(fewest_left[centres], left, out=fewest_left[centres])
        for centre in range(last + 1, size if centres + 1 < size else 0):
            extend(left & beyond[centre], centres + 1, centre)

    extend(balls, 0, -1)
    too_few: Array = fewest_left.any(axis=(1, 2)).sum(axis=0)
    return too_few


def _vc_dimensions(stack: Stack, distances: Array, deadline: Deadline) -> Array:
    size = stack.size
    # Sets of balls are bits, in words along the first axis; the last axis is the space.
    holding = np.array([_words(distances[:, point, None] <= distances) for point in range(size)])
    dimensions = np.zeros(len(stack), np.int8)

    def extend(cells: Array, last: int, members: int) -> None:
        """`cells` has the balls that cut out each subset of some points, which some space shatters."""
        for point in range(last + 1, size):
            deadline.check()
            split = np.concatenate([cells & holding[point], cells & ~holding[point]])
            if (shattered := split.any(axis=1).all(axis=0)).any():
                np.maximum(dimensions, shattered * np.int8(members + 1), out=dimensions)
                extend(split, point, members + 1)

    extend(_words(np.ones(distances.shape, bool))[None], -1, 0)
    return dimensions


def _words(truths: Array) -> Array:
    """For each space, the truth values of all pairs of points as the bits of some integers."""
    pairs, count = len(truths) ** 2, truths.shape[-1]
    padded = np.zeros((math.ceil(pairs / 64), 8, 8, count), np.uint8)
    padded.reshape(-1, count)[:pairs] = truths.reshape(pairs, count)
    octets = np.bitwise_or.reduce(padded * _BITS, axis=2)
    words: Array = np.ascontiguousarray(octets.swapaxes(1, 2)).view(np.uint64)[..., 0]
    return words


OF_ONE_SPACE: Mapping[str, Callable[[Distances, Deadline], int]] = {"doubling": doubling, "vc_balls": vc_dimension}
#: These take the stack's distances too, by point, point and space.
OF_A_STACK: Mapping[str, Callable[[Stack, Array, Deadline], Array]] = {
    "doubling": _doublings,
    "vc_balls": _vc_dimensions,
}
