"""What a manuscript holds for an audit: its marked steps, and the displays that have no marker."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from proofs_check.kernel.terms import Claim


@dataclass(frozen=True)
class WrittenLink:
    """A link's position in its display, from 1, its FILE:LINE, and its LaTeX as the author typed it."""

    number: int
    where: str
    latex: str


@dataclass(frozen=True)
class MarkedStep:
    """A display with its marker. Every place is FILE:LINE.

    `table` is the step as a claims file would hold it, with `id`, `where` and `claim`. Its values are texts or lists of
    texts, and its formulas are in the plain notation. `fault` says why there is no `claim`, where one was wanted.
    """

    table: Mapping[str, str | list[str]]
    where: str
    marker_place: str
    latex: str = ""
    claim: Claim | None = None
    links: tuple[WrittenLink, ...] = ()
    warnings: tuple[str, ...] = ()
    fault: str = ""
    unread: tuple[str, ...] = ()  # the ids of the steps for those of its links that have a fault


@dataclass(frozen=True)
class UnmarkedDisplay:
    """`text` is the display as the author typed it, and `formula` is the same with the macros expanded."""

    where: str
    text: str
    formula: str
    label: str = ""
    fault: str = ""  # why the macros could not be expanded


@dataclass(frozen=True)
class Manuscript:
    """`shared` has the options of the markers in the preamble, which each step's table already includes."""

    title: str
    steps: tuple[MarkedStep, ...]
    unmarked: tuple[UnmarkedDisplay, ...]
    shared: Mapping[str, list[str]]
    warnings: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Suggestion:
    """A `marker` to paste on the line above `where`, with the display's `reading`; or else the `reason` for none."""

    where: str
    marker: str = ""
    reading: str = ""
    reason: str = ""
