"""From tables of keys to steps. Every formula is read, and every id is resolved, before anything is run."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from exactwidth.audits.entries import Entry, nearest
from exactwidth.audits.formulas import blamed, check_definitions, read_about_numbers, read_about_spaces, with_keys
from exactwidth.audits.steps import KINDS, SPACE_SECONDS, TRUSTED, VERDICTS, Step
from exactwidth.audits.support import dependencies
from exactwidth.manuscripts.markers import SORTS
from proofs_check.api.terms import read_limits
from proofs_check.errors import InputError
from proofs_check.kernel.terms import Claim
from proofs_check.notation import to_plain

#: The keys that may also stand at the top of a file, for every step.
SHARED_KEYS = ("given", "int", "let", "function", "log_base", *SORTS)
_MOST_FAULTS = 100
_EXPANSION = 2.5  # Beyond this growth in length, a reader no longer recognises the claim.
_SPACE_KEYS = ("over", "max_points", "min_points", "point", "class", "classes", "empty_classes")
STEP_KEYS = (
    *("id", "where", "claim", *SHARED_KEYS, "up_to", "timeout", "note", "kind", "expect", "repairs", "uses"),
    *("generalises", "changes"),
    *TRUSTED,
    *_SPACE_KEYS,
)


def read_steps(top: Entry, entries: Sequence[Entry], folder: Path) -> tuple[Step, ...]:
    """The steps, with the shared keys of `top` applied to each. A file of spaces is looked for in `folder`."""
    check_definitions(top, entries)
    steps, faults = [], []
    for entry in entries:
        try:
            steps.append(_read_step(top, entry, folder))
        except InputError as error:
            faults.append(str(error))
    if faults:
        more = [f"There are {len(faults) - _MOST_FAULTS:,} more errors."] * (len(faults) > _MOST_FAULTS)
        raise InputError("\n".join((*faults[:_MOST_FAULTS], *more)))
    _check_ids(steps, entries)
    generalised = {step.generalises for step in steps}
    return tuple(replace(step, is_generalised=True) if step.id in generalised else step for step in steps)


def _read_step(top: Entry, entry: Entry, folder: Path) -> Step:
    if not entry.text("id"):
        raise entry.error("id", 'it has no id; give it a short name, as in id = "union-bound"')
    trusted = None if entry.fault else _trusted(entry)
    step = Step(
        id=entry.text("id"),
        where=entry.text("where") or entry.source,
        source=entry.source,
        kind=entry.choice("kind", KINDS) or "step",
        timeout=entry.seconds("timeout"),
        expect=entry.choice("expect", (trusted,) if trusted else VERDICTS[::-1]),
        repairs=_one_id(entry, "repairs"),
        generalises=_one_id(entry, "generalises"),
        changes=entry.text("changes"),
        uses=tuple(dict.fromkeys(entry.names("uses"))),
        note=entry.text("note"),
        trusted=trusted,
        reason=entry.text(trusted) if trusted else "",
        fault=entry.fault,
    )
    if "claim" not in entry:
        return step
    warnings: dict[str, None] = {}
    read = _about_spaces if any(key in entry for key in _SPACE_KEYS) else _about_numbers
    try:
        step = read(step, top, entry, folder, lambda message: warnings.setdefault(with_keys(message)))
    except InputError:
        if not trusted:
            raise
        # What is not run need not be in the notation: a cited theorem may be stated in words.
        return replace(step, wording=entry.text("claim"))
    return replace(step, warnings=tuple(warnings))


def _trusted(entry: Entry) -> str | None:
    """Why the step is not run, if it is not."""
    keys = [key for key in TRUSTED if key in entry]
    if len(keys) > 1:
        raise entry.error("argued", "it is both cited and argued; keep one, and put the other's text in note")
    if keys and not entry.text(keys[0]):
        raise entry.error(keys[0], f"{keys[0]} is empty; give the reference or the argument")
    if keys or "claim" in entry:
        return next(iter(keys), None)
    if entry.choice("kind", KINDS) == "theorem" and entry.names("uses"):
        return "argued"
    raise entry.error("", 'it has no claim; add claim = "...", or cited or argued for a step that is not run')


def _one_id(entry: Entry, key: str) -> str | None:
    if len(names := entry.names(key)) > 1:
        raise entry.error(key, f"a step {key} one other step; write a step for each")
    return next(iter(names), None)


def _about_numbers(step: Step, top: Entry, entry: Entry, folder: Path, warn: Callable[[str], None]) -> Step:
    claim = read_about_numbers(top, entry, warn)
    limits = entry.settings("up_to")
    with blamed(top, entry, "up_to"):
        return replace(step, claim=claim, up_to=read_limits(limits, claim), wording=_as_written(entry, claim))


def _as_written(entry: Entry, claim: Claim) -> str:
    """The claim's own text, if its definitions make it much longer."""
    text = entry.text("claim")
    return text if entry.claim is None and len(to_plain(claim.conclusion)) > _EXPANSION * len(text) else ""


def _about_spaces(step: Step, top: Entry, entry: Entry, folder: Path, warn: Callable[[str], None]) -> Step:
    from exactwidth.conjectures.running.plans import plan_search

    present = next(key for key in _SPACE_KEYS if key in entry)
    for key, example in (("over", '"integer:3"'), ("max_points", "5")):
        if key not in entry:
            raise entry.error(present, f"{present} makes this a claim about spaces; add {key}, as in {key} = {example}")
    for key in ("function", "up_to", *SORTS):
        if key in entry:
            raise entry.error(key, f"{key} is for claims about numbers; remove it, or remove over and max_points")
    conjecture = read_about_spaces(top, entry, warn)
    over = entry.text("over")
    if not re.fullmatch(r"graphs|trees|metrics|integer:\s*[1-9]\d*", over):
        if not over or not os.path.isfile(folder / over):
            families = "graphs, trees, integer:K, metrics or a file of spaces beside this one"
            raise entry.error("over", f"over cannot be {over!r}; choose {families}")
        over = str((folder / over).absolute())
    sizes: dict[str, Any] = {key: size for key in ("min_points", "max_points") if (size := entry.count(key))}
    if step.trusted is None:
        with blamed(top, entry, "over"):
            plan_search(conjecture, over=over, timeout=step.timeout or SPACE_SECONDS, **sizes)
    return replace(step, claim=conjecture.claim, conjecture=conjecture, spaces={"over": over, **sizes})


def _check_ids(steps: Sequence[Step], entries: Sequence[Entry]) -> None:
    by_id: dict[str, Entry] = {}
    for step, entry in zip(steps, entries, strict=True):
        if (first := by_id.setdefault(step.id, entry)) is not entry:
            raise entry.error("id", f"the step at {first.source} has this id too; rename one of the two")
    for entry in entries:
        for key in ("uses", "repairs", "generalises"):
            for name in entry.names(key):
                if name not in by_id:
                    mend = f"did you mean {guess!r}?" if (guess := nearest(name, by_id)) else "add it, or remove the id"
                    raise entry.error(key, f"in {key}: no step has the id {name!r}; {mend}")
    try:
        TopologicalSorter(dependencies(steps)).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        shown = " -> ".join(cycle if len(cycle) < 9 else [*cycle[:4], "...", *cycle[-3:]])
        message = f"there is a cycle, {shown}, where each step uses the next or is replaced by it; remove one link"
        raise by_id[cycle[0]].error("uses", message) from None
