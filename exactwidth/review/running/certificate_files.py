"""Writing a review's certificates into a folder, each named after its link's place."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from exactwidth.certificates import write_certificate
from exactwidth.files import check_outputs
from exactwidth.review.results import Review


def write_certificates(review: Review, folder: Path, inputs: Iterable[Path] = (), force: bool = False) -> int:
    """Write FILE.LINE.COLUMN.json for each proved link, and FILE.LINE.COLUMN.repair.json for each proved repair."""
    files, taken = {}, Counter[str]()
    for link in review.links:
        if link.certificate is not None:
            file = re.sub(r"[^A-Za-z0-9_-]+", "_", link.file.rpartition(".")[0] or link.file)[-120:]
            name = f"{file}.{link.line}.{link.column}" + ".repair" * (link.status == "suspect")
            taken[name.lower()] += 1  # One macro may hold several links, and some file systems ignore case.
            copy = f".{taken[name.lower()]}" if taken[name.lower()] > 1 else ""
            files[folder / f"{name}{copy}.json"] = link.certificate
    check_outputs({f"--certificates ({path.name})": path for path in files}, inputs, force)
    for path, certificate in files.items():
        write_certificate(path, certificate)
    return len(files)
