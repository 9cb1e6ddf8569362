"""Comparing sums term by term, after taking off the roots, logs and exponentials around them.

For example, sqrt(sum(ln(N[i]) for i in 1..k)) <= sqrt(sum(N[i] for i in 1..k)) where every N[i] >= 1.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import product

from proofs_check.kernel import functions as fn
from proofs_check.kernel.polynomials import ZERO, Atom, Poly, lift, total
from proofs_check.kernel.signs import NONNEGATIVE, NONZERO, NULL, POSITIVE, Sign
from proofs_check.search import oracle
from proofs_check.search.factoring import expand, factorise, multiply
from proofs_check.search.facts import Fact
from proofs_check.search.goals import Goal, Step
from proofs_check.search.shapes import all_atoms, atoms_of_kind, replace_atoms, term
from proofs_check.search.writer import Writer
from proofs_check.tactics.opaque.estimates import CALLS, FOLDS, Estimate, folds_in, subgoal
from proofs_check.tactics.opaque.sweeps import Sweep, is_nonempty, sweeps


def _running(along: Sweep, p: Poly, last: bool = False) -> tuple[Poly, Poly]:
    """p as (moving, rest). In each product one sum moves with the index, and the other factors stay as they are."""
    moving, rest = [], []
    for monomial, c in p:
        sums = [a for a, e in monomial if a.kind == "sum" and a in along.folds and e >= 1]
        if sums:
            fold = sums[-last]
            moving.append(term(monomial, c) * lift(fold, -1) * along.partial(fold))
        else:
            rest.append(term(monomial, c))
    return total(moving), total(rest)


def _finish(goal: Goal, estimate: Estimate) -> Estimate:
    """The goal is the estimate, or the estimate plus something of the right sign."""
    gap = subgoal(goal.region.world, goal.facts, goal.p - estimate.p, _weak(goal, estimate))
    return Estimate(goal.p, goal.sign, [], lambda w: w.add(estimate.p, gap.p)).after(estimate, gap)


def _weak(goal: Goal, estimate: Estimate) -> Sign:
    return goal.sign if estimate.sign & NULL else goal.sign | NULL


def term_by_term(goal: Goal) -> Iterator[Step]:
    """The other terms of the goal are shared equally among the indices, or in part left aside."""
    for along in sweeps(goal) if goal.sign != NONZERO else ():
        if not is_nonempty(goal, along):
            continue
        for moving, rest in dict.fromkeys(_running(along, goal.p, last) for last in (False, True)):
            if not moving:
                continue
            counted = Poly((m, c) for m, c in rest if term(m).variables & along.count.variables)
            shares = [rest] if goal.sign == NULL else [rest, counted, ZERO]
            for share, sign in product(dict.fromkeys(shares), dict.fromkeys([goal.sign, goal.sign | NULL])):
                running = moving + _per_index(along, share) * along.i
                if not _is_hopeless(along, running, sign):
                    yield _finish(goal, along.summed(running, sign)).step("compare term by term", penalty=-0.4)


def _per_index(along: Sweep, share: Poly) -> Poly:
    c, factors = factorise(share * fn.power(along.count, -1))
    return multiply(factors) * c


def _is_hopeless(along: Sweep, running: Poly, sign: Sign) -> bool:
    """The samples know nothing of folds and functions, so they judge only an increment without any."""
    gain = running - along.at(running, along.i - 1)
    if any(atoms_of_kind([replace_atoms(gain, leaf.values)], *FOLDS, *CALLS) for leaf, _ in along.cases):
        return False
    return not along.is_plausible(running, sign)


def with_multipliers(goal: Goal) -> Iterator[Step]:
    """Term by term, after subtracting small multiples of the hypotheses on the same sums."""
    for along in sweeps(goal) if goal.sign in (POSITIVE, NONNEGATIVE, NULL) else ():
        usable = [(h, sign) for h, sign in goal.facts if sign != NONZERO and _running(along, h)[0]][:3]
        options = [(0, 1, -1, 2, -2) if sign == NULL else (0, 1, 2) for _, sign in usable]
        for weights in sorted(product(*options), key=lambda weights: sum(map(abs, weights)))[1:]:
            used = [h * weight for (h, _), weight in zip(usable, weights, strict=True) if weight]
            moving, rest = _running(along, goal.p - total(used))
            running = moving + _per_index(along, rest) * along.i
            if is_nonempty(goal, along) and along.is_plausible(running, goal.sign | NULL):
                step = _finish(goal, along.summed(running, goal.sign | NULL))
                yield step.step("compare term by term, with the hypotheses on the sums", penalty=-0.2)
                break


def along_the_range(goal: Goal) -> Iterator[Step]:
    """Induction on the partial sums and products, while the length stays as it is everywhere else."""
    for along in sweeps(goal):
        inside = [a for a in along.folds if a in all_atoms(goal.p)]
        if inside and (end := along.high.only_atom) and _is_tied(goal, end):
            running = replace_atoms(goal.p, {a: along.partial(a) for a in inside})
            moved = replace_atoms(goal.p, {end: along.i, **{a: along.partial(a) for a in inside}})
            for candidate in dict.fromkeys([moved, running]):
                if along.at(candidate, along.high) == goal.p and along.index not in _held(goal, candidate, along):
                    yield along.invariant(candidate, goal.sign).step("use induction: along the range", penalty=0.2)


def _held(goal: Goal, running: Poly, along: Sweep) -> frozenset[Atom]:
    return frozenset().union(*(a.variables for a in folds_in(running) if a not in along.moving))


def _is_tied(goal: Goal, end: Atom) -> bool:
    """Whether the length is also in a body or in a hypothesis on a fold, where ordinary induction would move it."""
    return any(end in arg.variables for a in folds_in(goal.p) for arg in a.args[2:]) and not folds_in(
        *goal.region.terms
    )


def unwrap(goal: Goal) -> Iterator[Step]:
    """Apply to both sides the inverse of a root, a log or an exponential that holds a fold."""
    if goal.sign == NONZERO:
        return
    world = goal.region.world
    for factor in sorted((a for a in goal.p.atoms if folds_in(lift(a))), key=len, reverse=True):
        powers = goal.p.by_powers(factor)
        if factor.kind == "ln" and set(powers) <= {0, 1}:
            if slope := oracle.either_way(goal.region, powers[1], POSITIVE):
                side = 1 if slope.p == powers[1] else -1
                scaled = goal.p * fn.power(slope.p, -1)
                a, b = (lift(factor), lift(factor) - scaled * side)[::side]
                rest = subgoal(world, goal.facts, fn.exp(a) - fn.exp(b), goal.sign)

                def recipe(w: Writer, a: Poly = a, b: Poly = b, slope: Fact = slope) -> None:
                    w.step("exp_increasing", a, b)
                    w.step("combine", goal.p, [[(a - b, 1), (slope.p, 1)]])

                shown = Estimate(slope.p, POSITIVE, [], lambda w, slope=slope: w.show(slope))
                yield Estimate(goal.p, goal.sign, [], recipe).after(shown, rest).step("exponentiate")
                return
    left = Poly((m, c) for m, c in goal.p if c > 0)
    right = left - goal.p
    wrapped = {(a, e) for m, _ in goal.p for a, e in m if folds_in(lift(a))}
    if not (left and right):
        return
    if any(a.kind == "exp" for a, _ in wrapped) and min(len(left), len(right)) == 1:
        sides = [subgoal(world, goal.facts, side, POSITIVE) for side in (left, right)]
        rest = subgoal(world, goal.facts, fn.ln(left) - fn.ln(right), goal.sign)
        step = Estimate(goal.p, goal.sign, [], lambda w: w.step("ln_increasing", left, right))
        yield step.after(*sides, rest).step("take logarithms", penalty=-0.2)
    elif 1 < (n := math.lcm(*(e.denominator for a, e in wrapped if a.kind != "exp"))) <= 4:
        sides = [subgoal(world, goal.facts, side, NONNEGATIVE) for side in (left, right)]
        rest = subgoal(world, goal.facts, expand(left**n - right**n), goal.sign)

        def raised(w: Writer) -> None:
            w.step("combine", fn.power(left, n) - fn.power(right, n), [[(rest.p, 1)]])
            w.step("power_increasing", left, right, n)

        method = "square both sides" if n == 2 else f"raise both sides to the power {n}"
        yield Estimate(goal.p, goal.sign, [], raised).after(*sides, rest).step(method, penalty=0.2 * (len(goal.p) - 3))
