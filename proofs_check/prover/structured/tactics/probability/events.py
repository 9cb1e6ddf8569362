"""Inequalities between probabilities, or sizes of sets, as a linear program over the cells of a Venn diagram.

It proves `Pr(A and B and C) >= 1 - d` given `Pr(A) >= 1 - d/2`, `Pr(not B) <= d/4` and `Pr(not C) <= d/4`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import product

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.statements import ONE, ZERO, compare, op, with_body
from proofs_check.kernel.terms import Bind, Compare, Term, Var, children, is_statement
from proofs_check.prover.structured.arithmetic import by_linear, relevant
from proofs_check.prover.structured.instances import is_given
from proofs_check.prover.structured.proofs import QUICK, Proof
from proofs_check.prover.structured.shapes import as_functional, is_binder, is_link, is_op, outer_parts, rising
from proofs_check.prover.structured.tactics.chaining import is_chance_bound, substituted
from proofs_check.prover.structured.tactics.lifting import lift
from proofs_check.prover.structured.tactics.parts import cleared
from proofs_check.prover.structured.tactics.ranges import extended, sums_in
from proofs_check.prover.structured.tactics.tactic import Tactic

_MOST_EVENTS = 5


def _basic(statement: Term) -> list[Term]:
    if is_op(statement, "and", "or", "not"):
        return [event for part in statement.args for event in _basic(part)]
    return list(statement.links()) if isinstance(statement, Compare) else [statement]


def _distinct(proof: Proof, events: list[Term]) -> list[Term]:
    atoms = {proof.forms.form(event).atoms: event for event in reversed(events)}
    return [event for key, event in reversed(atoms.items()) if key][:_MOST_EVENTS]


def _cells(events: list[Term]) -> list[Term]:
    return [st.both(*cell) for cell in product(*((event, st.negation(event)) for event in events))]


def _venn(proof: Proof, goal: Compare) -> bool:
    facts = [fact for fact in relevant(proof, goal, True) if is_given(proof, fact) and not is_chance_bound(fact)]
    chances = [part for term in (goal, *facts) for part in outer_parts(term) if is_op(part, "prob")]
    stated = [each for part in chances for each in (part.args[0], *(c for g in part.args[1:] for c in children(g)))]
    events = _distinct(proof, [event for each in stated if is_statement(each) for event in _basic(each)])
    if len(events) < 2:
        return False
    proof.say("by adding up the cells of a Venn diagram")
    cells = [op("prob", cell) for cell in _cells(events)]
    for cell in cells:
        proof.apply("chance", cell)
    if by_linear(proof, goal):
        return True
    is_arithmetical = not all(is_op(event, "occurs") for event in events) or any(
        map(proof.forms.is_random, proof.forms.claim.given)
    )
    for cell in cells if is_arithmetical else ():
        with proof.limited(QUICK):
            lift(proof, mean := as_functional(cell), st.body_of(mean), "<=", ZERO)
    return proof.close(goal)


def _counting(proof: Proof, goal: Compare) -> bool:
    totals = [
        total for total in sums_in(proof, st.both(goal, *relevant(proof, goal, True)), ["sum"]) if total.body == ONE
    ]
    wider = [total for total in extended(proof, totals).values() if isinstance(total, Bind)]
    if not wider:
        return False
    model = proof.context.apart(wider[0])
    tests = [proof.forms.put(t.condition or st.TRUE, t.variable, Var(model.variable)) for t in wider]
    proof.say("by counting the cells of a Venn diagram")
    for cell in _cells(_distinct(proof, [event for test in tests for event in _basic(test)])):
        size = Bind("sum", model.variable, model.domain, ONE, cell)
        if proof.apply("lift", with_body(size, ZERO), size):
            proof.apply("empty", size, budget=QUICK)
    return proof.close(goal)


def _union_bound(proof: Proof, goal: Compare) -> bool:
    """Pr(some A_i) <= sum of Pr(A_i), also where the event is that a maximum is large or that not all hold."""
    for event in _events(goal):
        for each in (event, st.negation(event)):
            if (some := _as_union(proof, each)) and _bounded_by_sum(proof, goal, each, some):
                return True
    return False


def _events(term: Term) -> list[Term]:
    return [part.args[0] for part in outer_parts(term) if is_op(part, "prob") and len(part.args) == 1]


def _covers(proof: Proof, goal: Compare) -> list[tuple[Term, Bind]]:
    """Each event on the smaller side, with each union whose parts' probabilities the larger side adds up."""
    left, relation, right = rising(goal)
    totals = [part for part in outer_parts(right) if is_binder(part, "sum") and len(_events(part.body)) == 1]
    unions = [replace(total, kind="any", body=_events(total.body)[0]) for total in totals if relation != "=="]
    return [(event, proof.context.apart(some)) for event in _events(left) for some in unions]


def _by_cover(proof: Proof, goal: Compare) -> bool:
    return any(_bounded_by_sum(proof, goal, event, some) for event, some in _covers(proof, goal))


def _as_intersections(proof: Proof, goal: Compare) -> list[tuple[Term, Bind]]:
    """The events that bound a maximum or a minimum, each as a for-all, if independence may factorise those."""
    events = [event for event in _events(goal) if is_link(event)] if proof.forms.claim.independent else []
    unions = ((event, _as_union(proof, st.negation(event))) for event in events)
    return [(event, replace(some, kind="all", body=st.negation(some.body))) for event, some in unions if some]


def _by_intersection(proof: Proof, goal: Compare) -> bool:
    event, every = _as_intersections(proof, goal)[0]
    fact = compare(op("prob", event), "==", op("prob", every))
    return proof.prove(fact) and substituted(proof, goal, fact)


def _as_union(proof: Proof, event: Term) -> Bind | None:
    """An `any` that the event implies."""
    if is_binder(event, "any"):
        return proof.context.apart(event)
    negated = is_op(event, "not")
    inner = children(event)[0] if negated else event
    if negated and is_binder(inner, "all"):
        return proof.context.apart(replace(inner, kind="any", body=st.negation(inner.body)))
    if not is_link(inner) or inner.relations[0] in ("==", "!="):
        return None
    for side, relations in ((0, "><"), (1, "<>")):
        if is_binder(extreme := inner.sides[side], "max", "sup", "min", "inf"):
            is_large = (inner.relations[0][0] == relations[0]) != negated
            if is_large == (extreme.kind in ("max", "sup")):
                one = proof.context.apart(extreme)
                link = Compare((one.body, inner.sides[1]) if side == 0 else (inner.sides[0], one.body), inner.relations)
                return replace(one, kind="any", body=st.negation(link) if negated else link)
    return None


def _bounded_by_sum(proof: Proof, goal: Compare, event: Term, some: Bind) -> bool:
    fact = compare(op("prob", event), "<=", replace(some, kind="sum", body=op("prob", some.body)))
    included = compare(st.indicator(event), "<=", st.indicator(some))

    def where_it_occurs(inner: Proof, _: Term) -> bool:
        return (inner.knows(some) or _attained(inner, event, some)) and inner.close(included)

    def where_none_occurs(inner: Proof, _: Term) -> bool:
        inner.prover.gather(inner, some)
        return inner.close(included) or (inner.prove(st.negation(event)) and inner.close(included))

    def at_an_outcome(inner: Proof, _: Term) -> bool:
        if _as_union(inner, event) is None:
            return inner.by_cases(some, included, None, where_none_occurs)
        return inner.by_cases(event, included, where_it_occurs)

    def by_inclusion(inner: Proof, _: Term) -> bool:
        inner.say("by the union bound")
        inner.cite(fact)
        if inner.forms.form(event) != inner.forms.form(some) and inner.inside(st.surely(included), at_an_outcome):
            inner.apply("lift", *(op("expect", side) for side in included.sides))
        return inner.apply("union_bound", some) is not None and by_linear(inner, fact)

    return proof.exists(fact) and proof.have(fact, by_inclusion) and substituted(proof, goal, fact)


def _attained(proof: Proof, event: Term, some: Bind) -> bool:
    for part in outer_parts(event):
        if is_binder(part, "max", "min", "sup", "inf") and isinstance(fact := proof.apply("attained", part), Bind):
            return (x := proof.choose(fact)) is not None and proof.apply("example", some, x) is not None
    return proof.apply("absurd", some) is not None


def _given_event(proof: Proof, goal: Compare) -> bool:
    new = cleared(goal)
    return new is not None and proof.prove(new) and proof.close(goal)


def _has(name: str) -> Callable[[Proof, Compare], bool]:
    return lambda proof, goal: any(is_op(part, name) for part in outer_parts(goal))


def _has_union(proof: Proof, goal: Compare) -> bool:
    events = (part.args[0] for part in outer_parts(goal) if is_op(part, "prob"))
    return goal.relations != ("==",) and any(
        isinstance(part, Bind) and part.kind != "sum" for event in events for part in outer_parts(event)
    )


GIVEN_EVENT = Tactic("clearing a condition", 0, lambda _, goal: cleared(goal), _given_event)
VENN = Tactic("a Venn diagram", 1, _has("prob"), _venn, is_decisive=True)
COUNTING = Tactic("a Venn diagram", 1, _has("size"), _counting, is_decisive=True)
COVER = Tactic("the union bound", 1, _covers, _by_cover, descends=True)
INTERSECTION = Tactic("an event about each member", 1, _as_intersections, _by_intersection, descends=True)
UNION_BOUND = Tactic("the union bound", 0, _has_union, _union_bound)
