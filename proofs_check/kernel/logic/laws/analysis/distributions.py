"""Means under the Bernoulli, Rademacher, uniform, Poisson and Gaussian laws."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.kernel.analysis.derivatives import is_explicit
from proofs_check.kernel.functions.record import applied
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.contexts import Context
from proofs_check.kernel.logic.infinities import MINUS_INFINITY
from proofs_check.kernel.logic.laws.analysis.integrals import at_ends
from proofs_check.kernel.logic.laws.analysis.limits import slope, value_at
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
            fact = st.both(*st.between(a, "<", x, b))
        case _:
            operands(distribution, "poisson")
            fact = st.both(st.whole(x), compare(x, ">=", ZERO))
    return Instance([statement], st.surely(fact))


def level_and_size(tail: Term) -> tuple[Term, Term]:
    """Of Pr(level < size) or Pr(level <= size), written either way round."""
    event, *given = operands(tail, "prob")
    if given or not isinstance(event, Compare) or event.relations not in (("<",), ("<=",), (">",), (">=",)):
        raise Rejected("the law needs the chance of one inequality")
    level, size = event.sides if "<" in event.relations[0] else event.sides[::-1]
    return level, size


def _as_mean(term: Term, mean: Term, body: Term, known: Term) -> list[Term]:
    """`mean` is the mean of the body. It is known to exist if `known` is 1, and otherwise the term is."""
    require(len(operands(mean, "expect")) == 1, "a plain mean")
    return [defined(mean if known == ONE else term), st.surely(same(children(mean)[0], body))]


@law("integrating the tail")
def tail_integral(c: Context, term: Term, tails: Term, outer: Term, mean: Term, known: Term) -> Instance:
    """The integral from a on of Pr(u(t) < X) times the derivative of H(u(t)) is E H(max(X, u(a))) - H(u(a)).

    `tails` is that chance as a function of t, and `outer` is H. The level u rises to infinity, and H(u) never falls.
    """
    one = binder(c, term, "integral")
    (low, high), t = operands(one.domain, "between"), Var(one.variable)
    require(high == INFINITY and not st.is_infinite(low), "the whole tail")
    level, size = level_and_size(tail := value_at(c, tails, t))
    require(t.name not in c.forms.names(size), "the variable in the level alone")
    require(not any(map(c.forms.is_random, (term, level, outer))), "nothing else that is random")
    height, floor = value_at(c, outer, level), c.forms.at(level, t.name, low)
    require(is_explicit(op("+", level, height), t.name), "explicit functions")
    (speed, smooth), (rate, duties) = slope(c, level, t.name), slope(c, height, t.name)
    rising = compare(speed, ">", ZERO), compare(rate, ">=", ZERO)
    premises = [
        pointwise(one, st.both(*smooth, *duties, *rising, same(one.body, op("*", rate, tail)))),
        same(at_ends(one, level)[0], floor),
        same(at_ends(one, height)[0], value_at(c, outer, floor)),
        same(at_ends(one, op("exp", op("neg", level)))[1], ZERO),
        *_as_mean(term, mean, value_at(c, outer, op("max", size, floor)), known),
    ]
    return Instance(premises, same(term, op("-", mean, value_at(c, outer, floor))), [term, mean])


@law("adding up the tail")
def tail_series(c: Context, term: Term, mean: Term, known: Term) -> Instance:
    """The series of Pr(k < X), or of Pr(k <= X), is the mean of the number of its indices that are so."""
    one = binder(c, term, "sum")
    (low, high), (level, size) = operands(one.domain, "range"), level_and_size(one.body)
    require(high == INFINITY and not st.is_infinite(low) and one.condition is None, "an unfiltered series")
    require(level == Var(one.variable) and one.variable not in c.forms.names(size), "the index alone as the level")
    require(not c.forms.is_random(low), "a start that is not random")
    is_strict = getattr(children(one.body)[0], "relations", ()) in (("<",), (">",))
    count = op("-", op("ceil", size) if is_strict else op("+", op("floor", size), ONE), low)
    premises = [st.whole(low), *_as_mean(term, mean, op("max", count, ZERO), known)]
    return Instance(premises, same(term, mean), [term, mean])
