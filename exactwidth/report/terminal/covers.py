"""Covers, packings and profiles: as lines for the terminal, as JSON, and as a step plot."""

from __future__ import annotations

import sys
import textwrap
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from time import monotonic
from typing import TYPE_CHECKING

from exactwidth.report.console import console
from exactwidth.report.plots.images import image_bytes
from finite_spaces.api.numbers import as_typed, counted
from proofs_check.errors import InputError

if TYPE_CHECKING:
    from finite_spaces import FiniteSpace
    from finite_spaces.api.covers import Cover, LeastRadius, Packing, ProfileStep, Progress
    from finite_spaces.api.numbers import Distance

_MOST_NAMES = 200
_MORE_TIME = "  the time limit came before the bounds met; raise --timeout to narrow them"
_EVIDENCE = {
    "certificate": "evidence: certificate, replayed in integers",
    "solver": "evidence: solver, with no certificate",
}


def cover_json(space: FiniteSpace, cover: Cover) -> dict[str, object]:
    return _about(space) | {
        "radius": str(cover.radius),
        "lower": cover.lower,
        "upper": cover.upper,
        "centres": _names(cover.centres),
        "evidence": cover.evidence,
    }


def radius_json(space: FiniteSpace, least: LeastRadius) -> dict[str, object]:
    return _about(space) | {
        "radius": str(least.radius),
        "lower": str(least.lower),
        "upper": str(least.radius),
        "centres": _names(least.centres),
        "evidence": least.evidence,
    }


def packing_json(space: FiniteSpace, packing: Packing) -> dict[str, object]:
    return _about(space) | {
        "radius": str(packing.radius),
        "lower": packing.lower,
        "upper": packing.upper,
        "packing": _names(packing.points),
        "evidence": packing.evidence,
    }


def profile_json(space: FiniteSpace, profile: Sequence[ProfileStep]) -> dict[str, object]:
    steps = [{"radius": str(step.radius), "lower": step.lower, "upper": step.upper} for step in profile]
    return _about(space) | {"profile": steps, "evidence": _weakest_evidence(profile)}


def _about(space: FiniteSpace) -> dict[str, object]:
    return {"points": len(space), "diameter": str(space.diameter), "notes": list(space.notes)}


def _names(points: Sequence[Hashable]) -> list[str]:
    return [str(point) for point in points]


def _weakest_evidence(profile: Sequence[ProfileStep]) -> str:
    return "solver" if any(step.evidence == "solver" for step in profile) else "certificate"


def cover_lines(space: FiniteSpace, cover: Cover) -> list[str]:
    lines = [
        _bounded(f"N({_shown(cover.radius)})", cover.lower, cover.upper, space),
        *_listed("centres" if cover.lower == cover.upper else "best cover found", cover.centres),
    ]
    if cover.lower > 1:
        lines.append(f"  no cover has fewer than {cover.lower} ({_EVIDENCE[cover.evidence]})")
    return lines + [_MORE_TIME] * (cover.lower < cover.upper)


def radius_lines(space: FiniteSpace, least: LeastRadius) -> list[str]:
    lines = [
        _bounded("least radius", _shown(least.lower), _shown(least.radius), space),
        *_listed("centres", least.centres),
    ]
    if least.lower > 0:
        lines.append(f"  a radius below {_shown(least.lower)} needs more ({_EVIDENCE[least.evidence]})")
    return lines + [_MORE_TIME] * (least.lower != least.radius)


def packing_lines(space: FiniteSpace, packing: Packing) -> list[str]:
    return [
        _bounded(f"packing({_shown(packing.radius)})", packing.lower, packing.upper, space),
        *_listed("points" if packing.lower == packing.upper else "best packing found", packing.points),
        f"  no packing has more than {packing.upper} ({_EVIDENCE[packing.evidence]})",
        *[_MORE_TIME] * (packing.lower < packing.upper),
    ]


def profile_lines(space: FiniteSpace, profile: Sequence[ProfileStep]) -> list[str]:
    rows = [("from r", "N(r)")] + [
        (_shown(step.radius), str(step.upper) if step.lower == step.upper else f"{step.lower} to {step.upper}")
        for step in profile
    ]
    width = max(len(radius) for radius, _ in rows)
    return [
        f"covering numbers   {_summary(space)}",
        *(f"  {radius:>{width}}   {count}" for radius, count in rows),
        f"  lower bounds ({_EVIDENCE[_weakest_evidence(profile)]})",
        *[_MORE_TIME] * any(step.lower < step.upper for step in profile),
    ]


def _bounded(what: str, lower: object, upper: object, space: FiniteSpace) -> str:
    statement = f"{what} = {upper}" if lower == upper else f"{lower} <= {what} <= {upper}"
    return f"{statement}   {_summary(space)}"


def _summary(space: FiniteSpace) -> str:
    return f"({counted(len(space), 'point')}, diameter {_shown(space.diameter)})"


def _shown(distance: Distance) -> str:
    return as_typed(distance) if isinstance(distance, Fraction) else str(distance)


def _listed(what: str, points: Sequence[Hashable]) -> list[str]:
    names = [f'"{name}"' if "," in name else name for name in _names(points[:_MOST_NAMES])]
    more = f" and {len(points) - len(names):,} more, which --json lists" if len(points) > len(names) else ""
    text = f"{what}: " + ", ".join(name.replace(" ", "\0") for name in names) + more  # a name stays on one line
    lines = textwrap.wrap(
        text, 80, initial_indent="  ", subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
    )
    return [line.replace("\0", " ") for line in lines]


@contextmanager
def progress_shown() -> Iterator[Progress]:
    """A callback that keeps a status line on a terminal, and otherwise writes to standard error every five seconds."""
    start = monotonic()
    if sys.stderr.isatty():
        with console(stderr=True).status("searching") as status:
            yield lambda text: status.update(f"{monotonic() - start:.0f} s: {text}")
        return
    due = start + 1

    def write(text: str) -> None:
        nonlocal due
        if monotonic() >= due:
            due = monotonic() + 5
            print(f"{monotonic() - start:.0f} s: {text}", file=sys.stderr)

    yield write


def profile_plot(profile: Sequence[ProfileStep], title: str, format: str) -> bytes:
    """N(r) as a step plot. Where the bounds have not met, both are drawn and the gap is shaded."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter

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
    return image_bytes(figure, format)
