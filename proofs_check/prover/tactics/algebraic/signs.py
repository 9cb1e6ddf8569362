"""The sign oracle, given more effort than a new goal gets. For example, x^3 - x + 1 > 0 for 0 <= x <= 1."""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.prover.context.shapes import is_algebraic
from proofs_check.prover.engine.goals import Goal, Step
from proofs_check.prover.oracle import oracle


def expand_around_bounds(goal: Goal) -> Iterator[Step]:
    effort = 60 if is_algebraic(goal.p) else 12
    if fact := oracle.shows(goal.region, goal.p, goal.sign, oracle.DEPTH + 1, effort):
        yield Step("expand around the bounds: every term has the right sign", [], [], lambda w: w.show(fact))
