"""The axioms of a metric, at the points that a proof has measured, and how far an extreme moves with its point.

With these facts `|inf(d(x, z) for z in S) - inf(d(y, z) for z in S)| <= d(x, y)` is linear arithmetic.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations, permutations
from typing import TypeGuard

from proofs_check.kernel.logic.laws.extremes import EXTREMES, side
from proofs_check.kernel.logic.statements import ZERO, compare, op
from proofs_check.kernel.terms import Bind, Call, Compare, Term
from proofs_check.prover.structured.arithmetic import by_linear
from proofs_check.prover.structured.proofs import GLANCE, Proof
from proofs_check.prover.structured.shapes import is_binder, outer_parts

_MOST_POINTS = 5  # They have 30 triangle inequalities, and a linear program takes only so many rows.


def describe(proof: Proof, part: Term) -> None:
    if _is_distance(part, proof):
        _add_axioms(proof, part)
    elif isinstance(part, Compare):
        extremes = (each for each in outer_parts(part) if is_binder(each, *EXTREMES) and _is_distance(each.body, proof))
        for one, other in permutations(dict.fromkeys(extremes), 2):
            _compare_extremes(proof, one, other)


def _is_distance(term: Term, proof: Proof) -> TypeGuard[Call]:
    return isinstance(term, Call) and (term.name, "metric") in proof.forms.claim.functions and len(term.args) == 2


def _add_axioms(proof: Proof, distance: Call) -> None:
    measured = [*distance.args]
    for fact in reversed(proof.facts):
        match fact:
            case Compare((Call(distance.name, ends), bound), (">=",)) if bound == ZERO:
                measured += ends
    points = list({proof.forms.form(point): point for point in measured}.values())[:_MOST_POINTS]
    proof.apply("metric", distance, distance.args[0])
    for pair in combinations(points, 2):
        forms = frozenset(map(proof.forms.form, pair))
        for via in points:
            if via not in pair and proof.first_time("detour", distance.name, forms, proof.forms.form(via)):
                proof.apply("metric", Call(distance.name, pair), via)


def _compare_extremes(proof: Proof, one: Bind, other: Bind) -> None:
    """If they are the same extreme of the distances from x and from y, the one is within d(x, y) of the other."""
    forms, (x, y) = proof.forms, (_fixed_end(proof, each) for each in (one, other))
    if x is None or y is None or x == y or not isinstance(one.body, Call) or one.variable in forms.names(y):
        return
    d, moved = one.body.name, replace(one.body, args=tuple(y if end == x else end for end in one.body.args))
    if forms.form(other) != forms.form(replace(one, body=moved)) or not proof.first_time("moved", one, other):
        return
    if (bounds := proof.apply("bounds_values", other)) is None:
        return
    bound = op("+" if side(one) == "<=" else "-", other, Call(d, (x, y)))

    def at_point(inner: Proof, target: Term) -> bool:
        z = inner.variables[-1]
        instance = inner.apply("instance", bounds, z, budget=GLANCE)

        def by_triangle(innermost: Proof, goal: Term) -> bool:
            if instance is not None and one.condition is not None:
                innermost.apply("detach", instance, budget=GLANCE)
            for ends, third in (((x, z), y), ((y, z), x), ((x, y), z)):
                innermost.apply("metric", Call(d, ends), third)
            return by_linear(innermost, goal)

        return by_triangle(inner, target) if one.condition is None else inner.inside(target, by_triangle)

    if proof.inside(replace(one, kind="all", body=compare(one.body, side(one), bound)), at_point):
        proof.apply("has_values", one)
        proof.apply("least_bound", one, bound, budget=GLANCE)


def _fixed_end(proof: Proof, extreme: Bind) -> Term | None:
    ends = extreme.body.args if isinstance(extreme.body, Call) else ()
    fixed = [end for end in ends if extreme.variable not in proof.forms.names(end)]
    return fixed[0] if len(fixed) == 1 else None
