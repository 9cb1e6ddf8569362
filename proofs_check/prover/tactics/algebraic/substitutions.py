"""Changes of variable: a goal about x follows from the same goal about t, read at t = ln x, x/y, sqrt x and so on.

For example, the logarithmic mean of x and y is a claim about x/y alone.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import permutations

import numpy as np

from proofs_check.kernel import atoms as fn
from proofs_check.kernel.calculus import SMOOTH, derivative, is_smooth
from proofs_check.kernel.polynomials import ONE, Atom, Poly, Rejected, lift
from proofs_check.kernel.signs import ANY, NONNEGATIVE, NONZERO, POSITIVE
from proofs_check.prover.context.factoring import linear_in
from proofs_check.prover.context.facts import Hypothesis
from proofs_check.prover.context.shapes import HIGH_POWER, all_atoms, common_unit, fresh, is_algebraic, size
from proofs_check.prover.engine.goals import Goal, Step
from proofs_check.prover.oracle import bounds, oracle


def _changed(goal: Goal, x: Atom, t: Atom, old: Poly, new: Poly, more: Iterable[Hypothesis] = ()) -> Step | None:
    """x = old in terms of t, and t = new in terms of x."""
    try:
        hypotheses = [*((fn.substitute(h, {x: old}), sign) for h, sign in goal.facts), *more, (old, ANY)]
        task = goal.task(fn.substitute(goal.p, {x: old}), goal.sign, hypotheses)
    except Rejected:
        return None
    return Step("change variable: {} = {}", [lift(t), new], [task], lambda w: w.use(task, {t: new}))


def _gains(goal: Goal, step: Step | None, slack: float = 1) -> bool:
    """Whether the new goal has fewer variables, or is smaller."""
    if step is None or (new := step.tasks[0].goal) is None:
        return step is not None
    return len(new.variables) < len(goal.variables) or (
        len(new.variables) == len(goal.variables) and size(new.p) < slack * size(goal.p)
    )


def _is_positive(goal: Goal, x: Atom) -> bool:
    return oracle.shows(goal.region, lift(x), POSITIVE) is not None


def merge_variables(goal: Goal) -> Iterator[Step]:
    """The goal depends on two variables only through their ratio, their product, their sum or their difference."""
    t, samples = fresh("real", "t", goal.terms), goal.region.samples
    for x, y in permutations(goal.variables, 2):
        if x.kind == "integer" and is_algebraic(goal.p):
            continue
        for k in _scalings(goal, x, y):
            if oracle.shows(goal.region, lift(y), NONZERO if k.denominator == 1 else POSITIVE):
                old = lift(t) * lift(y, k)
                if _frees(goal, x, y, old) and (step := _changed(goal, x, t, old, lift(x) * lift(y, -k))):
                    yield step
                    return
        for side in (1, -1) if x < y and samples.count and _has_sum(goal, x, y) else ():
            old = lift(t) + lift(y) * side
            if _frees(goal, x, y, old) and (step := _changed(goal, x, t, old, lift(x) - lift(y) * side)):
                yield step
                return


def _frees(goal: Goal, x: Atom, y: Atom, old: Poly) -> bool:
    """Whether, to judge by the samples, y only scales the goal once x is written so."""
    if not (is_smooth(goal.p, x) and is_smooth(goal.p, y)):
        return False
    path = derivative(old, y) if len(old) > 1 else derivative(old, y) * fn.power(old, -1) * lift(x)
    change = derivative(goal.p, x) * path + derivative(goal.p, y)
    samples = goal.region.samples
    if not samples.seen(change):
        return True
    weight = lift(y) if len(old) == 1 else ONE
    rates = samples.values(change * weight) / samples.values(goal.p)
    rates = rates[(np.abs(samples.slack(goal.p)) > 1e-4) & np.isfinite(rates)]
    return len(rates) > 4 and float(np.quantile(np.abs(rates - np.median(rates)), 0.8)) < 1e-6


def _has_sum(goal: Goal, x: Atom, y: Atom) -> bool:
    """Whether x and y stand together in every function's argument, or else in exponentials alone."""
    inner = [a for a in all_atoms(goal.p) if a.args and a.kind != "exp"]
    return all((x in a.variables) == (y in a.variables) for a in inner)


def _scalings(goal: Goal, x: Atom, y: Atom) -> list[Fraction]:
    """The k for which x -> c^k·x, y -> c·y might scale the goal as a whole."""
    candidates = {Fraction(k) for k in (1, -1, 2, -2, Fraction(1, 2), Fraction(-1, 2))}
    arguments = [(a.kind, a.args[0]) for a in all_atoms(goal.p) if a.args and not a.variables.isdisjoint((x, y))]
    for kind, p in [*arguments, ("goal", goal.p)]:
        if any(a.kind == "base" and not a.variables.isdisjoint((x, y)) for a in p.atoms):
            continue
        degrees = {(dict(m).get(x, 0), dict(m).get(y, 0)) for m, _ in p}
        weights = {k: {k * i + j for i, j in degrees} for k in candidates}
        candidates = {
            k for k in candidates if len(weights[k]) == 1 and (kind in ("ln", "base", "goal") or weights[k] == {0})
        }
    return sorted(candidates, key=lambda k: (abs(k) != 1, k.denominator, -k))


def simplify_variable(goal: Goal) -> Iterator[Step]:
    """Take a log, an exponential, a root or a compound argument as the new variable."""
    t = fresh("real", "t", goal.terms)
    found: list[Step | None] = []
    for x in goal.variables:
        inner = [a for a in all_atoms(goal.p) if x in a.variables and a.args]
        if any(a.kind not in SMOOTH for a in inner):
            continue
        if fn.ln(lift(x)).atoms[0] in inner and _is_positive(goal, x):
            found.append(_changed(goal, x, t, fn.exp(lift(t)), fn.ln(lift(x))))
        for factor in inner:
            found.append(_invert(goal, x, t, factor))
        ends = bounds.segment(goal.region, x)
        for end in [end.value for end in ends.lower + ends.upper if end.value.number and x.kind == "real"][:2]:
            shifted = _changed(goal, x, t, lift(t) + end, lift(x) - end)
            found.append(shifted if _gains(goal, shifted, 0.85) else None)
        exponents = [e for p in (goal.p, *(a.args[0] for a in inner)) for e in p.by_powers(x) if e]
        unit = common_unit(exponents)
        if unit not in (0, 1) and unit.denominator <= 12 and oracle.shows(goal.region, lift(x), NONNEGATIVE):
            found.append(_changed(goal, x, t, lift(t, 1 / unit), lift(x, unit), [(lift(t), NONNEGATIVE)]))
    yield from [step for step in found if step and _gains(goal, step, 1.25)][:4]


def name_even_powers(goal: Goal) -> Iterator[Step]:
    """In a goal of high degree, take x^2 as the new variable where x stands only in even powers."""
    polynomials = [*goal.terms, *(arg for p in goal.terms for a in all_atoms(p) for arg in a.args)]
    t = fresh("real", "t", goal.terms)
    for x in goal.variables:
        exponents = [e for p in polynomials for e in p.by_powers(x)]
        if x.kind == "real" and max(exponents) >= HIGH_POWER and not any(e % 2 for e in exponents):
            if step := _changed(goal, x, t, lift(t, Fraction(1, 2)), lift(x, 2), [(lift(t), NONNEGATIVE)]):
                yield replace(step, penalty=-0.3)
            return


def _invert(goal: Goal, x: Atom, t: Atom, factor: Atom) -> Step | None:
    """t is an exponential of a multiple of x, or a root or a log's argument that is linear in x."""
    parts = linear_in(factor.args[0], x)
    if (
        not parts
        or parts[1] != 1
        or x in (parts[0] + parts[2]).variables
        or not oracle.shows(goal.region, parts[0], NONZERO)
    ):
        return None
    a, _, b = parts
    exponents = [
        e for p in (goal.p, *(arg for f in all_atoms(goal.p) for arg in f.args)) for e in p.by_powers(factor) if e
    ]
    n = (unit := common_unit(exponents)).denominator
    if factor.kind == "exp":
        old, new, sign = fn.ln(lift(t)) * (1 / unit), lift(factor, unit), POSITIVE
    elif factor.kind == "base" and 1 < n <= 6:
        old, new, sign = lift(t, n), lift(factor, Fraction(1, n)), NONNEGATIVE
    elif factor.kind == "ln" and b:
        old, new, sign = fn.exp(lift(t)), lift(factor), ANY
    else:
        return None
    return _changed(goal, x, t, (old - b) * fn.power(a, -1), new, [(lift(t), sign)])
