"""Arithmetic on expansions c₁·m₁ + ... + cₙ·mₙ + O(m) as t tends to infinity.

The coefficients are free of t. Whenever the sign of one matters, it is asked for, and so becomes a duty of the caller.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key
from math import factorial
from typing import TypeAlias

from proofs_check.kernel.analysis.ring import normal, op, written
from proofs_check.kernel.polynomials import ONE, ZERO, Poly, Rejected, constant, product

#: The number k is the k-fold logarithm of t. Any other monomial is the exponential of terms that tend to infinity.
Monomial: TypeAlias = "int | Terms"
Terms: TypeAlias = "tuple[tuple[Poly, Monomial], ...]"
T, UNIT = 0, ()


class TooShort(Rejected):
    """All the terms that were kept have cancelled."""


@dataclass(frozen=True)
class Expansion:
    """The monomials decrease, and each is of a larger order than the error. With no error, the sum is exact."""

    terms: Terms = ()
    error: Monomial | None = None

    @property
    def size(self) -> Monomial | None:
        """The whole is O(this). None stands for exactly 0."""
        return self.terms[0][1] if self.terms else self.error


def single(c: Poly, m: Monomial = UNIT) -> Expansion:
    return Expansion(((c, m),) if c else ())


def _log(m: Monomial, power: Poly = ONE) -> Terms:
    return ((power, m + 1),) if isinstance(m, int) else tuple((c * power, inner) for c, inner in m)


class Expansions:
    """`sign` gives the sign of a coefficient, or raises. Each result keeps at most `depth` terms."""

    def __init__(self, sign: Callable[[Poly], int], depth: int) -> None:
        self.sign, self.depth = sign, depth
        self._orders: dict[tuple[Monomial, Monomial], int] = {}

    def compare(self, a: Monomial, b: Monomial) -> int:
        """1 if a/b tends to infinity, -1 if it tends to 0, and 0 if a = b."""
        if a == b:
            return 0
        if isinstance(a, int) and isinstance(b, int):
            return 1 if a < b else -1
        if (a, b) not in self._orders:
            signs = (self.sign(c) for c, _ in self._sorted((*_log(a), *_log(b, -ONE))))
            self._orders[a, b] = next(filter(None, signs), 0)
        return self._orders[a, b]

    def _sorted(self, terms: Iterable[tuple[Poly, Monomial]]) -> Terms:
        merged: list[tuple[Poly, Monomial]] = []
        order = cmp_to_key(self.compare)
        for c, m in sorted(terms, key=lambda term: order(term[1]), reverse=True):
            merged.append((c + merged.pop()[0], m) if merged and not self.compare(m, merged[-1][1]) else (c, m))
        return tuple(term for term in merged if term[0])

    def monomial(self, *logs: Terms) -> Monomial:
        """The monomial whose logarithm is the sum of these."""
        log = self._sorted(term for terms in logs for term in terms)
        if len(log) == 1 and log[0][0] == ONE and isinstance(k := log[0][1], int) and k > 0:
            return k - 1
        return log

    def gather(self, terms: Iterable[tuple[Poly, Monomial]], *errors: Monomial | None) -> Expansion:
        error = max((m for m in errors if m is not None), key=cmp_to_key(self.compare), default=None)
        kept = self._sorted(term for term in terms if error is None or self.compare(term[1], error) > 0)
        return Expansion(kept[: self.depth], kept[self.depth][1] if len(kept) > self.depth else error)

    def add(self, a: Expansion, b: Expansion, sign: int = 1) -> Expansion:
        return self.gather([*a.terms, *((c * sign, m) for c, m in b.terms)], a.error, b.error)

    def multiply(self, a: Expansion, b: Expansion) -> Expansion:
        pairs = ((a.error, b.size), (a.size, b.error))
        errors = [self.monomial(_log(m), _log(n)) for m, n in pairs if m is not None and n is not None]
        return self.gather([(c * d, self.monomial(_log(m), _log(n))) for c, m in a.terms for d, n in b.terms], *errors)

    def leading(self, a: Expansion) -> tuple[int, Expansion]:
        """The eventual sign, and the expansion from its first coefficient other than 0."""
        for i, (c, _) in enumerate(a.terms):
            if sign := self.sign(c):
                return sign, Expansion(a.terms[i:], a.error)
        if a.error is not None:
            raise TooShort("too many terms of an expansion cancel")
        return 0, Expansion()

    def split(self, a: Expansion) -> tuple[Terms, Poly, Expansion]:
        """The terms of growing monomials, the constant, and the rest, which tends to 0."""
        if a.error is not None and self.compare(a.error, UNIT) >= 0:
            raise TooShort("an expansion does not reach its constant term")
        large, level, small = (tuple(t for t in a.terms if self.compare(t[1], UNIT) == side) for side in (1, 0, -1))
        return large, level[0][0] if level else ZERO, Expansion(small, a.error)

    def taylor(self, coefficient: Callable[[int], Poly], u: Expansion) -> Expansion:
        """An analytic function of u, which tends to 0."""
        total, power = single(coefficient(0)), u
        for k in range(1, self.depth if u.size is not None else 0):
            total, power = self.add(total, self.multiply(single(coefficient(k)), power)), self.multiply(power, u)
        return self.add(total, Expansion((), power.size))

    def _factored(self, a: Expansion, signs: tuple[int, ...]) -> tuple[Poly, Monomial, Expansion]:
        """c, m and u with a = c·m·(1 + u)."""
        sign, a = self.leading(a)
        if sign not in signs:
            raise Rejected("a part of the term has no value near the limit")
        c, m = a.terms[0]
        inverse = single(normal(op("/", 1, written(c))), self.monomial(_log(m, -ONE)))
        return c, m, self.multiply(Expansion(a.terms[1:], a.error), inverse)

    def power(self, a: Expansion, p: Poly) -> Expansion:
        c, m, u = self._factored(a, (1, -1) if type(p.number) is int else (1,))
        head = single(ONE if c == ONE else normal(op("^", written(c), written(p))), self.monomial(_log(m, p)))
        return self.multiply(head, self.taylor(lambda k: product((p - j) * Fraction(1, j + 1) for j in range(k)), u))

    def ln(self, a: Expansion) -> Expansion:
        c, m, u = self._factored(a, (1,))
        head = self.gather([*_log(m), (normal(op("ln", written(c))), UNIT)])
        return self.add(head, self.taylor(lambda k: constant(Fraction((-1) ** (k + 1), k) if k else 0), u))

    def exp(self, a: Expansion) -> Expansion:
        large, c, u = self.split(a)
        head = single(normal(op("exp", written(c))), self.monomial(large))
        return self.multiply(head, self.taylor(lambda k: constant(Fraction(1, factorial(k))), u))
