"""Coordinates on a case's region, in which boundaries, jumps and extreme magnitudes are all a few steps away.

A chart says how each variable is placed: across its span, at one end, beside a landmark, or beside a jump. Most
coordinates are the logarithm of a distance.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal

from flint import arb, ctx

from proofs_check.kernel.terms import Num, Term, substitute
from proofs_check.numerics import balls
from proofs_check.numerics.balls import HALF, ONE, ZERO, Ball, Function, Values, exp_of
from proofs_check.refute.regions.layouts import LEVEL, Condition, Problem, Solution, Span, Step, find_root
from proofs_check.refute.regions.slack import MOST_BITS, NO_VALUE, Measure, by_ratio, score


@dataclass(frozen=True, slots=True)
class Place:
    """How one variable gets its value.

    - span: anywhere between its bounds; `side` -1 or 1 puts it at an end, or as near as the chart's limit allows.
    - at: equal to `term`, in the earlier variables.
    - near: on one `side` of `term`.
    - jump: where the argument of a floor is an integer, or on one `side` of that.
    - root: where `condition` is an equation, as found numerically.
    """

    kind: Literal["span", "at", "near", "jump", "root"]
    side: int = 0
    term: Term | None = None
    value: Function | None = None
    condition: Condition | None = None

    def coordinates(self, step: Step) -> int:
        if self.kind == "jump":
            return 2 if self.side and not step.whole else 1
        return int(self.kind != "at" and not (self.kind == "span" and self.side))


ANYWHERE = Place("span")


def at_number(x: Fraction) -> Place:
    return Place("at", 0, Num(x), lambda _: balls.ball(x))


def at_solution(solution: Solution) -> Place:
    return Place("at", 0, solution.term, solution.value)


@dataclass(frozen=True)
class Chart:
    """`limit` bounds the coordinates. With `relative`, distances from a bound are in units of its size."""

    problem: Problem
    steps: tuple[Step, ...]
    places: tuple[Place, ...]
    measure: Measure
    limit: float
    relative: bool = True

    @cached_property
    def widths(self) -> list[int]:
        return [place.coordinates(step) for step, place in zip(self.steps, self.places, strict=True)]

    @cached_property
    def cost(self) -> int:
        searching = sum(20 * p.condition.cost for p in self.places if p.kind == "root" and p.condition)
        return self.problem.cost + searching + sum(bound.cost for step in self.steps for bound in step.bounds)

    @cached_property
    def bits(self) -> int:
        numbers = [p.term for p in self.places] + self.problem.parts
        sizes = [max(map(int.bit_length, t.value.as_integer_ratio())) for t in numbers if isinstance(t, Num)]
        pinned = any(
            place.kind == "span" and place.side and not step.whole and any(bound.strict for bound in step.bounds)
            for step, place in zip(self.steps, self.places, strict=True)
        )
        return 112 + int(3 * max(*sizes, 0, 1.5 * self.limit * pinned))

    def moved(self, u: Sequence[float], position: int, place: Place) -> tuple[Chart, list[float]]:
        """The chart with one variable put at a place that has no coordinates, and the coordinates that remain."""
        start = sum(self.widths[:position])
        chart = replace(self, places=(*self.places[:position], place, *self.places[position + 1 :]))
        return chart, [*u[:start], *u[start + self.widths[position] :]]

    def precision(self, u: Sequence[float]) -> int:
        return min(self.bits + int(3.5 * max(map(abs, u), default=0)), MOST_BITS)

    def score(self, u: Sequence[float]) -> float:
        """How far the point is from a witness. What looks like a tie is looked at again, more closely."""
        bits, last = self.precision(u), False
        while True:
            ctx.prec = bits
            self.problem.meter.spend(self.cost * (1 + bits / 600 + (bits / 1500) ** 2))
            values = self.locate(u)
            result = NO_VALUE if values is None else score(self.problem, values, self.measure, last)
            if result is not None:
                return result
            bits, last = min(4 * bits, MOST_BITS), True

    def locate(self, u: Sequence[float], formulas: dict[str, Term] | None = None) -> Values | None:
        """The variables' values. `formulas` receives an exact term for each one that has one."""
        values: Values = {}
        start = 0
        for step, place, width in zip(self.steps, self.places, self.widths, strict=True):
            formula = None
            if place.value:
                x = place.value(values)
                if place.kind == "near":
                    x = self._beside(x, place.side, u[start], step.whole)
                elif step.whole:
                    x = balls.ceil(x) if place.side > 0 else balls.floor(x if place.side else x + HALF)
                else:
                    formula = place.term
            else:
                span = step.span(values)
                x, formula = self._across(step, span, u[start] if width else place.side * self.limit)
                if place.condition and x.is_finite():
                    offset = u[start + 1] if width == 2 else -math.inf
                    x, formula = self._on_level(step, span, place, place.condition, values, x, offset)
            if not x.is_finite():
                return None
            if formula and formulas is not None:
                formulas[step.name] = formula
            values[step.name], start = x, start + width
        return values

    def _beside(self, centre: Ball, side: int, u: float, whole: bool) -> Ball:
        distance = exp_of(u + whole)
        if self.relative and balls.sign(centre):
            distance *= abs(centre)
        if whole:
            return (centre + side * distance + HALF).mid().floor()
        return (centre + distance if side > 0 else centre - distance).mid()

    def _across(self, step: Step, span: Span, u: float) -> tuple[Ball, Term | None]:
        low, high = span.low, span.high
        if low is None and high is None:
            x = arb(u).sinh().mid()
            return (x + HALF).floor() if step.whole else x, None
        if low is None or high is None:
            end, bound, side = (high, span.upper, -1) if low is None else (low, span.lower, 1)
            if u <= -self.limit and bound and (step.whole or not bound.strict):
                return end, None if step.whole else bound.term
            return self._beside(end, side, u, step.whole), None
        end, bound = (low, span.lower) if u < 0 else (high, span.upper)
        if bound and (step.whole or not bound.strict) and (abs(u) >= self.limit or not (low < high or low > high)):
            return end, None if step.whole else bound.term
        distance = (high - low + ONE if step.whole else high - low) * _share(-abs(u))
        if step.whole:
            distance = distance.mid().floor()
        return (end + distance if u < 0 else end - distance).mid(), None

    def _on_level(
        self, step: Step, span: Span, place: Place, condition: Condition, values: Values, x: Ball, offset: float
    ) -> tuple[Ball, Term | None]:
        """Move x to where the condition holds: for a jump, to the nearest one that lies in the span."""
        levels = [ZERO]
        if place.kind == "jump":
            values[step.name] = x
            nearest = (condition.left(values) + HALF).mid().floor()
            levels = [nearest, nearest + ONE, nearest - ONE]
        for level in levels:
            values[LEVEL] = level + place.side * _share(offset) if offset > -math.inf else level
            solutions = condition.solutions(step.name) if place.kind == "jump" else []
            found = [(y, solution) for solution in solutions if (y := solution.at(values)) is not None]
            if found:
                y, solution = min(found, key=lambda pair: float(abs(pair[0] - x)))
                exact = None if place.side or step.whole else balls.fraction(level)
                formula = None if exact is None else substitute(solution.term, {LEVEL: Num(exact)})
            else:
                self.problem.meter.spend(20 * condition.cost * (place.kind == "jump"))
                y, formula = find_root(condition.gap, values, step.name, x, ctx.prec), None
                if y is None:
                    break
            if step.whole:
                y = _step_from(y, place.side)
            if not ((span.low is not None and y < span.low) or (span.high is not None and y > span.high)):
                return y, formula
        return x, None


def fixed_chart(problem: Problem, steps: tuple[Step, ...], places: tuple[Place, ...]) -> Chart:
    """A chart of one point, from places that have no coordinates."""
    return Chart(problem, steps, places, by_ratio, 40)


def _step_from(x: Ball, side: int) -> Ball:
    """The first integer on one side of x, or the nearest."""
    if side == 0:
        return (x + HALF).mid().floor()
    return balls.floor(x) + ONE if side > 0 else balls.ceil(x) - ONE


def _share(u: float) -> Ball:
    """A number between 0 and 1 that is about e^u when it is small."""
    return arb(1 / (1 + math.exp(-min(u, 30)))) if u > -700 else exp_of(u)
