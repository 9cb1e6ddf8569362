"""The scopes that are open as the walk goes on, and how long each kind of fact lives."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from exactwidth.manuscripts.document import Begin, Reference, Section, text_of
from exactwidth.review.context.records import Record, Scope

#: What a section with such a title lays down holds for the sections that follow.
_SETTING = re.compile(
    r"(?!.*experiment).*(?:prelim|notation|setting|set-?up|problem|model|assumption|definition|background)",
    re.IGNORECASE,
)
_INTERVAL = re.compile(r"\\[a-z]+ \\in [\[(][^a-zA-Z]+[\])]|\d \\?(?:<|leq?) \\[a-z]+ \\?(?:<|leq?) \d")
#: A name that is introduced so few formulas before its definition is introduced by that.
_LEAD_IN = 3
_ENVIRONMENTS = ("theorem", "definition", "assumption", "proof", "example", "remark", "footnote", "float", "abstract")
STATEMENTS = ("theorem", "definition", "assumption")
#: What is supposed for the whole of one of these is the setting, and no case.
STANDING = ("document", "chapter", "section", "theorem")


class Scopes:
    """`labelled` gains the label of each environment. A "case" is what follows a supposition or an "if"."""

    def __init__(self, labelled: dict[str, Scope]) -> None:
        self.labelled = labelled
        self.document = Scope("document", None)
        self.chapter = Scope("chapter", self.document)
        self.section = self.current = Scope("section", self.chapter)
        self.is_setting = False
        self._begun: list[tuple[str, Scope | None]] = []  # each open environment's kind, and its scope if it has one
        self._unproved: Scope | None = None
        self._results: list[str] = []  # a label of our own for each theorem

    def enter_section(self, section: Section, position: int) -> None:
        if section.level > 2:
            self.leave("case", position)
        if section.level > 2 or self._begun:
            return
        self.close(self.section if section.level == 1 else self.chapter if section.level < 1 else None, position)
        while self.current.kind in ("case", "if"):
            self.close(self.current, position)
        if section.level < 1:
            self.chapter = Scope("chapter", self.document)
        if section.level <= 1:
            self.section = self.current = Scope("section", self.chapter)
        if section.level == 2 and re.search(r"\bcase\b", text_of(section.title).lower()):
            self.open("case")
        self.is_setting = bool(_SETTING.match(text_of(section.title))) or (self.is_setting and section.level > 1)

    def begin(self, begin: Begin, position: int) -> None:
        listed = begin.kind == "item" and not (self.environment and self.environment.kind in STATEMENTS)
        if begin.kind not in _ENVIRONMENTS and not listed:
            self._begun.append((begin.kind, None))
            return
        if begin.kind != "footnote" and not listed:
            self.leave("if", position)
        scope = self.open(begin.kind)
        scope.doubted = "conj" in (begin.heading or begin.name).lower()
        self._begun.append((begin.kind, scope))
        self.labelled.update(dict.fromkeys(begin.labels, scope))
        if begin.kind == "theorem":
            self._unproved = scope
            self._results.append(f"result at {position}")
            self.labelled[self._results[-1]] = scope
        elif begin.kind == "proof":
            keys = [key for item in begin.title if isinstance(item, Reference) for key in item.keys]
            named = [self.labelled[key] for key in keys if key in self.labelled]
            scope.theorem = named[0] if named else None if keys else self._unproved
            scope.cites = scope.theorem.cites if scope.theorem else scope.cites

    def last_result(self) -> tuple[str, ...]:
        """The label of the latest theorem, apart from one that is being stated or proved."""
        own = {scope.theorem or scope for scope in self.current.outwards()}
        return tuple(key for key in self._results[-3:] if self.labelled[key] not in own)[-1:]

    def end(self, position: int) -> None:
        if self._begun and (scope := self._begun.pop()[1]):
            self.close(scope, position)

    def open(self, kind: str) -> Scope:
        self.current = Scope(kind, self.current)
        return self.current

    def close(self, scope: Scope | None, position: int) -> None:
        if scope is None or scope not in self.current.outwards():
            return
        for inner in self.current.outwards():
            inner.end = position
            if inner is scope:
                break
        self.current = scope.parent or self.document

    def leave(self, kind: str, position: int) -> None:
        """End the last open case of this kind, if it is of the present environment."""
        for scope in self.current.outwards():
            if scope.kind == kind:
                self.close(scope, position)
            if scope.kind == kind or scope.kind not in ("case", "if"):
                return

    @property
    def is_in_item(self) -> bool:
        return bool(self._begun) and self._begun[-1][0] == "item"

    @property
    def environment(self) -> Scope | None:
        return self.current.within(*_ENVIRONMENTS)

    def for_hypothesis(self, lasting: bool) -> Scope:
        environment = self.environment
        if environment and environment.kind == "assumption":
            return self.chapter
        if not environment and self.current.kind != "if" and (lasting or self.is_setting):
            return self.chapter
        return self.current

    def for_definition(self, distinctive: bool) -> Scope:
        """A `distinctive` name, unlike a plain letter, is seldom used again for something else."""
        environment = self.environment
        if self.current.kind == "if" and not (environment and environment.kind == "definition"):
            return self.current
        if environment and environment.kind in ("definition", "assumption"):
            return self.document if distinctive else self.chapter
        if environment and environment.kind != "float" and not (environment.kind == "theorem" and distinctive):
            return self.current.within("item", *_ENVIRONMENTS) or environment
        return self.document if distinctive else self.chapter if self.is_setting else self.section


def outliving(records: Sequence[Record]) -> Iterator[Record]:
    """What is derived or defined under an "if" or a "for" still holds afterwards, under that condition."""
    conditions: dict[Scope, list[str]] = {}
    for record in records:
        scope, fact = record.scope, record.fact
        if fact is None or scope.kind != "if" or scope.parent is None:
            continue
        if fact.kind == "hypothesis" or record.is_condition:
            conditions.setdefault(scope, []).append(fact.latex)
        elif fact.kind == "property":
            conditions.setdefault(scope, []).append("")  # A condition that no formula states can never be met.
        elif record.sides and "" not in (met := conditions.get(scope, [""])):
            guarded = replace(fact, conditions=tuple(dict.fromkeys((*fact.conditions, *met))))
            record.afterwards = replace(record, fact=guarded, since=max(scope.end, record.since), scope=scope.parent)
            yield record.afterwards


def prolong_sole_meanings(records: Sequence[Record]) -> None:
    """A function, family or Greek letter that a chapter defines once, and introduces in no other way, stays so."""
    meanings: dict[tuple[str, Scope | None], list[Record]] = {}
    for record in records:
        if record.fact is None or record.fact.kind in ("definition", "property") or record.fact.general:
            for name in record.subjects | record.introduces:
                meanings.setdefault((name, record.scope.within("chapter")), []).append(record)
    for (name, chapter), (*others, record) in meanings.items():
        others = [each for each in others if each.fact or record.since - each.since > _LEAD_IN]
        defines = record.fact is not None and record.fact.kind == "definition"
        defines &= record.topic.endswith(",") or len(name) > 1
        if chapter and defines and not others and record.scope.kind in ("section", "theorem"):
            record.scope = chapter


def prolong_sole_ranges(records: Sequence[Record]) -> None:
    """A Greek letter keeps the interval that the running text gives it, if its chapter gives it no other meaning."""
    said: dict[tuple[str, Scope | None], list[Record]] = {}
    for record in (each for each in records if each.fact):
        for name in record.subjects:
            said.setdefault((name, record.scope.within("chapter")), []).append(record)
    for (_, chapter), (record, *others) in said.items():
        assert record.fact is not None
        agreed = all(each.fact and each.fact.latex == record.fact.latex for each in others)
        if chapter and agreed and record.scope.kind == "section" and _INTERVAL.fullmatch(record.fact.latex):
            record.scope = chapter
