"""The `exactwidth` command, and the one place where bad input becomes a message and exit code 2."""

import sys

import typer

from exactwidth.cli import algebra, audit, cover, learning, numbers, search
from exactwidth.report.console import BAD_INPUT, printable
from finite_spaces.errors import SpaceError
from proofs_check.errors import InputError

app = typer.Typer(
    help="Check the mathematics of learning-theory papers, exactly.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (audit, numbers, algebra, search, cover, learning):
    app.add_typer(group.commands)


def main() -> None:
    try:
        app()
    except (InputError, SpaceError) as error:
        print(printable(f"error: {error}"), file=sys.stderr)
        sys.exit(BAD_INPUT)
