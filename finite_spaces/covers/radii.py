"""Covers across radii: the least radius for a number of centres, and the whole step function N(r).

Both bisect the entries of the space's matrix, here called levels. A cover found at one level is moved down to the
least level at which it still covers, and a lower bound holds up to the next level.
"""

from collections import deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral
from time import monotonic
from typing import Any

import numpy as np

from finite_spaces.covers.certificates import write_certificate
from finite_spaces.covers.problems import Step
from finite_spaces.covers.scheduling import Progress, deadline_after
from finite_spaces.covers.solving import bound_cover
from finite_spaces.errors import SpaceError
from finite_spaces.roots import Distance
from finite_spaces.space import FiniteSpace, SpaceLike, as_space
from finite_spaces.storage import at_most, least_of_rows, levels_around, row_maxima

_FIRST_WORK = 100_000
"""A search gets so much work, and eight times more in each round, so that one hard radius cannot hold up the rest."""


@dataclass(frozen=True)
class LeastRadius:
    """At most `count` centres that cover at `radius`, where none do below `lower`. It is least if the two agree."""

    count: int
    lower: Distance
    radius: Distance
    centres: tuple[Hashable, ...]
    evidence: str
    """For the lower bound: "certificate" or "solver"."""
    _space: FiniteSpace = field(repr=False, compare=False)
    _proof: tuple[int, list[Step]] | None = field(repr=False, compare=False)

    @cached_property
    def certificate(self) -> dict[str, Any] | None:
        """Both bounds, as JSON for `verify_cover`; None if the evidence is "solver"."""
        if self._proof is None:
            return None
        return write_certificate(self._space, self.radius, self.centres, *self._proof, below=self.lower)


@dataclass(frozen=True)
class ProfileStep:
    """From `radius` up to the next step's, a minimum cover has between `lower` and `upper` centres."""

    radius: Distance
    lower: int
    upper: int
    centres: tuple[Hashable, ...] = field(repr=False)
    evidence: str


class _Knowledge:
    """Bounds on N at every level. N never rises with the level, so each bound extends to one side."""

    def __init__(self, space: FiniteSpace) -> None:
        self.space = space
        reaches = row_maxima(space.stored)
        self.end = max(reaches) + 1
        self.covers: dict[int, tuple[int, list[int]]] = {len(space): (0, list(range(len(space))))}
        """For a size, the least level known to have a cover of it, and that cover."""
        self.needs: dict[int, tuple[int, list[Step] | None]] = {}
        """For a lower bound, the level below which it is known to hold, and its proof."""
        self.add_cover([reaches.index(min(reaches))])
        self.add_need(1, self.end, [["weigh", [0], [1], 1]])
        self.add_need(len(space), levels_around(space.stored, 0)[1], [["force", list(range(len(space)))]])

    def add_cover(self, cover: list[int]) -> None:
        [level] = row_maxima(least_of_rows(self.space.stored, cover)[None])
        if level < self.covers.get(len(cover), (self.end,))[0]:
            self.covers[len(cover)] = (level, cover)

    def add_need(self, bound: int, end: int | None, steps: list[Step] | None) -> None:
        known = self.needs.get(bound, (0, None))
        if ((end := end or self.end), steps is not None) > (known[0], known[1] is not None):
            self.needs[bound] = (end, steps)

    def lower(self, level: int) -> int:
        return max(bound for bound, (end, _) in self.needs.items() if level < end)

    def upper(self, level: int) -> int:
        return min(size for size, (start, _) in self.covers.items() if start <= level)

    def search(self, level: int, end: int | None, between: tuple[int, int], deadline: float, **limits: Any) -> None:
        bounds = bound_cover(at_most(self.space.stored, level), deadline, between=between, **limits)
        self.add_cover(bounds.cover)
        self.add_need(bounds.lower, end, bounds.steps)

    def names(self, size: int) -> tuple[Hashable, ...]:
        return tuple(self.space.points[i] for i in self.covers[size][1])


def least_radius(
    space: SpaceLike,
    centres: int,
    *,
    timeout: float | None = 60,
    certify: bool = False,
    progress: Progress | None = None,
) -> LeastRadius:
    """The least radius at which so many points cover the space (the p-center problem), or bounds if time runs out."""
    space = as_space(space)
    if not isinstance(centres, Integral) or int(centres) < 1:
        raise SpaceError(f"the number of centres is {centres!r}; give a whole number, 1 or more")
    count, deadline, known = int(centres), deadline_after(timeout), _Knowledge(space)
    if count < len(space):
        known.add_cover(_farthest_first(space, count))
    between = (count, count + 1)

    def lowest() -> tuple[int, bool, int]:
        """The least level that is not ruled out, whether a certificate rules out those below, and by what bound."""
        ruled_out = ((end, steps is not None, bound) for bound, (end, steps) in known.needs.items() if bound > count)
        return max(ruled_out, default=(0, True, count + 1))

    def best() -> tuple[int, int]:
        return min((start, size) for size, (start, _) in known.covers.items() if size <= count)

    work = _FIRST_WORK
    while lowest()[0] < best()[0] and monotonic() < deadline:
        undecided = []
        for upwards in (True, False):  # close in on the levels that are too hard from above, then from below
            while monotonic() < deadline:
                low, high = lowest()[0], best()[0]
                undecided = [(level, end) for level, end in undecided if low <= level < high]
                if undecided:
                    low, high = (max(undecided)[1], high) if upwards else (low, min(undecided)[0])
                if low >= high:
                    break
                level, end = levels_around(space.stored, (low + high - 1) // 2)
                known.search(level, end, between, deadline, work=work)
                undecided.append((level, end or known.end))
                if progress:
                    progress(f"the radius is between {space.value(lowest()[0])} and {space.value(best()[0])}")
        work *= 8
    if certify and not lowest()[1]:
        known.search(lowest()[0] - 1, lowest()[0], between, deadline, certify=True)
    (low, _, bound), (high, size) = lowest(), best()
    steps = known.needs[bound][1] if low else []
    evidence, proof = ("solver", None) if steps is None else ("certificate", (bound, steps))
    return LeastRadius(count, space.value(low), space.value(high), known.names(size), evidence, space, proof)


def _farthest_first(space: FiniteSpace, count: int) -> list[int]:
    """Centres within twice the least radius: each is the point farthest from those before it."""
    chosen, gaps = [0], space.stored[0]
    while len(chosen) < count:
        chosen.append(int(gaps.argmax()))
        gaps = least_of_rows(np.stack([gaps, space.stored[chosen[-1]]]), [0, 1])
    return sorted(chosen)


def covering_profile(
    space: SpaceLike, *, timeout: float | None = 60, progress: Progress | None = None
) -> tuple[ProfileStep, ...]:
    """N(r) for every r, as the radii from 0 upwards at which it, or a bound on it, drops.

    >>> from finite_spaces.families import path
    >>> [(int(step.radius), step.upper) for step in covering_profile(path(7))]
    [(0, 7), (1, 3), (2, 2), (3, 1)]
    """
    space = as_space(space)
    deadline, known = deadline_after(timeout), _Knowledge(space)
    work, settled = _FIRST_WORK, False
    while not settled and monotonic() < deadline:
        settled = True
        for level, end in _open_levels(known, deadline):
            known.search(level, end, (known.lower(level), known.upper(level)), deadline, work=work)
            settled &= known.lower(level) == known.upper(level)
            if progress:
                progress(f"{known.lower(level)} <= N({space.value(level)}) <= {known.upper(level)}")
        work *= 8
    levels = {start for start, _ in known.covers.values()} | {end for end, _ in known.needs.values()}
    steps: list[ProfileStep] = []
    for level in sorted(levels - {known.end}):
        lower, upper = known.lower(level), known.upper(level)
        if not steps or (lower, upper) != (steps[-1].lower, steps[-1].upper):
            evidence = "solver" if known.needs[lower][1] is None else "certificate"
            steps.append(ProfileStep(space.value(level), lower, upper, known.names(upper), evidence))
    return tuple(steps)


def _open_levels(known: _Knowledge, deadline: float) -> Iterator[tuple[int, int | None]]:
    """Each level where the bounds differ when its turn comes, with the next level. The coarse picture comes first."""
    spans = deque([(0, known.end)])
    while spans and monotonic() < deadline:
        low, high = spans.popleft()
        if low >= high or known.upper(low) == known.lower(high - 1):
            continue
        level, end = levels_around(known.space.stored, (low + high - 1) // 2)
        if known.lower(level) < known.upper(level):
            yield level, end
        start, stop = level, end or known.end
        if (size := known.upper(level)) == known.lower(level):
            start, stop = known.covers[size][0], known.needs[size][0]
        spans += [(low, start), (stop, high)]
