"""The time limit of a search, which every long loop polls."""

import time
from dataclasses import dataclass


class OutOfTime(Exception):
    """The deadline has passed."""


@dataclass(frozen=True)
class Deadline:
    end: float

    @staticmethod
    def after(seconds: float) -> "Deadline":
        return Deadline(time.monotonic() + seconds)

    def left(self) -> float:
        """The seconds that remain. Raises OutOfTime when there are none."""
        seconds = self.end - time.monotonic()
        if seconds <= 0:
            raise OutOfTime
        return seconds
