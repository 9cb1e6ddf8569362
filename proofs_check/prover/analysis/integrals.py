"""Plans for integrals: by an antiderivative, piece by piece between the corners of the integrand."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

from proofs_check.expressions.building import summands
from proofs_check.expressions.inversion import isolate
from proofs_check.expressions.statements import ONE, ZERO, op, outside_binders
from proofs_check.kernel.analysis.derivatives import derivative, is_explicit
from proofs_check.kernel.analysis.ring import has, normal, tidy, written
from proofs_check.kernel.logic.statements import is_infinite
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import (
    Bind,
    Compare,
    Op,
    Term,
    Var,
    children,
    free_variables,
    rational,
    substitute,
    subterms,
)
from proofs_check.prover.analysis.plans import (
    Antiderivative,
    Closer,
    Move,
    Plan,
    at,
    ends,
    function,
    inside,
    is_closed_form,
    is_ordered,
    move,
    over,
)
from proofs_check.prover.analysis.points import Points
from proofs_check.prover.analysis.symbolic import antiderivative, beta_shape, simplified


def plan_integral(term: Bind, points: Points, closed: Closer) -> Plan | None:
    (low, high), x = ends(term), term.variable
    if not is_ordered(low, high, points) and is_ordered(high, low, points):
        value = closed(over(term, high, low), points)
        return Plan(op("neg", value), (move("reverse_integral", term),)) if is_closed_form(value) else None
    gaps = set() if _is_far(term) else points.signs(op("-", high, low))
    if gaps == {0}:
        return Plan(ZERO, (move("fundamental_theorem", term, function(x, ZERO), low, low),))
    within = inside(term, points)
    body = closed(term.body, within)
    body = substitute(body, {name: ZERO for name in free_variables(body) if within.signs(Var(name)) == {0}})
    if not is_explicit(body, x):
        return _of_unknown_derivative(term, points)
    if (cut := next(corners(replace(term, body=body), points), None)) is not None:
        value = op("+", *(closed(over(term, *pair), points) for pair in ((low, cut), (cut, high))))
        return Plan(value, (move("join_integrals", term, cut),)) if is_closed_form(value) else None
    if (found := antiderivative(body, x, within)) is None:
        return _as_beta(replace(term, body=body), term, points)
    if not found.gammas and is_regular(term, found.main, points):
        value = op("-", at(term, high, found.main), at(term, low, found.main))
        return Plan(tidy(value), (move("fundamental_theorem", term, function(x, found.main), *span(term, points)),))
    return None if 0 in gaps else plan_improper(term, found, ZERO, points, closed)


def _as_beta(explicit: Bind, term: Bind, points: Points) -> Plan | None:
    if ends(term) != (ZERO, ONE) or not (found := beta_shape(explicit.body, term.variable, inside(term, points))):
        return None
    weight, a, b = found
    value = op("/", op("*", weight, op("*", op("Gamma", a), op("Gamma", b))), op("Gamma", tidy(op("+", a, b))))
    return Plan(value, (move("beta_integral", term, weight, a, b),)) if points.sign(a) == points.sign(b) == 1 else None


def span(term: Bind, points: Points) -> tuple[Term, Term]:
    """The lesser end and the greater."""
    low, high = ends(term)
    return (low, high) if is_ordered(low, high, points) else (op("min", low, high), op("max", low, high))


def is_regular(term: Bind, body: Term, points: Points) -> bool:
    """Whether the ends are finite and this body seems to be smooth at both."""
    try:
        slope, duties = derivative(body, term.variable)
    except Rejected:
        return False
    if any(map(is_infinite, ends(term))):
        return False
    tests = [at(term, end, duty) for end in ends(term) for duty in duties[1:]]
    tests = [test for test in tests if not isinstance(test, Compare) or test.sides[0] != test.sides[1]]
    values = [at(term, end, part) for end in ends(term) for part in (body, slope)]
    return all(points.has_value(value) for value in values) and all(points.seems_true(test) for test in tests)


def kinks(term: Bind) -> Iterator[Term]:
    """The points at which the integrand changes from one formula to another."""
    for part in outside_binders(term.body):
        match part:
            case Op("abs", (a,)):
                pairs = [(a, ZERO)]
            case Op("min" | "max", (a, b)):
                pairs = [(a, b)]
            case Compare():
                pairs = [(link.sides[0], link.sides[1]) for link in part.links()]
            case _:
                continue
        yield from (tidy(root.value) for a, b in pairs for root in isolate(a, b, term.variable))


def corners(term: Bind, points: Points) -> Iterator[Term]:
    """Those inside the range."""
    low, high = ends(term)
    for root in kinks(term):
        is_end = any(not is_infinite(end) and points.signs(op("-", root, end)) <= {0} for end in (low, high))
        if not is_end and is_ordered(low, root, points) and is_ordered(root, high, points):
            yield simplified(root, term.variable, points) if any(map(_is_log, subterms(root))) else root


def _is_log(term: Term) -> bool:
    return isinstance(term, Op) and term.name == "ln"


def _is_far(term: Bind) -> bool:
    return any(map(is_infinite, ends(term)))


def limits_at_ends(term: Bind, body: Term, points: Points, closed: Closer) -> list[Term]:
    sides = zip(("from_above", "from_below"), ends(term), strict=True)
    domains = (op("towards" if is_infinite(end) else side, end) for side, end in sides)
    return [closed(Bind("limit", term.variable, domain, body), points) for domain in domains]


def plan_improper(term: Bind, found: Antiderivative, direction: Term, points: Points, closed: Closer) -> Plan | None:
    first, last = limits_at_ends(term, found.main, points, closed)
    value, gammas = op("-", last, first), list[Term]()
    for weight, s, u in found.gammas:
        fading = limits_at_ends(term, op("exp", op("neg", u)), points, closed)
        if fading not in ([ONE, ZERO], [ZERO, ONE]) or points.sign(s) != 1:
            return None
        value = op("+" if fading[0] == ONE else "-", value, op("*", weight, op("Gamma", s)))
        gammas += [weight, s, function(term.variable, u), fading[0]]
    if not is_closed_form(op("+", first, last)):
        return None
    return Plan(tidy(value), (move("antiderivative", term, function(term.variable, found.main), direction, *gammas),))


def _rates(term: Term, x: str) -> list[Bind]:
    return [p for p in outside_binders(term) if isinstance(p, Bind) and p.kind == "derivative" and has(p, x)]


def assumed_derivatives(term: Bind) -> list[Move]:
    return [move("assumed_differentiable", term, function(term.variable, r)) for r in _rates(term.body, term.variable)]


def _lowered(rate: Bind) -> Term | None:
    """The derivative of one order less, at the same point."""
    point, order = children(rate.domain)
    if type(n := normal(order).number) is not int:
        return None
    return at(rate, point) if n == 1 else replace(rate, domain=op("at", point, rational(n - 1)))


def _primitive(weight: Term, rate: Term, x: str) -> Term | None:
    """Of weight·rate, by the chain rule; and by parts, for as long as derivatives of an explicit weight are left."""
    if not normal(weight):
        return ZERO
    if not (
        isinstance(rate, Bind) and rate.kind == "derivative" and is_explicit(weight, x) and (lower := _lowered(rate))
    ):
        return None
    (c, own), (d, speed) = normal(weight).primitive, normal(derivative(children(rate.domain)[0], x)[0]).primitive
    if own == speed:  # Then the speed may be 0.
        return op("*", Fraction(c) / d, lower)
    factor = tidy(op("/", weight, written(speed * d)))
    rest = _primitive(derivative(factor, x)[0], lower, x)
    return None if rest is None else op("-", op("*", factor, lower), rest)


def _by_theorem(term: Bind, main: Term, points: Points, *moves: Move) -> Plan:
    last = move("fundamental_theorem", term, function(term.variable, main), *span(term, points))
    return Plan(op("-", *(at(term, end, main) for end in ends(term)[::-1])), (*moves, last))


def _of_unknown_derivative(term: Bind, points: Points) -> Plan | None:
    """The integrand is a combination of derivatives of unknown functions, and perhaps an explicit rest."""
    x, main, rest = term.variable, ZERO, ZERO
    if _is_far(term) or not _rates(term.body, x):
        return None
    for sign, part in summands(term.body):
        if not (rates := _rates(part, x)):
            rest = op("+", rest, op("*", sign, part))
        elif (own := _primitive(tidy(op("/", op("*", sign, part), rates[0])), rates[0], x)) is None:
            return None
        else:
            main = op("+", main, own)
    found = antiderivative(rest, x, inside(term, points))
    if found is None or found.gammas:
        return None
    return _by_theorem(term, op("+", main, found.main), points, *assumed_derivatives(term))


def plan_by_parts(term: Bind, slope: Callable[[Term], Term], points: Points) -> tuple[Bind, Plan] | None:
    """For an integral of f'·g, that of (f·g)' and its plan. Where f' is a gradient, g is left out."""
    x = term.variable
    if _is_far(term) or len(rates := _rates(term.body, x)) != 1 or (lower := _lowered(rates[0])) is None:
        return None
    is_gradient = any(isinstance(part, Op) and part.name == "inner" for part in outside_binders(term.body))
    main = lower if is_gradient else op("*", lower, tidy(op("/", term.body, rates[0])))
    try:
        whole = replace(term, body=slope(main))
    except Rejected:
        return None
    return whole, _by_theorem(whole, main, points)
