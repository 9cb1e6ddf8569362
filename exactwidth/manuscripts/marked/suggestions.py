"""Proposes a marker for each unmarked display that can be read."""

import re
from collections.abc import Mapping
from contextlib import suppress

from exactwidth.manuscripts.marked.claims import for_markers, read_display
from exactwidth.manuscripts.marked.contents import Manuscript, Suggestion, UnmarkedDisplay
from exactwidth.manuscripts.marked.definedness import needs
from exactwidth.manuscripts.marked.steps import fresh_id
from proofs_check.api.text import GREEK, NotationError, read_names
from proofs_check.errors import InputError
from proofs_check.kernel.terms import Claim, Var
from proofs_check.notation import to_latex, to_plain

_LETTER = rf"(?:(?<![A-Za-z\\_^])(?![Ooe])[A-Za-z]|\\(?!Omega|omega|Theta|pi)(?:{'|'.join(GREEK)}))(?:_[A-Za-z0-9])?"
_CALL = re.compile(rf"({_LETTER}) ?(?:\\left)?\( ?(?:(?:\\[A-Za-z]+|\w)(?:_\w)? ?(?:\\right)?\)|[^(),]*,)")


def suggest(manuscript: Manuscript) -> tuple[Suggestion, ...]:
    """For each unmarked display, a marker with the hypotheses under which it has a value, or why there is none."""
    taken = {str(step.table["id"]) for step in manuscript.steps}
    return tuple(_suggestion(display, manuscript, taken) for display in manuscript.unmarked)


def _read(formula: str, shared: Mapping[str, list[str]]) -> tuple[Claim, list[str]]:
    """The claim, and the letters that it calls: brackets around one symbol, or around a list, are no product."""
    declared = shared.get("function", [])
    if letters := list(dict.fromkeys(_CALL.findall(formula))):
        with suppress(InputError):
            claim = read_display(formula, {**shared, "function": declared + letters}, lambda _: None)[0]
            called = dict(claim.functions)
            return claim, [letter for letter in letters if read_names(letter)[0] in called]
    return read_display(formula, shared, lambda _: None)[0], []


def _suggestion(display: UnmarkedDisplay, manuscript: Manuscript, taken: set[str]) -> Suggestion:
    if display.fault:
        return Suggestion(display.where, reason=display.fault)
    try:
        claim, functions = _read(display.formula, manuscript.shared)
    except InputError as error:
        cause = error.cause if isinstance(error, NotationError) else str(error)
        return Suggestion(display.where, reason=for_markers(cause))
    hypotheses, integers = needs(claim)
    options = [f"id {fresh_id(display.label, display.where, taken)}"]
    options += [f"given {to_latex(hypothesis)}" for hypothesis in hypotheses]
    options += [f"int {', '.join(to_latex(Var(name)) for name in integers)}"] if integers else []
    options += [f"function {', '.join(functions)}"] if functions else []
    return Suggestion(display.where, "% exactwidth: " + "; ".join(options), to_plain(claim.conclusion))
