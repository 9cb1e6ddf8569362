"""The reasons that stand beside the rows of a display: remarks, tags and references, and the formulas in them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from exactwidth.manuscripts.document import Display, Formula, Inline, Reference, Tag, text_of
from exactwidth.review.context.notes import use_of
from exactwidth.review.context.records import Record, Site
from exactwidth.review.context.shapes import symbols
from exactwidth.review.context.wording import cues
from exactwidth.review.tasks import Fact
from proofs_check.api.text import documents, split_display

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\}"
_WORDS = re.compile(rf"\\(?:text\w*|mbox)\s*{_GROUP}|\\because")
_INLINE = re.compile(r"\$([^$]+)\$|\\\((.+?)\\\)")


def add_reasons(display: Display, sites: Sequence[Site], remarks: Sequence[documents.Remark]) -> None:
    """A reason belongs to the last link before it. A formula that it asserts holds for the rest of the display too."""
    reasons: list[tuple[int, Sequence[str], str, list[tuple[Formula, int, int, str]]]] = []
    for remark in remarks:
        spans = [(display.formula, *span) for span in _formulas_in(display.formula.latex, remark.start, remark.end)]
        reasons.append((remark.start, (), remark.text, spans))
    reasons += [(offset, reference.keys, "", []) for offset, reference in display.references]
    for tag in display.tags:
        keys = [key for item in tag.items if isinstance(item, Reference) for key in item.keys]
        reasons.append((tag.row[1] - 1, keys, text_of(tag.items), list(_formulas_of(tag))))
    for offset, cited, words, formulas in reasons if sites else ():
        owner = max(sites, key=lambda site: site.link.start if site.link.start <= offset else -site.link.start)
        owner.explained = True
        owner.words += " " + words.lower()
        owner.cites.update(cited)
        for formula, start, end, before in formulas:
            mood = cues.mood(before.lower())
            later = [site for site in sites if site.link.start > owner.link.start and mood in ("stated", "defined")]
            for record in _records(formula, start, end, owner) if mood != "mentioned" else ():
                for site in (owner, *later):
                    site.own = [*site.own, record]


def _records(formula: Formula, start: int, end: int, site: Site) -> Iterator[Record]:
    statements = split_display(" " * start + formula.latex[start:end]).statements
    if formula.fault(start, end) or any(each.joint in ("or", "iff", "implies", "impliedby") for each in statements):
        return
    for statement in (each for each in statements if each.links and not each.existential):
        latex, conditions = statement.formula.latex, tuple(each.latex for each in statement.conditions)
        fact = Fact(latex, "line", conditions, statement.variables)
        yield Record(fact, use_of(formula, statement.start, statement.end), symbols(latex), site.position, site.scope)


def _formulas_in(latex: str, start: int, end: int) -> Iterator[tuple[int, int, str]]:
    """The mathematics among the words of a remark, each stretch with the words before it."""
    if latex[start] == "(" and latex[end - 1] == ")":
        start, end = start + 1, end - 1
    before = ""
    for words in _WORDS.finditer(latex, start, end):
        if latex[start : words.start()].strip():
            yield start, words.start(), before
            before += "$"
        start = words.start() + words[0].find("{") + 1
        for inline in _INLINE.finditer(latex, start, words.end()):
            before += latex[start : inline.start()]
            yield *inline.span(inline.lastindex or 0), before
            start, before = inline.end(), before + "$"
        start, before = words.end(), before + latex[start : words.end()].rstrip("} ") + " "
    if before and latex[start:end].strip():
        yield start, end, before


def _formulas_of(tag: Tag) -> Iterator[tuple[Formula, int, int, str]]:
    for count, item in enumerate(tag.items):
        if isinstance(item, Inline):
            yield item.formula, 0, len(item.formula.latex), text_of(tag.items[:count]) + " "
