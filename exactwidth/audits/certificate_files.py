"""Writing an audit's certificates into a folder, one file each, under names that no id can make unsafe."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from exactwidth.audits.results import Audit
from exactwidth.certificates import write_folder


def write_certificates(audit: Audit, folder: Path, inputs: Iterable[str | Path] = (), force: bool = False) -> int:
    """Write ID.json for each step, or PAPER.ID.json where there are several papers; return how many."""
    named = []
    for paper in audit.papers:
        prefix = paper.paper.name if len(audit.papers) > 1 else ""
        for outcome in paper.steps:
            for part, certificate in outcome.certificates.items():
                words = (re.sub(r"[^A-Za-z0-9_-]+", "_", word)[:80] for word in (prefix, outcome.id, part) if word)
                named.append((".".join(words), certificate))
    return write_folder(folder, named, inputs, force)
