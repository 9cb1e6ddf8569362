"""The learning theory of the two papers, on a user's data: widths, bounds, exact risk and committees."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from exactwidth.learning.best_margins import committee_bounds
    from exactwidth.learning.best_width import width_bounds
    from exactwidth.learning.bounds import bound, least_sample_size
    from exactwidth.learning.committees import Committee
    from exactwidth.learning.covering_numbers import function_cover, sample_cover
    from exactwidth.learning.estimator import ParallelPerceptron
    from exactwidth.learning.failure import risk
    from exactwidth.learning.widths import Classifier

__all__ = [
    "Classifier",
    "Committee",
    "ParallelPerceptron",
    "bound",
    "committee_bounds",
    "function_cover",
    "least_sample_size",
    "risk",
    "sample_cover",
    "width_bounds",
]

# Release 0.1.0 had these folders' modules in this one, and programs may still import them from here.
__path__.extend(f"{__path__[0]}/{folder}" for folder in ("readers", "training"))

# Each name is imported on first use, so that only the estimator needs scikit-learn.
_HOMES = {
    "Classifier": "widths",
    "Committee": "committees",
    "ParallelPerceptron": "estimator",
    "bound": "bounds",
    "committee_bounds": "best_margins",
    "function_cover": "covering_numbers",
    "least_sample_size": "bounds",
    "risk": "failure",
    "sample_cover": "covering_numbers",
    "width_bounds": "best_width",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
