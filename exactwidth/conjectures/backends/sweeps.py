"""Tallying every case of some spaces: cutting them into batches, counting, and picking the cases worth reporting."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations, product

import numpy as np

from exactwidth.conjectures.backends import columns
from exactwidth.conjectures.backends.batches import Batch, Classifiers, Spaces
from exactwidth.conjectures.backends.columns import Array, Coded, Column, Ratios, kind_for
from exactwidth.conjectures.backends.variables import Decider, Decision, Values
from exactwidth.conjectures.language.cases import Case, Finding, Tally, failure
from exactwidth.conjectures.language.costs import operations
from exactwidth.conjectures.values import UNDEFINED, ZERO, Value, enclosure, is_term
from finite_spaces.api.enumeration import Stack
from proofs_check.deadline import Deadline

#: The most entries in one array, and in all the arrays of one batch.
_ENTRIES, _ALL_ENTRIES = 2**21, 2**26
_SHORTEST_RUN = 64
#: A batch leaves room in its arrays for at least this many subsets of the points.
_SUBSETS_AT_ONCE = 32


def sweep(decider: Decider, stack: Stack, class_count: int, labellings: Array, deadline: Deadline) -> Tally:
    """All cases on these spaces and labellings. If the claim allows, each labelling stands for its renamings too."""
    conjecture, total = decider.conjecture, Tally()
    if not len(stack):
        return total
    # Once a block this large has been freed, glibc keeps freed arrays for reuse. Otherwise it hands each back to the
    # system, and half the time of a search goes on page faults.
    np.empty(30 * 2**20, np.int8)
    spaces = Spaces(stack.simplest_first(), class_count, conjecture.empty_classes, deadline)
    ranges = {name: range(stack.size) for name in conjecture.points}
    ranges |= {name: range(1, class_count + 1) for name in conjecture.classes}
    together = _SUBSETS_AT_ONCE if "subsets" in conjecture.vocabulary else 1
    steps = max(1, operations(conjecture, stack.size, class_count) // together)
    entries = max(2**12, min(_ENTRIES // together, _ALL_ENTRIES // steps))
    # Names that do not fit into the arrays are looped over.
    axes, run = dict(ranges), min(_SHORTEST_RUN, len(stack) * len(labellings))
    while axes and math.prod(map(len, axes.values())) * run > entries:
        del axes[next(iter(axes))]
    pairs = max(1, entries // max(math.prod(map(len, axes.values())), stack.size * max(stack.size, class_count)))
    if "function_cover" in conjecture.vocabulary:
        pairs = min(pairs, len(labellings))  # One space at a time, for each holds a matrix of all its classifiers.
    looped = [name for name in ranges if name not in axes]
    for classifiers in _cut(spaces, labellings, pairs):
        for fixed in product(*(ranges[name] for name in looped)):
            total += _Chunk(decider, classifiers, dict(zip(looped, fixed, strict=True)), axes, total).tally()
    return total


def _cut(spaces: Spaces, labellings: Array, pairs: int) -> Iterator[Classifiers]:
    count, step = len(spaces.stack), max(1, pairs // len(labellings))
    for start, first in product(range(0, count, step), range(0, len(labellings), pairs)):
        yield Classifiers(spaces, np.arange(start, min(start + step, count)), labellings[first : first + pairs])


@dataclass(frozen=True, eq=False)
class _Chunk:
    decider: Decider
    classifiers: Classifiers
    fixed: Mapping[str, int]
    axes: Mapping[str, range]
    so_far: Tally

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return *map(len, self.axes.values()), len(self.classifiers.places) * len(self.classifiers.labellings)

    @cached_property
    def named(self) -> dict[str, Array]:
        grids = np.ix_(*self.axes.values(), [0])
        return dict(zip(self.axes, grids, strict=False)) | {name: np.array([i]) for name, i in self.fixed.items()}

    def tally(self) -> Tally:
        conjecture = self.decider.conjecture
        named: dict[str, Value | Column] = {name: Fraction(value) for name, value in self.fixed.items()}
        for name, allowed in self.axes.items():
            named[name] = Ratios(self.named[name].astype(kind_for(allowed.stop)), 1, allowed[-1])
        batch = Batch(self.classifiers, named)
        given = batch.admissible(conjecture.claim.given)
        if given is False:
            return Tally()
        conclusion = batch.evaluate(conjecture.claim.conclusion, {})
        has_terms, best = any(map(_has_terms, (given, conclusion))), self.so_far.tightest
        is_settled = not has_terms and best is not None and best.rank <= (ZERO, ZERO)  # No case that holds is tighter.
        slack = UNDEFINED if conjecture.slack is None or is_settled else batch.evaluate(conjecture.slack, {})
        if has_terms:
            return self._with_variables(columns.zipped((given, conclusion, slack)))
        admissible = columns.where(given, True)
        cases = self._count(admissible)
        refutation = self._first(columns.where(conclusion, False), admissible)
        undefined = self._first(columns.where(conclusion, UNDEFINED), admissible)
        return Tally(
            cases=cases,
            samples=cases,
            refutation=None if refutation is None else failure(self._case(refutation, {})),
            undefined=None if undefined is None else failure(self._case(undefined, {})),
            tightest=self._tightest(slack, admissible) if cases else None,
        )

    def _with_variables(self, rows: Coded) -> Tally:
        deadline = self.classifiers.spaces.deadline
        decisions = [self.decider.decide(given, conclusion, slack, deadline) for given, conclusion, slack in rows.table]

        def of_cases(facts: list[bool] | list[int]) -> Array:
            return np.array(facts).take(rows.codes)

        def decision_at(position: tuple[int, ...]) -> Decision:
            return decisions[int(np.broadcast_to(rows.codes, self.shape)[position])]

        def first(found: list[Values | None]) -> Finding | None:
            position = self._first(of_cases([values is not None for values in found]), np.array(True))
            if position is None:
                return None
            return failure(self._case(position, found[np.broadcast_to(rows.codes, self.shape)[position]] or {}))

        slacks = Coded(rows.codes, [UNDEFINED if each.tightest is None else each.tightest[0] for each in decisions])
        tightest = None
        if (least := self._least(slacks, np.array(True))) is not None and (seen := decision_at(least[1]).tightest):
            tightest = Finding(least[0], self._case(least[1], seen[1]))
        return Tally(
            cases=self._count(of_cases([each.admissible for each in decisions])),
            samples=self._count(of_cases([each.samples for each in decisions])),
            undecided=self._count(of_cases([each.undecided for each in decisions])),
            methods=frozenset(each.method for each in decisions if each.method),
            refutation=first([each.refutation for each in decisions]),
            undefined=first([each.undefined for each in decisions]),
            tightest=tightest,
        )

    def _count(self, counts: Array) -> int:
        """The sum over all cases, where a labelling counts for all its renamings."""
        labels, class_count = self.classifiers.labellings, self.classifiers.spaces.class_count
        repeats = math.prod(self.shape) // counts.size
        if not (self.decider.conjecture.has_classifier and self.decider.conjecture.symmetric):
            return _total(counts) * repeats
        if self.classifiers.spaces.empty_classes == "forbid":
            return _total(counts) * repeats * math.factorial(class_count)
        full = np.broadcast_to(counts, (*counts.shape[:-1], self.shape[-1]))
        by_labelling = full.reshape(-1, len(labels)).sum(axis=0)
        used = labels.max(axis=1)
        total = sum(int(by_labelling[used == j].sum()) * math.perm(class_count, j) for j in range(1, class_count + 1))
        return total * (math.prod(self.shape) // full.size)

    def _first(self, wanted: Array, admissible: Array) -> tuple[int, ...] | None:
        """The position of such a case on the simplest space, with distinct named points if it can."""
        if not wanted.any() or not (wanted := wanted & admissible).any():
            return None
        wanted = np.broadcast_to(wanted, self.shape)
        pair = int(wanted.reshape(-1, self.shape[-1]).any(axis=0).argmax())
        preference = wanted[..., pair] * (2 - self._coinciding)
        return *map(int, np.unravel_index(preference.argmax(), self.shape[:-1])), pair

    @cached_property
    def _coinciding(self) -> Array:
        same = np.zeros(self.shape[:-1], bool)
        for one, other in combinations(self.decider.conjecture.points, 2):
            same = same | (self.named[one] == self.named[other])[..., 0]
        return same

    def _tightest(self, slack: Value | Column, admissible: Array) -> Finding | None:
        least = self._least(slack, admissible)
        return None if least is None else Finding(least[0], self._case(least[1], {}))

    def _least(self, slack: Value | Column, admissible: Array) -> tuple[tuple[Fraction, ...], tuple[int, ...]] | None:
        """The rank and position of the case with the least slack, if it beats the best so far.

        Of two with the same slack, one whose named points are distinct says more.
        """
        if isinstance(slack, Ratios):
            order, beyond, numbers = slack.top, slack.bound + 1, None
        else:
            column = slack if isinstance(slack, Coded) else Coded(np.array([0]), [slack])
            lows = [None if (bounds := enclosure(value)) is None else bounds[0] for value in column.table]
            numbers = sorted({low for low in lows if low is not None})
            places, beyond = {number: place for place, number in enumerate(numbers)}, len(numbers)
            order = np.array([beyond if low is None else places[low] for low in lows]).take(column.codes)
        if not admissible.all():
            order = columns.choose(admissible, order.astype(kind_for(beyond)), np.array([beyond], kind_for(beyond)))
        by_names = np.broadcast_to(np.atleast_1d(order).min(axis=-1), self.shape[:-1])
        if (best := int(by_names.min())) == beyond:
            return None
        names = np.unravel_index(((by_names == best) * (2 - self._coinciding)).argmax(), self.shape[:-1])
        gap = Fraction(best, slack.bottom) if isinstance(slack, Ratios) else (numbers or [])[best]
        rank = (gap, Fraction(int(self._coinciding[names])))
        if self.so_far.tightest is not None and self.so_far.tightest.rank <= rank:
            return None
        return rank, (*map(int, names), int(np.broadcast_to(order, self.shape)[names].argmin()))

    def _case(self, position: tuple[int, ...], values: Values) -> Case:
        each = self.classifiers
        place, labelling = divmod(position[-1], len(each.labellings))
        named = dict(self.fixed) | {
            name: allowed[i] for (name, allowed), i in zip(self.axes.items(), position[:-1], strict=True)
        }
        labels = tuple(each.labellings[labelling].tolist()) if self.decider.conjecture.has_classifier else None
        case = case_of(each.spaces.stack, int(each.places[place]))
        chosen = {name: Fraction(value) for name, value in named.items()}
        return replace(case, class_count=each.spaces.class_count, labels=labels, values={**chosen, **values})


def case_of(stack: Stack, place: int) -> Case:
    points = () if stack.originals is None else stack.originals[place].points
    return Case(stack.distances(place), names=None if points == tuple(range(len(points))) else tuple(map(str, points)))


def _has_terms(value: Value | Column) -> bool:
    return any(map(is_term, value.table)) if isinstance(value, Coded) else is_term(value)


def _total(counts: Array) -> int:
    return int(np.count_nonzero(counts) if counts.dtype == bool else counts.sum())
