"""Where a claim in one variable seems to hold: the line cut into pieces, numerically, with exact ends if possible."""

from __future__ import annotations

import bisect
import contextlib
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from proofs_check.algebra.answers import Interval
from proofs_check.algebra.proposals.roots import exact_root
from proofs_check.expressions.statements import all_of, changed, comparisons, needs, op, outside_binders, rewrite
from proofs_check.kernel.terms import Claim, Op, Term, free_variables, map_children, rational
from proofs_check.numerics import approximation, closed_forms
from proofs_check.numerics.approximation import NoValue, Undefined
from proofs_check.numerics.balls import Ball, ball

HOLDS, FAILS, UNDEFINED, OUTSIDE, UNKNOWN = "holds", "fails", "undefined", "outside", "unknown"
_MOST_JUMPS, _MOST_CHANGES, _BITS = 300, 40, 220
_STEPS = [Fraction(k, 8) for k in range(1, 41)] + [
    Fraction(3 + j % 2, 3) * Fraction(2) ** (j // 2) for j in range(-60, 120)
]
_STEPS += [Fraction(10) ** (sign * k) for k in (20, 25, 30, 40, 60, 90) for sign in (1, -1) if sign > 0 or k < 30]


@dataclass(frozen=True)
class Piece:
    interval: Interval
    status: str


def status(claim: Claim, name: str, x: Ball) -> str:
    try:
        if not approximation.predicate(all_of(claim.given))({name: x}):
            return OUTSIDE
    except NoValue as error:
        return OUTSIDE if isinstance(error, Undefined) else UNKNOWN
    try:
        return HOLDS if approximation.predicate(claim.conclusion)({name: x}) else FAILS
    except NoValue as error:
        return UNDEFINED if isinstance(error, Undefined) else UNKNOWN


def merged(pieces: Sequence[Piece]) -> list[Piece]:
    """Neighbouring pieces of one status, joined."""
    runs = [list(run) for _, run in itertools.groupby(pieces, lambda piece: piece.status)]
    ends = [(run[0], run[-1].interval) for run in runs]
    return [
        Piece(replace(first.interval, high_term=last.high_term, high_closed=last.high_closed), first.status)
        for first, last in ends
    ]


def integer_pieces(claim: Claim, name: str, hints: Sequence[Ball] = ()) -> list[Piece]:
    """Runs of integers. Where the status changes too often, the middle is unknown."""
    seen: dict[int, str] = {}

    def look(numbers: Iterator[int] | range) -> None:
        seen.update({n: status(claim, name, ball(n)) for n in numbers if n not in seen})

    look(range(-40, 130))
    look(sign * int(step) for step in _STEPS for sign in (1, -1))
    look(round(approximation.fraction(hint)) for hint in hints)
    while True:
        known = sorted(n for n in seen if seen[n] != UNKNOWN)
        changes = [(a, b) for a, b in itertools.pairwise(known) if seen[a] != seen[b]]
        before = len(seen)
        for a, b in changes if len(changes) <= _MOST_CHANGES else (changes[0], changes[-1]):
            look(range(a - 24, a + 25) if b == a + 1 else iter([(a + b) // 2]))
        if len(seen) == before or len(seen) > 8000:
            break
    if not known:
        return [Piece(Interval(None, None, False, False), UNKNOWN)]
    ends: list[tuple[int | None, str]] = [(a, seen[a]) for a, _ in changes] + [(None, seen[known[-1]])]
    if len(changes) > _MOST_CHANGES:
        # A status that changes this often may never settle, and the far samples are too few to tell.
        settles = all(status(claim, name, ball(n)) == seen[known[-1]] for n in range(10**12, 10**12 + 60))
        ends = [(changes[-1][0], UNKNOWN), ends[-1]] if settles else [(None, UNKNOWN)]
    lows = [None, *(None if high is None else high + 1 for high, _ in ends)]
    return [Piece(integer_interval(low, high), found) for low, (high, found) in zip(lows, ends, strict=False)]


def integer_interval(low: int | None, high: int | None) -> Interval:
    first, last = (None if end is None else rational(end) for end in (low, high))
    return Interval(first, last, low is not None, high is not None)


class Scan:
    """The cuts of the real line: where a comparison is tight, a term loses its value, or a floor jumps."""

    def __init__(self, claim: Claim, name: str, hints: Sequence[Ball] = ()) -> None:
        self.claim, self.name = claim, name
        places = {Fraction(0), *_STEPS, *(-step for step in _STEPS), *map(approximation.fraction, hints)}
        self.grid: list[Ball] = [ball(x).mid() for x in sorted(places)]
        self.tiny = min([1e-60, *(float(abs(x)) * 1e-8 for x in hints if 1e-90 < abs(x) < 1)])
        self.cuts: list[tuple[Ball, Term]] = []
        self.crowded: list[tuple[Ball, Ball]] = []
        statements = [*claim.given, claim.conclusion]
        inside = list(dict.fromkeys(outside_binders(*statements)))
        self.roundings = [p for p in inside if isinstance(p, Op) and p.name in ("floor", "ceil") and free_variables(p)]
        for link in dict.fromkeys(comparisons(*(need for part in inside for need in needs(part)), *claim.given)):
            self._find_zeros(op("-", *link.sides))
        for rounding in self.roundings:
            self._find_jumps(rounding.args[0])
        self.crowded = _joined(self.crowded)
        for link in dict.fromkeys(comparisons(claim.conclusion, *(claim.given if self.roundings else ()))):
            self._find_zeros(op("-", *link.sides))
        self.cuts.sort(key=lambda cut: cut[0])

    def _at(self, term: Term, x: Ball) -> Ball:
        """The value at x, or None."""
        return approximation.value(term, {self.name: x})

    def _add(self, x: Ball) -> None:
        self.grid.insert(bisect.bisect(self.grid, x), x)

    def _cut(self, x: Ball, equation: Term) -> None:
        """Note a zero of `equation`, and put a grid point on each side of it."""
        x = ball(0) if abs(x) < 1e-100 else x
        margin = abs(x) * 1e-40 if x != 0 else ball(self.tiny)
        if not any(abs(x - other) <= margin / 2 for other, _ in self.cuts):
            self.cuts.append((x, equation))
            for neighbour in ((x - margin).mid(), (x + margin).mid()):
                self._add(neighbour)

    def _is_crowded(self, x: Ball) -> bool:
        return any(low <= x <= high for low, high in self.crowded)

    def _crossing(self, term: Term, low: Ball, high: Ball) -> None:
        gauge = partial(self._at, term)
        rising = gauge(low) < 0

        def inside(x: Ball) -> bool:
            return (y := gauge(x)) is not None and bool(y < 0 if rising else y > 0)

        if high - low > abs(high) * 3e-40 + 3 * self.tiny:
            self._cut(approximation.border(inside, gauge, low, high, _BITS), term)

    def _find_zeros(self, term: Term) -> None:
        if not free_variables(term):
            return
        points = [(x, self._at(term, x)) for x in self.grid if not self._is_crowded(x)]
        for (a, at_a), (_, at_b), (c, at_c) in zip(points, points[1:], points[2:], strict=False):
            known = at_a is not None and at_b is not None and at_c is not None
            if known and at_a * at_b > 0 and at_b * at_c > 0 and abs(at_b) < abs(at_a) and not abs(at_b) > abs(at_c):
                self._find_dip(term, a, c, approximation.sign(at_b))
        points = [(x, self._at(term, x)) for x in self.grid]
        for (a, at_a), (b, at_b) in itertools.pairwise(points):
            if at_a is None or at_b is None or (self._is_crowded(a) and self._is_crowded(b)):
                continue
            if at_a * at_b < 0:
                self._crossing(term, a, b)
            elif (at_a != 0) != (at_b != 0):
                self._find_end_of_tie(term, *((a, b) if at_a != 0 else (b, a)))

    def _find_end_of_tie(self, term: Term, apart: Ball, tied: Ball) -> None:
        """The sides are equal at one grid point and not at the next. They may stay equal for a stretch."""

        def is_tied(x: Ball) -> bool:
            return (y := self._at(term, x)) is not None and approximation.may_vanish(y)

        if (
            (y := self._at(term, tied)) is None
            or not y.rad() < 1e-60
            or abs(apart - tied) < 1e-38 * abs(tied) + 3 * self.tiny
        ):
            return
        if not is_tied(tied + (apart - tied) * 1e-6):
            self._cut(tied, term)
        elif 1e-9 < abs(tied) < 1e15 or tied == 0:
            rising = bool(tied < apart)
            self._cut(
                approximation.border(
                    lambda x: is_tied(x) == rising, lambda _: None, min(tied, apart), max(tied, apart), _BITS
                ),
                term,
            )

    def _find_dip(self, term: Term, low: Ball, high: Ball, sign: int) -> None:
        """Narrow down a local minimum of the size of the term, which may touch zero or cross it."""
        first = self._at(term, low)
        for step in range(190):
            left, right = (((k * low + (21 - k) * high) / 21).mid() for k in (11, 10))
            at_left, at_right = self._at(term, left), self._at(term, right)
            if at_left is None or at_right is None or first is None:
                return
            if sign * at_left < 0 or sign * at_right < 0:
                self._add(left if sign * at_left < 0 else right)
                return
            if step >= 24 and abs(at_left) > abs(first) * 0.7**step:
                return
            low, high = (low, right) if abs(at_left) < abs(at_right) else (left, high)
        self._cut(low, term)

    def _is_settled(self, a: Ball, b: Ball) -> bool:
        """Whether the status is the same at both points, wherever within its range each floor may be."""
        return len({status(version, self.name, x) for version in self._relaxed for x in (a, b)}) == 1

    def _find_jumps(self, argument: Term) -> None:
        shifts = itertools.islice(itertools.product((0, 1), repeat=len(self.roundings)), 16)
        self._relaxed = [_shifted(self.claim, dict(zip(self.roundings, each, strict=True))) for each in shifts]
        cells: list[tuple[Fraction, Ball, Ball, range]] = []
        for a, b in itertools.pairwise(self.grid):
            ends = self._at(argument, a), self._at(argument, b)
            if ends[0] is not None and ends[1] is not None and not self._is_settled(a, b):
                far = not max(map(abs, ends)) < 1e9
                low, high = (
                    [Fraction(0), Fraction(10**9)] if far else sorted(approximation.fraction(end) for end in ends)
                )
                cells.append((min(abs(low), abs(high)), a, b, range(-(-low // 1), high // 1 + 1)))
        count = 0
        for _, a, b, levels in sorted(cells, key=lambda cell: (len(cell[3]) > _MOST_JUMPS, cell[0])):
            if (count := count + len(levels)) > _MOST_JUMPS and levels:
                self.crowded.append((a, b))
                continue
            for level in levels:
                gap = op("-", argument, level)
                if tight := [x for x in (a, b) if approximation.may_vanish(self._at(gap, x))]:
                    self._cut(tight[0], gap) if abs(tight[0]) < 1e15 else None
                else:
                    self._crossing(gap, a, b)

    def pieces(self, digits: int = 9) -> list[Piece]:
        """The line in pieces. Around a cut with no closed form is an unknown piece between two decimals."""
        edges = [(x, None) for cell in self.crowded for x in cell if x.is_finite()]
        cuts = sorted([*(cut for cut in self.cuts if not self._is_crowded(cut[0])), *edges], key=lambda cut: cut[0])
        bounds = [None, *(x for x, _ in cuts), None]
        between = [self._status_between(low, high) for low, high in itertools.pairwise(bounds)]
        found, low = list[Piece](), None
        for (x, equation), before, after in zip(cuts, between, between[1:], strict=False):
            plain = closed_forms.near_fraction(x, 45 if equation else 15) if x == 0 or abs(x) > 1e-15 else None
            exact = rational(plain) if plain is not None else None
            if exact is None and equation and (before != after or self._may_differ(x, before)):
                exact = exact_root(self._frozen(equation, x), self.name, x)
            if exact is not None:
                found.append(Piece(Interval(low, exact, False, False), before))
                found.append(
                    Piece(
                        Interval(exact, exact, True, True),
                        status(self.claim, self.name, approximation.value(exact, {})),
                    )
                )
                low = exact
            elif before != after or (equation and self._may_differ(x, before)):
                left, right = (closed_forms.decimal(closed_forms.rounded(x, digits, up)) for up in (False, True))
                found.append(Piece(Interval(low, left, False, True), before))
                found.append(Piece(Interval(left, right, False, False), UNKNOWN))
                found.append(Piece(Interval(right, right, True, True), after))
                low = right
        return [*found, Piece(Interval(low, None, False, False), between[-1])]

    def _may_differ(self, x: Ball, around: str) -> bool:
        """Whether the cut itself may have another status than its surroundings."""
        return (
            around != UNKNOWN
            and status(self.claim, self.name, (x * (1 - ball(1e-45))).union(x * (1 + ball(1e-45)))) != around
        )

    def _status_between(self, low: Ball | None, high: Ball | None) -> str:
        if low is None or high is None:
            end = high if low is None else low
            inner = ball(0.3) if end is None else end + (abs(end) + 1) * (-0.37 if low is None else 0.37)
        else:
            inner = (0.63 * low + 0.37 * high).mid()
        return UNKNOWN if self._is_crowded(inner) else status(self.claim, self.name, inner)

    def _frozen(self, equation: Term, x: Ball) -> Term:
        """The equation near x, with each floor, `abs`, `min`, `max` and `if` decided."""

        def decide(term: Term) -> Term:
            with contextlib.suppress(NoValue):
                at = {self.name: x}
                match term:
                    case Op("floor" | "ceil"):
                        return rational(round(approximation.fraction(approximation.function(term)(at))))
                    case Op("abs", (inner,)):
                        return inner if approximation.function(inner)(at) > 0 else op("neg", inner)
                    case Op("min" | "max" as kind, args):
                        return (min if kind == "min" else max)(
                            args, key=lambda arg: approximation.function(arg)(at).mid()
                        )
                    case Op("if", (condition, then, otherwise)):
                        return then if approximation.predicate(condition)(at) else otherwise
            return term

        return rewrite(equation, decide)


def _shifted(claim: Claim, shifts: dict[Op, int]) -> Claim:
    """The claim with each floor and ceiling at one end of its range."""

    def relax(term: Term) -> Term:
        if isinstance(term, Op) and term in shifts:
            return op("-" if term.name == "floor" else "+", relax(term.args[0]), shifts[term])
        return map_children(term, relax)

    return changed(claim, relax)


def _joined(cells: list[tuple[Ball, Ball]]) -> list[tuple[Ball, Ball]]:
    found: list[tuple[Ball, Ball]] = []
    for low, high in sorted(cells, key=lambda cell: cell[0]):
        low, high = (x * ball(math.inf) if abs(x) > 1e80 else x for x in (low, high))
        found.append((found[-1][0], max(found.pop()[1], high)) if found and low <= found[-1][1] else (low, high))
    return found
