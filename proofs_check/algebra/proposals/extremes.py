"""The numerical search for the best constant: the highest level at which the claim still fails somewhere.

A level is the constant if the least one is sought, and its negative if the greatest is.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from fractions import Fraction

from proofs_check.algebra.proposals.coordinates import Chart, Coordinate, Place
from proofs_check.expressions.conjunctions import links
from proofs_check.expressions.statements import all_of, comparisons, negation, variables
from proofs_check.kernel.terms import Claim, Term, free_variables
from proofs_check.numerics import approximation
from proofs_check.numerics.approximation import NoValue, Undefined
from proofs_check.numerics.balls import Ball, Values, ball
from proofs_check.numerics.closed_forms import decimal, rounded

_RUNGS = (2.0**-40, 2.0**-10, 0.125, 0.375, 0.75, 1, 1.5, 2.5, 5, 12, 100, 2.0**14, 2.0**40)
_BEYOND, _TINY = 2.0**130, 2.0**-130


@dataclass(frozen=True)
class Peak:
    level: Ball
    place: Place

    @property
    def is_unbounded(self) -> bool:
        return bool(self.level >= _BEYOND)


class Landscape:
    """For each point, the highest level at which the claim fails there. `peak` is the highest that has been found."""

    def __init__(self, claim: Claim, name: str, direction: int = 0) -> None:
        self.claim, self.name, self.direction = claim, name, direction or 1
        hypotheses = links(*claim.given)
        self.own = [each for each in hypotheses if free_variables(each) == (name,)]
        moving = [each for each in hypotheses if name in free_variables(each)]
        fixed = [each for each in hypotheses if each not in moving]
        borders = [each for each in moving if each not in self.own]
        if name in free_variables(claim.conclusion):
            borders += [negation(all_of(part for part in links(claim.conclusion) if name in free_variables(part)))]
        else:
            fixed.append(negation(claim.conclusion))
        others = [each for each in variables(claim) if each != name]
        self.chart = Chart(others, fixed, claim.integers, [claim.conclusion, *moving])
        self._admits, self._holds = (
            approximation.predicate(all_of(moving)),
            approximation.predicate(claim.conclusion, True),
        )
        self._slack = approximation.slack(all_of(borders))
        self.effort, self.rungs, self.ceiling = 0, self._rungs(), ball(2 * _BEYOND)
        self.starts = self._survey(direction)
        self.peak: Peak | None = None

    def _rungs(self) -> list[Ball]:
        """Values of the constant from small to large, within the hypotheses that are about it alone."""
        rungs = {Fraction(sign * rung) for rung in _RUNGS for sign in (1, -1)}
        for link in comparisons(*self.own):
            for end in (approximation.value(side, {}) for side in link.sides if not free_variables(side)):
                shifts = (Fraction(sign, 2**k) for k in (2, 8, 40) for sign in (1, -1))
                rungs.update(approximation.fraction(end) + shift for shift in shifts if end is not None)
        return [x for x in map(ball, sorted(rungs)) if approximation.truth(all_of(self.own), {self.name: x})]

    def fails(self, level: Ball, at: Values) -> bool:
        self.effort += 1
        at[self.name] = self.direction * level
        try:
            if not self._admits(at):
                return False
        except NoValue:
            return False
        try:
            return not self._holds(at)
        except NoValue as error:
            return isinstance(error, Undefined)

    def _survey(self, direction: int) -> list[Peak]:
        """Try each rung at some points. That shows which way is better, and where to start."""
        points = list(self.chart.places(110))
        self.direction = 1
        table = [[self.fails(rung, at) for rung in self.rungs] for _, at in points]
        counts = [sum(row[i] for row in table) for i in range(len(self.rungs))]
        if not any(counts):
            self.direction = direction or 1
            return []
        fewest = [i for i, count in enumerate(counts) if count == min(counts)]
        falling = counts[-1] == min(counts) and (counts[-1] < counts[0] or len(fewest) < len(counts))
        self.direction = direction or (1 if falling or len(fewest) == len(counts) else -1)
        safe = fewest[-1] if self.direction > 0 else len(counts) - 1 - fewest[-1]
        if self.direction < 0:
            self.rungs, table = [-rung for rung in reversed(self.rungs)], [row[::-1] for row in table]
        last = fewest[-1] if self.direction > 0 else len(counts) - 1 - fewest[0]
        if not min(counts) and last < len(counts) - 1:  # The constants that work end there, so no search may leap it.
            self.ceiling = self.rungs[last]
        starts = []
        for (place, at), row in zip(points, table, strict=True):
            if failing := [i for i, failed in enumerate(row[: safe + 1]) if failed]:
                starts.append((failing[-1], place, at))
        starts.sort(key=lambda start: -start[0])
        peaks = [Peak(self.height(at, self.rungs[i], 20), place) for i, place, at in starts[:40]]
        return sorted(peaks, key=lambda peak: -float(peak.level))

    def height(self, at: Values, low: Ball, bits: int = 130) -> Ball:
        """The highest level that fails at the point, given one that does."""

        def gauge(level: Ball) -> Ball | None:
            at[self.name] = self.direction * level
            return approximation.value(self._slack, at)

        for rung in (*self.rungs, ball(_BEYOND)):
            if low < rung <= self.ceiling:
                if not self.fails(rung, at):
                    return approximation.border(lambda level: self.fails(level, at), gauge, low, rung, bits)
                low = rung
        return low

    def at_least(self, place: Place, level: Ball) -> Peak | None:
        """The place with its height, if the claim fails there at this level."""
        at = self.chart.values(place) if level <= self.ceiling else None
        return Peak(self.height(at, level), place) if at is not None and self.fails(level, at) else None

    def peak_at(self, place: Place) -> Peak | None:
        return next(filter(None, (self.at_least(place, rung) for rung in reversed(self.rungs))), None)

    def explore(self, starts: int = 4) -> Peak | None:
        for start in self.starts[:starts] + self.starts[starts + 4 :: 12][: starts // 2]:
            self.offer(start)
        self.starts = []
        return self.peak

    def offer(self, start: Peak) -> None:
        if self.peak is None or not self.peak.is_unbounded:
            found = self.climb(self.at_least(start.place, start.level) or start)
            if self.peak is None or found.level > self.peak.level + abs(found.level) * 1e-30:
                self.peak = found

    def offer_point(self, point: dict[str, Term], level: Ball) -> bool:
        """Climb from a counterexample. It is True if that raised the peak."""
        return self.offer_values({name: approximation.value(point[name], {}) for name in self.chart.names}, level)

    def offer_values(self, at: Values, level: Ball) -> bool:
        before = self.peak
        if all(x is not None for x in at.values()) and (start := self.at_least(self.chart.locate(at), level)):
            self.offer(start)
        return self.peak is not before

    def climb(self, peak: Peak, frozen: Collection[int] = (), effort: int = 2500) -> Peak:
        """A pattern search in the logarithms of the offsets, with jumps to nearby anchors."""
        free = [i for i, name in enumerate(self.chart.names) if i not in frozen and name not in self.chart.pinned]
        steps, stop = dict.fromkeys(free, 1.0), self.effort + effort

        def moved(changes: dict[int, Coordinate]) -> bool:
            nonlocal peak
            self.effort += 1
            place = tuple(changes.get(i, old) for i, old in enumerate(peak.place))
            if peak.is_unbounded or not (found := self.at_least(place, peak.level + abs(peak.level) * 1e-34 + 1e-70)):
                return False
            peak = found
            return True

        def stretched(powers: dict[int, float]) -> bool:
            """Multiply offsets by powers of two."""
            coordinates = ((i, *peak.place[i], power) for i, power in powers.items())
            return moved({i: (anchor, (x * ball(2) ** ball(power)).mid()) for i, anchor, x, power in coordinates})

        for sweep in range(200):
            travelled: dict[int, float] = {}
            resting = all(step < 1e-18 for step in steps.values())
            if resting or sweep % 8 == 1:
                jumped = [i for i in free for jump in self._jumps(peak.place, i) if moved({i: jump})]
                if resting and not jumped:
                    break
                steps.update(dict.fromkeys(jumped, 1.0))
            for i in free:
                for sign in (1, -1) if steps[i] >= 1e-18 and peak.place[i][1] != 0 else ():
                    while steps[i] < 1e40 and stretched({i: sign * steps[i]}):
                        travelled[i] = travelled.get(i, 0) + sign * steps[i]
                        steps[i] *= 2 if steps[i] < 16 else 16
                    if i in travelled:
                        break
                steps[i] = min(steps[i] / 4, max(abs(approximation.magnitude(peak.place[i][1])), 1))
            while len(travelled) > 1 and max(map(abs, travelled.values())) < 1e40 and stretched(travelled):
                travelled = {i: 2 * power for i, power in travelled.items()}
            if self.effort > stop or peak.is_unbounded:
                break
        return peak

    def _jumps(self, place: Place, i: int) -> Iterator[Coordinate]:
        name, (anchor, offset) = self.chart.names[i], place[i]
        if (at := self.chart.values(place)) is None:
            return
        for other in self.chart.anchors_near(name, at):
            yield from ((other, ball(shift)) for shift in (0, _TINY, -_TINY, 2.0**-20, -(2.0**-20), 0.5, -0.5))
        yield anchor, -offset
        if name in self.chart.integers:
            yield from filter(None, (self.chart.coordinate(anchor, at[name] + step, at) for step in (1, -1, 2, -2)))
        if math.isfinite(size := approximation.magnitude(offset)) and abs(size) > 8:
            yield anchor, offset * offset * approximation.sign(offset)

    def is_cut_short(self, place: Place, i: int) -> bool:
        """Whether an offset stopped growing only because a sum became too long to work out."""
        anchor, offset = place[i]
        at = self.chart.values((*place[:i], (anchor, 2 * offset), *place[i + 1 :]))
        if at is None or self.chart.names[i] not in self.chart.integers or not abs(offset) > 20:
            return False
        return approximation.truth(self.claim.conclusion, {**at, self.name: self.rungs[-1] * self.direction}) is None

    def constant(self, level: Ball) -> Ball:
        return self.direction * level

    def decimal_above(self, level: Ball, digits: int) -> Term:
        """The constant of the next higher level that has so many digits."""
        return decimal(self.direction * rounded(level, digits, up=True))
