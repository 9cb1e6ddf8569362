"""From a claim to a certificate of format 2 that the kernel has replayed."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import lru_cache

from proofs_check.deadline import Deadline, OutOfTime
from proofs_check.kernel.logic import certificates
from proofs_check.kernel.logic.infinities import without_infinity
from proofs_check.kernel.logic.steps import opening
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Claim
from proofs_check.notation.existence import assumptions
from proofs_check.prover.outcomes import Attempt
from proofs_check.prover.structured import encoding
from proofs_check.prover.structured.proofs import QUICK, Proof, steps_of
from proofs_check.prover.structured.search import Search
from proofs_check.prover.structured.tactics.analysis.divergence import has_infinite_assumption

#: Each round's budget along a branch, its seconds for one scalar claim, and its seconds for one guess. The
#: first makes a single guess on each branch, which is all that most steps of real proofs need.
_ROUNDS = ((1, 0.25, 0.6), (2, 0.4, 1.2), (3, 0.6, 2.5), (4, 1.0, 5), (5, 1.5, 10), (6, 2.0, 20), (8, 4.0, math.inf))
_ENOUGH_FOR_A_GLANCE = 0.5  # seconds


@dataclass
class _Progress:
    search: Search = field(default_factory=Search)
    rounds_done: int = 0
    longest_glance: float = 0


@lru_cache(maxsize=4)
def _progress(claim: Claim) -> _Progress:
    """A second attempt on the same claim skips the rounds that are over, and keeps the scalar proofs."""
    return _Progress()


def attempt(claim: Claim, deadline: Deadline, strict: bool, rounds: int = len(_ROUNDS)) -> Attempt:
    progress = _progress(claim)
    search = progress.search
    search.deadline = deadline
    if rounds < len(_ROUNDS):  # A round starts afresh, so a glance that has had its time would only repeat itself.
        if progress.longest_glance >= _ENOUGH_FOR_A_GLANCE:
            return Attempt("unknown", tried=tuple(search.tried))
        progress.longest_glance = deadline.left()
    try:
        for budget, search.patience, search.turn in _ROUNDS[progress.rounds_done : rounds]:
            search.cut_short, search.is_first_round = False, not progress.rounds_done
            proof = Proof(opening(claim), search, budget)
            if proof.prove(without_infinity(claim.conclusion)):
                if has_infinite_assumption(Proof(opening(claim), search, QUICK)):
                    progress.rounds_done = len(_ROUNDS)
                    break
                return finished(claim, proof, strict)
            progress.rounds_done = progress.rounds_done + 1 if search.cut_short else len(_ROUNDS)
            if not search.cut_short or search.fails_on_model:
                break
    except OutOfTime:
        pass
    except (Rejected, RecursionError, OverflowError) as error:
        if strict and (search.tried or isinstance(error, RecursionError)):
            raise
    return Attempt("unknown", tried=tuple(search.tried))


def finished(claim: Claim, proof: Proof, strict: bool = False) -> Attempt:
    """Replay the steps that the conclusion needs; failing that, all that were taken."""
    proof.context.trail.clear()
    proof.context.demand(without_infinity(claim.conclusion))
    try:
        certificate = encoding.certificate(claim, steps_of(proof.records, set(proof.context.trail)))
        used = certificates.check(claim, certificate)
    except Rejected:
        if strict:
            raise
        certificate = encoding.certificate(claim, steps_of(proof.records, None))
        used = certificates.check(claim, certificate)
    return Attempt("proved", "certificate", certificate, assumes=assumptions(claim), used=used)
