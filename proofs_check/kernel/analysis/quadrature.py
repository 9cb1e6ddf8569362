"""Enclosing an integral without unknowns, by the midpoint rule with its remainder."""

from __future__ import annotations

import heapq
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from proofs_check.kernel.analysis.derivatives import derivative
from proofs_check.kernel.analysis.ring import exists
from proofs_check.kernel.evaluation import Evaluator
from proofs_check.kernel.numbers import intervals, reals
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Term, children

MAX_PIECES = 2000
_BITS = 48
_Bounds = tuple[Fraction, Fraction]


@lru_cache(maxsize=64)
def enclose_integral(body: Term, x: str, low: Fraction, high: Fraction, pieces: int) -> _Bounds:
    """Bounds on the integral, if it exists. The piece whose own bounds are furthest apart is halved each time."""
    if not (low < high and pieces <= MAX_PIECES):
        raise Rejected("the range is empty, or has too many pieces")
    curvature: tuple[Term, list[Term]] | None = None
    with suppress(Rejected):
        curvature = derivative(body, x, 2)

    def bounds(term: Term, a: Fraction, b: Fraction, duties: list[Term]) -> _Bounds:
        at = Evaluator({x: reals.Recipe("between", (a, b)) if a < b else a}, max_bits=128)
        for duty in duties:
            if duty == exists(part := children(duty)[0]):
                reals.enclose(at.number(part, {}), _BITS)
            elif not at.truth(duty, {}):
                raise ArithmeticError
        around = reals.enclose(at.number(term, {}), _BITS)
        if max(around.low.magnitude, around.high.magnitude) > _BITS:
            raise ArithmeticError
        return _outward(around.low, -1), _outward(around.high, 1)

    def piece(a: Fraction, b: Fraction) -> tuple[Fraction | float, Fraction, Fraction, _Bounds | None]:
        h, middle = b - a, (a + b) / 2
        with suppress(ArithmeticError):
            if curvature:
                values, bends = bounds(body, middle, middle, []), bounds(curvature[0], a, b, curvature[1])
                least, most = (h * value + h**3 / 24 * bend for value, bend in zip(values, bends, strict=True))
                return least - most, a, b, (least, most)
        with suppress(ArithmeticError):
            least, most = (h * value for value in bounds(body, a, b, []))
            return least - most, a, b, (least, most)
        return float("-inf"), a, b, None

    heap = [piece(low, high)]
    while len(heap) < pieces:
        _, a, b, _ = heapq.heappop(heap)
        for half in (piece(a, (a + b) / 2), piece((a + b) / 2, b)):
            heapq.heappush(heap, half)
    if len(found := [each for *_, each in heap if each]) < len(heap):
        raise Rejected("the integrand cannot be enclosed on a part of the range")
    return sum((least for least, _ in found), Fraction()), sum((most for _, most in found), Fraction())


def _outward(end: intervals.End, side: int) -> Fraction:
    """A tiny end is moved, so that its fraction stays short."""
    return end.fraction() if not end.sign or end.magnitude > -2 * _BITS else Fraction(side, 4**_BITS // 2)
