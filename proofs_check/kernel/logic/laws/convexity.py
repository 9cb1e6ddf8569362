"""The laws of functions that a claim declares convex, concave or a metric. Such a function has a value everywhere."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.contexts import Context
from proofs_check.kernel.logic.existence import is_steady
from proofs_check.kernel.logic.laws.registry import Instance, binder, law, operands, require
from proofs_check.kernel.logic.laws.vectors import NORMS, summed, weighted
from proofs_check.kernel.logic.statements import ONE, ZERO, compare, op, same
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Bind, Call, Op, Term, Var, children


def curvature(c: Context, term: Term) -> tuple[int, str] | None:
    """The argument in which a norm or a declared function bends, and how its values compare with its chords.

    A function of several arguments is taken to bend in the last that is no number, or else in its last.
    """
    if isinstance(term, Op) and term.name in NORMS:
        return 0, "<="
    kind = dict(c.forms.claim.functions).get(term.name) if isinstance(term, Call) else None
    if kind not in ("convex", "concave") or c.forms.sort(term) != "number" or not children(term):
        return None
    sorts = [c.forms.sort(argument) for argument in children(term)]
    slot = max((k for k, sort in enumerate(sorts) if sort != "number"), default=len(sorts) - 1)
    return (slot, "<=" if kind == "convex" else ">=") if sorts[slot] in ("number", "vector", "matrix") else None


def moved(term: Term, slot: int, point: Term) -> Term:
    assert isinstance(term, Op | Call)
    return type(term)(term.name, (*term.args[:slot], point, *term.args[slot + 1 :]))


def _bent(c: Context, term: Term) -> tuple[int, str]:
    if (found := curvature(c, term)) is None:
        raise Rejected("the law needs a norm, or a convex or concave function")
    return found


@law("convexity")
def chord(c: Context, value: Term, *parts: Term) -> Instance:
    """f(s·x + t·y + ...) <= s·f(x) + t·f(y) + ..., for the function in `value` and the parts s, x, t, y, ...."""
    (slot, relation), pairs = _bent(c, value), weighted(parts)
    point = summed(op("*", t, x) for t, x in pairs)
    require(c.forms.sort(point) == c.forms.sort(children(value)[slot]), "points of the function's sort")
    height = summed(op("*", t, moved(value, slot, x)) for t, x in pairs)
    premises = [same(summed(t for t, _ in pairs), ONE), *(compare(t, ">=", ZERO) for t, _ in pairs)]
    return Instance(premises, compare(moved(value, slot, point), relation, height))


@law()
def same_point(c: Context, derivative: Term, y: Term) -> Instance:
    """A derivative depends on its point's value alone."""
    x, order = operands(binder(c, derivative, "derivative").domain, "at")
    other = replace(binder(c, derivative, "derivative"), domain=op("at", y, order))
    return Instance([st.defined(derivative), same(x, y)], same(derivative, other), [other])


@law("the gradient inequality")
def tangent(c: Context, gradient: Term, y: Term) -> Instance:
    """A convex function lies above its tangent, wherever it has one."""
    one = binder(c, gradient, "derivative")
    x, order = operands(one.domain, "at")
    require(order == ONE, "a first derivative")
    (slot, relation), sort = _bent(c, one.body), c.forms.sort(x)
    value, step = moved(one.body, slot, x), op("-", y, x)
    require(children(one.body)[slot] == Var(one.variable) and is_steady(c.forms, one, value), "a plain gradient")
    require(sort != "matrix" and c.forms.sort(y) == sort, "two numbers or two vectors")
    line = op("+", value, op("inner" if sort == "vector" else "*", gradient, step))
    return Instance([], compare(line, relation, moved(value, slot, y)))


@law()
def subgradient(c: Context, value: Term) -> Instance:
    """A convex function that is finite everywhere lies above some line or plane through each point of its graph."""
    slot, relation = _bent(c, value)
    x = children(value)[slot]
    require(c.forms.sort(x) != "matrix", "a number or a vector")
    product, domain = ("inner", op("vectors")) if c.forms.sort(x) == "vector" else ("*", st.REALS)
    g, y = (Var(c.fresh(name, domain)) for name in "gy")
    below = compare(op("+", value, op(product, g, op("-", y, x))), relation, moved(value, slot, y))
    return Instance([st.defined(value)], Bind("any", g.name, domain, Bind("all", y.name, domain, below)))


@law("Jensen's inequality")
def jensen(c: Context, mean: Term) -> Instance:
    """f(F[w·x]) <= F[w·f(x)] for `mean` = F[w·f(x)], with w >= 0 and F[w] = 1. A norm needs no total weight."""
    require(st.is_finite_sum(mean) or (st.is_linear(mean) and getattr(mean, "kind", "expect") == "expect"), "a mean")
    require(isinstance(mean, Bind) or not (c.forms.is_random(mean) and c.is_late(mean)), "no late variable")
    one = c.apart(mean) if isinstance(mean, Bind) else mean
    match st.body_of(one):
        case Op("*", (weight, value)):
            slot, relation = _bent(c, value)
        case _:
            raise Rejected("the law needs a weight times a value")
    x = children(value)[slot]
    require(isinstance(one, Bind) or getattr(value, "name", "") not in c.forms.random, "a function that is not random")
    require(all(is_steady(c.forms, one, each) for k, each in enumerate(children(value)) if k != slot), "one function")
    total = [] if isinstance(value, Op) else [same(st.with_body(one, weight), ONE)]
    centre = moved(value, slot, st.with_body(one, op("*", weight, x)))
    return Instance([st.pointwise(one, compare(weight, ">=", ZERO)), *total], compare(centre, relation, mean))


@law("the axioms of a metric")
def metric(c: Context, distance: Term, z: Term) -> Instance:
    require(isinstance(distance, Call) and dict(c.forms.claim.functions).get(distance.name) == "metric", "a metric")
    require(len(children(distance)) == 2 and c.forms.sort(distance) == "number", "a distance between two points")
    x, y = children(distance)
    require(c.forms.sort(x) == c.forms.sort(y) == c.forms.sort(z), "points of one sort")
    detour = op("+", moved(distance, 1, z), moved(distance, 0, z))
    facts = [compare(distance, ">=", ZERO), same(distance, moved(moved(distance, 0, y), 1, x))]
    facts += [same(moved(distance, 1, x), ZERO), compare(distance, "<=", detour)]
    return Instance([], st.both(*facts, st.implies(compare(distance, "==", ZERO), same(x, y))))
