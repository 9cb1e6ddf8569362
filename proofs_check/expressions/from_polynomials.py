"""The kernel's polynomials as formulas that a person would write."""

from __future__ import annotations

from fractions import Fraction

from proofs_check.kernel import terms
from proofs_check.kernel.analysis.ring import chained
from proofs_check.kernel.polynomials import Atom, Monomial, Poly, Rational
from proofs_check.kernel.terms import Bind, Call, Entry, Op, Term, Var, rational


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
    above = [raised(_atom(a), e) for a, e in ordered if e > 0 and a.kind != "exp"]
    above += [Op("e") if exponent.number == 1 else Op("exp", (as_term(exponent),))] if exponent else []
    below = [raised(_atom(a), -e) for a, e in ordered if e < 0 and a.kind != "exp"]
    above = [rational(c.numerator), *above] if c.numerator != 1 or not above else above
    below = [rational(c.denominator), *below] if c.denominator != 1 else below
    return quotient(above, below)


def quotient(above: list[Term], below: list[Term]) -> Term:
    top, *bottom = (chained("*", side) for side in (above, below) if side)
    return Op("/", (top, bottom[0])) if bottom else top


def raised(base: Term, exponent: Rational) -> Term:
    if exponent == Fraction(1, 2):
        return Op("sqrt", (base,))
    return base if exponent == 1 else Op("^", (base, rational(exponent)))


def _atom(factor: Atom) -> Term:
    args = tuple(map(as_term, factor.args))
    if factor.body is not None:
        taken = {*terms.free_variables(*args), *terms.free_sequences(factor.body, *args)}
        index = next(name for name in ("i", "j", *(f"i_{k}" for k in range(len(taken)))) if name not in taken)
        body = terms.substitute(factor.body, {"#0": Var(index), **{f"#{k}": a for k, a in enumerate(args[2:], 1)}})
        return Bind("max" if factor.kind == "greatest" else factor.kind, index, Op("range", args[:2]), body)
    if factor.kind in ("real", "integer"):
        return Var(factor.name)
    if factor.name:
        return Entry(factor.name, args[0]) if factor.kind.endswith("entry") else Call(factor.name, args)
    if factor.kind == "max" and not factor.args[0] + factor.args[1]:
        return Op("abs", args[1:])
    return args[0] if factor.kind == "base" else Op(factor.kind, args)
