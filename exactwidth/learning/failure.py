"""The exact chance of a sample on which some classifier breaks a bound.

The classifiers are never listed. A set G of examples (x, y) all have margin above gamma exactly when h is y on the ball
of radius gamma about each x. Off those balls h is free, so the worst such h is found point by point.
"""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, log10
from numbers import Integral
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactwidth.learning.bounds import decidable, setting
from exactwidth.learning.covering_numbers import CoveringNumbers
from exactwidth.learning.formulas import NAMES, formula
from exactwidth.learning.sample_counts import Integers, chance_inside, chance_of_crowding, has, integer_type
from finite_spaces import FiniteSpace
from finite_spaces.api.enumeration import at_most, integers
from finite_spaces.api.numbers import Distance, common_denominator, exact, exact_distance, scaled
from proofs_check.api.values import evaluation, reals
from proofs_check.errors import InputError

Distribution: TypeAlias = Mapping[tuple[Hashable, Hashable], object] | Iterable[tuple[Hashable, Hashable, object]]

CONVENTIONS = ("infinite", "diameter", "forbid")
MOST_SETS = 2**22
MOST_DIGITS = 200_000
MOST_CLASSES_USED = 8


@dataclass(frozen=True)
class _Atoms:
    """The examples with positive probability: positions of points, numbers of classes, and integer weights."""

    points: list[int]
    labels: list[int]
    weights: list[int]
    classes: int


def risk(
    space: FiniteSpace,
    distribution: Distribution,
    m: int,
    *,
    gamma: object = None,
    epsilon: object = None,
    bound: str | None = None,
    delta: object = None,
    classes: int | None = None,
    empty_classes: str = "infinite",
    timeout: float = 60,
) -> Fraction:
    """The chance that m independent examples admit a classifier that breaks a bound.

    With `gamma` and `epsilon`, that is one with no gamma-width error and a true error of at least epsilon. With `bound`
    and `delta`, it is one whose true error is above that bound, for some gamma or for the one given.

    `distribution` maps (point, label) to a probability, or lists (point, label, probability). `classes` is C: by
    default the number of labels, and at least 2. With `empty_classes="forbid"`, only classifiers that use every class
    count. Raises TimeoutError after `timeout` seconds.

    >>> space = FiniteSpace.from_points([0, 1, 3], metric="l1")
    >>> risk(space, [(0, 1, 0.4), (1, 1, 0.2), (1, 2, 0.1), (2, 2, 0.3)], 2, gamma=1, epsilon=0.5)
    Fraction(4, 25)
    """
    deadline = time.monotonic() + timeout

    def poll() -> None:
        if time.monotonic() > deadline:
            raise TimeoutError(f"the time limit of {timeout:g} s was reached")

    _check_question(space, m, gamma, epsilon, bound, delta, empty_classes)
    m, atoms = int(m), _atoms(space, distribution, classes, empty_classes)
    total = sum(atoms.weights)
    if m > MOST_DIGITS / max(log10(total), 0.1):
        raise InputError(
            f"this problem is too large to finish: the limit is {MOST_DIGITS:,} digits in the exact probability, which "
            f"these probabilities allow up to m = {int(MOST_DIGITS / max(log10(total), 0.1)):,}"
        )
    agnostic = bound is not None and formula(bound).kind == "agnostic"
    covers = CoveringNumbers(space)
    family, needs = np.zeros(0, integer_type(1 << len(atoms.points))), np.zeros(0, np.int64)
    for width, from_below in _widths(space, atoms, gamma):
        poll()
        # A classifier breaks the bound if its true error exceeds its width error by more than slack/(m·total).
        if bound is None:
            slack = m * (ceil(exact(epsilon, "epsilon") * total) - 1)
        else:
            given = {"m": m, "C": atoms.classes, "D": space.diameter, "gamma": width, "delta": delta, "N": 1}
            checked = setting(bound, given)
            step = covers.step(width * (checked.formula.radius or 1), below=from_below)
            lower, upper = covers.solve(step, deadline - time.monotonic())
            if lower < upper:
                raise TimeoutError(f"the time limit of {timeout:g} s was reached, on a covering number")
            with decidable(bound):
                slack = evaluation.floor(reals.multiply((checked.total(N=upper), Fraction(m * total))))
        if slack >= m * total or (width == space.diameter and not from_below and empty_classes != "infinite"):
            continue
        balls = at_most(space.stored[atoms.points], space.threshold(width) - from_below)
        sets, errors = _worst_errors(atoms, balls, slack // m + 1, empty_classes == "forbid", poll)
        counts = (slack + m * (total - errors.astype(integer_type(2 * m * total)))) // total + 1
        family, needs = _union(family, needs, sets, counts.astype(np.int64))
    if not len(family):
        return Fraction(0)
    if agnostic:
        return chance_of_crowding(family, needs, atoms.weights, m, poll)
    return chance_inside(family, atoms.weights, m, poll)


def _check_question(
    space: FiniteSpace, m: int, gamma: object, epsilon: object, bound: str | None, delta: object, empty_classes: str
) -> None:
    if not isinstance(m, Integral) or int(m) < 1:
        raise InputError(f"the sample size m is {m}; give a whole number, at least 1")
    if empty_classes not in CONVENTIONS:
        raise InputError(f"there is no convention {empty_classes!r} for empty classes; choose {', '.join(CONVENTIONS)}")
    if None in ((gamma, epsilon) if bound is None else (delta,)) or (delta if bound is None else epsilon) is not None:
        raise InputError("give either gamma and epsilon, or a bound and delta (with gamma, to test only that width)")
    if space.diameter == 0:
        raise InputError("the space has only one point, so there is no width between 0 and its diameter")
    if gamma is not None and not 0 < exact_distance(gamma, "gamma") <= space.diameter:
        raise InputError(f"gamma is {gamma}; a width is above 0 and at most the diameter, {space.diameter}")
    if bound is None:
        if not 0 <= exact(epsilon, "epsilon") <= 1:
            raise InputError(f"epsilon is {epsilon}; it is a probability of error, from 0 to 1")
        return
    if not 0 < exact(delta, "delta") < 1:
        raise InputError(f"delta is {delta}; it is the chance that the bound fails, so give 0 < delta < 1")
    testable = [name for name in NAMES if name.startswith(("width-", "cell-"))]
    if formula(bound).name not in testable:
        raise InputError(f"{bound} does not bound the error of classifiers on a space; choose {', '.join(testable)}")
    if bound.endswith("fixed-gamma") and gamma is None:
        raise InputError(f"{bound} is about one width that is fixed in advance; give gamma")


def _atoms(space: FiniteSpace, distribution: Distribution, classes: int | None, empty_classes: str) -> _Atoms:
    chances: dict[tuple[int, int], Fraction] = {}
    labels: dict[Hashable, int] = {}
    for number, row in enumerate(distribution.items() if isinstance(distribution, Mapping) else distribution, 1):
        try:
            point, label, given = (*row[0], row[1]) if isinstance(distribution, Mapping) else row  # type: ignore[misc]
        except (TypeError, ValueError):
            raise InputError(f"row {number} of the distribution needs a point, a label and a probability") from None
        if (chance := exact(given, f"the probability in row {number}")) < 0:
            raise InputError(f"the probability in row {number} is {chance}, which is negative")
        key = space.index(point), labels.setdefault(label, len(labels))
        chances[key] = chances.get(key, 0) + chance
    if (total := sum(chances.values())) != 1:
        raise InputError(f"the probabilities sum to {total}, not 1")
    least = max(2, len(labels))
    classes = least if classes is None else classes
    if classes < least:
        raise InputError(f"there are {classes} classes but {len(labels)} labels; give at least {least} classes")
    if empty_classes == "forbid" and classes > min(len(space), MOST_CLASSES_USED):
        raise InputError(
            f"with empty classes forbidden, the limit is {min(len(space), MOST_CLASSES_USED)} classes, not {classes}"
        )
    kept = {key: chance for key, chance in chances.items() if chance}
    denominator = common_denominator(kept.values())
    weights = [scaled(chance, denominator) for chance in kept.values()]
    return _Atoms([point for point, _ in kept], [label for _, label in kept], weights, classes)


def _widths(space: FiniteSpace, atoms: _Atoms, gamma: object) -> Iterator[tuple[Distance, bool]]:
    """The widths to test, and whether each is approached from below.

    A bound falls as gamma rises, and a margin is a distance from an example's point. So it is enough to test the limit
    from below at each such distance, and the diameter.
    """
    if gamma is not None:
        yield exact_distance(gamma, "gamma"), False
        return
    distances = {space.value(entry) for entry in integers(np.unique(space.stored[atoms.points]))[1:]}
    yield from ((distance, True) for distance in sorted(distances | {space.diameter}))
    yield space.diameter, False


def _worst_errors(
    atoms: _Atoms, balls: NDArray[np.bool_], least: int, onto: bool, poll: Callable[[], None]
) -> tuple[Integers, Integers]:
    """For each set of atoms, the greatest true error of a classifier that gives their balls their labels.

    Errors are in the units of the weights, and only the sets with an error of at least `least` are given, in order.
    """
    count, total = len(atoms.points), sum(atoms.weights)
    labels = np.array(atoms.labels)
    chances: dict[int, dict[int, int]] = {}
    for point, label, weight in zip(atoms.points, atoms.labels, atoms.weights, strict=True):
        chances.setdefault(point, {})[label] = weight
    # A free point takes its rarest label; forcing another label on it makes h right more often, by `gains`.
    rarest = {point: min(row.values()) if len(row) == atoms.classes else 0 for point, row in chances.items()}
    gains = [weight - rarest[point] for point, weight in zip(atoms.points, atoms.weights, strict=True)]
    forces = balls[:, atoms.points] & (labels[:, None] == labels)
    forcers = [_mask(column) for column in forces.T]

    sets = np.zeros(1, integer_type(1 << count))
    errors = np.array([total - sum(rarest.values())], integer_type(4 * total))
    for atom in range(count):
        clashes = _mask(balls[:, balls[atom]].any(axis=1) & (labels != labels[atom]))
        fits = ~has(sets, clashes)
        grown, left = sets[fits], errors[fits]
        for other in np.flatnonzero(forces[atom]):
            poll()
            left[~has(grown, forcers[other])] -= gains[other]
        sets = np.concatenate([sets, grown[left >= least] | 1 << atom])
        errors = np.concatenate([errors, left[left >= least]])
        _check_size(len(sets) << (atoms.classes // 2 if onto else 0))
    if onto:
        extras = {
            point: [row.get(label, 0) - rarest[point] for label in range(atoms.classes)]
            for point, row in chances.items()
        }
        errors = errors - _cost_of_every_class(atoms, balls, sets, extras, poll)
    return sets[errors >= least], errors[errors >= least]


def _cost_of_every_class(
    atoms: _Atoms, balls: NDArray[np.bool_], sets: Integers, extras: Mapping[int, list[int]], poll: Callable[[], None]
) -> Integers:
    """The least error that must be given up to put each class that a set lacks on a free point of its own."""
    impossible = sum(atoms.weights) + 1
    labels = np.array(atoms.labels)
    present = sum(has(sets, _mask(labels == label)).astype(np.int64) << label for label in range(atoms.classes))
    # Row S is the least cost at which the classes in S all occur.
    costs = np.full((1 << atoms.classes, len(sets)), impossible, integer_type(4 * impossible))
    costs[np.arange(len(costs))[:, None] & ~np.asarray(present) == 0] = 0
    kinds = Counter(
        (_mask(column), tuple(extras.get(point, [0] * atoms.classes))) for point, column in enumerate(balls.T)
    )
    for (holders, extra), points in kinds.items():
        free = ~has(sets, holders)
        for _ in range(min(points, atoms.classes)):
            poll()
            for wanted in range(len(costs) - 1, 0, -1):
                for label in range(atoms.classes):
                    if wanted >> label & 1:
                        placed = costs[wanted ^ 1 << label] + extra[label]
                        np.minimum(costs[wanted], placed, out=costs[wanted], where=free)
    return np.asarray(costs[-1])


def _union(
    family: Integers, needs: NDArray[np.int64], sets: Integers, counts: NDArray[np.int64]
) -> tuple[Integers, NDArray[np.int64]]:
    """Both families together, with the smaller need where a set is in both."""
    sets, counts = np.concatenate([family, sets]), np.concatenate([needs, counts])
    if not len(sets):
        return sets, counts
    order = np.argsort(sets, kind="stable")
    first = np.flatnonzero(np.append(True, sets[order][1:] != sets[order][:-1]))
    _check_size(len(first))
    return sets[order[first]], np.minimum.reduceat(counts[order], first)


def _mask(members: NDArray[np.bool_]) -> int:
    return sum(1 << atom for atom in np.flatnonzero(members).tolist())


def _check_size(sets: int) -> None:
    if sets > MOST_SETS:
        raise InputError(
            f"this problem is too large to finish: the sets of examples that a bad classifier can fit pass the limit "
            f"of {MOST_SETS:,}. Use fewer rows in the distribution; about 20 is the most in general"
        )
