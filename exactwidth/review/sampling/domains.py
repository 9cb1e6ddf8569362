"""The points and weights that stand for a binder's domain: a set's members, a law's atoms, an integral's nodes."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from exactwidth.review.sampling.unknowns import DIMENSION, Array, constant, noise, wave
from proofs_check.api.terms import member_sort
from proofs_check.kernel.terms import Call, Claim, Entry, Op, Term, Var, children

_SERIES_TERMS = 70
_LOG_FACTORIALS = [math.lgamma(count + 1) for count in range(_SERIES_TERMS)]
_LONGEST_RANGE = 128
_UNIVERSE = 4
_GRID = 12
_STEP = 1 / 6
#: Tanh-sinh nodes on (0, 1), which also serve where the integrand is singular at an end.
_ANGLES = np.arange(-18, 19) * _STEP
_NODES = 1 / (1 + np.exp(-np.pi * np.sinh(_ANGLES)))
_NODE_WEIGHTS = _STEP * np.pi * np.cosh(_ANGLES) * _NODES * _NODES[::-1]
_HERMITE_NODES, _HERMITE_WEIGHTS = np.polynomial.hermite_e.hermegauss(30)


class TooLarge(Exception):
    """The binders are nested too deeply to be written out."""


@dataclass(frozen=True)
class Points:
    """The points lie along the binder's own axis; a weight of 0 leaves a point out.

    A "series" or "nodes" gives a close approximation. A "grid" is only a few points of an infinite set.
    """

    points: Array
    weights: Array
    fidelity: Literal["exact", "series", "nodes", "grid"] = "exact"


def points_of(domain: Term, depth: int, sorts: Claim, value: Callable[[Term], Array]) -> Points:
    """`depth` counts the binders around this one, and `value` evaluates a term that stands beside it."""

    def along(numbers: object) -> Array:
        return np.asarray(numbers, dtype=float).reshape((-1,) + (1,) * (4 + depth))

    match domain:
        case Op("range", (low, Op("infinity"))):
            return Points(value(low) + along(range(_SERIES_TERMS)), constant(1), "series")
        case Op("range", (low, high)):
            first = value(low)
            length = value(high) - first + 1
            usable = np.isfinite(length) & (length <= _LONGEST_RANGE)
            steps = along(range(max(1, int(np.where(usable, length, 0).max()))))
            return Points(first + steps, np.where(usable, steps <= length - 1 + 1e-9, np.nan))
        case Op("listed", members) if members:
            values = [value(member) for member in members]
            chosen = [along(np.arange(len(values)) == k) for k in range(len(values))]
            return Points(sum((flag * one for flag, one in zip(chosen, values, strict=True)), constant(0)), constant(1))
        case Op("between" | "uniform" as kind, (low, high)):
            nodes, weights = _nodes(value(low), value(high), along(_NODES), along(_NODE_WEIGHTS))
            return Points(nodes, weights if kind == "between" else along(_NODE_WEIGHTS), "nodes")
        case Op("bernoulli", (chance,)):
            return Points(along([0, 1]), along([1, 0]) + along([-1, 1]) * value(chance))
        case Op("rademacher"):
            return Points(along([-1, 1]), constant(0.5))
        case Op("gaussian", (mean, variance)):
            nodes = value(mean) + np.sqrt(value(variance)) * along(_HERMITE_NODES)
            return Points(nodes, along(_HERMITE_WEIGHTS / _HERMITE_WEIGHTS.sum()), "nodes")
        case Op("poisson", (rate,)):
            counts, usual = along(range(_SERIES_TERMS)), value(rate)
            return Points(counts, np.exp(counts * np.log(usual) - usual - along(_LOG_FACTORIALS)), "series")
        case Op("law" | "vector_law" | "measure" as kind, names):
            labels, arguments = along(range(_UNIVERSE - 1)), [value(name) for name in names]
            weights = np.exp(wave("mass", [labels, *arguments]))
            weights = weights if kind == "measure" else weights / weights.sum(axis=0, keepdims=True)
            return Points(_universe(labels, "vector" if kind == "vector_law" else "number"), weights)
        case Op("union" | "intersection" | "difference" as kind, (left, right)):
            one, other = points_of(left, depth, sorts, value), points_of(right, depth, sorts, value)
            inside = holds_point(other, one.points[None])[0] if one.points.ndim == other.points.ndim else constant(0)
            if kind != "union":
                return Points(
                    one.points, one.weights * (inside if kind == "intersection" else 1 - inside), one.fidelity
                )
            if all(isinstance(part, Var | Entry | Call) for part in (left, right)):
                return Points(one.points, np.maximum(one.weights, other.weights))
        case Var(name) | Entry(name, _) | Call(name, _):
            labels = along(range(_UNIVERSE))
            strength = wave(name, [labels, *(value(argument) for argument in children(domain))])
            members = (strength > -0.6) | (strength == strength.max(axis=0, keepdims=True))
            points = labels + 1 if name in sorts.integers else _universe(labels, member_sort(domain, sorts))
            return Points(points, members.astype(float))
    labels = along(range(_GRID))
    points = 1.5 * _universe(labels, member_sort(domain, sorts))
    return Points(np.round(2 * points) if domain == Op("integers") else points, constant(1), "grid")


def holds_point(members: Points, point: Array) -> Array:
    """1 where the point is a member. A point with an axis more than the members have is a list of points."""
    axis = -members.points.ndim
    if point.ndim > members.points.ndim:
        point = np.swapaxes(point, 0, 1)
    same = (abs(members.points - point) < 1e-8).all(axis=(-2, -1), keepdims=True)
    found = (same * members.weights).max(axis=axis, keepdims=point.ndim > members.points.ndim)
    return np.asarray(np.swapaxes(found, 0, 1) if point.ndim > members.points.ndim else found)


def some_member(members: Points, key: str) -> Array:
    """One member for each sample, chosen at random."""
    score = np.where(members.weights > 0, wave(key, [members.points]), -np.inf)
    chosen = score == score.max(axis=0, keepdims=True)
    return np.asarray((members.points * chosen).sum(axis=0) / chosen.sum(axis=0))


def _universe(labels: Array, sort: str) -> Array:
    rows, columns = {"vector": (DIMENSION, 1), "matrix": (DIMENSION, DIMENSION)}.get(sort, (1, 1))
    return np.asarray(1.6 * np.sin(2.4 * labels + 9 * noise("universe", 1, rows, columns) * (1 + labels)))


def _nodes(low: Array, high: Array, nodes: Array, weights: Array) -> tuple[Array, Array]:
    rest = nodes[::-1]  # 1 - nodes, without the loss of digits
    if np.isneginf(low).all() and np.isposinf(high).all():
        return np.log(nodes / rest), weights / (nodes * rest)
    if np.isposinf(high).all():
        return low + nodes / rest, weights / rest**2
    if np.isneginf(low).all():
        return high - nodes / rest, weights / rest**2
    return low + (high - low) * nodes, (high - low) * weights
