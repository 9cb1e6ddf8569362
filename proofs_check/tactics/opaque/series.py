"""Sums of known terms: after the first few, the rest is bounded by something that telescopes.

For example, sum(1/i^2 for i in 1..n) <= 1.65, through the integral of 1/x^2 from 4.5.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from proofs_check.kernel import functions as fn
from proofs_check.kernel.polynomials import ZERO, Atom, Poly, Rejected, lift, total
from proofs_check.kernel.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, Sign
from proofs_check.search import bounds, oracle
from proofs_check.search.goals import Goal, Step
from proofs_check.search.normal_form import normalise
from proofs_check.search.shapes import is_opaque, replace_atoms
from proofs_check.search.writer import Writer
from proofs_check.tactics.cases import split
from proofs_check.tactics.opaque.antiderivatives import antiderivative
from proofs_check.tactics.opaque.estimates import Estimate, ending, folds_in, named, named_facts, rewritten
from proofs_check.tactics.opaque.summands import is_explicit
from proofs_check.tactics.opaque.sweeps import Sweep, index_for, sweep, sweeps
from proofs_check.tactics.opaque.unfolding import unfolding
from proofs_check.tactics.opaque.unknowns import describe, known_signs

_HEADS = (0, 1, 2, 4, 8, 16, 40)


def explicit_sums(goal: Goal) -> Iterator[tuple[Sweep, Atom, Poly]]:
    """Each sum in the goal whose terms are known, with its general term."""
    for along in sweeps(goal):
        for fold in along.folds:
            if fold.kind == "sum" and (t := along.term(fold)) and is_explicit(t, along.index):
                yield along, fold, t


def _telescopes(along: Sweep, t: Poly) -> Iterator[Poly]:
    """Guesses at the partial sums: the integral, shifted; a geometric tail; the tail of a power."""
    if (integral := antiderivative(t, along.index)) is not None:
        for shift in (0, 1, Fraction(1, 2)):
            yield along.at(integral, along.i + shift)
    else:
        yield from (t * along.i * c for c in (1, 2, -1, -2, -4))
        yield from (t * c for c in (-1, -2, -4, -10, 2))
        yield t * fn.power(along.i, -1) * -1


def bound_tails(goal: Goal) -> Iterator[Step]:
    world = goal.region.world
    for along, fold, t in explicit_sums(goal):
        if any(other.body == fold.body for other in folds_in(*goal.region.terms) if other != fold):
            continue
        guesses = list(_telescopes(along, t))
        for count in _HEADS:
            last = along.low - 1 + count
            long = [*named_facts(world, goal.facts), (along.high - last, NONNEGATIVE)]
            whole = normalise(world, long).region.samples
            tail = normalise(world, [*long, (along.i - last - 1, NONNEGATIVE), (along.high - along.i, NONNEGATIVE)])
            for guess in guesses if whole.count and not is_opaque(t) else ():
                try:
                    head = total(along.at(t, along.low + k) for k in range(count))
                    value = head + along.at(guess, along.high) - along.at(guess, last)
                    excess = tail.region.samples.seen(guess - along.at(guess, along.i - 1) - t)
                    there = named(world, replace_atoms(goal.p, {fold: value}))
                except Rejected:
                    continue
                if excess not in (POSITIVE, NEGATIVE) or np.isnan(whole.signs(there)).all():
                    continue
                side = 1 if excess == POSITIVE else -1
                if not _helps(goal, fold, side) or (len(folds_in(*goal.terms)) == 1 and whole.seen(there) & ~goal.sign):
                    continue
                if not oracle.proves(goal.region, along.high - last, NONNEGATIVE):
                    yield split(goal, along.high - last, penalty=-0.3)
                    return
                estimate = _bounded(goal, fold, count, guess, NONPOSITIVE if side > 0 else NONNEGATIVE)
                step = describe(goal).step([*known_signs(goal), estimate], "bound the tail of the sum, and ", -0.4)
                if not any(task.is_false for task in step.tasks):
                    yield step
                    break
            else:
                continue
            break


def _helps(goal: Goal, fold: Atom, side: int) -> bool:
    """Whether an upper bound on the sum (side 1), or a lower one, could be what the goal needs."""
    slope = goal.p.by_powers(fold).get(1)
    return slope is None or not oracle.shows(goal.region, slope * side, POSITIVE)


def _bounded(goal: Goal, fold: Atom, count: int, guess: Poly, sign: Sign) -> Estimate:
    """The sum against its first terms and what the guess gains after them."""
    low, high = fold.args[:2]
    along = sweep(goal, low + count, high, [ending(fold, lift(index_for(goal)))])
    tail = along.summed(along.partial(fold) - guess, sign)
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
        if length.number is None and (most := bounds.numeric(goal.region, length, -1)):
            if (n := most.value.number) is not None and n <= _HEADS[-1]:
                yield split(goal, length - math.floor(n))
                return
