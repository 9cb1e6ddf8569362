"""A certificate as a short proof in words: the tree of its lemmas, each with the method that proved it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from proofs_check.expressions.from_polynomials import as_term, quotient, raised
from proofs_check.kernel.certificates import FACTS, NOTE, Reader
from proofs_check.kernel.polynomials import ONE, Poly
from proofs_check.kernel.rules import ITSELF, Facts, Step
from proofs_check.kernel.signs import ANY, NONZERO, SYMBOL, Sign, flip
from proofs_check.kernel.terms import Compare, rational
from proofs_check.notation import to_unicode

_MOST_LINES = 60
_LAWS = {
    "enclose": "numerical bounds",
    "exp_tangent": "exp(t) ≥ 1 + t",
    "floor_bounds": "t − 1 < ⌊t⌋ ≤ t",
    "round_whole": "rounding to an integer",
    "exp_increasing": "exp increasing",
    "ln_increasing": "ln increasing",
    "power_increasing": "powers increasing",
    "robbins": "Robbins' bounds on n!",
    "basel": "Euler's sum of the inverse squares",
}


def explain(certificate: dict[str, Any]) -> tuple[str, ...]:
    reader = Reader(certificate)
    lemmas = reader.field("lemmas", [(NOTE, FACTS, FACTS, ["term"], "steps")])
    steps = reader.field("steps", "steps")
    if any(step[0] == "evaluate" for step in steps):
        return ("Evaluate both sides, exactly or with rigorous bounds.",)
    lines = list(_Narrator(lemmas, set()).tell(steps, [], 0)) or [f"It follows at once, from {_grounds(steps)}."]
    rest = len(lines) - _MOST_LINES
    return (
        *lines[:_MOST_LINES],
        *([f"... and {rest} more lines; the certificate has every step."] if rest > 0 else []),
    )


@dataclass
class _Narrator:
    lemmas: Sequence[Any]
    told: set[int]

    def tell(self, steps: Sequence[Step], known: Facts, depth: int, parent: Poly | None = None) -> Iterator[str]:
        for number in _uses(steps):
            (method, subjects), given, shown, _, inner = self.lemmas[number]
            p, sign = shown[-1]
            if not method and _uses(inner):
                yield from self.tell(inner, known, depth, parent)
            elif number not in self.told and not _is_about_values(p) and (method or _is_worth_telling(p, sign, inner)):
                self.told.add(number)
                new = " and ".join(_statement(*h) for h in given if depth and h not in known and _is_plain(*h))
                if p == parent and new:
                    heading = f"Where {new}:"
                else:
                    heading = _statement(p, sign) if p.number is None else "There is no point"
                    heading = (not method and _factored(p, sign, inner)) or heading
                    heading += f", where {new}" if new else ""
                yield "  " * depth + heading
                yield "  " * (depth + 1) + (_sentence(method, subjects) if method else f"By {_grounds(inner)}.")
                yield from self.tell(inner, given, depth + 1, p)


def _sentence(method: str, subjects: Sequence[Poly]) -> str:
    words = re.sub(": (?=(by|on|in|at) )", " ", method).split("{}")
    text = "".join(word + to_unicode(as_term(s)) for word, s in zip(words, subjects, strict=False)) + words[-1]
    return f"{text[0].upper()}{text[1:]}."


def _is_plain(p: Poly, sign: Sign) -> bool:
    """Whether a hypothesis says more than that a term has a value."""
    return sign not in (ANY, NONZERO) and not _is_about_values(p)


def _is_about_values(p: Poly) -> bool:
    return any(a.kind == "all" for a in p.atoms)


def _is_worth_telling(p: Poly, sign: Sign, steps: Sequence[Step]) -> bool:
    if not p.variables or not _is_plain(p, sign):
        return False
    return len(p) > 2 or any(step[0] in _LAWS or step[0] == "ln_product" for step in _flat(steps))


def _factored(p: Poly, sign: Sign, steps: Sequence[Step]) -> str | None:
    """The statement as the product from which the kernel took its sign."""
    products: Sequence[Any] = next((step[2] for step in steps if step[0] == "combine" and step[1] == p), ())
    if len(products) != 1 or len(products[0]) < 3:
        return None
    sides = [[(f, k * side) for f, k in products[0] if k * side > 0 and f != ONE] for side in (1, -1)]
    top, bottom = ([raised(as_term(f), k) for f, k in side] for side in sides)
    return to_unicode(Compare((quotient(top or [rational(1)], bottom), rational(0)), (SYMBOL[sign],)))


def _flat(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        yield from _flat(step[-1]) if step[0] in ("contradict", "generalise") else [step]


def _uses(steps: Sequence[Step]) -> list[int]:
    return [step[1] for step in _flat(steps) if step[0] in ("use", "monotone") and step[1] != ITSELF]


def _grounds(steps: Sequence[Step]) -> str:
    laws = dict.fromkeys(_LAWS[step[0]] for step in _flat(steps) if step[0] in _LAWS)
    return " and ".join([*laws, "the signs of its parts"][: max(len(laws), 1)])


def _statement(p: Poly, sign: Sign) -> str:
    above = Poly((m, c) for m, c in p if c > 0)
    if above.number is not None and p.number is None and any(m and c < 0 for m, c in p):
        return to_unicode(Compare((as_term(above - p), as_term(above)), (SYMBOL[flip(sign)],)))
    return to_unicode(Compare((as_term(above), as_term(above - p)), (SYMBOL[sign],)))
