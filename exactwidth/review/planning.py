"""From a loaded manuscript to one task for each link that needs deciding."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from exactwidth.manuscripts.document import Document, Marker
from exactwidth.manuscripts.markers import link_numbers
from exactwidth.review.context.formulas import Formulas
from exactwidth.review.context.outline import outline
from exactwidth.review.context.records import Record, Site
from exactwidth.review.context.relevance import Facts
from exactwidth.review.context.wording import cues
from exactwidth.review.context.wording.sentences import sentences
from exactwidth.review.memo import Memo
from exactwidth.review.results import Outcome, Use
from exactwidth.review.tasks import Fact, Task, Typed
from proofs_check.api.text import split_display
from proofs_check.errors import InputError

_SORTS = ("random", "event", "vector", "matrix", "set")


@dataclass(frozen=True)
class Planned:
    """A task with the record of each of its facts, or the outcome of a link that needs no deciding."""

    work: Task | Outcome
    records: tuple[Record, ...] = ()


class Plan:
    def __init__(self, document: Document, timeout: float, memo: Memo | None = None) -> None:
        self.document, self.timeout = document, timeout
        pieces = list(sentences(document.items))
        self.formulas = Formulas(pieces, memo or Memo())
        found = outline(pieces, self.formulas)
        self.sites, self.facts = found.sites, Facts(found)

    def of(self, site: Site, suspects: Collection[Site] = ()) -> Planned:
        """No fact is made of one of the `suspects`."""
        link, markers = site.link, [each for each in (self.document.shared, site.display.marker) if each]
        options: Mapping[str, tuple[str, ...]] = {
            key: values for marker in markers for key, values in marker.options.items()
        }
        numbers = link_numbers(site.display.marker) if site.display.marker else ()
        if numbers and split_display(site.display.formula.latex).links.index(link) + 1 not in numbers:
            options = {key: values for key, values in options.items() if key not in ("cited", "argued", "checked")}
        log_base = options.get("log_base", (site.log_base,))[0]
        if fault := site.display.formula.fault(link.left.start, link.right.end):
            return Planned(Outcome("unread", reason=fault))
        try:
            alone = self.formulas.reading(link.formula, site.sentence, log_base)
        except InputError as error:
            return Planned(Outcome("unread", reason=str(error)))
        site.reading = alone
        if site.role:
            return Planned(Outcome(site.role, alone, reason=site.reason))
        if word := next((key for key in ("cited", "argued") if key in options), None):
            return Planned(Outcome("premise", alone, reason=f"a marker says that it is {word}: {options[word][0]}"))
        facts = [pair for marker in markers for pair in _given(marker, site)] + self.facts.of(site)
        facts = [(fact, record) for fact, record in facts if not any(each in suspects for each in record.links)]
        before, after = (each.formula.latex if each else None for each in (site.before, site.after))
        stated = [text for fact, _ in facts if fact.kind != "property" for text in (fact.latex, *fact.conditions)]
        marked = [(name, sort) for marker in markers for sort in _SORTS for name in _values(marker, sort)]
        task = Task(
            link.formula.latex,
            _typed(site),
            tuple(fact for fact, _ in facts),
            self.formulas.sorts(filter(None, (link.formula.latex, before, after, *stated)), site.sentence, marked),
            before,
            after,
            site.announced,
            site.explained,
            options.get("checked", (None,))[0],
            log_base,
            self.timeout,
            site.arrow,
            site.oddity,
            any(scope.indirect for scope in site.scope.outwards()),
            cues.invoked(site.words),
        )
        return Planned(task, tuple(record for _, record in facts))


def _values(marker: Marker, key: str) -> list[str]:
    return [name.strip() for value in marker.options.get(key, ()) for name in value.split(",")]


def _given(marker: Marker, site: Site) -> Iterator[tuple[Fact, Record]]:
    for key in ("given", "let", "int", "function", "independent"):
        for value, place in zip(marker.options.get(key, ()), marker.places.get(key, ()), strict=True):
            name, _, word = value.partition(":")
            if key in ("given", "let"):
                fact = Fact(value, "definition" if key == "let" else "hypothesis", cited=True)
            elif key == "int":
                fact = Fact(rf"{value} \in \mathbb{{Z}}", "hypothesis", cited=True)
            elif word or key == "independent":
                fact = Fact(name, "property", word=word.strip() or key, cited=True)
            else:
                continue
            yield fact, Record(fact, Use(place.file, place.line, value), frozenset(), site.position, site.scope)


def _typed(site: Site) -> Typed:
    formula, start, end = site.display.formula, site.link.left.start, site.link.right.end
    span = formula.span(start, end)
    origins = tuple(
        (offset - start, origin.start - span.start, origin.end - span.start)
        for offset, origin in zip(formula.starts, formula.origins, strict=True)
        if start <= offset < end and origin.source is span.source
    )
    return Typed(span.text, formula.latex[start:end], origins)
