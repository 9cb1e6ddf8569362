"""Interval arithmetic on a bounded box, and cutting off the ends of a range at which it cannot work.

For example, exp(x) <= 1 + x + x^2 for 1 <= x <= 1.79.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from proofs_check.kernel.calculus import SMOOTH, is_smooth
from proofs_check.kernel.enclosure import boxes_needed
from proofs_check.kernel.functions import BY_LAWS
from proofs_check.kernel.polynomials import Atom, Poly, lift
from proofs_check.kernel.signs import NONNEGATIVE, NONZERO, POSITIVE
from proofs_check.prover.context.constants import simplest_within
from proofs_check.prover.context.samples import Array
from proofs_check.prover.context.shapes import all_atoms, atoms_of_kind, size
from proofs_check.prover.engine.goals import Goal, Step
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import bounds
from proofs_check.prover.tactics.algebraic.cases import partition, split
from proofs_check.prover.tactics.calculus.quotients import quotients

BITS = 100


def _can_enclose(p: Poly) -> bool:
    return all(a.kind in SMOOTH | BY_LAWS or a.kind in ("real", "integer", "pi") for a in all_atoms(p))


def few_boxes(goal: Goal) -> Iterator[Step]:
    return _enclose(goal, 1500)


def many_boxes(goal: Goal) -> Iterator[Step]:
    return _enclose(goal, 25_000)


def _enclose(goal: Goal, work: int) -> Iterator[Step]:
    if not (0 < len(goal.variables) <= 3 and _can_enclose(goal.p)):
        return
    ends = {x: [bounds.numeric(goal.region, lift(x), side) for side in (1, -1)] for x in goal.variables}
    box = {
        x: (Fraction(low.value.number or 0), Fraction(high.value.number or 0))
        for x, (low, high) in ends.items()
        if low and high
    }
    slack = np.abs(goal.region.samples.slack(goal.p))
    # Where the terms nearly cancel everywhere, as in a close approximation, floats cannot tell if the goal is tight.
    is_close = len(box) == 1 and bool(len(slack)) and np.median(slack) < 1e-4
    if len(box) < len(ends) or ((slack < 1e-13).any() and not is_close):
        return
    if (
        len(box) == 1
        and not bounds.segment(goal.region, x := goal.variables[0]).unsolved
        and any(_is_awkward(goal, x, side) for side in (1, -1))
    ):
        return
    constraints = [
        h
        for h, sign in goal.facts
        if sign in (POSITIVE, NONNEGATIVE)
        and h.variables <= box.keys()
        and _can_enclose(h)
        and (len(h.atoms) > 1 or len(h) > 2 or atoms_of_kind([h], *BY_LAWS))
    ]
    most = int(work / (size(goal.p) * len(box))) + (150 if is_close else 2)
    if boxes_needed(goal.p, box, constraints, BITS, most):

        def justify(w: Writer) -> None:
            w.show(*(end.fact for pair in ends.values() for end in pair if end))
            w.step("enclose", goal.p, [(lift(x), *box[x]) for x in box], constraints, BITS)

        yield Step("use interval arithmetic", [], [], justify)


def cut_ends(goal: Goal) -> Iterator[Step]:
    """Cut a range at simple rationals up to which, from each awkward end, a derivative keeps its sign."""
    samples = goal.region.samples
    if len(goal.variables) != 1 or not is_smooth(goal.p, x := goal.variables[0]) or samples.count < 20:
        return
    order = np.argsort(values := samples.values(lift(x)))
    sides = [side for side in (1, -1) if _is_awkward(goal, x, side)]
    for rank, quotient in enumerate([q for q in quotients(goal, x)[0] if samples.seen(q.slope) == NONZERO][:2]):
        signs = samples.signs(quotient.slope)[order]
        cuts = {_first_stretch(values[order][::side], signs[::side]) for side in sides}
        if gaps := [lift(x) - cut for cut in sorted(cut for cut in cuts if cut is not None)]:
            yield partition(goal, gaps, 0.4 * rank - 0.1 - 0.15 * len(gaps))


def _is_awkward(goal: Goal, x: Atom, side: int) -> bool:
    """Whether intervals cannot reach this end: it is infinite, singular, or the goal is tight there."""
    end = bounds.numeric(goal.region, lift(x), side)
    if end is None:
        return True
    at = Fraction(end.value.number or 0)
    return not boxes_needed(goal.p, {x: (at, at)}, [], BITS, 1) or bool(bounds.segment(goal.region, x).unsolved)


def _first_stretch(places: Array, signs: Array) -> Fraction | None:
    clear = np.abs(signs) == 1
    places, signs = places[clear], signs[clear]
    change = int(np.argmax(signs != signs[0]))
    if change < 2:
        return None
    last = float(places[change - 1])
    room = min(abs(last - places[0]), max(abs(last), 1))
    inner = last + math.copysign(room, places[0] - last) * 0.5
    edge = last + math.copysign(room, places[0] - last) * 0.02
    return simplest_within(*sorted((Fraction(inner), Fraction(edge)))) if room > 1e-12 else None


def halve(goal: Goal) -> Iterator[Step]:
    """Split the range of the only variable in the middle of the samples."""
    if len(goal.variables) == 1 and goal.region.samples.count >= 20:
        (x,) = goal.variables
        low, high = np.quantile(goal.region.samples.values(lift(x)), [0.4, 0.62])
        if low < high:
            yield split(goal, lift(x) - simplest_within(Fraction(low), Fraction(high)))
