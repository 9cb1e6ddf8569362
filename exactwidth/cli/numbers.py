"""The numbers commands."""

import typer

commands = typer.Typer()
