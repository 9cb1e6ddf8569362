"""Core-guided MaxSAT: the fewest wishes that must be broken, by the OLL algorithm on an incremental SAT solver.

It often beats branch and bound on sparse graphs, but leaves no certificate: its bounds are `evidence: solver`.
PySAT's RC2 is the same algorithm, but cannot be paused so that other methods take their turns.
"""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from finite_spaces.covers.bitsets import members
from finite_spaces.covers.problems import Problem
from finite_spaces.covers.scheduling import Work

MAX_LITERALS = 1_000_000
_CONFLICTS = 500


def search_cores(problem: Problem, thorough: bool = False) -> Work:
    """Wish of each centre that it be left out."""
    if problem.incidence.sum() > MAX_LITERALS:
        return

    def bounded(broken: int) -> None:
        problem.lower = max(problem.lower, broken)

    centres = members(problem.centres)
    clauses = ((row.nonzero()[0] + 1).tolist() for row in problem.incidence)
    model = yield from fewest_broken(clauses, [-i for i in range(1, len(centres) + 1)], len(centres), bounded, thorough)
    problem.offer([centre for i, centre in enumerate(centres, 1) if i in model])


def fewest_broken(
    clauses: Iterable[list[int]], wishes: list[int], top: int, bounded: Callable[[int], None], thorough: bool = False
) -> Generator[float, None, set[int]]:
    """A model of the clauses, over the variables 1..top, that makes the fewest of the literals `wishes` false.

    `bounded` is told each time that it is proved that more must be false. A `thorough` search makes each core as
    small as it can and gets all it can from it, which is slower at first and pays on large problems.
    """
    from pysat.solvers import Solver

    with Solver(name="glucose3", bootstrap_with=clauses) as solver:
        oracle, counters = _Oracle(solver), _Counters(solver, top)
        waiting: list[list[int]] = []  # cores that share no wish, all found before any is replaced
        broken = 0
        while True:
            possible = yield from oracle.ask(wishes)
            if possible and not waiting:
                return set(solver.get_model())
            if possible:
                wishes += [wish for core in waiting for wish in counters.paid(core)]
                waiting = []
            elif possible is not None:
                core = yield from oracle.small_core(thorough)
                bounded(broken := broken + 1)
                gone = set(core)
                wishes = [wish for wish in wishes if wish not in gone]
                if not thorough:
                    waiting.append(core)
                    continue
                fresh = counters.paid(core)
                while len(core) > 1 and fresh and (yield from oracle.ask(fresh[-1:])) is False:
                    bounded(broken := broken + 1)
                    fresh[-1:] = counters.paid(fresh[-1:])
                wishes += fresh


class _Oracle:
    def __init__(self, solver: Any) -> None:
        self._solver, self._spent = solver, 0.0

    def ask(self, wishes: list[int]) -> Generator[float, None, bool | None]:
        """Whether the wishes can all be met, or None if a short search does not tell."""
        self._solver.conf_budget(_CONFLICTS)
        # With this argument PySAT leaves Ctrl-C to Python, which hears it when the short search ends.
        possible: bool | None = self._solver.solve_limited(wishes, expect_interrupt=True)
        counts = self._solver.accum_stats()
        before, self._spent = self._spent, counts["propagations"] / 10 + counts["conflicts"] * 11
        yield 10 + len(wishes) / 10 + self._spent - before
        return possible

    def small_core(self, thorough: bool) -> Generator[float, None, list[int]]:
        """Few of the wishes that were just refused, which still cannot all be met."""
        core: list[int] = self._solver.get_core()
        for spared in sorted(core) if thorough else [0, 0]:  # merely asking again often gives a smaller one
            fewer = [wish for wish in core if wish != spared]
            if len(core) > 1 and (not spared or spared in core) and (yield from self.ask(fewer)) is False:
                core = self._solver.get_core()
        return core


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
            counter = _off_main_thread(ITotalizer, [-wish for wish in core], ubound=1, top_id=self._top)
            self._add(counter, len(counter.cnf.clauses))
            loosened.append((counter, 1))
        wishes = []
        for counter, k in loosened:
            if k < len(counter.lits):
                if k > counter.ubound:
                    _off_main_thread(counter.increase, ubound=k, top_id=self._top)
                    self._add(counter, counter.nof_new)
                self._meaning[-counter.rhs[k]] = (counter, k)
                wishes.append(-counter.rhs[k])
        return wishes

    def _add(self, counter: Any, new: int) -> None:
        self._solver.append_formula(counter.cnf.clauses[len(counter.cnf.clauses) - new :])
        self._top = max(self._top, counter.top_id)


def _off_main_thread(function: Callable[..., Any], *args: Any, **options: Any) -> Any:
    """On the main thread PySAT takes over Ctrl-C, and if one comes it leaves a handler behind that later crashes."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *args, **options).result()
