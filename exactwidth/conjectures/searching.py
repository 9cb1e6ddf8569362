"""`search`: from a claim and a scope to a verdict, with an exact account of what was covered."""

import math
import os
import time
import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from exactwidth.cluster import job_count
from exactwidth.conjectures.backends.predicates import Predicate, Test
from exactwidth.conjectures.language.cases import SAMPLED, SOLVER, Finding, Tally
from exactwidth.conjectures.language.conjecture import Conjecture, read_conjecture
from exactwidth.conjectures.results import SearchResult, Witness
from exactwidth.conjectures.running.checkpoints import open_ledger
from exactwidth.conjectures.running.executors import Progress, Run, Stop
from exactwidth.conjectures.running.plans import Over, Plan, plan_search
from exactwidth.conjectures.running.scopes import scope
from exactwidth.conjectures.running.shards import Task
from exactwidth.conjectures.witnesses import witness
from finite_spaces.api.enumeration import Listed
from proofs_check.deadline import Deadline, OutOfTime
from proofs_check.errors import InputError
from proofs_check.kernel.terms import Term

#: The least time for rechecking a witness, even at the time limit.
_GRACE = 1
_NEVER_MET = "no case met the hypotheses"


def search(
    claim: str | Term | Test,
    *,
    given: Iterable[str | Term | Test] | str | Test = (),
    points: Iterable[str] | str = (),
    classes: Iterable[str] | str = (),
    class_count: int | Iterable[int] = 2,
    let: Iterable[str] | str = (),
    integers: Iterable[str] | str = (),
    log_base: str | int | None = None,
    empty_classes: str = "forbid",
    of_graph: bool = False,
    over: Over = None,
    min_points: int = 2,
    max_points: int | None = None,
    random_points: int | None = None,
    tries: int = 1000,
    seed: int = 0,
    timeout: float = 60,
    proof_timeout: float = 3,
    jobs: int = 1,
    scheduler: str | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    progress: Callable[[Progress], None] | None = None,
    warn: Callable[[str], None] | None = None,
) -> SearchResult:
    """The smallest counterexample to a claim about finite metric spaces, or an account of where there is none.

    The claim is over all spaces of the family `over`, all classifiers with `class_count` classes, all values of the
    named `points` and `classes`, and all its other variables. It may instead be a function that takes a FiniteSpace
    (with `of_graph`, its networkx graph) and returns True or False; then so are the hypotheses in `given`.
    The result's `proof` spends up to `proof_timeout` seconds on proving a checked claim for every metric space.

    >>> result = search("abs(f(k,x) - f(k,y)) <= 1.99*d(x,y)", points="x,y", classes="k")
    >>> result.verdict, result.witness.labels
    ('refuted', (1, 2))
    """
    hypotheses: tuple[Any, ...] = (
        tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    )
    subject: Conjecture | Predicate
    if callable(claim):
        if points or classes or let or integers or not all(map(callable, hypotheses)):
            raise InputError("with a Python predicate, `given` takes functions, and nothing else can be named")
        subject = Predicate(claim, hypotheses, of_graph)
    else:
        subject = read_conjecture(
            claim,
            given=hypotheses,
            points=points,
            classes=classes,
            class_count=class_count,
            let=let,
            integers=integers,
            log_base=log_base,
            empty_classes=empty_classes,
            warn=warn,
        )
    jobs = job_count(jobs)
    if not (isinstance(proof_timeout, int | float) and 0 <= proof_timeout < math.inf):
        raise InputError(f"--proof-timeout is {proof_timeout!r}; give a number of seconds, or 0 for no attempt")
    if scheduler is not None and jobs > 1:
        raise InputError("--jobs and --scheduler are alternatives; drop --jobs, and start more Dask workers instead")
    path = None if checkpoint is None else Path(checkpoint)

    def planned(over: Over) -> Plan:
        reach = jobs * (100 if scheduler else 1) * (100 if path else 1)
        sizes: dict[str, Any] = {"min_points": min_points, "max_points": max_points, "random_points": random_points}
        return plan_search(subject, over=over, **sizes, tries=tries, seed=seed, timeout=timeout, reach=reach)

    def run(plan: Plan, deadline: Deadline) -> SearchResult:
        ledger = open_ledger(path, _identity(plan))
        task = Task(subject, timeout / 2, uuid.uuid4().hex)
        stop = Run(plan, task, ledger, path, progress).finish(deadline, jobs, scheduler)
        ahead = [ledger.ahead[index][1] for index in sorted(ledger.ahead)] if stop else []
        result = _concluded(plan, sum(ahead, ledger.tally), stop, max(deadline, Deadline.after(_GRACE)))
        return replace(result, proof_timeout=proof_timeout)

    start = time.monotonic()
    try:
        plan = planned(over)
    except OutOfTime:
        note = "the time limit was reached while the spaces were being read"
        return SearchResult("unknown", None, subject.reading(), "no space", 0, note=note)
    deadline = Deadline(start + timeout)
    if warn is not None and scheduler is None and plan.seconds() > 2 * timeout * jobs:
        warn(f"this scope may take about {plan.seconds() // jobs:,} s, and the time limit is {timeout:g} s")
    integers_instead = None
    if plan.hopeful and path is None:
        with suppress(InputError):
            integers_instead = planned("integer:3")
    if integers_instead is None:
        return run(plan, deadline)
    result = run(plan, Deadline(start + timeout / 3))
    if result.verdict != "unknown" or result.note == _NEVER_MET:
        return result
    fallback = run(integers_instead, deadline)
    return replace(fallback, note=fallback.note or "the solver did not settle all real metrics, so integers were tried")


def _identity(plan: Plan) -> dict[str, Any]:
    subject = plan.subject
    classes = isinstance(subject, Conjecture) and subject.has_classes and (subject.class_counts, subject.empty_classes)
    return {
        "claim": subject.reading() + (f" with code {subject.digest()[:12]}" if isinstance(subject, Predicate) else ""),
        "family": f"a list with digest {plan.family.digest()[:12]}"
        if isinstance(plan.family, Listed)
        else plan.family_name,
        "number of points": f"{plan.sizes[0]} to {plan.sizes[-1]}",
        "number of classes": f"{', '.join(map(str, classes[0]))} (empty: {classes[1]})" if classes else "none",
        "random search": f"{plan.tries} tries to {plan.random_sizes[-1]} points, seed {plan.seed}"
        if plan.tries
        else "none",
    }


def _concluded(plan: Plan, tally: Tally, stop: Stop | None, deadline: Deadline) -> SearchResult:
    subject = plan.subject
    conjecture = subject if isinstance(subject, Conjecture) else None
    sampled = SAMPLED in tally.methods
    cases = None if plan.family is None else tally.samples if sampled else tally.cases

    def rechecked(finding: Finding | None, outcome: str) -> Witness | None:
        if finding is None:
            return None
        if conjecture is None:
            return Witness(finding.case.distances, None, {}, names=finding.case.names)
        try:
            return witness(conjecture, finding.case, outcome, deadline)
        except OutOfTime:
            return None

    def result(verdict: str, note: str | None, found: Witness | None = None) -> SearchResult:
        exact = "solver" if plan.family is None or SOLVER in tally.methods else "enumeration"
        evidence = None if verdict != "checked" else "samples" if sampled else exact
        tightest = None if found or tally.refutation else rechecked(tally.tightest, "holds")
        reached = len(found.distances) if found and verdict == "refuted" else None
        searched = scope(
            plan, tally, min(filter(None, (reached, stop.size if stop else None)), default=None), bool(reached)
        )
        return SearchResult(verdict, evidence, subject.reading(), searched, cases, found, tightest, note, conjecture)

    for verdict, outcome, finding in (
        ("refuted", "fails", tally.refutation),
        ("undefined", "undefined", tally.undefined),
    ):
        if finding is None:
            continue
        if (found := rechecked(finding, outcome)) is None:
            return result("unknown", "a suspected counterexample could not be confirmed by the reference evaluator")
        size = len(found.distances)
        doubtful = sampled or tally.undecided or (stop and stop.size < size) or size > plan.sizes[-1] + 1
        smallest = size == next(plan.levels(plan.sizes))[0]
        return result(verdict, "a witness with fewer points may exist" if doubtful and not smallest else None, found)
    if stop is not None:
        return result("unknown", stop.reason)
    if tally.undecided:
        return result("unknown", "no counterexample was confirmed, but a part of the scope could not be decided")
    return result("checked", None) if tally.cases else result("unknown", _NEVER_MET)
