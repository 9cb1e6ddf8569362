"""Comparing sums term by term, after taking off the roots, logs and exponentials around them.

For example, sqrt(sum(ln(N[i]) for i in 1..k)) <= sqrt(sum(N[i] for i in 1..k)) where every N[i] >= 1.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice, product

from proofs_check.kernel import atoms as fn
from proofs_check.kernel.polynomials import ZERO, Poly, lift, total
from proofs_check.kernel.signs import NONNEGATIVE, NONZERO, NULL, POSITIVE, Sign
from proofs_check.prover.context.factoring import expand, factorise, multiply
from proofs_check.prover.context.shapes import atoms_of_kind, replace_atoms, term
from proofs_check.prover.engine.goals import Goal, Step
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import oracle
from proofs_check.prover.tactics.ranges.estimates import CALLS, Estimate, by_step, folds_in, subgoal
from proofs_check.prover.tactics.ranges.range_induction import Sweep, is_nonempty, sweeps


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
    for along, running, sign in _candidates(goal):
        if _unknowns_left(along, running, "sum", "prod"):
            continue
        if _unknowns_left(along, running, "greatest", *CALLS) or along.is_plausible(running, sign):
            yield _finish(goal, along.summed(running, sign)).step("compare term by term", penalty=-0.4)


def against_whole_sums(goal: Goal) -> Iterator[Step]:
    """The same, where each term must be compared with a sum, or needs a hypothesis on one."""
    spoken_of = any(folds_in(h) for h in goal.region.terms)
    is_termwise = any(x.kind == "integer" and x.name not in goal.region.world.claim.integers for x in goal.variables)
    for along, running, sign in islice(_candidates(goal), 0 if is_termwise else 2):
        if spoken_of or _unknowns_left(along, running, "sum", "prod"):
            termwise = along.summed(running, sign, thorough=True)
            yield _finish(goal, termwise).step("compare term by term", penalty=0.1)


def _candidates(goal: Goal) -> Iterator[tuple[Sweep, Poly, Sign]]:
    for along in sweeps(goal) if goal.sign != NONZERO else ():
        if not is_nonempty(goal, along):
            continue
        for moving, rest in dict.fromkeys(_running(along, goal.p, last) for last in (False, True)):
            counted = Poly((m, c) for m, c in rest if term(m).variables & along.count.variables)
            shares = [] if not moving else [rest] if goal.sign == NULL else [rest, counted, ZERO]
            for share, sign in product(dict.fromkeys(shares), dict.fromkeys([goal.sign, goal.sign | NULL])):
                left = (rest - share, goal.sign if sign & NULL else goal.sign | NULL)
                if oracle.proves(goal.region, *left) or (left[0] and not goal.region.samples.seen(left[0]) & ~left[1]):
                    yield along, moving + _per_index(along, share) * along.i, sign


def _per_index(along: Sweep, share: Poly) -> Poly:
    c, factors = factorise(share * fn.power(along.count, -1))
    return multiply(factors) * c


def _unknowns_left(along: Sweep, running: Poly, *kinds: str) -> bool:
    """The samples take folds and functions for free variables, so they cannot judge an increment that has any."""
    gain = running - along.at(running, along.i - 1)
    return any(atoms_of_kind([replace_atoms(gain, leaf.values)], *kinds) for leaf, _ in along.cases)


def unwrap(goal: Goal) -> Iterator[Step]:
    """Apply to both sides the inverse of a root or an exponential that holds a fold."""
    world = goal.region.world
    left = Poly((m, c) for m, c in goal.p if c > 0)
    right = left - goal.p
    wrapped = {(a, e) for m, _ in goal.p for a, e in m if folds_in(lift(a))}
    if not (left and right):
        return
    if any(a.kind == "exp" for a, _ in wrapped) and min(len(left), len(right)) == 1:
        sides = [subgoal(world, goal.facts, side, POSITIVE) for side in (left, right)]
        rest = subgoal(world, goal.facts, fn.ln(left) - fn.ln(right), goal.sign)
        step = by_step(goal.p, goal.sign, "ln_increasing", left, right)
        yield step.after(*sides, rest).step("take logarithms", penalty=-0.2)
    elif 1 < (n := math.lcm(*(e.denominator for a, e in wrapped if a.kind != "exp"))) <= 4:
        sides = [subgoal(world, goal.facts, side, NONNEGATIVE) for side in (left, right)]
        rest = subgoal(world, goal.facts, expand(left**n - right**n), goal.sign)

        def raised(w: Writer) -> None:
            w.step("combine", fn.power(left, n) - fn.power(right, n), [[(rest.p, 1)]])
            w.step("power_increasing", left, right, n)

        method = "square both sides" if n == 2 else f"raise both sides to the power {n}"
        yield (
            Estimate(goal.p, goal.sign, [], raised).after(*sides, rest).step(method, penalty=0.2 * (len(goal.p) - 3.5))
        )
