"""Proposing paths along which an asymptotic claim may fail: each variable stays put, runs off, or hugs a bound."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction

from flint import arb, ctx

from proofs_check.deadline import Deadline
from proofs_check.expressions.inversion import isolate
from proofs_check.expressions.statements import ZERO, op
from proofs_check.kernel.analysis.orders import filled, isolated, links, orders
from proofs_check.kernel.analysis.paths import along, at_their_sizes, parameter, with_left_filled
from proofs_check.kernel.analysis.ring import chained, has, tidy
from proofs_check.kernel.functions.record import applied
from proofs_check.kernel.logic.statements import is_infinite
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.sorts import is_scalar
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Claim,
    Compare,
    Entry,
    Op,
    Term,
    Var,
    children,
    free_variables,
    rational,
    substitute,
    subterms,
)
from proofs_check.numerics import balls
from proofs_check.numerics.effort import Meter
from proofs_check.prover.analysis.points import Points

_TIMES = (2**6, 2**8, 2**64)  # A hypothesis is tested at the first and the last, and a ratio at the last two.
_BITS = 600
_GROWTH = 1.3  # Even sqrt(ln ln t) grows by more between those two.
_MOST_NODES = 4000
_MOST_FUNCTIONS = 12

Values = Mapping[Term, Term]


def candidates(
    claim: Claim, estimate: Callable[[Term, Points], Term], deadline: Deadline
) -> Iterator[tuple[int, Values] | None]:
    """Each a link's place and a path on which it seems to fail, the simplest first. None is a chance to pause."""
    for chosen in functions(claim):
        given = [at_their_sizes(link) for h in claim.given for link in links(along(h, chosen))]
        given = [estimate(link, Points((), claim.integers)) if isinstance(link, Compare) else link for link in given]
        given += [link for h in given for link in _at_the_ends(h)]
        for place, link in enumerate(links(claim.conclusion)):
            try:
                ratios = _ratios(estimate(with_left_filled(along(link, chosen)), Points(tuple(given), claim.integers)))
            except Rejected:
                continue
            ratios = [ratio for ratio in ratios if is_scalar(Claim(op("+", *ratio[:2])))]
            names = free_variables(along(claim.conclusion, chosen), *given, *map(Var, claim.large))
            for values in _Search(claim, names, given, ratios, deadline).run() if ratios else ():
                yield None if values is None else (place, on_path(chosen, values))


def _at_the_ends(hypothesis: Term) -> Iterator[Term]:
    """What a for-all says of the first and the last index."""
    match hypothesis:
        case Bind("all", k, Op("range", ends), body, None):
            yield from (link for end in ends if not is_infinite(end) for link in links(substitute(body, {k: end})))


def on_path(functions: Values, values: Values) -> dict[Term, Term]:
    """The values, and the functions with those values for their parameters."""
    return {**values, **{key: along(value, _outside(values, key)) for key, value in functions.items()}}


def _outside(values: Values, key: Term) -> Values:
    return {name: value for name, value in values.items() if name not in children(key)}


def functions(claim: Claim, simple: Sequence[str] = ("1", "x", "0")) -> Iterator[dict[Term, Term]]:
    """Each sequence and function as a bound that the hypotheses give it, or else as a `simple` formula in x."""
    options: dict[tuple[type, str], list[tuple[Term, Term]]] = {}
    parts = [part for term in (*claim.given, claim.conclusion) for part in subterms(term)]
    for link in (link for h in claim.given for part in subterms(h) for link in _comparisons(part)):
        for side, other in (link.sides, link.sides[::-1]):
            if isinstance(side, Entry | Call) and all(isinstance(arg, Var) for arg in children(side)):
                bound = filled(other, lambda order: order.args[0])
                if bound != ZERO and not any(isinstance(p, Entry | Call) for p in subterms(bound)):
                    options.setdefault((type(side), side.name), []).append((side, bound))
    for part in dict.fromkeys(part for part in parts if isinstance(part, Entry | Call)):
        places = children(part)
        if len({*places}) < len(places) or not all(isinstance(place, Var) for place in places):
            places = tuple(Var(f"{parameter(claim)}{i + 1}") for i in range(len(places)))
        key = Entry(part.name, places[0]) if isinstance(part, Entry) else Call(part.name, places)
        known = options.setdefault((type(part), part.name), [])
        known += [pair for pair in ((key, applied(text, places[0])) for text in simple) if pair not in known]
    return map(dict, itertools.islice(itertools.product(*options.values()), _MOST_FUNCTIONS))


def _comparisons(part: Term) -> list[Compare]:
    if isinstance(part, Op) and part.name == "lesssim":
        return [Compare(part.args, ("<=",))]
    return list(part.links()) if isinstance(part, Compare) else []


def _ratios(link: Term) -> list[tuple[Term, Term, bool]]:
    """Pairs whose ratio is unbounded if the link fails; or, with True, does not tend to 0."""
    if isinstance(link, Op) and link.name == "lesssim":
        return [(link.args[0], link.args[1], False)]
    if not isinstance(link, Compare):
        return []
    if not orders(link):  # What stays above a multiple of its own size is positive in the end.
        gaps = [op("-", *link.sides[::step]) for step, other in ((1, ">"), (-1, "<")) if other not in link.relations[0]]
        return [(gap, op("abs", gap), True) for gap in gaps]
    w, relation, order = isolated(link, lambda _: 1)
    w, h = filled(w, lambda _: ZERO), chained("+", (op("abs", *each.args) for each in orders(link.sides[1])))
    sides = [w] * (">" not in relation) + [op("neg", w)] * ("<" not in relation)
    above = [(side, h, order.name == "little_o") for side in sides] * (order.name != "big_omega")
    return above + [(order.args[0], op("max", w, 0), False)] * (order.name in ("big_omega", "big_theta"))


class _Search:
    """Best first over partial paths. A variable takes a value from a menu, or from a bound that the others give it."""

    def __init__(
        self,
        claim: Claim,
        names: tuple[str, ...],
        given: list[Term],
        ratios: list[tuple[Term, Term, bool]],
        deadline: Deadline,
    ) -> None:
        self.claim, self.deadline, self.meter, self.t = claim, deadline, Meter(), parameter(claim)
        self.bounds = [c for link in given for c in _comparisons(link) if not any(map(_is_binder, subterms(c)))]
        self.tests = [
            (set(free_variables(link)), balls.compile_term(link, self.meter))
            for link in given
            if not orders(link) and not any(map(_is_binder, subterms(link)))
        ]
        defined = {side for c in self.bounds if c.relations == ("==",) or orders(c) for side in c.sides[:1]}
        capped = {a for c in self.bounds for a, b in (c.sides, c.sides[::-1]) if children(b) and free_variables(b)}
        self.names = sorted(names, key=lambda name: (Var(name) in defined, Var(name) in capped))
        self.ratios = [(balls.compile_term(w, self.meter), balls.compile_term(h, self.meter), o) for w, h, o in ratios]
        self.is_little = any(little for _, _, little in ratios)

    def run(self) -> Iterator[dict[Term, Term] | None]:
        count = itertools.count()
        start = [{self.t: arb(time)} for time in _TIMES]
        heap: list[tuple[int, int, int, dict[str, Term], list[balls.Values]]] = [(0, 0, next(count), {}, start)]
        for _ in range(_MOST_NODES):
            if not heap or self.deadline.left() <= 0:
                return
            cost, _, _, chosen, at = heapq.heappop(heap)
            precision, ctx.prec = ctx.prec, _BITS
            try:
                is_lead = len(chosen) == len(self.names) and self.seems_to_fail(at)
                for extra, name, value, there in self.extensions(chosen, at):
                    heapq.heappush(heap, (cost + extra, -len(chosen), next(count), {**chosen, name: value}, there))
            finally:
                ctx.prec = precision
            yield {Var(name): value for name, value in chosen.items()} if is_lead else None

    def extensions(
        self, chosen: dict[str, Term], at: list[balls.Values]
    ) -> Iterator[tuple[int, str, Term, list[balls.Values]]]:
        if len(chosen) == len(self.names):
            return
        name, seen = self.names[len(chosen)], set()
        tests = [test for names, test in self.tests if name in names and names <= {*chosen, name}]
        constants = 0
        for cost, value in self.menu(name, chosen):
            function = balls.compile_term(value, self.meter)
            there = [{**point, name: function(point)} for point in at]
            first, _, last = (point[name] for point in there)
            moves = has(value, self.t)
            if (key := str(first)) in seen or not last.is_finite() or (not moves and constants >= 3):
                continue
            if name in self.claim.large and not last > 2 * abs(first):
                continue
            is_excluded = any(test(point) == 0 for test in tests for point in there[::2])
            if is_excluded or (name in self.claim.integers and not first.is_integer()):
                continue
            if moves and self.is_little and name not in self.claim.large:
                continue
            seen.add(key)
            yield cost if moves else constants, name, value, there
            constants += not moves

    def menu(self, name: str, chosen: dict[str, Term]) -> Iterator[tuple[int, Term]]:
        t = Var(self.t)
        rising = (t, op("^", t, 2), op("^", 2, t))
        edges: list[Term] = []
        for link in (c for c in self.bounds if has(c, name) and set(free_variables(c)) <= {*chosen, name}):
            left, right = (substitute(filled(side, lambda order: order.args[0]), chosen) for side in link.sides)
            edges += [tidy(root.value) for root in isolate(left, right, name)]
        yield from ((0, edge) for edge in edges)
        yield from ((0, rational(x)) for x in (1, 2, Fraction(1, 2), 3, 0, Fraction(1, 10), 10, -1))
        for speed, far in enumerate(rising):
            yield from ((1 + speed, value) for value in (far, op("/", 1, far)))
            for edge in edges:
                yield from ((1 + speed, tidy(op(how, edge, far))) for how in ("*", "/") if has(edge, self.t))
                yield from ((2 + 2 * speed, tidy(op(how, edge, op("/", 1, far)))) for how in ("-", "+"))
        for edge in edges:
            yield from ((2, value) for value in (tidy(op("+", edge, 1)), tidy(op("/", edge, 2)), op("ceil", edge)))
        yield 3, op("neg", t)

    def seems_to_fail(self, at: list[balls.Values]) -> bool:
        for top, bottom, is_little in self.ratios:
            (w, h), (later_w, later_h) = ((top(point), bottom(point)) for point in at[1:])
            if later_w > 0 and (later_h <= 0 or (later_w / later_h > (1 / _GROWTH if is_little else _GROWTH) * w / h)):
                return True
        return False


def _is_binder(term: Term) -> bool:
    return isinstance(term, Bind)
