"""The status of one link: read it with its facts, try to prove it, and failing that look for evidence of a slip."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cache

from exactwidth.review.arguing.effort import Effort
from exactwidth.review.arguing.grounds import Ground, Property
from exactwidth.review.arguing.instances import gather
from exactwidth.review.arguing.matching import Atom, atoms, names
from exactwidth.review.arguing.proving import Choice, Proof, Reasoner, Trial
from exactwidth.review.arguing.reading import Problem, read_task, readings
from exactwidth.review.arguing.unfolding import Rewriting
from exactwidth.review.results import Outcome, Repair
from exactwidth.review.sampling.fitting import ENOUGH
from exactwidth.review.suspicion.edits import Edit
from exactwidth.review.suspicion.evidence import Evidence, Surroundings, evidence
from exactwidth.review.suspicion.missing import missing_fact
from exactwidth.review.suspicion.source_edits import regrouped, source_edit
from exactwidth.review.tasks import Task
from proofs_check.api.searches import find_witness
from proofs_check.api.terms import assuming, compare
from proofs_check.api.verdicts import worker
from proofs_check.deadline import OutOfTime
from proofs_check.errors import InputError
from proofs_check.kernel.terms import Call, Compare, Op, Term

#: The weight of a search for a witness that meets all the facts at once. It is found at once or not at all.
_GLANCE = 0.15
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
    effort = Effort(task.timeout)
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


def _related(reasoner: Reasoner, found: Evidence, is_odd: bool) -> Choice:
    """The facts that the repair needs, or else the link's own definitions, with the ranges of their names."""
    if found.proof is None:
        return reasoner.choice(() if is_odd else reasoner.direct)
    needed = {each.source for each in found.proof.grounds}
    chosen = reasoner.choice([each for each in reasoner.grounds if each.source in needed])
    return tuple(each for each in chosen if each.source in needed or not _is_law(each))


def _is_law(ground: Ground) -> bool:
    """Whether it names a distribution or a metric, which the refuter's small models often cannot meet."""
    content = ground.content
    return (
        content.kind == "metric"
        if isinstance(content, Property)
        else isinstance(content, Op) and content.name == "distributed"
    )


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
        proof = None if self.problem.is_misread else self.reasoner(self.problem.goal).prove()
        if proof and self.is_one_way(proof):
            return replace(self.undecided, reason="it follows from the statement before it, but not conversely")
        return self.with_proof(replace(self.undecided, status="proved"), proof) if proof else None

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
        if (
            problem.has("generic") and found.edit and found.edit.kind in ("constant", "relation")
        ) or self.holds_in_other_base():
            return None
        if self.task.indirect and (found.edit.kind == "relation" if found.edit else not around.oddity):
            return None
        witness, reason = None if partial else self.witness(reasoner.whole, _GLANCE), found.reason
        if witness is None:  # It fails in samples that meet all the facts, but an exact point meets fewer more easily.
            fewer = reasoner.trial(_related(reasoner, found, bool(around.oddity)))
            if (witness := self.witness(fewer, 1)) is None:
                return None
            if fewer.argument != reasoner.whole.argument:
                reason += "; the witness meets the related facts, and the others were only sampled"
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

    def witness(self, trial: Trial, weight: float) -> dict[str, str] | None:
        # An equation that replaced more than a name is still a fact about what is inside it.
        rules = [each.content for each in trial.grounds if isinstance(each.content, Rewriting)]
        equations = [rule.equation for rule in rules if not isinstance(rule.old, Atom)]
        claim = trial.argument.claim
        said = [each.content for each in self.gathered.grounds if each not in trial.grounds]
        metrics = {name for each in said if isinstance(each, Property) and each.kind == "metric" for name in each.names}
        pairs = [
            atom.args
            for atom, binders in atoms(claim.conclusion)
            if isinstance(atom, Call) and atom.name in metrics and len(atom.args) == 2 and not binders
        ]
        # Where a metric is left out, its points are at least kept apart, so that a distance may be positive.
        apart = [compare(x, "!=", y) for x, y in pairs if x != y and not names(x, y) & {*claim.sets, *claim.vectors}]
        found = self.effort.search(find_witness, assuming(claim, *equations, *apart), weight)
        return self.problem.witness(found) if found and found.verdict == "refuted" else None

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
