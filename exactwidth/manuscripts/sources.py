"""A manuscript's files as one stream of TeX tokens, each with its file and line."""

import codecs
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from proofs_check.errors import InputError

MOST_CHARACTERS = 10_000_000  # in all the files, counting a file each time that it is read
MOST_FILES = 2_000

_TOKEN = re.compile(r"\\[A-Za-z@]+|\\.|%[^\n]*\n?|\s+|.", re.DOTALL)
_PROSE = re.compile(r"[^\\%${}]+")


class Piece(NamedTuple):
    """A command, a comment, a run of blanks or one character. A `final` command is never expanded again."""

    text: str
    place: str
    final: bool = False


def spell(pieces: Iterable[Piece]) -> tuple[str, list[str]]:
    """The pieces as text, with the place of each character."""
    parts: list[str] = []
    places: list[str] = []
    for piece in pieces:
        text = " " if piece.text.isspace() else piece.text
        if parts and text[0].isalpha() and parts[-1][0] == "\\" and parts[-1][-1].isalpha():
            text = " " + text
        if text != " " or (parts and parts[-1] != " "):
            parts.append(text)
            places += [piece.place] * len(text)
    return "".join(parts), places


def text_of(pieces: Iterable[Piece]) -> str:
    return spell(pieces)[0].strip()


def pieces_of(text: str, place: str) -> list[Piece]:
    return [Piece(token, place) for token in _TOKEN.findall(text)]


def _decode(raw: bytes, shown: str) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = raw.decode("utf-16", errors="replace")
    else:
        try:
            text = raw.decode("utf-8")
        except UnicodeDecodeError:
            text = raw.removeprefix(codecs.BOM_UTF8).decode("latin-1")
    if "\0" in text or text.startswith("%PDF"):
        raise InputError(f"{shown}: this is not a text file; give the LaTeX source, saved as UTF-8")
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


@dataclass
class _File:
    path: Path
    shown: str
    text: str
    resumed: list[Piece] = field(default_factory=list)  # what was waiting when the file was opened
    at: int = 0
    line: int = 1

    def advance(self, end: int) -> str:
        text, self.at = self.text[self.at : end], end
        self.line += text.count("\n")
        return text


class Stream:
    """Pieces to be read in order: those that were put back, then the open files, innermost first."""

    def __init__(self, pieces: Iterable[Piece] = ()) -> None:
        self._waiting = list(pieces)[::-1]
        self._files: list[_File] = []
        self._opened = self._characters = 0
        self.comments: list[Piece] = []  # those passed over since the list was last emptied

    def open(self, path: Path, place: str = "") -> None:
        """Read this file next. `place` is that of the command that asks for it."""
        shown, asked = os.path.normpath(path), f"{place}: " if place else ""
        try:
            if not path.is_file():
                raise InputError(f"{asked}there is no file {shown}; check the name")
            real = path.resolve()
            with path.open("rb") as stream:
                raw = stream.read(MOST_CHARACTERS + 1)
        except OSError as error:
            raise InputError(f"{asked}cannot read {shown}: {error.strerror}") from None
        if real in (paths := [file.path for file in self._files]):
            cycle = " -> ".join([*(file.shown for file in self._files[paths.index(real) :]), shown])
            raise InputError(f"{asked}the files input each other in a cycle ({cycle}); remove one \\input")
        self._opened, self._characters = self._opened + 1, self._characters + len(raw)
        if self._opened > MOST_FILES or self._characters > MOST_CHARACTERS:
            limit = f"{MOST_CHARACTERS:,} characters or {MOST_FILES:,} inputs"
            raise InputError(f"{place or shown}: the manuscript has more than {limit}; audit it a part at a time")
        text = _decode(raw, shown)
        if not place and not text.strip():
            raise InputError(f"{shown}: the file is empty; give the paper's main .tex file")
        self._files.append(_File(real, shown, text, self._waiting))
        self._waiting = []

    @property
    def folder(self) -> Path:
        """The folder of the file that is being read."""
        return Path(self._files[-1].shown).parent if self._files else Path()

    @property
    def open_files(self) -> int:
        return len(self._files)

    def put_back(self, pieces: list[Piece]) -> None:
        self._waiting += reversed(pieces)

    def next(self, prose: bool = False) -> Piece | None:
        """The next piece. Comments are set aside, unless `prose` is set, which also takes ordinary text in runs."""
        while self._waiting or self._files:
            if self._waiting:
                return self._waiting.pop()
            file = self._files[-1]
            match = (prose and _PROSE.match(file.text, file.at)) or _TOKEN.match(file.text, file.at)
            if match is None:
                self._waiting = self._files.pop().resumed
                continue
            place = f"{file.shown}:{file.line}"
            piece = Piece(file.advance(match.end()), place)
            if prose or piece.text[0] != "%":
                return piece
            self.comments.append(piece)
        return None

    def next_visible(self) -> Piece | None:
        while (piece := self.next()) and piece.text.isspace():
            pass
        return piece

    def accept(self, text: str, adjacent: bool = False) -> bool:
        """Take the next piece that is not blank, if it is this one."""
        piece = self.next() if adjacent else self.next_visible()
        if piece and piece.text != text:
            self.put_back([piece])
        return piece is not None and piece.text == text

    def until(self, closing: list[str], place: str) -> list[Piece]:
        """The pieces before the first `closing` outside braces, which is taken too."""
        pieces: list[Piece] = []
        depth, files = 0, len(self._files)
        while (piece := self.next()) and len(self._files) >= files:
            pieces.append(piece)
            if not depth and piece.text == closing[-1] and [p.text for p in pieces[-len(closing) :]] == closing:
                return pieces[: -len(closing)]
            depth += (piece.text == "{") - (piece.text == "}")
        self.put_back([piece] if piece else [])
        raise InputError(f"{place}: an argument that starts here never ends; add the `{''.join(closing)}`")

    def argument(self, place: str) -> list[Piece]:
        """What is in the next braces, or else the next piece."""
        piece = self.next_visible()
        if piece is None or piece.text == "}":
            raise InputError(f"{place}: a command lacks an argument; add it in braces")
        return self.until(["}"], piece.place) if piece.text == "{" else [piece]

    def option(self, place: str) -> list[Piece] | None:
        return self.until(["]"], place) if self.accept("[") else None

    def skip_verbatim(self, end: str | None = None) -> None:
        r"""Pass over raw text up to `end`; with none, over the argument of `\verb`; with "", to the end of the file."""
        if not self._files or self._waiting:
            return
        file = self._files[-1]
        if end is None:
            match = re.compile(r"\*?(?:\{[^}\n]*\}|(.).*?\1)").match(file.text, file.at)
            file.advance(match.end() if match else file.at)
        else:
            found = file.text.find(end, file.at) if end else -1
            file.advance(found + len(end) if found >= 0 else len(file.text))
