"""A classifier on a finite metric space: its widths, the functions f^h, and its errors on a sample."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from math import inf
from typing import TypeAlias

import numpy as np

from finite_spaces import FiniteSpace
from finite_spaces.api.enumeration import integers
from finite_spaces.api.numbers import Distance, exact_distance, signed_square
from proofs_check.errors import InputError

#: An exact distance or its negative. The only floats are the infinities, which come from a class with no point.
Margin: TypeAlias = Distance | float
Sample: TypeAlias = Iterable[tuple[Hashable, Hashable]] | Mapping[Hashable, Hashable]
Labels: TypeAlias = Mapping[Hashable, Hashable] | Sequence[Hashable]


class Classifier:
    """A map h from the points of a space to classes, which may have any names.

    `labels` maps each point to its class, or lists the classes in the order of `space.points`. `classes` names further
    classes, to which h gives no point; the distance to one of those is infinite.

    >>> space = FiniteSpace.from_points({"a": 0, "b": 1, "c": 3}, metric="l1")
    >>> h = Classifier(space, ["low", "low", "high"])
    >>> h.width("a"), h.f("high", "b"), h.width_error([("a", "low"), ("b", "low")], gamma=2)
    (Fraction(3, 1), Fraction(-2, 1), Fraction(1, 2))
    """

    def __init__(self, space: FiniteSpace, labels: Labels, classes: Iterable[Hashable] = ()) -> None:
        self.space = space
        self._labels = _in_order(space, labels)
        self.classes: tuple[Hashable, ...] = tuple(dict.fromkeys([*classes, *self._labels]))
        members: dict[Hashable, list[int]] = {}
        for position, label in enumerate(self._labels):
            members.setdefault(label, []).append(position)
        self._rows = {label: row for row, label in enumerate(members)}
        # Row k holds each point's distance to class k, as an entry of the space's matrix.
        self._nearest = np.array([_least(space, positions) for positions in members.values()])
        # A point's own class is at distance 0 and no other is, so its width is the second smallest of its column.
        self._widths = np.partition(self._nearest, 1, axis=0)[1] if len(members) > 1 else None

    @classmethod
    def nearest_neighbour(cls, space: FiniteSpace, sample: Sample) -> Classifier:
        """Each point takes the commonest label of its nearest sampled point. Ties go to the earlier example."""
        votes: dict[int, Counter[Hashable]] = {}
        for (position, label), count in tally(space, sample).items():
            votes.setdefault(position, Counter())[label] += count
        winners = [counts.most_common(1)[0][0] for counts in votes.values()]
        nearest = space.stored[list(votes)].argmin(axis=0)
        return cls(space, [winners[i] for i in nearest], (label for counts in votes.values() for label in counts))

    def __repr__(self) -> str:
        return f"<Classifier of {len(self.space)} points into {len(self.classes)} classes>"

    def __call__(self, x: Hashable) -> Hashable:
        return self._labels[self.space.index(x)]

    def width(self, x: Hashable) -> Margin:
        """w_h(x): the distance from x to the nearest point of another class."""
        position = self.space.index(x)
        return self._f(self._labels[position], position)

    def f(self, k: Hashable, x: Hashable) -> Margin:
        """f^h_k(x): the distance from x to the classes other than k, less its distance to class k."""
        if k not in self._rows and k not in self.classes:
            raise InputError(f"there is no class {k!r}; the classes are {', '.join(map(repr, self.classes[:12]))}")
        return self._f(k, self.space.index(x))

    def margins(self, sample: Sample) -> dict[Margin, int]:
        """Each value that f^h_y(x) takes on the sample's examples (x, y), from the least, and how often it does."""
        counts: Counter[Margin] = Counter()
        for (position, label), count in tally(self.space, sample).items():
            counts[self._f(label, position)] += count
        return {margin: counts[margin] for margin in sorted(counts, key=signed_square)}

    def sample_error(self, sample: Sample) -> Fraction:
        """The share of the examples (x, y) with h(x) != y."""
        return self.width_error(sample, 0)

    def width_error(self, sample: Sample, gamma: object) -> Fraction:
        """The share of the examples (x, y) with f^h_y(x) <= gamma. A margin of exactly gamma counts as an error."""
        limit = exact_distance(gamma, "gamma")
        if limit < 0:
            raise InputError(f"gamma is {limit}, and a width cannot be negative")
        margins = self.margins(sample)
        errors = sum(count for margin, count in margins.items() if signed_square(margin) <= signed_square(limit))
        return Fraction(errors, sum(margins.values()))

    def _f(self, k: Hashable, position: int) -> Margin:
        """One of the two distances in f^h_k(x) is 0, so no square root is ever added to another."""
        if k == self._labels[position]:
            return inf if self._widths is None else self.space.value(self._widths[position])
        return -self.space.value(self._nearest[self._rows[k], position]) if k in self._rows else -inf


def examples(sample: Sample) -> list[tuple[Hashable, Hashable]]:
    """The sample as a list of (point, label) pairs, which can be read more than once."""
    pairs = []
    for number, example in enumerate(sample.items() if hasattr(sample, "items") else sample, 1):
        try:
            point, label = [example] if isinstance(example, str) else example
        except (TypeError, ValueError):
            raise InputError(f"example {number} of the sample is {example!r:.60}; give (point, label) pairs") from None
        pairs.append((point, label))
    if not pairs:
        raise InputError("the sample is empty; give at least one (point, label) pair")
    return pairs


def tally(space: FiniteSpace, sample: Sample) -> Counter[tuple[int, Hashable]]:
    """How often each example occurs, with its point as a position in the space."""
    counts: Counter[tuple[int, Hashable]] = Counter()
    for (point, label), count in Counter(examples(sample)).items():
        counts[space.index(point), label] += count
    return counts


def _least(space: FiniteSpace, positions: list[int]) -> object:
    rows = space.stored[positions]
    if rows.dtype.kind == "i":
        return rows.min(axis=0)
    return integers(rows[rows.argmin(axis=0), np.arange(len(space))])


def _in_order(space: FiniteSpace, labels: Labels) -> list[Hashable]:
    found: dict[int, Hashable] = {}
    if hasattr(labels, "items"):
        for point, label in labels.items():
            if (first := found.setdefault(space.index(point), label)) is not label and first != label:
                raise InputError(f"point {point} has two labels, {first} and {label}; a classifier gives it one")
    else:
        found = dict(enumerate(labels.tolist() if hasattr(labels, "tolist") else labels))
        if len(found) != len(space):
            raise InputError(f"there are {len(space)} points but {len(found)} labels; give one label to each point")
    # A label that differs from itself is NaN, which is how a data frame marks a gap.
    missing = [point for i, point in enumerate(space.points) if found.get(i) is None or found[i] != found[i]]
    if missing:
        others = f", nor have {len(missing) - 1} more" if len(missing) > 1 else ""
        raise InputError(f"point {missing[0]} has no label{others}; a classifier labels every point of the space")
    return [found[position] for position in range(len(space))]
