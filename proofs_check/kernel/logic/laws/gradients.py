"""The gradient of an expression, from its directional derivative."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.kernel.logic.contexts import Context
from proofs_check.kernel.logic.laws.registry import Instance, binder, law, operands, require
from proofs_check.kernel.logic.statements import ONE, TWO, ZERO, defined, is_finite_sum, op, same
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Bind, Call, Num, Op, Term, Var, rational


def _change(c: Context, term: Term, u: Var, h: Var) -> Term:
    """The derivative as u moves along h. Each operation here is smooth wherever it has a value."""

    def d(part: Term) -> Term:
        return _change(c, part, u, h)

    match term:
        case _ if term == u or u.name not in c.forms.names(term):
            return h if term == u else op("*", ZERO, term)
        case Op("+" | "-" | "neg" | "transpose" | "trace" as name, args):
            return Op(name, tuple(map(d, args)))
        case Op("*" | "inner" | "outer" as name, (a, b)):
            return op("+", op(name, d(a), b), op(name, a, d(b)))
        case Op("/", (a, b)):
            return op("/", op("-", d(a), op("*", d(b), term)), b)
        case Op("^", (Op("norm", (v, p)), n)) if p == n == TWO:
            return d(op("inner", v, v))
        case Op("^", (a, Num(n))) if n.denominator == 1 and n > 1 and c.forms.sort(a) == "number":
            return op("*", op("*", Num(n), op("^", a, rational(n - 1))), d(a))
        case Op("exp" | "ln" as name, (a,)):
            return op("*", term, d(a)) if name == "exp" else op("/", d(a), a)
        case Bind() if is_finite_sum(term) and u.name not in c.forms.names(replace(term, body=ZERO)):
            one = replace(c, scope=c.scope | {u.name, h.name}).apart(term)
            return replace(one, body=_change(replace(c, scope=c.scope | {one.variable}), one.body, u, h))
        case Call(name, (*others, a)) if all(u.name not in c.forms.names(each) for each in others):
            domain = op("vectors" if c.forms.sort(a) == "vector" else "reals")
            x = c.forms.declare(replace(c, scope=c.scope | {u.name, h.name}).fresh("x", domain), domain)
            slope = Bind("derivative", x.name, op("at", a, ONE), Call(name, (*others, x)))
            require(c.forms.sort(a) != "matrix", "a function of a number or a vector")
            return op("inner" if c.forms.sort(a) == "vector" else "*", slope, d(a))
    raise Rejected("the law cannot differentiate this term")


def variation(c: Context, term: Term) -> Bind:
    """For a gradient, its body's derivative along each vector, as the set of those values."""
    one = binder(c, term, "derivative")
    x, order = operands(one.domain, "at")
    require(order == ONE and c.forms.sort(x) == "vector", "a gradient")
    h = c.forms.declare(replace(c, scope=c.scope | {one.variable}).fresh("h", op("vectors")), op("vectors"))
    return Bind("set", h.name, op("vectors"), c.forms.at(_change(c, one.body, Var(one.variable), h), one.variable, x))


@law("differentiating")
def gradient(c: Context, term: Term, value: Term) -> Instance:
    slopes, one = variation(c, term), binder(c, term, "derivative")
    agrees = replace(slopes, kind="all", body=same(op("inner", value, Var(slopes.variable)), slopes.body))
    there = c.forms.at(one.body, one.variable, operands(one.domain, "at")[0])
    return Instance([defined(there), defined(value), agrees], same(term, value), [term])
