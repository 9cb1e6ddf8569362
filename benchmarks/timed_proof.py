"""One claim through `proofs_check.prove`, with the CPU time of its worker. It uses only what every release has.

As a script it takes the statement as JSON and the seconds, and PYTHONPATH says which checkout is measured.
"""

import json
import resource
import sys
import time
from contextlib import suppress
from typing import Any

import psutil  # type: ignore[import-untyped]

from proofs_check import prove, verify

MEGABYTE = 1 << (20 if sys.platform == "darwin" else 10)  # in the units of ru_maxrss


def cpu_with_workers() -> float:
    reaped = resource.getrusage(resource.RUSAGE_CHILDREN)
    running = sum(sum(worker.cpu_times()[:2]) for worker in psutil.Process().children(recursive=True))
    return float(time.process_time() + reaped.ru_utime + reaped.ru_stime + running)


def measure(statement: str, seconds: float) -> list[Any]:
    """The verdict, the CPU seconds, the peak megabytes and the evidence."""
    claim, given, integers, options = json.loads(statement)
    prove("x < x^2 + 1")  # starts the worker
    start = cpu_with_workers()
    result = prove(claim, given, integers, seconds, **options)
    spent = cpu_with_workers() - start
    if result.verdict == "proved" and result.certificate:
        replayed = verify(result.certificate, claim, given, integers, **options)
        if not replayed.valid:
            raise AssertionError(f"the certificate does not replay against the claim: {replayed.reason}")
    for worker in psutil.Process().children():  # a worker's peak is reported only once it has been reaped
        with suppress(psutil.NoSuchProcess):
            worker.kill()
            worker.wait()
    peak = sum(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return [result.verdict, spent, peak / MEGABYTE, result.evidence]


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1], float(sys.argv[2]))))
