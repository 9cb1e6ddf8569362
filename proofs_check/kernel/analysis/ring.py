"""Terms under the ring laws alone. Each result has the value of its argument wherever that has one."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce

from proofs_check.kernel import evaluation
from proofs_check.kernel.polynomials import Poly, atom, constant, lift, product
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Compare,
    Entry,
    Num,
    Op,
    Term,
    Var,
    children,
    rational,
    subterms,
)

MAX_EXPANDED = 4  # A sum to a higher power stays whole.
_MAX_EXPONENT = 64
INFINITY = Op("infinity")
MINUS_INFINITY = Op("neg", (INFINITY,))


def op(name: str, *args: Term | Fraction | int) -> Term:
    return Op(name, tuple(rational(arg) if isinstance(arg, Fraction | int) else arg for arg in args))


def chained(name: str, parts: Iterable[Term]) -> Term:
    """One part or more, joined from the left by an operation that takes two."""
    return reduce(lambda a, b: Op(name, (a, b)), parts)


def relate(left: Term, relation: str, right: Term | int) -> Term:
    return Compare((left, rational(right) if isinstance(right, int) else right), (relation,))


def exists(term: Term) -> Term:
    return relate(term, "==", term)


def is_whole(term: Term) -> Term:
    return relate(op("floor", term), "==", term)


def has(term: Term, x: str) -> bool:
    """Whether the variable is free in the term."""
    if isinstance(term, Var):
        return term.name == x
    parts = (term.domain,) if isinstance(term, Bind) and term.variable == x else children(term)
    return any(has(part, x) for part in parts)


def is_constant(term: Term) -> bool:
    return not any(isinstance(part, Var | Entry | Call | Bind) for part in subterms(term))


@lru_cache(maxsize=1 << 12)
def normal(term: Term) -> Poly:
    """A polynomial whose atoms hold all that is not a ring operation."""
    match term:
        case Num(value):
            return constant(value)
        case Op("+" | "-" as name, (a, b)):
            return normal(a) + normal(b) * (1 if name == "+" else -1)
        case Op("neg", (a,)):
            return -normal(a)
        case Op("*", (a, b)):
            return normal(a) * normal(b)
        case Op("/", (a, b)):
            return normal(a) * normal(op("^", b, -1))
        case Op("^", (Op("*", factors), b)) if normal(b).number == -1:
            return product(normal(op("^", factor, -1)) for factor in factors)
        case Op("^", (Op("^", (a, m)), b)) if normal(b).number == -1 and type(k := normal(m).number) is int and k > 0:
            return normal(op("^", a, -k))
        case Op("^", (a, b)) if type(n := normal(b).number) is int and abs(n) <= _MAX_EXPONENT:
            if len(base := normal(a)) == 1:
                ((monomial, c),) = base
                return Poly([(tuple((factor, e * n) for factor, e in monomial if n), Fraction(c) ** n)])
            return base**n if 0 <= n <= MAX_EXPANDED else lift(atom("term", body=written(base)), n)
        case Op() if is_constant(term):
            with suppress(ArithmeticError):
                if isinstance(exact := evaluation.value(term), Fraction):
                    return constant(exact)
    return lift(atom("term", body=term))


def written(p: Poly) -> Term:
    result: Term | None = None
    for monomial, c in sorted(p, key=lambda item: (item[1] < 0, item[0])):
        above, below = ([rational(n)] * (n != 1) for n in (abs(c.numerator), c.denominator))
        for factor, e in monomial:
            assert factor.body is not None
            (above if e > 0 else below).append(factor.body if abs(e) == 1 else op("^", factor.body, max(e, -e)))
        top = chained("*", above or [rational(1)])
        part = op("/", top, chained("*", below)) if below else top
        result = op("+" if c > 0 else "-", result, part) if result else part if c > 0 else op("neg", part)
    return result or rational(0)


def tidy(term: Term) -> Term:
    return written(normal(term))
