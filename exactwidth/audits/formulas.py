"""The formulas of a step, read together with the hypotheses and definitions at the top of its file."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from exactwidth.audits.entries import Entry
from proofs_check.errors import InputError
from proofs_check.kernel.terms import Claim
from proofs_check.notation import read_claim, read_definitions

if TYPE_CHECKING:
    from exactwidth.conjectures.conjecture import Conjecture

T = TypeVar("T")

_OPTION = re.compile(
    r"(?<![\w-])--(given|int|let|function|log-base|up-to|point|class|classes|over|\w+-classes|\w+-points)\b"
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
        _blaming(top, top, lambda: read_definitions(let, functions=top.texts("function"), log_base=base))


def read_about_numbers(top: Entry, entry: Entry, warn: Callable[[str], None]) -> Claim:
    claim, base = entry.text("claim"), _log_base(top, entry)
    given, integers, functions = (_both(top, entry, key) for key in ("given", "int", "function"))
    return _with_definitions(
        top, entry, lambda let, warn: read_claim(claim, given, integers, let, functions, base, warn=warn), warn
    )


def read_about_spaces(top: Entry, entry: Entry, warn: Callable[[str], None]) -> Conjecture:
    from exactwidth.conjectures.conjecture import EMPTY_CLASSES, read_conjecture

    claim, base = entry.text("claim"), _log_base(top, entry)
    given, integers = _both(top, entry, "given"), _both(top, entry, "int")
    points, classes, counts = entry.names("point"), entry.names("class"), entry.counts("classes") or 2
    empty = entry.choice("empty_classes", EMPTY_CLASSES) or "forbid"

    def read(let: Sequence[str], warn: Callable[[str], None]) -> Conjecture:
        return read_conjecture(
            claim,
            given=given,
            points=points,
            classes=classes,
            class_count=counts,
            let=let,
            integers=integers,
            log_base=base,
            empty_classes=empty,
            warn=warn,
        )

    return _with_definitions(top, entry, read, warn)


def _both(top: Entry, entry: Entry, key: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*top.texts(key), *entry.texts(key))))


def _log_base(top: Entry, entry: Entry) -> str | None:
    return entry.choice("log_base", ("e", "2", "10")) or top.choice("log_base", ("e", "2", "10"))


def _with_definitions(
    top: Entry, entry: Entry, read: Callable[[Sequence[str], Callable[[str], None]], T], warn: Callable[[str], None]
) -> T:
    """Read with every shared definition, or failing that with those that the step names.

    A file may define `h(u)` for its claims about numbers and use `h(x)` in those about spaces, and neither kind of step
    can read the other's definitions.
    """
    shared, own = top.texts("let"), entry.texts("let")
    warnings: list[str] = []
    try:
        result = read((*shared, *own), warnings.append)
    except InputError:
        warnings.clear()
        texts = (entry.text("claim"), *_both(top, entry, "given"), *own)
        named = _named(shared, texts, reserved=("d", "f", "h") if "over" in entry else ())
        result = _blaming(top, entry, lambda: read((*named, *own), warnings.append))
    for message in warnings:
        warn(with_keys(message))
    return result


def _named(definitions: Sequence[str], texts: Sequence[str], reserved: Sequence[str]) -> list[str]:
    """The definitions that the texts may need. Outside plain ASCII a name has many spellings, so all are kept."""
    needed: list[str] = []
    written = " ".join(texts)
    for definition in reversed(definitions):
        name = _defined_name(definition)
        plain = re.fullmatch(r"[^\\{}']*", written + name) and (written + name).isascii()
        if name not in reserved and (not plain or re.search(rf"(?<![A-Za-z_]){re.escape(name)}\b", written)):
            needed.append(definition)
            written += f" {definition}"
    return needed[::-1]


def _defined_name(definition: str) -> str:
    return re.split(r"[(=:]", definition)[0].strip()


def _blaming(top: Entry, entry: Entry, read: Callable[[], T]) -> T:
    """Put before an error the line of the key that holds the text that it is about."""
    try:
        return read()
    except InputError as error:
        message, text = with_keys(str(error)), getattr(error, "text", None)
        for holder in (entry, top):
            for key in ("given", "let", "int", "function"):
                if text in holder.texts(key):
                    raise InputError(f"{holder.places.get(key, holder.source)}{entry.naming}: {message}") from None
        about = re.match(r"`(\w+)`|.{0,16}(hypothesis|definition)", message)
        key = about and (about[1] or {"hypothesis": "given", "definition": "let"}[about[2]])
        raise entry.error(key if key and key in entry else "claim", message) from None
