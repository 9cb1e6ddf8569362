"""Take a statement apart by its logic, then try the facts at hand and each tactic that the budget allows."""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from proofs_check.deadline import Deadline, OutOfTime
from proofs_check.kernel import signs
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.statements import negation
from proofs_check.kernel.terms import Bind, Claim, Compare, Op, Term, children
from proofs_check.prover.attempts import attempt_without_solver
from proofs_check.prover.structured import instances
from proofs_check.prover.structured.arithmetic import by_linear, by_scalar, find_signs, relevant
from proofs_check.prover.structured.proofs import GLANCE, QUICK, Proof
from proofs_check.prover.structured.shapes import is_about_existence, is_link, outer_parts, power_condition
from proofs_check.prover.structured.tactics import EXISTENCE, FACTS, TACTICS, quantifiers
from proofs_check.prover.structured.tactics.analysis.evaluating import establish, evaluate
from proofs_check.prover.structured.tactics.cancelling import by_shared_function
from proofs_check.prover.structured.tactics.tactic import Tactic
from proofs_check.refute.models.screening import Screen

ABSURD = st.compare(st.ZERO, "<", st.ZERO)
_MOST_DUTIES = 40  # of one term
_SLIVER = 0.03  # seconds, in which a scalar search does little but start


@dataclass
class _ScalarSearch:
    """How many seconds a scalar claim has had, which is infinite if more would not help, and its proof."""

    spent: float = 0
    certificate: dict[str, Any] | None = None


@lru_cache(maxsize=1 << 10)
def _scalar_search(claim: Claim) -> _ScalarSearch:
    """One for all the claims of a process, since tangents and side conditions come up again and again."""
    return _ScalarSearch()


@dataclass(frozen=True)
class _Turn(Deadline):
    """It also ends at a moment of processor time, so that a busy machine does not cut it short."""

    outer: Deadline = field(default_factory=Deadline)
    worked: float = math.inf

    def check(self) -> float:
        seconds = self.outer.check()
        if time.process_time() > self.worked:
            raise OutOfTime(deadline=self)
        return seconds


@dataclass
class Search:
    """`patience` is the time for one scalar claim, and `turn` that for one tactic that spends budget.

    `cut_short` says that more budget or time might have helped. `fails_on_model` says that the conclusion seems
    false, so that each attempt takes only one round.
    """

    deadline: Deadline = field(default_factory=Deadline)
    patience: float = 0
    turn: float = math.inf
    is_first_round: bool = False
    cut_short: bool = False
    fails_on_model: bool = False
    setbacks: int = 0  # goals and tactics that have failed
    busy: set[object] = field(default_factory=set)
    screen: Screen | None = None
    screened: dict[object, bool | None] = field(default_factory=dict)
    tried: dict[str, None] = field(default_factory=dict)

    def is_thorough(self) -> bool:
        """Whether the first round is over, so that long shots are worth their time."""
        self.cut_short |= self.is_first_round
        return not self.is_first_round

    def scalar_certificate(self, claim: Claim) -> dict[str, Any] | None:
        known = _scalar_search(claim)
        if known.certificate is None and known.spent < self.patience:
            # Patience is processor time, so that a busy machine finds the same proofs. Each attempt resumes the last.
            enough, is_over = time.process_time() + self.patience, False
            while not is_over and (left := enough - time.process_time()) > _SLIVER:
                limit = Deadline.after(min(left, self.deadline.check()))
                known.certificate = attempt_without_solver(claim, limit).certificate
                is_over = known.certificate is not None or limit.left() > 0
            known.spent = math.inf if is_over else self.patience
        self.cut_short |= known.certificate is None and known.spent < math.inf
        return known.certificate

    def exists(self, proof: Proof, term: Term) -> bool:
        if proof.budget >= QUICK and not proof.has_value(term):
            establish(proof, term)
        seen: set[str] = set()
        while (duty := proof.duty(term)) is not None:
            if duty is st.FALSE or (shape := proof.forms.shape(duty)) in seen or len(seen) > _MOST_DUTIES:
                return False
            seen.add(shape)
            if not (self._create(proof, duty) if is_about_existence(duty) else proof.prove(duty)):
                return False
        return True

    def _create(self, proof: Proof, goal: Compare) -> bool:
        """The term's parts have values, but the kernel cannot see that the term has."""
        if proof.budget < QUICK or not proof.first_time("tried", proof.forms.shape(goal), "exists"):
            return False

        def by(method: Any) -> bool:
            return proof.have(goal, lambda inner, _: method(inner, goal.sides[0]), cost=int(proof.budget > QUICK))

        return (evaluate(proof, goal.sides[0]) and proof.knows(goal)) or any(map(by, EXISTENCE))

    def prove(self, proof: Proof, goal: Term) -> bool:
        self.deadline.check()
        if proof.knows(goal):
            return True
        key = ("tried", proof.forms.shape(goal), proof.budget, len(proof.context.table))
        if key in proof.done:
            return False
        if self._by_logic(proof, goal) and self.exists(proof, goal) and proof.knows(goal):
            return True
        proof.done.add(key)
        return False

    def _by_logic(self, proof: Proof, goal: Term) -> bool:
        match goal:
            case Compare(_, (_, _, *_)):
                return all(map(proof.prove, goal.links()))
            case Op("and", parts) | Op("not", (Op("not", parts),)):
                return all(map(proof.prove, parts))
            case Op("not", (Op("or", parts),)):
                return all(proof.prove(negation(part)) for part in parts)
            case Op("not", (Compare(sides, (relation,)),)):
                return proof.prove(Compare(sides, (signs.SYMBOL[signs.ANY ^ signs.RELATION[relation]],)))
            case Op("not", (Bind("all" | "any" as kind, variable, domain, body, condition),)):
                return proof.prove(Bind("any" if kind == "all" else "all", variable, domain, negation(body), condition))
            case Op("in", (x, domain)) if st.member(x, domain) != goal:
                return proof.prove(st.member(x, domain))
            case Op("subset", _) | Op("in", (_, Bind())):
                meaning = instances.definition(proof, goal)
                return meaning is not None and proof.prove(meaning) and instances.transfer(proof, meaning, goal)
            case Op("or", _) if _has_power(proof, goal):
                return True
            case Op("or", (first, *_)):
                return (is_link(first) and proof.prove(first, GLANCE)) or proof.inside(goal)
            case Bind("any"):
                return self.exists(proof, goal) and proof.have(goal, quantifiers.by_example)
            case Bind("all"):
                return proof.inside(goal) or (proof.budget >= QUICK and self._by_tactics(proof, goal))
        if st.unwrap(goal) is not None and (found := proof.inside(goal)) | (goal is not proof.forms.claim.conclusion):
            return found
        if proof.budget < QUICK:
            return self.exists(proof, goal) and by_linear(proof, goal)
        if self.seems_false(proof, goal) or not self.exists(proof, goal):
            return False
        methods = (by_shared_function, self.close, self._by_tactics)
        found = proof.have(goal, lambda inner, _: any(method(inner, goal) for method in methods))
        self.setbacks += not found
        return found

    def seems_false(self, proof: Proof, goal: Term) -> bool | None:
        """None if that is not known. Goals are screened only after a setback, so a routine proof needs no model."""
        forms = proof.forms
        if not self.setbacks or is_about_existence(goal) or not forms.is_supported(goal):
            return None
        key = (forms.shape(goal), *(forms.shape(p.domain or p.condition or st.TRUE) + p.variable for p in proof.path))
        if key not in self.screened:
            self.screen = self.screen or Screen(forms.claim, self.deadline)
            self.screened[key] = self.screen.fails(proof.path, goal)
        if goal is forms.claim.conclusion and self.screened[key]:
            self.fails_on_model = True
            return False
        return self.screened[key]

    def _by_tactics(self, proof: Proof, goal: Term) -> bool:
        """No tactic is tried on a goal that an enclosing tactic is working on with the same facts."""
        key = ("tried", "open", proof.forms.form(goal))
        if not proof.first_time(*key):
            return False
        numeric = is_link(goal) and goal.relations != ("!=",) and proof.forms.sort(goal.sides[0]) == "number"
        try:
            for tactic in TACTICS:
                too_dear = tactic.cost > proof.budget
                if (numeric or tactic.any_goal) and not (too_dear and self.cut_short) and tactic.fits(proof, goal):
                    if too_dear:
                        self.cut_short = True
                        continue
                    self.tried[tactic.name] = None
                    self.setbacks += bool(tactic.cost and proof.path)  # A guess inside a binder is worth a screen.
                    if self.seems_false(proof, goal):
                        break
                    if self._by_tactic(proof, goal, tactic):
                        return True
                    self.setbacks += 1
        finally:
            proof.done.discard(key)
        return False

    def _by_tactic(self, proof: Proof, goal: Term, tactic: Tactic) -> bool:
        is_free = tactic.descends and (not self.setbacks or self.seems_false(proof, goal) is False)
        if tactic.is_decisive or not tactic.cost:
            return proof.have(goal, tactic.run)
        before = self.deadline
        self.deadline = own = _Turn(before.end, before, time.process_time() + self.turn * (1 + is_free))
        try:
            return proof.have(goal, tactic.run, 0 if is_free else tactic.cost)
        except OutOfTime as late:
            if late.deadline is not own:
                raise
            self.cut_short = True
            return False
        finally:
            self.deadline = before

    def close(self, proof: Proof, goal: Term) -> bool:
        if by_linear(proof, goal):
            return True
        before = len(proof.records)
        self.gather(proof, goal)
        find_signs(proof, goal)
        if len(proof.records) > before and by_linear(proof, goal):
            return True
        if proof.first_time("tried", "consistent") and by_linear(proof, ABSURD):
            return True
        return not self.seems_false(proof, goal) and by_scalar(proof, goal)

    def gather(self, proof: Proof, goal: Term) -> None:
        """Add the instances of quantified facts, and the facts about single parts, that bear on the goal."""
        targets: Sequence[Term] = [goal]
        for last in (False, True):
            self._describe(proof, targets)
            new = instances.instantiate(proof, targets)
            targets = new if last else [goal, *new, *relevant(proof, goal)]
        self._describe(proof, targets)

    def _describe(self, proof: Proof, targets: Sequence[Term]) -> None:
        with proof.limited(QUICK):
            for part in (part for target in targets for part in outer_parts(target) if children(part)):
                if proof.first_time("described", proof.forms.shape(part)):
                    for generator in FACTS:
                        generator(proof, part)


def _has_power(proof: Proof, goal: Term) -> bool:
    """The kernel's condition for a power to have a value, in the usual case that its base is not negative."""
    if (parts := power_condition(goal)) is None:
        return False
    weak = [st.compare(part, ">=", st.ZERO) for part in parts]
    if proof.prove(st.compare(parts[0], ">", st.ZERO), GLANCE):
        return True
    if all(proof.prove(each, QUICK) for each in weak) and proof.scalar(goal, weak):
        return True
    return proof.prove(st.compare(parts[0], ">", st.ZERO), QUICK)
