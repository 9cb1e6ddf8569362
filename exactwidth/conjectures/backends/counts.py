"""`cover`, `packing` and `function_cover` of one space, as step functions of the radius."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from exactwidth.conjectures.backends.columns import Array, Coded
from exactwidth.conjectures.values import INFINITY, ONE, UNDEFINED, ZERO, Value, apply
from finite_spaces import FiniteSpace
from finite_spaces.api.enumeration import Parts, Stack, store
from proofs_check.deadline import Deadline, OutOfTime

#: Up to this many points, trying every subset of all the spaces at once beats solving each space apart.
_SUBSETS_UP_TO = 10


@dataclass(frozen=True, eq=False)
class Steps:
    """A count that never rises, and is constant from each of the `radii` up to the next. The first radius is 0."""

    radii: Sequence[Fraction]
    count: Callable[[Fraction, Deadline], int]
    below_zero: Value
    known: dict[int, Fraction] = field(default_factory=dict)

    def at(self, radius: Value, deadline: Deadline) -> Value:
        if isinstance(radius, float):
            return ONE if radius > 0 else self.below_zero
        if isinstance(radius, Fraction):
            return self._step(bisect_right(self.radii, radius) - 1, deadline) if radius >= 0 else self.below_zero
        value: Value = self._step(len(self.radii) - 1, deadline)
        for place in reversed(self._falls(0, len(self.radii) - 1, deadline)):
            value = apply("if", apply("<", radius, self.radii[place]), self._step(place - 1, deadline), value)
        if value is not UNDEFINED and self._step(len(self.radii) - 1, deadline) > 1:
            value = apply("if", apply("<", radius, INFINITY), value, ONE)
        return apply("if", apply("<", radius, ZERO), self.below_zero, value)

    def _step(self, place: int, deadline: Deadline) -> Fraction:
        if place not in self.known:
            self.known[place] = Fraction(self.count(self.radii[place], deadline))
        return self.known[place]

    def _falls(self, low: int, high: int, deadline: Deadline) -> list[int]:
        """The places after `low` and up to `high` at which the count falls."""
        if self._step(low, deadline) == self._step(high, deadline):
            return []
        middle = (low + high) // 2
        return [high] if middle == low else self._falls(low, middle, deadline) + self._falls(middle, high, deadline)


def space_steps(name: str, space: FiniteSpace, largest: int | None = None) -> Steps:
    """The cover or the packing of a space. Entries of its matrix above `largest` stand for infinite distances."""
    from finite_spaces import maximum_packing, minimum_cover

    def count(radius: Fraction, deadline: Deadline) -> int:
        best = (minimum_cover if name == "cover" else maximum_packing)(space, radius, timeout=deadline.check())
        if best.lower != best.upper:
            raise OutOfTime
        return best.lower

    entries = [entry for entry in np.unique(space.matrix).tolist() if largest is None or entry <= largest]
    radii = [Fraction(entry, space.denominator) for entry in entries]
    return Steps(radii, count, UNDEFINED if name == "cover" else Fraction(len(space)))


def function_steps(functions: Sequence[Sequence[Value]]) -> Steps:
    """The internal cover of some functions under the sup-metric. Two equal infinities are at distance 0."""
    finite = {value for function in functions for value in function if isinstance(value, Fraction)}
    bottom = math.lcm(*(value.denominator for value in finite))
    reach = int(max(map(abs, finite), default=0) * bottom)
    tops: dict[Value, int] = {value: int(value * bottom) for value in finite}
    tops |= {math.inf: 3 * reach + 1, -math.inf: -3 * reach - 1}
    return integer_function_steps(
        np.array([[tops[value] for value in row] for row in functions], object), bottom, reach
    )


def integer_function_steps(tops: Array, bottom: int, reach: int) -> Steps:
    """The same for rows of integers over `bottom`, where one of more than 3·`reach` in size stands for an infinity."""
    rows = np.array(sorted(set(map(tuple, tops.tolist()))), np.int64 if reach < 2**56 else object)
    matrix = np.zeros((len(rows), len(rows)), rows.dtype)
    for column in rows.T:
        np.maximum(matrix, np.abs(column - column[:, None]), out=matrix)
    space = FiniteSpace.from_parts(Parts(tuple(range(len(rows))), store(matrix), bottom))
    return space_steps("cover", space, 2 * reach)


def stack_steps(name: str, stack: Stack) -> Coded:
    """The cover or the packing of each space."""
    if stack.size > _SUBSETS_UP_TO or stack.matrices.dtype == object:
        return Coded(np.arange(len(stack)), [space_steps(name, stack.space(place)) for place in range(len(stack))])
    thresholds = (_cover_radii if name == "cover" else _separations)(stack.matrices.transpose(1, 2, 0))
    distinct, codes = np.unique(thresholds.T, axis=0, return_inverse=True)
    below_zero = UNDEFINED if name == "cover" else Fraction(stack.size)
    table = [
        _threshold_steps([Fraction(top, stack.denominator) for top in row], below_zero) for row in distinct.tolist()
    ]
    return Coded(codes.reshape(-1), table)


def _threshold_steps(thresholds: list[Fraction], below_zero: Value) -> Steps:
    return Steps(sorted({ZERO, *thresholds}), lambda radius, _: 1 + sum(t > radius for t in thresholds), below_zero)


def _cover_radii(distances: Array) -> Array:
    """Row k - 1 is the least radius at which k centres are enough."""
    size = len(distances)
    radii = np.repeat(distances.max(axis=(0, 1))[None], size, axis=0)

    def extend(nearest: Array, centres: int, last: int) -> None:
        np.minimum(radii[centres - 1], nearest.max(axis=0), out=radii[centres - 1])
        for centre in range(last + 1, size):
            extend(np.minimum(nearest, distances[centre]), centres + 1, centre)

    for first in range(size):
        extend(distances[first], 1, first)
    return radii


def _separations(distances: Array) -> Array:
    """Row k - 1, from k = 2, is the greatest distance that k points can all keep from each other."""
    size = len(distances)
    separations = np.zeros(distances.shape[1:], distances.dtype)

    def extend(nearest: Array, apart: Array, members: int, last: int) -> None:
        for point in range(last + 1, size):
            closer = np.minimum(apart, nearest[point])
            np.maximum(separations[members], closer, out=separations[members])
            extend(np.minimum(nearest, distances[point]), closer, members + 1, point)

    for first in range(size):
        extend(distances[first], distances[first].max(axis=0), 1, first)
    return separations
