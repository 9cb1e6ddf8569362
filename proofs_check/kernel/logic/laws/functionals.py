"""The laws that sums, series, integrals and expectations share. Their linearity is in the normal form."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.contexts import Context
from proofs_check.kernel.logic.laws.registry import Instance, law, require
from proofs_check.kernel.logic.statements import ZERO, body_of, compare, defined, pointwise, with_body
from proofs_check.kernel.terms import Bind, Op, Term, Var, children


def _aligned(c: Context, *terms: Term) -> tuple[Term, list[Term], list[Term]]:
    """One functional, the bodies that the terms apply it to, and the premises that make it positive."""
    first, forms = terms[0], c.forms
    require(all(map(st.is_linear, terms)), "sums, integrals or expectations")
    require(len({forms.shape(with_body(term, ZERO)) for term in terms}) == 1, "the same functional throughout")
    if not isinstance(first, Bind):
        require(not (forms.is_random(first) and any(map(c.is_late, terms))), "no late variable under a condition")
        return first, [*map(body_of, terms)], []
    one = c.apart(first)
    bodies = [forms.put(term.body, term.variable, Var(one.variable)) for term in terms if isinstance(term, Bind)]
    if not (isinstance(one.domain, Op) and one.domain.name == "between"):
        return one, bodies, []
    low, high = one.domain.args
    return one, bodies, [] if low == st.op("neg", st.INFINITY) or high == st.INFINITY else [compare(low, "<=", high)]


@law("monotonicity")
def lift(c: Context, left: Term, right: Term) -> Instance:
    """F[f] <= F[g] if f <= g at every point."""
    functional, (f, g), oriented = _aligned(c, left, right)
    return Instance([*oriented, pointwise(functional, compare(f, "<=", g))], compare(left, "<=", right))


@law("strict monotonicity")
def lift_strictly(c: Context, left: Term, right: Term) -> Instance:
    """F[f] < F[g] if f <= g at every point and f < g at one, for a sum; if f < g at every point, for a mean."""
    functional, (f, g), _ = _aligned(c, left, right)
    below = compare(f, "<", g)
    if isinstance(functional, Bind) and functional.kind != "expect":
        require(functional.kind == "sum", "a sum or an expectation")
        premises = [pointwise(functional, compare(f, "<=", g)), replace(functional, kind="any", body=below)]
        return Instance(premises, compare(left, "<", right))
    return Instance([pointwise(functional, below)], compare(left, "<", right))


@law()
def dominated(c: Context, low: Term, middle: Term, high: Term) -> Instance:
    """F[g] exists if f <= g <= h at every point, and F[f] and F[h] exist."""
    functional, (f, g, h), oriented = _aligned(c, low, middle, high)
    inside = pointwise(functional, st.both(compare(f, "<=", g), compare(g, "<=", h)))
    return Instance([*oriented, defined(low), defined(high), inside], defined(middle), [middle])


@law("exchanging the order")
def exchange(c: Context, term: Term) -> Instance:
    """Two functionals commute if neither's points depend on the other's, and one is a finite sum.

    So do series and expectations of a body that is not negative (Tonelli's theorem).
    """
    require(st.is_linear(term), "a sum, an integral or an expectation")
    outer = c.apart(term) if isinstance(term, Bind) else term
    inner = body_of(outer)
    require(st.is_linear(inner), "one functional inside another")
    if isinstance(inner, Bind):
        inner = replace(c, scope=c.scope | {getattr(outer, "variable", "")}).apart(inner)
    for one, other in ((outer, inner), (inner, outer)):
        frame = with_body(other, ZERO)
        moves = one.variable in c.forms.names(frame) if isinstance(one, Bind) else c.forms.is_random(frame)
        require(not moves, "ranges and conditions that do not depend on each other")
    swapped = with_body(inner, with_body(outer, body_of(inner)))
    if st.is_finite_sum(outer) or st.is_finite_sum(inner):
        return Instance([], st.same(term, swapped))
    kinds = sorted(each.kind if isinstance(each, Bind) else "mean" * len(children(each)) for each in (outer, inner))
    require(set(kinds) <= {"sum", "expect", "mean"} and kinds != ["mean", "mean"], "series or plain expectations")
    never_negative = pointwise(outer, pointwise(inner, compare(body_of(inner), ">=", ZERO)))
    return Instance([never_negative], st.same(term, swapped))


@law()
def termwise(c: Context, term: Term) -> Instance:
    """A functional of a finite sum exists if the functional of each of its terms does."""
    require(st.is_linear(term) and st.is_finite_sum(body_of(term)), "a functional of a finite sum")
    require(isinstance(term, Bind) or not (c.forms.is_random(term) and c.is_late(term)), "no late variable")
    swapped = children(exchange(c, term).conclusion)[1]
    return Instance([defined(with_body(term, ZERO)), defined(swapped)], defined(term), [term])
