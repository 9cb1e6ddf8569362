"""The exact probability of an event that depends only on how often each atom occurs in m independent draws.

Atom i has probability `weights[i] / sum(weights)`, and a set of atoms is a bit mask. Both events are about a family of
sets that is sorted, starts with the empty set, and holds every subset of each of its members.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from proofs_check.errors import InputError

#: Integers of any size: int64 where that is known to suffice, else Python's.
Integers: TypeAlias = NDArray[Any]

#: For the states of one stage of the count.
MOST_BYTES = 10**9


def integer_type(largest: int) -> np.dtype[Any]:
    return np.dtype(np.int64 if largest < 2**62 else object)


def has(sets: Integers, atoms: int) -> NDArray[np.bool_]:
    """Which of the sets meet the given set of atoms."""
    return np.asarray((sets & atoms) != 0)


def chance_inside(family: Integers, weights: Sequence[int], m: int, poll: Callable[[], None]) -> Fraction:
    """The chance that the atoms drawn form a member of the family.

    All draws fall inside T with chance P(T)^m, so by Möbius inversion the answer is the sum of c(T) P(T)^m, where c(T)
    sums (-1)^|G - T| over the members G that contain T.
    """
    signs = np.ones(len(family), np.int64)
    masses = np.zeros(len(family), integer_type(sum(weights)))
    for atom, weight in enumerate(weights):
        poll()
        larger, smaller = _with_and_without(family, atom)
        signs[smaller] -= signs[larger]
        masses[larger] += weight
    by_mass: Counter[int] = Counter()
    for mass, sign in zip(masses[signs != 0].tolist(), signs[signs != 0].tolist(), strict=True):
        by_mass[mass] += sign
    total = 0
    for mass, sign in by_mass.items():
        poll()
        total += sign * mass**m
    return Fraction(total, sum(weights) ** m)


def chance_of_crowding(
    family: Integers, needs: NDArray[np.int64], weights: Sequence[int], m: int, poll: Callable[[], None]
) -> Fraction:
    """The chance that, for some i, at least `needs[i]` draws fall in `family[i]`. No set needs more than its supersets.

    The counts are fixed one atom at a time. A state is the number of draws left and what each set still needs, and only
    states in which no need is met are kept, so their total weight is the chance of the opposite event.
    """
    implied = np.zeros(len(family), bool)
    for atom in range(len(weights)):
        larger, smaller = _with_and_without(family, atom)
        implied[smaller] |= needs[smaller] == needs[larger]
    sets = [int(atoms) for atoms in family[~implied]]

    # Atoms that lie in the same sets act as one.
    merged: Counter[tuple[bool, ...]] = Counter()
    for atom, weight in enumerate(weights):
        merged[tuple(bool(atoms >> atom & 1) for atoms in sets)] += weight
    if len(merged) == 1:
        return Fraction(int(any(next(iter(merged)))))
    member = np.array(list(merged), bool)
    masses = list(merged.values())

    bits = m * sum(weights).bit_length()
    _check_memory(2 * m, 0, bits)
    states = np.array([[m, *needs[~implied]]], np.int32)
    ways = np.array([1], object)
    for mass in masses[:-2]:
        states, ways = _draw(states, ways, member[0], mass, bits, poll)
        member, states, ways = _merge(member[1:], states, ways)
    return 1 - Fraction(_last_two(states, ways, member, masses[-2], masses[-1], poll), sum(weights) ** m)


def _check_memory(states: int, sets: int, bits: int) -> None:
    if (size := states * (12 * sets + 80 + bits // 8)) > MOST_BYTES:
        raise InputError(
            f"this problem is too large to finish: following the examples' counts would take {size / 1e9:,.1f} GB, and "
            f"the limit is {MOST_BYTES // 10**9} GB. Use a smaller m, fewer rows in the distribution, or a zero-error "
            "bound"
        )


def _with_and_without(family: Integers, atom: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The places of the members that hold the atom, and of the same members without it."""
    larger = np.flatnonzero(has(family, 1 << atom))
    return larger, np.searchsorted(family, family[larger] ^ (1 << atom))


def _most(states: Integers, sets: NDArray[np.bool_]) -> Integers:
    """The most draws that can go to the given sets and leave every need unmet."""
    return np.asarray(np.column_stack([states[:, 0], states[:, 1:][:, sets] - 1]).min(axis=1))


def _draw(
    states: Integers, ways: Integers, sets: NDArray[np.bool_], mass: int, bits: int, poll: Callable[[], None]
) -> tuple[Integers, Integers]:
    """Every way to give some of the draws to one more atom."""
    choices = _most(states, sets).astype(np.int64) + 1
    _check_memory(int(choices.sum()), states.shape[1], bits)
    parent = np.repeat(np.arange(len(states)), choices)
    count = (np.arange(len(parent)) - np.repeat(np.cumsum(choices) - choices, choices)).astype(np.int32)
    grown = np.empty(len(parent), object)
    terms = lru_cache(1)(lambda left: np.array(_binomial_terms(left, mass, 1), object))
    start = 0
    for left, way, number in zip(states[:, 0].tolist(), ways, choices.tolist(), strict=True):
        poll()
        grown[start : start + number] = terms(left)[:number] * way
        start += number
    return states[parent] - count[:, None] * np.append(True, sets), grown


def _merge(member: NDArray[np.bool_], states: Integers, ways: Integers) -> tuple[NDArray[np.bool_], Integers, Integers]:
    """Forget what no later draw can tell apart: sets with the same later atoms, and needs that are out of reach."""
    left, needs = states[:, 0], states[:, 1:]
    patterns, group = np.unique(member, axis=1, return_inverse=True)
    live = np.flatnonzero(patterns.any(axis=0))
    columns = [np.minimum(needs[:, group.ravel() == index].min(axis=1), left + 1) for index in live]
    order = np.lexsort([*columns, left])
    states = np.column_stack([left, *columns])[order]
    first = np.flatnonzero(np.append(True, (states[1:] != states[:-1]).any(axis=1)))
    return patterns[:, live], states[first], np.add.reduceat(ways[order], first)


def _last_two(
    states: Integers, ways: Integers, member: NDArray[np.bool_], mass: int, last: int, poll: Callable[[], None]
) -> int:
    """The weight of the safe endings. With two atoms left, the safe counts of the first form an interval."""
    left = states[:, 0]
    low, high = left - _most(states, member[1]), _most(states, member[0])
    safe = (low <= high) & (_most(states, member[0] & member[1]) == left)
    total = 0
    for draws in np.unique(left[safe]).tolist():
        poll()
        sums = np.array([0, *accumulate(_binomial_terms(draws, mass, last))], object)
        chosen = safe & (left == draws)
        total += (ways[chosen] * (sums[high[chosen] + 1] - sums[low[chosen]])).sum()
    return int(total)


def _binomial_terms(n: int, a: int, b: int) -> list[int]:
    """The terms of (a + b)^n, by rising powers of a."""
    terms = [b**n]
    for count in range(n):
        terms.append(terms[-1] * (a * (n - count)) // (b * (count + 1)))
    return terms
