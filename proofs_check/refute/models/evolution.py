"""Simple rationals that satisfy a circuit's statements, found by evolving a population of points."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction

import numpy as np

from proofs_check.deadline import Deadline
from proofs_check.kernel.terms import Compare, Num, Op, Term
from proofs_check.numerics.simplicity import rank
from proofs_check.refute.models.circuits import Circuit, NoModel
from proofs_check.refute.models.equations import conjuncts, solved
from proofs_check.refute.models.floats import ROUNDING, SAMPLING, Array, Floats

_SIZES = "1 2 1/2 3 1/3 4 1/4 2/3 3/2 3/4 5 1/5 3/5 4/5 5/4 7/4 5/2 8 1/8 7/8 10 1/10 9/10 20 1/20"
_SIZES += " 100 1/100 99/100 1000 1/1000"
_POOL = (Fraction(0), *(sign * Fraction(size) for size in _SIZES.split() for sign in (1, -1)))
_POPULATION, _SAMPLED_POPULATION, _SURVIVORS = 384, 64, 12
_FAILURE, _NO_VALUE = 0.1, 1.5  # the least cost of a false statement, and the cost of an undefined one
_FEW = 4  # values that a parameter may have, for it to be a poor one to solve for
_SIMPLIFYING_ROUNDS = 60
_MODERATE = 4  # Floats are exact enough for values up to this, and down to its inverse.


class Evolution:
    """A point gives each free parameter a position in its list of values, which has the simplest first."""

    def __init__(self, c: Circuit, statements: Sequence[Term], integers: Collection[str], seed: int) -> None:
        self.c, self.rng, self.integers = c, np.random.default_rng(seed), integers
        statements = conjuncts(statements)
        self.sampled = any(map(c.has_binder, statements))
        self.tolerance = SAMPLING if self.sampled else ROUNDING
        pool = _pool(statements)
        names = sorted(set().union(*map(c.names, statements)), key=lambda name: int(name[1:]))
        avoid = {name for name in names if name in integers or len(self._values(name, statements, pool)) <= _FEW}
        self.solved = solved(c, statements, avoid)
        whole = [c.compare(x, "==", c.op("floor", x)) for name, x in self.solved.items() if name in integers]
        self.statements = conjuncts([*c.substitute(statements, self.solved), *whole])
        self.names = [name for name in names if name not in self.solved]
        self.values = [self._values(name, self.statements, pool) for name in self.names]
        self.floats = [np.array(values, float) for values in self.values]
        self.counts = np.array([len(values) for values in self.values], int)[:, None]

    def _values(self, name: str, statements: list[Term], pool: list[Fraction]) -> list[Fraction]:
        """Those that meet the statements about this parameter alone."""
        values = [x for x in pool if x.denominator == 1 or name not in self.integers]
        own = [statement for statement in statements if self.c.names(statement) == {name}]
        if not own:
            return values
        good = self._cost(own, {name: np.array(values, float)}) == 0
        return [x for x, kept in zip(values, good, strict=True) if kept]

    def _cost(self, statements: list[Term], point: dict[str, Array]) -> Array:
        floats, cost = Floats(self.c, point, self.tolerance), np.zeros(1)
        with np.errstate(all="ignore"):
            for statement in statements:
                margin = floats(statement)
                cost = cost + np.where(margin > 0, 0, np.fmin(_FAILURE - margin, _NO_VALUE))
        return cost

    def costs(self, points: Array) -> Array:
        point = {name: values[row] for name, values, row in zip(self.names, self.floats, points, strict=True)}
        return np.broadcast_to(self._cost(self.statements, point), points.shape[1:])

    def _draw(self, size: int) -> Array:
        """Each point has a taste of its own, from the very simplest values to any."""
        reach = np.minimum(self.counts, self.rng.choice((3, 5, 7, 11, 21, 1000), size))
        return (self.rng.random((len(self.names), size)) * reach).astype(int)

    def solutions(self, generations: int, deadline: Deadline) -> Iterator[dict[str, Fraction]]:
        """At most one point from each generation. The floats say that it satisfies every statement."""
        if not self.counts.all() or any(statement is self.c.false for statement in self.statements):
            return
        size = _SAMPLED_POPULATION if self.sampled else _POPULATION
        points = self._draw(size)
        for _ in range(generations if self.names else 1):
            deadline.check()
            costs = self.costs(points)
            if (costs == 0).any():
                good = points[:, costs == 0]
                best = self._simplest(good[:, good.sum(axis=0).argmin()], deadline)
                yield {name: values[i] for name, values, i in zip(self.names, self.values, best, strict=True)}
                points = self._draw(size)
            elif self.names:
                # A little noise lets the population drift across a plateau.
                survivors = points[:, np.argsort(costs + 1e-6 * self.rng.random(size))[:_SURVIVORS]]
                points = self._offspring(survivors, size)

    def population(self, generations: int, deadline: Deadline) -> dict[str, Array]:
        """Many distinct points of moderate size that seem to satisfy every statement, as each parameter's values."""
        if not self.counts.all() or any(statement is self.c.false for statement in self.statements):
            raise NoModel
        size = _SAMPLED_POPULATION if self.sampled else _POPULATION
        points, good = self._draw(size), dict[tuple[int, ...], None]()
        for _ in range(generations if self.names else 0):
            deadline.check()
            costs = self.costs(points)
            good.update(dict.fromkeys(map(tuple, points[:, costs == 0].T.tolist())))
            if len(good) >= _SAMPLED_POPULATION:
                break
            points = self._offspring(points[:, np.argsort(costs + 1e-6 * self.rng.random(size))[:_SURVIVORS]], size)
        positions = np.array(list(good), int).reshape(len(good), len(self.names)).T
        rows = [values[row] for values, row in zip(self.floats, positions, strict=True)]
        moderate = np.all(
            [(row == 0) | ((abs(row) >= 1 / _MODERATE) & (abs(row) <= _MODERATE)) for row in rows], axis=0
        )
        moderate = moderate if np.sum(moderate) >= _SURVIVORS else slice(None)
        return {name: row[moderate] for name, row in zip(self.names, rows, strict=True)}

    def _offspring(self, survivors: Array, size: int) -> Array:
        count, rng = len(self.names), self.rng
        mothers, fathers = (survivors[:, rng.integers(_SURVIVORS, size=size)] for _ in range(2))
        children = np.where(rng.random((count, size)) < rng.choice((0, 0, 0.5), size), fathers, mothers)
        changed = rng.random((count, size)) < rng.choice((1, 1, 2, 4), size) / count
        children = np.where(changed, self._draw(size), children)
        children[:, :_SURVIVORS] = survivors
        return children

    def _simplest(self, point: Array, deadline: Deadline) -> Array:
        """Make one value simpler at a time, or several at once where each alone can be."""
        for _ in range(_SIMPLIFYING_ROUNDS):
            moves = [(row, value) for row, position in enumerate(point) for value in range(min(position, 9))]
            if not moves or deadline.left() < 0:
                break
            rows, values = np.array(moves).T
            trials = np.repeat(point[:, None], len(moves), axis=1)
            trials[rows, np.arange(len(moves))] = values
            good = np.flatnonzero(self.costs(trials) == 0)
            if not good.size:
                break
            firsts = good[np.diff(rows[good], prepend=-1) > 0]  # The moves are in order of their rows.
            together = np.repeat(point[:, None], len(firsts), axis=1)
            for step, move in enumerate(firsts):
                together[rows[move], step:] = values[move]
            point = together[:, np.flatnonzero(self.costs(together) == 0).max(initial=0)]
        return point


def _pool(statements: list[Term]) -> list[Fraction]:
    """The usual values, the constants that something is compared with, and values between and beside those."""
    links = [part for s in statements for part in (s.args if isinstance(s, Op) and s.name == "or" else (s,))]
    sides = [side for link in links if isinstance(link, Compare) for side in link.sides]
    marks = sorted({side.value for side in sides if isinstance(side, Num) and abs(side.value) < 10**12})
    extra = {
        *marks,
        *((a + b) / 2 for a, b in itertools.pairwise(marks)),
        *(x + 1 for x in marks),
        *(x - 1 for x in marks),
    }
    return [*_POOL, *sorted(extra.difference(_POOL), key=rank)]
