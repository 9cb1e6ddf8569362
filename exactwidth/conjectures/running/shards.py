"""The pieces that a search is cut into. Each is a function of its own fields and the claim, so it can run anywhere."""

import hashlib
import threading
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from exactwidth.conjectures.backends.columns import Array
from exactwidth.conjectures.backends.predicates import Predicate
from exactwidth.conjectures.backends.real_metrics import Pattern, ask
from exactwidth.conjectures.backends.smt import Solver
from exactwidth.conjectures.backends.sweeps import sweep
from exactwidth.conjectures.backends.variables import Decider
from exactwidth.conjectures.language.cases import Case, Tally
from exactwidth.conjectures.language.conjecture import Conjecture
from exactwidth.conjectures.language.costs import labelling_count
from finite_spaces.api.enumeration import Block, Stack, labellings, sampling
from proofs_check.deadline import Deadline, OutOfTime

_ROUND = 25
_LABELLINGS_A_ROUND = 256


@dataclass(frozen=True)
class Task:
    """What all the shards of one run share."""

    subject: Conjecture | Predicate
    #: Seconds that each process may spend on deciding variables exactly, before it only samples them.
    patience: float
    run: str


class Bench:
    """What one thread keeps from one shard of a run to the next."""

    def __init__(self, task: Task) -> None:
        subject = task.subject
        self.run, self.judge = task.run, Decider(subject, task.patience) if isinstance(subject, Conjecture) else subject

    @cached_property
    def solver(self) -> Solver:
        return Solver()

    def labellings(self, size: int, class_count: int) -> Array:
        if isinstance(self.judge, Predicate) or not (conjecture := self.judge.conjecture).has_classifier:
            return np.ones((1, size), np.int8)
        onto = conjecture.empty_classes == "forbid"
        return labellings(size, class_count, onto=onto, up_to_renaming=conjecture.symmetric)

    def sweep(self, stack: Stack, class_count: int, labels: Array, deadline: Deadline) -> Tally:
        if isinstance(self.judge, Predicate):
            return self.judge.sweep(stack, deadline)
        return sweep(self.judge, stack, class_count, labels, deadline)


@dataclass(frozen=True)
class Sweep:
    """A block of spaces with the labellings at `rows`. As a scout for the solver, it counts nothing."""

    size: int
    class_count: int
    block: Block
    rows: range
    scout: bool = False

    def run(self, bench: Bench, deadline: Deadline) -> Tally:
        stack = self.block.stack()
        labels = bench.labellings(self.size, self.class_count)[self.rows.start : self.rows.stop]
        tally = bench.sweep(stack, self.class_count, labels, deadline)
        return tally.findings() if self.scout else replace(tally, spaces=0 if self.rows.start else len(stack))


@dataclass(frozen=True)
class Queries:
    """All real metrics with some patterns of labels and named points."""

    size: int
    class_count: int
    patterns: tuple[Pattern, ...]
    conjecture: Conjecture = field(repr=False)

    def run(self, bench: Bench, deadline: Deadline) -> Tally:
        total = Tally(spaces=len(self.patterns))
        for pattern in self.patterns:
            try:
                total += ask(self.conjecture, self.size, self.class_count, pattern, bench.solver, deadline)
            except OutOfTime:
                if total.refutation is None:
                    raise
        return total


@dataclass(frozen=True)
class Walk:
    """A seeded random search that keeps stepping from the tightest space so far to its neighbours."""

    size: int
    class_count: int
    family: sampling.Generated
    seed: tuple[int, ...]
    tries: int
    #: Every smaller space is known to be no counterexample.
    smallest: int

    def run(self, bench: Bench, deadline: Deadline) -> Tally:
        rng, total, tried = np.random.default_rng(self.seed), Tally(), 0
        while tried < self.tries and total.refutation is None:
            count, best = min(_ROUND, self.tries - tried), None if total.tightest is None else total.tightest.case
            spaces = sampling.random_spaces(self.family, self.size, count, rng)
            if best is not None:
                near = sampling.neighbours(self.family, _matrix(best), count - count // 5, rng)
                spaces = np.concatenate([near, spaces[len(near) :]])
            labels = self._labellings(bench, self.size, None if best is None else best.labels, rng)
            # The newer of two equally tight spaces wins, so the walk can cross a plateau.
            total = bench.sweep(Stack(spaces), self.class_count, labels, deadline).findings() + total
            tried += count
        if total.refutation is not None:
            total = self._shrunk(total, bench, rng, deadline)
        return replace(total, tried=tried)

    def _shrunk(self, total: Tally, bench: Bench, rng: np.random.Generator, deadline: Deadline) -> Tally:
        """Drop points and shorten distances for as long as the claim stays false."""
        while (found := total.refutation) is not None:
            matrix, labels = _matrix(found.case), found.case.labels
            points = range(len(matrix)) if len(matrix) > self.smallest else ()
            steps = [
                (sampling.without_point(self.family, matrix, x), labels and labels[:x] + labels[x + 1 :])
                for x in points
            ]
            for spaces, kept in [*steps, (sampling.with_shorter_distances(self.family, matrix), labels)]:
                rows = self._labellings(bench, spaces.shape[1], kept, rng)
                try:
                    total += Tally(refutation=bench.sweep(Stack(spaces), self.class_count, rows, deadline).refutation)
                except OutOfTime:
                    return total
                if total.refutation is not found:
                    break
            else:
                break
        return total

    def _labellings(self, bench: Bench, size: int, best: tuple[int, ...] | None, rng: np.random.Generator) -> Array:
        """All of them if they are few. Otherwise the best so far, some that differ from it at a point, and others."""
        judge, count = bench.judge, _LABELLINGS_A_ROUND
        if isinstance(judge, Predicate) or labelling_count(judge.conjecture, size, self.class_count) <= count:
            return bench.labellings(size, self.class_count)
        odds = rng.dirichlet(np.ones(self.class_count), count).cumsum(axis=1)[:, None, :-1]
        rows = (1 + (rng.random((count, size, 1)) > odds).sum(axis=2)).astype(np.int8)
        if onto := judge.conjecture.empty_classes == "forbid":
            rows[:, : self.class_count] = np.arange(1, self.class_count + 1)
            rows = rng.permuted(rows, axis=1)
        if best is not None:
            half = np.arange(1, count // 2)
            rows[: count // 2] = best
            rows[half, rng.integers(size, size=len(half))] = rng.integers(1, self.class_count + 1, size=len(half))
        kept: Array = rows[[not onto or len(set(row)) == self.class_count for row in rows.tolist()]]
        return kept


Shard = Sweep | Queries | Walk


def stage(shard: Shard) -> str:
    """Shards of one stage compete for the simplest witness."""
    return f"{type(shard).__name__} {shard.size} {shard.class_count} {isinstance(shard, Sweep) and shard.scout}"


def fingerprint(shard: Shard, previous: str) -> str:
    """A digest of this shard and of all those before it."""
    contents = (shard.rows.start, shard.rows.stop, shard.block.contents()) if isinstance(shard, Sweep) else shard
    return hashlib.sha256(f"{previous} {stage(shard)} {contents!r}".encode()).hexdigest()[:16]


def _matrix(case: Case) -> Array:
    return np.array([[int(distance) for distance in row] for row in case.distances])


_benches = threading.local()


def run_remotely(task: Task, shard: Shard, seconds: float) -> Tally:
    """Run a shard in a worker, which keeps its bench while the shards come from the same run."""
    if getattr(_benches, "bench", None) is None or _benches.bench.run != task.run:
        _benches.bench = Bench(task)
    return shard.run(_benches.bench, Deadline.after(seconds))
