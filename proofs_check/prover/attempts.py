"""From a claim to a certificate that the kernel has replayed."""

from __future__ import annotations

import re
from functools import lru_cache

import numpy as np

from proofs_check.deadline import Deadline, OutOfTime
from proofs_check.expressions.finite_scope import is_closed
from proofs_check.kernel import certificates
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.rules import Checker
from proofs_check.kernel.terms import Claim
from proofs_check.prover.context.regions import World
from proofs_check.prover.engine import encoding
from proofs_check.prover.engine.search import Engine
from proofs_check.prover.engine.writer import Book, Unjustified, Writer
from proofs_check.prover.opening import Opening, Stuck
from proofs_check.prover.outcomes import Attempt
from proofs_check.prover.tactics import tactics_for
from proofs_check.prover.z3_bridge import ask_z3

_GRACE = 0.3  # seconds in which a tactic may finish, or a proof be written, after the deadline
_CERTIFYING_SHARE = 1 / 3  # of the time that remains after a proof by the solver, for one with a certificate


@lru_cache(maxsize=1)
def _search_for(claim: Claim, strict: bool, with_solver: bool) -> tuple[World, Engine]:
    """A second attempt on the same claim goes on from where the first stopped."""
    return World(claim, strict), Engine(tactics_for, ask_z3 if with_solver else lambda goal, seconds: iter(()))


def attempt(claim: Claim, deadline: Deadline, strict: bool) -> Attempt:
    first = _attempt(claim, deadline, strict, with_solver=True)
    if first.evidence != "solver":
        return first
    second = attempt_without_solver(claim, Deadline.after(_CERTIFYING_SHARE * deadline.left()), strict)
    return first if second.verdict == "unknown" else second


def attempt_without_solver(claim: Claim, deadline: Deadline, strict: bool = False) -> Attempt:
    return _attempt(claim, deadline, strict, with_solver=False)


def _attempt(claim: Claim, deadline: Deadline, strict: bool, with_solver: bool) -> Attempt:
    world, engine = _search_for(claim, strict, with_solver)
    engine.deadline, world.deadline = deadline, Deadline(deadline.end + _GRACE)
    book, opening = Book(world, engine.proof_of), Opening(engine)
    w = Writer(book, Checker(claim, book.lemmas, given=claim.given, goal=(claim.conclusion, {})), world.region(()))
    try:
        with np.errstate(all="ignore"):
            if not _evaluates(w, claim):
                opening.prove(w, [])
        certificate, granted = encoding.certificate(claim, book.entries, w.steps)
        certificates.check(claim, certificate, granted)
    except Stuck:
        pass
    except OutOfTime as late:
        if late.deadline is world.deadline:  # A tactic was cut off, and may have left the caches half written.
            _search_for.cache_clear()
    except (Unjustified, Rejected, RecursionError, OverflowError):
        if strict:
            raise
    else:
        verdict = "vacuous" if opening.vacuous else "proved"
        return Attempt(verdict, "solver") if granted else Attempt(verdict, "certificate", certificate)
    return Attempt("unknown", tried=tuple(dict.fromkeys(re.split("[:,]", method)[0] for method in engine.tried)))


def _evaluates(w: Writer, claim: Claim) -> bool:
    if claim.given or not is_closed(claim.conclusion):
        return False
    try:
        w.step("evaluate")
    except Rejected:
        return False
    return True
