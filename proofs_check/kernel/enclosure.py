"""That a polynomial is positive on a box, by rational intervals, Taylor's theorem and bisection."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from proofs_check.kernel.calculus import derivative, is_smooth
from proofs_check.kernel.functions import FUNCTIONS
from proofs_check.kernel.numbers import intervals as iv
from proofs_check.kernel.numbers.intervals import Interval, NoEnclosure
from proofs_check.kernel.polynomials import Atom, Poly, Rational

Box = Mapping[Atom, tuple[Fraction, Fraction]]

MAX_BOXES = 20_000
MAX_PRECISION = 8192
MAX_ORDER = 20
_LONGEST = 160  # terms in a derivative that is still worth expanding, in one variable


class Values:
    """Enclosures at the points of a box where a term has a value. `smooth` stays true while the whole box is such."""

    def __init__(self, box: Box, bits: int) -> None:
        self.bits, self.smooth = bits, True
        self.sums: dict[Poly, Interval] = {}
        self.powers: dict[tuple[Atom, Rational], Interval] = {(x, 1): iv.between(*box[x], bits) for x in box}

    def of(self, p: Poly) -> Interval:
        if p in self.sums:
            return self.sums[p]
        result = iv.point(0, self.bits)
        for monomial, c in p:
            term = iv.point(c, self.bits)
            for item in monomial:
                if item not in self.powers:
                    self.powers[item] = self._power(*item)
                term = iv.mul(term, self.powers[item], self.bits)
            result = iv.add(result, term, self.bits)
        self.sums[p] = result
        return result

    def _power(self, factor: Atom, exponent: Rational) -> Interval:
        if factor.kind == "exp":
            return iv.exp(self.of(factor.args[0] * exponent), self.bits)
        if exponent == 1:
            if factor.kind in FUNCTIONS and (enclosure := FUNCTIONS[factor.kind].enclosure):
                return enclosure(self.of(factor.args[0]), self.bits)
            if factor.kind not in ("base", "ln", "pi"):
                raise NoEnclosure("an atom has no bounds")
            inner = self.of(factor.args[0]) if factor.args else iv.pi(self.bits)
            return iv.ln(inner, self.bits) if factor.kind == "ln" else inner
        if (factor, 1) not in self.powers:
            self.powers[factor, 1] = self._power(factor, 1)
        base = self.powers[factor, 1]
        if exponent.denominator > 1:
            self.smooth = self.smooth and base.low.sign > 0
            base = iv.root(Interval(max(base.low, iv.ZERO), max(base.high, iv.ZERO)), exponent.denominator, self.bits)
        return iv.power(base, exponent.numerator, self.bits)


def boxes_needed(p: Poly, box: Box, constraints: Sequence[Poly], bits: int, most: int = MAX_BOXES) -> int | None:
    """How many boxes show p > 0 wherever p and the constraints have values and no constraint is negative.

    None if `most` boxes do not.
    """
    if not 8 <= bits <= MAX_PRECISION or any(low > high for low, high in box.values()):
        return None
    pending = [box]
    for count in range(1, min(most, MAX_BOXES) + 1):
        piece = pending.pop()
        if axis := _unsettled(p, piece, constraints, bits, box):
            if axis not in piece:
                return None
            low, high = piece[axis]
            middle = _middle(low, high)
            pending += [{**piece, axis: (low, middle)}, {**piece, axis: (middle, high)}]
        if not pending:
            return count
    return None


@lru_cache(maxsize=256)
def is_positive(
    p: Poly, sides: tuple[tuple[Atom, tuple[Fraction, Fraction]], ...], constraints: tuple[Poly, ...], bits: int
) -> bool:
    """The answer is kept, since a step is checked when it is written and again when its certificate is replayed."""
    return boxes_needed(p, dict(sides), constraints, bits) is not None


def _middle(low: Fraction, high: Fraction) -> Fraction:
    """The midpoint, or about the geometric mean where the ends differ in magnitude."""
    if low > 0 and high > 16 * low:
        return low * (1 << (high // low).bit_length() // 2)
    return (low + high) / 2


def _centred(p: Poly, k: int, order: int, values: Values, at_middle: Values, offsets: Box) -> Interval:
    """Encloses A(k, p) by Taylor's theorem about the middle m, provided that `values` stays smooth.

    For a point m + h, A(0, p) is p there, and A(k, p) is the mean of p(m + t·h) over 0 <= t <= 1 with the weight
    k·(1 - t)^(k - 1). Integration by parts gives A(k, p) = p(m) + the sum over x of h_x/(k + 1)·A(k + 1, dp/dx).
    """
    direct = values.of(p)
    if (
        k == order
        or direct.low.sign == direct.high.sign
        or len(p) > _LONGEST // len(offsets) ** 2
        or not all(is_smooth(p, x) for x in offsets)
    ):
        return direct
    bound, bits = at_middle.of(p), values.bits
    for x, (low, high) in offsets.items():
        slope = _centred(derivative(p, x), k + 1, order, values, at_middle, offsets)
        bound = iv.add(bound, iv.mul(slope, iv.between(low / (k + 1), high / (k + 1), bits), bits), bits)
    return Interval(max(direct.low, bound.low), min(direct.high, bound.high))


def _unsettled(p: Poly, box: Box, constraints: Sequence[Poly], bits: int, whole: Box) -> Atom | None:
    """None if the box is settled. Otherwise the variable to halve, or an atom outside the box if none will help."""
    hopeless = Atom("no variable")
    widths = {x: (high - low) / (whole[x][1] - whole[x][0]) for x, (low, high) in box.items() if low < high}
    widest = max(widths, key=widths.__getitem__, default=hopeless)
    values = Values(box, bits)
    try:
        if any(values.of(constraint).high.sign < 0 for constraint in constraints):
            return None
        direct = values.of(p)
        if direct.low.sign > 0:
            return None
        if direct.high.sign <= 0 and not constraints:
            return hopeless
        middle = {x: (low + high) / 2 for x, (low, high) in box.items()}
        at_middle = Values({x: (c, c) for x, c in middle.items()}, bits)
        offsets = {x: (box[x][0] - middle[x], box[x][1] - middle[x]) for x in widths}
        # In one variable the order grows as the piece narrows, since high orders are wasted on wide pieces.
        order = min(3 * (1 // widths[widest]).bit_length(), MAX_ORDER) if len(widths) == 1 else int(len(widths) == 2)
        if not all(is_smooth(p, x) for x in widths):
            return widest
        slopes = {x: _centred(derivative(p, x), 0, order, values, at_middle, offsets) for x in widths}
        if not (values.smooth and slopes):
            return widest
        centre = middle | {x: box[x][0] for x, slope in slopes.items() if slope.low.sign >= 0}
        centre |= {x: box[x][1] for x, slope in slopes.items() if slope.high.sign <= 0}
        bound = (at_middle if centre == middle else Values({x: (c, c) for x, c in centre.items()}, bits)).of(p)
        if bound.high.sign <= 0 and not constraints:
            return hopeless
        losses = {}
        for x, slope in slopes.items():
            change = iv.mul(slope, iv.between(box[x][0] - centre[x], box[x][1] - centre[x], bits), bits)
            bound, losses[x] = iv.add(bound, change, bits), change.low
    except NoEnclosure:
        return widest
    if bound.low.sign > 0:
        return None
    worst = min(losses, key=losses.__getitem__)
    return worst if losses[worst].sign < 0 and widths[worst] * 64 > widths[widest] else widest
