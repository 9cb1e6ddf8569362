"""The formats in which a plot or a picture can be saved."""

from __future__ import annotations

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

from proofs_check.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("svg", "png", "pdf")


def image_format(path: Path) -> str:
    if (kind := path.suffix[1:].lower()) not in FORMATS:
        raise InputError(f"cannot draw {path}: name a file that ends in .svg, .png or .pdf")
    return kind


def image_bytes(figure: Figure, kind: str, **options: Any) -> bytes:
    """The figure as a file's content. The options are those of `savefig`."""
    figure.savefig(output := io.BytesIO(), format=kind, **options)
    return output.getvalue()
