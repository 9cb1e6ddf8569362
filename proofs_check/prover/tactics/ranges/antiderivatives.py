"""Guesses at partial sums and integrals, by undetermined coefficients. A proof that uses one must confirm it."""

from __future__ import annotations

from collections.abc import Callable

from proofs_check.kernel import atoms as fn
from proofs_check.kernel.calculus import derivative, is_smooth
from proofs_check.kernel.polynomials import Atom, Monomial, Poly, Rational, Rejected, lift, total
from proofs_check.prover.context.factoring import expand, factorise, multiply
from proofs_check.prover.context.linear_algebra import solve_exactly
from proofs_check.prover.context.shapes import grouped, term


def parts_of(p: Poly, i: Atom) -> dict[Monomial, Poly]:
    """The coefficients, free of i, of the products that hold i."""
    return grouped(p, lambda factor, _: i in factor.variables)


def _fit(target: Poly, basis: list[Poly], operator: Callable[[Poly], Poly]) -> Poly | None:
    """A rational combination of the basis that the operator takes to the target."""
    images = [*map(operator, basis), target]
    below: dict[Poly, Rational] = {}
    for f, k in (item for image in images for item in factorise(image)[1]):
        below[f] = max(below.get(f, 0), -k)
    cleared = []
    for c, factors in map(factorise, images):
        exponents = dict(factors)
        cleared.append(multiply([(f, exponents.get(f, 0) + k) for f, k in below.items()]) * c)
    weights = solve_exactly(cleared[:-1], cleared[-1])
    return None if weights is None else total(b * c for b, c in zip(basis, weights, strict=True))


def _powers(own: Monomial, i: Atom) -> list[Poly]:
    """The product with each power of i from 0 to one more than it has."""
    rest, k = term(item for item in own if item[0] != i), dict(own).get(i, 0)
    return [rest * lift(i, k + 1 - j) for j in range(max(int(k), 0) + 2)]


def antidifference(p: Poly, i: Atom) -> Poly | None:
    """F with F(i) - F(i - 1) = p, for a polynomial times a geometric term, or a rational term that telescopes."""
    parts = []

    def difference(q: Poly) -> Poly:
        return expand(q - fn.substitute(q, {i: lift(i) - 1}))

    try:
        rational = Poly((m, c) for m, c in p if any(e < 0 and a.kind != "exp" and i in a.variables for a, e in m))
        if rational:
            below = [(g, j * k) for f, k in factorise(rational)[1] if k < 0 for g, j in factorise(f)[1]]
            poles = [(f + s, k) for f, k in below if i in f.variables for s in (0, 1)]
            basis = [fn.power(f, -j) for f, k in poles for j in range(1, int(-k) + 1)]
            if (found := _fit(rational, list(dict.fromkeys(basis)), difference)) is None:
                return None
            parts.append(found)
        for own, c in parts_of(p - rational, i).items():
            found = (
                _geometric(own, i)
                if any(a.kind == "exp" for a, _ in own)
                else _fit(term(own), _powers(own, i), difference)
            )
            if found is None:
                return None
            parts.append(c * found)
    except Rejected:
        return None
    return total(parts)


def growth_rate(growth: Poly, i: Atom) -> Poly | None:
    """The factor by which a product of exponentials grows from each i to the next, if that is constant."""
    ((monomial, _),) = growth
    moving = [(a, e) for a, e in monomial if i in a.variables]
    if any(a.kind != "exp" or not is_smooth(a.args[0], i) for a, _ in moving):
        return None
    rate = fn.exp(total(derivative(a.args[0], i) * e for a, e in moving))
    return None if i in rate.variables else rate


def _geometric(own: Monomial, i: Atom) -> Poly | None:
    """For i^k·r^i: take the leading term of the answer, and go on with what it leaves."""
    growth, k = term(item for item in own if item[0] != i), dict(own).get(i, 0)
    if (ratio := growth_rate(fn.power(growth, -1), i)) is None or type(k) is not int or k < 0:
        return None
    scale = fn.power(1 - ratio, -1)
    result = [lift(i, k) * growth * scale]
    for j, c in (((lift(i) - 1) ** k - lift(i, k)) * ratio * scale).by_powers(i).items():
        lower = _geometric(next(iter(lift(i, j) * growth))[0], i)
        result += [] if lower is None else [c * lower]
    return total(result)


def antiderivative(p: Poly, i: Atom) -> Poly | None:
    """For powers of i or of a linear term, perhaps times a power of its log."""
    if not is_smooth(p, i):
        return None
    parts = []
    for own, c in parts_of(p, i).items():
        body = term(own)
        if (rate := expand(derivative(body * lift(i), i) * fn.power(body, -1))) and i not in rate.variables:
            parts.append(c * body * lift(i) * fn.power(rate, -1))
            continue
        inner = [fn.value_of(a) if a.kind != "ln" else a.args[0] for a, _ in own if a.kind != "exp"]
        basis = [
            body * lift(i),
            *(body * u for u in inner),
            *(fn.ln(u) for u in inner),
            *(body * u * fn.ln(u) for u in inner),
        ]
        basis += [body * u * lift(a, -1) for u in inner for a, _ in own if a.kind == "ln"]
        basis += [fn.ln(lift(a)) for a, e in own if a.kind == "ln" and e == -1]
        if (found := _fit(body, list(dict.fromkeys(basis)), lambda q: derivative(q, i))) is None:
            return None
        parts.append(c * found)
    return total(parts)
