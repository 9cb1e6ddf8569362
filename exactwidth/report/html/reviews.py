"""A review as one offline page: the manuscript's displays in order, with each link coloured by its status."""

import base64
import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.resources import files

from markupsafe import Markup, escape

from exactwidth.manuscripts.document import (
    Begin,
    Display,
    Document,
    End,
    Formula,
    Inline,
    Item,
    Prose,
    Reference,
    Section,
    quoted,
)
from exactwidth.manuscripts.prose import with_ligatures
from exactwidth.report import reviews
from exactwidth.report.console import printable
from exactwidth.report.html.templating import environment
from exactwidth.report.html.typesetting import typeset
from exactwidth.review.results import Review, ReviewedLink, Status

_LEAD = 160  # characters of the sentence that leads into a display
_STATEMENTS = ("theorem", "definition", "assumption", "example", "remark")


@dataclass
class _Part:
    """A section, a statement with its proofs, or one of the displays in them. Anchors are numbers, so they are safe."""

    kind: str
    title: Markup
    anchor: str
    place: str
    level: int = 0
    body: Markup = field(default_factory=Markup)
    links: list[tuple[int, ReviewedLink]] = field(default_factory=list)

    @property
    def counts(self) -> dict[Status, int]:
        found = Counter(link.status for _, link in self.links)
        return {status: found[status] for status in reviews.ORDER if found[status]}


def review_page(document: Document, review: Review) -> str:
    links = defaultdict(list)
    for number, link in enumerate(review.links):
        links[link.display].append((number, link))
    parts, theorems = _Layout(links).of(document)
    script = (files(__package__) / "templates" / "review.js").read_text(encoding="utf-8")
    numbers = {id(link): number for number, link in enumerate(review.links)}
    anchors = {(link.file, link.line): number for number, link in reversed(list(enumerate(review.links)))}

    def formula(link: ReviewedLink, latex: str) -> Markup:
        return _inline(document.displays[link.display].formula.expand(latex), latex)

    return (
        environment()
        .get_template("review.html")
        .render(
            title=document.title,
            review=review,
            suspects=[(numbers[id(link)], link) for link in review.suspects],
            parts=parts,
            theorems=[theorem for theorem in theorems if theorem.links],
            words=reviews,
            quoted=quoted,
            formula=formula,
            anchors=anchors,
            script=Markup(script),
            digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


class _Layout:
    def __init__(self, links: dict[int, list[tuple[int, ReviewedLink]]]) -> None:
        self.links = links
        self.parts: list[_Part] = []
        self.theorems: list[_Part] = []
        self.labelled: dict[str, _Part] = {}
        self.open: list[_Part | None] = []  # the theorem that each open environment states or proves
        self.heading: tuple[Item, ...] = ()  # the section's title, which may name what is proved, until a theorem
        self.waiting: list[_Part] = []  # headings, which are shown only if a display follows them

    def of(self, document: Document) -> tuple[list[_Part], list[_Part]]:
        number = 0
        for position, item in enumerate(document.items):
            anchor, place = f"part-{position}", f"{item.place.file}:{item.place.line}"
            if isinstance(item, Section):
                self.heading = item.title
                self.waiting = [part for part in self.waiting if part.kind == "section" and part.level < item.level]
                self.waiting.append(_Part("section", _items(item.title), anchor, place, item.level))
            elif isinstance(item, Begin):
                self.begin(item, anchor, place)
            elif isinstance(item, End):
                self.open.pop()
                if item.kind in (*_STATEMENTS, "proof") and self.waiting and self.waiting[-1].kind == "heading":
                    self.waiting.pop()
            elif isinstance(item, Display):
                if links := self.links.get(number):
                    lead = _items(_lead(document.items, position))
                    self.display(_Part("display", lead, anchor, place, body=_display(item.formula, links), links=links))
                number += 1
        return self.parts, self.theorems

    def begin(self, item: Begin, anchor: str, place: str) -> None:
        title = escape(printable(item.heading))
        if item.title:
            title += Markup(" ({})").format(_items(item.title))
        elif item.labels:
            title += Markup(' <span class="id">{}</span>').format(printable(item.labels[0]))
        theorem = None
        if item.kind == "theorem":
            self.theorems.append(theorem := _Part("theorem", title, "", place))
            self.heading = ()
            self.labelled |= dict.fromkeys(item.labels, theorem)
        elif item.kind == "proof":
            named = (*item.title, *self.heading)
            keys = [key for part in named if isinstance(part, Reference) for key in part.keys if key in self.labelled]
            theorem = self.labelled[keys[0]] if keys else next(reversed(self.theorems), None)
        self.open.append(theorem)
        if item.kind in (*_STATEMENTS, "proof"):
            self.waiting.append(_Part("heading", title, anchor, place))

    def display(self, part: _Part) -> None:
        self.parts += [*self.waiting, part]
        self.waiting = []
        if theorem := next(filter(None, reversed(self.open)), None):
            theorem.links += part.links
            theorem.anchor = theorem.anchor or part.anchor


def _lead(items: Sequence[Item], position: int) -> list[Item]:
    """The end of the text before a display."""
    lead: list[Item] = []
    room = _LEAD
    while position and room > 0 and isinstance(item := items[position - 1], (Prose, Inline, Reference)):
        if isinstance(item, Prose) and len(item.text) > room:
            item, room = Prose("… " + item.text[-room:].partition(" ")[2], item.place), 0
        room -= len(item.text) if isinstance(item, Prose) else 12
        lead.append(item)
        position -= 1
    return lead[::-1]


def _items(items: Sequence[Item]) -> Markup:
    parts = []
    for item in items:
        if isinstance(item, Prose):
            parts.append(escape(printable(with_ligatures(item.text))))
        elif isinstance(item, Inline):
            parts.append(_inline(item.formula.latex, item.formula.typed.text))
        elif isinstance(item, Reference):
            parts.append(Markup('<span class="id">[{}]</span>').format(printable(", ".join(item.keys))))
    return Markup("").join(parts)


def _inline(latex: str, typed: str) -> Markup:
    return typeset(latex) or Markup("<code>{}</code>").format(printable(quoted(typed)))


def _display(formula: Formula, links: Sequence[tuple[int, ReviewedLink]]) -> Markup:
    """The display with each link's relation marked. If it cannot be typeset, its source."""
    marks = {link.offset: f'class="relation {link.status}" data-link="link-{number}"' for number, link in links}
    source = Markup("<pre>{}</pre>").format(printable(formula.typed.text.strip("\n")))
    return (not formula.faults and typeset(formula.latex, marks, block=True)) or source
