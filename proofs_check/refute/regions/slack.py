"""How far a point is from being a witness, as one float to minimise.

An admissible point scores the logarithm of the slack in the target, so that the search still sees progress when the
sides agree to 300 digits. A point outside the region scores more than any inside, by how far outside it is.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import TypeAlias

from flint import ctx

from proofs_check.expressions.building import summands
from proofs_check.kernel.terms import Num, Op, Term
from proofs_check.numerics.balls import ONE, ZERO, Ball, Values, compile_term, log_size
from proofs_check.numerics.simplicity import size
from proofs_check.refute.regions.layouts import Problem

MOST_BITS = 8192
_BLURRED = ONE / 1000

#: A witness; a tie that would be a witness if it is exact; a tie that would not; the least score outside the region.
FOUND, TIED, HARMLESS_TIE, OUTSIDE, NO_VALUE = -math.inf, -1e300, 900.0, 1000.0, 1e9

#: From the values, the target's sides and the positive gap between them to the logarithm of a slack.
Measure: TypeAlias = Callable[[Values, Ball, Ball, Ball], float]


def score(problem: Problem, values: Values, measure: Measure, last: bool) -> float | None:
    """None means that the precision is too low to tell. With `last`, a tiny gap around zero is taken for a tie."""
    outside = 0.0
    for condition in problem.conditions:
        if condition.guard and not condition.applies(values):
            continue
        left, right = condition.left(values), condition.right(values)
        if condition.relation != "==" and left < right:
            continue
        if left > right or left < right:
            if condition.relation != "!=":
                outside += math.exp(max(min(by_ratio(values, left, right, abs(left - right)), 30), -30))
        elif not (gap := left - right).is_finite():
            outside += 1e16
        elif problem.jumps and gap.rad() > _BLURRED and ctx.prec < MOST_BITS:
            return None
        elif condition.relation in ("<", "!="):
            if not (last or gap.is_exact()):
                return None
            outside += 1.0
    if outside:
        return OUTSIDE + 40 + math.log(outside)
    relation, left, right = problem.target.relation, problem.target.left(values), problem.target.right(values)
    gap = left - right
    if gap < ZERO and relation != "==":
        return FOUND
    if gap > ZERO or gap < ZERO:
        if relation == "!=":
            return FOUND
        if last or gap.rel_accuracy_bits() > 24:
            return max(min(measure(values, left, right, abs(gap)), 800), -1e200)
        return None
    if not gap.is_finite():
        return OUTSIDE - 1
    if not (last or gap.is_exact()):
        return None
    if not (gap.is_exact() or gap.rad() < (abs(left) + ONE) * 1e-40):  # A floor needs all of its argument's digits.
        return None if problem.jumps and ctx.prec < MOST_BITS else OUTSIDE - 1
    return TIED if relation in ("<=", "==") else HARMLESS_TIE


def by_ratio(_: Values, left: Ball, right: Ball, gap: Ball) -> float:
    """ln|ln(left/right)| if the sides have one sign; otherwise more than that, and growing with the gap."""
    if (left > ZERO and right > ZERO) or (left < ZERO and right < ZERO):
        x = log_size(gap) - min(log_size(left), log_size(right))
        return x if x < -30 else math.log(x if x > 30 else math.log1p(math.exp(x)))
    return 16 + math.asinh(log_size(gap))


def by_difference(_: Values, left: Ball, right: Ball, gap: Ball) -> float:
    x = log_size(gap)
    return x if x < 0 else math.log1p(x)


class Measures:
    """Several ways to measure the slack. Each is drawn to some harmless points of equality, but not all to the same."""

    def __init__(self, problem: Problem) -> None:
        self.meter, target = problem.meter, problem.case.target
        self.difference = Op("-", (target.left, target.right))
        self.small = problem.target.cost < 600
        self.made: dict[object, Measure] = {}
        self.constants = sorted(set(_constants(self.difference)), key=lambda c: (-size(c), c))[:8] if self.small else []

    def choose(self, rng: random.Random) -> Measure:
        draw = rng.random()
        if draw < 0.3 and self.constants:
            constant = self.constants[0] if rng.random() < 0.5 else rng.choice(self.constants)
            if constant not in self.made:
                self.made[constant] = self._by_constant(constant)
            return self.made[constant]
        if draw < 0.5 and self.small:
            if "terms" not in self.made:
                self.made["terms"] = self._by_terms()
            return self.made["terms"]
        return by_ratio if draw < 0.88 else by_difference

    def _by_terms(self) -> Measure:
        """The gap as a share of all the terms that it is made of."""
        terms = [compile_term(term, self.meter) for _, term in summands(self.difference)]

        def measure(values: Values, left: Ball, right: Ball, gap: Ball) -> float:
            rest = (sum((abs(term(values)) for term in terms), ZERO) - gap) / 2
            return by_ratio(values, rest + gap, rest, gap)

        return measure

    def _by_constant(self, constant: Fraction) -> Measure:
        """By what share one constant would have to change for the claim to fail here."""
        changed = compile_term(_nudged(self.difference, constant), self.meter)

        def measure(values: Values, left: Ball, right: Ball, gap: Ball) -> float:
            change = abs(changed(values) - (left - right))
            return by_difference(values, left, right, gap / change) - 14 if change > ZERO else 700

        return measure


def _flexible(term: Op) -> int:
    """How many of the leading arguments may change a little. An integer exponent may not."""
    if term.name in ("floor", "ceil", "factorial", "binomial", "if"):
        return 0
    exponent = term.args[1] if term.name == "^" else None
    return 1 if isinstance(exponent, Num) and exponent.value.denominator == 1 else len(term.args)


def _constants(term: Term) -> Iterator[Fraction]:
    if isinstance(term, Num) and term.value not in (0, 1):
        yield term.value
    elif isinstance(term, Op):
        for arg in term.args[: _flexible(term)]:
            yield from _constants(arg)


def _nudged(term: Term, constant: Fraction) -> Term:
    if isinstance(term, Num):
        return Num(constant + constant / 2**20) if term.value == constant else term
    if not isinstance(term, Op):
        return term
    count = _flexible(term)
    return Op(term.name, (*(_nudged(arg, constant) for arg in term.args[:count]), *term.args[count:]))
