"""Turning the winning tree into kernel steps. The kernel checks each as it is written, and says what else it needs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from proofs_check.kernel import rules
from proofs_check.kernel.atoms import substitute
from proofs_check.kernel.polynomials import Atom, Poly, Rejected, lift
from proofs_check.kernel.rules import Checker, Lemma
from proofs_check.kernel.scopes import Missing
from proofs_check.kernel.signs import ANY, NULL, POSITIVE, Sign, within
from proofs_check.prover.context.facts import Fact, Hypothesis, Recipe
from proofs_check.prover.context.regions import Region, World
from proofs_check.prover.engine.goals import Goal, Step, Task
from proofs_check.prover.oracle import oracle
from proofs_check.prover.oracle.normal_form import extend, normalise

_EFFORT = 100


class Unjustified(Exception):
    """The kernel did not accept what a tactic proposed. `step` is the innermost step that was being written."""

    step: Step | None = None


@dataclass
class Entry:
    lemma: Lemma
    steps: list[rules.Step]
    method: str = ""
    subjects: Sequence[Poly] = ()
    granted: bool = False  # It rests on the solver, and has no steps.


@dataclass
class Book:
    """The lemmas written so far."""

    world: World
    proof_of: Callable[[Goal], Step]
    lemmas: list[Lemma] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    numbers: dict[object, int] = field(default_factory=dict)

    def write(self, lemma: Lemma, recipe: Recipe, region: Region | None = None, step: Step | None = None) -> int:
        """Prove a lemma and return its number. Without a region, the recipe starts in that of the hypotheses."""
        checker = Checker(self.world.claim, self.lemmas).enter_lemma(lemma)
        w = Writer(self, checker, region or self.world.region(()))
        if region is None:
            w.enter(lemma.hypotheses)
        recipe(w)
        for p, sign in lemma.conclusions:
            w.retry(lambda trial, p=p: trial.scope.defined(p))  # type: ignore[misc]
            w.need(p, sign)
        return self.add(Entry(lemma, w.steps, *((step.method, step.subjects) if step else ())))

    def add(self, entry: Entry) -> int:
        self.lemmas.append(entry.lemma)
        self.entries.append(entry)
        return len(self.lemmas) - 1

    def of_goal(self, goal: Goal) -> int:
        if goal not in self.numbers:
            step = self.proof_of(goal)
            lemma = Lemma((*goal.facts, (goal.p, ANY)), [(goal.p, goal.sign)])
            try:
                self.numbers[goal] = self.write(lemma, step.justify, goal.region, step)
            except (Unjustified, Rejected) as error:
                failure = error if isinstance(error, Unjustified) else Unjustified(error)
                failure.step = failure.step or step
                raise failure from error.__cause__ if failure is error else error
        return self.numbers[goal]

    def of_task(self, task: Task) -> int:
        if task not in self.numbers:
            lemma = Lemma((*task.hypotheses, (task.p, ANY)), [(task.p, task.sign)])
            self.numbers[task] = self.write(lemma, task.recipe)
        return self.numbers[task]


@dataclass
class Writer:
    """One scope of a proof. The oracle of `region`, and of it with the `notes`, supplies what a step lacks."""

    book: Book
    checker: Checker
    region: Region
    notes: list[Hypothesis] = field(default_factory=list)
    steps: list[rules.Step] = field(default_factory=list)
    wanted: set[Hypothesis] = field(default_factory=set)

    def knows(self, p: Poly, sign: Sign) -> bool:
        return within(self.checker.scope.known(p), sign)

    def retry(self, action: Callable[[Checker], Any]) -> Any:
        """Run an action on the checker, first showing each fact that it turns out to need."""
        while not self.checker.scope.closed:
            trial = replace(self.checker, scope=self.checker.scope.copy())
            try:
                result = action(trial)
            except Missing as missing:
                self.need(missing.term, missing.sign)
            else:
                self.checker = trial
                return result
        return None

    def step(self, *step: Any) -> Any:
        def apply(trial: Checker) -> Any:
            result = trial.apply(step)
            if trial.scope != self.checker.scope:
                self.steps.append(step)
            return result

        return self.retry(apply)

    def show(self, *facts: Fact) -> None:
        for fact in facts:
            if not self.knows(fact.p, fact.sign):
                self.show(*fact.premises)
                if fact.recipe and not self.knows(fact.p, fact.sign):
                    fact.recipe(self)
                if not self.knows(fact.p, fact.sign):
                    raise Unjustified(f"a recipe did not show {Missing(fact.p, fact.sign)}")

    def need(self, p: Poly, sign: Sign) -> None:
        if self.knows(p, sign):
            return
        if (p, sign) in self.wanted:
            raise Unjustified(f"circular: {Missing(p, sign)}")
        self.wanted.add((p, sign))
        fact = oracle.proves(self.region, p, sign, _EFFORT)
        while fact is None and self.notes and not self.knows(p, sign):
            step = extend(self.region, *self.notes.pop())
            self.show(*step.derivation)
            self.region = step.region
            fact = oracle.proves(self.region, p, sign, _EFFORT)
        if fact:
            self.show(fact)
        self.wanted.remove((p, sign))
        if not self.knows(p, sign):
            raise Unjustified(str(Missing(p, sign)))

    def enter(self, hypotheses: Sequence[Hypothesis]) -> None:
        """Let the oracle work from hypotheses that the kernel knows."""
        normal = normalise(self.book.world, hypotheses)
        self.region = normal.region
        self.show(*normal.derivation)

    def note(self, p: Poly) -> None:
        """Let the oracle use what the kernel knows of p, should it need to."""
        if (sign := self.checker.scope.known(p)) != ANY and not self.checker.scope.closed:
            self.notes.append((p, sign))

    def carry(self, known: Poly, wanted: Poly) -> None:
        """Give a term the sign of one that simplifies to the same."""
        if known != wanted:
            self.need(wanted - known, NULL)
            self.add(known, wanted - known)

    def add(self, *parts: Poly) -> None:
        self.step("combine", sum(parts[1:], parts[0]), [[(part, 1)] for part in parts])

    def use(self, task: Task, values: Mapping[Atom, Poly] | None = None) -> None:
        if self.checker.scope.closed:
            return
        if not values and self.knows(task.p, task.sign):
            self.add(task.p)  # What is known may be contradictory, and then this closes the scope.
        else:
            self.use_lemma(self.book.of_task(task), values)

    def use_all(self, tasks: Sequence[Task]) -> None:
        for task in tasks:
            self.use(task)

    def use_goal(self, goal: Goal) -> None:
        if not self.checker.scope.closed:
            self.use_lemma(self.book.of_goal(goal))

    def use_lemma(self, number: int, values: Mapping[Atom, Poly] | None = None) -> None:
        self.step("use", number, [(lift(x), value) for x, value in (values or {}).items()])
        if not self.checker.scope.closed:
            lemma = self.book.lemmas[number] if number != rules.ITSELF else self.checker.inside
            for p, _ in lemma.conclusions if lemma else ():
                self.note(substitute(p, values or {}))

    def grant(self, p: Poly, sign: Sign) -> None:
        """Take the solver's word that the region's facts imply this one."""
        self.use_lemma(self.book.add(Entry(Lemma((*self.region.facts, (p, ANY)), [(p, sign)]), [], granted=True)))

    def _nested(self, enter: Callable[[Checker], Checker]) -> Writer | None:
        inner = self.retry(enter)
        return inner and Writer(self.book, inner, self.region, list(self.notes))

    def suppose(self, p: Poly, sign: Sign, recipe: Recipe) -> None:
        """The recipe reaches a contradiction from p having this sign."""
        if self.knows(p, ANY ^ sign):
            self.add(p)
        elif inner := self._nested(lambda trial: trial.enter_case(p, sign)):
            inner.note(p)
            inner.close(recipe)
            self.steps.append(("contradict", p, sign, inner.steps))
            self.checker.scope.learn(p, ANY ^ sign)
            self.note(p)

    def generalise(self, p: Poly, index: Atom, recipe: Recipe) -> None:
        """The recipe shows the body of an `all` at a fresh index."""
        if inner := self._nested(lambda trial: trial.enter_index(p, lift(index))):
            low, high = p.atoms[0].args[:2]
            inner.note(lift(index) - low)
            inner.note(high - lift(index))
            inner.close(recipe)
            self.steps.append(("generalise", p, lift(index), inner.steps))
            self.checker.scope.learn(p, POSITIVE)

    def close(self, recipe: Recipe) -> None:
        if not self.checker.scope.closed:
            recipe(self)
        if not self.checker.scope.closed:
            raise Unjustified("a case did not close")

    def by_cases(self, p: Poly, sign: Sign, split: Poly, cases: Sequence[tuple[Sign, Recipe]]) -> None:
        """Show that p has a sign by a recipe for each of the signs that `split` can have."""

        def each(w: Writer) -> None:
            for case, recipe in cases:
                w.suppose(split, case, recipe)

        self.suppose(p, ANY ^ sign, each)
