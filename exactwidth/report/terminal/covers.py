"""Covers, packings and profiles: as lines for the terminal, and as JSON."""

from __future__ import annotations

import sys
import textwrap
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from time import monotonic
from typing import TYPE_CHECKING

from exactwidth.report.console import console
from finite_spaces.api.numbers import as_typed, counted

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
