"""The p-delta rule of Auer, Burgsteiner and Maass, which trains a majority vote of perceptrons.

Training works in floats. Nothing rests on that: a committee's margins are computed afresh, exactly, from its weights.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

_FIRST_MARGIN = 0.05
#: The margin is steered so that, on average, this many units of an example lie inside it; and the most that count.
_WANTED_INSIDE, _MOST_INSIDE = 0.5, 2.0
_GROWTH, _CUT, _SMALLEST_RATE = 1.1, 0.5, 0.02


@dataclass(frozen=True)
class Training:
    """Unit i votes 1 where `weights[i] @ x >= thresholds[i]`, with x in the coordinates that were given."""

    weights: Floats
    thresholds: Floats


def train(
    examples: Floats,
    labels: NDArray[np.bool_],
    random: np.random.Generator,
    *,
    units: int = 3,
    epochs: int = 200,
    restarts: int = 5,
    learning_rate: float = 2.0,
    margin_weight: float = 1.0,
) -> Training:
    """The best of several runs of the batch rule, by the number of examples that the majority gets wrong.

    The rule sees standardised features. That scaling is folded back into the weights, since a bound says nothing of
    features that were scaled by the sample itself.
    """
    size = np.abs(examples).max(axis=0)
    size[size < 1e-280] = 1
    scaled = examples / size
    centre, spread = scaled.mean(axis=0), scaled.std(axis=0)
    spread[spread < 1e-12] = np.inf  # a constant feature gets weight 0
    inputs = np.vstack([((scaled - centre) / spread).T, np.ones(len(examples))])
    runs = (
        _run(inputs, labels, random.standard_normal((units, len(inputs))), epochs, learning_rate, margin_weight)
        for _ in range(restarts)
    )
    _, best = min(runs, key=lambda run: run[0])
    weights = best[:, :-1] / spread
    return Training(weights / size, weights @ centre - best[:, -1])


def _run(
    inputs: Floats, labels: NDArray[np.bool_], weights: Floats, epochs: int, rate: float, margin_weight: float
) -> tuple[tuple[int, float], Floats]:
    """One run from the given weights: its best epoch's mistakes and clearance (negated), and that epoch's weights."""
    target = np.where(labels, 1.0, -1.0)
    margin, fastest, last_loss = _FIRST_MARGIN, rate, np.inf
    best = ((len(labels) + 1, 0.0), weights)
    for _ in range(epochs):
        weights = weights / np.linalg.norm(weights, axis=1, keepdims=True)
        outputs = weights @ inputs
        votes = np.where(outputs >= 0, 1.0, -1.0)
        total = votes.sum(axis=0)
        outvoted = (total * target <= 0) & (votes != target)
        depth = np.abs(outputs)
        inside = ~outvoted & (depth < margin)
        score = (int(np.count_nonzero((total >= 0) != labels)), -float(depth.min()))
        if score < best[0]:
            best = (score, weights)

        loss = float(depth[outvoted].sum() + margin_weight * (margin - depth[inside]).sum())
        rate = min(rate * _GROWTH, fastest) if loss <= last_loss else max(rate * _CUT, fastest * _SMALLEST_RATE)
        last_loss = loss
        moves = votes * (margin_weight * inside - outvoted)
        weights = weights + rate * (moves @ inputs.T) / len(labels)
        crowding = min(_MOST_INSIDE, np.count_nonzero(inside) / len(labels))
        margin = max(0.0, margin + 0.1 * rate * (_WANTED_INSIDE - crowding))
    return best
