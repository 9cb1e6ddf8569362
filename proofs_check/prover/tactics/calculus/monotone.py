"""Monotone elimination: where f rises with x, it is least at x's lower bound, or in the limit there.

For example, ln(1 + x) <= x for x >= 0: the difference is 0 at 0, and its derivative is x/(1 + x).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from proofs_check.kernel import calculus
from proofs_check.kernel.atoms import guards, power, substitute
from proofs_check.kernel.polynomials import ZERO, Atom, Poly, Rejected, atom, lift
from proofs_check.kernel.rules import Lemma
from proofs_check.kernel.scopes import Missing
from proofs_check.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, Sign
from proofs_check.prover.context.factoring import factorise
from proofs_check.prover.context.facts import Hypothesis, Recipe
from proofs_check.prover.context.regions import Region
from proofs_check.prover.context.shapes import fresh
from proofs_check.prover.engine.goals import Goal, Step, Task, between
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import bounds, oracle
from proofs_check.prover.oracle.bounds import Bound
from proofs_check.prover.oracle.normal_form import normalise
from proofs_check.prover.oracle.simplification import simplify
from proofs_check.prover.tactics.calculus.quotients import Quotient, quotients


def eliminate(goal: Goal) -> Iterator[Step]:
    for x in goal.variables:
        one_signed = [q for q in quotients(goal, x)[0] if goal.region.samples.seen(q.slope) != NONZERO]
        for rank, quotient in enumerate(one_signed[:3]):
            seen = goal.region.samples.seen(quotient.slope)
            for side in (1, -1):
                if not seen & (NEGATIVE if side > 0 else POSITIVE):
                    for step in toward_end(goal, quotient, x, side):
                        yield replace(step, penalty=step.penalty + 0.1 * rank)


def toward_end(goal: Goal, quotient: Quotient, x: Atom, side: int, anchored: bool = False) -> Iterator[Step]:
    """Steps that move x down (side 1) or up (side -1), given that the quotient falls that way.

    With `anchored`, x keeps its hypotheses, and a copy of it moves between x and the bound.
    """

    def justify(w: Writer, inner: Recipe) -> None:
        w.show(*quotient.premises)
        inner(w)
        w.step("combine", goal.p, [[(quotient.f, 1), *quotient.divisor]])

    try:
        for step in _descend(Goal(goal.region, quotient.f, goal.sign), x, side, anchored):
            yield replace(step, justify=partial(justify, inner=step.justify))
    except Rejected:
        return


def _descend(goal: Goal, x: Atom, side: int, anchored: bool) -> Iterator[Step]:
    parts = bounds.segment(goal.region, x)
    ends = parts.lower if side > 0 else parts.upper
    samples = goal.region.samples
    tightest = [a for a in ends if not any(samples.seen((a.value - b.value) * side) == NEGATIVE for b in ends)]
    for end in tightest[:2]:
        if (start := _value_at(goal, x, end.value)) is not None:
            yield from _along(goal, x, side, end, start, anchored, as_limit=False)
        elif end.value or side < 0:
            u = fresh("real", "u", goal.terms)
            yield from _moved(goal, x, u, end.value + lift(u) * side, (lift(x) - end.value) * side, anchored)
        elif end.strict and (start := _limit(goal.region, goal.p, x)) is not None:
            yield from _along(goal, x, side, end, start, anchored, as_limit=True)
    if not ends:
        u = fresh("real", "u", goal.terms)
        origins = [ZERO, *(end.value - (0 if end.strict else side * -1) for end in (parts.upper or parts.lower)[:1])]
        for origin in origins:
            if oracle.proves(goal.region, distance := (origin - lift(x)) * side, POSITIVE):
                yield from _moved(goal, x, u, origin - lift(u, -1) * side, power(distance, -1), anchored)
                break


def _value_at(goal: Goal, x: Atom, value: Poly) -> Poly | None:
    """None if the term plainly has no value there."""
    try:
        for guard, sign in guards(goal.p):
            if (
                x in guard.variables
                and not sign & NULL
                and not factorise(simplify(goal.region, substitute(guard, {x: value}))[0])[0]
            ):
                return None
        return substitute(goal.p, {x: value})
    except Rejected:
        return None


def _limit(region: Region, f: Poly, x: Atom) -> Poly | None:
    scope = region.scope.copy()
    while True:
        try:
            return calculus.limit(scope, f, x)
        except Missing as missing:
            if not oracle.proves(region, missing.term, missing.sign):
                return None
            scope.learn(missing.term, missing.sign)
        except Rejected:
            return None


def _moved(goal: Goal, x: Atom, u: Atom, old: Poly, new: Poly, anchored: bool) -> Iterator[Step]:
    """The same elimination after the change of variable x = old, u = new, which puts the end at u = 0."""
    hypotheses = [*((substitute(h, {x: old}), sign) for h, sign in goal.facts), (lift(u), POSITIVE)]
    raw = substitute(goal.p, {x: old})
    hypotheses.append((raw, ANY))
    region = normalise(goal.region.world, hypotheses).region
    f, equation = simplify(region, raw)
    zero = [end for end in bounds.segment(region, u).lower if not end.value]
    if not zero or (start := _limit(region, f, u)) is None:
        return

    def justify(w: Writer, inner: Recipe) -> None:
        def lemma(there: Writer) -> None:
            there.show(equation)
            inner(there)
            there.add(f, equation.p)

        w.use_lemma(w.book.write(Lemma(hypotheses, [(raw, goal.sign)]), lemma), {u: new})
        w.carry(substitute(raw, {u: new}), goal.p)

    for step in _along(Goal(region, f, goal.sign), u, 1, zero[0], start, anchored, as_limit=True):
        method = "use monotonicity: with {} = {}, " + step.method.partition(": ")[2]
        yield Step(
            method, [lift(x), old, *step.subjects], step.tasks, partial(justify, inner=step.justify), step.penalty
        )


def _along(goal: Goal, x: Atom, side: int, end: Bound, start: Poly, anchored: bool, as_limit: bool) -> Iterator[Step]:
    parts = bounds.segment(goal.region, x)
    far = parts.upper if side > 0 else parts.lower
    z = x if x.kind == "real" else atom("real", name=x.name)
    if anchored or (z != x and any(z in p.variables for p in goal.terms)):
        z = fresh("real", "z", goal.terms)
    f = substitute(goal.p, {x: lift(z)})
    stops = [lift(x)] if anchored else [other.value for other in far]
    inside = [*(goal.facts if anchored else parts.free), ((lift(z) - end.value) * side, POSITIVE)]
    inside += [((stop - lift(z)) * side, POSITIVE) for stop in stops]
    gaps = [between(end, other) if side > 0 else between(other, end) for other in far]
    at_end: list[Hypothesis] = [*parts.free, *((gap.p, gap.sign) for gap in gaps), (end.value, ANY)]
    if anchored and goal.task(start, NONNEGATIVE, at_end).is_false:
        at_end = list(goal.facts)
    conditions = [(guard, sign) for guard, sign in guards(f) if z in guard.variables]
    smooth = [*conditions, *((radicand, POSITIVE) for radicand in calculus.radicands(f, z))]
    slope = calculus.derivative(f, z) * side

    def justify(w: Writer, within: list[Task], there: list[Task]) -> None:
        shown = [(f, ANY), *((task.p, task.sign) for task in within)]
        number = w.book.write(Lemma(inside, shown), lambda inner: inner.use_all(within))
        w.show(end.fact, *(other.fact for other in far), *gaps)
        w.use_all(there)
        a, b = (end.value, lift(x))[::side]
        w.step("monotone", number, f, lift(z), a, b, as_limit)
        w.add(goal.p - start, start)

    choices: list[tuple[Sign, Sign]] = [(NONNEGATIVE, goal.sign)]
    if goal.sign == POSITIVE and end.strict:
        choices.append((POSITIVE, NONNEGATIVE))
    for slope_sign, start_sign in choices:
        if (last := goal.task(start, start_sign, at_end)).is_false:
            continue
        within = [goal.task(p, sign, inside) for p, sign in dict.fromkeys([*smooth, (slope, slope_sign)])]
        there = [] if as_limit else [goal.task(substitute(p, {z: end.value}), sign, at_end) for p, sign in conditions]
        method = "use monotonicity: {} " + ("rises" if side > 0 else "falls") + " with {}, so "
        method += "take the limit at {}" if as_limit else "it is least at {}"
        recipe = partial(justify, within=within, there=[*there, last])
        yield Step(method, [goal.p, lift(x), end.value], [*within, *there, last], recipe, 0.5 * anchored)
