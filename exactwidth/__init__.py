"""Check the mathematics of learning-theory papers: audits, searches over small spaces, widths and bounds."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from exactwidth.audits import audit
    from exactwidth.certificates import verify
    from exactwidth.conjectures import search
    from exactwidth.learning.widths import Classifier

__all__ = ["Classifier", "audit", "search", "verify"]

# Each name is imported on first use, so that a command pays only for the libraries that it needs.
_HOMES = {
    "Classifier": "exactwidth.learning.widths",
    "audit": "exactwidth.audits",
    "search": "exactwidth.conjectures",
    "verify": "exactwidth.certificates",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
