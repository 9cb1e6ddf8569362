"""Induction on an integer, up from a lower bound or down from an upper one.

The step either shows that the term does not fall, or keeps the hypothesis. For example, n! >= e·(n/e)^n after logs.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from proofs_check.kernel.atoms import exp, floor, guards, is_whole, substitute
from proofs_check.kernel.polynomials import Atom, Poly, lift
from proofs_check.kernel.rules import ITSELF, Lemma
from proofs_check.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, NULL, POSITIVE
from proofs_check.prover.context.factoring import factorise
from proofs_check.prover.context.shapes import atoms_of_kind
from proofs_check.prover.engine.goals import Goal, Step, Task
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import bounds, oracle
from proofs_check.prover.tactics.algebraic.cases import is_mixed, split


def _counters(goal: Goal, kinds: tuple[str, ...]) -> list[Atom]:
    held = {x for a in atoms_of_kind([goal.p], *kinds) for x in a.variables}
    return [x for x in goal.variables if x.kind == "integer" and x in held]


def by_differences(goal: Goal) -> Iterator[Step]:
    if not any(a.kind == "factorial" and a.variables for a in goal.p.atoms):
        for n in _counters(goal, ("factorial",)):
            yield from induct(goal, n, keep_hypothesis=False)


def with_hypothesis(goal: Goal) -> Iterator[Step]:
    for n in _counters(goal, ("factorial", "exp")):
        yield from induct(goal, n, keep_hypothesis=True)


def induct(goal: Goal, n: Atom, keep_hypothesis: bool) -> Iterator[Step]:
    parts = bounds.segment(goal.region, n)
    for side, ends in ((1, parts.lower), (-1, parts.upper)):
        back = {n: lift(n) - side}
        for end in [end for end in ends if not end.strict][:2]:
            first = end.value if is_whole(end.value) else -floor(-end.value * side) * side
            distance = (lift(n) - first) * side
            later = [*goal.facts, (distance - 1, NONNEGATIVE), (goal.p, ANY)]
            previous = substitute(goal.p, back)
            if keep_hypothesis:
                step = goal.task(goal.p, goal.sign, [*later, (previous, goal.sign)])
            else:
                step = goal.task(goal.p - previous, NONNEGATIVE, later)
                if step.goal and step.is_false:
                    yield from _where_it_turns(goal, step.goal, n, side)
                    continue
            duties = [item for h, sign in (*goal.facts, (goal.p, ANY)) for item in (*guards(h), (h, sign))]
            shifted = [(substitute(h, back), sign) for h, sign in duties if n in h.variables and sign != ANY]
            tasks = [goal.assuming((distance, NULL)), *(goal.task(*h, later) for h in dict.fromkeys(shifted)), step]
            justify = partial(_justify, goal=goal, back=back, end=end, distance=distance, tasks=tasks)
            method = "use induction: on {}, " + ("up" if side > 0 else "down") + " from {}"
            yield Step(method, [lift(n), first], tasks, justify, 0.3 * (side < 0) - 0.3)


def _justify(
    w: Writer, goal: Goal, back: dict[Atom, Poly], end: bounds.Bound, distance: Poly, tasks: list[Task]
) -> None:
    def later(c: Writer) -> None:
        c.step("round_whole", distance)
        c.note(distance - 1)
        for task in tasks[1:-1]:
            c.use(task)
        c.use_lemma(ITSELF, back)
        c.use(tasks[-1])
        if tasks[-1].p != goal.p:
            c.add(tasks[-1].p, goal.p - tasks[-1].p)

    def recipe(inner: Writer) -> None:
        inner.show(end.fact)
        if distance != end.fact.p:
            (rounded,) = (a for a in distance.atoms if a.kind == "floor")
            inner.step("floor_bounds", rounded.args[0])
            inner.add(end.fact.p, distance + 1 - end.fact.p)
            inner.step("round_whole", distance + 1)
        inner.by_cases(goal.p, goal.sign, distance, [(NULL, lambda c: c.use(tasks[0])), (POSITIVE, later)])

    lemma = Lemma((*goal.facts, (goal.p, ANY)), [(goal.p, goal.sign)], distance)
    w.use_lemma(w.book.write(lemma, recipe, goal.region))


def _where_it_turns(goal: Goal, difference: Goal, n: Atom, side: int) -> Iterator[Step]:
    """The differences change sign: at the root of a linear factor, or among the first few integers."""
    samples = difference.region.samples
    if samples.seen(difference.p) != NONZERO or side < 0:
        return
    reduced = goal.task(*_without_logs(difference), difference.facts).goal or difference
    for f, _ in factorise(reduced.p)[1]:
        if (
            is_whole(f)
            and n in f.variables
            and all(len(m) <= 1 and sum(e for _, e in m) <= 1 for m, _ in f)
            and is_mixed(goal, f)
        ):
            rising = f if not samples.seen(f * difference.p) & NEGATIVE else -f
            yield split(goal, rising, (POSITIVE, NONPOSITIVE))
            yield split(goal, rising)
            return
    yield from set_apart_first(goal, difference, n)


def _without_logs(goal: Goal) -> tuple[Poly, int]:
    sides = oracle.logs_apart(goal.p)
    return (exp(sides[0]) - exp(sides[1]) if sides else goal.p), goal.sign


def set_apart_first(goal: Goal, attempt: Goal, n: Atom) -> Iterator[Step]:
    """An attempt fails only for small n, so those values can be tried one by one."""
    samples = attempt.region.samples
    failing = samples.values(lift(n))[samples.signs(attempt.p) < 0]
    if len(failing) and (last := float(np.max(failing))) < 3000:
        yield split(goal, lift(n) - round(last) - 1, penalty=-0.1)
