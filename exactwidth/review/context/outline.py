"""The walk through a manuscript that gives each link its role, and each fact its scope."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from exactwidth.manuscripts.document import (
    Begin,
    Display,
    End,
    Formula,
    Inline,
    Item,
    ParagraphBreak,
    Reference,
    Section,
)
from exactwidth.review.arguing.matching import bases
from exactwidth.review.context import cues
from exactwidth.review.context.chains import DEFINING, add_reasons, consequences, mood_in_display
from exactwidth.review.context.cues import Mood
from exactwidth.review.context.formulas import Formulas
from exactwidth.review.context.properties import properties
from exactwidth.review.context.records import Outline, Record, Scope, Site
from exactwidth.review.context.scopes import STATEMENTS, Scopes, prolong_sole_meanings
from exactwidth.review.context.sentences import Sentence
from exactwidth.review.context.shapes import Shape, is_distinctive, symbols
from exactwidth.review.results import Use
from exactwidth.review.tasks import Fact, FactKind
from proofs_check.api.text import Link, Statement, split_display

_INTRODUCES = re.compile(
    r"\b(?:let|fix|consider|for some|exists?|given)\b(?!.*\b(?:such that|with|satisf\w+|of|on|in|is|be)\b)"
)


@dataclass(frozen=True)
class _Setting:
    """What a sentence lends to one of its formulas. Its facts are in force from `since`, if that is earlier."""

    mood: Mood
    before: str
    since: int | None
    ranges: tuple[str, ...]
    general: tuple[str, ...]
    likely: bool
    lasting: bool


def outline(pieces: Sequence[Sentence | Item], formulas: Formulas) -> Outline:
    walk = _Walk(formulas)
    for number, piece in enumerate(pieces):
        walk.visit(number, piece)
    prolong_sole_meanings(walk.found.records)
    return walk.found


class _Walk:
    def __init__(self, formulas: Formulas) -> None:
        self.formulas, self.found = formulas, Outline()
        self.scopes = Scopes(self.found.scopes)
        self.position = self.number = self.displays = 0
        self.seen: set[str] = set()
        #: The links of the last display, and the position before it, while the text may still be explaining it.
        self.explaining: tuple[list[Site], int] | None = None

    def visit(self, number: int, piece: Sentence | Item) -> None:
        self.number, self.position = number, self.position + 1
        if isinstance(piece, Sentence):
            self.sentence(piece)
        elif isinstance(piece, Section):
            self.scopes.enter_section(piece, self.position)
        elif isinstance(piece, Begin):
            self.scopes.begin(piece, self.position)
        elif isinstance(piece, End):
            self.scopes.end(self.position)
        elif isinstance(piece, ParagraphBreak) and not self.in_statement():
            self.scopes.leave("if", self.position)
        if isinstance(piece, Section | End):
            self.explaining = None

    def in_statement(self) -> bool:
        return self.scopes.environment is not None and self.scopes.environment.kind in STATEMENTS

    def sentence(self, sentence: Sentence) -> None:
        text, scopes = sentence.text, self.scopes
        if cues.opens_next_case(text) or not (cues.stays_in_case(text) or self.in_statement()):
            scopes.leave("if", self.position)
        if cues.opens_next_case(text) and not self.in_statement():
            scopes.leave("case", self.position)
        if self.explaining and not cues.explains_display(text):
            self.explaining = None
        for scope in scopes.current.outwards():
            scope.cites.update(sentence.keys if scope.kind == "proof" else ())
        ranges, general = self.quantifiers(sentence)
        said, start, last = list(properties(sentence)), self.position, 0
        for offset, part in sentence.parts:
            self.position += 1
            before, after = text[:offset], text[offset + 1 :]
            if self.explaining and cues.draws_consequence(text[last:offset]):
                self.explaining = None
            if isinstance(part, Reference):
                self.explain(text[last:offset] + "@", part.keys if part.kind == "ref" else ())
                continue
            mood = cues.mood(before, after, isinstance(part, Display))
            since = self.explaining[1] if self.explaining and mood != "mentioned" else None
            since = start if since is None and mood == "quantifier" else since
            likely, lasting = cues.is_only_likely(text), "throughout" in text
            setting = _Setting(mood, before, since, ranges, general, likely, lasting)
            if isinstance(part, Inline):
                self.inline(part.formula, setting)
                for each in said:
                    if each.offset == offset and not each.sort and mood != "mentioned":
                        self.worded(each.subject, each.kind, each.statement, each.points, part.formula, setting)
            else:
                self.explain(text[last:offset], ())
                position = self.position
                sites = self.display(part, replace(setting, since=since if mood == "defined" else None))
                self.explaining, words, last = (sites, position), text[last:offset], offset
                self.explain(
                    words,
                    [
                        key
                        for at, ref in sentence.parts
                        if at < offset and isinstance(ref, Reference)
                        for key in ref.keys
                    ],
                )
        if self.explaining and not cues.draws_consequence(text[last:]):
            self.explain(text[last:], ())
        elif self.explaining:
            self.explaining = None

    def explain(self, words: str, keys: Sequence[str]) -> None:
        for site in self.explaining[0] if self.explaining else ():
            site.cites.update(keys)
            site.explained |= cues.gives_reason(words)
            site.words += words

    def quantifiers(self, sentence: Sentence) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The ranges that "for" gives in a sentence, and the names that run over them."""
        ranges: list[str] = []
        general: set[str] = set()
        for offset, part in sentence.parts:
            if (
                not isinstance(part, Inline)
                or cues.mood(sentence.text[:offset], sentence.text[offset + 1 :]) != "quantifier"
            ):
                continue
            statements = split_display(part.formula.latex).statements
            for statement in statements:
                shape = self.formulas.shape(statement, self.number)
                if statement.links:
                    ranges.append(statement.formula.latex)
                general |= shape.ranged if shape and statement.links and not shape.defined else set()
            if not any(statement.links for statement in statements) and re.fullmatch(
                r"[a-zA-Z\\,\s]+", part.formula.latex
            ):
                general |= symbols(part.formula.latex)
        return tuple(ranges), tuple(sorted(general))

    def inline(self, formula: Formula, setting: _Setting) -> None:
        statements = [each for each in split_display(formula.latex).statements if each.links]
        if formula.faults or self.scopes.current.within("float", "abstract"):
            return
        if _INTRODUCES.search(setting.before) or setting.mood == "quantifier":
            shapes = filter(None, (self.formulas.shape(statement, self.number) for statement in statements))
            head = re.split(r":(?!=)|\\colon", formula.latex)[0]
            fresh = (
                frozenset().union(*(shape.subjects for shape in shapes if not shape.defined))
                if statements
                else symbols(head)
            )
            if fresh and (statements or re.fullmatch(r"[a-zA-Z\\,{}\s]+", head)):
                self.note(
                    Record(
                        None,
                        _use(formula, 0, len(formula.latex)),
                        fresh,
                        self.position if setting.since is None else setting.since,
                        self.scopes.current,
                        introduces=fresh,
                    )
                )
        for statement in statements:
            if statement.joint in ("or", "iff") or any(other.joint in ("or", "iff", "implies") for other in statements):
                break
            self.statement(statement, formula, setting, [])
        self.seen |= symbols(formula.latex)

    def worded(
        self, subject: str, kind: str, statement: str, points: tuple[str, ...], formula: Formula, setting: _Setting
    ) -> None:
        environment = self.scopes.environment
        if (
            environment
            and environment.kind == "theorem"
            and setting.mood == "stated"
            and "then" in setting.before + "then" * (not setting.before.strip())
        ):
            return  # It is what the theorem claims.
        fact = Fact(subject, "property", word=kind) if kind else Fact(statement, "hypothesis", general=points)
        scope = self.scope_of("supposed" if setting.mood in ("defined", "stated") else setting.mood, setting)
        use = _use(formula, 0, len(formula.latex))
        use = replace(use, latex=f"{use.latex} \\text{{ is {kind}}}" if kind else statement)
        since = self.position if setting.since is None else setting.since
        own = symbols(subject)
        self.note(
            Record(
                fact,
                use,
                own if kind else symbols(statement) - set(points),
                since,
                scope,
                topic=repr(fact),
                subjects=own,
            )
        )

    def display(self, display: Display, setting: _Setting) -> list[Site]:
        formula, split = display.formula, split_display(display.formula.latex)
        sites: list[Site] = []
        first, previous, mood = self.position, list[Record](), setting.mood
        for count, statement in enumerate(split.statements):
            if statement.joint == "beside":
                sites += [self.condition(display, link) for link in statement.links]
                continue
            self.position += 1
            mood = mood_in_display(statement, setting.mood, mood)
            following = split.statements[count + 1 : count + 2]
            alternative = statement.joint == "or" or any(each.joint == "or" for each in following)
            since = first if mood in ("defined", "condition") and count else setting.since
            own = replace(setting, mood="condition" if alternative else mood, since=since)
            chain = [self.site(display, link, statement, own) for link in statement.links]
            for before, after in itertools.pairwise(chain):
                before.after, after.before = after.link, before.link
            conditions = [self.local(each.latex, formula, each.start, each.end) for each in statement.conditions]
            for site in chain:
                site.own = conditions + (previous if statement.joint in ("iff", "implies") else [])
                site.announced &= not (statement.joint in ("iff", "implies") and bool(previous))
            sites += chain
            own = replace(own, likely=own.likely or cues.is_only_likely(statement.qualifier.lower()))
            if statement.links and not formula.fault(statement.start, statement.end):
                kept = [] if alternative else self.statement(statement, formula, own, chain)
                for label in display.labels:
                    if (label.row[0] < statement.end and statement.start < label.row[1]) or len(display.labels) == 1:
                        self.found.labelled.setdefault(label.name, []).extend(kept)
                whole = self.local(statement.formula.latex, formula, statement.start, statement.end)
                previous = (
                    [replace(whole, fact=replace(whole.fact, kind="line"), links=tuple(chain))] if whole.fact else []
                )
        placed = {site.link.start for site in sites}
        for condition in {each.start: each for statement in split.statements for each in statement.conditions}.values():
            alone = split_display(" " * condition.start + formula.latex[condition.start : condition.end])
            sites += [self.condition(display, link) for link in alone.links if link.start not in placed]
        add_reasons(
            display,
            [site for site in sites if not site.reason],
            [(remark.text, remark.start) for remark in split.remarks],
        )
        self.found.sites += sorted(sites, key=lambda site: site.link.start)
        self.displays += 1
        self.seen |= symbols(formula.latex)
        return sites

    def local(self, latex: str, formula: Formula, start: int, end: int) -> Record:
        return Record(
            Fact(latex, "hypothesis"), _use(formula, start, end), symbols(latex), self.position, self.scopes.current
        )

    def condition(self, display: Display, link: Link) -> Site:
        reason = "it is a condition on the statement beside it"
        return Site(
            display, self.displays, link, self.position, self.scopes.current, "premise", reason, sentence=self.number
        )

    def site(self, display: Display, link: Link, statement: Statement, setting: _Setting) -> Site:
        site = Site(display, self.displays, link, self.position, self.scopes.current, sentence=self.number)
        environment = self.scopes.environment
        stated, leads = environment.kind if environment else "", link is statement.links[0]
        shape = self.formulas.shape(statement, self.number)
        if link.relation in DEFINING or (leads and self.defines(statement, shape, setting)):
            site.role = "definition"
        elif setting.mood in ("supposed", "condition", "quantifier") or (
            leads and stated in ("definition", "assumption")
        ):
            site.role, site.reason = "premise", "it is assumed"
        elif (
            leads
            and setting.mood == "defined"
            and shape
            and not shape.defined
            and not setting.before.rstrip().endswith("where")
        ):
            site.announced = True
        if stated in STATEMENTS or setting.mood == "mentioned":
            site.announced = leads or stated in STATEMENTS
        return site

    def defines(self, statement: Statement, shape: Shape | None, setting: _Setting) -> bool:
        if statement.links[0].relation in DEFINING:
            return True
        environment = self.scopes.environment
        if setting.mood in ("condition", "quantifier") or (shape and shape.pins and setting.mood != "defined"):
            return False
        if shape is None:
            return statement.links[0].relation == "==" and setting.mood == "defined" and "defin" in setting.before
        stated = environment is not None and environment.kind in ("definition", "algorithm")
        new = not bases([shape.defined], self.seen) and setting.mood != "mentioned"
        return bool(shape.defined) and (setting.mood == "defined" or stated or new)

    def statement(
        self, statement: Statement, formula: Formula, setting: _Setting, chain: Sequence[Site]
    ) -> list[Record]:
        """Note the facts that a statement gives."""
        shape = self.formulas.shape(statement, self.number)
        defines = self.defines(statement, shape, setting)
        if setting.mood == "mentioned" and statement.links[0].relation not in DEFINING:
            return []
        environment = self.scopes.environment
        supposed = setting.mood != "stated" or (environment is not None and environment.kind == "assumption")
        requested = environment is not None and environment.kind in ("theorem", "definition")
        requested &= not supposed or (environment is not None and environment.kind == "definition" and bool(chain))
        quantified = setting.mood != "quantifier"
        conditions = (*(each.latex for each in statement.conditions), *(setting.ranges if quantified else ()))
        general = (*(() if statement.existential else statement.variables), *(setting.general if quantified else ()))
        lifetime: Mood = "supposed" if supposed and setting.mood in ("defined", "stated") else setting.mood
        if not chain and shape and shape.pins and not self.in_statement() and "suppos" not in setting.before:
            lifetime = "condition"  # In prose, `x = 0` is nearly always one case or one point.
        scope = self.scope_of(lifetime, setting)
        since = self.position if setting.since is None else setting.since
        records = []
        for count, (latex, first, last) in enumerate(consequences(statement, whole=not chain and not defines)):
            link = statement.links[last]
            defining = link.relation in DEFINING if first == last and last else defines and not count
            kind: FactKind = "definition" if defining else "hypothesis" if supposed and not defines else "line"
            own = self.formulas.shape_of_latex(latex, self.number) if defining else shape if not count else None
            own = own or Shape()
            relevant = tuple(each for each in conditions if symbols(each) & symbols(latex))
            fact = Fact(
                latex,
                kind,
                relevant,
                tuple(name for name in general if bases([name], symbols(latex))),
                likely=setting.likely,
            )
            use = _use(formula, statement.links[first].left.start, link.right.end, link.start)
            lasts = defining and setting.mood != "condition" and bool(symbols(link.right.latex))
            life = self.scopes.for_definition(is_distinctive(latex)) if lasts else scope
            record = Record(fact, use, symbols(latex), since, life, self.position, tuple(chain[first : last + 1]))
            record.topic, record.subjects = (own.topic if kind != "line" else ""), own.subjects
            record.on_request = requested and not defining
            records.append(self.note(record))
        return records

    def scope_of(self, mood: Mood, setting: _Setting) -> Scope:
        scopes = self.scopes
        if mood == "stated":
            return scopes.current
        if mood == "condition" or (mood == "quantifier" and not cues.is_universal(setting.before)):
            return scopes.current if scopes.current.kind == "if" or self.in_statement() else scopes.open("if")
        if (
            re.search(r"\b(?:suppos|assum|case)", setting.before)
            and scopes.current.within("proof")
            and scopes.current.kind != "if"
        ):
            return scopes.open("case")
        return scopes.for_hypothesis(setting.lasting)

    def note(self, record: Record) -> Record:
        self.found.records.append(record)
        if environment := self.scopes.environment:
            environment.records.append(record)
        return record


def _use(formula: Formula, start: int, end: int, at: int | None = None) -> Use:
    place = formula.place(start if at is None else at)
    return Use(place.file, place.line, formula.source(start, end))
