"""From what a user names to a paper: a claims file, a manuscript, or the name of a bundled audit."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from exactwidth.audits.claims_files import read_claims_file
from exactwidth.audits.entries import Entry, nearest
from exactwidth.audits.reading import STEP_KEYS, read_steps
from exactwidth.audits.steps import Paper, Step, Unmarked
from exactwidth.audits.support import dependencies, reached
from proofs_check.errors import InputError

DEFAULT_PAPERS = ("sample-width", "boolean-combinations")
_BUNDLED = Path(__file__).parent.parent / "papers"
_FROM_THE_DISPLAY = ("claim", "where")
_SUFFIX = ".claims.toml"


def is_manuscript(path: Path) -> bool:
    return path.suffix.lower() in (".tex", ".ltx", ".latex", ".md", ".markdown")


def read_target(target: str | os.PathLike[str], allow_inputs: Iterable[str | os.PathLike[str]] = ()) -> Paper:
    """A bundled name wins over a folder of that name, and a file wins over both."""
    name, path = os.fspath(target), Path(target)
    bundled = sorted(file.name.removesuffix(_SUFFIX) for file in _BUNDLED.glob(f"*{_SUFFIX}"))
    if name in bundled and not os.path.isfile(name):
        return read_claims_file(_BUNDLED / f"{name}{_SUFFIX}", f"{name}{_SUFFIX}")
    if os.path.isdir(name):
        raise InputError(f"{name} is a folder; name the files in it, as in {path / f'*{_SUFFIX}'}")
    if not os.path.exists(name):
        guess = nearest(name, bundled) or next(filter(os.path.isfile, (name + _SUFFIX, f"{name}.tex")), None)
        mend = f"did you mean {guess}?" if guess else f"name a claims file, a .tex file, or one of {', '.join(bundled)}"
        raise InputError(f"{name}: there is no such file or bundled paper; {mend}")
    return _read_marked(path, allow_inputs) if is_manuscript(path) else read_claims_file(path, name)


def _read_marked(path: Path, allow_inputs: Iterable[str | os.PathLike[str]]) -> Paper:
    from exactwidth.manuscripts.marked.steps import read_manuscript

    manuscript = read_manuscript(path, allow_inputs)
    entries = [
        Entry(marked.table, marked.marker_place, repr(marked.table["id"]), claim=marked.claim, fault=marked.fault)
        for marked in manuscript.steps
    ]
    for entry in entries:
        supplied = {key: value for key, value in entry.values.items() if key not in _FROM_THE_DISPLAY}
        replace(entry, values=supplied).allow(
            [*(key for key in STEP_KEYS if key not in _FROM_THE_DISPLAY), "link", "checked"]
        )
    steps = tuple(
        replace(
            step,
            latex=marked.latex,
            links=marked.links,
            unread=marked.unread,
            warnings=tuple(dict.fromkeys(marked.warnings + step.warnings)),
        )
        for step, marked in zip(read_steps(Entry({}, str(path)), entries, path.parent), manuscript.steps, strict=True)
    )
    unmarked = tuple(Unmarked(display.where, display.text) for display in manuscript.unmarked)
    return Paper(
        path.stem,
        manuscript.title or path.stem,
        steps,
        unmarked=unmarked,
        warnings=manuscript.warnings,
        inputs=manuscript.files,
    )


def choose(papers: Sequence[Paper], patterns: Iterable[str]) -> list[tuple[Step, ...]]:
    """For each paper, the steps whose ids match a pattern, and all that any theorem among them rests on."""
    ids = {step.id for paper in papers for step in paper.steps}
    wanted: set[str] = set()
    for pattern in patterns:
        if not (matching := {pattern} & ids or {name for name in ids if fnmatchcase(name, pattern)}):
            mend = f"did you mean {guess!r}?" if (guess := nearest(pattern, ids)) else "run without --only to list them"
            raise InputError(f"--only: no step has the id {pattern!r}; {mend}")
        wanted |= matching
    return [_with_supports(paper.steps, wanted) for paper in papers]


def _with_supports(steps: Sequence[Step], wanted: set[str]) -> tuple[Step, ...]:
    graph = dependencies(steps)
    for step in steps:
        if step.repairs is not None and not step.uses:
            graph[step.id].append(step.repairs)  # Such a repair rests on what the step that it replaces uses.
    under = reached(graph, (step.id for step in steps if step.id in wanted and step.kind == "theorem"))
    return tuple(step for step in steps if step.id in wanted or step.id in under)
