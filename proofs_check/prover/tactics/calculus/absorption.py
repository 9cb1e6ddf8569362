"""Absorb a small negative term into a multiple of a larger one, so that logarithms can be taken of what is left.

For example, (2m)^d + 1 <= 2^m follows from 2·(2m)^d <= 2^m.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import permutations

import numpy as np

from proofs_check.kernel.signs import NEGATIVE, NONNEGATIVE
from proofs_check.prover.context.constants import simplest_within
from proofs_check.prover.engine.goals import Goal, Step
from proofs_check.prover.tactics.calculus.logarithms import by_growth
from proofs_check.prover.tactics.calculus.tangents import add_up


def absorb(goal: Goal) -> Iterator[Step]:
    groups, samples = by_growth(goal.p), goal.region.samples
    debts = [(key, -part) for key, part in groups.items() if samples.seen(part) == NEGATIVE]
    for (key, large), (_, small) in permutations(debts, 2) if 3 <= len(groups) <= 4 else ():
        ratios = samples.values(small) / samples.values(large)
        if key and np.isfinite(ratios).any() and 0 < (most := float(np.nanmax(ratios))) < 8:
            for c in dict.fromkeys(simplest_within(Fraction(most), Fraction(high)) for high in (most + 1, 2 * most)):
                loss = large * c - small
                tasks = [goal.task(loss, NONNEGATIVE), goal.task(goal.p - loss, goal.sign)]
                yield Step("absorb a term: {} is at most {}", [small, large * c], tasks, partial(add_up, tasks=tasks))
