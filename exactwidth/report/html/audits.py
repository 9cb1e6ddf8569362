"""An audit as one HTML page that needs no script and no network, or as a part of a Jupyter notebook."""

from __future__ import annotations

import re
import uuid
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from jinja2 import Environment
from markupsafe import Markup, escape

from exactwidth.audits.neighbourhoods import find_neighbourhood
from exactwidth.audits.results import Answer, Audit, Outcome, PaperAudit
from exactwidth.audits.support import Support
from exactwidth.report import descriptions, summaries
from exactwidth.report.cases import Figures, Phrase, as_spelt
from exactwidth.report.console import printable
from exactwidth.report.html.dependency_graphs import dependency_graph
from exactwidth.report.html.templating import environment
from exactwidth.report.plots.sides import side_plot
from proofs_check.api.terms import conjuncts
from proofs_check.api.text import UNICODE_SIGNS
from proofs_check.api.verdicts import Result
from proofs_check.kernel.terms import Compare, Term
from proofs_check.notation import to_mathml


@dataclass(frozen=True)
class _View:
    """A paper with the anchors of its steps. Anchors are numbers, so that no id has to be safe in a link."""

    paper: PaperAudit
    anchor: str
    anchors: dict[str, str]
    parts: descriptions.Sections

    def graph(self, support: Support) -> Markup:
        return Markup(dependency_graph(self.paper, support, self.anchors))


def audit_page(audit: Audit) -> str:
    return _environment().get_template("page.html").render(views=_views(audit, "paper"))


def audit_fragment(audit: Audit) -> str:
    """A notebook may show several audits, so each gets anchors of its own."""
    return _environment().get_template("audit.html").render(views=_views(audit, f"audit-{uuid.uuid4().hex[:8]}"))


def step_fragment(outcome: Outcome) -> str:
    return _environment().get_template("step.html").render(outcome=outcome)


def _views(audit: Audit, prefix: str) -> list[_View]:
    views = []
    for number, paper in enumerate(audit.papers, 1):
        anchors = {outcome.id: f"{prefix}-{number}-step-{index}" for index, outcome in enumerate(paper.steps, 1)}
        views.append(_View(paper, f"{prefix}-{number}", anchors, descriptions.sections(paper)))
    return views


@cache
def _environment() -> Environment:
    templates = environment()
    templates.filters["phrase"] = _phrase
    templates.tests["summarised"] = summaries.has_summary
    templates.globals.update(descriptions=descriptions, summaries=summaries, figures=_figures)
    return templates


def _phrase(phrase: Phrase) -> Markup:
    parts = []
    for piece in phrase:
        if isinstance(piece, str):
            parts.append(escape(printable(piece)))
        elif isinstance(piece, Figures):
            text = re.sub(r"(?<=[\d.])e\+?(-?\d+)", r"·10<sup>\1</sup>", str(escape(piece.text)))
            parts.append(Markup(f'<span class="figures">{text.replace("...", "…").replace("-", "−")}</span>'))
        else:
            piece = as_spelt(piece)
            parts.append(Markup("<wbr>".join(_breakable(piece.term, piece.spellings))))
    # A comma stays on the line of the formula before it.
    return Markup("").join(parts).replace(Markup("</math>,"), Markup("<mtext>,</mtext></math>"))


def _breakable(term: Term, spellings: Mapping[str, str]) -> Iterator[str]:
    """Browsers do not break a line inside MathML, so a long chain is set side by side."""
    whole = to_mathml(term, spellings)
    if len(whole) > 700 and isinstance(term, Compare):
        yield to_mathml(term.sides[0], spellings)
        for relation, side in zip(term.relations, term.sides[1:], strict=True):
            opening, _, rest = to_mathml(side, spellings).partition(">")
            yield f'{opening}><mo form="infix">{escape(UNICODE_SIGNS.get(relation, relation))}</mo>{rest}'
    elif len(parts := conjuncts(term)) > 1 and all(isinstance(part, Compare) for part in parts):
        yield '<span class="and"> and </span>'.join("<wbr>".join(_breakable(part, spellings)) for part in parts)
    else:
        yield whole


def _figures(outcome: Outcome) -> Iterator[tuple[str, Markup]]:
    """A plot of the sides, or a picture of the space, for each counterexample that the step's facts give."""
    answers: list[Answer | None] = [link.answer for _, link in descriptions.faulty_links(outcome)]
    for answer in answers or [outcome.answer]:
        if isinstance(answer, Result):
            if answer.verdict == "refuted" and answer.point and answer.sides and isinstance(answer.sides.link, Compare):
                near = find_neighbourhood(answer.claim, answer.sides.link, answer.point)
                yield from [("sides", Markup(side_plot(near)))] if near else []
        elif answer is not None and answer.witness is not None:
            from exactwidth.report.plots.spaces import svg

            yield "space", Markup(re.sub(r' xmlns(:\w+)?="[^"]*"', "", svg(answer.witness)))
