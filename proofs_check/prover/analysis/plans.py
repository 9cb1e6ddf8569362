"""A plan gives a term's value, and the laws that should prove it. Making one proves nothing, and takes milliseconds."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

from proofs_check.expressions.conjunctions import links
from proofs_check.expressions.statements import fresh
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.terms import (
    Bind,
    Compare,
    Op,
    Term,
    Var,
    children,
    free_variables,
    map_children,
    substitute,
    subterms,
)
from proofs_check.prover.analysis.points import Points

#: A law and its arguments; or PROVE and a statement; or SCALAR and one that the scalar prover is to see whole.
Move: TypeAlias = tuple[str, tuple[Term, ...]]
PROVE, SCALAR = "(prove)", "(scalar)"


@dataclass(frozen=True)
class Plan:
    """After the moves, the relation between the term and the value follows by arithmetic."""

    value: Term
    moves: tuple[Move, ...]


@dataclass(frozen=True)
class Antiderivative:
    """`main`, plus c times the integral of v^(s-1)·exp(-v) from 0 to u, for each (c, s, u) in `gammas`."""

    main: Term
    gammas: tuple[tuple[Term, Term, Term], ...] = ()


@dataclass(frozen=True)
class PartialSums:
    """The term at k is main(k + 1) - main(k), plus c times the cited series' term at k + shift for each
    (c, value, shift) in `cited`. A cited series is named by its value, such as exp(z)."""

    main: Term
    cited: tuple[tuple[Term, Term, Term], ...] = ()


#: Puts values for the explicit series, integrals and the like in a term, as far as it can.
Closer: TypeAlias = Callable[[Term, Points], Term]


def move(law: str, *args: Term) -> Move:
    return law, args


def function(x: str, body: Term) -> Term:
    """A function as the laws take it."""
    return Bind("set", x, st.REALS, body)


def apart(term: Bind, points: Points) -> Bind:
    """The binder with a variable that neither the hypotheses nor its own domain mention."""
    x = fresh(term.variable, [*free_variables(term, *points.given), *points.integers])
    inner = (substitute(part, {term.variable: Var(x)}) for part in children(term)[1:])
    return Bind(term.kind, x, term.domain, *inner)


def inside(term: Bind, points: Points) -> Points:
    """With the variable, which must be apart, at the places where the binder evaluates its body."""
    x, more = Var(term.variable), [term.condition] if term.condition else []
    match term.domain:
        case Op("between", (low, high)):
            return points.assuming(*st.between(low, "<", x, high))
        case Op("range", (low, high)):
            return points.assuming(*st.between(low, "<=", x, high), *more, integers=[x.name])
    return points.assuming(*more)


def at(term: Bind, value: Term, body: Term | None = None) -> Term:
    return substitute(body or term.body, {term.variable: value})


def over(term: Bind, low: Term, high: Term) -> Bind:
    """The same sum or integral between other ends."""
    return replace(term, domain=Op("range" if term.kind == "sum" else "between", (low, high)))


def ends(term: Term) -> tuple[Term, ...]:
    """Of a sum over a range or an integral over an interval, with no filter; otherwise ()."""
    match term:
        case Bind("sum" | "integral", _, Op("range" | "between", both), _, None):
            return both
    return ()


def is_ordered(low: Term, high: Term, points: Points, strictly: bool = False) -> bool:
    """Whether low <= high seems to hold."""
    if st.is_infinite(low) or st.is_infinite(high):
        return low != st.INFINITY and high != st.op("neg", st.INFINITY)
    signs = points.signs(st.op("-", high, low))
    return bool(signs) and signs <= ({1} if strictly else {0, 1})


def links_of(statement: Term | None) -> list[Compare]:
    return [link for link in links(statement) if isinstance(link, Compare)] if statement else []


def is_closed_form(term: Term) -> bool:
    """Whether it has no series, integral, limit, derivative, extreme value or average."""
    return not any(map(is_analytic, subterms(term)))


def is_analytic(term: Term) -> bool:
    if not isinstance(term, Bind):
        return isinstance(term, Op) and term.name in st.AVERAGES
    if term.kind in ("sup", "inf", "min", "max"):
        return term.domain == st.REALS
    return term.kind in ("integral", "limit", "derivative", "expect") or (term.kind == "sum" and st.is_series(term))


def replaced_outside_averages(term: Term, old: Term, new: Term) -> Term:
    if term == old or (isinstance(term, Op) and term.name in st.AVERAGES):
        return new if term == old else term
    return map_children(term, lambda part: replaced_outside_averages(part, old, new))
