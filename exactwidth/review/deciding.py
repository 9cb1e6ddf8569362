"""Deciding one task, in the calling thread's worker and within its time limit."""

from __future__ import annotations

from exactwidth.review.results import Outcome
from exactwidth.review.tasks import DEFAULT_TIMEOUT, Task
from proofs_check.api.verdicts import worker

_PRELOAD = ("exactwidth.review.judging", "proofs_check.prover.attempts")


def decide_task(task: Task) -> Outcome:
    """A link that runs out of time or memory is open."""
    try:
        return worker.call(_work, task, seconds=task.timeout, preload=_PRELOAD)
    except worker.Stopped as stop:
        if isinstance(stop.latest, Outcome):
            return stop.latest
        late = isinstance(stop, worker.OutOfTime)
        reason = worker.OUT_OF_TIME if late else "the search ran out of memory, or stopped inside a library"
        return Outcome("premise" if task.announced else "open", reason=reason, cut_short=late)


def start_worker() -> None:
    """Have the calling thread's worker ready for its first task."""
    worker.call(int, seconds=DEFAULT_TIMEOUT, preload=_PRELOAD)


def _work(task: Task) -> Outcome:
    from exactwidth.review.judging import judge  # Only the worker loads the searches.

    return judge(task)
