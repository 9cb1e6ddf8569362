"""Writing a review's certificates into a folder, each named after its link's place."""

import re
from collections.abc import Iterable
from pathlib import Path

from exactwidth.certificates import write_folder
from exactwidth.review.results import Review


def write_certificates(review: Review, folder: Path, inputs: Iterable[Path] = (), force: bool = False) -> int:
    """Write FILE.LINE.COLUMN.json for each proved link, and FILE.LINE.COLUMN.repair.json for each proved repair."""
    named = []
    for link in review.links:
        if link.certificate is not None:
            file = re.sub(r"[^A-Za-z0-9_-]+", "_", link.file.rpartition(".")[0] or link.file)[-120:]
            named.append(
                (f"{file}.{link.line}.{link.column}" + ".repair" * (link.status == "suspect"), link.certificate)
            )
    return write_folder(folder, named, inputs, force)
