"""The fact that would settle an open link: a range for one variable, or a relation between the parts that differ."""

from __future__ import annotations

from collections.abc import Iterator

from exactwidth.review.arguing.grounds import Ground
from exactwidth.review.arguing.matching import atoms, names, same
from exactwidth.review.arguing.proving import Reasoner
from proofs_check.api.terms import ONE, ZERO, compare, op, summands
from proofs_check.kernel.terms import Bind, Compare, Op, Term, Var, children

_MOST_VARIABLES = 3


def missing_fact(reasoner: Reasoner) -> Term | None:
    """A statement other than the link, with which the link holds in all the samples."""
    link = reasoner.goal
    if not isinstance(link, Compare) or not reasoner.whole.tally.failing:
        return None
    known = tuple(ground for ground in reasoner.whole.grounds if ground.kind != "line")
    for candidate in _candidates(link, reasoner.whole.tally.holding > 0):
        if reasoner.trial((Ground(candidate, "range"), *known)).tally.holds:
            return candidate
    return None


def _candidates(link: Compare, holds_somewhere: bool) -> Iterator[Term]:
    relation = link.relations[0]
    if holds_somewhere and relation != "==":
        variables = dict.fromkeys(atom for atom, _ in atoms(link) if isinstance(atom, Var))
        yield from (compare(x, way, ONE) for x in list(variables)[:_MOST_VARIABLES] for way in ("<=", ">="))
    left, right = _differing(*link.sides)
    if (left, right) != link.sides and names(left, right):
        yield from (compare(left, way, right) for way in (("==",) if relation == "==" else ("<=", ">=")))


def _differing(left: Term, right: Term) -> tuple[Term, Term]:
    """The smallest parts outside which the two terms are alike."""
    ours, theirs = summands(left), summands(right)
    if shared := [term for term in ours if term in theirs]:
        for term in shared:
            if term in theirs:
                ours.remove(term)
                theirs.remove(term)
        return _differing(_sum(ours), _sum(theirs))
    alike = (
        isinstance(left, Op) and isinstance(right, Op) and left.name == right.name and len(left.args) == len(right.args)
    )
    pairs = [pair for pair in zip(children(left), children(right), strict=False) if not same(*pair)]
    return _differing(*pairs[0]) if alike and len(pairs) == 1 and not isinstance(left, Bind) else (left, right)


def _sum(terms: list[tuple[int, Term]]) -> Term:
    total: Term = ZERO
    for sign, term in terms:
        total = op("+" if sign > 0 else "-", total, term)
    return total
