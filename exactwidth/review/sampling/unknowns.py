"""Values for the unknowns of a claim, in many samples at once.

An array has the axes (binders..., sample, outcome, row, column), and broadcasts along those on which it does not
depend. An unknown function is a smooth pseudo-random function of its arguments, so equal arguments give equal values.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from proofs_check.kernel.terms import Claim

Array: TypeAlias = NDArray[Any]
Bounds: TypeAlias = tuple[float, float]

SAMPLES = 64
OUTCOMES = 4
DIMENSION = 3
#: How many whole values an integer takes above its least. Sums run that far, so it is small.
_INTEGER_SPREAD = 4
_WIDE = 2.5
#: Arguments this close are the same argument.
_SAME = 1e-8
#: Draws are kept, since fitting asks for the same ones again and again. These bound the memory.
_MOST_KEPT, _LARGEST_KEPT = 200, 4096
UNBOUNDED: Bounds = (-math.inf, math.inf)


@lru_cache(maxsize=4096)
def noise(key: str, outcomes: int = 1, rows: int = 1, columns: int = 1) -> Array:
    """Standard normal values that depend on the key alone."""
    return np.random.default_rng(zlib.crc32(key.encode())).standard_normal((SAMPLES, outcomes, rows, columns))


@lru_cache(maxsize=256)
def constant(number: float) -> Array:
    return np.full((1, 1, 1, 1), number)


def digest(key: str, arguments: Sequence[Array]) -> Array:
    """A random linear combination of all the components of the arguments."""
    total = constant(0)
    for position, argument in enumerate(arguments):
        rows, columns = argument.shape[-2:]
        weighted = argument * noise(f"{key}:{position}", 1, rows, columns)
        total = total + (weighted if rows == 1 else weighted.sum(axis=(-2, -1), keepdims=True))
    return total


def wave(key: str, arguments: Sequence[Array], shape: tuple[int, int, int] = (1, 1, 1)) -> Array:
    """Roughly standard normal, and smooth in the arguments."""
    if not arguments:
        return noise(key, *shape)
    first = np.sin(1.3 * digest(key + "/1", arguments) + 9 * noise(key + "/2", *shape))
    second = np.sin(1.9 * digest(key + "/3", arguments) + 9 * noise(key + "/4", *shape))
    return np.asarray(first + second + 0.4 * noise(key, *shape))


@dataclass
class Adjustment:
    """Moves an unknown by `amount`: at the arguments with digest `place`, or everywhere. `scaling` multiplies."""

    place: Array | None
    scaling: bool
    amount: Array


class Unknowns:
    """`bounds` keeps each name within an interval. `reads` logs what is evaluated, with the digest of its arguments."""

    def __init__(self, sorts: Claim, bounds: Mapping[str, Bounds]) -> None:
        self.sorts, self.bounds, self.wide = sorts, bounds, False
        self.properties = {name: kind for name, kind in sorts.functions if kind}
        self.adjustments: dict[str, list[Adjustment]] = {}
        self.reads: list[tuple[str, Sequence[Array]]] | None = None
        self._draws: dict[tuple[object, ...], tuple[Array, Array]] = {}

    def shape(self, name: str) -> tuple[int, int, int]:
        sorts = self.sorts
        outcomes = OUTCOMES if name in sorts.random or name in sorts.events else 1
        rows = DIMENSION if name in sorts.vectors or name in sorts.matrices else 1
        return outcomes, rows, DIMENSION if name in sorts.matrices else 1

    def value(self, name: str, arguments: Sequence[Array] = ()) -> Array:
        if self.reads is not None:
            self.reads.append((name, arguments))
        key = (name, *((each.shape, hash(each.tobytes())) for each in arguments))
        if (draw := self._draws.get(key)) is None:
            draw = self._drawn(name, arguments), digest("place", arguments)
            if draw[0].size <= _LARGEST_KEPT and len(self._draws) < _MOST_KEPT:
                self._draws[key] = draw
        value, here = draw
        if not (adjustments := self.adjustments.get(name)):
            return value
        for adjustment in adjustments:
            amount = adjustment.amount
            if adjustment.place is not None:
                amount = np.where(abs(here - adjustment.place) < _SAME, amount, 0)
            value = value * (1 + amount) if adjustment.scaling else value + amount
        low, high = self.bounds.get(name, UNBOUNDED)
        fits = (value >= low - _SAME) & (value <= high + _SAME)
        if name in self.sorts.integers:
            fits &= abs(value - np.round(value)) < _SAME
            value = np.round(value)
        return np.where(fits, value, np.nan)

    def _drawn(self, name: str, arguments: Sequence[Array]) -> Array:
        low, high = self.bounds.get(name, UNBOUNDED)
        kind = self.properties.get(name) if arguments else None
        if kind == "metric" and len(arguments) == 2:
            return sum(
                (abs(digest(name + k, arguments[:1]) - digest(name + k, arguments[1:])) for k in "12"), constant(0)
            )
        if kind in ("convex", "concave"):
            return self._convex(name, arguments, low) * (1 if kind == "convex" else -1)
        if kind in ("increasing", "decreasing"):
            z = arguments[-1] * abs(noise(name)) + noise(name + "/1")
            z = (z + 0.9 * np.sin(z)) * (0.5 if kind == "increasing" else -0.5)
        else:
            z = wave(name, arguments, self.shape(name))
        spread = _WIDE if self.wide else 1
        if name in self.sorts.integers:
            least = math.ceil(low) if low > -math.inf else min(-1, high - _INTEGER_SPREAD)
            return np.asarray(
                np.minimum(least + np.floor(_INTEGER_SPREAD**spread / (1 + np.exp(-1.7 * spread * z))), np.floor(high))
            )
        if low > -math.inf and high < math.inf:
            return np.asarray(low + (high - low) / (1 + np.exp(-1.8 * spread * z)))
        scale = np.exp(0.6 * spread**2 * noise(name + "/scale"))
        if low > -math.inf or high < math.inf:
            size = scale * np.exp(0.8 * z)
            return np.asarray(low + size if low > -math.inf else high - size)
        return np.asarray(scale * z)

    @staticmethod
    def _convex(name: str, arguments: Sequence[Array], low: float) -> Array:
        """Convex in the last argument; the others index a family."""
        *indices, point = arguments
        slope = digest(name, [point]) + wave(name, indices)
        square = (point**2).sum(axis=(-2, -1), keepdims=True) * wave(name + "/1", indices) ** 2 / 4
        rest = low if low > -math.inf else digest(name + "/2", [point]) + wave(name + "/3", indices)
        return np.asarray(np.logaddexp(0, 2 * slope) + square + rest)
