"""What a comparison with infinity means. It speaks of existence, so nothing in it is assumed to exist."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.kernel.analysis.ring import normal
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.statements import INFINITY, ZERO, compare, defined, op
from proofs_check.kernel.terms import Bind, Compare, Op, Term, Var, free_variables

MINUS_INFINITY = op("neg", INFINITY)


def without_infinity(statement: Term) -> Term:
    """A statement that implies this one, if this one compares a term with infinity; otherwise the very same."""
    match statement:
        case Op("and", parts) if any(without_infinity(part) is not part for part in parts):
            return st.both(*map(without_infinity, parts))
        case Compare(sides, _) if len(sides) > 2 and any(map(st.is_infinite, sides)):
            return st.both(*map(without_infinity, statement.links()))
        case Compare((left, right), ("<" | ">" as relation,)):
            low, high = (left, right) if relation == "<" else (right, left)
            if high == INFINITY or low == MINUS_INFINITY:
                return defined(low if high == INFINITY else high)
        case Compare((Bind() as term, end), ("==",)) if st.is_infinite(end) and (one := _as_limit(term)):
            return compare(
                replace(one, body=op("exp", op("neg", one.body) if end == INFINITY else one.body)), "==", ZERO
            )
    return statement


def _is_rising(*ends: Term) -> bool:
    low, high = (normal(end).number for end in ends)
    return low is not None and high is not None and low < high


def _as_limit(term: Bind) -> Bind | None:
    """A series as the limit of its partial sums. An integral is one at infinity, or else at its lower end."""
    y = Var("n" + "_" * max(map(len, ("", term.variable, *free_variables(term)))))
    match term.kind, term.domain:
        case "limit", _:
            return term
        case "sum", Op("range", (low, high)) if high == INFINITY:
            domain, part = op("along_integers"), op("range", low, y)
        case "integral", Op("between", (low, high)) if high == INFINITY:
            domain, part = op("towards", high), op("between", low, y)
        case "integral", Op("between", (low, high)) if _is_rising(low, high):
            domain, part = op("from_above", low), op("between", y, high)
        case _:
            return None
    return Bind("limit", y.name, domain, replace(term, domain=part))
