"""The multilinear normal form, against SymPy's exact matrices on random terms."""

import random

import pytest
from sympy import Matrix, Rational, eye, zeros

from proofs_check.kernel.logic.forms import Forms
from proofs_check.kernel.sorts import sort_of
from proofs_check.kernel.terms import Bind, Claim, Entry, Num, Op, Var, rational
from proofs_check.prover.structured.writing import written

CLAIM = Claim(rational(0), vectors=("x", "y", "X"), matrices=("A", "B", "M"), random=("X", "M", "r"))
a, b, r, x, y, X, A, B, M = map(Var, "abrxyXABM")
CHANCES = (Rational(1, 3), Rational(2, 3))
SHAPES = {
    "number": [
        ("+", "number", "number"), ("*", "number", "number"), ("/", "number", "number"), ("inner", "vector", "vector"),
        ("trace", "matrix"), ("norm", "vector"), ("square", "vector"), ("coordinate", "vector"), ("sum", "number"),
        ("expect", "number"), ("power", "number"),
    ],
    "vector": [
        ("+", "vector", "vector"), ("-", "vector", "vector"), ("*", "number", "vector"), ("*", "matrix", "vector"),
        ("/", "vector", "number"), ("sum", "vector"), ("expect", "vector"),
    ],
    "matrix": [
        ("+", "matrix", "matrix"), ("*", "matrix", "matrix"), ("*", "matrix", "number"), ("transpose", "matrix"),
        ("inverse", "matrix"), ("outer", "vector", "vector"), ("sum", "matrix"), ("expect", "matrix"),
        ("power", "matrix"),
    ],
}  # fmt: skip


def op(name, *args):
    return Op(name, args)


def random_term(rng, sort, depth, indices=()):
    if depth == 0 or rng.random() < 0.15:
        own = {"number": [a, b, r, rational(2)], "vector": [x, y, X], "matrix": [A, B, M, op("identity")]}[sort]
        return rng.choice(own + [Entry(own[0].name, Var(i)) for i in indices] * 2)
    name, *places = rng.choice(SHAPES[sort])
    if name == "sum":
        index = rng.choice("ij")
        span = op("range", rational(1), rng.choice([rational(0), rational(2), rational(2), *map(Var, indices)]))
        return Bind("sum", index, span, random_term(rng, sort, depth - 1, (*indices, index)))
    args = [random_term(rng, place, depth - 1, indices) for place in places]
    if name == "square":
        return op("^", op("norm", *args, rational(2)), rational(2))
    if name == "power":
        return op("^", *args, rational(rng.choice([2, -1])))
    return op(name, *args, *[rational(1)] * (name in ("norm", "coordinate")))


class Model:
    """Exact values in one dimension, on two outcomes. What has no value raises ArithmeticError or ValueError."""

    def __init__(self, seed, size):
        self.seed, self.size = seed, size

    def leaf(self, name, index, outcome):
        rng = random.Random(repr((self.seed, name, index, outcome if name in CLAIM.random else 0)))
        if name in CLAIM.vectors + CLAIM.matrices:
            return Matrix(self.size, 1 if name in CLAIM.vectors else self.size, lambda *_: rng.randint(-3, 3))
        return Rational(rng.randint(-2, 3))

    def zero(self, term, at):
        sort = sort_of(term, CLAIM, dict.fromkeys(at, "number"))
        return Rational(0) if sort == "number" else zeros(self.size, 1 if sort == "vector" else self.size)

    def value(self, term, at, outcome=0):
        match term:
            case Num(value):
                return Rational(value)
            case Var(name):
                return at[name] if name in at else self.leaf(name, None, outcome)
            case Entry(name, index):
                return self.leaf(name, self.value(index, at), outcome)
            case Op("size", (span,)):
                return self.value(Bind("sum", "k", span, rational(1)), at)
            case Bind(_, name, Op(_, (_, high)), body):
                parts = [self.value(body, {**at, name: Rational(i + 1)}, outcome) for i in range(self.value(high, at))]
                return sum(parts, self.zero(term, at))
            case Op("expect", (body,)):
                return sum((p * self.value(body, at, k) for k, p in enumerate(CHANCES)), self.zero(term, at))
            case Op("^", (Op("norm", (v, Num(2))), _)):
                return self.value(op("inner", v, v), at, outcome)
            case Op("zero_vector" | "zero_matrix"):
                return self.zero(term, at)
        args = [self.value(arg, at, outcome) for arg in term.args]
        divisor = args[1] if term.name == "/" else args[0] if term.name == "^" and args[1] < 0 else 1
        if (divisor.det() if isinstance(divisor, Matrix) else divisor) == 0:
            raise ZeroDivisionError
        return {
            "+": lambda u, v: u + v, "-": lambda u, v: u - v, "*": lambda u, v: u * v, "/": lambda u, v: u / v,
            "^": lambda u, n: u**n, "neg": lambda u: -u, "abs": abs, "inner": lambda u, v: (u.T * v)[0],
            "outer": lambda u, v: u * v.T, "trace": Matrix.trace, "transpose": Matrix.transpose,
            "inverse": Matrix.inv, "identity": lambda: eye(self.size), "dimension": lambda: Rational(self.size),
            "norm": lambda u, _: sum(map(abs, u)), "coordinate": lambda u, _: u[0],
        }[term.name](*args)  # fmt: skip


def agrees(term, model):
    """Whether the term and its normal form both have values; if so, they must be equal."""
    p = Forms(CLAIM).form(term)
    try:
        expected = model.value(term, {})
        found = model.value(written(p), {}) if p else model.zero(term, {})
    except (ArithmeticError, ValueError, TypeError):  # A form of 0 inside another is written as a number.
        return False
    assert found == expected, term
    return True


@pytest.mark.parametrize("sort", SHAPES)
def test_a_random_term_equals_its_normal_form(sort):
    rng = random.Random(sort)
    assert sum(agrees(random_term(rng, sort, 3), Model(seed, 1 + seed % 3)) for seed in range(200)) > 120


def same(left, right):
    return not Forms(CLAIM).form(op("-", left, right))


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (op("inner", op("*", A, x), y), op("inner", x, op("*", op("transpose", A), y))),
        (op("trace", op("*", A, B)), op("trace", op("*", B, A))),
        (op("trace", op("*", A, op("outer", x, y))), op("inner", y, op("*", A, x))),
        (op("trace", op("*", op("*", A, B), op("inverse", A))), op("trace", op("transpose", B))),
        (op("inverse", op("transpose", op("*", A, B))), op("transpose", op("*", op("inverse", B), op("inverse", A)))),
        (op("norm", op("-", x, y), rational(1)), op("norm", op("-", y, x), rational(1))),
    ],
)
def test_identities_have_one_normal_form(left, right):
    assert same(left, right)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (op("*", A, B), op("*", B, A)),
        (op("transpose", A), A),
        (op("outer", x, y), op("outer", y, x)),
        (op("trace", op("*", op("*", A, B), M)), op("trace", op("*", op("*", B, A), M))),
        (op("trace", op("identity")), rational(1)),
        (op("^", op("norm", x, rational(1)), rational(2)), op("inner", x, x)),
        (op("norm", op("*", a, x), rational(2)), op("*", a, op("norm", x, rational(2)))),
        (op("expect", op("*", M, X)), op("*", M, op("expect", X))),
        (op("expect", op("*", r, x)), op("*", r, x)),
    ],
)
def test_what_differs_in_some_dimension_or_at_some_outcome_stays_apart(left, right):
    assert not same(left, right)


def test_an_inner_product_with_an_empty_sum_does_not_cancel():
    def total(body):
        return op("inner", Bind("sum", "i", op("range", rational(1), a), body), y)

    each = Entry("x", Var("i"))
    assert not same(total(op("/", each, total(each))), rational(1))


def test_the_form_does_not_depend_on_the_names_of_indices():
    def total(i, j):
        span, each = op("range", rational(1), a), op("-", Entry("x", Var(i)), op("*", A, Entry("x", Var(j))))
        return Bind("sum", i, span, Bind("sum", j, span, op("+", *(op("norm", each, rational(p)) for p in (1, 2)))))

    assert same(total("i", "j"), total("j", "i"))
