"""Claims files: a paper's steps as TOML, in format 1."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from exactwidth.audits.entries import Entry
from exactwidth.audits.reading import SHARED_KEYS, STEP_KEYS, read_steps
from exactwidth.audits.steps import Paper
from exactwidth.audits.toml_lines import Lines, read_toml
from finite_spaces import SpaceError
from finite_spaces.api.text import read_text
from proofs_check.errors import InputError

FORMAT = 1
_TOP_KEYS = ("format", "title", "note", *SHARED_KEYS, "step")


def read_claims_file(path: Path, shown: str) -> Paper:
    """The paper in the file. Messages call the file `shown`."""
    try:
        text = read_text(path, advice="a claims file is TOML text with a [[step]] for each claim")
    except SpaceError as error:
        raise InputError(f"{shown}: {error}") from None
    document, top_lines, step_lines = read_toml(text, shown)
    top = _entry(document, top_lines, shown, "")
    version = document.get("format", FORMAT)
    if str(version) != str(FORMAT):
        newer = type(version) is int and version > FORMAT
        mend = "upgrade exactwidth to read it" if newer else f"write format = {FORMAT}"
        raise top.error("format", f"the file has format {version!r}, and this version reads format {FORMAT}; {mend}")
    top.allow(_TOP_KEYS, STEP_KEYS, "in a step, below a line [[step]]")
    tables = document.get("step", [])
    if not (isinstance(tables, list) and all(isinstance(table, dict) for table in tables)):
        raise top.error("step", "start each step with a line [[step]], in double brackets")
    if not tables:
        raise InputError(f'{shown}: there are no steps; add a line [[step]], then id = "..." and claim = "..."')
    if len(step_lines) != len(tables):  # The steps are inline tables, as in step = [{...}].
        step_lines = [Lines(top_lines.keys.get("step", 1))] * len(tables)
    entries = []
    for number, (table, lines) in enumerate(zip(tables, step_lines, strict=True), 1):
        entries.append(entry := _entry(table, lines, shown, repr(table["id"]) if table.get("id") else str(number)))
        entry.allow(STEP_KEYS, _TOP_KEYS, "at the top of the file, above the first [[step]]")
    steps = read_steps(top, entries, path.parent)
    name = path.name.removesuffix(".toml").removesuffix(".claims")
    return Paper(name, top.text("title") or name, steps, top.text("note"))


def _entry(table: dict[str, Any], lines: Lines, shown: str, label: str) -> Entry:
    places = {key: f"{shown}:{line}" for key, line in lines.keys.items()}
    entry = Entry(table, f"{shown}:{lines.start}", label, places)
    for key in ("claim", "given", "let", "int"):
        if key in lines.swallowed:
            raise entry.error(key, f"in {key}: {lines.swallowed[key]}")
    return entry
