"""The laws that sums, series, integrals and expectations share. Their linearity is in the normal form."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.contexts import Context
from proofs_check.kernel.logic.laws.registry import Instance, law, operands, require
from proofs_check.kernel.logic.statements import ONE, TWO, ZERO, body_of, compare, defined, op, pointwise, with_body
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
    return one, bodies, _orientation(one)


def _orientation(functional: Term) -> list[Term]:
    """What puts the ends of an integral in order."""
    match functional:
        case Bind(_, _, Op("between", (low, high))) if low != op("neg", st.INFINITY) and high != st.INFINITY:
            return [compare(low, "<=", high)]
    return []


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

    So do any two, but for a conditional mean, if the body is not negative (Tonelli's theorem).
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
    means = [each for each in (outer, inner) if not isinstance(each, Bind)]
    require(len(means) < 2 and all(len(children(mean)) == 1 for mean in means), "at most one mean, with no condition")
    never_negative = pointwise(outer, pointwise(inner, compare(body_of(inner), ">=", ZERO)))
    return Instance([*_orientation(outer), *_orientation(inner), never_negative], st.same(term, swapped))


@law()
def termwise(c: Context, term: Term) -> Instance:
    """A functional of a finite sum exists if the functional of each of its terms does."""
    require(st.is_linear(term) and st.is_finite_sum(body_of(term)), "a functional of a finite sum")
    require(isinstance(term, Bind) or not (c.forms.is_random(term) and c.is_late(term)), "no late variable")
    swapped = children(exchange(c, term).conclusion)[1]
    return Instance([defined(with_body(term, ZERO)), defined(swapped)], defined(term), [term])


@law("the Cauchy-Schwarz inequality")
def bound_by_squares(c: Context, first: Term, middle: Term, last: Term) -> Instance:
    """F[b]² <= F[a]·F[c] if a >= 0, c >= 0 and b² <= a·c at every point."""
    functional, (f, g, h), oriented = _aligned(c, first, middle, last)
    each = st.both(compare(f, ">=", ZERO), compare(h, ">=", ZERO), compare(op("^", g, TWO), "<=", op("*", f, h)))
    return Instance([*oriented, pointwise(functional, each)], compare(op("^", middle, TWO), "<=", op("*", first, last)))


@law("Hölder's inequality")
def bound_by_powers(c: Context, first: Term, middle: Term, last: Term) -> Instance:
    """F[b] <= F[u^p]^(1/p)·F[v^q]^(1/q) if u >= 0, v >= 0 and b <= u·v at every point, for conjugate p and q."""
    functional, (f, g, h), oriented = _aligned(c, first, middle, last)
    (u, p), (v, q) = operands(f, "^"), operands(h, "^")
    require(not c.forms.is_random(op("+", p, q)), "exponents that are not random")
    shares = op("/", ONE, p), op("/", ONE, q)
    each = st.both(compare(u, ">=", ZERO), compare(v, ">=", ZERO), compare(g, "<=", op("*", u, v)))
    premises = [compare(p, ">", ONE), st.same(op("+", *shares), ONE), pointwise(functional, each)]
    bound = op("*", op("^", first, shares[0]), op("^", last, shares[1]))
    return Instance([*oriented, *premises], compare(middle, "<=", bound))
