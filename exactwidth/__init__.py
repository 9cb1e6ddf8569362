"""Check the mathematics of learning-theory papers: claims, audits, searches over small spaces, widths and bounds."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from exactwidth.audits import audit
    from exactwidth.certificates import verify
    from exactwidth.conjectures import search
    from exactwidth.learning.widths import Classifier
    from exactwidth.review import review
    from finite_spaces import FiniteSpace, SpaceError, minimum_cover, read_space
    from proofs_check import InputError, maximise, minimise, parse, prove, sharpen, simplify, solve, unroll

__all__ = [
    "Classifier",
    "FiniteSpace",
    "InputError",
    "SpaceError",
    "audit",
    "maximise",
    "minimise",
    "minimum_cover",
    "parse",
    "prove",
    "read_space",
    "review",
    "search",
    "sharpen",
    "simplify",
    "solve",
    "unroll",
    "verify",
]

# Each name is imported on first use, so that a command pays only for the libraries that it needs.
_HOMES = {
    "Classifier": "exactwidth.learning.widths",
    "audit": "exactwidth.audits",
    "review": "exactwidth.review",
    "search": "exactwidth.conjectures",
    "verify": "exactwidth.certificates",
    **dict.fromkeys(("FiniteSpace", "SpaceError", "minimum_cover", "read_space"), "finite_spaces"),
    **dict.fromkeys(("InputError", "parse", "prove", "sharpen", "simplify", "solve"), "proofs_check"),
    **dict.fromkeys(("maximise", "minimise", "unroll"), "proofs_check"),
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
