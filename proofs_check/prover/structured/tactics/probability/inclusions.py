"""Bound the chance of an event by that of a smaller one which the facts speak of, after naming any example at hand.

This is symmetrisation. Write P for the mean over s or t of an indicator. It proves `P(any(a(h, s) for h in H)) <=
2*P(P(any(a(h, s) and b(h, t) for h in H)))` given `P(b(h, t)) >= 1/2` for each h.
"""

from __future__ import annotations

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.statements import ONE, ZERO, compare, with_body
from proofs_check.kernel.terms import Compare, Term, children
from proofs_check.prover.structured import instances
from proofs_check.prover.structured.proofs import QUICK, Method, Proof, under
from proofs_check.prover.structured.shapes import as_functional, body_at, frame, is_binder, is_link, is_op, outer_parts
from proofs_check.prover.structured.tactics.tactic import Tactic


def _event(indicator: Term) -> Term | None:
    return indicator.args[0] if is_op(indicator, "if") and indicator.args[1:] == (ONE, ZERO) else None


def _chances(term: Term) -> list[Term]:
    """The means, sums and integrals of indicators among the outer parts."""
    found = (as_functional(part) for part in outer_parts(term))
    return [part for part in found if st.is_linear(part) and _event(st.body_of(part))]


def _existential(goal: Term) -> Term | None:
    """An event that something exists, whose indicator is an outer part."""
    return next((event for part in outer_parts(goal) if (event := _event(part)) and is_binder(event, "any")), None)


def _by_implication(proof: Proof, goal: Compare) -> bool:
    """One indicator is at most another."""
    small, large = (children(side)[0] for side in goal.sides)

    def where_it_occurs(inner: Proof, _: Term) -> bool:
        instances.instantiate(inner, [large])
        shown = inner.prove(large) and inner.apply("holds", large) and inner.apply("holds", small)
        return bool(shown) and inner.close(goal)

    def elsewhere(inner: Proof, _: Term) -> bool:
        return bool(inner.apply("holds", st.negation(small)) and inner.apply("indicator", large)) and inner.close(goal)

    return proof.exists(goal) and proof.by_cases(small, goal, where_it_occurs, elsewhere)


def _include(proof: Proof, goal: Compare) -> bool:
    forms, own = proof.forms, _chances(goal)
    proof.prover.gather(proof, goal)
    known = {forms.form(each): each for fact in proof.facts if is_link(fact) for each in _chances(fact)}
    for chance in own:
        model = proof.context.apart(chance) if is_binder(chance, "expect", "sum", "integral") else chance
        if not isinstance(model, Compare) and proof.exists(nothing := with_body(model, ZERO)):
            proof.apply("lift", nothing, model, budget=QUICK)
        for other in known.values():
            if frame(forms, other) != frame(forms, model) or forms.form(other) == forms.form(model):
                continue
            if not _event(body := body_at(forms, other, model)):
                continue
            for pair in ((body, st.body_of(model)), (st.body_of(model), body)):
                if under(proof, st.pointwise(model, compare(pair[0], "<=", pair[1])), _by_implication):
                    proof.say("since one event is part of another")
                    proof.apply("lift", *(with_body(model, each) for each in pair))
                    break
    return proof.close(goal)


def _by_inclusion(proof: Proof, goal: Compare) -> bool:
    with proof.limited(QUICK):
        if all(map(_event, goal.sides)) and goal.relations == ("<=",):
            return _by_implication(proof, goal)
        if (some := _existential(goal)) is None:
            return _include(proof, goal)

        def where(case: Term) -> Method:
            return lambda inner, _: inner.apply("holds", case) is not None and _include(inner, goal)

        return proof.by_cases(some, goal, where(some), where(st.negation(some)))


def _fits(proof: Proof, goal: Compare) -> bool:
    return bool(_existential(goal)) or any(
        is_binder(_event(st.body_of(each)) or ZERO, "any") for each in _chances(goal)
    )


INCLUSION = Tactic("including one event in another", 1, _fits, _by_inclusion, is_decisive=True)
