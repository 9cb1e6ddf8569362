"""A small interior-point method for semidefinite feasibility, in floats. Its answers are only suggestions."""

from __future__ import annotations

import numpy as np

from proofs_check.prover.context.samples import Array

_ITERATIONS = 45


def central_matrix(constraints: Array, values: Array) -> Array | None:
    """A positive semidefinite X, of about the greatest rank, with <constraints[i], X> = values[i]."""
    count, n, _ = constraints.shape
    try:
        left, singular, right = np.linalg.svd(constraints.reshape(count, n * n), full_matrices=False)
        kept = singular > 1e-9 * singular[0]
        if np.linalg.norm(values - left[:, kept] @ (left[:, kept].T @ values)) > 1e-8:
            return None
        return _follow_path(right[kept], left[:, kept].T @ values / singular[kept], n)
    except np.linalg.LinAlgError:
        return None


def _follow_path(rows: Array, b: Array, n: int) -> Array | None:
    """Newton steps towards X·S = mu·I, with mu falling, for the objective 0. The rows are orthonormal."""
    stack = rows.reshape(-1, n, n)
    x, s, y = np.eye(n), np.eye(n), np.zeros(len(b))
    for _ in range(_ITERATIONS):
        primal = b - rows @ x.ravel()
        mu = float(np.vdot(x, s)) / n
        if np.linalg.norm(primal) < 1e-11 or mu < 1e-13 or float(b @ y) > 1e3:
            break
        try:
            inverse = np.linalg.inv(s)
            dual = -s - (y @ rows).reshape(n, n)
            schur = rows @ (x @ stack @ inverse).reshape(len(b), -1).T
            aim = 0.2 * mu * inverse - x
            dy = np.linalg.solve(schur, primal - rows @ (aim - x @ dual @ inverse).ravel())
            ds = dual - (dy @ rows).reshape(n, n)
            dx = aim - x @ ds @ inverse
            dx = (dx + dx.T) / 2
            length = min(_room(x, dx), _room(s, ds))
        except np.linalg.LinAlgError:
            break
        x, s, y = x + length * dx, s + length * ds, y + length * dy
    return x if np.linalg.norm(b - rows @ x.ravel()) < 1e-6 else None


def _room(matrix: Array, change: Array) -> float:
    """A step of at most 1 that keeps the matrix positive definite."""
    root = np.linalg.inv(np.linalg.cholesky(matrix))
    least = float(np.linalg.eigvalsh(root @ change @ root.T)[0])
    return 1.0 if least > -0.9 else -0.9 / least
