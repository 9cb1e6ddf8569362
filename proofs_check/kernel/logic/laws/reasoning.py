"""The laws of logic, equality and sets."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.kernel import terms
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.contexts import Context
from proofs_check.kernel.logic.laws.registry import Instance, binder, law, operands, require
from proofs_check.kernel.logic.statements import ONE, compare, defined, implies, member, negation, op, same
from proofs_check.kernel.terms import Bind, Call, Compare, Entry, Op, Term, Var, children

_INCREASING = ("exp", "ln", "log2", "log10", "sqrt", "floor", "ceil", "sinh", "tanh", "min", "max")


@law()
def cases(c: Context, condition: Term, goal: Term) -> Instance:
    return Instance([implies(condition, goal), implies(negation(condition), goal)], goal, [goal])


@law()
def detach(c: Context, disjunction: Term) -> Instance:
    first, *others = operands(disjunction, "or")
    return Instance([disjunction, negation(first)], rest := st.either(*others), [rest])


@law()
def absurd(c: Context, statement: Term) -> Instance:
    return Instance([implies(negation(statement), st.FALSE)], statement)


def _belongs(c: Context, term: Bind, value: Term) -> list[Term]:
    require(c.forms.sort(value) == c.forms.kind_of_members(term.domain)[0], "a value of the domain's sort")
    return [defined(value), member(value, term.domain)]


@law()
def instance(c: Context, statement: Term, value: Term) -> Instance:
    every = binder(c, statement, "all")
    fact = c.forms.at(implies(every.condition, every.body), every.variable, value)
    return Instance([statement, *_belongs(c, every, value)], fact, [fact])


@law()
def example(c: Context, statement: Term, value: Term) -> Instance:
    some = binder(c, statement, "any")
    facts = [c.forms.at(part, some.variable, value) for part in children(some)[:0:-1]]
    return Instance([*_belongs(c, some, value), *facts], statement)


@law()
def here(c: Context, statement: Term) -> Instance:
    """Countably many null sets make a null set, so the outcome is taken outside all that a proof can name."""
    require(not c.is_late(statement), "a statement without variables that were chosen after the outcome")
    return Instance([st.surely(statement)], statement, [statement])


@law("induction")
def induction(c: Context, statement: Term) -> Instance:
    every = binder(c, statement, "all")
    low, high = operands(every.domain, "range")
    require(every.condition is None and not st.is_infinite(low), "an unfiltered range with a first member")
    n = Var(every.variable)
    step = implies(every.body, c.forms.at(every.body, n.name, op("+", n, ONE)))
    first = c.forms.at(every.body, n.name, low)
    if high != st.INFINITY:
        first, step = implies(compare(low, "<=", high), first), implies(compare(n, "<", high), step)
    return Instance([first, replace(every, body=step)], statement, [statement])


def _equal_arguments(c: Context, left: Term, right: Term) -> list[Term]:
    """What makes the same function or operator, or set or domain built by one, have the same arguments."""
    pairs = [(a, b) for a, b in zip(children(left), children(right), strict=False) if a != b]
    require(len(children(left)) == len(children(right)), "as many arguments on each side")
    require(isinstance(left, Op | Call | Entry | Compare) and type(left) is type(right), "two applications")
    require(terms.map_children(left, lambda _: ONE) == terms.map_children(right, lambda _: ONE), "the same function")
    require(not (isinstance(left, Op) and left.name in st.AVERAGES), "a function that does not average")
    is_value = ("number", "vector", "matrix", "statement")
    return [f for a, b in pairs for f in ([same(a, b)] if c.forms.sort(a) in is_value else _equal_arguments(c, a, b))]


@law()
def congruence(c: Context, left: Term, right: Term) -> Instance:
    return Instance([defined(left), *_equal_arguments(c, left, right)], same(left, right), [right])


@law()
def equal_bodies(c: Context, left: Term, right: Term) -> Instance:
    """Two binders or expectations of one kind agree if their bodies agree at every point."""
    if not (isinstance(left, Bind) and isinstance(right, Bind)):
        require(st.is_linear(left) and st.with_body(left, st.body_of(right)) == right, "the same expectation twice")
        require(not (c.forms.is_random(left) and c.is_late(same(left, right))), "no late variable under a condition")
        return Instance(
            [defined(left), st.surely(same(st.body_of(left), st.body_of(right)))], same(left, right), [right]
        )
    one = binder(c, left, right.kind)
    require(one.kind != "derivative" or c.forms.kind_of_members(one.domain)[0] == "number", "a derivative by a number")
    body, *condition = (c.forms.put(part, right.variable, Var(one.variable)) for part in children(right)[1:])
    premises = [defined(left), *([] if one.domain == right.domain else _equal_arguments(c, one.domain, right.domain))]
    if one.condition is not None or condition:
        premises.append(st.Place(one.variable, one.domain).wrap(same(one.condition or st.TRUE, st.both(*condition))))
    oriented = isinstance(one.domain, Op) and one.domain.name == "between"
    for backwards in (False, True) if oriented and not any(map(st.is_infinite, children(one.domain))) else (False,):
        premises.append(st.pointwise(one, same(one.body, body), backwards))
    return Instance(premises, same(left, right), [right])


@law("monotonicity")
def increasing(c: Context, left: Term, right: Term) -> Instance:
    """A built-in increasing function, or an unknown one that is declared increasing or decreasing."""
    _equal_arguments(c, left, right)
    direction = dict(c.forms.claim.functions).get(left.name) if isinstance(left, Call) else None
    require(direction in ("increasing", "decreasing") or (isinstance(left, Op) and left.name in _INCREASING), "a trend")
    relation = ">=" if direction == "decreasing" else "<="
    pairs = zip(children(left), children(right), strict=True)
    return Instance([compare(a, relation, b) for a, b in pairs], compare(left, "<=", right))


@law()
def inhabited(c: Context, named: Term) -> Instance:
    """A set that the claim names is not empty."""
    require(isinstance(named, Var | Entry | Call) and c.forms.sort(named) == "set", "a named set")
    return Instance([], Bind("any", c.fresh("x", named), named, st.TRUE))


@law()
def inclusion(c: Context, statement: Term) -> Instance:
    """The definition of a subset."""
    part, domain = operands(statement, "subset")
    x = c.fresh("x", part)
    require(c.forms.kind_of_members(part)[0] == c.forms.kind_of_members(domain)[0], "sets of one sort")
    return Instance([], same(statement, Bind("all", x, part, member(Var(x), domain))))


@law()
def comprehension(c: Context, statement: Term) -> Instance:
    """The definition of membership in a set of values."""
    x, domain = operands(statement, "in")
    values = binder(c, domain, "set")
    return Instance([], same(statement, replace(values, kind="any", body=compare(values.body, "==", x))))


@law()
def finite_part(c: Context, part: Term, first: Term, second: Term) -> Instance:
    """A subset of the union of two finite sets is finite."""
    x = c.fresh("x", part)
    require(len({c.forms.kind_of_members(each)[0] for each in (part, first, second)}) == 1, "sets of one sort")
    inside = Bind("all", x, part, member(Var(x), op("union", first, second)))
    size = op("size", part)
    return Instance([inside, defined(op("size", first)), defined(op("size", second))], defined(size), [size])


@law()
def integer(c: Context, statement: Term) -> Instance:
    """The members of a set of integers are integers."""
    x, domain = operands(statement, "in")
    require(c.forms.kind_of_members(domain)[1] and not terms.is_statement(x), "a set of integers")
    return Instance([statement], st.whole(x))


@law("rounding to an integer")
def round_up(c: Context, low: Term, high: Term) -> Instance:
    return Instance([st.whole(op("-", high, low)), compare(low, "<", high)], compare(op("+", low, ONE), "<=", high))


@law()
def indicator(c: Context, statement: Term) -> Instance:
    value = st.indicator(statement)
    return Instance([], st.both(compare(st.ZERO, "<=", value), compare(value, "<=", ONE)))


@law()
def holds(c: Context, statement: Term) -> Instance:
    return Instance([statement], compare(st.indicator(statement), "==", ONE))


@law()
def has_terms(c: Context, term: Term) -> Instance:
    """A binder over a set that has a value has one at each point."""
    one = binder(c, term, "sum", "prod", "sup", "inf", "max", "min", "all", "any")
    return Instance([defined(term)], st.pointwise(one, defined(one.body)))


@law()
def equivalent(c: Context, statement: Term, other: Term) -> Instance:
    return Instance([statement, same(statement, other)], other)
