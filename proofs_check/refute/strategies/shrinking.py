"""From an exact witness to the simplest one that still fails, in the order of `simplicity`."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Sequence

from proofs_check.expressions.building import number
from proofs_check.kernel.terms import Num, Op, Term
from proofs_check.numerics.simplicity import Rank, rounded_together, simpler, size, witness_rank
from proofs_check.refute.regions.coordinates import Place, at_number, at_solution, fixed_chart
from proofs_check.refute.regions.layouts import Problem, Step
from proofs_check.refute.regions.slack import FOUND, by_ratio, score
from proofs_check.refute.strategies.exact_points import Exact, approximations, at_term, make_exact, whereabouts
from proofs_check.refute.strategies.grids import Grid, place_size


def complexity(exact: Exact, problem: Problem) -> Rank:
    return witness_rank(exact[name] for name in problem.instance.variables)


def shrink(problem: Problem, exact: Exact, goal: float, rng: random.Random, allowance: float) -> Iterator[Exact]:
    """Ever simpler points that score within `goal`, for as long as the allowance of work lasts."""
    meter, plain = problem.meter, problem.layout(rng, plain=True)
    stop = meter.work + allowance
    layouts = [plain, *(problem.layout(rng) for _ in range(2 if len(plain) > 1 else 0))]
    searched = False
    while meter.work < stop:
        before = exact
        if better := _simplify_all(problem, plain, exact, goal):
            yield (exact := better)
        for steps, position in itertools.product(layouts, range(len(plain))):
            while meter.work < stop and (better := _simplify_one(problem, steps, position, exact, goal)):
                yield (exact := better)
            if not searched and meter.work > stop - allowance / 2:
                break
        if not searched and (exact is before or meter.work > stop - allowance / 2):
            searched, stop = True, stop + allowance / 2
            end = meter.work + allowance * (1.5 if len(plain) == 1 else 0.5)
            for better in _simplest_on_grid(problem, plain, exact, goal, end):
                yield (exact := better)
        if exact is before:
            return


def _simplify_all(problem: Problem, steps: tuple[Step, ...], exact: Exact, goal: float) -> Exact | None:
    """Scale and round all the values at once, as a homogeneous claim needs."""
    values = [term.value for step in steps if isinstance(term := exact[step.name], Num)]
    if len(values) < len(steps) or not 1 < len(steps) <= 12:
        return None
    problem.meter.spend(3000 * len(steps))
    limit = complexity(exact, problem)
    for row in rounded_together(values):
        better: Exact = {step.name: Num(x) for step, x in zip(steps, row, strict=True)}
        whole = all(x.denominator == 1 or not step.whole for step, x in zip(steps, row, strict=True))
        if whole and complexity(better, problem) < limit and _scores(problem, steps, map(at_number, row), goal):
            return better
    return None


def _scores(problem: Problem, steps: tuple[Step, ...], places: Iterator[Place] | Sequence[Place], goal: float) -> bool:
    return fixed_chart(problem, steps, tuple(places)).score(()) <= goal


def _simplify_one(problem: Problem, steps: tuple[Step, ...], position: int, exact: Exact, goal: float) -> Exact | None:
    """Change one variable. The later ones stay as they are, or one of them follows a bound."""
    step, limit = steps[position], complexity(exact, problem)
    places = [at_term(exact[s.name], problem) for s in steps]
    variants = [places]
    for i in range(position + 1, min(len(steps), position + 6)):
        if solution := steps[i].solution:
            variants = [*variants, [*variants[-1][:i], at_solution(solution), *places[i + 1 :]]]
        elif any(len(bound.owner.names) > 1 for bound in steps[i].bounds):
            variants += [[*places[:i], Place("span", side), *places[i + 1 :]] for side in (-1, 1)]
    for count, place in enumerate(_simpler_places(problem, steps, position, places, goal)):
        for variant in variants if count < 8 or count % 4 == 0 else variants[:1]:
            chart = fixed_chart(problem, steps, (*variant[:position], place, *variant[position + 1 :]))
            if place.term is not None and chart.score(()) <= goal:
                better = {**exact, step.name: place.term} if variant is places else make_exact(chart, (), goal)
                if better and complexity(better, problem) < limit:
                    return better
    return None


def _simpler_places(
    problem: Problem, steps: tuple[Step, ...], position: int, places: list[Place], goal: float
) -> list[Place]:
    x, _, simple = whereabouts(fixed_chart(problem, steps, tuple(places)), (), position)
    current: Term | None = places[position].term
    problem.meter.spend(4000)
    match current:
        case Num(value):
            options = [place for place in itertools.islice(simple, 4) if place_size(place) < size(value)]
            return options + [at_number(y) for y in simpler(value, steps[position].whole)[:150]]
        case Op("^", (Num(base), Num(exponent))) if exponent.denominator == 1:
            return [at_term(Op("^", (number(base), Num(n))), problem) for n in simpler(exponent, True) if abs(n) > 1]
    close = approximations(x, steps[position].whole, problem)
    rationals = (place for place in itertools.islice(simple, 3) if isinstance(place.term, Num))
    return [*rationals, *itertools.islice(close, 30 if goal == FOUND else 8)]


def _simplest_on_grid(
    problem: Problem, steps: tuple[Step, ...], exact: Exact, goal: float, stop: float
) -> Iterator[Exact]:
    """Go through the simple points, in case a simpler witness lies somewhere else."""
    grid, limit = Grid(problem, steps, landmarks=False), complexity(exact, problem)
    for found in grid.points():
        grid.size_limit = None if limit.irrational or len(steps) > limit.values else limit.size
        if problem.meter.work > stop:
            return
        if found is None:
            continue
        places, values = found
        problem.meter.spend(problem.cost)
        rough = score(problem, values, by_ratio, False)
        if (rough is None or rough <= goal) and _scores(problem, steps, places, goal):
            better = make_exact(fixed_chart(problem, steps, places), (), goal)
            if better and complexity(better, problem) < limit:
                limit = complexity(better, problem)
                yield better
