"""Maximum packings: the most points that are pairwise more than a radius apart."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import chain
from random import Random
from time import monotonic

import numpy as np

from finite_spaces.covers.bitsets import from_rows, members
from finite_spaces.covers.methods.maxsat import MAX_LITERALS, fewest_broken
from finite_spaces.covers.reductions import around_all, components
from finite_spaces.covers.scheduling import Method, Progress, Work, deadline_after, take_turn
from finite_spaces.roots import Distance, exact_distance
from finite_spaces.space import SpaceLike, as_space
from finite_spaces.storage import Array

_ROUND = 100_000


@dataclass(frozen=True)
class Packing:
    """`lower` points pairwise more than `radius` apart, where no more than `upper` are. Maximum if the two agree.

    The points are rechecked exactly. The upper bound comes from an exact search and has no certificate.
    """

    radius: Distance
    lower: int
    upper: int
    points: tuple[Hashable, ...]
    evidence: str = "solver"


class _Part:
    """Points that are near no others, renumbered so that those with the smallest balls come first."""

    def __init__(self, near: Array, points: list[int]) -> None:
        self.points = np.array(points)[np.count_nonzero(near[points][:, points], axis=1).argsort(kind="stable")]
        self.near = near[self.points].take(self.points, axis=1)
        self.balls = from_rows(self.near)
        self.everything = (1 << len(points)) - 1
        self.cliques = list(_cliques(self.balls, self.everything))
        self.upper = len(self.cliques)
        self.best: list[int] = []
        free = self.everything
        while free:
            self.best.append((free & -free).bit_length() - 1)
            free &= ~self.balls[self.best[-1]]
        self.methods = [Method(_branch(self), 1), Method(_cores(self), 1, 2_000), Method(_swap(self), 0.3, 2_000)]

    def offer(self, packing: list[int]) -> None:
        self.best = max(self.best, packing, key=len)


def maximum_packing(
    space: SpaceLike, radius: object, *, timeout: float | None = 60, progress: Progress | None = None
) -> Packing:
    """The most points that are pairwise more than `radius` apart, or bounds if time runs out."""
    space = as_space(space)
    deadline, near = deadline_after(timeout), space.within(radius)
    balls = from_rows(near)
    kept = _without_dominated(balls, deadline)
    alone = [point for point in members(kept) if balls[point] & kept == 1 << point]
    kept ^= sum(1 << point for point in alone)
    parts = [_Part(near, members(points)) for points, _ in components(balls, kept, kept)]

    def bounds() -> tuple[int, int]:
        return len(alone) + sum(len(part.best) for part in parts), len(alone) + sum(part.upper for part in parts)

    while (unsettled := [part for part in parts if len(part.best) < part.upper]) and monotonic() < deadline:
        for part in unsettled:
            spent = 0.0
            while len(part.best) < part.upper and spent < _ROUND and monotonic() < deadline:
                spent += take_turn(part.methods)
        if progress:
            progress("between {} and {} points".format(*bounds()))
    chosen = sorted(chain(alone, *(part.points[part.best].tolist() for part in parts)))
    if np.count_nonzero(near[chosen][:, chosen]) != len(chosen):
        raise RuntimeError("internal error: the points that were found are not a packing")
    return Packing(exact_distance(radius), *bounds(), tuple(space.points[i] for i in chosen))


def _without_dominated(balls: list[int], deadline: float) -> int:
    """Drop each point whose ball holds another's whole: that other can stand in for it in any packing."""
    kept = changed = (1 << len(balls)) - 1
    while changed and monotonic() < deadline:
        pending, changed = members(changed & kept), 0
        for point in pending:
            wanted, candidates = balls[point] & kept, kept ^ (1 << point)
            while kept >> point & 1 and (candidates := around_all(balls, wanted, candidates)):
                other = candidates.bit_length() - 1
                kept, candidates, wanted = (bits & ~(1 << other) for bits in (kept, candidates, wanted))
                changed |= balls[other]
    return kept


def _cliques(balls: list[int], points: int) -> Iterator[list[int]]:
    """A partition into sets of points that are all near each other. A packing has at most one of each."""
    while points:
        clique, candidates = [], points
        while candidates:
            bit = candidates & -candidates
            clique.append(bit.bit_length() - 1)
            points ^= bit
            candidates &= balls[clique[-1]] ^ bit
        yield clique


def _branch(part: _Part) -> Work:
    """Branch and bound: among the first k cliques, at most k more points can be found."""

    def ranked(points: int) -> list[tuple[int, int]]:
        return [(rank, point) for rank, clique in enumerate(_cliques(part.balls, points), 1) for point in clique]

    chosen: list[int] = []
    free, queues = [part.everything], [ranked(part.everything)]
    while queues:
        if not queues[-1] or len(chosen) + queues[-1][-1][0] <= len(part.best):
            del free[-1], queues[-1], chosen[-1:]
            continue
        _, point = queues[-1].pop()
        free[-1] ^= 1 << point
        chosen.append(point)
        part.offer(chosen.copy())
        free.append(free[-1] & ~part.balls[point])
        queues.append(ranked(free[-1]))
        if len(queues) > 300:  # a search so deep would not end, and would hold much memory
            return
        yield 3 + len(queues[-1]) * (0.5 + len(part.balls) / 3000)
    part.upper = len(part.best)


def _cores(part: _Part) -> Work:
    """Wish of each clique that it have a point of the packing."""
    if np.count_nonzero(part.near) > MAX_LITERALS:
        return
    count = len(part.balls)
    wishes = list(range(count + 1, count + len(part.cliques) + 1))
    apart = (-1 - np.argwhere(np.triu(part.near, 1))).tolist()
    met = [[-wish, *(point + 1 for point in clique)] for wish, clique in zip(wishes, part.cliques, strict=True)]

    def bounded(broken: int) -> None:
        part.upper = min(part.upper, len(part.cliques) - broken)

    model = yield from fewest_broken(apart + met, wishes, wishes[-1], bounded)
    part.offer([point for point in range(count) if point + 1 in model])


def _swap(part: _Part) -> Work:
    """Local search: add a free point if there is one, else swap a point in for the only one that is near it."""
    random, count = Random(0), len(part.balls)
    held = np.zeros(count, dtype=bool)
    held[part.best] = True
    crowding = np.count_nonzero(part.near[part.best], axis=0)
    while True:
        choices = (crowding == 0).nonzero()[0]
        if not len(choices):
            choices = ((crowding == 1) & ~held).nonzero()[0]
            if not len(choices) or random.randrange(20 + count) == 0:
                choices = (~held).nonzero()[0]
        point = choices[random.randrange(len(choices))]
        for other in (part.near[point] & held).nonzero()[0]:
            held[other] = False
            crowding -= part.near[other]
        held[point] = True
        crowding += part.near[point]
        if np.count_nonzero(held) > len(part.best):
            part.offer(held.nonzero()[0].tolist())
        yield 15 + count / 100
