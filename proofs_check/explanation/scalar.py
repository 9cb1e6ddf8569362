"""A certificate of format 1 in words: the tree of its lemmas, each with the method that proved it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from proofs_check.explanation.lines import Line, capitalised, listed
from proofs_check.expressions.building import add
from proofs_check.expressions.from_polynomials import as_term, quotient, raised
from proofs_check.kernel.certificates import FACTS, NOTE, Reader
from proofs_check.kernel.polynomials import ONE, Poly
from proofs_check.kernel.rules import ITSELF, Facts, Step
from proofs_check.kernel.signs import ANY, NONZERO, SYMBOL, Sign, flip
from proofs_check.kernel.terms import Compare, Op, Term, rational
from proofs_check.notation import parse

#: The words for each rule that is worth naming, and the formula that they have a place for.
_LAWS = {
    "enclose": ("numerical bounds", ""),
    "exp_tangent": ("{}", "exp(t) >= 1 + t"),
    "floor_bounds": ("{}", "t - 1 < floor(t) <= t"),
    "round_whole": ("rounding to an integer", ""),
    "exp_increasing": ("exp increasing", ""),
    "ln_increasing": ("ln increasing", ""),
    "power_increasing": ("powers increasing", ""),
    "monotone": ("the sign of a derivative", ""),
    "robbins": ("Robbins' bounds on the factorial", ""),
    "basel": ("Euler's sum of the inverse squares", ""),
}
_MOST_TERMS = 6  # A longer identity tells a reader nothing.


def _read(certificate: dict[str, Any]) -> tuple[Sequence[Any], Sequence[Step]]:
    reader = Reader(certificate)
    return reader.field("lemmas", [(NOTE, FACTS, FACTS, ["term"], "steps")]), reader.field("steps", "steps")


def lines(certificate: dict[str, Any]) -> list[Line]:
    lemmas, steps = _read(certificate)
    if any(step[0] == "evaluate" for step in steps):
        return [Line(0, "Evaluate both sides, exactly or with rigorous bounds.")]
    words, terms = _grounds(steps)
    at_once = Line(0, f"It follows at once, from {words or 'the signs of its parts'}.", terms)
    return list(_Narrator(lemmas, set()).tell(steps, [], 0)) or [at_once]


def formulas(certificate: dict[str, Any]) -> list[Term]:
    """The standard inequalities that the whole proof rests on."""
    lemmas, steps = _read(certificate)
    return _grounds([*steps, *(step for lemma in lemmas for step in lemma[-1])])[1]


@dataclass
class _Narrator:
    lemmas: Sequence[Any]
    told: set[int]

    def tell(self, steps: Sequence[Step], known: Facts, depth: int, parent: Poly | None = None) -> Iterator[Line]:
        for number in _uses(steps):
            (method, subjects), given, shown, _, inner = self.lemmas[number]
            p, sign = shown[-1]
            if not method and _uses(inner):
                yield from self.tell(inner, known, depth, parent)
            elif number not in self.told and not _is_about_values(p) and (method or _is_worth_telling(p, sign, inner)):
                self.told.add(number)
                new = [_statement(*h) for h in given if depth and h not in known and _is_plain(*h)]
                factored = None if method or not depth or (p == parent and new) else _factored(p, sign, inner)
                if p == parent and new:
                    yield Line(depth, f"Where {listed(len(new))}:", new)
                else:
                    claimed = [factored or _statement(p, sign)] if p.number is None else []
                    where = f", where {listed(len(new))}" if new else ""
                    yield Line(depth, ("{}" if claimed else "There is no point") + where, [*claimed, *new])
                if method:
                    words = re.sub(": (?=(by|on|in|at) )", " ", method)
                    yield Line(depth + 1, f"{capitalised(words)}.", [*map(as_term, subjects)])
                elif not factored:
                    yield _reason(p, inner, depth + 1)
                yield from self.tell(inner, given, depth + 1, p)


def _reason(p: Poly, steps: Sequence[Step], depth: int) -> Line:
    """The laws that the steps cite; else the identity from which the kernel took the sign."""
    words, terms = _grounds(steps)
    if words:
        return Line(depth, f"By {words}.", terms)
    identities = {step[1]: step[2] for step in _flat(steps) if step[0] == "combine"}
    squares = [
        q for q, products in identities.items() if any(len(f) > 1 and k % 2 == 0 for row in products for f, k in row)
    ]
    shown = p if p in squares else next(iter(squares), p)
    if shown in identities and len(shown) <= _MOST_TERMS:
        identity = Compare((as_term(shown), reduce(add, map(_product, identities[shown]))), ("==",))
        if identity.sides[0] != identity.sides[1]:
            return Line(depth, "Because {}" + (", and a square is not negative." if squares else "."), [identity])
    return Line(depth, "The difference is a sum of products with the right sign.")


def _is_plain(p: Poly, sign: Sign) -> bool:
    """Whether a hypothesis says more than that a term has a value."""
    return sign not in (ANY, NONZERO) and not _is_about_values(p)


def _is_about_values(p: Poly) -> bool:
    return any(a.kind == "all" for a in p.atoms)


def _is_worth_telling(p: Poly, sign: Sign, steps: Sequence[Step]) -> bool:
    if not p.variables or not _is_plain(p, sign):
        return False
    return len(p) > 2 or any(step[0] in _LAWS or step[0] == "ln_product" for step in _flat(steps))


def _product(factors: Sequence[Any]) -> Term:
    sides = [[(f, k * side) for f, k in factors if k * side > 0 and f != ONE] for side in (1, -1)]
    top, bottom = ([raised(as_term(f), k) for f, k in side] for side in sides)
    if top and isinstance(first := top[0], Op) and first.name == "/" and first.args[0] == rational(1):
        top, bottom = top[1:], [first.args[1], *bottom]
    return quotient(top or [rational(1)], bottom)


def _factored(p: Poly, sign: Sign, steps: Sequence[Step]) -> Term | None:
    """The statement as the product from which the kernel took its sign."""
    products: Sequence[Any] = next((step[2] for step in steps if step[0] == "combine" and step[1] == p), ())
    if len(products) != 1 or len(products[0]) < 3 or _grounds(steps)[0]:
        return None
    return Compare((_product(products[0]), rational(0)), (SYMBOL[sign],))


def _flat(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        yield from _flat(step[-1]) if step[0] in ("contradict", "generalise") else [step]


def _uses(steps: Sequence[Step]) -> list[int]:
    return [step[1] for step in _flat(steps) if step[0] in ("use", "monotone") and step[1] != ITSELF]


def _grounds(steps: Sequence[Step]) -> tuple[str, list[Term]]:
    laws = dict.fromkeys(_LAWS[step[0]] for step in _flat(steps) if step[0] in _LAWS)
    return " and ".join(words for words, _ in laws), [parse(text) for _, text in laws if text]


def _statement(p: Poly, sign: Sign) -> Term:
    above = Poly((m, c) for m, c in p if c > 0)
    if above.number is not None and p.number is None and any(m and c < 0 for m, c in p):
        return Compare((as_term(above - p), as_term(above)), (SYMBOL[flip(sign)],))
    return Compare((as_term(above), as_term(above - p)), (SYMBOL[sign],))
