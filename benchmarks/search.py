"""The rate, the memory and the parallel speed-up of `search`, on the Lipschitz claim with three classes.

Run `python benchmarks/search.py`. The peer is what one would write by hand: loops over networkx graphs in Fractions.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from fractions import Fraction
from itertools import product

import networkx as nx
import psutil

from exactwidth.conjectures import search

CLASSES = (1, 2, 3)
LIPSCHITZ = "abs(f(k,x) - f(k,y)) <= 2*d(x,y)"
#: The same claim with the margin defined by the user, so that no built-in table of f serves it.
OWN_MARGIN = "abs(g(k,x) - g(k,y)) <= 2*d(x,y)", "g(k,x) = min(dist(x,l) for l in classes if l != k) - dist(x,k)"


def plain_loops(max_points: int) -> int:
    """The number of cases checked. Each f is worked out once for each labelling, as a careful person would."""
    cases = 0
    for graph in nx.graph_atlas_g():
        if not 3 <= len(graph) <= max_points or not nx.is_connected(graph):
            continue
        d = {x: {y: Fraction(length) for y, length in row.items()} for x, row in nx.shortest_path_length(graph)}
        for labels in product(CLASSES, repeat=len(graph)):
            if len(set(labels)) < len(CLASSES):
                continue
            dist = {(x, k): min(d[x][y] for y in graph if labels[y] == k) for x in graph for k in CLASSES}
            f = {(x, k): min(dist[x, other] for other in CLASSES if other != k) - dist[x, k] for x, k in dist}
            for x, y, k in product(graph, graph, CLASSES):
                if abs(f[x, k] - f[y, k]) > 2 * d[x][y]:
                    raise ValueError("the claim is false")
                cases += 1
    return cases


def engine(over: str, max_points: int, claim: str = LIPSCHITZ, let: tuple[str, ...] = (), jobs: int = 1) -> int:
    result = search(
        claim,
        let=let,
        points="x,y",
        classes="k",
        class_count=3,
        over=over,
        max_points=max_points,
        jobs=jobs,
        timeout=3600,
    )
    if result.verdict != "checked":
        raise ValueError(f"the search came back {result.verdict}")
    return result.cases or 0


def rates() -> None:
    nx.graph_atlas_g()
    engine("graphs", 3)
    runs = {
        "plain loops, graphs to 6 points": lambda: plain_loops(6),
        "search, graphs to 6 points": lambda: engine("graphs", 6),
        "search, graphs to 8 points": lambda: engine("graphs", 8),
        "the same with a user's margin": lambda: engine("graphs", 8, OWN_MARGIN[0], OWN_MARGIN[1:]),
    }
    peer = 0.0
    for name, run in runs.items():
        start = time.process_time()
        cases = run()
        seconds = time.process_time() - start
        peer = peer or cases / seconds
        print(f"{name:34}{cases:>16,} cases {seconds:7.2f} CPU s {cases / seconds / peer:9,.0f} times the loops' rate")
    start = time.process_time()
    engine("metrics", 8)
    print(f"all real metrics to 8 points: {time.process_time() - start:.1f} CPU s")


def memory() -> None:
    command = [sys.executable, "-c", "from exactwidth.cli.app import main; main()", "search", LIPSCHITZ]
    options = "--point x,y --class k --classes 3 --over graphs --max-points 8 --timeout 3600"
    subprocess.run([*command, *options.split()], check=True, capture_output=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    print(f"the command on all graphs to 8 points: a peak of {peak:.0f} MB")


def busy_seconds() -> float:
    times = psutil.cpu_times()
    return float(times.user + times.nice + times.system)


def speed_up() -> None:
    """The best of three by the clock, which needs two idle cores. Other programs' CPU time shows whether they were."""
    for over, max_points in (("integer:3", 7), ("graphs", 8)):
        seconds: dict[int, list[float]] = {1: [], 2: []}
        for jobs in (1, 2) * 3:
            start, before, machine = time.perf_counter(), sum(os.times()[:4]), busy_seconds()
            cases = engine(over, max_points, jobs=jobs)
            seconds[jobs].append(time.perf_counter() - start)
            others = max(busy_seconds() - machine - (sum(os.times()[:4]) - before), 0)
            print(f"  jobs={jobs}: {cases:,} cases in {seconds[jobs][-1]:.2f} s; other programs {others:.1f} CPU s")
        print(f"{over} to {max_points} points: two processes give {min(seconds[1]) / min(seconds[2]):.2f} times one")


def main() -> None:
    parts = {"memory": memory, "rates": rates, "speed-up": speed_up}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for name, part in parts.items():
        if only in (None, name):
            part()


if __name__ == "__main__":
    main()
