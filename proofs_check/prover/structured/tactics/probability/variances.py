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
from proofs_check.prover.structured.writing import written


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
        if (moments := _moments(proof, deviation)) is None:
            continue
        (_, mean), (_, variance) = (fact.sides for fact in moments)
        centre, distance = (ZERO, low) if is_op(high, "abs") else (mean, op("neg", mean))
        square = op("^", sub(deviation, centre), TWO)
        second = written(proof.forms.form(add(variance, op("^", sub(mean, centre), TWO))))
        bound = div(second, op("^", distance, TWO))
        enough = with_part(proof.forms, goal, chance, bound if is_own else sub(ONE, bound))
        if not (proof.prove(compare(distance, ">", ZERO), QUICK) and _by_numbers(proof, enough)):
            continue
        # E(D - c)² is Var D + (E D - c)², and the difference of two such squares factorises.
        rows = [(sub(add(*moments[0].sides), add(centre, centre)), [moments[0]]), (ONE, [moments[1]])]
        is_known = proof.exists(fact := compare(op("expect", square), "==", second)) and proof.linear(fact, rows)
        if is_known and markov(proof, event, div(square, op("^", distance, TWO))):
            proof.say("by Chebyshev's inequality")
            if proof.close(compare(op("prob", event), "<=", bound)) and proof.close(goal):
                return True
    return False


def _by_numbers(proof: Proof, goal: Term) -> bool:
    """From the claim's own hypotheses about plain numbers first, since the scalar prover is quicker with few."""
    plain = [fact for fact in proof.forms.claim.given if not any(map(is_aggregate, outer_parts(fact)))]
    return (proof.exists(goal) and proof.scalar(goal, plain)) or proof.prove(goal, QUICK + 1)


def _moments(proof: Proof, term: Term) -> list[Compare] | None:
    """The facts that give the mean and the variance of a sum of independent terms, plus a constant, in closed form."""
    if (found := as_sum(proof, term)) is None or (spread := proof.apply("independent_sum", found[0])) is None:
        return None
    mean, (variance, variances) = add(op("expect", found[0]), found[1]), children(spread)
    facts = [compare(mean, "==", worked_out(proof, mean)), compare(variance, "==", worked_out(proof, variances))]
    is_closed = not any(is_op(part, *st.AVERAGES) for fact in facts for part in subterms(fact.sides[1]))
    return facts if is_closed and all(proof.prove(fact, QUICK) for fact in facts) else None


def _fits(proof: Proof, goal: Compare) -> bool:
    """A bound with an exponential asks for Hoeffding's inequality."""
    is_rational = not any(exponent_of(part) for part in outer_parts(goal) if not is_aggregate(part))
    return bool(proof.forms.claim.independent) and is_rational and bool(_tails(goal))


CHEBYSHEV = Tactic("Chebyshev's inequality", 1, _fits, _chebyshev, is_decisive=True)
