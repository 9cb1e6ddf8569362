"""A maximum over a range is attained. For example, max(a[i] for i in 1..n) <= ln(sum(exp(a[i]) for i in 1..n))."""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.kernel import atoms as fn
from proofs_check.kernel.calculus import derivative, is_smooth
from proofs_check.kernel.polynomials import Atom, Poly, lift
from proofs_check.kernel.rules import ITSELF, Lemma
from proofs_check.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NULL, POSITIVE
from proofs_check.prover.context.shapes import all_atoms, fresh, replace_atoms
from proofs_check.prover.engine.goals import Goal, Step
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.tactics.ranges.estimates import ending, is_universal, subgoal
from proofs_check.prover.tactics.ranges.range_induction import Sweep, sweep, sweeps
from proofs_check.prover.tactics.ranges.unfolding import Unfolding


def attain_maxima(goal: Goal) -> Iterator[Step]:
    attained = {a for h, sign in goal.facts if sign == NULL and len(h) > 1 for a in h.atoms if _is_tied(h, a)}
    for along in sweeps(goal, ["greatest"]):
        for fold in along.folds:
            if fold not in attained and _wants_upper_bound(goal, fold):
                yield _at_witness(goal, sweep(goal, along.low, along.high, [ending(fold, along.i)]), fold)


def _wants_upper_bound(goal: Goal, fold: Atom) -> bool:
    """Unless the goal rises with the maximum, and every hypothesis falls with it."""
    for p, side in ((goal.p, 1), *((h, -1) for h in goal.region.terms)):
        if fold in all_atoms(p):
            hole = fresh("real", "hole", [p])
            template = replace_atoms(p, {fold: lift(hole)})
            if not is_smooth(template, hole) or (goal.sign, side) == (NULL, 1) or (p, NULL) in goal.facts:
                return True
            slope = fn.substitute(derivative(template, hole), {hole: lift(fold)})
            if goal.region.samples.seen(slope * side) != POSITIVE:
                return True
    return False


def _is_tied(h: Poly, fold: Atom) -> bool:
    """Whether the equation holds an index that the fold does not, as the one for its witness does."""
    return any(x.kind == "integer" for x in h.variables - fold.variables)


def _at_witness(goal: Goal, along: Sweep, fold: Atom) -> Step:
    """If the maximum up to i is the whole one, then it is the term at i, or else it is the maximum up to i - 1."""
    partial, earlier, whole = along.partial(fold), lift(ending(fold, along.i - 1)), lift(fold)
    cases = {}
    for leaf in along.tree.leaves:
        if not leaf.scope.closed:
            t = along.bare_term(leaf, fold)
            own = [(h, s) for h, s in leaf.hypotheses if h in goal.region.terms or not _is_bookkeeping(along, h)]
            own += [(along.i - along.low, NONNEGATIVE), (along.high - along.i, NONNEGATIVE)]
            cases[id(leaf)] = t, subgoal(along.world, [*own, (t - whole, NULL)], goal.p, goal.sign)

    def at_leaf(w: Writer, leaf: Unfolding) -> None:
        if w.checker.scope.closed:
            return
        (t, rest), value = cases[id(leaf)], leaf.values[partial.atoms[0]]

        def by(part: Poly, c: Writer) -> None:
            if value != part:
                c.step("maximum_of", earlier, t)
            c.add(part - value, value - partial, partial - whole)
            if part == t:
                rest.recipe(c)
            else:
                c.use_lemma(ITSELF, {along.index: along.i - 1})

        if value == t:
            by(t, w)
        else:
            w.step("round_whole", along.i - along.low)
            w.suppose(t - earlier, NONNEGATIVE, lambda c: by(t, c))
            w.suppose(t - earlier, NEGATIVE, lambda c: by(earlier, c))

    def inductive(w: Writer) -> None:
        along.tree.replay(w)
        w.suppose(goal.p, ANY ^ goal.sign, lambda c: along.tree.close(c, at_leaf))

    def justify(w: Writer) -> None:
        hypotheses = (*along.inside, (goal.p, ANY), (partial - whole, NULL))
        number = w.book.write(Lemma(hypotheses, [(goal.p, goal.sign)], along.i - along.low), inductive)
        w.use_lemma(number, {along.index: along.high})

    tasks = [task for _, rest in cases.values() for task in rest.tasks]
    return Step("take an index where the maximum is attained: {}", [along.i], tasks, justify, -0.2)


def _is_bookkeeping(along: Sweep, h: Poly) -> bool:
    """Whether it only says that a partial maximum has a value, or whether the index is the first."""
    return is_universal(h) or h.primitive[1] == (along.i - along.low).primitive[1]
