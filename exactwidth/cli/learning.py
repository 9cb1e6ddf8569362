"""The learning commands."""

import typer

commands = typer.Typer()
