"""The trusted checker of a lower bound on a cover. It uses integers only, and no solver.

A goal says: these points cannot be covered by fewer than `needed` of these centres. The first goal is about the whole
space. Each step replaces the current goal by goals that imply it, and the bound holds when none is left.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from finite_spaces.covers.bitsets import from_marks, from_members, from_rows, members, to_marks
from finite_spaces.storage import Array

MAX_WEIGHT = 2**31 - 1
"""A point is weighed once, and there are fewer than 2^31, so a ball's weight fits int64. No other sum is in int64."""


class Rejected(Exception):
    """A step that does not follow."""


class Goal(NamedTuple):
    points: int
    centres: int
    needed: int


def _require(condition: object, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


def replay(near: Array, needed: int, steps: Iterable[Sequence[Any]]) -> None:
    """Raise Rejected unless the steps prove that a cover needs `needed` balls.

    `near` is symmetric, and says which points lie within the radius of each other. Every number in a step must be an
    integer that is not negative.
    """
    rules = _Rules(near)
    everything = (1 << len(near)) - 1
    goals = [Goal(everything, everything, needed)] if needed > 0 else []
    for number, (rule, *arguments) in enumerate(steps, 1):
        try:
            _require(goals, "no goal is left for it")
            subgoals = getattr(rules, rule)(goals.pop(), *arguments)
        except Rejected as error:
            raise Rejected(f"step {number} ({rule}): {error}") from None
        goals += [goal for goal in reversed(subgoals) if goal.needed > 0]
    _require(not goals, "the steps end before the lower bound is proved")


class _Rules:
    def __init__(self, near: Array) -> None:
        self._near = near
        self._balls = from_rows(near)

    def _has(self, bits: int, member: int) -> bool:
        return 0 <= member < len(self._balls) and bits >> member & 1 == 1

    def _take(self, goal: Goal, centre: int) -> Goal:
        return Goal(goal.points & ~self._balls[centre], goal.centres & ~(1 << centre), goal.needed - 1)

    def _subset(self, bits: int, points: list[int]) -> int:
        _require(not points or 0 <= min(points) <= max(points) < len(self._balls), "there is no such point")
        subset = from_members(points)
        _require(subset & bits == subset, "a point is not among those left to cover")
        return subset

    def drop(self, goal: Goal, points: list[int]) -> list[Goal]:
        """Covering fewer points is no harder."""
        return [goal._replace(points=goal.points ^ self._subset(goal.points, points))]

    def replace(self, goal: Goal, pairs: list[list[int]]) -> list[Goal]:
        """A centre is needless if another covers every point that it covers."""
        centres = goal.centres
        for old, new in pairs:
            _require(old != new and self._has(centres, old) and self._has(centres, new), "it needs two centres")
            _require(not self._balls[old] & goal.points & ~self._balls[new], "the new centre covers less than the old")
            centres ^= 1 << old
        return [goal._replace(centres=centres)]

    def force(self, goal: Goal, points: list[int]) -> list[Goal]:
        """The only centre that covers a point is in every cover. A point that has none cannot be covered at all."""
        for point in points:
            _require(self._has(goal.points, point), "a point is not among those left to cover")
            choices = self._balls[point] & goal.centres
            _require(choices.bit_count() <= 1, "a point has more than one centre")
            if not choices:
                return []
            goal = self._take(goal, choices.bit_length() - 1)
        return [goal]

    def split(self, goal: Goal, points: list[int], needed: int) -> list[Goal]:
        """If some points share no centre with the others, the two parts' needs add up."""
        part, own = self._subset(goal.points, points), 0
        for point in points:
            own |= self._balls[point] & goal.centres
        rest = goal.points ^ part
        _require(not any(self._balls[centre] & rest for centre in members(own)), "a centre serves both parts")
        return [Goal(part, own, needed), Goal(rest, goal.centres ^ own, goal.needed - needed)]

    def weigh(self, goal: Goal, points: Sequence[int], weights: Sequence[int], capacity: int) -> list[Goal]:
        """Weigh the points. The balls of a cover hold all the weight, so it needs many, and cannot afford light ones.

        A ball counts for `capacity`, plus its excess if it holds more. So needed - 1 balls hold at most
        (needed - 1)·capacity plus all the excess, less the shortfall of any one of them.
        """
        _require(len(points) == len(weights) > 0, "it needs one weight for each point")
        _require(len(set(points)) == len(points), "a point is weighed twice")
        _require(max(np.max(weights), capacity) <= MAX_WEIGHT, "a weight is too large")
        count, rows, mass = len(self._balls), np.array(points), np.array(weights, dtype=np.int64)
        _require(rows.max() < count and to_marks(goal.points, count)[rows].all(), "a point is not left to cover")
        loads = np.einsum("i,ij->j", mass, self._near[rows]) * to_marks(goal.centres, count)
        slack = (goal.needed - 1) * capacity + sum(np.maximum(loads - capacity, 0).tolist()) - sum(mass.tolist())
        if slack < 0:
            return []
        return [goal._replace(centres=goal.centres & from_marks(capacity - loads <= min(slack, capacity)))]

    def branch(self, goal: Goal, centre: int, symmetries: Sequence[list[int]]) -> list[Goal]:
        """A cover has this centre or not. If it has the centre's image under a symmetry, another as small has it.

        A symmetry lists an image for each centre in increasing order, and must map the points' sets of centres to
        each other.
        """
        _require(self._has(goal.centres, centre), "there is no such centre")
        orbit = [centre]
        if symmetries:
            centres = members(goal.centres)
            rows = self._near[members(goal.points)]
            choices = set(from_rows(rows[:, centres]))
            for images in symmetries:
                _require(sorted(images) == centres, "a symmetry is not a permutation of the centres")
                _require(set(from_rows(rows[:, images])) == choices, "a permutation is not a symmetry")
            for member in orbit:
                orbit += {images[centres.index(member)] for images in symmetries}.difference(orbit)
        return [self._take(goal, centre), goal._replace(centres=goal.centres & ~from_members(orbit))]
