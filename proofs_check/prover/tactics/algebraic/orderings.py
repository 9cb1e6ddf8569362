"""Put the variables in every order; in each, expanding in their differences may leave no negative coefficient.

For example, Schur's inequality a^3 + b^3 + c^3 + 3abc >= ab(a + b) + bc(b + c) + ca(c + a).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise, permutations

from proofs_check.kernel.polynomials import Atom, lift
from proofs_check.kernel.signs import NEGATIVE, NONNEGATIVE
from proofs_check.prover.context.shapes import is_algebraic
from proofs_check.prover.engine.goals import Goal, Step, Task
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import oracle


def sort_variables(goal: Goal) -> Iterator[Step]:
    if not 2 <= len(goal.variables) <= 4 or not is_algebraic(goal.p):
        return
    tasks: dict[tuple[Atom, ...], Task] = {}
    for order in permutations(goal.variables):
        tasks[order] = task = goal.assuming(*((lift(b) - lift(a), NONNEGATIVE) for a, b in pairwise(order)))
        left = task.goal
        if left and not oracle.shows(left.region, left.p, left.sign, oracle.DEPTH + 1, 200):
            return
    justify = partial(_insert, goal=goal, tasks=tasks, order=[], position=0)
    yield Step("take cases: by the order of the variables", [], list(tasks.values()), justify, -2)


def _insert(w: Writer, goal: Goal, tasks: dict[tuple[Atom, ...], Task], order: Sequence[Atom], position: int) -> None:
    """Insertion sort by cases: the next variable is known to exceed those before `position`."""
    if len(order) == len(goal.variables):
        w.use(tasks[tuple(order)])
        return
    x = goal.variables[len(order)]
    here = partial(_insert, goal=goal, tasks=tasks, order=[*order[:position], x, *order[position:]], position=0)
    if position == len(order):
        here(w)
    else:
        further = partial(_insert, goal=goal, tasks=tasks, order=order, position=position + 1)
        w.by_cases(goal.p, goal.sign, lift(order[position]) - lift(x), [(NONNEGATIVE, here), (NEGATIVE, further)])
