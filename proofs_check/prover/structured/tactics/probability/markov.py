"""Markov's inequality under any nest of means, sums and integrals: the indicator of u >= t is at most u/t.

It proves `expect(if(f(h) <= 2*expect(f(g) for g in law(p)), 1, 0) for h in law(p)) >= 1/2` for a positive f.
"""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.expressions.building import div, sub
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.statements import ONE, ZERO, compare
from proofs_check.kernel.terms import Bind, Compare, Op, Term, free_variables
from proofs_check.prover.structured.proofs import Proof
from proofs_check.prover.structured.shapes import is_link, is_op, leaves, replaced, rising
from proofs_check.prover.structured.tactics.tactic import Tactic


def _bounded(term: Term, from_above: bool, variables: frozenset[str] = frozenset()) -> Term | None:
    """The same nest, with a ratio in the place of its indicator. The level must not move with the nest's variables."""
    match term:
        case Bind(_, variable, _, body, _) if st.is_linear(term):
            inner = _bounded(body, from_above, variables | {variable})
            return inner and st.with_body(term, inner)
        case Op("if", (event, st.ONE, st.ZERO)) if is_link(event) and event.relations[0] not in ("==", "!="):
            low, _, high = rising(event)
            level, value = (low, high) if from_above else (high, low)
            if is_op(level, "ln") and is_op(value, "ln"):
                level, value = level.args[0], value.args[0]
            if level != ZERO and variables.isdisjoint(free_variables(level)):
                return div(value, level) if from_above else sub(ONE, div(value, level))
    return None


def _bounds(proof: Proof, goal: Compare) -> Iterator[Compare]:
    left, relation, right = rising(goal)
    for side, way in ((left, "<="), (right, ">=")) if relation != "==" else ():
        for chance in leaves(side, lambda part: isinstance(part, Bind)):
            if (bound := _bounded(chance, way == "<=")) is not None:
                yield compare(chance, way, bound)


def _markov(proof: Proof, goal: Compare) -> bool:
    proof.say("by Markov's inequality")
    for fact in _bounds(proof, goal):
        chance, bound = fact.sides
        rest = replaced(goal, {chance: bound}.get)
        if proof.exists(bound) and proof.prove(rest) and proof.prove(fact) and proof.close(goal):
            return True
    return False


MARKOV = Tactic("Markov's inequality", 1, lambda proof, goal: any(_bounds(proof, goal)), _markov, descends=True)
