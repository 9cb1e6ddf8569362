"""Replaying a proof's certificate in the kernel, with no search and no solver."""

from __future__ import annotations

import json
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from proofs_check import worker
from proofs_check.errors import InputError
from proofs_check.kernel import certificates
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Claim, Compare, Term
from proofs_check.notation import read_claim, reading

_SECONDS = 60


@dataclass(frozen=True)
class Verification:
    """`reading` is the statement that the certificate makes. If it is not `valid`, `reason` says why."""

    valid: bool
    reading: str | None
    reason: str | None = None

    def __bool__(self) -> bool:
        return self.valid


def verify(
    certificate: dict[str, Any] | str | PathLike[str],
    claim: Any = None,
    given: Any = (),
    integers: Any = (),
    let: Any = (),
    functions: Any = (),
    log_base: str | None = None,
    timeout: float = _SECONDS,
) -> Verification:
    """Replay a certificate, given as JSON data or as a file. With a claim, demand that it proves that claim."""
    demanded = None if claim is None else read_claim(claim, given, integers, let, functions, log_base)
    if isinstance(certificate, str | PathLike):
        try:
            text = Path(certificate).read_bytes()
        except OSError as error:
            raise InputError(f"cannot read {certificate}: {error.strerror}") from None
    else:
        try:
            text = json.dumps(certificate).encode()
        except (TypeError, ValueError, RecursionError):
            return Verification(False, None, "it is not JSON data")
    try:
        return worker.call(_replay, text, demanded, seconds=timeout)
    except worker.Stopped as stop:
        cause = f"did not end within {timeout:g} s" if isinstance(stop, worker.OutOfTime) else "ran out of memory"
        return Verification(False, stop.latest if isinstance(stop.latest, str) else None, f"the replay {cause}")


def _replay(text: bytes, demanded: Claim | None) -> Verification:
    shown = None
    try:
        certificate = json.loads(text)
        stated = certificates.stated_claim(certificate)
        worker.report(shown := reading(stated))
        if demanded is not None and _statement(demanded) != _statement(stated):
            return Verification(False, shown, f"it is about another claim than {reading(demanded)}")
        certificates.check(stated, certificate)
    except Rejected as error:
        return Verification(False, shown, str(error))
    except (ValueError, RecursionError, OverflowError):
        return Verification(False, shown, "it is not well-formed, or is too large to read")
    return Verification(True, shown)


def _statement(claim: Claim) -> tuple[object, ...]:
    """What a claim says, whatever the order of its hypotheses and however their chains are cut."""
    given: set[Term] = {link for h in claim.given for link in (h.links() if isinstance(h, Compare) else (h,))}
    return claim.conclusion, given, set(claim.integers), dict(claim.functions)
