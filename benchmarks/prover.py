"""Run exactwidth and its peers on files of labelled claims, and print what each decides, by family.

Every claim gets a fresh process. A peer's limit is CPU time, so a busy machine does not handicap it; exactwidth keeps
its own limit, which is wall-clock time. Imports and start-up are outside every limit. It needs a POSIX system.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import resource
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from peers import PEERS, load_peer
from timed_proof import MEGABYTE, measure

from exactwidth.files import write_atomically
from proofs_check.errors import InputError
from proofs_check.kernel.terms import Claim
from proofs_check.notation import read_claim

FORMAT = 1
TOOLS = ("exactwidth", "exactwidth-1s", *PEERS)
#: The keys of a claim's row that are keyword arguments of `prove`.
KEYWORDS = {"function": "functions"} | {
    key: key for key in ("let", "random", "event", "vector", "matrix", "set", "independent", "large")
}
PEER_MEMORY = 4 << 30
HOLDS = {"proved": True, "vacuous": True, "refuted": False, "undefined": False}


@dataclass(frozen=True)
class Case:
    name: str
    family: str
    expect: str
    claim: Claim
    statement: str  # as JSON
    digest: str  # of the statement, so that a saved outcome is never reused for an edited claim


@dataclass(frozen=True)
class Outcome:
    verdict: str  # one of HOLDS, "unknown" or "error"
    cpu_seconds: float = 0.0
    megabytes: float = 0.0
    evidence: str | None = None
    note: str = ""


def read_cases(path: Path) -> list[Case]:
    cases = []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            options = {keyword: row[key] for key, keyword in KEYWORDS.items() if row.get(key)}
            statement = [row["claim"], row.get("given", []), row.get("int", []), options]
            claim = read_claim(*statement[:3], **options)
            digest = hashlib.sha256(json.dumps(statement).encode()).hexdigest()[:12]
            if row["expect"] not in HOLDS:
                raise ValueError(f"expect must be one of {', '.join(HOLDS)}")
            cases.append(Case(row["id"], row["family"], row["expect"], claim, json.dumps(statement), digest))
        except (InputError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path}:{number}: not a labelled claim: {error!r}") from error
    return cases


def run_release(checkout: Path, case: Case, seconds: float) -> Outcome:
    command = [sys.executable, str(Path(__file__).with_name("timed_proof.py")), case.statement, str(seconds)]
    run = subprocess.run(command, env={**os.environ, "PYTHONPATH": str(checkout)}, capture_output=True, text=True)
    return Outcome("error", note=run.stderr[-300:]) if run.returncode else Outcome(*json.loads(run.stdout))


def run_peer(name: str, claim: Claim, seconds: float) -> Outcome:
    decide = load_peer(name)
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (PEER_MEMORY, PEER_MEMORY))
    start = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, seconds)  # SIGPROF has no handler, so it ends native code too
    try:
        verdict, note = decide(claim, seconds), ""
    except NotImplementedError as error:
        verdict, note = "unknown", f"cannot express {error}"
    signal.setitimer(signal.ITIMER_PROF, 0)
    return Outcome(verdict, time.process_time() - start, note=note)


def run_isolated(tool: str, case: Case, seconds: float) -> Outcome:
    """One tool on one claim, in a child process whose death is an answer like any other."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            try:
                if tool in PEERS:
                    outcome = run_peer(tool, case.claim, seconds)
                else:
                    signal.alarm(int(3 * seconds) + 120)  # in case it overruns its own limit
                    outcome = Outcome(*measure(case.statement, seconds))
            except Exception as error:
                outcome = Outcome("error", note=repr(error)[:300])
            os.write(writer, json.dumps(asdict(outcome)).encode())
        finally:
            os._exit(0)
    os.close(writer)
    _, status, usage = os.wait4(child, 0)
    with os.fdopen(reader) as pipe:
        answer = pipe.read()
    megabytes = usage.ru_maxrss / MEGABYTE
    if answer:
        fields = json.loads(answer)
        return Outcome(**fields | {"megabytes": max(megabytes, fields["megabytes"])})
    if (code := os.waitstatus_to_exitcode(status)) == -signal.SIGPROF:
        return Outcome("unknown", seconds, megabytes, note="time limit")
    return Outcome("error", seconds, megabytes, note=f"the process ended with status {code}")


def load_outcomes(path: Path) -> dict[str, Outcome]:
    try:
        saved = json.loads(path.read_text(encoding="utf-8"))
        if saved["format"] != FORMAT:
            raise ValueError(f"its format is {saved['format']}, not {FORMAT}")
        return {key: Outcome(**fields) for key, fields in saved["outcomes"].items()}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: not a file that --save wrote: {error!r}") from error


def save_outcomes(path: Path, outcomes: dict[str, Outcome]) -> None:
    rows = {key: asdict(outcome) for key, outcome in outcomes.items()}
    write_atomically(path, json.dumps({"format": FORMAT, "outcomes": rows}, indent=1) + "\n")


def is_right(case: Case, outcome: Outcome) -> bool:
    """Peers do not tell vacuous from proved, nor undefined from refuted, so only holding or failing is compared."""
    return HOLDS.get(outcome.verdict) == HOLDS[case.expect]


def is_wrong(case: Case, outcome: Outcome) -> bool:
    return outcome.verdict in HOLDS and not is_right(case, outcome)


def print_table(cases: Sequence[Case], columns: dict[str, dict[Case, Outcome]]) -> None:
    """A Markdown table. A claim counts for the union when any peer is right, even if another is wrong."""
    decided = {tool: {case for case in cases if is_right(case, column[case])} for tool, column in columns.items()}
    if peers := [decided[tool] for tool in columns if tool in PEERS]:
        decided["any peer"] = set().union(*peers)
    rows = [["", "claims", *decided]]

    def count(label: str, group: Iterable[Case]) -> None:
        members = set(group)
        rows.append([label, str(len(members)), *(str(len(members & found)) for found in decided.values())])

    def describe(label: str, cell: Callable[[str], object]) -> None:
        rows.append([label, "", *(str(cell(tool)) if tool in columns else "" for tool in decided)])

    def certified(tool: str) -> str:
        proofs = [outcome for outcome in columns[tool].values() if outcome.verdict == "proved"]
        return f"{sum(proof.evidence == 'certificate' for proof in proofs) / len(proofs):.1%}" if proofs else "-"

    def median_time(tool: str) -> str:
        times = [columns[tool][case].cpu_seconds for case in decided[tool]]
        return f"{statistics.median(times):.3f}" if times else "-"

    for family in dict.fromkeys(case.family for case in cases):
        count(family, (case for case in cases if case.family == family))
    count("true claims", (case for case in cases if HOLDS[case.expect]))
    count("false claims", (case for case in cases if not HOLDS[case.expect]))
    count("all decided", cases)
    describe("wrong verdicts", lambda tool: sum(is_wrong(case, columns[tool][case]) for case in cases))
    describe("crashes", lambda tool: sum(outcome.verdict == "error" for outcome in columns[tool].values()))
    describe("certified proofs", certified)
    describe("median CPU s, decided", median_time)
    if "release" in columns:
        shared = set.intersection(*(decided[tool] for tool in columns if tool not in PEERS))
        spent = {tool: sum(column[case].cpu_seconds for case in shared) for tool, column in columns.items()}
        describe(
            "CPU ratio to release", lambda tool: f"{spent[tool] / spent['release']:.2f}" if spent["release"] else "-"
        )
    describe("peak MB", lambda tool: round(max(outcome.megabytes for outcome in columns[tool].values())))
    if union := len(decided.get("any peer", ())):
        describe("ratio to any peer", lambda tool: f"{len(decided[tool]) / union:.2f}")
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    for label, *cells in rows:
        print("|", " | ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]), "|")


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("files", nargs="+", type=Path, help="claims, one JSON object a line")
    add("--tools", default=",".join(TOOLS), help=f"some of {','.join(TOOLS)}; 'peers' names all but exactwidth")
    add("--release", type=Path, metavar="DIR", help="also time the checkout of a release in this folder")
    add("--seconds", type=float, default=10.0, help="the limit for a claim (default 10)")
    add("--family", action="append", help="only this family (repeatable)")
    add("--every", type=int, default=1, metavar="N", help="only every Nth claim")
    add("--save", type=Path, metavar="JSON", help="write the outcomes here, after each one")
    add("--load", type=Path, metavar="JSON", action="append", default=[], help="reuse saved outcomes (repeatable)")
    add("--saved-only", action="store_true", help="run no peer; leave out the claims that lack a peer's outcome")
    add("--missed", action="store_true", help="name the claims that exactwidth leaves undecided")
    options = parser.parse_args()
    options.tools = list(dict.fromkeys(options.tools.replace("peers", ",".join(PEERS)).split(",")))
    if strangers := [tool for tool in options.tools if tool not in TOOLS]:
        parser.error(f"no tool is called {strangers[0]!r}; choose from {', '.join(TOOLS)}")
    if options.release:
        if not (options.release / "proofs_check").is_dir():
            parser.error(f"{options.release} has no folder proofs_check; give the top of a checkout")
        options.tools.append("release")
    if not 0 < options.seconds < 1e6 or options.every < 1:
        parser.error("--seconds and --every must be positive and finite")
    return options


def benchmark(options: argparse.Namespace) -> int:
    limits = {tool: 1.0 if tool == "exactwidth-1s" else options.seconds for tool in options.tools}
    outcomes = {key: outcome for path in options.load for key, outcome in load_outcomes(path).items()}
    cases = [case for path in options.files for case in read_cases(path)]
    cases = [case for case in cases if not options.family or case.family in options.family][:: options.every]

    def key(tool: str, case: Case) -> str:
        return f"{tool} {limits[tool]:g}s {case.name} {case.digest}"

    if options.saved_only:
        cases = [case for case in cases if all(key(tool, case) in outcomes for tool in limits if tool in PEERS)]
    if not (cases := list(dict.fromkeys(cases))):
        raise InputError("no claim is selected; check the files, --family and --saved-only")
    for number, case in enumerate(cases, 1):
        for tool, seconds in limits.items():
            if tool == "hypothesis" and HOLDS[case.expect]:  # Testing cannot decide a true claim.
                outcomes.setdefault(key(tool, case), Outcome("unknown", note="not run"))
            if key(tool, case) not in outcomes:
                outcomes[key(tool, case)] = (
                    run_release(options.release, case, seconds)
                    if tool == "release"
                    else run_isolated(tool, case, seconds)
                )
                if options.save:
                    save_outcomes(options.save, outcomes)
        print(f"{number}/{len(cases)}", end="\r", file=sys.stderr, flush=True)
    if options.save:
        save_outcomes(options.save, outcomes)
    columns = {tool: {case: outcomes[key(tool, case)] for case in cases} for tool in limits}
    print_table(cases, columns)
    for tool, column in columns.items():
        for case, outcome in column.items():
            missed = options.missed and tool not in PEERS and outcome.verdict != case.expect
            if missed or is_wrong(case, outcome) or outcome.verdict == "error":
                print(f"{tool}: {case.name} is {outcome.verdict}, expected {case.expect}. {outcome.note}".rstrip())
    return int(
        any(is_wrong(case, columns[tool][case]) for tool in limits if tool.startswith("exactwidth") for case in cases)
    )


if __name__ == "__main__":
    try:
        sys.exit(benchmark(read_options()))
    except (InputError, OSError, UnicodeError) as problem:
        print(problem, file=sys.stderr)
        sys.exit(2)
