"""Contraposition: to show that h implies p, show that not p implies not h.

For example, m <= t + w·log2(m·r/w) bounds m, because a larger m would break it.
"""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.kernel.signs import ANY, NONNEGATIVE, POSITIVE
from proofs_check.prover.context.facts import Hypothesis
from proofs_check.prover.context.shapes import size
from proofs_check.prover.engine.goals import Goal, Step
from proofs_check.prover.oracle import bounds
from proofs_check.prover.oracle.normal_form import CONTRADICTION


def empty_region(goal: Goal) -> Iterator[Step]:
    """No sample meets the hypotheses, so one of them may be false wherever the others hold."""
    if not goal.region.samples.count or goal.p.number is not None:
        for rank, h in enumerate(sorted(goal.facts, key=lambda h: -size(h[0]))[:4]):
            step = _against(goal, h, [], 0.1 * rank - 0.2)
            if not (rest := step.tasks[0].goal) or rest.region.samples.count:
                yield step
            else:  # The others contradict each other already.
                task = goal.task(*CONTRADICTION, [other for other in goal.facts if other != h])
                yield Step("drop a hypothesis", [], [task], lambda w: w.use(task))  # noqa: B023
                return


def contrapose(goal: Goal) -> Iterator[Step]:
    awkward = [h for x in goal.variables for h in bounds.segment(goal.region, x).unsolved]
    for h in sorted(dict.fromkeys(awkward), key=lambda h: -size(h[0]))[:2]:
        if h[1] in (POSITIVE, NONNEGATIVE):
            step = _against(goal, h, [(goal.p, ANY ^ goal.sign)], 0)
            if not (rest := step.tasks[0].goal) or rest.region.samples.count:
                yield step


def _against(goal: Goal, h: Hypothesis, more: list[Hypothesis], penalty: float) -> Step:
    task = goal.task(h[0], ANY ^ h[1], [*(other for other in goal.facts if other != h), *more])
    method = "argue by contradiction: the hypothesis on {} would fail"
    return Step(method, [h[0]], [task], lambda w: w.suppose(goal.p, ANY ^ goal.sign, lambda c: c.use(task)), penalty)
