"""The functions that atoms stand for, where they have values, and substitution into them.

Wherever a function has a value, its constructor returns a polynomial that has the same value. The polynomial may
have values in more places: x·x^-1 is 1. So callers establish the guards before they build.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, reduce

from proofs_check.kernel.functions import BY_LAWS, FUNCTIONS
from proofs_check.kernel.functions.record import condition, formula
from proofs_check.kernel.numbers.intervals import integer_root
from proofs_check.kernel.polynomials import (
    ONE,
    ZERO,
    Atom,
    Poly,
    Rational,
    Rejected,
    atom,
    constant,
    lift,
    product,
    tidy,
    total,
)
from proofs_check.kernel.signs import NONNEGATIVE, NONZERO, NULL, POSITIVE, RELATION, Sign
from proofs_check.kernel.terms import Compare, Num, Op, Term, Var

#: How many arguments each kind of atom has. `base` is its argument itself, kept whole so that it can take an exponent.
FIXED = {"real": 0, "integer": 0, "base": 1, "max": 2}
FIXED |= {name: f.arity for name, f in FUNCTIONS.items() if not f.definition and f.arity is not None}
#: Unknown functions and sequences. The name says which, and what the claim declares of it.
UNKNOWN = ("call", "integer call", "entry", "integer entry")
#: Over the whole numbers from the first argument to the second. In the body, #0 is the index and #1, #2, ... are the
#: further arguments. `all` is 1 if its body is defined and true at every index, and 0 otherwise.
RANGED = ("sum", "prod", "greatest", "all")
_WHOLE = {"integer", "integer call", "integer entry", *(name for name, f in FUNCTIONS.items() if f.gives_integers)}

PI = lift(atom("pi"))
MAX_FACTORIAL = 5000


def value_of(factor: Atom) -> Poly:
    return factor.args[0] if factor.kind == "base" else lift(factor)


def _unwrap(p: Poly) -> Poly:
    return value_of(factor) if (factor := p.only_atom) else p


def power(p: Poly, exponent: Rational) -> Poly:
    """Needs p != 0 for a negative exponent, and p >= 0 for a fractional one."""
    if exponent in (0, 1):
        return p if exponent else ONE
    if not p:
        if exponent < 0:
            raise Rejected("a division by zero")
        return ZERO
    if exponent.denominator == 1:
        n = exponent.numerator
        c, rest = (next(iter(p))[1], p) if len(p) == 1 else p.primitive
        scale = constant(c if n > 0 else 1 / Fraction(c)) ** abs(n)
        if len(p) > 1:
            return scale * lift(atom("base", (rest,)), n)
        return scale * Poly([(tuple((a, tidy(e * n)) for a, e in next(iter(p))[0]), 1)])
    if (c := p.number or 0) > 0 and (n := exponent.denominator) <= 64:
        root = Fraction(integer_root(c.numerator, n), integer_root(c.denominator, n))
        if root**n == c:
            return power(constant(root), exponent.numerator)
    return ONE if p == ONE else lift(p.only_atom or atom("base", (p,)), exponent)


def ln(p: Poly) -> Poly:
    """Needs p > 0."""
    if len(p) == 1 and len(p.atoms) == 1 and p.atoms[0].kind == "exp" and next(iter(p))[1] == 1:
        return p.atoms[0].args[0] * next(iter(p))[0][0][1]
    return ZERO if (p := _unwrap(p)) == ONE else lift(atom("ln", (p,)))


def exp(p: Poly) -> Poly:
    parts = []
    for monomial, c in p:
        unit = Poly([(monomial, 1)])
        inner = unit.only_atom
        parts.append(power(inner.args[0], c) if inner and inner.kind == "ln" else lift(atom("exp", (unit,)), c))
    return product(parts)


def is_whole(p: Poly) -> bool:
    """Whether its form alone shows that p is an integer."""
    return all(type(c) is int and all(a.kind in _WHOLE and type(e) is int and e > 0 for a, e in m) for m, c in p)


def floor(p: Poly) -> Poly:
    whole = Poly([(monomial, math.floor(c)) for monomial, c in p if is_whole(Poly([(monomial, 1)]))])
    rest = p - whole
    return whole if rest.number is not None else whole + lift(atom("floor", (rest,)))


def fractional_part(p: Poly) -> Poly:
    return ZERO if is_whole(p) else p - floor(p)


def maximum(a: Poly, b: Poly) -> Poly:
    if (gap := (a - b).number) is not None:
        return a if gap >= 0 else b
    return lift(atom("max", (a, b) if a.text < b.text else (b, a)))


def factorial(p: Poly) -> Poly:
    """Needs a whole p >= 0."""
    if type(n := p.number) is int and 0 <= n <= MAX_FACTORIAL:
        return constant(math.factorial(n))
    return lift(atom("factorial", (p,)))


def binomial(top: Poly, bottom: Poly) -> Poly:
    """Needs whole numbers, and top >= 0."""
    if type(n := top.number) is int and type(k := bottom.number) is int and 0 <= n <= MAX_FACTORIAL:
        return constant(math.comb(n, k) if k >= 0 else 0)
    return lift(atom("binomial", (top, bottom)))


_CONSTRUCTORS: Mapping[str, Callable[..., Poly]] = {
    "+": Poly.__add__,
    "-": Poly.__sub__,
    "*": Poly.__mul__,
    "/": lambda a, b: a * power(b, -1),
    "neg": Poly.__neg__,
    "base": lambda p: p,
    "pi": lambda: PI,
    "ln": ln,
    "exp": exp,
    "floor": floor,
    "max": lambda *args: reduce(maximum, args),
    "min": lambda *args: -reduce(maximum, (-arg for arg in args)),
    "factorial": factorial,
    "binomial": binomial,
}


def operate(name: str, *args: Poly) -> Poly:
    """Arithmetic, or a function that has no definition by others."""
    if name not in BY_LAWS:
        return _CONSTRUCTORS[name](*args)
    record, (p,) = FUNCTIONS[name], args
    if record.parity and p.primitive[0] < 0:
        return operate(name, -p) * record.parity
    multiple = (p * power(at_arguments(formula(record.unit)), -1)).number
    known = record.exact(Fraction(multiple)) if record.exact and multiple is not None else None
    return at_arguments(known) if known else lift(atom(name, (p,)))


def at_arguments(term: Term, *args: Poly) -> Poly:
    """A record's formula, made of arithmetic, rational powers and functions that have no definition."""
    match term:
        case Num(number):
            return constant(number)
        case Var(name):
            return args["xy".index(name)]
        case Op("^", (base, exponent)) if (q := at_arguments(exponent).number) is not None:
            return power(at_arguments(base, *args), q)
        case Op(name, parts):
            return operate(name, *(at_arguments(part, *args) for part in parts))
    raise Rejected("a record's formula is not a number")


def domain(name: str, args: Sequence[Poly]) -> list[tuple[Poly, Sign]]:
    """The conditions under which a function has a value at arguments that have."""
    record = FUNCTIONS[name]
    whole = [(part, NULL) for arg in args if (part := fractional_part(arg))] if record.takes_integers else []
    return whole + [(at_arguments(left, *args), RELATION[sign]) for left, sign in map(condition, record.domain)]


def rebuild(factor: Atom, args: tuple[Poly, ...]) -> Poly:
    """The same function at other arguments."""
    if factor.kind in FUNCTIONS or factor.kind == "base":
        return operate(factor.kind, *args)
    return lift(atom(factor.kind, args, factor.name, factor.body))


def has_values(ranged: Atom) -> Poly:
    """The `all` atom which says that a sum's, or another ranged atom's, body is defined at every index."""
    if ranged.body is None:
        raise Rejected("the atom has no body")
    body = ranged.body
    trivial = Op("or", (body, Op("not", (body,)))) if ranged.kind == "all" else Compare((body, body), ("==",))
    return lift(atom("all", ranged.args, "", trivial))


@lru_cache(maxsize=1 << 15)
def guards(p: Poly) -> tuple[tuple[Poly, Sign], ...]:
    """The conditions under which p has a value. Each has a value itself where the earlier ones hold."""
    found = dict.fromkeys(guard for factor in p.atoms for guard in _atom_guards(factor))
    for factor, exponent in sorted({item for monomial, _ in p for item in monomial if item[0].kind != "exp"}):
        if exponent < 0:
            found[value_of(factor), NONZERO if exponent.denominator == 1 else POSITIVE] = None
        elif exponent.denominator > 1:
            found[value_of(factor), NONNEGATIVE] = None
    return tuple(found)


def _atom_guards(factor: Atom) -> list[tuple[Poly, Sign]]:
    found = [guard for arg in factor.args for guard in guards(arg)]
    if factor.kind in FUNCTIONS:
        return found + domain(factor.kind, factor.args)
    if factor.kind in ("entry", "integer entry", *RANGED):
        found += [(part, NULL) for arg in factor.args[:2] if (part := fractional_part(arg))]
    if factor.kind in ("sum", "prod", "greatest"):
        found.append((has_values(factor), POSITIVE))
        if factor.kind == "greatest":
            found.append((factor.args[1] - factor.args[0], NONNEGATIVE))
    return found


def substitute(p: Poly, values: Mapping[Atom, Poly]) -> Poly:
    """Replace variables all at once. Needs p's guards at the values, and whole values for integer variables."""
    if p.variables.isdisjoint(values):
        return p
    new = {
        factor: rebuild(factor, tuple(substitute(arg, values) for arg in factor.args))
        if factor.args
        else values[factor]
        for factor in p.atoms
        if not factor.variables.isdisjoint(values)
    }
    return total(
        product(
            [
                Poly([(tuple(item for item in m if item[0] not in new), c)]),
                *(power(new[a], e) for a, e in m if a in new),
            ]
        )
        for m, c in p
    )


def is_zero(p: Poly) -> bool:
    """Whether clearing denominators and multiplying out shows that p is zero wherever it has a value."""
    while bases := {a for m, _ in p for a, e in m if a.kind == "base" and not 0 < e < 1}:
        outermost = max(bases, key=lambda base: (len(base), base))
        powers = p.by_powers(outermost)
        high = total(c * lift(outermost, e) for e, c in powers.items() if e > max(powers) - 12)
        if high != p and is_zero(high):  # The highest powers cancel among themselves, and need not be multiplied out.
            p -= high
            continue
        least = min(map(math.floor, powers))  # If it is negative, the base is not zero.
        p = total(c * lift(outermost, e % 1) * outermost.args[0] ** (math.floor(e) - least) for e, c in powers.items())
    return not p
