"""Plans that bound a sum or an integral with no closed form. `side` is 1 for an upper bound, and -1 for a lower."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from proofs_check.expressions.statements import ONE, ZERO, compare, fresh, op
from proofs_check.kernel import evaluation
from proofs_check.kernel.analysis.derivatives import derivative, is_explicit
from proofs_check.kernel.analysis.quadrature import enclose_integral
from proofs_check.kernel.analysis.ring import INFINITY, has, is_constant, normal, tidy
from proofs_check.kernel.logic.statements import TWO, is_infinite
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import (
    Bind,
    Entry,
    Op,
    Term,
    Var,
    children,
    free_variables,
    rational,
    substitute,
    subterms,
)
from proofs_check.numerics import balls
from proofs_check.prover.analysis.integrals import corners, is_regular, plan_improper
from proofs_check.prover.analysis.plans import (
    SCALAR,
    Antiderivative,
    Move,
    PartialSums,
    Plan,
    at,
    ends,
    function,
    inside,
    is_closed_form,
    move,
    over,
)
from proofs_check.prover.analysis.points import Points
from proofs_check.prover.analysis.symbolic import separated, simplified
from proofs_check.prover.analysis.values import closed, decided, plan_partial_sums, replaced

_HEADS = (12, 150)  # terms of a series that are added up one by one
#: The pieces of the midpoint rule, and k, where 2^-k is left out at a singular end and 2^k stands for infinity.
_MESHES = ((16, 12), (40, 20), (160, 26))


def bounds(term: Bind, side: int, points: Points, wanted: Term | None) -> Iterator[Plan]:
    """`wanted` is the bound that the goal asks for, if it is linear in the term. The variable must be apart."""
    is_number = not free_variables(term) and is_explicit(term.body, term.variable)
    if term.kind == "sum" and not any(isinstance(part, Entry) for part in subterms(term.body)):
        yield from _by_first_terms(term, side, points) if is_number and ends(term)[1] == INFINITY else ()
        yield from _by_integral(term, side, points)
    if not is_explicit(term.body, term.variable) or (term.kind == "sum" and ends(term)[1] != INFINITY):
        return
    if term.kind == "integral":
        for cut in corners(term, points):
            pieces = (over(term, *pair) for pair in pairwise((ends(term)[0], cut, ends(term)[1])))
            yield Plan(op("+", *pieces), (move("split_integral", term, cut),))
        yield from _by_quadrature(term, side, points) if is_number else _rescaled(term, points)
    if not is_number:
        yield from _by_slope(term, side, points, wanted) if wanted else ()
    if term.kind == "integral" and ends(term)[1] == INFINITY and not is_infinite(ends(term)[0]):
        yield from _by_rate(term, side, points, wanted)
    if term.kind == "sum":
        yield from _by_ratio(term, side, points, wanted)
        yield from _by_cells(term, points) if side > 0 else ()
    within = inside(term, points)
    for body in dict.fromkeys(_edits(term.body, term)):
        other = replace(term, body=body)
        if within.signs(op("-", body, term.body)) in ({side}, {0, side}) and is_closed_form(closed(other, points)):
            yield Plan(other, (move("lift", *(term, other)[::side]),))


def _direction(side: int) -> Term:
    return ONE if side > 0 else TWO


def _by_integral(term: Bind, side: int, points: Points) -> Iterator[Plan]:
    """Each term of a monotone sum lies between the integrals over the unit intervals on its two sides."""
    (low, high), k = ends(term), Var(term.variable)
    trends = inside(term, points).signs(op("-", at(term, op("+", k, 1)), term.body)) - {0}
    for rises in () if len(trends) > 1 else trends or ((-1, 1) if high != INFINITY else (-1,)):
        ahead = rises == side  # Whether each term is compared with the interval that begins at its index.
        area = replace(term, kind="integral")
        whole = over(area, low, _next(high, 1)) if ahead else over(area, _next(low, -1), high)
        if ahead or points.has_value(at(term, op("-", low, Fraction(1, 2)))):
            yield Plan(whole, (move("sum_against_integral", term, whole, _direction(side)),))
        if high == INFINITY and ahead:
            continue
        cut, end = (_next(high, -1), high) if ahead else (low, low)
        first, second = over(term, low, cut), over(term, op("+", cut, 1), high)
        rest, single = (first, second) if ahead else (second, first)
        moves = (
            move("split_series", term, cut, ZERO) if high == INFINITY else move("split", term, cut),
            move("single", single, end),
            move("sum_against_integral", rest, over(area, low, high), _direction(side)),
        )
        yield Plan(op("+", at(term, end), over(area, low, high)), moves)


def _next(end: Term, step: int) -> Term:
    return end if is_infinite(end) else tidy(op("+", end, step))


def _by_first_terms(term: Bind, side: int, points: Points) -> Iterator[Plan]:
    """The first terms are added up, and the tail is compared with its integral or with that of c/x²."""
    low, x = ends(term)[0], Var(term.variable)
    for count in _HEADS:
        cut = _next(low, count)
        head, tail = over(term, low, cut), over(term, op("+", cut, 1), INFINITY)
        around = evaluation.enclose(head, bits=40) if evaluation.sign(evaluation.value(head)) else None
        total = rational(_rounded((around.high if side > 0 else around.low).fraction(), side) if around else 0)
        area = over(replace(term, kind="integral"), cut if side > 0 else _next(cut, 1), INFINITY)
        if not is_closed_form(closed(area, points)) or inside(tail, points).sign(term.body) != 1:
            area = over(area, cut, INFINITY)
            if (envelope := _envelope(area, op("^", x, -2), side, points)) is None:
                return
            area = replace(area, body=envelope)
        moves = (
            move("split_series", term, cut, ZERO),
            move(SCALAR, compare(head, "<=" if side > 0 else ">=", total)),
            move("sum_against_integral", tail, area, _direction(side)),
        )
        yield Plan(op("+", total, area), moves)


def _rounded(x: Fraction, side: int) -> Fraction:
    """Outwards, to about nine digits."""
    unit = Fraction(2) ** (max(abs(x.numerator).bit_length() - x.denominator.bit_length(), -60) - 30)
    return (x // unit + side + (side > 0)) * unit


def _envelope(term: Bind, shape: Term, side: int, points: Points) -> Term | None:
    """A multiple of the shape, which is positive, that seems to bound the integrand with room to spare."""
    ratios = [op("/", term.body, shape)]
    values = [side * value for value in inside(term, points).values(ratios[0]) if value.is_finite()]
    edges = [at(term, end, ratios[0]) for end in ends(term) if not is_infinite(end)]
    values += [side * value for edge in edges for value in points.values(edge)[:1] if value.is_finite()]
    if not values or not (largest := max(values, key=float)) < 2**20:
        return None
    if not largest > 0:
        return ZERO
    return op("*", side * Fraction(2) ** max(round(balls.log_size(largest) * 1.4427) + 2, -24), shape)


def _by_quadrature(term: Bind, side: int, points: Points) -> Iterator[Plan]:
    """The midpoint rule, without a piece at each end that is singular, infinite or irrational."""
    x = Var(term.variable)
    for pieces, k in _MESHES:
        cuts, shapes = list[Term](), list[Term | None]()
        for end, inwards in zip(ends(term), (1, -1), strict=True):
            if is_infinite(end):
                cuts.append(rational(-inwards * 2 ** (k // 2)))
                shapes.append(op("^", x, -2))
            elif normal(end).number is not None and is_regular(over(term, end, end), term.body, points):
                cuts.append(end)
                shapes.append(None)
            else:
                near = evaluation.floor(evaluation.value(op("*", end, 2**k)))
                cuts.append(rational(Fraction(near + 2 * inwards, 2**k)))
                shapes.append(op("^", op("*", inwards, op("-", x, end)), Fraction(-3, 4)))
        (low, high), moves, middle = ends(term), list[Move](), over(term, *cuts)
        a, b = (Fraction(normal(cut).number or 0) for cut in cuts)
        try:
            value = rational(_rounded(enclose_integral(term.body, x.name, a, b, pieces)[side > 0], side))
        except Rejected:
            continue
        rests = (
            (term, over(term, low, cuts[0]), cuts[0]),
            (over(term, cuts[0], high), over(term, cuts[1], high), cuts[1]),
        )
        for (whole, rest, cut), shape in zip(rests, shapes, strict=True):
            if shape is not None:
                if (envelope := _envelope(rest, shape, side, points)) is None:
                    return
                other = replace(rest, body=envelope)
                moves += [move("split_integral", whole, cut), move("lift", *(rest, other)[::side])]
                value = op("+", value, other)
        yield Plan(value, (*moves, move("quadrature", middle, rational(pieces))))


def _rescaled(term: Bind, points: Points) -> Iterator[Plan]:
    """Over the interval from 0 to 1, the integrand may be a factor times something that has no unknown."""
    (low, high), x = ends(term), Var(term.variable)
    if is_infinite(low) or is_infinite(high):
        return
    u, unit = op("+", low, op("*", width := tidy(op("-", high, low)), x)), over(term, ZERO, ONE)

    factor, body = separated(op("*", width, at(term, u)), x.name, inside(unit, points)) or (ONE, term.body)
    if free_variables(body) == (x.name,) and (unit != term or factor != ONE):
        new = replace(unit, body=op("*", factor, body))
        yield Plan(
            op("*", factor, replace(unit, body=body)),
            (move("substitution", term, new, function(x.name, u), TWO, term),),
        )


def _by_slope(term: Bind, side: int, points: Points, wanted: Term) -> Iterator[Plan]:
    """Where an end is a variable, the bound as a function of it may change faster than the term does."""
    x = Var(term.variable)
    for end, sign in zip(ends(term), ("-", "+"), strict=True):
        if len(names := free_variables(end)) != 1 or not is_constant(offset := tidy(op("-", end, Var(names[0])))):
            continue
        main = op(sign, 0, substitute(wanted, {names[0]: tidy(op("-", x, offset))}))
        if not has(main, x.name) or not is_explicit(main, x.name):
            continue
        if term.kind == "sum":
            rate, found = op("-", at(term, op("+", x, 1), main), main), PartialSums(main)
            made = plan_partial_sums(term, found, _direction(side), points)
        else:
            rate = derivative(main, x.name)[0]
            made = plan_improper(term, Antiderivative(main), _direction(side), points, closed)
        if made and -side not in inside(term, points).signs(op("-", rate, term.body)):
            yield made


def _by_ratio(term: Bind, side: int, points: Points, wanted: Term | None) -> Iterator[Plan]:
    """If each term is at most r times the one before, the series is at most its first term over 1 - r."""
    low, k = ends(term)[0], Var(term.variable)
    first, second = at(term, low), at(term, _next(low, 1))
    factors = [*([op("/", wanted, first)] if wanted else []), op("/", first, op("-", first, second))]
    for factor in (simplified(each, k.name, points) for each in factors):
        main = op("neg", op("*", factor, term.body))
        gap = op("-", op("-", at(term, op("+", k, 1), main), main), term.body)
        if -side not in inside(term, points).signs(gap) and points.sign(factor) == 1:
            yield from filter(None, [plan_partial_sums(term, PartialSums(main), _direction(side), points)])


def _by_rate(term: Bind, side: int, points: Points, wanted: Term | None) -> Iterator[Plan]:
    """If the integrand falls at least at the rate r, the integral is at most its first value over r."""
    within, low = inside(term, points), ends(term)[0]
    body = decided(term.body, within)
    slope = derivative(body, term.variable)[0]
    factors = [
        *([op("/", wanted, at(term, low, body))] if wanted else []),
        at(term, low, op("/", op("neg", body), slope)),
    ]
    for factor in (simplified(each, term.variable, points) for each in factors if points.sign(each) == 1):
        if -side not in within.signs(op("-", op("neg", op("*", factor, slope)), body)):
            main = Antiderivative(op("neg", op("*", factor, body)))
            yield from filter(None, [plan_improper(term, main, _direction(side), points, closed)])


def _by_cells(term: Bind, points: Points) -> Iterator[Plan]:
    """A sum over the scales r^k is compared with an integral, on the cells between one scale and the next."""
    k, low = Var(term.variable), ends(term)[0]
    for power in dict.fromkeys(subterms(term.body)):
        if not (isinstance(power, Op) and power.name == "^" and power.args[1] in (k, op("neg", k))):
            continue
        x = fresh("x", free_variables(term, *points.given, k))
        if has(body := replaced(term.body, power, Var(x)), k.name) or has(power.args[0], k.name):
            continue
        rises = inside(term, points).sign(op("-", at(term, op("+", k, 1), power), power)) == 1
        ratio = power.args[0] if power.args[1] == k else op("/", 1, power.args[0])
        for shift, share in ((-1, op("-", 1, op("/", 1, ratio))), (0, op("-", ratio, 1))):
            cuts = at(term, _next(k, shift), power)
            domain = (at(term, low, cuts), INFINITY) if rises else (ZERO, at(term, low, cuts))
            height = tidy(op("/", body, op("*", Var(x), share if rises else op("neg", share))))
            area = Bind("integral", x, op("between", *domain), height)
            slopes = inside(area, points).signs(derivative(height, x)[0])
            if slopes == {-1 if rises == bool(shift) else 1}:
                law = move("sum_against_cells", term, area, function(k.name, cuts), ONE if rises else ZERO, ZERO)
                yield Plan(area, (law,))


def _edits(part: Term, term: Bind) -> Iterator[Term]:
    """The part with one piece simpler: a summand or a branch dropped, a power lowered, a tangent for a curve."""
    if not isinstance(part, Op) or not has(part, term.variable):
        return
    match part:
        case Op("+" | "min" | "max", (a, b)):
            yield from (a, b)
        case Op("-", (a, _)) | Op("floor" | "ceil" | "sin" | "tanh" | "arctan", (a,)):
            yield a
        case Op("^", (Var() as x, n)) if not has(n, term.variable) and not is_infinite(ends(term)[0]):
            yield op("*", op("^", ends(term)[0], tidy(op("-", n, 1))), x)
        case Op("ln", (a,)):
            yield tidy(op("-", a, 1))
        case Op("sqrt", (a,)):
            yield op("/", op("+", a, 1), 2)
    if part.name == "sqrt" and isinstance(inner := part.args[0], Op) and inner.name == "+":
        yield op("+", *(op("sqrt", each) for each in inner.args))
    for i, child in enumerate(children(part)):
        yield from (Op(part.name, (*part.args[:i], new, *part.args[i + 1 :])) for new in _edits(child, term))
