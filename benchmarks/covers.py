"""Covers, profiles, distances and memory, against HiGHS, RC2, CP-SAT and networkx in the same run.

    python benchmarks/covers.py DATA [orlib] [profiles] [families] [distances] [memory]

DATA holds pmed/pmed1.txt to pmed40.txt from OR-Library, and pace2025/bremen_subgraph_*.gr from PACE 2025.
Times are processor time on one thread, taken inside the process, without imports or the reading of files.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path
from random import Random
from time import process_time

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import networkx as nx
import numpy as np
from cover_peers import highs, rc2

from finite_spaces import (
    FiniteSpace,
    covering_profile,
    families,
    least_radius,
    minimum_cover,
    read_space,
    verify_cover,
)

LIMIT = 20


def timed(function, *arguments, **options):
    start = process_time()
    return function(*arguments, **options), process_time() - start


def cpsat(near, seconds):
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "near.npy"), near)
        command = [sys.executable, Path(__file__).with_name("cover_peers.py"), "CP-SAT", path, str(seconds)]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def race(name, space, radius, with_cpsat):
    """Solve one instance with everything. Returns the seconds of each solver, and the share used of the allowance."""
    cover, ours = timed(minimum_cover, space, radius, timeout=None)
    near = space.within(radius)
    peers = {"HiGHS": highs(near, 10 * LIMIT)}
    peers["RC2"] = rc2(near, 4 * ours + 0.1)  # any slower, and it could not set the allowance below our time
    if with_cpsat:
        peers["CP-SAT"] = cpsat(near, LIMIT)
    if any(optimum not in (None, cover.upper) for optimum, _ in peers.values()):
        sys.exit(f"{name} at {radius}: {cover.upper} disagrees with {peers}")
    allowance = 3 * min(peers["HiGHS"][1], peers["RC2"][1]) + 0.1
    times = "  ".join(f"{peer} {'>' * (optimum is None)}{seconds:.3f}" for peer, (optimum, seconds) in peers.items())
    print(f"{name:24} r={radius!s:4} N={cover.upper:<4} {cover.evidence:11} ours {ours:.3f}  {times}", flush=True)
    return {"ours": ours} | {peer: seconds for peer, (_, seconds) in peers.items()}, ours / allowance


def summarise(races):
    totals = {solver: sum(times[solver] for times, _ in races) for solver in races[0][0] if solver != "RC2"}
    print(
        "total:",
        ", ".join(f"{solver} {seconds:.2f} s (× {seconds / totals['ours']:.1f})" for solver, seconds in totals.items()),
    )
    print(f"worst time, as a share of 3 × the better of HiGHS and RC2 + 0.1 s: {max(share for _, share in races):.2f}")


def orlib(data, with_cpsat):
    races, certified = [], 0
    for number in range(1, 41):
        path = data / "pmed" / f"pmed{number}.txt"
        space = read_space(path, "orlib")
        least = least_radius(space, int(path.read_text().split()[2]), certify=True, timeout=None)
        certified += verify_cover(least.certificate, space).valid
        for radius in (least.radius, least.radius - 1):
            races.append(race(path.stem, space, radius, with_cpsat))
            certified += verify_cover(minimum_cover(space, radius, certify=True, timeout=None).certificate).valid
    summarise(races)
    print(f"certificates verified, for 40 least radii and 80 covers: {certified}")


def profiles(data, _):
    for name in ("pmed1", "pmed6"):
        space = read_space(data / "pmed" / f"{name}.txt", "orlib")
        radii, solves, ours = np.unique(space.matrix).tolist(), {}, 0
        for turn in range(5):  # the mean of five runs, spread through the peer's, so that both meet the same load
            profile, seconds = timed(covering_profile, space, timeout=None)
            ours += seconds / 5
            solves |= {radius: highs(space.within(radius), LIMIT) for radius in radii[turn::5]}
        if any(solves[step.radius][0] != step.upper for step in profile) or len({n for n, _ in solves.values()}) != len(
            profile
        ):
            sys.exit(f"the profile of {name} disagrees with HiGHS")
        theirs = sum(seconds for _, seconds in solves.values())
        print(f"{name}: ours {ours:.3f} s, HiGHS at {len(solves)} radii {theirs:.2f} s (× {theirs / ours:.1f})")


def other_spaces(data):
    for path in sorted(data.glob("pace2025/bremen_subgraph_*.gr"), key=lambda path: path.stat().st_size):
        yield path.stem, read_space(path), (1, 2)
    for side in range(6, 13):
        yield f"grid {side}×{side}", families.grid(side, side), (1, 2)
    for side in range(5, 9):
        yield f"queens {side}×{side}", families.queens(side), (1,)
    for length in range(5, 8):
        yield f"binary words of {length}", families.hamming_cube(length), (1, 2, 3)
    yield "ternary words of 4", families.hamming_cube(4, 3), (1, 2)
    random = Random(0)
    for count, axes, radii in ((400, 2, (60, 110, 250)), (1000, 2, (30, 200)), (150, 5, (450, 600))):
        rows = [[random.randrange(1000) for _ in range(axes)] for _ in range(count)]
        yield f"{count} points in {axes}D", FiniteSpace.from_points(rows, merge_duplicates=True), radii
    graphs = {
        "cubic graph of 100": nx.random_regular_graph(3, 100, seed=1),
        "small world of 150": nx.connected_watts_strogatz_graph(150, 4, 0.2, seed=1),
        "scale-free of 500": nx.barabasi_albert_graph(500, 2, seed=1),
        "random graph of 80": nx.gnp_random_graph(80, 0.1, seed=1),
        "tree of 2000": nx.random_labeled_tree(2000, seed=1),
        "torus 9×9": nx.grid_2d_graph(9, 9, periodic=True),
        "honeycomb 6×6": nx.hexagonal_lattice_graph(6, 6),
    }
    for name, graph in graphs.items():
        yield name, FiniteSpace.from_graph(graph), (1, 2)


def other_families(data, with_cpsat):
    summarise([race(name, space, radius, with_cpsat) for name, space, radii in other_spaces(data) for radius in radii])


def distances(data, _):
    road = read_space(data / "pmed" / "pmed40.txt", "orlib").to_graph()
    for name, graph in (("pmed40", road), ("grid 30×30", nx.grid_2d_graph(30, 30))):
        random = Random(0)
        for _, _, attributes in graph.edges(data=True):
            attributes["weight"] = Fraction(attributes.get("weight") or random.randint(1, 100), 10)
        space, ours = timed(FiniteSpace.from_graph, graph)
        lengths, theirs = timed(lambda graph: dict(nx.all_pairs_dijkstra_path_length(graph)), graph)
        if any(space.distance(x, y) != lengths[x][y] for x in space.points[::30] for y in graph):
            sys.exit(f"the distances of {name} disagree with networkx")
        print(f"{name} in tenths: ours {ours:.3f} s, networkx {theirs:.1f} s (× {theirs / ours:.0f})")


def large_files():
    """Files of 5,000 points, each with the arguments of its `cover` command."""
    random = Random(0)
    points = [(random.random(), random.random()) for _ in range(5000)]
    yield (
        "points, 4 decimals",
        ["x,y", *(f"{x:.4f},{y:.4f}" for x, y in points)],
        "--metric l2 --merge-duplicates --radius 0.05",
    )
    yield "points, 17 digits", ["x,y", *(f"{x},{y}" for x, y in points)], "--metric l2 --radius 0.05"
    rows = (",".join(str(random.randrange(100)) for _ in range(12)) for _ in range(5000))
    yield "points in 12D", rows, "--metric l1 --radius 330"
    grid = nx.convert_node_labels_to_integers(nx.grid_2d_graph(50, 100))
    yield "roads, 17 digits", ["from,to,weight", *(f"{u},{v},{random.random()}" for u, v in grid.edges)], "--radius 1"
    expander = nx.random_regular_graph(6, 5000, seed=0)
    yield (
        "expander",
        ["from,to,weight", *(f"{u},{v},{random.randint(1, 99)}" for u, v in expander.edges)],
        "--radius 60",
    )
    xs, ys = (np.array(points).T * 10_000).astype(int)
    matrix = (",".join(map(str, (abs(xs - x) + abs(ys - y)).tolist())) for x, y in zip(xs, ys, strict=True))
    yield "full matrix", matrix, "--merge-duplicates --radius 600"


def memory(*_):
    for name, lines, arguments in large_files():
        with tempfile.TemporaryDirectory() as folder:
            with (path := Path(folder, "space.csv")).open("w") as stream:
                stream.writelines(f"{line}\n" for line in lines)
            command = [
                Path(sys.executable).with_name("exactwidth"),
                "cover",
                path,
                "--json",
                "--timeout=30",
                *arguments.split(),
            ]
            child = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
            answer = json.loads(child.stdout.read())
            usage = os.wait4(child.pid, 0)[2]
        print(
            f"{name:20} {usage.ru_maxrss >> 10} MB, {answer['lower']} <= N <= {answer['upper']}",
            flush=True,
        )


PARTS = {"memory": memory, "orlib": orlib, "profiles": profiles, "families": other_families, "distances": distances}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--no-cpsat", action="store_true", help="leave out CP-SAT, which needs ortools")
    arguments = parser.parse_args()
    minimum_cover(families.grid(9, 9), 1)  # loads the solvers
    for part in arguments.parts:
        PARTS[part](arguments.data, not arguments.no_cpsat)
