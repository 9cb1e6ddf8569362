"""The operators whose value depends on their arguments' values alone, on arrays of samples."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import reduce
from importlib import import_module

import numpy as np

from exactwidth.review.sampling.unknowns import DIMENSION, Array, constant, wave

#: The relative error of arithmetic in floats, with room to spare.
EXACT = 1e-8
#: The axes of a vector's or a matrix's entries.
COMPONENTS = (-2, -1)
_IN_NUMPY = "sqrt exp log2 log10 abs sinh cosh tanh sin cos tan arctan sign"


def total(x: Array) -> Array:
    return x if x.shape[-2] == 1 else np.asarray(x.sum(axis=COMPONENTS, keepdims=True))


def _times(left: Array, right: Array) -> Array:
    return left @ right if left.shape[-1] > 1 and right.shape[-2] > 1 else left * right


def _power(base: Array, exponent: Array) -> Array:
    if base.shape[-1] == 1:
        return np.asarray(base**exponent)
    values, vectors = np.linalg.eig(np.nan_to_num(base))
    powers = values[..., None, :].astype(complex) ** exponent
    return np.asarray(((vectors * powers) @ np.linalg.pinv(vectors)).real)


def _norm(vector: Array, p: Array) -> Array:
    largest = abs(vector).max(axis=COMPONENTS, keepdims=True)
    return np.where(np.isinf(p), largest, total(abs(vector) ** p) ** (1 / p))


def _coordinate(vector: Array, index: Array) -> Array:
    return total(vector * (np.arange(DIMENSION).reshape(-1, 1) == (np.round(index) - 1) % DIMENSION))


def _definite(left: Array, right: Array) -> Array:
    gap = np.nan_to_num(left - right)
    symmetric = abs(gap - gap.swapaxes(-2, -1)).max(axis=COMPONENTS) < EXACT
    return np.asarray((symmetric & (np.linalg.eigvalsh(gap)[..., 0] > -EXACT))[..., None, None], dtype=float)


def _of_matrix(function: Callable[[Array], Array]) -> Callable[[Array], Array]:
    return lambda matrix: function(np.nan_to_num(matrix))[..., None, None] + 0 * total(matrix)


def _special(name: str) -> Callable[..., Array]:
    """SciPy takes longer to load than most links take, and few need it."""
    return lambda *arguments: getattr(import_module("scipy.special"), name)(*arguments)


def _either(*cases: Array) -> Array:
    return np.where(reduce(np.fmax, cases) == 1, 1.0, reduce(np.maximum, cases))


OPERATIONS: Mapping[str, Callable[..., Array]] = {
    "+": np.add,
    "-": np.subtract,
    "*": _times,
    "/": np.divide,
    "^": _power,
    "neg": np.negative,
    **{name: getattr(np, name) for name in _IN_NUMPY.split()},
    "ln": np.log,
    "erf": _special("erf"),
    "Gamma": _special("gamma"),
    "digamma": _special("digamma"),
    "binomial": _special("binom"),
    "ceil": lambda x: np.ceil(x - EXACT),
    "floor": lambda x: np.floor(x + EXACT),
    "factorial": lambda x: _special("gamma")(x + 1),
    "trigamma": lambda x: _special("polygamma")(1, x),
    "e": lambda: constant(math.e),
    "pi": lambda: constant(math.pi),
    "infinity": lambda: constant(math.inf),
    "min": lambda *xs: reduce(np.minimum, xs),
    "max": lambda *xs: reduce(np.maximum, xs),
    "if": lambda test, yes, no: np.where(test == 1, yes, no) + 0 * test,
    "not": lambda x: 1 - x,
    "or": _either,
    "and": lambda *xs: 1 - _either(*(1 - x for x in xs)),
    "occurs": lambda event: (event > 0).astype(float),
    "dimension": lambda: constant(DIMENSION),
    "zero_vector": lambda: np.zeros((1, 1, DIMENSION, 1)),
    "zero_matrix": lambda: np.zeros((1, 1, DIMENSION, DIMENSION)),
    "identity": lambda: np.eye(DIMENSION)[None, None],
    "coordinate": _coordinate,
    "inner": lambda x, y: total(x * y),
    "norm": _norm,
    "some_norm": lambda x, *names: _norm(x, 1 + np.exp(wave("norm", names))),
    "outer": lambda x, y: x * y.swapaxes(-2, -1),
    "transpose": lambda matrix: matrix.swapaxes(-2, -1),
    "inverse": lambda matrix: np.linalg.pinv(np.nan_to_num(matrix)) + 0 * matrix,
    "trace": _of_matrix(lambda matrix: np.trace(matrix, axis1=-2, axis2=-1)),
    "determinant": _of_matrix(np.linalg.det),
    "operator_norm": _of_matrix(lambda matrix: np.linalg.norm(matrix, 2, axis=COMPONENTS)),
    "frobenius_norm": lambda matrix: np.sqrt(total(matrix**2)),
    "succeq": _definite,
    "succ": _definite,
}
