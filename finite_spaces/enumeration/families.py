"""Connected graphs, trees and integer metrics: each space once up to isometry, in blocks that are made apart."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Protocol

import numpy as np

from finite_spaces.enumeration.orderly import Matrices, children
from finite_spaces.enumeration.stacks import Block, Stack, graph_metrics

#: Connected graphs on 1, 2, ... points (OEIS A001349). They only size the work: a search counts what it meets.
_CONNECTED_GRAPHS = (1, 1, 2, 6, 21, 112, 853, 11117, 261080, 11716571, 1006700565)
_ANCESTORS_AT_ONCE = 2000


class Family(Protocol):
    @property
    def name(self) -> str:
        """A plural, such as "connected graphs"."""

    def estimate(self, size: int) -> int:
        """About how many spaces have this many points."""

    def blocks(self, size: int, spaces: int) -> Iterator[Block]:
        """All the spaces with this many points, about `spaces` to a block, and always in the same order."""


@dataclass(frozen=True)
class Graphs:
    name = "connected graphs"

    def estimate(self, size: int) -> int:
        known = size <= len(_CONNECTED_GRAPHS)
        return _CONNECTED_GRAPHS[size - 1] if known else (1 << math.comb(size, 2)) // math.factorial(size)

    def blocks(self, size: int, spaces: int) -> Iterator[Block]:
        return _broods(self, size, spaces)


@dataclass(frozen=True)
class IntegerMetrics:
    """Metrics with distances from 1 to `limit`. The blocks come in order of diameter."""

    limit: int

    @property
    def name(self) -> str:
        return f"metrics with distances 1..{self.limit}"

    def estimate(self, size: int) -> int:
        return _estimate_metrics(self.limit, size)

    def blocks(self, size: int, spaces: int) -> Iterator[Block]:
        return _broods(self, size, spaces)


@dataclass(frozen=True)
class Trees:
    name = "trees"

    def estimate(self, size: int) -> int:
        """By Otter's asymptotic formula."""
        return _exponential(math.log(0.535) + size * math.log(2.95577) - 2.5 * math.log(size))

    def blocks(self, size: int, spaces: int) -> Iterator[Block]:
        import networkx as nx

        trees = iter(nx.nonisomorphic_trees(size) if size > 1 else [nx.empty_graph(1)])
        while some := list(islice(trees, spaces)):
            adjacency = np.zeros((len(some), size, size), bool)
            for matrix, tree in zip(adjacency, some, strict=True):
                for u, v in tree.edges:
                    matrix[u, v] = matrix[v, u] = True
            yield Stack(graph_metrics(adjacency))


@dataclass(frozen=True, eq=False)
class Brood:
    """The spaces that add one point to some canonical parents."""

    family: Graphs | IntegerMetrics
    parents: Matrices

    def canonical(self) -> Matrices:
        if isinstance(self.family, Graphs):
            return children(self.parents, range(2), metric=False)
        return children(self.parents, range(1, self.family.limit + 1), metric=True)

    def contents(self) -> object:
        return self.parents.tolist()

    def stack(self) -> Stack:
        return Stack(graph_metrics(self.canonical()) if isinstance(self.family, Graphs) else self.canonical())


def _broods(family: Graphs | IntegerMetrics, size: int, spaces: int) -> Iterator[Block]:
    if size == 1:
        yield Stack(np.zeros((1, 1, 1), np.int32))
    else:
        yield from (Brood(family, parents) for parents in _parents(family, size, spaces))


def _parents(family: Graphs | IntegerMetrics, size: int, spaces: int) -> Iterator[Matrices]:
    """The canonical matrices on one point fewer, in slices that each have about `spaces` children."""
    if size == 2:
        yield np.zeros((1, 1, 1), np.int32)
        return
    step = max(1, spaces * family.estimate(size - 1) // family.estimate(size))
    for ancestors in _parents(family, size - 1, _ANCESTORS_AT_ONCE):
        parents = Brood(family, ancestors).canonical()
        for start in range(0, len(parents), step):
            yield parents[start : start + step]


@cache
def _estimate_metrics(limit: int, size: int) -> int:
    """Knuth's estimate: fill in random metrics, and average the product of the numbers of choices on the way.

    Dividing by the renamings falls short for small spaces, where many have symmetries.
    """
    rng, trials = np.random.default_rng(0), 400
    matrices, logs = np.zeros((trials, size, size), np.int64), np.zeros(trials)
    for new in range(size):
        for old in range(new):
            one, other = matrices[:, new, :old], matrices[:, old, :old]
            low, high = np.abs(one - other).max(axis=1, initial=1), (one + other).min(axis=1, initial=limit)
            matrices[:, new, old] = matrices[:, old, new] = rng.integers(low, high + 1)
            logs += np.log(high - low + 1)
    mean = float(logs.max() + np.log(np.exp(logs - logs.max()).mean()))
    return max(limit, _exponential(mean - math.lgamma(size + 1))) if size > 1 else 1


def _exponential(log: float) -> int:
    """About e^log and at least 1, beyond the range of floats too."""
    doublings = max(0, int(log / math.log(2)) - 50)
    return math.ceil(math.exp(log - doublings * math.log(2))) << doublings
