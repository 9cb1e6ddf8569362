"""Sharing work between methods, by their own counts of it, so that the clock never decides which one answers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import isfinite
from time import monotonic

from finite_spaces.errors import SpaceError

Work = Iterator[float]
"""A method in progress. After each short stretch it yields what that cost, in operations of about a microsecond."""

Progress = Callable[[str], None]
"""Called with a line on what is known so far."""


@dataclass
class Method:
    work: Work
    share: float
    """Its part of the work, relative to the other methods'."""
    due: float = 0
    """When its next turn comes: the work that it has done over its share, plus any wait at the start."""


def take_turn(methods: list[Method]) -> float:
    """Run the method that is due for one stretch, remove it if it has finished, and return the cost."""
    method = min(methods, key=lambda method: method.due)
    cost = next(method.work, None)
    if cost is None:
        methods.remove(method)
        return 0
    method.due += cost / method.share
    return cost


def deadline_after(timeout: float | None) -> float:
    if timeout is not None and not timeout >= 0:
        raise SpaceError(f"the time limit is {timeout}; give a number of seconds, or None for no limit")
    return monotonic() + (timeout if timeout is not None and isfinite(timeout) else 1e9)
