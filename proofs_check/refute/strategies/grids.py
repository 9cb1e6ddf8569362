"""The simplest points of a region, roughly in order: small rationals, closed boundaries and exact landmarks."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from fractions import Fraction

from flint import ctx

from proofs_check.kernel.terms import Num, Var
from proofs_check.numerics import balls
from proofs_check.numerics.balls import Ball, Values
from proofs_check.numerics.simplicity import rationals_between, simplest_between, size
from proofs_check.refute.regions.coordinates import Place, at_number, at_solution
from proofs_check.refute.regions.layouts import Problem, Solution, Span, Step

_BITS, _LAST_ROUND = 256, 1 << 17


def as_rational(x: Ball) -> Fraction | None:
    """The short rational that a narrow ball appears to be."""
    middle, radius = balls.fraction(x), balls.fraction(x.rad())
    if middle is None or radius is None or not radius:
        return middle
    guess = simplest_between(middle - radius, middle + radius)
    return guess if guess.denominator**2 * radius < Fraction(1, 2**40) else None


def _end(x: Ball | None, bound: Solution | None, whole: bool) -> tuple[Fraction | None, list[Place]]:
    """An end of a span as a rational, and the place at that end if it belongs to the span."""
    if x is None or bound is None:
        return None, []
    exact = bound.term.value if isinstance(bound.term, Num) and not whole else as_rational(x)
    closed = [] if bound.strict and not whole else [at_solution(bound) if exact is None else at_number(exact)]
    return balls.fraction(x) if exact is None else exact, closed


def simple_places(step: Step, span: Span) -> Iterator[Place]:
    """The span's closed ends and the rationals inside it, the simplest first."""
    (low, at_low), (high, at_high) = _end(span.low, span.lower, step.whole), _end(span.high, span.upper, step.whole)
    if low is not None and high is not None and low >= high:
        return iter(at_low if low == high else ())
    inside = map(at_number, rationals_between(low, high, step.whole))
    first = sorted([*at_low, *at_high, *itertools.islice(inside, 2)], key=place_size)
    return itertools.chain(first, inside)


def place_size(place: Place) -> int:
    return size(place.term.value) if isinstance(place.term, Num) else 10**9


def landmark_places(problem: Problem, step: Step) -> list[Place]:
    """The landmarks that the earlier variables fix for this one."""
    fixed = [c for c in problem.landmarks if step.name in c.names and c.names <= step.known]
    places = [at_solution(solution) for c in fixed for solution in c.solutions(step.name)]
    earlier = [name for name in problem.names if name in step.known and name != step.name][-3:]
    return places + [Place("at", 0, Var(name), balls.compile_term(Var(name), problem.meter)) for name in earlier]


class Grid:
    """Points come in rounds. Each round doubles the bound on the product of the values' ranks in their spans."""

    def __init__(self, problem: Problem, steps: tuple[Step, ...], landmarks: bool) -> None:
        self.problem, self.steps = problem, steps
        self.landmarks = [landmark_places(problem, step) if landmarks else [] for step in steps]
        self.lists: dict[object, tuple[list[tuple[Place, Ball]], Iterator[Place]]] = {}
        self.size_limit: int | None = None
        self.cut_short = True

    def points(self) -> Iterator[tuple[tuple[Place, ...], Values] | None]:
        """None comes now and then, so that a caller can stop while no point is being found."""
        bound = 1
        while self.cut_short and bound <= _LAST_ROUND:
            self.cut_short = False
            yield from self._extend((), {}, bound, bound // 2, 1)
            bound *= 2

    def _extend(
        self, places: tuple[Place, ...], values: Values, most: int, done: int, so_far: int
    ) -> Iterator[tuple[tuple[Place, ...], Values] | None]:
        if len(places) == len(self.steps):
            yield (places, values) if done < 1 else None
            return
        step, last = self.steps[len(places)], len(places) + 1 == len(self.steps)
        ctx.prec = _BITS
        self.problem.meter.spend(60 + sum(bound.cost for bound in step.bounds))
        for rank, (place, x) in self._choices(step, len(places), values, most, done if last else 0):
            ctx.prec = _BITS
            self.problem.meter.spend(15 + sum(check.cost for check in step.checks))
            total = so_far * (2 if self.size_limit is None else place_size(place))
            extended = {**values, step.name: x}
            if self.size_limit is not None and total << (len(self.steps) - len(places) - 1) > self.size_limit:
                if rank > 4:  # From here on the sizes only grow.
                    break
            elif x.is_finite() and not _is_excluded(step, extended):
                yield from self._extend((*places, place), extended, most // rank, done // rank, total)
            else:
                yield None
        yield None

    def _choices(
        self, step: Step, depth: int, values: Values, most: int, done: int
    ) -> Iterator[tuple[int, tuple[Place, Ball]]]:
        if step.equation and step.solution:
            roots = [at_solution(solution) for solution in step.equation.solutions(step.name)]
            yield from ((1, pair) for pair in self._valued(roots, step, values) if not done)
            return
        span = step.span(values)
        key = step.whole, span.lower, span.upper, *(x is not None and x.mid().man_exp() for x in (span.low, span.high))
        if key not in self.lists:
            if len(self.lists) > 5000:
                self.lists.clear()
            self.problem.meter.spend(700)
            self.lists[key] = [], simple_places(step, span)
        listed, more = self.lists[key]
        for rank in range(done + 1, most + 2):
            ctx.prec = _BITS
            for place in itertools.islice(more, max(rank - len(listed), 0)):
                self.problem.meter.spend(50)
                listed.append((place, place.value and place.value(values)))
            if rank > len(listed):
                break
            if rank > most:
                self.cut_short = True
            else:
                yield rank, listed[rank - 1]
        if self.landmarks[depth] and done < 2 <= most:
            self.problem.meter.spend(40 * len(self.landmarks[depth]))
            yield from ((2, pair) for pair in self._valued(self.landmarks[depth], step, values))

    def _valued(self, places: list[Place], step: Step, values: Values) -> list[tuple[Place, Ball]]:
        ctx.prec, found = _BITS, list[tuple[Place, Ball]]()
        for place in places:
            x = place.value(values) if place.value else balls.NAN
            sides = [(0, x)] if not step.whole else [(-1, balls.floor(x)), (1, balls.ceil(x))]
            for side, y in sides if x.is_finite() else ():
                if not any(y.overlaps(other) for _, other in found):
                    found.append((Place("at", side, place.term, place.value), y))
        return found


def _is_excluded(step: Step, values: Values) -> bool:
    for check in step.checks:
        if check.guard is None and check.relation != "!=":
            gap = check.gap(values)
            if gap > balls.ZERO or (check.relation == "==" and gap < balls.ZERO):
                return True
    return False
