"""The sign oracle: quick, cached proofs that a term is positive on a region. It never makes subgoals.

It tries the signs of the terms, then those of the factors, then subtracts a hypothesis, then expands the term in
powers of an atom's distances from its bounds.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from proofs_check.kernel import atoms as fn
from proofs_check.kernel.polynomials import ONE, ZERO, Atom, Poly, Rational, Rejected, constant, lift, total
from proofs_check.kernel.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Sign,
    sign_of,
    sign_power,
    sign_product,
    sign_sum,
    within,
)
from proofs_check.prover.context.constants import positive_constant
from proofs_check.prover.context.factoring import factorise
from proofs_check.prover.context.facts import Fact, by_rule, combined, summed
from proofs_check.prover.context.regions import Region
from proofs_check.prover.context.shapes import is_constant, magnitude
from proofs_check.prover.oracle import bounds, simplification

DEPTH = 4
_MAX_DEGREE = 30
_MAX_TERMS = 400
_MAX_WORK = 2500  # terms in one expansion
_EFFORT = 14  # tries at subtracting and expanding that a question may spend, with the questions that it raises


def proves(region: Region, p: Poly, sign: Sign, effort: int = _EFFORT) -> Fact | None:
    """For a term that need not be in normal form."""
    if within(region.scope.known(p), sign):
        return Fact(p, sign)
    q, equation = simplification.simplify(region, p)
    fact = shows(region, q, sign, DEPTH, effort)
    if q == p:
        return fact
    return summed(p, fact.sign, equation, fact) if fact else shows(region, p, sign, 1)


def shows(region: Region, p: Poly, sign: Sign, depth: int = DEPTH, effort: int = _EFFORT) -> Fact | None:
    """For a term in normal form. The fact may be stronger than the one asked for."""
    world = region.world
    if world.effort is not None:
        return _Query(region).shows(p, sign, depth)
    world.effort = effort
    try:
        return _Query(region).shows(p, sign, depth)
    finally:
        world.effort = None


def either_way(region: Region, p: Poly, sign: Sign, depth: int = DEPTH) -> Fact | None:
    """That p, or else -p, is positive, or is not negative."""
    return shows(region, p, sign, depth) or shows(region, -p, sign, depth)


def strongest(region: Region, p: Poly, depth: int = DEPTH) -> Fact | None:
    """That p or -p is positive if that can be shown, and else that one is not negative."""
    weak = either_way(region, p, NONNEGATIVE, depth)
    return weak and (weak if weak.sign == POSITIVE else shows(region, weak.p, POSITIVE, depth) or weak)


def rounded_up(positive: Fact) -> Fact:
    return by_rule(positive.p - 1, NONNEGATIVE, [positive], "round_whole", positive.p)


def floor_at_least(p: Poly, whole: int, fact: Fact) -> Fact:
    """floor(p) >= whole, from p >= whole."""
    gap = by_rule(fn.floor(p) + 1 - p, POSITIVE, [], "floor_bounds", p)
    return rounded_up(summed(fn.floor(p) + 1 - whole, POSITIVE, gap, fact))


def floor_at_most(p: Poly, whole: int, fact: Fact) -> Fact:
    """floor(p) <= whole, from p < whole + 1."""
    gap = by_rule(p - fn.floor(p), NONNEGATIVE, [], "floor_bounds", p)
    return rounded_up(summed(whole + 1 - fn.floor(p), POSITIVE, gap, fact))


def logs_apart(p: Poly) -> tuple[Poly, Poly] | None:
    """(a, b) with a - b a positive multiple of p, if p is a constant plus logs with small whole coefficients."""
    logs = Poly((m, c) for m, c in p if len(m) == 1 and m[0][1] == 1 and m[0][0].kind == "ln" and m[0][0].variables)
    if not logs or not is_constant(p - logs):
        return None
    scale = 1 / abs(Fraction(logs.primitive[0]))
    p, logs = p * scale, logs * scale
    if sum(magnitude(c) for _, c in logs) > 12 or any(magnitude(c) > 200 for _, c in p):
        return None
    above = Poly((m, c) for m, c in p if c > 0)
    return above, above - p


def exponentiated(region: Region, a: Poly, b: Poly) -> tuple[Poly, Fact]:
    """exp a - exp b in normal form, and the equation that says so."""
    return simplification.simplify(region, fn.exp(a) - fn.exp(b))


class _Query:
    def __init__(self, region: Region) -> None:
        self.region = region

    @property
    def effort(self) -> int:
        return self.region.world.effort or 0

    def _spend(self) -> None:
        self.region.world.effort = self.effort - 1

    def shows(self, p: Poly, sign: Sign, depth: int) -> Fact | None:
        if within(known := self.region.scope.known(p), sign):
            return Fact(p, known)
        if not known & sign:
            return None
        if sign in (NEGATIVE, NONPOSITIVE):
            opposite = self.shows(-p, POSITIVE if sign == NEGATIVE else NONNEGATIVE, depth)
            return opposite and opposite.negated()
        if (near := self.region.around(p)) is not self.region:
            return _Query(near).shows(p, sign, depth)
        cache, key = self.region.cache, ("sign", p, sign)
        found = cache.get(key, -1)
        if isinstance(found, Fact):
            return found
        power = (depth, self.effort // 4)
        if found != -1 and found[0] >= power[0] and found[1] >= power[1]:
            return None
        cache[key] = math.inf, math.inf  # This also cuts circular arguments short.
        self.region.world.tick()
        try:
            fact = self._find(p, sign, known, depth)
        except Rejected:
            fact = None
        cache[key] = fact or (power if self.effort <= 0 else (depth, math.inf))
        return fact

    def _find(self, p: Poly, sign: Sign, known: Sign, depth: int) -> Fact | None:
        if sign == NULL:
            if not factorise(p)[0]:
                return combined(p, NULL, [], [])
            above = not self.region.samples.seen(p) and self.shows(p, NONNEGATIVE, depth)
            below = above and self.shows(p, NONPOSITIVE, depth)
            return Fact(p, NULL, [above, below]) if above and below else self._factors(p, sign, depth)
        if sign == NONZERO:
            return self.shows(p, POSITIVE, depth) or self.shows(p, NEGATIVE, depth) or self._factors(p, sign, depth)
        if (ranged := p.only_atom) and ranged.kind == "all":
            return self._subrange(p, ranged)
        if is_constant(p):
            return positive_constant(p) or (self.shows(p, NULL, 0) if sign & NULL and not factorise(p)[0] else None)
        if sign == POSITIVE and not known & NULL and (weak := self.shows(p, NONNEGATIVE, depth)):
            return Fact(p, POSITIVE, [weak])
        if self.region.samples.seen(p) & NEGATIVE:
            return None
        fact = (len(p) > 1 and self._terms(p, sign, depth)) or self._factors(p, sign, depth)
        if fact or not depth or len(p) > _MAX_TERMS:
            return fact
        return self._undo_logs(p, sign, depth) or self._subtract(p, sign, depth) or self._expand(p, sign, depth)

    def _subrange(self, p: Poly, part: Atom) -> Fact | None:
        """An `all` holds because it does on a longer range."""
        for h, given in self.region.scope.facts.items():
            whole = h.only_atom
            if (
                whole
                and given == POSITIVE
                and (whole.kind, whole.body, whole.args[2:]) == ("all", part.body, part.args[2:])
            ):
                ends = [
                    self.shows(gap, NONNEGATIVE, 2)
                    for gap in (part.args[0] - whole.args[0], whole.args[1] - part.args[1])
                ]
                if all(ends):
                    return by_rule(p, POSITIVE, [end for end in ends if end], "subrange", h, *part.args[:2])
        return None

    def _best(self, p: Poly, strict: bool, depth: int) -> Fact:
        """What can be shown of a factor, whose strictness matters only sometimes."""
        weak = self.shows(p, NONNEGATIVE, depth) or self.shows(p, NONPOSITIVE, depth)
        if strict and (not weak or weak.sign & NULL):
            weak = self.shows(p, weak.sign & NONZERO if weak and weak.sign != NULL else NONZERO, depth) or weak
        return weak or Fact(p, ANY)

    def _terms(self, p: Poly, sign: Sign, depth: int) -> Fact | None:
        result, facts = NULL, {}
        for monomial, c in p:
            own = sign_of(c)
            for factor, exponent in monomial:
                if factor not in facts:
                    facts[factor] = self._best(fn.value_of(factor), sign == POSITIVE, min(depth, DEPTH - 1))
                own = sign_product(own, sign_power(facts[factor].sign, exponent))
            if (result := sign_sum(result, own)) & NEGATIVE:
                return None
        return Fact(p, result, list(facts.values())) if within(result, sign) else None

    def _factors(self, p: Poly, sign: Sign, depth: int) -> Fact | None:
        c, factors = factorise(p)
        if len(factors) == 1 and factors[0][1] == 1 and factors[0][0] * c == p:
            return None
        result, facts = sign_of(c), []
        for f, k in factors:
            if k % 2 or (k > 0 and not sign & NULL):
                facts.append(self._best(f, k > 0 and not sign & NULL, depth))
            result = sign_product(result, sign_power(facts[-1].sign if facts and facts[-1].p == f else ANY, k))
            if result == ANY and sign != NULL:
                return None
        return combined(p, result, facts, [[(constant(c), 1), *factors]]) if within(result, sign) else None

    def _undo_logs(self, p: Poly, sign: Sign, depth: int) -> Fact | None:
        if not (sides := logs_apart(p)):
            return None
        q, equation = exponentiated(self.region, *sides)
        fact = self.shows(q, sign, depth - (len(p) > 1))
        return fact and by_rule(
            p, fact.sign, [summed(q + equation.p, fact.sign, equation, fact)], "exp_increasing", *sides
        )

    def _subtract(self, p: Poly, sign: Sign, depth: int) -> Fact | None:
        """p is a multiple of a hypothesis plus something no longer."""
        for h, given in self.region.facts:
            if given == NONZERO:
                continue
            ratios = [Fraction(p.terms[m]) / c for m, c in h if m and m in p.terms]
            for ratio in dict.fromkeys(r for r in ratios if r > 0 or given == NULL):
                rest = p - h * ratio
                if len(rest) < len(p) + (() in rest.terms) and self.effort > 0:
                    self._spend()
                    if fact := self.shows(rest, NONNEGATIVE if given == POSITIVE else sign, depth - 1):
                        return summed(p, sign_sum(fact.sign, given), fact, Fact(h * ratio, given))
        return None

    def _expand(self, p: Poly, sign: Sign, depth: int) -> Fact | None:
        for factor in sorted(p.atoms, key=len, reverse=True):
            if self.effort <= 0:
                return None
            powers = p.by_powers(factor)
            unit = Fraction(1, math.lcm(*(e.denominator for e in powers)))
            if factor.kind == "exp" or unit != 1:
                unit *= math.gcd(*(int(e / unit) for e in powers))
            if min(powers) < 0 or max(powers) / unit > _MAX_DEGREE or is_constant(lift(factor)):
                continue
            coefficients = [powers.get(k * unit, ZERO) for k in range(int(max(powers) / unit) + 1)]
            for parts, scale in self._expansions(p, factor, unit, coefficients):
                self.region.world.tick()
                if self.effort <= 0:
                    return None
                if fact := self._coefficients(p, sign, parts, scale, depth - 1):
                    return fact
        return None

    def _expansions(
        self, p: Poly, factor: Atom, unit: Rational, coefficients: list[Poly]
    ) -> Iterator[tuple[list[tuple[Poly, list[tuple[Fact, int]]]], list[tuple[Fact, int]]]]:
        """p as coefficients times powers of distances from bounds; for two bounds, over a power of their distance."""
        if factor.args:
            self._spend()
        n = len(coefficients) - 1
        lower, upper = (
            [end for end in ends if n < 2 or math.comb(n + len(end.value), n) * len(p) <= _MAX_WORK]
            for ends in bounds.of_atom(self.region, factor, unit, p)
        )
        for side, ends in ((1, lower), (-1, upper)):
            for end in ends:
                shifted = taylor_shift(coefficients, end.value)
                yield [(c * side**k, [(end.fact, k)]) for k, c in enumerate(shifted)], []
        for low in lower[:2]:
            for high in upper[:2]:
                if n > 1 and math.comb(n + len(high.value - low.value), n) * len(p) > _MAX_WORK:
                    continue
                if width := self.shows(high.value - low.value, POSITIVE, 2):
                    scaled = [c * width.p**k for k, c in enumerate(taylor_shift(coefficients, low.value))]
                    bernstein = taylor_shift(scaled[::-1], ONE)[::-1]
                    yield [(c, [(low.fact, k), (high.fact, n - k)]) for k, c in enumerate(bernstein)], [(width, -n)]

    def _coefficients(
        self,
        p: Poly,
        sign: Sign,
        parts: list[tuple[Poly, list[tuple[Fact, int]]]],
        scale: list[tuple[Fact, int]],
        depth: int,
    ) -> Fact | None:
        samples = self.region.samples
        if any(c.number < 0 if c.number is not None else samples.seen(c) & NEGATIVE for c, _ in parts):
            return None
        self._spend()
        facts, products, strict = [fact for fact, _ in scale], [], False
        for c, distances in parts:
            can_be_strict = sign == POSITIVE and all(f.sign == POSITIVE or k == 0 for f, k in distances)
            fact = (can_be_strict and not strict and self.shows(c, POSITIVE, depth)) or self.shows(
                c, NONNEGATIVE, depth
            )
            if not fact:
                return None
            strict = strict or (can_be_strict and fact.sign == POSITIVE)
            facts += [fact, *(f for f, _ in distances)]
            products.append([(c, 1), *((f.p, k) for f, k in (*distances, *scale) if k)])
        if sign == POSITIVE and not strict:
            return self._with_margin(p, parts, depth) if scale else None
        return combined(p, sign, facts, products)

    def _with_margin(self, p: Poly, parts: list[tuple[Poly, list[tuple[Fact, int]]]], depth: int) -> Fact | None:
        """Between two closed bounds no one term is positive, but numbers as coefficients leave room to spare."""
        n = len(parts) - 1
        numbers = [Fraction(c.number or 0) / math.comb(n, k) for k, (c, _) in enumerate(parts)]
        if min(numbers) <= 0 or not (weak := self.shows(p - min(numbers), NONNEGATIVE, depth + 1)):
            return None
        return summed(p, POSITIVE, weak, Fact(constant(min(numbers)), POSITIVE))


def taylor_shift(coefficients: list[Poly], centre: Poly) -> list[Poly]:
    """The coefficients of the same polynomial in powers of (x - centre)."""
    shifted = list(coefficients)
    for i in range(len(shifted) - 1 if centre else 0):
        for j in range(len(shifted) - 2, i - 1, -1):
            shifted[j] = total([shifted[j], shifted[j + 1] * centre])
    return shifted
