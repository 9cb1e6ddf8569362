"""The searches within one case. Each is a generator that gives a lead, or None when it has done a piece of work."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from flint import ctx

from proofs_check.kernel.terms import Num
from proofs_check.numerics import balls
from proofs_check.numerics.effort import share
from proofs_check.numerics.minimising import descend
from proofs_check.refute.regions.coordinates import ANYWHERE, Chart, Place, at_number, at_solution, fixed_chart
from proofs_check.refute.regions.layouts import LEVEL, Problem, Step
from proofs_check.refute.regions.slack import HARMLESS_TIE, OUTSIDE, TIED, Measures, by_difference, by_ratio, score
from proofs_check.refute.strategies.exact_points import settle, snapped
from proofs_check.refute.strategies.grids import Grid, landmark_places
from proofs_check.refute.strategies.near_integers import near_integer_inputs, period

#: How far from zero a chart's coordinates are drawn. A reach of 700 covers the magnitudes from 10^-300 to 10^300.
_REACHES = (1.5, 4, 1.5, 12, 4, 35, 1.5, 4, 110, 12, 4, 35, 1.5, 4, 12, 700)
_CENTRES = [at_number(Fraction(x)) for x in (0, 0, 1, Fraction(1, 2), -1)]


@dataclass(frozen=True)
class Lead:
    """A point with its score. Within TIED, it is worth evaluating rigorously."""

    chart: Chart
    coordinates: Sequence[float]
    score: float


@dataclass
class Record:
    """What the searches have seen, to be told if they find nothing."""

    points: int = 0
    descents: int = 0
    reach: float = 0
    admissible: bool = False
    tightest: Lead | None = None
    methods: dict[str, None] = field(default_factory=dict)

    def see(self, lead: Lead) -> None:
        tightness = TIED if lead.score == HARMLESS_TIE else lead.score
        if self.tightest is None or (self.tightest.score != HARMLESS_TIE and tightness < self.tightest.score - 0.7):
            self.tightest = lead


class CaseSearch:
    """Shares the work on one case among simple points, corners, descents and near-integers."""

    def __init__(self, problem: Problem, rng: random.Random, record: Record) -> None:
        self.problem, self.rng, self.record, self.meter = problem, rng, record, problem.meter
        self.plain = problem.layout(rng, plain=True)

    def leads(self) -> Iterator[Lead | None]:
        if not self.plain:
            chart = fixed_chart(self.problem, (), ())
            return iter([Lead(chart, (), chart.score(()))])
        lattice = len(self.problem.integers) == len(self.plain)
        searches = [
            (0.3 if lattice else 0.14, self.simple_points()),
            (0.8, itertools.chain(self.corners(), self.descents())),
        ]
        if self.problem.integers:
            searches.append((0.15, self.coincidences()))
        return share(searches, self.meter, head_start=15_000)

    def simple_points(self) -> Iterator[Lead | None]:
        def on(steps: tuple[Step, ...]) -> Iterator[Lead | None]:
            for count, found in enumerate(Grid(self.problem, steps, landmarks=True).points()):
                if found:
                    self.meter.spend(self.problem.cost / 2)
                    self.record.points += 1
                    value = score(self.problem, found[1], by_ratio, False)
                    if value is None or value <= TIED or count < 300:
                        chart = fixed_chart(self.problem, steps, found[0])
                        yield Lead(chart, (), chart.score(()) if value is None else value)
                if count % 16 == 0:
                    yield None

        others = ((0.3 / n, on(self.problem.layout(self.rng))) for n in range(1, 2 * len(self.plain) - 1))
        return share(itertools.chain([(1, on(self.plain))], others), self.meter, head_start=20_000)

    def place(self, step: Step, boldness: float) -> Place:
        rng, problem = self.rng, self.problem
        if step.solution:
            return at_solution(step.solution)
        if step.equation:
            return Place("root", condition=step.equation) if rng.random() < 0.8 else ANYWHERE
        jumps = [c for c in problem.jumps if step.name in c.names and c.names <= {*step.known, LEVEL}]
        if jumps and rng.random() < 0.7:
            return Place("jump", rng.choice((-1, 0, 1)), condition=rng.choice(jumps))
        if any(len(bound.owner.names) > 1 for bound in step.bounds) and rng.random() < 0.35:
            return Place("span", rng.choice((-1, 1)) if len(step.bounds) > 1 else -1)
        if rng.random() > boldness:
            return ANYWHERE
        if step.bounds and rng.random() < 0.5:
            return Place("span", rng.choice((-1, 1)))
        centre = rng.choice([*_CENTRES, *2 * landmark_places(problem, step)])
        if rng.random() < 0.3:
            return Place("at", rng.choice((-1, 1)), centre.term, centre.value)
        return Place("near", rng.choice((-1, 1)), centre.term, centre.value)

    def descents(self) -> Iterator[Lead | None]:
        rng, measures = self.rng, Measures(self.problem)
        for turn in itertools.count():
            reach = _REACHES[turn % len(_REACHES)] if turn % 41 != 40 else rng.choice((2500, 1e5, 1e7, 1e14))
            steps = self.plain if turn < 2 or rng.random() < 0.3 else self.problem.layout(rng)
            boldness = 0 if turn < 1 else rng.choice((0.1, 0.4, 0.8))
            places = tuple(self.place(step, boldness) for step in steps)
            measure = measures.choose(rng) if turn else by_ratio
            limit = 1.3 * reach + rng.choice((8, 20, 45))
            chart = Chart(self.problem, steps, places, measure, limit, rng.random() < 0.6)
            lead = self.sample(chart, reach)
            yield lead
            if lead.score > TIED and lead.coordinates and self.problem.target.relation != "!=":
                yield from self.follow(lead, reach)
            self.record.reach = max(self.record.reach, reach)

    def sample(self, chart: Chart, reach: float) -> Lead:
        rng, n = self.rng, sum(chart.widths)
        best, tired = Lead(chart, (), float("inf")), self.meter.allow(30_000)
        for count in range(1 if n == 0 else rng.choice((4, 10, 20)) * min(n, 4) + 4):
            u = [rng.uniform(-1, 1) * (reach if rng.random() < 0.7 else 2.5) for _ in range(n)]
            if n > 2 and rng.random() < 0.2:
                u = [rng.choice(u[:2]) for _ in u]
            self.record.points += 1
            if (value := chart.score(u)) < best.score:
                best = Lead(chart, u, value)
            if value <= TIED or tired() or (count == 7 and best.score > OUTSIDE and chart.places.count(ANYWHERE) < n):
                break
        return best

    def follow(self, lead: Lead, reach: float) -> Iterator[Lead | None]:
        chart, n = lead.chart, len(lead.coordinates)
        if lead.score > OUTSIDE and self.record.admissible and self.rng.random() < 0.7:
            return
        tired = self.meter.allow(min(40_000 + self.meter.work / 6, (200 * n * (n + 1) + 100) * chart.cost, 600_000))
        value, u = descend(chart.score, lead.coordinates, max(reach / 5, 0.5), chart.limit, TIED, tired)
        self.record.descents += 1
        yield Lead(chart, u, value)
        vanishing = TIED < value < -18 and self.problem.target.relation in ("<=", "==") and reach < 20
        if vanishing and (max(map(abs, u)) < 8 or self.rng.random() < 0.15):
            self.record.methods["points of equality"] = None
            if tie := snapped(chart, u):
                yield Lead(tie, (), tie.score(()))
            elif settled := settle(chart, u, max(value + 3, -50)):
                yield Lead(*settled, settled[0].score(settled[1]))

    def corners(self) -> Iterator[Lead | None]:
        """Every variable at its lower bound, or at its upper one, as the worst case of a recurrence has them."""
        for side in (-1, 1):
            places = tuple(at_solution(step.solution) if step.solution else Place("span", side) for step in self.plain)
            chart = fixed_chart(self.problem, self.plain, places)
            yield Lead(chart, (), value) if (value := chart.score(())) <= TIED else None

    def coincidences(self) -> Iterator[Lead | None]:
        """Try the integers that bring a floor's argument, or another integer's landmark, near to an integer."""
        for turn in range(12 if len(self.plain) > 1 else 1):
            steps = self.problem.layout(self.rng, plain=turn == 0)
            points = itertools.islice(Grid(self.problem, steps, False).points(), 60)
            found = [point[0] for point in points if point] or [tuple(at_number(Fraction(1)) for _ in steps)]
            yield None
            for position, step in enumerate(steps[:8]):
                if step.whole and not step.solution:
                    yield from self.coincide(steps, position, found[turn // 2 % len(found)])

    def coincide(self, steps: tuple[Step, ...], position: int, simple: tuple[Place, ...]) -> Iterator[Lead | None]:
        problem, name, ctx.prec = self.problem, steps[position].name, 2048
        if (values := fixed_chart(problem, steps, simple).locate(())) is None:
            return
        periods = [period(jump.left, values, name) for jump in problem.jumps if name in jump.names]
        if math.lcm(*periods) > 30 and (start := balls.fraction(values[name])) is not None:
            yield from self.residues(fixed_chart(problem, steps, simple), position, start, periods)
        parts = (part.value for part in problem.parts if isinstance(part, Num) and 0 < part.value < 1)
        shifts = [Fraction(0), *list(dict.fromkeys(parts))[:3]]
        lines = [(jump.left, [simple], shifts) for jump in problem.jumps if name in jump.names]
        for later, step in enumerate(steps[position + 1 : 8], position + 1):
            marks = [at_solution(s) for s in (step.solution, *step.bounds) if s] + landmark_places(problem, step)
            for mark in marks:
                if step.whole and mark.value:
                    rounded = [_replaced(simple, later, replace(mark, side=side)) for side in (-1, 1)]
                    lines.append((mark.value, rounded, shifts[:1]))
        for function, variants, offsets in lines:
            self.meter.spend(6000)
            for n, places in itertools.product(near_integer_inputs(function, values, name, offsets), variants):
                self.record.methods["continued fractions"] = None
                self.record.points += 1
                chart = fixed_chart(problem, steps, _replaced(places, position, at_number(Fraction(n))))
                yield Lead(chart, (), value) if (value := chart.score(())) <= TIED else None

    def residues(self, chart: Chart, position: int, n: Fraction, periods: list[int]) -> Iterator[Lead | None]:
        """Choose an integer's worst remainder for one period at a time, in steps that keep its other remainders."""
        for turn in range(2 * len(periods)):
            others = math.lcm(*(q for i, q in enumerate(periods) if i != turn % len(periods)))
            scores = []
            for m in range(int(n), int(n) + math.lcm(*periods), others):
                moved = replace(chart.moved((), position, at_number(Fraction(m)))[0], measure=by_difference)
                scores.append((value := moved.score(()), m))
                yield Lead(moved, (), value) if value <= TIED else None
            n = Fraction(min(scores)[1])


def _replaced(places: tuple[Place, ...], position: int, place: Place) -> tuple[Place, ...]:
    return (*places[:position], place, *places[position + 1 :])
