"""The time limit of a search, which every long loop polls."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass


class Stopped(Exception):
    """The work did not finish. `latest` is what a worker last reported, and `deadline` the one that passed, if any."""

    def __init__(self, latest: object = None, deadline: Deadline | None = None) -> None:
        super().__init__(latest, deadline)
        self.latest, self.deadline = latest, deadline


class OutOfTime(Stopped):
    """A deadline has passed."""


@dataclass(frozen=True, order=True)
class Deadline:
    """A moment on the monotonic clock. `Deadline()` never passes, and `min` gives the earlier of two."""

    end: float = math.inf

    @staticmethod
    def after(seconds: float) -> Deadline:
        return Deadline(time.monotonic() + seconds)

    def left(self) -> float:
        """The seconds that remain, which are negative once it has passed."""
        return self.end - time.monotonic()

    def check(self) -> float:
        """The seconds that remain. Raises OutOfTime when there are none."""
        if (seconds := self.end - time.monotonic()) <= 0:
            raise OutOfTime(deadline=self)
        return seconds
