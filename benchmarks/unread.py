"""The share of the links of real manuscripts that are read, and what stops the others. Nothing is proved.

DATA has a folder for each manuscript. CASES has manuscripts.json, and may have links.jsonl.
"""

import argparse
import contextlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from exactwidth.manuscripts.loading import load
from exactwidth.review.planning import Plan
from proofs_check.notation import reading
from proofs_check.notation.documents import NotationError

COMMONEST = 15


@dataclass(frozen=True)
class Read:
    """One link. It has either a `reading` or a `cause`, and `stop` is the text at which the reader gave up."""

    manuscript: str
    file: str
    line: int
    column: int
    latex: str
    reading: str = ""
    cause: str = ""
    stop: str = ""


def links(folder: Path, main: str) -> Iterator[Read]:
    with contextlib.chdir(folder):
        plan = Plan(load(Path(main)), timeout=0)
    for site in plan.sites:
        formula, link = site.display.formula, site.link
        where = folder.name, *formula.place(link.start), link.formula.latex
        if fault := formula.fault(link.left.start, link.right.end):
            yield Read(*where, cause=fault)
            continue
        try:
            yield Read(*where, reading(plan.formulas.read(link.formula, site.sentence, None)))
        except NotationError as error:
            yield Read(*where, cause=error.cause, stop=error.text[error.offset :][:60])


def share(title: str, found: list[Read | None]) -> None:
    count = sum(link is not None and not link.cause for link in found)
    print(f"{title:32} {count:5} of {len(found):5}  {count / max(len(found), 1):6.1%}", flush=True)


def labelled(found: list[Read], case: dict[str, str | int]) -> Read | None:
    place = case["manuscript"], Path(str(case["file"])), case["line"]
    near = [link for link in found if (link.manuscript, Path(link.file), link.line) == place]
    return min(near, key=lambda link: abs(link.column - int(case["column"])), default=None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--only", default="", help="a pattern for the names of manuscripts")
    parser.add_argument("--json", type=Path, help="write every link with its reading to this file")
    options, found = parser.parse_args(), list[Read]()
    for each in json.loads((options.cases / "manuscripts.json").read_text()):
        if re.search(options.only, each["id"]):
            found += (own := list(links(options.data.resolve() / each["id"], each["main"])))
            share(each["id"], [*own])
    share("all links", [*found])
    if (path := options.cases / "links.jsonl").exists():
        cases = [json.loads(line) for line in path.read_text().splitlines()]
        share(
            "labelled links", [labelled(found, case) for case in cases if re.search(options.only, case["manuscript"])]
        )
    for cause, count in Counter(link.cause for link in found if link.cause).most_common(COMMONEST):
        print(f"{count:5}  {cause}")
    if options.json:
        options.json.write_text(json.dumps([asdict(link) for link in found], indent=1))


if __name__ == "__main__":
    main()
