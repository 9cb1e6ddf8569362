"""Core-guided MaxSAT: the fewest wishes that must be broken, by the OLL algorithm on an incremental SAT solver.

It often beats branch and bound on sparse graphs, but leaves no certificate: its bounds are `evidence: solver`.
PySAT's RC2 is the same algorithm, but cannot be paused so that other methods take their turns.
"""

from collections.abc import Callable, Generator, Iterable
from typing import Any

from finite_spaces.covers.bitsets import members
from finite_spaces.covers.problems import Problem
from finite_spaces.covers.turns import Work

MAX_LITERALS = 1_000_000
_CONFLICTS = 500


def search_cores(problem: Problem) -> Work:
    """Wish of each centre that it be left out."""
    if problem.incidence.sum() > MAX_LITERALS:
        return

    def bounded(broken: int) -> None:
        problem.lower = max(problem.lower, broken)

    centres = members(problem.centres)
    clauses = ((row.nonzero()[0] + 1).tolist() for row in problem.incidence)
    model = yield from fewest_broken(clauses, [-i for i in range(1, len(centres) + 1)], len(centres), bounded)
    problem.offer([centre for i, centre in enumerate(centres, 1) if i in model])


def fewest_broken(
    clauses: Iterable[list[int]], wishes: list[int], top: int, bounded: Callable[[int], None]
) -> Generator[float, None, set[int]]:
    """A model of the clauses, over the variables 1..top, that makes the fewest of the literals `wishes` false.

    `bounded` is told each time that it is proved that more must be false.
    """
    from pysat.solvers import Solver

    with Solver(name="glucose3", bootstrap_with=clauses) as solver:
        counters = _Counters(solver, top)
        cores: list[list[int]] = []
        broken, spent = 0, 0.0
        while True:
            solver.conf_budget(_CONFLICTS)
            possible = solver.solve_limited(wishes)
            if possible and not cores:
                return set(solver.get_model())
            if possible:  # every core that shares no wish with another has been found
                wishes += [wish for core in cores for wish in counters.paid(core)]
                cores = []
            elif possible is not None:
                cores.append(solver.get_core())
                bounded(broken := broken + 1)
                gone = set(cores[-1])
                wishes = [wish for wish in wishes if wish not in gone]
            counts = solver.accum_stats()
            before, spent = spent, counts["propagations"] / 8 + counts["conflicts"] * 14
            yield 10 + len(wishes) / 10 + spent - before


class _Counters:
    """The wishes of the form "at most k of these wishes are broken"."""

    def __init__(self, solver: Any, top: int) -> None:
        self._solver, self._top = solver, top
        self._meaning: dict[int, tuple[Any, int]] = {}

    def paid(self, core: list[int]) -> list[int]:
        """The wishes that replace a core, once one of its wishes is counted as broken: that it be the only one."""
        from pysat.card import ITotalizer

        loosened = [(counter, k + 1) for counter, k in (self._meaning.pop(w) for w in core if w in self._meaning)]
        if len(core) == 1:
            self._solver.add_clause([-core[0]])
        else:
            counter = ITotalizer([-wish for wish in core], ubound=1, top_id=self._top)
            self._add(counter, len(counter.cnf.clauses))
            loosened.append((counter, 1))
        wishes = []
        for counter, k in loosened:
            if k < len(counter.lits):
                if k > counter.ubound:
                    counter.increase(ubound=k, top_id=self._top)
                    self._add(counter, counter.nof_new)
                self._meaning[-counter.rhs[k]] = (counter, k)
                wishes.append(-counter.rhs[k])
        return wishes

    def _add(self, counter: Any, new: int) -> None:
        self._solver.append_formula(counter.cnf.clauses[len(counter.cnf.clauses) - new :])
        self._top = max(self._top, counter.top_id)
