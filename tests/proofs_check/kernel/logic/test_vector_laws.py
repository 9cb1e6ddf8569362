"""Each side condition of the laws of vectors, matrices and convexity.

A row is a step that the kernel accepts, and one change that makes its conclusion false, which the kernel must refuse.
"""

import pytest

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.steps import Apply, establish, opening
from proofs_check.kernel.polynomials import Rejected
from proofs_check.kernel.terms import Claim
from proofs_check.notation import read_claim

SORTS = {"vectors": ("x", "y", "v", "X", "Y"), "matrices": ("A", "B"), "random": ("X", "Y", "R", "r")}
FUNCTIONS = (("f", "convex"), ("r", "convex"), ("k", ""))
GRADIENT = "derivative({}(v) for v in at(x, 1))"
WEIGHTS = "all(w[i] >= 0 for i in 1..n); sum(w[i] for i in 1..n) == 1"
SYMMETRIC = "transpose(A) == A; transpose(B) == B"
ORDERED = "all(inner(v, (A - B)*v) >= 0 for v in vectors())"


def read(text):
    is_statement = text.startswith(("succ", "all")) or any(sign in text for sign in "<=>")
    claim = read_claim(text if is_statement else f"{text} == {text}", functions=["f", "r", "k"], **SORTS)
    return claim.conclusion if is_statement else claim.conclusion.sides[0]


def take(step):
    """`law: argument; ... | hypothesis; ...`"""
    law, _, rest = step.partition(": ")
    args, given = (tuple(read(text.strip()) for text in part.split(";") if text) for part in rest.partition(" | ")[::2])
    written = st.both(*map(st.defined, args))
    claim = Claim(written, given, ("n", "d"), FUNCTIONS, independent=(("X",),), **SORTS)
    return establish(opening(claim), Apply(law, args), frozenset())


STEPS = [
    # What is false after the change, the step, and the change.
    ("a number is never negative", "nonnegative_norm: norm(x, 1)", ("norm(x, 1)", "inner(x, y)")),
    ("every vector is 0", "definite_norm: norm(x, 1) | norm(x, 1) <= 0", ("<= 0", "<= 1")),
    ("a p-norm below 1 is subadditive", "triangle: norm(x, p); 1; x; 1; y | p >= 1", ("p >= 1", "p > 0")),
    ("the trace is a norm", "homogeneous_norm: operator_norm(A); c", ("operator_norm", "trace")),
    ("<x, y> <= |x|_inf·|y|_2", "hoelder: norm(x, infinity()); norm(y, 1)", ("y, 1", "y, 2")),
    ("any norm is its own dual", "hoelder: some_norm(x, 0); some_norm(y, 1)", ("y, 1", "y, 0")),
    ("any two norms are dual", "hoelder: some_norm(x, 0); some_norm(y, 1)", ("y, 1", "y, 2")),
    ("a Euclidean unit vector attains |y|_1", "dual_vector: norm(x, 2); norm(y, 2)", ("y, 2", "y, 1")),
    ("|x|_2 <= |x|_3", "compare_norms: norm(x, 3); norm(x, 4); dimension() | dimension() >= 0", ("x, 4", "x, 2")),
    ("|x|_1 <= |x|_2", "compare_norms: norm(x, 1); norm(x, 2); 1 | dimension() == 1", ("== 1", ">= 1")),
    ("<x, y> has two terms", "coordinates: inner(x, y); 2 | dimension() == 2", ("== 2", ">= 2")),
    ("y = x", "equal_vectors: x; y | all(inner(x, v) == inner(y, v) for v in vectors())", ("(x, v) ==", "(y, v) ==")),
    ("B = A", "equal_vectors: A; B | all(A*v == B*v for v in vectors())", ("A*v == B*v", "A*x == B*x")),
    ("<Y, E X> = E<Y, X>", "through: inner(y, expect(X)); expect(X)", ("(y,", "(Y,")),
    ("|E X| = E|X|", "through: inner(expect(X), y); expect(X)", ("inner(expect(X), y)", "norm(expect(X), 2)")),
    ("any two vectors are distributions", "information: kl(x, y)", ("kl(x, y)", "kl(x, -y)")),
    (
        "every quadratic form is positive",
        "quadratic_form: succeq(A, B) | succeq(A, B)",
        ("| succeq(A, B)", "| succeq(B, A)"),
    ),
    ("a skew matrix is symmetric", f"semidefinite: succeq(A, B) | {ORDERED}; {SYMMETRIC}", ("transpose(A) == A; ", "")),
    ("0 is positive definite", f"semidefinite: succeq(A, B) | {ORDERED}; {SYMMETRIC}", ("succeq", "succ")),
    ("any two are ordered", f"semidefinite: succeq(A, B) | {ORDERED}; {SYMMETRIC}", ("(A - B)", "(B - A)")),
    ("it holds of any form", "cauchy_schwarz: succeq(A, B); x; y | succeq(A, B)", (" | succeq(A, B)", "")),
    ("a trace is never negative", "semidefinite_trace: succeq(A, B); A | succeq(A, B)", (" | succeq(A, B)", "")),
    (
        "tr(DE) >= 0 for any E",
        "semidefinite_trace: succeq(A, B); succeq(A*A, B) | succeq(A, B); succeq(A*A, B)",
        ("| succeq(A, B); succeq(A*A, B)", "| succeq(A, B)"),
    ),
    ("0 is invertible", "invertible: A | succ(A, zero_matrix())", ("succ", "succeq")),
    ("0 has an inverse", "inverse: A | determinant(A) != 0", ("!= 0", ">= 0")),
    ("0 has a power of -1", "next_power: A; n | n >= 0; n + 1 >= 0", ("n >= 0; ", "")),
    ("|Ax|_1 <= |A|·|x|_1", "operator_bound: A; norm(x, 2)", ("x, 2", "x, 1")),
    (
        "a norm is negative in dimension 0",
        "least_operator_bound: operator_norm(A); c | c >= 0; all(norm(A*v, 2) <= c*norm(v, 2) for v in vectors())",
        ("c >= 0; ", ""),
    ),
    ("every function is convex", "chord: f(x); 1/3; x; 2/3; y", ("f(x)", "k(x)")),
    ("f(x + y) <= f(x) + f(y)", "chord: f(x); 1/3; x; 2/3; y", ("2/3", "1")),
    ("f lies below its chords beyond them", "chord: f(x); t; x; 1 - t; y | t >= 0; t <= 1", ("; t <= 1", "")),
    ("every function is above its tangents", f"tangent: {GRADIENT.format('f')}; y", ("f(v)", "k(v)")),
    ("f(2v) has the tangents of f", f"tangent: {GRADIENT.format('f')}; y", ("f(v)", "f(2*v)")),
    ("a second derivative is a slope", "tangent: derivative(f(s) for s in at(t, 1)); c", ("t, 1", "t, 2")),
    ("every function has a subgradient", "subgradient: f(x)", ("f(x)", "k(x)")),
    ("1/0 has a subgradient", "subgradient: f(x/t) | t > 0", (" | t > 0", "")),
    ("a gradient is constant", f"same_point: {GRADIENT.format('k')}; y | x == y", (" | x == y", "")),
    ("weights need not add up to 1", f"jensen: sum(w[i]*f(x[i]) for i in 1..n) | {WEIGHTS}", ("== 1", "== 2")),
    ("weights may be negative", f"jensen: sum(w[i]*f(x[i]) for i in 1..n) | {WEIGHTS}", (">= 0", ">= -1")),
    ("the function may vary", f"jensen: sum(w[i]*f(n, x[i]) for i in 1..n) | {WEIGHTS}", ("f(n,", "f(i,")),
    ("the function may be random", "jensen: expect(1*f(X)) | prob(1 >= 0) == 1; expect(X) == x", ("f(X)", "r(X)")),
]


@pytest.mark.parametrize(("step", "change"), [pytest.param(*row[1:], id=row[0]) for row in STEPS])
def test_one_condition_alone_stops_a_false_conclusion(step, change):
    assert take(step)
    assert change[0] in step
    with pytest.raises(Rejected):
        take(step.replace(*change))
