"""Exact linear algebra on polynomials as vectors of coefficients, and the solver that suggests which to use."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

import highspy
from flint import fmpq, fmpq_mat

from proofs_check.kernel.polynomials import Poly


def linear_program() -> highspy.Highs:
    """An empty one. HiGHS fixes its threads once for a process, and then fails every program that asks for others."""
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 1)
    return solver


def solve_exactly(columns: Sequence[Poly], target: Poly) -> list[Fraction] | None:
    """Weights that combine the columns into the target. Earlier columns are preferred, and the spare ones get 0."""
    everything = [*columns, target]
    rows = {monomial: k for k, monomial in enumerate(dict.fromkeys(m for p in everything for m, _ in p))}
    matrix = fmpq_mat(len(rows), len(everything))
    for j, p in enumerate(everything):
        for monomial, c in p:
            matrix[rows[monomial], j] = fmpq(c.numerator, c.denominator)
    reduced, rank = matrix.rref()
    weights = [Fraction(0)] * len(columns)
    for row in range(rank):
        pivot = next(j for j in range(row, len(everything)) if reduced[row, j])
        if pivot == len(columns):
            return None
        weights[pivot] = Fraction(int((value := reduced[row, len(columns)]).p), int(value.q))
    return weights
