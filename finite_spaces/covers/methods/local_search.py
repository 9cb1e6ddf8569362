"""Smaller covers by local search, in which a point grows heavier for as long as it stays uncovered."""

from random import Random

import numpy as np

from finite_spaces.covers.problems import Problem
from finite_spaces.covers.scheduling import Work

_STRETCH = 20


def search_locally(problem: Problem) -> Work:
    """Hold one centre fewer than the best cover has, and swap centres until those cover everything."""
    incidence = problem.incidence
    height, width = incidence.shape
    covered_by = np.ascontiguousarray(incidence.T)
    random = Random(0)
    weights = np.ones(height)
    counts = np.zeros(height, dtype=np.intp)
    owners = np.zeros(height, dtype=np.intp)  # the sum of the held columns at a row: its owner, if it has one
    # What is added to a held column's loss, so that the longest held goes first. It is infinite for the others.
    recency = np.full(width, np.inf)
    dropped = np.zeros(width)
    held, clock, last = 0, 0.0, -1

    def hold(column: int, sign: int) -> None:
        nonlocal held
        rows = covered_by[column].nonzero()[0]
        counts[rows] += sign
        owners[rows] += sign * column
        recency[column] = clock if sign > 0 else np.inf
        held += sign

    def release() -> int:
        alone = (counts == 1).nonzero()[0]
        losses = np.bincount(owners[alone], weights[alone], width) + recency
        if last >= 0 and held > 1:
            losses[last] = np.inf
        hold(column := int(losses.argmin()), -1)
        dropped[column] = clock
        return column

    for column in np.searchsorted(problem.columns, problem.cover).tolist():
        hold(column, 1)
    while len(problem.cover) > 1:
        for _ in range(_STRETCH):
            clock += 1e-9
            while held >= len(problem.cover):
                release()
            if counts.all():
                problem.offer(problem.columns[np.isfinite(recency)].tolist())
                break
            released = release()
            bare = (counts == 0).nonzero()[0]
            choices = incidence[bare[random.randrange(len(bare))]].nonzero()[0]
            gains = weights[bare] @ incidence[bare].take(choices, axis=1) - dropped[choices]
            gains[choices == released] = -1
            hold(last := int(choices[gains.argmax()]), 1)
            weights[counts == 0] += 1
        yield _STRETCH * (25 + (height + width) / 60)
