"""A child process that does the work, so that a time limit holds even inside native code.

Each calling thread has one worker, which is reused until it has to be killed. Only objects that this package made
travel between the two, pickled, over their private pipes; a user's text is never unpickled.
"""

from __future__ import annotations

import contextlib
import gc
import json
import math
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
import weakref
from collections.abc import Callable, Sequence
from importlib import import_module
from numbers import Real
from typing import IO, Any, TypeVar, cast

from proofs_check.deadline import OutOfTime as OutOfTime
from proofs_check.deadline import Stopped as Stopped
from proofs_check.errors import InputError

T = TypeVar("T")

OUT_OF_TIME = "the time limit was reached"  # the reason that a result gives
MEMORY_BYTES = 880 << 20
ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000  # The searches keep most of what they make, so Python's 700 wastes time.
_START_UP_SECONDS = 120
_LONGEST_SECONDS = 1e6
_MAIN = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); from proofs_check.runtime.worker import _serve; _serve()"
)

_local = threading.local()
_to_parent: IO[bytes] | None = None


class Crashed(Stopped):
    """The worker ran out of memory or died in native code."""


def time_limit(timeout: object) -> float:
    """The seconds that a user asked for, or an InputError."""
    if isinstance(timeout, bool) or not isinstance(timeout, Real) or not 0 < float(timeout) < math.inf:
        raise InputError(f"the time limit is {timeout!r}; give a positive number of seconds")
    return float(timeout)


def call(function: Callable[..., T], *args: object, seconds: float, preload: Sequence[str] = ()) -> T:
    """Run a module-level function in the worker, and return its result or raise its exception.

    The clock starts once the worker has imported the function's module and those in `preload`.
    """
    request = pickle.dumps((function, args, min(seconds, _LONGEST_SECONDS), tuple(preload), _directory()))
    worker: _Worker | None = getattr(_local, "worker", None)
    if worker is None or worker.owner != os.getpid() or worker.process.poll() is not None:
        worker = _local.worker = _Worker()
    try:
        kind, content = worker.run(request, min(seconds, _LONGEST_SECONDS))
    except BaseException:
        worker.stop()
        raise
    if kind == "error":
        raise content
    return cast(T, content)


def _directory() -> str:
    try:
        return os.getcwd()
    except OSError:
        return os.curdir


def report(latest: object) -> None:
    """Tell the caller what is known so far, in case the work is cut short. Outside a worker it does nothing."""
    if _to_parent is not None:
        _send(_to_parent, pickle.dumps(("progress", latest)))


class _Worker:
    def __init__(self) -> None:
        threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        self.owner = os.getpid()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _MAIN, json.dumps([str(entry) for entry in sys.path])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **threads, "PYTHONHASHSEED": "0"},  # The same input then gives the same answer.
        )
        self.stop = weakref.finalize(self, _kill, self.process, self.owner)

    def run(self, request: bytes, seconds: float) -> tuple[str, Any]:
        requests, replies = cast(IO[bytes], self.process.stdin), cast(IO[bytes], self.process.stdout)
        late, latest = threading.Event(), None

        def countdown(seconds: float) -> threading.Timer:
            def expire() -> None:
                late.set()
                self.process.kill()

            timer = threading.Timer(seconds, expire)
            timer.start()
            return timer

        timer = countdown(_START_UP_SECONDS)
        try:
            with contextlib.suppress(OSError):
                _send(requests, request)
            while message := _receive(replies):
                kind, content = pickle.loads(message)  # noqa: S301
                if kind == "started":
                    timer.cancel()
                    timer = countdown(seconds)
                elif kind == "progress":
                    latest = content
                else:
                    return kind, content
            raise OutOfTime(latest) if late.is_set() else Crashed(latest)
        finally:
            timer.cancel()
            timer.join()
            if late.is_set():
                self.stop()


def _kill(process: subprocess.Popen[bytes], owner: int) -> None:
    if owner == os.getpid():  # A forked copy of the caller leaves the caller's worker alone.
        process.kill()
        with contextlib.suppress(OSError):
            process.__exit__(None, None, None)


def _send(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(8) + message)
    stream.flush()


def _receive(stream: IO[bytes]) -> bytes | None:
    length = int.from_bytes(stream.read(8))
    message = stream.read(length)
    return message if length and len(message) == length else None


def _confine() -> None:
    """Cap this process's memory, and have it die with its parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears the interrupt too, and kills us.
    if sys.platform != "win32":
        import resource

        for limit, size in ((resource.RLIMIT_DATA, MEMORY_BYTES), (resource.RLIMIT_CORE, 0)):
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(limit, (size, resource.getrlimit(limit)[1]))
    if sys.platform == "linux":
        with contextlib.suppress(ImportError, OSError, AttributeError):
            import ctypes

            ctypes.CDLL(None).prctl(1, int(signal.SIGKILL))  # 1 is PR_SET_PDEATHSIG.


def _set_alarm(seconds: float) -> None:
    """An unhandled alarm ends the process even inside native code. It covers a parent that is no longer there."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, seconds)


def _serve() -> None:
    global _to_parent
    _to_parent = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not reach the pipe.
    _confine()
    sys.setrecursionlimit(10_000)
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    while request := _receive(sys.stdin.buffer):
        try:
            function, args, seconds, preload, directory = pickle.loads(request)  # noqa: S301
            with contextlib.suppress(OSError):
                os.chdir(directory)
            for module in preload:
                with contextlib.suppress(Exception):  # It fails again where it is used, and is dealt with there.
                    import_module(module)
            _send(_to_parent, pickle.dumps(("started", None)))
            _set_alarm(max(seconds, 0) + 5)
            reply = pickle.dumps(("result", function(*args)))
        except MemoryError:
            os._exit(1)
        except Exception as error:
            error.add_note("In the worker:\n" + traceback.format_exc())
            reply = pickle.dumps(("error", error))
        _set_alarm(0)
        _send(_to_parent, reply)
