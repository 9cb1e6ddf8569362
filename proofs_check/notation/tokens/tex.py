r"""Cuts LaTeX into tokens as TeX does. The reader of formulas and the reader of manuscripts both use it.

A token is a command (`\alpha`, `\,`), a comment with its line's end, a run of blanks, or one character.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

_REST = r"\\.|%[^\n]*\n?|\s+|."
_TOKEN = re.compile(rf"\\[A-Za-z]+|{_REST}", re.DOTALL)
_TOKEN_WITH_AT = re.compile(rf"\\[A-Za-z@]+|{_REST}", re.DOTALL)


class TexToken(NamedTuple):
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def token_at(text: str, at: int, at_is_letter: bool = False) -> str:
    r"""The token that starts at this offset, or "" at the end. `at_is_letter` is the state after `\makeatletter`."""
    match = (_TOKEN_WITH_AT if at_is_letter else _TOKEN).match(text, at)
    return match[0] if match else ""


def tokenise(text: str, at_is_letter: bool = False) -> list[TexToken]:
    """Every token, blanks and comments too, so that joining them gives the text back."""
    pattern = _TOKEN_WITH_AT if at_is_letter else _TOKEN
    return [TexToken(match[0], match.start()) for match in pattern.finditer(text)]


def is_command(token: str) -> bool:
    return len(token) > 1 and token[0] == "\\"


def is_word(token: str) -> bool:
    """Whether the token is a command made of letters, after which TeX skips blanks."""
    return is_command(token) and (token[-1].isalpha() or len(token) > 2)


def is_comment(token: str) -> bool:
    return token[:1] == "%"


def spell(tokens: Iterable[str]) -> tuple[str, list[int]]:
    r"""Text that cuts into these tokens again, and the offset of each. `\le` and `x` are kept apart by a blank."""
    parts: list[str] = []
    starts: list[int] = []
    length, previous = 0, ""
    for token in tokens:
        if token[:1].isalpha() and is_word(previous) and previous[-1] != " ":
            parts.append(" ")
            length += 1
        parts.append(token)
        starts.append(length)
        length, previous = length + len(token), token
    return "".join(parts), starts
