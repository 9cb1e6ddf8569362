"""The status of one link: read it with its facts, try to prove it, and failing that look for evidence of a slip."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cache

from exactwidth.review.arguing.effort import Effort
from exactwidth.review.arguing.forms import is_asymptotic
from exactwidth.review.arguing.grounds import Ground
from exactwidth.review.arguing.instances import gather
from exactwidth.review.arguing.matching import atoms
from exactwidth.review.arguing.naming import ORDER, with_order_named
from exactwidth.review.arguing.proving import Proof, Reasoner
from exactwidth.review.arguing.reading import Problem, read_task, readings
from exactwidth.review.results import Outcome, Repair
from exactwidth.review.sampling.fitting import ENOUGH
from exactwidth.review.suspicion.edits import Edit
from exactwidth.review.suspicion.evidence import evidence
from exactwidth.review.suspicion.excuses import has_drifting_constant
from exactwidth.review.suspicion.missing import missing_fact
from exactwidth.review.suspicion.repairs import Surroundings
from exactwidth.review.suspicion.source_edits import regrouped, source_edit
from exactwidth.review.suspicion.witnesses import exact_witness
from exactwidth.review.tasks import Task
from proofs_check.api.verdicts import worker
from proofs_check.deadline import OutOfTime
from proofs_check.errors import InputError
from proofs_check.kernel.terms import Compare, Term

_SUSPECTED_READINGS = 2


def judge(task: Task) -> Outcome:
    """It runs in this process, and may overrun the time limit."""
    undecided = Outcome("premise" if task.announced else "open")
    try:
        return _judged(task, undecided)
    except InputError as error:
        return Outcome("unread", reason=str(error))
    except OutOfTime:
        return replace(undecided, reason=worker.OUT_OF_TIME, cut_short=True)
    except MemoryError:
        raise
    except Exception as error:  # A fault in an untrusted search costs its link, and no more.
        return replace(undecided, reason=f"the search broke off with {type(error).__name__}")


def _judged(task: Task, undecided: Outcome) -> Outcome:
    effort = Effort(task.timeout, is_step=not task.announced)
    judges: list[_Judge] = []
    for problem in readings(task):
        if problem.has("foreign"):
            return replace(undecided, reading=problem.reading, reason="it is not about real numbers")
        judges.append(_Judge(task, problem, effort, replace(undecided, reading=problem.reading)))
        if proved := judges[-1].proved():
            return proved
    first = judges[0]
    if restated := [k for each in judges if (k := each.gathered.restated) is not None]:
        return replace(first.undecided, status="premise", uses=(restated[0],), reason="it repeats an earlier statement")
    if task.announced:
        return replace(first.undecided, reason="it is stated here, and not derived")
    if task.checked is not None:
        return replace(first.undecided, reason=f"a marker says that it was checked: {task.checked}")
    effort.renew()
    return next(filter(None, (each.suspect() for each in judges[:_SUSPECTED_READINGS])), None) or first.open()


class _Judge:
    """Works on one reading of the task."""

    def __init__(self, task: Task, problem: Problem, effort: Effort, undecided: Outcome) -> None:
        self.task, self.problem, self.effort, self.undecided = task, problem, effort, undecided
        self.gathered = gather(problem.goal, problem.facts, problem.sorts, problem.show)
        self.reasoner = cache(self._reasoner)

    def _reasoner(self, goal: Term) -> Reasoner:
        """An edit that brings in no unknown has the grounds of the link."""
        problem = self.problem
        alike = {atom for atom, _ in atoms(goal)} <= {atom for atom, _ in atoms(problem.goal)}
        gathered = self.gathered if alike else gather(goal, problem.facts, problem.sorts, problem.show)
        return Reasoner(goal, gathered.grounds, problem.sorts, self.effort)

    def proved(self) -> Outcome | None:
        proof = None if self.problem.is_misread else self.carrying_order() or self.reasoner(self.problem.goal).prove()
        if proof and self.is_one_way(proof):
            return replace(self.undecided, reason="it follows from the statement before it, but not conversely")
        return self.with_proof(replace(self.undecided, status="proved"), proof) if proof else None

    def carrying_order(self) -> Proof | None:
        """A proof in which an O(·) or o(·) is only carried from one side to the other."""
        if not (goal := with_order_named(self.problem.goal)):
            return None
        exact = [each for each in self.gathered.grounds if not (each.statement and is_asymptotic(each.statement))]
        reasoner = Reasoner(goal, exact, self.problem.sorts, self.effort, unsigned=[ORDER])
        return reasoner.prove() if reasoner.is_promising() else None

    def with_proof(self, outcome: Outcome, proof: Proof) -> Outcome:
        problem = self.problem
        uses = sorted({ground.source for ground in proof.grounds if ground.source is not None})
        assumes = [problem.condition(each) for each in proof.argument.side_conditions]
        assumes += [each for ground in proof.grounds for each in ground.assumes]
        assumes += [*problem.notes(uses).assumes, *proof.attempt.assumes]
        if self.task.arrow == "iff" and any(self.task.facts[used].cited for used in uses):
            assumes.append("only this direction of the equivalence is proved")
        certificate = proof.attempt.certificate if outcome.status == "proved" else None
        return replace(outcome, uses=tuple(uses), assumes=tuple(dict.fromkeys(assumes)), certificate=certificate)

    def suspect(self) -> Outcome | None:
        problem, reasoner = self.problem, self.reasoner(self.problem.goal)
        partial = reasoner.whole.grounds != reasoner.choice(reasoner.grounds)
        doubtful = self.task.explained or problem.has_unread_fact or partial
        around = Surroundings(problem.neighbours, doubtful, bool(self.task.arrow), self.task.oddity)
        # A guess at the notation is borne out by a repair that is proved under it.
        if not (found := evidence(reasoner, around, self.reasoner)) or (
            not (found.proof or around.oddity) and problem.notes(()).guesses
        ):
            return None
        is_generic = problem.has("generic") or has_drifting_constant(problem.goal, reasoner.whole)
        if (is_generic and found.edit and found.edit.kind in ("constant", "relation")) or self.holds_in_other_base():
            return None
        if self.task.indirect and (found.edit.kind == "relation" if found.proof and found.edit else not around.oddity):
            return None
        if (exact := exact_witness(problem, reasoner, found)) is None:
            return None
        witness, reason = exact[0], found.reason + exact[1]
        outcome = Outcome("suspect", problem.reading, witness=witness, reason=reason, suspicion=int(found.weight))
        if found.edit is None or found.proof is None:
            return outcome
        return self.with_proof(replace(outcome, repair=self.repair(found.edit)), found.proof)

    def holds_in_other_base(self) -> bool:
        for base in ("2", "10") if self.task.log_base is None and re.search(r"\\log(?![_a-z])", self.task.link) else ():
            problem = read_task(replace(self.task, log_base=base), self.problem.chosen)
            if _Judge(self.task, problem, self.effort, self.undecided).reasoner(problem.goal).is_promising():
                return True
        return False

    def is_one_way(self, proof: Proof) -> bool:
        """Whether the samples show that the statement before an "iff" does not follow from the link in turn."""
        task, problem, used = self.task, self.problem, {ground.source for ground in proof.grounds}
        if task.arrow != "iff" or task.before or task.after:
            return False
        for fact in problem.facts:
            if (
                fact.source is not None
                and fact.source in used
                and fact.cited
                and isinstance(fact.statement, Compare)
                and task.facts[fact.source].kind == "line"
            ):
                others = [each for each in self.gathered.grounds if each.source != fact.source]
                supposed = [each for each in proof.grounds if each.kind == "side condition"]
                converse = Reasoner(fact.statement, (), problem.sorts, self.effort)
                tally = converse.trial((Ground(problem.goal, "line"), *others, *supposed)).tally
                return tally.faithful and tally.failing >= ENOUGH
        return False

    def repair(self, edit: Edit) -> Repair:
        def is_mended(latex: str) -> bool:
            link: Term | None = self.problem.reread(latex)
            return link is not None and regrouped(link) == regrouped(edit.link)

        show = self.problem.show
        parts = show(edit.parts[0]), show(edit.parts[1])
        return source_edit(self.task.typed, show(self.problem.goal), show(edit.link), parts, is_mended)

    def open(self) -> Outcome:
        reasoner = self.reasoner(self.problem.goal)
        if not reasoner.whole.tally.fails:
            return replace(self.undecided, reason="no proof and no counterexample was found")
        fact = missing_fact(reasoner)
        marker = None if fact is None else f"% exactwidth: given {self.problem.show(fact)}"
        return replace(self.undecided, reason="it does not follow from the facts that were found", marker=marker)
