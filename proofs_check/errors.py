"""The error that bad input raises, and the treatment of a fault in a search."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


class InputError(ValueError):
    """A formula or an option that cannot be used. The message names the place, the cause and the mend."""


def guarded(search: Callable[[], T], on_fault: Callable[[Exception], T | None] = lambda _: None) -> T | None:
    """A fault in an untrusted search costs its answer, and no more. Running out of memory still ends the worker."""
    try:
        return search()
    except MemoryError:
        raise
    except Exception as error:
        return on_fault(error)
