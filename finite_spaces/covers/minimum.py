"""The minimum cover of a space at one radius."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from finite_spaces.covers.certificates import write_certificate
from finite_spaces.covers.problems import Step
from finite_spaces.covers.scheduling import Progress, deadline_after
from finite_spaces.covers.solving import bound_cover
from finite_spaces.roots import Distance, exact_distance
from finite_spaces.space import FiniteSpace, SpaceLike, as_space


@dataclass(frozen=True)
class Cover:
    """`upper` centres that cover the space, where no fewer than `lower` can. They are minimum if the two agree."""

    radius: Distance
    lower: int
    upper: int
    centres: tuple[Hashable, ...]
    evidence: str
    """For the lower bound: "certificate" if the checker replayed it, or "solver" if it rests on a SAT solver."""
    _space: FiniteSpace = field(repr=False, compare=False)
    _steps: list[Step] | None = field(repr=False, compare=False)

    @cached_property
    def certificate(self) -> dict[str, Any] | None:
        """Both bounds, as JSON for `verify_cover`; None if the evidence is "solver"."""
        if self._steps is None:
            return None
        return write_certificate(self._space, self.radius, self.centres, self.lower, self._steps)


def minimum_cover(
    space: SpaceLike,
    radius: object,
    *,
    timeout: float | None = 60,
    certify: bool = False,
    progress: Progress | None = None,
) -> Cover:
    """The fewest points of the space whose closed balls of this radius cover it, or bounds if time runs out.

    With `certify`, the time that is left after the SAT solver has answered goes to finding a certificate.

    >>> from finite_spaces.families import cycle
    >>> cover = minimum_cover(cycle(10), 1)
    >>> cover.lower, cover.upper, cover.evidence
    (4, 4, 'certificate')
    """
    space = as_space(space)
    deadline = deadline_after(timeout)
    report = None if progress is None else lambda lower, upper: progress(f"between {lower} and {upper} centres")
    bounds = bound_cover(space.within(radius), deadline, certify=certify, report=report)
    centres = tuple(space.points[i] for i in bounds.cover)
    evidence = "solver" if bounds.steps is None else "certificate"
    return Cover(exact_distance(radius), bounds.lower, len(centres), centres, evidence, space, bounds.steps)
