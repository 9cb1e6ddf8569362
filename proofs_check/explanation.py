"""A certificate as a short proof in words: the tree of its lemmas, each with the method that proved it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

from proofs_check.kernel import terms
from proofs_check.kernel.certificates import FACTS, NOTE, Reader
from proofs_check.kernel.polynomials import Atom, Monomial, Poly, Rational
from proofs_check.kernel.rules import ITSELF, Step
from proofs_check.kernel.signs import ANY, SYMBOL, Sign
from proofs_check.kernel.terms import Bind, Call, Compare, Entry, Op, Term, Var, rational
from proofs_check.notation import to_unicode

_MOST_LINES = 60
_LAWS = {
    "enclose": "numerical bounds",
    "exp_tangent": "exp(t) ≥ 1 + t",
    "floor_bounds": "t - 1 < ⌊t⌋ ≤ t",
    "round_whole": "rounding to an integer",
    "exp_increasing": "exp increasing",
    "ln_increasing": "ln increasing",
    "power_increasing": "powers increasing",
    "robbins": "Robbins' bounds on n!",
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

    def tell(self, steps: Sequence[Step], known: Sequence[tuple[Poly, Sign]], depth: int) -> Iterator[str]:
        for number in _uses(steps):
            (method, subjects), given, shown, _, inner = self.lemmas[number]
            p, sign = shown[-1]
            if not method and _uses(inner):
                yield from self.tell(inner, known, depth)
            elif number not in self.told and (method or (p.variables and (len(p) > 1 or depth == 0))):
                self.told.add(number)
                new = [
                    _statement(*h)
                    for h in given
                    if h not in known and h[1] != ANY and not any(a.kind == "all" for a in h[0].atoms)
                ]
                indent = "  " * depth
                where = f", where {' and '.join(new)}" if new and depth else ""
                yield f"{indent}{_statement(p, sign) if p.number is None else 'This case is empty'}{where}"
                if method:
                    words = method.split("{}")
                    filled = "".join(word + to_unicode(as_term(s)) for word, s in zip(words, subjects, strict=False))
                    yield f"{indent}  {(filled + words[-1])[0].upper()}{(filled + words[-1])[1:]}."
                    yield from self.tell(inner, given, depth + 1)
                else:
                    yield f"{indent}  By {_grounds(inner)}."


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
    sides = (as_term(above), as_term(above - p))
    return to_unicode(Compare(sides, (SYMBOL[sign],)))


def as_term(p: Poly) -> Term:
    """A polynomial as one would write it, positive terms first."""
    parts = sorted(p, key=lambda item: (item[1] < 0, not item[0], item[0]))
    if not parts:
        return rational(0)
    result = _product(parts[0][0], abs(Fraction(parts[0][1])))
    result = result if parts[0][1] > 0 else Op("neg", (result,))
    for monomial, c in parts[1:]:
        result = Op("+" if c > 0 else "-", (result, _product(monomial, abs(Fraction(c)))))
    return result


def _product(monomial: Monomial, c: Rational) -> Term:
    ordered = sorted(monomial, key=lambda item: bool(item[0].args))
    exponent = sum((a.args[0] * e for a, e in ordered if a.kind == "exp"), Poly())
    above = [_power(a, e) for a, e in ordered if e > 0 and a.kind != "exp"]
    above += [Op("e") if exponent.number == 1 else Op("exp", (as_term(exponent),))] if exponent else []
    below = [_power(a, -e) for a, e in ordered if e < 0 and a.kind != "exp"]
    above = [rational(c.numerator), *above] if c.numerator != 1 or not above else above
    below = [rational(c.denominator), *below] if c.denominator != 1 else below
    top, *bottom = (reduce(lambda a, b: Op("*", (a, b)), side) for side in (above, below) if side)
    return Op("/", (top, bottom[0])) if bottom else top


def _power(factor: Atom, exponent: Rational) -> Term:
    base = _atom(factor)
    if exponent == Fraction(1, 2):
        return Op("sqrt", (base,))
    return base if exponent == 1 else Op("^", (base, rational(exponent)))


def _atom(factor: Atom) -> Term:
    args = tuple(map(as_term, factor.args))
    if factor.body is not None:
        body = terms.substitute(factor.body, {"#0": Var("i"), **{f"#{k}": a for k, a in enumerate(args[2:], 1)}})
        return Bind("max" if factor.kind == "greatest" else factor.kind, "i", Op("range", args[:2]), body)
    if factor.kind in ("real", "integer"):
        return Var(factor.name)
    if factor.name:
        return Entry(factor.name, args[0]) if factor.kind.endswith("entry") else Call(factor.name, args)
    if factor.kind == "max" and not factor.args[0] + factor.args[1]:
        return Op("abs", args[1:])
    return args[0] if factor.kind == "base" else Op(factor.kind, args)
