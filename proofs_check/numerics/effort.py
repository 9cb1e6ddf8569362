"""Counting work, and sharing it among searches. Decisions use the count alone, so that the same claim always gives the
same witness; the clock only cuts a search short."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from proofs_check.deadline import Deadline

T = TypeVar("T")


class Meter:
    """A unit of work is about one operation on short balls. A second holds some four million."""

    def __init__(self, deadline: Deadline | None = None) -> None:
        self.work, self.deadline = 0.0, deadline or Deadline()

    def spend(self, units: float) -> None:
        self.work += units
        self.deadline.check()

    def allow(self, units: float) -> Callable[[], bool]:
        """A test of whether this much more work has been done."""
        stop = self.work + units
        return lambda: self.work >= stop


def share(searches: Iterable[tuple[float, Iterator[T]]], meter: Meter, head_start: float = 0) -> Iterator[T]:
    """Interleave searches, giving each work in proportion to its weight.

    The next search joins once each running one has had `head_start` units for each unit of weight, and so on. There
    may be endlessly many, if their weights fall.
    """
    waiting, running = enumerate(searches), list[tuple[float, int, float, Iterator[T]]]()
    opening = 0.0
    while True:
        if not running or running[0][0] >= opening:
            joining = next(waiting, None)
            if joining is None and not running:
                return
            if joining is None:
                opening = math.inf
            else:
                position, (weight, search) = joining
                heapq.heappush(running, (opening, position, weight, search))
                opening += head_start
                continue
        used, position, weight, search = heapq.heappop(running)
        before = meter.work
        for outcome in search:
            heapq.heappush(running, (used + (meter.work - before + 1) / weight, position, weight, search))
            yield outcome
            break
