"""The outcomes of earlier reviews, one file for each link, in the user's own cache folder.

They quote confidential manuscripts, so only the user may read them, and they expire. A file that is missing, damaged or
from another version of the program is a miss, and a cache that cannot be written is no error.
"""

import hashlib
import json
import os
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import exactwidth
import proofs_check
from exactwidth.files import write_atomically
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
        path = self._path(key)
        try:
            entry = json.loads(path.read_bytes())
            if entry["format"] != FORMAT or entry["check"] != _digest(key, json.dumps(entry["outcome"])):
                return None
            outcome = Outcome.from_json(entry["outcome"])
        except (OSError, KeyError, TypeError, ValueError, RecursionError):
            return None
        with suppress(OSError):
            path.touch()
        return outcome

    def put(self, key: str, outcome: Outcome) -> None:
        data = outcome.to_json()
        entry = {"format": FORMAT, "check": _digest(key, json.dumps(data)), "outcome": data}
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
