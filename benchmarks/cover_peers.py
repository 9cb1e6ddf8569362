"""The plain set-cover model in other solvers, each on one thread. Run as a script, it times one solve.

Each peer runs in a process of its own, since OR-Tools and highspy carry different builds of HiGHS.
"""

import json
import sys
import threading
import time

import numpy as np


def highs(near, seconds):
    import highspy

    start = time.process_time()
    count = len(near)
    solver = highspy.Highs()
    for option, value in (("output_flag", False), ("threads", 1), ("time_limit", float(seconds))):
        solver.setOptionValue(option, value)
    every = np.arange(count, dtype=np.int32)
    solver.addVars(count, np.zeros(count), np.ones(count))
    solver.changeColsCost(count, every, np.ones(count))
    solver.changeColsIntegrality(count, every, np.ones(count, dtype=np.uint8))
    rows, columns = np.nonzero(near)
    ones = np.ones(count)
    solver.addRows(count, ones, ones * np.inf, len(rows), np.searchsorted(rows, every), columns, np.ones(len(rows)))
    solver.run()
    solved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return round(solver.getObjectiveValue()) if solved else None, time.process_time() - start


def rc2(near, seconds):
    from pysat.examples.rc2 import RC2
    from pysat.formula import WCNF

    start = time.process_time()
    formula = WCNF()
    for point, ball in enumerate(near, 1):
        formula.append((np.flatnonzero(ball) + 1).tolist())
        formula.append([-point], weight=1)
    with RC2(formula) as solver:
        timer = threading.Timer(seconds, solver.interrupt)
        timer.start()
        model = solver.compute(expect_interrupt=True)
        timer.cancel()
        return None if model is None else solver.cost, time.process_time() - start


def cpsat(near, seconds):
    from ortools.sat.python import cp_model

    start = time.process_time()
    model = cp_model.CpModel()
    taken = [model.new_bool_var("") for _ in near]
    for ball in near:
        model.add_bool_or([taken[centre] for centre in np.flatnonzero(ball)])
    model.minimize(sum(taken))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 2
    solver.parameters.max_time_in_seconds = seconds
    solved = solver.solve(model) == cp_model.OPTIMAL
    return round(solver.objective_value) if solved else None, time.process_time() - start


PEERS = {"HiGHS": highs, "RC2": rc2, "CP-SAT": cpsat}

if __name__ == "__main__":
    print(json.dumps(PEERS[sys.argv[1]](np.load(sys.argv[2]), float(sys.argv[3]))))
