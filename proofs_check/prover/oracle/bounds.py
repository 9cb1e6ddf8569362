"""Lower and upper bounds on a variable or an atom, from the hypotheses and from the laws of its function."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from proofs_check.kernel import atoms as fn
from proofs_check.kernel.enclosure import Values
from proofs_check.kernel.functions import BY_LAWS
from proofs_check.kernel.numbers.intervals import NoEnclosure
from proofs_check.kernel.polynomials import ONE, ZERO, Atom, Poly, Rational, Rejected, constant, lift
from proofs_check.kernel.signs import NONNEGATIVE, NULL, POSITIVE
from proofs_check.prover.context.constants import estimate, just_below, near, positive_constant
from proofs_check.prover.context.factoring import linear_in
from proofs_check.prover.context.facts import Fact, Hypothesis, by_rule, combined, summed
from proofs_check.prover.context.regions import Region
from proofs_check.prover.oracle import laws, oracle, simplification

if TYPE_CHECKING:
    from proofs_check.prover.engine.writer import Writer

_BITS = 64  # Bounds are rounded to six digits anyway.


@dataclass(frozen=True)
class Bound:
    """`fact` is about x - value for a lower bound, and about value - x for an upper one."""

    value: Poly
    fact: Fact

    @property
    def strict(self) -> bool:
        return self.fact.sign == POSITIVE


Bounds = tuple[list[Bound], list[Bound]]


@dataclass(frozen=True)
class Segment:
    """The hypotheses as they bear on one variable: solved for it, free of it, or neither."""

    lower: list[Bound]
    upper: list[Bound]
    free: list[Hypothesis]
    unsolved: list[Hypothesis]


def segment(region: Region, x: Atom) -> Segment:
    if (key := ("segment", x)) not in region.cache:
        found = Segment([], [], [], [])
        for h, sign in region.facts:
            if x not in h.variables:
                found.free.append((h, sign))
            elif sign in (POSITIVE, NONNEGATIVE) and (solved := solve(region, Fact(h, sign), x)):
                (found.lower if solved[0] > 0 else found.upper).append(solved[1])
                # The bound says nothing of the sign of what it was divided by, which may be known only through h.
                slopes = [c for k, c in h.by_powers(next(a for a in h.atoms if x in a.variables)).items() if k]
                if slopes[0].variables and (slope := oracle.either_way(region, slopes[0], POSITIVE, 2)):
                    found.free.append((slope.p, POSITIVE))
            else:
                found.unsolved.append((h, sign))
        region.cache[key] = found
    result: Segment = region.cache[key]
    return result


def _isolate(region: Region, fact: Fact, factor: Atom) -> tuple[int, Rational, Bound] | None:
    """From a·factor^k + b >= 0, the side and the bound for factor^k."""
    if not (parts := linear_in(fact.p, factor)) or not (slope := oracle.either_way(region, parts[0], POSITIVE, 2)):
        return None
    a, k, b = parts
    side = 1 if slope.p == a else -1
    value = -b * fn.power(a, -1)
    gap = (lift(factor, k) - value) * side
    return side, k, Bound(value, combined(gap, fact.sign, [fact, slope], [[(fact.p, 1), (slope.p, -1)]]))


def solve(region: Region, fact: Fact, x: Atom) -> tuple[int, Bound] | None:
    """Undo the powers, logs and exponentials around x, where it occurs once. The side is 1 for a lower bound."""
    inner = [factor for factor in fact.p.atoms if x in factor.variables]
    if len(inner) != 1 or not (isolated := _isolate(region, fact, factor := inner[0])):
        return None
    side, k, bound = isolated
    if factor == x and k == 1:
        return side, _simplified(region, side, bound)
    premises: list[Fact | None] = [bound.fact]
    step: tuple[object, ...]
    if factor.kind == "exp":
        premises.append(oracle.proves(region, bound.value, POSITIVE))
        left, right = factor.args[0] * k, fn.ln(bound.value) if premises[-1] else ZERO
        step = "ln_increasing", lift(factor, k), bound.value
    elif factor.kind == "ln" and k == 1:
        left, right = factor.args[0], fn.exp(bound.value)
        step = "exp_increasing", lift(factor), bound.value
    elif k > 0 and (k != 1 or factor.kind == "base"):
        left, right = fn.value_of(factor), fn.power(bound.value, 1 / Fraction(k))
        premises += [oracle.proves(region, p, NONNEGATIVE) for p in (left, bound.value)]
        step = "power_increasing", left, right, k
    else:
        return None
    if not all(premises):
        return None

    def recipe(w: Writer) -> None:
        if step[0] == "power_increasing":
            w.carry(bound.fact.p, (fn.power(left, k) - fn.power(right, k)) * side)
        w.step(*step)

    following = Fact((left - right) * side, fact.sign, [p for p in premises if p], recipe)
    return solve(region, simplification.simplified(region, following), x)


def _simplified(region: Region, side: int, bound: Bound) -> Bound:
    value, equation = simplification.simplify(region, bound.value)
    if value == bound.value:
        return bound
    change = equation if side > 0 else equation.negated()
    return Bound(value, summed(bound.fact.p + change.p, bound.fact.sign, bound.fact, change))


def numeric(region: Region, p: Poly, side: int) -> Bound | None:
    """A rational bound on a term."""
    if (key := ("numeric", p, side)) not in region.cache:
        region.cache[key] = None
        region.cache[key] = _find_numeric(region, p, side)
    found: Bound | None = region.cache[key]
    return found


def _find_numeric(region: Region, p: Poly, side: int) -> Bound | None:
    """The hypotheses or the samples suggest it, and the oracle confirms it."""
    guesses: list[Rational] = []
    if len(p.atoms) == 1 and (parts := linear_in(p, p.atoms[0])) and parts[1] == 1:
        ends = _from_hypotheses(region, p.atoms[0], 1)[(parts[0].number or 0) * side < 0]
        known = [(parts[0] * end.value + parts[2]).number for end in ends]
        guesses += sorted((value * side for value in known if value is not None), reverse=True)[:1]
        rounded = {(r.value.number or 0) * side: r for end in ends if p.only_atom and (r := _rounded(end, side))}
        if rounded and max(rounded) > max(guesses, default=-math.inf):
            return rounded[max(rounded)]
    values = region.samples.values(p) * side
    edge = float(np.nanmin(values)) if np.isfinite(values).any() else math.inf
    loose: list[Rational] = [x for x in (1, 0, -1) if x <= edge + 1e-9]
    if abs(edge) < 1e15:
        guesses.append(near(edge, 1e-5))
        loose.append(near(edge - 0.03 * abs(edge), 0.02 * min(abs(edge), 1)))
    for guess in dict.fromkeys([*guesses, *sorted(loose, reverse=True)]):
        if weak := oracle.shows(region, p * side - guess, NONNEGATIVE, 2):
            return Bound(constant(guess * side), oracle.shows(region, weak.p, POSITIVE, 2) or weak)
    return None


def _rounded(end: Bound, side: int) -> Bound | None:
    """An irrational bound such as ln 2, moved outwards by about a millionth part to a rational."""
    if end.value.variables or end.value.number is not None or not (above := estimate(end.value * -side)):
        return None
    value = constant(just_below(-above) * side)
    gap = positive_constant((end.value - value) * side)
    return Bound(value, summed(end.fact.p + gap.p, POSITIVE, end.fact, gap)) if gap else None


def _from_hypotheses(region: Region, factor: Atom, unit: Rational) -> Bounds:
    if (key := ("hypotheses", factor, unit)) not in region.cache:
        found: Bounds = ([], [])
        region.cache[key] = found
        for h, sign in region.facts:
            if factor in h.atoms and sign in (POSITIVE, NONNEGATIVE, NULL):
                for p in (h, -h) if sign == NULL else (h,):
                    isolated = _isolate(region, Fact(p, sign), factor)
                    if isolated and isolated[1] == unit:
                        found[isolated[0] < 0].append(isolated[2])
    result: Bounds = region.cache[key]
    return result


def _image(region: Region, factor: Atom, unit: Rational, side: int, inner: Bound) -> Bound | None:
    """A bound on factor^unit from one on the argument of that increasing function."""
    here = lift(factor, unit)
    step: tuple[object, ...]
    premises = [inner.fact]
    if factor.kind == "exp":
        value, step = fn.exp(inner.value * unit), ("exp_increasing", factor.args[0] * unit, inner.value * unit)
    elif unit != 1:
        if not (allowed := oracle.shows(region, inner.value, NONNEGATIVE, 2)):
            return None
        premises.append(allowed)
        value, step = fn.power(inner.value, unit), ("power_increasing", fn.value_of(factor), inner.value, unit)
    elif allowed := oracle.shows(region, inner.value, POSITIVE, 2):
        premises.append(allowed)
        value, step = fn.ln(inner.value), ("ln_increasing", factor.args[0], inner.value)
    else:
        return None
    return _simplified(region, side, Bound(value, by_rule((here - value) * side, inner.fact.sign, premises, *step)))


def _argument(factor: Atom, unit: Rational) -> Poly | None:
    if factor.kind == "exp" or (factor.kind == "ln" and unit == 1):
        return factor.args[0]
    return fn.value_of(factor) if unit != 1 else None


def of_atom(region: Region, factor: Atom, unit: Rational, context: Poly) -> Bounds:
    """Bounds on factor^unit, among them the same function at other arguments that occur in the context."""
    if (key := ("bounds", factor, unit)) not in region.cache:
        region.cache[key] = _from_hypotheses(region, factor, unit)
        try:
            lower, upper = _from_laws(region, factor, unit)
            region.cache[key] = region.cache[key][0] + lower, region.cache[key][1] + upper
        except Rejected:
            pass
    found: Bounds = (list(region.cache[key][0]), list(region.cache[key][1]))
    if (argument := _argument(factor, unit)) is not None:
        powers = dict.fromkeys(item for monomial, _ in context for item in monomial)
        for other, exponent in powers:
            if other != factor and exponent == unit and other.variables:
                same = other.kind == factor.kind or (unit != 1 and "exp" not in (other.kind, factor.kind))
                value = _argument(other, unit) if same else None
                if value is not None and (order := oracle.strongest(region, argument - value, 2)):
                    side = 1 if order.p == argument - value else -1
                    if image := _image(region, factor, unit, side, Bound(value, order)):
                        found[side < 0].insert(0, image)
    return found


def _enclosed(region: Region, factor: Atom) -> list[Fact]:
    """Rational bounds on an atom whose variables have them, by interval arithmetic."""
    ends = [numeric(region, lift(x), side) for x in sorted(factor.variables) for side in (1, -1)]
    numbers = [Fraction(end.value.number or 0) for end in ends if end]
    if len(numbers) < len(ends):
        return []
    box = dict(zip(sorted(factor.variables), zip(numbers[::2], numbers[1::2], strict=True), strict=True))
    try:
        around = Values(box, _BITS).of(lift(factor))
        edges = {1: around.low.fraction(), -1: -around.high.fraction()}
    except NoEnclosure:
        return []
    gaps = (lift(factor) * side - just_below(edge) for side, edge in edges.items() if edge)
    sides = [(lift(x), *box[x]) for x in box]
    return [by_rule(p, POSITIVE, [end.fact for end in ends if end], "enclose", p, sides, [], _BITS) for p in gaps]


def _from_laws(region: Region, factor: Atom, unit: Rational) -> Bounds:
    here = lift(factor, unit)
    found: Bounds = ([], [])
    if (argument := _argument(factor, unit)) is not None:
        for side in (1, -1):
            inner = numeric(region, argument, side)
            if inner and (image := _image(region, factor, unit, side, inner)):
                found[side < 0].append(image)
    if factor.kind in BY_LAWS and unit == 1:
        for fact in (*_enclosed(region, factor), *laws.about(region, factor)):
            if fact.sign != NULL and (isolated := _isolate(region, fact, factor)) and isolated[1] == 1:
                found[isolated[0] < 0].append(isolated[2])
    elif factor.kind == "floor" and unit == 1:
        (p,) = factor.args
        if low := numeric(region, p, 1):
            whole = math.floor(low.value.number or 0)
            above = summed(p - whole, NONNEGATIVE, low.fact, Fact(low.value - whole, NONNEGATIVE))
            found[0].append(Bound(constant(whole), oracle.floor_at_least(p, whole, above)))
        if high := numeric(region, p, -1):
            whole = math.ceil(high.value.number or 0) - 1 if high.strict else math.floor(high.value.number or 0)
            below = summed(whole + 1 - p, POSITIVE, high.fact, Fact(whole + 1 - high.value, NONNEGATIVE))
            found[1].append(Bound(constant(whole), oracle.floor_at_most(p, whole, below)))
        found[0].append(Bound(p - 1, by_rule(here + 1 - p, POSITIVE, [], "floor_bounds", p)))
        found[1].append(Bound(p, by_rule(p - here, NONNEGATIVE, [], "floor_bounds", p)))
    elif factor.kind == "max" and unit == 1:
        found[0].extend(Bound(p, by_rule(here - p, NONNEGATIVE, [], "maximum_of", *factor.args)) for p in factor.args)
    elif factor.kind == "factorial" and unit == 1:
        found[0].append(Bound(ONE, oracle.rounded_up(Fact(here, POSITIVE))))
    elif factor.kind == "exp":
        p = factor.args[0] * unit
        found[0].append(Bound(p + 1, by_rule(here - 1 - p, NONNEGATIVE, [], "exp_tangent", p)))
    elif factor.kind == "ln" and unit == 1:
        (p,) = factor.args
        found[1].append(Bound(p - 1, by_rule(p - 1 - here, NONNEGATIVE, [], "exp_tangent", here)))
    if factor.kind == "exp" or unit != 1:
        found[0].append(Bound(ZERO, Fact(here, region.scope.known(here))))
    return found
