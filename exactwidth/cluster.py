"""Where work runs: how many local processes, or on a Dask cluster."""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager

from proofs_check.errors import InputError

CONNECT_SECONDS = 10
_MOST_JOBS, _USUAL_MOST_JOBS = 256, 8


def job_count(jobs: int | None) -> int:
    """The number of processes that a user asked for, or else one for each core."""
    if jobs is None:
        available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return min(available or 1, _USUAL_MOST_JOBS)
    if not (isinstance(jobs, int) and 1 <= jobs <= _MOST_JOBS):
        raise InputError(f"--jobs is {jobs!r}; give a number of processes from 1 to {_MOST_JOBS}")
    return jobs


@contextmanager
def cluster(address: str, seconds: float = CONNECT_SECONDS) -> Iterator[tuple[Executor, Callable[[], int]]]:
    """An executor on the cluster, and how many tasks to keep in it. Losing the cluster raises BrokenExecutor."""
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import CommClosedError
    except ImportError:
        raise InputError("--scheduler needs Dask; install it with: pip install 'exactwidth[cluster]'") from None
    try:
        client = Client(address, timeout=min(CONNECT_SECONDS, seconds), set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"--scheduler {address}: no Dask scheduler answers there; start one with `dask scheduler`, and give the "
            "address that it prints, such as tcp://127.0.0.1:8786"
        ) from error
    widths: dict[int, int] = {}

    def width() -> int:
        """Two tasks for each thread of the cluster, asked again every few seconds because workers come and go."""
        if (period := int(time.monotonic() / 5)) not in widths:
            widths[period] = max(4, 2 * sum(client.nthreads().values()))
        return widths[period]

    try:
        yield client.get_executor(pure=False), width
    except (ImportError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and "deserializ" not in str(error):
            raise
        raise InputError(
            f"--scheduler {address}: the cluster cannot load the work; install this version of exactwidth, "
            "and whatever a predicate imports, beside the scheduler and every worker"
        ) from error
    except Exception as error:
        if isinstance(error, KilledWorker | CommClosedError) or client.status != "running":
            raise BrokenExecutor from error
        raise
    finally:
        client.close(timeout=2)
