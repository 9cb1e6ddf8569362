"""Sums of known terms: after the first few, the rest is bounded by something that telescopes.

For example, sum(1/i^2 for i in 1..n) <= 1.65, through the integral of 1/x^2 from 4.5.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import islice

import numpy as np

from proofs_check.kernel import atoms as fn
from proofs_check.kernel.axioms import INVERSE_SQUARE
from proofs_check.kernel.polynomials import ZERO, Atom, Poly, Rejected, atom, lift, total
from proofs_check.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NULL, POSITIVE, Sign, sign_of
from proofs_check.prover.context.shapes import all_atoms, fresh, is_opaque, replace_atoms
from proofs_check.prover.engine.goals import Goal, Step, make_task
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import bounds, oracle
from proofs_check.prover.oracle.normal_form import normalise
from proofs_check.prover.tactics.aggregates.unknowns import describe, known_signs
from proofs_check.prover.tactics.algebraic.cases import split
from proofs_check.prover.tactics.ranges.antiderivatives import antiderivative
from proofs_check.prover.tactics.ranges.estimates import Estimate, by_step, ending, folds_in, is_universal, rewritten
from proofs_check.prover.tactics.ranges.range_induction import Sweep, index_for, sweep, sweeps
from proofs_check.prover.tactics.ranges.summands import is_explicit
from proofs_check.prover.tactics.ranges.unfolding import unfolding

_HEADS = (0, 1, 2, 4, 8, 16, 40)


def explicit_sums(goal: Goal) -> Iterator[tuple[Sweep, Atom, Poly]]:
    """Each sum in the goal whose terms are known, with its general term."""
    for along in sweeps(goal):
        for fold in along.folds:
            if fold.kind == "sum" and (t := along.term(fold)) and is_explicit(t, along.index):
                yield along, fold, t


def _telescopes(along: Sweep, t: Poly) -> list[list[Poly]]:
    """Guesses at the partial sums, the easier to confirm first: the integral, shifted; or multiples of the term."""
    if (integral := antiderivative(t, along.index)) is not None:
        return [[along.at(integral, along.i + shift) for shift in group] for group in ((0, 1), (Fraction(1, 2),))]
    powers = [t * along.i * c for c in (1, 2, -1, -2, -4)]
    return [[*(t * c for c in (-1, -2, -4, -10, 2)), *powers], [-t * fn.power(along.i, -1)]]


def bound_tails(goal: Goal) -> Iterator[Step]:
    for along, fold, t in explicit_sums(goal):
        if any(a.kind == "exp" and fold in all_atoms(a.args[0]) for a in goal.p.atoms):
            continue  # The logs come off first.
        if not any(other.body == fold.body for other in folds_in(*goal.region.terms) if other != fold):
            for guesses, heads in zip(_telescopes(along, t), (_HEADS[:-1], _HEADS), strict=True):
                tries = (_tail(goal, along, fold, t, count, guess) for count in heads for guess in guesses)
                yield from islice(filter(None, tries), 1)


def _tail(goal: Goal, along: Sweep, fold: Atom, t: Poly, count: int, guess: Poly) -> Step | None:
    world, last = along.world, along.low - 1 + count
    long = [*(h for h in goal.facts if not is_universal(h[0])), (along.high - last, NONNEGATIVE)]
    whole = normalise(world, long).region.samples
    tail = normalise(world, [*long, (along.i - last - 1, NONNEGATIVE), (along.high - along.i, NONNEGATIVE)]).region
    try:
        head = total(along.at(t, along.low + k) for k in range(count))
        there = replace_atoms(goal.p, {fold: head + along.at(guess, along.high) - along.at(guess, last)})
        excess = tail.samples.seen(guess - along.at(guess, along.i - 1) - t)
    except Rejected:
        return None
    if any(_is_violated(along.at(p, last), sign) for p, sign in fn.guards(guess)):
        return None
    if excess not in (POSITIVE, NEGATIVE) or np.isnan(whole.signs(there)).all():
        return None
    if not _helps(goal, fold, 1 if excess == POSITIVE else -1):
        return None
    if len(folds_in(*goal.terms)) == 1 and whole.seen(there) & ~goal.sign:
        return None
    if not oracle.proves(goal.region, along.high - last, NONNEGATIVE):
        return split(goal, along.high - last, penalty=-0.3)
    sign = NONPOSITIVE if excess == POSITIVE else NONNEGATIVE
    estimate = _bounded(goal, fold, count, guess, sign, list(_rectangle(along, t, guess, last, sign)))
    step = describe(goal).step([*known_signs(goal), estimate], "bound the tail of the sum, and ")
    return None if any(task.is_false for task in step.tasks) else step


def _rectangle(along: Sweep, t: Poly, guess: Poly, last: Poly, sign: Sign) -> Iterator[Estimate]:
    """With logs, the integral over a step is best compared with the term as a case of any step, of any width."""
    i, integral = along.index, antiderivative(t, along.index)
    if integral is None or not any(a.kind == "ln" and i in a.variables for a in t.atoms) or last.number is None:
        return
    x, y = (fresh("real", name, [t, *(h for h, _ in along.facts)]) for name in "xy")
    for shift, end in ((0, y), (1, x)):
        if guess == along.at(integral, along.i + shift):
            area = along.at(integral, lift(y)) - along.at(integral, lift(x))
            p = (lift(y) - lift(x)) * along.at(t, lift(end)) - area
            plain = [h for h in along.facts if not is_opaque(h[0])]
            domain = [(lift(x) - last - shift, NONNEGATIVE), (lift(y) - lift(x), NONNEGATIVE)]
            task, values = make_task(along.world, plain + domain, p, sign), {x: along.i + shift - 1, y: along.i + shift}
            if not task.is_false:
                yield Estimate(fn.substitute(p, values), sign, [task], partial(Writer.use, task=task, values=values))


def _is_violated(p: Poly, sign: Sign) -> bool:
    return p.number is not None and not sign_of(p.number) & sign


def inverse_squares(goal: Goal) -> Iterator[Step]:
    """Euler's value of the series, which weights such as 6·delta/(pi·i)^2 use in full."""
    for along, fold, t in explicit_sums(goal):
        if along.index not in (c := t * along.i**2).variables:
            wider = along.including(plain := atom("sum", fold.args[:2], "", INVERSE_SQUARE))
            euler = by_step(fn.PI**2 - lift(plain) * 6, POSITIVE, "basel", lift(plain))
            same = wider.summed(wider.partial(fold) - c * wider.partial(plain), NULL)
            estimates = [euler.after(along.having_values(plain)), same]
            yield describe(goal).step(estimates, "use Euler's sum of the inverse squares, and ")


def _helps(goal: Goal, fold: Atom, side: int) -> bool:
    """Whether an upper bound on the sum (side 1), or a lower one, could be what the goal needs."""
    slope = goal.p.by_powers(fold).get(1)
    return slope is None or not oracle.shows(goal.region, slope * side, POSITIVE)


def _bounded(goal: Goal, fold: Atom, count: int, guess: Poly, sign: Sign, lemmas: list[Estimate]) -> Estimate:
    """The sum against its first terms and what the guess gains after them."""
    low, high = fold.args[:2]
    along = sweep(goal, low + count, high, [ending(fold, lift(index_for(goal)))])
    tail = along.summed(along.partial(fold) - guess, sign, lemmas)
    trial = unfolding(along.world, along.outside)
    for k in reversed(range(count)):
        trial.peel(ending(fold, low + k))
    if count:
        trial.attempt("empty_range", lift(empty := ending(fold, low - 1)))
        trial.values[empty] = ZERO
    p = rewritten(tail.p, trial.values)

    def recipe(w: Writer) -> None:
        trial.replay(w)
        tail.recipe(w)
        rewritten(tail.p, trial.values, w)
        w.add(tail.p, p - tail.p)

    return Estimate(p, sign, tail.tasks, recipe)


def few_terms(goal: Goal) -> Iterator[Step]:
    """A range of bounded length has one case for each length."""
    for fold in folds_in(*goal.terms):
        length = fold.args[1] - fold.args[0]
        most = bounds.numeric(goal.region, length, -1) if length.number is None else None
        if most and (n := most.value.number) is not None and n <= _HEADS[-1]:
            yield split(goal, length - math.floor(n))
            return
