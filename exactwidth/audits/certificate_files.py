"""Writing an audit's certificates into a folder, one file each, under names that no id can make unsafe or equal."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from exactwidth.audits.results import Audit
from exactwidth.certificates import write_certificate
from exactwidth.files import check_outputs


def write_certificates(audit: Audit, folder: Path, inputs: Iterable[str | Path] = (), force: bool = False) -> int:
    """Write ID.json for each step, or PAPER.ID.json where there are several papers; return how many."""
    taken: set[str] = set()
    files: dict[Path, dict[str, Any]] = {}
    for paper in audit.papers:
        prefix = paper.paper.name if len(audit.papers) > 1 else ""
        for outcome in paper.steps:
            for part, certificate in outcome.certificates.items():
                words = (re.sub(r"[^A-Za-z0-9_-]+", "_", word)[:80] for word in (prefix, outcome.id, part) if word)
                name = stem = ".".join(words)
                copies = 1
                while name.lower() in taken:  # Some file systems ignore case.
                    copies += 1
                    name = f"{stem}.{copies}"
                taken.add(name.lower())
                files[folder / f"{name}.json"] = certificate
    check_outputs({f"--certificates ({path.name})": path for path in files}, inputs, force)
    for path, certificate in files.items():
        write_certificate(path, certificate)
    return len(files)
