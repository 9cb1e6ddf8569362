"""The cover commands."""

import typer

commands = typer.Typer()
