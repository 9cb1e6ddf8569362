"""Hypotheses in normal form. Each is simplified under the simpler ones alone, so that none can cancel itself."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from proofs_check.kernel.atoms import guards, is_whole
from proofs_check.kernel.polynomials import ONE, ZERO, Poly, Rational, constant, lift
from proofs_check.kernel.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Sign,
    flip,
    within,
)
from proofs_check.prover.context.constants import estimate, positive_constant
from proofs_check.prover.context.factoring import factorise, multiply
from proofs_check.prover.context.facts import Fact, Hypothesis, by_rule, combined, summed
from proofs_check.prover.context.regions import Region, World
from proofs_check.prover.context.shapes import all_atoms, is_opaque, magnitude, size
from proofs_check.prover.oracle import bounds, oracle
from proofs_check.prover.oracle.simplification import simplified

CONTRADICTION = (ZERO, POSITIVE)


@dataclass(frozen=True)
class Normalised:
    """A region, and the facts to show, in order, to get from the raw hypotheses to it."""

    region: Region
    derivation: tuple[Fact, ...] = ()


def oriented(p: Poly, sign: Sign) -> Hypothesis:
    """The same statement with coprime coefficients, and with > or >= if it is an inequality."""
    scale, q = p.primitive
    sign = sign if scale > 0 else flip(sign)
    return (-q, flip(sign)) if sign in (NEGATIVE, NONPOSITIVE) else (q, sign)


def _simplest_first(hypothesis: Hypothesis) -> tuple[object, ...]:
    p, sign = hypothesis
    offset = p.terms.get((), 0)
    scale, shape = (p - offset).primitive
    return is_opaque(p), len(p.variables), size(shape), shape.text, sign == NONZERO, offset / abs(Fraction(scale)), sign


def normalise(world: World, hypotheses: Iterable[Hypothesis]) -> Normalised:
    raw = frozenset(oriented(*h) for p, sign in hypotheses for h in (*guards(p), (p, sign)) if h[1] != ANY)
    if raw not in world.cache:
        current, derivation = raw, list[Fact]()
        for _ in range(3):
            region = world.region(())
            for p, sign in sorted(current, key=_simplest_first):
                step = extend(region, p, sign)
                region = step.region
                derivation += step.derivation
            if current >= (facts := frozenset(region.facts)) or region.scope.closed:
                break
            current = facts | {oriented(*guard) for p in region.terms for guard in guards(p)}
        world.cache[raw] = Normalised(region, tuple(derivation))
    found: Normalised = world.cache[raw]
    return found


def extend(region: Region, p: Poly, sign: Sign) -> Normalised:
    if region.scope.closed:
        return Normalised(region)
    if (key := ("extend", p, sign)) not in region.cache:
        current, derivation = region, []
        for fact in consequences(region, Fact(p, sign)):
            q, own = oriented(fact.p, fact.sign)
            if own != NULL and oracle.shows(current, q, own, 3):
                continue
            derivation.append(fact)
            opposite = oracle.shows(current, q, ANY ^ own, 2)
            if opposite:
                derivation.append(opposite)
                current = region.world.region((CONTRADICTION,))
                break
            if own == NONNEGATIVE and (below := oracle.shows(current, q, NONPOSITIVE, 2)):
                derivation.append(below)
                q, own = oriented(q, NULL)
            if not within(current.scope.known(q), own):
                others = (h for h in current.facts if h[0].primitive[1] != q.primitive[1])
                current = region.world.region((*others, oriented(q, own & current.scope.known(q))))
        region.cache[key] = Normalised(current, tuple(derivation))
    found: Normalised = region.cache[key]
    return found


def consequences(region: Region, fact: Fact) -> list[Fact]:
    """Facts in normal form that together say the same as this one."""
    if within(region.scope.known(fact.p), fact.sign):
        return []
    fact = simplified(region, fact)
    if both := _below_each(fact):
        return [found for each in both for found in consequences(region, each)]
    c, factors = factorise(fact.p)
    if not c:
        return [Fact(ZERO, fact.sign, [fact, combined(fact.p, NULL, [], [])])]
    strict = not fact.sign & NULL
    found, premises = [], [fact]
    kept: list[tuple[Poly, Rational]] = []
    dropped: list[tuple[Poly, Rational]] = [(constant(c), -1)]
    sign = fact.sign if c > 0 else flip(fact.sign)
    for f, k in factors:
        own = oracle.strongest(region, f, 3)
        if (strict or k < 0) and not (own and own.sign == POSITIVE):
            nonzero = _nonzero_factor(fact, c, factors, f, k)
            own = own and Fact(own.p, POSITIVE, [own, nonzero])
            if own or sign == NONZERO or k % 2 == 0:
                found.append(own or nonzero)
            premises.append(nonzero)
        if own and own.sign == POSITIVE:
            premises.append(own)
            dropped.append((f, -k))
            sign = flip(sign) if own.p != f and k % 2 else sign
        elif strict or k < 0:
            dropped.append((f, k % 2 - k))
            kept += [(f, k % 2)] if k % 2 else []
        else:
            kept.append((f, k))
    if sign != NONZERO:
        q = multiply(kept)
        found.append(combined(q, sign, premises, [[(fact.p, 1), *dropped]]))
        if len(kept) == 1 and kept[0][1] != 1 and not strict:
            found[-1:] = _drop_exponent(found[-1], *kept[0])
    return [_round(_solved(region, _undo_logs(region, each))) for each in found]


def _below_each(fact: Fact) -> list[Fact]:
    """r >= max(a, b) is r >= a and r >= b, with no cases to take."""
    p, sign = oriented(fact.p, fact.sign)
    for factor in p.atoms if sign in (POSITIVE, NONNEGATIVE) else ():
        c = p.terms.get(((factor, 1),), 0)
        if factor.kind == "max" and c < 0 and factor not in all_atoms(p - lift(factor) * c):
            gaps = [
                by_rule((arg - lift(factor)) * c, NONNEGATIVE, [], "maximum_of", *factor.args) for arg in factor.args
            ]
            return [summed(p + gap.p, sign, Fact(p, sign, [fact]), gap) for gap in gaps]
    return []


def _nonzero_factor(fact: Fact, c: Rational, factors: Iterable[tuple[Poly, Rational]], f: Poly, k: Rational) -> Fact:
    if k < 0:
        return Fact(f, NONZERO, [fact], lambda w: w.need(f, NONZERO))
    products = [[(constant(c), 1), *factors]]
    return Fact(f, NONZERO, [fact], lambda w: w.suppose(f, NULL, lambda zero: zero.step("combine", fact.p, products)))


def _drop_exponent(fact: Fact, f: Poly, k: Rational) -> list[Fact]:
    """From the sign of f^k, for k > 0, to that of f."""
    if k % 2 == 0 or k.denominator > 1:
        if fact.sign == NONNEGATIVE:
            return []
        sign = NULL
    else:
        sign = fact.sign
    return [Fact(f, sign, [fact], lambda w: w.suppose(f, ANY ^ sign, lambda c: c.step("combine", fact.p, [[(f, k)]])))]


def _undo_logs(region: Region, fact: Fact) -> Fact:
    if not (sides := oracle.logs_apart(fact.p)):
        return fact
    q, equation = oracle.exponentiated(region, *sides)
    raw = by_rule(q + equation.p, fact.sign, [fact], "exp_increasing", *sides)
    return summed(q, fact.sign, raw, equation.negated())


def _solved(region: Region, fact: Fact) -> Fact:
    """An inequality in one variable becomes a rational bound on it, where it has one."""
    p, sign = oriented(fact.p, fact.sign)
    if len(p.variables) != 1 or sign not in (POSITIVE, NONNEGATIVE) or is_opaque(p):
        return fact
    (x,) = p.variables
    if p.atoms == (x,) and set(p.by_powers(x)) <= {0, 1}:
        return fact
    if not (solved := bounds.solve(region, Fact(p, sign, [fact]), x)):
        return fact
    side, bound = solved
    if bound.value.number is not None:
        return bound.fact
    if x.kind == "integer" and (guess := estimate(bound.value * side)) is not None:
        whole = math.floor(guess)
        if gap := positive_constant(bound.value * side - whole):
            return summed(bound.fact.p + gap.p, POSITIVE, bound.fact, gap)
    return fact


def _round(fact: Fact) -> Fact:
    """An inequality between integers is as tight as it can be, and not strict."""
    p, sign = oriented(fact.p, fact.sign)
    offset = p.terms.get((), 0)
    if sign not in (POSITIVE, NONNEGATIVE, NULL) or p.number is not None or not is_whole(p):
        return fact
    scale = magnitude((p - offset).primitive[0])
    shape, level = (p - offset) * Fraction(1, int(scale)), Fraction(-offset) / scale
    if sign != POSITIVE and level.denominator == 1:
        return fact
    above = math.floor(level)
    gap = Fact(constant(level - above), NONNEGATIVE if level == above else POSITIVE)
    rounded = oracle.rounded_up(summed(shape - above, POSITIVE, Fact(shape - level, sign, [fact]), gap))
    if sign == NULL:
        products = [[(rounded.p, 1)], [(level - shape, 1)]]
        return Fact(-ONE, POSITIVE, [rounded], lambda w: w.step("combine", constant(level - above - 1), products))
    return rounded
