"""Giving up on one call to SymPy, which may fail in many ways or run for hours, without losing the whole answer."""

from __future__ import annotations

import signal
import sys
import threading
from collections.abc import Callable
from typing import TypeVar

from sympy import PoleError
from sympy.polys.polyerrors import BasePolynomialError

T = TypeVar("T")

#: SymPy raises all of these on input that it cannot handle. An InputError, which is a ValueError, comes from a result
#: that the notation cannot express.
SYMPY_ERRORS = (
    *(ArithmeticError, AttributeError, IndexError, KeyError, NotImplementedError, RecursionError, TypeError),
    *(ValueError, BasePolynomialError, PoleError),
)
_SECONDS = 1.0  # of processor time


class _Impatient(BaseException):
    """It is no Exception, so that SymPy does not catch it."""


def _expire(*_: object) -> None:
    raise _Impatient


def attempted(function: Callable[..., T], *args: object) -> T | None:
    """The result, or None if the call fails or is slow. Where there is no timer, only the worker's limit applies."""
    timed = sys.platform != "win32" and threading.current_thread() is threading.main_thread()
    timed = timed and not signal.getitimer(signal.ITIMER_VIRTUAL)[0]
    try:
        try:
            if timed:
                signal.signal(signal.SIGVTALRM, _expire)
                signal.setitimer(signal.ITIMER_VIRTUAL, _SECONDS)
            return function(*args)
        finally:
            if timed:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except (_Impatient, *SYMPY_ERRORS):
        return None
