"""Both sides of a refuted comparison near its counterexample, as an SVG plot with the failing stretches shaded."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from html import escape
from itertools import groupby

from exactwidth.audits.neighbourhoods import Neighbourhood, Sample
from proofs_check.notation import to_unicode

_WIDTH, _HEIGHT = 440, 250
_LEFT, _RIGHT, _TOP, _BOTTOM = 58, 422, 10, 212

Scale = Callable[[float], float]


def side_plot(near: Neighbourhood) -> str:
    """The page's style sheet gives the colours."""
    samples = [sample for sample in near.samples if sample]
    first, last = _padded(samples[0].at, samples[-1].at, 0.03)
    low, high = _padded(*_heights(samples, near.witness), 0.07)

    def across(at: float) -> float:
        return round(_LEFT + (at - first) / (last - first) * (_RIGHT - _LEFT), 1)

    def up(value: float) -> float:
        return round(min(max(_BOTTOM - (value - low) / (high - low) * (_BOTTOM - _TOP), -1e4), 1e4), 1)

    name = escape(to_unicode(near.variable))
    size = f'width="{_RIGHT - _LEFT}" height="{_BOTTOM - _TOP}"'
    parts = _shading(near, across)
    for side in ("left", "right"):
        parts += _curve(near, side, across, up)
    at = across(near.witness.at)
    parts.append(f'<path class="mark" d="M{at} {_TOP}V{_BOTTOM}"/>')
    for side in ("left", "right"):
        parts.append(f'<circle class="{side} witness" cx="{at}" cy="{up(getattr(near.witness, side))}" r="4"/>')
    axes = [
        f'<path class="grid" d="M{_LEFT} {up(value)}H{_RIGHT}"/>'
        f'<text x="{_LEFT - 6}" y="{up(value) + 4}" text-anchor="end">{label}</text>'
        for value, label in _ticks(low, high, whole=False)
    ]
    axes += [
        f'<path class="axis" d="M{across(value)} {_BOTTOM}v4"/>'
        f'<text x="{across(value)}" y="{_BOTTOM + 17}" text-anchor="middle">{label}</text>'
        for value, label in _ticks(first, last, whole=near.whole)
    ]
    return (
        f'<svg class="plot" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="Both sides as {name} varies">'
        f'{"".join(axes)}<path class="axis" d="M{_LEFT} {_BOTTOM}H{_RIGHT}"/>'
        f'<text class="name" x="{(_LEFT + _RIGHT) / 2}" y="{_HEIGHT - 4}" text-anchor="middle">{name}</text>'
        f'<svg x="{_LEFT}" y="{_TOP}" {size} viewBox="{_LEFT} {_TOP} {_RIGHT - _LEFT} {_BOTTOM - _TOP}">'
        f"{''.join(parts)}</svg></svg>"
    )


def _heights(samples: Sequence[Sample], witness: Sample) -> tuple[float, float]:
    """The range of values to show. The spike at a pole is cut off, since it would flatten the rest."""
    values = sorted(value for sample in samples for value in (sample.left, sample.right))
    cut = len(values) // 10
    low, high = min(values[cut], witness.left, witness.right), max(values[-1 - cut], witness.left, witness.right)
    return max(values[0], low - (high - low)), min(values[-1], high + (high - low))


def _padded(low: float, high: float, share: float) -> tuple[float, float]:
    if high - low <= 1e-13 * max(abs(low), abs(high), 1e-280):
        margin = abs(low) / 10 or 1
        return low - margin, high + margin
    return low - share * (high - low), high + share * (high - low)


def _ticks(low: float, high: float, whole: bool) -> list[tuple[float, str]]:
    unit = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if (high - low) / (unit * factor) <= 6)
    step = max(step, 1) if whole else step
    digits = max(4, math.ceil(math.log10(max(abs(low), abs(high)) / step)) + 1)
    values = [step * index for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return [(value, f"{value:.{digits}g}".replace("-", "−")) for value in values[:: 1 if digits < 7 else 2]]


def _shading(near: Neighbourhood, across: Scale) -> list[str]:
    places = [across(sample.at) for sample in near.samples if sample]
    half = (places[-1] - places[0]) / max(len(places) - 1, 1) / 2
    bands = []
    for fails, group in groupby(near.samples, lambda sample: bool(sample and sample.fails)):
        if fails:
            run = [across(sample.at) for sample in group if sample]
            width = max(run[-1] - run[0] + 2 * half, 1.5)
            bands.append(f'<rect class="fails" x="{run[0] - half:.1f}" width="{width:.1f}" height="{_HEIGHT}"/>')
    return bands


def _curve(near: Neighbourhood, side: str, across: Scale, up: Scale) -> list[str]:
    """Dots for an integer variable. Otherwise a line, broken at each jump and wherever there is no value."""
    points = [(across(sample.at), up(getattr(sample, side))) if sample else None for sample in near.samples]
    if near.whole:
        return [f'<circle class="{side}" cx="{point[0]}" cy="{point[1]}" r="2.5"/>' for point in points if point]
    rises = [abs(b[1] - a[1]) if a and b else None for a, b in zip([None, *points], [*points, None], strict=True)]
    moves = []
    for index, point in enumerate(points):
        if point:
            rise = rises[index]
            jumps = rise is None or rise > 2 + 4 * max(rises[index - 1] or 0, rises[index + 1] or 0)
            moves.append(f"M{point[0]} {point[1]}h0" if jumps else f"L{point[0]} {point[1]}")
    return [f'<path class="{side}" d="{"".join(moves)}"/>']
