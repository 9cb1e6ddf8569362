"""A recursion as it was written, taken apart: its sequence, its order, its start, and what is known at each index."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from proofs_check.errors import InputError
from proofs_check.expressions.conjunctions import links
from proofs_check.expressions.statements import MIRRORED, as_fraction, changed, compare, fresh, op, variables
from proofs_check.kernel.logic.syntax import Syntax
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Claim,
    Compare,
    Entry,
    Op,
    Term,
    Var,
    children,
    free_sequences,
    free_variables,
    map_children,
    rational,
    substitute,
    subterms,
)

_HIGHEST_ORDER, _LATEST_START = 3, 4


def offset(term: Term, t: str) -> Fraction | None:
    """k, if the term is t + k."""
    match term:
        case Var(name) if name == t:
            return Fraction(0)
        case Op("+" | "-" as name, (left, right)):
            base, step = offset(left, t), as_fraction(right)
            if name == "+" and base is None:
                base, step = offset(right, t), as_fraction(left)
            return None if base is None or step is None else base + (step if name == "+" else -step)
    return None


def plus(t: str, k: Fraction | int) -> Term:
    return op("+", Var(t), k) if k >= 0 else op("-", Var(t), -k)


def at_index(term: Term, t: str, index: Term) -> Term:
    """The term at another index, with (t + 1) - 1 written t and 1 + 1 written 2."""

    def tidy(part: Term) -> Term:
        if (k := offset(part, t)) is not None:
            return plus(t, k)
        part = map_children(part, tidy)
        if isinstance(part, Op) and part.name in ("+", "-"):
            left, right = map(as_fraction, part.args)
            return part if left is None or right is None else rational(left + (right if part.name == "+" else -right))
        return part

    return tidy(substitute(term, {t: index}))


@dataclass(frozen=True)
class Recursion:
    """`name[t + order] relation right` for each t from `start` on, where `right` has only earlier members.

    `member` is what the author wrote for `name[t]`. The hypotheses in `along` hold at each t from `start` on, and
    `fixed` has the others. `delay` is how far the author's index is ahead of this one.
    """

    name: str
    member: Term
    t: str
    order: int
    relation: str
    right: Term
    start: int
    delay: int
    along: tuple[Term, ...]
    fixed: Claim

    def entry(self, index: Term | int) -> Term:
        return Entry(self.name, rational(index) if isinstance(index, int) else index)

    def at(self, term: Term, index: Term | int) -> Term:
        return at_index(term, self.t, rational(index) if isinstance(index, int) else index)

    @property
    def rule(self) -> Term:
        return compare(self.entry(plus(self.t, self.order)), self.relation, self.right)

    def shown(self, term: Term) -> Term:
        """With the author's own quantity in place of the sequence."""
        if isinstance(term, Entry) and term.name == self.name:
            return self.at(self.member, term.index)
        return map_children(term, self.shown)


def take_apart(claim: Claim, t: str) -> Recursion:
    link = claim.conclusion
    if not isinstance(link, Compare) or len(link.relations) != 1 or link.relations == ("!=",):
        raise InputError(f"a recursion is one comparison, such as a[{t}+1] <= a[{t}]/2 + b")
    claim = changed(claim, lambda term: at_index(term, t, Var(t)))
    (one, other), relation = (at_index(side, t, Var(t)) for side in link.sides), link.relations[0]
    for left, right, turned in ((one, other, relation), (other, one, MIRRORED[relation])):
        if found := _with_left_side(claim, t, left, turned[0] + "=", right):
            return found
    raise InputError(f"one side must be a sequence's latest member alone, as in a[{t}+1] <= a[{t}]/2 + b")


def _with_left_side(claim: Claim, t: str, left: Term, relation: str, right: Term) -> Recursion | None:
    indices = [arg for part in subterms(left) if isinstance(part, Entry | Call) for arg in children(part)]
    shifts = [int(k) for index in indices if (k := offset(index, t)) is not None and k.denominator == 1]
    if not shifts:
        return None
    latest, terms = max(shifts), (claim.conclusion, *claim.given)
    member = at_index(left, t, plus(t, -latest))
    match member:
        case Entry(name, index) if index == Var(t):
            pass
        case _:
            name = fresh("a", (*variables(claim), *free_sequences(*terms)))
            claim = replace(claim, random=claim.random + (name,) * Syntax(claim).is_random(member))
    places = [*(plus(t, latest - k) for k in range(_HIGHEST_ORDER + 1)), *map(rational, range(_LATEST_START + 1))]
    members = {at_index(member, t, index): Entry(name, index) for index in places}

    def named(term: Term) -> Term:
        if isinstance(term, Bind) and term.variable != t and term.variable in free_variables(member):
            return term  # What looks like a member in there is another quantity.
        return members[term] if term in members else map_children(term, named)

    right = named(right)
    used = [offset(part.index, t) for part in subterms(right) if isinstance(part, Entry) and part.name == name]
    if not any(k is not None for k in used) or any(k is not None and k >= latest for k in used):
        return None
    earliest = int(min(k for k in used if k is not None))
    given = [named(each) for each in links(*claim.given)]
    stated = [least for each in given if (least := _least_index(each, t)) is not None]
    along = [each for each in given if t in free_variables(each) and _least_index(each, t) is None]
    first = [as_fraction(p.index) for each in given for p in subterms(each) if isinstance(p, Entry) and p.name == name]
    known = [int(k) for k in first if k is not None and k.denominator == 1]
    start = max(stated) + earliest if stated else min(known, default=0)
    fixed = replace(claim, given=tuple(each for each in given if t not in free_variables(each)))
    right, *along = (at_index(term, t, plus(t, -earliest)) for term in (right, *along))
    return Recursion(name, member, t, latest - earliest, relation, right, start, -earliest, tuple(along), fixed)


def _least_index(hypothesis: Term, t: str) -> int | None:
    """k, if the hypothesis is t >= k."""
    if isinstance(hypothesis, Compare):
        (left, right), (relation,) = hypothesis.sides, hypothesis.relations
        for x, bound, sign in ((left, right, relation), (right, left, MIRRORED[relation])):
            if x == Var(t) and sign[0] == ">" and (k := as_fraction(bound)) is not None and k.denominator == 1:
                return int(k) + (sign == ">")
    return None
