"""What the walk through a manuscript notes down: scopes, facts with their lifetimes, and links."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

from exactwidth.manuscripts.document import Display
from exactwidth.review.results import Status, Use
from exactwidth.review.tasks import Fact
from proofs_check.api.text import Link


@dataclass(eq=False)
class Scope:
    """A stretch of the text, which ends at the position `end`. A proof has the `theorem` that it proves."""

    kind: str
    parent: Scope | None
    end: int = sys.maxsize
    theorem: Scope | None = None
    records: list[Record] = field(default_factory=list)
    #: The labels that it refers to, and for a theorem those that its proofs do.
    cites: set[str] = field(default_factory=set)
    #: Whether it is a conjecture.
    doubted: bool = False
    #: Whether it is a proof that speaks of a contradiction.
    indirect: bool = False

    def outwards(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent

    def within(self, *kinds: str) -> Scope | None:
        return next((scope for scope in self.outwards() if scope.kind in kinds), None)


@dataclass(eq=False)
class Record:
    """A fact that is in force from the position `since` until its `scope` ends. With no `fact`, it introduces names.

    It hides older records with the same `topic`. If it `introduces` a name, it also hides those that define or confine
    that name. `links` are the links of which it is made, and `chain` the position of the statement that has them.
    """

    fact: Fact | None
    use: Use
    names: frozenset[str]
    since: int
    scope: Scope
    chain: int = -1
    links: tuple[Site, ...] = ()
    topic: str = ""
    subjects: frozenset[str] = frozenset()
    introduces: frozenset[str] = frozenset()
    #: A theorem's conclusion, or a statement in a definition, is used only where it is cited.
    on_request: bool = False
    #: The arguments, if it is a formula for a function.
    parameters: frozenset[str] = frozenset()
    sides: tuple[str, ...] = ()
    #: Whether it stops short of the end of its chain, or starts after the beginning.
    midway: bool = False
    is_condition: bool = False
    #: Whether it introduces one thing, as "let f be the loss" does.
    is_definite: bool = False
    #: Of a fact, that it says what kind of thing its subject is. Of a bare "fix p", that it keeps such facts.
    lasting: bool = False
    #: The same fact once its "if" has ended, with that as its condition.
    afterwards: Record | None = None

    @property
    def confines(self) -> bool:
        """Whether it only gives the range of a name."""
        return bool(self.subjects) and not self.topic.startswith("= ") and not self.equates

    @property
    def equates(self) -> bool:
        return (
            self.fact is not None
            and len(self.sides) == 2
            and self.fact.latex.removeprefix(self.sides[0]).startswith((" = ", " := "))
        )


@dataclass(eq=False)
class Site:
    """A link in its place. `role` is None for a step of the argument, and otherwise the status that it has."""

    display: Display
    number: int
    link: Link
    position: int
    scope: Scope
    role: Status | None = None
    reason: str | None = None
    reading: str | None = None
    announced: bool = False
    explained: bool = False
    #: The prose, remarks and tags that may give its reason.
    words: str = ""
    cites: set[str] = field(default_factory=set)
    #: Facts for this link alone: its conditions, the statement from which it follows, and what markers give.
    own: list[Record] = field(default_factory=list)
    arrow: str = ""
    oddity: str = ""
    before: Link | None = None
    after: Link | None = None
    #: The number of its sentence, which says what evidence of sorts is near.
    sentence: int = 0
    log_base: str | None = None


@dataclass
class Outline:
    sites: list[Site] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    labelled: dict[str, list[Record]] = field(default_factory=dict)
    scopes: dict[str, Scope] = field(default_factory=dict)
