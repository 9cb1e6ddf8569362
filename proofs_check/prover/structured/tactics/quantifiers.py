"""Goals of logic: that something exists, that something is false, and that something holds for every integer."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.terms import Bind, Op, Term, children, rational, subterms
from proofs_check.prover.structured.instances import Targets, values_for
from proofs_check.prover.structured.proofs import GLANCE, QUICK, Proof
from proofs_check.prover.structured.shapes import is_binder, is_link, is_op
from proofs_check.prover.structured.tactics.extremes.points import name_attained
from proofs_check.prover.structured.tactics.tactic import Tactic

_MOST_EXAMPLES = 14


def by_example(proof: Proof, goal: Term) -> bool:
    """Try the terms that the facts mention, then any member of the domain."""
    if not isinstance(goal, Bind):
        return False
    forms = proof.forms
    if goal.body == st.TRUE:
        for term, _ in list(proof.context.marks.values()):
            fits = is_binder(term, "sup", "inf", "max", "min") and forms.form(st.inhabited(term)) == forms.form(goal)
            if fits and proof.has_value(term) and proof.apply("has_values", term):
                return True
    if not isinstance(goal.domain, Op | Bind) and proof.apply("inhabited", goal.domain) and proof.knows(goal):
        return True
    proof.prover.gather(proof, goal)
    _name_terms(proof, goal)
    name_attained(proof)
    facts = [fact for fact in proof.facts if not isinstance(fact, Bind)]
    values = [*values_for(proof, goal, Targets(forms, facts)), *reversed(proof.variables)]
    if is_op(goal.domain, "range", "listed"):
        values += [end for end in goal.domain.args if not st.is_infinite(end)]
    elif is_op(goal.domain, "reals", "integers"):
        sides = [node for part in children(goal)[1:] for link in subterms(part) if is_link(link) for node in link.sides]
        bounds = [side for side in sides if forms.names(side) <= proof.context.scope - {goal.variable}]
        values += [*map(rational, (1, 0)), *bounds, *(st.op("/", st.op("+", *bounds[:2]), st.TWO) for _ in bounds[1:2])]
        values += [st.op(name, bound, st.ONE) for bound in bounds[:1] for name in "+-"]
    elif is_op(goal.domain, "vectors"):
        values.append(Op("zero_vector"))
    budget = None if len(values) < 3 else max(proof.budget - 2, QUICK)
    return any(proof.apply("example", goal, value, budget=budget) for value in dict.fromkeys(values[:_MOST_EXAMPLES]))


def _name_terms(proof: Proof, goal: Bind) -> None:
    """A positive sum over the same domain has a positive term."""
    totals = (side for h in proof.forms.claim.given if is_link(h) for side in h.sides if is_binder(side, "sum"))
    for total in totals:
        if total.domain == goal.domain and proof.prove(st.compare(total, ">", st.ZERO), GLANCE):
            some = replace(total, kind="any", body=st.compare(total.body, ">", st.ZERO))

            def otherwise(inner: Proof, absurd: Term, total: Bind = total) -> bool:
                inner.prover.gather(inner, absurd)
                return bool(inner.apply("lift", total, st.with_body(total, st.ZERO), budget=QUICK)) and inner.close(
                    absurd
                )

            if proof.inside(st.implies(st.negation(some), st.FALSE), otherwise) and proof.apply("absurd", some):
                proof.choose(some)


def _contradict(proof: Proof, goal: Term) -> bool:
    """Suppose the opposite, whose instances and examples may then be used."""
    proof.say("by contradiction")
    if is_link(goal):
        return any(proof.prove(st.compare(goal.sides[0], relation, goal.sides[1])) for relation in "><")
    return proof.apply("absurd", goal) is not None


def _is_negative(proof: Proof, goal: Term) -> bool:
    if is_link(goal):
        return goal.relations == ("!=",) and goal != st.FALSE and proof.forms.sort(goal.sides[0]) == "number"
    return is_op(goal, "not")


CONTRADICT = Tactic("contradiction", 0, _is_negative, _contradict, any_goal=True)
