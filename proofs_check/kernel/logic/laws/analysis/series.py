"""The laws of series. A series is the limit of its partial sums, so no law here changes the order of its terms."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from proofs_check.kernel.functions.record import applied
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.contexts import Context
from proofs_check.kernel.logic.laws.analysis.integrals import damped, relation_of
from proofs_check.kernel.logic.laws.analysis.limits import value_at
from proofs_check.kernel.logic.laws.registry import Instance, binder, law, operands, require
from proofs_check.kernel.logic.statements import INFINITY, ONE, ZERO, compare, defined, op, pointwise, same, whole
from proofs_check.kernel.terms import Bind, Term, Var

#: The series that are axioms. Each value has the first index, the term at the index y, and a condition on x.
CITED: Mapping[str, tuple[Term, str, str]] = {
    "exp(x)": (ZERO, "x^y/factorial(y)", "x == x"),
    "cosh(x)": (ZERO, "x^(2*y)/factorial(2*y)", "x == x"),
    "sinh(x)": (ZERO, "x^(2*y + 1)/factorial(2*y + 1)", "x == x"),
    "cos(x)": (ZERO, "(-1)^y*x^(2*y)/factorial(2*y)", "x == x"),
    "sin(x)": (ZERO, "(-1)^y*x^(2*y + 1)/factorial(2*y + 1)", "x == x"),
    "ln(1 - x)": (ONE, "-x^y/y", "-1 <= x < 1"),
    "pi^2": (ONE, "6/y^2", "x == x"),
    "pi^4": (ONE, "90/y^4", "x == x"),
}


def _series(c: Context, term: Term) -> tuple[Bind, Term]:
    one = binder(c, term, "sum")
    low, high = operands(one.domain, "range")
    require(high == INFINITY and not st.is_infinite(low) and one.condition is None, "an unfiltered series")
    return one, low


@law("the partial sums and their limit")
def partial_sums(c: Context, term: Term, function: Term, direction: Term, *cited: Term) -> Instance:
    """The term at k is U(k) - U(k - 1), plus multiples of the terms of cited series, or is bounded by that.

    `cited` lists for each the multiple, the value, the x in that value, and what is added to k.
    """
    one, low = _series(c, term)
    k, relation = Var(one.variable), relation_of(direction)
    now, before, start = (value_at(c, function, at) for at in (k, op("-", k, ONE), op("-", low, ONE)))
    step, value = op("-", now, before), op("-", Bind("limit", k.name, op("along_integers"), now), start)
    premises = [whole(low)]
    require(len(cited) % 4 == 0, "four terms for each cited series")
    for weight, total, x, shift in zip(*[iter(cited)] * 4, strict=True):
        found = [row for text, row in CITED.items() if applied(text, x) == total]
        require(found, "a series that the kernel cites")
        first, text, condition = found[0]
        head = Bind("sum", k.name, op("range", first, op("-", op("+", low, shift), ONE)), applied(text, x, k))
        step = op("+", step, op("*", weight, applied(text, x, op("+", k, shift))))
        skips = c.forms.form(op("+", low, shift)) != c.forms.form(first)
        value = op("+", value, op("*", weight, op("-", total, head) if skips else total))
        premises += [applied(condition, x), whole(shift), compare(op("+", low, shift), ">=", first)]
    premises += [defined(value), pointwise(one, compare(one.body, relation, step))]
    return Instance(premises, compare(term, relation, value), [term] if relation == "==" else [])


@law("the decay of the terms")
def series_converges(c: Context, term: Term) -> Instance:
    """The terms are O(1/(k·ln² k))."""
    one, low = _series(c, term)
    test = Bind("limit", one.variable, op("along_integers"), damped(one.body, Var(one.variable)))
    return Instance([whole(low), pointwise(one, defined(one.body)), defined(test)], defined(term), [term])


@law("splitting off the tail")
def split_series(c: Context, term: Term, cut: Term, known: Term) -> Instance:
    """Up to the cut, and beyond it. `known` is 1 if the tail is known to exist, and 0 if the whole is."""
    one, low = _series(c, term)
    head, tail = (replace(one, domain=op("range", *ends)) for ends in ((low, cut), (op("+", cut, ONE), INFINITY)))
    exist = [defined(head), defined(tail)] if known == ONE else [defined(term)]
    premises = [*exist, whole(cut), compare(op("-", low, ONE), "<=", cut)]
    return Instance(premises, same(term, op("+", head, tail)), [term, head, tail])


@law("changing the index")
def shift_series(c: Context, term: Term, offset: Term) -> Instance:
    """The old index is the new one plus the offset."""
    one, low = _series(c, term)
    body = c.forms.at(one.body, one.variable, op("+", Var(one.variable), offset))
    moved = replace(one, domain=op("range", op("-", low, offset), INFINITY), body=body)
    return Instance([defined(term), whole(offset)], same(term, moved), [moved])


@law("comparing the sum with an integral")
def sum_against_integral(c: Context, total: Term, integral: Term, direction: Term) -> Instance:
    """Each term bounds the integrand on its own interval of length 1, and these fill the integral's range."""
    one = binder(c, total, "sum")
    other = replace(c, scope=c.scope | {one.variable}).apart(binder(c, integral, "integral"))
    (low, high), (start, stop) = operands(one.domain, "range"), operands(other.domain, "between")
    require(
        one.condition is None and not st.is_infinite(low) and (high == INFINITY) == (stop == INFINITY), "like ranges"
    )
    left, relation = op("+", start, op("-", Var(one.variable), low)), relation_of(direction)
    cell = replace(other, domain=op("between", left, op("+", left, ONE)))
    premises = [pointwise(one, pointwise(cell, compare(one.body, relation, other.body)))]
    if high != INFINITY:
        premises += [same(op("-", stop, start), op("+", op("-", high, low), ONE)), compare(start, "<=", stop)]
    return Instance(premises, compare(total, relation, integral))


@law("comparing the sum with an integral")
def sum_against_cells(c: Context, total: Term, integral: Term, cuts: Term, rises: Term, fills: Term) -> Instance:
    """The term at k is at most the integrand times the width, all over the cell between u(k) and u(k + 1).

    `cuts` is u, and `rises` is 1 if it rises. If `fills` is 1, the cells fill the integral's range. Otherwise they
    lie in it, and the integrand is not negative.
    """
    one = binder(c, total, "sum")
    other = replace(c, scope=c.scope | {one.variable}).apart(binder(c, integral, "integral"))
    (low, high), (start, stop), k = operands(one.domain, "range"), operands(other.domain, "between"), Var(one.variable)
    require(one.condition is None and not st.is_infinite(low), "an unfiltered range")
    require(start != INFINITY and stop != op("neg", INFINITY), "each infinite end on its own side")
    turn = 1 if rises == ONE else -1
    left, right = [value_at(c, cuts, index) for index in (k, op("+", k, ONE))][::turn]
    cell = replace(other, domain=op("between", left, right))
    below = pointwise(cell, compare(one.body, "<=", op("*", op("-", right, left), other.body)))
    premises = [pointwise(one, compare(left, "<", right)), pointwise(one, below)]
    is_bounded = not st.is_infinite(start) and not st.is_infinite(stop)
    if fills == ONE:
        require(is_bounded and high != INFINITY, "finite ranges")
        first, last = [value_at(c, cuts, index) for index in (low, op("+", high, ONE))][::turn]
        premises += [compare(low, "<=", high), same(first, start), same(last, stop)]
        return Instance(premises, compare(total, "<=", integral))
    placed = st.both(*st.between(start, "<=", left, INFINITY), *st.between(op("neg", INFINITY), "<=", right, stop))
    premises += [pointwise(one, placed), pointwise(other, compare(other.body, ">=", ZERO))]
    return Instance([*premises, *[compare(start, "<=", stop)] * is_bounded], compare(total, "<=", integral))
