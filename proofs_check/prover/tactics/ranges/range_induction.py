"""Induction along a range while all else stays fixed: the one way in which anything is learned of a long sum.

A sweep runs an index i from `low` to `high`. A running term holds i, and partial sums that end at i. Its increment is
what it gains from i - 1 to i, so it holds the sums' general terms and no longer the sums.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from proofs_check.kernel import atoms as fn
from proofs_check.kernel.atoms import UNKNOWN
from proofs_check.kernel.polynomials import ONE, ZERO, Atom, Poly, Rejected, lift
from proofs_check.kernel.rules import ITSELF, Lemma
from proofs_check.kernel.scopes import Missing, Scope
from proofs_check.kernel.signs import ANY, NONNEGATIVE, NULL, POSITIVE, Sign, within
from proofs_check.kernel.terms import Term
from proofs_check.kernel.translation import Bindings, Translator, Undecided, body_at
from proofs_check.prover.context.factoring import linear_in
from proofs_check.prover.context.facts import Hypothesis
from proofs_check.prover.context.regions import Region, World
from proofs_check.prover.context.shapes import atoms_of_kind, fresh, replace_atoms
from proofs_check.prover.engine.goals import Goal, Step
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import oracle
from proofs_check.prover.oracle.normal_form import normalise
from proofs_check.prover.oracle.simplification import simplify
from proofs_check.prover.tactics.ranges.estimates import (
    Estimate,
    ending,
    folds_in,
    from_rewritten,
    is_universal,
    local_subgoal,
    named,
    named_facts,
    preparation,
    rewritten,
    subgoal,
)
from proofs_check.prover.tactics.ranges.unfolding import Unfolding, unfolding

_EFFORT = 30


@dataclass(frozen=True, eq=False)
class Sweep:
    """`moving` are the partial sums, products and maxima. Each grows by one term with each step of the index."""

    world: World
    facts: tuple[Hypothesis, ...]
    index: Atom
    low: Poly
    high: Poly
    moving: tuple[Atom, ...]

    @property
    def i(self) -> Poly:
        return lift(self.index)

    @property
    def count(self) -> Poly:
        return self.high - self.low + 1

    def at(self, p: Poly, index: Poly) -> Poly:
        return fn.substitute(p, {self.index: index})

    def partial(self, fold: Atom) -> Poly:
        return lift(ending(fold, self.i))

    @cached_property
    def folds(self) -> list[Atom]:
        return [self.at(lift(a), self.high).atoms[0] for a in self.moving]

    @cached_property
    def outside(self) -> list[Hypothesis]:
        return [*self.facts, *((lift(a), ANY) for a in self.folds)]

    @cached_property
    def inside(self) -> list[Hypothesis]:
        return [*self.outside, (self.i - self.low, NONNEGATIVE), (self.high - self.i, NONNEGATIVE)]

    @cached_property
    def tree(self) -> Unfolding:
        def actions(trial: Unfolding) -> None:
            trial.specialise(self.i)
            for fold in self.moving:
                trial.peel(fold, self.index in fold.args[0].variables)
            trial.specialise_for(*trial.values.values())

        return unfolding(self.world, self.inside).explore(actions)

    @cached_property
    def cases(self) -> list[tuple[Unfolding, Region]]:
        """Each case that can occur, with the region of its hypotheses once the entries are named."""
        found = []
        for leaf in self.tree.leaves:
            facts = named_facts(self.world, (h for h in leaf.hypotheses if not folds_in(h[0])))
            if not leaf.scope.closed and not (region := normalise(self.world, facts).region).scope.closed:
                found.append((leaf, region))
        return found

    @cached_property
    def is_readable(self) -> bool:
        return all(leaf.scope.closed or len(leaf.values) == len(self.moving) for leaf in self.tree.leaves)

    def terms(self, fold: Atom) -> Iterator[tuple[Poly, Region]]:
        """The general term of a fold in each case, named."""
        for leaf, region in self.cases:
            yield named(self.world, self.bare_term(leaf, fold)), region

    def bare_term(self, leaf: Unfolding, fold: Atom) -> Poly:
        value, earlier = leaf.values[ending(fold, self.i)], ending(fold, self.i - 1)
        if fold.kind == "greatest":
            both = (top := value.only_atom) and top.kind == "max" and lift(earlier) in top.args
            return sum(top.args, ZERO) - lift(earlier) if top and both else value
        return value - lift(earlier) if fold.kind == "sum" else value * lift(earlier, -1)

    def term(self, fold: Atom) -> Poly | None:
        """The general term in normal form, if it is the same in every case."""
        if (key := ("general term", self, fold)) not in self.world.cache:
            found = {self.simplest(self.bare_term(leaf, fold)) for leaf, _ in self.cases}
            self.world.cache[key] = found.pop() if len(found) == 1 else None
        term: Poly | None = self.world.cache[key]
        return term

    @cached_property
    def region(self) -> Region:
        """What holds at the index in every case."""
        return normalise(self.world, [h for h in self.tree.hypotheses if not is_universal(h[0])]).region

    def simplest(self, p: Poly) -> Poly:
        """The normal form, without the entries that an equation gives."""
        for h, sign in self.tree.hypotheses:
            for entry in atoms_of_kind([h], *UNKNOWN)[::-1] if sign == NULL and self.index in h.variables else ():
                parts = linear_in(h, entry)
                if parts and parts[1] == 1 and parts[0].number and not atoms_of_kind([parts[2]], *UNKNOWN):
                    p = replace_atoms(p, {entry: -parts[2] * fn.power(parts[0], -1)})
        return simplify(self.region, p)[0]

    def increments(self, running: Poly) -> Iterator[tuple[Poly, Region]]:
        gain = running - self.at(running, self.i - 1)
        for leaf, region in self.cases:
            yield named(self.world, replace_atoms(gain, leaf.values)), region

    def is_plausible(self, running: Poly, sign: Sign) -> bool:
        """Whether no sample has an increment of another sign."""
        return not any(region.samples.seen(p) & ~sign for p, region in self.increments(running))

    def is_evident(self, running: Poly, sign: Sign) -> bool:
        return self.is_plausible(running, sign) and all(
            oracle.proves(region, p, sign, _EFFORT) for p, region in self.increments(running)
        )

    def _emptied(self, p: Poly) -> dict[Atom, Poly]:
        empty = [a for a in folds_in(p) if a.kind != "greatest" and (a.args[1] - a.args[0]).number == -1]
        return {a: ZERO if a.kind == "sum" else ONE for a in empty}

    def summed(self, running: Poly, sign: Sign, lemmas: Sequence[Estimate] = (), thorough: bool = False) -> Estimate:
        """What a running term gains over the whole range has the sign of its increments.

        The task about an increment may assume the `lemmas`. With `thorough`, it keeps the hypotheses on whole sums.
        """
        start = self.at(running, self.low - 1)
        running -= replace_atoms(start, self._emptied(start))
        gain, known = running - self.at(running, self.i - 1), [*self._own_guards(running), *(e.fact for e in lemmas)]
        return self._induct(running, sign, self._step(gain, sign, known, thorough).after(*lemmas), additive=True)

    def invariant(self, running: Poly, sign: Sign) -> Estimate:
        """A running term has the sign before the range, and each step keeps it."""
        known = [*self._own_guards(running), (self.at(running, self.i - 1), sign)]
        return self._induct(running, sign, self._step(running, sign, known), additive=False)

    def _step(self, p: Poly, sign: Sign, known: Sequence[Hypothesis], thorough: bool = False) -> Estimate:
        if not self.is_readable:
            raise Rejected("a general term cannot be read")
        return self.tree.in_every_case(p, sign, known, thorough)

    def _own_guards(self, running: Poly) -> list[Hypothesis]:
        return [guard for guard in fn.guards(running) if not self._is_given(guard[0])]

    def _induct(self, running: Poly, sign: Sign, step: Estimate, additive: bool) -> Estimate:
        """`step` is about the increment if `additive`, and otherwise about the running term itself."""
        world, i, start = self.world, self.i, self.low - 1
        weak = sign | NULL if additive else sign
        previous, first, final = (self.at(running, index) for index in (i - 1, start, self.high))
        own = self._own_guards(running)
        asked = [(self.at(p, self.high), s) for p, s in own]
        duties = [subgoal(world, self.outside, *duty) for duty in _unsettled(self.outside, asked)]
        here = [*self.tree.hypotheses, *own]
        earlier = [local_subgoal(world, here, *duty) for duty in _unsettled(here, self._own_guards(previous))]
        base, values = self._base(first, weak), {self.index: self.high}

        def at_start(w: Writer, index: Poly) -> None:
            w.step("congruence", running, i, index, start)
            base.recipe(w)
            w.add(first, self.at(running, index) - first)

        def by_induction(w: Writer) -> None:
            w.step("round_whole", i - self.low)
            w.use_lemma(ITSELF, {self.index: i - 1})

        def inductive(w: Writer) -> None:
            self.tree.replay(w)
            for duty in earlier:
                duty.recipe(w)
            w.by_cases(previous, weak, i - self.low, [(NULL, lambda c: at_start(c, i - 1)), (POSITIVE, by_induction)])
            step.recipe(w)
            if additive:
                w.add(previous, step.p)

        def recipe(w: Writer) -> None:
            for duty in duties:
                duty.recipe(w)
            lemma = Lemma((*self.inside, (running, ANY)), [(running, sign)], i - self.low)
            number = w.book.write(lemma, inductive)
            if sign != weak or w.knows(self.high - self.low, NONNEGATIVE):
                w.use_lemma(number, values)
                return

            def some(c: Writer) -> None:
                c.step("round_whole", self.count)
                c.use_lemma(number, values)

            w.need(self.count, NONNEGATIVE)
            w.by_cases(final, sign, self.count, [(NULL, lambda c: at_start(c, self.high)), (POSITIVE, some)])

        return Estimate(final, sign, [task for part in (*duties, *earlier, base, step) for task in part.tasks], recipe)

    def _is_given(self, guard: Poly) -> bool:
        """Whether it only says that a partial sum has a value, which the oracle gets from the whole."""
        return self.index in guard.variables and is_universal(guard)

    def _base(self, first: Poly, sign: Sign) -> Estimate:
        empty = self._emptied(first)
        if rest := rewritten(first, empty):
            shown = from_rewritten(first, empty, subgoal(self.world, self.outside, rest, sign))
        elif sign & NULL:
            shown = Estimate(first, sign, [], lambda w: rewritten(first, empty, w))
        else:
            raise Rejected("the invariant fails at the start")
        return shown.after(preparation(lambda w: [w.step("empty_range", lift(a)) for a in empty]))

    def having_values(self, fold: Atom) -> Estimate:
        return self.everywhere(fn.has_values(fold))

    def everywhere(self, universal: Poly) -> Estimate:
        """An `all` over this range holds, because in each case the signs that its body asks for are provable."""
        body = body_at(universal.atoms[0], self.i)
        duties = {id(leaf): list(self._duties(leaf, *body)) for leaf in self.tree.leaves}

        def at_leaf(w: Writer, leaf: Unfolding) -> None:
            for duty in duties[id(leaf)]:
                duty.recipe(w)
            w.step("conclude")

        def at_index(w: Writer) -> None:
            self.tree.enter(w, at_leaf)

        def recipe(w: Writer) -> None:
            lemma = Lemma((*self.outside, (universal, ANY)), [(universal, POSITIVE)])
            w.use_lemma(w.book.write(lemma, lambda inner: inner.generalise(universal, self.index, at_index)))

        return Estimate(universal, POSITIVE, [task for own in duties.values() for d in own for task in d.tasks], recipe)

    def _duties(self, leaf: Unfolding, body: Term, at: Bindings) -> Iterator[Estimate]:
        scope = leaf.scope.copy()
        while not scope.closed:
            try:
                if Translator(self.world.claim, scope, False).truth(body, at):
                    return
                raise Rejected("the body is false")
            except Missing as missing:
                duty = local_subgoal(self.world, leaf.hypotheses, missing.term, missing.sign)
                if isinstance(missing, Undecided) and duty.is_false:
                    duty = local_subgoal(self.world, leaf.hypotheses, missing.term, ANY ^ missing.sign)
                scope.learn(*duty.fact)
                yield duty

    def including(self, *folds: Atom) -> Sweep:
        """With more folds that end where this range does."""
        moving = tuple(dict.fromkeys([*self.moving, *(ending(fold, self.i) for fold in folds)]))
        return self if moving == self.moving else Sweep(self.world, self.facts, self.index, self.low, self.high, moving)


def _unsettled(hypotheses: Sequence[Hypothesis], duties: Sequence[Hypothesis]) -> list[Hypothesis]:
    known = {item for h, sign in hypotheses for item in (*fn.guards(h), (h, sign))}
    return [
        (p, sign) for p, sign in dict.fromkeys(duties) if (p, sign) not in known and not within(Scope().known(p), sign)
    ]


def index_for(goal: Goal) -> Atom:
    return fresh("integer", "i", goal.terms)


def sweep(goal: Goal, low: Poly, high: Poly, moving: Sequence[Atom]) -> Sweep:
    if (key := ("sweep", index_for(goal), low, high, tuple(moving))) not in goal.region.cache:
        goal.region.cache[key] = Sweep(goal.region.world, goal.facts, index_for(goal), low, high, tuple(moving))
    found: Sweep = goal.region.cache[key]
    return found


def sweeps(goal: Goal, kinds: Sequence[str] = ("sum", "prod")) -> Iterator[Sweep]:
    """One for each range in the goal whose length is not negative, with all the folds on it."""
    folds = [a for a in folds_in(*goal.terms) if a.kind in kinds]
    i = lift(index_for(goal))
    for low, high in dict.fromkeys(a.args[:2] for a in folds):
        if oracle.proves(goal.region, high - low + 1, NONNEGATIVE):
            found = sweep(goal, low, high, [ending(a, i) for a in folds if a.args[:2] == (low, high)])
            if found.is_readable and found.cases:
                yield found


def at_every_index(goal: Goal) -> Iterator[Step]:
    """The goal is an `all`, such as the one which says that a sum has a value."""
    if is_universal(goal.p) and goal.sign == POSITIVE:
        low, high = goal.p.atoms[0].args[:2]
        yield sweep(goal, low, high, []).everywhere(goal.p).step("take any index", forced=True)


def is_nonempty(goal: Goal, along: Sweep) -> bool:
    return oracle.proves(goal.region, along.high - along.low, NONNEGATIVE) is not None
