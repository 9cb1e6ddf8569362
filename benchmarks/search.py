"""The rate, the memory and the parallel speed-up of `search`, on the Lipschitz claim with three classes.
The part `sets` has its rate on claims about subsets and balls.

Run `python benchmarks/search.py`, with `--release DIR` to time the checkout of a release too. The peer is what one
would write by hand: loops over networkx graphs in Fractions.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations, count, product
from pathlib import Path

import networkx as nx
import numpy as np
import psutil

from exactwidth.conjectures import search
from exactwidth.conjectures.backends.sweeps import sweep
from exactwidth.conjectures.backends.variables import Decider
from exactwidth.conjectures.language.conjecture import read_conjecture
from finite_spaces.enumeration.families import Graphs
from proofs_check.deadline import Deadline

CLASSES = (1, 2, 3)
SETS_POINTS = 8
LIPSCHITZ = "abs(f(k,x) - f(k,y)) <= 2*d(x,y)"
#: The same claim with the margin defined by the user, so that no built-in table of f serves it.
OWN_MARGIN = "abs(g(k,x) - g(k,y)) <= 2*d(x,y)", "g(k,x) = min(dist(x,l) for l in classes if l != k) - dist(x,k)"


#: A program that any version can run.
TIMED = """
import sys, time
from exactwidth import search
claim, over, size = sys.argv[1:]
start = time.process_time()
result = search(claim, points="x,y", classes="k", class_count=3, over=over, max_points=int(size), timeout=3600)
print(time.process_time() - start if result.verdict == "checked" else result.verdict)
"""

Distances = dict[int, dict[int, Fraction]]


def small_graphs(sizes: range) -> Iterator[Distances]:
    for graph in nx.graph_atlas_g():
        if len(graph) in sizes and nx.is_connected(graph):
            yield {x: {y: Fraction(length) for y, length in row.items()} for x, row in nx.shortest_path_length(graph)}


def plain_loops(max_points: int) -> int:
    """The number of cases checked. Each f is worked out once for each labelling, as a careful person would."""
    cases = 0
    for d in small_graphs(range(3, max_points + 1)):
        graph = list(d)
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


def ball(d: Distances, x: int, radius: Fraction) -> set[int]:
    return {y for y in d if d[x][y] <= radius}


def subsets(d: Distances) -> Iterator[tuple[int, ...]]:
    """Those that are not empty, smallest first."""
    return (subset for size in range(1, len(d) + 1) for subset in combinations(d, size))


def distance_is_lipschitz(d: Distances) -> bool:
    distances = ({x: min(d[x][y] for y in subset) for x in d} for subset in subsets(d))
    return all(abs(to[x] - to[y]) <= d[x][y] for to in distances for x, y in product(d, d))


def balls_meet_subsets(d: Distances) -> bool:
    pairs = ((ball(d, x, d[x][y]), x, y) for x, y in product(d, d))
    return all(
        min(d[x][z] for z in subset) > d[x][y] or any(z in around for z in subset)
        for around, x, y in pairs
        for subset in subsets(d)
    )


def doubling(d: Distances) -> int:
    def needed(x: int, radius: Fraction) -> int:
        target, halves = ball(d, x, radius), [ball(d, centre, radius / 2) for centre in d]
        return next(k for k in count(1) for some in combinations(halves, k) if target <= set().union(*some))

    return max(needed(x, radius) for x in d for radius in set(d[x].values()))


def vc_balls(d: Distances) -> int:
    balls = [ball(d, x, radius) for x in d for radius in set(d[x].values())]
    return max(
        len(some) for some in subsets(d) if len({frozenset(b.intersection(some)) for b in balls}) == 2 ** len(some)
    )


#: Each claim, its named points, and the same claim in loops.
WITH_SETS: tuple[tuple[str, str, Callable[[Distances], bool]], ...] = (
    ("all(abs(dist(x,S) - dist(y,S)) <= d(x,y) for S in subsets(points) if size(S) > 0)", "x,y", distance_is_lipschitz),
    (
        "all(dist(x,S) > d(x,y) or any(z in ball(x, d(x,y)) for z in S) for S in subsets(points))",
        "x,y",
        balls_meet_subsets,
    ),
    ("doubling() <= size", "", lambda d: doubling(d) <= len(d)),
    ("2*vc_balls() <= size + 2", "", lambda d: 2 * vc_balls(d) <= len(d) + 2),
)


def sets_and_balls() -> None:
    """All graphs of one size, of which the loops take every 200th.

    The loops are handed their spaces, so the first ratio is for the back end on spaces that it is handed too. The
    second is for the whole search, which also generates them.
    """
    stacks = [block.stack() for block in Graphs().blocks(SETS_POINTS, 4000)]
    matrices = (stack.distances(place) for stack in stacks for place in range(0, len(stack), 200))
    sample = [{x: dict(enumerate(row)) for x, row in enumerate(matrix)} for matrix in matrices]
    spaces, one_labelling = sum(map(len, stacks)), np.ones((1, SETS_POINTS), np.int8)
    print(f"{spaces:,} graphs on {SETS_POINTS} points")
    for claim, points, loops in WITH_SETS:
        decider, clock = Decider(read_conjecture(claim, points=points), 0), [time.process_time()]
        holds = all(map(loops, sample))
        clock.append(time.process_time())
        tallies = [sweep(decider, stack, 2, one_labelling, Deadline()) for stack in stacks]
        clock.append(time.process_time())
        result = search(
            claim, points=points, over="graphs", min_points=SETS_POINTS, max_points=SETS_POINTS, timeout=3600
        )
        clock.append(time.process_time())
        if not holds or result.verdict != "checked" or result.cases != sum(tally.cases for tally in tallies):
            raise ValueError(f"{claim} came back {holds} and {result.verdict}")
        by_loops, alone, whole = np.diff(clock) * [spaces / len(sample), 1, 1]
        print(f"{claim}\n  {alone:.2f} CPU s, {by_loops / alone:,.0f} times the loops' rate", end="; ")
        print(f"the whole search {whole:.2f} CPU s, {by_loops / whole:,.0f} times")


def against(release: Path) -> None:
    """The least CPU time of three, in fresh processes that take turns."""
    for over, max_points in (("graphs", 8), ("integer:3", 6), ("metrics", 7)):
        seconds: dict[Path, list[float]] = {Path(__file__).resolve().parents[1]: [], release.resolve(): []}
        for checkout in [*seconds] * 3:
            command = [sys.executable, "-c", TIMED, LIPSCHITZ, over, str(max_points)]
            environment = {**os.environ, "PYTHONPATH": str(checkout)}
            seconds[checkout].append(float(subprocess.check_output(command, env=environment, cwd=checkout)))
        now, then = map(min, seconds.values())
        print(f"{over} to {max_points} points: {now:.2f} CPU s, {now / then:.2f} times the release's")


def memory() -> None:
    command = [sys.executable, "-c", "from exactwidth.cli.app import main; main()", "search", LIPSCHITZ]
    options = "--point x,y --class k --classes 3 --over graphs --max-points 8 --timeout 3600 --proof-timeout 0"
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
    parts = {"memory": memory, "rates": rates, "sets": sets_and_balls, "speed-up": speed_up}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=[*parts, "release"])
    parser.add_argument(
        "--release", type=Path, metavar="DIR", help="also time the checkout of a release in this folder"
    )
    options = parser.parse_args()
    if options.release is not None or options.only == "release":
        if options.release is None or not (options.release / "exactwidth").is_dir():
            parser.error("--release needs the top of a checkout, which has the folder exactwidth")
        parts["release"] = partial(against, options.release)
    for name, part in parts.items():
        if options.only in (None, name):
            part()


if __name__ == "__main__":
    main()
