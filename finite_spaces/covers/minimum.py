"""Minimum covers."""

from collections.abc import Hashable
from dataclasses import dataclass

from finite_spaces.covers.exhaustive import exhaustive_cover
from finite_spaces.space import FiniteSpace


@dataclass(frozen=True)
class Cover:
    lower: int
    upper: int
    centres: tuple[Hashable, ...]


def minimum_cover(space: FiniteSpace, radius: object, *, timeout: float = 60) -> Cover:
    centres = exhaustive_cover(space, radius)
    return Cover(len(centres), len(centres), centres)
