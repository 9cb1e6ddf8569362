"""The laws of derivatives and limits. A function is passed to a law as the binder `set`, whose body is its value."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.kernel.analysis import limits
from proofs_check.kernel.analysis.derivatives import derivative, is_explicit
from proofs_check.kernel.analysis.gradients import gradient
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.contexts import Context
from proofs_check.kernel.logic.laws.registry import Instance, binder, law, operands, require
from proofs_check.kernel.logic.statements import ZERO, compare, defined, op, same
from proofs_check.kernel.terms import Bind, Call, Compare, Op, Term, Var, children, subterms

_SIGNS = {relation: sign for sign, relation in limits.RELATIONS.items()}


def of_numbers(c: Context, term: Term, x: str) -> Term:
    """The term, if every part of it that depends on x is a number or a statement."""
    if x in c.forms.names(term):
        require(c.forms.sort(term) not in ("vector", "matrix"), "numbers")
        for part in children(c.forms.standard(term)):
            of_numbers(c, part, x)
    return term


def value_at(c: Context, function: Term, point: Term) -> Term:
    one = binder(c, function, "set")
    return c.forms.at(one.body, one.variable, point)


def slope(c: Context, term: Term, x: str, order: int = 1) -> tuple[Term, list[Term]]:
    require(c.forms.sort(term) == c.forms.sort(Var(x)) == "number", "a number as a function of a number")
    if order == 1 and any(_moves_vector(c, part, x) for part in subterms(term)):
        require(all(_binds_numbers(c, part) for part in subterms(term)), "indices that name no vector")
        return gradient(term, x, c.forms.sort)
    return derivative(of_numbers(c, term, x), x, order)


def _moves_vector(c: Context, part: Term, x: str) -> bool:
    is_measure = isinstance(part, Call) or (isinstance(part, Op) and part.name in ("inner", "norm"))
    return is_measure and any(x in c.forms.names(arg) and c.forms.sort(arg) == "vector" for arg in children(part))


def _binds_numbers(c: Context, part: Term) -> bool:
    return not isinstance(part, Bind) or c.forms.sort(Var(part.variable)) == "number"


@law("differentiating")
def differentiate(c: Context, term: Term) -> Instance:
    one = binder(c, term, "derivative")
    point, order = operands(one.domain, "at")
    require(type(n := c.forms.form(order).number) is int, "an order that is a numeral")
    formula, duties = slope(c, one.body, one.variable, int(n or 0))
    formula, *duties = (c.forms.at(each, one.variable, point) for each in (formula, *duties))
    return Instance([defined(point), defined(order), *duties], same(term, formula), [term])


@law("differentiating")
def take_gradient(c: Context, term: Term) -> Instance:
    one = binder(c, term, "derivative")
    point, order = operands(one.domain, "at")
    is_gradient = c.forms.sort(point) == "vector" and c.forms.sort(one.body) == "number"
    require(is_gradient and order == st.ONE, "the first derivative of a number by a vector")
    require(all(_binds_numbers(c, part) for part in subterms(one.body)), "indices that name no vector")
    formula, duties = gradient(one.body, one.variable, c.forms.sort)
    formula, *duties = (c.forms.at(each, one.variable, point) for each in (formula, *duties))
    return Instance([defined(point), *duties], same(term, formula), [term])


@law("expanding near the limit")
def take_limit(c: Context, term: Term, *signs: Term) -> Instance:
    """`signs` compare with 0 the coefficients on which the expansion turns."""
    one, duties = binder(c, term, "limit"), list[Term]()
    require(c.forms.sort(one) == "number", "numbers")
    known = {sign.sides[0]: _SIGNS.get(sign.relations[0]) for sign in signs if isinstance(sign, Compare)}
    value = limits.limit(of_numbers(c, one.body, one.variable), one.variable, one.domain, known.get, duties)
    require(not st.is_infinite(value), "a finite limit")
    return Instance(list(dict.fromkeys(duties)), same(term, value), [term])


@law("the limit of each part")
def limit_of_parts(c: Context, term: Term, *kept: Term) -> Instance:
    """A limit passes through arithmetic, and through a function that is differentiable at its argument's limit.

    It stops at the parts whose limits are `kept`.
    """
    one = binder(c, term, "limit")
    x, premises = one.variable, list[Term]()

    def passed(part: Term) -> Term:
        if x not in c.forms.names(part):
            return part
        if is_explicit(part, x) or c.forms.shape(replace(one, body=part)) in map(c.forms.shape, kept):
            return replace(one, body=part)
        moving = [arg for arg in children(part) if x in c.forms.names(arg)]
        if isinstance(part, Op) and part.name in ("+", "-", "neg", "*", "/"):
            return Op(part.name, tuple(map(passed, part.args)))
        if isinstance(part, Op) and part.name not in st.AVERAGES and len(moving) == 1 and part.args[0] == moving[0]:
            _, duties = slope(c, Op(part.name, (Var(x), *part.args[1:])), x)
            premises.extend(c.forms.at(duty, x, passed(moving[0])) for duty in duties)
            return Op(part.name, (passed(moving[0]), *part.args[1:]))
        return replace(one, body=part)

    value = passed(one.body)
    return Instance([*map(defined, _ends(one)), defined(value), *premises], same(term, value), [term])


def _ends(one: Bind) -> list[Term]:
    return [end for end in children(one.domain) if not st.is_infinite(end)]


def _nearby(one: Bind, reach: Term, statement: Term) -> list[Term]:
    """The statement holds beyond `reach` on the way to an infinity, or within `reach` of a point."""
    x = Var(one.variable)
    match one.domain:
        case Op("along_integers"):
            return [st.whole(reach), Bind("all", x.name, op("range", reach, st.INFINITY), statement)]
        case Op(_, (end,)) if st.is_infinite(end):
            inside = compare(x, ">" if end == st.INFINITY else "<", reach)
            return [defined(reach), Bind("all", x.name, st.REALS, statement, inside)]
    (end,), premises = children(one.domain), list[Term]([compare(reach, ">", ZERO)])
    for name, low, high in (("from_below", end, op("+", end, reach)), ("from_above", op("-", end, reach), end)):
        if one.domain != op(name, end):
            premises.append(Bind("all", x.name, st.REALS, statement, st.both(*st.between(low, "<", x, high))))
    return [defined(end), *premises]


def _alike(c: Context, *terms: Term) -> tuple[Bind, list[Term]]:
    """One limit, and the bodies of all in its variable."""
    ones = [binder(c, term, "limit") for term in terms]
    require(len({c.forms.shape(one.domain) for one in ones}) == 1, "limits at the same point")
    return ones[0], [c.forms.put(one.body, one.variable, Var(ones[0].variable)) for one in ones]


@law("passing to the limit")
def compare_limits(c: Context, left: Term, right: Term, reach: Term) -> Instance:
    one, (f, g) = _alike(c, left, right)
    return Instance(_nearby(one, reach, compare(f, "<=", g)), compare(left, "<=", right))


@law("squeezing")
def squeeze(c: Context, low: Term, middle: Term, high: Term, reach: Term) -> Instance:
    one, (f, g, h) = _alike(c, low, middle, high)
    inside = st.both(compare(f, "<=", g), compare(g, "<=", h))
    return Instance([same(low, high), *_nearby(one, reach, inside)], same(middle, low), [middle])


@law("bounding each value")
def attained_at(c: Context, term: Term, point: Term) -> Instance:
    """A maximum exists if no value is above that at one point of its domain."""
    one = binder(c, term, "max", "min")
    require(c.forms.sort(point) == c.forms.kind_of_members(one.domain)[0], "a point of the domain's sort")
    best, *condition = (c.forms.at(part, one.variable, point) for part in children(one)[1:])
    every = replace(one, kind="all", body=compare(one.body, "<=" if one.kind == "max" else ">=", best))
    return Instance([defined(point), st.member(point, one.domain), *condition, every], same(term, best), [term])
