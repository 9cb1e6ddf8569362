"""The axioms of a function that a claim declares to be a metric."""

from __future__ import annotations

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.contexts import Context
from proofs_check.kernel.logic.laws.registry import Instance, law, require
from proofs_check.kernel.logic.statements import ZERO, compare, op
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Call, Term


def _distance(c: Context, term: Term, *others: Term) -> tuple[str, Term, Term]:
    if not (isinstance(term, Call) and (term.name, "metric") in c.forms.claim.functions and len(term.args) == 2):
        raise Rejected("the law needs a distance in a declared metric")
    require(c.forms.sort(term) == "number", "a distance that is a number")
    require(len({c.forms.sort(point) for point in (*term.args, *others)}) == 1, "points of one sort")
    return term.name, *term.args


@law()
def distance(c: Context, term: Term) -> Instance:
    """d(x, y) >= 0, d(x, y) = d(y, x) and d(x, x) = 0."""
    d, x, y = _distance(c, term)
    symmetric, null = compare(term, "==", Call(d, (y, x))), compare(Call(d, (x, x)), "==", ZERO)
    return Instance([], st.both(compare(term, ">=", ZERO), symmetric, null))


@law("distinct points being apart")
def apart(c: Context, term: Term) -> Instance:
    _, x, y = _distance(c, term)
    return Instance([], st.either(compare(x, "==", y), compare(term, ">", ZERO)))


@law("the triangle inequality")
def detour(c: Context, term: Term, via: Term) -> Instance:
    d, x, y = _distance(c, term, via)
    return Instance([], compare(term, "<=", op("+", Call(d, (x, via)), Call(d, (via, y)))))
