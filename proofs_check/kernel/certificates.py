"""Reading a certificate, as docs/certificates.md specifies it, and checking it against a claim."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from proofs_check.kernel import sorts, terms
from proofs_check.kernel.atoms import FIXED, RANGED, UNKNOWN
from proofs_check.kernel.functions import ARITY
from proofs_check.kernel.polynomials import Atom, Poly, Rational, Rejected, atom, constant, lift, product, tidy, total
from proofs_check.kernel.rules import SIGNATURES, Checker, Lemma
from proofs_check.kernel.signs import RELATION
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Entry, Num, Op, Term, Var

FORMAT = 1
MAX_CHARACTERS = 50_000_000  # in all the atoms of the table
FACTS = [("term", "sign")]
NOTE = ("text", ["term"])  # what a lemma does, in words; it proves nothing
_TOO_LARGE = (RecursionError, OverflowError, ValueError)  # Python refuses to print an integer of over 4,300 digits.
_NUMBER = re.compile(r"(-?\d{1,4000})(?:/(\d{1,4000}))?|(-?0x[0-9a-f]{1,100000})/(0x[0-9a-f]{1,100000})", re.ASCII)


def check(claim: Claim, certificate: object, granted: Container[int] = ()) -> None:
    """Return only if the certificate proves that the claim is defined and true wherever its hypotheses are.

    The caller may vouch for some lemmas by number; nothing in a certificate can.
    """
    try:
        _demand_scalar(claim)
        reader = Reader(certificate)
        root = Checker(claim, [], given=claim.given, goal=(claim.conclusion, {}))
        for number, (lemma, steps) in enumerate(reader.lemmas()):
            try:
                if number not in granted:
                    inner = root.enter_lemma(lemma)
                    inner.run(steps)
                    inner.leave_lemma(lemma)
            except Rejected as error:
                raise Rejected(f"lemma {number}: {error}") from None
            root.lemmas.append(lemma)
        root.close(reader.field("steps", "steps"))
    except _TOO_LARGE:
        raise Rejected("the certificate is nested too deeply, or holds too large a number") from None


def _demand_scalar(claim: Claim) -> None:
    """These rules would take a matrix for a number, and let it commute."""
    if not sorts.is_scalar(replace(claim, functions=(), large=())):
        raise Rejected(f"format {FORMAT} proves only claims about numbers")
    try:
        sorts.check_sorts(claim)
    except sorts.SortError as error:
        raise Rejected(f"in its claim, {error}") from None


def stated_claim(certificate: object) -> Claim:
    """The claim that a certificate says it proves."""
    try:
        return Claim(*Reader(certificate).field("claim", ("formula", ["formula"], ["text"], [("text", "text")])))
    except _TOO_LARGE:
        raise Rejected("the certificate is nested too deeply, or holds too large a number") from None


class Reader:
    """Turns JSON into the kernel's values by their shapes, and rejects whatever does not fit."""

    def __init__(self, certificate: object) -> None:
        if not isinstance(certificate, dict) or certificate.get("kind") != "proof":
            raise Rejected('it is not a JSON object with "kind": "proof"')
        if type(version := certificate.get("format")) is not int or version != FORMAT:
            raise Rejected(f"its format is not {FORMAT}; a later release may read it")
        self.certificate = certificate
        self.table: list[Poly] = []
        characters = 0
        for row in self.field("terms", ["json"]):
            self.table.append(p := self._row(row))
            if (characters := characters + len(p.only_atom or "")) > MAX_CHARACTERS:
                raise Rejected("its terms are too large when written out")

    def field(self, key: str, shape: object) -> Any:
        if key not in self.certificate:
            raise Rejected(f'"{key}" is missing')
        try:
            return self.read(shape, self.certificate[key])
        except Rejected as error:
            raise Rejected(f'in "{key}": {error}') from None

    def lemmas(self) -> list[tuple[Lemma, Any]]:
        rows = self.field("lemmas", [(NOTE, FACTS, FACTS, ["term"], "steps")])
        return [(Lemma(given, shown, *measure[:1]), steps) for _, given, shown, measure, steps in rows]

    def read(self, shape: object, data: Any) -> Any:
        match shape, data:
            case list([member]), list():
                return tuple(self.read(member, item) for item in data)
            case tuple(members), list() if len(data) == len(members):
                return tuple(self.read(member, item) for member, item in zip(members, data, strict=True))
            case ("json", _) | ("text", str()) | ("flag", bool()):
                return data
            case "count" | "lemma", int() if type(data) is int:
                return data
            case "term", int() if type(data) is int and 0 <= data < len(self.table):
                return self.table[data]
            case "sign", str() if data in RELATION:
                return RELATION[data]
            case "number", str():
                return read_number(data)
            case "steps", _:
                return self.read(["step"], data)
            case "step", [str(name), *args] if name in SIGNATURES:
                return (name, *self.read(SIGNATURES[name], args))
            case "formula", [str(node), *parts] if node in _NODES:
                return _well_formed(_NODES[node][0](*self.read(_NODES[node][1], parts)))
        raise Rejected(
            f"expected {shape if isinstance(shape, str) else 'a list of another shape'}: {type(data).__name__} found"
        )

    def _row(self, row: Any) -> Poly:
        """An atom over earlier rows, or a sum of terms whose factors are earlier rows that are atoms."""
        match row:
            case ["+", *summands]:
                rows = self.read([("number", [("term", "number")])], summands)
                return total(product([constant(c), *(lift(_atom(p), e) for p, e in factors)]) for c, factors in rows)
            case [str(kind), *parts]:
                args, name, body = self.read((["term"], "text", ["formula"]), parts)
                if (
                    kind in FIXED
                    and len(args) == FIXED[kind]
                    and not body
                    and bool(name) == (kind in ("real", "integer"))
                ):
                    return lift(atom(kind, args, name))
                if kind in UNKNOWN and name and not body and (len(args) == 1 or kind.endswith("call")):
                    return lift(atom(kind, args, name))
                places = {f"#{i}" for i in range(len(args) - 1)}
                if kind in RANGED and places and not name and len(body) == 1 and _is_closed(body[0], places):
                    return lift(atom(kind, args, "", body[0]))
        raise Rejected(f"term {len(self.table)} is malformed")


def _is_closed(body: Term, places: set[str]) -> bool:
    return places.issuperset(terms.free_variables(body)) and places.isdisjoint(terms.free_sequences(body))


def _atom(p: Poly) -> Atom:
    if (factor := p.only_atom) is None:
        raise Rejected("a factor is not an atom")
    return factor


def read_number(text: str) -> Rational:
    if not (match := _NUMBER.fullmatch(text)):
        raise Rejected("a number is malformed")
    top, bottom = (int(match[1]), int(match[2] or 1)) if match[1] else (int(match[3], 16), int(match[4], 16))
    if bottom == 0:
        raise Rejected("a number has the denominator 0")
    return tidy(Fraction(top, bottom))


def _well_formed(term: Term) -> Term:
    match term:
        case Compare(sides, relations):
            good = len(sides) == len(relations) + 1 > 1 and set(relations) <= set(terms.RELATIONS)
        case Op("and" | "or", args):
            good = len(args) >= 2
        case Op(name, args):
            arity = {**ARITY, "not": 1, "range": 2, "tuples": 2}.get(name, -1)
            good = len(args) == arity or (arity is None and len(args) > 0)
        case Bind(kind):
            good = kind in terms.BINDERS
        case _:
            good = True
    if not good:
        raise Rejected("a formula is malformed")
    return term


_NODES: Mapping[str, tuple[Callable[..., Term], tuple[object, ...]]] = {
    "num": (lambda value: Num(Fraction(value)), ("number",)),
    "var": (Var, ("text",)),
    "op": (Op, ("text", ["formula"])),
    "call": (Call, ("text", ["formula"])),
    "entry": (Entry, ("text", "formula")),
    "compare": (Compare, (["formula"], ["text"])),
    "bind": (lambda *parts: Bind(*parts[:4], *parts[4][:1]), ("text", "text", "formula", "formula", ["formula"])),
}
