"""Reading a certificate of format 2, and checking it against a claim."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from proofs_check.kernel import certificates as scalar
from proofs_check.kernel import terms
from proofs_check.kernel.analysis.orders import Constants, plain
from proofs_check.kernel.analysis.paths import Path, check_path
from proofs_check.kernel.functions import ARITY
from proofs_check.kernel.logic.infinities import without_infinity
from proofs_check.kernel.logic.steps import Apply, Choose, Linear, Scalar, Step, Within, opening, run
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.sorts import is_scalar
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Entry, Num, Op, Term, Var

FORMAT = 2
MAX_NODES = 20_000  # in one term, written out
#: The fields of a claim, of each kind of step and of each kind of term, in order. A list stands for any number of its
#: member, a tuple for its members in order, and a set for its member or null.
CLAIM: Mapping[str, object] = {
    "conclusion": "term",
    "given": ["term"],
    **{key: ["text"] for key in ("integers", "random", "events", "vectors", "matrices", "sets", "large")},
    "functions": [("text", "text")],
    "independent": [["text"]],
}
STEPS: Mapping[str, tuple[type[Step], tuple[object, ...]]] = {
    "within": (Within, ("term", {"text"}, ["step"], "text", ["term"])),
    "choose": (Choose, ("term", "text")),
    "apply": (Apply, ("text", ["term"])),
    "linear": (Linear, ("term", [("term", ["term"])])),
    "scalar": (Scalar, ("term", ["term"], "flag", "json")),
}
NODES: Mapping[str, tuple[type[Term], tuple[object, ...]]] = {
    "num": (Num, ("number",)),
    "var": (Var, ("text",)),
    "op": (Op, ("text", ["term"])),
    "call": (Call, ("text", ["term"])),
    "entry": (Entry, ("text", "term")),
    "compare": (Compare, (["term"], ["text"])),
    "bind": (Bind, ("text", "text", "term", "term", {"term"})),
}
#: What a certificate about an asymptotic claim has in place of steps.
BY_CONSTANTS: Mapping[str, object] = {"constants": (*["number"] * 4, "flag", ["term"]), "proof": "json"}
BY_PATH: Mapping[str, object] = {
    "path": [("term", "term")],
    "link": "number",
    "estimates": [("term", "term", "term")],
    "start": "number",
    "proof": "json",
}
_MALFORMED = (RecursionError, OverflowError, ValueError, IndexError, ZeroDivisionError)


def is_structured(certificate: object) -> bool:
    return isinstance(certificate, dict) and type(version := certificate.get("format")) is int and version == FORMAT


def check(claim: Claim, certificate: object) -> tuple[int, ...]:
    """Return only if the certificate proves the claim: the numbers of the hypotheses that the proof draws on."""
    try:
        if isinstance(certificate, dict) and "constants" in certificate:
            _, ((upper, lower, threshold, power, signed, witnesses), proof) = _fields(
                certificate, "proof", BY_CONSTANTS
            )
            _check_either(plain(claim, Constants(upper, lower, threshold, int(power), signed, witnesses)), proof)
            return tuple(range(len(claim.given)))
        steps, context = read(certificate)[1], opening(claim)
        context.forms.reserved.update(_variables(steps))
        run(context, steps)
        context.demand(without_infinity(claim.conclusion))
    except _MALFORMED:
        raise Rejected("the certificate is nested too deeply, or holds a term that is malformed or too large") from None
    return tuple(sorted({origin for origin in context.trail if isinstance(origin, int)}))


def _variables(steps: Sequence[Step]) -> Iterator[str]:
    for step in steps:
        yield from [step.variable] if isinstance(step, Within | Choose) and step.variable else []
        yield from _variables(step.steps) if isinstance(step, Within) else ()


def check_refutation(claim: Claim, certificate: object) -> Path:
    """Return only if the certificate refutes the asymptotic claim: the path along which it does."""
    try:
        _, (values, link, estimates, start, proof) = _fields(certificate, "path", BY_PATH)
        path = Path(dict(values), int(link), {part: (value, error) for part, value, error in estimates}, int(start))
        if (duty := check_path(claim, path)) is not None:
            _check_either(duty, proof)
    except _MALFORMED:
        raise Rejected("the certificate is nested too deeply, or holds a term that is malformed or too large") from None
    return path


def _check_either(claim: Claim, certificate: object) -> None:
    if is_structured(certificate):
        check(claim, certificate)
    elif is_scalar(claim):
        scalar.check(claim, certificate)
    else:
        raise Rejected("a proof of format 1 is about numbers alone")


def read(certificate: object) -> tuple[Claim, tuple[Step, ...]]:
    """The claim that a certificate is about, and its steps. One about an asymptotic claim has none of its own."""
    if isinstance(certificate, dict) and (certificate.get("kind") == "path" or "constants" in certificate):
        return _fields(certificate, "path" if certificate.get("kind") == "path" else "proof", {})[0], ()
    claim, (steps,) = _fields(certificate, "proof", {"steps": ["step"]})
    return claim, steps


def _fields(certificate: Any, kind: str, shapes: Mapping[str, object]) -> tuple[Claim, list[Any]]:
    match certificate:
        case {"kind": found, "claim": dict(stated), "terms": list(rows)} if found == kind and is_structured(
            certificate
        ):
            table: list[Term] = []
            sizes: dict[int, int] = {}
            for row in rows:
                table.append(term := _well_formed(_read("node", row, table)))
                sizes[id(term)] = 1 + sum(sizes[id(child)] for child in terms.children(term))
                if sizes[id(term)] > MAX_NODES:
                    raise Rejected("a term is too large when written out")
            fields = {key: _read(shape, stated.get(key, []), table) for key, shape in CLAIM.items()}
            return Claim(**fields), [_read(shape, certificate.get(key), table) for key, shape in shapes.items()]
    raise Rejected(f'it is not a JSON object with "kind": "{kind}", "format": {FORMAT}, a claim and terms')


def _read(shape: object, data: Any, table: list[Term]) -> Any:
    match shape, data:
        case list([member]), list():
            return tuple(_read(member, item, table) for item in data)
        case tuple(members), list() if len(data) == len(members):
            return tuple(_read(member, item, table) for member, item in zip(members, data, strict=True))
        case set(members), _:
            return None if data is None else _read(min(members), data, table)
        case ("json", _) | ("text", str()) | ("flag", bool()):
            return data
        case "term", int() if type(data) is int and 0 <= data < len(table):
            return table[data]
        case "number", str():
            return Fraction(scalar.read_number(data))
        case "step" | "node", [str(name), *args] if name in (kinds := STEPS if shape == "step" else NODES):
            return kinds[name][0](*_read(kinds[name][1], args, table))
    raise Rejected(
        f"expected {shape if isinstance(shape, str) else 'a list of another shape'}: {type(data).__name__} found"
    )


def _well_formed(term: Term) -> Term:
    """The sorts, which each step checks, see to the operators beyond arithmetic."""
    match term:
        case Compare(sides, relations):
            good = len(sides) == len(relations) + 1 > 1 and set(relations) <= set(terms.RELATIONS)
        case Op(name, args) if name in ARITY or name in terms.CONNECTIVES:
            arity = 1 if name == "not" else ARITY.get(name)
            good = len(args) == arity or (arity is None and len(args) > (name in terms.CONNECTIVES))
        case Op("given", args):
            good = bool(args)
        case _:
            good = True
    if not good:
        raise Rejected("a term is malformed")
    return term
