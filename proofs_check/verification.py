"""Replaying a proof's certificate in the kernel, with no search and no solver."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from proofs_check.errors import InputError
from proofs_check.kernel import certificates
from proofs_check.kernel.logic import certificates as structured
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.sorts import SortError, check_sorts, is_scalar
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Entry, Term, Var, subterms
from proofs_check.kernel.vocabulary import BINDERS, OPERATORS
from proofs_check.notation import flattened, read_claim, reading
from proofs_check.notation.existence import assumptions
from proofs_check.notation.symbols import CONSTANTS, FUNCTIONS, KEYWORDS
from proofs_check.runtime import worker

_SECONDS = 60
_MOST_BYTES = 32 << 20
_KINDS = ("", "increasing", "decreasing", "convex", "concave", "metric")
_NAME = re.compile("[A-Za-z][A-Za-z0-9_]*")


@dataclass(frozen=True)
class Verification:
    """`reading` is the statement that the certificate makes. If it is not `valid`, `reason` says why.

    `assumes` lists the expectations, suprema and the like whose existence the statement takes for granted.
    """

    valid: bool
    reading: str | None
    reason: str | None = None
    assumes: tuple[str, ...] = ()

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
    **sorts: Any,
) -> Verification:
    """Replay a certificate, given as JSON data or as a file. With a claim, demand that it proves that claim."""
    if claim is None and (given or integers or let or functions or sorts):
        raise InputError("hypotheses and declarations belong to a claim; give the claim too")
    demanded = None if claim is None else read_claim(claim, given, integers, let, functions, log_base, **sorts)
    if isinstance(certificate, str | PathLike):
        try:
            with Path(certificate).open("rb") as stream:
                text = stream.read(_MOST_BYTES + 1)
        except OSError as error:
            raise InputError(f"cannot read {certificate}: {error.strerror}") from None
    else:
        try:
            text = json.dumps(certificate).encode()
        except (TypeError, ValueError, RecursionError):
            return Verification(False, None, "it is not JSON data")
    if len(text) > _MOST_BYTES:
        return Verification(False, None, f"it is larger than {_MOST_BYTES >> 20} MB")
    try:
        return worker.call(_replay, text, demanded, seconds=worker.time_limit(timeout))
    except worker.Stopped as stop:
        cause = f"did not end within {timeout:g} s" if isinstance(stop, worker.OutOfTime) else "ran out of memory"
        return Verification(False, stop.latest if isinstance(stop.latest, str) else None, f"the replay {cause}")


def _replay(text: bytes, demanded: Claim | None) -> Verification:
    shown = None
    try:
        certificate = json.loads(text)
        is_structured = structured.is_structured(certificate)
        stated = structured.read(certificate)[0] if is_structured else certificates.stated_claim(certificate)
        _demand_honest_names(stated, is_structured)
        if is_structured:
            check_sorts(stated)
        worker.report(shown := reading(stated))
        if demanded is not None and not _is_about(stated, demanded):
            return Verification(False, shown, f"it is about another claim than {reading(demanded)}")
        if is_structured and certificate.get("kind") == "path":
            structured.check_refutation(stated, certificate)
            return Verification(
                demanded is None, f"it is false that {shown}", "it refutes that claim" if demanded else None
            )
        (structured if is_structured else certificates).check(stated, certificate)
    except (Rejected, SortError) as error:
        return Verification(False, shown, str(error))
    except (ValueError, KeyError, RecursionError, OverflowError):
        return Verification(False, shown, "it is not well-formed, or is too large to read")
    return Verification(True, shown, assumes=assumptions(stated) if is_structured else ())


def _demand_honest_names(claim: Claim, is_structured: bool) -> None:
    """To the kernel a name is any text. One such as `-1`, `ln` or `pi` would make the reading another statement."""
    nodes = [node for term in (claim.conclusion, *claim.given) for node in subterms(term)]
    functions = [name for name, _ in claim.functions]
    names = [*claim.integers, *functions, *(node.variable for node in nodes if isinstance(node, Bind))]
    names += [node.name for node in nodes if isinstance(node, Var | Call)]
    names += [node.name for node in nodes if isinstance(node, Entry) and node.name not in CONSTANTS]
    names += [*claim.random, *claim.events, *claim.vectors, *claim.matrices, *claim.sets, *claim.large]
    names += [name for group in claim.independent for name in group]
    # Beyond scalars, a call such as `expect(X)` reads as the built-in unless the claim declares the function.
    calls = {node.name for node in nodes if isinstance(node, Call) and is_structured} - set(functions)
    built_in = {*FUNCTIONS, *CONSTANTS, *KEYWORDS, *(calls & {*OPERATORS, *BINDERS})}
    for name in names:
        if not _NAME.fullmatch(name) or name in built_in:
            raise Rejected(f"in its claim, {name[:40]!a} cannot be a name")
    directions = {direction for _, direction in claim.functions}
    if len(set(functions)) < len(functions) or not directions <= set(_KINDS if is_structured else _KINDS[:3]):
        raise Rejected("its claim declares a function twice, or as something that its format does not know")


def _is_about(stated: Claim, demanded: Claim) -> bool:
    """A claim about numbers in which `E_X` is any number says all that one with the expectation does."""
    return _statement(stated) == _statement(demanded) or (
        is_scalar(stated) and _statement(stated) == _statement(replace(flattened(demanded), random=(), independent=()))
    )


def _statement(claim: Claim) -> tuple[object, ...]:
    """What a claim says, whatever the order of its hypotheses, the way round of each, and the cuts in their chains."""
    given = {_rising(link) for h in claim.given for link in (h.links() if isinstance(h, Compare) else (h,))}
    sorts = (claim.integers, claim.random, claim.events, claim.vectors, claim.matrices, claim.sets, claim.large)
    return claim.conclusion, given, dict(claim.functions), {*map(frozenset, claim.independent)}, *map(set, sorts)


def _rising(link: Term) -> Term:
    if isinstance(link, Compare) and link.relations[0] in (">", ">="):
        return Compare(link.sides[::-1], (link.relations[0].replace(">", "<"),))
    return link
