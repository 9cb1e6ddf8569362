"""What holds of one part of a goal, whatever the goal says of it."""

from __future__ import annotations

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic import symbols
from proofs_check.kernel.logic.laws.extremes import is_point
from proofs_check.kernel.logic.statements import ZERO, compare, op
from proofs_check.kernel.polynomials import Atom, lift
from proofs_check.kernel.terms import Bind, Compare, Op, Term, Var, children, subterms
from proofs_check.prover.structured.arithmetic import by_scalar
from proofs_check.prover.structured.proofs import GLANCE, Method, Proof
from proofs_check.prover.structured.shapes import (
    as_functional,
    body_at,
    exponent_of,
    is_aggregate,
    is_binder,
    is_link,
    is_op,
    outer_parts,
    rising,
)
from proofs_check.prover.structured.tactics.existence import as_combination
from proofs_check.prover.structured.tactics.simplifying import logarithm_of
from proofs_check.prover.structured.writing import written


def describe(proof: Proof, part: Term) -> None:
    match part:
        case Op("prob", _):
            proof.apply("chance", part)
        case Op("expect", (Bind("sum") as total,)) if not st.is_series(total):
            proof.apply("exchange", part, budget=GLANCE)
        case Op("if", (condition, _, _)):
            if proof.has_value(condition) and (truth := proof.context.truth(condition)) is not None:
                proof.apply("holds", condition if truth else st.negation(condition))
            else:
                proof.apply("indicator", condition)
        case Bind("sup" | "inf" | "max" | "min"):
            proof.apply("bounds_values", part)
        case Bind("sum") if not st.is_series(part) and proof.first_time("picked", proof.forms.form(part)):
            picked_out(proof, part)
            if is_op(part.body, "if") and part.body.args[1:] == (st.ONE, ZERO):
                proof.apply("bounds_terms", part, budget=GLANCE)
        case Bind("prod", _, _, body) if proof.forms.sort(part) == "number" and _has_plain_sign(body):
            logarithm_of(proof, proof.context.apart(part))
        case Compare(_, (_,)) if proof.knows(part):
            low, relation, high = rising(part)
            if relation == "<" and symbols.is_whole(proof.forms.gap(part)):
                proof.apply("round_up", low, high)
            for extreme, kind in ((low, "min"), (high, "max")):
                if is_binder(extreme, kind) and _is_supposed(proof, part):
                    proof.apply("attained", extreme)
            if (found := cleared(part)) is not None:
                by_scalar(proof, found)
    if is_aggregate(part):
        for best in filter(is_point, subterms(part)):
            if proof.has_value(best) and proof.first_time("best", proof.forms.shape(best)):
                proof.apply("best_point", best)
        for factor in proof.forms.form(part).atoms:
            if is_op(simple := written(lift(factor)), "size"):
                _count(proof, simple.args[0])
            elif st.is_finite_sum(simple) and simple != part and _has_test(factor) and proof.has_value(simple):
                proof.done.add(("picked", proof.forms.form(simple)))
                picked_out(proof, simple)
            elif is_op(simple, "prob") and proof.has_value(simple) and not proof.knows(compare(simple, ">=", ZERO)):
                proof.apply("chance", simple)
            elif is_op(simple, "expect") and not proof.has_value(simple):
                proof.have(st.defined(simple), lambda inner, goal: as_combination(inner, goal.sides[0]))


def _is_supposed(proof: Proof, link: Compare) -> bool:
    """Whether it is an inequality that the claim or a case states, and not one that a law gave."""
    stated = (*proof.forms.claim.given, *(place.condition for place in proof.path))
    return link.relations != ("==",) and link in stated


def _has_plain_sign(factor: Term) -> bool:
    """Whether only the hypotheses could make it positive, which is quick to find out."""
    return not any(is_aggregate(part) or exponent_of(part) for part in outer_parts(factor))


def cleared(link: Compare) -> Compare | None:
    """A comparison of a mean given an event, times the probability of that event."""
    for k, side in enumerate(link.sides):
        if is_aggregate(side) and is_op(ratio := as_functional(side), "/"):
            sides = (ratio.args[0], op("*", link.sides[1 - k], ratio.args[1]))
            return Compare(sides[::-1] if k else sides, link.relations)
    return None


def picked_out(proof: Proof, total: Term) -> Term | None:
    """A sum whose terms have the factor 1[i = v] is its term at v."""
    assert isinstance(total, Bind)
    forms, one = proof.forms, proof.context.apart(total)
    x = Var(one.variable)
    tests = (node for part in children(one)[1:] for node in subterms(part) if is_link(node) and x in node.sides)
    for test in tests:
        (value, *_), body = [*(side for side in test.sides if side != x), x], body_at(forms, one, one)
        if test.relations == ("==",) and forms.names(value) <= proof.context.scope and forms.sort(one) == "number":
            only = Bind("sum", x.name, one.domain, body, test)
            if forms.form(only) == forms.form(total):
                fact = proof.apply("single", only, value) or _if_member(proof, only, value)
                return fact and children(fact)[1]
    return None


def _if_member(proof: Proof, only: Bind, value: Term) -> Term | None:
    """The same, where v may lie outside the range."""
    inside = st.member(value, only.domain)
    if not is_op(only.domain, "range") or any(is_op(node, *st.AVERAGES) for node in subterms(only.body)):
        return None
    fact = st.same(only, op("if", inside, proof.forms.put(only.body, only.variable, value), ZERO))

    def by(law: str, *args: Term) -> Method:
        return lambda inner, _: inner.apply(law, *args) and inner.close(fact)

    return fact if proof.by_cases(inside, fact, by("single", only, value), by("empty", only)) else None


def _has_test(total: Atom) -> bool:
    """Whether the terms of a sum have the indicator of an equation as a factor."""
    return total.kind == "linear" and any(factor.kind == "zero" for factor in total.args[2].atoms)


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
