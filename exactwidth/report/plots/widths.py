"""The plot of width error, penalty and their total against gamma, for the cell bound and the printed one."""

from __future__ import annotations

import time
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from exactwidth.files import write_atomically
from exactwidth.learning.best_width import Tradeoff, WidthBound
from exactwidth.learning.formulas import formula
from exactwidth.report.decimals import brief, rounded_up
from exactwidth.report.plots.images import image_bytes, image_format
from finite_spaces.api.numbers import Distance, exact_distance
from proofs_check.errors import InputError

_PANELS = {"cell-agnostic": "The cell bound", "width-agnostic": "Theorem 5.2 as printed"}
_GRID, _MOST_COVERS = 400, 40


def survey(tradeoff: Tradeoff, deadline: float) -> None:
    """Find covers across the plot's range: at every step if there are few, else closer together at small radii."""
    covers = tradeoff.covers
    steps = list(range(covers.step(tradeoff.diameter / 2) + 1))
    if len(steps) > _MOST_COVERS:
        steps = [
            covers.step(tradeoff.diameter * Fraction(i, _MOST_COVERS) ** 2 / 2) for i in range(1, _MOST_COVERS + 1)
        ]
    for step in (*steps[::4], *steps):
        covers.solve(step, min(covers.quick_seconds, deadline - time.monotonic()))


def plot_tradeoff(path: Path, tradeoff: Tradeoff, best: Mapping[str, WidthBound]) -> None:
    if not Fraction(1, 10**100) < tradeoff.diameter < 10**100:
        raise InputError("the distances are too large or too small to draw; change their unit")
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    top = 1.5 * max(1.0, *(float(best[name].value.upper) for name in _PANELS))
    for axes, (name, title) in zip(panels, _PANELS.items(), strict=True):
        widths, errors, penalties = _curves(tradeoff, name, best[name].gamma)
        axes.axhspan(1, top, color="0.94", linewidth=0)
        axes.text(0.99, 0.98, "vacuous", transform=axes.transAxes, ha="right", va="top", color="0.45")
        axes.plot(widths, errors, color="#0072b2", linestyle="--", label="width error")
        axes.plot(widths, penalties, color="#d55e00", linestyle=":", linewidth=2, label="penalty")
        axes.plot(widths, errors + penalties, color="black", label="total")
        found = best[name]
        face = "white" if found.from_below else "black"
        axes.plot(float(found.gamma), float(found.value.upper), "o", color="black", mfc=face, clip_on=False)
        where = f"{'as γ ↑' if found.from_below else 'at γ ='} {brief(found.gamma)}"
        axes.set(xlim=(0, widths[-1]), ylim=(0, top), xlabel="γ")
        axes.set_title(f"{title}: {rounded_up(found.value.upper)} {where}", fontsize=11)
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel(f"bound on the true error (m = {tradeoff.size:,})")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    write_atomically(path, image_bytes(figure, image_format(path), dpi=130))


def _curves(tradeoff: Tradeoff, name: str, best: Distance) -> tuple[Any, Any, Any]:
    """Each width is taken from below and then exactly, so that jumps are upright. N is its least known upper end."""
    bound, covers = formula(name), tradeoff.covers
    share = bound.radius or 1
    margins = [margin for margin in tradeoff.margins if not isinstance(margin, float) and margin > 0]
    jumps = [covers.space.value(entry) / share for entry in covers.entries[1:_GRID]]
    grid = [tradeoff.diameter * Fraction(i, _GRID) for i in range(1, _GRID + 1)]
    widths = sorted({best, *grid, *margins[:: len(margins) // _GRID + 1], *(x for x in jumps if x <= grid[-1])})
    places = [(width, below) for width in widths for below in (True, False)]
    steps = [covers.step(width * share, below=below) for width, below in places]
    sizes = {step: covers.bracket(step)[1] for step in set(steps)}
    gammas = np.array([float(width) for width, _ in places])
    values: dict[str, Any] = {key: float(exact_distance(tradeoff.values[key])) for key in ("m", "C", "D", "delta")}
    penalties = bound.estimate({**values, "gamma": gammas, "N": np.array([sizes[step] for step in steps], float)})
    ordered, counts = np.array([float(margin) for margin in tradeoff.margins]), list(tradeoff.margins.values())
    passed = [np.searchsorted(ordered, float(width), "left" if below else "right") for width, below in places]
    return gammas, np.cumsum([0, *counts])[passed] / tradeoff.size, penalties
