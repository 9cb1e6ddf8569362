"""Earlier reviews, in the user's own cache folder: a file for each link's outcome and for each manuscript's memo.

They quote confidential manuscripts, so only the user may read them, and they expire. A file that is missing, damaged or
from another version of the program is a miss, and a cache that cannot be written is no error.
"""

import hashlib
import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import exactwidth
import proofs_check
from exactwidth.files import write_atomically
from exactwidth.review.memo import Memo
from exactwidth.review.results import Outcome
from proofs_check.errors import InputError

FORMAT = 1
KEPT_DAYS = 30  # after an outcome was last used
_DAY = 24 * 3600


def cache_folder() -> Path:
    if chosen := os.environ.get("EXACTWIDTH_CACHE"):
        return Path(chosen)
    usual = {"darwin": "~/Library/Caches", "win32": os.environ.get("LOCALAPPDATA")}.get(sys.platform) or "~/.cache"
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(usual), "exactwidth")


@cache
def _program() -> str:
    """A digest of the code that decides links, so that no outcome outlives it."""
    digest = hashlib.sha256()
    for package in (proofs_check, exactwidth):
        for path in sorted(Path(package.__path__[0]).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder / f"review-{FORMAT}"
        self.fault = ""  # why it could not be written
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            self.fault = f"cannot write {self.folder}: {error.strerror}"

    def _path(self, key: str) -> Path:
        return self.folder / f"{_digest(_program(), key)}.json"

    def get(self, key: str) -> Outcome | None:
        try:
            return Outcome.from_json(self._load(key, "outcome"))
        except (KeyError, TypeError, ValueError):
            return None

    def put(self, key: str, outcome: Outcome) -> None:
        self._store(key, "outcome", outcome.to_json())

    @contextmanager
    def memo(self, manuscript: Path) -> Iterator[Memo]:
        """What is asked of it is kept for the next review of this main file."""
        key = ascii(os.path.realpath(manuscript))
        memo = Memo(self._load(key, "memo") or {})
        try:
            yield memo
        finally:
            if not memo.used.keys() <= memo.earlier.keys():
                self._store(key, "memo", memo.used)

    def _load(self, key: str, kind: str) -> Any:
        path = self._path(key)
        try:
            entry = json.loads(path.read_bytes())
            if entry["format"] != FORMAT or entry["check"] != _digest(key, json.dumps(entry[kind])):
                return None
        except (OSError, KeyError, TypeError, ValueError, RecursionError):
            return None
        with suppress(OSError):
            path.touch()
        return entry[kind]

    def _store(self, key: str, kind: str, data: object) -> None:
        entry = {"format": FORMAT, "check": _digest(key, json.dumps(data)), kind: data}
        try:
            write_atomically(self._path(key), json.dumps(entry))
        except InputError as error:
            self.fault = self.fault or str(error)

    def expire(self) -> None:
        """Delete what has not been used for `KEPT_DAYS`. The folder is looked through at most once a day."""
        stamp, now = self.folder / "expired", time.time()
        with suppress(OSError):
            if stamp.exists() and now - stamp.stat().st_mtime < _DAY:
                return
            stamp.touch()
            for path in self.folder.iterdir():
                with suppress(OSError):
                    if now - path.stat().st_mtime > KEPT_DAYS * _DAY:
                        path.unlink()


def _digest(*texts: str) -> str:
    return hashlib.sha256("\n".join(texts).encode()).hexdigest()
