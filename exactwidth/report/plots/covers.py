"""The covering number N(r) as a step plot."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter

from exactwidth.files import write_atomically
from exactwidth.report.plots.images import image_bytes, image_format
from finite_spaces.api.covers import ProfileStep
from proofs_check.errors import InputError


def plot_profile(path: Path, profile: Sequence[ProfileStep], title: str) -> None:
    """Where the bounds have not met, both are drawn and the gap is shaded."""
    if profile[-1].radius > 10**300:
        raise InputError("the distances are too large to draw; change their unit, or leave out --plot")
    radii = [float(step.radius) for step in profile]
    radii.append(radii[-1] * 1.15 or 1)
    lower, upper = ([getattr(step, side) for step in (*profile, profile[-1])] for side in ("lower", "upper"))
    figure = Figure(figsize=(6.4, 4), dpi=150, layout="constrained")
    axes = figure.subplots()
    axes.step(radii, upper, where="post", color="#1f5fa8", label="best cover found")
    if len(profile) <= 80:  # Balls are closed, so a step has its left end.
        axes.plot(radii[:-1], upper[:-1], "o", color="#1f5fa8", markersize=3)
    if lower != upper:
        axes.step(radii, lower, where="post", color="#c2571a", linestyle="--", label="lower bound")
        axes.fill_between(radii, lower, upper, step="post", color="#c2571a", alpha=0.15, linewidth=0)
        axes.legend(frameon=False)
    if upper[0] > 30:
        axes.set_yscale("log")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axes.yaxis.set_minor_formatter(NullFormatter())
    else:
        axes.set_ylim(bottom=0)
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_title(title, parse_math=False)
    axes.set(xlabel="radius r", ylabel="covering number N(r)")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    write_atomically(path, image_bytes(figure, image_format(path)))
