"""The terms that a search builds, as an author would write them."""

from __future__ import annotations

from proofs_check.expressions.statements import OPPOSITE
from proofs_check.kernel.logic.statements import ONE, TWO, ZERO, op
from proofs_check.kernel.terms import Bind, Compare, Num, Op, Term, map_children, rational


def rising(statement: Term) -> Term:
    """With the smaller side first."""
    match statement:
        case Compare((left, right), (">" | ">=" as relation,)) if right != ZERO:
            return Compare((right, left), (relation.replace(">", "<"),))
    return statement


def as_written(term: Term) -> Term:
    match term := map_children(term, as_written):
        case Num(value):
            return rational(value)
        case Op("expect", (Op("if", (event, Num(1), Num(0))), *given)):
            return op("prob", event, *given)
        case Op("expect", (Num() as constant,)) | Bind("sum", _, _, Num(0) as constant):
            return constant
        case Bind("sum", _, domain, Num(1), None):
            return as_written(op("size", domain))
        case Op("size", (Op("range", (Num(1), length)),)) | Op("+", (Op("-", (length, Num(1))), Num(1))):
            return length
        case Op("not", (Compare(sides, (relation,)),)):
            return Compare(sides, (OPPOSITE[relation],))
        case Op("inner", (u, v)) if u == v:
            return op("^", op("norm", u, TWO), TWO)
        case Op("exp", (Num(0),)):
            return ONE
    return _arithmetic(term)


def _arithmetic(term: Term) -> Term:
    match term:
        case Op("*", (Num(1), kept) | (kept, Num(1))) | Op("/", (kept, Num(1))):
            return kept
        case Op("*", (Op("/", (Num(1), below)), above)) if not isinstance(above, Bind):
            return op("/", above, below)
        case Op("neg", (Op("neg", (a,)),)):
            return a
        case Op("neg", (Op("-", (Op("neg", (a,)), b)),)):
            return op("+", a, b)
        case Op("+" | "-" as name, (a, b)) if (size := _without_minus(b)) is not None:
            return op("-" if name == "+" else "+", a, size)
    return term


def _without_minus(term: Term) -> Term | None:
    """The negative of a term that begins with a minus sign."""
    match term:
        case Op("neg", (size,)):
            return size
        case Op("*" | "/" as name, (a, b)) if (first := _without_minus(a)) is not None:
            return _arithmetic(op(name, first, b))
    return None
