"""The width gamma at which a bound on a classifier's error is least.

The width error is constant from one sample margin up to the next, and the penalty never rises with gamma. So the
infimum is a limit from below at a sample margin, where the error counts only smaller margins and the balls are open.
A bound that holds for all gamma at once holds for that limit too.
"""

from __future__ import annotations

import heapq
import time
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cmp_to_key
from itertools import count
from math import inf
from typing import Any

from exactwidth.learning.bounds import BoundValue, Setting, setting
from exactwidth.learning.covering_numbers import CoveringNumbers
from exactwidth.learning.formulas import Formula, formula
from exactwidth.learning.widths import Classifier, Sample, examples
from finite_spaces.api.numbers import Distance, exact, exact_distance, signed_square
from proofs_check.api.values import ZERO, Real, evaluation
from proofs_check.errors import InputError

#: The bounds that hold for all gamma at once, so that gamma may be chosen after seeing the sample.
UNIFORM_BOUNDS = ("cell-zero", "cell-agnostic", "width-zero", "width-agnostic", "width-agnostic-rederived")
_LOWER, _UPPER = 0, 1
#: So many candidates are tried with the covers already known, even when no time is left.
_FEWEST_VISITS = 16
_ORDER = cmp_to_key(evaluation.compare)


@dataclass(frozen=True)
class WidthBound:
    """A bound on a classifier's true error at the width `gamma` or, if `from_below`, as the width rises to `gamma`.

    `settled` is false if time ran out on a cover that might have given a smaller bound. The bound is still valid.
    """

    gamma: Distance
    from_below: bool
    error: Fraction
    value: BoundValue
    settled: bool


@dataclass(frozen=True)
class _Candidate:
    gamma: Distance
    from_below: bool
    error: Fraction


class Tradeoff:
    """The bounds on one classifier and one sample, which share their covers."""

    def __init__(self, classifier: Classifier, sample: Sample, delta: object) -> None:
        self._classifier, self._sample = classifier, examples(sample)
        self.margins = classifier.margins(self._sample)
        self.size, self.sample_error = len(self._sample), classifier.sample_error(self._sample)
        self.classes = max(2, len({*classifier.classes, *(label for _, label in self._sample)}))
        self.diameter = classifier.space.diameter
        if self.diameter == 0:
            raise InputError("the space has only one point, so there is no width between 0 and its diameter")
        self._given = {"m": self.size, "C": self.classes, "D": self.diameter, "delta": exact(delta, "delta"), "N": 1}
        self.values = setting("cell-zero", {**self._given, "gamma": self.diameter}).values
        self.covers = CoveringNumbers(classifier.space)
        self._leaders: dict[str, _Candidate] = {}

    def at(self, name: str, gamma: object, seconds: float) -> WidthBound | None:
        """The bound at this gamma; None if it is a zero-error bound and the width error is not 0."""
        width, found = exact_distance(gamma, "gamma"), formula(name)
        setting(name, {**self._given, "gamma": width})
        candidate = _Candidate(width, False, self._classifier.width_error(self._sample, width))
        if found.kind == "zero" and candidate.error:
            return None
        lower, upper = self.covers.solve(self._step(found, candidate), seconds)
        return self._result(found, candidate, lower == upper)

    def best(self, name: str, seconds: float) -> WidthBound | None:
        """The least bound over all gamma; None if it is a zero-error bound and an example is misclassified."""
        deadline, found = time.monotonic() + seconds, formula(name)
        candidates = [each for each in self._candidates() if found.kind == "agnostic" or not each.error]
        if not candidates:
            return None
        # A first pass trusts quick covers, to have a good answer early. The later ones prove it best, or improve it.
        effort = self.covers.quick_seconds
        best, _ = self._search(found, candidates, self._leaders.get(name, candidates[-1]), _UPPER, effort, deadline)
        while True:
            effort *= 5
            best, settled = self._search(found, candidates, best, _LOWER, effort, deadline)
            if settled or effort > seconds or time.monotonic() > deadline:
                self._leaders[name] = best
                return self._result(found, best, settled)

    def _search(
        self, found: Formula, candidates: list[_Candidate], best: _Candidate, end: int, effort: float, deadline: float
    ) -> tuple[_Candidate, bool]:
        """Branch and bound, with `effort` seconds for a cover and one `end` of its bracket for pruning.

        A run of candidates can do no better than the error of its first with the penalty of its last. Returns the best
        candidate, and whether no other can beat it.
        """

        def total(candidate: _Candidate, end: int) -> Any:
            return _ORDER(self._setting(found, candidate, end).total())

        def hope(first: int, last: int) -> Real:
            return self._setting(found, replace(candidates[last], error=candidates[first].error), end).total()

        runs, leaves = [(ZERO, 0, len(candidates) - 1)], []
        for visits in count():
            if not runs:
                break
            if (left := deadline - time.monotonic()) < 0 and visits >= _FEWEST_VISITS:
                return best, False
            _, first, last = heapq.heappop(runs)
            if _ORDER(hope(first, last)) >= total(best, _UPPER):
                continue
            self.covers.solve(self._step(found, candidates[last]), min(effort, left))
            best = min(best, candidates[last], key=lambda each: total(each, _UPPER))
            if first == last:
                leaves.append(candidates[last])
                continue
            middle = (first + last) // 2
            for run in ((first, middle), (middle + 1, last)):
                heapq.heappush(runs, (evaluation.narrow(hope(*run), 32).low, *run))
        return best, all(total(leaf, end) >= total(best, _UPPER) for leaf in leaves)

    def _candidates(self) -> list[_Candidate]:
        found, errors = [], 0
        for margin, number in self.margins.items():
            if isinstance(margin, float):
                if margin == inf:  # h is constant, and the greatest width that the theorems allow is attained.
                    found.append(_Candidate(self.diameter, False, Fraction(errors, self.size)))
            elif signed_square(margin) > 0:
                found.append(_Candidate(margin, True, Fraction(errors, self.size)))
            errors += number
        return found if inf in self.margins else [*found, _Candidate(self.diameter, False, Fraction(1))]

    def _step(self, found: Formula, candidate: _Candidate) -> int:
        return self.covers.step(candidate.gamma * (found.radius or 1), below=candidate.from_below)

    def _setting(self, found: Formula, candidate: _Candidate, end: int) -> Setting:
        """The bound with one end of what is known of its covering number."""
        bracket = self.covers.bracket(self._step(found, candidate))
        values = {**self.values, "gamma": candidate.gamma, "N": bracket[end], "error": candidate.error}
        return Setting(found, values, bracket)

    def _result(self, found: Formula, candidate: _Candidate, settled: bool) -> WidthBound:
        value = self._setting(found, candidate, _UPPER).evaluate()
        return WidthBound(candidate.gamma, candidate.from_below, candidate.error, value, settled)


def width_bounds(
    classifier: Classifier, sample: Sample, delta: object = 0.05, *, gamma: object = None, timeout: float = 60
) -> dict[str, WidthBound]:
    """Each bound on the classifier's true error, at its own best gamma or at the one given, from the least.

    Each holds with probability 1 - delta. A zero-error bound is left out unless the width error can be 0.
    """
    return compare_bounds(Tradeoff(classifier, sample, delta), gamma, time.monotonic() + timeout)


def compare_bounds(tradeoff: Tradeoff, gamma: object, deadline: float) -> dict[str, WidthBound]:
    names = UNIFORM_BOUNDS if gamma is None else (*UNIFORM_BOUNDS, "width-zero-fixed-gamma")
    found: dict[str, WidthBound] = {}
    # A bound that is left unsettled has a second turn, with the time and the covers that the others leave it.
    for turn in range(2):
        waiting = [name for name in names if name not in found or not found[name].settled]
        for done, name in enumerate(waiting):
            seconds = (deadline - time.monotonic()) / (len(waiting) - done if turn else 4)
            if result := tradeoff.best(name, seconds) if gamma is None else tradeoff.at(name, gamma, seconds):
                found[name] = result
    return dict(sorted(found.items(), key=lambda item: item[1].value.upper))
