"""The laws of finite sums, and of products where they are the same."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.contexts import Context
from proofs_check.kernel.logic.laws.registry import Instance, binder, law, operands, require
from proofs_check.kernel.logic.statements import ONE, ZERO, compare, defined, member, op, same, whole
from proofs_check.kernel.terms import Bind, Term, Var


def _ranged(c: Context, term: Term) -> tuple[Bind, Term, Term]:
    total = binder(c, term, "sum", "prod")
    low, high = operands(total.domain, "range")
    require(not st.is_series(total), "a finite range")
    return total, low, high


def _neutral(c: Context, total: Bind) -> Term:
    values: dict[tuple[str, str], Term] = {
        ("sum", "vector"): op("zero_vector"),
        ("sum", "matrix"): op("zero_matrix"),
        ("sum", "number"): ZERO,
    }
    values |= {("prod", "matrix"): op("identity"), ("prod", "number"): ONE}
    require((total.kind, c.forms.sort(total)) in values, "values that can be multiplied")
    return values[total.kind, c.forms.sort(total)]


@law("splitting the range")
def split(c: Context, term: Term, cut: Term) -> Instance:
    """Up to the cut, and beyond it."""
    total, low, high = _ranged(c, term)
    parts = [replace(total, domain=op("range", *ends)) for ends in ((low, cut), (op("+", cut, ONE), high))]
    premises = [defined(term), whole(cut), compare(op("-", low, ONE), "<=", cut), compare(cut, "<=", high)]
    return Instance(premises, same(term, op("+" if total.kind == "sum" else "*", *parts)), parts)


@law("changing the index")
def reindex(c: Context, term: Term, offset: Term, direction: Term) -> Instance:
    """The old index is the new one plus the offset; or, if the direction is 0, the offset minus the new one."""
    total, low, high = _ranged(c, term)
    i = Var(total.variable)
    if direction == ZERO:
        require(total.kind == "sum" or c.forms.sort(total) == "number", "factors that commute")
        old, ends = op("-", offset, i), (op("-", offset, high), op("-", offset, low))
    else:
        old, ends = op("+", i, offset), (op("-", low, offset), op("-", high, offset))
    condition = total.condition and c.forms.at(total.condition, i.name, old)
    moved = Bind(total.kind, i.name, op("range", *ends), c.forms.at(total.body, i.name, old), condition)
    return Instance([defined(term), whole(offset)], same(term, moved), [moved])


@law()
def single(c: Context, term: Term, value: Term) -> Instance:
    """A sum or product over one point."""
    total = binder(c, term, "sum", "prod")
    body, *condition = (c.forms.at(part, total.variable, value) for part in (total.body, total.condition) if part)
    only = st.pointwise(total, compare(Var(total.variable), "==", value))
    return Instance(
        [defined(term), defined(value), member(value, total.domain), *condition, only], same(term, body), [body]
    )


@law()
def empty(c: Context, term: Term) -> Instance:
    total = binder(c, term, "sum", "prod")
    return Instance([st.pointwise(total, st.FALSE)], same(term, _neutral(c, total)))


@law()
def count(c: Context, domain: Term) -> Instance:
    low, high = operands(domain, "range")
    length = op("+", op("-", high, low), ONE)
    return Instance([compare(length, ">=", ZERO)], same(op("size", domain), length))


@law()
def whole_size(c: Context, domain: Term) -> Instance:
    return Instance([], whole(op("size", domain)))


@law("extending the range")
def extend(c: Context, term: Term, domain: Term) -> Instance:
    """A finite sum is a filtered sum over any finite set that holds its points."""
    total = binder(c, term, "sum")
    require(not st.is_series(total), "a finite sum")
    require(c.forms.kind_of_members(domain)[0] == c.forms.kind_of_members(total.domain)[0], "sets of one sort")
    x = Var(total.variable)
    own = st.both(member(x, total.domain), *([total.condition] if total.condition else []))
    wider = replace(total, domain=domain, condition=own)
    premises = [defined(term), defined(op("size", domain)), st.pointwise(total, member(x, domain))]
    return Instance(premises, same(term, wider), [wider])


@law("exp turning sums into products")
def exponential_of_sum(c: Context, term: Term) -> Instance:
    total = binder(c, term, "sum")
    require(not st.is_series(total), "a finite sum")
    product = replace(total, kind="prod", body=op("exp", total.body))
    return Instance([defined(term)], same(op("exp", term), product), [product])


@law("monotonicity of products")
def lift_product(c: Context, left: Term, right: Term) -> Instance:
    """0 <= prod f <= prod g if 0 <= f <= g at every point."""
    one, other = binder(c, left, "prod"), binder(c, right, "prod")
    require(c.forms.shape(replace(one, body=ONE)) == c.forms.shape(replace(other, body=ONE)), "the same range twice")
    larger = c.forms.put(other.body, other.variable, Var(one.variable))
    inside = st.pointwise(one, st.both(compare(ZERO, "<=", one.body), compare(one.body, "<=", larger)))
    return Instance([inside], st.both(compare(ZERO, "<=", left), compare(left, "<=", right)))


@law("equal factors")
def constant_product(c: Context, term: Term) -> Instance:
    total = binder(c, term, "prod")
    require(total.condition is None and total.variable not in c.forms.names(total.body), "a constant factor")
    require(c.forms.sort(total) == "number", "numbers")
    power = op("^", total.body, size := op("size", total.domain))
    return Instance([defined(term), defined(total.body), defined(size)], same(term, power), [power])


@law()
def bounds_terms(c: Context, term: Term) -> Instance:
    """A sum of terms that are not negative is at least each."""
    total = binder(c, term, "sum")
    every = replace(total, kind="all", body=compare(total.body, "<=", term))
    return Instance([defined(term), st.pointwise(total, compare(total.body, ">=", ZERO))], every)


@law()
def indicator_of_all(c: Context, statement: Term) -> Instance:
    every = binder(c, statement, "all")
    return Instance([], same(st.indicator(statement), replace(every, kind="prod", body=st.indicator(every.body))))
