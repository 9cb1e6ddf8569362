"""The laws of conditioning and independence."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.contexts import Context
from proofs_check.kernel.logic.existence import is_steady
from proofs_check.kernel.logic.laws.registry import Instance, binder, law, operands, require
from proofs_check.kernel.logic.statements import ONE, TWO, ZERO, compare, defined, op, same, surely
from proofs_check.kernel.terms import Bind, Call, Entry, Num, Op, Term, Var, children


@law("the tower rule")
def tower(c: Context, outer: Term, inner: Term) -> Instance:
    """E[E[X | G] | H] = E[X | H] for `outer` = E[X | H] and `inner` = E[X | G], where G determines any H."""
    x, *coarse = operands(outer, "expect")
    require(st.is_linear(outer) and st.is_linear(inner) and operands(inner, "expect")[0] == x, "two means of one term")
    require(all(is_steady(c.forms, inner, each) for given in coarse for each in children(given)), "a finer condition")
    require(not (coarse and c.is_late(same(outer, inner))), "no late variable under a condition")
    nested = op("expect", inner, *coarse)
    return Instance([defined(outer), surely(defined(st.with_body(inner, ZERO)))], same(nested, outer), [nested])


def sources(
    c: Context, term: Term, binders: tuple[Bind, ...] = ()
) -> Iterator[tuple[Var | Entry | Call, tuple[Bind, ...]]]:
    """The random names that a term is a function of, each with the binders around it."""
    if not c.forms.is_random(term):
        return
    if isinstance(term, Var | Entry | Call) and term.name in c.forms.random:
        require(not any(map(c.forms.is_random, children(term))), "indices that are not random")
        yield term, binders
    elif isinstance(term, Bind):
        inner = replace(c, scope=c.scope | {each.variable for each in binders}).apart(term)
        require(not c.forms.is_random(st.with_body(inner, ZERO)), "ranges that are not random")
        require(inner.kind not in ("limit", "derivative"), "no limit of random terms")
        yield from sources(c, inner.body, (*binders, inner))
    else:
        for part in children(term)[-1:] if isinstance(term, Op) and term.name in st.AVERAGES else children(term):
            yield from sources(c, part, binders)


def _demand_one_group(c: Context, names: set[str]) -> None:
    require(any(names <= set(group) for group in c.forms.claim.independent), "names that are mutually independent")


def _disjoint(c: Context, one: Term, other: Term) -> list[Term]:
    """What makes two terms functions of different members of one independent group."""
    left = list(sources(c, one))
    taken = {each.variable for _, binders in left for each in binders}
    right = list(sources(replace(c, scope=c.scope | taken), other))
    _demand_one_group(c, {source.name for source, _ in (*left, *right)})
    premises = []
    for (a, around_a), (b, around_b) in ((u, v) for u in left for v in right if u[0].name == v[0].name):
        require(type(a) is type(b) and len(children(a)) == len(children(b)) > 0, "different members")
        premise = st.either(*(compare(i, "!=", j) for i, j in zip(children(a), children(b), strict=True)))
        for each in (*around_a, *around_b)[::-1]:
            require(each.kind != "integral", "no integral of members of one family")
            premise = st.pointwise(each, premise)
        premises.append(premise)
    return premises


@law("independence")
def independent(c: Context, product: Term) -> Instance:
    """The mean of a product, or an inner product, of independent factors."""
    require(isinstance(product, Op) and product.name in ("*", "inner", "outer"), "a product")
    means = [op("expect", factor) for factor in children(product)]
    fact = same(op("expect", product), Op(getattr(product, "name", ""), tuple(means)))
    return Instance([*_disjoint(c, *children(product)), *map(defined, means)], fact, [fact])


@law("independence")
def irrelevant(c: Context, term: Term) -> Instance:
    """A condition that is independent of a term does not change its mean."""
    x, *given = operands(term, "expect")
    require(given and st.is_linear(term) and not c.is_late(term), "a mean given variables, none of them late")
    return Instance(_disjoint(c, x, given[0]), same(term, op("expect", x)))


def _independent_terms(c: Context, term: Term, kind: str) -> Bind:
    """A finite sum or product, each term of which depends only on the members that have its own index."""
    one = binder(c, term, kind)
    require(not st.is_series(one) and (kind == "sum" or c.forms.sort(one) == "number"), "finitely many terms")
    require(not c.forms.is_random(replace(one, body=ONE)), "a range that is not random")
    found = [source for source, _ in sources(replace(c, scope=c.scope | {one.variable}), one.body)]
    _demand_one_group(c, {source.name for source in found})
    places = [{k for k, index in enumerate(children(source)) if index == Var(one.variable)} for source in found]
    require(not places or set.intersection(*places), "terms that depend on their own index alone")
    return one


@law("the variances of independent terms adding up")
def independent_sum(c: Context, term: Term) -> Instance:
    total = _independent_terms(c, term, "sum")

    def spread(x: Term) -> Term:
        if c.forms.sort(term) == "number":
            return op("variance", x)
        return op("-", op("expect", op("inner", x, x)), op("inner", op("expect", x), op("expect", x)))

    variances = replace(total, body=spread(total.body))
    return Instance([defined(variances)], fact := same(spread(term), variances), [fact])


@law("independence")
def independent_product(c: Context, term: Term) -> Instance:
    product = _independent_terms(c, term, "prod")
    means = replace(product, body=op("expect", product.body))
    return Instance([defined(means)], fact := same(op("expect", term), means), [fact])


@law("Hoeffding's lemma")
def hoeffding(c: Context, x: Term, low: Term, high: Term, rate: Term) -> Instance:
    """E exp(s·X) <= exp(s·E X + s²(b - a)²/8) if a <= X <= b.

    W. Hoeffding, Probability inequalities for sums of bounded random variables, J. Amer. Statist. Assoc. 58 (1963).
    """
    require(not any(map(c.forms.is_random, (low, high, rate))), "bounds and a rate that are not random")
    spread = op("/", op("^", op("*", rate, op("-", high, low)), TWO), Num(Fraction(8)))
    bound = op("exp", op("+", op("*", rate, op("expect", x)), spread))
    fact = compare(op("expect", op("exp", op("*", rate, x))), "<=", bound)
    return Instance([defined(rate), surely(st.both(compare(low, "<=", x), compare(x, "<=", high)))], fact, [fact])


@law("the union bound")
def union_bound(c: Context, statement: Term) -> Instance:
    """The sum has a value only if the events are countably many."""
    some = binder(c, statement, "any")
    require(not c.forms.is_random(replace(some, body=st.TRUE)), "a range that is not random")
    return Instance([], compare(op("prob", statement), "<=", replace(some, kind="sum", body=op("prob", some.body))))


@law()
def chance(c: Context, term: Term) -> Instance:
    operands(term, "prob")
    return Instance([], st.both(compare(ZERO, "<=", term), compare(term, "<=", ONE)))
