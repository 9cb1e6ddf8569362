"""The formulas of a step, read together with the hypotheses and definitions at the top of its file."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from exactwidth.audits.entries import Entry
from exactwidth.manuscripts.markers import SORTS
from finite_spaces import SpaceError
from proofs_check.errors import InputError
from proofs_check.kernel.terms import Claim, free_variables
from proofs_check.notation import read_claim, read_definitions

if TYPE_CHECKING:
    from exactwidth.conjectures.language.conjecture import Conjecture

_PLAIN = re.compile(r"[^\\{}\x7f-\U0010ffff]*")
_OPTION = re.compile(
    r"(?<![\w-])--(given|int|let|function|log-base|up-to|point|class|classes|over|\w+-classes|\w+-points"
    rf"|{'|'.join(SORTS)})\b"
)


def with_keys(message: str) -> str:
    """The message with each option of the command line spelled as the key that a file has for it."""
    return _OPTION.sub(lambda option: f"`{option[1].replace('-', '_')}`", message)


def check_definitions(top: Entry, entries: Sequence[Entry]) -> None:
    """Refuse a shared definition that no step could read, even if no step uses it."""
    let, base = top.texts("let"), _log_base(top, top) or "e"
    declared = {name.partition(":")[0].strip() for entry in (top, *entries) for name in entry.names("function")}
    if any("over" in entry for entry in entries):
        return  # The vocabulary of spaces gives definitions two readings, so each step reads those that it needs.
    try:
        read_definitions(let, functions=sorted(declared - set(map(_defined_name, let))), log_base=base)
    except InputError:
        with blamed(top, top):
            read_definitions(let, functions=top.texts("function"), log_base=base)


def read_about_numbers(top: Entry, entry: Entry, warn: Callable[[str], None]) -> Claim:
    if entry.claim is not None:
        return entry.claim
    sorts: dict[str, Any] = {key: texts for key in SORTS if (texts := _both(top, entry, key))}
    claim, let, base = entry.text("claim"), _definitions(top, entry), _log_base(top, entry)
    given, integers, functions = (_both(top, entry, key) for key in ("given", "int", "function"))
    warnings: list[str] = []
    with blamed(top, entry):
        read = read_claim(claim, given, integers, let, functions, base, warn=warnings.append, **sorts)
    lone = [group[0] for group in read.independent if len(group) == 1]
    if len(lone := [name for name in lone if name in free_variables(read.conclusion, *read.given)]) > 1:
        mend = f'write independent = "{", ".join(lone)}"'
        raise entry.error("independent", f"each text in independent is a group of its own; for one group, {mend}")
    if warnings and (fewer := _definitions(top, entry, literally=True)) != let:
        own: list[str] = []  # A shared definition that the step turns out not to need is no ground for a warning.
        with suppress(InputError):
            if read_claim(claim, given, integers, fewer, functions, base, warn=own.append, **sorts) == read:
                warnings = own
    for warning in warnings:
        warn(warning)
    return read


def read_about_spaces(top: Entry, entry: Entry, warn: Callable[[str], None]) -> Conjecture:
    from exactwidth.conjectures.language.conjecture import EMPTY_CLASSES, read_conjecture

    claim = entry.text("claim")
    options: dict[str, Any] = {
        "given": _both(top, entry, "given"),
        "integers": _both(top, entry, "int"),
        "let": _definitions(top, entry, reserved=("d", "f", "h")),
        "log_base": _log_base(top, entry),
        "points": entry.names("point"),
        "classes": entry.names("class"),
        "class_count": entry.counts("classes") or 2,
        "empty_classes": entry.choice("empty_classes", EMPTY_CLASSES) or "forbid",
    }
    with blamed(top, entry):
        return read_conjecture(claim, **options, warn=warn)


def _both(top: Entry, entry: Entry, key: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*top.texts(key), *entry.texts(key))))


def _log_base(top: Entry, entry: Entry) -> str | None:
    return entry.choice("log_base", ("e", "2", "10")) or top.choice("log_base", ("e", "2", "10"))


def _definitions(top: Entry, entry: Entry, reserved: Sequence[str] = (), literally: bool = False) -> list[str]:
    """The step's own definitions, after the shared ones that it may need.

    A file may define `h(u)` for its claims about numbers and use `h(x)` in those about spaces, and neither kind of step
    can read the other's definitions. Outside plain ASCII a name has many spellings, so there none is left out,
    unless names are sought `literally`.
    """
    shared, own = top.texts("let"), entry.texts("let")
    names = [_defined_name(definition) for definition in shared]
    waiting = [entry.text("claim"), *_both(top, entry, "given"), *_both(top, entry, "int"), *own]
    unused = {index for index, name in enumerate(names) if name not in reserved}
    needed: set[int] = set()
    while waiting and unused:
        text = waiting.pop()
        found = {index for index in unused if _may_name(text, names[index], literally)}
        needed, unused = needed | found, unused - found
        waiting += [shared[index] for index in found]
    return [*(shared[index] for index in sorted(needed)), *own]


def _may_name(text: str, name: str, literally: bool) -> bool:
    if not ((literally or _PLAIN.fullmatch(text)) and name.isascii() and name.isidentifier()):
        return True
    if "'" in text and "prime" in name:  # x' is x_prime.
        return True
    return name in text and re.search(rf"(?<![A-Za-z]){name}(?![A-Za-z])", text) is not None


def _defined_name(definition: str) -> str:
    return re.split(r"[(=:]", definition)[0].strip()


@contextmanager
def blamed(top: Entry, entry: Entry, usual: str = "claim") -> Iterator[None]:
    """Put before an error the line of the key that holds the text that it is about, or else of `usual`."""
    try:
        yield
    except (InputError, SpaceError) as error:
        message, text = with_keys(str(error)), getattr(error, "text", None)
        for holder in (entry, top):
            for key in ("given", "let", "int", "function", *SORTS):
                if text in holder.texts(key):
                    raise InputError(f"{holder.places.get(key, holder.source)}{entry.naming}: {message}") from None
        about = re.match(r"`(\w+)`|.{0,16}(hypothesis|definition)", message)
        key = (about[1] or {"hypothesis": "given", "definition": "let"}[about[2]]) if about else usual
        raise entry.error(key if key in entry else usual, message) from None
