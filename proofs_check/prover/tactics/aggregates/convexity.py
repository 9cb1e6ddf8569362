"""The inequalities of Cauchy and Schwarz and of Jensen, each from a termwise inequality with a free parameter.

For example, sum(a[i] for i in 1..n)·sum(1/a[i] for i in 1..n) >= n^2 for positive a[i].
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, permutations

from proofs_check.kernel import atoms as fn
from proofs_check.kernel.atoms import UNKNOWN
from proofs_check.kernel.calculus import derivative, is_smooth
from proofs_check.kernel.polynomials import ONE, Atom, Poly, Rejected, constant, lift
from proofs_check.kernel.signs import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE
from proofs_check.prover.context.factoring import linear_in
from proofs_check.prover.context.shapes import atoms_of_kind, fresh, replace_atoms
from proofs_check.prover.engine.goals import Goal, Step
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import oracle
from proofs_check.prover.oracle.normal_form import extend, normalise
from proofs_check.prover.oracle.simplification import simplify
from proofs_check.prover.tactics.aggregates.unknowns import describe, known_comparisons, known_signs
from proofs_check.prover.tactics.ranges.estimates import Estimate, subgoal
from proofs_check.prover.tactics.ranges.range_induction import Parameters, Sweep, is_nonempty, sweeps

#: A general term, and the running sum of it.
Series = tuple[Poly, Poly]


def _series(along: Sweep) -> list[Series]:
    """The count of the indices, then the sums in the goal."""
    known = [(t, along.partial(a)) for a in along.folds if a.kind == "sum" and (t := along.term(a))]
    return [(ONE, along.i - along.low + 1), *known[:7]]


def _cauchy_schwarz(goal: Goal, along: Sweep) -> Iterator[Estimate]:
    """C^2 <= A·B where c^2 <= a·b for the terms, because x^2·a - 2·x·y·c + y^2·b is never negative."""
    series = _series(along)
    squares = [item for item in series if oracle.proves(along.region, item[0], NONNEGATIVE)]
    x = fresh("real", "x", goal.terms)
    y = fresh("real", "y", goal.terms)
    samples = along.region.samples
    triples = [(a, b, c) for a, b in combinations(squares, 2) for c in series if c not in (a, b) and samples.count]
    seen = {(a, b, c): samples.seen(a[0] * b[0] - c[0] * c[0]) for a, b, c in triples}
    equal = [triple for triple in triples if not seen[triple]]
    for (_, first), (_, second), (_, mixed) in equal or [triple for triple in triples if seen[triple] == POSITIVE][:3]:
        form = first * lift(x, 2) - mixed * lift(x) * lift(y) * 2 + second * lift(y, 2)
        yield _discriminant(along, form, x, y, *(along.at(p, along.high) for p in (first, second, mixed)))


def _discriminant(along: Sweep, form: Poly, x: Atom, y: Atom, a: Poly, b: Poly, c: Poly) -> Estimate:
    points = [(c, a), (b, c), (c, ONE), (ONE, ONE * 0), (ONE * 0, ONE)]
    forms = [along.summed(form, NONNEGATIVE, Parameters({x: u, y: v}, [])) for u, v in points]
    gap, half = a * b - c * c, constant(Fraction(1, 2))

    def absurd(w: Writer) -> None:
        w.step("combine", a, [[(forms[0].p, 1), (gap, -1)]])
        w.step("combine", b, [[(forms[1].p, 1), (gap, -1)]])
        w.step("combine", gap, [[(a, 1), (b - c * c * half, 1)], [(forms[2].p, 1), (half, 1)], [(b, 1), (-half, 1)]])

    return Estimate(gap, NONNEGATIVE, [], lambda w: w.suppose(gap, NEGATIVE, absurd)).after(*forms)


def _as_function(along: Sweep, value: Poly, argument: Poly, u: Atom) -> Poly | None:
    """f with value = f(argument), written in the variable u."""
    positive = oracle.proves(along.region, argument, NONNEGATIVE)
    region = extend(along.region, lift(u), POSITIVE).region if positive else along.region
    entries = [a for a in argument.atoms if a.kind in UNKNOWN and along.index in a.variables]
    for entry in entries or [a for a in argument.atoms if a == along.index]:
        if (parts := linear_in(argument, entry)) and (parts[1] == 1 or positive):
            solved = fn.power((lift(u) - parts[2]) * fn.power(parts[0], -1), 1 / Fraction(parts[1]))
            f = simplify(region, replace_atoms(value, {entry: solved}))[0]
            if along.index not in f.variables and is_smooth(f, u):
                return f
    return None


def _jensen(goal: Goal, along: Sweep) -> Iterator[Estimate]:
    """A convex f lies above its tangent at the mean of its arguments, with or without weights."""
    series, u = _series(along), fresh("real", "mean", goal.terms)
    for weight, weights in series:
        if not oracle.proves(along.region, weight, NONNEGATIVE):
            continue
        inverse, whole = fn.power(weight, -1), along.at(weights, along.high)
        for (value, values), (argument, arguments) in permutations([s for s in series[1:] if s[0] != weight], 2):
            try:
                f = _as_function(along, value * inverse, argument * inverse, u)
                if f is None or not (curvature := derivative(slope := derivative(f, u), u)):
                    continue
            except Rejected:
                continue
            domain = [(p, sign & NONZERO) for p, sign in fn.guards(f * slope + f) if u in p.variables]
            if not all(oracle.proves(along.region, fn.substitute(p, {u: argument * inverse}), s) for p, s in domain):
                continue
            for sign in (POSITIVE, NONNEGATIVE) if curvature.variables else ():
                if oracle.proves(along.region, argument * inverse, sign):
                    domain.insert(0, (lift(u), sign))
                    break
            seen = normalise(along.world, [*goal.facts, *domain]).region.samples.seen(curvature)
            if seen in (POSITIVE, NEGATIVE):
                tangent = weights * f + slope * (arguments - weights * lift(u))
                mean = along.at(arguments, along.high) * fn.power(whole, -1)
                running = (values - tangent) * (1 if seen == POSITIVE else -1)
                estimate = along.summed(running, NONNEGATIVE, Parameters({u: mean}, domain))
                yield estimate.after(subgoal(along.world, goal.facts, whole, POSITIVE))


def by_convexity(goal: Goal) -> Iterator[Step]:
    found: list[Estimate] = []
    for along in sweeps(goal):
        if not is_nonempty(goal, along) or not atoms_of_kind(goal.terms, "sum"):
            continue
        for source, name in ((_cauchy_schwarz, "Cauchy and Schwarz"), (_jensen, "Jensen")):
            for estimate in source(goal, along):
                if not estimate.is_false:
                    found.append(estimate)
                    remark = f"use the inequality of {name}, and "
                    yield describe(goal).step([*known_signs(goal), estimate], remark)
    if found:
        description, remark = describe(goal), "use convexity, and "
        for estimate in found[:4] if known_comparisons(goal) else ():
            yield description.step([*known_signs(goal), *known_comparisons(goal), estimate], remark, -0.2)
        if len(found) > 1:
            yield description.step([*known_signs(goal), *found[:4]], remark, -0.1)
