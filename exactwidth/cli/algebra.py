"""The algebra commands."""

import typer

commands = typer.Typer()
