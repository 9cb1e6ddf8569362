"""Certificate files of either kind: writing them, and handing one to the checker of its kind."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from exactwidth.files import check_outputs, write_atomically
from proofs_check.api.verdicts import worker
from proofs_check.errors import InputError
from proofs_check.notation import read_claim

if TYPE_CHECKING:
    from finite_spaces import FiniteSpace
    from proofs_check.kernel.terms import Claim

_MOST_BYTES = 200 << 20


class Verification(Protocol):
    """`reading` is the statement that the certificate makes. If it is not `valid`, `reason` says why."""

    @property
    def valid(self) -> bool: ...
    @property
    def reading(self) -> str | None: ...
    @property
    def reason(self) -> str | None: ...


@dataclass(frozen=True)
class Unfinished:
    """A replay that ran out of time, if `late`, or else of memory."""

    reason: str
    late: bool
    valid: bool = False
    reading: None = None

    def __bool__(self) -> bool:
        return False


def write_certificate(path: Path, certificate: Mapping[str, Any]) -> None:
    write_atomically(path, json.dumps(certificate, separators=(",", ":")) + "\n")


def write_folder(
    folder: Path, named: Iterable[tuple[str, Mapping[str, Any]]], inputs: Iterable[str | Path] = (), force: bool = False
) -> int:
    """Write each certificate as NAME.json, or as NAME.2.json and so on if the name is taken; return how many."""
    taken: set[str] = set()
    files = {}
    for stem, certificate in named:
        name, copies = stem, 1
        while name.lower() in taken:  # Some file systems ignore case.
            copies += 1
            name = f"{stem}.{copies}"
        taken.add(name.lower())
        files[folder / f"{name}.json"] = certificate
    check_outputs({f"--certificates ({path.name})": path for path in files}, inputs, force)
    for path, certificate in files.items():
        write_certificate(path, certificate)
    return len(files)


def verify(
    certificate: Mapping[str, Any] | str | PathLike[str],
    claim: object = None,
    given: Any = (),
    integers: Any = (),
    *,
    space: FiniteSpace | None = None,
    timeout: float = 60,
    **declarations: Any,
) -> Verification:
    """Replay the certificate of a proof or of a cover, given as a file or as JSON data, with no solver.

    With a claim or a space, demand that the certificate is about it. The `declarations`, such as `let`, are those of
    `prove`. A file is parsed and replayed in a child process, within `timeout` seconds and the cap on memory.
    """
    if claim is None and (given or integers or any(value for key, value in declarations.items() if key != "log_base")):
        raise InputError("hypotheses and declarations belong to a claim; give it too, with --claim")
    if claim is not None and space is not None:
        raise InputError("a certificate is about a claim or about a space; give --claim or --space, not both")
    demanded = None if claim is None else read_claim(claim, given, integers, **declarations)
    seconds = worker.time_limit(timeout)
    if not isinstance(certificate, str | PathLike):
        return _replay(certificate, demanded, space, seconds)
    question = (str(certificate), _content(certificate), demanded, space, seconds)
    try:
        return worker.call(_replay_file, *question, seconds=seconds, preload=["proofs_check.verification"])
    except worker.OutOfTime:
        return Unfinished("the replay reached the time limit; try a longer --timeout", late=True)
    except worker.Crashed:
        return Unfinished("the replay ran out of memory", late=False)


def _content(path: str | PathLike[str]) -> bytes:
    try:
        with Path(path).open("rb") as stream:
            content = stream.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > _MOST_BYTES:
        raise InputError(f"{path} is larger than {_MOST_BYTES >> 20} MB, which no certificate is")
    return content


def _replay_file(
    name: str, content: bytes, claim: Claim | None, space: FiniteSpace | None, seconds: float
) -> Verification:
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        place = f"{name}:{error.lineno}:{error.colno}" if isinstance(error, json.JSONDecodeError) else name
        raise InputError(f"{place}: this is not JSON, so it is no certificate; write one with --certificate") from None
    return _replay(data, claim, space, 2 * seconds)  # The caller's limit ends first.


def _replay(data: object, claim: Claim | None, space: FiniteSpace | None, seconds: float) -> Verification:
    """Each checker judges the shape of the data, and rejects a certificate of the other kind."""
    certificate = dict(data) if isinstance(data, Mapping) else {}
    if space is not None or (claim is None and certificate.get("kind") == "cover"):
        from finite_spaces import verify_cover

        return verify_cover(certificate, space)
    from proofs_check.api.verdicts import verification

    return verification.verify(certificate, claim, timeout=seconds)
