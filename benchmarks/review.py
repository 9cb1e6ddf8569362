"""Review real manuscripts, and compare with labelled links: as printed, with planted slips, and mutated at random.

DATA has a folder for each manuscript. CASES has manuscripts.json and links.jsonl. Times are processor time.
"""

from __future__ import annotations

import argparse
import contextlib
import gc
import json
import random
import re
import shutil
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from exactwidth.manuscripts.loading import load
from exactwidth.review.following import follow
from exactwidth.review.judging import judge
from exactwidth.review.memo import Memo
from exactwidth.review.planning import Plan
from exactwidth.review.results import Outcome, Review, ReviewedLink
from exactwidth.review.tasks import DEFAULT_TIMEOUT, Task
from proofs_check.notation import read_claim
from proofs_check.runtime.schedule import Schedule
from proofs_check.runtime.worker import ALLOCATIONS_BETWEEN_COLLECTIONS

Case = dict[str, Any]
SCALAR_CLAIMS = Path(__file__).parent / "claims" / "held-out.jsonl"
MUTATIONS = [
    (r"\+", "-"),
    (r"-", "+"),
    (r"\\leq?(?![a-zA-Z])", r"\geq "),
    (r"\\geq?(?![a-zA-Z])", r"\leq "),
    (r"(?<![\d.])2(?![\d.])", "3"),
    (r"(?<![\d.])1(?![\d.])", "2"),
    (r"\^\s*(?:2|\{2\})", " "),
    (r"\\sup(?![a-zA-Z])", r"\inf "),
    (r"\\max(?![a-zA-Z])", r"\min "),
    (r"\\sqrt(?=\s*\{)", " "),
    (r"(?<=_\{\w = )1(?=\})", "0"),
    (r"(?<=_\{\w) [-+] 1(?=\})", ""),
    (r"(?<=_\{)t(?=\})", "t + 1"),
]


class Runner:
    """Decides each task once, in this process, and keeps its cost."""

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self.decided: dict[str, tuple[Task, Outcome]] = {}
        self.memo = Memo()

    def __call__(self, tasks: Sequence[Task]) -> list[Outcome]:
        for task in tasks:
            if task.key not in self.decided:
                self.decided[task.key] = task, judge(task)
        return [self.decided[task.key][1] for task in tasks]

    def review(self, folder: Path, main: str, lines: Sequence[tuple[Path, int]] = ()) -> Review:
        """As its author would, from its folder. The files of the result are made absolute."""
        with contextlib.chdir(folder):
            document = load(Path(main))
            files = {Path(each.place.file).resolve(): each.place.file for each in document.displays}
            at = [(files.get(file.resolve(), ""), line) for file, line in lines]
            links = follow(document, self, at=at, timeout=self.timeout, memo=self.memo).links
            return Review(tuple(replace(link, file=str(Path(link.file).resolve())) for link in links))


def found(review: Review, file: Path, line: int, column: int) -> ReviewedLink | None:
    """A relation that a macro or a decoration sets may be placed a little before or after where the label has it."""
    near = [link for link in review.links if (link.file, link.line) == (str(file.resolve()), line)]
    near = [link for link in near if abs(link.column - column) <= 1] or (near if len(near) == 1 else [])
    return near[0] if near else None


@contextlib.contextmanager
def planted(folder: Path, case: Case) -> Iterator[int]:
    """Plant the case's slip in a copy of the manuscript, and give the column that its relation then has."""
    file, slip = folder / case["file"], case["slip"]
    original = file.read_bytes()
    lines = original.decode("utf-8", "surrogateescape").split("\n")
    text, start = lines[slip["line"] - 1], slip["column"] - 1
    assert text.startswith(slip["old"], start), case["id"]
    lines[slip["line"] - 1] = text[:start] + slip["new"] + text[start + len(slip["old"]) :]
    file.write_bytes("\n".join(lines).encode("utf-8", "surrogateescape"))
    moved = slip["line"] == case["line"] and slip["column"] < case["column"]
    yield case["column"] + moved * (len(slip["new"]) - len(slip["old"]))
    file.write_bytes(original)


def batches(runner: Runner, folder: Path, main: str, cases: list[Case]) -> list[list[Case]]:
    """The cases in groups whose slips can be planted together: no display of one gives a fact to another's."""
    with contextlib.chdir(folder):
        plan, own, reached = Plan(load(Path(main)), runner.timeout, runner.memo), {}, {}
        places = {site: site.display.formula.place(site.link.start) for site in plan.sites}
        for case in cases:
            sites = [
                site for site, at in places.items() if at.line == case["line"] and Path(at.file).samefile(case["file"])
            ]
            own[case["id"]] = {site.number for site in sites}
            facts = [record for site in sites for record in plan.of(site).records]
            reached[case["id"]] = own[case["id"]] | {link.number for record in facts for link in record.links}

    def are_apart(one: Case, other: Case) -> bool:
        return not (own[one["id"]] & reached[other["id"]] or own[other["id"]] & reached[one["id"]])

    groups: list[list[Case]] = []
    for case in cases:
        if (group := next((each for each in groups if all(are_apart(case, other) for other in each)), None)) is None:
            groups.append(group := [])
        group.append(case)
    return groups


def show(name: str, link: ReviewedLink | None) -> None:
    print(f"  {name:36} {link.status if link else 'not found':10} {(link and link.reason) or ''}"[:170], flush=True)


def share(title: str, links: Sequence[ReviewedLink | None], *statuses: str) -> None:
    count = sum(link is not None and link.status in statuses for link in links)
    print(f"{title:52} {count:5} of {len(links):5}  {count / max(len(links), 1):6.1%}")


def labelled(runner: Runner, data: Path, mains: dict[str, str], cases: list[Case], slips: bool) -> None:
    printed: list[tuple[Case, ReviewedLink | None]] = []
    slipped: list[ReviewedLink | None] = []
    for name, main in mains.items():
        own = [case for case in cases if case["manuscript"] == name]
        if not own:
            continue
        review = runner.review(data / name, main, [(data / name / case["file"], case["line"]) for case in own])
        for case in own:
            printed.append((case, found(review, data / name / case["file"], case["line"], case["column"])))
            show(f"{case['id']} {case['role'][:3]} {case['truth']}", printed[-1][1])
        if not (slips and (own := [case for case in own if case.get("slip")])):
            continue
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(shutil.copytree(data / name, Path(folder) / name, copy_function=shutil.copyfile))
            for batch in batches(runner, copy, main, own):
                with contextlib.ExitStack() as stack:
                    columns = [stack.enter_context(planted(copy, case)) for case in batch]
                    review = runner.review(copy, main, [(copy / case["file"], case["line"]) for case in batch])
                for case, column in zip(batch, columns, strict=True):
                    slipped.append(found(review, copy / case["file"], case["line"], column))
                    show(f"{case['id']} slip", slipped[-1])
    true = [(case, link) for case, link in printed if case["truth"] == "true"]
    false = [link for case, link in printed if case["truth"] == "false"]
    share("Labelled links read", [link for _, link in printed], "proved", "suspect", "open", "definition", "premise")
    share("True derivations proved", [link for case, link in true if case["role"] == "derivation"], "proved")
    share("True links called suspect", [link for _, link in true], "suspect")
    share("False links called suspect", false, "suspect")
    share("Planted slips called suspect", slipped, "suspect")
    share("False links and planted slips proved", false + slipped, "proved")


def whole(runner: Runner, data: Path, mains: dict[str, str]) -> float:
    """Print each manuscript's counts and suspects, and return the mean cost of a link."""
    counts, began = Counter[str](), time.process_time()
    for name, main in mains.items():
        review = runner.review(data / name, main)
        counts.update(review.counts)
        print(name, review.counts, flush=True)
        for link in review.suspects:
            mend = f"{link.repair.old} -> {link.repair.new}" if link.repair else link.reason
            print(f"  {Path(link.file).name}:{link.line}:{link.column}: {link.suspicion}  {mend}")
    total = max(counts.total(), 1)
    print("All links:", ", ".join(f"{status} {count} ({count / total:.1%})" for status, count in counts.items()))
    return (time.process_time() - began) / total


def median_scalar_claim() -> float:
    costs = []
    for line in SCALAR_CLAIMS.read_text().splitlines():
        case = json.loads(line)
        claim = read_claim(
            case["claim"], case.get("given", ()), case.get("int", ()), case.get("let", ()), case.get("function", ())
        )
        began = time.process_time()
        Schedule(claim, 2, {}).run()  # The median is far below this limit.
        costs.append(time.process_time() - began)
    return statistics.median(costs)


def mutate(runner: Runner, each: int) -> None:
    """Print the mutants of proved links that are still proved. Each must be read: it may be true."""
    chance, statuses = random.Random(0), Counter[str]()
    for task in [task for task, outcome in runner.decided.values() if outcome.status == "proved"]:
        places = [(match, new) for pattern, new in MUTATIONS for match in re.finditer(pattern, task.link)]
        for match, new in chance.sample(places, min(each, len(places))):
            outcome = judge(
                replace(task, link=task.link[: match.start()] + new + task.link[match.end() :], before=None, after=None)
            )
            statuses[outcome.status] += 1
            if outcome.status == "proved":
                used = [task.facts[position].latex for position in outcome.uses]
                print(f"{task.link[: match.start()]} [[{match[0]} -> {new}]] {task.link[match.end() :]}")
                print(f"    uses {used}; assumes {list(outcome.assumes)}", flush=True)
    print("Mutants:", dict(statuses))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--only", default="", help="a pattern for the names of manuscripts, or of labelled links")
    parser.add_argument("--no-slips", action="store_true")
    parser.add_argument(
        "--whole", action="store_true", help="review all links, and compare their cost with a scalar claim's"
    )
    parser.add_argument("--mutants", type=int, default=0, help="for each proved link")
    parser.add_argument("--timeout", type=float, default=DEFAULT_TIMEOUT)
    options = parser.parse_args()
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)  # As in a worker, where both links and scalar claims run.
    runner, data = Runner(options.timeout), options.data.resolve()
    mains = {each["id"]: each["main"] for each in json.loads((options.cases / "manuscripts.json").read_text())}
    if options.whole:
        cost = whole(runner, data, {name: main for name, main in mains.items() if re.search(options.only, name)})
        scalar = median_scalar_claim()
        print(f"A link costs {cost:.3f} s, and the median scalar claim {scalar:.3f} s: {cost / scalar:.1f} times")
    else:
        cases = [json.loads(line) for line in (options.cases / "links.jsonl").read_text().splitlines()]
        labelled(
            runner, data, mains, [case for case in cases if re.search(options.only, case["id"])], not options.no_slips
        )
    if options.mutants:
        mutate(runner, options.mutants)


if __name__ == "__main__":
    main()
