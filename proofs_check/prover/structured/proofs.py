"""A proof under construction: a kernel context, and the steps that led to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, TypeAlias

from proofs_check.deadline import Deadline
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.contexts import Context, Missing
from proofs_check.kernel.logic.forms import Forms
from proofs_check.kernel.logic.laws import LAWS
from proofs_check.kernel.logic.steps import Abstraction, Apply, Choose, Linear, Scalar, Step, Within, descend, establish
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Bind, Claim, Term, Var
from proofs_check.prover.structured.sampling import essential

#: With this budget a goal gets instances of hypotheses, linear arithmetic and the scalar prover, and free tactics.
QUICK = 0
#: With this one it gets linear arithmetic on the facts that are already there.
GLANCE = -1
#: With this one a sum or a mean can be shown to be positive.
SIGN_BUDGET = 1
#: It works on a subproof and its goal, and fails by returning False or by leaving the goal unproved.
Method: TypeAlias = Callable[["Proof", Any], object]
_FEW_PREMISES = 3  # So many are all tried at once, if those that the samples chose were not enough.
_MOST_PREMISES = 12  # The scalar prover slows down sharply with many hypotheses.


class Prover(Protocol):
    deadline: Deadline
    busy: set[object]  # what is being worked on, at any depth

    def prove(self, proof: Proof, goal: Term) -> bool: ...
    def exists(self, proof: Proof, term: Term) -> bool: ...
    def close(self, proof: Proof, goal: Term) -> bool: ...
    def gather(self, proof: Proof, goal: Term) -> None: ...
    def seems_false(self, proof: Proof, goal: Term) -> bool | None: ...
    def is_thorough(self) -> bool: ...
    def scalar_certificate(self, claim: Claim) -> dict[str, Any] | None: ...


@dataclass(eq=False)
class Record:
    """A step, the origins of what it consulted, and the records of its subproof. It is itself an origin."""

    step: Step
    needs: set[object] = field(default_factory=set)
    inner: Sequence[Record] = ()


def steps_of(records: Sequence[Record], needed: set[object] | None) -> tuple[Step, ...]:
    """Only those that are needed, if that is given. It grows by what they need in turn."""
    kept = []
    for record in reversed(records):
        if needed is None or record in needed:
            if needed is not None:
                needed |= record.needs
            step = record.step
            kept.append(replace(step, steps=steps_of(record.inner, needed)) if isinstance(step, Within) else step)
    return tuple(reversed(kept))


@dataclass
class Proof:
    """Each method that proves something returns whether it did, and then the statement is a fact here.

    `budget` is what tactics may still cost along one branch. `done` remembers what has been tried on these facts.
    `variables` are those that the proof has introduced, and `path` has each of them and each supposition, in order.
    """

    context: Context
    prover: Prover
    budget: int
    records: list[Record] = field(default_factory=list)
    done: set[object] = field(default_factory=set)
    variables: tuple[Var, ...] = ()
    choices: tuple[tuple[str, Record], ...] = ()
    path: tuple[st.Place, ...] = ()
    note: tuple[str, tuple[Term, ...]] = ("", ())
    duties: dict[int, tuple[Term, int, Term]] = field(default_factory=dict)  # each stands until the next step

    @property
    def forms(self) -> Forms:
        return self.context.forms

    @property
    def facts(self) -> list[Term]:
        """Oldest first. Conjunctions and chains are there link by link as well."""
        return [term for (status, _), (term, _) in self.context.marks.items() if status == "true"]

    def first_time(self, *key: object) -> bool:
        """Whether this key is new, here and in the enclosing proofs."""
        if key in self.done:
            return False
        self.done.add(key)
        return True

    def say(self, note: str, *subjects: Term) -> None:
        """Name this subproof's method for the explanation, with {} for each subject: `by the tangent at {}`."""
        self.note = (note, subjects)

    def cite(self, fact: Term) -> None:
        """The method just named is a known result that gives this fact, so an explanation may leave out its proof."""
        self.note = (self.note[0], (*self.note[1][: self.note[0].count("{}")], fact))

    # Asking

    def knows(self, statement: Term) -> bool:
        return self._missing(self.context.demand, statement) is None

    def has_value(self, term: Term) -> bool:
        """Without any search."""
        return self.duty(term) is None

    def duty(self, term: Term) -> Term | None:
        """The next statement to prove if the term is to have a value."""
        if (known := self.duties.get(id(term))) and known[1] == len(self.records):
            return known[2]
        if (duty := self._missing(self.context.demand_defined, term)) is not None:
            self.duties[id(term)] = term, len(self.records), duty
        return duty

    def _missing(self, demand: Callable[[Term], None], term: Term) -> Term | None:
        try:
            self.context.admit(term)
            demand(term)
        except Missing as duty:
            return duty.statement
        except Rejected:
            return st.FALSE
        finally:
            self.context.trail.clear()
        return None

    # Searching

    @contextmanager
    def limited(self, budget: int | None) -> Iterator[None]:
        before, self.budget = self.budget, self.budget if budget is None else min(budget, self.budget)
        try:
            yield
        finally:
            self.budget = before

    def prove(self, goal: Term, budget: int | None = None) -> bool:
        """Any statement, by the whole search."""
        with self.limited(budget):
            return self.prover.prove(self, goal)

    def exists(self, term: Term) -> bool:
        """Show that a term has a value."""
        return self.prover.exists(self, term)

    def close(self, goal: Term) -> bool:
        """By linear arithmetic or the scalar prover, from the facts and their instances."""
        return self.exists(goal) and self.prover.close(self, goal)

    # Steps

    def apply(self, law: str, *args: Term, budget: int | None = None) -> Term | None:
        """Prove the law's premises, and return its conclusion. None if the arguments do not fit or a premise fails."""
        self.prover.deadline.check()
        try:
            for argument in args:
                self.context.admit(argument)
            instance = LAWS[law].instance(self.context, args)
        except Rejected:
            return None
        with self.limited(budget):
            if not all(map(self.prove, instance.premises)):
                return None
            duties = set()
            while True:
                try:
                    return self._take(Apply(law, args), *args)
                except Missing as duty:
                    shape = self.forms.shape(duty.statement)
                    if shape in duties or not self.prove(duty.statement):
                        return None
                    duties.add(shape)
                except Rejected:
                    return None

    def linear(self, goal: Term, rows: Sequence[tuple[Term, Sequence[Term]]]) -> bool:
        """The kernel's linear step, with rows (multiplier, [fact, ...]) that the caller has found."""
        step = Linear(goal, tuple((multiplier, tuple(facts)) for multiplier, facts in rows))
        try:
            self._take(step, goal, *(term for multiplier, facts in rows for term in (multiplier, *facts)))
        except Rejected:
            return False
        return True

    def scalar(self, goal: Term, premises: Sequence[Term], deep: bool = False) -> bool:
        """By the scalar prover, from some of these facts. With `deep` it sees unknown functions and scalar sums."""
        try:
            if (numbers := essential(Abstraction(self.context, deep).claim(goal, premises))) is None:
                return False
        except Rejected:
            return False
        for chosen in dict.fromkeys((tuple(premises[k] for k in numbers), tuple(premises[:_MOST_PREMISES]))):
            self.context.trail.clear()
            claim = Abstraction(self.context, deep).claim(goal, chosen)
            if (certificate := self.prover.scalar_certificate(claim)) is not None:
                self._keep(Record(Scalar(goal, chosen, deep, certificate)), goal, goal, *chosen)
                return True
            if len(premises) > _FEW_PREMISES and not self.prover.is_thorough():
                break
        return False

    def choose(self, statement: Bind) -> Var | None:
        """Name an example of an `any` that is a fact."""
        name = self.context.fresh(statement.variable, statement.domain)
        try:
            fact = self._take(Choose(statement, name), statement)
        except Rejected:
            return None
        self.path += (st.Place(name, statement.domain), st.Place(condition=fact))
        self.variables += (Var(name),)
        self.choices += ((name, self.records[-1]),)
        return Var(name)

    def have(self, goal: Term, method: Method, cost: int = 0) -> bool:
        """Run a method on a copy of this proof. Only the goal is kept, and nothing if the method does not prove it."""
        return self._subproof(goal, None, method, cost)

    def inside(self, goal: Term, method: Method | None = None) -> bool:
        """Prove a for-all at a fresh variable, an implication under its condition, or `surely` at a fresh outcome."""
        if (wrapped := st.unwrap(goal)) is None:
            return False
        place = wrapped[0]
        if not all(self.exists(part) for part in (place.domain, place.condition) if part is not None):
            return False
        name = "" if place.domain is None else self.context.fresh(place.variable, place.domain)
        return self._subproof(goal, name, method or Proof.prove, 0)

    def by_cases(self, condition: Term, goal: Term, yes: Method | None, no: Method | None = None) -> bool:
        """Run one method where the condition holds and one where it fails. A case without any gets the whole search."""
        cases = ((condition, yes), (st.negation(condition), no))
        shown = all(method is None or self.inside(st.implies(case, goal), method) for case, method in cases)
        return shown and self.apply("cases", condition, goal) is not None

    def instance(self, every: Term | None, value: Term, budget: int | None = None) -> Term | None:
        """The body of a for-all that is a fact, at a value that is shown to pass its filter."""
        if not isinstance(every, Bind) or (fact := self.apply("instance", every, value, budget=budget)) is None:
            return None
        return fact if every.condition is None else self.apply("detach", fact, budget=budget)

    def derive(self, place: st.Place, method: Callable[[Proof], Term | None]) -> Term | None:
        """Like `inside`, where the method finds what it proves. Returns that fact as the place wraps it."""
        if not all(self.exists(part) for part in (place.domain, place.condition) if part is not None):
            return None
        record = Record(Within(place.wrap(st.TRUE), place.variable, ()))
        if (entered := self._enter(record, 0)) is None or (fact := method(inner := entered[0])) is None:
            return None
        if not self.forms.names(goal := place.wrap(fact)) <= self.context.scope:
            return None
        return goal if self._leave(record, inner, goal, fact) else None

    def _subproof(self, goal: Term, name: str | None, method: Method, cost: int) -> bool:
        record = Record(Within(goal, name, ()))
        if (entered := self._enter(record, cost)) is None or method(*entered) is False:
            return False
        return self._leave(record, entered[0], goal, entered[1])

    def _enter(self, record: Record, cost: int) -> tuple[Proof, Term] | None:
        """The subproof of a record's step, and its goal."""
        self.prover.deadline.check()
        assert isinstance(record.step, Within)
        goal, name, trail = record.step.statement, record.step.variable, self.context.trail
        trail.clear()
        try:
            self.context.admit(goal, "statement")
            context, target = descend(self.context, goal, name, frozenset([record]))
        except Rejected:
            return None
        record.needs.update(trail)
        wrapped = None if name is None else st.unwrap(goal)
        places = (replace(wrapped[0], variable=name or ""),) if wrapped else ()
        done = set(self.done) if name is None else set() if places == (st.OUTCOME,) else set(filter(_lasts, self.done))
        variables = (*self.variables, Var(name)) if name else self.variables
        budget = self.budget - cost
        return Proof(context, self.prover, budget, [], done, variables, self.choices, self.path + places), target

    def _leave(self, record: Record, inner: Proof, goal: Term, target: Term) -> bool:
        self.context.trail.clear()
        try:
            inner.context.demand(target)
        except Rejected:
            return False
        assert isinstance(record.step, Within)
        record.step, record.inner = Within(goal, record.step.variable, (), *inner.note), inner.records
        self._keep(record, goal, goal, *inner.note[1])
        return True

    def _take(self, step: Step, *mentioned: Term) -> Term:
        record = Record(step)
        self.context.trail.clear()
        fact = establish(self.context, step, frozenset([record]))
        self._keep(record, fact, *mentioned)
        return fact

    def _keep(self, record: Record, fact: Term, *mentioned: Term) -> None:
        record.needs.update(self.context.trail)
        record.needs.update(by for name, by in self.choices if any(name in self.forms.names(t) for t in mentioned))
        self.records.append(record)
        self.context.learn(fact, "true", frozenset([record]))


def under(proof: Proof, goal: Term, method: Callable[[Proof, Any], bool]) -> bool:
    """Run the method inside all the quantifiers and conditions of a goal."""
    if st.unwrap(goal) is None:
        return method(proof, goal)
    return proof.inside(goal, lambda inner, rest: under(inner, rest, method))


def _lasts(key: object) -> bool:
    """What failed may succeed under a further assumption; what was derived stays derived."""
    return not (isinstance(key, tuple) and key[0] == "tried")
