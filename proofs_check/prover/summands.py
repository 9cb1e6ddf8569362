"""Proving |w₁ + ... + wₖ| ≤ C·|h| one summand at a time, as O(·) allows: each gets a k-th of the bound."""

from __future__ import annotations

from contextlib import suppress

from proofs_check.deadline import Deadline, OutOfTime
from proofs_check.expressions.building import summands
from proofs_check.expressions.statements import op
from proofs_check.kernel.analysis.orders import links
from proofs_check.kernel.logic.statements import compare
from proofs_check.kernel.logic.steps import opening
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Claim, Compare, Op, Term
from proofs_check.prover.analysis.points import Points
from proofs_check.prover.outcomes import Attempt
from proofs_check.prover.structured.attempts import finished
from proofs_check.prover.structured.proofs import QUICK, Proof
from proofs_check.prover.structured.search import Search

_PATIENCE = 1.5  # seconds for one summand


def _shares(link: Term) -> list[Term]:
    match link:
        case Compare((Op("abs", (total,)), bound), ("<=",)):
            parts = [op("abs", part) for _, part in summands(total)]
        case Compare((total, bound), ("<=",)):
            parts = [op("*", sign, part) for sign, part in summands(total)]
        case _:
            return []
    return [compare(part, "<=", op("/", bound, len(parts))) for part in parts] if len(parts) > 1 else []


def by_summands(claim: Claim, deadline: Deadline) -> Attempt | None:
    """For a claim whose orders have been given constants. None if it has no such sum, or a share seems too small."""
    shares = {link: _shares(link) for link in links(claim.conclusion)}
    points, every = Points(claim.given, claim.integers), [each for own in shares.values() for each in own]
    if not every or not all(map(points.seems_true, every)):
        return None
    with suppress(OutOfTime, Rejected):
        proof = Proof(opening(claim), Search(deadline, patience=_PATIENCE), QUICK)
        for link, own in shares.items():
            if own and not (all(map(proof.prove, own)) and proof.exists(link) and proof.scalar(link, own)):
                return None
        if proof.prove(claim.conclusion):
            return finished(claim, proof)
    return None
