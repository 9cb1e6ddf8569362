"""The batched back end: a claim evaluated in exact integers over many spaces and labellings at once.

Arrays have one axis for each named point and class, and a last, long one for the pairs of a space and a labelling.
Inside a binder over subsets they have more axes in front, each of which says whether one point is in the subset.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from exactwidth.conjectures.backends import balls, columns
from exactwidth.conjectures.backends.columns import Array, Coded, Column, Ratios, Truths, kind_for
from exactwidth.conjectures.backends.counts import Steps, integer_function_steps, stack_steps
from exactwidth.conjectures.backends.interpreter import Bound, Interpreter
from exactwidth.conjectures.language.sorts import CLASS, SIGNATURES
from exactwidth.conjectures.values import INFINITY, UNDEFINED, Value, as_statement, as_term, is_integer
from finite_spaces.api.enumeration import Stack, labellings
from proofs_check.deadline import Deadline
from proofs_check.kernel.terms import Bind, Op, Var

#: Choices of points multiply the entries of an array up to this many, which still fit the processor's cache.
_ENTRIES_WITH_CHOICES = 2**21
#: NumPy broadcasts over no more.
_MOST_AXES = 32


@dataclass(frozen=True, eq=False)
class Spaces:
    """Some spaces, with what is worked out once for each of them whatever its labelling."""

    stack: Stack
    class_count: int
    empty_classes: str
    deadline: Deadline
    _of_balls: dict[str, Array] = field(default_factory=dict)

    @cached_property
    def bound(self) -> int:
        return int(self.stack.matrices.max())

    @cached_property
    def far(self) -> int:
        """An integer above every distance with all its bits set, so that `distance | far` is `far`."""
        return (1 << (self.bound + 1).bit_length()) - 1

    @cached_property
    def distances(self) -> Array:
        """By point, point and space."""
        return np.ascontiguousarray(self.stack.matrices.transpose(1, 2, 0), kind_for(self.far))

    @cached_property
    def covers(self) -> Coded:
        return stack_steps("cover", self.stack)

    @cached_property
    def packings(self) -> Coded:
        return stack_steps("packing", self.stack)

    def of_balls(self, name: str) -> Array:
        """`doubling` or `vc_balls`, by space."""
        if name not in self._of_balls:
            counts = balls.OF_A_STACK[name](self.stack, self.distances, self.deadline)
            self._of_balls[name] = counts.astype(kind_for(self.stack.size))
        return self._of_balls[name]

    def function_cover(self, place: int) -> Steps:
        labels = labellings(self.stack.size, self.class_count, onto=self.empty_classes == "forbid")
        margins = Classifiers(self, np.array([place]), labels).margins.reshape(-1, len(labels)).T.astype(object)
        margins = np.where(np.abs(margins) == self.far, margins // self.far * (3 * self.bound + 1), margins)
        return integer_function_steps(margins, self.stack.denominator, self.bound)


@dataclass(frozen=True, eq=False)
class Classifiers:
    """Each of the spaces at `places` with each labelling. In the arrays, `spaces.far` stands for an infinity."""

    spaces: Spaces
    places: Array
    labellings: Array

    def spread(self, of_spaces: Array) -> Array:
        return np.repeat(of_spaces[..., self.places], len(self.labellings), axis=-1)

    @cached_property
    def distances(self) -> Array:
        return self.spread(self.spaces.distances)

    @cached_property
    def diameters(self) -> Array:
        return self.spread(self.spaces.distances.max(axis=(0, 1)))

    @cached_property
    def labels(self) -> Array:
        """By point."""
        return np.tile(np.ascontiguousarray(self.labellings.T), len(self.places))

    @cached_property
    def outside(self) -> Array:
        """By class and point: `far` if the point is outside the class, else 0."""
        classes = np.arange(1, self.spaces.class_count + 1, dtype=np.int8)[:, None, None]
        mask: Array = (self.labels != classes).astype(self.distances.dtype) * self.spaces.far
        return mask

    @cached_property
    def to_classes(self) -> Array:
        """By class and point: the distance from the point to the class."""
        nearest: Array = self.distances[0] | self.outside[:, 0, None]
        for member in range(1, len(self.distances)):
            np.minimum(nearest, self.distances[member] | self.outside[:, member, None], out=nearest)
        return np.minimum(nearest, self.diameters) if self.spaces.empty_classes == "diameter" else nearest

    @cached_property
    def widths(self) -> Array:
        least: Array = (self.to_classes | self.outside ^ self.spaces.far).min(axis=0)
        return least

    @cached_property
    def margins(self) -> Array:
        """By class and point: f is the width in the point's own class, and less the distance to any other."""
        signed: Array = (self.widths & ~self.outside) - self.to_classes
        return signed


class Batch(Interpreter[Column]):
    def __init__(self, classifiers: Classifiers, named: Mapping[str, Value | Column]) -> None:
        spaces = classifiers.spaces
        super().__init__(spaces.stack.size, spaces.class_count, named, spaces.deadline)
        self.classifiers, self.spaces = classifiers, spaces
        pairs = len(classifiers.places) * len(classifiers.labellings)
        self._shape = np.broadcast_shapes((pairs,), *(x.top.shape for x in named.values() if isinstance(x, Ratios)))

    @contextmanager
    def choices(self, most: int) -> Iterator[Sequence[Column]]:
        shape = self._shape
        room = (_ENTRIES_WITH_CHOICES // math.prod(shape)).bit_length() - 1
        count = max(0, min(most, room, _MOST_AXES - len(shape)))
        self._shape = (2,) * count + shape
        try:
            yield [Truths(np.array([False, True]).reshape(2, *[1] * (len(shape) + i))) for i in range(count)]
        finally:
            self._shape = shape

    def outcomes(self, value: Value | Column, choice: Column) -> tuple[Value | Column, Value | Column]:
        return columns.ends(value, columns.entries(choice).ndim) if isinstance(value, Column) else (value, value)

    def apply(self, name: str, *args: Value | Column) -> Value | Column:
        return columns.apply(name, args, self.deadline)

    def options(self, value: Value | Column) -> Sequence[Value]:
        return columns.coded(value).table if isinstance(value, Column) else [value]

    def variable(self, name: str) -> Value:
        return Var(name)

    def is_index(self, value: Value | Column, allowed: range) -> bool:
        if isinstance(value, Ratios):
            return value.bottom == 1 and int(value.top.min()) in allowed and int(value.top.max()) in allowed
        return super().is_index(value, allowed)

    def measure(self, name: str, *args: Value | Column) -> Value | Column:
        each, spaces = self.classifiers, self.spaces
        if name in ("cover", "packing", "function_cover"):
            steps: Any = self._function_covers if name == "function_cover" else self._steps(name)
            return columns.tabulate(lambda of, radius: of.at(radius, self.deadline), (steps, *args), self.deadline)
        if name in balls.OF_A_STACK:
            return Ratios(each.spread(spaces.of_balls(name)), 1, self.size)
        if name == "diam":
            return Ratios(each.diameters, spaces.stack.denominator, spaces.bound)
        indices = [_index(arg, first=sort == CLASS) for arg, sort in zip(args, SIGNATURES[name], strict=True)]
        if name == "h":
            return Ratios(_gather(each.labels, indices), 1, self.class_count)
        if name == "d":
            return Ratios(_gather(each.distances, indices), spaces.stack.denominator, spaces.bound)
        table = each.widths if name == "width" else each.margins if name == "f" else each.to_classes.swapaxes(0, 1)
        found = Ratios(_gather(table, indices), spaces.stack.denominator, spaces.bound)
        if spaces.empty_classes != "infinite":
            return found
        far = Fraction(spaces.far, found.bottom)
        infinities: dict[Fraction, Value] = {far: INFINITY, -far: -INFINITY}
        marked = Ratios(found.top, found.bottom, spaces.far)
        return columns.tabulate(lambda value: infinities.get(value) or value, [marked], self.deadline)

    def open_binder(self, term: Bind, low: Value | Column, high: Value | Column, bound: Bound) -> Value | Column:
        # No user can type this name, so it captures no free variable.
        index = Var(f"#{term.variable}")
        inner = {**bound, term.variable: index}
        kept = True if term.condition is None else self.evaluate(term.condition, inner)
        write = as_statement if term.kind in ("all", "any") else as_term

        def binder(low: Value, high: Value, kept: Value, body: Value) -> Value:
            if low is UNDEFINED or high is UNDEFINED:
                return UNDEFINED
            condition = None if kept is True else as_statement(kept)
            return Bind(term.kind, index.name, Op("range", (as_term(low), as_term(high))), write(body), condition)

        return columns.tabulate(binder, (low, high, kept, self.evaluate(term.body, inner)), self.deadline)

    def _steps(self, name: str) -> Coded:
        of_spaces = self.spaces.covers if name == "cover" else self.spaces.packings
        return Coded(self.classifiers.spread(of_spaces.codes), of_spaces.table)

    @cached_property
    def _function_covers(self) -> Coded:
        places = self.classifiers.places
        codes = np.repeat(np.arange(len(places)), len(self.classifiers.labellings))
        return Coded(codes, list(self._each_function_cover()))

    def _each_function_cover(self) -> Iterator[Steps]:
        for place in self.classifiers.places:
            self.deadline.check()
            yield self.spaces.function_cover(int(place))


def _index(value: Value | Column, first: int) -> Array:
    """Positions from 0, for a point or a class that `is_index` has accepted."""
    if isinstance(value, Ratios):
        return value.top.astype(np.intp) - first
    return np.array([int(value) - first if is_integer(value) else 0])


def _gather(table: Array, indices: Sequence[Array]) -> Array:
    """The entries of a table whose last axis is the long one."""
    if all(index.shape[-1] == 1 for index in indices):
        rows: Array = table[tuple(index[..., 0] for index in indices)]
        return rows
    entries: Array = table[(*indices, np.arange(table.shape[-1]))]
    return entries
