"""The values of a comparison's two sides at a point, written with just enough digits."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction

from proofs_check.kernel import evaluation
from proofs_check.kernel.numbers import intervals as iv
from proofs_check.kernel.numbers import reals, ties
from proofs_check.kernel.numbers.reals import Real
from proofs_check.kernel.terms import Bind, Compare, Op, Term, rational, substitute
from proofs_check.results import Sides

_DIGITS, _MOST_DIGITS = 6, 20


def sides_at(statement: Term, point: Mapping[Term, Term]) -> Sides | None:
    """The first comparison that fails at the point; or, if none does, the tightest."""
    try:
        at = evaluation.Evaluator(point)
        ranked = []
        for link in _links(statement, at):
            left, right = (at.number(side, {}) for side in link.sides)
            side = at.compare(left, right)
            if side not in evaluation.SIGNS[link.relations[0]]:
                return _sides(link, left, side, right)
            ranked.append((-_common_digits(left, right) if side else -math.inf, link, left, side, right))
        return _sides(*min(ranked, key=lambda row: row[0])[1:]) if ranked else None
    except ArithmeticError:
        return None


def _links(statement: Term, at: evaluation.Evaluator) -> list[Compare]:
    match statement:
        case Compare():
            return list(statement.links())
        case Op("and", args):
            failing = next((arg for arg in args if not at.truth(arg, {})), None)
            return _links(failing, at) if failing else [link for arg in args for link in _links(arg, at)]
        case Bind("all", variable, Op("range", _), body, _):
            for scope in at.scopes(statement, {}):
                if isinstance(index := scope[variable], Fraction) and not at.truth(body, scope):
                    return _links(substitute(body, {variable: rational(index)}), at)
    return []


def _common_digits(left: Real, right: Real) -> float:
    gap = evaluation.narrow(reals.subtract(left, right), 4).low
    ends = [end for side in (left, right) if (end := evaluation.narrow(side, 4).low).sign]
    return max(min(max(end.magnitude for end in ends) - gap.magnitude, 10**6), 0) * math.log10(2)


def _sides(link: Compare, left: Real, side: int, right: Real) -> Sides:
    digits = max(math.ceil(_common_digits(left, right)) + 2, _DIGITS) if side else _DIGITS
    gap = None
    if digits > _MOST_DIGITS:
        difference = reals.subtract(left, right)
        digits, gap = _DIGITS, written(difference if side > 0 else reals.negate(difference), 3)
    return Sides(link, written(left, digits), ("==", ">", "<")[side], written(right, digits), gap)


def written(x: Real, digits: int = _DIGITS) -> str:
    """A short rational as it is. Any other number as its first digits, with dots where it is cut off."""
    exact = ties.rational_value(x)
    if exact is not None and reals.size(exact) <= (50 if exact.denominator == 1 else 14):
        return str(exact)
    if evaluation.sign(x) < 0:
        return "-" + written(reals.negate(x), digits)
    if evaluation.sign(x) == 0:
        return "0"
    ten = Fraction(10)
    logarithm = reals.divide(reals.ln(x), reals.ln(ten))
    rough = iv.mul(iv.ln(evaluation.narrow(x, 8), 64), iv.inverse(iv.ln(iv.point(10, 64), 64), 64), 64).low
    if rough.magnitude > 40:
        return f"10^({written(logarithm, digits)})"
    place = math.floor(rough.fraction()) - 1
    while True:
        scaled = reals.multiply((x if exact is None else exact, reals.power(ten, Fraction(digits - 1 - place))))
        if len(text := str(leading := evaluation.floor(scaled))) <= digits:
            break
        place += 1
    dots = "..." if evaluation.compare(scaled, Fraction(leading)) else ""
    if -5 < place < digits - 1:
        text = f"{text[: place + 1]}.{text[place + 1 :]}" if place >= 0 else f"0.{'0' * (-place - 1)}{text}"
        return text + dots if dots else text.rstrip("0").rstrip(".")
    text = f"{text[0]}.{text[1:]}"
    return f"{text + dots if dots else text.rstrip('0').rstrip('.')}e{place}"
