"""What a term means on a model, against NumPy."""

import random
from fractions import Fraction

import numpy as np
import pytest

from proofs_check.kernel.evaluation import enclose, truth
from proofs_check.notation import read_claim
from proofs_check.refute.models.chance import Chance
from proofs_check.refute.models.linear import entries
from proofs_check.refute.models.shapes import Shape


def model_of(text, shape, **sorts):
    claim = read_claim(text, **sorts)
    return claim, Chance(claim, shape, lambda label: Fraction(2), {})


def drawn(model, seed):
    dice = random.Random(seed)
    values = {name: Fraction(dice.randint(-3, 3)) for name in model.parameters.labels}
    by_label = {label: float(values[name]) for name, label in model.parameters.labels.items()}
    return {name: model.c.number(value) for name, value in values.items()}, by_label


def as_float(model, term, values):
    return float(enclose(model.c.substitute([term], values)[0]).low.fraction())


def matrix(labels, name, n):
    return np.array([[labels.get(f"{name}.{i}.{j}", 0) for j in range(n)] for i in range(n)])


@pytest.mark.parametrize(
    ("text", "n", "oracle"),
    [
        (r"\det(A B)", 3, lambda a, b, x: np.linalg.det(a @ b)),
        (r"\operatorname{tr}(A^\top B A)", 3, lambda a, b, x: np.trace(a.T @ b @ a)),
        (r"x^\top (A A^\top + I)^{-1} B x", 3, lambda a, b, x: x @ np.linalg.inv(a @ a.T + np.eye(3)) @ b @ x),
        (r"\|A\|_{op}", 2, lambda a, b, x: np.linalg.norm(a, 2)),
        (r"\|A - x x^\top\|_F", 3, lambda a, b, x: np.linalg.norm(a - np.outer(x, x))),
        (r"\|A^2 x\|_1 + \|x\|_\infty", 3, lambda a, b, x: np.linalg.norm(a @ a @ x, 1) + np.abs(x).max()),
        (r"\|B x\|_3", 2, lambda a, b, x: np.linalg.norm(b @ x, 3)),
    ],
)
def test_linear_algebra(text, n, oracle):
    claim, model = model_of(text + " = 0", Shape(1, n, 1), matrix="A,B", vector="x")
    side = model.value(claim.conclusion.sides[0], model.start)
    for seed in range(8):
        values, labels = drawn(model, seed)
        x = np.array([labels.get(f"x.{i}", 0) for i in range(n)])
        expected = oracle(matrix(labels, "A", n), matrix(labels, "B", n), x)
        assert as_float(model, side, values) == pytest.approx(expected, abs=1e-9)


def test_the_semidefinite_order():
    claim, model = model_of(r"A + A^\top + 4 I \succeq 0", Shape(1, 3, 1), matrix="A")
    statement, answers = model.surely(claim.conclusion), set()
    for seed in range(60):
        values, labels = drawn(model, seed)
        a = matrix(labels, "A", 3)
        answers.add(expected := bool(np.linalg.eigvalsh(a + a.T + 4 * np.eye(3)).min() > -1e-9))
        assert truth(model.c.substitute([statement], values)[0]) == expected
    assert answers == {True, False}


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        (r"\mathrm{Cov}(X, Y^2)", lambda x, y: np.cov(x, y**2, bias=True)[0, 1]),
        (r"\Pr[X > Y \mid Y \le 3]", lambda x, y: np.mean(x > y)),
        (r"\mathbb{E}[X \mid Y^2 \ge \mathbb{E}[Y^2]]", lambda x, y: x[y**2 >= np.mean(y**2)].mean()),
        (r"\mathbb{E}[\mathrm{Var}(X \mid Y)]", lambda x, y: np.mean([x[y == value].var() for value in y])),
    ],
)
def test_probability(text, oracle):
    claim, model = model_of(text + " = 0", Shape(4, 1, 1), random="X,Y")
    (side,) = entries(model.value(claim.conclusion.sides[0], model.start))
    for seed in range(8):
        values, labels = drawn(model, seed)
        x, y = (np.array([labels[f"{name}@{outcome}"] for outcome in range(4)]) for name in "XY")
        assert as_float(model, side, values) == pytest.approx(oracle(x, y), abs=1e-9)
