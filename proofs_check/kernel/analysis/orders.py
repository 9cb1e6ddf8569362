"""What O, Ω, Θ, o and ≲ mean: the plain claim that proves an asymptotic one, and the path that refutes it.

An order in a hypothesis or on the left of a relation stands for any term of that size, and one on the right for some.
Under a finite sum or for-all, one constant serves every index.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial, reduce

from proofs_check.kernel.analysis.ring import INFINITY, chained, has, op, relate
from proofs_check.kernel.functions import ARITY
from proofs_check.kernel.polynomials import Rejected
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
    free_variables,
    map_children,
    rational,
    subterms,
)
from proofs_check.kernel.vocabulary import OPERATORS

ORDERS = ("big_o", "big_omega", "big_theta", "little_o")
_STRICT = {*ARITY, *ORDERS} - {"if"}
#: These have their meaning from their arguments. Any other operator may depend on the dimension, or on a nameless law.
_SELF_CONTAINED = (*ORDERS, "lesssim", "range", "infinity", "reals", "integers", "between", "towards", "along_integers")
_SETTING = "#setting"
MIRRORED: Mapping[str, str] = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}


@dataclass(frozen=True)
class Constants:
    """`upper` serves O and ≲, `lower` serves Ω, and the large variables are at least `threshold`.

    If the claim is given orders, whose own constant is some K ≥ 1, each of the three is worse by the factor K^`power`.
    With `signed`, an O(h) is shown to lie between ±C·h, which is more than is claimed but has no absolute value.
    `witnesses` has a term for each order on the right; for an o(h), then a ρ that tends to 0, with |o(h)| ≤ ρ|h|.
    Its first summand may be `upper` times the ρ of the given o(...), which tends to 0 in whatever sense they do.
    """

    upper: Fraction = Fraction(1)
    lower: Fraction = Fraction(1)
    threshold: Fraction = Fraction(1)
    power: int = 1
    signed: bool = False
    witnesses: tuple[Term, ...] = ()


def orders(*terms: Term) -> list[Op]:
    return [p for term in terms for p in subterms(term) if isinstance(p, Op) and p.name in (*ORDERS, "lesssim")]


def links(statement: Term) -> Iterator[Term]:
    """The statements of which this one is the conjunction."""
    if isinstance(statement, Op) and statement.name == "and":
        for part in statement.args:
            yield from links(part)
    else:
        yield from statement.links() if isinstance(statement, Compare) else (statement,)


def is_asymptotic(claim: Claim) -> bool:
    terms = (claim.conclusion, *claim.given)
    return bool(orders(*terms)) or not set(claim.large).isdisjoint(free_variables(*terms))


def is_given_orders(claim: Claim) -> bool:
    return bool(given_orders(claim))


def unused(claim: Claim, name: str) -> str:
    """A name that the claim does not have, nor any that begins with it."""
    parts = [part for term in (claim.conclusion, *claim.given) for part in subterms(term)]
    taken = [part.name for part in parts if isinstance(part, Var | Entry | Call)]
    taken += [part.variable for part in parts if isinstance(part, Bind)]
    taken += [*claim.integers, *claim.random, *claim.events, *claim.vectors, *claim.matrices, *claim.sets, *claim.large]
    while any(other.startswith(name) for other in taken):
        name += name[-1]
    return name


def placed(term: Term, fill: Callable[[Op, tuple[Bind, ...]], Term], around: tuple[Bind, ...] = ()) -> Term:
    """The term with each order replaced, from left to right. `fill` is told of the finite sums that stand around it.

    An order inside an order, a test or any other binder is refused.
    """
    if not orders(term):
        return term
    if isinstance(term, Op) and term.name in ORDERS and not orders(*term.args):
        return fill(term, around)
    if isinstance(term, Bind) and term.kind == "sum" and _is_plainly_finite(term, around):
        return replace(term, body=placed(term.body, fill, (*around, term)))
    if not isinstance(term, Op) or term.name in (*OPERATORS, "if", "and", "or", "not"):
        raise Rejected("an order of growth stands where the kernel gives it no meaning")
    return map_children(term, lambda part: placed(part, fill, around))


def _is_plainly_finite(term: Bind, around: tuple[Bind, ...] = ()) -> bool:
    """Whether it runs over a finite range, with orders in its body alone, and hides no variable of those around it."""
    frame = replace(term, body=rational(0))
    is_range = isinstance(term.domain, Op) and term.domain.name == "range" and INFINITY not in subterms(term.domain)
    return is_range and not orders(frame) and term.variable not in {each.variable for each in around}


def filled(term: Term, fill: Callable[[Op], Term]) -> Term:
    return placed(term, lambda order, _: fill(order))


def _throughout(around: tuple[Bind, ...], statement: Term) -> Term:
    return reduce(lambda body, binder: replace(binder, kind="all", body=body), reversed(around), statement)


def unknown_term(claim: Claim, number: int, around: tuple[Bind, ...]) -> Term:
    """What stands for a given order. They are numbered from 1, and 0 is the ρ that all the given o(...) share."""
    name = f"{unused(claim, 'K')}_{number}"
    indices = tuple(Var(each.variable) for each in around)
    return Call(name, indices) if len(indices) > 1 else Entry(name, indices[0]) if indices else Var(name)


def given_orders(claim: Claim) -> list[Op]:
    """Those in a hypothesis or on the left of a relation."""
    return orders(*claim.given, *(a.sides[0] for a in links(claim.conclusion) if isinstance(a, Compare)))


def _sized(order: Op, w: Term, upper: Term, lower: Term, signed: bool = False) -> list[Term]:
    """That w is of this order. Each statement grows weaker as `upper` rises and `lower` falls."""
    (h,) = order.args
    above, below = relate(op("abs", w), "<=", op("*", upper, op("abs", h))), relate(w, ">=", op("*", lower, h))
    if signed:
        above = op("and", relate(w, "<=", op("*", upper, h)), relate(op("neg", w), "<=", op("*", upper, h)))
    return {"big_omega": [below], "big_theta": [above, below]}.get(order.name, [above])


def _operands(term: Term) -> Iterator[Term]:
    """The parts that are evaluated whenever the term is, down to binders, averages and tests."""
    yield term
    if isinstance(term, Compare | Call | Entry) or (isinstance(term, Op) and term.name in _STRICT):
        for part in children(term):
            yield from _operands(part)


def _is_built_from(term: Term, written: set[Term]) -> bool:
    """A conclusion assumes that what it writes exists, so a witness may add only arithmetic to it."""
    is_arithmetic = not isinstance(term, Bind) and not (isinstance(term, Op) and term.name in OPERATORS)
    return term in written or (is_arithmetic and all(_is_built_from(part, written) for part in children(term)))


def _is_random(claim: Claim, term: Term) -> bool:
    """Whether it may depend on the outcome."""
    if isinstance(term, Op) and term.name in ("expect", "prob", "variance") and len(term.args) == 1:
        return False
    is_named = isinstance(term, Var | Entry | Call) and term.name in (*claim.random, *claim.events)
    return is_named or any(_is_random(claim, part) for part in children(term))


def plain(claim: Claim, constants: Constants) -> Claim:
    """A claim without orders that implies this one."""
    if min(constants.upper, constants.lower) <= 0 or constants.threshold < 1 or not 1 <= constants.power <= 8:
        raise Rejected("a constant is out of its range")
    k, witnesses, unknowns = Var(unused(claim, "K")), iter(constants.witnesses), list[str]()
    is_given = is_given_orders(claim)
    upper, lower, threshold = (
        op(how, number, op("^", k, constants.power)) if is_given else rational(number)
        for how, number in (("*", constants.upper), ("/", constants.lower), ("*", constants.threshold))
    )

    fading = unknown_term(claim, 0, ())
    # What tends to 0 almost surely has a threshold for each outcome, so no constant bounds it and its mean may grow.
    is_erratic = any(_is_random(claim, h) and any(o.name == "little_o" for o in orders(h)) for h in claim.given)

    def any_term(order: Op, around: tuple[Bind, ...], sizes: list[Term]) -> Term:
        w, (h,) = unknown_term(claim, len(unknowns) + 1, around), order.args
        unknowns.append(getattr(w, "name", ""))
        if order.name == "little_o" and around and is_erratic:
            raise Rejected("a random o(...) may have a threshold for each term and outcome")
        most, least = (
            fading if order.name == "little_o" and not around else k,
            op("if", relate(h, ">=", 0), op("/", 1, k), k),
        )
        sizes += [_throughout(around, size) for size in _sized(order, w, most, least)]
        return w

    def some_term(order: Op, around: tuple[Bind, ...], link: Term, sizes: list[Term]) -> Term:
        w, rho = next(witnesses, None), next(witnesses, None) if order.name == "little_o" else upper
        if w is None or rho is None or orders(w, rho):
            raise Rejected("an order has no witness")
        if not all(_is_built_from(each, set() if around else set(_operands(link))) for each in (w, rho)):
            raise Rejected("a witness has a term that the claim does not write, and that may not exist")
        sizes += [_throughout(around, size) for size in _sized(order, w, rho, lower, constants.signed)]
        if order.name == "little_o" and around:
            raise Rejected("an o(...) under a sum may have a threshold for each term")
        if order.name == "little_o" and rho != (inherited := op("*", upper, fading)):
            is_sum = isinstance(rho, Op) and rho.name == "+" and rho.args[0] == inherited
            sizes.append(_vanishing(claim, children(rho)[1] if is_sum else rho, k.name))
        return w

    def assume(statement: Term, around: tuple[Bind, ...]) -> None:
        for link in links(statement):
            if not orders(link):
                given.append(_throughout(around, link))
            elif isinstance(link, Compare) and link.relations != ("!=",):
                sides = [placed(side, partial(any_term, sizes=given), around) for side in link.sides]
                given.append(_throughout(around, replace(link, sides=tuple(sides))))
            elif isinstance(link, Op) and link.name == "lesssim" and not orders(*link.args):
                most = op("max", op("*", k, link.args[1]), op("/", link.args[1], k))
                given.append(_throughout(around, relate(link.args[0], "<=", most)))
            elif isinstance(link, Bind) and link.kind == "all" and _is_plainly_finite(link, around):
                assume(link.body, (*around, link))

    given: list[Term] = [relate(k, ">=", 1)] * is_given + [relate(Var(n), ">=", threshold) for n in claim.large]
    if any(order.name == "little_o" for order in given_orders(claim)):
        given += [relate(fading, ">=", 0), *[relate(fading, "<=", k)] * (not is_erratic)]
    for hypothesis in claim.given:
        assume(hypothesis, ())

    def shown(link: Term) -> Term:
        if isinstance(link, Op) and link.name == "lesssim" and not orders(*link.args):
            return relate(link.args[0], "<=", op("*", upper, link.args[1]))
        if not isinstance(link, Compare) or link.relations == ("!=",):
            return filled(link, lambda order: order)
        assumed: list[Term] = []
        sizes: list[Term] = []
        left = placed(link.sides[0], partial(any_term, sizes=assumed))
        right = placed(link.sides[1], partial(some_term, link=replace(link, sides=(left, link.sides[1])), sizes=sizes))
        statement = chained("and", [Compare((left, right), link.relations), *sizes])
        return op("or", op("not", chained("and", assumed)), statement) if assumed else statement

    conclusion = chained("and", [shown(link) for link in links(claim.conclusion)])
    unknowns += free_variables(fading) * is_erratic
    random = (*claim.random, *unknowns) if claim.random or claim.events else ()
    return replace(claim, conclusion=conclusion, given=tuple(given), large=(), random=random)


def _unknowns(claim: Claim, term: Term) -> set[str]:
    """All that a value depends on: variables, sequences, functions, and the setting, such as the dimension."""
    parts = list(subterms(term))
    names = {*free_variables(term), *(part.name for part in parts if isinstance(part, Entry | Call))}
    operators = {part.name for part in parts if isinstance(part, Op) and part.name in OPERATORS}
    has_setting = operators - set(_SELF_CONTAINED) or names & {*claim.vectors, *claim.matrices}
    return names | {_SETTING} if has_setting else names


def tied(claim: Claim) -> set[str]:
    """The unknowns that the hypotheses may force to move with the large ones. A lower bound on one forces nothing."""

    def is_lower_bound(link: Term) -> bool:
        if not isinstance(link, Compare) or link.relations[0] not in ("<", "<=", ">", ">=") or orders(link):
            return False
        low, high = link.sides if "<" in link.relations[0] else link.sides[::-1]
        return isinstance(high, Var) and high.name in claim.large and not has(low, high.name)

    groups = [_unknowns(claim, link) for h in claim.given for link in links(h) if not is_lower_bound(link)]
    moving = set(claim.large)
    for n in claim.large:  # In plain text, a_n and a_2n are single names, and yet move with n.
        marked = re.compile(rf"_\d*{re.escape(n)}(_|$)")
        moving.update(filter(marked.search, free_variables(claim.conclusion, *claim.given)))
    while more := [group for group in groups if group & moving and group - moving]:
        moving.update(*more)
    return moving


def _vanishing(claim: Claim, rho: Term, k: str) -> Term:
    """That ρ tends to 0. It has one large variable, and besides only what stays fixed."""
    fixed = {k, _SETTING, *free_variables(claim.conclusion, *claim.given)} - tied(claim) - set(claim.random)
    moving = list(_unknowns(claim, rho) - fixed)
    if len(moving) != 1 or moving[0] not in claim.large or any(isinstance(p, Call | Entry) for p in subterms(rho)):
        raise Rejected("the bound on an o(...) must be explicit, and move with one large variable alone")
    domain = op("along_integers") if moving[0] in claim.integers else op("towards", INFINITY)
    return relate(Bind("limit", moving[0], domain, rho), "==", 0)


def isolated(link: Compare, sign: Callable[[Term], int | None]) -> tuple[Term, str, Op]:
    """w, a relation and the first order on the right, such that the link says just that w is so related to it."""
    (w, right), (relation,) = link.sides, link.relations
    while not (isinstance(right, Op) and right.name in ORDERS):
        if not isinstance(right, Op) or not orders(right):
            raise Rejected("an order cannot be brought to one side")
        place = next(i for i, part in enumerate(children(right)) if orders(part))
        other, side = right.args[place - 1], None
        match right.name, place:
            case "+", _:
                w, side = op("-", w, other), 1
            case "-", _:
                w, side = (op("-", other, w), -1) if place else (op("+", w, other), 1)
            case "neg", _:
                w, side = op("neg", w), -1
            case ("*", _) | ("/", 0):
                w, side = op("/" if right.name == "*" else "*", w, other), sign(other)
            case "exp", _ if sign(w) == 1:
                w, side = op("ln", w), 1
            case "^", 1 if sign(w) == sign(other) == 1:
                w, side = op("/", op("ln", w), op("ln", other)), sign(op("ln", other))
        if not side or relation not in MIRRORED:
            raise Rejected("an order cannot be brought to one side")
        right, relation = right.args[place], relation if side > 0 else MIRRORED[relation]
    return w, relation, right
