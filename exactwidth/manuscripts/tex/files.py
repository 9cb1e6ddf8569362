"""Finds and reads the files that a manuscript asks for. A stranger's manuscript may not read what it likes."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from exactwidth.manuscripts.document import Source
from finite_spaces.api.text import decode
from proofs_check.errors import InputError

MOST_CHARACTERS = 10_000_000  # in all the files, counting a file each time that it is read
MOST_FILES = 2_000
#: What may be read from above the manuscript's folders, as projects that share their macros need.
TEX_SOURCES = (".tex", ".sty", ".cls", ".ltx", ".latex", ".tikz", ".bbl")
FLAG = "--allow-inputs"
_SWITCH = re.compile(r"%[ \t]*\\(?:def|newcommand\*?)\{?(\\[A-Za-z]+)\}?\{(?:1|true|yes)?\}")


class Files:
    """The files read so far. Any file may be read inside the working directory, the main file's folder or `allowed`.

    With no main file, none is ever found.
    """

    def __init__(self, main: Path | None, allowed: Iterable[Path] = ()) -> None:
        self.main = main
        self.paths: dict[Source, Path] = {}
        self.folders: list[Path] = []  # those that \import and \subfile have added, innermost last
        self.switches: set[str] = set()  # the names in comments such as `% \def\draft{}`
        self._sources: dict[Path, Source] = {}
        self._roots = [Path(os.path.realpath(folder)) for folder in (Path(), main.parent, *allowed)] if main else []
        self._opened = self._characters = 0

    def find(self, names: Sequence[str], beside: Source | None = None) -> Path | None:
        """The first of the names that is a file where TeX would look, or else beside the file that asks."""
        if self.main is None:
            return None
        folders = [*reversed(self.folders), self.main.parent, Path()]
        folders += [self.paths[beside].parent] if beside in self.paths and beside else []
        # A main file in a sub-folder is often compiled from the project's top.
        folders += [folder for folder in self.main.parents if folder != self.main.parent and self._is_inside(folder)]
        return next((path for folder in folders for name in names if _is_file(path := folder / name)), None)

    def rival(self, path: Path, names: Sequence[str]) -> Path | None:
        """Another file that TeX would read in place of this one, if it were run in the working directory."""
        other = next(filter(_is_file, map(Path, names)), None)
        return other if other and not other.samefile(path) and not self.folders else None

    def _is_inside(self, path: Path) -> bool:
        real = Path(os.path.realpath(path))
        return any(real.is_relative_to(root) for root in self._roots)

    def objection(self, path: Path, name: str) -> tuple[bool, str]:
        """Whether the file may be read, and the warning that goes with that."""
        if self._is_inside(path):
            return True, ""
        outside = f"{name} is outside the working directory and the main file's folder"
        is_source = Path(os.path.realpath(path)).suffix.lower() in TEX_SOURCES
        if is_source and not Path(name).is_absolute() and not path.is_symlink():
            return True, f"{outside}; it is read because it is a TeX source"
        return False, f"{outside}, so it is left out; to read it, give its folder with {FLAG}"

    def read(self, path: Path, asked: str = "") -> Source:
        """`asked` is the place of the command that asks for the file, if it is not the main one."""
        shown, prefix = os.path.normpath(path), f"{asked}: " if asked else ""
        if not _is_file(path):
            raise InputError(f"{prefix}there is no file {shown}; check the name")
        real = path.resolve()
        if real not in self._sources:
            self._sources[real] = Source(shown_as(path), self._text(path, prefix + shown))
            self.switches.update(_SWITCH.findall(self._sources[real].text))
            self.paths[self._sources[real]] = Path(shown)
        source = self._sources[real]
        self._opened, self._characters = self._opened + 1, self._characters + len(source.text)
        if self._opened > MOST_FILES or self._characters > MOST_CHARACTERS:
            raise _too_large(asked or shown)
        if not asked and not source.text.strip():
            raise InputError(f"{shown}: the file is empty; give the paper's main .tex file")
        return source

    def _text(self, path: Path, place: str) -> str:
        try:
            with path.open("rb") as stream:
                raw = stream.read(MOST_CHARACTERS + 1)
        except OSError as error:
            raise InputError(f"{place}: cannot read the file: {error.strerror}") from None
        if len(raw) > MOST_CHARACTERS:
            raise _too_large(place)
        text = decode(raw)
        if "\0" in text or raw.startswith(b"%PDF"):
            raise InputError(f"{place}: this is not a text file; give the LaTeX source, saved as UTF-8")
        return text.replace("\ufeff", "")


def shown_as(path: str | Path) -> str:
    """The file's name in a report: relative to the working directory, where there is such a name."""
    try:
        return Path(os.path.relpath(path)).as_posix()
    except ValueError:  # another drive
        return os.path.normpath(path)


def _too_large(place: str) -> InputError:
    limit = f"{MOST_CHARACTERS:,} characters or {MOST_FILES:,} inputs"
    return InputError(f"{place}: the manuscript has more than {limit}; check it a part at a time")


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except (OSError, ValueError):
        return False
