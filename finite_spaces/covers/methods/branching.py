"""Branch and bound on the linear relaxation, writing down the steps that prove each lower bound."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from finite_spaces.covers.bitsets import from_members
from finite_spaces.covers.methods.greedy import greedy_cover
from finite_spaces.covers.methods.relaxation import CAPACITY, Relaxation
from finite_spaces.covers.methods.symmetries import symmetries_moving
from finite_spaces.covers.problems import Problem, Step
from finite_spaces.covers.reductions import reduce
from finite_spaces.covers.scheduling import Work
from finite_spaces.storage import Array


class _Frame:
    """A reduced problem with its linear program, shared by the nodes below the one that made it."""

    def __init__(self, problem: Problem, chosen: list[int]) -> None:
        self.rows, self.columns, self.incidence = problem.rows, problem.columns, problem.incidence
        self.row_words, self.column_words = _words(self.incidence), _words(self.incidence.T)
        self.chosen = chosen

    @cached_property
    def relaxation(self) -> Relaxation:
        return Relaxation(self.incidence)

    def root(self, needed: int, symmetric: bool = False) -> "_Node":
        height, width = self.incidence.shape
        return _Node(self, np.ones(height, bool), np.ones(width, bool), np.zeros(width, bool), needed, symmetric)


def _words(marks: Array) -> Array:
    """Each row of marks, packed into 64-bit words."""
    packed = np.packbits(marks, axis=-1)
    words = np.zeros((*packed.shape[:-1], -(-packed.shape[-1] // 8) * 8), np.uint8)
    words[..., : packed.shape[-1]] = packed
    return words.view(np.uint64)


@dataclass(frozen=True)
class _Node:
    """A goal of `replay`, by marks on the rows and the columns of a frame."""

    frame: _Frame
    bare: Array
    allowed: Array
    taken: Array
    needed: int
    symmetric: bool
    """Whether to look for symmetries. Once a node has none, those below it seldom do."""

    def take(self, column: int) -> "_Node":
        allowed, taken = self.allowed.copy(), self.taken.copy()
        allowed[column], taken[column] = False, True
        bare = self.bare & ~self.frame.incidence[:, column]
        return _Node(self.frame, bare, allowed, taken, self.needed - 1, self.symmetric)

    def without(self, columns: Array | int) -> "_Node":
        allowed = self.allowed.copy()
        allowed[columns] = False
        return replace(self, allowed=allowed)

    def chosen(self) -> list[int]:
        return [*self.frame.chosen, *self.frame.columns[self.taken].tolist()]

    @cached_property
    def gains(self) -> Array:
        """How many bare rows each allowed column covers."""
        counts: Array = np.bitwise_count(self.frame.column_words & _words(self.bare)).sum(axis=1, dtype=np.int32)
        return counts * self.allowed

    @cached_property
    def forced_row(self) -> int | None:
        """A bare row that at most one allowed column covers."""
        forced = self.bare & (np.bitwise_count(self.frame.row_words & _words(self.allowed)).sum(axis=1) <= 1)
        return int(forced.argmax()) if forced.any() else None

    @cached_property
    def has_outgrown_frame(self) -> bool:
        """Whether so little of the frame is left that a new one would pay."""
        area, size = np.count_nonzero(self.bare) * np.count_nonzero(self.allowed), self.frame.incidence.size
        return bool(not self.symmetric and size > 1500 and area < 0.6 * size)


class _Weighing(NamedTuple):
    step: Step
    total: int
    """The weight, less what the balls hold beyond their capacity: a cover needs total / CAPACITY centres."""
    loads: Array
    usage: Array
    cost: float


def branch_and_bound(problem: Problem) -> Work:
    """Raise the certified bound by one at a time. The attempt that fails ends at a cover, which is then minimum."""
    frame = _Frame(problem, [])
    for first in _weighings(frame.root(len(problem.cover)), problem):
        problem.certify(-(-first.total // CAPACITY), [first.step])
        yield first.cost
    _round(frame.root(0), first.usage, problem)
    yield 0
    while problem.certified < len(problem.cover):
        needed = min(max(problem.lower, problem.aim, problem.certified + 1), len(problem.cover))
        steps: list[Step] = []
        nodes = [root := frame.root(needed, symmetric=frame.incidence.size <= 1500**2)]
        while nodes and len(problem.cover) >= needed:
            node = nodes.pop()
            if node.needed > 0:
                nodes += reversed((yield from _expand(node, first if node is root else None, problem, steps)))
        if len(problem.cover) >= needed:
            problem.certify(needed, steps)
        yield 0


def _expand(
    node: _Node, weighing: _Weighing | None, problem: Problem, steps: list[Step]
) -> Generator[float, None, list[_Node]]:
    """Add steps for the node and return the goals that they leave, or offer a cover that shows its goal false."""
    frame = node.frame
    yield 100 + frame.incidence.size / 5000
    if not node.bare.any():
        problem.offer(node.chosen())
        return []
    if (row := node.forced_row) is not None:
        steps.append(["force", [int(frame.rows[row])]])
        return [node.take(column) for column in (frame.incidence[row] & node.allowed).nonzero()[0].tolist()]
    rows, most = frame.rows[node.bare], int(node.gains.max())
    if (node.needed - 1) * most < len(rows):
        steps.append(["weigh", rows, np.ones_like(rows), most])
        return []
    if most == len(rows):
        return [node.take(int(node.gains.argmax()))]
    if node.has_outgrown_frame:
        yield 500 + 10 * (len(rows) + int(node.allowed.sum()))
        return _reframed(node, problem, steps)
    if weighing is not None:
        return (yield from _branches(node, weighing, problem, steps))
    for latest in _weighings(node, problem):
        yield latest.cost
    return (yield from _branches(node, latest, problem, steps))


def _branches(
    node: _Node, weighing: _Weighing, problem: Problem, steps: list[Step]
) -> Generator[float, None, list[_Node]]:
    columns = node.frame.columns
    slack = (node.needed - 1) * CAPACITY - weighing.total
    if slack < 0:
        steps.append(weighing.step)
        return []
    usage = weighing.usage * node.allowed
    if np.count_nonzero(usage > 1e-6) < 3 * node.needed:
        _round(node, usage, problem)
    if node.symmetric:  # before the weights rule out any centre, which would break the symmetry
        column, live = int(node.gains.argmax()), node.allowed.nonzero()[0]
        found, orbit, cost = symmetries_moving(node.frame.incidence[node.bare][:, live], int(live.searchsorted(column)))
        yield cost
        if found:
            steps.append(["branch", int(columns[column]), [columns[live[images]].tolist() for images in found]])
            return [node.take(column), node.without(live[orbit])]
    too_light = node.allowed & (CAPACITY - weighing.loads > min(slack, CAPACITY))
    node = replace(node, allowed=node.allowed & ~too_light, symmetric=False)
    if too_light.any():
        steps.append(weighing.step)
        if node.forced_row is not None or node.has_outgrown_frame:
            return [node]
    # A large ball that is about half used moves the bound most, whichever way it is decided.
    column = int(((np.clip(np.minimum(usage, 1 - usage), 0, 1) + 1e-9) * node.gains**2).argmax())
    steps.append(["branch", int(columns[column]), []])
    return [node.take(column), node.without(column)]


def _reframed(node: _Node, problem: Problem, steps: list[Step]) -> list[_Node]:
    """Reduce what is left at the node, and give it a smaller linear program."""
    frame, needed = node.frame, node.needed
    points, centres = from_members(frame.rows[node.bare].tolist()), from_members(frame.columns[node.allowed].tolist())
    reduced = reduce(problem.balls, points, centres, problem.deadline)
    for step in reduced.steps:
        steps.append(step)
        if step[0] == "force" and (needed := needed - len(step[1])) <= 0:
            return []
    chosen = node.chosen() + reduced.forced
    if not reduced.points:
        problem.offer(chosen)
        return []
    smaller = Problem(problem.near, problem.balls, reduced.points, reduced.centres, problem.deadline)
    return [_Frame(smaller, chosen).root(needed)]


def _weighings(node: _Node, problem: Problem) -> Iterator[_Weighing]:
    """The relaxation's suggestions for a node, with what each proves worked out in integers."""
    frame = node.frame
    cutoff = np.count_nonzero(node.taken) + node.needed - 1 + 2e-3
    for usage, weights, cost in frame.relaxation.solve(node.taken, node.allowed, cutoff, problem.deadline):
        rows = (weights * node.bare).nonzero()[0]
        loads = np.einsum("i,ij->j", weights[rows], frame.incidence[rows]) * node.allowed
        total = int(weights[rows].sum() - np.maximum(loads - CAPACITY, 0).sum())
        yield _Weighing(["weigh", frame.rows[rows], weights[rows], CAPACITY], total, loads, usage, cost)


def _round(node: _Node, usage: Array, problem: Problem) -> None:
    """Offer the cover that takes the columns in the order of their use by the relaxation."""
    used = np.argsort(-usage, kind="stable")[: np.count_nonzero(usage > 1e-6)]
    preferred = node.chosen() + node.frame.columns[used].tolist()
    problem.offer(greedy_cover(problem.balls, problem.points, problem.centres, preferred))
