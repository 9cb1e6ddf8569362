"""Trying out the kernel's steps on ranges: what an `all` says at an index, and what a sum's last term is.

A body with `if` or `or` reads differently in different cases, so the result is a tree.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

from proofs_check.kernel import terms
from proofs_check.kernel.atoms import UNKNOWN, guards
from proofs_check.kernel.polynomials import ZERO, Atom, Poly, Rejected, atom, lift
from proofs_check.kernel.rules import Checker
from proofs_check.kernel.scopes import Missing, Scope
from proofs_check.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, POSITIVE, Sign, within
from proofs_check.kernel.terms import Call, Claim, Entry
from proofs_check.kernel.translation import Translator, Undecided, body_at
from proofs_check.prover.context.facts import Hypothesis, Recipe
from proofs_check.prover.context.regions import Region, World
from proofs_check.prover.context.shapes import atoms_of_kind
from proofs_check.prover.engine.goals import Goal, Step
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import oracle
from proofs_check.prover.oracle.normal_form import normalise
from proofs_check.prover.tactics.ranges.estimates import Estimate, from_rewritten, local_subgoal, rewritten, subgoal

_DEEPEST = 6  # nested cases
_MOST_INSTANCES = 40
_PLACE = atom("integer", name="#")


@dataclass
class Unfolding:
    """The hypotheses grow with each step. `values` has the equations that `peel` gave.

    `doubts` are signs on which a reading depends, and `borders` say whether an index is in some range.
    """

    world: World
    hypotheses: list[Hypothesis]
    scope: Scope
    region: Region | None = None
    moves: list[Recipe] = field(default_factory=list)
    done: set[tuple[object, ...]] = field(default_factory=set)
    values: dict[Atom, Poly] = field(default_factory=dict)
    doubts: list[Undecided] = field(default_factory=list)
    borders: list[Poly] = field(default_factory=list)
    branches: list[tuple[Sign, Unfolding]] = field(default_factory=list)

    def decide(self, p: Poly, *signs: Sign) -> Sign | None:
        """The first of the signs that the oracle can show."""
        for sign in signs:
            if within(self.scope.known(p), sign):
                return sign
        if self.region is None:
            listed = tuple(self.hypotheses)
            self.region = normalise(self.world, listed).region
            self.moves.append(lambda w: w.enter(listed))
        for sign in signs:
            if fact := oracle.proves(self.region, p, sign):
                self.moves.append(lambda w: w.show(fact))
                self.scope.learn(p, sign)
                return sign
        return None

    def attempt(self, *step: object) -> bool:
        """Take the step if the oracle can supply what it needs."""
        while step not in self.done and not self.scope.closed:
            checker = Checker(self.world.claim, [], self.scope.copy())
            try:
                result = checker.apply(step)
            except Missing as missing:
                cases = [missing]
            else:
                cases = result if isinstance(result, list) else []
                self._record(step, checker.scope, result)
            if not cases:
                self.done.add(step)
            elif not isinstance(case := cases[0], Undecided):
                if not self.decide(case.term, case.sign):
                    return False
            elif not self.decide(case.term, case.sign, ANY ^ case.sign):
                if all(within(self.scope.known(p), sign) for p, sign in guards(case.term)):
                    self.doubts.append(case)
                return False
        return True

    def _record(self, step: tuple[object, ...], scope: Scope, result: object) -> None:
        equation = None
        if isinstance(result, Poly) and isinstance(fold := step[1], Poly):
            self.values[fold.atoms[0]] = result
            equation = (fold - result).primitive[1]
        learned = [(h, s) for h, s in scope.facts.items() if h != equation and s not in (ANY, self.scope.known(h))]
        self.hypotheses += [(ZERO, POSITIVE)] if scope.closed else learned
        self.region = None if learned else self.region
        self.scope = scope
        self.moves.append(lambda w: w.step(*step))

    @property
    def universals(self) -> list[Atom]:
        return [a for h, sign in self.hypotheses if (a := h.only_atom) and a.kind == "all" and sign == POSITIVE]

    def is_inside(self, index: Poly, ranged: Atom) -> bool:
        for gap in (index - ranged.args[0], ranged.args[1] - index):
            if (sign := self.decide(gap, NONNEGATIVE, NEGATIVE)) != NONNEGATIVE:
                self.borders += [] if sign else [gap]
                return False
        return True

    def specialise(self, index: Poly, universals: Sequence[Atom] | None = None) -> None:
        for ranged in self.universals if universals is None else universals:
            if ("specialise", lift(ranged), index) not in self.done and self.is_inside(index, ranged):
                self.attempt("specialise", lift(ranged), index)

    def specialise_for(self, *polynomials: Poly) -> None:
        """Use each `all` wherever it speaks of an entry that these hold, and so too any `all` that this yields."""
        unknowns = atoms_of_kind(polynomials, *UNKNOWN)
        seen: set[Atom] = set()
        while more := [a for a in self.universals if a not in seen]:
            for ranged in more:
                for index in indices_of(self.world.claim, ranged, unknowns):
                    if len(self.done) < _MOST_INSTANCES:
                        self.specialise(index, [ranged])
            seen.update(more)

    def peel(self, fold: Atom, first: bool = False) -> bool:
        self.specialise(fold.args[0 if first else 1])
        return self.attempt("peel", lift(fold), first)

    def explore(self, actions: Callable[[Unfolding], object], depth: int = 0) -> Unfolding:
        """Run the actions, and again in both cases of the first doubt that they raise."""
        actions(self)
        if self.doubts and depth < _DEEPEST:
            doubt = self.doubts[0]
            for sign in (doubt.sign, ANY ^ doubt.sign):
                case = replace(self, scope=self.scope.copy(), region=None, moves=[], doubts=[], branches=[])
                case.hypotheses = [*self.hypotheses, (doubt.term, sign)]
                case.done, case.values = set(self.done), dict(self.values)
                case.scope.learn(doubt.term, sign)
                self.branches.append((sign, case.explore(actions, depth + 1)))
        return self

    @property
    def leaves(self) -> list[Unfolding]:
        return [leaf for _, case in self.branches for leaf in case.leaves] or [self]

    def replay(self, w: Writer) -> None:
        for move in self.moves:
            move(w)

    def close(self, w: Writer, at_leaf: Callable[[Writer, Unfolding], object]) -> None:
        """Close the writer's scope in every case, once this node's own moves have been replayed."""
        for sign, case in self.branches:
            w.suppose(self.doubts[0].term, sign, partial(case.enter, at_leaf=at_leaf))
        if not self.branches:
            at_leaf(w, self)

    def enter(self, w: Writer, at_leaf: Callable[[Writer, Unfolding], object]) -> None:
        self.replay(w)
        self.close(w, at_leaf)

    def cases(self, goal: Goal, doubt: Undecided, forced: bool = False) -> Step:
        """A step that takes both cases of a doubt."""
        signs = (doubt.sign, ANY ^ doubt.sign)
        both = [subgoal(self.world, [*self.hypotheses, (doubt.term, sign)], goal.p, goal.sign) for sign in signs]

        def justify(w: Writer) -> None:
            self.replay(w)
            w.by_cases(goal.p, goal.sign, doubt.term, [(s, case.recipe) for s, case in zip(signs, both, strict=True)])

        tasks = [case.tasks[0] for case in both]
        return Step("take cases: by the sign of {}", [doubt.term], tasks, justify, forced=forced)

    def in_every_case(self, p: Poly, sign: Sign, more: Sequence[Hypothesis] = (), thorough: bool = False) -> Estimate:
        """p has the sign, because in each case it has it with the terms peeled off."""
        cases = {}
        for leaf in self.leaves:
            if not leaf.scope.closed:
                rest = (subgoal if thorough else local_subgoal)(
                    self.world, [*leaf.hypotheses, *more], rewritten(p, leaf.values), sign
                )
                cases[id(leaf)] = from_rewritten(p, leaf.values, rest)

        def at_leaf(w: Writer, leaf: Unfolding) -> None:
            if not w.checker.scope.closed:
                cases[id(leaf)].recipe(w)

        def recipe(w: Writer) -> None:
            self.replay(w)
            if self.branches:
                w.suppose(p, ANY ^ sign, lambda c: self.close(c, at_leaf))
            else:
                at_leaf(w, self)

        return Estimate(p, sign, [task for case in cases.values() for task in case.tasks], recipe)


def unfolding(world: World, hypotheses: Sequence[Hypothesis]) -> Unfolding:
    scope = Scope()
    for h in hypotheses:
        scope.learn(*h)
    listed = [item for h, sign in hypotheses for item in (*guards(h), (h, sign)) if item[1] != ANY]
    return Unfolding(world, list(dict.fromkeys(listed)), scope)


@lru_cache(maxsize=1 << 10)
def _patterns(claim: Claim, ranged: Atom) -> list[tuple[str, int, Poly]]:
    """Each unknown in the body, with the place and the value of an argument that is linear in the index."""
    body, at = body_at(ranged, lift(_PLACE))
    found = []
    for part in terms.subterms(body):
        for place, arg in enumerate(terms.children(part)) if isinstance(part, Entry | Call) else ():
            if "#0" in (names := terms.free_variables(arg)) and at.keys() >= set(names):
                try:
                    found.append((part.name, place, Translator(claim, Scope(), True).value(arg, at)))  # type: ignore[union-attr]
                except Rejected:
                    continue
    return list(dict.fromkeys(found))


def indices_of(claim: Claim, ranged: Atom, unknowns: Sequence[Atom]) -> Iterator[Poly]:
    """The indices at which the body holds one of the unknowns."""
    seen = set()
    for name, place, argument in _patterns(claim, ranged):
        slope = argument.by_powers(_PLACE).get(1, ZERO).number or 0
        for unknown in unknowns if slope in (1, -1) else ():
            if unknown.name == name and place < len(unknown.args):
                index = (unknown.args[place] - argument + lift(_PLACE) * slope) * slope
                if _PLACE not in index.variables and index not in seen:
                    seen.add(index)
                    yield index
