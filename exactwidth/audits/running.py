"""Running steps: each on a worker process, several at once, with a verdict for every link of a chain."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from exactwidth.audits.formulas import with_keys
from exactwidth.audits.results import Answer, Link, Outcome
from exactwidth.audits.steps import FAILED, NUMBER_SECONDS, SPACE_SECONDS, VERDICTS, Step, ends
from exactwidth.manuscripts.marked.contents import WrittenLink
from finite_spaces import SpaceError
from proofs_check.api.terms import links
from proofs_check.api.verdicts import Result, decide, worker
from proofs_check.errors import InputError
from proofs_check.kernel.terms import Claim, Term, free_sequences, free_variables
from proofs_check.notation import read_claim

if TYPE_CHECKING:
    from exactwidth.conjectures import SearchResult
    from exactwidth.conjectures.language.conjecture import Conjecture

#: A search watches the clock itself, and then says how far it got. It is killed only if it is this late.
_GRACE = 3
#: A further worker takes longer to start than a short audit takes to finish, so it waits this long first.
_PATIENCE = 0.3
#: The share of a step's time limit that the search for a repair gets.
_REPAIR_SHARE = 0.3


def run_papers(
    papers: Sequence[Sequence[Step]], timeout: float | None, jobs: int, progress: Callable[[int, int], object] | None
) -> list[tuple[Outcome, ...]]:
    """The outcomes of each paper's steps, in order. Each of `jobs` threads, the caller's too, drives one worker."""
    waiting = deque((number, step) for number, steps in enumerate(papers) for step in steps)
    repaired, total = {(number, step.repairs) for number, step in waiting}, len(waiting)
    outcomes: dict[tuple[int, str], Outcome] = {}
    errors: list[Exception] = []
    over = threading.Event()

    def work(patience: float) -> None:
        over.wait(patience)
        while not over.is_set():
            try:
                number, step = waiting.popleft()
            except IndexError:
                break
            try:
                outcomes[number, step.id] = run_step(step, timeout, propose=(number, step.id) not in repaired)
            except Exception as error:
                errors.append(error)
                break
            if progress is not None:
                progress(len(outcomes), total)
        over.set()

    others = [threading.Thread(target=work, args=(_PATIENCE,), daemon=True) for _ in range(min(jobs, total) - 1)]
    for thread in others:
        thread.start()
    try:
        work(0)
    finally:
        over.set()
    for thread in others:
        thread.join()
    if errors:
        raise errors[0]
    return [tuple(outcomes[number, step.id] for step in steps) for number, steps in enumerate(papers)]


def run_step(step: Step, timeout: float | None = None, *, propose: bool = True) -> Outcome:
    """`timeout`, which overrides the step's own, is for the claim and then again for each part that is tried.

    With `propose`, a claim about numbers that fails comes with a proved repair, if a cheap one is found.
    """
    if step.trusted or step.claim is None:
        return Outcome(step)
    seconds = timeout or step.timeout or (NUMBER_SECONDS if step.conjecture is None else SPACE_SECONDS)
    try:
        outcome = _run_chain(step, step.claim, seconds)
    except (InputError, SpaceError) as error:
        raise InputError(f"{step.source}, step {step.id!r}: {with_keys(str(error))}") from None
    if propose and isinstance(outcome.answer, Result) and outcome.verdict in ("refuted", "undefined"):
        from proofs_check.algebra import repair

        return replace(outcome, proposed_repair=repair(step.claim, outcome.answer, seconds * _REPAIR_SHARE))
    return outcome


def _run_chain(step: Step, claim: Claim, seconds: float) -> Outcome:
    """The whole claim comes first: a proof of it is one certificate, and settles every link."""
    only_cases = step.is_generalised and bool(step.up_to) and _has_only_integers(claim)  # Another step has its proof.

    def answer(statement: Term) -> Answer:
        if step.conjecture is not None:
            return _about_spaces(step.conjecture, statement, step.spaces, seconds)
        own = replace(claim, conclusion=statement)
        if only_cases and (finite := _about_numbers(own, step.up_to, seconds, proving=False)).verdict != "unknown":
            return finite
        return _about_numbers(own, step.up_to, seconds)

    whole, parts = answer(claim.conclusion), links(claim.conclusion)
    written = (
        step.links if len(step.links) == len(parts) else [WrittenLink(n + 1, step.where, "") for n in range(len(parts))]
    )

    def about_link(part: Term) -> Answer:
        if len(parts) == 1 or whole.verdict in ("proved", "vacuous"):
            return whole
        if (step.conjecture is not None or only_cases) and whole.verdict not in FAILED:
            return whole  # It is checked, or the search was cut short, as it would be on a link.
        if whole.verdict == "checked":  # The link's cases are done, so only a quick proof can add anything.
            alone = _about_numbers(replace(claim, conclusion=part), {}, seconds / 10)
            return whole if alone.verdict == "unknown" else alone
        return answer(part)

    found = tuple(
        Link(part, each.where, about_link(part), each.number, each.latex)
        for part, each in zip(parts, written, strict=True)
    )
    worst = min((link.answer for link in found), key=_rank)
    if worst.verdict == "vacuous":
        whole = worst
    elif isinstance(worst, Result) and (whole.verdict not in FAILED or _rank(worst) < _rank(whole)):
        whole = whole if worst.verdict == whole.verdict else _from_links(claim, worst, found)
    overall = ends(claim.conclusion) if whole.verdict in ("refuted", "undefined") else None
    return Outcome(step, whole, found, Link(overall, step.where, answer(overall)) if overall else None)


def _has_only_integers(claim: Claim) -> bool:
    """Then each case of a finite check can be evaluated."""
    terms = (claim.conclusion, *claim.given)
    return set(free_variables(*terms)) <= set(claim.integers) and not (free_sequences(*terms) or claim.functions)


def _rank(answer: Answer) -> int:
    return VERDICTS.index(answer.verdict)


def _from_links(claim: Claim, worst: Result, found: Sequence[Link]) -> Result:
    """The worst link's answer as the whole chain's. A link's certificate does not certify the chain."""
    by_solver = worst.verdict not in (*FAILED, "unknown") and any(link.answer.evidence == "solver" for link in found)
    return replace(worst, claim=claim, certificate=None, evidence="solver" if by_solver else worst.evidence)


def _about_numbers(claim: Claim, up_to: Mapping[str, int], seconds: float, proving: bool = True) -> Result:
    claim = read_claim(claim)  # This drops the declarations of names that only other links have.
    variables = free_variables(claim.conclusion, *claim.given)
    limits = {name: limit for name, limit in up_to.items() if name in variables}
    return decide(claim, seconds, limits, proving=proving)


def _about_spaces(conjecture: Conjecture, statement: Term, spaces: Mapping[str, Any], seconds: float) -> SearchResult:
    from exactwidth.conjectures import SearchResult

    arguments = (conjecture, statement, dict(spaces), seconds)
    try:
        return worker.call(_search, *arguments, seconds=seconds + _GRACE, preload=("exactwidth.conjectures",))
    except worker.Stopped as stop:
        late = isinstance(stop, worker.OutOfTime)
        note = worker.OUT_OF_TIME if late else "the search ran out of memory, or stopped inside a library"
        return SearchResult("unknown", None, conjecture.reading(), "no size in full", None, note=note)


def _search(conjecture: Conjecture, statement: Term, spaces: dict[str, Any], seconds: float) -> SearchResult:
    from exactwidth.conjectures import search

    # A link that names no classifier still speaks only of the spaces that the whole claim is about.
    fewest = min(map(conjecture.fewest_points, conjecture.class_counts))
    return search(
        statement,
        given=conjecture.claim.given,
        points=conjecture.points,
        classes=conjecture.classes,
        class_count=conjecture.class_counts,
        integers=conjecture.claim.integers,
        empty_classes=conjecture.empty_classes,
        timeout=seconds,
        proof_timeout=0,
        over=spaces["over"],
        min_points=max(spaces.get("min_points", 2), fewest),
        max_points=spaces["max_points"],
    )
