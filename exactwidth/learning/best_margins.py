"""The margins Γ at which the bounds on a committee of perceptrons are least.

Raising a margin lowers the penalty and costs nothing until it passes an example, so each best margin is some |f_i(x)|,
or 1. The search is guided by floats; the error and the bound at what it finds are exact.
"""

from __future__ import annotations

import heapq
import time
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cmp_to_key
from itertools import count

import numpy as np
from numpy.typing import NDArray

from exactwidth.learning.bounds import BoundValue, Setting, setting
from exactwidth.learning.committees import Margins, margin_vector
from exactwidth.learning.formulas import formula
from finite_spaces.api.numbers import Distance, exact, exact_distance, signed_square, square_root
from proofs_check.api.values import Real, evaluation
from proofs_check.errors import InputError

_ONE = Fraction(1)
#: The search stops after this many boxes or this many looks at an example, so that it seldom meets the clock.
_MOST_BOXES, _MOST_LOOKS = 4000, 60_000_000
#: Far more than the relative error of an estimate. Whatever comes this close to the best is compared exactly.
_NEAR = 1e-9

_Corner = tuple[int, ...]


@dataclass(frozen=True)
class MarginBound:
    """A bound on a committee's true error at the margins `gamma`, on the ball of radius `radius`.

    `settled` is false if the search for the best margins stopped early. The bound is valid all the same.
    """

    gamma: tuple[Distance, ...]
    error: Fraction
    radius: Distance
    value: BoundValue
    settled: bool = True

    def log2_covers(self) -> tuple[Decimal, ...]:
        """For each unit, Zhang's bound on log2 of the covering number from which this bound is derived."""
        share = formula(self.value.name.replace("committee", "combination")).radius or 1
        given = {"m": 2 * exact(self.value.parameters["m"]), "R": self.radius}
        return tuple(setting("zhang-cover", {**given, "eps": gamma * share}).evaluate(10).upper for gamma in self.gamma)


def committee_bounds(
    margins: Margins, delta: object = 0.05, *, gamma: object = None, radius: object = None, timeout: float = 60
) -> dict[str, MarginBound]:
    """Each bound on a committee of perceptrons, at its own best margins or at those given, from the least.

    `radius` bounds the length of every example that can be drawn, and defaults to the longest in the sample. Folding in
    thresholds makes R² one larger. The `fixed` bounds come only with `gamma`, and need it chosen before the sample. A
    zero-error bound is left out unless the margin error can be 0.
    """
    if margins.folded is None:
        raise InputError("these bounds are for perceptrons; for other functions, evaluate a combination bound")
    given = {"m": len(margins), "R": _radius(margins, radius), "delta": exact(delta, "delta")}
    found = {}
    if gamma is not None:
        chosen = margin_vector(gamma, margins.units)
        error = margins.error(chosen)
        for name in ("fixed-zero", "fixed-agnostic", "uniform-zero", "uniform-agnostic"):
            if name.endswith("agnostic") or not error:
                found[f"committee-{name}"] = _result(f"committee-{name}", given, chosen, error)
    else:
        found["committee-uniform-agnostic"] = _best_agnostic(margins, given, time.monotonic() + timeout)
        if not margins.sample_error and min(smallest := margins.smallest) > 0:
            chosen = tuple(min(margin, _ONE) for margin in smallest)
            found["committee-uniform-zero"] = _result("committee-uniform-zero", given, chosen, Fraction(0))
    return dict(sorted(found.items(), key=lambda item: item[1].value.upper))


def _radius(margins: Margins, radius: object) -> Distance:
    reach = margins.outputs.radius() if radius is None else exact_distance(radius, "the radius")
    if radius is not None:
        if reach <= 0:
            raise InputError(f"the radius is {reach}; give one above 0")
        if (row := margins.outputs.longer_than(reach)) is not None:
            raise InputError(
                f"example {row + 1} is further than {reach} from 0; give a radius that holds every example"
            )
    return max(_ONE, square_root(Fraction(signed_square(reach)) + bool(margins.folded)))


def _result(
    name: str, given: Mapping[str, object], gamma: tuple[Distance, ...], error: Fraction, settled: bool = True
) -> MarginBound:
    value = setting(name, {**given, "gamma": gamma, "error": error}).evaluate()
    return MarginBound(gamma, error, exact_distance(given["R"]), value, settled)


def _best_agnostic(margins: Margins, given: Mapping[str, object], deadline: float) -> MarginBound:
    name = "committee-uniform-agnostic"
    values = setting(name, {**given, "gamma": [1] * margins.units}).values
    search = _Search(margins, {key: _rough(values[key]) for key in ("m", "R", "delta")})
    settled = search.run(deadline)

    def exactly(corner: _Corner) -> tuple[tuple[Distance, ...], Fraction]:
        gamma = tuple(
            margins.outputs.depth(unit, rows[level]) if level < len(rows) else _ONE
            for unit, (rows, level) in enumerate(zip(search.examples, corner, strict=True))
        )
        return gamma, 1 - Fraction(search.kept(corner), len(margins))

    def total(choice: tuple[tuple[Distance, ...], Fraction]) -> Real:
        return Setting(formula(name), {**values, "gamma": choice[0], "error": choice[1]}).total()

    gamma, error = min(
        map(exactly, search.finalists()), key=lambda choice: cmp_to_key(evaluation.compare)(total(choice))
    )
    return _result(name, given, gamma, error, settled)


def _rough(value: object) -> float:
    """A float that keeps the estimates finite. Beyond these limits the penalty dwarfs every error."""
    return float(min(max(exact_distance(value), Fraction(1, 10**300)), Fraction(10**100)))


class _Search:
    """Branch and bound over boxes of levels. A unit's levels are its distinct margins below 1, in order, and then 1."""

    def __init__(self, margins: Margins, values: Mapping[str, float]) -> None:
        self._values, self._size = {**values, "k": margins.units}, len(margins)
        self._formula = formula("committee-uniform-agnostic")
        outputs = margins.outputs
        #: Row i holds the highest level that each example reaches for unit i; -1 if it is an error at every margin.
        ranks = np.full((margins.units, len(margins)), -1, np.int32)
        #: For each unit, an example with each margin below 1.
        self.examples: list[NDArray[np.intp]] = []
        self._levels = []
        for unit in range(margins.units):
            deep = outputs.reaches(unit, _ONE)
            rows, rises = outputs.order(unit, np.flatnonzero(margins.correct & ~deep))
            zero = int(len(rows) > 0 and outputs.depth(unit, rows[0]) == 0)
            ranks[unit, rows] = np.cumsum(rises) - 1 - zero
            self.examples.append(rows[rises][zero:])
            ranks[unit, deep & margins.correct] = len(self.examples[-1])
            self._levels.append(np.append(np.clip(outputs.depths[unit, self.examples[-1]], 1e-50, 1), 1))
        self._ranks = ranks[:, ranks.min(axis=0) >= 0]
        self._seen: dict[_Corner, float] = {}
        self._best = np.inf

    def kept(self, corner: _Corner) -> int:
        return int(np.count_nonzero((self._ranks >= np.array(corner)[:, None]).all(axis=0)))

    def finalists(self) -> list[_Corner]:
        ranked = sorted(self._seen, key=self._seen.__getitem__)[:20]
        return [corner for corner in ranked if self._seen[corner] <= self._best * (1 + _NEAR)]

    def run(self, deadline: float) -> bool:
        """Whether every choice of margins was covered."""
        bottom, top = (0,) * len(self._levels), tuple(len(levels) - 1 for levels in self._levels)
        for start in (top, bottom, tuple(level // 8 for level in top)):
            self._descend(start)
        # A box knows how many examples reach all of it, and which reach its low corner but not its high one.
        boxes: list[tuple[float, int, _Corner, _Corner, int, NDArray[np.int32]]] = []
        serial, looks = count(), 0

        def add(low: _Corner, high: _Corner, sure: int, ranks: NDArray[np.int32]) -> None:
            alive = (ranks >= np.array(low)[:, None]).all(axis=0)
            safe = (ranks >= np.array(high)[:, None]).all(axis=0)
            penalty, sure_now = float(self._penalty(high)), sure + int(np.count_nonzero(safe))
            self._note(high, 1 - sure_now / self._size + penalty)
            hope = 1 - (sure + int(np.count_nonzero(alive))) / self._size + penalty
            if hope <= self._best * (1 + _NEAR) and (open_ := alive & ~safe).any():
                heapq.heappush(boxes, (hope, next(serial), low, high, sure_now, ranks[:, open_]))

        add(bottom, top, 0, self._ranks)
        for _ in range(_MOST_BOXES):
            if not boxes or boxes[0][0] > self._best * (1 + _NEAR):
                return True
            _, _, low, high, sure, ranks = heapq.heappop(boxes)
            if (looks := looks + ranks.size) > _MOST_LOOKS or time.monotonic() > deadline:
                break
            unit = int((ranks < np.array(high)[:, None]).sum(axis=1).argmax())
            middle = (low[unit] + high[unit]) // 2
            add(low, _with(high, unit, middle), sure, ranks)
            add(_with(low, unit, middle + 1), high, sure, ranks)
        self._descend(self.finalists()[0])
        return False

    def _descend(self, corner: _Corner) -> None:
        """Give each unit in turn its best level, with the others held."""
        for _ in range(6):
            before = corner
            for unit, levels in enumerate(self._levels):
                others = (self._ranks >= np.array(_with(corner, unit, 0))[:, None]).all(axis=0)
                kept = np.bincount(self._ranks[unit, others], minlength=len(levels))[::-1].cumsum()[::-1]
                totals = 1 - kept / self._size + self._penalty((*corner[:unit], slice(None), *corner[unit + 1 :]))
                corner = _with(corner, unit, int(totals.argmin()))
                self._note(corner, float(totals.min()))
            if corner == before:
                return

    def _penalty(self, corner: tuple[int | slice, ...]) -> NDArray[np.float64]:
        gamma = [levels[level] for levels, level in zip(self._levels, corner, strict=True)]
        return np.asarray(self._formula.estimate({**self._values, "gamma": gamma}))

    def _note(self, corner: _Corner, total: float) -> None:
        if total <= self._best * (1 + _NEAR):
            self._seen[corner], self._best = total, min(self._best, total)


def _with(corner: _Corner, unit: int, level: int) -> _Corner:
    return (*corner[:unit], level, *corner[unit + 1 :])
