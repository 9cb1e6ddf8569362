"""Exact margins and widths against plain code, the reach of `risk`, and p-delta against linear classifiers.

Run `OMP_NUM_THREADS=1 python benchmarks/learning.py`. Times are CPU times, each the least of several runs.
"""

import resource
import time
from fractions import Fraction
from functools import partial

import numpy as np

from exactwidth.learning import Classifier, Committee, committee_bounds, risk
from finite_spaces import FiniteSpace

MILLION = 1_000_000
RISKS = (("cell-agnostic", 5, 500), ("cell-agnostic", 6, 200), ("cell-agnostic", 7, 100), ("cell-zero", 20, 500))


def timed(job, runs=5):
    times = []
    for _ in range(runs):
        start = time.process_time()
        answer = job()
        times.append(time.process_time() - start)
    return min(times), answer


def margins(name, examples, weights, thresholds, gamma):
    labels = (examples @ weights.T >= thresholds).sum(axis=1) >= 2
    lengths = np.sqrt((weights**2).sum(axis=1) + thresholds**2)

    def plain():
        outputs = (weights @ examples.T - thresholds[:, None]) / lengths[:, None]
        right = ((outputs >= 0).sum(axis=0) >= 2) == labels
        depths = np.abs(outputs)
        return len(labels) - np.count_nonzero(right & (depths >= gamma).all(axis=0)), depths.min(axis=1)

    def exact():
        found = Committee.of_perceptrons(weights, thresholds).margins(examples, labels)
        return found.error(gamma) * len(labels), found.smallest

    (fast, (rough, _)), (slow, (errors, _)) = timed(plain), timed(exact)
    print(
        f"margins, {name}: exact {slow:.3f} s, floats {fast:.3f} s, ratio {slow / fast:.1f}; "
        f"{int(errors):,} margin errors, and floats count {rough:,}"
    )


def all_margins(random):
    weights, thresholds = random.standard_normal((3, 10)), random.standard_normal(3)
    margins("random floats", random.standard_normal((MILLION, 10)), weights, thresholds, 0.1)
    # Weights of length 5 on a grid of tenths, so that many margins are exactly 0 or exactly gamma.
    weights = np.array([np.roll([3, 2, 2, -2, 1, -1, 1, -1, 0, 0], shift) for shift in (0, 3, 6)], float)
    margins("decimals with ties", random.integers(-9, 10, (MILLION, 10)) / 10, weights, np.zeros(3), 0.1)
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def widths(random, size=2000):
    space = FiniteSpace.from_points((random.permutation(size * 3).reshape(size, 3) / 100).tolist(), metric="l1")
    labels = random.integers(0, 3, size).tolist()
    values = {entry: space.value(entry) for entry in np.unique(space.matrix).tolist()}
    distances = [[values[entry] for entry in row] for row in space.matrix.tolist()]

    def plain():
        return [min(d for d, other in zip(row, labels, strict=True) if other != label) for row, label in pairs]

    def ours():
        h = Classifier(space, labels)
        return [h.width(x) for x in space.points]

    pairs = list(zip(distances, labels, strict=True))
    (slow, expected), (fast, found) = timed(plain, 2), timed(ours)
    if found != expected:
        raise SystemExit("the widths differ")
    print(f"widths, {size:,} points: {fast:.4f} s, Fraction loops {slow:.2f} s, {slow / fast:.0f} times as fast")


def risks():
    for name, rows, m in RISKS:
        space = FiniteSpace.from_points([x * (x + 1) // 2 for x in range(rows)], metric="l1")
        chances = {(x, x % 2): Fraction(2 * (x + 1), rows * (rows + 1)) for x in range(rows)}
        seconds, chance = timed(partial(risk, space, chances, m, bound=name, delta=0.05, timeout=600), 1)
        print(f"risk, {name}, {rows} rows, m = {m}: {float(chance):.3g} in {seconds:.1f} s")


def accuracy():
    from sklearn.datasets import load_breast_cancer
    from sklearn.linear_model import Perceptron
    from sklearn.model_selection import StratifiedKFold, cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import LinearSVC

    from exactwidth.learning import ParallelPerceptron

    examples, labels = load_breast_cancer(return_X_y=True)
    models = {
        "p-delta, 3 units": lambda seed: ParallelPerceptron(random_state=seed),
        "perceptron": lambda seed: make_pipeline(StandardScaler(), Perceptron(random_state=seed)),
        "linear SVM": lambda seed: make_pipeline(StandardScaler(), LinearSVC(random_state=seed)),
    }
    for name, model in models.items():
        folds = {seed: StratifiedKFold(10, shuffle=True, random_state=seed) for seed in range(10)}
        scores = [
            (cross_val_predict(model(seed), examples, labels, cv=cv) == labels).mean() for seed, cv in folds.items()
        ]
        print(f"breast cancer, {name}: mean {np.mean(scores):.1%}, from {min(scores):.1%} to {max(scores):.1%}")
    committee = ParallelPerceptron(random_state=0).fit(examples, labels).committee_
    least = next(iter(committee_bounds(committee.margins(examples, labels)).values())).value
    print(f"breast cancer, the least bound: {least.upper:.4g}{', which is vacuous' * least.vacuous}")


if __name__ == "__main__":
    all_margins(np.random.default_rng(0))
    widths(np.random.default_rng(1))
    risks()
    accuracy()
