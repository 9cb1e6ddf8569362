"""Exact finite metric spaces: read from users' files, with certified minimum covers and maximum packings."""

from importlib import import_module
from typing import TYPE_CHECKING

from finite_spaces.errors import SpaceError

if TYPE_CHECKING:
    from finite_spaces import families
    from finite_spaces.covers.certificates import verify_cover
    from finite_spaces.covers.exhaustive import is_cover, is_packing
    from finite_spaces.covers.minimum import minimum_cover
    from finite_spaces.covers.packing import maximum_packing
    from finite_spaces.covers.radii import covering_profile, least_radius
    from finite_spaces.readers.formats import read_space
    from finite_spaces.space import FiniteSpace

__all__ = [
    "FiniteSpace",
    "SpaceError",
    "covering_profile",
    "families",
    "is_cover",
    "is_packing",
    "least_radius",
    "maximum_packing",
    "minimum_cover",
    "read_space",
    "verify_cover",
]

# Each name is imported on first use, so that catching SpaceError does not load NumPy.
_HOMES = {
    "FiniteSpace": "space",
    "covering_profile": "covers.radii",
    "is_cover": "covers.exhaustive",
    "is_packing": "covers.exhaustive",
    "least_radius": "covers.radii",
    "maximum_packing": "covers.packing",
    "minimum_cover": "covers.minimum",
    "read_space": "readers.formats",
    "verify_cover": "covers.certificates",
}


def __getattr__(name: str) -> object:
    if name == "families":
        return import_module(f"{__name__}.families")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
