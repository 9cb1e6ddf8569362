"""Covers and packings by trying every subset: the definitions themselves, for spaces of up to about 20 points."""

from collections.abc import Hashable, Iterable
from itertools import combinations

import numpy as np

from finite_spaces.space import FiniteSpace, SpaceLike, as_space


def is_cover(space: SpaceLike, centres: Iterable[Hashable], radius: object) -> bool:
    """Whether every point is within `radius` of one of the centres."""
    space = as_space(space)
    return bool(space.within(radius)[[space.index(centre) for centre in centres]].any(axis=0).all())


def is_packing(space: SpaceLike, points: Iterable[Hashable], radius: object) -> bool:
    """Whether the points are pairwise more than `radius` apart."""
    space = as_space(space)
    positions = [space.index(point) for point in points]
    return int(space.within(radius)[np.ix_(positions, positions)].sum()) == len(positions)


def exhaustive_cover(space: FiniteSpace, radius: object) -> tuple[Hashable, ...]:
    """The first of the smallest sets of centres whose closed balls of this radius cover the space."""
    subsets = (subset for size in range(1, len(space) + 1) for subset in combinations(space.points, size))
    return next(subset for subset in subsets if is_cover(space, subset, radius))


def exhaustive_packing(space: FiniteSpace, radius: object) -> tuple[Hashable, ...]:
    """The first of the largest sets of points that are pairwise more than `radius` apart."""
    subsets = (subset for size in range(len(space), 0, -1) for subset in combinations(space.points, size))
    return next(subset for subset in subsets if is_packing(space, subset, radius))
