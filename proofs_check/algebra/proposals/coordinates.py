"""Points that meet some constraints, written so that they can lie on the boundary and stay there as they move.

Each variable is an anchor plus an offset. An anchor is a term in earlier variables at which a constraint is tight or
a floor jumps; so with `0 < alpha <= D`, alpha may be `D*(1 - 1/1000)`.
"""

from __future__ import annotations

import random
from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from proofs_check.expressions.conjunctions import links
from proofs_check.expressions.inversion import principal_root
from proofs_check.expressions.statements import ZERO, as_fraction, comparisons, is_opaque, needs, op, outside_binders
from proofs_check.kernel.terms import Compare, Op, Term, Var, free_variables, rational
from proofs_check.numerics import approximation
from proofs_check.numerics.approximation import NoValue
from proofs_check.numerics.balls import Ball, Values, ball, floor
from proofs_check.numerics.closed_forms import evaluated

_SIMPLE = [Fraction(p, q) for p, q in ((1, 1), (1, 2), (2, 1), (1, 4), (3, 1), (3, 4), (5, 1), (10, 1), (1, 10))]


class Anchor:
    """A place for a variable. The offset from one that depends on other variables is relative."""

    def __init__(self, term: Term) -> None:
        self.term, self.at, self.moves = term, approximation.function(term), bool(free_variables(term))

    def shifted(self, offset: Term) -> Term:
        """The term for the anchor at this offset."""
        name = "+"
        if isinstance(offset, Op) and offset.name == "neg":
            name, offset = "-", offset.args[0]
        return op("*", self.term, op(name, 1, offset)) if self.moves else op(name, self.term, offset)


Coordinate: TypeAlias = tuple[Anchor, Ball]
Place: TypeAlias = tuple[Coordinate, ...]


class Chart:
    """The points at which all the constraints hold. The floors and kinks of `landmarks` give more anchors."""

    def __init__(
        self,
        names: Iterable[str],
        constraints: Sequence[Term],
        integers: Collection[str],
        landmarks: Sequence[Term] = (),
    ) -> None:
        self.constraints = [each for each in links(*constraints) if not is_opaque(each)]
        self.integers = integers
        everything = [*constraints, *landmarks]
        self.borders = list(
            dict.fromkeys(comparisons(*everything, *(need for each in everything for need in needs(each))))
        )
        self.names = _ordered(list(dict.fromkeys((*names, *free_variables(*constraints)))), comparisons(*everything))
        self.jumps: dict[str, list[Term]] = {name: [] for name in self.names}
        for part in outside_binders(*everything):
            if isinstance(part, Op) and part.name in ("floor", "ceil") and (name := self._last(part)):
                self.jumps[name].append(part.args[0])
            elif isinstance(part, Op) and part.name in ("abs", "min", "max"):
                self.borders.append(Compare((*part.args, ZERO)[:2], ("<=",)))
        self.anchors = {name: self._anchors(name, self.borders, [ZERO]) for name in self.names}
        equations = [each for each in self.constraints if isinstance(each, Compare) and each.relations == ("==",)]
        self.pinned = {name: found[0] for name in self.names if (found := self._anchors(name, equations, []))}
        self.tests = {
            name: [
                approximation.predicate(each)
                for each in self.constraints
                if (self._last(each) or self.names[0]) == name
            ]
            for name in self.names
        }

    def _last(self, term: Term) -> str | None:
        used = free_variables(term)
        return max(used, key=self.names.index) if used and set(used) <= set(self.names) else None

    def _anchors(self, name: str, borders: Iterable[Compare], first: list[Term]) -> list[Anchor]:
        found = [principal_root(link.sides[0], link.sides[1], name) for link in borders if self._last(link) == name]
        return [Anchor(term) for term in dict.fromkeys(first + [term for term in found if term])]

    def anchors_near(self, name: str, at: Values) -> list[Anchor]:
        """The variable's anchors, with the jumps of floors that are next to this point."""
        found = list(self.anchors[name])
        for argument in self.jumps[name]:
            if (height := approximation.value(argument, at)) is not None and abs(height) < 1e12:
                nearest = round(approximation.fraction(height)) if abs(height) > 0.1 else 0
                steps = (principal_root(argument, rational(k), name) for k in (nearest, nearest - 1, nearest + 1))
                found += [Anchor(step) for step in steps if step]
        return found

    def _settle(self, name: str, coordinate: Coordinate, at: Values) -> bool:
        anchor, offset = coordinate
        try:
            base = anchor.at(at)
            x = base * (1 + offset) if anchor.moves else base + offset
            if name in self.integers:
                x = floor(x) if x < base else -floor(-x)
            at[name] = x
            return x.is_finite() and all(test(at) for test in self.tests[name])
        except NoValue:
            return False

    def values(self, place: Place) -> Values | None:
        """The point, if it meets the constraints."""
        at: Values = {}
        return at if all(self._settle(name, each, at) for name, each in zip(self.names, place, strict=True)) else None

    def coordinate(self, anchor: Anchor, x: Ball, at: Values) -> Coordinate | None:
        """The coordinate that puts a variable at x."""
        if (base := approximation.value(anchor.at, at)) is None or (anchor.moves and approximation.may_vanish(base)):
            return None
        offset = x / base - 1 if anchor.moves else x - base
        return anchor, offset.mid() if offset != 0 else ball(0)

    def locate(self, at: Values) -> Place:
        """The place of a point, from the nearest anchors."""
        options = ([self.coordinate(anchor, at[name], at) for anchor in self.anchors[name]] for name in self.names)
        return tuple(min(filter(None, each), key=lambda found: approximation.magnitude(found[1])) for each in options)

    def places(self, tries: int, reach: float = 40, seed: int = 0) -> Iterator[tuple[Place, Values]]:
        """Random points, many of them on the boundary, with offsets from 2^-reach to 2^reach."""
        rng = random.Random(seed)
        if not self.names:
            yield from [((), {})] if all(approximation.truth(each, {}) for each in self.constraints) else []
            return
        for _ in range(tries):
            at: Values = {}
            place: list[Coordinate] = []
            spread = rng.choice((2, 6, reach, reach))
            for name in self.names:
                draws = (self._draw(name, rng, spread) for _ in range(1 if name in self.pinned else 14))
                if not (found := next((each for each in draws if self._settle(name, each, at)), None)):
                    break
                place.append(found)
            else:
                yield tuple(place), at

    def _draw(self, name: str, rng: random.Random, spread: float) -> Coordinate:
        if name in self.pinned:
            return self.pinned[name], ball(0)
        kind = rng.random()
        if kind < 0.15:
            offset = ball(0)
        elif kind < 0.35:
            offset = ball(rng.choice(_SIMPLE)).mid()
        else:
            power = rng.choice((-spread, spread)) * (rng.random() if kind < 0.8 else 1)
            offset = ball(rng.uniform(1, 2)) * ball(2) ** round(power)
        return rng.choice(self.anchors[name]), offset if rng.random() < 0.55 else -offset

    @cached_property
    def samples(self) -> list[Values]:
        return [at for _, at in self.places(160)]

    def is_inhabited(self, tries: int = 120, doubt: bool = True) -> bool:
        """Whether a point is found. Without `doubt`, it must not owe a tie to sizes that the balls cannot resolve."""
        return next(self.places(tries, reach=40 if doubt else 12), None) is not None

    def rational_points(self) -> Iterator[dict[str, Term]]:
        """Points that probably meet the constraints, in short exact terms."""
        for place, at in self.places(200, reach=8):
            try:
                yield self.exact(place, at, 10**4)
            except NoValue:
                continue

    def exact(self, place: Place, at: Values, height: int = 10**40) -> dict[str, Term]:
        """The point in closed terms: exactly on an anchor that it is on, and otherwise rational and close by."""
        point: dict[str, Term] = {}
        for name, (anchor, offset) in zip(self.names, place, strict=True):
            if name in self.integers:
                point[name] = rational(round(approximation.fraction(at[name])))
                continue
            shift = approximation.fraction(offset)
            shift = shift.limit_denominator(height) or shift
            point[name] = evaluated(anchor.shifted(rational(shift)), point)
            if shift and as_fraction(point[name]) is None:
                point[name] = rational(approximation.fraction(at[name]).limit_denominator(height**2))
        return point


def _ordered(names: list[str], borders: list[Compare]) -> list[str]:
    """The variables in an order in which each constraint can, if possible, be solved for its last one."""

    def fitness(name: str) -> tuple[int, ...]:
        shared = [link for link in borders if name in (used := free_variables(link)) and len(used) > 1]
        stuck = sum(principal_root(link.sides[0], link.sides[1], name) is None for link in shared)
        bare = [link for link in shared if Var(name) in link.sides]
        return -stuck, sum(link.relations == ("==",) for link in bare), len(bare), -len(shared), names.index(name)

    if not names:
        return []
    last = max(names, key=fitness)
    rest = [link for link in borders if last not in free_variables(link)]
    return [*_ordered([name for name in names if name != last], rest), last]
