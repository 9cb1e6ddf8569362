"""The laws of suprema and infima. A maximum is a supremum that is attained."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.contexts import Context
from proofs_check.kernel.logic.laws.registry import Instance, binder, law, require
from proofs_check.kernel.logic.statements import compare, defined, op
from proofs_check.kernel.terms import Bind, Term, Var

EXTREMES = ("sup", "inf", "max", "min")


def side(term: Bind) -> str:
    """How each value compares with the extreme one."""
    return "<=" if term.kind in ("sup", "max", "argmax") else ">="


def is_point(term: Term) -> bool:
    """Whether the term is a member of its own domain at which the extreme value is attained."""
    if isinstance(term, Bind) and term.kind in ("min", "max"):
        return term.body == Var(term.variable)
    return isinstance(term, Bind) and term.kind in ("argmin", "argmax")


@law()
def bounds_values(c: Context, term: Term) -> Instance:
    one = binder(c, term, *EXTREMES)
    return Instance([defined(term)], replace(one, kind="all", body=compare(one.body, side(one), term)))


@law("bounding each value")
def least_bound(c: Context, term: Term, bound: Term) -> Instance:
    """A bound on every value bounds the supremum, which then exists if there is any value."""
    one = binder(c, term, *EXTREMES)
    every = replace(one, kind="all", body=compare(one.body, side(one), bound))
    creates = [term] if one.kind in ("sup", "inf") else []
    return Instance([st.inhabited(one), every], compare(term, side(one), bound), creates)


@law()
def has_values(c: Context, term: Term) -> Instance:
    return Instance([defined(term)], st.inhabited(binder(c, term, *EXTREMES, "argmin", "argmax")))


@law("taking a point where the extreme value is attained")
def attained(c: Context, term: Term) -> Instance:
    one = binder(c, term, *EXTREMES)
    finite = [defined(op("size", one.domain))] if one.kind in ("sup", "inf") else []
    return Instance([defined(term), *finite], replace(one, kind="any", body=compare(one.body, "==", term)))


@law()
def finite_extreme(c: Context, term: Term) -> Instance:
    """Finitely many values, and at least one, have a greatest and a least."""
    one = binder(c, term, *EXTREMES, "argmin", "argmax")
    premises = [defined(op("size", one.domain)), st.inhabited(one), st.pointwise(one, defined(one.body))]
    return Instance(premises, defined(term), [term])


@law("the choice of the best point")
def best_point(c: Context, term: Term) -> Instance:
    """The least member of a set, as a stopping time is, is its own best point."""
    one = binder(c, term, "argmin", "argmax", "min", "max")
    require(is_point(one), "a point, and not a value")
    best, *condition = (c.forms.at(part, one.variable, term) for part in (one.body, one.condition) if part)
    every = replace(one, kind="all", body=compare(one.body, side(one), best))
    fact = st.both(st.member(term, one.domain), *condition, every)
    return Instance([defined(term)], fact, [fact])
