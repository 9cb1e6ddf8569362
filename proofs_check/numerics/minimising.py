"""Minimising a function by comparing its values, which copes with kinks, steps and walls."""

from __future__ import annotations

from collections.abc import Callable, Sequence

Score = Callable[[Sequence[float]], float]

_FLAT = 1e-5


class _Done(Exception):
    pass


class _Descent:
    def __init__(self, score: Score, limit: float, goal: float, tired: Callable[[], bool]) -> None:
        self.score, self.limit, self.goal, self.tired = score, limit, goal, tired
        self.best: tuple[float, list[float]] = float("inf"), []

    def visit(self, point: Sequence[float]) -> tuple[float, list[float]]:
        limit = self.limit
        inside = [limit if x > limit else -limit if x < -limit else x for x in point]
        visited = self.score(inside), inside
        if visited[0] < self.best[0]:
            self.best = visited
        if visited[0] <= self.goal or self.tired():
            raise _Done
        return visited

    def along(self, axis: int, step: float, refinements: int) -> None:
        """Bracket a minimum along one axis with growing steps, then close in by golden sections."""
        middle, start = self.best

        def at(x: float) -> float:
            return self.visit([*start[:axis], x, *start[axis + 1 :]])[0]

        b = start[axis]
        a, c = b - step, b + step
        left, right = at(a), at(c)
        if left < right:
            a, c, left, right = c, a, right, left
        while right < middle:
            if abs(c) >= self.limit:
                return
            a, b, c, left, middle = b, c, max(-self.limit, min(self.limit, c + 2.5 * (c - b))), middle, right
            right = at(c)
        for _ in range(refinements):
            if max(left, right) - middle < _FLAT or abs(c - a) < 4e-16 * (abs(b) + 1e-3):
                return
            if abs(c - b) < abs(b - a):
                a, c, left, right = c, a, right, left
            if (score := at(x := b + 0.382 * (c - b))) < middle:
                a, b, left, middle = b, x, middle, score
            else:
                c, right = x, score

    def simplex(self, step: float) -> None:
        """The method of Nelder and Mead, with its constants adapted to the dimension."""
        start = self.best[1]
        n = len(start)
        corners = [self.best]
        for i, x in enumerate(start):
            corners.append(self.visit([*start[:i], x - step if x > 0 else x + step, *start[i + 1 :]]))
        checked = self.best[0]
        for turn in range(1, 1_000_000):
            corners.sort()
            (least, best), (most, worst) = corners[0], corners[-1]
            if most - least < _FLAT or max(abs(x - y) for x, y in zip(best, worst, strict=True)) < 1e-15:
                return
            if turn % (20 * n) == 0:
                if checked - least < 0.002:
                    return
                checked = least
            centre = [sum(column) / n for column in zip(*(point for _, point in corners[:-1]), strict=True)]
            new = self.visit(_blend(centre, worst, -1))
            if new[0] < least:
                new = min(new, self.visit(_blend(centre, worst, -1 - 2 / n)))
            elif new[0] >= corners[-2][0]:
                reflected = new[0]
                new = self.visit(_blend(centre, worst, (0.75 - 0.5 / n) * (-1 if reflected < most else 1)))
                if new[0] >= min(reflected, most):
                    corners[1:] = [self.visit(_blend(best, point, 0.5)) for _, point in corners[1:]]
                    continue
            corners[-1] = new


def _blend(start: Sequence[float], end: Sequence[float], part: float) -> list[float]:
    return [x + part * (y - x) for x, y in zip(start, end, strict=True)]


def descend(
    score: Score, start: Sequence[float], step: float, limit: float, goal: float, tired: Callable[[], bool]
) -> tuple[float, list[float]]:
    """The least score found from `start` within [-limit, limit], and where. It stops at `goal`, or once `tired`."""
    descent = _Descent(score, limit, goal, tired)
    try:
        descent.visit(start)
        while True:
            before = descent.best[0]
            if len(start) > 1:
                descent.simplex(step)
            for axis in range(len(start)):
                descent.along(axis, step, 90 if len(start) == 1 else 12)
            if len(start) < 2 or before - descent.best[0] < 0.05:
                break
            step = max(step / 3, 0.02)
    except _Done:
        pass
    return descent.best
