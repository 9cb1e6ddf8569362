"""A task as terms: its link and its facts are read together, so that a name has one sort in all of them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from exactwidth.review.arguing.dependence import with_dependence
from exactwidth.review.arguing.grounds import Property, about
from exactwidth.review.arguing.known import Known
from exactwidth.review.arguing.matching import bases, is_use_of, names
from exactwidth.review.arguing.standard import (
    of_conditional_laws,
    of_divergences,
    of_identical_laws,
    of_monotone_sequences,
)
from exactwidth.review.symbols import AVERAGES
from exactwidth.review.tasks import Task
from proofs_check.api.searches import Witness
from proofs_check.api.terms import all_of
from proofs_check.api.text import documents, respelt
from proofs_check.errors import InputError
from proofs_check.kernel.terms import Call, Claim, Compare, Op, Term, children, subterms
from proofs_check.notation import reading, to_latex, to_plain

_DRAWS = re.compile(r"(?:\{[EP]\}|\\Pr|\{Var\})\s*_")
_MOST_DRAWN = 5
#: The last reading has only the first facts, the lines with no further name, and the ranges, which are short.
_FIRST, _SHORT = 2, 40
#: A formula that only gives a sort, such as `x \in \mathbb{R}^d`, becomes no hypothesis.
_SPACE = re.compile(r"\\in\s*\\math(?:bb|bf)\s*\{[RZ]\}(?:\s*\^.*)?$|:.*\\(?:to|rightarrow)\b")
_MEMBERSHIP = re.compile(r"[^=<>]+\\(?:in|sim)\b")


@dataclass(frozen=True)
class Problem:
    """`sorts.given` is what the reading supposes. Each neighbour has the side that it shares with the goal."""

    task: Task
    chosen: tuple[int, ...]
    goal: Term
    sorts: Claim
    facts: tuple[Known, ...]
    neighbours: tuple[tuple[Compare, int], ...]
    reading: str
    has_unread_fact: bool

    @property
    def is_misread(self) -> bool:
        """Whether it compares two things that are no numbers, which shows that some name has the wrong sort."""
        return all(isinstance(side, Call) and side.name.startswith("as_number") for side in children(self.goal))

    def has(self, kind: str) -> bool:
        """Whether a name of the goal has this property."""
        said = [fact.statement for fact in self.facts if isinstance(fact.statement, Property)]
        return any(each.kind == kind and names(self.goal).intersection(each.names) for each in said)

    def show(self, term: Term) -> str:
        return to_latex(term, dict(self.sorts.spellings))

    def condition(self, term: Term) -> str:
        exists = isinstance(term, Compare) and term.sides[0] == term.sides[1]
        return rf"{self.show(children(term)[0])} \text{{ exists}}" if exists else self.show(term)

    def witness(self, found: Witness) -> dict[str, str]:
        """With the author's LaTeX for the names."""
        written = {self.show(name): to_plain(value) for name, value in found.point.items()}
        spellings = dict(self.sorts.spellings)
        return written | {respelt(key, spellings, latex=True): value for key, value in found.model.items()}

    def notes(self, uses: Iterable[int]) -> documents.Reading:
        """The reading of the link with these facts alone, for what it assumes and guesses."""
        facts = [self.task.facts[used] for used in uses]
        texts = [text for fact in facts if fact.kind != "property" for text in (fact.latex, *fact.conditions)]
        return documents.read_link(self.task.link, texts, self.task.context, self.task.log_base)

    def reread(self, latex: str) -> Term | None:
        try:
            return _read(self.task, latex, self.chosen)[0].claim.conclusion
        except InputError:
            return None


def readings(task: Task) -> Iterator[Problem]:
    """The task read with ever other facts, since any fact may change what the link's names are taken to be.

    An expectation with a subscript says what the names beside it depend on, so such facts come second. At last nearly
    all are left out, if the link alone reads otherwise.
    """
    drawn = [k for k, fact in enumerate(task.facts) if _DRAWS.search(" ".join((fact.latex, *fact.conditions)))]
    plain = tuple(k for k in range(len(task.facts)) if k not in drawn)
    yield (first := read_task(task, plain))
    if drawn:
        yield read_task(task, tuple(sorted((*plain, *drawn[:_MOST_DRAWN]))))
    own = documents.names(task.link)
    close = [
        k for k in plain if k < _FIRST or (task.facts[k].kind == "line" and documents.names(task.facts[k].latex) <= own)
    ]
    short = tuple(
        k for k in plain if k in close or (task.facts[k].kind != "definition" and len(task.facts[k].latex) < _SHORT)
    )
    if (
        short != plain
        and first.notes(()).claim.conclusion != first.goal
        and (last := read_task(task, short)).reading != first.reading
    ):
        yield last


def _read(task: Task, link: str, chosen: tuple[int, ...]) -> tuple[documents.Reading, dict[str, tuple[Term, ...]]]:
    stated = [
        text
        for fact in (task.facts[k] for k in chosen)
        if fact.kind != "property"
        for text in (fact.latex, *fact.conditions)
    ]
    texts = list(dict.fromkeys((*filter(None, (task.before, task.after)), *stated)))
    read = documents.read_link(link, tuple(texts), task.context, task.log_base)
    return read, dict(zip(texts, read.facts, strict=True))


def _named(latex: str, claim: Claim) -> tuple[str, ...]:
    """The claim's names for the letters in a list such as `X_1, Y`. One with a prime or a star is left out."""
    letters = (
        set[str]() if re.search(r"['*]|\\star", latex) else documents.names(re.sub(r"_(\{[^{}]*\}|\w)", "", latex))
    )
    present = sorted(names(claim.conclusion, *claim.given))
    derived = [name for name in present if any(is_use_of(name, letter) for letter in letters)]
    return tuple(derived or [name for name in present if name in letters])


def read_task(task: Task, chosen: tuple[int, ...]) -> Problem:
    read, terms = _read(task, task.link, chosen)
    goal, stated = read.claim.conclusion, {term for each in terms.values() for term in each}
    sorts = replace(read.claim, given=tuple(each for each in read.claim.given if each not in stated))
    averages = any(isinstance(part, Op) and part.name in AVERAGES for part in subterms(goal))
    facts, unread = list[Known](), False

    defined = [term for k in chosen if task.facts[k].kind == "definition" for term in terms[task.facts[k].latex]]

    def is_read(condition: str) -> bool:
        return bool(terms[condition] or _SPACE.search(condition) or _MEMBERSHIP.match(condition))

    for source, fact in ((k, task.facts[k]) for k in chosen):
        if fact.kind == "property":
            said = Known(source, Property(fact.word, _named(fact.latex, read.claim)))
            facts += of_identical_laws((goal, *defined), said, sorts) if fact.word == "identical" else [said]
            facts += of_monotone_sequences(said, read.claim)
        elif not terms[fact.latex] and _SPACE.search(fact.latex):
            if fact.latex.endswith(("{R}", "{Z}")):
                real = _named(re.split(r"\\in\b|:", fact.latex)[0], read.claim)
                facts.append(Known(source, Property("signed", real)))
        elif not terms[fact.latex] or not (fact.kind == "lemma" or all(map(is_read, fact.conditions))):
            unread |= fact.cited or len(documents.names(fact.latex) & names(goal)) > 1
        elif not (fact.likely and averages):  # What holds on an event is no fact under an expectation.
            guards = tuple(term for each in fact.conditions for term in terms[each])
            statement, kind = all_of(terms[fact.latex]), fact.kind
            facts.append(
                Known(
                    source,
                    statement,
                    frozenset(fact.general),
                    guards,
                    defines=kind == "definition",
                    cited=fact.cited,
                    lemma=kind == "lemma",
                    particular=fact.particular,
                    granted=tuple(each for each in fact.conditions if not terms[each] and not _SPACE.search(each)),
                    standing=fact.standing,
                    described=tuple(name for name in fact.general if bases([name], fact.described)),
                    derived=kind in ("line", "lemma"),
                    adjustable=kind in ("line", "lemma") and "choice" in task.invoked,
                )
            )
    facts += of_divergences(read.claim, task.invoked) if task.log_base is None else ()
    facts += of_conditional_laws(goal, sorts)
    shown = reading(about(goal, (), sorts), "unicode")
    goal, facts, sorts = with_dependence(goal, facts, sorts)
    neighbours = tuple(
        (link, side)
        for side, text in enumerate((task.before, task.after))
        for link in terms.get(text or "", ())
        if isinstance(link, Compare) and len(link.sides) == 2
    )
    return Problem(task, chosen, goal, sorts, tuple(facts), neighbours, shown, unread)
