"""From a normal form back to a term. The term may lack a value where the form's source had one."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache, reduce

from proofs_check.expressions.building import add, div, mul, neg, sub
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.linear_algebra import joined, letters
from proofs_check.kernel.logic.statements import compare, op
from proofs_check.kernel.logic.symbols import OMEGA, Symbol, sort_of, symbols
from proofs_check.kernel.polynomials import ONE, Monomial, Poly, Rational
from proofs_check.kernel.terms import Bind, Call, Entry, Op, Term, Var, rational, substitute, subterms


@lru_cache(maxsize=1 << 13)
def written(p: Poly) -> Term:
    """Positive terms come first. The form 0 gives the number 0, whatever its source's sort."""
    result: Term | None = None
    for monomial, c in sorted(p, key=lambda item: (item[1] < 0, not item[0], item[0])):
        part = _product(monomial, abs(Fraction(c)))
        result = (part if c > 0 else neg(part)) if result is None else (add if c > 0 else sub)(result, part)
    return result or st.ZERO


def _product(monomial: Monomial, c: Fraction) -> Term:
    ordered = sorted(monomial, key=lambda item: (sort_of(item[0]) in ("vector", "matrix"), bool(item[0].args)))
    atoms = [(symbols(Poly([(((a, 1),), 1)]))[0], e) for a, e in ordered if a.kind != "exp"]
    above = [_raised(_atom(a), e) for a, e in atoms if e > 0 and a.sort != "statement"]
    if exponent := sum((a.args[0] * e for a, e in ordered if a.kind == "exp"), Poly()):
        above.insert(0, op("exp", written(exponent)))
    if events := [_atom(a) for a, _ in atoms if a.sort == "statement"]:
        above.insert(0, st.indicator(st.both(*events)))
    below = [_raised(_atom(a), -e) for a, e in atoms if e < 0 and a.kind != "base"]
    result = div(reduce(mul, above, rational(c.numerator)), reduce(mul, below, rational(c.denominator)))
    for a, e in atoms:  # A product or a power of sums would be multiplied out, and lose its form.
        if e < 0 and a.kind == "base":
            result = div(result, _raised(_atom(a), -e)) if e >= -1 else mul(result, _raised(_atom(a), e))
    return result


def _raised(base: Term, exponent: Rational) -> Term:
    if exponent == Fraction(1, 2):
        return op("sqrt", base)
    return base if exponent == 1 else op("^", base, rational(exponent))


def statement(p: Poly) -> Term:
    """The statement whose indicator has this form. Beyond conjunctions and their negations, its form differs."""
    if p.number is not None:
        return st.TRUE if p.number else st.FALSE
    for q, wrap in ((p, st.both), (1 - p, lambda *parts: st.negation(st.both(*parts)))):
        if len(q) == 1:
            return wrap(*map(_atom, symbols(q)))
    return compare(written(p), ">", st.ZERO)


@lru_cache(maxsize=1 << 13)
def _atom(a: Symbol) -> Term:
    match a.kind:
        case "base":
            return written(a.args[0])
        case "exp":
            return op("exp", written(a.args[0]))
        case "positive" | "zero":
            above = Poly((m, c) for m, c in a.args[0] if c > 0)
            return compare(written(above), ">" if a.kind == "positive" else "==", written(above - a.args[0]))
        case "expect":
            given = [Op("given", tuple(map(written, a.args[2:])))] if a.args[2:] else []
            events = all(each.sort == "statement" for each in symbols(a.args[1]))
            return op("prob", statement(a.args[1]), *given) if events else op("expect", written(a.args[1]), *given)
        case "linear" | "bind":
            return _binder(a)
    if (special := _linear_algebra(a)) is not None:
        return special
    args = tuple(written(arg) for arg in a.args if arg != OMEGA)
    if a.kind in ("op", "carrier"):
        return Op(a.name, args)
    return Var(a.name) if a.kind == "var" else Entry(a.name, args[0]) if a.kind == "entry" else Call(a.name, args)


def _linear_algebra(a: Symbol) -> Term | None:
    """A word, or a number whose first argument lists the ways of naming it."""
    if a.kind not in ("op", "carrier"):
        return None
    if a.name == "word":
        return reduce(lambda right, left: op("*", left, right), map(written, reversed(a.args)))
    if a.name == "inner":
        first, *others = letters(a.args[0].atoms[0])
        return op("inner", written(joined((first,))), written(joined(tuple(others))))
    if a.name == "trace":
        return op("trace", _atom(symbols(a.args[0])[0]))
    if a.name in ("norm", "some_norm", "operator_norm"):
        signed = max((each.args[0] for each in a.args[0].atoms), key=lambda p: p.primitive[0])
        return op(a.name, written(signed), *map(written, a.args[1:]))
    return None


def _binder(a: Symbol) -> Term:
    x, domain, body, *condition = a.args
    if a.name == "sum" and body == ONE:
        return op("size", written(domain))
    parts = [statement(body) if a.name == "any" else written(body), *(statement(c) for c in condition if c != ONE)]
    taken = {getattr(node, "name", "") for part in parts for node in subterms(part)}
    name = ("ijk" if sort_of(x.atoms[0]) == "integer" else "xyz")[(a.height - 1) % 3]
    while name in taken:
        name += "1"
    return Bind(a.name, name, written(domain), *(substitute(part, {x.atoms[0].name: Var(name)}) for part in parts))
