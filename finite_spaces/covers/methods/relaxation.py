"""The linear relaxation of a covering problem, solved in floating point. It only suggests weights and centres."""

from collections.abc import Iterator
from time import monotonic
from typing import Any, NamedTuple

import numpy as np

from finite_spaces.storage import Array

CAPACITY = 2**20
"""The integer that stands for a weight of 1."""

_OPTIONS = {"output_flag": False, "presolve": "off", "simplex_scale_strategy": 0, "threads": 1}
_FIRST_ENTRIES = 12_000
_MAX_ENTRIES = 1_500_000


class Suggestion(NamedTuple):
    usage: Array
    """How much of each column the fractional cover takes."""
    weights: Array
    """An integer weight for each row, such that a column holds about CAPACITY at most."""
    cost: float


class Relaxation:
    """The linear program of one incidence matrix, solved again from its last basis as columns are fixed.

    A large one starts from the rows that are hardest to cover, and takes in others only when they are left bare.
    """

    def __init__(self, incidence: Array) -> None:
        import highspy

        width = incidence.shape[1]
        self._incidence = incidence
        self._highs: Any = highspy.Highs()
        self._unfinished = highspy.HighsModelStatus.kIterationLimit
        self._error = highspy.HighsStatus.kError
        self._alone = True
        self._optimal = highspy.HighsModelStatus.kOptimal
        for option, value in _OPTIONS.items():
            self._highs.setOptionValue(option, value)
        self._highs.addCols(width, np.ones(width), np.zeros(width), np.ones(width), 0, [], [], [])
        self._every = np.arange(width, dtype=np.int32)
        self._sizes = np.count_nonzero(incidence, axis=1)
        self._rows, self._entries = np.zeros(0, dtype=np.intp), 0
        self._add(np.argsort(self._sizes, kind="stable"), max(_FIRST_ENTRIES, 25 * len(incidence)))

    def _add(self, rows: Array, entries: int) -> None:
        """Take in the first of these rows, up to about so many entries."""
        rows = np.sort(rows[: np.searchsorted(self._sizes[rows].cumsum(), entries) + 1])
        _, columns = self._incidence[rows].nonzero()
        starts, ones = self._sizes[rows].cumsum() - self._sizes[rows], np.ones(len(rows))
        self._highs.addRows(len(rows), ones, ones * np.inf, len(columns), starts, columns, np.ones(len(columns)))
        self._rows = np.concatenate([self._rows, rows])
        self._entries += len(columns)

    def solve(self, taken: Array, allowed: Array, cutoff: float, deadline: float) -> Iterator[Suggestion]:
        """Better and better suggestions, with the taken columns at 1 and those that are not allowed at 0.

        They end with the optimum, or once the bound is past `cutoff`.
        """
        highs = self._highs
        highs.changeColsBounds(len(self._every), self._every, taken.astype(float), (taken | allowed).astype(float))
        highs.setOptionValue("objective_bound", cutoff)
        patience = 2000
        while True:
            highs.setOptionValue("time_limit", highs.getRunTime() + max(deadline - monotonic(), 0))
            highs.setOptionValue("simplex_iteration_limit", patience)
            self._run()
            solution, status = highs.getSolution(), highs.getModelStatus()
            usage, weights = np.zeros(len(self._every)), np.zeros(len(self._incidence), dtype=np.int64)
            if solution.dual_valid and solution.value_valid:
                usage[:] = solution.col_value
                weights[self._rows] = np.fmin(np.fmax(solution.row_dual, 0), 1000) * CAPACITY
            iterations = max(highs.getInfoValue("simplex_iteration_count")[1], 0)
            pivot = 8 + (len(self._rows) + len(self._every)) / 40 + self._entries / 1500
            yield Suggestion(usage, weights, 200 + self._entries / 100 + iterations * pivot)
            if status == self._unfinished:
                patience *= 2
            elif status != self._optimal or not self._add_bare_rows(usage):
                return

    def _run(self) -> None:
        """HiGHS fixes its number of threads at its first run. Ours must not bind the caller's own models."""
        if self._alone:
            try:
                self._alone = self._highs.run() != self._error
            finally:
                if self._alone:
                    self._highs.resetGlobalScheduler(True)
        if not self._alone:  # the caller has already started HiGHS with another number of threads
            self._highs.setOptionValue("threads", 0)
            self._highs.run()

    def _add_bare_rows(self, usage: Array) -> bool:
        if len(self._rows) == len(self._incidence) or self._entries > _MAX_ENTRIES:
            return False
        used = (usage > 0).nonzero()[0]
        coverage = np.einsum("ij,j->i", self._incidence.take(used, axis=1), usage[used])
        coverage[self._rows] = 1
        bare = np.argsort(coverage, kind="stable")[: np.count_nonzero(coverage < 0.999)]
        if len(bare):
            self._add(bare, self._entries // 2)
        return len(bare) > 0
