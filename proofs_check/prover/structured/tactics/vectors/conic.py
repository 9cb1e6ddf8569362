"""Write a target as a weighted sum of facts and squares, with weights that are rational functions of the parameters.

A semidefinite program at one sampled point shows which facts and squares are needed, or that none will do. Their
weights are then solved for exactly, and the squares are completed symbolically. Floats only choose among exact answers.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from proofs_check.deadline import Deadline
from proofs_check.prover.context.samples import Array
from proofs_check.prover.structured.tactics.vectors.ratios import Parameters, Ratio

#: A coefficient for each unknown quantity.
Linear: TypeAlias = Mapping[Hashable, Ratio]
#: The weight of a fact, as (-1, k, k), or an entry of a block's matrix, as (block, row, column) with row <= column.
Unknown: TypeAlias = tuple[int, int, int]
#: An unknown's value, as a constant (under None) plus multiples of the unknowns that are left free.
Affine: TypeAlias = "dict[Unknown | None, Ratio]"

_POINTS = 4  # each is one at which the last answer failed
_NEGLIGIBLE = 1e-5  # the solver's accuracy on programs with no interior
_MAX_CHOICES = 300  # ways of making more unknowns vanish
_DENOMINATORS = (2, 6, 24, 240, 10_000)


@dataclass(frozen=True)
class Problem:
    """`facts` are at least zero, or equal to it if their number is in `equations`.

    The `favoured` are used if they can be. A block is the upper triangle of a matrix of quantities that is known to be
    positive semidefinite.
    """

    parameters: Parameters
    target: Linear
    facts: Sequence[Linear]
    equations: frozenset[int]
    favoured: frozenset[int]
    blocks: Sequence[Mapping[tuple[int, int], Linear]]

    def aimed_at(self, target: Linear) -> Problem:
        return replace(self, target=target)


@dataclass(frozen=True)
class Combination:
    """Each square is (block, weight, coefficients of the block's rows)."""

    weights: dict[int, Ratio]
    squares: list[tuple[int, Ratio, dict[int, Ratio]]]


def combinations(problem: Problem, deadline: Deadline) -> Iterator[Combination]:
    """Exact identities for the target whose weights have the right signs at every sampled point."""
    field, columns = problem.parameters, _usable(problem)
    if not set(problem.target) <= {q for column in columns.values() for q in column}:
        return
    point, support = 0, {u for u, column in columns.items() if set(column) == {()}}
    for attempt in range(_POINTS if len(field.points) else 0):
        deadline.check()
        if (values := _optimum(problem, columns, point)) is None:
            return
        needed = {u for u, value in values.items() if u[1] == u[2] and abs(value) > _NEGLIGIBLE}
        support |= needed
        kept = {u: c for u, c in columns.items() if {(u[0], u[1], u[1]), (u[0], u[2], u[2])} <= support}
        order = sorted(kept, key=lambda u: (u[0] < 0, abs(values[u]) < _NEGLIGIBLE))
        failures: list[int] = []
        if (general := _solve({u: kept[u] for u in order}, problem.target, field)) is not None:
            guesses = _guesses(problem, kept, general) if attempt < 2 else ()
            for exact in itertools.chain(_choices(problem, general, point), guesses):
                deadline.check()
                if isinstance(found := _completed(problem, exact), Combination):
                    yield found
                else:
                    failures.append(found)
        else:  # Some weight vanishes at the points without being 0, as 1 - y^2 does for y = 1 and y = -1.
            support |= {u for u in columns if u[0] == 0}
        following = next((k for k in failures if k != point), point + 1)
        if (point := following) >= len(field.points):
            return


def _usable(problem: Problem) -> dict[Unknown, Linear]:
    """What each unknown multiplies, without those that bring in a quantity which nothing else could cancel."""
    two = problem.parameters.number(2)
    columns: dict[Unknown, Linear] = {(-1, k, k): fact for k, fact in enumerate(problem.facts) if fact}
    for b, block in enumerate(problem.blocks):
        for (i, j), entry in block.items():
            columns[b, i, j] = entry if i == j else {q: c * two for q, c in entry.items()}
    while True:
        counts = Counter(q for column in (problem.target, *columns.values()) for q in column)
        lone = {u for u, column in columns.items() if any(counts[q] == 1 for q in column) and u[1] == u[2]}
        if not lone:
            return columns
        columns = {u: c for u, c in columns.items() if lone.isdisjoint([(u[0], u[1], u[1]), (u[0], u[2], u[2])])}


def _optimum(problem: Problem, columns: Mapping[Unknown, Linear], point: int) -> dict[Unknown, float] | None:
    """A solution at one point that uses little of the facts. Slightly unequal prices make it unique."""
    import clarabel
    from scipy.sparse import csc_matrix

    def at(ratio: Ratio) -> float:
        return float(problem.parameters.values(ratio, [point])[0])

    rows = {q: k for k, q in enumerate(dict.fromkeys(q for c in (problem.target, *columns.values()) for q in c))}
    places = {u: k for k, u in enumerate(columns)}
    entries = [(rows[q], places[u], at(c)) for u, column in columns.items() for q, c in column.items()]
    bounds = [at(problem.target[q]) if q in problem.target else 0.0 for q in rows]
    cones = [clarabel.ZeroConeT(len(rows))]
    prices = np.zeros(len(places))

    def constrain(u: Unknown, scale: float = 1.0) -> None:
        entries.append((len(bounds), places[u], -scale))
        bounds.append(0.0)

    signed = [u for u in columns if u[0] < 0 and u[1] not in problem.equations]
    for u in signed:
        constrain(u)
        prices[places[u]] = 1 + 0.3 * math.sin(u[1] ** 2) ** 2 if set(columns[u]) != {()} else 0.01
        prices[places[u]] *= -0.01 if u[1] in problem.favoured else 1
    cones.append(clarabel.NonnegativeConeT(len(signed)))
    for b in range(len(problem.blocks)):
        if members := sorted(u[1] for u in columns if u[0] == b and u[1] == u[2]):
            for j, i in ((j, i) for j in members for i in members if i <= j):
                constrain((b, i, j), 1.0 if i == j else math.sqrt(2))
                prices[places[b, i, j]] = (0.01 + 0.003 * math.sin(b + i) ** 2) * (1 + i) * (i == j)
            cones.append(clarabel.PSDTriangleConeT(len(members)))
    table = np.array(entries).reshape(-1, 3)
    if not (np.isfinite(table).all() and np.isfinite(bounds).all()):
        return None
    # Equations are free in sign, so their price is a small square.
    damping = np.array([1e-4 * (u[0] < 0 and u[1] in problem.equations) for u in columns])
    size = len(places)
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter = False, 60
    answer = clarabel.DefaultSolver(
        csc_matrix((damping, np.arange(size), np.arange(size + 1)), shape=(size, size)),
        prices,
        csc_matrix((table[:, 2], table[:, :2].T.astype(int)), shape=(len(bounds), size)),
        np.array(bounds),
        cones,
        settings,
    ).solve()
    if "Infeasible" in str(answer.status) or not answer.r_prim < 1e-3:
        return None
    return dict(zip(columns, answer.x, strict=True))


def _solve(columns: Mapping[Unknown, Linear], target: Linear, field: Parameters) -> dict[Unknown, Affine] | None:
    """All the weights that combine the columns into the target. The later unknowns are the ones left free."""
    rows: dict[Hashable, Affine] = {q: {None: -c} for q, c in target.items()}
    for u, column in columns.items():
        for q, c in column.items():
            rows.setdefault(q, {})[u] = c
    general: dict[Unknown, Affine] = {u: {u: field.one} for u in columns}
    rank = {u: k for k, u in enumerate(columns)}
    for row in sorted(rows.values(), key=len):
        equation = _substituted(row, general)
        if equation and not _impose(general, equation, rank):
            return None
    return general


def _substituted(form: Affine, values: Mapping[Unknown, Affine]) -> Affine:
    result: Affine = {}
    for u, c in form.items():
        for v, d in ((v, c * d) for v, d in values[u].items()) if u is not None and u in values else [(u, c)]:
            result[v] = result[v] + d if v in result else d
    return {u: c for u, c in result.items() if c}


def _impose(general: dict[Unknown, Affine], zero: Affine, rank: Mapping[Unknown, int]) -> bool:
    """Narrow the general solution to where the form vanishes, if it can."""
    if (pivot := min((u for u in zero if u is not None), key=rank.__getitem__, default=None)) is None:
        return False
    value = {pivot: {u: -c / zero[pivot] for u, c in zero.items() if u != pivot}}
    general.update({u: _substituted(form, value) for u, form in general.items() if pivot in form})
    return True


def _particular(general: Mapping[Unknown, Affine]) -> dict[Unknown, Ratio]:
    return {u: form[None] for u, form in general.items() if None in form}


def _choices(problem: Problem, general: dict[Unknown, Affine], point: int) -> Iterator[dict[Unknown, Ratio]]:
    """Particular solutions with as many zeros as possible, that are admissible at the point."""
    field = problem.parameters
    free = [u for u, form in general.items() if u in form]
    rank = {u: k for k, u in enumerate(general)}
    yield _particular(general)
    if not free:
        return
    table = np.array(
        [[field.values(form.get(v, field.zero), [point])[0] for v in (None, *free)] for form in general.values()]
    )
    directions = {
        tuple(np.round(row / row[np.argmax(np.abs(row) > 1e-9)], 7)): k
        for k, row in enumerate(table)
        if np.abs(row[1:]).max() > 1e-9
    }
    unknowns = list(general)
    for chosen in map(list, itertools.islice(itertools.combinations(directions.values(), len(free)), _MAX_CHOICES)):
        if abs(np.linalg.det(table[chosen, 1:])) > 1e-9:
            values = table[:, 0] - table[:, 1:] @ np.linalg.solve(table[chosen, 1:], table[chosen, 0])
            if _admissible(problem, dict(zip(unknowns, values, strict=True))):
                narrowed = dict(general)
                if all(_impose(narrowed, narrowed[unknowns[k]], rank) for k in chosen):
                    yield _particular(narrowed)


def _guesses(
    problem: Problem, columns: Mapping[Unknown, Linear], general: dict[Unknown, Affine]
) -> Iterator[dict[Unknown, Ratio]]:
    """Each free unknown as a rational multiple of a product of parameters, fitted to the solver's answers."""
    if not (free := [u for u, form in general.items() if u in form]):
        return
    field = problem.parameters
    axes = field.free
    points = [k for k in range(min(len(field.points), 3 * len(axes) + 1)) if field.points[k, axes].all()]
    answers = [_optimum(problem, columns, k) for k in points[: len(axes) + 2]]
    if not answers or None in answers:
        return
    table: Array = np.array([[answer[u] for u in free] for answer in answers if answer])
    places = field.points[points[: len(answers)]][:, axes]
    design = np.column_stack([np.log(np.abs(places)), np.ones(len(answers))])
    powers = np.round(np.linalg.lstsq(design, np.log(np.abs(table) + 1e-12))[0][:-1])
    if np.abs(powers[:, np.abs(table[0]) > _NEGLIGIBLE]).max(initial=0) > 4:
        return
    powers[:, np.abs(table[0]) <= _NEGLIGIBLE] = 0
    for denominator in _DENOMINATORS:
        guess: dict[Unknown, Affine] = {}
        for u, value, exponents in zip(free, table[0], powers.T, strict=True):
            ratio = field.number(Fraction(value / np.prod(places[0] ** exponents)).limit_denominator(denominator))
            for k, exponent in zip(axes, exponents, strict=True):
                ratio *= field.of(field.leaves[k]) ** int(exponent)
            guess[u] = {None: ratio}
        yield _particular({u: _substituted(form, guess) for u, form in general.items()})


def _admissible(problem: Problem, values: Mapping[Unknown, float]) -> bool:
    if not np.isfinite(list(values.values())).all():
        return False
    if any(v < -1e-9 for (b, i, j), v in values.items() if i == j and (b >= 0 or i not in problem.equations)):
        return False
    for block in {b for b, _, _ in values if b >= 0}:
        matrix = np.zeros((size := 1 + max(j for b, _, j in values if b == block), size))
        for (b, i, j), value in values.items():
            if b == block:
                matrix[j, i] = value
        if np.linalg.eigvalsh(matrix)[0] < -1e-9:
            return False
    return True


def _completed(problem: Problem, values: Mapping[Unknown, Ratio]) -> Combination | int:
    """The solution with each matrix split into squares, or else a point at which it is not admissible."""
    field = problem.parameters

    def failure(weight: Ratio, signed: bool = True) -> int | None:
        found = field.values(weight)
        bad = np.flatnonzero(~np.isfinite(found) | (signed & (found < 0)))
        return int(bad[0]) if len(bad) else None

    weights = {i: value for (b, i, _), value in values.items() if b < 0}
    for k, weight in weights.items():
        if (point := failure(weight, k not in problem.equations)) is not None:
            return point
    squares = []
    for block in sorted({b for b, _, _ in values if b >= 0}):
        matrix = {key: value for (b, i, j), value in values.items() if b == block for key in ((i, j), (j, i))}
        while matrix:
            if (pivot := min((i for i, j in matrix if i == j), key=lambda i: matrix[i, i].size, default=None)) is None:
                return 0
            top = matrix[pivot, pivot]
            row = {j: value / top for (i, j), value in matrix.items() if i == pivot}
            for (i, a), (j, b) in itertools.product(row.items(), repeat=2):
                matrix[i, j] = matrix.get((i, j), field.zero) - top * a * b
            matrix = {key: value for key, value in matrix.items() if value}
            for j in row:  # A pivot may vanish at some points, so its square must have no denominator.
                scale = Ratio(row[j].bottom, field.one.top)
                row, top = {i: value * scale for i, value in row.items()}, top / (scale * scale)
            if (point := failure(top)) is not None:
                return point
            squares.append((block, top, row))
    return Combination(weights, squares)
