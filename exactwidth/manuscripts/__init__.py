"""LaTeX manuscripts: the displays that are marked as steps, and markers for those that are not."""

from exactwidth.manuscripts.contents import Manuscript, MarkedStep, Suggestion, UnmarkedDisplay
from exactwidth.manuscripts.manuscript import read_manuscript
from exactwidth.manuscripts.suggestions import suggest

__all__ = ["Manuscript", "MarkedStep", "Suggestion", "UnmarkedDisplay", "read_manuscript", "suggest"]
