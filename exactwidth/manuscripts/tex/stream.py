"""A manuscript's files as one stream of TeX tokens, each with its place, and the ways in which TeX takes arguments."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from exactwidth.manuscripts.document import UNREADABLE, Source, Span
from proofs_check.api.text import is_word, spell, token_at
from proofs_check.errors import InputError

PARAGRAPH = "\\par"
_PROSE = re.compile(r"[^\\%${}\[\]~&*\s\ufffd][^\\%${}\[\]~&*\n\ufffd]*")
_MARKER = re.compile(r"%[%\s]*exactwidth\b", re.IGNORECASE)


class Token(NamedTuple):
    """A command, one blank, one character, a marker's comment, a run of prose, or `UNREADABLE` with its reason."""

    text: str
    origin: Span


class TexError(InputError):
    """Something that TeX would stop at, too."""

    def __init__(self, token: Token, cause: str) -> None:
        super().__init__(f"{line_of(token)}: {cause}")
        self.token, self.cause = token, cause


def line_of(token: Token) -> str:
    place = token.origin.place
    return f"{place.file}:{place.line}"


def unreadable(reason: str, origin: Span) -> Token:
    return Token(UNREADABLE + reason, origin)


def text_of(tokens: Iterable[Token]) -> str:
    return spell(token.text[0] if token.text[0] == UNREADABLE else token.text for token in tokens)[0].strip()


def tokens_of(text: str, origin: Span) -> list[Token]:
    """The tokens of LaTeX that the program supplies in place of what stands at `origin`."""
    stream = Stream()
    stream.at_is_letter = True
    stream.open(Source("", text))
    return [Token(token.text, origin) for token in iter(stream.next, None)]


def braced(tokens: Iterable[Token], origin: Span) -> list[Token]:
    return [Token("{", origin), *tokens, Token("}", origin)]


def split(tokens: Iterable[Token], separator: str = ",") -> list[list[Token]]:
    """The parts between the separators that are outside braces, each without its outer blanks and braces."""
    parts: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.text == "{") - (token.text == "}")
        if token.text == separator and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return [unbraced(stripped(part)) for part in parts]


def stripped(tokens: list[Token]) -> list[Token]:
    visible = [position for position, token in enumerate(tokens) if token.text != " "]
    return tokens[visible[0] : visible[-1] + 1] if visible else []


def unbraced(tokens: list[Token]) -> list[Token]:
    """The tokens without their braces, if they are one group."""
    depth = 0
    for position, token in enumerate(tokens):
        depth += (token.text == "{") - (token.text == "}")
        if depth <= 0:
            return tokens[1:-1] if 0 < position == len(tokens) - 1 else tokens
    return tokens


@dataclass
class _File:
    source: Source
    at: int
    end: int
    when_closed: Callable[[], None] | None
    resumed: list[Token] = field(default_factory=list)  # what was waiting when the file was opened
    previous: str = "%"  # the last token, on which the meaning of a blank depends


class Stream:
    """Tokens to be read in order: those that were put back, then the open files, innermost first."""

    def __init__(self, tokens: Sequence[Token] = ()) -> None:
        self.waiting = list(reversed(tokens))
        self.at_is_letter = False
        self.taken = 0  # how many tokens have come from files
        self.wasted = 0  # how many were read in a vain search for an argument's end
        self.reached: Span | None = None  # the origin of the last token of the last argument
        self._files: list[_File] = []

    def open(
        self, source: Source, when_closed: Callable[[], None] | None = None, start: int = 0, end: int | None = None
    ) -> None:
        """Read this file, or this stretch of it, next."""
        self._files.append(_File(source, start, len(source.text) if end is None else end, when_closed, self.waiting))
        self.waiting = []

    @property
    def sources(self) -> list[Source]:
        return [file.source for file in self._files]

    @property
    def open_files(self) -> int:
        return len(self._files)

    def put_back(self, tokens: Sequence[Token]) -> None:
        self.waiting += reversed(tokens)

    def next(self, prose: bool = False, this_file: bool = False) -> Token | None:
        """The next token. With `prose`, ordinary text comes in runs; with `this_file`, a file's end is the end."""
        while True:
            if self.waiting:
                return self.waiting.pop()
            if not self._files:
                return None
            file = self._files[-1]
            if file.at < file.end:
                if token := self._cut(file, prose):
                    return token
            elif this_file:
                return None
            else:
                self.waiting = self._files.pop().resumed
                if file.when_closed:
                    file.when_closed()

    def _cut(self, file: _File, prose: bool) -> Token | None:
        """Take one token from the file. TeX drops comments, and blanks at a line's start or after a command's name."""
        start, previous = file.at, file.previous
        run = prose and _PROSE.match(file.source.text, start, file.end)
        text = run[0] if run else token_at(file.source.text, start, self.at_is_letter)[: file.end - start]
        file.at, file.previous = start + len(text), text
        if text[0] == "%":
            if not _MARKER.match(text):
                return None
        elif text[0].isspace():
            if text.count("\n") + (previous[-1] == "\n") > 1:
                text = PARAGRAPH
            elif previous[0] == "%" or is_word(previous):
                return None
            else:
                text = " "
        elif text[0] == "\\" and text[1:].isspace():
            text = "\\ "
        self.taken += 1
        return Token(text, Span(file.source, start, file.at))

    def peek(self) -> str:
        token = self.next(this_file=True)
        if token is None:
            return ""
        self.waiting.append(token)
        return token.text

    def next_visible(self) -> Token | None:
        while (token := self.next(this_file=True)) and token.text == " ":
            pass
        return token

    def accept(self, text: str, adjacent: bool = False) -> bool:
        """Take the next token that is not blank, if it is this one. Otherwise take nothing."""
        passed = []
        while token := self.next(this_file=True):
            if token.text == text:
                self.reached = token.origin
                return True
            passed.append(token)
            if adjacent or token.text != " ":
                break
        self.put_back(passed)
        return False

    def until(self, closing: Sequence[str], asker: Token, opening: str = "") -> list[Token]:
        """The tokens before the first `closing` outside braces, which is taken too. An `opening` nests with it."""
        tokens: list[Token] = []
        depth, nested, last, length = 0, 0, closing[-1], len(closing)
        level = length > 1 and last == "}"  # the last brace of `\end{name}` is one deep
        while token := self.next(this_file=True):
            tokens.append(token)
            text = token.text
            if text == last and depth == level and (length == 1 or [t.text for t in tokens[-length:]] == list(closing)):
                if not nested:
                    self.reached = token.origin
                    return tokens[:-length]
                nested -= 1
            elif text == "{":
                depth += 1
            elif text == "}":
                depth -= 1
                if depth < 0:
                    break
            elif text == opening and not depth:
                nested += 1
        self.put_back(tokens)
        self.wasted += len(tokens)
        raise TexError(asker, f"an argument that starts here never ends; add the `{''.join(closing)}`")

    def argument(self, asker: Token) -> list[Token]:
        """What is in the next braces, or else the next token."""
        markers = []
        while (token := self.next_visible()) and token.text[0] == "%":
            markers.append(token)
        if token is None or token.text == "}":
            self.put_back([*markers, token] if token else markers)
            raise TexError(asker, f"`{asker.text}` lacks an argument; add it in braces")
        self.reached = token.origin
        tokens = self.until("}", asker) if token.text == "{" else [token]
        self.put_back(markers)
        return tokens

    def option(self, asker: Token) -> list[Token] | None:
        return unbraced(self.until("]", asker)) if self.accept("[") else None

    def skip_raw(self, pattern: str) -> str | None:
        """Pass over the file's text as far as the pattern matches, without cutting it. None if it is already cut."""
        if self.waiting or not self._files:
            return None
        file = self._files[-1]
        match = re.compile(pattern, re.DOTALL).match(file.source.text, file.at, file.end)
        if match is None:
            return ""
        file.at, file.previous = match.end(), "}"
        return match[0]

    def before_end(self, tokens: Sequence[Token]) -> None:
        """Have these tokens read when the present file ends."""
        if self._files:
            self._files[-1].resumed += reversed(tokens)

    def end_file(self, after_this_line: bool) -> None:
        if self._files:
            file = self._files[-1]
            line_end = file.source.text.find("\n", file.at, file.end) if after_this_line else file.at
            file.end = line_end if line_end >= 0 else file.end
