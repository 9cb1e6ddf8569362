"""Replace a log, an exponential, a root or a high power by a bound: a hypothesis, a law, a chord or a tangent.

For example, sqrt(a) + sqrt(b) + sqrt(c) <= 3 where a + b + c <= 3, by the tangents at 1.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain

import numpy as np

from proofs_check.kernel import atoms as fn
from proofs_check.kernel.functions import BY_LAWS
from proofs_check.kernel.polynomials import ONE, ZERO, Atom, Poly, Rational, Rejected, constant, lift
from proofs_check.kernel.signs import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE
from proofs_check.prover.context.constants import near
from proofs_check.prover.context.shapes import HIGH_POWER
from proofs_check.prover.engine.goals import Goal, Step, Task
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import bounds

Power = tuple[Atom, Rational]


def _curved(p: Poly) -> list[Power]:
    items = dict.fromkeys(item for monomial, _ in p for item in monomial if item[0].variables)
    return [
        (a, e)
        for a, e in items
        if a.kind == "exp" or (a.kind == "ln" and e == 1) or e.denominator > 1 or e >= HIGH_POWER
    ]


def _add_up(w: Writer, tasks: list[Task]) -> None:
    w.use_all(tasks)
    w.add(*(task.p for task in tasks))


def _replaced(goal: Goal, values: dict[Power, Poly], method: str) -> Step | None:
    """Each replacement must not raise the term."""
    p, losses = goal.p, []
    for (factor, exponent), value in values.items():
        if (c := p.by_powers(factor).get(exponent)) is not None:
            losses.append(c * (lift(factor, exponent) - value))
            p -= losses[-1]
    if any(goal.region.samples.seen(q) & NEGATIVE for q in (p, *losses)):
        return None
    tasks = [*(goal.task(loss, NONNEGATIVE) for loss in losses), goal.task(p, goal.sign)]
    subjects = [x for item, value in values.items() for x in (lift(*item), value)]
    return Step(method + ", ".join(["{} by {}"] * len(values)), subjects, tasks, partial(_add_up, tasks=tasks))


def by_bounds(goal: Goal) -> Iterator[Step]:
    by_laws = [(a, 1) for a in goal.p.atoms if a.kind in BY_LAWS and a.variables and 1 in goal.p.by_powers(a)]
    for factor, exponent in sorted([*_curved(goal.p), *by_laws], key=lambda item: -len(item[0]))[:6]:
        seen = goal.region.samples.seen(goal.p.by_powers(factor)[exponent])
        if seen == NONZERO or (exponent < 0 and factor.kind != "exp"):
            continue
        values = (
            [end.value for end in bounds.of_atom(goal.region, factor, exponent, goal.p)[seen == NEGATIVE]]
            if exponent > 0
            else []
        )
        if factor.kind == "ln" and seen == POSITIVE:
            values.append(1 - fn.power(factor.args[0], -1))
        elif factor.kind == "exp" and exponent < 0:
            values.append(factor.args[0] * exponent + 1)
        steps = (_replaced(goal, {(factor, exponent): value}, "use a bound: replace ") for value in values)
        yield from [step for step in steps if step][:2]


def by_closest_laws(goal: Goal) -> Iterator[Step]:
    """Replace each function that only its record describes by its closest bound, such as Stirling's for Γ."""
    values: dict[Power, Poly] = {}
    samples = goal.region.samples
    for factor in (a for a in goal.p.atoms if a.kind in BY_LAWS and a.variables):
        seen = samples.seen(goal.p.by_powers(factor).get(1, ZERO))
        if seen not in (POSITIVE, NEGATIVE) or not (
            ends := bounds.of_atom(goal.region, factor, 1, ZERO)[seen == NEGATIVE]
        ):
            return
        gaps = [np.nansum(np.abs(samples.slack(lift(factor) - end.value))) for end in ends]
        values[factor, 1] = ends[int(np.argmin(gaps))].value
    if values and (step := _replaced(goal, values, "use a bound: replace ")):
        yield replace(step, penalty=-0.2)


def _tangent(factor: Atom, exponent: Rational, at: Fraction) -> Poly:
    if factor.kind == "exp":
        return fn.exp(constant(at)) * (factor.args[0] * exponent + (1 - at))
    if factor.kind == "ln":
        return fn.ln(constant(at)) + factor.args[0] * (1 / at) - 1
    return fn.power(constant(at), exponent) * (ONE + (fn.value_of(factor) * (1 / at) - 1) * exponent)


def _argument(factor: Atom, exponent: Rational) -> Poly:
    return factor.args[0] * exponent if factor.kind == "exp" else factor.args[0] if factor.args else lift(factor)


def by_chords(goal: Goal) -> Iterator[Step]:
    """Replace each term that bends downwards by its chord over its argument's range."""
    values = {}
    for factor, exponent in _curved(goal.p) if len(goal.variables) > 1 else ():
        is_convex = factor.kind == "exp" or exponent > 1 or exponent < 0
        if goal.region.samples.seen(goal.p.by_powers(factor)[exponent]) == (NEGATIVE if is_convex else POSITIVE):
            argument = _argument(factor, exponent)
            low, high = (bounds.numeric(goal.region, argument, side) for side in (1, -1))
            if low and high and (width := (high.value - low.value).number):
                with suppress(Rejected):
                    first, last = (_value(factor, exponent, end.value) for end in (low, high))
                    values[factor, exponent] = first + (last - first) * (argument - low.value) * (1 / Fraction(width))
    if values and (step := _replaced(goal, values, "use chords: replace ")):
        yield step


def _value(factor: Atom, exponent: Rational, argument: Poly) -> Poly:
    if factor.kind == "exp":
        return fn.exp(argument)
    return fn.power(fn.ln(argument) if factor.kind == "ln" else argument, exponent)


def by_tangents(goal: Goal) -> Iterator[Step]:
    curved, samples = _curved(goal.p), goal.region.samples
    slack = samples.slack(goal.p)
    if not 0 < len(curved) <= 5 or len(goal.variables) < 2 or not np.isfinite(slack).any():
        return
    best = int(np.nanargmin(slack))
    places = [float(samples.values(_argument(*item))[best]) for item in curved]
    if not all(abs(x) < 1e6 for x in places):
        return
    mean = sum(places) / len(places)
    guesses = [[Fraction(a.kind != "exp") for a, _ in curved]]
    guesses += [
        [near(x, tolerance) for x in points] for tolerance in (0.05, 0.01) for points in ([mean] * len(places), places)
    ]
    for guess in dict.fromkeys(map(tuple, guesses)):
        if all(at > 0 or a.kind == "exp" for (a, _), at in zip(curved, guess, strict=True)):
            values = {item: _tangent(*item, at) for item, at in zip(curved, guess, strict=True)}
            if step := _replaced(goal, values, "use tangent lines: replace "):
                yield step


def flatten_high_powers(goal: Goal) -> Iterator[Step]:
    """Lines come first for a goal of high degree, on which most other methods are slow."""
    if any(factor.kind != "exp" and exponent >= HIGH_POWER for factor, exponent in _curved(goal.p)):
        yield from (replace(step, penalty=-0.3) for step in chain(by_chords(goal), by_tangents(goal)))
