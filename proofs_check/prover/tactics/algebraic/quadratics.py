"""The discriminant: a·t^2 + b·t + c >= 0 where a > 0 and 4ac >= b^2. For example, ab <= a^2/(2·eta) + eta·b^2/2."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofs_check.kernel.polynomials import ZERO, Poly, constant, lift
from proofs_check.kernel.signs import NEGATIVE, POSITIVE
from proofs_check.prover.engine.goals import Goal, Step, Task
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import oracle
from proofs_check.prover.tactics.algebraic.cases import AT_ZERO, split


def discriminant(goal: Goal) -> Iterator[Step]:
    samples = goal.region.samples
    for factor in goal.p.atoms:
        powers = goal.p.by_powers(factor)
        top = max(powers)
        if not factor.variables or len(powers) != 3 or {2 * e for e in powers} != {0, top, 2 * top}:
            continue
        middle = sorted(powers)[1]
        a, b, c = powers[top], powers[middle], powers.get(0, ZERO)
        if samples.seen(a) & NEGATIVE or samples.seen(rest := a * c * 4 - b * b) & NEGATIVE:
            continue
        if (weak := oracle.strongest(goal.region, a)) and weak.sign != POSITIVE:
            yield split(goal, a, AT_ZERO)
            continue
        tasks = [goal.task(a, POSITIVE), goal.task(rest, goal.sign)]
        justify = partial(_complete_square, p=goal.p, root=a * lift(factor, middle) * 2 + b, tasks=tasks)
        yield Step("complete the square: in {}", [lift(factor, middle)], tasks, justify)


def _complete_square(w: Writer, p: Poly, root: Poly, tasks: list[Task]) -> None:
    w.use_all(tasks)
    over = [(constant(4), -1), (tasks[0].p, -1)]
    w.step("combine", p, [[(root, 2), *over], [(tasks[1].p, 1), *over]])
