"""Loads a manuscript: LaTeX with the files that it inputs, or Markdown or plain text with `$` and `$$`."""

import re
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from exactwidth.manuscripts.document import Document
from exactwidth.manuscripts.markdown import read_markdown
from exactwidth.manuscripts.structure import Walk
from exactwidth.manuscripts.tex.files import TEX_SOURCES, Files
from exactwidth.manuscripts.tex.startup import start

_DOCUMENT_CLASS = re.compile(r"^[ \t]*\\documentclass\b", re.MULTILINE)
_MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")


def load(path: str | PathLike[str], allow_inputs: Iterable[str | PathLike[str]] = ()) -> Document:
    """The manuscript as its author's run of TeX would see it. TeX itself is never run.

    Inputs are read inside the working directory, the main file's folder and the folders in `allow_inputs`.
    """
    main = Path(path)
    files = Files(main, map(Path, allow_inputs))
    source, suffix = files.read(main), main.suffix.lower()
    if suffix in TEX_SOURCES or (suffix not in _MARKDOWN and _DOCUMENT_CLASS.search(source.text)):
        return Walk(start(files)).read(source)
    return read_markdown(start(files), source)
