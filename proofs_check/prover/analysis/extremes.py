"""Plans for the supremum or infimum of an explicit expression over an interval: the best critical point or end."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil

from proofs_check.expressions.inversion import isolate
from proofs_check.expressions.statements import ONE, TRUE, ZERO, compare, op
from proofs_check.kernel.analysis.derivatives import is_explicit
from proofs_check.kernel.analysis.ring import INFINITY, MINUS_INFINITY, tidy
from proofs_check.kernel.logic.statements import is_infinite
from proofs_check.kernel.terms import Bind, Compare, Term, Var, rational
from proofs_check.prover.analysis.plans import PROVE, Closer, Move, Plan, at, inside, is_closed_form, links_of, move
from proofs_check.prover.analysis.points import Points
from proofs_check.prover.analysis.symbolic import critical_points, simplified

_LARGEST_BOUND = 10**4  # Sampled values beyond this are taken to be unbounded.


@dataclass(frozen=True)
class Candidate:
    """The value at a point; or, with `approach`, the limit along that domain, inside the range within `place` of it."""

    value: Term
    place: Term
    approach: Term | None = None


def best_candidate(term: Bind, points: Points, closed: Closer) -> Candidate | None:
    """One that seems as good as every sampled value, at every sampled point. The variable must be apart."""
    within = inside(term, points)
    body = closed(term.body, within)
    if not is_explicit(body, term.variable):
        return None
    wrong = 1 if term.kind in ("sup", "max") else -1
    candidates = list(_candidates(replace(term, body=body), points, closed))
    for one in candidates:
        gaps = [within.signs(op("-", body, one.value))]
        gaps += [points.signs(op("-", other.value, one.value)) for other in candidates]
        if not any(wrong in signs for signs in gaps):
            return one
    return None


def _candidates(term: Bind, points: Points, closed: Closer) -> Iterator[Candidate]:
    x = term.variable
    low: Term = MINUS_INFINITY
    high: Term = INFINITY
    places = critical_points(term.body, x, inside(term, points))
    for link in links_of(term.condition):
        for root in isolate(link.sides[0], link.sides[1], x):
            places.append(end := tidy(root.value))
            is_low = inside(term, points).signs(op("-", Var(x), end)) <= {0, 1}
            low, high = (end, high) if is_low else (low, end)
    for place in dict.fromkeys(places):
        tests = [at(term, place, link) for link in links_of(term.condition)]
        strict = [op("-", *t.sides) for t in tests if isinstance(t, Compare) and t.relations[0] in ("<", ">")]
        is_inside = all(map(points.seems_true, tests)) and all(points.sign(gap) for gap in strict)
        if is_inside and points.has_value(place) and points.has_value(value := at(term, place)):
            yield Candidate(simplified(value, x, points), place)
    for end, other, side in ((low, high, "from_above"), (high, low, "from_below")):
        domain = op("towards" if is_infinite(end) else side, end)
        if term.kind in ("sup", "inf") and is_closed_form(value := closed(Bind("limit", x, domain, term.body), points)):
            reach = (ZERO if is_infinite(other) else other) if is_infinite(end) else ONE
            yield Candidate(value, reach if is_infinite(end) or is_infinite(other) else op("-", high, low), domain)


def plan_extreme(term: Bind, points: Points, closed: Closer) -> Plan | None:
    if (best := best_candidate(term, points, closed)) is None:
        return None
    side = "<=" if term.kind in ("sup", "max") else ">="
    moves = [move("least_bound", term, best.value), move("bounds_values", term)]
    if best.approach is None:
        if term.kind in ("max", "min"):
            moves[0] = move("attained_at", term, best.place)
        there = move(PROVE, compare(at(term, best.place), "==", best.value))
        moves = [*_inhabited(term, best.place), there, moves[0], *plan_value_at(term, best.place).moves]
    else:
        limits = [Bind("limit", term.variable, best.approach, body) for body in (term.body, term)]
        moves.append(move("compare_limits", *(limits if side == "<=" else limits[::-1]), best.place))
    return Plan(best.value, tuple(moves))


def sampled_places(term: Bind, points: Points) -> list[Term]:
    """Simple numbers that seem to be in the domain whatever the unknowns are, those with the best values first."""
    drawn = [value for value in inside(term, points).values(Var(term.variable)) if value.is_finite()]
    numbers = {Fraction(float(value)).limit_denominator(size) for value in drawn for size in (4, 100, 10**4)}
    scores: dict[Term, float] = {}
    for place in map(rational, sorted(numbers, key=lambda x: x.denominator + abs(x.numerator))):
        values = points.values(at(term, place))[:1]
        if (
            values
            and values[0].is_finite()
            and all(value == 1 for value in points.values(at(term, place, term.condition or TRUE)))
        ):
            scores[place] = float(values[0])
    return sorted(scores, key=scores.__getitem__, reverse=term.kind in ("sup", "max"))


def _inhabited(term: Bind, place: Term) -> list[Move]:
    tests = [move(PROVE, at(term, place, link)) for link in links_of(term.condition)]
    return [*tests, move("example", replace(term, kind="any", body=TRUE), place)]


def plan_value_at(term: Bind, place: Term) -> Plan:
    """The value at one place bounds the extreme one."""
    every = replace(term, kind="all", body=compare(term.body, "<=" if term.kind in ("sup", "max") else ">=", term))
    return Plan(
        at(term, place), (*_inhabited(term, place), move("bounds_values", term), move("instance", every, place))
    )


def plans_to_exist(term: Bind, points: Points) -> Iterator[Plan]:
    """A supremum exists if there is a value, and some number bounds them all."""
    side = 1 if term.kind == "sup" else -1
    values = [side * float(value) for value in inside(term, points).values(term.body) if value.is_finite()]
    if values and max(values) < _LARGEST_BOUND:
        bound = rational(0 if max(values) <= 0 else side * 2 * ceil(max(values)))
        for place in sampled_places(term, points)[:1]:
            yield Plan(bound, (*_inhabited(term, place), move("least_bound", term, bound)))
