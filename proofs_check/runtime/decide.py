"""Deciding a claim within a hard time limit."""

from __future__ import annotations

import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from proofs_check.expressions.finite_scope import read_limits
from proofs_check.kernel.terms import Claim
from proofs_check.notation import read_claim
from proofs_check.results import Result
from proofs_check.runtime import worker

UpTo = Mapping[str, int] | Iterable[str] | str | None
_SEARCHES = ("proofs_check.runtime.schedule", "proofs_check.prover.attempts")


def prove(
    claim: Any,
    given: Any = (),
    integers: Any = (),
    timeout: float = 10,
    *,
    let: Any = (),
    functions: Any = (),
    log_base: str | None = None,
    up_to: UpTo = None,
    **sorts: Any,
) -> Result:
    """Prove or refute a claim, given as text or as a SymPy expression, within `timeout` seconds.

    `up_to`, such as `{"m": 40}` or `"m=40"`, allows the verdict `checked`. The `sorts` are those of
    `read_claim`, such as `random="X,Y"`.

    >>> prove("ceil(x) < 2*x", given=["x >= 1/2"]).witness
    {'x': '1/2'}
    """
    return decide(read_claim(claim, given, integers, let, functions, log_base, **sorts), timeout, up_to)


def decide(claim: Claim, timeout: float = 10, up_to: UpTo = None, *, proving: bool = True) -> Result:
    """Like `prove`, for a claim that has been read. Each calling thread has a worker of its own.

    Without `proving` it only seeks a witness, and evaluates the cases that `up_to` leaves without variables.
    """
    timeout, limits, began = worker.time_limit(timeout), read_limits(up_to, claim), time.monotonic()
    try:
        return _in_worker(claim, timeout, limits, proving)
    except worker.Crashed as crash:
        known, left = crash.latest, timeout - (time.monotonic() - began)
    if isinstance(known, Result) and known.verdict != "unknown":
        return known
    reason = "the search ran out of memory, or stopped inside a library"
    try:
        result = _in_worker(claim, max(left, 0.01), limits, False)
    except worker.Crashed:
        return Result("unknown", claim, reason=reason)
    return replace(result, reason=reason) if result.verdict == "unknown" else result


def _in_worker(claim: Claim, seconds: float, limits: dict[str, int], proving: bool) -> Result:
    try:
        return worker.call(_work, claim, seconds, limits, proving, seconds=seconds, preload=_SEARCHES)
    except worker.OutOfTime as late:
        if isinstance(late.latest, Result):
            return late.latest
        return Result("unknown", claim, reason=worker.OUT_OF_TIME)


def _work(claim: Claim, seconds: float, limits: dict[str, int], proving: bool) -> Result:
    from proofs_check.runtime.schedule import Schedule  # Only the worker loads the searches.

    return Schedule(claim, seconds, limits, proving).run()
