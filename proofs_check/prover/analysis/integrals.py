"""Plans for integrals: by an antiderivative, piece by piece between the corners of the integrand."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from proofs_check.expressions.building import summands
from proofs_check.expressions.inversion import isolate
from proofs_check.expressions.statements import ONE, ZERO, op, outside_binders
from proofs_check.kernel.analysis.derivatives import derivative, is_explicit
from proofs_check.kernel.analysis.ring import has, normal, tidy, written
from proofs_check.kernel.logic.statements import is_infinite
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Bind, Compare, Op, Term, Var, rational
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
from proofs_check.prover.analysis.symbolic import antiderivative


def plan_integral(term: Bind, points: Points, closed: Closer) -> Plan | None:
    (low, high), x = ends(term), term.variable
    if not is_ordered(low, high, points) and is_ordered(high, low, points):
        value = closed(over(term, high, low), points)
        return Plan(op("neg", value), (move("reverse_integral", term),)) if is_closed_form(value) else None
    within = inside(term, points)
    body = closed(term.body, within)
    if not is_explicit(body, x):
        return _of_unknown_derivative(term, points)
    if (cut := next(corners(replace(term, body=body), points), None)) is not None:
        value = op("+", *(closed(over(term, *pair), points) for pair in ((low, cut), (cut, high))))
        return Plan(value, (move("join_integrals", term, cut),)) if is_closed_form(value) else None
    if (found := antiderivative(body, x, within)) is None:
        return None
    if not found.gammas and is_regular(term, found.main, points):
        value = op("-", at(term, high, found.main), at(term, low, found.main))
        return Plan(tidy(value), (move("fundamental_theorem", term, function(x, found.main), *span(term, points)),))
    return plan_improper(term, found, ZERO, points, closed)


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
    tests = [at(term, end, duty) for end in ends(term) for duty in duties[1:] if isinstance(duty, Compare)]
    tests = [test for test in tests if isinstance(test, Compare) and test.sides[0] != test.sides[1]]
    values = [at(term, end, part) for end in ends(term) for part in (body, slope)]
    return all(points.has_value(value) for value in values) and all(points.seems_true(test) for test in tests)


def corners(term: Bind, points: Points) -> Iterator[Term]:
    """The points inside the range at which the integrand changes from one formula to another."""
    low, high = ends(term)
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
        for a, b in pairs:
            for root in (tidy(root.value) for root in isolate(a, b, term.variable)):
                is_end = any(not is_infinite(end) and points.signs(op("-", root, end)) <= {0} for end in (low, high))
                if not is_end and is_ordered(low, root, points) and is_ordered(root, high, points):
                    yield root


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


def _of_unknown_derivative(term: Bind, points: Points) -> Plan | None:
    """The integrand is a combination of derivatives of unknown functions, and perhaps an explicit rest."""
    x, main, moves, rest = Var(term.variable), ZERO, list[Move](), ZERO
    if _is_far(term):
        return None
    for sign, part in summands(term.body):
        rates = [p for p in outside_binders(part) if isinstance(p, Bind) and p.kind == "derivative" and has(p, x.name)]
        if not rates:
            rest = op("+", rest, op("*", sign, part))
            continue
        rate, weight = rates[0], tidy(op("/", op("*", sign, part), rates[0]))
        point, order = rate.domain.args if isinstance(rate.domain, Op) else (ZERO, ZERO)
        speed = normal(derivative(point, x.name)[0])
        is_multiple = speed.primitive[1] == normal(weight).primitive[1]  # Then the speed may be 0.
        weight = (
            rational(Fraction(normal(weight).primitive[0]) / speed.primitive[0])
            if is_multiple
            else tidy(op("/", weight, written(speed)))
        )
        if has(weight, x.name) or type(n := normal(order).number) is not int:
            return None
        lower = at(rate, point) if n == 1 else replace(rate, domain=op("at", point, rational(n - 1)))
        main = op("+", main, op("*", weight, lower))
        moves.append(move("assumed_differentiable", term, function(x.name, rate)))
    found = antiderivative(rest, x.name, inside(term, points)) if rest != ZERO else Antiderivative(ZERO)
    if not moves or found is None or found.gammas:
        return None
    main, (low, high) = op("+", main, found.main), ends(term)
    moves.append(move("fundamental_theorem", term, function(x.name, main), *span(term, points)))
    return Plan(op("-", at(term, high, main), at(term, low, main)), tuple(moves))
