"""The search for a witness as a whole: which instances and cases get the work, and the rigorous check of each lead."""

from __future__ import annotations

import contextlib
import itertools
import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from flint import ctx

from proofs_check.deadline import Deadline, OutOfTime
from proofs_check.expressions.building import tidy
from proofs_check.expressions.statements import size
from proofs_check.kernel.evaluation import MAX_BITS, Judgement, judge
from proofs_check.kernel.terms import Bind, Claim, Term, free_sequences, subterms
from proofs_check.numerics.effort import Meter, share
from proofs_check.numerics.simplicity import Rank, witness_rank
from proofs_check.refute.regions import cases
from proofs_check.refute.regions.instances import (
    PATTERNS,
    Instance,
    Pattern,
    TooLarge,
    instantiate,
    needs_writing_out,
    shape_variables,
)
from proofs_check.refute.regions.layouts import Problem
from proofs_check.refute.regions.lengths import long_shapes, short_shapes
from proofs_check.refute.regions.slack import FOUND, OUTSIDE, TIED, by_ratio
from proofs_check.refute.strategies import exact_points
from proofs_check.refute.strategies.searches import CaseSearch, Lead, Record
from proofs_check.refute.strategies.shrinking import complexity, shrink

#: The work spent on a counterexample, once the claim is known to be undefined somewhere.
_AFTER_A_GAP = 1_500_000


@dataclass(frozen=True)
class Finding:
    """A point at which the kernel's evaluation found the claim false, or without a value."""

    verdict: Literal["refuted", "undefined"]
    point: dict[Term, Term]
    judgement: Judgement

    def rank(self) -> tuple[object, ...]:
        return self.verdict != "refuted", *witness_rank(self.point.values())


class Refuter:
    """A search that can be run for a while and taken up again.

    `announce` hears of each better finding, and `shrinking` is the work that goes into making one simpler.
    """

    def __init__(
        self,
        claim: Claim,
        deadline: Deadline,
        announce: Callable[[Finding], object] = id,
        seed: int = 0,
        shrinking: int = 300_000,
    ) -> None:
        self.claim, self.announce, self.shrinking = claim, announce, shrinking
        self.meter, self.rng, self.record = Meter(deadline), random.Random(seed), Record()
        self.best: Finding | None = None
        self.exhausted = False
        self._searches = share(self._instances(), self.meter, head_start=3000)
        self._enough = math.inf
        self._seen: set[object] = set()
        self._pauses = {FOUND: (0.0, 0), TIED: (0.0, 0)}
        self._ranks: dict[Problem, Rank] = {}
        self._gaps: set[Problem] = set()
        self._problems: list[Problem] = []

    def run(self, seconds: float) -> Finding | None:
        """Search on for about this long. Once there is a finding, it goes on until that is as simple as it gets."""
        stop, precision = Deadline.after(seconds), ctx.prec
        try:
            while not self.exhausted and self.meter.work < self._enough and (self.best or stop.left() > 0):
                lead = next(self._searches, False)
                if lead is False:
                    self.exhausted = True
                elif isinstance(lead, Lead):
                    self._follow(lead)
        except OutOfTime:
            self.exhausted = True
        finally:
            ctx.prec = precision
        return self.best

    def _instances(self) -> Iterator[tuple[float, Iterator[Lead | None]]]:
        claim, terms = self.claim, (self.claim.conclusion, *self.claim.given)
        if not needs_writing_out(claim):
            yield 1, self._search(None, None)
            if not any(isinstance(part, Bind) for term in terms for part in subterms(term)):
                return
        names, sequences = shape_variables(claim), free_sequences(*terms)
        weight, long = 1 if needs_writing_out(claim) else 0.2, list(long_shapes(claim, names)) if sequences else []
        for turn, shape in enumerate(short_shapes(claim, names, self.meter)):
            yield weight / (1 + turn / 2), self._search(shape, None)
        for turn, shape in enumerate(long):
            yield 0.3, self._search(shape, PATTERNS["constant"])
            if 12 < max(shape.values(), default=0) <= 64:
                yield 0.5 / (1 + turn), self._search(shape, None)
        for (turn, shape), name in itertools.product(enumerate(long), list(PATTERNS)[1:]):
            yield 0.1 / (1 + turn / 4), self._search(shape, PATTERNS[name])

    def _search(self, shape: dict[str, Fraction] | None, pattern: Pattern | None) -> Iterator[Lead | None]:
        # Paying first makes a long instance wait its turn.
        longest = max([1, *map(int, (shape or {}).values())])
        self.meter.spend(40 * longest * size(self.claim.conclusion, *self.claim.given))
        yield None
        try:
            instance = instantiate(self.claim, shape, pattern)
        except TooLarge:
            self.meter.spend(100_000)
            return
        if len(instance.variables) > 70:
            return
        parts = instance.conclusion, instance.given, instance.consistency
        failing, undefined = cases.failures(*parts), cases.gaps(*parts, instance.integers)
        searches = [(1 / len(failing), self._search_case(instance, case, False)) for case in failing]
        searches += [(0.15 / len(undefined), self._search_case(instance, case, True)) for case in undefined]
        for lead in share(searches, self.meter, head_start=3000):
            if self.best and self.best.verdict == "refuted" and len(instance.places) > len(self.best.point):
                return
            yield lead

    def _search_case(self, instance: Instance, case: cases.Case, for_a_gap: bool) -> Iterator[Lead | None]:
        problem = Problem(instance, case, self.meter)
        if for_a_gap:
            self._gaps.add(problem)
        else:
            self._problems.append(problem)
        for lead in CaseSearch(problem, self.rng, Record() if for_a_gap else self.record).leads():
            if for_a_gap and self.best and len(instance.places) >= len(self.best.point):
                return
            yield lead

    def _follow(self, lead: Lead) -> None:
        problem = lead.chart.problem
        if lead.score > TIED:
            if lead.score < OUTSIDE - 1 and problem not in self._gaps:
                self.record.admissible = True
                if lead.chart.measure is by_ratio and max(map(abs, lead.coordinates), default=0) < 30:
                    self.record.see(lead)
            return
        pause, failures = self._pauses[lead.score]
        before, known = self.meter.work, self.best
        if before < pause:
            return
        if lead.score == FOUND:
            lead = Lead(lead.chart, exact_points.deflate(lead.chart, lead.coordinates, self.rng), FOUND)
        exact = exact_points.make_exact(lead.chart, lead.coordinates, lead.score)
        if exact is None or not self._pursue(lead, exact):
            # False leads cluster, for instance where a term underflows. They get a falling share of the work.
            self._pauses[lead.score] = self.meter.work + min(failures, 12) * (self.meter.work - before), failures + 1
        elif self.best and self.best.verdict == "undefined":
            self._enough = min(self._enough, self.meter.work + _AFTER_A_GAP)
        elif self.best and not (known and known.verdict == "refuted"):
            # Another case, a shorter sequence or another lead may have a simpler witness.
            rank = witness_rank(self.best.point.values())
            plain = len(self._problems) == 1 and not rank.irrational and rank.size < 2000**rank.values
            self._enough = self.meter.work + (0 if plain else self.shrinking / 2)

    def _pursue(self, lead: Lead, exact: exact_points.Exact) -> bool:
        """Confirm the point, or a simpler one, and say whether there is a finding as good."""
        problem, found = lead.chart.problem, [exact]
        if (rival := self._ranks.get(problem)) and complexity(exact, problem) >= rival:
            return True
        costly = lead.score == FOUND and any(isinstance(part, Bind) for part in problem.parts)
        if not (costly or self._confirm(problem, exact, lead.score)):  # A long sum is shortened before it is added up.
            return False
        if lead.score == FOUND and len(lead.coordinates) > 1 and complexity(exact, problem)[1:3] > (0, 30):
            settled = exact_points.settle(lead.chart, lead.coordinates, FOUND)
            found += filter(None, [settled and exact_points.make_exact(*settled, FOUND)])
        start = min(found, key=lambda point: complexity(point, problem))
        goal = FOUND if problem.target.relation in ("<", "!=") else TIED
        for simpler in shrink(problem, start, goal, self.rng, self.shrinking):
            found.append(simpler)
            if self.meter.deadline.left() < 0.05:
                break
        found.sort(key=lambda point: complexity(point, problem))
        # The balls may have been wrong about some of these, so bisect for one that the kernel accepts.
        position, last = 0, found.index(exact)
        while position < last and not self._confirm(problem, found[position], goal):
            position = (position + last + 1) // 2
        if costly and position == last and not self._confirm(problem, exact, goal):
            return False
        self._ranks[problem] = complexity(found[position], problem)
        self._shorten(problem.instance, found[position])
        return True

    def _shorten(self, instance: Instance, exact: exact_points.Exact) -> None:
        """Bisect for the shortest sequence of the same pattern that is still a witness."""
        if not (instance.pattern and instance.shape and len(instance.shape) == 1):
            return
        ((name, longest),) = instance.shape.items()
        low, high = 0, int(longest)
        while high - low > 1:
            middle = (low + high) // 2
            shorter = instantiate(self.claim, {name: Fraction(middle)}, instance.pattern)
            if set(shorter.variables) <= exact.keys() and self._judge(shorter, exact, 2048):
                high = middle
            else:
                low = middle

    def _confirm(self, problem: Problem, exact: exact_points.Exact, goal: float) -> bool:
        self.meter.spend(20 * problem.cost)
        return self._judge(problem.instance, exact, MAX_BITS if goal == FOUND else 2048)

    def _judge(self, instance: Instance, exact: exact_points.Exact, bits: int) -> bool:
        """Whether the point is a witness. It is kept if it is the best so far."""
        allowance = [3000 + self.meter.work / 20]

        def poll() -> None:
            self.meter.spend(40)
            allowance[0] -= 1
            if allowance[0] < 0:
                raise OverflowError("the check takes more steps than it is allowed")

        try:
            point = instance.point({name: tidy(value) for name, value in exact.items()})
            if (key := tuple(point.items())) in self._seen:
                return False
            judgement = judge(self.claim, point, bits, poll)
        except ArithmeticError:
            return False
        if judgement.outcome not in ("fails", "undefined"):
            self._seen.add(key)
            return False
        finding = Finding("refuted" if judgement.outcome == "fails" else "undefined", point, judgement)
        if self.best is None or finding.rank() < self.best.rank():
            self.best = finding
            self.announce(finding)
        return True

    def has_seen_admissible(self) -> bool:
        return self.record.admissible

    def tried(self) -> tuple[str, ...]:
        record = self.record
        if not record.points:
            return ()
        digits = min(round(record.reach / math.log(10), -1), 300)
        sizes = f" of sizes from 10^-{digits:.0f} to 10^{digits:.0f}" if digits else ""
        descents = [f"{record.descents:,} minimisations of the slack"] if record.descents else []
        return (f"{record.points:,} points{sizes}", *descents, *record.methods)

    def tightest(self) -> dict[Term, Term] | None:
        """An admissible point, of moderate size, near the least slack that was seen."""
        lead, precision = self.record.tightest, ctx.prec
        with contextlib.suppress(OutOfTime, ArithmeticError), contextlib.ExitStack() as stack:
            stack.callback(setattr, ctx, "prec", precision)
            if lead and (exact := exact_points.make_exact(lead.chart, lead.coordinates, lead.score + 0.3)):
                point = lead.chart.problem.instance.point({name: tidy(value) for name, value in exact.items()})
                if judge(self.claim, point, 2048, lambda: self.meter.spend(0)).outcome == "holds":
                    return point
        return None


def find_counterexample(claim: Claim, seconds: float) -> Finding | None:
    """The simplest witness found in the time, in this process. A counterexample wins over an undefined point."""
    return Refuter(claim, Deadline.after(seconds)).run(seconds)
