"""The `exactwidth` command, and the one place where a failure becomes a message and an exit code."""

import io
import os
import sys
from types import TracebackType
from typing import Annotated, NoReturn

import typer

from exactwidth.cli import algebra, audit, cover, learning, numbers, review, search
from exactwidth.report.console import BAD_INPUT, printable
from finite_spaces import SpaceError
from proofs_check.errors import InputError

#: Neither may be 1, which means refuted. They are what a shell gives for SIGPIPE, and EX_SOFTWARE.
CLOSED_PIPE, INTERNAL_ERROR = 141, 70

app = typer.Typer(
    help="Check the mathematics of learning-theory papers, exactly.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (review, audit, numbers, algebra, search, cover, learning):
    app.add_typer(group.commands)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"exactwidth {version('exactwidth')}")
        raise typer.Exit


@app.callback()
def _common(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """The options that stand before a command."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        _run()
    except (InputError, SpaceError) as error:
        _fail(str(error))
    except BrokenPipeError:
        _discard_output()
        sys.exit(CLOSED_PIPE)
    except OSError as error:
        _discard_output()
        _fail(f"{error.filename or 'cannot write the output'}: {error.strerror or error}")
    except MemoryError:
        _fail("there is not enough memory; give a smaller input")
    except Exception:
        sys.excepthook = _crash
        raise


def _run() -> None:
    try:
        # On Windows, Typer would replace the formula m*n by a file named main. Only `audit` takes a list of files.
        app(windows_expand_args=sys.argv[1:2] == ["audit"])
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):  # Typer and rich both turn that into exit code 1.
            raise stop.__context__ from None
        if sys.stdout is not None:
            sys.stdout.flush()
        raise


def _fail(message: str) -> NoReturn:
    try:
        print(printable(f"error: {message}"), file=sys.stderr, flush=True)
    except OSError:
        _discard_output()
    sys.exit(BAD_INPUT)


def _discard_output() -> None:
    """Python flushes both streams as it exits, and would fail again on one that cannot be written."""
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream is not None:
            try:
                stream.flush()
            except OSError:
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _crash(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> NoReturn:
    sys.__excepthook__(kind, error, trace)
    sys.exit(INTERNAL_ERROR)
