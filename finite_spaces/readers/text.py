"""The text of a file, whatever encoding and line ends it was saved with."""

import re
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from os import PathLike
from pathlib import Path

from finite_spaces.errors import SpaceError

MAX_FILE_BYTES = 512 * 1024**2
_BLOCK = 1024**2  # One read of the whole limit would reserve that much memory.

#: What editors and spreadsheets save. With more candidates, a few accents in a table are taken for another script.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "iso-8859-1")


def decode(raw: bytes) -> str:
    """Bytes as text, with no byte-order mark and with lines that end in a line feed. A binary file keeps its NULs.

    A stray byte is spelled out, so that two names that differ in it stay different.
    """
    import chardet

    candidates = None if raw.startswith(b"<?xml") else _ENCODINGS  # XML declares its own.
    encoding = chardet.detect(raw, include_encodings=candidates, max_bytes=len(raw) + 1)["encoding"]
    text = raw.decode(encoding or "utf-8", errors="backslashreplace")
    return text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str | PathLike[str], advice: str = "") -> str:
    """The file's text, unzipped if it is gzip, with composed accents and with lines that end in a line feed.

    `advice` replaces what an error would say to someone who is reading a space.
    """
    try:
        with Path(path).open("rb") as stream:
            raw = b"".join(islice(iter(lambda: stream.read(_BLOCK), b""), MAX_FILE_BYTES // _BLOCK + 1))
        if raw.startswith(b"\x1f\x8b"):
            raw = _unzipped(raw)
    except (OSError, zlib.error) as error:
        raise SpaceError(f"cannot read the file: {getattr(error, 'strerror', None) or error}") from None
    if len(raw) > MAX_FILE_BYTES:
        raise SpaceError(
            f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MB; {advice or 'use a part of the space'}"
        )
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise SpaceError(f"this is a workbook or an archive, not text; {advice or 'save the sheet as CSV'}")
    text = decode(raw)
    if "\0" in text or raw.startswith(b"%PDF"):
        raise SpaceError(f"this is a binary file, not text; {advice or 'export the data as CSV'}")
    text = text.rstrip("\x1a")
    if "```" in text[:200]:  # pasted with its code fence
        text = re.sub(r"(?m)^```\w*[ \t]*$", "", text)
    if not text or text.isspace():
        raise SpaceError(f"the file is empty; {advice}" if advice else "the file is empty")
    return unicodedata.normalize("NFC", text)


def _unzipped(raw: bytes) -> bytes:
    whole = b""
    while raw and len(whole) <= MAX_FILE_BYTES:
        member = zlib.decompressobj(wbits=31)
        whole += member.decompress(raw, MAX_FILE_BYTES + 1)
        if not member.eof and len(whole) <= MAX_FILE_BYTES:
            raise zlib.error("the gzip data is cut short")
        raw = member.unused_data
    return whole


def numbered_lines(text: str, comments: tuple[str, ...] = ()) -> Iterator[tuple[int, str]]:
    """Each line that is neither blank nor a comment, stripped, with its number."""
    for number, match in enumerate(re.finditer(r"^.*$", text, re.MULTILINE), 1):
        if (line := match[0].strip()) and not line.startswith(comments):
            yield number, line


@contextmanager
def located(path: str | PathLike[str]) -> Iterator[None]:
    """Put the file's name before the message of any SpaceError that does not have it yet."""
    try:
        yield
    except SpaceError as error:
        message = str(error)
        if message.startswith((f"{path}: ", f"{path}, line ")):
            raise
        raise SpaceError(f"{path}{', ' if message.startswith('line ') else ': '}{message}") from None
