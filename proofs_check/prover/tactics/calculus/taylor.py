"""Near an end where a function of one variable vanishes, it has the sign of its first derivative that does not.

For example, exp(x) <= x + exp(0.56·x^2) near 0. Intervals bound that derivative; monotonicity does the rest.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from proofs_check.kernel.atoms import guards, substitute
from proofs_check.kernel.calculus import derivative, radicands
from proofs_check.kernel.enclosure import boxes_needed
from proofs_check.kernel.polynomials import Atom, Poly, constant, lift
from proofs_check.kernel.rules import Lemma
from proofs_check.kernel.signs import ANY, NONNEGATIVE, NULL, POSITIVE
from proofs_check.prover.context.constants import estimate, just_below
from proofs_check.prover.context.factoring import expand
from proofs_check.prover.context.facts import Hypothesis
from proofs_check.prover.context.shapes import is_constant
from proofs_check.prover.engine.goals import Goal, Step, Task
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import bounds
from proofs_check.prover.tactics.calculus.boxes import BITS
from proofs_check.prover.tactics.calculus.zeros import vanishes

_MAX_ORDER = 16


def near_tight_end(goal: Goal) -> Iterator[Step]:
    (x,) = goal.variables
    for side in (1, -1) if x.kind == "real" else ():
        end = _end(goal, x, side)
        if end is None or (goal.sign == POSITIVE and not end.strict):
            continue
        chain = [goal.p]  # Each is the derivative of the one before, away from the end.
        while len(chain) <= _MAX_ORDER and len(chain[-1]) < 60 and vanishes(goal, chain[-1], x, end.value):
            chain.append(expand(derivative(chain[-1], x)) * side)
        a = _outside(end.value, side)
        if len(chain) == 1 or not boxes_needed(chain[-1], {x: (a, a)}, [], BITS, 1):
            continue
        far = bounds.numeric(goal.region, lift(x), -side)
        width = min(abs(Fraction(far.value.number or 0) - a) / 2, Fraction(1)) if far else Fraction(1)
        for b in (a + side * width / 2**k for k in (0, 1, 2, 3, 5, 8, 12, 20)):
            if boxes_needed(chain[-1], {x: (min(a, b), max(a, b))}, [], BITS, 6):
                yield _step(goal, x, chain, end, b, side)
                break


def _end(goal: Goal, x: Atom, side: int) -> bounds.Bound | None:
    """An irrational end such as π/2 if the goal vanishes there, or else a rational one."""
    parts = bounds.segment(goal.region, x)
    irrational = (
        end for end in (parts.lower if side > 0 else parts.upper) if end.value.atoms and is_constant(end.value)
    )
    tight = (end for end in irrational if vanishes(goal, goal.p, x, end.value) and estimate(end.value))
    return next(tight, None) or bounds.numeric(goal.region, lift(x), side)


def _outside(end: Poly, side: int) -> Fraction:
    """The end if it is rational, or else a rational just beyond it."""
    return Fraction(end.number) if end.number is not None else just_below((estimate(end) or Fraction(0)) * side) * side


def _step(goal: Goal, x: Atom, chain: list[Poly], end: bounds.Bound, b: Fraction, side: int) -> Step:
    gap = (constant(b) - lift(x)) * side
    inside = [((lift(x) - end.value) * side, POSITIVE), (gap, POSITIVE)]
    conditions = [*(guard for f in chain for guard in guards(f)), *((r, POSITIVE) for r in radicands(goal.p, x))]
    smooth = [goal.task(p, sign, inside) for p, sign in dict.fromkeys(conditions)]
    beyond = goal.assuming((gap, ANY ^ POSITIVE))
    near = partial(_descend, x=x, chain=chain, a=end.value, b=b, side=side, inside=inside, smooth=smooth)

    def justify(w: Writer) -> None:
        w.show(end.fact)
        w.by_cases(goal.p, goal.sign, gap, [(POSITIVE, near), (ANY ^ POSITIVE, lambda c: c.use(beyond))])

    method = f"use Taylor's theorem: derivative {len(chain) - 1} is the first that is not 0 at {{}}, "
    method += "and it keeps its sign as far as {}"
    return Step(method, [end.value, constant(b)], [*smooth, beyond], justify, -0.4)


def _descend(
    w: Writer, x: Atom, chain: list[Poly], a: Poly, b: Fraction, side: int, inside: list[Hypothesis], smooth: list[Task]
) -> None:
    """Show the sign of the chain's first function at x, which lies between a and b."""
    f = chain[0]
    if len(chain) == 1:
        w.step("enclose", f, [(lift(x), *sorted((_outside(a, side), b)))], [], BITS)
        return
    slope = derivative(f, x) * side

    def lemma(inner: Writer) -> None:
        inner.use_all(smooth)
        _descend(inner, x, chain[1:], a, b, side, inside, smooth)
        inner.step("combine", slope, [[(chain[1], 1)]])

    shown = [(f, ANY), *((r, POSITIVE) for r in radicands(f, x)), (slope, POSITIVE)]
    start = substitute(f, {x: a})
    w.need((b - lift(x)) * side, NONNEGATIVE)
    w.step("monotone", w.book.write(Lemma(inside, shown), lemma), f, lift(x), *(a, lift(x))[::side], False)
    w.need(start, NULL)
    w.add(f - start, start)
