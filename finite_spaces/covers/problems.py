"""A covering problem that several methods work on in turn, and the best bounds that any of them has found."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from finite_spaces.covers.bitsets import members
from finite_spaces.storage import Array

Step = list[Any]
"""A step for `replay`."""


@dataclass
class Problem:
    """Cover `points` with the fewest `centres`. `near` and `balls` are those of the whole space."""

    near: Array
    balls: list[int]
    points: int
    centres: int
    deadline: float
    cover: list[int] = field(default_factory=list)
    certified: int = 0
    """The lower bound that `steps` prove."""
    steps: list[Step] = field(default_factory=list)
    lower: int = 0
    """The best lower bound, which may rest on the SAT solver."""
    aim: int = 0
    """If not 0, only whether there is a cover of fewer than so many centres matters."""

    @cached_property
    def rows(self) -> Array:
        return np.array(members(self.points))

    @cached_property
    def columns(self) -> Array:
        return np.array(members(self.centres))

    @cached_property
    def incidence(self) -> Array:
        """Which of the `columns` covers which of the `rows`."""
        return self.near[self.rows].take(self.columns, axis=1)

    def offer(self, cover: list[int]) -> None:
        if not self.cover or len(cover) < len(self.cover):
            self.cover = cover

    def certify(self, bound: int, steps: list[Step]) -> None:
        if bound > self.certified:
            self.certified, self.steps, self.lower = bound, steps, max(self.lower, bound)
