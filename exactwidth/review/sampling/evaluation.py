"""The value of any term in the samples. A statement is 1 or 0, and whatever has no value is NaN."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias

import numpy as np

from exactwidth.review.sampling.domains import Points, TooLarge, holds_point, points_of
from exactwidth.review.sampling.operations import COMPONENTS, EXACT, OPERATIONS, total
from exactwidth.review.sampling.unknowns import (
    OUTCOMES,
    Array,
    Bounds,
    Unknowns,
    constant,
    noise,
    wave,
)
from exactwidth.review.symbols import names_in
from proofs_check.kernel.terms import (
    Bind,
    Call,
    Claim,
    Compare,
    Entry,
    Num,
    Op,
    Term,
    Var,
    children,
    free_variables,
    map_children,
    rational,
    subterms,
)

Scope: TypeAlias = Mapping[str, Array]

#: Relative tolerances. A hypothesis is met more closely than a goal need be, so that what follows from it passes.
_ROUGH, _CLOSER = 2e-3, 1e-3
#: Differences below this are rounding errors, whatever the size of the sides.
_NEGLIGIBLE = 1e-3
_STANDS_FOR_INFINITY = 5
_MOST_POINTS = 3000
_DIFFERENCE_STEP = 1e-3
_CHANCES = np.exp(noise("chances", OUTCOMES))
_CHANCES = _CHANCES / _CHANCES.sum(axis=-3, keepdims=True)


@dataclass(slots=True)
class _Part:
    """A term with its free names, and its value if that is known."""

    term: Term
    names: frozenset[str]
    value: Array | None = None
    faithful: bool = True
    rough: bool = False


class Model(Unknowns):
    """`faithful` turns False once something is evaluated that a small model cannot stand for, such as a limit.

    A claim may then fail here and be true. `rough` turns True once something is approximated, such as an integral.
    """

    def __init__(self, sorts: Claim, bounds: Mapping[str, Bounds]) -> None:
        super().__init__(sorts, bounds)
        self.faithful, self.rough, self.fitting = True, False, True
        #: By identity: hashing a term costs as much as evaluating it, and the edits of a link share most of its parts.
        self._parts: dict[int, _Part] = {}
        self._evaluated: list[_Part] = []
        self._points = 1

    def evaluate(self, term: Term, scope: Scope, depth: int = 0) -> Array:
        """`scope` has the values of bound variables, and `depth` counts the binders around the term."""
        if isinstance(term, Var):
            return scope[term.name] if term.name in scope else self.value(term.name)
        if isinstance(term, Num):
            return constant(float(term.value))
        if isinstance(term, Compare) or self.reads is not None:
            return self._compound(term, scope, depth)
        part = self._part(term)
        if scope and not part.names.isdisjoint(scope):
            return self._compound(term, scope, depth)
        faithful, rough = self.faithful, self.rough
        if part.value is None:
            self.faithful, self.rough = True, False
            try:
                part.value = self._compound(term, {}, 0)
                part.faithful, part.rough = self.faithful, self.rough
                self._evaluated.append(part)
            finally:
                self.faithful, self.rough = faithful, rough
        self.faithful, self.rough = faithful and part.faithful, rough or part.rough
        return part.value

    def _part(self, term: Term) -> _Part:
        if (part := self._parts.get(id(term))) is None:
            if isinstance(term, Op):
                names = frozenset[str]().union(*(self._part(each).names for each in term.args))
            else:
                names = names_in(term)
            part = self._parts[id(term)] = _Part(term, names)
        return part

    def forget(self, name: str) -> None:
        """To be called whenever the name's adjustments change."""
        for part in self._evaluated:
            if name in part.names:
                part.value = None
        self._evaluated = [part for part in self._evaluated if part.value is not None]

    def _compound(self, term: Op | Entry | Call | Compare | Bind, scope: Scope, depth: int) -> Array:
        if isinstance(term, Op):
            if (operation := OPERATIONS.get(term.name)) is None:
                return self._special(term, scope, depth)
            return operation(*[self.evaluate(argument, scope, depth) for argument in term.args])
        if isinstance(term, Bind):
            return self._bound(term, scope, depth)
        parts = [self.evaluate(part, scope, depth) for part in children(term)]
        if isinstance(term, Compare):
            links = zip(parts, term.relations, parts[1:], strict=False)
            return reduce(np.minimum, (self.compare(*link) for link in links))
        if term.name in scope:  # A bound name that is used as a family or a function.
            return wave("member", [scope[term.name], *parts], self.shape(term.name))
        return self.value(term.name, parts)

    def compare(self, left: Array, relation: str, right: Array) -> Array:
        gap = left - right
        scale = abs(left) + abs(right) + _NEGLIGIBLE
        slack = (_ROUGH if self.rough else EXACT) * (_CLOSER if self.fitting else 1) * scale
        if relation in ("==", "!="):
            holds = (abs(gap) <= slack).all(axis=COMPONENTS, keepdims=True) == (relation == "==")
        else:
            gap = gap if ">" in relation else -gap
            holds = gap >= -slack if "=" in relation or (self.rough and not self.fitting) else gap > EXACT * scale
        return np.where(np.isfinite(total(gap)), holds, np.nan)

    def members(self, domain: Term, scope: Scope, depth: int) -> Points:
        if isinstance(domain, Bind) and domain.kind == "set":
            found, inner = self._range_of(domain, scope, depth)
            return Points(
                self.evaluate(domain.body, inner, depth + 1) + 0 * found.points, found.weights, found.fidelity
            )
        return points_of(domain, depth, self.sorts, lambda term: self.evaluate(term, scope, depth))

    def _special(self, term: Op, scope: Scope, depth: int) -> Array:
        def value(part: Term) -> Array:
            return self.evaluate(part, scope, depth)

        def mean(x: Array) -> Array:
            chances = _CHANCES * self._condition(term.args[-1], scope, depth)
            return np.asarray((x * chances).sum(axis=-3, keepdims=True) / chances.sum(axis=-3, keepdims=True))

        match term.name, term.args:
            case "expect" | "prob", (body, *_):
                return mean(value(body))
            case "variance", (body, *_):
                return mean(((x := value(body)) - mean(x)) ** 2)
            case "covariance", (first, second, *_):
                return mean(((x := value(first)) - mean(x)) * ((y := value(second)) - mean(y)))
            case "in", (member, Op("reals" | "vectors" | "matrices")):
                return np.asarray(1 + 0 * total(value(member)))
            case "in", (member, Op("integers")):
                return self.compare(x := value(member), "==", np.round(x))
            case "in", (member, domain):
                found = self.members(domain, scope, depth)
                self.faithful &= found.fidelity == "exact"
                return holds_point(found, value(member))
            case "size", (domain,):
                found = self.members(domain, scope, depth)
                return np.asarray((found.weights + 0 * total(found.points)).sum(axis=0))
        self.faithful = False
        known = [wave("opaque", [value(Var(name)) for name in free_variables(term)])] if _has_domain(term) else None
        drawn = wave(term.name, known or [value(argument) for argument in term.args])
        return (drawn > 0).astype(float) if term.name in ("subset", "distributed", "lesssim") else np.exp(drawn)

    def _condition(self, last: Term, scope: Scope, depth: int) -> Array:
        if not (isinstance(last, Op) and last.name == "given"):
            return constant(1)
        parts = [self.evaluate(part, scope, depth) for part in last.args]
        if len(parts) == 1 and np.isin(parts[0], (0, 1)).all():
            return parts[0]
        self.faithful = False
        return np.exp(wave("given", parts, (OUTCOMES, 1, 1)))

    def _range_of(self, binder: Bind, scope: Scope, depth: int) -> tuple[Points, Scope]:
        domain = binder.domain
        if Op("infinity") in subterms(domain) and _has_unknown_of(binder):
            domain, self.faithful = _cut_short(domain), False
        found = self.members(domain, scope, depth)
        if found.fidelity == "grid":
            self.faithful = False
        elif found.fidelity != "exact":
            self.rough = True
        inner = {**scope, binder.variable: found.points}
        weights = found.weights + 0 * total(found.points)
        if binder.condition is not None:
            met = self.evaluate(binder.condition, inner, depth + 1)
            if found.fidelity == "grid":  # A few points may all miss the condition.
                met = np.where((met == 1).any(axis=0, keepdims=True), met == 1, 1)
            weights = np.where(weights == 0, 0, weights * met)
        return Points(found.points, weights, found.fidelity), inner

    def _bound(self, binder: Bind, scope: Scope, depth: int) -> Array:
        if binder.kind == "derivative":
            return self._derivative(binder, scope, depth)
        if binder.kind in ("limit", "set"):
            self.faithful = False
            near = {
                **scope,
                binder.variable: wave("near", [self.evaluate(x, scope, depth) for x in children(binder.domain)]),
            }
            return self.evaluate(binder.body, {**near, binder.variable: np.exp(near[binder.variable])}, depth)
        found, inner = self._range_of(binder, scope, depth)
        outer, self._points = self._points, self._points * len(found.weights)
        try:
            if self._points > _MOST_POINTS:
                raise TooLarge
            return _aggregate(binder.kind, self.evaluate(binder.body, inner, depth + 1), found)
        finally:
            self._points = outer

    def _derivative(self, binder: Bind, scope: Scope, depth: int) -> Array:
        """By central differences."""
        point, order = (self.evaluate(part, scope, depth) for part in children(binder.domain))
        self.rough = True
        times = int(order.max()) if order.size == 1 else 1
        self.faithful &= order.size == 1 and times <= 2

        def difference(direction: Array) -> Array:
            step = _DIFFERENCE_STEP * direction
            values = (
                (-1) ** k
                * math.comb(times, k)
                * self.evaluate(binder.body, {**scope, binder.variable: point + (times / 2 - k) * step}, depth)
                for k in range(times + 1)
            )
            return sum(values, constant(0)) / _DIFFERENCE_STEP**times

        shape = point.shape[-2:]
        directions = np.eye(math.prod(shape)).reshape(-1, *shape)
        return sum((direction * difference(direction) for direction in directions), constant(0))


def _has_unknown_of(binder: Bind) -> bool:
    return any(isinstance(part, Entry | Call) and binder.variable in names_in(part) for part in subterms(binder.body))


def _cut_short(domain: Term) -> Term:
    """A sampled family does not tend to zero. Ending all infinite ranges alike keeps the laws that go term by term."""
    return rational(_STANDS_FOR_INFINITY) if domain == Op("infinity") else map_children(domain, _cut_short)


def _has_domain(term: Op) -> bool:
    return term.name in ("subset", "distributed") or not term.args


def _aggregate(kind: str, body: Array, found: Points) -> Array:
    weights = found.weights
    present = weights != 0
    if kind in ("sum", "expect", "integral"):
        parts = np.where(present, body * weights, 0)
        if found.fidelity == "exact" or found.fidelity == "grid":
            return np.asarray(parts.sum(axis=0))
        edge = np.zeros((len(parts),) + (1,) * (parts.ndim - 1), dtype=bool)
        edge[len(parts) // 2 :] = edge[: 4 * (found.fidelity == "nodes")] = True
        edge[len(parts) // 2 : -8] &= found.fidelity == "series"
        parts = np.where(edge & ~np.isfinite(parts), 0, parts)  # Far out, terms overflow although they are tiny.
        whole = parts.sum(axis=0)
        tail = abs(parts[-1]) + (abs(parts[0]) if found.fidelity == "nodes" else 0)
        return np.where(tail * len(parts) <= _ROUGH / 10 * abs(whole) + EXACT, whole, np.nan)
    body = body + 0 * weights
    if kind == "prod":
        return reduce(OPERATIONS["*"], np.where(present, body, np.eye(body.shape[-1])))
    sign = -1 if kind in ("min", "inf", "argmin", "all") else 1
    signed = np.where(present, sign * body, -np.inf)
    if found.fidelity == "grid":
        signed = np.where(np.isnan(signed), -np.inf, signed)
    best = signed.max(axis=0)
    if kind in ("argmin", "argmax"):
        chosen = signed == best
        return np.asarray((found.points * chosen).sum(axis=0) / chosen.sum(axis=0))
    return np.asarray(np.where(np.isinf(best), {"all": 1, "any": 0}.get(kind, np.nan), sign * best))
