"""The search for a proof. It is not trusted: a claim is proved only once the kernel has replayed its certificate."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from proofs_check.deadline import Deadline
from proofs_check.kernel.terms import Claim


@dataclass(frozen=True)
class Attempt:
    """`verdict` is proved, vacuous or unknown. `evidence` is certificate, solver or None."""

    verdict: str
    evidence: str | None = None
    certificate: dict[str, Any] | None = None
    tried: tuple[str, ...] = ()


def find_proof(claim: Claim, seconds: float, *, strict: bool = False) -> Attempt:
    """With `strict`, a step that the kernel rejects raises an error; otherwise the search goes on without it."""
    deadline = Deadline.after(seconds)
    from proofs_check.prover.attempts import attempt

    return attempt(claim, deadline, strict)
