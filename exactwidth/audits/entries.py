"""The keys of one step, from a claims file or a marker, each checked for its type and blamed on its line."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from proofs_check.errors import InputError
from proofs_check.kernel.terms import Claim

#: What people are likely to write for a key, where spelling would not suggest it.
_SYNONYMS = {
    **dict.fromkeys(("assume", "assumptions", "hypotheses", "hypothesis"), "given"),
    **dict.fromkeys(("integer", "integers"), "int"),
    **dict.fromkeys(("formula", "statement"), "claim"),
    **dict.fromkeys(("depends", "depends_on"), "uses"),
    **dict.fromkeys(("comment", "description"), "note"),
    "generalizes": "generalises",
    "vectors": "vector",
    "matrices": "matrix",
    "events": "event",
    "sets": "set",
    "name": "id",
    "version": "format",
}


def nearest(word: str, choices: Collection[str]) -> str | None:
    return next(iter(get_close_matches(word.lower(), choices, n=1)), None)


@dataclass(frozen=True)
class Entry:
    """A table of keys. `source` is its FILE:LINE, `label` names its step, and `places` has each key's own FILE:LINE."""

    values: Mapping[str, Any]
    source: str
    label: str = ""
    places: Mapping[str, str] = field(default_factory=dict)
    #: What a manuscript's reader has already made of the formulas, or why it could make nothing of them.
    claim: Claim | None = None
    fault: str = ""

    def __contains__(self, key: str) -> bool:
        return key in self.values

    @property
    def naming(self) -> str:
        return f", step {self.label}" if self.label else ""

    def error(self, key: str, message: str) -> InputError:
        return InputError(f"{self.places.get(key, self.source)}{self.naming}: {message}")

    def allow(self, keys: Collection[str], elsewhere: Collection[str] = (), home: str = "") -> None:
        """Refuse any other key. Those of `elsewhere` are right in another place, which `home` describes."""
        for key in self.values:
            if key not in keys:
                guess = _SYNONYMS.get(key.lower()) or nearest(key, keys)
                mend = f"did you mean {guess}?" if guess in keys else f"the keys here are {', '.join(keys)}"
                raise self.error(key, f"unknown key {key!r}; {f'it belongs {home}' if key in elsewhere else mend}")

    def text(self, key: str) -> str:
        """The key's text with its blanks and line breaks made single spaces, or "" if it is absent."""
        value = self.values.get(key, "")
        if not isinstance(value, str):
            raise self.error(key, f'{key} must be one text in quotes, as in {key} = "..."')
        return " ".join(value.split())

    def choice(self, key: str, choices: Collection[str]) -> str | None:
        if key not in self:
            return None
        if (value := str(self.values[key]).strip()) not in choices:
            raise self.error(key, f"{key} cannot be {self.values[key]!r}; choose from {', '.join(choices)}")
        return value

    def texts(self, key: str) -> tuple[str, ...]:
        """A list of texts; one text is a list of one. A group of independent names may be a list too."""
        items = self._items(key)
        if key == "independent":
            items = [", ".join(map(str, item)) if isinstance(item, list) else item for item in items]
        if not all(isinstance(item, str) for item in items):
            raise self.error(key, f'{key} must be a list of texts in quotes, as in {key} = ["...", "..."]')
        return tuple(items)

    def names(self, key: str) -> tuple[str, ...]:
        """A list of names, which may also be set apart by commas."""
        return tuple(name.strip() for text in self.texts(key) for name in text.split(",") if name.strip())

    def counts(self, key: str) -> tuple[int, ...]:
        words = [word for item in self._items(key) for word in str(item).split(",")]
        if key in self and not (words and all(re.fullmatch(r"\s*[1-9][0-9]{0,17}\s*", word) for word in words)):
            raise self.error(key, f"{key} must be a positive whole number, as in {key} = 3")
        return tuple(dict.fromkeys(map(int, words)))

    def count(self, key: str) -> int | None:
        if len(counts := self.counts(key)) > 1:
            raise self.error(key, f"{key} must be one number, as in {key} = 3")
        return next(iter(counts), None)

    def settings(self, key: str) -> list[str]:
        """Texts such as `m=40`, which may also be written as a table, `{ m = 40 }`."""
        if isinstance(table := self.values.get(key), dict):
            return [f"{name}={value}" for name, value in table.items()]
        return [str(item) for item in self._items(key)]

    def seconds(self, key: str) -> float | None:
        if key not in self:
            return None
        try:
            value = float(str(self.values[key]))
        except ValueError:
            value = math.nan
        if not 0 < value < math.inf:
            raise self.error(key, f"{key} must be a positive number of seconds, as in {key} = 30")
        return value

    def _items(self, key: str) -> list[Any]:
        value = self.values.get(key, [])
        return list(value) if isinstance(value, list | tuple) else [value]
