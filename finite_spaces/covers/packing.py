"""Maximum packings."""

from collections.abc import Hashable
from dataclasses import dataclass

from finite_spaces.covers.exhaustive import exhaustive_packing
from finite_spaces.space import FiniteSpace


@dataclass(frozen=True)
class Packing:
    lower: int
    upper: int
    points: tuple[Hashable, ...]


def maximum_packing(space: FiniteSpace, radius: object, *, timeout: float = 60) -> Packing:
    points = exhaustive_packing(space, radius)
    return Packing(len(points), len(points), points)
