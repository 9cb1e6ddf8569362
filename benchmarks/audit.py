"""How an audit's time grows with its length, and how many cores it keeps busy. It needs a POSIX system.

Each run is the whole command, start-up included, on a generated claims file in which no two steps are alike.
"""

import argparse
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil  # type: ignore[import-untyped]

#: A true bound, a chain with a false link, a true bound with a logarithm, and a claim about spaces.
STEPS = (
    'given = "t >= 1"\nclaim = "{n}*ceil(3*t) + 1 <= (4*{n} + 1)*t"',
    'given = "t >= 1"\nclaim = "ceil({n}*t) <= {n}*t + 1 <= ({n} + 1/2)*t"\nexpect = "refuted"',
    'given = "x > 0"\nclaim = "ln(x) <= x/{n} + ln({n}) - 1"',
    'over = "integer:3"\nmax_points = 4\npoint = "x, y"\nclaim = "width(x) - width(y) <= d(x, y) + diam/{n}"',
)
#: Steps that are not run, which leave only the reading and the report.
ARGUED = ('argued = "By inspection."\ngiven = "t >= 1"\nclaim = "{n}*t + 1 <= ({n} + 1)*t"',)


def claims_file(kinds: tuple[str, ...], count: int) -> str:
    """Every tenth step is followed by a theorem that uses the ten before it."""
    tables = []
    for index in range(count):
        tables.append(f'id = "s{index}"\n' + kinds[index % len(kinds)].format(n=index + 2))
        if index % 10 == 9:
            uses = ", ".join(f"s{used}" for used in range(index - 9, index + 1))
            tables.append(f'id = "t{index}"\nkind = "theorem"\nuses = "{uses}"')
    return "format = 1\n" + "".join(f"\n[[step]]\n{table}\n" for table in tables)


def measure(text: str, jobs: int) -> tuple[float, float, float]:
    """The wall-clock seconds, the CPU seconds, and the mean number of the audit's processes that were ready to run.

    The last is how many cores the audit would keep busy, even when other programs hold some of them.
    """
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "generated.claims.toml").write_text(text)
        command = [sys.executable, "-c", "from exactwidth.cli.app import main; main()", "audit", str(path)]
        before, began, ready = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic(), []
        process = psutil.Popen([*command, "--jobs", str(jobs)], stdout=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                ready.append(sum(member.status() == psutil.STATUS_RUNNING for member in family))
            time.sleep(0.1)
        wall, after = time.monotonic() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    if process.returncode:
        sys.exit(f"the audit ended with exit code {process.returncode}, so its time means nothing")
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, statistics.mean(ready)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=40, help="the length of the shorter audit")
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    print("| Steps | Wall-clock | CPU | CPU against the shorter audit | Processes ready to run |\n" + "|---" * 5 + "|")
    for name, kinds, count in (("run", STEPS, arguments.steps), ("argued", ARGUED, 1000)):
        runs = {length: measure(claims_file(kinds, length), arguments.jobs) for length in (count, 10 * count)}
        for length, (wall, cpu, ready) in runs.items():
            print(f"| {length:,} {name} | {wall:.1f} s | {cpu:.1f} s | {cpu / runs[count][1]:.1f} | {ready:.2f} |")


if __name__ == "__main__":
    main()
