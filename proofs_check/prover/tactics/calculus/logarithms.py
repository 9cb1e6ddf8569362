"""Apply an increasing function to both sides: a logarithm, an exponential, or a power that removes a root.

For example, N·(1 - eps)^m <= delta becomes linear in m after logs.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from proofs_check.kernel import atoms as fn
from proofs_check.kernel.polynomials import Atom, Monomial, Poly, Rational
from proofs_check.kernel.signs import ANY, NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE
from proofs_check.prover.context.factoring import factorise, multiply
from proofs_check.prover.context.shapes import grouped, term
from proofs_check.prover.engine.goals import Goal, Step, Task
from proofs_check.prover.engine.writer import Writer
from proofs_check.prover.oracle import oracle
from proofs_check.prover.tactics.algebraic.cases import split


def _is_steep(factor: Atom, exponent: Rational) -> bool:
    """Whether a logarithm makes this power simpler."""
    if factor.kind in ("exp", "factorial"):
        return bool(factor.variables)
    return bool(factor.variables) and (exponent.denominator > 3 or exponent > (1 if factor.kind == "base" else 8))


def _is_compound(steep: Monomial) -> bool:
    """Whether it is worth a log that makes the other side harder: it is more than exp(c·x)."""
    return len(steep) > 1 or steep[0][0].kind != "exp" or not steep[0][0].args[0].only_atom


def take_logs(goal: Goal) -> Iterator[Step]:
    """Each side is the terms that share one product of exponentials, or the terms of one sign."""
    if len(groups := grouped(goal.p, _is_steep)) < 2:
        return
    samples = goal.region.samples
    sides = [c * term(key) for key, c in groups.items() if key and (len(groups) == 2 or _is_compound(key))]
    if not sides:
        return
    lefts = [
        side if samples.seen(side) == POSITIVE else goal.p - side for side in sides if samples.seen(side) != NONZERO
    ]
    for left in list(dict.fromkeys(lefts or [Poly((m, c) for m, c in goal.p if c > 0)]))[:3]:
        right = left - goal.p
        if not (left and right):
            continue
        if samples.seen(right) == NONZERO:
            yield split(goal, -right, penalty=0.3)
            continue
        signs = [goal.task(side, POSITIVE) for side in (left, right)]
        if not any(task.is_false for task in signs):
            task = goal.task(fn.ln(left) - fn.ln(right), goal.sign)
            justify = partial(_compare, tasks=[*signs, task], step=("ln_increasing", left, right))
            yield Step("take logarithms", [], [*signs, task], justify, 0.3 * (len(groups) - 2))
        for side in (left, right):
            if (weak := oracle.strongest(goal.region, side)) and weak.sign != POSITIVE:
                yield split(goal, side, (NULL, NONZERO))


def _compare(w: Writer, tasks: list[Task], step: tuple[object, ...]) -> None:
    w.use_all(tasks)
    w.step(*step)


def undo_logs(goal: Goal) -> Iterator[Step]:
    if sides := oracle.logs_apart(goal.p):
        task = goal.task(fn.exp(sides[0]) - fn.exp(sides[1]), goal.sign)
        yield Step("exponentiate", [], [task], partial(_compare, tasks=[task], step=("exp_increasing", *sides)))


def remove_root(goal: Goal) -> Iterator[Step]:
    """Put the terms with one root on a side of their own, and raise both sides to its index."""
    roots = {a: e.denominator for m, _ in goal.p for a, e in m if a.kind != "exp" and 1 < e.denominator <= 6}
    options: dict[Poly, int] = {}
    for factor in sorted(roots, key=len, reverse=True)[:3]:
        parts = [
            Poly((m, c) for m, c in goal.p if dict(m).get(factor, 0) % 1 == r)
            for r in {e % 1 for e in goal.p.by_powers(factor)}
            if r
        ]
        if len(parts) == 1 and factor.variables:
            options[parts[0]] = roots[factor]
    positive = Poly((m, c) for m, c in goal.p if c > 0)
    if len(roots) > 1 and len(goal.p) <= 4 and (n := math.lcm(*roots.values())) <= 6:
        options[positive] = n
    for rank, (part, n) in enumerate(options.items()):
        yield from _raise_sides(goal, part, goal.p - part, n, 0.1 * rank)


def _raise_sides(goal: Goal, part: Poly, rest: Poly, n: int, penalty: float) -> Iterator[Step]:
    samples = goal.region.samples
    if samples.seen(part) == NONZERO and samples.seen(rest) == NONZERO:
        yield split(goal, rest, penalty=0.5)
        return
    big = part if samples.seen(part) == POSITIVE and samples.seen(rest) & NEGATIVE else rest
    small = big - goal.p
    if samples.seen(big) & NEGATIVE:
        return
    cases = [(small, POSITIVE)] if samples.seen(small) & NEGATIVE else []
    tasks = [goal.task(big, NONNEGATIVE)]
    if goal.sign == POSITIVE and not cases:
        tasks.append(goal.task(small, NONNEGATIVE))
    tasks.append(goal.task(_power(big, n) - _power(small, n), goal.sign, [*goal.facts, *cases]))
    strict = goal.task(big, POSITIVE) if cases and goal.sign == POSITIVE else None

    def justify(w: Writer) -> None:
        def large(c: Writer) -> None:
            c.use(tasks[-1])
            c.step("combine", fn.power(big, n) - fn.power(small, n), [[(tasks[-1].p, 1)]])
            c.step("power_increasing", big, small, n)

        for task in [*tasks[:-1], *([strict] if strict else [])]:
            w.use(task)
        if goal.sign == POSITIVE and not cases:
            large(w)
        else:
            w.by_cases(goal.p, goal.sign, small, [(POSITIVE, large), (ANY ^ POSITIVE, lambda c: c.add(big, -small))])

    method = "square both sides" if n == 2 else f"raise both sides to the power {n}"
    yield Step(method, [], [*tasks, *([strict] if strict else [])], justify, penalty)


def _power(p: Poly, n: int) -> Poly:
    c, factors = factorise(p)
    return multiply([(f, k * n) for f, k in factors]) * Fraction(c) ** n
