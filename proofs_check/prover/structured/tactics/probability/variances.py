"""Chebyshev's inequality for a sum of independent terms, with its mean and variance worked out from the hypotheses.

It proves `Pr(|sum(X[i] for i in 1..m)/m - p| >= t) <= p*(1 - p)/(m*t^2)` for indicators X[i] with the mean p.
"""

from __future__ import annotations

from proofs_check.expressions.building import add, div, sub
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.statements import ONE, TWO, ZERO, compare, op
from proofs_check.kernel.terms import Compare, Term, children, subterms
from proofs_check.prover.structured.proofs import QUICK, Proof
from proofs_check.prover.structured.shapes import (
    exponent_of,
    is_aggregate,
    is_link,
    is_op,
    outer_parts,
    rising,
    with_part,
)
from proofs_check.prover.structured.tactics.probability.independence import as_sum
from proofs_check.prover.structured.tactics.probability.moments import worked_out
from proofs_check.prover.structured.tactics.probability.tails import markov, opposite
from proofs_check.prover.structured.tactics.tactic import Tactic


def _tails(goal: Compare) -> list[tuple[Term, Compare, bool]]:
    """Each probability in the goal, the event whose chance must be small, and whether that is its own event."""
    left, _, right = rising(goal)
    found = [
        (part, part.args[0] if side is left else opposite(part.args[0]), side is left)
        for side in (left, right)
        for part in outer_parts(side)
        if is_op(part, "prob") and len(part.args) == 1
    ]
    return [(part, event, own) for part, event, own in found if is_link(event) and "=" not in event.relations[0][0]]


def _chebyshev(proof: Proof, goal: Compare) -> bool:
    for chance, event, is_own in _tails(goal):
        low, _, high = rising(event)
        deviation = high.args[0] if is_op(high, "abs") else sub(high, low)
        if (found := as_sum(proof, deviation)) is None:
            continue
        total, rest = found
        if (spread := proof.apply("independent_sum", total)) is None:
            continue
        mean = worked_out(proof, add(op("expect", total), rest))
        variance = worked_out(proof, children(spread)[1])
        if any(is_op(part, *st.AVERAGES) for part in subterms(add(mean, variance))):
            continue
        if is_op(high, "abs"):
            centred, second, distance = deviation, add(variance, op("^", mean, TWO)), low
        else:
            centred, second, distance = sub(deviation, mean), variance, op("neg", mean)
        square, bound = op("^", centred, TWO), div(second, op("^", distance, TWO))
        if not proof.prove(compare(distance, ">", ZERO), QUICK):
            continue
        if not proof.prove(with_part(proof.forms, goal, chance, bound if is_own else sub(ONE, bound)), QUICK + 1):
            continue
        if proof.prove(st.same(op("expect", square), second), QUICK) and markov(
            proof, event, div(square, op("^", distance, TWO))
        ):
            proof.say("by Chebyshev's inequality")
            if proof.close(compare(op("prob", event), "<=", bound)) and proof.close(goal):
                return True
    return False


def _fits(proof: Proof, goal: Compare) -> bool:
    """A bound with an exponential asks for Hoeffding's inequality."""
    is_rational = not any(exponent_of(part) for part in outer_parts(goal) if not is_aggregate(part))
    return bool(proof.forms.claim.independent) and is_rational and bool(_tails(goal))


CHEBYSHEV = Tactic("Chebyshev's inequality", 1, _fits, _chebyshev, is_decisive=True)
