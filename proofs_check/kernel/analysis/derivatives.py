"""Differentiating a term as written, with the duties that make the formula right."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from proofs_check.kernel.analysis.ring import INFINITY, exists, has, is_whole, normal, op, relate, tidy
from proofs_check.kernel.functions import FUNCTIONS
from proofs_check.kernel.functions.record import applied
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Entry,
    Op,
    Term,
    Var,
    children,
    free_variables,
    rational,
    substitute,
    subterms,
)
from proofs_check.kernel.vocabulary import OPERATORS

MAX_ORDER, _MAX_UNTIDY_ORDER = 16, 3
_CONTINUOUS = ("+", "-", "neg", "*", "/", "^", "min", "max")


def derivative(term: Term, x: str, order: int = 1) -> tuple[Term, list[Term]]:
    """A formula and its duties. At an x where they hold, the derivative exists and the formula gives it."""
    explicit = is_explicit(term, x)
    if not 0 <= order <= (MAX_ORDER if explicit else _MAX_UNTIDY_ORDER):
        raise Rejected("the order of the derivative is beyond the kernel")
    duties = [exists(term)]
    for left in reversed(range(order)):
        term = _slope(term, x, duties)
        # An f' that cancelled would not be asked for its own derivative, which is what makes it exist nearby.
        term = tidy(term) if explicit or not left else term
    return term, list(dict.fromkeys(duties))


def is_explicit(term: Term, x: str) -> bool:
    """Whether x stands under the operations of arithmetic alone."""
    others = (
        p for p in subterms(term) if isinstance(p, Call | Entry | Bind) or (isinstance(p, Op) and p.name in OPERATORS)
    )
    return not any(has(part, x) for part in others)


def _slope(term: Term, x: str, duties: list[Term]) -> Term:
    def d(part: Term) -> Term:
        return _slope(part, x, duties)

    if not has(term, x):
        return rational(0)
    match term:
        case Var():
            return rational(1)
        case Op("+" | "-" | "neg" as name, args):
            return op(name, *map(d, args))
        case Op("*", (a, b)):
            return op("+", op("*", d(a), b), op("*", a, d(b)))
        case Op("/", (a, b)):
            return op("-", op("/", d(a), b), op("*", op("*", a, d(b)), op("^", b, -2)))
        case Op("sqrt", (a,)):
            duties.append(relate(a, ">", 0))
            return op("/", d(a), op("*", 2, term))
        case Op("^", (Op("e"), b)):
            return op("*", term, d(b))
        case Op("^", (a, b)) if has(b, x):
            duties.append(relate(a, ">", 0))
            return op("*", term, d(op("*", b, op("ln", a))))
        case Op("^", (a, b)):
            n = normal(b).number
            if type(n) is not int:  # A whole power is smooth at a base of 0 or less, and no other is.
                smooth = op("and", is_whole(b), op("or", relate(b, ">=", 1), relate(a, "!=", 0)))
                duties.append(relate(a, ">", 0) if isinstance(n, Fraction) else op("or", relate(a, ">", 0), smooth))
            return op("*", op("*", b, op("^", a, tidy(op("-", b, 1))) if n != 0 else 0), d(a))
        case Op("abs", (a,)):
            duties.append(relate(a, "!=", 0))
            return op("*", op("/", a, term), d(a))
        case Op("min" | "max" as name, (a, b)):
            duties.append(relate(a, "!=", b))
            return op("if", relate(a, "<" if name == "min" else ">", b), d(a), d(b))
        case Op(name, (a,)) if name in FUNCTIONS and FUNCTIONS[name].derivative:
            duties.append(exists(outer := applied(FUNCTIONS[name].derivative, a)))
            return op("*", outer, d(a))
        case Op(name, args) if name in FUNCTIONS and FUNCTIONS[name].definition:
            return d(applied(FUNCTIONS[name].definition, *args))
        case Call(name, args) if len(moving := [i for i, arg in enumerate(args) if has(arg, x)]) == 1:
            (i,), y = moving, x + "_" * max(map(len, free_variables(term)))
            outer = Bind("derivative", y, op("at", args[i], 1), Call(name, (*args[:i], Var(y), *args[i + 1 :])))
            duties.append(exists(outer))
            return op("*", outer, d(args[i]))
        case Bind("derivative", y, Op("at", (a, n)), body, None) if not has(n, x) and (y == x or not has(body, x)):
            duties.append(exists(outer := Bind("derivative", y, op("at", a, tidy(op("+", n, 1))), body)))
            return op("*", outer, d(a))
        case Bind("integral", y, Op("between", ends), body, None) if y == x or not has(body, x):
            if not is_explicit(body, y):
                raise Rejected("the integrand may jump")
            rates: list[Term] = []
            for end in ends:  # An integrand that is smooth at an end is continuous around it.
                moves = has(end, x)
                duties += [substitute(duty, {y: end}) for duty in derivative(body, y)[1]] if moves else []
                rates.append(op("*", substitute(body, {y: end}), d(end)) if moves else rational(0))
            return op("-", rates[1], rates[0])
        case Bind("sum", i, domain, body, condition) if not has(replace(term, body=rational(0)), x):
            if INFINITY in subterms(domain):
                raise Rejected("a series cannot be differentiated term by term")
            inner: list[Term] = []
            slope = _slope(body, x, inner)
            duties += [Bind("all", i, domain, duty, condition) for duty in inner]
            return Bind("sum", i, domain, tidy(slope) if is_explicit(body, x) else slope, condition)
    raise Rejected("the kernel cannot differentiate a part of the term")


def continuity(term: Term, x: str) -> list[Term]:
    """Duties that make the term continuous in x, on any interval throughout which they hold and it has a value."""
    if not has(term, x) or isinstance(term, Var):
        return []
    record = FUNCTIONS.get(term.name) if isinstance(term, Op) else None
    if record and record.definition and not record.derivative:
        return continuity(applied(record.definition, *children(term)), x)
    if not isinstance(term, Op) or not (term.name in _CONTINUOUS or (record and record.derivative)):
        raise Rejected("a part of the term may jump")
    own = [relate(term.args[0], ">", 0)] if term.name == "^" and has(term.args[1], x) else []
    return [*own, *(duty for part in children(term) for duty in continuity(part, x))]
