from fractions import Fraction
from random import Random
from types import SimpleNamespace

import pytest

from exactwidth.learning import Classifier, bound, covering_numbers, width_bounds
from exactwidth.learning.best_width import UNIFORM_BOUNDS
from exactwidth.learning.formulas import formula
from finite_spaces import FiniteSpace


@pytest.mark.parametrize("seed", range(12))
def test_the_best_bound_is_the_infimum_over_a_fine_scan(plain_space, seed):
    random = Random(seed)
    plain = plain_space(random, random.randint(2, 7))
    labels = random.choices([1, 2], [3, 1], k=len(plain.d))
    sample = [(x, labels[x]) for x in random.choices(plain.points, [5**x for x in plain.points], k=300)]
    sample += [(0, 3 - labels[0])] * (seed % 2)
    found = width_bounds(Classifier(plain.space, labels), sample, 0.1)
    f = {example: plain.f(labels, (1, 2), example[1], example[0]) for example in set(sample)}
    distances = {d for row in plain.d for d in row if d}
    for name in UNIFORM_BOUNDS:
        values = []
        for gamma in {d - gap for d in distances for gap in (0, Fraction(1, 10**25), Fraction(1, 3))}:
            error = Fraction(sum(sample.count(example) for example in f if f[example] <= gamma), len(sample))
            if "agnostic" in name or not error:
                given = {"m": len(sample), "C": 2, "D": plain.diameter, "gamma": gamma, "delta": 0.1, "error": error}
                values.append(bound(name, **given, N=plain.cover(gamma * formula(name).radius)).upper)
        assert (name in found) == bool(values)
        if values:
            assert 0 <= min(values) - found[name].value.upper < 1e-20
            assert found[name].settled


def test_the_limit_uses_open_balls_and_the_strict_error():
    # N(1) is 2 but N just below 1 is 3, and the least sample margin is 2.
    h = Classifier(FiniteSpace.from_points([0, 1, 3], metric="l1"), "aab")
    best = width_bounds(h, [(1, "a"), (2, "b")] * 50)["cell-zero"]
    assert (best.gamma, best.from_below, best.error, best.value.cover) == (2, True, 0, (3, 3))
    assert "cell-zero" not in width_bounds(h, [(1, "a"), (2, "b")] * 50, gamma=2)


def test_a_constant_classifier_attains_its_best_width():
    h = Classifier(FiniteSpace.from_points([0, 1, 3], metric="l1"), "aaa")
    best = width_bounds(h, [(0, "a")] * 100)["width-zero"]
    assert (best.gamma, best.from_below) == (3, False)


def test_a_bracketed_cover_gives_the_bound_at_its_upper_end(monkeypatch):
    monkeypatch.setattr(covering_numbers, "minimum_cover", lambda *_, **__: SimpleNamespace(lower=2, upper=7))
    h = Classifier(FiniteSpace.from_points(range(12), metric="l1"), "aaaaaabbbbbb")
    best = width_bounds(h, [(0, "a")] * 100, timeout=600, gamma=5)["cell-zero"]
    assert not best.settled
    assert best.value.upper == bound("cell-zero", m=100, C=2, D=11, gamma=5, delta=0.05, N=7).upper
    assert not width_bounds(h, [(0, "a")] * 100, timeout=0.2)["cell-zero"].settled
