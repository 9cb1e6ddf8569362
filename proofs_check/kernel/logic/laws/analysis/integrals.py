"""The laws of integrals over intervals. An integral is the gauge integral, so an improper one is a limit."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from proofs_check.kernel.analysis.derivatives import MAX_ORDER, continuity, is_explicit
from proofs_check.kernel.analysis.quadrature import enclose_integral
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.contexts import Context
from proofs_check.kernel.logic.existence import is_assumed
from proofs_check.kernel.logic.infinities import MINUS_INFINITY
from proofs_check.kernel.logic.laws.analysis.limits import of_numbers, slope, value_at
from proofs_check.kernel.logic.laws.registry import Instance, binder, law, operands, require
from proofs_check.kernel.logic.statements import INFINITY, ONE, TWO, ZERO, compare, defined, op, pointwise, same
from proofs_check.kernel.terms import Bind, Op, Term, Var, children, rational, subterms


def relation_of(direction: Term) -> str:
    """0 asks for an equation, 1 for an upper bound, and anything else for a lower bound."""
    return "==" if direction == ZERO else "<=" if direction == ONE else ">="


def _integral(c: Context, term: Term) -> tuple[Bind, Term, Term]:
    one = binder(c, term, "integral")
    low, high = operands(one.domain, "between")
    require(low != INFINITY and high != MINUS_INFINITY, "each infinite end on its own side")
    return one, low, high


def _ordered(low: Term, relation: str, high: Term) -> list[Term]:
    finite = [end for end in (low, high) if not st.is_infinite(end)]
    return [compare(low, relation, high)] if len(finite) == 2 else [*map(defined, finite)]


def at_ends(one: Bind, body: Term) -> tuple[Term, Term]:
    """The limits at the two ends, from inside."""
    low, high = operands(one.domain, "between")
    sides = (
        op("towards" if st.is_infinite(end) else side, end) for side, end in (("from_above", low), ("from_below", high))
    )
    first, last = (Bind("limit", one.variable, side, body) for side in sides)
    return first, last


@law("the fundamental theorem of calculus")
def fundamental_theorem(c: Context, term: Term, function: Term, least: Term, most: Term) -> Instance:
    """The function is differentiable from `least` to `most`, between which both ends lie, in either order."""
    one, low, high = _integral(c, term)
    x = Var(one.variable)
    rate, duties = slope(c, value_at(c, function, x), x.name)
    inside = st.both(compare(least, "<=", x), compare(x, "<=", most))
    smooth = Bind("all", x.name, st.REALS, st.both(*duties), inside)
    equal = pointwise(replace(one, domain=op("between", least, most)), same(one.body, rate))
    ends = [c.forms.at(inside, x.name, end) for end in (low, high)]
    value = op("-", value_at(c, function, high), value_at(c, function, low))
    return Instance([*ends, smooth, equal], same(term, value), [term, value])


@law("an antiderivative and its limits")
def antiderivative(c: Context, term: Term, function: Term, direction: Term, *gammas: Term) -> Instance:
    """Strictly inside, the integrand is F′ plus some terms w·u^(s-1)·exp(-u)·u′, or is bounded by that.

    `gammas` lists w, s, the function u, and 1 if u runs from 0 to infinity or 0 if it runs back. Each adds ±w·Γ(s), by
    Euler's integral.
    """
    one, low, high = _integral(c, term)
    x, relation = Var(one.variable), relation_of(direction)
    rate, duties = slope(c, main := value_at(c, function, x), x.name)
    first, last = at_ends(one, main)
    value, premises = op("-", last, first), _ordered(low, "<", high)
    require(len(gammas) % 4 == 0, "four terms for each Gamma integral")
    for weight, s, inner, rises in zip(*[iter(gammas)] * 4, strict=True):
        speed, own = slope(c, u := value_at(c, inner, x), x.name)
        duties += [*own, compare(u, ">", ZERO)]
        fading = op("exp", op("neg", u))
        rate = op("+", rate, op("*", op("*", weight, op("^", u, op("-", s, ONE))), op("*", fading, speed)))
        ends = zip(at_ends(one, fading), (ONE, ZERO) if rises == ONE else (ZERO, ONE), strict=True)
        premises += [compare(s, ">", ZERO), *(same(*pair) for pair in ends)]
        value = op("+" if rises == ONE else "-", value, op("*", weight, op("Gamma", s)))
    premises += [defined(value), pointwise(one, st.both(*duties, compare(one.body, relation, rate)))]
    return Instance(premises, compare(term, relation, value), [term] if relation == "==" else [])


@law("Euler's Beta integral")
def beta_integral(c: Context, term: Term, weight: Term, a: Term, b: Term) -> Instance:
    """From 0 to 1, the integrand is weight·x^(a-1)·(1 - x)^(b-1)."""
    one, low, high = _integral(c, term)
    x = Var(one.variable)
    powers = op("*", op("^", x, op("-", a, ONE)), op("^", op("-", ONE, x), op("-", b, ONE)))
    value = op("/", op("*", weight, op("*", op("Gamma", a), op("Gamma", b))), op("Gamma", op("+", a, b)))
    premises = [same(low, ZERO), same(high, ONE), compare(a, ">", ZERO), compare(b, ">", ZERO), defined(value)]
    return Instance([*premises, pointwise(one, same(one.body, op("*", weight, powers)))], same(term, value), [term])


def damped(body: Term, distance: Term) -> Term:
    """It is bounded as the distance tends to 0 or to infinity only if the body is absolutely integrable there."""
    return op("*", op("*", distance, op("^", op("ln", distance), TWO)), op("abs", body))


@law("the decay of the integrand")
def integral_converges(c: Context, term: Term) -> Instance:
    """The integrand is continuous inside, and near each end is O(1/(d·ln² d)), where d is the distance or |x|."""
    one, low, high = _integral(c, term)
    x = Var(one.variable)
    inside = st.both(defined(one.body), *continuity(of_numbers(c, one.body, x.name), x.name))
    above = op("neg", x) if low == MINUS_INFINITY else op("-", x, low)
    below = x if high == INFINITY else op("-", high, x)
    tests = at_ends(one, damped(one.body, above))[0], at_ends(one, damped(one.body, below))[1]
    return Instance([*_ordered(low, "<", high), pointwise(one, inside), *map(defined, tests)], defined(term), [term])


@law("the continuity of the integrand")
def integral_exists(c: Context, term: Term, least: Term, most: Term) -> Instance:
    """The integrand is continuous from `least` to `most`, between which both ends lie."""
    one, low, high = _integral(c, term)
    x = Var(one.variable)
    inside = st.both(compare(least, "<=", x), compare(x, "<=", most))
    duties = st.both(defined(one.body), *continuity(of_numbers(c, one.body, x.name), x.name))
    ends = [c.forms.at(inside, x.name, end) for end in (low, high)]
    return Instance([*ends, Bind("all", x.name, st.REALS, duties, inside)], defined(term), [term])


@law("the midpoint rule")
def quadrature(c: Context, term: Term, pieces: Term) -> Instance:
    """The ends are rational, and the integrand has no unknown."""
    one, low, high = _integral(c, term)
    numbers = [c.forms.form(each).number for each in (low, high, pieces)]
    require(None not in numbers and c.forms.names(one.body) <= {one.variable}, "numerals")
    a, b, count = (Fraction(number or 0) for number in numbers)
    least, most = map(rational, enclose_integral(one.body, one.variable, a, b, int(count)))
    return Instance([defined(term)], st.both(compare(least, "<=", term), compare(term, "<=", most)))


def _pieces(c: Context, term: Term, cut: Term) -> tuple[list[Term], list[Term]]:
    """The two pieces, and what puts the cut between the ends."""
    one, low, high = _integral(c, term)
    pieces: list[Term] = [replace(one, domain=op("between", *ends)) for ends in ((low, cut), (cut, high))]
    return pieces, [defined(cut), *st.between(low, "<=", cut, high)]


@law("splitting the range")
def split_integral(c: Context, term: Term, cut: Term) -> Instance:
    pieces, inside = _pieces(c, term, cut)
    return Instance([defined(term), *inside], same(term, op("+", *pieces)), pieces)


@law("splitting the range")
def join_integrals(c: Context, term: Term, cut: Term) -> Instance:
    """The cut may lie outside the range."""
    pieces, _ = _pieces(c, term, cut)
    at_cut = defined(c.forms.at(st.body_of(one := binder(c, term, "integral")), one.variable, cut))
    return Instance([*map(defined, pieces), at_cut], same(term, op("+", *pieces)), [term])


@law("exchanging the ends")
def reverse_integral(c: Context, term: Term) -> Instance:
    one = binder(c, term, "integral")
    other = replace(one, domain=op("between", *operands(one.domain, "between")[::-1]))
    return Instance([defined(other)], same(term, op("neg", other)), [term])


@law("substitution")
def substitution(c: Context, old: Term, new: Term, function: Term, rises: Term, known: Term) -> Instance:
    """`old`, an integral of f, is `new`, an integral of f(u)·|u′| over the interval that u takes onto that of `old`.

    u′ is never 0, so u is monotone; `rises` is 1 if it rises. It is 2 if u is linear and takes each finite end to its
    own: then they may be in either order, and u′ keeps its sign. `known` is whichever integral exists.
    """
    (one, low, high), (other, start, stop) = _integral(c, old), _integral(c, new)
    require(known in (old, new), "one of the two integrals")
    y = Var(other.variable)
    rate, duties = slope(c, u := value_at(c, function, y), y.name)
    require(is_explicit(u, y.name), "an explicit substitution")
    f = c.forms.at(one.body, one.variable, u)
    if rises == TWO:
        require(y.name not in c.forms.names(rate), "a linear substitution")
        ends = [same(value_at(c, function, start), low), same(value_at(c, function, stop), high)]
        equal = st.both(*duties, same(other.body, op("*", f, rate)))
        inside = [pointwise(other, equal, backwards) for backwards in (False, True)]
        return Instance([defined(known), compare(rate, "!=", ZERO), *ends, *inside], same(old, new), [old, new])
    equal = st.both(*duties, compare(rate, "!=", ZERO), same(other.body, op("*", f, op("abs", rate))))
    reaches = [_reaches(other, u, side, end) for side, end in enumerate((low, high) if rises == ONE else (high, low))]
    premises = [*_ordered(low, "<", high), *_ordered(start, "<", stop), pointwise(other, equal)]
    return Instance([defined(known), *premises, *reaches], same(old, new), [old, new])


def _reaches(one: Bind, u: Term, side: int, end: Term) -> Term:
    """That u tends to the end, which may be infinite, at this side of the integral."""
    if not st.is_infinite(end):
        return same(at_ends(one, u)[side], end)
    return same(at_ends(one, op("exp", op("neg", u) if end == INFINITY else u))[side], ZERO)


@law()
def assumed_differentiable(c: Context, term: Term, inner: Term) -> Instance:
    """A claim that integrates the derivative of something unknown assumes that it exists on the whole closed range."""
    claim, shape = c.forms.claim, c.forms.shape
    written = (part for each in (claim.conclusion, *claim.given) for part in subterms(each))
    require(
        shape(term) in {shape(part) for part in written if isinstance(part, Bind)}, "an integral that the claim writes"
    )
    require(any((status, shape(term)) in c.marks for status in ("written", "defined")), "the place where it is written")
    one, low, high = _integral(c, term)
    x = Var(one.variable)
    rate = value_at(c, inner, x)
    require(isinstance(rate, Bind) and rate.kind == "derivative" and is_assumed(c.forms, rate), "an unknown derivative")
    point, order = operands(children(rate)[0], "at")
    require(
        is_explicit(point, x.name) and order in map(rational, range(MAX_ORDER)), "a derivative at an explicit point"
    )
    require(shape(rate) in map(shape, _operands(one.body)), "a derivative that the integrand always needs")
    either_way = [(high, low), (op("min", low, high), op("max", low, high))]
    orders = [(low, high)] + ([] if any(map(st.is_infinite, (low, high))) else either_way)
    inside = st.either(*(st.both(*st.between(a, "<=", x, b)) for a, b in orders))
    n = c.forms.form(order).number or 0
    lower = [replace(binder(c, rate, "derivative"), domain=op("at", point, rational(k))) for k in range(1, int(n))]
    fact = Bind("all", x.name, st.REALS, st.both(*map(defined, (rate, *lower))), inside)
    ends = [defined(end) for end in (low, high) if not st.is_infinite(end)]
    return Instance([*ends, replace(fact, body=defined(point))], fact, [fact])


def _operands(term: Term) -> list[Term]:
    is_arithmetic = isinstance(term, Op) and term.name in ("+", "-", "neg", "*", "/", "^", "inner")
    return [leaf for part in children(term) for leaf in _operands(part)] if is_arithmetic else [term]
