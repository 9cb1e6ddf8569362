"""Polynomials with rational exponents over opaque atoms, normalised by the ring laws alone.

A polynomial is a partial function of its variables. Sums and products are right wherever their parts have values;
`atoms.guards` says where that is.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from typing import Any, Generic, TypeAlias, TypeVar

from proofs_check.kernel.terms import Term

Rational: TypeAlias = int | Fraction
Monomial: TypeAlias = "tuple[tuple[Atom, Rational], ...]"

T = TypeVar("T")

MAX_TEXT = 100_000  # characters in one atom
MAX_PAIRS = 250_000  # products of terms in one multiplication
MAX_BITS = 200_000  # bits in a number that a power makes


class Rejected(Exception):
    """A step, a term or a certificate that the kernel does not accept."""


class cached_property(Generic[T]):
    """Like the standard one, without the lock that makes it slow in Python 3.11."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute

    def __get__(self, owner: object, kind: object = None) -> T:
        value = owner.__dict__[self.compute.__name__] = self.compute(owner)
        return value


class Atom(str):
    """A variable or a function's value. Its text determines it, and so gives atoms their equality and their order."""

    kind: str
    args: tuple[Poly, ...]
    name: str
    body: Term | None
    variables: frozenset[Atom]


@lru_cache(maxsize=1 << 15)
def atom(kind: str, args: tuple[Poly, ...] = (), name: str = "", body: Term | None = None) -> Atom:
    is_variable = kind in ("real", "integer")
    label = (repr(name) if name else "") + (repr(body) if body else "")
    if is_variable:
        made = Atom((name if name.isidentifier() else repr(name)) + (":Z" if kind == "integer" else ""))
    else:
        made = Atom(f"<{kind}{label}({','.join(arg.text for arg in args)})>")
    if len(made) > MAX_TEXT:
        raise Rejected("a term is too large")
    made.kind, made.args, made.name, made.body = kind, args, name, body
    made.variables = frozenset([made]) if is_variable else frozenset().union(*(arg.variables for arg in args))
    return made


def tidy(number: Rational) -> Rational:
    """Whole numbers are always of type int."""
    return number.numerator if number.denominator == 1 else number


@lru_cache(maxsize=1 << 16)
def times(left: Monomial, right: Monomial) -> Monomial:
    exponents = dict(left)
    for factor, exponent in right:
        exponents[factor] = tidy(exponents.get(factor, 0) + exponent)
    return tuple(sorted(item for item in exponents.items() if item[1]))


class Poly:
    """An immutable sum of monomials with coefficients other than zero."""

    def __init__(self, terms: Iterable[tuple[Monomial, Rational]] = ()) -> None:
        total: dict[Monomial, Rational] = {}
        for monomial, c in terms:
            total[monomial] = total[monomial] + c if monomial in total else c
        self.terms = {monomial: c if type(c) is int else tidy(c) for monomial, c in total.items() if c}

    def __iter__(self) -> Iterator[tuple[Monomial, Rational]]:
        return iter(self.terms.items())

    def __len__(self) -> int:
        return len(self.terms)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Poly) and self.terms == other.terms)

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return self.text

    def __add__(self, other: Poly | Rational) -> Poly:
        return Poly([*self.terms.items(), *(other.terms.items() if isinstance(other, Poly) else [((), other)])])

    def __neg__(self) -> Poly:
        return self._negative

    @cached_property
    def _negative(self) -> Poly:
        return Poly([(m, -c) for m, c in self])

    def __sub__(self, other: Poly | Rational) -> Poly:
        return self + -other

    def __rsub__(self, other: Rational) -> Poly:
        return -self + other

    def __mul__(self, other: Poly | Rational) -> Poly:
        if not isinstance(other, Poly):
            return self if other == 1 else Poly([(m, c * other) for m, c in self])
        left, right = self.terms.items(), other.terms.items()
        if len(left) * len(right) > MAX_PAIRS:
            raise Rejected("a product has too many terms")
        return Poly([(times(m, n) if m and n else m or n, c * d) for m, c in left for n, d in right])

    def __pow__(self, n: int) -> Poly:
        """The expanded power, for n >= 0."""
        if n < 2:
            return self if n else ONE
        half = self ** (n // 2)
        if any(abs(c.numerator).bit_length() + c.denominator.bit_length() > MAX_BITS // len(half) for _, c in half):
            raise Rejected("a power is too large")
        return half * half * self if n % 2 else half * half

    __radd__ = __add__
    __rmul__ = __mul__

    @cached_property
    def _hash(self) -> int:
        return hash(frozenset(self.terms.items()))

    @cached_property
    def text(self) -> str:
        shown = (
            "*".join([number_text(c), *(f"{a}^{number_text(e)}" if e != 1 else a for a, e in m)])
            for m, c in sorted(self)
        )
        return " + ".join(shown) or "0"

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        """The atoms at the top level."""
        return tuple(sorted({factor for monomial in self.terms for factor, _ in monomial}))

    @cached_property
    def variables(self) -> frozenset[Atom]:
        return frozenset().union(*(factor.variables for factor in self.atoms))

    @cached_property
    def number(self) -> Rational | None:
        """The value, if it has no atoms."""
        return None if any(self.terms) else self.terms.get((), 0)

    @cached_property
    def primitive(self) -> tuple[Rational, Poly]:
        """(c, p) with self = c·p, where p has coprime whole coefficients and its last one is positive."""
        if not self:
            return 1, self
        values = self.terms.values()
        top, bottom = gcd(*[c.numerator for c in values]), lcm(*[c.denominator for c in values])
        top = top if self.terms[max(self.terms)] > 0 else -top
        if top == bottom == 1:
            return 1, self
        scaled = Poly([(m, c.numerator * (bottom // c.denominator) // top) for m, c in self])
        return top if bottom == 1 else Fraction(top, bottom), scaled

    @property
    def only_atom(self) -> Atom | None:
        """The atom that this is, if it is one."""
        return self.atoms[0] if len(self) == 1 and self.atoms and self.terms.get(((self.atoms[0], 1),)) == 1 else None

    def by_powers(self, factor: Atom) -> dict[Rational, Poly]:
        """The coefficient of each power of a top-level atom."""
        groups: dict[Rational, list[tuple[Monomial, Rational]]] = {}
        for monomial, c in self:
            exponent = next((e for a, e in monomial if a == factor), 0)
            rest = tuple(item for item in monomial if item[0] != factor) if exponent else monomial
            groups.setdefault(exponent, []).append((rest, c))
        return {exponent: Poly(terms) for exponent, terms in groups.items()}


def number_text(number: Rational) -> str:
    if abs(number.numerator).bit_length() + number.denominator.bit_length() < 4000:
        return str(number)
    return f"{number.numerator:#x}/{number.denominator:#x}"


def constant(value: Rational) -> Poly:
    return Poly([((), value)])


@lru_cache(maxsize=1 << 14)
def lift(factor: Atom, exponent: Rational = 1) -> Poly:
    return Poly([(((factor, tidy(exponent)),) if exponent else (), 1)])


def total(parts: Iterable[Poly]) -> Poly:
    return Poly([term for part in parts for term in part.terms.items()])


def product(parts: Iterable[Poly]) -> Poly:
    result = ONE
    for part in parts:
        result = part if result is ONE else result * part
    return result


ZERO, ONE = Poly(), constant(1)
