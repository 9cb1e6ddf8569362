"""Both sides of a refuted comparison near its counterexample, as one variable moves. Only plots use these floats."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from typing import Any

from proofs_check.api.values import evaluation
from proofs_check.api.verdicts import worker
from proofs_check.kernel.terms import Claim, Compare, Entry, Term, Var, free_sequences, free_variables

_SAMPLES = 360
_WHOLE_SAMPLES = 40
_BITS = 256
_SECONDS = 5
_MOST_VARIABLES = 6


@dataclass(frozen=True)
class Sample:
    at: float
    left: float
    right: float
    fails: bool


@dataclass(frozen=True)
class Neighbourhood:
    """`samples` runs from left to right, with None where a hypothesis fails or a side has no value."""

    variable: Term
    whole: bool
    witness: Sample
    samples: tuple[Sample | None, ...]


def find_neighbourhood(claim: Claim, link: Compare, point: Mapping[Any, Term]) -> Neighbourhood | None:
    """None if no variable moves a side, if the numbers are beyond floats, or if evaluating takes too long."""
    try:
        return worker.call(_survey, Claim(link, claim.given, claim.integers, claim.functions), point, seconds=_SECONDS)
    except worker.Stopped:
        return None


def _survey(claim: Claim, point: Mapping[Any, Term]) -> Neighbourhood | None:
    """Move the variable that tells most: one that reaches points where the claim holds, and a real one if possible."""
    names = {*free_variables(claim.conclusion), *free_sequences(claim.conclusion)}
    values = {Var(key) if isinstance(key, str) else key: value for key, value in point.items()}
    movable = [key for key in values if isinstance(key, Var | Entry) and key.name in names]
    best, best_rank = None, (False, False)
    for variable in sorted(movable, key=lambda key: key.name in claim.integers)[:_MOST_VARIABLES]:
        found = _along(_Line(claim, values, variable))
        samples = [sample for sample in found.samples if sample] if found else []
        if found and len({(sample.left, sample.right) for sample in samples}) > 1:
            rank = (not all(sample.fails for sample in samples), not found.whole)
            if best is None or rank > best_rank:
                best, best_rank = found, rank
            if all(rank):
                break
    return best


@dataclass(frozen=True)
class _Line:
    """The points that differ from the witness in one variable."""

    claim: Claim
    point: Mapping[Term, Term]
    variable: Var | Entry

    def sample(self, x: Fraction | Term) -> Sample | None:
        point = {**self.point, self.variable: x}
        outcome = evaluation.judge(self.claim, point, _BITS).outcome
        if outcome not in ("holds", "fails") or not isinstance(self.claim.conclusion, Compare):
            return None
        try:
            at, left, right = (_approximate(term, point) for term in (self.variable, *self.claim.conclusion.sides))
        except ArithmeticError:
            return None
        return Sample(at, left, right, outcome == "fails")


def _approximate(term: Term, point: evaluation.Point) -> float:
    value = evaluation.value(term, point)
    if not isinstance(value, Fraction):
        end = evaluation.narrow(value, 53).low
        if abs(end.magnitude) > 900:
            raise OverflowError
        value = end.fraction()
    if abs(value) > 2**900:
        raise OverflowError
    return float(value)


def _along(line: _Line) -> Neighbourhood | None:
    if (witness := line.sample(line.point[line.variable])) is None:
        return None
    whole, centre = line.variable.name in line.claim.integers, Fraction(witness.at)
    scale = abs(centre) or Fraction(1)
    distances = [Fraction(2**k) for k in range(40)] if whole else [scale * Fraction(2) ** k for k in range(-24, 3)]
    extent = max(_end_of_failure(line, centre, [side * distance for distance in distances]) for side in (-1, 1))
    # A failure at the one point alone has no width to take a scale from.
    reach = 5 * extent if whole or extent > distances[0] else scale
    low, high = centre - reach, centre + reach
    if whole:
        reach = max(reach, Fraction(6))
        stride = ceil(2 * reach / _WHOLE_SAMPLES)
        steps = floor(reach / stride)
        grid = [centre + stride * step for step in range(-steps, steps + 1)]
    else:
        # Narrow the window to its admissible part, so that the samples are not spent outside the hypotheses.
        coarse = [low + reach * step / 16 for step in range(33)]
        inside = [x for x in coarse if x == centre or line.sample(x)]
        low, high = max(low, inside[0] - reach / 16), min(high, inside[-1] + reach / 16)
        grid = sorted({centre, *(low + (high - low) * step / _SAMPLES for step in range(_SAMPLES + 1))})
    return Neighbourhood(line.variable, whole, witness, tuple(witness if x == centre else line.sample(x) for x in grid))


def _end_of_failure(line: _Line, centre: Fraction, offsets: list[Fraction]) -> Fraction:
    """How far it is to a point where the claim holds, or 0 if none is met in this direction."""
    for offset in offsets:
        if (sample := line.sample(centre + offset)) is None:
            break
        if not sample.fails:
            return abs(offset)
    return Fraction(0)
