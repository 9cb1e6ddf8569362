"""`audit`: read every target, run the steps of all of them together, and gather the outcomes by paper."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence

from exactwidth.audits.results import Audit, PaperAudit
from exactwidth.audits.running import run_papers
from exactwidth.audits.steps import Paper
from exactwidth.audits.targets import DEFAULT_PAPERS, choose, read_target
from exactwidth.cluster import job_count
from proofs_check.api.verdicts import time_limit
from proofs_check.errors import InputError

Target = str | os.PathLike[str]


def audit(
    target: Target | Iterable[Target] | None = None,
    *,
    only: str | Iterable[str] = (),
    timeout: float | None = None,
    jobs: int | None = None,
    progress: Callable[[int, int], object] | None = None,
    allow_inputs: Iterable[Target] = (),
) -> Audit:
    """Check each step of a claims file, a manuscript or a bundled paper, or of several; by default, of both papers.

    `only` has ids, or patterns such as `grid-*`; a theorem brings the steps that it rests on. `timeout` is in seconds
    for each claim, `jobs` is how many run at once, and `progress` is told how many steps are done, and of how many.
    `allow_inputs` has further folders whose files a manuscript may input.

    >>> audit("sample-width", only="grid-size").step("grid-size").verdict
    'proved'
    """
    timeout = None if timeout is None else time_limit(timeout)
    return audit_papers(read_targets(target, allow_inputs), only, timeout, job_count(jobs), progress)


def read_targets(target: Target | Iterable[Target] | None, allow_inputs: Iterable[Target] = ()) -> list[Paper]:
    targets = DEFAULT_PAPERS if target is None else [target] if isinstance(target, str | os.PathLike) else target
    allowed = tuple(allow_inputs)
    if not (papers := [read_target(each, allowed) for each in dict.fromkeys(targets)]):
        raise InputError("the list of targets is empty; name a claims file, a .tex file or a bundled paper")
    return papers


def audit_papers(
    papers: Sequence[Paper],
    only: str | Iterable[str],
    timeout: float | None,
    jobs: int,
    progress: Callable[[int, int], object] | None,
) -> Audit:
    patterns = [only] if isinstance(only, str) else list(only)
    chosen = choose(papers, patterns) if patterns else [paper.steps for paper in papers]
    outcomes = zip(papers, run_papers(chosen, timeout, jobs, progress), strict=True)
    return Audit(tuple(PaperAudit(paper, steps) for paper, steps in outcomes if steps or not patterns))
