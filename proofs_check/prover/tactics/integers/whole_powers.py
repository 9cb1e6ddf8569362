"""A power such as 2^k is an integer, so n < 2^k gives n + 1 <= 2^k.

For example, ceil(log2(n + 1)) == floor(log2(n)) + 1.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofs_check.kernel import atoms as fn
from proofs_check.kernel.polynomials import ZERO, Poly, lift
from proofs_check.kernel.signs import NEGATIVE, NONNEGATIVE, NULL, POSITIVE
from proofs_check.prover.context.factoring import expand
from proofs_check.prover.context.facts import Fact, by_rule
from proofs_check.prover.context.shapes import atoms_of_kind
from proofs_check.prover.engine.goals import Goal, Step, Task
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import oracle
from proofs_check.prover.tactics.algebraic.cases import split


def round_hypotheses(goal: Goal) -> Iterator[Step]:
    """For a strict hypothesis between j·ln(base) and logs of integers."""
    for h in [h for h, sign in goal.facts if sign == POSITIVE]:
        for log in [a for a in atoms_of_kind([h], "ln") if type(a.args[0].number) is int and a in h.atoms]:
            powers = h.by_powers(log)
            exponent, rest = powers.get(1, ZERO), powers.get(0, ZERO)
            if (
                set(powers) != {0, 1}
                or not exponent.variables
                or not fn.is_whole(exponent)
                or not (sides := oracle.logs_apart(rest))
            ):
                continue
            above, below = (expand(fn.exp(side)) for side in sides)
            if sides[0] - sides[1] != rest or not fn.is_whole(above + below):
                continue
            # With j >= 0, the hypothesis says that side·(multiple·base^j - other) > 0.
            side = -1 if goal.region.samples.seen(exponent) == NEGATIVE else 1
            j, (multiple, other) = exponent * side, (above, below)[::side]
            power = fn.exp(j * lift(log))
            gap = (multiple * power - other) * side
            new = [(gap - 1, NONNEGATIVE), (power - 1, NONNEGATIVE)]
            if side < 0 and multiple.number == 1:
                new.append((other - 2, NONNEGATIVE))
            tasks = [
                goal.task(j, NONNEGATIVE),
                goal.task(goal.p, goal.sign, [f for f in goal.facts if f[0] != h] + new),
            ]
            law = by_rule(fn.fractional_part(gap), NULL, [], "whole_power", log.args[0], j, multiple * side)
            left, right = (j * lift(log) + sides[side < 0], sides[side > 0])[::side]
            justify = partial(_justify, tasks=tasks, law=law, sides=(left, right), gap=gap, exponent=j * lift(log))
            if oracle.shows(goal.region, j, NONNEGATIVE):
                yield Step("round: {} is an integer", [power], tasks, justify, forced=True)
            elif not oracle.shows(goal.region, j, NEGATIVE):
                yield split(goal, j, penalty=-0.2)


def _justify(w: Writer, tasks: list[Task], law: Fact, sides: tuple[Poly, Poly], gap: Poly, exponent: Poly) -> None:
    w.use(tasks[0])
    w.step("exp_increasing", *sides)
    w.carry(fn.exp(sides[0]) - fn.exp(sides[1]), gap)
    w.show(law)
    w.step("round_whole", gap)
    w.need(exponent, NONNEGATIVE)
    w.step("exp_increasing", exponent, ZERO)
    w.add(gap - 1, fn.exp(exponent) - 1)
    w.use(tasks[1])
