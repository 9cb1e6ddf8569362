"""The shape of a model: its sizes, and the choices that must be made before a claim can be written out on it."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, TypeAlias

Style: TypeAlias = Literal["linear", "quadratic", "kink", "exponential", "cubic", "ramp"]
_STYLES: tuple[Style, ...] = (
    "quadratic",
    "quadratic",
    "quadratic",
    "linear",
    "kink",
    "exponential",
    "exponential",
    "cubic",
    "ramp",
    "ramp",
)
#: Outcomes, dimension and length of the first shapes tried, the simplest first.
_FIRST = ((1, 1, 1), (2, 1, 1), (2, 1, 2), (2, 2, 2), (2, 2, 1), (3, 2, 3))
#: Now and then a shape has long ranges, or is large in every way.
_LONG_EVERY, _LONGEST, _WIDE_EVERY, _WIDEST = 5, 12, 11, 6


@dataclass
class Shape:
    """`length` is the size that ranges and sets should have. `identical` gives independent members one law.

    The last three fields fill up as a claim is written out: the numbers that had to be fixed, the names that need a
    formula since they are called at infinitely many points, and the quantities that need a coin of their own.
    """

    outcomes: int
    dimension: int
    length: int
    seed: int = 0
    uniform: bool = True
    identical: bool = True
    style: Style = "quadratic"
    fixed: dict[str, Fraction] = field(default_factory=dict)
    explicit: set[str] = field(default_factory=set)
    coins: list[str] = field(default_factory=list)

    def dice(self, label: str) -> random.Random:
        """Choices that depend on the shape and the label alone."""
        return random.Random(f"{self.seed} {label}")

    def progress(self) -> tuple[int, int, int]:
        return len(self.fixed), len(self.explicit), len(self.coins)


def shapes() -> Iterator[Shape]:
    """Endlessly many, always in the same order."""
    yield from (Shape(*sizes) for sizes in _FIRST)
    dice = random.Random(0)
    for seed in itertools.count(1):
        length = dice.choice((1, 2, 2, 3)) if seed % _LONG_EVERY else dice.randint(4, _LONGEST)
        outcomes, dimension = dice.choice((2, 2, 2, 3, 4)), dice.choice((1, 1, 2, 2, 2, 3))
        if seed % _WIDE_EVERY == 0:
            outcomes = dimension = length = dice.randint(4, _WIDEST)
        yield Shape(outcomes, dimension, length, seed, seed % 3 == 0, dice.random() < 0.5, dice.choice(_STYLES))
