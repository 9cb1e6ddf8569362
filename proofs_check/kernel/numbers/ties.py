"""Showing that a number is exactly zero, which no interval can. Both methods may fail to see a zero; neither errs.

The first rewrites the number by the laws of powers and logarithms, as a polynomial in positive atoms. The second is
for numbers built from roots alone, which cannot be very near to zero without being zero.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import floor, gcd, lcm, prod
from typing import TypeAlias

from proofs_check.kernel.numbers import intervals as iv
from proofs_check.kernel.numbers import reals
from proofs_check.kernel.numbers.reals import ONE, ZERO, Real


@dataclass(frozen=True, slots=True)
class _Atom:
    """A positive number, so that every power of it obeys the usual laws. Its kind and key determine its value.

    A `sum` is the polynomial in `parts`. An `exp` is the exponential of the monomial there, and an `ln` is the
    logarithm of that monomial.
    """

    kind: str
    key: Hashable
    value: Real = field(compare=False)
    parts: _Polynomial = field(compare=False, default_factory=dict)


_Powers: TypeAlias = dict[_Atom, Fraction]
_Monomial: TypeAlias = frozenset[tuple[_Atom, Fraction]]
_Polynomial: TypeAlias = dict[_Monomial, Fraction]


class _GiveUp(Exception):
    pass


def rational_value(x: Real) -> Fraction | None:
    """The rational that x equals, if the laws of powers and logarithms show one."""
    if isinstance(x, Fraction):
        return x
    rewriter = _Rewriter()
    for _ in range(4):
        known = len(rewriter.divisors)
        try:
            terms = rewriter.multiply_out(*rewriter.factor(x))
            if terms.keys() <= {frozenset()}:
                return terms.get(frozenset(), ZERO)
        except (_GiveUp, iv.NoEnclosure):
            pass
        if len(rewriter.divisors) == known:  # Otherwise an atom may now split into factors.
            break
    return None


class _Rewriter:
    def __init__(self) -> None:
        self.divisors = [2, 3, 5, 7, 11, 13]
        self.steps = 0

    def factor(self, x: Real) -> tuple[int, _Powers]:
        """x as a sign times a product of powers of atoms."""
        if isinstance(x, Fraction):
            if x == 0:
                return 0, {}
            return (1 if x > 0 else -1), _merge(self.split(abs(x.numerator), ONE), self.split(x.denominator, -ONE))
        match x.name, x.args:
            case "product", args:
                factors = [self.factor(arg) for arg in args]
                return prod(sign for sign, _ in factors), _merge(*(powers.items() for _, powers in factors))
            case "power", (base, Fraction() as exponent):
                sign, powers = self.factor(base)
                return sign if exponent.numerator % 2 else abs(sign), {a: q * exponent for a, q in powers.items()}
            case "exp", (argument,):
                return 1, _merge(*(_exponential(monomial, c) for monomial, c in self.expand(argument).items()))
            case "pi" | "factorial", args:
                return 1, {_Atom(x.name, args, x): ONE}
            case name, (argument,) if x.enclosure:
                sign, key = _sign(x), frozenset(self.expand(argument).items())
                return sign, {_Atom(name, key, reals.multiply((x, sign * ONE))): ONE} if sign else {}
            case "sum" | "ln", _:
                return self.factor_sum(self.expand(x))
        raise _GiveUp

    def expand(self, x: Real) -> _Polynomial:
        """x as a sum of rational multiples of monomials."""
        if isinstance(x, Fraction):
            return {frozenset(): x} if x else {}
        if x.name == "sum":
            return _total(self.expand(arg) for arg in x.args)
        if x.name == "ln":
            return _total(self.logarithm(atom, q) for atom, q in self.factor(x.args[0])[1].items())
        return self.multiply_out(*self.factor(x))

    def logarithm(self, atom: _Atom, times: Fraction) -> _Polynomial:
        if atom.kind == "exp":
            return dict.fromkeys(atom.parts, times)
        if not (sign := _sign(reals.ln(atom.value))):
            return {}
        value = reals.multiply((reals.ln(atom.value), sign * ONE))
        return {frozenset({(_Atom("ln", atom, value, {frozenset({(atom, sign * ONE)}): ONE}), ONE)}): sign * times}

    def multiply_out(self, coefficient: Fraction | int, powers: _Powers) -> _Polynomial:
        """Move whole powers of integers into the coefficient, and distribute over whole powers of sums."""
        self.steps += 1
        if self.steps > 5000:
            raise _GiveUp
        coefficient, powers = Fraction(coefficient), dict(powers)
        for atom, q in powers.items():
            if isinstance(atom.value, Fraction) and abs(q) * reals.size(atom.value) <= 4 * reals.EXACT_BITS:
                coefficient, powers[atom] = coefficient * atom.value ** floor(q), q - floor(q)
        for atom, q in powers.items():
            if atom.kind == "sum" and 1 <= q <= 12:
                rest = {**powers, atom: q - 1}.items()
                return _total(self.multiply_out(coefficient * c, _merge(rest, m)) for m, c in atom.parts.items())
        return {frozenset(_merge(powers.items()).items()): coefficient} if coefficient else {}

    def factor_sum(self, terms: _Polynomial) -> tuple[int, _Powers]:
        """Take out the least power of each atom, which also clears denominators; then the rational content."""
        outside: _Powers = {}
        for _ in range(6):
            rows = [dict(monomial) for monomial in terms]
            if len(rows) > 300:
                raise _GiveUp
            least = _merge((a, min(row.get(a, ZERO) for row in rows)) for a in {a for row in rows for a in row})
            if not least:
                break
            outside, inverse = _merge(outside.items(), least.items()), [(a, -q) for a, q in least.items()]
            terms = _total(self.multiply_out(c, _merge(monomial, inverse)) for monomial, c in terms.items())
        value = reals.add(reals.multiply((c, _value(monomial))) for monomial, c in terms.items())
        if not (sign := _sign(value)):
            return 0, {}
        if isinstance(value, Fraction):
            return sign, _merge(outside.items(), self.factor(value)[1].items())
        content = Fraction(gcd(*(c.numerator for c in terms.values())), lcm(*(c.denominator for c in terms.values())))
        terms = {monomial: sign * c / content for monomial, c in terms.items()}
        atom = _Atom("sum", frozenset(terms.items()), reals.multiply((value, sign / content)), terms)
        return sign, _merge(outside.items(), self.factor(content)[1].items(), [(atom, ONE)])

    def split(self, n: int, times: Fraction) -> list[tuple[_Atom, Fraction]]:
        """n^times over the divisors met so far. Their common factors stand in for primes, which cost too much."""
        found = []
        for divisor in tuple(self.divisors):
            if (common := gcd(n, divisor)) > 1:
                if common != divisor:
                    self.divisors.insert(0, common)
                count = 0
                while n % common == 0:
                    n, count = n // common, count + 1
                found.append((_Atom("integer", common, Fraction(common)), count * times))
        if n > 1:
            for k in (2, 3, 5) if n.bit_length() < 4096 else ():
                while (root := iv.integer_root(n, k)) ** k == n:
                    n, times = root, times * k
            self.divisors.append(n)
            found.append((_Atom("integer", n, Fraction(n)), times))
        return found


def _merge(*factors: Iterable[tuple[_Atom, Fraction]]) -> _Powers:
    powers: _Powers = {}
    for pairs in factors:
        for atom, q in pairs:
            powers[atom] = powers.get(atom, ZERO) + q
    return {atom: q for atom, q in powers.items() if q}


def _total(polynomials: Iterable[Mapping[_Monomial, Fraction]]) -> _Polynomial:
    terms: _Polynomial = {}
    for polynomial in polynomials:
        for monomial, c in polynomial.items():
            terms[monomial] = terms.get(monomial, ZERO) + c
    return {monomial: c for monomial, c in terms.items() if c}


def _value(monomial: _Monomial) -> Real:
    return reals.multiply(reals.power(atom.value, q) for atom, q in monomial)


def _exponential(monomial: _Monomial, times: Fraction) -> list[tuple[_Atom, Fraction]]:
    for atom, q in monomial:
        if len(monomial) == 1 and atom.kind == "ln" and q == 1:
            return [(inner, times * r) for argument in atom.parts for inner, r in argument]
    return [(_Atom("exp", monomial, reals.exp(_value(monomial)), {monomial: ONE}), times)]


def _sign(x: Real) -> int:
    if isinstance(x, Fraction):
        return (x > 0) - (x < 0)
    for bits in (128, 512):
        around = reals.enclose(x, bits)
        if around.low.sign == around.high.sign:
            return around.low.sign
    if is_algebraic_zero(x):
        return 0
    raise _GiveUp


def is_algebraic_zero(x: Real) -> bool:
    """Whether x is built from rationals and roots, and is nearer to zero than any such number other than zero.

    Write x = U/L with algebraic integers of degree at most D, whose conjugates are at most 2^u and 2^l in size.
    Unless U is zero its norm is at least 1, so that |x| >= 2^-(u(D - 1) + l).
    """
    roots: set[tuple[Real, int]] = set()

    def heights(y: Real) -> tuple[int, int]:
        if isinstance(y, Fraction):
            return y.numerator.bit_length(), y.denominator.bit_length()
        match y.name, y.args:
            case "sum" | "product", args:
                parts = [heights(arg) for arg in args]
                low = sum(below for _, below in parts)
                if y.name == "product":
                    return sum(above for above, _ in parts), low
                return max(above + low - below for above, below in parts) + len(parts).bit_length(), low
            case "power", (base, Fraction() as exponent):
                (top, low), p, q = heights(base), exponent.numerator, exponent.denominator
                roots.add((base, q))
                top = -(-(top + (q - 1) * low) // q)
                return (p * top, p * low) if p > 0 else (-p * low, -p * top)
        raise _GiveUp

    try:
        top, low = heights(x)
        gap = top * (prod(q for _, q in roots) - 1) + low
        if gap + top > 20000:
            return False
        around, bound = reals.enclose(x, gap + top + 128), iv.End(1, 1, -gap)
    except (_GiveUp, iv.NoEnclosure):
        return False
    return -bound < around.low and around.high < bound
