"""Taylor's theorem for a function of one number, with Lagrange's remainder."""

from __future__ import annotations

from math import factorial

from proofs_check.kernel.analysis.derivatives import MAX_ORDER
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.contexts import Context
from proofs_check.kernel.logic.laws.registry import Instance, binder, law, require
from proofs_check.kernel.logic.statements import defined, op, same
from proofs_check.kernel.terms import Bind, Term, Var, rational


@law("Taylor's theorem")
def mean_value(c: Context, function: Term, low: Term, high: Term, forwards: Term, order: Term) -> Instance:
    """The derivative of this order exists from `low` to `high`, and somewhere there it gives the remainder.

    If `forwards` is 1 the function is expanded at `low` and evaluated at `high`; otherwise the other way round.
    """
    one, n = binder(c, function, "set"), c.forms.form(order).number
    require(type(n) is int and 1 <= n <= MAX_ORDER, "an order that is a small numeral")
    require(one.domain == st.REALS and c.forms.sort(one.body) == "number", "a number as a function of a number")
    require(not any(map(c.forms.is_random, (function, low, high))), "nothing that is random")
    a, b = (low, high) if forwards == st.ONE else (high, low)
    x, last = Var(one.variable), int(n or 0)

    def slope(k: int, point: Term) -> Term:
        return Bind("derivative", x.name, op("at", point, rational(k)), one.body)

    value, end = (c.forms.at(one.body, x.name, point) for point in (a, b))
    for k in range(1, last + 1):
        power = op("^", op("-", b, a), rational(k))
        value = op("+", value, op("/", op("*", slope(k, x if k == last else a), power), rational(factorial(k))))
    inside = st.both(*st.between(low, "<=", x, high))
    smooth = Bind("all", x.name, st.REALS, defined(slope(last, x)), inside)
    somewhere = Bind("any", x.name, st.REALS, same(end, value), inside)
    return Instance(
        [st.compare(low, "<=", high), smooth], somewhere, [somewhere, *(slope(k, a) for k in range(1, last))]
    )
