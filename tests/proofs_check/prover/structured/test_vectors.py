"""The search for proofs about vectors, matrices, convex functions and distributions."""

import itertools
import random
from fractions import Fraction

import numpy as np
import pytest

from proofs_check.deadline import Deadline
from proofs_check.kernel.logic import certificates
from proofs_check.notation import read_claim
from proofs_check.prover.structured.attempts import attempt

SORTS = {"vectors": "x,y,z,g,u,v,w,X,Y", "matrices": "A,B,P,U", "integers": "t,T,n,d"}
SMOOTH = r"\forall u, v: f(v) \le f(u) + \langle \nabla f(u), v-u \rangle + \frac{L}{2}\|v-u\|^2"
PLANE = r"x \in \mathbb{R}^d"

#: The claim, then its hypotheses. The function f is convex.
TRUE = {
    "triangle": [r"\|x - z\|_1 \le \|x - y\|_1 + \|z - w\|_1 + \|w - y\|_1"],
    "p-norm": [r"\|x + 2y\|_p \le \|x\|_p + 2\|y\|_p", r"p \ge 1"],
    "cauchy-schwarz squared": [r"\langle x, y \rangle^2 \le \|x\|^2 \|y\|^2"],
    "young with dual norms": [r"\langle g, x \rangle - \frac{1}{2c}\|x\|_1^2 \le \frac{c}{2}\|g\|_\infty^2", "c > 0"],
    "length of a step": [r"\|y - u\| \le \|x - u\| + c G", "c > 0", r"y = x - c \cdot g", r"\|g\| \le G"],
    "diameter": [r"\|x - y\|^2 \le 4R^2", r"\|x\| \le R", r"\|y\| \le R"],
    "squaring": [r"\|x\| \le \frac{1}{m}\|g\|", r"m\|x\|^2 \le \langle g, x \rangle", "m > 0"],
    "absolute value": [r"|\langle g, x - y \rangle| \le \|g\|_\infty (\|x\|_1 + \|y\|_1)"],
    "monotone gradient": [r"\langle \nabla f(x) - \nabla f(y), x - y \rangle \ge 0"],
    "a range of steps": [
        r"\|x - c g\|^2 \le \|x\|^2",
        r"L \langle g, x \rangle \ge \|g\|^2",
        "L > 0",
        r"0 \le c \le 2/L",
    ],
    "gradient step": [
        r"f(y) - f(z) \le \frac{L}{2}(\|x - z\|^2 - \|y - z\|^2)",
        r"y = x - \frac{1}{L}\nabla f(x)",
        "L > 0",
        SMOOTH,
    ],
    "chord": [r"f(x + c \cdot (y - x)) - f(x) \le c \cdot (f(y) - f(x))", r"0 \le c \le 1"],
    "equal points": [r"\|\nabla f(y)\| = \|\nabla f(x - g)\|", r"y = x - 1 \cdot g"],
    "equal vectors": [r"x = 1 \cdot y", r"\|x - y\| \le 0"],
    "double sum": [r"\|\sum_{i=1}^n x_i\|^2 = \sum_{i=1}^n \sum_{j=1}^n \langle x_i, x_j \rangle"],
    "norm of a sum": [r"\|\sum_{i=1}^n a_i x_i\| \le \sum_{i=1}^n |a_i| \|x_i\|"],
    "square of a sum": [r"\|\sum_{i=1}^n x_i\|^2 \le n \sum_{i=1}^n \|x_i\|^2", r"n \ge 1"],
    "average": [r"f(z) \le \frac1T \sum_{t=1}^T f(x_t)", r"z = \frac1T \sum_{t=1}^T x_t", r"T \ge 1"],
    "potential": [
        r"\|w_{T+1}\|^2 \le \|w_{1}\|^2 + T R^2",
        r"\forall t \in [T]: \|w_{t+1}\|^2 \le \|w_t\|^2 + R^2",
        r"T \ge 1",
    ],
    "contraction": [
        r"\|w_{T+1}\| \le r^T \|w_{1}\|",
        r"\forall t \in [T]: \|w_{t+1}\| \le r \|w_t\|",
        "r > 0",
        r"T \ge 1",
    ],
    "ball": [r"\sup_{\|w\|_1 \le R} \langle w, v \rangle = R\|v\|_\infty", "R > 0"],
    "conjugate": [r"\sup_{w} (\langle w, g \rangle - \frac{c}{2}\|w\|^2) = \frac{\|g\|^2}{2c}", "c > 0"],
    "coordinates": [r"\sum_{i=1}^d |x_i y_i| \le \|x\|_1 \|y\|_\infty", PLANE],
    "dimension": [r"\|x\|_1 \le \sqrt{d}\|x\|_2", PLANE],
    "operator norms": [r"\|A B - U P\|_{op} \le \|A - U\|_{op}\|B\|_{op} + \|U\|_{op}\|B - P\|_{op}"],
    "bilinear bound": [r"x^\top A y \le \|A\|_{op} \|x\| \|y\|"],
    "spectrum": [r"x^\top A^2 x \le L x^\top A x", r"A \preceq L I", r"A \succeq 0", "L > 0"],
    "regularised inverse": [r"(A^\top A + c I)^{-1} A^\top A w = w - c (A^\top A + c I)^{-1} w", "c > 0"],
    "inverse and order": [r"B^{-1} \preceq A^{-1}", r"A \succ 0", r"B \succeq A"],
    "projection": [r"\|P x\|^2 \le \|x\|^2", r"P \cdot P = P", r"P = P^\top"],
    "trace and order": [r"\operatorname{tr}(A B) \le L \operatorname{tr}(B)", r"A \preceq L I", r"B \succeq 0"],
    "sum of outer products": [r"\sum_{i=1}^n x_i x_i^\top \succeq 0"],
    "power": [r"A^{t+1} x = A (A^t x)", r"t \ge 0"],
    "second moment": [r"\mathbb{E}[X^\top P X] = c \operatorname{tr}(P)", r"\mathbb{E}[X X^\top] = c I"],
    "explicit gradient": [r"\nabla_w [f(w) + \|A w - y\|^2] = \nabla f(w) + 2 A^\top (A w - y)"],
    "relative entropy": [r"\mathrm{KL}(x \| y) \ge 0"],
}
#: A true claim, and a change that makes it false.
FALSE = [
    ("young with dual norms", r"\|x\|_1", r"\|x\|_\infty"),
    ("diameter", "4R", "3R"),
    ("a range of steps", "2/L", "3/L"),
    ("chord", r"c \le 1", r"c \le 2"),
    ("dimension", r"\|x\|_2", r"\|x\|_\infty"),
    ("projection", r"P = P^\top", "c > 0"),
    ("trace and order", r"B \succeq 0", r"B = B^\top"),
    ("explicit gradient", r"A^\top (", "A ("),
]


def read(claim, *given, **sorts):
    return read_claim(claim, given, functions="f:convex", **SORTS, **sorts)


def is_proved(claim, rounds=4):
    found = attempt(claim, Deadline.after(60), True, rounds)
    if found.verdict == "proved":
        certificates.check(claim, found.certificate)
    return found.verdict == "proved"


@pytest.mark.parametrize("name", TRUE)
def test_true_claims_are_proved(name):
    assert is_proved(read(*TRUE[name]))


@pytest.mark.parametrize(("name", "old", "new"), FALSE)
def test_their_false_twins_are_not(name, old, new):
    changed = [text.replace(old, new) for text in TRUE[name]]
    assert changed != TRUE[name]
    assert not is_proved(read(*changed), rounds=1)


def test_the_variances_of_independent_vectors_add_up():
    claim = [
        r"\mathbb{E}\|\sum_{i=1}^n X_i\|^2 \le n",
        r"\forall i \in [n]: \mathbb{E}[X_i] = 0",
        r"\forall i \in [n]: \mathbb{E}\|X_i\|^2 \le 1",
        r"n \ge 1",
    ]
    assert is_proved(read(*claim, independent=["X"]))
    assert not is_proved(read(*claim), rounds=1)


def test_a_random_quadratic_form_is_proved_nonnegative_just_if_its_minors_are():
    rng, outcomes = random.Random(3), set()
    for _ in range(25):
        rows = np.array([[rng.randint(-2, 2) for _ in range(3)] for _ in range(rng.randint(1, 3))])
        matrix = rows.T @ rows - np.diag([rng.choice([0, 0, 0, 1]) for _ in range(3)])
        subsets = (list(s) for size in (1, 2, 3) for s in itertools.combinations(range(3), size))
        expected = all(round(np.linalg.det(matrix[np.ix_(s, s)])) >= 0 for s in subsets)
        pairs = itertools.product(enumerate("xyz"), repeat=2)
        form = " + ".join(f"({Fraction(int(matrix[i, j]))})*c*inner({a}, {b})" for (i, a), (j, b) in pairs)
        assert is_proved(read(f"{form} >= 0", "c > 0"), rounds=1) == expected, matrix
        outcomes.add(expected)
    assert outcomes == {True, False}
