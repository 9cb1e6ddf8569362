"""The width gamma at which a bound on a classifier's error is least.

The width error is constant from one sample margin up to the next, and the penalty never rises with gamma. So the
infimum is a limit from below at a sample margin, where the error counts only smaller margins and the balls are open.
A bound that holds for all gamma at once holds for that limit too.
"""

from __future__ import annotations

import heapq
import time
from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key
from math import inf

from exactwidth.learning.bounds import BoundValue, Setting, setting
from exactwidth.learning.covering_numbers import CoveringNumbers
from exactwidth.learning.formulas import Formula, formula
from exactwidth.learning.widths import Classifier, Sample, examples
from finite_spaces.roots import Distance, exact_distance, signed_square
from proofs_check.errors import InputError
from proofs_check.kernel import evaluation
from proofs_check.kernel.reals import Real

#: The bounds that hold for all gamma at once, so that gamma may be chosen after seeing the sample.
UNIFORM_BOUNDS = ("cell-zero", "cell-agnostic", "width-zero", "width-agnostic", "width-agnostic-rederived")
_FIRST_TRY_SECONDS = 0.5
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
        self._given = {"m": self.size, "C": self.classes, "D": self.diameter, "delta": delta, "N": 1}
        self.values = setting("cell-zero", {**self._given, "gamma": self.diameter}).values
        self.covers = CoveringNumbers(classifier.space)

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
        # A run of candidates can do no better than the error of its first with the penalty of its last.
        runs = [(_ORDER(Fraction(0)), 0, len(candidates) - 1)]
        best, doubtful = candidates[-1], []
        while runs:
            hope, first, last = heapq.heappop(runs)
            if hope >= _ORDER(self._total(found, best, 1)):
                break
            step = self._step(found, candidates[last])
            if not self.covers.is_tried(step):
                self.covers.solve(step, min(_FIRST_TRY_SECONDS, (deadline - time.monotonic()) / 8))
            best = min(best, candidates[last], key=lambda each: _ORDER(self._total(found, each, 1)))
            if first == last:
                doubtful.append(candidates[last])
                continue
            middle = (first + last) // 2
            for start, end in ((first, middle), (middle + 1, last)):
                blend = _Candidate(candidates[end].gamma, candidates[end].from_below, candidates[start].error)
                heapq.heappush(runs, (_ORDER(self._total(found, blend, 0)), start, end))

        def may_improve(candidate: _Candidate) -> bool:
            return evaluation.compare(self._total(found, candidate, 0), self._total(found, best, 1)) < 0

        while doubtful := [each for each in doubtful if may_improve(each)]:
            if (left := deadline - time.monotonic()) < 0.01:
                break
            doubtful.append(candidate := doubtful.pop(0))
            self.covers.solve(self._step(found, candidate), left / min(len(doubtful), 4))
            best = min(best, candidate, key=lambda each: _ORDER(self._total(found, each, 1)))
        return self._result(found, best, not doubtful)

    def _candidates(self) -> list[_Candidate]:
        found, errors = [], 0
        for margin, count in self.margins.items():
            if isinstance(margin, float):
                if margin == inf:  # h is constant, and the greatest width that the theorems allow is attained.
                    found.append(_Candidate(self.diameter, False, Fraction(errors, self.size)))
            elif signed_square(margin) > 0:
                found.append(_Candidate(margin, True, Fraction(errors, self.size)))
            errors += count
        return found if inf in self.margins else [*found, _Candidate(self.diameter, False, Fraction(1))]

    def _step(self, found: Formula, candidate: _Candidate) -> int:
        return self.covers.step(candidate.gamma * (found.radius or 1), below=candidate.from_below)

    def _setting(self, found: Formula, candidate: _Candidate, end: int) -> Setting:
        """The bound with the lower (0) or upper (1) end of what is known of its covering number."""
        bracket = self.covers.bracket(self._step(found, candidate))
        values = {**self.values, "gamma": candidate.gamma, "N": bracket[end], "error": candidate.error}
        return Setting(found, values, bracket)

    def _total(self, found: Formula, candidate: _Candidate, end: int) -> Real:
        return self._setting(found, candidate, end).total()

    def _result(self, found: Formula, candidate: _Candidate, settled: bool) -> WidthBound:
        value = self._setting(found, candidate, 1).evaluate()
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
    found = {}
    for done, name in enumerate(names):
        seconds = (deadline - time.monotonic()) / min(3, len(names) - done)
        if result := tradeoff.best(name, seconds) if gamma is None else tradeoff.at(name, gamma, seconds):
            found[name] = result
    return dict(sorted(found.items(), key=lambda item: item[1].value.upper))
