"""The searches within one case. Each is a generator that gives a lead, or None when it has done a piece of work."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from flint import ctx

from proofs_check.refute.balls import Function
from proofs_check.refute.charts import ANYWHERE, Chart, Place, at_number, at_solution
from proofs_check.refute.coincidences import near_integer_inputs
from proofs_check.refute.descent import descend
from proofs_check.refute.effort import share
from proofs_check.refute.grids import Grid, landmark_places
from proofs_check.refute.layouts import LEVEL, Problem, Step
from proofs_check.refute.slack import HARMLESS_TIE, OUTSIDE, TIED, Measures, by_ratio, score
from proofs_check.refute.witnesses import settle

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


class Hunt:
    def __init__(self, problem: Problem, rng: random.Random, record: Record) -> None:
        self.problem, self.rng, self.record, self.meter = problem, rng, record, problem.meter
        self.plain = problem.layout(rng, plain=True)

    def leads(self) -> Iterator[Lead | None]:
        if not self.plain:
            chart = Chart(self.problem, (), (), by_ratio, 1)
            return iter([Lead(chart, (), chart.score(()))])
        lattice = len(self.problem.integers) == len(self.plain)
        searches = [(0.3 if lattice else 0.14, self.simple_points()), (0.8, self.descents())]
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
                        chart = Chart(self.problem, steps, found[0], by_ratio, 40)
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
            reach = _REACHES[turn % len(_REACHES)] if turn % 61 != 60 else rng.choice((2500, 1e5, 1e9))
            steps = self.plain if turn < 2 or rng.random() < 0.3 else self.problem.layout(rng)
            boldness = 0 if turn < 1 else rng.choice((0.1, 0.4, 0.8))
            places = tuple(self.place(step, boldness) for step in steps)
            measure = measures.choose(rng) if turn else by_ratio
            limit = 1.3 * reach + rng.choice((8, 20, 45))
            chart = Chart(self.problem, steps, places, measure, limit, rng.random() < 0.6)
            lead = self.sample(chart, reach)
            yield lead
            if lead.score > TIED and lead.coordinates and self.problem.target.relation != "!=":
                yield from self.follow(lead, reach, turn)
            self.record.reach = max(self.record.reach, reach)

    def sample(self, chart: Chart, reach: float) -> Lead:
        rng, n = self.rng, sum(chart.widths)
        best = Lead(chart, (), float("inf"))
        for count in range(1 if n == 0 else rng.choice((4, 10, 20)) * min(n, 4) + 4):
            u = [rng.uniform(-1, 1) * (reach if rng.random() < 0.7 else 2.5) for _ in range(n)]
            if n > 2 and rng.random() < 0.2:
                u = [rng.choice(u[:2]) for _ in u]
            self.record.points += 1
            if (value := chart.score(u)) < best.score:
                best = Lead(chart, u, value)
            if value <= TIED or (count == 7 and best.score > OUTSIDE and chart.places.count(ANYWHERE) < n):
                break
        return best

    def follow(self, lead: Lead, reach: float, turn: int) -> Iterator[Lead | None]:
        chart, n = lead.chart, len(lead.coordinates)
        if lead.score > OUTSIDE and self.record.admissible and self.rng.random() < 0.7:
            return
        patience = min(25_000 + self.meter.work / 8, 400_000) / chart.cost / (1 + chart.precision([reach]) / 600)
        budget = int(min(120 * n * (n + 1) + 60, max(patience, 12)))
        value, u = descend(chart.score, lead.coordinates, max(reach / 5, 0.5), chart.limit, TIED, budget)
        self.record.descents += 1
        yield Lead(chart, u, value)
        if TIED < value < -18 and self.problem.target.relation in ("<=", "==") and reach < 20:
            if max(map(abs, u)) < 8 or self.rng.random() < 0.15:
                self.record.methods["points of equality"] = None
                if settled := settle(chart, u, max(value + 3, -50)):
                    yield Lead(*settled, settled[0].score(settled[1]))

    def coincidences(self) -> Iterator[Lead | None]:
        """Give one integer the values that bring a floor's argument, or another integer's landmark, near to an integer."""
        for turn in range(12):
            steps = self.problem.layout(self.rng, plain=turn == 0)
            found = list(
                itertools.islice(filter(None, itertools.islice(Grid(self.problem, steps, False).points(), 200)), 6)
            )
            for position, step in enumerate(steps):
                if step.whole and not step.solution:
                    simple = found[turn // 2 % len(found)][0] if found else tuple(at_number(Fraction(1)) for _ in steps)
                    yield from self.coincide(steps, position, simple)
            if len(steps) == 1:
                return

    def coincide(self, steps: tuple[Step, ...], position: int, simple: tuple[Place, ...]) -> Iterator[Lead | None]:
        name, ctx.prec = steps[position].name, 2048
        values = Chart(self.problem, steps, simple, by_ratio, 40).locate(())
        if values is None:
            return
        lines: list[tuple[Function, list[tuple[Place, ...]]]] = [
            (jump.left, [simple]) for jump in self.problem.jumps if name in jump.names
        ]
        for later, step in enumerate(steps[position + 1 :], position + 1):
            marks = [at_solution(s) for s in (step.solution, *step.bounds) if s] + landmark_places(self.problem, step)
            for mark in marks if step.whole else ():
                rounded = [Place("at", side, mark.term, mark.value) for side in (-1, 1)]
                lines += (
                    [(mark.value, [(*simple[:later], p, *simple[later + 1 :]) for p in rounded])] if mark.value else []
                )
        for function, variants in lines:
            self.meter.spend(6000)
            for n in near_integer_inputs(function, values, name):
                self.record.methods["continued fractions"] = None
                for places in variants:
                    chart = Chart(
                        self.problem,
                        steps,
                        (*places[:position], at_number(Fraction(n)), *places[position + 1 :]),
                        by_ratio,
                        40,
                    )
                    self.record.points += 1
                    value = chart.score(())
                    yield Lead(chart, (), value) if value <= TIED else None
