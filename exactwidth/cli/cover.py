"""The `cover` command."""

from pathlib import Path
from time import monotonic
from typing import Annotated, Any

import typer

from exactwidth.cli.options import Certificate, Force, Json, Timeout
from exactwidth.cli.space_options import SpaceFile, SpaceOptions, with_space_options
from exactwidth.files import check_outputs
from exactwidth.report.console import HOLDS, UNKNOWN, print_json, show, warn
from exactwidth.report.plots.images import FORMATS
from exactwidth.report.terminal import covers as report
from finite_spaces.api.numbers import exact_distance
from proofs_check.errors import InputError

commands = typer.Typer()

Radius = Annotated[str | None, typer.Option("--radius", metavar="R", help="Find a minimum cover at this radius.")]
Centres = Annotated[
    int | None, typer.Option("--centres", "--centers", metavar="P", min=1, help="Find the least radius for P centres.")
]
Profile = Annotated[bool, typer.Option("--profile", help="Find the covering number at every radius.")]
Packing = Annotated[bool, typer.Option("--packing", help="With --radius: find a maximum packing instead.")]
Plot = Annotated[
    Path | None, typer.Option("--plot", metavar="FILE", help="With --profile: draw it, as PNG, SVG or PDF.")
]


@commands.command()
@with_space_options
def cover(
    path: SpaceFile,
    radius: Radius = None,
    centres: Centres = None,
    profile: Profile = False,
    packing: Packing = False,
    plot: Plot = None,
    certificate: Certificate = None,
    force: Force = False,
    timeout: Timeout = 60,
    as_json: Json = False,
    *,
    reading: SpaceOptions,
) -> None:
    """Find certified minimum covers of a space by closed balls."""
    if (radius is not None) + (centres is not None) + profile != 1:
        raise InputError("give exactly one of --radius R, --centres P and --profile")
    if packing and radius is None:
        raise InputError("--packing needs --radius R")
    if certificate is not None and (profile or packing):
        raise InputError("--certificate is for a cover at one radius; use it with --radius R or --centres P alone")
    if plot is not None and not (profile and plot.suffix[1:].lower() in FORMATS):
        raise InputError("--plot needs --profile, and a file that ends in .png, .svg or .pdf")
    check_outputs({"--certificate": certificate, "--plot": plot}, [path], force)
    reach = None if radius is None else exact_distance(radius, "--radius")

    from finite_spaces import covering_profile, least_radius, maximum_packing, minimum_cover

    deadline = monotonic() + timeout
    space = reading.load(path)
    with report.progress_shown() as progress:
        limits: dict[str, Any] = {"timeout": max(deadline - monotonic(), 0), "progress": progress}
        if profile:
            steps = covering_profile(space, **limits)
            data, lines = report.profile_json(space, steps), report.profile_lines(space, steps)
            settled = all(step.lower == step.upper for step in steps)
        elif packing:
            packed = maximum_packing(space, reach, **limits)
            data, lines = report.packing_json(space, packed), report.packing_lines(space, packed)
            settled = packed.lower == packed.upper
        elif centres is not None:
            least = least_radius(space, centres, certify=certificate is not None, **limits)
            data, lines = report.radius_json(space, least), report.radius_lines(space, least)
            settled = least.lower == least.radius
        else:
            found = minimum_cover(space, reach, certify=certificate is not None, **limits)
            data, lines = report.cover_json(space, found), report.cover_lines(space, found)
            settled = found.lower == found.upper
    if plot is not None:
        from exactwidth.report.plots.covers import plot_profile

        plot_profile(plot, steps, path.name)
    if certificate is not None:
        _write_certificate(certificate, (found if centres is None else least).certificate if settled else None)
    if as_json:
        print_json(data)
    else:
        show(*lines)
    raise typer.Exit(HOLDS if settled else UNKNOWN)


def _write_certificate(path: Path, certificate: dict[str, Any] | None) -> None:
    from exactwidth.certificates import write_certificate

    if certificate is None:
        warn(f"{path} was not written: no certificate of the minimum was found in time; raise --timeout")
    else:
        write_certificate(path, certificate)
