"""From a numerical point to an exact one, and from that to the simplest that still fails."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from flint import ctx

from proofs_check.kernel.terms import Num, Op, Term, free_variables, substitute
from proofs_check.refute import balls
from proofs_check.refute.balls import Ball
from proofs_check.refute.charts import ANYWHERE, Chart, Place, at_number
from proofs_check.refute.constants import closed_forms
from proofs_check.refute.descent import descend
from proofs_check.refute.formulas import fold, mul, number, tidy
from proofs_check.refute.grids import Grid, as_rational, landmark_places, place_size, simple_places
from proofs_check.refute.layouts import Problem, Step
from proofs_check.refute.simplicity import rank, simpler, simplest_between, size, witness_rank
from proofs_check.refute.slack import FOUND, HARMLESS_TIE, OUTSIDE, TIED, by_ratio, score

Exact = dict[str, Term]


def _at_term(term: Term, problem: Problem) -> Place:
    term = fold(term)
    return (
        at_number(term.value)
        if isinstance(term, Num)
        else Place("at", 0, term, balls.compile_term(term, problem.meter))
    )


def _approximations(x: Ball, whole: bool, problem: Problem) -> Iterator[Place]:
    """Ever closer numbers, each the simplest that is so close."""
    if (middle := balls.fraction(x)) is None:
        exponent = math.floor(max(min(balls.log_size(x) / math.log(10), 1e15), -1e15))
        for digits in range(len(str(abs(exponent))) - 1, -1, -1):
            for rounded in (exponent // 10**digits * 10**digits, (exponent // 10**digits + 1) * 10**digits):
                yield _at_term(mul(number(balls.sign(x)), Op("^", (number(10), number(rounded)))), problem)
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


def _known_constants(problem: Problem) -> list[Term]:
    parts = [part for part in problem.parts[:200] if isinstance(part, Op) and part.name in ("sqrt", "ln", "exp", "^")]
    return [part for part in dict.fromkeys(parts) if not free_variables(part)]


def _where(chart: Chart, u: Sequence[float], position: int) -> tuple[Ball, Term | None, Iterator[Place]]:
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
        x, formula, simple = _where(chart, u, position)
        if not x.is_finite():
            return None
        closed = []
        if formula is not None:
            try:
                closed = [_at_term(tidy(substitute(formula, exact)), problem)]
            except ArithmeticError:
                return None
        if closed and (place_size(closed[0]) < 1000 or step.equation):
            options = iter(closed)
        else:
            rationals = (place for place in itertools.islice(simple, 5) if isinstance(place.term, Num))
            close = _approximations(x, step.whole, problem)
            if goal == TIED:  # A long approximation may pass for a tie, and is none.
                guesses = closed_forms(x, 80, _known_constants(problem), problem.meter) if not closed else []
                closed += [_at_term(guess, problem) for guess in guesses]
                close = itertools.islice(close, 24 if closed else None)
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
    problem = chart.problem
    for position, step in enumerate(chart.steps):
        if not chart.widths[position] or (goal == FOUND and len(u) == chart.widths[position]):
            continue
        x, _, simple = _where(chart, u, position)
        options = list(itertools.islice(simple, 3 if len(u) > 1 else 0))
        if goal > TIED and x.is_finite():
            marks = [_at_term(t, problem) for t in closed_forms(x, 38, _known_constants(problem), problem.meter)]
            marks += [at_number(Fraction(0)), *landmark_places(problem, step)[:6]]
            close = [p for p in itertools.islice(_approximations(x, step.whole, problem), 14) if place_size(p) < 10**4]
            options = [*options, *marks, *(close if len(u) == 1 else close[:3])]
        for place in options:
            moved, rest = chart.moved(u, position, place)
            reached, rest = descend(moved.score, rest, 0.7, chart.limit, goal, 150 * len(rest) + 1)
            if reached <= (goal if rest else min(goal, TIED)):
                chart, u = moved, rest
                break
        else:
            if goal > TIED:
                return None
    return chart, u


def complexity(exact: Exact, problem: Problem) -> tuple[int, int, int, list[tuple[int, int, bool]]]:
    return witness_rank(exact[name] for name in problem.instance.variables)


def shrink(problem: Problem, exact: Exact, goal: float, rng: random.Random, allowance: float) -> Iterator[Exact]:
    """Ever simpler points that score within `goal`, for as long as the allowance of work lasts."""
    meter, plain = problem.meter, problem.layout(rng, plain=True)
    stop = meter.work + allowance
    layouts = [plain, *(problem.layout(rng) for _ in range(2 if len(plain) > 1 else 0))]
    searched = False
    while meter.work < stop:
        before = exact
        for steps in layouts:
            for position in range(len(steps)):
                while meter.work < stop and (better := _simplify_one(problem, steps, position, exact, goal)):
                    yield (exact := better)
        if exact is before:
            if searched:
                return
            searched = True
            for better in simplest_on_grid(problem, plain, exact, goal, meter.work + allowance / 6):
                yield (exact := better)
            if exact is before:
                return


def _simplify_one(problem: Problem, steps: tuple[Step, ...], position: int, exact: Exact, goal: float) -> Exact | None:
    """Change one variable. Each later one stays as it is; or one of them follows a bound; or all scale along."""
    step, limit = steps[position], complexity(exact, problem)
    places = [_at_term(exact[s.name], problem) for s in steps]
    fixed = Chart(problem, steps, tuple(places), by_ratio, 40)
    x, _, simple = _where(fixed, (), position)
    current = exact[step.name]
    if isinstance(current, Num):
        problem.meter.spend(2000)
        options = [at_number(y) for y in simpler(current.value, step.whole)[:150]]
        options = [*(p for p in itertools.islice(simple, 4) if place_size(p) < size(current.value)), *options]
    else:
        options = list(itertools.islice(_approximations(x, step.whole, problem), 30 if goal == FOUND else 8))
    variants = [places]
    for i in range(position + 1, min(len(steps), position + 6)):
        if steps[i].solution or any(len(bound.owner.names) > 1 for bound in steps[i].bounds):
            variants += [[*places[:i], place, *places[i + 1 :]] for place in _followers(steps[i])]
    for count, place in enumerate(options):
        for variant in variants if count < 8 or count % 4 == 0 else variants[:1]:
            chart = Chart(problem, steps, (*variant[:position], place, *variant[position + 1 :]), by_ratio, 40)
            if place.term is not None and chart.score(()) <= goal:
                better = {**exact, step.name: place.term} if variant is places else make_exact(chart, (), goal)
                if better and complexity(better, problem) < limit:
                    return better
    return None


def _followers(step: Step) -> list[Place]:
    if step.solution:
        return [Place("at", 0, step.solution.term, step.solution.value)]
    return [replace(ANYWHERE, side=side) for side in (-1, 1)]


def simplest_on_grid(
    problem: Problem, steps: tuple[Step, ...], exact: Exact, goal: float, stop: float
) -> Iterator[Exact]:
    """Go through the simple points, in case a simpler witness lies somewhere else."""
    grid, limit = Grid(problem, steps, landmarks=False), complexity(exact, problem)
    grid.size_limit = None if limit[1] or len(steps) > limit[0] else limit[2]
    for found in grid.points():
        if problem.meter.work > stop:
            return
        if found is None:
            continue
        places, values = found
        problem.meter.spend(problem.cost)
        rough = score(problem, values, by_ratio, False)
        if rough is None or rough <= goal:
            chart = Chart(problem, steps, places, by_ratio, 40)
            better = make_exact(chart, (), goal) if chart.score(()) <= goal else None
            if better and complexity(better, problem) < limit:
                limit = complexity(better, problem)
                grid.size_limit = None if limit[1] or len(steps) > limit[0] else limit[2]
                yield better
