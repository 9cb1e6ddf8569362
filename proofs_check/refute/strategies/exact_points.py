"""From a numerical point to an exact one: rationals where they will do, and closed terms where they will not."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Iterator, Sequence
from fractions import Fraction

from flint import ctx

from proofs_check.expressions.building import fold, mul, number, tidy
from proofs_check.kernel.terms import Num, Op, Term, free_variables, substitute
from proofs_check.numerics import balls
from proofs_check.numerics.balls import Ball
from proofs_check.numerics.closed_forms import guesses
from proofs_check.numerics.minimising import descend
from proofs_check.numerics.simplicity import rank, rounded_together, simplest_between, size
from proofs_check.refute.regions.coordinates import Chart, Place, at_number, fixed_chart
from proofs_check.refute.regions.layouts import Problem
from proofs_check.refute.regions.slack import FOUND, HARMLESS_TIE, OUTSIDE, TIED
from proofs_check.refute.strategies.grids import as_rational, landmark_places, place_size, simple_places

Exact = dict[str, Term]


def at_term(term: Term, problem: Problem) -> Place:
    term = fold(term)
    return (
        at_number(term.value)
        if isinstance(term, Num)
        else Place("at", 0, term, balls.compile_term(term, problem.meter))
    )


def approximations(x: Ball, whole: bool, problem: Problem) -> Iterator[Place]:
    """Ever closer numbers, each the simplest that is so close."""
    if (middle := balls.fraction(x)) is None:
        exponent = math.floor(max(min(balls.log_size(x) / math.log(10), 1e15), -1e15))
        for digits in range(len(str(abs(exponent))) - 1, -1, -1):
            for rounded in (exponent // 10**digits * 10**digits, (exponent // 10**digits + 1) * 10**digits):
                yield at_term(mul(number(balls.sign(x)), Op("^", (number(10), number(rounded)))), problem)
        return
    seen: set[Fraction] = set()
    bits, place = 0.0, math.floor(balls.log_size(x) / math.log(10)) if middle else 0
    while middle and bits < min(ctx.prec, 3000) - 16:
        margin, unit = abs(middle) / 2 ** int(bits), Fraction(10) ** (place - int(bits * 0.3))
        near = {middle // unit * unit, (middle // unit + 1) * unit}
        near |= {simplest_between(middle - margin, middle), simplest_between(middle, middle + margin)}
        if bits == 0 and (exact := as_rational(x)) is not None and size(exact) < 10**4:
            near.add(exact)
        problem.meter.spend(150 + bits)
        yield from (at_number(y) for y in sorted(near - seen, key=rank) if y.denominator == 1 or not whole)
        seen, bits = seen | near, bits * 1.4 + 3
    if (exact := as_rational(x)) is not None:
        yield at_number(exact)


def _closed_places(x: Ball, digits: int, problem: Problem) -> list[Place]:
    """Closed forms that agree with x to so many digits. They may use the first few constants in the claim."""
    problem.meter.spend(10_000)  # about what the lattice reductions cost
    parts = [part for part in problem.parts[:200] if isinstance(part, Op) and part.name in ("sqrt", "ln", "exp", "^")]
    known = [part for part in dict.fromkeys(parts) if not free_variables(part)][:4]
    return [at_term(fold(term), problem) for term in guesses(x, digits, known)] if 1e-6 < abs(x) < 1e6 else []


def whereabouts(chart: Chart, u: Sequence[float], position: int) -> tuple[Ball, Term | None, Iterator[Place]]:
    """One variable's value, its exact formula if it has one, and the simplest places in its span."""
    ctx.prec, formulas, step = 2 * chart.precision(u), Exact(), chart.steps[position]
    values = chart.locate(u, formulas)
    if values is None:
        return balls.NAN, None, iter(())
    return values[step.name], formulas.get(step.name), simple_places(step, step.span(values))


def make_exact(chart: Chart, u: Sequence[float], goal: float) -> Exact | None:
    """Fix the variables in turn at exact values that keep the score within `goal`. The later ones move along."""
    problem, exact = chart.problem, Exact()
    for position, step in enumerate(chart.steps):
        x, formula, simple = whereabouts(chart, u, position)
        if not x.is_finite():
            return None
        closed = []
        if formula is not None:
            try:
                closed = [at_term(tidy(substitute(formula, exact)), problem)]
            except ArithmeticError:
                return None
        if closed and (place_size(closed[0]) < 1000 or step.equation):
            options = iter(closed)
        else:
            rationals = (place for place in itertools.islice(simple, 5) if isinstance(place.term, Num))
            close = approximations(x, step.whole, problem)
            if goal == TIED or step.equation:  # A long approximation may pass for a tie, and is none.
                closed = closed or _closed_places(x, 24, problem)
                close = itertools.islice(close, 24 if closed or step.equation else None)
            options = itertools.chain(rationals, close, closed)
        for place in options:
            moved, rest = chart.moved(u, position, place)
            if place.term is not None and _is_within(moved.score(rest), goal):
                chart, u, exact[step.name] = moved, rest, place.term
                break
        else:
            return None
    return exact


def _is_within(reached: float, goal: float) -> bool:
    return reached == HARMLESS_TIE if HARMLESS_TIE <= goal < OUTSIDE else reached <= goal


def settle(chart: Chart, u: Sequence[float], goal: float) -> tuple[Chart, Sequence[float]] | None:
    """Put the variables in turn at simple or recognisable values, and let the others find their way back to `goal`.

    For a witness this finds a simpler one along a narrow valley. At a minimum where the slack seems to vanish, it
    looks for the exact point of equality, and gives None if it cannot.
    """
    problem, stop = chart.problem, chart.problem.meter.work + 500_000
    for position, step in enumerate(chart.steps):
        if not chart.widths[position] or (goal == FOUND and len(u) == chart.widths[position]):
            continue
        x, _, simple = whereabouts(chart, u, position)
        options = list(itertools.islice(simple, 3 if len(u) > 1 else 0))
        if goal > TIED and x.is_finite():
            marks = _closed_places(x, 11, problem)
            marks += [at_number(Fraction(0)), *landmark_places(problem, step)[:6]]
            close = [p for p in itertools.islice(approximations(x, step.whole, problem), 14) if place_size(p) < 10**4]
            options = [*options, *marks, *(close if len(u) == 1 else close[:3])]
        for place in options:
            moved, rest = chart.moved(u, position, place)
            tired = problem.meter.allow(min(200 * len(rest) * chart.cost, stop - problem.meter.work))
            reached, rest = descend(moved.score, rest, 0.7, chart.limit, goal, tired)
            if reached <= (goal if rest else min(goal, TIED)):
                chart, u = moved, rest
                break
        else:
            if goal > TIED:
                return None
    return chart, u


def deflate(chart: Chart, u: Sequence[float], rng: random.Random) -> Sequence[float]:
    """Coordinates nearer to zero that still give a witness, and so values of a more ordinary size."""
    for turn in range(90 if max(map(abs, u), default=0) > 4 else 0):
        factor, kept = rng.random() ** (2 if turn < 45 else 0.3), rng.choice((0, 0.5))
        nearer = [x if rng.random() < kept else x * factor for x in u]
        if chart.score(nearer) == FOUND:
            u = nearer
    return u


def snapped(chart: Chart, u: Sequence[float]) -> Chart | None:
    """A tie among the rationals near this point, or near a multiple of it."""
    ctx.prec = chart.precision(u)
    values = [x for ball in (chart.locate(u) or {}).values() if (x := balls.fraction(ball)) is not None]
    if len(values) != len(chart.steps) or not 1 < len(values) <= 12:
        return None
    chart.problem.meter.spend(3000 * len(values))
    for row in rounded_together(values):
        fixed = fixed_chart(chart.problem, chart.steps, tuple(map(at_number, row)))
        if max(map(size, row)) < 10**5 and fixed.score(()) <= TIED:
            return fixed
    return None
