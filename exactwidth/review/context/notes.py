"""Noting down the facts that a formula or a phrase gives, each with its lifetime."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from exactwidth.manuscripts.document import Formula
from exactwidth.review.arguing.matching import bases
from exactwidth.review.context.chains import DEFINING, consequences
from exactwidth.review.context.formulas import Formulas
from exactwidth.review.context.records import Outline, Record, Scope, Site
from exactwidth.review.context.scopes import STANDING, STATEMENTS, Scopes
from exactwidth.review.context.shapes import Shape, is_distinctive, symbols
from exactwidth.review.context.wording import cues
from exactwidth.review.context.wording.cues import Mood
from exactwidth.review.context.wording.laws import Said
from exactwidth.review.results import Use
from exactwidth.review.symbols import POINT_NAMES
from exactwidth.review.tasks import Fact, FactKind
from proofs_check.api.text import Link, Statement, split_display

_INTRODUCES = re.compile(
    r"\b(?:let|fix|consider|for some|exists?|given|denote by|arbitrary|(?:pick|take|choose) any)\b"
    r"(?!.*\b(?:such that|with|satisf\w+|of|on|in|is|be)\b)"
)

#: After these words a bare name is any thing of the kind that it has been.
_ANY = ("fix ", "for every ", "for all ", "for any ")
#: A "for all" over one of these has a range that goes without saying.
COUNTERS = frozenset("ijklmntNT")


@dataclass(frozen=True)
class Setting:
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
    #: Whether "be the" follows it, so that it names one thing and not any.
    is_definite: bool


class Notes:
    """`position` counts sentences and formulas, and `number` is that of the present sentence."""

    def __init__(self, formulas: Formulas) -> None:
        self.formulas, self.found = formulas, Outline()
        self.scopes = Scopes(self.found.scopes)
        self.position = self.number = self.displays = 0
        self.seen: set[str] = set()
        #: The lines of the last sentence.
        self.latest: list[Record] = []
        self.log_base: str | None = None

    def in_statement(self) -> bool:
        return self.scopes.environment is not None and self.scopes.environment.kind in STATEMENTS

    def inline(self, formula: Formula, setting: Setting) -> None:
        statements = [each for each in split_display(formula.latex).statements if each.links]
        if formula.faults or self.scopes.current.within("float", "abstract"):
            return
        if setting.mood == "quantifier" and not statements and cues.is_universal(setting.before):
            self.unconfined(formula, setting)
        if _INTRODUCES.search(setting.before) or setting.mood == "quantifier":
            self.introduce(formula, statements, setting)
        for statement in statements:
            if statement.joint in ("or", "iff") or any(
                other.joint in ("or", "iff", "implies", "impliedby") for other in statements
            ):
                break
            self.statement(statement, formula, setting, [])
        self.seen |= symbols(formula.latex)

    def introduce(self, formula: Formula, statements: Sequence[Statement], setting: Setting) -> None:
        """Note that the formula's subjects start afresh, as in "let $x > 0$", "fix $p, q$" and "let $f : X \\to Y$"."""
        head = re.split(r":(?!=)|\\colon", formula.latex)[0]
        if re.fullmatch(r"[a-zA-Z\\,{}\s]+", head) and (not statements or head != formula.latex):
            fresh = symbols(head)
        elif not setting.is_definite and (family := re.match(r"\s*(\\?[a-zA-Z]+)_\{?[01]\}?\s*,.*dots", formula.latex)):
            fresh = symbols(family[1])
        else:
            shapes = filter(None, (self.formulas.shape(statement, self.number) for statement in statements))
            fresh = frozenset().union(*(shape.subjects for shape in shapes if not shape.defined))
        if fresh:
            use, since = (
                use_of(formula, 0, len(formula.latex)),
                self.position if setting.since is None else setting.since,
            )
            bare = not statements and head == formula.latex and setting.before.endswith(_ANY)
            self.note(
                Record(
                    None,
                    use,
                    fresh,
                    since,
                    self.scopes.current,
                    introduces=fresh,
                    lasting=bare,
                    is_definite=setting.is_definite,
                )
            )

    def unconfined(self, formula: Formula, setting: Setting) -> None:
        """A plain "for all x" gives x the range of all the reals, so no proof may take it to be positive."""
        for name in (each.strip() for each in formula.latex.split(",")):
            if re.fullmatch(r"[a-z]|\\(?:theta|lambda)", name) and name not in COUNTERS:
                self.worded(Said(name, 0, kind="signed"), formula, replace(setting, mood="condition"))

    def is_claimed(self, said: Said, setting: Setting) -> bool:
        """Whether the words are what a theorem concludes, or what a definition asks of a thing."""
        kind = self.scopes.environment.kind if self.scopes.environment else ""
        if said.asserted and kind == "theorem":
            return setting.mood == "stated" or (setting.mood == "defined" and not cues.supposes(setting.before))
        if kind == "theorem":
            return setting.mood == "stated" and ("then" in setting.before or not setting.before.strip())
        return said.asserted and kind == "definition"

    def worded(self, said: Said, formula: Formula, setting: Setting) -> None:
        subject, kind, statement = said.subject, said.kind, said.statement
        if self.is_claimed(said, setting):
            return
        points = tuple(name for name in POINT_NAMES if name in symbols(statement) - symbols(formula.latex))
        fact = Fact(subject, "property", word=kind) if kind else Fact(statement, "hypothesis", said.conditions, points)
        scope = self.scope_of("supposed" if setting.mood in ("defined", "stated") else setting.mood, setting)
        if said.asserted:
            ranges = setting.ranges if setting.mood != "quantifier" else ()
            fact = replace(fact, conditions=ranges, general=(*points, *setting.general), likely=setting.likely)
            standing = scope.kind in STANDING and not cues.singles_out(setting.before)
            fact = replace(fact, particular=setting.particular, standing=standing)
        if kind == "metric" and not self.scopes.current.within("proof", "example"):
            scope = self.scopes.document  # A space keeps its metric.
        elif said.lasting and scope.kind == "section":
            scope = self.scopes.chapter
        use = use_of(formula, 0, len(formula.latex))
        use = replace(use, latex=f"{use.latex} \\text{{ is {kind}}}" if kind else statement)
        since = self.position if setting.since is None else setting.since
        own = symbols(subject) & symbols(formula.latex) or symbols(subject)
        present = own if kind else symbols(" ".join((statement, *said.conditions))) - set(points)
        record = Record(fact, use, present, since, scope, topic=repr(fact), subjects=own, lasting=said.lasting)
        self.note(record)
        self.latest += [record] if said.asserted and setting.mood == "stated" else []

    def defines(self, statement: Statement, shape: Shape | None, setting: Setting) -> bool:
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
        self, statement: Statement, formula: Formula, setting: Setting, chain: Sequence[Site]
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
                standing=kind == "hypothesis" and scope.kind in STANDING and not cues.singles_out(setting.before),
            )
            use = use_of(formula, statement.links[first].left.start, link.right.end, link.start)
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

    def scope_of(self, mood: Mood, setting: Setting) -> Scope:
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


def use_of(formula: Formula, start: int, end: int, at: int | None = None) -> Use:
    place = formula.place(start if at is None else at)
    return Use(place.file, place.line, formula.source(start, end))
