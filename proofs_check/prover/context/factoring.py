"""Factoring over the atoms, after clearing denominators. The kernel checks a factorisation by multiplying it out."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import lru_cache

from flint import fmpq_mpoly_ctx, fmpz, fmpz_poly

from proofs_check.kernel.atoms import power, value_of
from proofs_check.kernel.polynomials import ZERO, Atom, Poly, Rational, constant, product, tidy, total

Factors = tuple[tuple[Poly, Rational], ...]

_SMALL_PRIMES = [n for n in range(2, 400) if all(n % d for d in range(2, n))]
MAX_DEGREE = 80
MAX_EXPANDED = 300  # Powers of sums with more terms than this stay whole.


def _is_short(base: Atom, n: int) -> bool:
    terms = len(base.args[0])
    return n == 1 or (n <= 12 and math.comb(n + terms - 1, n) <= MAX_EXPANDED) or (terms == 1 and n < 500)


def _whole_part(factor: Atom, exponent: Rational) -> int:
    if factor.kind != "base":
        return 0
    n = math.floor(exponent)
    return n if factor.args[0].number is not None or (n > 0 and _is_short(factor, n)) else 0


def expand(p: Poly) -> Poly:
    """Multiply out whole powers of sums, unless they are long."""
    if not any(factor.kind == "base" for factor in p.atoms):
        return p
    parts, changed = [], False
    for monomial, c in p:
        wholes = [(a, e, _whole_part(a, e)) for a, e in monomial]
        rest = Poly([(tuple((a, tidy(e - n)) for a, e, n in wholes if e != n), c)])
        powers = [a.args[0] ** n if n > 0 else power(a.args[0], n) for a, _, n in wholes if n]
        parts.append(product([rest, *powers]))
        changed = changed or bool(powers)
    return expand(total(parts)) if changed else p


def multiply(factors: Factors | list[tuple[Poly, Rational]]) -> Poly:
    return expand(product(power(f, k) for f, k in factors))


@lru_cache(maxsize=1 << 14)
def factorise(p: Poly) -> tuple[Rational, Factors]:
    """(c, factors) with p = c·Π f^k. A factor is an atom, a prime under a root, or an irreducible sum."""
    found: list[tuple[Poly, Rational]] = []
    while p := expand(p):
        exponents = [dict(monomial) for monomial, _ in p]
        common = [(a, e) for a in p.atoms if (e := min(term.get(a, 0) for term in exponents))]
        if not common:
            break
        found += [(value_of(a), e) for a, e in common]
        p = p * Poly([(tuple((a, -e) for a, e in common), 1)])
    if not p:
        return 0, ()
    scale, p = p.primitive
    if p.number is None:
        unit, parts = _irreducibles(p)
        scale, found = scale * unit, found + parts
    merged: dict[Poly, tuple[Poly, Rational]] = {}
    for f, k in sorted(found, key=lambda item: item[1].denominator == 1):
        key = f if f.number is not None else f.primitive[1]
        if key in merged and (k.denominator == 1 or merged[key][0] == f):
            first, exponent = merged[key]
            if first != f:
                scale *= (Fraction(f.primitive[0]) / first.primitive[0]) ** int(k)
            merged[key] = first, tidy(exponent + k)
        else:
            merged[f if key in merged else key] = f, k
    return tidy(scale), tuple(item for item in merged.values() if item[1])


def _irreducibles(p: Poly) -> tuple[Rational, list[tuple[Poly, Rational]]]:
    """For a primitive p in which no atom divides every term."""
    rows = [[dict(monomial).get(a, 0) for a in p.atoms] for monomial, _ in p]
    columns = list(zip(*rows, strict=True))
    units = [Fraction(1, math.lcm(*(e.denominator for e in column))) for column in columns]
    if any(a.kind == "base" and e > 1 for monomial, _ in p for a, e in monomial):
        return 1, [(p, 1)]
    if len(p) > 2000 or any(sum(column) == 1 and set(column) == {0, 1} for column in columns):
        return 1, [(p, 1)]
    for i, column in enumerate(columns):
        if max(column) / units[i] > MAX_DEGREE:
            units[i] *= math.gcd(*(int(e / units[i]) for e in column))
            if max(column) / units[i] > MAX_DEGREE:
                return 1, [(p, 1)]
    scales = [tidy(unit) for unit in units]
    ring = fmpq_mpoly_ctx.get(("x", len(units)))
    keys = [tuple(e if s == 1 else int(e / Fraction(s)) for e, s in zip(row, scales, strict=True)) for row in rows]
    if _is_plainly_irreducible(keys, list(p.terms.values())):
        return 1, [(p, 1)]
    unit, factors = ring.from_dict(dict(zip(keys, p.terms.values(), strict=True))).factor()
    if len(factors) == 1 and factors[0][1] == 1:
        return 1, [(p, 1)]
    scale: Rational = Fraction(int(unit.p), int(unit.q))
    parts: list[tuple[Poly, Rational]] = []
    for factor, k in factors:
        c, f = Poly(
            (
                tuple((a, tidy(int(e) * s)) for a, e, s in zip(p.atoms, key, scales, strict=True) if e),
                Fraction(int(c.p), int(c.q)),
            )
            for key, c in factor.terms()
        ).primitive
        scale *= c ** int(k)
        parts.append((f, int(k)))
    return scale, sorted(parts, key=lambda item: item[0].text)


def _is_plainly_irreducible(exponents: list[tuple[Rational, ...]], coefficients: list[Rational]) -> bool:
    """A quick test for high degrees, where FLINT can take minutes over a polynomial such as x^60 + y^60 - 1.

    If one term alone has the top power of x, every factor involves x. Numbers in place of the other atoms then keep
    a factorisation, so there is none if they leave an irreducible polynomial in x.
    """
    for i, column in enumerate(zip(*exponents, strict=True)):
        if len(exponents[0]) > 1 and (degree := int(max(column))) > 12 and column.count(degree) == 1:
            line = [0] * (degree + 1)
            for key, c in zip(exponents, coefficients, strict=True):
                line[int(key[i])] += int(c) * math.prod((2 * j + 3) ** int(e) for j, e in enumerate(key) if j != i)
            return [(f.degree(), k) for f, k in fmpz_poly(line).factor()[1]] == [(degree, 1)]
    return False


def prime_factors(number: Rational) -> list[tuple[Poly, Rational]]:
    """Of a positive rational. A large cofactor stays whole."""
    found: list[tuple[Poly, Rational]] = []
    for whole, side in ((number.numerator, 1), (number.denominator, -1)):
        parts = []
        for prime in _SMALL_PRIMES if whole >= 1 << 64 else ():
            count = 0
            while whole % prime == 0:
                whole, count = whole // prime, count + 1
            parts += [(prime, count)] if count else []
        parts += fmpz(whole).factor() if whole < 1 << 64 else [(whole, 1)]
        found += [(constant(int(prime)), side * int(k)) for prime, k in parts]
    return found


def linear_in(p: Poly, factor: Atom) -> tuple[Poly, Rational, Poly] | None:
    """(a, k, b) with p = a·factor^k + b, where the factor is at the top level of neither a nor b."""
    powers = p.by_powers(factor)
    if len(exponents := set(powers) - {0}) != 1:
        return None
    (k,) = exponents
    return powers[k], k, powers.get(0, ZERO)
