"""Where a derivative changes sign: split there, or, if the term rises and then falls, check it at both ends.

For example, Pinsker's inequality for two coins, whose derivative in q has the factor q - p.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice

from proofs_check.kernel.calculus import derivative
from proofs_check.kernel.polynomials import Atom, Poly
from proofs_check.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, Sign
from proofs_check.prover.context.factoring import factorise
from proofs_check.prover.context.facts import Fact
from proofs_check.prover.context.shapes import is_constant, size
from proofs_check.prover.engine.goals import Goal, Step
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import bounds, oracle
from proofs_check.prover.oracle.normal_form import normalise
from proofs_check.prover.tactics.algebraic.cases import AT_ZERO, is_mixed, split
from proofs_check.prover.tactics.calculus.monotone import toward_end
from proofs_check.prover.tactics.calculus.quotients import Quotient, quotients
from proofs_check.prover.tactics.calculus.zeros import vanishes


def _changing_factors(goal: Goal, slope: Poly) -> list[Poly]:
    found = []
    for f, k in factorise(slope)[1]:
        if k % 2 and is_mixed(goal, f):
            sides = oracle.logs_apart(f)
            found += _changing_factors(goal, oracle.exponentiated(goal.region, *sides)[0]) if sides else [f]
    return found


def _solvable(goal: Goal, f: Poly, x: Atom) -> bool:
    return x not in f.variables or bounds.solve(goal.region, Fact(f, NONNEGATIVE), x) is not None


def at_turning_points(goal: Goal) -> Iterator[Step]:
    found: dict[Poly, float] = {}
    for x in goal.variables:
        for rank, quotient in enumerate(quotients(goal, x)[0][:3]):
            changing = _changing_factors(goal, quotient.slope)
            for f in changing:
                if _solvable(goal, f, x):
                    awkward = len(goal.variables) == 1 and _is_needless(goal, f, x)
                    found.setdefault(f.primitive[1], 0.15 * rank + 0.2 * (len(changing) - 1) + 0.6 * awkward - 0.2)
                elif len(f) <= 3 and (obstacle := _obstacle(goal, f, x)):
                    found.setdefault(obstacle, 0.5)
    for f, penalty in sorted(found.items(), key=lambda item: (item[1], len(item[0])))[:4]:
        yield split(goal, f, penalty=penalty)


def _is_needless(goal: Goal, f: Poly, x: Atom) -> bool:
    """An irrational turning point at which the goal is not tight, so that a rational cut nearby serves better."""
    solved = bounds.solve(goal.region, Fact(f, NONNEGATIVE), x)
    return bool(solved and solved[1].value.atoms and not vanishes(goal, goal.p, x, solved[1].value))


def _obstacle(goal: Goal, f: Poly, x: Atom) -> Poly | None:
    """A part of f, free of x, whose unknown sign keeps f from being solved for x."""
    inner = [a for a in f.atoms if x in a.variables]
    parts = f.by_powers(inner[0]).values() if len(inner) == 1 else ()
    return next((part for part in parts if len(parts) == 2 and is_mixed(goal, part)), None)


def where_divisors_vanish(goal: Goal) -> Iterator[Step]:
    """Set apart the points at which the coefficient of a log or an exponential is zero, so that it can divide."""
    doubtful = dict.fromkeys(f for x in goal.variables for f in quotients(goal, x)[1] if not is_constant(f))
    for f in sorted(doubtful, key=len)[:3]:
        if oracle.either_way(goal.region, f, NONNEGATIVE):
            yield split(goal, f, AT_ZERO)
        elif is_mixed(goal, f) and any(_solvable(goal, f, x) for x in f.variables) and size(f) < 10:
            yield split(goal, f, (POSITIVE, ANY ^ NONZERO, NEGATIVE), 0.3)


def both_ends(goal: Goal) -> Iterator[Step]:
    for x in goal.variables:
        for quotient in quotients(goal, x)[0][:3]:
            changing = _changing_factors(goal, quotient.slope)
            if len(changing) != 1 or _solvable(goal, changing[0], x):
                continue
            samples, g = goal.region.samples, changing[0]
            g = g if not samples.seen(g * quotient.slope) & NEGATIVE else -g
            if len(goal.variables) == 1 or any(
                not samples.seen(derivative(q, x)) & POSITIVE for q in (g, quotient.slope)
            ):
                yield from islice(_rise_and_fall(goal, quotient, x, g), 1)


def _rise_and_fall(goal: Goal, quotient: Quotient, x: Atom, g: Poly) -> Iterator[Step]:
    """Where g >= 0 the quotient has risen all the way from the lower bound; elsewhere it falls all the way on."""
    halves: list[tuple[Sign, Step]] = []
    for case, side in ((NONNEGATIVE, 1), (NEGATIVE, -1)):
        half = Goal(normalise(goal.region.world, [*goal.facts, (g, case)]).region, goal.p, goal.sign)
        steps = toward_end(half, quotient, x, side, anchored=True)
        if not (step := next((s for s in steps if not any(task.is_false for task in s.tasks)), None)):
            return
        halves.append((case, step))

    def branch(w: Writer, case: Sign, step: Step) -> None:
        w.enter([*goal.facts, (g, case)])
        step.justify(w)

    recipes = [(case, partial(branch, case=case, step=step)) for case, step in halves]
    tasks = [task for _, step in halves for task in step.tasks]
    method = "check both ends: {} rises with {} and then falls"
    yield Step(method, halves[0][1].subjects[-3:-1], tasks, lambda w: w.by_cases(goal.p, goal.sign, g, recipes), -0.3)
