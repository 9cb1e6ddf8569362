"""Equations. One among the hypotheses removes a variable; one to prove is two inequalities.

For example, ln(N)/eta + eta·T/8 <= sqrt(T·ln(N)/2) where eta == sqrt(8·ln(N)/T).
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofs_check.kernel.atoms import is_whole, substitute
from proofs_check.kernel.polynomials import Atom, lift
from proofs_check.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, NULL, POSITIVE
from proofs_check.prover.context.facts import Fact
from proofs_check.prover.context.shapes import size
from proofs_check.prover.engine.goals import Goal, Step
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import bounds
from proofs_check.prover.oracle.normal_form import CONTRADICTION


def substitute_equation(goal: Goal) -> Iterator[Step]:
    options = []
    for h, sign in goal.facts:
        for x in sorted(h.variables) if sign == NULL else ():
            if solved := bounds.solve(goal.region, Fact(h, NULL), x):
                loses_integer = x.kind == "integer" and not is_whole(solved[1].value)
                options.append((loses_integer, size(solved[1].value), x, solved[1]))
    for loses_integer, _, x, bound in sorted(options, key=lambda option: option[:3])[:2]:
        yield _substituted(goal, x, bound, forced=not loses_integer)


def _substituted(goal: Goal, x: Atom, bound: bounds.Bound, forced: bool) -> Step:
    values = {x: bound.value}
    task = goal.task(substitute(goal.p, values), goal.sign, [(substitute(h, values), sign) for h, sign in goal.facts])

    def justify(w: Writer) -> None:
        w.show(bound.fact)
        for p in goal.terms:
            if x in p.variables:
                w.step("congruence", p, lift(x), lift(x), bound.value)
        for h in goal.region.terms:
            w.add(h, substitute(h, values) - h)
        w.use(task)
        w.add(task.p, goal.p - task.p)

    return Step("substitute: {} = {}", [lift(x), bound.value], [task], justify, forced=forced)


def both_directions(goal: Goal) -> Iterator[Step]:
    if goal.sign == NULL:
        tasks = [goal.task(goal.p, sign) for sign in (NONNEGATIVE, NONPOSITIVE)]
        yield Step("prove both inequalities", [], tasks, lambda w: w.use_all(tasks), forced=True)
    elif goal.sign == NONZERO:
        for sign in (POSITIVE, NEGATIVE):
            task = goal.task(goal.p, sign)
            yield Step("prove a strict inequality", [], [task], partial(Writer.use, task=task))
        absurd = goal.task(*CONTRADICTION, [*goal.facts, (goal.p, NULL)])
        yield Step("suppose equality", [], [absurd], lambda w: w.suppose(goal.p, NULL, lambda c: c.use(absurd)), 0.5)
