"""Refuting an asymptotic claim by a path: its hypotheses hold from some t on, and every constant fails in the end."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce

from proofs_check.kernel import evaluation
from proofs_check.kernel.analysis.limits import Approach
from proofs_check.kernel.analysis.orders import ORDERS, filled, isolated, links, orders, unused
from proofs_check.kernel.analysis.ring import INFINITY, MINUS_INFINITY, chained, has, op, relate
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Claim,
    Compare,
    Entry,
    Num,
    Op,
    Term,
    Var,
    children,
    free_variables,
    map_children,
    rational,
    substitute,
    subterms,
)
from proofs_check.kernel.vocabulary import OPERATORS

_SCALAR_DOMAINS = ("range", "infinity", "reals", "between", "towards", "from_above", "from_below", "along_integers")
_RING = ("+", "-", "neg", "*")


@dataclass(frozen=True)
class Path:
    """A term in the integer t for each variable, and for each entry or call at variables, such as `p[j]`.

    `link` is the place in the conclusion of the one that fails. Each of the `estimates` gives, for a sum or the like as
    it stands on the path, a value and a bound on its error from t = `start` on.
    """

    values: Mapping[Term, Term]
    link: int = 0
    estimates: Mapping[Term, tuple[Term, Term]] = field(default_factory=dict)
    start: int = 1


def parameter(claim: Claim) -> str:
    return unused(claim, "t")


def _is_polynomial(term: Term) -> bool:
    return all(isinstance(part, Var | Num) or (isinstance(part, Op) and part.name in _RING) for part in subterms(term))


def index_parts(index: Term, is_bound: Callable[[Term], bool]) -> Iterator[Term]:
    """The index is whole if these are, and so are the bound variables."""
    if not is_bound(index):
        yield index
    elif isinstance(index, Op) and index.name in _RING:
        yield from (part for arg in index.args for part in index_parts(arg, is_bound))
    elif not isinstance(index, Var) and not (isinstance(index, Op) and index.name in ("floor", "ceil")):
        raise Rejected("an index may not be whole")


def indices(term: Term, bound: frozenset[str] = frozenset()) -> Iterator[Term]:
    """What must be whole if the entries are to have values. A formula for a sequence would hide that."""
    if isinstance(term, Entry):
        yield from index_parts(term.index, lambda part: not bound.isdisjoint(free_variables(part)))
    for place, part in enumerate(children(term)):
        yield from indices(part, bound | {term.variable} if isinstance(term, Bind) and place else bound)


def along(term: Term, values: Mapping[Term, Term]) -> Term:
    """The term on the path. An argument that a formula ignores must still have a value."""
    defined = {(type(key), key.name): key for key in values if isinstance(key, Entry | Call)}

    def unfold(part: Term) -> Term:
        part = map_children(part, unfold)
        if not isinstance(part, Entry | Call) or (key := defined.get((type(part), part.name))) is None:
            return part
        names = free_variables(*children(key))
        if children(key) != tuple(map(Var, names)) or len(names) != len(children(part)):
            raise Rejected("a path gives a function other arguments than the claim does")
        arguments = dict(zip(names, children(part), strict=True))
        ignored = [arg for name, arg in arguments.items() if not has(values[key], name) and not _is_polynomial(arg)]
        return reduce(lambda value, arg: op("+", value, op("*", 0, arg)), ignored, substitute(values[key], arguments))

    return substitute(unfold(term), {key.name: value for key, value in values.items() if isinstance(key, Var)})


def on_a_line(claim: Claim) -> Claim:
    """The claim in one dimension and with one outcome, where a vector or a random variable is a number."""

    def flat(term: Term) -> Term:
        match term := map_children(term, flat):
            case Op("inner", (a, b)):
                return op("*", a, b)
            case Op("norm", (a, p)) if p in (rational(1), rational(2), INFINITY):
                return op("abs", a)
            case Op("zero_vector"):
                return rational(0)
            case Op("expect", (a,)):
                return a
            case Op("prob", (statement,)):
                return op("if", statement, 1, 0)
            case Op(name) if name in OPERATORS and name not in (*ORDERS, "lesssim", *_SCALAR_DOMAINS):
                raise Rejected("a path gives values to numbers, and to vectors that are only added and measured")
        return term

    if not claim.vectors and not claim.random:
        return claim
    conclusion, *given = map(flat, (claim.conclusion, *claim.given))
    return replace(claim, conclusion=conclusion, given=tuple(given), vectors=(), random=(), independent=())


def of_its_size(order: Op) -> Term:
    return rational(0) if order.name == "little_o" else order.args[0]


def with_left_filled(link: Term) -> Term:
    """An order on the left of a link that is to fail may be any term of its size."""
    if not isinstance(link, Compare):
        return link
    return Compare((filled(link.sides[0], of_its_size), link.sides[1]), link.relations)


def at_their_sizes(hypothesis: Term) -> Term:
    """A for-all with each order replaced by one term of that order, which implies the for-all as written."""
    if not (isinstance(hypothesis, Bind) and hypothesis.kind == "all" and isinstance(hypothesis.body, Compare)):
        return hypothesis
    if "!=" in hypothesis.body.relations:
        return hypothesis
    return replace(hypothesis, body=map_children(hypothesis.body, lambda side: filled(side, of_its_size)))


def check_path(claim: Claim, path: Path) -> Claim | None:
    """Return only if the path refutes the claim, provided that the claim which it returns, if any, is true."""
    t, duties, claim = parameter(claim), list[Term](), on_a_line(claim)
    _demand_numbers(claim, path, t)
    approach = Approach(t, INFINITY, -1, _closed_sign, duties, whole=True)

    def estimated(term: Term) -> Term:
        if term in path.estimates:
            value, error = path.estimates[term]
            return value if error == rational(0) else op("+", value, op("big_o", error))
        return term if isinstance(term, Bind) else map_children(term, estimated)

    for key, value in path.values.items():
        if isinstance(key, Var):
            approach.expand(value)
            if key.name in claim.integers:
                approach.demand_whole(value)
    for index in {index for term in (claim.conclusion, *claim.given) for index in indices(term)}:
        approach.demand_whole(along(index, path.values))
    if any(approach.limit(along(Var(name), path.values)) != INFINITY for name in claim.large):
        raise Rejected("a large variable does not tend to infinity")
    left = [
        relate(part, "==", value)
        if error == rational(0)
        else Compare((op("-", value, error), part, op("+", value, error)), ("<=", "<="))
        for part, (value, error) in path.estimates.items()
    ]
    for link in (along(link, path.values) for hypothesis in claim.given for link in links(hypothesis)):
        link = at_their_sizes(link)
        if not orders(link) and any(isinstance(part, Bind) for part in subterms(link)):
            left.append(link)
        elif not (_is_met(approach, link) if orders(link) else approach.holds(link)):
            raise Rejected("a hypothesis fails on the path")
    failing = list(links(claim.conclusion))[path.link]
    moving = {key for key, value in path.values.items() if has(value, t)}
    has_orders = bool(orders(failing))
    is_uniform = has_orders and all(order.name != "little_o" for order in orders(failing))
    if has_orders and not is_uniform and not claim.large:
        raise Rejected("the claim does not say in which limit its o(...) is meant")
    if not is_uniform and moving != set(map(Var, claim.large)):
        raise Rejected("the threshold may depend on the variables that are not large")
    failing = with_left_filled(along(failing, path.values))
    fails = _fails(approach, estimated(failing)) if has_orders else not approach.holds(estimated(failing))
    if not fails or not all(map(_closed_truth, set(duties))):
        raise Rejected("a constant may serve on the path")
    if orders(*left) or any(isinstance(part, Entry | Call) for each in left for part in subterms(each)):
        raise Rejected("an estimate has an order or an unknown in it")  # What is unknown would be assumed to exist.
    return Claim(chained("and", left), (relate(Var(t), ">=", path.start),), (t,)) if left else None


def _demand_numbers(claim: Claim, path: Path, t: str) -> None:
    if claim.random or claim.events or claim.vectors or claim.matrices or claim.sets or claim.standard:
        raise Rejected("a path gives values to numbers alone")
    if any(
        isinstance(p, Op) and p.name == "tuples" for term in (claim.conclusion, *claim.given) for p in subterms(term)
    ):
        raise Rejected("a path cannot tell a bound sequence from a free one")
    special = {*claim.integers, *(name for name, kind in claim.functions if kind)}
    for key, value in path.values.items():
        if not isinstance(key, Var | Entry | Call) or (not isinstance(key, Var) and key.name in special):
            raise Rejected("a path cannot give a function of a declared kind")
        if set(free_variables(value)) - {t, *free_variables(*children(key))} or has(key, t) or orders(value):
            raise Rejected("a value on a path has an unknown in it")
    whole = [along(term, path.values) for term in (claim.conclusion, *claim.given)]
    if set(free_variables(*whole)) - {t} or any(isinstance(p, Entry | Call) for term in whole for p in subterms(term)):
        raise Rejected("the path leaves an unknown without a value")
    if not 0 <= path.link < len(list(links(claim.conclusion))):
        raise Rejected("the conclusion has no such link")


def _closed_sign(term: Term) -> int | None:
    return next((sign for sign, r in ((1, ">"), (-1, "<"), (0, "==")) if _closed_truth(relate(term, r, 0))), None)


def _closed_truth(statement: Term) -> bool:
    try:
        return evaluation.truth(statement)
    except ArithmeticError:
        return False


def _ratio(approach: Approach, w: Term, h: Term) -> tuple[bool, int | None]:
    """Whether the limit of w/h is infinite, and its sign."""
    ratio = approach.limit(op("/", w, h))
    if ratio in (INFINITY, MINUS_INFINITY):
        return True, 1 if ratio == INFINITY else -1
    return False, _closed_sign(ratio)


def _exceeds(approach: Approach, w: Term, h: Term) -> bool:
    """Whether, for every C > 0, in the end w > C·h."""
    if not (side := approach.sign(h)):
        return approach.sign(w) > 0
    is_infinite, sign = _ratio(approach, w, h)
    return (is_infinite and sign == 1) if side > 0 else sign in (0, -1)


def _fails(approach: Approach, link: Term) -> bool:
    if isinstance(link, Op) and link.name == "lesssim":
        return _exceeds(approach, *link.args)
    if not isinstance(link, Compare) or link.relations == ("!=",):
        return False
    w, relation, order = isolated(link, approach.sign)
    (h,) = order.args
    is_lower_bound = order.name in ("big_omega", "big_theta") and "<" not in relation
    if is_lower_bound and _exceeds(approach, op("neg", w), op("neg", h)):
        return True
    sides = [w] * (">" not in relation) + [op("neg", w)] * ("<" not in relation)
    if order.name == "little_o":
        return any(_ratio(approach, side, op("abs", h))[1] == 1 for side in sides)
    return order.name != "big_omega" and any(_exceeds(approach, side, op("abs", h)) for side in sides)


def _is_met(approach: Approach, link: Term) -> bool:
    """Whether a hypothesis with an order holds, with some constant, from some t on."""
    if isinstance(link, Op) and link.name == "lesssim":
        link = relate(link.args[0], "<=", op("big_o", link.args[1]))
    if not isinstance(link, Compare) or link.relations[0] not in ("<=", "==", ">=") or len(orders(link)) > 1:
        return False
    w, _, order = isolated(link, approach.sign)
    is_infinite, sign = _ratio(approach, w, order.args[0])
    allowed = {"big_o": (-1, 0, 1), "little_o": (0,)}.get(order.name, (1,))
    return approach.sign(order.args[0]) > 0 and sign in allowed and (not is_infinite or order.name == "big_omega")
