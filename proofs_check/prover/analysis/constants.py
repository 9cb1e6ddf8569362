"""Proposing the constants of an asymptotic claim, from the ratios at sampled points."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

from proofs_check.expressions.statements import ZERO, compare, is_opaque, op
from proofs_check.kernel.analysis.orders import (
    Constants,
    filled,
    given_orders,
    is_given_orders,
    isolated,
    links,
    orders,
    placed,
    plain,
    tied,
    unknown_term,
    unused,
)
from proofs_check.kernel.analysis.ring import chained, has
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.sorts import is_scalar
from proofs_check.kernel.terms import Bind, Claim, Compare, Op, Term, Var, rational, substitute, subterms
from proofs_check.prover.analysis.points import Points

#: How far above the largest sampled ratio a constant lies. A tight one tells more; a loose one is easier to prove.
_SLACKS = (1, 4, 100)
_THRESHOLDS = (3, 16, 1000)  # ln x > 1 from the first on, and ln ln x > 1 from the second
_LARGEST = 1e7  # A ratio beyond this at some sample is taken to be unbounded.
_DECAYS = (Fraction(1), Fraction(1, 2), Fraction(1, 8))


def proposals(claim: Claim, estimate: Callable[[Term], Term]) -> Iterator[Constants]:
    """Ever more generous constants. `estimate` puts a closed form for what the samples cannot evaluate."""
    for slack, threshold in zip(_SLACKS, _THRESHOLDS if claim.large else (1, 1, 1), strict=True):
        for power in (1, 2) if len(orders(*claim.given, claim.conclusion)) > 2 else (1,):
            start = Constants(threshold=Fraction(threshold), power=power)
            try:
                yield from _fitted(claim, start, slack, estimate)
            except Rejected:
                return


def _fitted(claim: Claim, start: Constants, slack: int, estimate: Callable[[Term], Term]) -> Iterator[Constants]:
    hypotheses = plain(replace(claim, conclusion=compare(ZERO, "==", ZERO)), start).given
    k = Var(unused(claim, "K"))
    points = Points((*hypotheses, compare(k, ">=", rational(1))), claim.integers)
    parts = {getattr(part, "name", "") for each in hypotheses for part in subterms(each)}
    count = sum(name.startswith(f"{k.name}_") and name != f"{k.name}_0" for name in parts)
    sized: list[tuple[Term, list[tuple[Term, str, Op]]]] = []
    scale = Op("^", (k, rational(start.power))) if is_given_orders(claim) else rational(1)

    def any_term(order: Op, around: tuple[Bind, ...]) -> Term:
        nonlocal count, points
        count += 1
        w, size = unknown_term(claim, count, around), op("*", k, op("abs", order.args[0]))
        low = op("/", order.args[0], k) if order.name in ("big_omega", "big_theta") else op("neg", size)
        points = points.assuming(compare(w, ">=", low), *[compare(w, "<=", size)] * (order.name != "big_omega"))
        return w

    for link in links(claim.conclusion):
        if isinstance(link, Compare) and orders(link):
            link = Compare((placed(link.sides[0], any_term), link.sides[1]), link.relations)
        if orders(link):
            sized.append((link, _gaps(link, points)))
    highs, lows = [0.0], [math.inf]
    for link, gaps in sized if scale == rational(1) else ():  # Samples seldom come near the worst K.
        if isinstance(link, Compare) and _is_summed(link):
            continue
        (w, relation, order), sizes = gaps[0], [op("abs", each.args[-1]) for _, _, each in gaps]
        ratios = [float(r) for r in points.values(op("/", estimate(w), estimate(chained("+", sizes)))) if r.is_finite()]
        if order.name in ("big_o", "big_theta", "lesssim"):
            highs += [abs(r) if relation == "==" else r if "<" in relation else -r for r in ratios]
        if order.name in ("big_omega", "big_theta") and "<" not in relation:
            lows += [abs(r) for r in ratios]
    if not is_scalar(replace(claim, conclusion=ZERO, given=hypotheses, large=())):  # The samples may be inadmissible.
        highs, lows = [0.0], [math.inf]
    if max(highs) > _LARGEST or min(lows) < 1 / _LARGEST:
        return
    upper = _round_up(max(highs) * slack if max(highs) > 0 else 2.0 * slack)
    lower = 1 / _round_up(slack / min(lows) if min(lows) < math.inf else 2.0 * slack)
    scales = [order.args[-1] for order in orders(claim.conclusion)]
    terms = [*scales, *(w for _, gaps in sized for w, _, _ in gaps)]
    has_aggregates = not all(is_scalar(Claim(each)) for each in terms) or any(map(is_opaque, terms))
    signed = has_aggregates and not any(-1 in points.signs(estimate(h)) for h in scales)
    decays: list[Fraction | None] = [None]
    if any(order.name == "little_o" for link, _ in sized for order in orders(link)) and claim.large:
        decays += _DECAYS
    for decay in decays:
        bounds = rational(upper) if scale == rational(1) else Op("*", (rational(upper), scale)), op("/", lower, scale)
        witnesses = [w for link, _ in sized for w in _witnesses(claim, link, points, bounds, decay, signed)]
        yield replace(start, upper=upper, lower=lower, signed=signed, witnesses=tuple(witnesses))


def _round_up(x: float) -> Fraction:
    """A whole number with one or two digits that matter."""
    unit = 10 ** max(math.floor(math.log10(max(x, 1))) - 1, 0)
    return Fraction(max(math.ceil(x / unit - 1e-9), 1) * unit)


def _first_alone(link: Compare) -> Compare:
    """The link with 0 for every order on the right but the first."""
    seen: list[Op] = []

    def keep_first(order: Op) -> Term:
        seen.append(order)
        return order if len(seen) == 1 else ZERO

    return Compare((link.sides[0], filled(link.sides[1], keep_first)), link.relations)


def _gaps(link: Term, points: Points) -> list[tuple[Term, str, Op]]:
    """For each order on the right, what it must make up if the others are 0."""
    if isinstance(link, Op) and link.name == "lesssim":
        return [(link.args[0], "<=", link)]
    if not isinstance(link, Compare):
        raise Rejected("an order stands inside a statement")
    if _is_summed(link):
        return [(link.sides[0], link.relations[0], order) for order in orders(link.sides[1])]
    w, relation, _ = isolated(_first_alone(link), lambda term: _strict_sign(term, points))
    return [(w, relation, order) for order in orders(link.sides[1])]


def _is_summed(link: Compare) -> bool:
    """Whether an order on the right stands under a sum, from where it cannot be brought to one side."""
    return any(isinstance(part, Bind) and orders(part) for part in subterms(link.sides[1]))


def _strict_sign(term: Term, points: Points) -> int:
    return -1 if points.sign(term) == -1 else 1


def _witnesses(
    claim: Claim, link: Term, points: Points, bounds: tuple[Term, Term], decay: Fraction | None, signed: bool
) -> Iterator[Term]:
    """In an inequality each order is as large as it may be. In an equation each takes what it can of the gap."""
    if isinstance(link, Compare) and _is_summed(link):
        sizes = (op("*", bounds[0], op("abs", order.args[0])) for order in orders(link.sides[1]))
        yield from (_summand(link) or size for size in sizes)
        return
    while isinstance(link, Compare) and (remaining := orders(link.sides[1])):
        gap, relation, order = isolated(_first_alone(link), lambda term: _strict_sign(term, points))
        if order is link.sides[1] and (order.name, relation[0]) in (("big_o", ">"), ("big_omega", "<")):
            raise Rejected("this holds of anything, so the author must have meant something else")
        (h,), factor = order.args, bounds[0]
        if order.name == "little_o":
            factor = _fading(claim, op("abs", op("/", gap, h)), bounds[0], decay)
        most = op("*", factor, h if signed else op("abs", h))
        if relation == "==":
            w = gap if len(remaining) == 1 else op("max", op("neg", most), op("min", gap, most))
        elif order.name in ("big_omega", "big_theta") and ">" in relation:
            w = op("*", bounds[1], h)
        else:
            w = most if "<" in relation else op("neg", most)
        yield from (w, factor) if order.name == "little_o" else (w,)
        link = Compare((link.sides[0], _first_replaced(link.sides[1], w)), link.relations)


def _summand(link: Compare) -> Term | None:
    """In an equation between two sums, what the one order must be for their terms to agree."""
    match link:
        case Compare((Bind("sum") as one, Bind("sum") as other), ("==",)) if len(orders(other)) == 1:
            body = substitute(one.body, {one.variable: Var(other.variable)})
            return isolated(Compare((body, other.body), ("==",)), lambda _: 1)[0]
    return None


def _fading(claim: Claim, ratio: Term, upper: Term, exponent: Fraction | None) -> Term:
    """What the given o(...) hand on, if there are any, and a bound on the rest."""
    if not any(order.name == "little_o" for order in given_orders(claim)):
        return _decay(claim, ratio, exponent)
    inherited = Op("*", (upper, unknown_term(claim, 0, ())))
    return inherited if exponent is None else Op("+", (inherited, _decay(claim, ratio, exponent)))


def _decay(claim: Claim, ratio: Term, exponent: Fraction | None) -> Term:
    """A bound on the ratio that may tend to 0: itself, or a power of a large variable."""
    moving = [name for name in tied(claim) if has(ratio, name)]
    if exponent is None and len(moving) == 1 and moving[0] in claim.large:
        return ratio
    if not claim.large:
        raise Rejected("an o(...) needs a variable that tends to infinity")
    n = Var(next((name for name in claim.large if name in moving), claim.large[0]))
    k = Var(unused(claim, "K"))
    return op("/", op("*", 100, k) if is_given_orders(claim) else 100, op("^", n, exponent or 1))


def _first_replaced(term: Term, w: Term) -> Term:
    waiting = [w]
    return filled(term, lambda order: waiting.pop() if waiting else order)
