"""Writing a file so that a crash or a full disk never leaves half of one."""

import os
from pathlib import Path

from proofs_check.errors import InputError


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace the file at `path` with `content`, or leave it as it was."""
    draft = path.parent / f".{path.name}.{os.getpid()}.tmp"
    try:
        try:
            with draft.open("wb") as stream:
                stream.write(content.encode() if isinstance(content, str) else content)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def check_folder(path: Path) -> None:
    """Refuse, before a long search and not after it, a file whose folder does not exist."""
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
