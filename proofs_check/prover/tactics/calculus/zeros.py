"""Split where the goal is tight, or its derivative vanishes, so that each piece has such a point at an end.

For example, the Kearns-Saul inequality, which is an equality at t = 0 and again at t = 2·ln((1 - p)/p).
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise, permutations

import numpy as np

from proofs_check.kernel.atoms import at_arguments, substitute
from proofs_check.kernel.calculus import derivative
from proofs_check.kernel.functions import BY_LAWS, FUNCTIONS
from proofs_check.kernel.functions.record import formula
from proofs_check.kernel.polynomials import ZERO, Atom, Poly, Rejected, constant, lift
from proofs_check.kernel.signs import NEGATIVE, NONNEGATIVE, NULL, POSITIVE
from proofs_check.prover.context.constants import estimate, simplest_within
from proofs_check.prover.context.factoring import factorise
from proofs_check.prover.context.facts import Fact
from proofs_check.prover.context.samples import Samples
from proofs_check.prover.context.shapes import atoms_of_kind, size
from proofs_check.prover.engine.goals import Goal, Step
from proofs_check.prover.oracle import bounds
from proofs_check.prover.oracle.simplification import simplify
from proofs_check.prover.tactics.algebraic.cases import is_mixed, partition, split
from proofs_check.prover.tactics.calculus.quotients import quotients


def vanishes(goal: Goal, p: Poly, x: Atom, value: Poly) -> bool:
    try:
        there = substitute(p, {x: value})
        return not goal.region.samples.seen(there) and not factorise(simplify(goal.region, there)[0])[0]
    except Rejected:
        return False


def _troughs(goal: Goal, x: Atom) -> list[Poly]:
    """The simplest rationals at which the derivative turns from negative to positive, as closely as floats can tell.

    Where a function has its exact values at multiples of another unit, such as π, those are tried too.
    """
    found = []
    units = dict.fromkeys(["1", *(FUNCTIONS[a.kind].unit for a in atoms_of_kind([goal.p], *BY_LAWS))])
    for quotient in quotients(goal, x)[0][:1]:
        for low, high in _rises(goal.region.samples, x, quotient.slope)[:4]:
            for _ in range(6):
                grid = Samples({x: np.linspace(low, high, 33)}, 33)
                low, high = next(iter(_rises(grid, x, quotient.slope)), (low, high))
            for unit in (at_arguments(formula(text)) for text in units):
                length = estimate(unit) or Fraction(1)
                found.append((simplest_within(Fraction(low) / length, Fraction(high) / length), unit))
    return [unit * multiple for multiple, unit in found if multiple.denominator < 10**5]


def _rises(samples: Samples, x: Atom, p: Poly) -> list[tuple[float, float]]:
    clear = sorted((v, s) for v, s in zip(samples.values(lift(x)), samples.signs(p), strict=True) if abs(s) == 1)
    return [(float(a), float(b)) for (a, before), (b, after) in pairwise(clear) if before < after]


def _simple_places(goal: Goal, x: Atom) -> list[Poly]:
    places = [constant(c) for c in (0, 1, -1, Fraction(1, 2), 2)]
    if len(goal.variables) == 1:
        places += _troughs(goal, x)
    for first, y in permutations(goal.variables, 2):
        places += [lift(y), -lift(y), 1 - lift(y)] if first == x and x < y else []
    return list(dict.fromkeys(places))


def at_zeros(goal: Goal) -> Iterator[Step]:
    for x in goal.variables:
        for value in _simple_places(goal, x):
            if is_mixed(goal, lift(x) - value) and vanishes(goal, goal.p, x, value):
                yield split(goal, lift(x) - value, (POSITIVE, NULL, NEGATIVE), -0.15)


def at_hidden_zeros(goal: Goal) -> Iterator[Step]:
    """Try the roots of higher derivatives too, and the mirror images of other zeros in them."""
    for x in goal.variables if len(goal.variables) <= 3 and size(goal.p) < 120 else ():
        for quotient in quotients(goal, x)[0][:2]:
            places, higher = _simple_places(goal, x), quotient.slope
            for _ in range(2):
                higher = derivative(higher, x)
                for f, _ in factorise(higher)[1]:
                    if x in f.variables and len(f) < 6 and (root := bounds.solve(goal.region, Fact(f, NONNEGATIVE), x)):
                        places += [
                            root[1].value,
                            *(root[1].value * 2 - other for other in [ZERO, *map(lift, f.variables - {x})]),
                        ]
            cuts = [
                v for v in dict.fromkeys(places) if is_mixed(goal, lift(x) - v) and vanishes(goal, quotient.slope, x, v)
            ]
            if cuts and not (
                len(cuts) == 1 and vanishes(goal, goal.p, x, cuts[0]) and cuts[0] in _simple_places(goal, x)
            ):
                cuts.sort(key=lambda v: float(np.nanmedian(goal.region.samples.values(v))))
                yield partition(goal, [lift(x) - v for v in cuts], -0.3 - 0.25 * len(cuts))
