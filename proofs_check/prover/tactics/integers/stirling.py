"""Stirling's formula, with Robbins' bounds on its error. For example, binomial(2n, n) <= 4^n/sqrt(pi·n)."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from proofs_check.kernel import atoms as fn
from proofs_check.kernel.polynomials import Poly, lift, total
from proofs_check.kernel.signs import NONNEGATIVE, NULL, POSITIVE
from proofs_check.prover.context.facts import Fact, by_rule, summed
from proofs_check.prover.context.shapes import atoms_of_kind
from proofs_check.prover.engine.goals import Goal, Step, Task
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import oracle
from proofs_check.prover.tactics.algebraic.cases import split
from proofs_check.prover.tactics.integers.induction import set_apart_first


def replace_factorials(goal: Goal) -> Iterator[Step]:
    logs = [
        (a, inner)
        for a in goal.p.atoms
        if a.kind == "ln" and (inner := a.args[0].only_atom) and inner.kind == "factorial"
    ]
    if not logs or any(set(goal.p.by_powers(a)) - {0, 1} for a, _ in logs):
        return
    for _, inner in logs:
        if not oracle.shows(goal.region, inner.args[0], POSITIVE):
            yield split(goal, inner.args[0], (NULL, POSITIVE), -0.2)
            return
    for sharp in (False, True):
        losses: list[tuple[Fact, Fact]] = []
        for a, inner in logs:
            c = goal.p.by_powers(a)[1]
            if not (weight := oracle.either_way(goal.region, c, NONNEGATIVE)):
                return
            losses.append((weight, _error_bound(lift(a), inner.args[0], weight.p == c, sharp)))
        task = goal.task(goal.p - total(weight.p * error.p for weight, error in losses), _weakest(goal, losses))
        if task.goal and task.is_false:
            for n in goal.variables if sharp else ():
                yield from set_apart_first(goal, task.goal, n)
        elif not atoms_of_kind([task.p], "factorial"):
            yield Step("use Stirling's formula", [], [task], partial(_justify, p=goal.p, task=task, losses=losses))
            return


def _weakest(goal: Goal, losses: list[tuple[Fact, Fact]]) -> int:
    return NONNEGATIVE if any(weight.sign == POSITIVE for weight, _ in losses) else goal.sign


def _error_bound(log: Poly, n: Poly, from_below: bool, sharp: bool) -> Fact:
    """That ln n! exceeds a smooth lower bound, or falls short of an upper one."""
    error = log - (n + Fraction(1, 2)) * fn.ln(n) + n - fn.ln(fn.PI * 2) * Fraction(1, 2)
    least = fn.power(n * 12 + 1, -1)
    fact = by_rule(error - least if from_below else fn.power(n * 12, -1) - error, POSITIVE, [], "robbins", n)
    if from_below and not sharp:
        return summed(error, POSITIVE, fact, Fact(least, POSITIVE, [], lambda w: w.need(n * 12 + 1, POSITIVE)))
    return fact


def _justify(w: Writer, p: Poly, task: Task, losses: list[tuple[Fact, Fact]]) -> None:
    w.show(*(fact for pair in losses for fact in pair))
    w.use(task)
    w.step("combine", p, [[(task.p, 1)], *([(weight.p, 1), (error.p, 1)] for weight, error in losses)])
