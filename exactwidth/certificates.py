"""Certificate files of either kind: writing one, and handing one to the checker of its kind."""

from __future__ import annotations

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from exactwidth.files import write_atomically
from proofs_check.errors import InputError

if TYPE_CHECKING:
    from finite_spaces import FiniteSpace

_MOST_BYTES = 200 << 20


class Verification(Protocol):
    """`reading` is the statement that the certificate makes. If it is not `valid`, `reason` says why."""

    @property
    def valid(self) -> bool: ...
    @property
    def reading(self) -> str | None: ...
    @property
    def reason(self) -> str | None: ...


def write_certificate(path: Path, certificate: Mapping[str, Any]) -> None:
    write_atomically(path, json.dumps(certificate, separators=(",", ":")) + "\n")


def read_certificate(path: str | PathLike[str]) -> Any:
    """The file's JSON, whatever its shape. The checkers judge the shape."""
    try:
        with Path(path).open("rb") as stream:
            content = stream.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > _MOST_BYTES:
        raise InputError(f"{path} is larger than {_MOST_BYTES >> 20} MB, which no certificate is")
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        place = f"{path}:{error.lineno}:{error.colno}" if isinstance(error, json.JSONDecodeError) else path
        raise InputError(f"{place}: this is not JSON, so it is no certificate; write one with --certificate") from None


def is_cover(certificate: object) -> bool:
    return isinstance(certificate, Mapping) and certificate.get("kind") == "cover"


def verify(
    certificate: Mapping[str, Any] | str | PathLike[str],
    claim: object = None,
    given: Any = (),
    integers: Any = (),
    *,
    let: Any = (),
    functions: Any = (),
    log_base: str | None = None,
    space: FiniteSpace | None = None,
    timeout: float = 60,
) -> Verification:
    """Replay the certificate of a proof or of a cover, given as a file or as JSON data, with no solver.

    With a claim or a space, demand that the certificate is about it. `timeout` limits the replay of a proof.
    """
    data = read_certificate(certificate) if isinstance(certificate, str | PathLike) else certificate
    if claim is None and (given or integers or let or functions):
        raise InputError("hypotheses and declarations belong to a claim; give it too, with --claim")
    if claim is not None and space is not None:
        raise InputError("a certificate is about a claim or about a space; give --claim or --space, not both")
    # Each checker rejects a certificate of the other kind.
    if space is not None or (claim is None and is_cover(data)):
        from finite_spaces import verify_cover

        return verify_cover(data if isinstance(data, Mapping) else {}, space)
    from proofs_check import verification

    proof = data if isinstance(data, dict) else {}
    return verification.verify(proof, claim, given, integers, let, functions, log_base, timeout)
