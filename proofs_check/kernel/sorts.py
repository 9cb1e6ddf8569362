"""The sort of a term, given the sorts that a claim declares. An ill-sorted term has no meaning, and is refused."""

from __future__ import annotations

from collections.abc import Mapping

from proofs_check.kernel import terms
from proofs_check.kernel.functions import ARITY
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Entry, Num, Op, Term, Var
from proofs_check.kernel.vocabulary import BINDERS, OPERATORS, Place, Sort

VALUES: tuple[Sort, ...] = ("number", "vector", "matrix")
_PRODUCTS: Mapping[tuple[Sort, Sort], Sort] = {
    **{("number", sort): sort for sort in VALUES},
    **{(sort, "number"): sort for sort in VALUES},
    ("matrix", "matrix"): "matrix",
    ("matrix", "vector"): "vector",
}
_MEMBERS: Mapping[str, Sort] = {"vectors": "vector", "matrices": "matrix", "vector_law": "vector"}
_SCALAR_DOMAINS = ("range", "tuples")


class SortError(ValueError):
    """`term` has the sort `found` where `wanted` is needed."""

    def __init__(self, term: Term, found: str, wanted: str) -> None:
        super().__init__(term, found, wanted)
        self.term, self.found, self.wanted = term, found, wanted

    def __str__(self) -> str:
        return f"a {self.found} stands where a {self.wanted} is needed"


def is_scalar(claim: Claim) -> bool:
    """Whether the claim speaks only of numbers, unknown functions, and binders over finite ranges."""
    if claim.events or claim.vectors or claim.matrices or claim.sets or claim.large:
        return False
    if any(kind not in ("", "increasing", "decreasing") for _, kind in claim.functions):
        return False
    return all(_is_scalar_node(node) for term in (claim.conclusion, *claim.given) for node in terms.subterms(term))


def _is_scalar_node(node: Term) -> bool:
    if isinstance(node, Bind):
        return node.kind in terms.BINDERS and isinstance(node.domain, Op) and node.domain.name in _SCALAR_DOMAINS
    return not isinstance(node, Op) or node.name not in OPERATORS or node.name in _SCALAR_DOMAINS


def check_sorts(claim: Claim) -> None:
    for statement in (claim.conclusion, *claim.given):
        _demand(statement, "statement", claim, {})


def sort_of(term: Term, claim: Claim, bound: Mapping[str, Sort] | None = None) -> Sort:
    """`bound` gives the sorts of the variables that binders around the term name."""
    bound = bound or {}
    match term:
        case Num():
            return "number"
        case Var(name) | Entry(name, _) | Call(name, _):
            for argument in terms.children(term):
                _demand(argument, "number" if isinstance(term, Entry) else "any", claim, bound)
            if name in bound and not isinstance(term, Call):
                return bound[name]
            return "set" if name in claim.sets else "event" if name in claim.events else _value_sort(name, claim)
        case Compare(sides, relations):
            ordered = not set(relations) <= {"==", "!="}
            sort = _demand(sides[0], "number" if ordered else "value", claim, bound)
            for side in sides[1:]:
                _demand(side, sort, claim, bound)
            return "statement"
        case Bind():
            return _binder_sort(term, claim, bound)
    return _operator_sort(term, claim, bound)


def member_sort(domain: Term, claim: Claim, bound: Mapping[str, Sort] | None = None) -> Sort:
    """The sort of a variable that runs over the domain."""
    match domain:
        case Var(name) | Entry(name, _) | Call(name, _):
            return _value_sort(name, claim)
        case Op("listed" | "at", (first, *_)):
            return sort_of(first, claim, bound)
        case Op("union" | "intersection" | "difference", (first, _)):
            return member_sort(first, claim, bound)
        case Bind("set", variable, inner, body, _):
            return sort_of(body, claim, {**(bound or {}), variable: member_sort(inner, claim, bound)})
        case Op(name, _):
            return _MEMBERS.get(name, "number")
    return "number"


def _value_sort(name: str, claim: Claim) -> Sort:
    return "vector" if name in claim.vectors else "matrix" if name in claim.matrices else "number"


def _demand(term: Term, place: Place, claim: Claim, bound: Mapping[str, Sort]) -> Sort:
    sort = sort_of(term, claim, bound)
    if place not in ("any", sort) and not (place == "value" and sort in VALUES):
        raise SortError(term, sort, "number" if place == "value" else place)
    return sort


def _operator_sort(term: Op, claim: Claim, bound: Mapping[str, Sort]) -> Sort:
    match term.name, term.args:
        case "+" | "-" | "neg", (first, *others):
            sort = _demand(first, "value", claim, bound)
            return _demand(others[0], sort, claim, bound) if others else sort
        case "*", (left, right):
            pair = (_demand(left, "value", claim, bound), _demand(right, "value", claim, bound))
            if pair not in _PRODUCTS:
                raise SortError(right, pair[1], "number")
            return _PRODUCTS[pair]
        case "/" | "^", (left, right):
            _demand(right, "number", claim, bound)
            if (sort := _demand(left, "value", claim, bound)) == "vector" and term.name == "^":
                raise SortError(left, sort, "number")
            return sort
        case "if", (condition, yes, no):
            _demand(condition, "statement", claim, bound)
            return _demand(no, sort_of(yes, claim, bound), claim, bound)
    if term.name not in OPERATORS:
        if term.name not in ARITY and term.name not in terms.CONNECTIVES:
            raise SortError(term, f"name `{term.name}`", "known operator")
        sort = "statement" if term.name in terms.CONNECTIVES else "number"
        for argument in term.args:
            _demand(argument, sort, claim, bound)
        return sort
    record = OPERATORS[term.name]
    extra = len(term.args) - len(record.takes)
    if extra < -record.optional or (extra > 0 and not record.repeated):
        raise SortError(term, f"list of {len(term.args)} arguments", f"list of {len(record.takes)}")
    places = record.takes + record.takes[-1:] * extra
    sorts = [_demand(argument, place, claim, bound) for argument, place in zip(term.args, places, strict=False)]
    return sorts[0] if record.gives in ("value", "any") else record.gives


def _binder_sort(term: Bind, claim: Claim, bound: Mapping[str, Sort]) -> Sort:
    if term.kind not in BINDERS:
        raise SortError(term, f"name `{term.kind}`", "known binder")
    record, domain = BINDERS[term.kind], sort_of(term.domain, claim, bound)
    kind = term.domain.name if domain == "domain" and isinstance(term.domain, Op) else domain
    if kind not in record.over and not (kind == "set" and record.over_sets):
        raise SortError(term.domain, domain, "set" if record.over_sets else "domain")
    member = member_sort(term.domain, claim, bound)
    inner = {**bound, term.variable: member}
    if term.condition is not None:
        _demand(term.condition, "statement", claim, inner)
    body = _demand(term.body, record.body, claim, inner)
    if record.gives == "any":
        if member != "number" and body != "number":
            raise SortError(term.body, body, "number")
        return body if member == "number" else member
    return body if record.gives == "value" else record.gives
