"""What a second process and the cache save a review, and its memory. It needs a quiet Unix machine with two cores.

Each run is the whole command, on a copy of the manuscript's folder and with a cache of its own. The edit adds `0 +`
after the relation of the middle link that was decided. For a book, `--once` leaves out the run with one process.
"""

import argparse
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

RELATION = re.compile(r"=|<|>|\\[lg]eq?(?![A-Za-z])")


def review(folder: Path, main: str, cache: Path, jobs: int) -> tuple[float, list[dict[str, Any]]]:
    command = [sys.executable, "-c", "from exactwidth.cli.app import main; main()", "review", main, "--json"]
    environment = {**os.environ, "EXACTWIDTH_CACHE": str(cache)}
    start = time.perf_counter()
    run = subprocess.run([*command, "--jobs", str(jobs)], cwd=folder, env=environment, capture_output=True, check=False)
    if run.returncode > 1:
        raise SystemExit(run.stderr.decode())
    return time.perf_counter() - start, json.loads(run.stdout)["links"]


def edit(folder: Path, links: list[dict[str, Any]]) -> None:
    decided = [link for link in links if link["status"] in ("proved", "open")]
    for link in decided[len(decided) // 2 :]:
        path = folder / link["file"]
        lines = path.read_text(encoding="utf-8", errors="surrogateescape").split("\n")
        line = lines[link["line"] - 1]
        if relation := RELATION.match(line, link["column"] - 1):
            lines[link["line"] - 1] = f"{line[: relation.end()]} 0 + {line[relation.end() :].lstrip('& ')}"
            path.write_text("\n".join(lines), encoding="utf-8", errors="surrogateescape")
            return
    raise SystemExit("no link can be edited")


def peak_megabytes() -> float:
    """Of the largest process that has ended so far: a command, or a worker that it waited for."""
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the manuscript's folder")
    parser.add_argument("main", help="its main file, within that folder")
    parser.add_argument("--once", action="store_true", help="skip the run with one process")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(options.folder, Path(scratch, "copy"), copy_function=shutil.copyfile))
        one = None if options.once else review(folder, options.main, Path(scratch, "one"), 1)[0]
        two, links = review(folder, options.main, Path(scratch, "two"), 2)
        edit(folder, links)
        again, _ = review(folder, options.main, Path(scratch, "two"), 2)
    figures = {"Links": f"{len(links):,}", "Two processes": f"{two:.1f} s"}
    figures |= {"One": f"{one:.1f} s", "Speed-up": f"{one / two:.2f}"} if one else {}
    figures |= {"After a one-line edit": f"{again:.1f} s", "Share of the first run": f"{again / two:.0%}"}
    figures["Largest process"] = f"{peak_megabytes():.0f} MB"
    for row in (figures, ["---"] * len(figures), figures.values()):
        print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main()
