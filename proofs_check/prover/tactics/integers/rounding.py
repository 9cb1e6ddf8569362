"""Integers: a floor is an integer between two bounds, an integer above -1 is not negative, a short range is a list.

For example, floor(x) + floor(x + 1/2) == floor(2x).
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations

from proofs_check.kernel.atoms import floor, is_whole
from proofs_check.kernel.polynomials import Atom, Poly, lift
from proofs_check.kernel.signs import ANY, NONNEGATIVE, NULL, POSITIVE
from proofs_check.prover.context.facts import Fact
from proofs_check.prover.context.shapes import atoms_of_kind, fresh, magnitude, replace_atoms
from proofs_check.prover.engine.goals import Goal, Step, Task, between
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import bounds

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
    shape, scale = shape * (1 if scale > 0 else -1), magnitude(scale)
    if shape and is_whole(shape) and goal.sign in (POSITIVE, NONNEGATIVE):
        level = Fraction(-offset) / scale
        least = math.floor(level) + 1 if goal.sign == POSITIVE else math.ceil(level)
        task = goal.task(shape - least + 1, POSITIVE)

        def justify(w: Writer) -> None:
            w.use(task)
            w.step("round_whole", task.p)
            w.add(shape - least, (shape - level) - (shape - least))

        yield Step("round: {} is an integer", [shape], [task], justify)


def _short_ranges(goal: Goal) -> list[tuple[int, Poly, Poly]]:
    whole = [h for h, sign in goal.facts if sign == NONNEGATIVE and is_whole(h)]
    ranges = [
        (int(width), a, b) for a, b in combinations(whole, 2) if (width := (a + b).number) and 0 < width <= _SHORT
    ]
    return sorted(ranges, key=lambda item: item[0])


def list_values(goal: Goal) -> Iterator[Step]:
    """Two hypotheses confine an integer to a few values."""
    for width, low, high in _short_ranges(goal)[:2]:
        tasks = [goal.assuming((low - value, NULL)) for value in range(width + 1)]
        justify = partial(_try_each, goal=goal, low=low, high=high, tasks=tasks, values={})
        yield Step(f"try each value: {{}} is one of 0 to {width}", [low], tasks, justify, -0.25 * min(width, 3))


def _try_each(w: Writer, goal: Goal, low: Poly, high: Poly, tasks: list[Task], values: dict[Atom, Poly]) -> None:
    def each(inner: Writer) -> None:
        for value, task in enumerate(tasks):
            inner.suppose(low - value, NULL, partial(Writer.use, task=task, values=values))
            inner.step("round_whole", low - value)
        inner.add(low - len(tasks), high)

    w.suppose(goal.p, ANY ^ goal.sign, each)


def residues(goal: Goal) -> Iterator[Step]:
    """A floor of a polynomial in n over m is a polynomial on each class of n modulo m."""
    for width, low, _ in _short_ranges(goal)[:1]:
        curved = [n for n in low.atoms if n.kind == "integer" and max(low.by_powers(n)) > 1]
        if curved and width < 12:
            yield _by_residue(goal, curved[0], width + 1, -0.8)


def parity(goal: Goal) -> Iterator[Step]:
    for n in [x for x in goal.variables if x.kind == "integer"][:2]:
        yield _by_residue(goal, n, 2, 0)


def _by_residue(goal: Goal, n: Atom, modulus: int, penalty: float) -> Step:
    q, quotient = fresh("integer", "q", goal.terms), lift(n) * Fraction(1, modulus)
    tasks = [goal.assuming((lift(n) - lift(q) * modulus - r, NULL)) for r in range(modulus)]
    rest = lift(n) - floor(quotient) * modulus

    def justify(w: Writer) -> None:
        w.step("floor_bounds", quotient)
        w.step("round_whole", modulus - rest)
        _try_each(w, goal, rest, modulus - 1 - rest, tasks, {q: floor(quotient)})

    return Step(f"take cases: by {{}} modulo {modulus}", [lift(n)], tasks, justify, penalty)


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
