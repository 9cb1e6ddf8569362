"""The text of a file, whatever encoding and line ends it was saved with."""

import codecs
import re
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from finite_spaces.errors import SpaceError

MAX_FILE_BYTES = 512 * 1024**2

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: str | PathLike[str]) -> str:
    """The file's text, unzipped if it is gzip, with composed accents and with lines that end in a line feed."""
    try:
        with Path(path).open("rb") as stream:
            raw = b"".join(block for _, block in zip(range(513), iter(lambda: stream.read(1024**2), b""), strict=False))
        if raw.startswith(b"\x1f\x8b"):
            raw = _unzipped(raw)
    except (OSError, zlib.error) as error:
        raise SpaceError(f"cannot read the file: {getattr(error, 'strerror', None) or error}") from None
    if len(raw) > MAX_FILE_BYTES:
        raise SpaceError(f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MB; use a part of the space")
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise SpaceError("this is a workbook or an archive, not text; save the sheet as CSV")
    text = _decoded(raw).replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise SpaceError("this is a binary file, not text; export the data as CSV")
    text = text.rstrip("\x1a")
    if "```" in text[:200]:  # pasted with its code fence
        text = re.sub(r"(?m)^```\w*[ \t]*$", "", text)
    if not text or text.isspace():
        raise SpaceError("the file is empty")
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


def _decoded(raw: bytes) -> str:
    encodings = [encoding for mark, encoding in _MARKS if raw.startswith(mark)]
    if declared := re.match(rb"""<\?xml[^>]*encoding=["']([\w-]+)""", raw):
        encodings += ["utf-8", declared[1].decode()]
    if raw[:200].count(0) * 3 > len(raw[:200]):
        encodings.append("utf-16-be" if raw[:200:2].count(0) > raw[1:200:2].count(0) else "utf-16-le")
    for encoding in (*encodings, "utf-8", "cp1252"):
        try:
            return raw.decode(encoding)
        except (UnicodeError, LookupError):
            continue
    return raw.decode("latin-1")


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
