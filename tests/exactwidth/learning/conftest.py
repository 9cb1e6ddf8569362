"""The reference values, and small random spaces with the paper's definitions written out in plain loops."""

import json
from fractions import Fraction
from itertools import combinations
from math import inf
from pathlib import Path

import pytest

from finite_spaces import FiniteSpace


@pytest.fixture(scope="session")
def reference():
    return json.loads((Path(__file__).parents[2] / "cases" / "reference.json").read_text(encoding="utf-8"))


class PlainSpace:
    def __init__(self, random, size):
        self.points = range(size)
        self.d = d = [[Fraction(0)] * size for _ in self.points]
        for x, y in combinations(self.points, 2):
            d[x][y] = d[y][x] = Fraction(random.choice([1, 1, 2, 3, 5, 9, 14, 30]), 2)
        for z in self.points:
            for x in self.points:
                for y in self.points:
                    d[x][y] = min(d[x][y], d[x][z] + d[z][y])
        self.diameter = max(map(max, d))
        self.space = FiniteSpace.from_matrix(d)

    def f(self, labels, classes, k, x, empty=inf):
        def distance(label):
            return min((self.d[x][y] for y in self.points if labels[y] == label), default=empty)

        return min(distance(label) for label in classes if label != k) - distance(k)

    def cover(self, radius):
        return next(
            size
            for size in range(1, len(self.d) + 1)
            for centres in combinations(self.points, size)
            if all(any(self.d[x][c] <= radius for c in centres) for x in self.points)
        )


@pytest.fixture
def plain_space():
    return PlainSpace
