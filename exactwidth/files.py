"""Writing files so that nothing is lost: no input or source is replaced, and a crash never leaves half of a file."""

import os
import re
import shutil
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from finite_spaces.api.text import decode
from proofs_check.errors import InputError

#: Enough of a file to tell what it is.
_OPENING_BYTES = 1 << 16
#: How a certificate, a referee report, an audit's page and a table of weights begin.
_OUR_OPENING = re.compile(
    r"""\{\s*"kind":\s*"(proof|cover)"
      | %\ Written\ by\ exactwidth
      | <!doctype\ html>\n(.*\n){1,6}.*"Content-Security-Policy"\ content="default-src\ 'none'
      | .*,threshold\n.*\.\d{12}  # Nobody types that many digits.
    """,
    re.VERBOSE,
)
_SOURCE_SUFFIX = re.compile(
    r"""\.(tex|ltx|sty|cls|bib|bbl|tikz|lyx|typ|md|markdown|rst|txt|docx?|odt|toml|ya?ml|py|ipynb|r|rmd|jl|m|lean
         |csv|tsv|dat|xlsx?|ods|gz|edges|edgelist|graphml|gml|net|g6|s6|gr|col|phy|phylip|mtx|jsonl)""",
    re.VERBOSE | re.IGNORECASE,
)
#: Under any name: TeX, a claims file, a web page, or JSON with a list in it, as a space has.
_SOURCE_TEXT = re.compile(
    r"\\(documentclass|begin|section|input|newcommand|\[)|\[\[step]]|(?i:<html)|\A\s*[\[{][^\[]*\["
)
_STANDARD_STREAMS = (1, 2)


def check_outputs(
    outputs: Mapping[str, Path | None], inputs: Iterable[str | os.PathLike[str] | None] = (), force: bool = False
) -> None:
    """Refuse, before the work and not after it, the outputs that cannot be written or would destroy something.

    `outputs` maps each option, such as `--latex`, to its file. None of `inputs` is ever replaced, under any of its
    names. Another source file that exactwidth did not write is replaced only with `force`.
    """
    read = {_identity(Path(each)): each for each in inputs if each is not None}
    written: dict[object, str] = {}
    for option, path in outputs.items():
        if path is None:
            continue
        with _writing(path):
            if path.is_dir() or not path.parent.is_dir():
                cause = "it is a folder" if path.is_dir() else f"there is no folder {path.parent}"
                raise InputError(f"{option}: cannot write {path}: {cause}; name a file in a folder that exists")
            if _is_stream(path):
                continue
            if (identity := _identity(path)) in read:
                raise InputError(f"{option} would overwrite {read[identity]}, which this run reads; name another file")
            if written.setdefault(identity, option) != option:
                raise InputError(f"{written[identity]} and {option} name the same file; give each its own")
            if not force and path.exists() and _is_source(path):
                cause = f"{path} is a source file that exactwidth did not write"
                raise InputError(f"{option}: {cause}; name another file, or replace it with --force")


def make_folder(path: Path) -> None:
    with _writing(path):
        path.mkdir(parents=True, exist_ok=True)


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace the file at `path` with `content`, or leave it as it was. A link or a pipe is written through."""
    data = content.encode() if isinstance(content, str) else content
    with _writing(path):
        if _is_stream(path):
            with open(_standard_stream(path) or path, "wb", closefd=not _standard_stream(path)) as stream:
                stream.write(data)
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)  # A private report stays private.
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def _identity(path: Path) -> object:
    """What all the names of one file share, links and other spellings included."""
    try:
        status = path.stat()
    except OSError:
        return os.path.normcase(os.path.realpath(path))
    return status.st_dev, status.st_ino


def _standard_stream(path: Path) -> int | None:
    """The descriptor of standard output or error, if `path` names it, as /dev/stdout does."""
    for descriptor in _STANDARD_STREAMS:
        try:
            if path.is_symlink() and os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
        except OSError:
            continue
    return None


def _is_stream(path: Path) -> bool:
    try:
        return not stat.S_ISREG(path.stat().st_mode) or _standard_stream(path) is not None
    except FileNotFoundError:
        return False


def _is_source(path: Path) -> bool:
    with path.open("rb") as stream:
        opening = decode(stream.read(_OPENING_BYTES))
    if not opening.strip() or _OUR_OPENING.match(opening):
        return False
    named = any(_SOURCE_SUFFIX.fullmatch(name.suffix) for name in (path, path.resolve()))
    return named or ("\0" not in opening and _SOURCE_TEXT.search(opening) is not None)
