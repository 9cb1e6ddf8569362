"""Means under the Bernoulli, Rademacher, uniform, Poisson and Gaussian laws."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.kernel.functions.record import applied
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.contexts import Context
from proofs_check.kernel.logic.infinities import MINUS_INFINITY
from proofs_check.kernel.logic.laws.limits import value_at
from proofs_check.kernel.logic.laws.registry import Instance, binder, law, operands, require
from proofs_check.kernel.logic.statements import INFINITY, ONE, TWO, ZERO, compare, defined, op, pointwise, same
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Bind, Compare, Op, Term, Var, children, substitute


def written_out(mean: Bind) -> tuple[Term, list[Term]]:
    """The mean as a sum, series or integral, and the conditions on the law's parameters, which lack its variable."""
    x, g = Var(mean.variable), mean.body

    def at(value: Term) -> Term:
        return substitute(g, {x.name: value})

    match mean.domain:
        case Op("rademacher", ()):
            return op("/", op("+", at(ONE), at(op("neg", ONE))), TWO), []
        case Op("bernoulli", (p,)):
            return op("+", op("*", p, at(ONE)), op("*", op("-", ONE, p), at(ZERO))), [applied("0 <= x <= 1", p)]
        case Op("uniform", (a, b)):
            return Bind("integral", x.name, op("between", a, b), op("/", g, op("-", b, a))), [compare(a, "<", b)]
        case Op("poisson", (rate,)):
            mass = applied("exp(-x)*x^y/factorial(y)", rate, x)
            return Bind("sum", x.name, op("range", ZERO, INFINITY), op("*", g, mass)), [compare(rate, ">=", ZERO)]
        case Op("gaussian", (middle, variance)):
            density = applied("exp(-x^2/(2*y))/sqrt(2*pi*y)", op("-", x, middle), variance)
            line = op("between", MINUS_INFINITY, INFINITY)
            return Bind("integral", x.name, line, op("*", g, density)), [compare(variance, ">", ZERO)]
    raise Rejected("the law needs a named distribution")


@law("the definition of the distribution")
def named_mean(c: Context, term: Term, bound: Term) -> Instance:
    """A mean must converge absolutely, so the function `bound` dominates its body and has a finite sum or integral."""
    one = binder(c, term, "expect")
    value, premises = written_out(one)
    if isinstance(value, Bind):
        g = value_at(c, bound, Var(one.variable))
        premises += [
            pointwise(value, compare(op("abs", one.body), "<=", g)),
            defined(written_out(replace(one, body=g))[0]),
        ]
    return Instance([*premises, defined(value)], same(term, value), [term])


@law("the distribution of the variable")
def by_distribution(c: Context, statement: Term, function: Term) -> Instance:
    """E g(X) is the mean of g under the law of X."""
    x, distribution = operands(statement, "distributed")
    require(c.forms.sort(x) == "number", "a random number")
    require(not c.forms.is_random(function) and not c.forms.is_random(distribution), "nothing else that is random")
    mean = replace(binder(c, function, "set"), kind="expect", domain=distribution, condition=None)
    term = op("expect", value_at(c, function, x))
    return Instance([statement, defined(mean)], same(term, mean), [term])


@law("the distribution of the variable")
def support(c: Context, statement: Term) -> Instance:
    x, distribution = operands(statement, "distributed")
    require(not c.forms.is_random(distribution), "a law that is not random")
    match distribution:
        case Op("rademacher" | "bernoulli" as name):
            fact = st.either(same(x, ONE), same(x, ZERO if name == "bernoulli" else op("neg", ONE)))
        case Op("uniform", (a, b)):
            fact = st.both(*st.between(a, "<=", x, b))
        case _:
            operands(distribution, "poisson")
            fact = st.both(st.whole(x), compare(x, ">=", ZERO))
    return Instance([statement], st.surely(fact))


@law("integrating the tail")
def tail_integral(c: Context, term: Term, known: Term) -> Instance:
    """The integral of Pr(t < X), or of Pr(t <= X), over t > 0 is E X if X >= 0. `known` is 1 if E X exists."""
    one = binder(c, term, "integral")
    (event, *given), t = operands(one.body, "prob"), Var(one.variable)
    require(one.domain == op("between", ZERO, INFINITY) and not given, "the whole tail")
    require(isinstance(event, Compare) and event.relations in (("<",), ("<=",), (">",), (">=",)), "one inequality")
    level, x = children(event) if "<" in getattr(event, "relations", "=")[0] else children(event)[::-1]
    require(level == t and t.name not in c.forms.names(x), "the variable alone as the level")
    mean = op("expect", x)
    premises = [defined(mean if known == ONE else term), st.surely(compare(x, ">=", ZERO))]
    return Instance(premises, same(term, mean), [term, mean])
