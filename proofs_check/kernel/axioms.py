"""The laws of the built-in functions. Each demands its side conditions of the scope, then adds its conclusion.

The checker has made sure that every polynomial argument has a value.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from proofs_check.kernel import atoms as fn
from proofs_check.kernel.polynomials import ONE, ZERO, Atom, Poly, Rational, Rejected, product, total
from proofs_check.kernel.scopes import Scope
from proofs_check.kernel.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
    flip,
    sign_power,
    within,
)
from proofs_check.kernel.terms import Claim, Num, Op, Var

Factors = Sequence[tuple[Poly, Rational]]
INVERSE_SQUARE = Op("^", (Var("#0"), Op("neg", (Num(Fraction(2)),))))


def atom_of(p: Poly, *kinds: str) -> Atom:
    if (factor := p.only_atom) is None or factor.kind not in kinds:
        raise Rejected(f"the step needs a term of the kind {' or '.join(kinds)}")
    return factor


def checked_power(scope: Scope, p: Poly, exponent: Rational) -> Poly:
    scope.demand(p, (ANY if exponent >= 0 else NONZERO) & (ANY if exponent.denominator == 1 else NONNEGATIVE))
    return fn.power(p, exponent)


def _demand_product(scope: Scope, p: Poly, factors: Factors) -> None:
    difference = p - product(checked_power(scope, factor, exponent) for factor, exponent in factors)
    if not fn.is_zero(difference):
        scope.demand(difference, NULL)


def ln_product(scope: Scope, p: Poly, factors: Factors) -> None:
    """ln(a^r·b^s···) = r·ln a + s·ln b + ... for positive a, b, ..."""
    for factor, _ in factors:
        scope.demand(factor, POSITIVE)
    _demand_product(scope, p, factors)
    scope.learn(fn.ln(p) - total(fn.ln(factor) * exponent for factor, exponent in factors), NULL)


def power_product(scope: Scope, p: Poly, q: Rational, factors: Factors) -> None:
    """(a^r·b^s···)^q = a^(rq)·b^(sq)··· for a, b, ... >= 0."""
    for factor, _ in factors:
        scope.demand(factor, NONNEGATIVE)
    _demand_product(scope, p, factors)
    right = product(checked_power(scope, factor, exponent * q) for factor, exponent in factors)
    scope.learn(checked_power(scope, p, q) - right, NULL)


def ln_increasing(scope: Scope, a: Poly, b: Poly) -> None:
    """ln a - ln b has the sign of a - b, for positive a and b."""
    scope.demand(a, POSITIVE)
    scope.demand(b, POSITIVE)
    _same_sign(scope, fn.ln(a) - fn.ln(b), a - b)


def exp_increasing(scope: Scope, a: Poly, b: Poly) -> None:
    """exp a - exp b has the sign of a - b."""
    _same_sign(scope, fn.exp(a) - fn.exp(b), a - b)


def power_increasing(scope: Scope, a: Poly, b: Poly, q: Rational) -> None:
    """a^q - b^q has the sign of a - b, for a, b >= 0 and q > 0."""
    if q <= 0:
        raise Rejected("the exponent must be positive")
    scope.demand(a, NONNEGATIVE)
    scope.demand(b, NONNEGATIVE)
    _same_sign(scope, fn.power(a, q) - fn.power(b, q), a - b)


def _same_sign(scope: Scope, p: Poly, q: Poly) -> None:
    scope.learn(p, scope.known(q))
    scope.learn(q, scope.known(p))


def declared_monotone(claim: Claim, scope: Scope, first: Poly, second: Poly) -> None:
    """N(a) <= N(b) for a <= b if the claim declares N increasing, in every argument; the reverse if decreasing."""
    a, b = (atom_of(p, "call", "integer call") for p in (first, second))
    direction = dict(claim.functions).get(a.name)
    if (a.kind, a.name, len(a.args)) != (b.kind, b.name, len(b.args)) or direction not in ("increasing", "decreasing"):
        raise Rejected("the claim does not declare this function monotone")
    for low, high in zip(a.args, b.args, strict=True):
        scope.demand(high - low, NONNEGATIVE)
    scope.learn(second - first, NONNEGATIVE if direction == "increasing" else NONPOSITIVE)


def exp_tangent(scope: Scope, a: Poly) -> None:
    """exp a >= 1 + a, with equality only at 0."""
    scope.learn(fn.exp(a) - 1 - a, sign_power(scope.known(a), 2))


def floor_bounds(scope: Scope, a: Poly) -> None:
    """a - 1 < floor a <= a."""
    scope.learn(a - fn.floor(a), NONNEGATIVE)
    scope.learn(fn.floor(a) + 1 - a, POSITIVE)


def round_whole(scope: Scope, a: Poly) -> None:
    """A positive integer is at least 1."""
    scope.demand(fn.fractional_part(a), NULL)
    scope.demand(a, POSITIVE)
    scope.learn(a - 1, NONNEGATIVE)


def whole_power(scope: Scope, a: Poly, n: Poly, multiple: Poly) -> None:
    """multiple·a^n is an integer, for integers a > 0, n >= 0 and `multiple`."""
    for p in (a, n, multiple):
        scope.demand(fn.fractional_part(p), NULL)
    scope.demand(a, POSITIVE)
    scope.demand(n, NONNEGATIVE)
    scope.learn(fn.fractional_part(multiple * fn.exp(n * fn.ln(a))), NULL)


def maximum_of(scope: Scope, a: Poly, b: Poly) -> None:
    """max(a, b) is at least each, and equals one that is at least the other."""
    for one, other in ((a, b), (b, a)):
        scope.learn(fn.maximum(a, b) - one, NULL if within(scope.known(one - other), NONNEGATIVE) else NONNEGATIVE)


def _factorial(scope: Scope, n: Poly) -> Poly:
    scope.demand(fn.fractional_part(n), NULL)
    scope.demand(n, NONNEGATIVE)
    return fn.factorial(n)


def factorial_step(scope: Scope, n: Poly) -> None:
    """(n + 1)! = (n + 1)·n!"""
    scope.learn(_factorial(scope, n) * (n + 1) - fn.factorial(n + 1), NULL)


def robbins(scope: Scope, n: Poly) -> None:
    """1/(12n + 1) < ln n! - (n + 1/2)·ln n + n - ln(2π)/2 < 1/(12n) for n >= 1.

    H. Robbins, A remark on Stirling's formula, Amer. Math. Monthly 62 (1955).
    """
    scope.demand(n, POSITIVE)
    half = Fraction(1, 2)
    error = fn.ln(_factorial(scope, n)) - (n + half) * fn.ln(n) + n - fn.ln(fn.PI * 2) * half
    scope.learn(error - fn.power(n * 12 + 1, -1), POSITIVE)
    scope.learn(error - fn.power(n * 12, -1), NEGATIVE)


def basel(scope: Scope, p: Poly) -> None:
    """A sum of i^-2 is less than π^2/6 (Euler). It has a value, so its range lies on one side of 0."""
    ranged = atom_of(p, "sum")
    if ranged.body != INVERSE_SQUARE:
        raise Rejected("the term is not a sum of i^-2")
    scope.learn(fn.PI**2 - p * 6, POSITIVE)


def binomial_value(scope: Scope, p: Poly) -> None:
    """binomial(n, k) is n!/(k!·(n - k)!) for 0 <= k <= n, and otherwise 0."""
    n, k = atom_of(p, "binomial").args
    if within(scope.known(k), NEGATIVE) or within(flip(scope.known(n - k)), POSITIVE):
        value = ZERO
    else:
        value = fn.factorial(n) * fn.power(_factorial(scope, k) * _factorial(scope, n - k), -1)
    scope.learn(p - value, NULL)


def empty_range(scope: Scope, p: Poly) -> None:
    """Over nothing a sum is 0, a product is 1, and `all` holds."""
    ranged = atom_of(p, "sum", "prod", "all")
    scope.demand(ranged.args[0] - ranged.args[1], POSITIVE)
    scope.learn(p - (ZERO if ranged.kind == "sum" else ONE), NULL)


def subrange(scope: Scope, p: Poly, low: Poly, high: Poly) -> None:
    """What holds at every index of a range holds on a part of it."""
    ranged = atom_of(p, "all")
    scope.demand(p, POSITIVE)
    for end in (low, high):
        scope.demand(fn.fractional_part(end), NULL)
    scope.demand(low - ranged.args[0], NONNEGATIVE)
    scope.demand(ranged.args[1] - high, NONNEGATIVE)
    scope.learn(fn.rebuild(ranged, (low, high, *ranged.args[2:])), POSITIVE)
