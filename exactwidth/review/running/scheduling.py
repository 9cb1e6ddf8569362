"""Deciding batches of tasks, several at once, and keeping each outcome as soon as it is known."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool

from exactwidth.cluster import cluster
from exactwidth.review.deciding import decide_task, start_worker
from exactwidth.review.results import Outcome
from exactwidth.review.running.cache import Cache
from exactwidth.review.tasks import Task
from proofs_check.errors import InputError

#: Gives each task's key with its outcome, in the order in which they finish.
Spread = Callable[[Sequence[Task]], Iterator[tuple[str, Outcome]]]
#: So many workers load their libraries while the links are being planned. An edit seldom has work for more.
_EARLY_WORKERS = 4


def _keyed(task: Task) -> tuple[str, Outcome]:
    return task.key, decide_task(task)


@contextmanager
def locally(jobs: int) -> Iterator[Spread]:
    """Each thread drives a worker process of its own. They are daemons, so Ctrl-C does not wait for a link."""
    if jobs == 1:
        yield lambda tasks: map(_keyed, tasks)
        return
    with ThreadPool(jobs) as pool:
        for _ in range(min(jobs, _EARLY_WORKERS)):
            pool.apply_async(start_worker)
        yield lambda tasks: pool.imap_unordered(_keyed, tasks)


@contextmanager
def on_cluster(address: str) -> Iterator[Spread]:
    def spread(tasks: Sequence[Task]) -> Iterator[tuple[str, Outcome]]:
        waiting = list(reversed(tasks))
        running: set[Future[tuple[str, Outcome]]] = set()
        while waiting or running:
            while waiting and len(running) < width():
                running.add(executor.submit(_keyed, waiting.pop()))
            done, running = wait(running, 1, FIRST_COMPLETED)
            for future in sorted(done, key=lambda each: each.cancelled() or each.exception() is not None):
                yield future.result()

    try:
        with cluster(address) as (executor, width):
            yield spread
    except (BrokenExecutor, CancelledError):
        raise InputError(f"--scheduler {address}: the cluster was lost; run again to go on from the cache") from None


@dataclass
class Runner:
    """Called with tasks, it gives their outcomes in order. Equal tasks are decided once."""

    spread: Spread
    cache: Cache | None = None
    progress: Callable[[int, int], object] | None = None
    _done: int = 0

    def __call__(self, tasks: Sequence[Task]) -> list[Outcome]:
        distinct = {task.key: task for task in tasks}
        known = {key: outcome for key in distinct if self.cache and (outcome := self.cache.get(key))}
        total = self._done + len(distinct)
        self._advance(len(known), total)
        for key, outcome in self.spread([task for key, task in distinct.items() if key not in known]):
            known[key] = outcome
            if self.cache:
                self.cache.put(key, outcome)
            self._advance(1, total)
        return [known[task.key] for task in tasks]

    def _advance(self, count: int, total: int) -> None:
        self._done += count
        if self.progress:
            self.progress(self._done, total)
