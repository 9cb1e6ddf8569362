"""Putting equals for equals throughout a term. Proofs trust this module."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from exactwidth.review.arguing.matching import same
from proofs_check.kernel.terms import Bind, Term, children, map_children


@dataclass(frozen=True)
class Rewriting:
    """`old` equals `new`, for all values of their variables but the `fixed` ones. `equation` says so as a statement."""

    old: Term
    new: Term
    fixed: frozenset[str]
    equation: Term = field(compare=False)
    #: The side conditions under which it holds.
    needs: tuple[Term, ...] = field(default=(), compare=False)


class Unfolding:
    """Applies the rules from the outside in, and again to what they bring, but no rule within its own result.

    A part that does not change stays the same object, and is looked at once however many terms share it.
    """

    def __init__(self, rules: Sequence[Rewriting]) -> None:
        self.rules = rules
        self._done: dict[tuple[int, frozenset[int]], tuple[Term, Term]] = {}

    def __call__(self, term: Term, barred: frozenset[int] = frozenset()) -> Term:
        if len(barred) == len(self.rules):
            return term
        if (done := self._done.get((id(term), barred))) is None:
            done = self._done[id(term), barred] = term, self._replaced(term, barred) or self._within(term, barred)
        return done[1]

    def _replaced(self, term: Term, barred: frozenset[int]) -> Term | None:
        for position, rule in enumerate(self.rules):
            if type(rule.old) is type(term) and position not in barred and same(rule.old, term):
                return self(rule.new, barred | {position})
        return None

    def _within(self, term: Term, barred: frozenset[int]) -> Term:
        inner = barred
        if isinstance(term, Bind):  # It gives the name another meaning.
            inner = barred | {position for position, rule in enumerate(self.rules) if term.variable in rule.fixed}
        parts = [self(part, inner if position else barred) for position, part in enumerate(children(term))]
        if all(new is old for new, old in zip(parts, children(term), strict=True)):
            return term
        changed = map_children(term, lambda _: parts.pop(0))
        return self._replaced(changed, barred) or changed
