"""Covering numbers: of a space at many radii, of the class of all f^h, and of a finite class."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from exactwidth.learning.widths import Classifier
from finite_spaces import FiniteSpace, minimum_cover
from finite_spaces.api.enumeration import integers
from finite_spaces.api.numbers import Distance, exact
from proofs_check.errors import InputError

MOST_CLASSIFIERS = 1024


@dataclass(frozen=True)
class ClassCover:
    """The covering number of a class lies between `lower` and `upper`, and `centres` is a cover of the latter size."""

    lower: int
    upper: int
    centres: tuple[Any, ...]


class CoveringNumbers:
    """What is known of N(r) for one space. N changes only at a distance, so each of those is a step, solved once."""

    def __init__(self, space: FiniteSpace) -> None:
        self.space = space
        ordered = np.sort(space.stored[np.tri(len(space), dtype=bool)])  # np.unique hashes, which is far slower here
        self.entries = integers(ordered[np.append(True, ordered[1:] != ordered[:-1])])
        #: Enough for a good cover, if not for the proof that it is least.
        self.quick_seconds = 0.1 + len(space) ** 2 / 5e6
        self._known = {0: (len(space), len(space)), len(self.entries) - 1: (1, 1)}
        self._efforts: dict[int, float] = {}

    def step(self, radius: Distance, *, below: bool = False) -> int:
        """The step that holds the radius; with `below`, the one just under it, whose balls are the open ones."""
        step = int(np.searchsorted(self.entries, min(self.space.threshold(radius), self.entries[-1]), "right")) - 1
        return step - 1 if below and self.space.value(self.entries[step]) == radius else step

    def bracket(self, step: int) -> tuple[int, int]:
        """The least and the most that N can be, from the steps solved so far."""
        return (
            max(lower for other, (lower, _) in self._known.items() if other >= step),
            min(upper for other, (_, upper) in self._known.items() if other <= step),
        )

    def solve(self, step: int, seconds: float) -> tuple[int, int]:
        """The bracket after up to so many seconds of work, unless the step has had as long before."""
        lower, upper = self.bracket(step)
        if lower < upper and seconds > self._efforts.get(step, 0):
            self._efforts[step] = seconds
            cover = minimum_cover(self.space, self.space.value(self.entries[step]), timeout=seconds)
            lower, upper = max(lower, cover.lower), min(upper, cover.upper)
            self._known[step] = lower, upper
        return lower, upper


def function_cover(space: FiniteSpace, classes: int, alpha: object, *, timeout: float = 60) -> ClassCover:
    """The fewest f^h such that every f^h is within alpha of one in the sup metric: the quantity of Theorem 4.1.

    h ranges over the classifiers that use all of 1..classes. Each centre lists h's labels in the order of the points.
    """
    if space.squared:
        raise InputError("the sup metric subtracts distances, and these are irrational; use the metric l1 or linf")
    if not 2 <= classes <= len(space):
        raise InputError(f"there are {classes} classes; give at least 2, and no more than the {len(space)} points")
    if classes ** len(space) > MOST_CLASSIFIERS:
        raise InputError(f"there are {classes}^{len(space)} classifiers, and the limit is {MOST_CLASSIFIERS:,}")
    names = range(1, classes + 1)
    labellings = [labels for labels in product(names, repeat=len(space)) if len(set(labels)) == classes]
    classifiers = (Classifier(space, labels) for labels in labellings)
    functions = [[h.f(k, x) for x in space.points for k in names] for h in classifiers]
    return _cover(functions, labellings, exact(alpha, "alpha"), False, timeout)


def sample_cover(
    functions: Sequence[Callable[[Any], object]], points: Iterable[Any], epsilon: object, *, timeout: float = 60
) -> ClassCover:
    """The fewest of the functions such that each is less than epsilon from one of them, at every one of the points."""
    points, radius = list(points), exact(epsilon, "epsilon")
    if radius <= 0 or not points or not functions:
        raise InputError("a cover on a sample needs at least one function, at least one point, and an epsilon above 0")
    values = [[exact(f(x), f"function {i} at {x!r:.40}") for x in points] for i, f in enumerate(functions, 1)]
    return _cover(values, functions, radius, True, timeout)


def _cover(
    values: Sequence[Sequence[object]], members: Sequence[Any], radius: Distance, strict: bool, timeout: float
) -> ClassCover:
    space = FiniteSpace.from_points(values, metric="linf", merge_duplicates=True)
    if strict:
        numbers = CoveringNumbers(space)
        radius = space.value(numbers.entries[numbers.step(radius, below=True)])
    cover = minimum_cover(space, radius, timeout=timeout)
    named = dict[Any, Any](enumerate(members))
    return ClassCover(cover.lower, cover.upper, tuple(named[centre] for centre in cover.centres))
