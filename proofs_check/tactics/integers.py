"""Integers: a floor is an integer between two bounds, an integer above -1 is not negative, a short range is a list.

For example, floor(x) + floor(x + 1/2) == floor(2x).
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations

from proofs_check.kernel.functions import floor, is_whole
from proofs_check.kernel.polynomials import Atom, Poly, lift
from proofs_check.kernel.signs import ANY, NONNEGATIVE, NULL, POSITIVE
from proofs_check.search import bounds
from proofs_check.search.facts import Fact
from proofs_check.search.goals import Goal, Step, Task, between
from proofs_check.search.shapes import atoms_of_kind, fresh, replace_atoms
from proofs_check.search.writer import Writer

_SHORT = 48


def name_floors(goal: Goal) -> Iterator[Step]:
    names: dict[Atom, Poly] = {}
    around = []
    for factor in atoms_of_kind(goal.terms, "floor"):
        inner = replace_atoms(factor.args[0], names)
        names[factor] = k = lift(fresh("integer", "k", [*goal.terms, *names.values()]))
        around += [(inner - k, NONNEGATIVE), (k + 1 - inner, POSITIVE)]
    if not names:
        return
    named = [(replace_atoms(h, names), sign) for h, sign in goal.facts]
    task = goal.task(replace_atoms(goal.p, names), goal.sign, named + around)

    def justify(w: Writer) -> None:
        for factor in names:
            w.step("floor_bounds", factor.args[0])
        w.use(task, {k.atoms[0]: lift(factor) for factor, k in names.items()})

    subjects = [x for factor, k in names.items() for x in (k, lift(factor))]
    yield Step("name the integers: " + ", ".join(["{} = {}"] * len(names)), subjects, [task], justify, forced=True)


def weaken(goal: Goal) -> Iterator[Step]:
    offset = goal.p.terms.get((), 0)
    scale, shape = (goal.p - offset).primitive
    shape, scale = shape * (1 if scale > 0 else -1), abs(scale)
    if shape and is_whole(shape) and goal.sign in (POSITIVE, NONNEGATIVE):
        level = Fraction(-offset) / scale
        least = math.floor(level) + 1 if goal.sign == POSITIVE else math.ceil(level)
        task = goal.task(shape - least + 1, POSITIVE)

        def justify(w: Writer) -> None:
            w.use(task)
            w.step("round_whole", task.p)
            w.add(shape - least, (shape - level) - (shape - least))

        yield Step("round: {} is an integer", [shape], [task], justify)


def list_values(goal: Goal) -> Iterator[Step]:
    """Two hypotheses confine an integer to a few values."""
    whole = [h for h, sign in goal.facts if sign == NONNEGATIVE and is_whole(h)]
    ranges = [(width, a, b) for a, b in combinations(whole, 2) if (width := (a + b).number) is not None]
    for width, low, high in sorted(ranges, key=lambda item: item[0])[:2]:
        if 0 < width <= _SHORT:
            tasks = [goal.assuming((low - value, NULL)) for value in range(int(width) + 1)]
            method = f"try each value: {{}} is one of 0 to {width}"
            yield Step(method, [low], tasks, partial(_try_each, goal=goal, low=low, high=high, tasks=tasks))


def _try_each(w: Writer, goal: Goal, low: Poly, high: Poly, tasks: list[Task]) -> None:
    def each(inner: Writer) -> None:
        for value, task in enumerate(tasks):
            inner.suppose(low - value, NULL, partial(Writer.use, task=task))
            inner.step("round_whole", low - value)
        inner.add(low - len(tasks), high)

    w.suppose(goal.p, ANY ^ goal.sign, each)


def parity(goal: Goal) -> Iterator[Step]:
    for n in [x for x in goal.variables if x.kind == "integer"][:2]:
        k = fresh("integer", "q", goal.terms)
        rest = lift(n) - lift(k) * 2
        tasks = [goal.assuming((rest - r, NULL)) for r in (0, 1)]
        yield Step(
            "take cases: {} is even or odd", [lift(n)], tasks, partial(_by_parity, goal=goal, n=n, k=k, tasks=tasks)
        )


def _by_parity(w: Writer, goal: Goal, n: Atom, k: Atom, tasks: list[Task]) -> None:
    half = lift(n) * Fraction(1, 2)
    rest = lift(n) - floor(half) * 2

    def odd(inner: Writer) -> None:
        inner.step("round_whole", rest)
        inner.step("round_whole", 2 - rest)
        inner.use(tasks[1], {k: floor(half)})

    w.step("floor_bounds", half)
    w.by_cases(goal.p, goal.sign, rest, [(NULL, lambda c: c.use(tasks[0], {k: floor(half)})), (POSITIVE, odd)])


def forget_variable(goal: Goal) -> Iterator[Step]:
    """Keep only what the bounds on a variable that the goal lacks say of each other."""
    for x in sorted(goal.region.variables - goal.p.variables)[:3]:
        parts = bounds.segment(goal.region, x)
        facts = [between(low, high) for low in parts.lower for high in parts.upper]
        task = goal.task(goal.p, goal.sign, parts.free + [(fact.p, fact.sign) for fact in facts])
        yield Step("forget a variable: {}", [lift(x)], [task], partial(_show_and_use, facts=facts, task=task))


def _show_and_use(w: Writer, facts: list[Fact], task: Task) -> None:
    w.show(*facts)
    w.use(task)
