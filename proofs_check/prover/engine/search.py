"""Best-first AND/OR search over shared goals. A goal's tactics run one at a time, when it looks cheapest."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from proofs_check.deadline import Deadline
from proofs_check.kernel.polynomials import Rejected
from proofs_check.prover.context.shapes import is_algebraic, size
from proofs_check.prover.engine.goals import Goal, Step, Tactic

_STEP_COST = 1.0
_EFFORT_COST = 0.12  # what each visit adds to a goal's cost
_PATIENCE = 5000  # units of work between appeals to the solver
_SOLVER_SECONDS = 1.0
_MAX_DEPTH = 60
_MAX_SIZE = 3000


@dataclass(eq=False)
class _Node:
    goal: Goal
    tactics: Sequence[tuple[Tactic, float]]
    base: float
    cost: float
    tried: int = 0
    visits: int = 0
    steps: dict[Step, list[_Node]] = field(default_factory=dict)
    parents: list[_Node] = field(default_factory=list)
    proposals: Iterator[Step] | None = None
    proof: Step | None = None


@dataclass
class Engine:
    """`tactics_for` pairs each tactic with a factor on the goal's cost, which says how long to put it off."""

    tactics_for: Callable[[Goal], Sequence[tuple[Tactic, float]]]
    last_resort: Callable[[Goal, float], Iterator[Step]]
    deadline: Deadline = field(default_factory=Deadline)
    patience: int = _PATIENCE
    asked: set[Goal] = field(default_factory=set)
    nodes: dict[Goal, _Node] = field(default_factory=dict)
    tried: dict[str, None] = field(default_factory=dict)

    def solve(self, goal: Goal, visits: float = math.inf) -> bool:
        root = self._node(goal)
        limit = root.visits + visits
        while not root.proof and root.cost < math.inf and root.visits < limit:
            self._advance(root, set())
            work = goal.region.world.work
            if not root.proof and limit == math.inf and (work > self.patience or root.cost == math.inf):
                self.patience = work + _PATIENCE
                self._ask_solver(root)
        return root.proof is not None

    def _ask_solver(self, root: _Node) -> None:
        """Hand over the goals that have had the most visits."""
        stalled = [
            n for n in self.nodes.values() if not n.proof and n.goal not in self.asked and is_algebraic(n.goal.p)
        ]
        for node in sorted(stalled, key=lambda n: -n.visits)[:3]:
            if node.visits > root.visits // 10 and not root.proof:
                self.deadline.check()
                self.asked.add(node.goal)
                for step in self.last_resort(node.goal, min(_SOLVER_SECONDS, self.deadline.left() / 3)):
                    self._attach(node, step)

    def proof_of(self, goal: Goal) -> Step:
        step = self.nodes[goal].proof
        if step is None:
            raise LookupError("the goal has no proof")
        return step

    def discard(self, step: Step) -> None:
        """Forget a step that the kernel did not accept, and every proof that rests on it."""
        pending = [node for node in self.nodes.values() if step in node.steps]
        for node in pending:
            del node.steps[step]
        stale = []
        while pending:
            node = pending.pop()
            if node.proof and (node.proof is step or any(not child.proof for child in node.steps[node.proof])):
                node.proof, node.cost = None, node.base
                pending += node.parents
                stale.append(node)
        for node in stale:
            self._settle(node)

    def _node(self, goal: Goal) -> _Node:
        if goal not in self.nodes:
            share = 0.25 if goal.region.samples.count else 0.7
            weight = size(goal.p) + share * sum(map(size, goal.region.terms))
            base = weight**0.8 * (
                0.5 + len(goal.p.variables) + 1.5 * share * len(goal.region.variables - goal.p.variables)
            )
            self.nodes[goal] = _Node(
                goal, self.tactics_for(goal), base, math.inf if goal.is_false or weight > _MAX_SIZE else base
            )
        return self.nodes[goal]

    def _options(self, node: _Node, path: set[_Node]) -> tuple[float, list[_Node]]:
        """The least cost, and the open subgoals of the step that has it; none if another tactic should run."""
        best = node.base * node.tactics[node.tried][1] if node.tried < len(node.tactics) else math.inf
        chosen: list[_Node] = []
        for step, children in node.steps.items():
            unsolved = [child for child in children if not child.proof]
            costs = [child.cost for child in unsolved]
            cost = _STEP_COST + step.penalty * node.base + 0.75 * max(costs, default=0) + 0.25 * sum(costs)
            if cost < best and path.isdisjoint(unsolved):
                best, chosen = cost, unsolved
        return best, chosen

    def _advance(self, node: _Node, path: set[_Node]) -> None:
        self.deadline.check()
        path.add(node)
        node.visits += 1
        cost, children = self._options(node, path)
        if len(path) > _MAX_DEPTH:
            node.cost = math.inf
        else:
            if children:
                self._advance(max(children, key=lambda child: child.cost), path)
            elif cost < math.inf:
                self._expand(node)
            node.cost = self._options(node, path)[0] + _EFFORT_COST * node.visits
        path.remove(node)

    def _expand(self, node: _Node) -> None:
        """Run tactics up to the first step worth keeping, or the first tactic that is to be put off."""
        delay, count = node.tactics[node.tried][1], len(node.steps)
        while node.tried < len(node.tactics) and node.tactics[node.tried][1] == delay and len(node.steps) == count:
            self.deadline.check()
            node.proposals = node.proposals or node.tactics[node.tried][0](node.goal)
            try:
                if step := next(node.proposals, None):
                    self._attach(node, step)
            except Rejected:  # A term grew too large, or had no value.
                continue
            except (ArithmeticError, LookupError, ValueError):  # A fault in one tactic should cost only its own steps.
                if node.goal.region.world.strict:
                    raise
                continue
            if not step:
                node.tried, node.proposals = node.tried + 1, None
            elif step.forced and (step in node.steps or any(task.is_false for task in step.tasks)):
                node.tried = len(node.tactics)

    def _attach(self, node: _Node, step: Step) -> None:
        if any(task.is_false or task.goal == node.goal for task in reversed(step.tasks)):
            return
        goals = dict.fromkeys(task.goal for task in step.tasks if task.goal)
        children = [self._node(goal) for goal in goals]
        if children and any(children == others for others in node.steps.values()):
            return
        self.tried[step.method] = None
        node.steps[step] = children
        for child in children:
            if step.forced or step.penalty < 0 or child.goal.p == node.goal.p:  # These never make a goal harder.
                child.base = min(child.base, node.base * (1 if step.forced or step.penalty < 0 else 1.05))
                child.cost = min(child.cost, child.base) if not child.visits and child.cost < math.inf else child.cost
            child.parents.append(node)
        self._settle(node)

    def _settle(self, node: _Node) -> None:
        if not node.proof:
            node.proof = next((s for s, children in node.steps.items() if all(c.proof for c in children)), None)
            if node.proof:
                for parent in node.parents:
                    self._settle(parent)
