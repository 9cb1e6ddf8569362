"""A circuit's terms in floats, at many points at once. These values only guide the search."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from flint import arb

from proofs_check.kernel.terms import Bind, Compare, Num, Op, Term, Var
from proofs_check.numerics import balls
from proofs_check.numerics.effort import Meter
from proofs_check.refute.models.circuits import Circuit, NoModel

Array: TypeAlias = Any

#: Two sides count as equal within this share of their size. Sampled binders and differences are much less exact.
ROUNDING, SAMPLING = 1e-10, 1e-5
_SMALL = 0.05  # sides below this size are compared by their difference, and larger ones by their ratio
_MAGNITUDES = np.array([0.01, 0.1, 0.25, 0.5, 0.75, 0.9, 1, 1.5, 2, 3, 6, 20])
_REALS, _INTEGERS = np.concatenate([[0], _MAGNITUDES, -_MAGNITUDES]), np.array([*range(-4, 9), 20, 100])
_SERIES_TERMS, _STEP, _NEAR, _FAR = 60, 1e-2, 1e-4, 1e6
_DEEPEST = 4
# The double exponential rule on (0, 1), which copes with singular ends.
_TIMES = np.linspace(-3, 3, 37)
_NODES = 1 / (1 + np.exp(-np.pi * np.sinh(_TIMES)))
_WEIGHTS = (_TIMES[1] - _TIMES[0]) * np.pi * np.cosh(_TIMES) * _NODES * (1 - _NODES)


def _finite(x: Array) -> Array:
    return x + 0 * x


_OPERATIONS: Mapping[str, Callable[..., Array]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "neg": np.negative,
    "/": lambda a, b: _finite(np.divide(a, b)),
    "^": lambda a, b: _finite(np.power(a, b)),
    "infinity": lambda: math.inf,
    "if": lambda test, yes, no: np.where(test > 0, yes, no) + 0 * test,
    "not": np.negative,
    "and": lambda *tests: reduce(lambda a, b: np.where(a < 0, np.fmin(a, b), np.minimum(a, b)), tests),
    "or": lambda *tests: reduce(lambda a, b: np.where(a > 0, np.fmax(a, b), np.maximum(a, b)), tests),
    "min": lambda *args: reduce(np.minimum, args),
    "max": lambda *args: reduce(np.maximum, args),
    # The rest have records, and stand here only because NumPy is much faster than Arb.
    "sqrt": np.sqrt,
    "exp": np.exp,
    "ln": lambda x: _finite(np.log(x)),
    "abs": np.abs,
    "floor": lambda x: np.floor(x + ROUNDING),
    "ceil": lambda x: np.ceil(x - ROUNDING),
}


def _by_balls(name: str, args: list[Array]) -> Array:
    """Any other function, once for each distinct argument."""
    call = balls.compile_term(Op(name, tuple(Var(str(i)) for i in range(len(args)))), Meter())
    if not args:
        return np.float64(call({}))
    columns = np.broadcast_arrays(*args)
    rows, places = np.unique(np.reshape(columns, (len(args), -1)), axis=1, return_inverse=True)
    values = np.array([float(call({str(i): arb(x) for i, x in enumerate(row)})) for row in rows.T.tolist()])
    return _finite(values[places].reshape(columns[0].shape))


class Floats:
    """A number is an array. So is a statement: positive where it holds, and the larger the more clearly.

    NaN is no value. Each binder that a term is under adds a leading axis.
    """

    def __init__(
        self, circuit: Circuit, point: Mapping[str, Array], tolerance: float, outer: Floats | None = None
    ) -> None:
        self.circuit, self.point, self.tolerance, self.outer = circuit, point, tolerance, outer
        self.depth: int = outer.depth + 1 if outer else 0
        self._values: dict[int, Array] = {}

    def __call__(self, term: Term) -> Array:
        if (known := self._values.get(id(term))) is None:
            unbound = self.outer and self.circuit.names(term).isdisjoint(self.point)
            known = self._values[id(term)] = self.outer(term) if self.outer and unbound else self._compute(term)
        return known

    def _compute(self, term: Term) -> Array:
        match term:
            case Op(name, args) if name in _OPERATIONS:
                return _OPERATIONS[name](*map(self, args))
            case Op(name, args):
                return _by_balls(name, [self(arg) for arg in args])
            case Var(name):
                return self.point[name]
            case Num(value):
                return np.float64(value)
            case Compare((left, right), (relation,)):
                a, b = self(left), self(right)
                gap = (b - a if relation[0] == "<" else a - b) / (np.abs(a) + np.abs(b) + _SMALL)
                if relation in ("==", "!="):
                    return (np.abs(gap) - self.tolerance) * (1 if relation == "!=" else -1)
                return gap + (self.tolerance if relation[1:] else -self.tolerance)
            case Bind(_, _, Op(domain, ends), _, _) if self.depth < _DEEPEST:
                return self._binder(term, domain, [self(end) for end in ends])
        raise NoModel(final=True)

    def _axis(self, values: Array) -> Array:
        return np.reshape(values, (-1,) + (1,) * (self.depth + 1))

    def _binder(self, term: Bind, domain: str, ends: list[Array]) -> Array:
        places, weights = self._rule(domain, ends, term.kind)
        inner = Floats(self.circuit, {term.variable: places}, self.tolerance, self)
        body, kept = inner(term.body) + 0 * places, weights != 0
        if term.condition is not None:
            kept = kept & (inner(term.condition) > 0)
        if term.kind == "prod":
            return np.prod(np.where(kept, body, 1), axis=0)
        if term.kind in ("sum", "integral", "limit", "derivative"):
            return np.sum(np.where(kept, body * weights, 0), axis=0)
        side = 1 if term.kind in ("any", "sup", "max", "argmax") else -1
        values = np.where(kept, side * body, -1 if term.kind in ("all", "any") else -np.inf)
        best = np.max(values, axis=0)
        if term.kind.startswith("arg"):
            return np.min(np.where(values == best, places, np.inf), axis=0)
        return _finite(side * best)

    def _rule(self, domain: str, ends: list[Array], kind: str) -> tuple[Array, Array]:
        """Places in the domain, and the weights that give its sum, integral, limit or derivative."""
        one = self._axis([1.0])
        match domain, ends:
            case "reals" | "integers", []:
                return self._axis(_REALS if domain == "reals" else _INTEGERS), one
            case "range", [low, high]:
                terms = _SERIES_TERMS if kind in ("sum", "prod") else _SERIES_TERMS // 4
                places = np.maximum(low, -terms // 2) + self._axis(np.arange(float(terms)))
                return places, 1.0 * (places <= high)
            case "between", [low, high]:
                # The angle brings an infinite end to a finite one.
                start, end = np.arctan(low), np.arctan(high)
                angles = start + (end - start) * self._axis(_NODES)
                places, weights = np.tan(angles), (end - start) * self._axis(_WEIGHTS) / np.cos(angles) ** 2
                return places, np.where((np.abs(places) < _FAR) & (places != low) & (places != high), weights, 0)
            case "at", [point, order] if np.ndim(order) == 0 and order in (1, 2):
                stencil = ([1, -8, 0, 8, -1], [-1, 16, -30, 16, -1])[int(order) - 1]
                return point + self._axis(np.arange(-2, 3) * _STEP), self._axis(stencil) / (12 * _STEP**order)
            case "along_integers", []:
                return self._axis([_FAR]), one
            case "towards" | "from_above" | "from_below", [target]:
                return np.clip(target, -_FAR, _FAR) + self._axis([-_NEAR if domain == "from_below" else _NEAR]), one
        raise NoModel(final=True)
