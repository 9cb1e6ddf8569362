"""Following a manuscript's argument: every link of every display gets a status."""

import sys
from collections.abc import Callable, Iterable
from os import PathLike
from types import ModuleType
from typing import Any

from exactwidth.review.results import Review, ReviewedLink

__all__ = ["Review", "ReviewedLink", "review"]


def review(
    path: str | PathLike[str],
    *,
    at: str | Iterable[str | tuple[str | PathLike[str], int]] = (),
    timeout: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: bool = True,
    allow_inputs: Iterable[str | PathLike[str]] = (),
    progress: Callable[[int, int], object] | None = None,
) -> Review:
    """Give a status to every link of a LaTeX, Markdown or plain-text manuscript. It needs no markers.

    `at` has lines, such as "paper.tex:12", whose links alone are checked. `timeout` is in seconds for each link. `jobs`
    links run at once, unless `scheduler` names a Dask cluster. `allow_inputs` has further folders whose files the
    manuscript may input, and `progress` is told how many links are done, and of how many.
    """
    from exactwidth.manuscripts.loading import load
    from exactwidth.review.running.reviewing import Settings, review_document

    settings = Settings([at] if isinstance(at, str) else list(at), timeout, jobs, scheduler, cache)
    return review_document(load(path, allow_inputs), settings, progress)


class _Callable(ModuleType):
    """Importing this package binds `exactwidth.review` to it, so calling the package calls the function."""

    def __call__(self, *arguments: Any, **options: Any) -> Review:
        return review(*arguments, **options)


sys.modules[__name__].__class__ = _Callable
