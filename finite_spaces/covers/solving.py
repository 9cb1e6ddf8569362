"""The search for a minimum cover at one radius: reduce, split into parts, and let three methods take turns on each."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from time import monotonic

import numpy as np

from finite_spaces.covers.bitsets import from_rows, members
from finite_spaces.covers.methods.branching import branch_and_bound
from finite_spaces.covers.methods.greedy import greedy_cover, separated_points
from finite_spaces.covers.methods.local_search import search_locally
from finite_spaces.covers.methods.maxsat import search_cores
from finite_spaces.covers.problems import Problem, Step
from finite_spaces.covers.reductions import components, reduce
from finite_spaces.covers.replay import replay
from finite_spaces.covers.scheduling import Method, take_turn
from finite_spaces.storage import Array

_FIRST_ROUND = 50_000


@dataclass(frozen=True)
class Bounds:
    """What one search established. The cover has been rechecked, and the steps have been replayed."""

    lower: int
    cover: list[int]
    steps: list[Step] | None
    """The proof of `lower`, or None if that rests on the SAT solver."""


def bound_cover(
    near: Array,
    deadline: float,
    *,
    certify: bool = False,
    between: tuple[int, float] = (0, inf),
    work: float = inf,
    report: Callable[[int, int], None] | None = None,
) -> Bounds:
    """Bounds on the fewest rows of `near` that cover its columns.

    The search stops when the bounds meet, at a cover as small as `between[0]`, at a lower bound as large as
    `between[1]`, after so much `work`, or at the deadline. With `certify`, only a certified lower bound stops it.
    """
    search = _Search(near, deadline, certify, *between)
    allowance = _FIRST_ROUND
    while (unsettled := search.unsettled()) and work > 0 and monotonic() < search.closing_time():
        for part in unsettled:
            if len(unsettled) == 1 and between[1] == between[0] + 1:
                part.aim = int(between[1]) - search.lower() + search.bound(part)
            work -= search.advance(part, min(allowance, work))
            if report:
                report(search.lower(), search.upper())
        allowance = min(2 * allowance, 8 * _FIRST_ROUND)
    return search.checked()


class _Search:
    def __init__(self, near: Array, deadline: float, certify: bool, floor: int, ceiling: float) -> None:
        self._near, self._deadline, self._certify, self._floor, self._ceiling = near, deadline, certify, floor, ceiling
        balls, everything = from_rows(near), (1 << len(near)) - 1
        now = monotonic()
        self._reduced = reduce(balls, everything, everything, now + (deadline - now) / 2)
        self._parts = []
        self._methods: dict[int, list[Method]] = {}
        for points, centres in components(balls, self._reduced.points, self._reduced.centres):
            part = Problem(near, balls, points, centres, deadline, greedy_cover(balls, points, centres))
            separated = separated_points(balls, points, centres)
            part.certify(len(separated), [["weigh", separated, [1] * len(separated), 1]])
            most = max((balls[centre] & points).bit_count() for centre in members(centres))
            part.certify(-(-points.bit_count() // most), [["weigh", members(points), [1] * points.bit_count(), most]])
            self._parts.append(part)

    def bound(self, part: Problem) -> int:
        return part.certified if self._certify else part.lower

    def lower(self) -> int:
        return len(self._reduced.forced) + sum(map(self.bound, self._parts))

    def upper(self) -> int:
        return len(self._reduced.forced) + sum(len(part.cover) for part in self._parts)

    def unsettled(self) -> list[Problem]:
        if self.upper() <= self._floor or self.lower() >= self._ceiling:
            return []
        return [part for part in self._parts if self.bound(part) < len(part.cover)]

    def closing_time(self) -> float:
        """When to stop, so that the replay still ends before the deadline."""
        steps = sum(len(part.steps) for part in self._parts)
        return self._deadline - steps * 5e-5 * (1 + len(self._near) / 400)

    def advance(self, part: Problem, allowance: float) -> float:
        """Work on one part, and return the cost."""
        methods = self._methods.setdefault(part.points, _methods(part))
        prover = methods[0]
        floor = self._floor - self.upper() + len(part.cover)
        ceiling = self._ceiling - self.lower() + self.bound(part)
        spent, closing = 0.0, self.closing_time()
        while self.bound(part) < min(len(part.cover), ceiling) and len(part.cover) > floor:
            if spent >= allowance or monotonic() >= closing:
                return spent
            if part.lower == len(part.cover):  # only the certificate is still wanted
                methods[:] = [prover]
            spent += take_turn(methods)
        del self._methods[part.points]
        return spent

    def checked(self) -> Bounds:
        forced, parts = self._reduced.forced, self._parts
        cover = sorted([*forced, *(centre for part in parts for centre in part.cover)])
        if not self._near[cover].any(axis=0).all():
            raise RuntimeError("internal error: the centres that were found do not cover the space")
        if self.lower() <= self._floor:  # the caller knows as much already
            return Bounds(0, cover, [])
        lower, certified = (
            len(forced) + sum(bounds) for bounds in ([p.lower for p in parts], [p.certified for p in parts])
        )
        if lower > certified and (not self._certify or lower >= min(len(cover), self._ceiling)):
            return Bounds(lower, cover, None)
        steps = list(self._reduced.steps)
        for part in parts:
            steps += [["split", members(part.points), part.certified], *part.steps]
        replay(self._near, certified, steps)
        return Bounds(certified, cover, steps)


def _methods(part: Problem) -> list[Method]:
    """Branch and bound has a head start, since it alone certifies. Where balls are small, SAT then gets most work."""
    sparse = np.count_nonzero(part.incidence) < 10 * len(part.incidence)
    methods = [
        Method(branch_and_bound(part), 1),
        Method(search_locally(part), 0.25, due=4_000),
        Method(search_cores(part), 4, due=10_000) if sparse else Method(search_cores(part), 0.7, due=45_000),
    ]
    return [*methods, Method(search_cores(part, thorough=True), 3, due=500_000)] if sparse else methods
