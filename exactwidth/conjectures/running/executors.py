"""Running the shards of a search: in this thread, on local processes, or on a Dask cluster."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from exactwidth.cluster import cluster
from exactwidth.conjectures.language.cases import Tally
from exactwidth.conjectures.results import OUT_OF_TIME
from exactwidth.conjectures.running.checkpoints import OTHER_SHARDS, Ledger, Mark
from exactwidth.conjectures.running.plans import Plan
from exactwidth.conjectures.running.shards import Bench, Shard, Task, fingerprint, run_remotely, stage
from proofs_check.deadline import Deadline, OutOfTime
from proofs_check.errors import InputError


@dataclass(frozen=True)
class Progress:
    """How far a search is, after each shard."""

    #: The number of points now being searched.
    size: int
    #: The estimated share of the work that is done, from 0 to 1.
    share: float
    cases: int


@dataclass(frozen=True)
class Stop:
    """Why a search ended early, and the number of points that it had reached."""

    reason: str
    size: int


class Run:
    def __init__(
        self,
        plan: Plan,
        task: Task,
        ledger: Ledger,
        checkpoint: Path | None,
        progress: Callable[[Progress], None] | None,
    ) -> None:
        self.plan, self.task, self.ledger, self.checkpoint, self.progress = plan, task, ledger, checkpoint, progress
        self._open: dict[Mark, Shard] = {}
        self._reached = plan.sizes[0]

    def finish(self, deadline: Deadline, jobs: int, scheduler: str | None) -> Stop | None:
        """Run every shard that the ledger needs and lacks. None means that all of them finished."""
        try:
            if scheduler is None and jobs == 1:
                bench = Bench(self.task)
                for mark, shard in self._wanted(deadline):
                    self._record(mark, shard.run(bench, deadline))
            else:
                with (
                    _processes(jobs) if scheduler is None else cluster(scheduler, deadline.check()) as (executor, width)
                ):
                    self._spread(executor, width, deadline)
        except OutOfTime:
            reason = OUT_OF_TIME
        except (BrokenExecutor, CancelledError):
            reason = "a worker process died" if scheduler is None else "the cluster was lost"
        else:
            return None
        return Stop(reason, min((shard.size for shard in self._open.values()), default=self._reached))

    def _wanted(self, deadline: Deadline) -> Iterator[tuple[Mark, Shard]]:
        digest = ""
        for index, shard in enumerate(self.plan.shards()):
            mark = Mark(index, stage(shard), digest := fingerprint(shard, digest) if self.checkpoint else "")
            if not self.ledger.needs(mark):
                return
            self._reached = shard.size
            if self.ledger.has(mark):
                continue
            self._open[mark] = shard
            deadline.check()
            yield mark, shard
        if self.ledger.next_index > index + 1:
            raise InputError(OTHER_SHARDS)

    def _spread(self, executor: Executor, width: Callable[[], int], deadline: Deadline) -> None:
        wanted = self._wanted(deadline)
        running: dict[Future[Tally], Mark] = {}
        while True:
            while len(running) < width() and (item := next(wanted, None)):
                running[executor.submit(run_remotely, self.task, item[1], deadline.check())] = item[0]
            if not any(map(self.ledger.needs, running.values())):
                return
            done, _ = wait(running, min(deadline.check(), 1), FIRST_COMPLETED)
            for future in sorted(done, key=lambda each: each.cancelled() or each.exception() is not None):
                if self.ledger.needs(mark := running.pop(future)):
                    self._record(mark, future.result())

    def _record(self, mark: Mark, tally: Tally) -> None:
        self.ledger.record(mark, tally)
        if self.checkpoint is not None:
            self.ledger.save(self.checkpoint)
        shard = self._open.pop(mark)
        if self.progress is not None:
            self.progress(Progress(shard.size, self.plan.share(self.ledger.tally), self.ledger.tally.cases))


@contextmanager
def _processes(jobs: int) -> Iterator[tuple[Executor, Callable[[], int]]]:
    from loky import ProcessPoolExecutor

    single = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    executor = ProcessPoolExecutor(jobs, initializer=_follow_parent, initargs=(os.getpid(),), env=single)
    try:
        yield executor, lambda: 2 * jobs
    finally:
        executor.shutdown(wait=True, kill_workers=True)


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it was killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
