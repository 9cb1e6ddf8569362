"""A review of a loaded manuscript, with a user's settings."""

import os
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from exactwidth.cluster import job_count
from exactwidth.manuscripts.document import Document
from exactwidth.manuscripts.tex.files import shown_as
from exactwidth.review.following import follow
from exactwidth.review.results import Review
from exactwidth.review.running.cache import Cache, cache_folder
from exactwidth.review.running.scheduling import Runner, locally, on_cluster
from exactwidth.review.tasks import DEFAULT_TIMEOUT
from proofs_check.api.verdicts import time_limit
from proofs_check.errors import InputError

Line = str | tuple[str | os.PathLike[str], int]


@dataclass(frozen=True)
class Settings:
    at: Sequence[Line] = ()
    timeout: float | None = None
    jobs: int | None = None
    scheduler: str | None = None
    cache: bool = True


def review_document(
    document: Document, settings: Settings, progress: Callable[[int, int], object] | None = None
) -> Review:
    timeout = DEFAULT_TIMEOUT if settings.timeout is None else time_limit(settings.timeout)
    jobs, lines = job_count(settings.jobs), [_line(each, document) for each in settings.at]
    cache = Cache(cache_folder()) if settings.cache else None
    with (
        locally(jobs) if settings.scheduler is None else on_cluster(settings.scheduler) as spread,
        cache.memo(document.files[0]) if cache else nullcontext() as memo,
    ):
        review = follow(document, Runner(spread, cache, progress), at=lines, timeout=timeout, memo=memo)
    found = {(link.file, link.line) for link in review.links}
    notes = [
        f"{file}:{line}: no link has its relation on this line" for file, line in lines if (file, line) not in found
    ]
    if cache:
        cache.expire()
        notes += [f"{cache.fault}; the next review will start afresh"] if cache.fault else []
    return replace(review, warnings=(*review.warnings, *notes))


def _line(at: Line, document: Document) -> tuple[str, int]:
    """A file of the manuscript, as reports name it, and a line. A bare number is a line of the main file."""
    if isinstance(at, str):
        parts = at.strip().removesuffix(":").split(":")
        if len(parts) > 2 and parts[-2].isdecimal():  # FILE:LINE:COLUMN, as a report prints it
            parts.pop()
        name, number = ":".join(parts[:-1]), parts[-1]
    else:
        name, number = os.fspath(at[0]), str(at[1])
    if not (number.isascii() and number.isdecimal() and len(number) < 10 and int(number)):
        raise InputError(f"--at {at}: give a file and a line, as in --at paper.tex:12")
    main, real = document.files[0], {os.path.realpath(file): file for file in document.files}
    for folder in (Path(), main.parent):
        if "\0" not in name and (file := real.get(os.path.realpath(folder / name if name else main))):
            return shown_as(file), int(number)
    raise InputError(
        f"--at {at}: the manuscript reads no file {name}; name it as the report does, such as {shown_as(main)}"
    )
