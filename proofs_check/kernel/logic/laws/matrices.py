"""The laws of inverses, norms of matrices and the semidefinite order. Matrices are real and square."""

from __future__ import annotations

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.contexts import Context
from proofs_check.kernel.logic.laws.registry import Instance, law, operands, require
from proofs_check.kernel.logic.laws.vectors import measured, norm_of
from proofs_check.kernel.logic.statements import ONE, TWO, ZERO, compare, op, same
from proofs_check.kernel.terms import Bind, Op, Term, Var, children

IDENTITY, VECTORS = op("identity"), op("vectors")


def _gap(order: Term) -> Term:
    require(isinstance(order, Op) and order.name in ("succeq", "succ"), "a semidefinite order")
    return op("-", *children(order))


def _symmetry(order: Term) -> list[Term]:
    return [same(op("transpose", side), side) for side in children(order)]


def _quadratic(c: Context, order: Term) -> Term:
    """The quadratic form of the gap is never negative; for a strict order, positive off 0."""
    z = Var(c.fresh("z", VECTORS))
    value = op("inner", z, op("*", _gap(order), z))
    strictly = [st.implies(compare(op("inner", z, z), ">", ZERO), compare(value, ">", ZERO))]
    parts = [compare(value, ">=", ZERO), *(strictly if getattr(order, "name", "") == "succ" else [])]
    return Bind("all", z.name, VECTORS, st.both(*parts))


@law("the semidefinite order")
def quadratic_form(c: Context, order: Term) -> Instance:
    return Instance([order], st.both(_quadratic(c, order), *_symmetry(order)))


@law("comparing quadratic forms")
def semidefinite(c: Context, order: Term) -> Instance:
    return Instance([_quadratic(c, order), *_symmetry(order)], order)


@law("the Cauchy-Schwarz inequality")
def cauchy_schwarz(c: Context, order: Term, u: Term, v: Term) -> Instance:
    """For the form that the gap of a semidefinite order gives."""
    uv, uu, vv = (op("inner", a, op("*", _gap(order), b)) for a, b in ((u, v), (u, u), (v, v)))
    return Instance([order], compare(op("^", uv, TWO), "<=", op("*", uu, vv)))


@law("the trace of a product of semidefinite matrices")
def semidefinite_trace(c: Context, order: Term, a: Term) -> Instance:
    """tr(A'DA) >= 0 if D is semidefinite, and so tr(DE) >= 0 if E is too. `a` is the matrix A, or E's order."""
    if c.forms.sort(a) == "matrix":
        return Instance([order], compare(op("trace", op("*", op("transpose", a), op("*", _gap(order), a))), ">=", ZERO))
    return Instance([order, a], compare(op("trace", op("*", _gap(order), _gap(a))), ">=", ZERO))


@law()
def invertible(c: Context, a: Term) -> Instance:
    return Instance([op("succ", a, op("zero_matrix"))], compare(op("determinant", a), ">", ZERO))


@law("cancelling an inverse")
def inverse(c: Context, a: Term) -> Instance:
    undone = op("inverse", a)
    return Instance([], st.both(same(op("*", a, undone), IDENTITY), same(op("*", undone, a), IDENTITY)))


@law()
def next_power(c: Context, a: Term, n: Term) -> Instance:
    power, following = op("^", a, n), op("^", a, op("+", n, ONE))
    return Instance([], st.both(same(following, op("*", a, power)), same(op("*", power, a), op("*", a, power))))


@law("the determinant of a product")
def determinant(c: Context, a: Term, b: Term) -> Instance:
    """For a matrix B, det AB = det A det B. For B = uv', also det(I + B) = 1 + <u, v>. A transpose changes nothing."""
    facts = [same(op("determinant", op("*", a, b)), op("*", op("determinant", a), op("determinant", b)))]
    facts += [same(op("determinant", op("transpose", a)), op("determinant", a)), same(op("determinant", IDENTITY), ONE)]
    if isinstance(b, Op) and b.name == "outer":
        facts.append(same(op("determinant", op("+", IDENTITY, b)), op("+", ONE, op("inner", *b.args))))
    return Instance([], st.both(*facts))


@law("the operator norm")
def operator_bound(c: Context, a: Term, norm: Term) -> Instance:
    """|AX| <= |A|·|X|, with the operator norm of A and the Euclidean, Frobenius or operator norm of X."""
    x = measured(norm)
    require(norm in (op("norm", x, TWO), op("frobenius_norm", x), op("operator_norm", x)), "a Euclidean norm")
    require(c.forms.sort(a) == "matrix", "a matrix")
    return Instance([], compare(norm_of(norm, op("*", a, x)), "<=", op("*", op("operator_norm", a), norm)))


@law("bounding the image of each vector")
def least_operator_bound(c: Context, norm: Term, bound: Term) -> Instance:
    z, (a,) = Var(c.fresh("z", VECTORS)), operands(norm, "operator_norm")
    each = compare(op("norm", op("*", a, z), TWO), "<=", op("*", bound, op("norm", z, TWO)))
    return Instance([compare(bound, ">=", ZERO), Bind("all", z.name, VECTORS, each)], compare(norm, "<=", bound))


@law("comparing norms")
def matrix_norms(c: Context, a: Term) -> Instance:
    size = op("operator_norm", a)
    facts = [same(op("operator_norm", op("transpose", a)), size), compare(size, "<=", op("frobenius_norm", a))]
    return Instance([], st.both(*facts, compare(op("operator_norm", IDENTITY), "<=", ONE)))


@law("the Cauchy-Schwarz inequality")
def trace_bound(c: Context, a: Term, b: Term) -> Instance:
    bound = op("*", op("frobenius_norm", a), op("frobenius_norm", b))
    return Instance([], compare(op("trace", op("*", op("transpose", a), b)), "<=", bound))
