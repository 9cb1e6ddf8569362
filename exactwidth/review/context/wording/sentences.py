"""A manuscript's prose cut into sentences, in which each formula and reference is one character."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from exactwidth.manuscripts.document import Display, Inline, Item, Prose, Reference

INLINE, DISPLAY, REFERENCE = "$", "#", "@"
_SIGNS = {Inline: INLINE, Display: DISPLAY, Reference: REFERENCE}
_WITHOUT_SIGNS = str.maketrans(dict.fromkeys(_SIGNS.values(), " "))
_ABBREVIATIONS = (
    r"i\.e|e\.g|i\.i\.d|a\.s|s\.t|w\.r\.t|w\.p|w\.l\.o\.g|r\.v|cf|resp|eqs?|eqn|thm|lem|prop|def|sec|fig|al|vs"
)
_STOP = re.compile(rf"(?i:\b(?:{_ABBREVIATIONS})\.)|(?P<stop>[.?!]['\")]*(?=\s|$))")
_ENDS_WITH_STOP = re.compile(r"(?<!\\right)(?<!\\)\.(?:\s|[}&~]|\\[,;! \\]|\\q?quad|\\qedhere|\\end\s*\{\w+\*?\})*$")
#: A longer run of text with no full stop is cut, so that the work on a sentence stays bounded.
_LONGEST = 1500


@dataclass(frozen=True)
class Sentence:
    """`text` is in lower case. `parts` are its formulas and references, each with the offset of its sign."""

    text: str
    parts: tuple[tuple[int, Inline | Display | Reference], ...]

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The labels that it refers to."""
        return tuple(
            key for _, part in self.parts if isinstance(part, Reference) and part.kind == "ref" for key in part.keys
        )


def sentences(items: Iterable[Item]) -> Iterator[Sentence | Item]:
    """The items, with each run of prose, formulas and references replaced by its sentences."""
    text, parts = "", list[tuple[int, Inline | Display | Reference]]()

    def finished() -> list[Sentence]:
        nonlocal text, parts
        found = [Sentence(text, tuple(parts))] if text.strip() else []
        text, parts = "", []
        return found

    for item in items:
        if isinstance(item, Prose):
            words, start = item.text.lower().translate(_WITHOUT_SIGNS), 0
            if text.rstrip().endswith(DISPLAY) and re.match(r"\s*[A-Z][a-z]", item.text):
                yield from finished()
            for stop in (match for match in _STOP.finditer(words) if match["stop"]):
                text, start = text + words[start : stop.end()], stop.end()
                yield from finished()
            text += words[start:]
        elif isinstance(item, Inline | Display | Reference):
            parts.append((len(text), item))
            text += _SIGNS[type(item)]
            if len(text) > _LONGEST or (
                not isinstance(item, Reference) and _ENDS_WITH_STOP.search(item.formula.latex[-80:])
            ):
                yield from finished()
        else:
            yield from finished()
            yield item
    yield from finished()
