"""`audit`: read every target, run the steps of all of them together, and gather the outcomes by paper."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable

from exactwidth.audits.results import Audit, PaperAudit
from exactwidth.audits.running import run_papers
from exactwidth.audits.targets import DEFAULT_PAPERS, choose, read_target
from proofs_check.errors import InputError
from proofs_check.runtime.worker import time_limit

_USUAL_MOST_JOBS = 8


def audit(
    target: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None = None,
    *,
    only: str | Iterable[str] = (),
    timeout: float | None = None,
    jobs: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Audit:
    """Check each step of a claims file, a manuscript or a bundled paper, or of several; by default, of both papers.

    `only` has ids, or patterns such as `grid-*`; a theorem brings the steps that it rests on. `timeout` is in seconds
    for each claim, `jobs` is how many run at once, and `progress` is told how many steps are done, and of how many.

    >>> audit("sample-width", only="grid-size").step("grid-size").verdict
    'proved'
    """
    timeout = None if timeout is None else time_limit(timeout)
    if jobs is not None and not (isinstance(jobs, int) and 1 <= jobs <= 256):
        raise InputError(f"--jobs is {jobs!r}; give a number of processes from 1 to 256")
    targets = DEFAULT_PAPERS if target is None else [target] if isinstance(target, str | os.PathLike) else target
    papers = [read_target(each) for each in dict.fromkeys(targets)]
    if not papers:
        raise InputError("the list of targets is empty; name a claims file, a .tex file or a bundled paper")
    patterns = [only] if isinstance(only, str) else list(only)
    chosen = choose(papers, patterns) if patterns else [paper.steps for paper in papers]
    outcomes = zip(papers, run_papers(chosen, timeout, jobs or _cores(), progress), strict=True)
    return Audit(tuple(PaperAudit(paper, steps) for paper, steps in outcomes if steps or not patterns))


def _cores() -> int:
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(available or 1, _USUAL_MOST_JOBS)
