"""Gather the sums, integrals or expectations of one kind on each side, and compare their bodies at a fresh point.

It proves `Pr(X >= t) <= E[X]/t` given `X >= 0` and `t > 0`, from 1[X >= t] <= X/t.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from proofs_check.expressions.building import add, div, mul, sub
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.existence import is_steady
from proofs_check.kernel.logic.statements import ONE, ZERO, compare, with_body
from proofs_check.kernel.polynomials import ONE as UNIT
from proofs_check.kernel.polynomials import Poly
from proofs_check.kernel.terms import Bind, Compare, Term, children
from proofs_check.prover.structured.arithmetic import relevant
from proofs_check.prover.structured.proofs import GLANCE, QUICK, Proof
from proofs_check.prover.structured.shapes import (
    Combination,
    body_at,
    combination,
    frame,
    is_link,
    is_op,
    leaves,
    outer_parts,
    rising,
)
from proofs_check.prover.structured.spelling import Spelling
from proofs_check.prover.structured.tactics.tactic import Tactic
from proofs_check.prover.structured.writing import written

_MOST_FRAMES = 3


def functionals(proof: Proof, goal: Compare) -> list[Term]:
    """One application of each functional that the goal is linear in, and that does not cancel."""
    atoms = set(proof.forms.gap(goal).atoms)
    found = [leaf for side in goal.sides for leaf in leaves(side, st.is_linear)]
    alive = [leaf for leaf in found if atoms.intersection(proof.forms.form(leaf).atoms)]
    return list({frame(proof.forms, leaf): leaf for leaf in reversed(alive)}.values())[::-1]


def gathered(proof: Proof, side: Term, model: Term) -> Combination:
    """The applications of the model's functional in a side, with coefficients that may go inside it."""
    forms = proof.forms

    def is_leaf(term: Term) -> bool:
        return st.is_linear(term) and frame(forms, term) == frame(forms, model) and forms.sort(term) == "number"

    pairs, rest = combination(side, is_leaf)
    if isinstance(model, Bind):
        return pairs, rest
    outside = [mul(c, leaf) for c, leaf in pairs if not is_steady(forms, model, c)]
    return [pair for pair in pairs if is_steady(forms, model, pair[0])], reduce(add, outside, rest)


def _without_common(proof: Proof, left: Combination, right: Combination) -> tuple[Combination, Combination]:
    def keys(found: Combination) -> list[object]:
        return [proof.forms.form(mul(c, leaf)) for c, leaf in found[0]]

    common = {key for key in keys(left) if keys(left).count(key) == keys(right).count(key)}
    one, other = (([p for p, key in zip(s[0], keys(s), strict=True) if key not in common], s[1]) for s in (left, right))
    return one, other


def bodies(proof: Proof, goal: Compare, model: Term) -> Iterator[tuple[Term, Term, Term]]:
    """The functional, and two bodies that the two sides come to: one pair for each way to deal with the rest."""
    forms = proof.forms
    left, _, right = rising(goal)
    sides = _without_common(proof, gathered(proof, left, model), gathered(proof, right, model))
    found = [leaf for pairs, _ in sides for _, leaf in pairs]
    if not found:
        return
    if isinstance(model, Bind):
        filters = {forms.shape(with_body(leaf, ZERO)) for leaf in found}
        model = proof.context.apart(
            found[0] if len(filters) == 1 and isinstance(found[0], Bind) else replace(model, condition=None)
        )

    def body(leaf: Term) -> Term:
        keeps_filter = isinstance(model, Bind) and isinstance(leaf, Bind) and model.condition is not None
        return body_at(forms, replace(leaf, condition=None) if keeps_filter and isinstance(leaf, Bind) else leaf, model)

    low, high = (reduce(add, (mul(c, body(leaf)) for c, leaf in pairs), ZERO) for pairs, _ in sides)
    (_, below), (_, above) = sides
    if not forms.form(rest := sub(above, below)):
        yield model, low, high
        return
    is_mean = not isinstance(model, Bind) or model.kind == "expect"
    if is_mean and (isinstance(model, Bind) or is_steady(forms, model, rest)):
        yield model, add(low, below), add(high, above)
        return
    if goal.relations == ("==",) and any(a.kind == "linear" and a.args[2] != UNIT for a in forms.form(rest).atoms):
        return
    masses = list(_masses(proof, model, goal, forms.form(rest))) if isinstance(model, Bind) else []
    if len(laws := [weight for weight, mass in masses if mass == ONE]) == 2:  # Two distributions often share alike.
        masses.insert(2, (add(*laws), st.TWO))
    for weight, mass in masses:
        share = Spelling(forms, [goal]).term(symbols.times([forms.form(rest), symbols.power(forms.form(mass), -1)]))
        share = share if proof.has_value(share) and not _loses_norm(proof, rest, share) else div(rest, mass)
        if proof.has_value(share) or (proof.prove(compare(mass, ">", ZERO), QUICK) and proof.has_value(share)):
            if weight is not ONE and not forms.form(mass).number:  # The mass may be only a bound.
                proof.prove(compare(share, ">=", ZERO), QUICK)
            yield model, low, add(high, mul(share, weight))
    if goal.relations != ("==",) or relevant(proof, goal):
        yield model, low, high


def _loses_norm(proof: Proof, term: Term, expanded: Term) -> bool:
    """Whether multiplying out has turned a squared norm into inner products, which hides the vector."""
    kept = {proof.forms.form(part) for part in outer_parts(expanded) if is_op(part, "norm")}
    return any(is_op(part, "norm") and proof.forms.form(part) not in kept for part in outer_parts(term))


def _masses(proof: Proof, model: Bind, goal: Compare, rest: Poly) -> Iterator[tuple[Term, Term]]:
    """Bodies whose functional the facts give or bound, with that value, over which a constant can be spread."""
    forms = proof.forms
    for fact in relevant(proof, goal, True) if model.condition is None else ():
        for total, mass in (fact.sides, fact.sides[::-1]) if is_link(fact) and fact.relations != ("!=",) else ():
            pairs, other = gathered(proof, total, model)
            p = forms.form(mass)
            is_factor = len(p) == 1 and all(set(own) <= set(m) for own in p.terms for m in rest.terms)
            if len(pairs) == 1 and not forms.form(other) and is_factor:
                yield mul(pairs[0][0], body_at(forms, pairs[0][1], model)), mass
    if model.kind == "sum" and not st.is_series(model):
        if model.condition is None and is_op(model.domain, "range"):
            if (count := proof.apply("count", model.domain, budget=GLANCE)) is not None:
                yield ONE, children(count)[1]
        else:
            proof.prover.gather(proof, compare(size := with_body(model, ONE), ">", ZERO))
            yield ONE, size


def lift(proof: Proof, model: Term, low: Term, relation: str, high: Term) -> bool:
    """F[low] and F[high] stand in the relation, because their bodies do."""
    left, right = with_body(model, low), with_body(model, high)
    if not (proof.exists(left) and (relation == "==" or proof.exists(right))):
        return False
    law = {"==": "equal_bodies", "<=": "lift", "<": "lift_strictly"}[relation]
    return proof.apply(law, left, right) is not None


def _pure(proof: Proof, goal: Compare) -> list[Term]:
    """The functionals whose applications leave nothing of the goal, but for a plain constant if they are means."""

    def is_enough(model: Term) -> bool:
        rest = proof.forms.form(sub(*(gathered(proof, side, model)[1] for side in goal.sides)))
        return not rest or (not isinstance(model, Bind) and all(a.kind == "var" for a in rest.atoms))

    return list(filter(is_enough, functionals(proof, goal)))


def _lift(proof: Proof, goal: Compare) -> bool:
    relation = rising(goal)[1]
    for version in _versions(proof, goal):
        for each in (_pure(proof, version) or functionals(proof, version))[:_MOST_FRAMES]:
            for model, low, high in bodies(proof, version, each):
                for tried in (relation, "<=") if relation == "<" else (relation,):
                    if lift(proof, model, low, tried, high) and proof.close(goal):
                        return True
    return False


def _versions(proof: Proof, goal: Compare) -> Iterator[Compare]:
    """The goal as it is written; and multiplied out, if that makes parts cancel."""
    yield goal
    inside = {a for side in goal.sides for leaf in leaves(side, st.is_linear) for a in proof.forms.form(leaf).atoms}
    gap = proof.forms.gap(goal)
    cancels = len(inside) > 2 and any(a.kind in ("linear", "expect") and a not in gap.atoms for a in inside)
    if cancels and proof.has_value(simpler := written(gap)) and proof.forms.form(simpler) == gap:
        yield Compare((simpler, ZERO), goal.relations)


LIFT = Tactic("comparing point by point", 0, _pure, _lift)
LIFT_WITH_REST = replace(
    LIFT, cost=1, descends=True, fits=lambda proof, goal: functionals(proof, goal) and not _pure(proof, goal)
)
