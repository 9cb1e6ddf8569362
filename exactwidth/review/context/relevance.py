"""The facts that are in force at a link and may bear on it, the cited and the nearest first."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from exactwidth.review.arguing.matching import bases
from exactwidth.review.context import unsaid
from exactwidth.review.context.likeness import Pieces, likeness, pieces
from exactwidth.review.context.records import Outline, Record, Scope, Site
from exactwidth.review.context.restating import restated
from exactwidth.review.context.shapes import is_distinctive, symbols
from exactwidth.review.context.wording import laws
from exactwidth.review.tasks import Fact

#: How many facts of each kind a link gets, beside those that it cites.
_MOST = {"line": 10, "definition": 11, "hypothesis": 12, "property": 6}
_ROUNDS = 3
#: The lines whose symbols lead on to further facts.
_LEADING = 3
#: A fact's score is its likeness to the link, up to 1, plus this much that halves every so many formulas and sentences.
_RECENT, _HALF_LIFE = 0.5, 10
_LEAST_SCORE, _MIDWAY_PENALTY = 0.5, 0.15
#: So much of one side in the link makes a line count at any distance.
_QUOTED, _PARAPHRASED = 0.85, 0.6
_MOST_QUOTED = 3
#: Outside a proof, a line further back than this many formulas and sentences counts only if it is cited.
_MEMORY = 45
#: How far back among the records of one name to look, so that a book costs no more for each link than a paper.
_REACH = 150


class Facts:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.by_name: dict[str, list[Record]] = {}
        for record in sorted(outline.records, key=lambda record: record.since):
            for name in record.names:
                self.by_name.setdefault(name, []).append(record)

    def of(self, site: Site) -> list[tuple[Fact, Record]]:
        own = [(replace(record.fact, cited=True), record) for record in site.own if record.fact]
        chosen = [*own, *unsaid.of_reason(site), *self.cited(site)]
        chosen = list({id(record): (fact, record) for fact, record in chosen}.values())
        taken, counts = {record for _, record in chosen}, Counter[str]()
        link, hidden = site.link.formula.latex, _Hiding(self, site)
        wanted, known = set(symbols(link)), pieces(link)
        frontier = wanted.union(*(record.names for _, record in chosen))
        for round_ in range(_ROUNDS):
            wanted |= frontier
            found = {record for name in (frontier if round_ > 1 else wanted) for record in hidden.in_force(name)}
            scored = [(score, each) for each in found - taken if (score := hidden.score(each, wanted, known))]
            frontier = set()
            for _, record in sorted(scored, key=lambda pair: (-pair[0], -pair[1].since, repr(pair[1].fact))):
                fact = record.fact
                assert fact is not None
                kind = "hypothesis" if fact.kind == "line" and record.confines else fact.kind
                if counts[kind] >= _MOST[kind] - 2 * (round_ == 0) or any(fact == other for other, _ in chosen):
                    continue
                counts[kind] += 1
                taken.add(record)
                chosen.append((fact, record))
                if kind == "definition" or (kind != "property" and counts[kind] <= _LEADING and not round_):
                    frontier |= record.names.union(*map(symbols, fact.conditions)) - wanted
                    known |= pieces(fact.latex)
        quoted = {record: fact for name in sorted(symbols(link)) for fact, record in hidden.quoted(name, pieces(link))}
        nearest = sorted(quoted.keys() - taken, key=lambda each: (-likeness(each.sides, pieces(link))[1], -each.since))
        chosen += [(quoted[record], record) for record in nearest[:_MOST_QUOTED]]
        chosen += unsaid.of_notation(site, [link, *(fact.latex for fact, _ in chosen)])
        if not re.search(r"\\lVert|\\nabla", link):
            chosen = [
                (replace(x, latex=laws.for_numbers(x.latex)), record) for x, record in chosen if not _is_gradient_law(x)
            ]
        written_out = [
            (replace(fact, latex=latex, general=_free_in(latex, record), particular=True), record)
            for fact, record in chosen
            if record.parameters and record.equates and not fact.particular
            for latex in restated(record.sides[0], record.sides[1], link)
        ]
        return written_out + chosen

    def cited(self, site: Site) -> Iterator[tuple[Fact, Record]]:
        for key in sorted(site.cites):
            scope = self.outline.scopes.get(key)
            for named in scope.records if scope else self.outline.labelled.get(key, ()):
                record = named.afterwards if named.afterwards and site.position >= named.scope.end else named
                fact, home = record.fact, record.scope.within("theorem", "definition")
                if fact is None or record.chain == site.position:
                    continue
                if home and (home.doubted or self.is_circular(home, site)):
                    continue
                if record.on_request and home:
                    yield _as_lemma(fact, home), record
                elif record.since <= site.position and not (home and fact.kind != "definition"):
                    in_force = site.position < record.scope.end or fact.kind == "definition"
                    if in_force or fact.kind != "hypothesis" or record.scope.kind not in ("case", "if"):
                        yield replace(fact, cited=True, kind=fact.kind if in_force else "lemma"), record

    def is_circular(self, theorem: Scope, site: Site) -> bool:
        """Whether the theorem is the one that the link helps to state or prove, or rests on that by what it cites."""
        own = {scope.theorem or scope for scope in site.scope.outwards()}
        pending, seen = [theorem], set[Scope]()
        while pending:
            if (scope := pending.pop()) in own:
                return True
            seen.add(scope)
            cited = [self.outline.scopes.get(key) for key in scope.cites]
            cited += [
                record.scope.within("theorem") for key in scope.cites for record in self.outline.labelled.get(key, ())
            ]
            pending += [each for each in cited if each and each not in seen]
        proving = any(scope.kind == "proof" and scope.theorem for scope in site.scope.outwards())
        return theorem.end > site.position and not proving


@dataclass
class _Meaning:
    """The records of a name that nothing hides, its earlier definitions, and since when it means what it does."""

    kept: list[Record] = field(default_factory=list)
    replaced: list[Record] = field(default_factory=list)
    since: int = 0


class _Hiding:
    """Which records a link can see. A proof that comes later also sees what its theorem saw."""

    def __init__(self, facts: Facts, site: Site) -> None:
        self.facts, self.site = facts, site
        proofs = [scope for scope in site.scope.outwards() if scope.theorem and scope.theorem.end <= site.position]
        self.moments = [site.position, *(scope.theorem.end - 1 for scope in proofs if scope.theorem)]
        self.unit = {*site.scope.outwards(), *(scope.theorem for scope in proofs)}
        self._known: dict[str, _Meaning] = {}
        self.in_force = cache(lambda name: list(self._in_force(name)))

    def _in_force(self, name: str) -> Iterator[Record]:
        for record in self._of(name).kept:
            free = record.names - record.parameters - set(record.fact.general if record.fact else ())
            unchanged = all(record.since >= self._of(other).since for other in free)
            if unchanged and all(record in self._of(each).kept for each in record.subjects & record.names):
                yield record

    def quoted(self, name: str, known: Pieces) -> Iterator[tuple[Fact, Record]]:
        """What is not in force, but so like the link that it must be meant: an earlier theorem or definition."""
        records = self.facts.by_name.get(name, [])
        stop = bisect_right(records, self.site.position, key=lambda record: record.since)
        stated = [each for each in records[max(0, stop - _REACH) : stop] if each.on_request]
        for record in (*self._of(name).replaced, *reversed(stated)):
            best, mean = likeness(record.sides, known)
            if record.fact is None or best < _QUOTED or mean < _PARAPHRASED:
                continue
            home = record.scope.within("theorem")
            if not record.on_request:
                yield replace(record.fact, kind="line"), record
            elif (
                home and home.end < self.site.position and not (home.doubted or self.facts.is_circular(home, self.site))
            ):
                yield replace(_as_lemma(record.fact, home), kind="line", cited=False), record

    def _of(self, name: str) -> _Meaning:
        if name in self._known:
            return self._known[name]
        meaning = self._known[name] = _Meaning()
        topics: dict[str, Record] = {}
        introduced: Record | None = None
        for record in self._visible(self.facts.by_name.get(name, [])):
            if record.fact is None:
                introduced = record
                continue
            about, defines = name in record.subjects, record.fact.kind == "definition"
            if (newer := topics.setdefault(record.topic, record)) is not record and record.topic:
                if about and defines and newer.fact and newer.fact.latex != record.fact.latex:
                    if is_distinctive(record.fact.latex):  # It is seldom a new meaning, and often a special case.
                        meaning.replaced.append(record)
                    else:
                        meaning.since = meaning.since or newer.since
            elif introduced and about and record.since < introduced.since and not self._outlasts(record, introduced):
                meaning.since = meaning.since or (introduced.since if defines else 0)
            else:
                meaning.kept.append(record)
        return meaning

    def score(self, record: Record, wanted: set[str], known: Pieces) -> float:
        """How likely the link is to use the record, or 0 if it does not bear on the wanted names."""
        fact, age = record.fact, self.site.position - record.since
        assert fact is not None
        best, mean = likeness(record.sides or (fact.latex,), known)
        score = (best + mean) / 2 + _RECENT * 0.5 ** (age / _HALF_LIFE) - _MIDWAY_PENALTY * record.midway
        if fact.kind != "line":
            return max(score, 0.01) if _bears(record, wanted) or (mean > _QUOTED and not record.confines) else 0
        if age > _MEMORY and not self.is_local(record) and best < _QUOTED:
            return 0
        return max(score, 0.01) if (_bears(record, wanted) if record.confines else score >= _LEAST_SCORE) else 0

    def is_local(self, record: Record) -> bool:
        return record.scope.within("theorem", "proof") in self.unit - {None}

    def _outlasts(self, record: Record, introduced: Record) -> bool:
        """A proof's "fix x" does not take back what its theorem supposes of x, nor what kind of thing x is."""
        supposed = self.is_local(record) and not (record.fact and record.fact.kind == "definition")
        return supposed or (record.lasting and introduced.lasting)

    def _visible(self, records: list[Record]) -> list[Record]:
        found: dict[int, Record] = {}
        for moment in self.moments:
            stop = bisect_right(records, moment, key=lambda record: record.since)
            for record in reversed(records[max(0, stop - _REACH) : stop]):
                if moment < record.scope.end and not record.on_request and record.chain != self.site.position:
                    found[id(record)] = record
        return sorted(found.values(), key=lambda record: -record.since)


def _is_gradient_law(fact: Fact) -> bool:
    return fact.latex.startswith(r"\|\nabla") and "xi" in fact.general


def _free_in(written_out: str, formula: Record) -> tuple[str, ...]:
    """The names for all of whose values it holds: those that its arguments brought, and a definition's parameters."""
    assert formula.fact is not None
    fixed = formula.names - (formula.parameters if formula.fact.kind == "definition" else frozenset())
    return tuple(sorted(symbols(written_out) - fixed))


def _bears(record: Record, wanted: set[str]) -> bool:
    assert record.fact is not None
    about = bool(bases(record.subjects, record.names & wanted))
    if record.subjects and (record.fact.kind != "definition" or about):
        return about
    free = record.names - set(record.fact.general) - record.parameters
    return 2 * len(free & wanted) >= len(free) + (record.fact.kind == "definition")


def _as_lemma(fact: Fact, theorem: Scope) -> Fact:
    """A conclusion holds for all that its statement introduces, under all that its statement supposes or defines."""
    supposed = [record for record in theorem.records if not record.on_request]
    introduced = {name for record in supposed for name in record.introduces}
    hypotheses = [
        each.fact.latex for each in supposed if each.fact and each.fact.kind != "property" and not each.fact.general
    ]
    general = tuple(sorted({*fact.general, *introduced}))
    described = {name for each in supposed if each.is_definite for name in each.introduces}
    described.update(*(each.subjects for each in supposed if each.fact and each.fact.latex not in hypotheses))
    return replace(
        fact,
        kind="lemma",
        cited=True,
        general=general,
        described=tuple(sorted(described)),
        conditions=tuple(dict.fromkeys((*fact.conditions, *hypotheses))),
    )
