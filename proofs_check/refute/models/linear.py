"""Vectors and matrices of a small, fixed dimension, as tuples of scalar terms."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from proofs_check.kernel.terms import Num, Op, Term
from proofs_check.refute.models.circuits import Circuit, NoModel

Vector: TypeAlias = tuple[Term, ...]
Matrix: TypeAlias = tuple[Vector, ...]
#: A Term, a Vector or a Matrix. The claim's sorts have been checked, so each operation gets what it takes.
Value: TypeAlias = Any

_HIGHEST_POWER = 12


def entrywise(change: Callable[..., Term], *values: Value) -> Value:
    if not isinstance(values[0], tuple):
        return change(*values)
    return tuple(entrywise(change, *parts) for parts in zip(*values, strict=True))


def entries(*values: Value) -> list[Term]:
    return [entry for value in values for entry in (entries(*value) if isinstance(value, tuple) else (value,))]


def is_matrix(value: Value) -> bool:
    return isinstance(value, tuple) and isinstance(value[0], tuple)


class Linear:
    def __init__(self, circuit: Circuit, dimension: int) -> None:
        self.c, self.dimension = circuit, dimension
        self.operators: Mapping[str, Callable[..., Value]] = {
            "+": lambda a, b: entrywise(lambda x, y: circuit.op("+", x, y), a, b),
            "-": lambda a, b: entrywise(lambda x, y: circuit.op("-", x, y), a, b),
            "neg": lambda a: entrywise(lambda x: circuit.op("neg", x), a),
            "*": self.multiply,
            "/": self.divide,
            "^": self.power,
            "dimension": lambda: circuit.number(dimension),
            "zero_vector": lambda: (circuit.zero,) * dimension,
            "zero_matrix": lambda: ((circuit.zero,) * dimension,) * dimension,
            "identity": self.identity,
            "coordinate": self.coordinate,
            "inner": self.inner,
            "norm": self.norm,
            "outer": lambda x, y: tuple(self.multiply(entry, y) for entry in x),
            "transpose": self.transpose,
            "inverse": self.inverse,
            "trace": lambda a: circuit.total(row[i] for i, row in enumerate(a)),
            "determinant": self.determinant,
            "operator_norm": self.operator_norm,
            "frobenius_norm": lambda a: self.norm(tuple(entries(a)), circuit.number(2)),
            "succeq": lambda a, b: self.dominates(a, b, ">="),
            "succ": lambda a, b: self.dominates(a, b, ">"),
        }

    def equal(self, a: Value, b: Value) -> Term:
        return self.c.op("and", *(self.c.compare(x, "==", y) for x, y in zip(entries(a), entries(b), strict=True)))

    def choose(self, condition: Term, yes: Value, no: Value) -> Value:
        return entrywise(lambda x, y: self.c.op("if", condition, x, y), yes, no)

    def add_up(self, values: Iterable[Value]) -> Value:
        return entrywise(lambda *parts: self.c.total(parts), *values)

    def identity(self) -> Matrix:
        places = range(self.dimension)
        return tuple(tuple(self.c.number(int(i == j)) for j in places) for i in places)

    def transpose(self, a: Matrix) -> Matrix:
        return tuple(zip(*a, strict=True))

    def coordinate(self, x: Vector, index: Term) -> Term:
        found = self.c.no_value
        for position, entry in enumerate(x, 1):
            found = self.c.op("if", self.c.compare(index, "==", self.c.number(position)), entry, found)
        return found

    def inner(self, x: Vector, y: Vector) -> Term:
        return self.c.total(self.c.op("*", a, b) for a, b in zip(x, y, strict=True))

    def multiply(self, a: Value, b: Value) -> Value:
        if not isinstance(a, tuple):
            return entrywise(lambda entry: self.c.op("*", a, entry), b)
        if not isinstance(b, tuple):
            return self.multiply(b, a)
        if is_matrix(b):
            return tuple(tuple(self.inner(row, column) for column in self.transpose(b)) for row in a)
        return tuple(self.inner(row, b) for row in a)

    def divide(self, a: Value, divisor: Term) -> Value:
        return entrywise(lambda entry: self.c.op("/", entry, divisor), a)

    def power(self, base: Value, exponent: Term) -> Value:
        if not isinstance(base, tuple):
            return self.c.op("^", base, exponent)
        if not isinstance(exponent, Num) or exponent.value.denominator > 1 or abs(exponent.value) > _HIGHEST_POWER:
            raise NoModel
        result = self.identity()
        for _ in range(abs(exponent.value.numerator)):
            result = self.multiply(result, base)
        return self.inverse(result) if exponent.value < 0 else result

    def norm(self, x: Vector, p: Term) -> Term:
        c, sizes = self.c, [self.c.op("abs", entry) for entry in x]
        if isinstance(p, Op) and p.name == "infinity":
            return c.op("max", *sizes)
        if p is c.number(2):
            return sizes[0] if len(x) == 1 else c.op("sqrt", self.inner(x, x))
        root = c.op("^", c.total(c.op("^", size, p) for size in sizes), c.op("/", c.one, p))
        return c.op("if", c.compare(p, ">=", c.one), root, c.no_value)

    def determinant(self, a: Matrix) -> Term:
        return self.inner(a[0], tuple(self._cofactor(a, 0, j) for j in range(len(a)))) if a else self.c.one

    def _cofactor(self, a: Matrix, i: int, j: int) -> Term:
        minor = self.determinant(tuple(row[:j] + row[j + 1 :] for row in a[:i] + a[i + 1 :]))
        return self.c.op("neg", minor) if (i + j) % 2 else minor

    def inverse(self, a: Matrix) -> Value:
        places = range(len(a))
        return self.divide(tuple(tuple(self._cofactor(a, j, i) for j in places) for i in places), self.determinant(a))

    def operator_norm(self, a: Matrix) -> Term:
        """In the plane, the singular values have the sum and the difference given by two lengths."""
        c = self.c
        if len(a) == 1:
            return c.op("abs", a[0][0])
        if len(a) > 2:
            raise NoModel
        (p, q), (r, s) = a
        pairs = (c.op("+", p, s), c.op("-", q, r)), (c.op("-", p, s), c.op("+", q, r))
        return c.op("/", c.total(self.norm(pair, c.number(2)) for pair in pairs), c.number(2))

    def dominates(self, a: Matrix, b: Matrix, relation: str) -> Term:
        """Sylvester's criterion: a symmetric matrix is semidefinite if no principal minor is negative."""
        c, gap, places = self.c, self.operators["-"](a, b), range(len(a))
        symmetric = [c.compare(m[i][j], "==", m[j][i]) for m in (a, b) for i, j in itertools.combinations(places, 2)]
        subsets = [subset for size in places for subset in itertools.combinations(places, size + 1)]
        minors = [self.determinant(tuple(tuple(gap[i][j] for j in subset) for i in subset)) for subset in subsets]
        return c.op("and", *symmetric, *(c.compare(minor, relation, c.zero) for minor in minors))
