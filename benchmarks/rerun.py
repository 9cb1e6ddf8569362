"""What a second process and the cache save a review. Run it on a quiet machine with at least two cores.

Each run is the whole command, on a copy of the manuscript's folder and with a cache of its own. The edit adds `0 +`
after the relation of the middle link that was decided.
"""

import argparse
import json
import os
import re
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the manuscript's folder")
    parser.add_argument("main", help="its main file, within that folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(options.folder, Path(scratch, "copy"), copy_function=shutil.copyfile))
        one, _ = review(folder, options.main, Path(scratch, "one"), 1)
        two, links = review(folder, options.main, Path(scratch, "two"), 2)
        edit(folder, links)
        again, _ = review(folder, options.main, Path(scratch, "two"), 2)
    print("| Links | One process | Two | Speed-up | After a one-line edit | Share of the first run |")
    print("|---|---|---|---|---|---|")
    print(f"| {len(links):,} | {one:.1f} s | {two:.1f} s | {one / two:.2f} | {again:.1f} s | {again / two:.0%} |")


if __name__ == "__main__":
    main()
