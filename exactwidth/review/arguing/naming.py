"""A claim with names in place of the large parts that its sides and its facts share. Proofs trust this module.

A step seldom looks inside what it carries along, and the prover is far quicker without it. The named claim implies
the first wherever those parts have values, which is a side condition of every link.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from exactwidth.review.arguing.forms import head_of
from exactwidth.review.arguing.grounds import about
from exactwidth.review.arguing.matching import Binders, names, occurrences, same, throughout
from exactwidth.review.arguing.side_conditions import is_whole, whole_variables
from exactwidth.review.sampling.fitting import Samples
from exactwidth.review.symbols import ORDERS
from proofs_check.api.terms import ZERO, SortError, all_of, assuming, compare, member_sort, size, sort_of
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Op, Term, Var, children, map_children, subterms

#: Under these binders the way in which a part varies matters, and an unknown function would hide it.
_ANALYTIC = ("derivative", "limit", "integral")
#: What has one of these is no ordinary number, or is one only for large values of something.
_UNNAMEABLE = ("infinity", "lesssim", *ORDERS)
_RING = ("+", "-", "*", "neg")
ORDER = "order"
_SMALLEST, _MOST_TRIES = 4, 6


@dataclass(frozen=True)
class Part:
    """A number in a claim. `binders` are those around it whose variables it has."""

    term: Term
    binders: Binders

    def signed(self, relation: str, claim: Claim) -> Term:
        return throughout(compare(self.term, relation, ZERO), self.binders, claim)


@dataclass(frozen=True)
class Named:
    """`claim` implies the first claim, once that one's hypotheses are shown to imply the `signs` of the parts."""

    claim: Claim
    signs: tuple[Term, ...] = ()


def named(claim: Claim, side_conditions: Collection[Term], samples: Samples) -> Named:
    """With a name for each shared part, the largest first, as long as the claim still holds in samples."""
    found, tries = Named(claim), 0
    for part in _shared_parts(claim, side_conditions):
        if tries == _MOST_TRIES or part.term not in subterms(found.claim.conclusion):
            continue
        tries += 1
        if _holds(plain := _with_name(found.claim, part)):
            found = Named(plain, found.signs)
            continue
        signs = (part.signed(relation, claim) for relation in (">", ">="))
        sign = next((each for each in signs if samples.tally(each).holds), None)
        if sign and _holds(signed := _with_name(assuming(found.claim, sign), part)):
            found = Named(signed, (*found.signs, sign))
    return found


def with_order_named(goal: Term) -> Term | None:
    """Where each side has one O(·) or o(·): that their arguments are equal, and the goal with one name for both.

    Whatever the left one stands for, the right one can then stand for the same.
    """
    orders = [[pair for pair in occurrences(side) if _is_order(pair[0])] for side in children(goal)]
    if not isinstance(goal, Compare) or [len(each) for each in orders] != [1, 1] or ORDER in names(goal):
        return None
    ((left, around_left),), ((right, around_right),) = orders
    if around_left or around_right or head_of(left) != head_of(right):
        return None

    def replaced(term: Term) -> Term:
        return Var(ORDER) if term in (left, right) else map_children(term, replaced)

    equal = [compare(children(left)[0], "==", children(right)[0])] * (left != right)
    return all_of((replaced(goal), *equal))


def _is_order(term: Term) -> bool:
    return isinstance(term, Op) and term.name in ORDERS and len(term.args) == 1


def _holds(claim: Claim) -> bool:
    return Samples(claim, claim.given).tally(claim.conclusion).holds


def _shared_parts(claim: Claim, side_conditions: Collection[Term]) -> list[Part]:
    """The parts that two or more sides of the conclusion and of the facts have, the largest first."""
    if claim.large or any(isinstance(each, Op) and each.name in _UNNAMEABLE for each in subterms(claim.conclusion)):
        return []
    own = [part for side in children(claim.conclusion) for part in _parts(side, claim)]
    facts = [fact for fact in claim.given if fact not in side_conditions]
    counts = Counter(part.term for part in own)
    counts.update(term for fact in facts for term in set(subterms(fact)))
    return sorted({part.term: part for part in own if counts[part.term] > 1}.values(), key=lambda p: -size(p.term))


def _parts(side: Term, claim: Claim) -> Iterator[Part]:
    seen = set[Term]()
    for term, binders in occurrences(side):
        if term in seen or not isinstance(term, Op | Bind) or size(term) < _SMALLEST or not names(term):
            continue
        if isinstance(term, Op) and term.name in _RING:
            continue
        needed = _needed(term, binders)
        try:
            bound = {binder.variable: member_sort(binder.domain, claim) for binder in needed}
            is_number = sort_of(term, claim, bound) == "number"
        except SortError:
            continue
        if is_number and not any(each.kind in _ANALYTIC or each.variable in claim.random for each in needed):
            seen.add(term)
            yield Part(term, needed)


def _needed(term: Term, binders: Binders) -> Binders:
    wanted, kept = names(term), list[Bind]()
    for binder in reversed(binders):
        if binder.variable in wanted:
            kept.insert(0, binder)
            wanted = (wanted - {binder.variable}) | names(binder.domain, *filter(None, [binder.condition]))
    return tuple(kept)


def _with_name(claim: Claim, part: Part) -> Claim:
    """The part becomes a new unknown, which is a function of the bound variables that it has."""
    taken = {getattr(each, "name", getattr(each, "variable", "")) for each in _everything(claim)}
    name = next(f"part_{count}" for count in range(1, len(taken) + 2) if f"part_{count}" not in taken)
    variables = tuple(dict.fromkeys(each.variable for each in part.binders if each.variable in names(part.term)))
    new = Call(name, tuple(map(Var, variables))) if variables else Var(name)
    fixed = names(part.term).difference(variables)

    def replaced(term: Term) -> Term:
        if same(term, part.term):
            return new
        if isinstance(term, Bind) and term.variable in fixed:  # Under it, the name means something else.
            return replace(term, domain=replaced(term.domain))
        return map_children(term, replaced)

    is_random = not names(part.term).isdisjoint((*claim.random, *claim.events)) and not _is_average(part.term)
    whole = is_whole(part.term, {*claim.integers, *whole_variables(part.binders)})
    sorts = replace(
        claim,
        functions=(*claim.functions, *([(name, "")] if variables else [])),
        random=(*claim.random, *[name] * is_random),
        integers=(*claim.integers, *[name] * whole),
    )
    return about(replaced(claim.conclusion), tuple(map(replaced, claim.given)), sorts)


def _everything(claim: Claim) -> Iterator[Term]:
    return (each for term in (claim.conclusion, *claim.given) for each in subterms(term))


def _is_average(term: Term) -> bool:
    return isinstance(term, Op) and term.name in ("expect", "prob", "variance") and len(term.args) == 1
