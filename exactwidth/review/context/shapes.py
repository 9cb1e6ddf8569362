"""What the form of a statement says of its purpose: what it could define, and which names it is about."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from exactwidth.review.arguing.forms import is_range
from exactwidth.review.arguing.matching import Atom, is_use_of, names, shifted
from proofs_check.api.terms import conjuncts
from proofs_check.api.text import documents
from proofs_check.kernel.terms import Call, Compare, Entry, Op, Term, Var, children

_PLAIN_LETTER = re.compile(
    r"\s*(?:[a-zA-Z]|\\(?!hat|bar|tilde|wide|over|math|text|operator|bold|ell)[a-zA-Z]+)\s*(?:[_(=:^']|$)"
)


@dataclass(frozen=True)
class Shape:
    """`defined` is the name that it would define as an equation. Statements with one `topic` replace each other.

    `subjects` are the names whose range it gives, and `ranged` those over which a "for all" before it would run.
    """

    defined: str = ""
    topic: str = ""
    subjects: frozenset[str] = frozenset()
    ranged: frozenset[str] = frozenset()
    #: Whether it gives a variable the value of a number.
    pins: bool = False
    parameters: frozenset[str] = frozenset()

    def to_json(self) -> list[Any]:
        return [sorted(value) if isinstance(value, frozenset) else value for value in vars(self).values()]

    @classmethod
    def from_json(cls, values: list[Any]) -> Shape:
        fields: list[Any] = [frozenset(value) if isinstance(value, list) else value for value in values]
        return cls(*fields)


def shape_of(statement: Term) -> Shape:
    parts = conjuncts(statement)
    ranged = frozenset(name for part in parts for name in _ranged(part))
    if isinstance(statement, Compare) and statement.relations[0] == "==":
        head = statement.sides[0]
        if isinstance(head, Atom):
            body = names(*statement.sides[1:])
            arguments = [base.name for base, _ in map(shifted, children(head)) if isinstance(base, Var)]
            parameters = frozenset(
                name
                for name in arguments
                if any(name == each or is_use_of(each, name) for each in body) or (len(name) == 1 and name.islower())
            )
            pins = isinstance(head, Var) and not body
            return Shape(head.name, f"= {_outline(head, parameters)}", frozenset([head.name]), ranged, pins, parameters)
    links = [link for part in parts for link in (part.links() if isinstance(part, Compare) else [part])]
    subjects = frozenset(name for link in links if is_range(link) for name in _ranged(link))
    sides = sorted(map(repr, statement.sides)) if isinstance(statement, Compare) else [repr(statement)]
    return Shape("", " ".join(sides), subjects, ranged)


def _outline(head: Atom, parameters: frozenset[str]) -> str:
    """The same for `f(x)` and `f(y)`, and for `x[t+1]` and `x[s]`, but not for `x[1]` or for another label."""
    arguments = map(shifted, children(head))
    return head.name + "".join(
        "," if isinstance(base, Var) and base.name in parameters else f"{base}{offset}," for base, offset in arguments
    )


def _ranged(statement: Term) -> list[str]:
    if isinstance(statement, Op) and statement.name in ("in", "subset", "distributed"):
        candidates = statement.args[:1]
    elif isinstance(statement, Compare):
        candidates = statement.sides[1:-1] or tuple(side for side in statement.sides if names(side))[:1]
    else:
        candidates = ()
    return [each.name for each in candidates if isinstance(each, Var | Entry | Call)]


@lru_cache(maxsize=20_000)
def symbols(latex: str) -> frozenset[str]:
    """The letters of a formula, and the operators that its author named."""
    return documents.names(latex) | set(re.findall(r"\\operatorname\*?\s*\{([A-Za-z]+)\}", latex))


def is_distinctive(latex: str) -> bool:
    """Whether the name that a formula begins with is more than a plain letter."""
    return not _PLAIN_LETTER.match(latex) or bool(re.match(r"\s*(?:[A-Z]|\\[A-Z]\w+)\s*[_(]", latex))
