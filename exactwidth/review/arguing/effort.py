"""The time that one link may take. Searches are allotted processor time, so that a busy machine decides the same."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TypeVar

from proofs_check.deadline import Deadline
from proofs_check.kernel.terms import Claim

Found = TypeVar("Found")

#: Of a link's time limit, the share that one search may spend computing.
_SEARCH_SHARE = 0.08
#: The shares that searches which find nothing may spend in all, on a step and on a statement.
_WASTED_SHARE, _STATED_SHARE, _MOST_FAILURES = 0.07, 0.015, 10
#: The limit is kept by killing the worker, which costs a restart. Stop this much of the way there.
_SAFE_SHARE = 0.85


class Effort:
    def __init__(self, timeout: float, is_step: bool = True) -> None:
        """A link that is no step of the argument gets one brief search."""
        self._allowance = timeout * (_WASTED_SHARE if is_step else _STATED_SHARE)
        self.timeout, self.deadline = timeout, Deadline.after(_SAFE_SHARE * timeout)
        #: The claims on which the prover has failed, each with the weight of its search.
        self.failed: dict[Claim, float] = {}
        #: The weight that the latest search would have needed.
        self.last_weight = 0.0
        self._wasted = 0.0
        self._began = time.monotonic(), time.process_time()

    def is_spent(self, share: float) -> bool:
        """Whether the link has computed for this share of its limit. Nearly all that is ever found comes early."""
        return time.process_time() - self._began[1] > share * self.timeout

    def is_searched_out(self) -> bool:
        """Whether searches that found nothing have had their share."""
        return self._wasted > self._allowance or len(self.failed) >= _MOST_FAILURES

    def renew(self) -> None:
        """The link has failed, and its repairs get a fresh allowance."""
        self._wasted, self.failed = 0, {}

    def search(self, method: Callable[[Claim, float], Found], claim: Claim, weight: float = 1) -> Found | None:
        """A fault in an untrusted search costs its answer, and no more."""
        seconds, began = self.seconds(weight), time.process_time()
        try:
            found = method(claim, seconds)
            self.last_weight = (time.process_time() - began) / (_SEARCH_SHARE * self.timeout)
            if getattr(found, "verdict", "unknown") == "unknown" and not isinstance(found, tuple):
                self._wasted += time.process_time() - began
            return found
        except MemoryError:
            raise
        except Exception:
            return None

    def seconds(self, weight: float = 1) -> float:
        """The seconds on the clock for a search, at the pace at which this link has been running."""
        wall, processor = time.monotonic() - self._began[0], time.process_time() - self._began[1]
        pace = max(1, wall / max(processor, 1e-3))
        return min(weight * _SEARCH_SHARE * self.timeout * pace, self.deadline.check())
