"""What `width` prints: the paper's bound first, then the others, then the widths."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from exactwidth.learning.best_width import Tradeoff, WidthBound
from exactwidth.learning.bounds import shown
from exactwidth.learning.widths import Classifier
from exactwidth.report.console import print_json, show
from exactwidth.report.decimals import brief, rounded_up
from exactwidth.report.terminal.learning.layout import columns, value_json, wrapped
from finite_spaces.api.numbers import counted

_MOST_POINTS, _MOST_CLASSES = 20, 4


@dataclass(frozen=True)
class WidthReport:
    """A classifier and, if there is a sample, its bounds at the best widths and at the width that was asked for."""

    classifier: Classifier
    nearest_neighbour: bool = False
    tradeoff: Tradeoff | None = None
    best: Mapping[str, WidthBound] = field(default_factory=dict)
    at_gamma: Mapping[str, WidthBound] | None = None

    def emit(self, as_json: bool) -> None:
        if as_json:
            print_json(self._json())
        else:
            show(*self._bound_lines(), *self._width_lines())

    def _json(self) -> dict[str, object]:
        h, points, tradeoff = self.classifier, self.classifier.space.points, self.tradeoff
        chosen = next(iter((self.at_gamma or {}).values()), None)
        return {
            "sample_error": tradeoff and str(tradeoff.sample_error),
            "gamma": chosen and str(chosen.gamma),
            "width_error": chosen and str(chosen.error),
            "m": tradeoff and tradeoff.size,
            "classes": tradeoff.classes if tradeoff else len(h.classes),
            "delta": tradeoff and shown(tradeoff.values["delta"]),
            "diameter": str(h.space.diameter),
            "scope": tradeoff and _scope(len(h.space)),
            "best": {name: _bound_json(found) for name, found in self.best.items()},
            "at_gamma": self.at_gamma and {name: _bound_json(found) for name, found in self.at_gamma.items()},
            "labels": {str(x): str(h(x)) for x in points},
            "width": {str(x): str(h.width(x)) for x in points},
            "f": {str(x): {str(k): str(h.f(k, x)) for k in h.classes} for x in points},
        }

    def _bound_lines(self) -> list[str]:
        if self.tradeoff is None:
            return []
        tradeoff, lines = self.tradeoff, self._headlines(self.tradeoff)
        built = " of the nearest-neighbour classifier" if self.nearest_neighbour else ""
        lines += wrapped(
            f"sample error{built} {tradeoff.sample_error} on {counted(tradeoff.size, 'example')}; "
            f"{tradeoff.classes} classes; diameter {brief(tradeoff.diameter)}"
        )
        if self.at_gamma:
            chosen = next(iter(self.at_gamma.values()))
            lines += ["", f"width error {chosen.error} at γ = {chosen.gamma}", *_table(self.at_gamma)]
        lines += ["", "each bound at its best γ", *_table(self.best)]
        if any(found.from_below for found in self.best.values()):
            lines += wrapped("γ ↑ b is the limit as γ rises to the sample margin b; the bound holds for it.")
        lines += wrapped("The cell bounds are not from the papers, and are not peer-reviewed.")
        if not all(found.settled for found in (*self.best.values(), *(self.at_gamma or {}).values())):
            lines += wrapped(
                "Time ran out on a covering number. Its upper end gives a valid bound; a longer --timeout may give a "
                "smaller one."
            )
        return [*lines, ""]

    def _headlines(self, tradeoff: Tradeoff) -> list[str]:
        """The least of the paper's bounds, then the least of ours, and what either is about."""
        confidence = f"with probability 1 - {shown(tradeoff.values['delta'])}"
        lines = []
        for cells, whose in ((False, "the paper's"), (True, "this project's")):
            for name in [name for name in self.best if name.startswith("cell-") == cells][:1]:
                value = self.best[name].value
                if value.vacuous:
                    lines.append(f"{whose} {name} is vacuous at m = {tradeoff.size:,}: {rounded_up(value.upper)}")
                else:
                    lines.append(f"error on this space ≤ {rounded_up(value.upper)} {confidence}, by {whose} {name}")
        return lines + wrapped(_scope(len(self.classifier.space)))

    def _width_lines(self) -> list[str]:
        h, points = self.classifier, self.classifier.space.points
        classes = h.classes if len(h.classes) <= _MOST_CLASSES else ()
        rows = [
            [str(x), str(h(x)), brief(h.width(x)), *(brief(h.f(k, x)) for k in classes)] for x in points[:_MOST_POINTS]
        ]
        lines = ["widths", *columns([["point", "label", "width", *(f"f({k})" for k in classes)], *rows])]
        if len(points) > _MOST_POINTS or not classes:
            more = f"{len(points) - _MOST_POINTS:,} more points" if len(points) > _MOST_POINTS else "f for each class"
            lines.append(f"  --json gives {more}")
        return lines


def _scope(points: int) -> str:
    return (
        f"The bounds are about examples drawn independently from the {counted(points, 'point')} of this space, as the "
        "sample must have been. They say nothing of new points."
    )


def _table(bounds: Mapping[str, WidthBound]) -> list[str]:
    rows = [["bound", "γ", "width error", "N", "value", ""]]
    for name, found in bounds.items():
        lower, upper = found.value.cover or (0, 0)
        rows.append(
            [
                name,
                "↑ " * found.from_below + brief(found.gamma),
                brief(found.error),
                "≤" * (lower < upper) + str(upper),
                rounded_up(found.value.upper),
                "vacuous" * found.value.vacuous,
            ]
        )
    return columns(rows)


def _bound_json(found: WidthBound) -> dict[str, object]:
    return {
        "gamma": str(found.gamma),
        "from_below": found.from_below,
        "width_error": str(found.error),
        "cover": dict(zip(("lower", "upper"), found.value.cover or (), strict=False)),
        **value_json(found.value),
        "settled": found.settled,
    }
