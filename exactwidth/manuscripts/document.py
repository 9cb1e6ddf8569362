"""A loaded manuscript: one flat sequence of prose, formulas and structure, each part with its place in the source."""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

#: Stands in a formula for a macro whose value is not known. No reader accepts it.
UNREADABLE = "\ufffd"

Kind = Literal[
    "theorem",  # also a lemma, proposition, corollary, claim, fact or conjecture
    "definition",
    "assumption",
    "proof",
    "example",  # also an exercise or a problem
    "remark",
    "list",
    "item",
    "footnote",
    "algorithm",
    "float",  # a figure or a table
    "abstract",
    "other",
]


class Place(NamedTuple):
    """`file` is relative to the working directory. Lines and columns count from 1."""

    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True, eq=False)
class Source:
    """One file's text, decoded, with `\\n` at the ends of lines."""

    file: str
    text: str = field(repr=False)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        return Place(self.file, line, offset - self._line_starts[line - 1] + 1)


class Span(NamedTuple):
    """A stretch of a file."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def place(self) -> Place:
        return self.source.place(self.start)


class Fault(NamedTuple):
    """Why `UNREADABLE` stands at this offset of a formula."""

    offset: int
    reason: str


@dataclass(frozen=True, eq=False)
class Formula:
    r"""Mathematics with its macros expanded, and with no comments, `\label`, `\tag` or `\nonumber`.

    The token at offset `starts[i]` of `latex` comes from `origins[i]`: the token itself where the author typed it, also
    in a macro's argument, or else the whole use of the macro that produced it. `typed` is all of the formula in its
    file, without the delimiters. `expand` takes other LaTeX, such as an edit of this, through the macros in force here.
    """

    latex: str
    typed: Span
    starts: tuple[int, ...] = field(repr=False)
    origins: tuple[Span, ...] = field(repr=False)
    faults: tuple[Fault, ...] = ()
    expand: Callable[[str], str] = field(default=str, repr=False)

    def origin(self, offset: int) -> Span:
        return self.origins[max(bisect_right(self.starts, offset) - 1, 0)] if self.origins else self.typed

    def place(self, offset: int) -> Place:
        """Where the character at this offset of `latex` stands in the source."""
        return self.origin(offset).place

    def span(self, start: int, end: int) -> Span:
        """The stretch of the source that produced `latex[start:end]`."""
        first, last = max(bisect_right(self.starts, start) - 1, 0), bisect_right(self.starts, max(start, end - 1))
        source = self.origin(start).source
        spans = [span for span in self.origins[first:last] if span.source is source] or [self.origin(start)]
        return Span(source, min(span.start for span in spans), max(span.end for span in spans))

    def source(self, start: int, end: int) -> str:
        """`latex[start:end]` as the author wrote it."""
        return self.span(start, end).text.strip()

    def fault(self, start: int, end: int) -> str:
        """Why `latex[start:end]` cannot be trusted, or "" if it can."""
        return next((fault.reason for fault in self.faults if start <= fault.offset < end), "")


@dataclass(frozen=True)
class Marker:
    """The `% exactwidth:` comments before one display. Macros in the values of its options are expanded."""

    place: Place
    options: Mapping[str, tuple[str, ...]]
    places: Mapping[str, tuple[Place, ...]]  # of each value


@dataclass(frozen=True, slots=True)
class Prose:
    """Plain text, with macros expanded, typesetting dropped, and each run of blanks as one."""

    text: str
    place: Place


@dataclass(frozen=True, slots=True)
class Reference:
    r"""`\ref`, `\eqref`, `\cref` and their kin are of kind "ref". In Markdown, so is "(3)" or "Lemma 2"."""

    kind: Literal["ref", "cite"]
    keys: tuple[str, ...]
    place: Place


@dataclass(frozen=True, slots=True)
class Inline:
    formula: Formula
    place: Place


class Label(NamedTuple):
    r"""A `\label` that stood at `offset` of the display's LaTeX, in the row that is `latex[row[0]:row[1]]`."""

    name: str
    offset: int
    row: tuple[int, int]


class Tag(NamedTuple):
    r"""A `\tag`, placed as a `Label` is. It often gives the row's reason."""

    items: tuple["Item", ...]
    offset: int
    row: tuple[int, int]


@dataclass(frozen=True, eq=False)
class Display:
    r"""`environment` has no star, and is "" for `\[` and `$$`. A column count or layout after it is dropped.

    `references` are those inside the formula, by offset, where they are `\ref{keys}` or `\cite{keys}`.
    """

    formula: Formula
    place: Place
    environment: str = ""
    labels: tuple[Label, ...] = ()
    tags: tuple[Tag, ...] = ()
    references: tuple[tuple[int, Reference], ...] = ()
    marker: Marker | None = None


@dataclass(frozen=True, slots=True)
class ParagraphBreak:
    place: Place


@dataclass(frozen=True)
class Section:
    """`level` is -1 for a part, 0 for a chapter, 1 for a section, and so on to 5 for a subparagraph."""

    level: int
    title: tuple["Item", ...]
    place: Place
    labels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Begin:
    """The start of an environment, a list's item or a footnote. Each has its `End`, and they nest.

    `name` is the environment's, such as "lem", and `heading` the word that it prints, such as "Lemma". `title` is
    what stands in its square brackets, such as "Proof of" and a reference.
    """

    kind: Kind
    name: str
    place: Place
    heading: str = ""
    title: tuple["Item", ...] = ()
    labels: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class End:
    kind: Kind
    name: str
    place: Place


#: A `Marker` is an item of its own only where no display follows it in its paragraph.
Item = Prose | Reference | Inline | Display | ParagraphBreak | Section | Begin | End | Marker


@dataclass(frozen=True, eq=False)
class Document:
    """`shared` is the marker in the preamble, for every display. `files` are all that were read, the main one first."""

    title: str
    items: tuple[Item, ...]
    files: tuple[Path, ...] = ()
    shared: Marker | None = None
    warnings: tuple[str, ...] = ()

    @cached_property
    def displays(self) -> tuple[Display, ...]:
        return tuple(item for item in self.items if isinstance(item, Display))


def text_of(items: tuple[Item, ...]) -> str:
    """A title or a tag on one line, with its formulas as the author typed them."""
    parts = []
    for item in items:
        if isinstance(item, Prose):
            parts.append(item.text)
        elif isinstance(item, Inline):
            parts.append(f"${item.formula.typed.text}$")
        elif isinstance(item, Reference):
            parts.append(f"[{', '.join(item.keys)}]")
    return " ".join("".join(parts).split())


def one_line(latex: str) -> str:
    """The author's LaTeX without its comments and line breaks."""
    return " ".join(re.sub(r"(\\.)|%.*", r"\1", latex).split())


def quoted(latex: str) -> str:
    """The author's LaTeX on one line, without the marks that align the rows of its display."""
    if "\\begin" not in latex and "\\substack" not in latex:
        latex = re.sub(r"\\\\(?:\[[^\]]*\])?|&|\\(?:nonumber|notag)\b|\\label\{[^{}]*\}|(\\.)", r"\1", one_line(latex))
    return one_line(latex)
