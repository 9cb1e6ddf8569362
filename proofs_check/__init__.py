"""Claims about numbers: prove, refute, simplify, solve and sharpen them, and replay their certificates."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from proofs_check.algebra import maximise, minimise, sharpen, simplify, solve, unroll
    from proofs_check.errors import InputError
    from proofs_check.notation import parse
    from proofs_check.proving import prove
    from proofs_check.verification import verify

__all__ = ["InputError", "maximise", "minimise", "parse", "prove", "sharpen", "simplify", "solve", "unroll", "verify"]

# Each name is imported on first use, so that a command pays only for the libraries that it needs.
_HOMES = {
    "InputError": "proofs_check.errors",
    "parse": "proofs_check.notation",
    "prove": "proofs_check.proving",
    **dict.fromkeys(("maximise", "minimise", "sharpen", "simplify", "solve", "unroll"), "proofs_check.algebra"),
    "verify": "proofs_check.verification",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
