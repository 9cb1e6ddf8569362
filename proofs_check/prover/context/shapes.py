"""Questions about a polynomial's form, and replacing one of its atoms."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import count

from proofs_check.kernel.atoms import RANGED, UNKNOWN, power, rebuild
from proofs_check.kernel.polynomials import Atom, Monomial, Poly, Rational, atom, lift, product, total

#: From this exponent on, a power is better treated as a curve than multiplied out.
HIGH_POWER = 9


@lru_cache(maxsize=1 << 14)
def all_atoms(p: Poly) -> tuple[Atom, ...]:
    """The atoms at every depth, inner ones first."""
    return tuple(dict.fromkeys(x for a in p.atoms for x in (*(y for arg in a.args for y in all_atoms(arg)), a)))


def atoms_of_kind(polynomials: Iterable[Poly], *kinds: str) -> list[Atom]:
    return list(dict.fromkeys(a for p in polynomials for a in all_atoms(p) if a.kind in kinds))


@lru_cache(maxsize=1 << 14)
def is_opaque(p: Poly) -> bool:
    """Whether it holds an unknown function, a sequence or a range, which the samples take for a variable."""
    return any(a.kind in UNKNOWN or a.kind in RANGED for a in all_atoms(p))


def is_constant(p: Poly) -> bool:
    return not p.variables and not is_opaque(p)


def is_algebraic(p: Poly) -> bool:
    return all(a.kind in ("real", "integer", "base") or is_constant(lift(a)) for a in all_atoms(p))


@lru_cache(maxsize=1 << 14)
def size(p: Poly) -> float:
    """About the number of symbols, with each function's argument counted once."""
    own = sum(1 + sum(0.5 + 0.25 * (e.denominator > 1) for _, e in monomial) for monomial, _ in p)
    return own + sum(2 + sum(map(size, a.args)) if a.variables else 0.5 for a in p.atoms if a.args)


def magnitude(c: Rational) -> Rational:
    """`abs`, with a type that mypy can follow."""
    return -c if c < 0 else c


def term(monomial: Iterable[tuple[Atom, Rational]], c: Rational = 1) -> Poly:
    factors: Monomial = tuple(monomial)
    return Poly([(factors, c)])


def grouped(p: Poly, is_key: Callable[[Atom, Rational], bool]) -> dict[Monomial, Poly]:
    """p as a sum of products of the chosen powers, with the coefficient of each."""
    groups: dict[Monomial, list[tuple[Monomial, Rational]]] = {}
    for monomial, c in p:
        key = tuple(item for item in monomial if is_key(*item))
        groups.setdefault(key, []).append((tuple(item for item in monomial if item not in key), c))
    return {key: Poly(terms) for key, terms in groups.items()}


def common_unit(numbers: Collection[Rational]) -> Fraction:
    """The greatest rational of which each is a whole multiple."""
    return Fraction(math.gcd(*(x.numerator for x in numbers)), math.lcm(*(x.denominator for x in numbers)))


def fresh(kind: str, stem: str, polynomials: Iterable[Poly]) -> Atom:
    taken = {x.name for p in polynomials for x in p.variables}
    names = (f"{stem}{i or ''}" for i in count())
    return atom(kind, name=next(name for name in names if name not in taken))


def replace_atoms(p: Poly, values: Mapping[Atom, Poly]) -> Poly:
    """Put values in the place of whole atoms, at every depth."""
    if values.keys().isdisjoint(all_atoms(p)):
        return p
    new = {
        a: values[a] if a in values else rebuild(a, tuple(replace_atoms(arg, values) for arg in a.args))
        for a in p.atoms
        if not values.keys().isdisjoint(all_atoms(lift(a)))
    }
    return total(
        product([term((f for f in m if f[0] not in new), c), *(power(new[a], e) for a, e in m if a in new)])
        for m, c in p
    )
