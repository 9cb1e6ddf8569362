"""Facts that no earlier text states, but that a link's own reason or notation calls up."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from exactwidth.review.context.records import Record, Site
from exactwidth.review.context.shapes import symbols
from exactwidth.review.context.wording import laws
from exactwidth.review.results import Use
from exactwidth.review.symbols import POINT_NAMES
from exactwidth.review.tasks import Fact

_APPLIED = r"(\\?[a-zA-Z]+)(?:_\{\w+\})? \("
_PROJECTED = re.compile(r"((?:\\Pi|\\\w+\{[Pp]roj\})_\{((?:[^{}]|\{[^{}]*\})+)\}) \(")


def of_reason(site: Site) -> Iterator[tuple[Fact, Record]]:
    """The property that a step's reason ascribes to its first function, as in "by convexity"."""
    link = site.link.formula.latex
    if not (applied := re.match(_APPLIED, link) or re.search(rf"\\nabla {_APPLIED}", link)):
        return
    shape = re.search(r"(?<!strong )(?<![\w-])(convex|concav)ity(?! of the)", site.words)
    if (is_metric := "triangle" in site.words and "," in link) or shape:
        kind = "metric" if is_metric else "convex" if shape and shape[1] == "convex" else "concave"
        yield _at_link(Fact(applied[1], "property", word=kind), rf"{applied[1]} \text{{ is {kind}}}", site)


def of_notation(site: Site, formulas: Sequence[str]) -> Iterator[tuple[Fact, Record]]:
    """What a projection, a dual norm or an extreme eigenvalue in the link or in its facts is."""
    written, points = " ".join(formulas), POINT_NAMES[:2]
    if (found := _PROJECTED.search(written)) and (statement := laws.filled(laws.PROJECTION, found[1])):
        is_cited = re.search("project|pythagor|non-?expans", site.words) is not None
        fact = Fact(statement, "hypothesis", (rf"\zeta \in {found[2]}",), points, cited=is_cited)
        yield _at_link(fact, statement, site)
    for pattern, law in laws.NOTATION.items():
        if (found := re.search(pattern, written)) and (statement := laws.filled(law, found[1])):
            yield _at_link(Fact(statement, "hypothesis", (), points, cited=not found[1]), statement, site)


def _at_link(fact: Fact, shown: str, site: Site) -> tuple[Fact, Record]:
    place = site.display.formula.place(site.link.start)
    return fact, Record(fact, Use(place.file, place.line, shown), symbols(fact.latex), site.position, site.scope)
