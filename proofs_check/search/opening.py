"""The main proof: read the claim as the kernel does, take the cases that its form forces, and search for the rest."""

from __future__ import annotations

from dataclasses import dataclass, replace

from proofs_check.kernel.polynomials import Poly, Rejected, lift
from proofs_check.kernel.scopes import Missing
from proofs_check.kernel.signs import ANY, NONNEGATIVE, POSITIVE, Sign
from proofs_check.kernel.translation import Undecided
from proofs_check.search.engine import Engine
from proofs_check.search.facts import Hypothesis
from proofs_check.search.goals import Task, make_task
from proofs_check.search.normal_form import CONTRADICTION, normalise
from proofs_check.search.shapes import fresh, is_opaque
from proofs_check.search.writer import Unjustified, Writer

_GLANCE = 12  # visits spent on a sign that would only save a case split


class Stuck(Exception):
    """The search has run out of ideas for a goal."""


@dataclass
class Opening:
    engine: Engine
    vacuous: bool = False

    def prove(self, w: Writer, assumed: list[Hypothesis], depth: int = 0) -> None:
        """Close the writer's scope. `assumed` is what the search may build on there."""
        before = dict(w.checker.scope.facts)
        cases: list[Undecided] = w.step("read_given") or []
        assumed = assumed + [item for item in w.checker.scope.facts.items() if before.get(item[0]) != item[1]]
        if depth == 0 and self._is_empty(w, assumed):
            self.vacuous = True
            return
        while not w.checker.scope.closed:
            self.engine.check_time()
            w.enter(assumed)
            if cases:
                self._take_cases(w, assumed, cases[0], depth)
                return
            try:
                replace(w.checker, scope=w.checker.scope.copy()).conclude()
            except Undecided as case:
                if not self._decide(w, assumed, case):
                    self._take_cases(w, assumed, case, depth)
            except Missing as duty:
                self._show(w, assumed, duty.term, duty.sign, depth)
            except Rejected:  # The conclusion is false here, or cannot be read.
                self._show(w, assumed, *CONTRADICTION, depth)
            else:
                w.step("conclude")

    def _is_empty(self, w: Writer, assumed: list[Hypothesis]) -> bool:
        if not w.checker.scope.closed and not normalise(w.book.world, assumed).region.samples.count:
            self._solve(w, make_task(w.book.world, assumed, *CONTRADICTION), 10 * _GLANCE)
        w.enter(assumed)
        return w.checker.scope.closed

    def _solve(self, w: Writer, task: Task, visits: float = float("inf")) -> bool:
        while task.goal is None or self.engine.solve(task.goal, visits):
            try:
                number = w.book.of_task(task)
            except Unjustified as failure:
                if failure.step is None or w.book.world.strict:
                    raise
                self.engine.discard(failure.step)
            else:
                w.use_lemma(number)
                return True
        return False

    def _show(self, w: Writer, assumed: list[Hypothesis], p: Poly, sign: Sign, depth: int) -> None:
        if (ranged := p.only_atom) and ranged.kind == "all":
            index = fresh("integer", "i", [p, *w.checker.scope.facts])
            ends = [(lift(index) - ranged.args[0], NONNEGATIVE), (ranged.args[1] - lift(index), NONNEGATIVE)]
            w.generalise(p, index, lambda inner: self._at_index(inner, assumed + ends, lift(index), depth))
            if w.knows(p, POSITIVE):
                assumed.append((p, POSITIVE))
        elif not self._solve(w, make_task(w.book.world, assumed, p, sign)):
            raise Stuck

    def _at_index(self, w: Writer, assumed: list[Hypothesis], index: Poly, depth: int) -> None:
        """Use each `all` that is known at the fresh index too, where it is in range."""
        for h, sign in list(assumed):
            if (ranged := h.only_atom) and ranged.kind == "all" and sign == POSITIVE:
                ends = [
                    make_task(w.book.world, assumed, gap, NONNEGATIVE)
                    for gap in (index - ranged.args[0], ranged.args[1] - index)
                ]
                if all(task.goal is None for task in ends):
                    w.enter(assumed)
                    for task in ends:
                        w.use(task)
                    before = dict(w.checker.scope.facts)
                    w.step("specialise", h, index)
                    assumed = assumed + [
                        item for item in w.checker.scope.facts.items() if before.get(item[0]) != item[1]
                    ]
        self.prove(w, assumed, depth + 1)

    def _decide(self, w: Writer, assumed: list[Hypothesis], case: Undecided) -> bool:
        """Settle a sign one way or the other, without cases. A link of the conclusion gets all the time there is."""
        if self._must_hold(w, case):
            self._show(w, assumed, case.term, case.sign, 1)
            return True
        for sign in (case.sign, ANY ^ case.sign):
            task = make_task(w.book.world, assumed, case.term, sign)
            if not task.is_false and self._solve(w, task, 0 if is_opaque(case.term) else _GLANCE):
                return True
        return False

    def _must_hold(self, w: Writer, case: Undecided) -> bool:
        trial = replace(w.checker, scope=w.checker.scope.copy())
        trial.scope.learn(case.term, ANY ^ case.sign)
        try:
            trial.conclude()
        except Missing:
            return False
        except Rejected:
            return True
        return False

    def _take_cases(self, w: Writer, assumed: list[Hypothesis], case: Undecided, depth: int) -> None:
        for sign in (case.sign, ANY ^ case.sign):
            inner = [*assumed, (case.term, sign)]
            self._show_guards(w, assumed, case.term)
            w.suppose(case.term, sign, lambda branch, inner=inner: self.prove(branch, inner, depth + 1))  # type: ignore[misc]

    def _show_guards(self, w: Writer, assumed: list[Hypothesis], p: Poly) -> None:
        w.retry(lambda trial: trial.scope.defined(p))
