"""A goal that is a positive combination of products of hypotheses and squares, found by linear programming.

For example, a^2 + b^2 + c^2 >= ab + bc + ca. The floating-point answer only picks the products; rationals weigh them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

import highspy
import numpy as np

from proofs_check.kernel.atoms import power, value_of
from proofs_check.kernel.functions import BY_LAWS
from proofs_check.kernel.polynomials import Monomial, Poly, Rational, constant, lift, product, tidy, times
from proofs_check.kernel.signs import ANY, NONNEGATIVE, NONZERO, NULL, POSITIVE
from proofs_check.prover.context.constants import estimate
from proofs_check.prover.context.factoring import expand
from proofs_check.prover.context.facts import Fact, combined
from proofs_check.prover.context.linear_algebra import linear_program, solve_exactly
from proofs_check.prover.context.shapes import is_algebraic, is_constant, magnitude, size, term
from proofs_check.prover.engine.goals import Goal, Step
from proofs_check.prover.oracle import bounds, oracle

#: Powers of terms, each with the fact that gives its sign, unless the power is even.
Column = tuple[tuple[Fact, Rational], ...]

_MAX_FACTORS = 12


def linear(goal: Goal) -> Iterator[Step]:
    if (
        len(goal.facts) > 1
        and len(goal.p.atoms) > 1
        and goal.p.terms.keys() <= {(), *(m for h in goal.region.terms for m in h.terms)}
    ):
        yield from _combine(goal, [((fact, 1),) for fact in known_facts(goal)])


def nonlinear(goal: Goal) -> Iterator[Step]:
    if len(goal.region.variables | goal.p.variables) < 2 or size(goal.p) > 200 or len(facts := known_facts(goal)) > 24:
        return
    degrees = [max(1, *map(_degree, fact.p.terms)) for fact in facts]
    limit = max(2, *degrees, *map(_degree, goal.p.terms))
    columns: list[Column] = []
    level: list[tuple[tuple[int, ...], Rational]] = [((), 0)]
    while level and len(columns) + len(level) <= (500 if is_algebraic(goal.p) else 150):
        columns += [tuple((facts[i], 1) for i in chosen) for chosen, _ in level if chosen]
        level = [
            ((*chosen, i), degree + degrees[i])
            for chosen, degree in level
            for i in range(chosen[-1] if chosen else 0, len(facts))
            if degree + degrees[i] <= limit and len(chosen) < _MAX_FACTORS
        ]
    support = list(dict.fromkeys([*goal.p.terms, *(m for fact in facts for m in fact.p.terms)]))
    if is_algebraic(goal.p):
        columns += _squares(goal, support[:40], {fact.p: fact for fact in facts})
    yield from _combine(goal, columns)


def _degree(monomial: Monomial) -> Rational:
    return sum(magnitude(e) for a, e in monomial if a.variables)


def known_facts(goal: Goal) -> list[Fact]:
    """The hypotheses, the signs of the atoms, and what the laws say of the atoms that are functions."""
    facts = [
        Fact(h * side, sign)
        for h, sign in goal.facts
        if sign != NONZERO
        for side in ((1, -1) if sign == NULL else (1,))
    ]
    for factor in dict.fromkeys(a for p in goal.terms for a in p.atoms):
        if is_constant(here := lift(factor)) and (guess := estimate(here)) is not None:
            near = guess.limit_denominator(10**9)
            gaps = (here - near + Fraction(1, 10**9), near + Fraction(1, 10**9) - here)
            facts += filter(None, (oracle.shows(goal.region, gap, POSITIVE) for gap in gaps))
        elif factor.kind in ("ln", "exp", *BY_LAWS):
            facts += [end.fact for ends in bounds.of_atom(goal.region, factor, 1, goal.p) for end in ends]
        facts += filter(None, [oracle.strongest(goal.region, value_of(factor), 2)])
    return list(
        {
            fact.p.primitive[1] * (1 if fact.p.primitive[0] > 0 else -1): fact
            for fact in facts[::-1]
            if fact.p.number is None
        }.values()
    )[::-1]


def _squares(goal: Goal, support: Sequence[Monomial], signs: dict[Poly, Fact]) -> list[Column]:
    """g·(a ± b)^2 for monomials with g·a^2 and g·b^2 in the support, and g·a^2 alone."""
    columns: list[Column] = []
    for first, second in [*combinations(support, 2), *((m, m) for m in support)]:
        one, two = dict(first), dict(second)
        atoms = sorted({*one, *two})
        odd = [(a, tidy(min(one.get(a, 0), two.get(a, 0)) % 2)) for a in atoms]
        halves = [[(a, tidy(Fraction(side.get(a, 0) - r) / 2)) for a, r in odd] for side in (one, two)]
        if any(r and value_of(a) not in signs for a, r in odd) or any(
            e.denominator > 1 for half in halves for _, e in half
        ):
            continue
        common = tuple((signs[value_of(a)], r) for a, r in odd if r)
        a, b = (term(item for item in half if item[1]) for half in halves)
        roots = [a] if a == b else [a - b, a + b]
        middle = goal.p.terms.get(times(next(iter(a * b))[0], tuple(item for item in odd if item[1])))
        if a != b and middle:
            roots += [a * 2 * goal.p.terms[m] + b * middle for m in [first] if m in goal.p.terms]
            roots += [b * 2 * goal.p.terms[m] + a * middle for m in [second] if m in goal.p.terms]
        columns += [(*common, (Fact(root, ANY), 2)) for root in roots]
    return columns


def _combine(goal: Goal, columns: Sequence[Column]) -> Iterator[Step]:
    columns = [(), *columns]
    values = [expand(product(power(fact.p, k) for fact, k in column)) for column in columns]
    strict = [all(fact.sign == POSITIVE for fact, _ in column) for column in columns]
    support = _choose(values, goal.p, strict if goal.sign == POSITIVE else None)
    weights = solve_exactly([values[j] for j in support], goal.p) if support is not None else None
    if support is None or weights is None or min(weights, default=0) < 0:
        return
    used = [(j, c) for j, c in zip(support, weights, strict=True) if c]
    if goal.sign == NONNEGATIVE or any(strict[j] for j, _ in used):
        products = [[(constant(c), 1), *((fact.p, k) for fact, k in columns[j])] for j, c in used]
        fact = combined(goal.p, goal.sign, [fact for j, _ in used for fact, _ in columns[j]], products)
        yield Step("add up products of the hypotheses", [], [], lambda w: w.show(fact))


def _choose(values: Sequence[Poly], target: Poly, strict: Sequence[bool] | None) -> list[int] | None:
    """The columns in a vertex of the feasible set, heaviest first. For a strict goal, one that uses strict columns."""
    rows = {monomial: k for k, monomial in enumerate(dict.fromkeys(m for p in values for m in p.terms))}
    if not rows.keys() >= target.terms.keys():
        return None
    solver = linear_program()
    solver.setOptionValue("simplex_iteration_limit", 5000)
    right = np.zeros(len(rows))
    largest = max((magnitude(c) for _, c in target), default=1)
    right[[rows[m] for m in target.terms]] = [float(c / largest) for _, c in target]
    nothing = np.array([], dtype=np.int32)
    solver.addRows(len(rows), right, right, 0, nothing, nothing, np.array([]))
    scales = [max((magnitude(c) for _, c in p), default=1) for p in values]
    starts = np.cumsum([0, *map(len, values)], dtype=np.int32)
    entries = np.array([float(c / scale) for p, scale in zip(values, scales, strict=True) for _, c in p])
    places = np.array([rows[m] for p in values for m in p.terms], dtype=np.int32)
    costs = -np.array(strict, dtype=float) if strict else np.ones(len(values))
    solver.addCols(
        len(values),
        costs,
        np.zeros(len(values)),
        np.full(len(values), np.inf),
        len(places),
        starts[:-1],
        places,
        entries,
    )
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    weights = np.array(solver.getSolution().col_value)
    return [int(j) for j in np.argsort(-weights, kind="stable") if weights[j] > 1e-13]
