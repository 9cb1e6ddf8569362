"""The search for a proof. It is not trusted: a claim is proved only once the kernel has replayed its certificate."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from proofs_check.deadline import Deadline
from proofs_check.kernel.analysis.orders import is_asymptotic
from proofs_check.kernel.sorts import is_scalar
from proofs_check.kernel.terms import Bind, Call, Claim, Entry, subterms
from proofs_check.prover.outcomes import Attempt

__all__ = ["Attempt", "find_proof"]

#: A scalar claim with binders and unknowns gets the first round of the search beyond scalars, which is quick on routine
#: steps; then the scalar search, with a share of the time that is left; then the other rounds.
_GLANCE_SHARE, _LONGEST_GLANCE, _SCALAR_SHARE = 0.5, 1.0, 0.6


@lru_cache(maxsize=4)
def _glances(claim: Claim) -> list[Callable[[Claim, Deadline, bool], Attempt]]:
    """The searches that get a glance, in order. Once that round has failed, the scalar search is put before it.

    The round starts afresh in each call, while the scalar search goes on from where it stopped.
    """
    from proofs_check.prover.structured import attempts as structured

    return [partial(structured.attempt, rounds=1)]


def find_proof(claim: Claim, seconds: float, *, strict: bool = False) -> Attempt:
    """With `strict`, a step that the kernel rejects raises an error; otherwise the search goes on without it.

    A further call on the same claim goes on from where the last stopped.
    """
    deadline = Deadline.after(seconds)
    from proofs_check.prover import asymptotics, attempts
    from proofs_check.prover.structured import attempts as structured

    if is_asymptotic(claim):
        return asymptotics.attempt(claim, deadline, partial(find_proof, strict=strict))
    if not is_scalar(claim):
        return structured.attempt(claim, deadline, strict)
    if not any(isinstance(node, Bind) for term in (claim.conclusion, *claim.given) for node in subterms(term)):
        return attempts.attempt(claim, deadline, strict)
    if any(isinstance(node, Entry | Call) for node in subterms(claim.conclusion)):
        glances = _glances(claim)
        for search in tuple(glances):
            limit = Deadline.after(min(_GLANCE_SHARE * deadline.left(), _LONGEST_GLANCE))
            if (glance := search(claim, limit, strict)).verdict != "unknown":
                return glance
        glances[:] = attempts.attempt, glances[-1]
    first = attempts.attempt(claim, Deadline.after(_SCALAR_SHARE * deadline.left()), strict)
    if first.verdict != "unknown":
        return first
    second = structured.attempt(claim, deadline, strict)
    if second.verdict == "unknown" and deadline.left() > 0:
        first = attempts.attempt(claim, deadline, strict)
    return second if second.verdict != "unknown" else replace(first, tried=(*first.tried, *second.tried))
