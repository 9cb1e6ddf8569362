"""What holds of one part of a goal, whatever the goal says of it."""

from __future__ import annotations

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.statements import ZERO, compare, op
from proofs_check.kernel.polynomials import lift
from proofs_check.kernel.terms import Bind, Compare, Op, Term
from proofs_check.prover.structured.proofs import GLANCE, Proof
from proofs_check.prover.structured.shapes import is_aggregate, is_op, rising
from proofs_check.prover.structured.writing import written


def describe(proof: Proof, part: Term) -> None:
    match part:
        case Op("prob", _):
            proof.apply("chance", part)
        case Op("if", (condition, _, _)):
            if proof.has_value(condition) and (truth := proof.context.truth(condition)) is not None:
                proof.apply("holds", condition if truth else st.negation(condition))
            else:
                proof.apply("indicator", condition)
        case Bind("sup" | "inf" | "max" | "min"):
            proof.apply("bounds_values", part)
        case Bind("argmin" | "argmax"):
            proof.apply("best_point", part)
        case Compare(_, ("<" | ">",)):
            low, _, high = rising(part)
            if symbols.is_whole(proof.forms.gap(part)) and proof.knows(part):
                proof.apply("round_up", low, high)
    if is_aggregate(part):
        for factor in proof.forms.form(part).atoms:
            if is_op(simple := written(lift(factor)), "size"):
                _count(proof, simple.args[0])
            elif is_op(simple, "prob") and proof.has_value(simple) and not proof.knows(compare(simple, ">=", ZERO)):
                proof.apply("chance", simple)


def _count(proof: Proof, domain: Term) -> None:
    if not proof.first_time("counted", proof.forms.form(domain)) or not proof.has_value(size := op("size", domain)):
        return
    if is_op(domain, "range") and proof.apply("count", domain, budget=GLANCE):
        return
    x = proof.context.fresh("x", domain)
    total = Bind("sum", x, domain, st.ONE)
    if isinstance(domain, Op | Bind):
        proof.apply("lift", st.with_body(total, ZERO), total)
    elif proof.apply("inhabited", domain) and proof.apply("lift_strictly", st.with_body(total, ZERO), total):
        proof.apply("whole_size", domain)
        proof.apply("round_up", ZERO, size)
