"""Printing to the terminal: answers on standard output, warnings on standard error, and the exit code of a verdict.

Nothing here reads markup, so brackets in a user's text stay brackets.
"""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.text import Text

HOLDS, FAILS, BAD_INPUT, UNKNOWN = 0, 1, 2, 3

#: The colour of each verdict, as a rich style.
VERDICT_STYLES: Mapping[str, str] = {
    **dict.fromkeys(("proved", "valid"), "bold green"),
    "checked": "green",
    **dict.fromkeys(("refuted", "undefined", "rejected"), "bold red"),
    "vacuous": "bold magenta",
    "unknown": "bold yellow",
    **dict.fromkeys(("cited", "argued"), "dim"),
}

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def exit_code(verdict: str) -> int:
    if verdict in ("refuted", "undefined", "vacuous", "rejected"):
        return FAILS
    return UNKNOWN if verdict == "unknown" else HOLDS


def printable(text: str) -> str:
    """The text with control characters spelled out, so that a file cannot move the cursor or repaint a verdict."""
    return _CONTROLS.sub(lambda match: match.group().encode("unicode_escape").decode(), text)


def console(*, stderr: bool = False) -> Console:
    """A console on the current stream. A character that the stream cannot encode is escaped, and is no error."""
    from rich.console import Console

    stream = sys.stderr if stderr else sys.stdout
    if getattr(stream, "errors", None) in ("strict", "surrogateescape") and hasattr(stream, "reconfigure"):
        stream.reconfigure(errors="backslashreplace")
    return Console(file=stream, markup=False, highlight=False, emoji=False)


def can_show_unicode() -> bool:
    return (getattr(sys.stdout, "encoding", None) or "utf-8").lower().startswith("utf")


def show(*lines: RenderableType) -> None:
    """Print each line. Text is never broken, so a long formula can be copied; a table fits the terminal."""
    from rich.text import Text

    output = console()
    for line in lines:
        output.print(printable(line) if isinstance(line, str) else line, soft_wrap=isinstance(line, str | Text))


def headline(verdict: str, text: str) -> Text:
    """The first line of an answer: the verdict in its colour, then what it is about."""
    from rich.text import Text

    return Text.assemble(
        (verdict, VERDICT_STYLES.get(verdict, "bold")), " " * max(10 - len(verdict), 1), printable(text)
    )


def print_json(data: Mapping[str, object]) -> None:
    print(json.dumps(data, indent=2, allow_nan=False))


def warn(message: str) -> None:
    print(f"warning: {printable(message)}", file=sys.stderr)


@contextmanager
def transient_bar(description: str, total: int | None = None) -> Iterator[Callable[..., None] | None]:
    """A progress bar on standard error that leaves nothing behind, as rich's `update`; None unless that is a terminal.

    It shows a percentage of the `total`. Without one it shows a count, and each update gives the total.
    """
    from rich import progress

    stderr = console(stderr=True)
    if not stderr.file.isatty():
        yield None
        return
    amount = progress.MofNCompleteColumn() if total is None else progress.TaskProgressColumn()
    columns = progress.TextColumn("{task.description}"), progress.BarColumn(), amount, progress.TimeElapsedColumn()
    with progress.Progress(*columns, console=stderr, transient=True) as bar:
        yield partial(bar.update, bar.add_task(description, total=total))
