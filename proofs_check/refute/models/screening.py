"""A glance at the subgoals of a proof in floats, on one small model of the hypotheses at many points.

Most of what a search guesses is false, and this says so in a millisecond. It only saves time: no verdict rests on it.
"""

from __future__ import annotations

import time
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

import numpy as np

from proofs_check.deadline import Deadline
from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.sorts import member_sort
from proofs_check.kernel.terms import Bind, Claim, Compare, Num, Op, Term, children
from proofs_check.refute.models.chance import Chance
from proofs_check.refute.models.circuits import NoModel
from proofs_check.refute.models.evolution import Evolution
from proofs_check.refute.models.expansion import Place
from proofs_check.refute.models.floats import ROUNDING, SAMPLING, Array, Floats
from proofs_check.refute.models.linear import Value
from proofs_check.refute.models.preparation import definitions
from proofs_check.refute.models.refuter import write_out
from proofs_check.refute.models.shapes import Shape
from proofs_check.refute.models.unknowns import has_unequal_sets

#: Outcomes, dimension, length and seed. The first at which the hypotheses are easy to meet is used.
_SIZES = ((2, 2, 2, 0), (2, 1, 2, 0), (3, 1, 1, 0))
_SIZES_FOR_SETS = tuple((2, 1, 3, seed) for seed in (2, 3, 4, 6))  # With no seed, all sets would be equal.
_GENERATIONS, _FEWEST_POINTS = 6, 4
_SLACK = 1000  # A weak inequality counts as false only if it fails by this many tolerances.
#: Of the points at which a goal must fail. At a few, a tiny positive number may pass for zero.
_SHARE, _STRICT_SHARE = 0.03, 0.1
_MOST_QUESTIONS = 40  # before the model is written out afresh, since each question lengthens its tables
_MOST_VISITS = 3000  # to the parts of one goal
_SLOW, _MOST_SLOW = 0.08, 2  # After so many answers that took so many seconds, screening costs more than it saves.
_FREE_VALUES = (1, -1, 2, 0.5, -0.75, 0.25, 1.5, -2, 0, 3)


class _Points(dict[str, Array]):
    """A parameter that no hypothesis mentions takes any values."""

    def __init__(self, known: dict[str, Array], count: int) -> None:
        super().__init__(known)
        self.count, self.random = count, np.random.default_rng(0)

    def __missing__(self, name: str) -> Array:
        return self.setdefault(name, self.random.choice(_FREE_VALUES, self.count))


class Screen:
    def __init__(self, claim: Claim, deadline: Deadline) -> None:
        self.claim, self.questions, self.slow = claim, 0, 0
        self.points: _Points | None = None
        for outcomes, dimension, length, seed in (*_SIZES_FOR_SETS, *_SIZES) if has_unequal_sets(claim) else _SIZES:
            self.shape = Shape(outcomes, dimension, length, seed, uniform=False, identical=False)
            try:
                self.points = self._admissible(deadline)
            except (NoModel, RecursionError, OverflowError):
                continue
            break

    def _admissible(self, deadline: Deadline) -> _Points:
        model, given, conclusion = write_out(self.claim, self.shape, definitions(self.claim))
        if not _is_reliable(model, given, ("derivative",) if self.shape.dimension > 1 else ("all", "derivative")):
            raise NoModel
        evolution = Evolution(model.c, given, model.parameters.integers, 0)
        known = evolution.population(_GENERATIONS, deadline)
        count = min(map(len, known.values()), default=len(_FREE_VALUES) ** 2)
        if count < _FEWEST_POINTS:
            raise NoModel
        points = _Points(known, count)
        with np.errstate(all="ignore"):
            floats = Floats(model.c, points, evolution.tolerance)
            points.update({name: floats(value) for name, value in evolution.solved.items()})
            points.update({name: np.ceil(points[name]) for name in model.parameters.integers - set(points)})
        self.tolerance = SAMPLING if any(map(model.c.has_binder, (*given, conclusion))) else ROUNDING
        self._use(model, points)
        return points

    def _use(self, model: Chance, points: _Points) -> None:
        model.fix = _refuse
        self.model, self.floats, self.questions = model, Floats(model.c, points, self.tolerance), 0

    def fails(self, path: Sequence[st.Place], goal: Term) -> bool | None:
        """Whether the goal seems false somewhere at the end of this path. None if the model cannot tell."""
        if self.points is None or self.slow >= _MOST_SLOW:
            return None
        began = time.process_time()
        explicit, coins = set(self.shape.explicit), list(self.shape.coins)
        try:
            if self.questions >= _MOST_QUESTIONS:
                self._use(write_out(self.claim, self.shape, definitions(self.claim))[0], self.points)
            self.questions, self.model.visits_left = self.questions + 1, _MOST_VISITS
            answer = self._fails(path, goal)
        except (NoModel, RecursionError, OverflowError):
            answer, self.questions = None, self.questions + _MOST_QUESTIONS // 4
        self.slow += time.process_time() - began > _SLOW
        if (explicit, coins) != (self.shape.explicit, self.shape.coins):  # The goal needs another kind of model.
            self.shape.explicit, self.shape.coins, self.questions = explicit, coins, _MOST_QUESTIONS
            return None
        return answer

    def _fails(self, path: Sequence[st.Place], goal: Term) -> bool | None:
        model, bound = self.model, dict[str, Value]()
        while isinstance(goal, Bind) and goal.kind == "all" and goal.domain == st.REALS:
            place, goal = st.Place(goal.variable, goal.domain), st.implies(goal.condition, goal.body)
            path = (*path, place)
        is_strict = not isinstance(goal, Compare) or goal.relations[0] not in ("<=", "==", ">=")
        statement = _loosened(goal, _SLACK * self.tolerance)
        for place in reversed(path):
            if place.domain in (st.REALS, Op("vectors")):
                bound[place.variable] = self._anything(place.variable, place.domain)
            else:
                statement = place.wrap(statement)
        known = len(model.parameters.conditions)
        truths = model.everywhere(statement, Place(bound, model.start.outcome))
        if len(model.parameters.conditions) > known:
            self.questions = _MOST_QUESTIONS
            return None
        if not _is_reliable(model, truths, ("derivative",) if self.tolerance == SAMPLING else ()):
            return None
        with np.errstate(all="ignore"):
            share = np.mean(reduce(np.logical_or, (self.floats(truth) < 0 for truth in truths)))
        return bool(share > (_STRICT_SHARE if is_strict else _SHARE))

    def _anything(self, name: str, domain: Term | None) -> Value:
        entries = tuple(self.model.parameters.get(f"any {name} {k}") for k in range(self.shape.dimension))
        return entries if domain and member_sort(domain, self.claim) == "vector" else entries[0]


def _refuse(label: str) -> Fraction:
    raise NoModel


def _is_reliable(model: Chance, terms: Sequence[Term], kinds: Sequence[str]) -> bool:
    """Whether every binder that could not be written out is of these kinds. Samples say little of a supremum."""
    seen: set[int] = set()
    stack = list(terms)
    while stack:
        if model.c.has_binder(term := stack.pop()) and id(term) not in seen:
            if isinstance(term, Bind) and term.kind not in kinds:
                return False
            seen.add(id(term))
            stack += children(term)
    return True


def _loosened(goal: Term, slack: float) -> Term:
    """A weak comparison of numbers, with room for the errors of rounding."""
    match goal:
        case Compare((left, right), ("<=" | ">=" as relation,)):
            return Compare((left, Op("+" if relation == "<=" else "-", (right, Num(Fraction(slack))))), (relation,))
    return goal
