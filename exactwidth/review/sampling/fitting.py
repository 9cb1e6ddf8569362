"""Samples that meet a claim's hypotheses, and whether a statement holds in them.

Random values seldom meet a hypothesis, and never an equation. So for each hypothesis in turn one unknown is moved,
by the secant method, until it holds. An inequality is made tight in some samples, since that is where steps fail.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from exactwidth.review.sampling.domains import TooLarge, some_member
from exactwidth.review.sampling.evaluation import Model, Scope
from exactwidth.review.sampling.unknowns import SAMPLES, UNBOUNDED, Adjustment, Array, Bounds, digest, noise
from exactwidth.review.symbols import names_in
from proofs_check.api.terms import MIRRORED
from proofs_check.kernel.terms import Bind, Call, Claim, Compare, Entry, Op, Term, Var, free_variables, subterms

#: Fewer admissible samples than this say nothing.
ENOUGH = 6
_SECANT_STEPS = 7
_CONVERGED = 1e-10
#: An unknown that is moved further swamps the others, and the hypothesis only seems to hold.
_FURTHEST = 1e4
_VANISHED = 1e-7
#: A term is constant if this share of its values are this close to a fraction.
_NEARLY_ALL, _ALIKE, _LARGEST_DENOMINATOR = 0.9, 1e-6, 1024
_PIVOTS = 2
_MOST_MEMBERS = 4
_FAULTS = (TooLarge, ValueError, OverflowError, np.linalg.LinAlgError)


@dataclass(frozen=True)
class Tally:
    """In how many admissible samples a statement holds and fails. Unless `faithful`, a failure proves little."""

    holding: int
    failing: int
    faithful: bool

    @property
    def holds(self) -> bool:
        return self.holding >= ENOUGH and not self.failing

    @property
    def fails(self) -> bool:
        return self.faithful and self.failing > 0


@dataclass
class _Constraint:
    statement: Term
    scope: Scope
    names: frozenset[str]


class Samples:
    """`admissible` marks the samples that meet every hypothesis but those in `unmet`, which too few samples met.

    With `wide`, the values range over several orders of magnitude.
    """

    def __init__(self, sorts: Claim, hypotheses: Sequence[Term], wide: bool = False) -> None:
        self.model = Model(sorts, _bounds(hypotheses, sorts))
        self.model.wide = wide
        self.admissible = np.ones(SAMPLES, dtype=bool)
        self.unmet: list[Term] = []
        self._met: list[_Constraint] = []
        with np.errstate(all="ignore"):
            for hypothesis in hypotheses:
                self._impose(hypothesis)
        self._faithful = self.model.faithful and not self.unmet and not sorts.independent
        self._rough, self.model.fitting = self.model.rough, False

    def tally(self, statement: Term) -> Tally:
        self.model.faithful, self.model.rough = self._faithful, self._rough
        try:
            with np.errstate(all="ignore"):
                truth = self._truth(statement, {})[self.admissible]
        except _FAULTS:
            return Tally(0, 0, False)
        return Tally(int((truth == 1).sum()), int((truth == 0).sum()), self.model.faithful)

    def constant(self, term: Term) -> Fraction | None:
        """The simple fraction that the term, or each of its entries, is in all the admissible samples."""
        try:
            with np.errstate(all="ignore"):
                values = _per_sample(self.model.evaluate(term, {}))[self.admissible]
        except _FAULTS:
            return None
        if len(values := values[np.isfinite(values)]) < ENOUGH:
            return None
        guess = Fraction(float(np.median(values))).limit_denominator(_LARGEST_DENOMINATOR)
        return guess if np.mean(abs(values - float(guess)) < _ALIKE) > _NEARLY_ALL else None

    def _truth(self, statement: Term, scope: Scope) -> Array:
        return np.asarray(_per_sample(self.model.evaluate(statement, scope)).min(axis=1))

    def _impose(self, hypothesis: Term) -> None:
        kept = {name: list(moves) for name, moves in self.model.adjustments.items()}
        admissible, met = self.admissible, len(self._met)
        names = frozenset(part.name for part in subterms(hypothesis) if isinstance(part, Var | Entry | Call))
        try:
            idle = (self._truth(hypothesis, {}) == 1).all()  # Most are ranges, which the draws keep to.
            for statement, scope in () if idle else self._ground(hypothesis, {}):
                self._meet(_Constraint(statement, scope, names))
            self.admissible = self.admissible & (idle or self._truth(hypothesis, {}) == 1)
        except _FAULTS:
            self.admissible = np.zeros_like(admissible)
        del self._met[met:]
        if self.admissible.sum() < ENOUGH:
            self.model.adjustments, self.admissible = kept, admissible
            for name in names:
                self.model.forget(name)
            self.unmet.append(hypothesis)
        else:
            self._met.append(_Constraint(hypothesis, {}, names))

    def _ground(self, statement: Term, scope: Scope) -> Iterator[tuple[Term, Scope]]:
        """Single comparisons which, if they all hold, make the statement true."""
        match statement:
            case Op("and", parts):
                for part in parts:
                    yield from self._ground(part, scope)
            case Op("or", (*_, last)):
                yield from self._ground(last, scope)
            case Compare():
                yield from ((link, scope) for link in statement.links())
            case Op("in", (member, domain)) if not (isinstance(domain, Op) and not domain.args):
                chosen = some_member(self.model.members(domain, scope, 0), repr(member))
                yield Compare((member, Var(" member")), ("==",)), {**scope, " member": chosen}
            case Bind("all", variable, domain, body, _):
                points = self.model.members(domain, scope, 0).points
                for point in points if len(points) <= _MOST_MEMBERS and len(scope) < 2 else ():
                    yield from self._ground(body, {**scope, variable: point})

    def _meet(self, constraint: _Constraint) -> None:
        link, model = constraint.statement, self.model
        assert isinstance(link, Compare)
        reads: list[tuple[str, Sequence[Array]]] = []
        model.reads = reads
        try:
            wanted = self._truth(link, constraint.scope) != 1
        finally:
            model.reads = None
        if link.relations == ("!=",) or (_bound_of(link, model) and not wanted.any()):
            return
        tight = link.relations[0] in ("<=", ">=") and not _bound_of(link, model)
        wanted |= tight & (noise(f"tight {len(self._met)}")[:, 0, 0, 0] > 0.3)
        for name, place in self._pivots(link, reads)[:_PIVOTS]:
            if (wanted & self.admissible).sum() <= self.admissible.sum() // 8:
                break
            wanted &= ~self._move(constraint, name, place, wanted)
        self._met.append(constraint)

    def _pivots(self, link: Compare, reads: list[tuple[str, Sequence[Array]]]) -> list[tuple[str, Array | None]]:
        """What might be moved: first what no other hypothesis has, then what stands alone on a side."""
        alone = {side.name for side in link.sides if isinstance(side, Var | Entry | Call)}
        found: dict[tuple[str, bytes], tuple[str, Array | None]] = {}
        for name, arguments in reversed(reads):
            place = digest("place", arguments)
            single = bool(arguments) and place.ndim == 4 and place.shape[1] == 1
            if name not in self.model.sorts.integers or name in alone:
                found.setdefault((name, place.tobytes() if single else b""), (name, place if single else None))
        return sorted(
            found.values(),
            key=lambda pivot: (
                pivot[0] in self.model.properties,
                pivot[1] is None and sum(pivot[0] in other.names for other in self._met) > 1,
                pivot[0] not in alone,
                pivot[1] is None,
            ),
        )

    def _move(self, constraint: _Constraint, name: str, place: Array | None, wanted: Array) -> Array:
        """Move one unknown in the wanted samples. It returns those where that helped, and broke nothing."""
        link, model = constraint.statement, self.model
        assert isinstance(link, Compare)
        relation, (outcomes, rows, _) = link.relations[0], model.shape(name)

        def gap() -> Array:
            model.forget(name)
            left, right = (model.evaluate(side, constraint.scope) for side in link.sides)
            difference = right - left if "<" in relation else left - right
            return difference if outcomes > 1 else difference.min(axis=1, keepdims=True)

        before = gap()
        target = np.zeros_like(before)
        if relation != "==":
            share = abs(noise(f"slack {len(self._met)}"))
            target = abs(before) * np.where((share < 0.7) & ("=" in relation), 0, share / 4)
        scaling = before.shape[-2] == 1 and relation != "==" and (rows > 1 or (place is None and name in model.bounds))
        move = Adjustment(place, scaling, np.zeros_like(before))
        model.adjustments.setdefault(name, []).append(move)
        last, error, move.amount = move.amount, before - target, move.amount + 1e-3
        for _ in range(_SECANT_STEPS):
            now = gap() - target
            step = now * (move.amount - last) / (now - error)
            step[~np.isfinite(step)] = 0
            lost = np.isnan(now)  # The step left the domain, so go half the way back.
            last, error, move.amount = (
                np.where(lost, last, move.amount),
                np.where(lost, error, now),
                np.where(lost, (last + move.amount) / 2, move.amount - step),
            )
            if 2 * (abs(step).max(axis=(1, 2, 3))[wanted] < _CONVERGED).sum() > wanted.sum():
                break
        model.forget(name)
        good: Array = wanted & (self._truth(link, constraint.scope) == 1)
        good &= abs(_per_sample(move.amount)).max(axis=1) < _FURTHEST
        if relation == "==" and all(map(names_in, link.sides)):  # `x = 2x` is not met by shrinking `x` to nothing.
            good &= abs(_per_sample(model.evaluate(link.sides[0], constraint.scope))).max(axis=1) > _VANISHED
        for other in self._met:
            if name in other.names and good.any():
                good &= self._truth(other.statement, other.scope) == 1
        move.amount = np.where(good[:, None, None, None], move.amount, 0)
        model.forget(name)
        if not good.any():
            model.adjustments[name].pop()
        return good


def _per_sample(truth: Array) -> Array:
    whole = truth if len(truth) == SAMPLES else np.broadcast_to(truth, (SAMPLES, *truth.shape[-3:]))
    return whole.reshape(SAMPLES, -1)


def _bound_of(link: Compare, model: Model) -> tuple[str, str, float] | None:
    """The link as `name relation number`, if it compares an unknown with a number."""
    for (unknown, number), relation in (
        (link.sides, link.relations[0]),
        (link.sides[::-1], MIRRORED[link.relations[0]]),
    ):
        closed = not free_variables(number) and not any(isinstance(x, Entry | Call | Bind) for x in subterms(number))
        if isinstance(unknown, Var | Entry | Call) and closed and relation not in ("==", "!="):
            return unknown.name, relation, float(model.evaluate(number, {}).flat[0])
    return None


def _bounds(hypotheses: Sequence[Term], sorts: Claim) -> Mapping[str, Bounds]:
    """The interval in which to draw each name. A bound on one value of a function is taken for all its values."""
    bounds: dict[str, Bounds] = {}
    model, pending = Model(sorts, {}), list(hypotheses)
    while pending:
        match pending.pop():
            case Op("and", parts):
                pending.extend(parts)
            case Bind("all", _, _, body, _):
                pending.append(body)
            case Op("in", (member, Op("range", (low, _)))):
                pending.append(Compare((member, low), (">=",)))
            case Compare() as chain:
                for name, relation, number in filter(None, (_bound_of(link, model) for link in chain.links())):
                    least, most = bounds.get(name, UNBOUNDED)
                    inside = 0 if "=" in relation or name not in sorts.integers else 0.5
                    least = max(least, number + inside) if ">" in relation else least
                    most = min(most, number - inside) if "<" in relation else most
                    if least < most and not math.isnan(number):
                        bounds[name] = (least, most)
    return bounds
