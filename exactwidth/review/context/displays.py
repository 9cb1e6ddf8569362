"""The links of one display, each with its role and the facts that it alone has."""

from __future__ import annotations

import itertools
import re
from dataclasses import replace

from exactwidth.manuscripts.document import (
    Display,
    Formula,
    text_of,
)
from exactwidth.review.context.chains import DEFINING, mood_in_display
from exactwidth.review.context.notes import COUNTERS, Notes, Setting, use_of
from exactwidth.review.context.oddities import oddity
from exactwidth.review.context.reasons import add_reasons
from exactwidth.review.context.records import Record, Scope, Site
from exactwidth.review.context.scopes import STATEMENTS
from exactwidth.review.context.shapes import symbols
from exactwidth.review.context.wording import cues
from exactwidth.review.tasks import Fact
from proofs_check.api.text import Link, Statement, documents, split_display

_ARROWS = ("iff", "implies")
_FOR_ALL = re.compile(r"\bfor (?:all|any|every|each)(?: real)?\s*$")


def note_display(notes: Notes, display: Display, setting: Setting) -> list[Site]:
    formula, split = display.formula, split_display(display.formula.latex)
    sites: list[Site] = []
    first, previous, mood = notes.position, list[Record](), setting.mood
    for count, statement in enumerate(split.statements):
        if statement.joint == "beside":
            sites += [_condition(notes, display, link) for link in statement.links]
            continue
        notes.position += 1
        statement = _with_asides(statement, split)
        mood = mood_in_display(statement, setting.mood, mood)
        is_case = any(each.joint == "or" or each.words.strip() == "or else" for each in split.statements)
        since = first if mood in ("defined", "condition") and count else setting.since
        likely = setting.likely or cues.is_only_likely(statement.qualifier.lower())
        own = replace(setting, mood="condition" if is_case else mood, since=since, likely=likely)
        chain = _chain(notes, display, statement, own, previous)
        sites += chain
        if statement.links and not formula.fault(statement.start, statement.end):
            is_fact = not (is_case or _is_restricted(statement, split, display))
            kept = notes.statement(statement, formula, own, chain) if is_fact else []
            for label in display.labels:
                if (label.row[0] < statement.end and statement.start < label.row[1]) or len(display.labels) == 1:
                    notes.found.labelled.setdefault(label.name, []).extend(kept)
            whole = _local(notes, Fact(statement.formula.latex, "line"), formula, statement.formula)
            previous = [replace(whole, links=tuple(chain))]
    placed = {site.link.start for site in sites}
    for condition in {each.start: each for statement in split.statements for each in statement.conditions}.values():
        alone = split_display(" " * condition.start + formula.latex[condition.start : condition.end])
        sites += [_condition(notes, display, link) for link in alone.links if link.start not in placed]
    add_reasons(display, [site for site in sites if not site.reason], split.remarks)
    notes.found.sites += sorted(sites, key=lambda site: site.link.start)
    notes.displays += 1
    notes.seen |= symbols(formula.latex)
    return sites


def _with_asides(statement: Statement, split: documents.Display) -> Statement:
    """With the variables of a "for all" in words, and the formula in brackets beside a single row as a condition."""
    later = [each for each in split.statements if each.start >= statement.end][:1]
    named = [name for each in later if _FOR_ALL.search(each.words) and not each.links for name in each.formula.names]
    rows = {link.row for link in statement.links}
    asides = [
        each for each in split.remarks if rows == {each.row} and re.fullmatch(r"\((?:(?!\\text|ref).)*\)", each.text)
    ]
    bracketed = (split_display(" " * (each.start + 1) + each.text[1:-1]).statements for each in asides)
    conditions = [each.formula for statements in bracketed for each in statements if each.links]
    return replace(statement, variables=(*statement.variables, *named), conditions=(*statement.conditions, *conditions))


def _chain(
    notes: Notes, display: Display, statement: Statement, setting: Setting, previous: list[Record]
) -> list[Site]:
    """`previous` is the statement from which an arrow may lead to this one."""
    formula, chain = display.formula, [_site(notes, display, link, statement, setting) for link in statement.links]
    own = [_local(notes, Fact(each.latex, "hypothesis"), formula, each) for each in statement.conditions]
    if variables := frozenset(() if statement.existential else statement.variables):
        # Its own quantifier hides what was supposed of the variables, and with no range it means all the reals.
        scope = Scope("statement", notes.scopes.current, notes.position + 1)
        notes.found.records.append(
            Record(None, use_of(formula, 0, 1), variables, notes.position, scope, introduces=variables)
        )
        for name in sorted(variables.difference(COUNTERS, *(each.names for each in own))):
            signed = Fact(name if len(name) == 1 else f"\\{name}", "property", word="signed")
            own.append(_local(notes, signed, formula, statement.formula))
    for before, after in itertools.pairwise(chain):
        before.after, after.before = after.link, before.link
    for site in chain:
        site.arrow = statement.joint if statement.joint in _ARROWS and previous else ""
        site.oddity = oddity(site.link, statement.links)
        site.own = own + (previous if site.arrow else [])
        site.announced &= not site.arrow
    return chain


def _local(notes: Notes, fact: Fact, formula: Formula, part: documents.Formula) -> Record:
    use = use_of(formula, part.start, part.end)
    return Record(fact, use, symbols(fact.latex), notes.position, notes.scopes.current)


def _condition(notes: Notes, display: Display, link: Link) -> Site:
    reason, scope = "it is a condition on the statement beside it", notes.scopes.current
    return Site(display, notes.displays, link, notes.position, scope, "premise", reason, sentence=notes.number)


def _site(notes: Notes, display: Display, link: Link, statement: Statement, setting: Setting) -> Site:
    site = Site(display, notes.displays, link, notes.position, notes.scopes.current, sentence=notes.number)
    site.log_base, environment = notes.log_base, notes.scopes.environment
    stated, leads = environment.kind if environment else "", link is statement.links[0]
    shape = notes.formulas.shape(statement, notes.number)
    if link.relation in DEFINING or (leads and notes.defines(statement, shape, setting)):
        site.role = "definition"
    elif setting.mood in ("supposed", "condition", "quantifier") or (leads and stated in ("definition", "assumption")):
        site.role, site.reason = "premise", "it is assumed"
    elif leads and setting.mood == "defined" and shape and not shape.defined:
        site.announced = not setting.before.rstrip().endswith("where")
    if stated in STATEMENTS or setting.mood == "mentioned":
        site.announced = leads or stated in STATEMENTS
    return site


def _is_restricted(statement: Statement, split: documents.Display, display: Display) -> bool:
    """Whether the display says it only under words that no formula renders, or as one half of an implication."""
    rows = {link.row for link in statement.links}
    remarks = [remark.text for remark in split.remarks if remark.row in rows]
    tags = [text_of(tag.items) for tag in display.tags if tag.row[0] < statement.end and statement.start < tag.row[1]]
    row = re.split(r"\\\\", display.formula.latex[statement.end :])[0]
    beside = " ".join(re.findall(r"\\text\s*\{([^{}]*)", row))
    rendered = statement.conditions and not re.search("large|even|odd", beside)
    is_last = all(
        each.joint == "beside" or not each.links
        for each in split.statements
        if 0 <= each.start - statement.end < len(row)
    )
    words = (*([beside] if (is_last and not rendered) or "unless" in beside else []), *remarks, *tags)
    arrows = [each.joint in (*_ARROWS, "impliedby") for each in split.statements]
    implication = arrows == [False, True] and len({link.row for link in split.links}) == 1
    constraint = re.search(r"s\.t|subject to", statement.words) is not None and not split.statements[0].links
    return implication or constraint or any(map(cues.restricts, words))
