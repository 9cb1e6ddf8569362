"""The walk through a manuscript that gives each link its role, and each fact its scope."""

from __future__ import annotations

import itertools
import re
import sys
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
    text_of,
)
from exactwidth.review.arguing.matching import bases
from exactwidth.review.context import cues
from exactwidth.review.context.chains import DEFINING, add_reasons, consequences, mood_in_display
from exactwidth.review.context.cues import Mood
from exactwidth.review.context.formulas import Formulas
from exactwidth.review.context.laws import POINT_NAMES
from exactwidth.review.context.properties import properties
from exactwidth.review.context.records import Outline, Record, Scope, Site
from exactwidth.review.context.scopes import STATEMENTS, Scopes, outliving, prolong_sole_meanings
from exactwidth.review.context.sentences import Sentence
from exactwidth.review.context.shapes import Shape, is_distinctive, symbols
from exactwidth.review.results import Use
from exactwidth.review.tasks import Fact, FactKind
from proofs_check.api.text import Link, Statement, documents, split_display

_INTRODUCES = re.compile(
    r"\b(?:let|fix|consider|for some|exists?|given|denote by|arbitrary|(?:pick|take|choose) any)\b"
    r"(?!.*\b(?:such that|with|satisf\w+|of|on|in|is|be)\b)"
)

#: A "for all" over one of these has a range that goes without saying.
_COUNTERS = frozenset("ijklmntNT")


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
    particular: bool
    #: Whether "is" follows it.
    is_described: bool


def outline(pieces: Sequence[Sentence | Item], formulas: Formulas) -> Outline:
    walk = _Walk(formulas)
    for number, piece in enumerate(pieces):
        walk.visit(number, piece)
    walk.found.records += list(outliving(walk.found.records))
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
        #: The lines of the last sentence, and those that wait for their proof to end.
        self.latest: list[Record] = []
        self.postponed: list[Record] = []
        self.likely = False
        self.log_base: str | None = None

    def visit(self, number: int, piece: Sentence | Item) -> None:
        self.number, self.position = number, self.position + 1
        if isinstance(piece, Sentence):
            self.sentence(piece)
        elif isinstance(piece, Section):
            self.scopes.enter_section(piece, self.position)
        elif isinstance(piece, Begin):
            self.scopes.begin(piece, self.position)
            if piece.kind == "proof" and not self.scopes.current.theorem:
                self.postpone()
        elif isinstance(piece, End):
            self.scopes.end(self.position)
        elif isinstance(piece, ParagraphBreak) and not self.in_statement():
            self.scopes.leave("if", self.position)
        if isinstance(piece, Section | End):
            self.explaining, self.latest = None, []
        if isinstance(piece, Section | End) or (isinstance(piece, ParagraphBreak) and not self.is_in_proof()):
            for record in self.postponed:
                record.since = self.position
            self.postponed = []
        self.likely &= not isinstance(piece, Section | End | ParagraphBreak)

    def postpone(self) -> None:
        """What follows proves the latest lines, and so may not use them."""
        for record in self.latest:
            record.since = sys.maxsize
        self.postponed += self.latest

    def is_in_proof(self) -> bool:
        """Of a proof that has no theorem but the postponed lines."""
        proof = self.scopes.current.within("proof")
        return proof is not None and not proof.theorem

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
        if cues.justifies_previous(text):
            self.postpone()
        self.latest = []
        self.likely = cues.is_only_likely(text) or (self.likely and "expectation" not in text)
        if cues.sets_base_two(text, [part.formula.latex for _, part in sentence.parts if isinstance(part, Inline)]):
            self.log_base = "2"
        self.formulas_of(sentence)
        if not self.in_statement() and (cues.dismisses_case(text) or cues.ends_supposition(text)):
            self.position += 1
            had_if = scopes.current.kind == "if"
            scopes.leave("if" if had_if or not cues.ends_supposition(text) else "case", self.position)

    def formulas_of(self, sentence: Sentence) -> None:
        text, previous = sentence.text, 0
        ranges, general = self.quantifiers(sentence)
        said, start, last = list(properties(sentence)), self.position, 0
        for offset, part in sentence.parts:
            self.position += 1
            before, after = text[:offset], text[offset + 1 :]
            if self.explaining and cues.draws_consequence(text[last:offset]):
                self.explaining = None
            between, previous = text[previous:offset], offset
            if cues.turns_to_other_case(between) and not self.in_statement():
                self.scopes.leave("if", self.position)
                ranges, general = (), ()
            if isinstance(part, Reference):
                cited = part.kind == "ref" and not cues.is_denied(before, after)
                self.explain(text[last:offset] + "@", part.keys if cited else ())
                continue
            if isinstance(part, Display) and cues.justifies_earlier(between):
                self.postpone()
            mood = self.mood(text, offset, isinstance(part, Display))
            since = self.explaining[1] if self.explaining and mood != "mentioned" else None
            since = start if since is None and mood == "quantifier" else since
            particular = cues.is_particular(text) or (cues.is_only_likely(text) and bool(ranges) and not general)
            if mood in ("defined", "supposed") and cues.picks_point(before):
                mood, particular = "supposed", True
            universal = () if particular and "exist" not in text else general
            setting = _Setting(
                mood,
                before,
                since,
                ranges,
                universal,
                self.likely,
                "throughout" in text,
                particular,
                after.startswith(" is "),
            )
            if isinstance(part, Inline):
                self.inline(part.formula, setting)
                for each in said:
                    if each.offset == offset and not each.sort and mood != "mentioned":
                        self.worded(each.subject, each.kind, each.statement, part.formula, setting)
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
                        if at < offset and isinstance(ref, Reference) and not cues.is_denied(text[:at], text[at + 1 :])
                        for key in ref.keys
                    ],
                )
        if self.explaining and not cues.draws_consequence(text[last:]):
            self.explain(text[last:], ())
        elif self.explaining:
            self.explaining = None

    def mood(self, text: str, offset: int, display: bool) -> Mood:
        mood, environment = cues.mood(text[:offset], text[offset + 1 :], display), self.scopes.environment
        if not environment or environment.kind != "theorem":
            return mood
        if mood == "supposed" and not cues.supposes(text[:offset], text[offset + 1 :]):
            return "stated"  # As in "the output satisfies" and "there is a point such that".
        return "mentioned" if mood == "condition" and cues.is_part(text) else mood

    def explain(self, words: str, keys: Sequence[str]) -> None:
        for site in self.explaining[0] if self.explaining else ():
            site.cites.update(keys)
            site.explained |= cues.gives_reason(words)
            site.words += words

    def quantifiers(self, sentence: Sentence) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The ranges that "for" or a closing "if" gives in a sentence, and the names that run over them."""
        ranges: list[str] = []
        general: set[str] = set()
        stated = False
        for offset, part in sentence.parts:
            if isinstance(part, Reference):
                continue
            before, after = sentence.text[:offset], sentence.text[offset + 1 :]
            mood, latex = cues.mood(before, after, isinstance(part, Display)), part.formula.latex
            stated |= mood == "stated" and any(each.links for each in split_display(latex).statements)
            closing = mood == "condition" and stated and "#" not in after and "then" not in after
            if not isinstance(part, Inline) or not (mood == "quantifier" or closing):
                continue
            statements = [each for each in split_display(latex).statements if each.links]
            ranges += [each.formula.latex for each in statements if each.links[0].relation != "to"]
            if closing or cues.depends_on_choice(before, after):
                continue
            for shape in filter(None, (self.formulas.shape(statement, self.number) for statement in statements)):
                general |= set() if shape.defined else shape.ranged
            if not statements and re.fullmatch(r"[a-zA-Z\\,\s]+", latex):
                general |= symbols(latex)
                ranges += [rf"{latex} \in \mathbb{{Z}}"] if before.endswith(("integer ", "integers ")) else []
        return tuple(ranges), tuple(sorted(general))

    def inline(self, formula: Formula, setting: _Setting) -> None:
        statements = [each for each in split_display(formula.latex).statements if each.links]
        if formula.faults or self.scopes.current.within("float", "abstract"):
            return
        if setting.mood == "quantifier" and not statements and cues.is_universal(setting.before):
            self.unconfined(formula, setting)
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
            if statement.joint in ("or", "iff") or any(
                other.joint in ("or", "iff", "implies", "impliedby") for other in statements
            ):
                break
            self.statement(statement, formula, setting, [])
        self.seen |= symbols(formula.latex)

    def unconfined(self, formula: Formula, setting: _Setting) -> None:
        """A plain "for all x" gives x the range of all the reals, so no proof may take it to be positive."""
        for name in (each.strip() for each in formula.latex.split(",")):
            if re.fullmatch(r"[a-z]|\\(?:theta|lambda)", name) and name not in _COUNTERS:
                self.worded(name, "signed", "", formula, replace(setting, mood="condition"))

    def worded(self, subject: str, kind: str, statement: str, formula: Formula, setting: _Setting) -> None:
        environment = self.scopes.environment
        if (
            environment
            and environment.kind == "theorem"
            and setting.mood == "stated"
            and "then" in setting.before + "then" * (not setting.before.strip())
        ):
            return  # It is what the theorem claims.
        points = tuple(name for name in POINT_NAMES if name in symbols(statement) - symbols(formula.latex))
        fact = Fact(subject, "property", word=kind) if kind else Fact(statement, "hypothesis", general=points)
        scope = self.scope_of("supposed" if setting.mood in ("defined", "stated") else setting.mood, setting)
        if kind == "metric" and not self.scopes.current.within("proof", "example"):
            scope = self.scopes.document  # A space keeps its metric.
        use = _use(formula, 0, len(formula.latex))
        use = replace(use, latex=f"{use.latex} \\text{{ is {kind}}}" if kind else statement)
        since = self.position if setting.since is None else setting.since
        own = symbols(subject) & symbols(formula.latex) or symbols(subject)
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
            is_case = statement.joint == "or" or any(each.joint == "or" for each in following)
            alternative = is_case or _is_restricted(statement, split, display)
            if statement.variables and not statement.existential:
                self.shadow(frozenset(statement.variables), formula)
            since = first if mood in ("defined", "condition") and count else setting.since
            own = replace(setting, mood="condition" if is_case else mood, since=since)
            chain = [self.site(display, link, statement, own) for link in statement.links]
            for before, after in itertools.pairwise(chain):
                before.after, after.before = after.link, before.link
            conditions = [self.local(each.latex, formula, each.start, each.end) for each in statement.conditions]
            unranged = set(statement.variables).difference(_COUNTERS, *(each.names for each in conditions))
            for name in () if statement.existential else sorted(unranged):
                free = self.local(name if len(name) == 1 else f"\\{name}", formula, statement.start, statement.end)
                conditions.append(
                    replace(free, fact=Fact(free.fact.latex if free.fact else name, "property", word="signed"))
                )
            for site in chain:
                site.arrow = statement.joint if statement.joint in ("iff", "implies") and previous else ""
                site.own = conditions + (previous if site.arrow else [])
                site.announced &= not site.arrow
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

    def shadow(self, names: frozenset[str], formula: Formula) -> None:
        """A statement's own quantifier hides what was supposed of its variables."""
        scope = Scope("statement", self.scopes.current, self.position + 1)
        self.found.records.append(Record(None, _use(formula, 0, 1), names, self.position, scope, introduces=names))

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
        site.log_base = self.log_base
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
        if setting.particular and setting.mood == "supposed":
            return False
        if setting.mood in ("condition", "quantifier") or (shape and shape.pins and setting.mood != "defined"):
            return False
        if shape is None:
            return statement.links[0].relation == "==" and setting.mood == "defined" and "defin" in setting.before
        stated = environment is not None and environment.kind in ("definition", "algorithm")
        if (
            setting.mood == "mentioned"
        ):  # Even a goal may bring in a function, as in "we show that h(x) = x^2 is convex".
            return setting.is_described and shape.topic.endswith(",")
        new = not bases([shape.defined], self.seen)
        return bool(shape.defined) and (setting.mood == "defined" or stated or new)

    def statement(
        self, statement: Statement, formula: Formula, setting: _Setting, chain: Sequence[Site]
    ) -> list[Record]:
        """Note the facts that a statement gives."""
        shape = self.formulas.shape(statement, self.number)
        defines = self.defines(statement, shape, setting)
        if setting.mood == "mentioned" and statement.links[0].relation not in DEFINING and not defines:
            return []
        environment = self.scopes.environment
        in_theorem = environment is not None and environment.kind == "theorem"
        if in_theorem and setting.mood == "defined" and not defines and not cues.supposes(setting.before):
            setting = replace(setting, mood="stated")  # As in "it returns a point with".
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
            latex = re.sub(r" \\in (?=\\operatorname\{arg)", " = ", latex)  # Any of the minimisers will do.
            defining = link.relation in DEFINING if first == last and last else defines and not count
            kind: FactKind = "definition" if defining else "hypothesis" if supposed and not defines else "line"
            own = self.formulas.shape_of_latex(latex, self.number) if defining else shape if not count else None
            own = own or Shape()
            relevant = tuple(
                each for each in conditions if symbols(each) & symbols(latex) or not bases(general, symbols(each))
            )
            fact = Fact(
                latex,
                kind,
                relevant,
                tuple(name for name in general if bases([name], symbols(latex))),
                likely=setting.likely and kind == "line",
                particular=(setting.particular or statement.existential) and not defining,
            )
            use = _use(formula, statement.links[first].left.start, link.right.end, link.start)
            # Any side of a defining chain is a formula for what it defines, and so is an identity for a function.
            is_formula = not first and bool(shape and shape.parameters) and _is_identity(statement.links[: last + 1])
            is_formula &= defines or (not supposed and not environment and bool(chain) and is_distinctive(latex))
            lasts = (defining or is_formula) and setting.mood != "condition" and bool(symbols(link.right.latex))
            life = self.scopes.for_definition(is_distinctive(latex)) if lasts else scope
            record = Record(fact, use, symbols(latex), since, life, self.position, tuple(chain[first : last + 1]))
            record.topic, record.subjects = (own.topic if kind != "line" else ""), own.subjects
            record.on_request = requested and not (defining or is_formula)
            record.parameters = frozenset(bases(shape.parameters, record.names)) if shape and not first else frozenset()
            record.sides = (statement.links[first].left.latex, link.right.latex)
            record.midway = first > 0 or last < len(statement.links) - 1
            record.is_condition = lifetime in ("condition", "quantifier")
            records.append(self.note(record))
            self.latest += [record] if kind == "line" else []
        return records

    def scope_of(self, mood: Mood, setting: _Setting) -> Scope:
        scopes = self.scopes
        if mood == "stated":
            return scopes.current
        if mood == "condition" or (mood == "quantifier" and not cues.is_universal(setting.before)):
            return scopes.current if scopes.current.kind == "if" or self.in_statement() else scopes.open("if")
        if (
            re.search(r"\b(?:suppos|assum|case)", setting.before)
            and (scopes.current.within("proof") or re.match(r"\W*(?:first|now|next),? ", setting.before))
            and not self.in_statement()
            and scopes.current.kind != "if"
        ):
            return scopes.open("case")
        return scopes.for_hypothesis(setting.lasting)

    def note(self, record: Record) -> Record:
        self.found.records.append(record)
        if environment := self.scopes.environment:
            environment.records.append(record)
        return record


def _is_identity(links: Sequence[Link]) -> bool:
    return all(link.relation in ("==", *DEFINING) for link in links)


def _is_restricted(statement: Statement, split: documents.Display, display: Display) -> bool:
    """Whether the display says it only under words that no formula renders, or as one half of an implication."""
    rows = {link.row for link in statement.links}
    remarks = [remark.text for remark in split.remarks if remark.row in rows]
    tags = [text_of(tag.items) for tag in display.tags if tag.row[0] < statement.end and statement.start < tag.row[1]]
    row = re.split(r"\\\\", display.formula.latex[statement.end :])[0]
    beside = " ".join(re.findall(r"\\text\s*\{([^{}]*)", row))
    rendered = statement.conditions and not re.search("unless|large|even|odd", beside)
    is_last = all(each.joint == "beside" for each in split.statements if 0 <= each.start - statement.end < len(row))
    words = (*([beside] if is_last and not rendered else []), *remarks, *tags)
    arrows = [each.joint in ("iff", "implies", "impliedby") for each in split.statements]
    implication = arrows == [False, True] and len({link.row for link in split.links}) == 1
    constraint = re.search(r"s\.t|subject to", statement.words) is not None and not split.statements[0].links
    return implication or constraint or any(map(cues.restricts, words))


def _use(formula: Formula, start: int, end: int, at: int | None = None) -> Use:
    place = formula.place(start if at is None else at)
    return Use(place.file, place.line, formula.source(start, end))
