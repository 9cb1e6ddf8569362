"""Sums of squares, times hypotheses. For example, (a^2 + b^2 + c^2)^2 >= 3·(a^3·b + b^3·c + c^3·a).

Floats find a Gram matrix. Where it is singular, its range is rounded to rational polynomials and the search repeats
on those. The last matrix is rounded, corrected exactly, and split into squares.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, combinations_with_replacement

import numpy as np

from proofs_check.kernel.polynomials import ONE, Poly, Rational, constant, lift, product, total
from proofs_check.kernel.signs import NONNEGATIVE, POSITIVE
from proofs_check.prover.context.constants import near
from proofs_check.prover.context.facts import Fact, combined
from proofs_check.prover.context.linear_algebra import solve_exactly
from proofs_check.prover.context.samples import Array
from proofs_check.prover.context.semidefinite import central_matrix
from proofs_check.prover.context.shapes import magnitude
from proofs_check.prover.engine.goals import Goal, Step

#: Some hypotheses, and the polynomials whose combinations are squared beside their product.
Block = tuple[tuple[Fact, ...], list[Poly]]

_MOST_ROWS = 64


def _degrees(p: Poly) -> set[int]:
    return {int(sum(e for _, e in monomial)) for monomial, _ in p}


def _is_polynomial(p: Poly) -> bool:
    return all(not a.args and a.variables and type(e) is int and e > 0 for monomial, _ in p for a, e in monomial)


def sum_of_squares(goal: Goal) -> Iterator[Step]:
    if len(goal.variables) < 2 or not _is_polynomial(goal.p) or not 2 <= max(_degrees(goal.p)) <= 12:
        return
    facts = [Fact(h, s) for h, s in goal.facts if s in (POSITIVE, NONNEGATIVE) and _is_polynomial(h)]
    facts = [fact for fact in facts if fact.p.variables <= goal.p.variables]
    for most in range(min(len(facts), 3) + 1):
        blocks = _blocks(goal, [chosen for k in range(most + 1) for chosen in combinations(facts, k)])
        if 0 < sum(len(basis) for _, basis in blocks) <= _MOST_ROWS and (fact := _certify(goal, blocks)):
            yield Step("write it as a sum of squares", [], [], lambda w: w.show(fact))
            return


def _blocks(goal: Goal, choices: list[tuple[Fact, ...]]) -> list[Block]:
    top, blocks = max(_degrees(goal.p)), []
    homogeneous = all(len(_degrees(p)) == 1 for p in (goal.p, *(fact.p for chosen in choices for fact in chosen)))
    cones = all(len(fact.p) == 1 for chosen in choices for fact in chosen)
    for chosen in choices:
        weight = product(fact.p for fact in chosen)
        spare = top + (0 if homogeneous or cones else top % 2) - max(_degrees(weight))
        degrees = [d for d in range(spare // 2, -1, -1) if not homogeneous or 2 * d == spare]
        basis = [product(map(lift, xs)) for d in degrees for xs in combinations_with_replacement(goal.variables, d)]
        if cones:  # Nothing can cancel a power of a variable higher than the goal's.
            basis = [
                m
                for m in basis
                if all(max((m * m * weight).by_powers(x)) <= max(goal.p.by_powers(x)) for x in goal.variables)
            ]
        blocks += [(chosen, basis)] if basis else []
    return blocks


def _entries(blocks: list[Block]) -> list[tuple[int, int, Poly]]:
    """The places in the upper triangle of the Gram matrix, each with the polynomial that it multiplies."""
    entries, offset = [], 0
    for chosen, basis in blocks:
        weight = product(fact.p for fact in chosen)
        for i, j in combinations_with_replacement(range(len(basis)), 2):
            entries.append((offset + i, offset + j, weight * basis[i] * basis[j] * (1 + (i < j))))
        offset += len(basis)
    return entries


def _certify(goal: Goal, blocks: list[Block]) -> Fact | None:
    scale = max(magnitude(c) for _, c in goal.p)
    for _ in range(4):
        entries = _entries(blocks)
        rows = {m: k for k, m in enumerate(dict.fromkeys(m for _, _, p in entries for m in p.terms))}
        if not rows.keys() >= goal.p.terms.keys() or len(rows) > 350:
            return None
        n = sum(len(basis) for _, basis in blocks)
        constraints = np.zeros((len(rows), n, n))
        for i, j, p in entries:
            for monomial, c in p:
                constraints[rows[monomial], i, j] = constraints[rows[monomial], j, i] = float(c) / (1 + (i < j))
        gram = central_matrix(constraints, np.array([float(goal.p.terms.get(m, 0) / scale) for m in rows]))
        if gram is None:
            return None
        if fact := _round(goal, blocks, entries, gram * float(scale)):
            return fact
        smaller = _reduce(blocks, gram)
        if not 0 < sum(len(basis) for _, basis in smaller) < n:
            return None
        blocks = smaller
    return None


def _reduce(blocks: list[Block], gram: Array) -> list[Block]:
    """Keep of each basis what spans the range of its block, in echelon form with simple coefficients."""
    smaller, offset = [], 0
    for chosen, basis in blocks:
        values, vectors = np.linalg.eigh(gram[offset : offset + len(basis), offset : offset + len(basis)])
        offset += len(basis)
        span = vectors[:, values > 3e-5 * min(np.abs(gram).max(), 10)].T
        for r in range(len(span)):
            i, j = divmod(int(np.argmax(np.abs(span[r:]))), len(basis))
            span[[r, r + i]] = span[[r + i, r]]
            pivot = span[r] / span[r, j]
            span -= np.outer(span[:, j], pivot)
            span[r] = pivot
        kept = [total(m * near(float(c), 3e-3) for m, c in zip(basis, row, strict=True)) for row in span]
        smaller += [(chosen, sorted(kept, key=lambda p: p == ONE))] if kept else []
    return smaller


def _round(goal: Goal, blocks: list[Block], entries: list[tuple[int, int, Poly]], gram: Array) -> Fact | None:
    if np.linalg.eigvalsh(gram)[0] < 1e-10 * np.abs(gram).max():
        return None
    exact = {(i, j): Fraction(round(gram[i, j] * 2**40), 2**40) for i, j, _ in entries}
    changes = solve_exactly([p for _, _, p in entries], goal.p - total(p * exact[i, j] for i, j, p in entries))
    if changes is None:
        return None
    for (i, j, _), change in zip(entries, changes, strict=True):
        exact[i, j] += change
    products: list[list[tuple[Poly, Rational]]] = []
    strict, offset = False, 0
    for chosen, basis in blocks:
        places = range(offset, offset := offset + len(basis))
        for i in places:
            if exact[i, i] <= 0:
                return None
            root = total(basis[j - places[0]] * (exact[i, j] / exact[i, i]) for j in places if j >= i)
            products.append([(constant(exact[i, i]), 1), (root, 2), *((fact.p, 1) for fact in chosen)])
            strict = strict or (root == ONE and all(fact.sign == POSITIVE for fact in chosen))
            for j, k in combinations_with_replacement(range(i + 1, offset), 2):
                exact[j, k] -= exact[i, j] * exact[i, k] / exact[i, i]
    return combined(goal.p, goal.sign, [], products) if strict or goal.sign == NONNEGATIVE else None
