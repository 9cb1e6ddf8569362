"""Training a committee on a table of examples, and its accuracy in cross-validation."""

from __future__ import annotations

import time
from fractions import Fraction

import numpy as np

from exactwidth.learning.combiners import Bits
from exactwidth.learning.committees import Committee
from exactwidth.learning.outputs import Array
from exactwidth.learning.training.pdelta import Training, train
from proofs_check.errors import InputError

#: A larger sample is thinned for training. The bounds hold for every committee, so they may still use all of it.
MOST_TRAINING_EXAMPLES = 10_000


def train_on(examples: Array, labels: Bits, units: int, seed: int) -> Training:
    random = np.random.default_rng(seed)
    if len(labels) > MOST_TRAINING_EXAMPLES:
        rows = random.choice(len(labels), MOST_TRAINING_EXAMPLES, replace=False)
        examples, labels = examples[rows], labels[rows]
    if np.abs(examples).max() > 1e300:
        raise InputError("a feature is above 1e300, which is too large to train on; change its unit")
    return train(examples.astype(np.float64), labels, random, units=units)


def cross_validate(
    examples: Array, labels: Bits, units: int, folds: int, seed: int, deadline: float
) -> Fraction | None:
    """The share of examples that a committee trained on the other folds gets right; None if time ran out.

    The folds are stratified: each label's examples are shuffled and dealt out in turn.
    """
    order = np.random.default_rng(seed).permutation(len(labels))
    fold = np.empty(len(labels), np.intp)
    fold[order[np.argsort(labels[order], kind="stable")]] = np.arange(len(labels)) % folds
    right = 0
    for held_out in (fold == number for number in range(folds)):
        if time.monotonic() > deadline:
            return None
        trained = train_on(examples[~held_out], labels[~held_out], units, seed)
        committee = Committee.of_perceptrons(trained.weights, trained.thresholds)
        right += int(np.count_nonzero(committee.predict(examples[held_out]) == labels[held_out]))
    return Fraction(right, len(labels))
