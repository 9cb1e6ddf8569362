"""Induction on the length of a range, or on the index of a sequence.

For example, prod(1 - p[i] for i in 1..k) >= 1 - sum(p[i] for i in 1..k) for p[i] in [0, 1].
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from proofs_check.kernel.atoms import UNKNOWN
from proofs_check.kernel.polynomials import Atom
from proofs_check.prover.context.shapes import atoms_of_kind
from proofs_check.prover.engine.goals import Goal, Step, Tactic
from proofs_check.prover.tactics.integers.induction import induct
from proofs_check.prover.tactics.ranges.estimates import folds_in, is_universal


def _counters(atoms: list[Atom], place: slice) -> list[Atom]:
    return sorted({x for a in atoms for arg in a.args[place] for x in arg.variables if x.kind == "integer"})


def _inductions(goal: Goal, n: Atom, penalty: float, starts: int = 1) -> Iterator[Step]:
    for step in islice(induct(goal, n, keep_hypothesis=True), starts):
        supposed, _ = step.tasks[-1].hypotheses[-1]
        if shorter := frozenset(folds_in(supposed)) - set(folds_in(*goal.terms)):
            goal.region.world.cache.setdefault("supposed", set()).add(shorter)
        yield replace(step, penalty=penalty)


def _is_inductive_step(goal: Goal) -> bool:
    """Whether a hypothesis compares the folds that some induction has supposed."""
    supposed = goal.region.world.cache.get("supposed", ())
    return any(len(h) > 1 and folds <= set(folds_in(h)) for folds in supposed for h in goal.region.terms)


def outside_inductions(tactic: Tactic) -> Tactic:
    """For a method that has no use for the induction hypothesis, and so would have worked without the induction."""
    return lambda goal: iter(()) if _is_inductive_step(goal) else tactic(goal)


def over_ranges(goal: Goal) -> Iterator[Step]:
    """On a length that no body holds."""
    folds = folds_in(goal.p)
    for n in _counters(folds, slice(1, 2)) if not _is_inductive_step(goal) else ():
        if n not in _counters(folds, slice(2, None)):
            yield from _inductions(goal, n, -0.3)


def before_cases(goal: Goal) -> Iterator[Step]:
    """The sign of a difference of products at one length says nothing of the sign at the length before."""
    if any(atoms_of_kind(a.args, "prod") for a in atoms_of_kind([goal.p], "max")):
        yield from over_ranges(goal)


def over_indices(goal: Goal) -> Iterator[Step]:
    """On an index of a sequence about which there is an `all`, such as a recurrence."""
    supposed = _counters(atoms_of_kind([h for h in goal.region.terms if len(h) > 1], *UNKNOWN), slice(None))
    for n in _counters(atoms_of_kind([goal.p], *UNKNOWN), slice(None)) if not folds_in(goal.p) else ():
        if n not in supposed and any(map(is_universal, goal.region.terms)):
            yield from _inductions(goal, n, -0.1, 2)
