"""Collects a document's items in order, keeping its environments nested and giving each marker its display."""

import re
from dataclasses import replace

from exactwidth.manuscripts.document import (
    Begin,
    Display,
    End,
    Item,
    Marker,
    ParagraphBreak,
    Place,
    Prose,
    Section,
    Span,
)
from exactwidth.manuscripts.markers import joined, needs_display

_BLANKS = re.compile(r"\s+")


class Outline:
    def __init__(self) -> None:
        self.items: list[Item] = []
        self.marker: Marker | None = None  # the one that waits for its display
        self._marker_has_text = False
        self._words: list[str] = []
        self._words_origin: Span | None = None
        self._open: list[int] = []  # the positions of the environments that have not ended
        self._section: int | None = None

    def words(self, text: str, origin: Span) -> None:
        self._words_origin = self._words_origin or origin
        self._words.append(text)
        self._marker_has_text |= not text.isspace()

    def _flush(self) -> None:
        text, origin = _BLANKS.sub(" ", "".join(self._words)), self._words_origin
        self._words, self._words_origin = [], None
        at_start = not self.items or isinstance(self.items[-1], (ParagraphBreak, Begin, End, Section, Display))
        if origin and text and not (at_start and text == " "):
            self.items.append(Prose(text, origin.place))

    def add(self, item: Item) -> None:
        self._flush()
        if isinstance(item, Display):
            item, self.marker = replace(item, marker=self.marker), None
        elif isinstance(item, Section):
            self._section = len(self.items)
        self.items.append(item)

    def mark(self, marker: Marker) -> None:
        """Markers before one display add up. One that needs no display ends where the next `id` starts."""
        if self.marker and not needs_display(self.marker) and "id" in marker.options:
            self._release_marker()
        self.marker = joined(self.marker, marker) if self.marker else marker
        self._marker_has_text = False

    def _release_marker(self) -> None:
        if marker := self.marker:
            self.marker = None
            self.add(marker)

    def paragraph(self, place: Place) -> None:
        """A marker reaches to the end of the paragraph that follows it."""
        self._flush()
        if self._marker_has_text:
            self._release_marker()
        if self.items and not isinstance(self.items[-1], (ParagraphBreak, Begin, Section)):
            self.items.append(ParagraphBreak(place))

    @property
    def innermost(self) -> Begin | None:
        item = self.items[self._open[-1]] if self._open else None
        return item if isinstance(item, Begin) else None

    @property
    def depth(self) -> int:
        return len(self._open)

    def begin(self, item: Begin) -> None:
        self._flush()
        self._open.append(len(self.items))
        self.items.append(item)

    def end(self, depth: int, place: Place) -> None:
        """End environments until only so many are open."""
        self._flush()
        while len(self._open) > depth and (begin := self.innermost):
            self._open.pop()
            self.items.append(End(begin.kind, begin.name, place))

    def label(self, name: str) -> None:
        """The label names the innermost open environment, or else the section."""
        position = self._open[-1] if self._open else self._section
        if position is not None and isinstance(item := self.items[position], (Begin, Section)):
            self.items[position] = replace(item, labels=(*item.labels, name))

    def finish(self, place: Place) -> tuple[Item, ...]:
        self._release_marker()
        self.end(0, place)
        return tuple(self.items)
