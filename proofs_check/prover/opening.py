"""The main proof: read the claim as the kernel does, take the cases that its form forces, and search for the rest."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from proofs_check.kernel import terms
from proofs_check.kernel.atoms import UNKNOWN, guards
from proofs_check.kernel.polynomials import Poly, Rejected, lift
from proofs_check.kernel.scopes import Missing
from proofs_check.kernel.signs import ANY, NONNEGATIVE, NULL, POSITIVE, Sign, within
from proofs_check.kernel.terms import Call, Entry
from proofs_check.kernel.translation import Undecided
from proofs_check.prover.context.facts import Hypothesis
from proofs_check.prover.context.shapes import all_atoms, fresh, is_opaque
from proofs_check.prover.engine.goals import Task, make_task
from proofs_check.prover.engine.search import Engine
from proofs_check.prover.engine.writer import Unjustified, Writer
from proofs_check.prover.oracle.normal_form import CONTRADICTION, normalise
from proofs_check.prover.tactics.ranges.unfolding import unfolding

_GLANCE = 12  # visits spent on a sign that would only save a case split


class Stuck(Exception):
    """The search has run out of ideas for a goal."""


@dataclass
class Opening:
    engine: Engine
    vacuous: bool = False

    def prove(self, w: Writer, assumed: list[Hypothesis], news: Sequence[Hypothesis] = ()) -> None:
        """Close the writer's scope. `assumed` is what the search may build on there, and `news` its latest part."""
        before = dict(w.checker.scope.facts)
        cases: list[Undecided] = w.step("read_given") or []
        learned = [item for item in w.checker.scope.facts.items() if before.get(item[0]) != item[1]]
        assumed = assumed + learned
        if self._is_empty(w, assumed, [*news, *learned], 3 * _GLANCE if news else 10 * _GLANCE):
            self.vacuous = not news
            return
        while not w.checker.scope.closed:
            self.engine.deadline.check()
            if cases:
                self._take_cases(w, assumed, cases[0])
                return
            try:
                replace(w.checker, scope=w.checker.scope.copy()).conclude()
            except Undecided as case:
                if not self._decide(w, assumed, case):
                    self._take_cases(w, assumed, case)
            except Missing as duty:
                self._show(w, assumed, duty.term, duty.sign)
            except Rejected:  # The conclusion is false here, or cannot be read.
                self._show(w, assumed, *CONTRADICTION)
            else:
                w.step("conclude")

    def _is_empty(self, w: Writer, assumed: list[Hypothesis], news: Sequence[Hypothesis], visits: int) -> bool:
        for part in dict.fromkeys(_linked(assumed, p) for p, _ in news):
            if not w.checker.scope.closed and not normalise(w.book.world, part).region.samples.count:
                self._solve(w, assumed, make_task(w.book.world, part, *CONTRADICTION), visits)
        return w.checker.scope.closed

    def _solve(self, w: Writer, assumed: list[Hypothesis], task: Task, visits: float = math.inf) -> bool:
        while task.goal is None or self.engine.solve(task.goal, visits):
            try:
                number = w.book.of_task(task)
            except Unjustified as failure:
                if failure.step is None or w.book.world.strict:
                    raise
                self.engine.discard(failure.step)
            else:
                self._show_guards(w, assumed, task.p)
                w.use_lemma(number)
                return True
        return False

    def _show(self, w: Writer, assumed: list[Hypothesis], p: Poly, sign: Sign) -> None:
        if _is_universal(p) and sign == POSITIVE:
            self._generalise(w, assumed, p)
            return
        world = w.book.world
        task = make_task(world, _linked(assumed, p), p, sign)
        if somewhere := next((h for h in assumed if _is_universal(h[0]) and h[1] == NULL), None):
            if not self._solve(w, assumed, task, 2 * _GLANCE):
                self._show_guards(w, assumed, p)
                others = [*(h for h in assumed if h != somewhere), (p, ANY ^ sign)]
                w.suppose(p, ANY ^ sign, lambda c: self._generalise(c, others, somewhere[0]))
        elif not (self._solve(w, assumed, task) or self._solve(w, assumed, make_task(world, assumed, p, sign))):
            raise Stuck

    def _generalise(self, w: Writer, assumed: list[Hypothesis], p: Poly) -> None:
        (ranged,) = p.atoms
        self._show_guards(w, assumed, p)
        index = fresh("integer", "i", [p, *w.checker.scope.facts])
        ends = [(lift(index) - ranged.args[0], NONNEGATIVE), (ranged.args[1] - lift(index), NONNEGATIVE)]

        def at_index(inner: Writer) -> None:
            """Use each `all` that is known at the fresh index too, where it is in range."""
            trial = unfolding(w.book.world, assumed + ends)
            trial.specialise(lift(index))
            trial.replay(inner)
            self.prove(inner, trial.hypotheses, ends)

        w.generalise(p, index, at_index)
        w.add(p)

    def _decide(self, w: Writer, assumed: list[Hypothesis], case: Undecided) -> bool:
        """Settle a sign one way or the other, without cases. A link of the conclusion gets all the time there is."""
        signs = (case.sign, ANY ^ case.sign)
        for sign in signs[: 1 if _is_universal(case.term) else 2]:
            if self._must_hold(w, case.term, sign):
                self._show(w, assumed, case.term, sign)
                return True
        for sign in signs if not _is_universal(case.term) else ():
            task = make_task(w.book.world, _linked(assumed, case.term), case.term, sign)
            if not task.is_false and self._solve(w, assumed, task, _GLANCE):
                return True
        return False

    def _must_hold(self, w: Writer, p: Poly, sign: Sign) -> bool:
        """Whether the conclusion is false otherwise, wherever it has a value."""
        trial = replace(w.checker, scope=w.checker.scope.copy())
        trial.scope.learn(p, ANY ^ sign)
        while True:
            try:
                trial.conclude()
            except Undecided:
                return False
            except Missing as duty:
                trial.scope.learn(duty.term, duty.sign)
            except Rejected:
                return True
            else:
                return False

    def _take_cases(self, w: Writer, assumed: list[Hypothesis], case: Undecided) -> None:
        self._show_guards(w, assumed, case.term)
        for sign in (case.sign, ANY ^ case.sign):
            news = [(case.term, sign & w.checker.scope.known(case.term))]
            w.suppose(case.term, sign, partial(self.prove, assumed=assumed + news, news=news))

    def _show_guards(self, w: Writer, assumed: list[Hypothesis], p: Poly) -> None:
        """The guards of a polynomial need not have the form of the duties of the formula that it came from."""
        for guard, sign in guards(p):
            if not within(w.checker.scope.known(guard), sign):
                self._show(w, assumed, guard, sign)


def _is_universal(p: Poly) -> bool:
    return (ranged := p.only_atom) is not None and ranged.kind == "all"


@lru_cache(maxsize=1 << 12)
def _names(p: Poly) -> frozenset[str]:
    """The variables, sequences and unknown functions."""
    found = {x.name for x in p.variables}
    for a in all_atoms(p) if is_opaque(p) else ():
        parts = terms.subterms(a.body) if a.body else ()
        found |= {a.name} if a.kind in UNKNOWN else {part.name for part in parts if isinstance(part, Entry | Call)}
    return frozenset(found)


def _linked(hypotheses: Sequence[Hypothesis], p: Poly) -> tuple[Hypothesis, ...]:
    """The hypotheses that chains of shared names link to p; all of them if p has no name."""
    names = set(_names(p))
    while more := [own for h, _ in hypotheses if (own := _names(h)) & names and own - names]:
        names.update(*more)
    return tuple(h for h in hypotheses if not (names and _names(h[0])) or _names(h[0]) & names)
