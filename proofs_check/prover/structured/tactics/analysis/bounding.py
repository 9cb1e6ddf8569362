"""Put a bound for a series, a sum or an integral that has no closed form, and go on with the goal that results.

It proves `sum(1/k^3 for k in n+1..infinity) <= 1/(2*n^2)` given `n >= 1`, by the integral of 1/x³ from n on.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import permutations, product

from proofs_check.expressions.inversion import isolate
from proofs_check.kernel.analysis.derivatives import is_explicit
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.statements import ZERO, body_of, compare, op
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Compare,
    Entry,
    Op,
    Term,
    Var,
    children,
    free_variables,
    substitute,
    subterms,
)
from proofs_check.prover.analysis.bounds import bounds
from proofs_check.prover.analysis.extremes import plan_value_at, sampled_places
from proofs_check.prover.analysis.plans import Plan, apart, at, ends, is_analytic, is_closed_form, links_of, move
from proofs_check.prover.analysis.points import Points
from proofs_check.prover.analysis.tails import as_integrals
from proofs_check.prover.analysis.values import closed, reach_of, replaced
from proofs_check.prover.structured import shapes
from proofs_check.prover.structured.proofs import Proof
from proofs_check.prover.structured.shapes import is_aggregate, is_binder, is_link, is_op, outer_parts, rising
from proofs_check.prover.structured.tactics.analysis.evaluating import (
    evaluate,
    follow,
    is_evaluated,
    points_of,
    value_of,
)
from proofs_check.prover.structured.tactics.tactic import Tactic

_MOST_VARIANTS = 12


def _sides(term: Term, side: int) -> Iterator[tuple[Term, int]]:
    """The aggregates, each with a guess at the side from which it must be bounded if the term is from this one."""
    if is_aggregate(term):
        yield term, side
    for place, part in enumerate(() if is_aggregate(term) else children(term)):
        falls = is_op(term, "neg") or (is_op(term, "-", "/") and place == 1)
        for own in (1, -1) if is_op(term, "abs") else (-side if falls else side,):
            yield from _sides(part, own)


def _targets(proof: Proof, goal: Compare) -> list[tuple[Term, int]]:
    left, relation, right = rising(goal)
    found = [*_sides(left, 1), *_sides(right, -1)] if relation != "==" else []
    has_integral = any(is_binder(part, "integral") for part, _ in found)

    def is_worthwhile(term: Term) -> bool:
        if is_op(term, "expect") and len(children(term)) == 1:
            return any(is_binder(f, "all") and any(is_op(p, "prob") for p in subterms(f)) for f in proof.facts)
        is_plain = isinstance(term, Bind) and is_explicit(term.body, term.variable)
        if is_binder(term, "sup", "inf", "max", "min"):
            return is_plain and is_analytic(term)
        return bool(ends(term)) and (is_analytic(term) or has_integral or is_plain)

    return [
        (term, side) for term, side in dict.fromkeys(found) if is_worthwhile(term) and not is_evaluated(proof, term)
    ]


def _plans(proof: Proof, goal: Compare, term: Term, side: int, points: Points) -> Iterator[Plan]:
    if not isinstance(term, Bind):
        for fact in proof.facts:
            with suppress(Rejected):
                if is_binder(fact, "all") and isinstance(term, Op):
                    yield from as_integrals(term, fact, proof.context.fresh("t", st.REALS), points)
        return
    one, name = apart(term, points), proof.context.fresh("S", st.REALS)
    if not ends(one):
        if (side < 0) == (one.kind in ("sup", "max")):
            yield from (plan_value_at(one, place) for place in sampled_places(one, points)[:_MOST_VARIANTS])
        return
    if not is_explicit(one.body, one.variable) and is_analytic(term):
        others = [replace(one, body=body) for body in variants(proof, one) if is_explicit(body, one.variable)]
        yield from (Plan(other, (move("lift", *(one, other)[::side]),)) for other in others)
    left, right = (replaced(each, term, Var(name)) for each in goal.sides)
    roots = isolate(left, right, name)
    with suppress(Rejected, ArithmeticError):
        yield from bounds(one, side, points, roots[0].value if len(roots) == 1 else None)


def variants(proof: Proof, term: Bind) -> list[Term]:
    """The body, with each unknown part replaced by something that a for-all compares it with."""
    forms, bodies = proof.forms, [term.body]
    unknown = [p for p in outer_parts(term.body) if not isinstance(p, Op) or is_aggregate(p) or is_op(p, "abs")]
    for part in dict.fromkeys(p for p in unknown if not is_explicit(p, term.variable) or is_aggregate(p)):
        others = []
        places = [Var(term.variable), *(children(part) if isinstance(part, Call | Entry) else ())]
        facts = (fact for fact in proof.facts if is_binder(fact, "all"))
        for fact, place in product(facts, dict.fromkeys(places)):
            for link in links_of(fact.body):
                a, b = (substitute(each, {fact.variable: place}) for each in link.sides)
                others += [other for own, other in ((a, b), (b, a)) if _alike(own, part)]
                sizes = [other for own, other in ((a, b), (b, a)) if own == op("abs", part)]
                others += [*sizes, *(op("neg", size) for size in sizes)]
        bodies += [replaced(body, part, other) for body in bodies for other in others]
        if is_op(part, "prob"):
            capped = [*(op("min", st.ONE, other) for other in others), st.ONE]
            bodies += [replaced(term.body, part, other) for other in capped]
    is_monotone = any(isinstance(p, Call) and dict(forms.claim.functions).get(p.name) for p in unknown)
    bodies += [at(term, end) for end in ends(term) if is_monotone and not st.is_infinite(end)]
    return bodies[1 : _MOST_VARIANTS + 1]


def _alike(one: Term, other: Term) -> bool:
    """The same, or the chances of two events that differ in strictness alone."""
    if is_op(one, "prob") and is_op(other, "prob"):
        return children(one.args[0]) == children(other.args[0])
    return one == other


def is_between(proof: Proof, term: Term) -> bool:
    """A series or an integral of something unknown exists if the for-alls put its body between two that do."""
    if not (isinstance(term, Bind) and ends(term) and is_analytic(term)) or is_explicit(term.body, term.variable):
        return False
    one = apart(term, points_of(proof))
    others = [replace(one, body=body) for body in (*variants(proof, one), ZERO) if is_explicit(body, one.variable)]
    others = [other for other in dict.fromkeys(others) if proof.exists(other)]
    return any(proof.apply("dominated", low, term, high) for low, high in permutations(others, 2))


def describe(proof: Proof, part: Term) -> None:
    """The limit of an unknown sequence is bounded by the limits of its bounds, and exists if two of those agree.

    A function that a for-all defines has the derivative of its definition.
    """
    if (
        not is_binder(part, "limit", "derivative")
        or is_explicit(part.body, part.variable)
        or value_of(proof, part) is not None
    ):
        return
    points = points_of(proof)
    one, reach = apart(part, points), reach_of(part)
    others = [replace(one, body=body) for body in variants(proof, one)]
    if one.kind == "derivative":
        any(proof.apply("equal_bodies", other, part) and evaluate(proof, other) for other in others)
        return
    others = [other for other in others if is_closed_form(closed(other, points))]
    for low, high in permutations(others, 2):
        if closed(low, points) == closed(high, points) and proof.apply("squeeze", low, part, high, reach):
            return
    for other in others if proof.has_value(part) else ():
        _ = proof.apply("compare_limits", part, other, reach) or proof.apply("compare_limits", other, part, reach)


def _limits(proof: Proof, goal: Compare) -> list[Bind]:
    """The goal's limits, if there are several, all at one point, and one is of something unknown."""
    found = list(dict.fromkeys(part for part in outer_parts(goal) if is_binder(part, "limit")))
    is_unknown = not all(is_explicit(part.body, part.variable) for part in found)
    return found if len(found) > 1 and is_unknown and len({part.domain for part in found}) == 1 else []


def _compare_before_the_limit(proof: Proof, goal: Compare) -> bool:
    """Each side is the limit of what it becomes without its limits, and those two are compared near the point."""
    limits, (left, relation, right) = _limits(proof, goal), rising(goal)
    one = proof.context.apart(limits[0])
    bodies: dict[Term, Term] = {part: at(part, Var(one.variable)) for part in limits}
    low, high = (replace(one, body=shapes.replaced(side, bodies.get)) for side in (left, right))
    for side, whole in ((left, low), (right, high)):
        if side not in limits and not proof.apply("limit_of_parts", whole, *limits):
            return False
    pairs = [(low, high), (high, low)][: 2 if relation == "==" else 1]
    is_compared = proof.close(goal) or all(proof.apply("compare_limits", *pair, reach_of(one)) for pair in pairs)
    return is_compared and proof.close(goal)


BEFORE_THE_LIMIT = Tactic("comparing before the limit", 1, _limits, _compare_before_the_limit, is_decisive=True)


def _bound(proof: Proof, goal: Compare) -> bool:
    points, targets = points_of(proof), _targets(proof, goal)
    for term, side in targets:
        for found in _plans(proof, goal, term, side, points):
            proof.prover.deadline.check()
            rest = replaced(goal, term, found.value)
            is_sampled = is_explicit(body_of(term), getattr(term, "variable", "")) and (term, -side) not in targets
            if is_sampled and not points.seems_true(closed(rest, points)):
                continue
            if not follow(proof, found, compare(term, "<=" if side > 0 else ">=", found.value)):
                continue
            proof.say("by a bound on {}", term)
            if proof.close(goal) or ((term, -side) not in targets and _go_on(proof, rest, term) and proof.close(goal)):
                return True
    return False


def _go_on(proof: Proof, goal: Term, bounded: Term) -> bool:
    """A change of form that leaves one explicit integral, or one of a tail, is part of the same step."""
    if is_link(goal) and proof.exists(goal) and (is_op(bounded, "expect") or _is_explicit(proof, goal)):
        return proof.have(goal, lambda inner, _: _bound(inner, goal))
    return proof.prove(goal)


def _is_explicit(proof: Proof, goal: Compare) -> bool:
    """Whether all that is left to bound is one explicit series or integral, or several that are numbers."""
    left = {part for part in outer_parts(goal) if is_aggregate(part) and not is_evaluated(proof, part)}
    is_plain = all(
        isinstance(part, Bind) and is_analytic(part) and is_explicit(part.body, part.variable) for part in left
    )
    return (len(left) == 1 or not free_variables(*left)) and is_plain and bool(_targets(proof, goal))


def _is_direct(proof: Proof, goal: Compare) -> bool:
    """Whether all that does not cancel is one series or integral, or one mean whose tails are known."""
    atoms = proof.forms.gap(goal).atoms
    inside = {*atoms, *(b for a in atoms if a.kind not in ("linear", "expect") for arg in a.args for b in arg.atoms)}
    left = {p for p in outer_parts(goal) if is_aggregate(p) and not inside.isdisjoint(proof.forms.form(p).atoms)}
    return (
        len(left) == 1
        and any(term in left and (is_op(term, "expect") or is_analytic(term)) for term, _ in _targets(proof, goal))
    ) or _is_explicit(proof, goal)


BOUND_EXPLICIT = Tactic("bounding a sum or an integral", 1, _is_direct, _bound)
BOUND = replace(BOUND_EXPLICIT, cost=2, fits=lambda proof, goal: _targets(proof, goal) and not _is_direct(proof, goal))
