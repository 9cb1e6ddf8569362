"""What `committee` prints: the accuracy, the margins, and the bounds."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from exactwidth.learning.best_margins import MarginBound
from exactwidth.learning.bounds import shown
from exactwidth.learning.committees import Committee, Margins
from exactwidth.report.console import print_json, show
from exactwidth.report.decimals import brief, decimal_text, rounded_up
from exactwidth.report.terminal.learning.layout import columns, value_json, wrapped
from finite_spaces.api.numbers import counted


@dataclass(frozen=True)
class CommitteeReport:
    """`validated` is the accuracy in cross-validation; it is None if there are no `folds`, or time ran out."""

    committee: Committee
    combine: str
    positive: str
    margins: Margins
    bounds: Mapping[str, MarginBound]
    radius_given: bool
    trained: bool
    folds: int
    validated: Fraction | None

    def emit(self, as_json: bool) -> None:
        if as_json:
            print_json(self._json())
        else:
            show(*self._accuracy_lines(), "", *self._bound_lines(), "", *self._margin_lines())

    @property
    def _least(self) -> MarginBound:
        return next(iter(self.bounds.values()))

    def _json(self) -> dict[str, object]:
        on_sample = 1 - self.margins.sample_error
        accuracy = self.validated if self.folds else on_sample
        return {
            "accuracy": None if accuracy is None else str(accuracy),
            "folds": self.folds,
            "sample_accuracy": str(on_sample),
            "m": len(self.margins),
            "units": self.committee.names,
            "combine": self.combine,
            "positive": self.positive,
            "folded": self.margins.folded,
            "R": str(self._least.radius),
            "delta": shown(self._least.value.parameters["delta"]),
            "margins": [str(margin) for margin in self.margins.smallest],
            "bounds": {
                name: {
                    "gamma": [str(margin) for margin in found.gamma],
                    "margin_error": str(found.error),
                    **value_json(found.value),
                    "zhang_log2_covers": [decimal_text(size) for size in found.log2_covers()],
                    "settled": found.settled,
                }
                for name, found in self.bounds.items()
            },
        }

    def _accuracy_lines(self) -> list[str]:
        size, units = len(self.margins), self.margins.units

        def share(value: Fraction) -> str:
            tenths = int(value * 1000)
            return f"{tenths // 10}.{tenths % 10}% ({int(value * size):,} of {size:,})"

        lines = [f"accuracy {share(1 - self.margins.sample_error)} on the sample"]
        if self.validated is not None:
            lines = [f"accuracy {share(self.validated)} in {self.folds}-fold cross-validation", "  " + lines[0]]
        elif self.folds:
            lines.append("  time ran out before the cross-validation ended")
        origin = ", trained by the p-delta rule" if self.trained else ""
        who = f"{counted(units, 'perceptron')}{origin}"
        return lines + wrapped(f"{who}; combined by {self.combine!r}, where 1 means {self.positive!r}")

    def _bound_lines(self) -> list[str]:
        least, value = self._least, rounded_up(self._least.value.upper)
        if least.value.vacuous:
            lines = [f"every bound is vacuous at m = {len(self.margins):,}: the least is {value}"]
        else:
            lines = [f"true error ≤ {value} with probability 1 - {shown(least.value.parameters['delta'])}"]
        rows = [
            [name, brief(found.error), rounded_up(found.value.upper), "vacuous" * found.value.vacuous]
            for name, found in self.bounds.items()
        ]
        lines += columns([["bound", "margin error", "value", ""], *rows])
        folded = " with a coordinate 1 added for the thresholds" if self.margins.folded else ""
        assumed = "" if self.radius_given else ", assuming that no example is longer than the sample's longest"
        lines += wrapped(f"R = {brief(least.radius)}{folded}{assumed}")
        if any("fixed" in name for name in self.bounds):
            lines += wrapped("The fixed bounds hold only if Γ was chosen before the sample was drawn.")
        if not all(found.settled for found in self.bounds.values()):
            lines += wrapped("The search for the best Γ stopped early; the bound is valid at the best Γ found.")
        return lines

    def _margin_lines(self) -> list[str]:
        choices = {found.gamma: name.rpartition("-")[2] for name, found in self.bounds.items()}
        heads = ["γ"] if len(choices) == 1 else [f"γ for {kind}" for kind in choices.values()]
        rows = [
            [name, brief(smallest), *(brief(gamma[unit]) for gamma in choices)]
            for unit, (name, smallest) in enumerate(zip(self.committee.names, self.margins.smallest, strict=True))
        ]
        return ["margins", *columns([["unit", "smallest |f|", *heads], *rows])]
