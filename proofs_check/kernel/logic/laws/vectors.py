"""The laws of inner products, norms and coordinates. Their multilinearity is in the normal form."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial, reduce

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.contexts import Context
from proofs_check.kernel.logic.existence import is_steady
from proofs_check.kernel.logic.laws.registry import Instance, law, operands, require
from proofs_check.kernel.logic.statements import INFINITY, ONE, ZERO, compare, defined, op, same
from proofs_check.kernel.terms import Bind, Op, Term, Var, children

NORMS = ("norm", "some_norm", "operator_norm", "frobenius_norm")
DIMENSION = op("dimension")
AXES = op("range", ONE, DIMENSION)


def measured(norm: Term) -> Term:
    require(isinstance(norm, Op) and norm.name in NORMS, "a norm")
    return children(norm)[0]


def norm_of(norm: Term, value: Term) -> Term:
    """The same norm, of another value."""
    assert measured(norm) and isinstance(norm, Op)
    return op(norm.name, value, *norm.args[1:])


def weighted(parts: Sequence[Term]) -> list[tuple[Term, Term]]:
    require(parts and len(parts) % 2 == 0, "weights and values in turn")
    return list(zip(parts[::2], parts[1::2], strict=True))


def summed(parts: Iterable[Term]) -> Term:
    return reduce(partial(op, "+"), parts)


def _reciprocal(p: Term) -> Term:
    return ZERO if p == INFINITY else op("/", ONE, p)


@law()
def nonnegative_norm(c: Context, norm: Term) -> Instance:
    measured(norm)
    return Instance([], compare(norm, ">=", ZERO))


@law()
def definite_norm(c: Context, norm: Term) -> Instance:
    return Instance([compare(norm, "<=", ZERO)], same(measured(norm), op("*", ZERO, measured(norm))))


@law()
def homogeneous_norm(c: Context, norm: Term, factor: Term) -> Instance:
    return Instance([], same(norm_of(norm, op("*", factor, measured(norm))), op("*", op("abs", factor), norm)))


@law("the triangle inequality")
def triangle(c: Context, norm: Term, *parts: Term) -> Instance:
    """|a·u + b·v + ...| <= |a|·|u| + |b|·|v| + ..., in the given norm, for the parts a, u, b, v, ...."""
    pairs = weighted(parts)
    bound = summed(op("*", op("abs", a), norm_of(norm, u)) for a, u in pairs)
    return Instance([], compare(norm_of(norm, summed(op("*", a, u) for a, u in pairs)), "<=", bound))


@law("the sign of a square")
def square(c: Context, v: Term) -> Instance:
    squares = {"vector": op("inner", v, v), "matrix": op("trace", op("*", op("transpose", v), v))}
    return Instance([], compare(squares.get(c.forms.sort(v), op("*", v, v)), ">=", ZERO))


def _duality(one: Term, other: Term) -> list[Term]:
    """What makes two norms dual: 1/p + 1/q = 1, or being the unnamed norms 0 and 1."""
    if isinstance(one, Op) and one.name == "some_norm":
        require({one.args[1:], operands(other, "some_norm")[1:]} == {(ZERO,), (ONE,)}, "dual norms")
        return []
    return [compare(op("+", *(_reciprocal(operands(each, "norm")[1]) for each in (one, other))), "==", ONE)]


@law("Hölder's inequality")
def hoelder(c: Context, one: Term, other: Term) -> Instance:
    product, bound = op("inner", measured(one), measured(other)), op("*", one, other)
    return Instance(
        _duality(one, other), st.both(compare(product, "<=", bound), compare(op("abs", product), "<=", bound))
    )


@law("the duality of norms")
def dual_vector(c: Context, one: Term, other: Term) -> Instance:
    """Some w, of norm at most 1 in the kind of `one`, has <w, v> equal to `other`, the dual norm of v."""
    w = Var(c.fresh("w", op("vectors")))
    attains = st.both(compare(norm_of(one, w), "<=", ONE), same(op("inner", w, measured(other)), other))
    return Instance(_duality(one, other), Bind("any", w.name, op("vectors"), attains))


@law("comparing norms")
def compare_norms(c: Context, norm: Term, q: Term, size: Term) -> Instance:
    """For p <= q, the p-norm lies between the q-norm and d^(1/p - 1/q) times it. The exponent q stands in a norm."""
    v, p = operands(norm, "norm")
    gap = op("-", _reciprocal(p), _reciprocal(operands(q, "norm")[1]))
    upper = compare(norm, "<=", op("*", op("^", size, gap), other := norm_of(q, v)))
    return Instance([compare(gap, ">=", ZERO), same(DIMENSION, size)], st.both(compare(other, "<=", norm), upper))


@law()
def whole_dimension(c: Context) -> Instance:
    return Instance([], st.both(compare(DIMENSION, ">=", ZERO), st.whole(DIMENSION)))


@law()
def equal_vectors(c: Context, left: Term, right: Term) -> Instance:
    """Vectors that have the same inner product with every vector are equal; so are matrices that act alike."""
    z, name = Var(c.fresh("z", op("vectors"))), "inner" if c.forms.sort(left) == "vector" else "*"
    require(c.forms.sort(left) in ("vector", "matrix"), "vectors or matrices")
    alike = Bind("all", z.name, op("vectors"), same(op(name, left, z), op(name, right, z)))
    return Instance([alike], same(left, right))


@law("writing out the coordinates")
def coordinates(c: Context, term: Term, size: Term) -> Instance:
    """An inner product is a sum; so is the p-th power of a p-norm, and the largest coordinate bounds the others."""
    is_inner = isinstance(term, Op) and term.name == "inner"
    u, v = operands(term, "inner" if is_inner else "norm")
    i = Var(c.fresh("i", axes := op("range", ONE, size)))
    entry = op("coordinate", u, i)
    if is_inner:
        fact = same(term, Bind("sum", i.name, axes, op("*", entry, op("coordinate", v, i))))
    elif v == INFINITY:
        fact = Bind("all", i.name, axes, compare(op("abs", entry), "<=", term))
    else:
        fact = same(op("^", term, v), Bind("sum", i.name, axes, op("^", entry if v == st.TWO else op("abs", entry), v)))
    return Instance([defined(term), same(DIMENSION, size)], fact, [fact])


@law("linearity")
def through(c: Context, term: Term, functional: Term) -> Instance:
    """L(F[v]) = F[L(v)], where `term` is L(F[v]), and L is built of products whose other factors do not vary."""
    require(st.is_linear(functional), "a sum, an integral or an expectation")
    require(isinstance(functional, Bind) or not (c.forms.is_random(functional) and c.is_late(term)), "no late variable")
    one = c.apart(functional) if isinstance(functional, Bind) else functional

    def inside(part: Term) -> Term | None:
        if part == functional:
            return st.body_of(one)
        if isinstance(part, Op) and part.name in ("*", "inner", "outer", "transpose", "trace", "coordinate"):
            for k, argument in enumerate(part.args[: 1 if part.name == "coordinate" else None]):
                others = part.args[:k] + part.args[k + 1 :]
                if all(is_steady(c.forms, one, each) for each in others) and (moved := inside(argument)):
                    return op(part.name, *part.args[:k], moved, *part.args[k + 1 :])
        return None

    require(body := inside(term), "a term that is linear in the functional")
    moved = st.with_body(one, body or ZERO)
    return Instance([defined(term)], same(term, moved), [moved])


@law("the definition")
def information(c: Context, term: Term) -> Instance:
    """Entropy, relative entropy and total variation have values only for distributions, and are sums."""
    require(isinstance(term, Op) and term.name in ("entropy", "kl", "total_variation"), "a measure of information")
    i = c.fresh("i", AXES)
    masses = [op("coordinate", v, Var(i)) for v in children(term)]
    p, q = masses[0], masses[-1]
    each: list[Term] = [compare(mass, ">=", ZERO) for mass in masses]
    body = op("/", op("abs", op("-", p, q)), st.TWO)
    if (name := getattr(term, "name", "")) != "total_variation":
        each.append(st.implies(compare(p, ">", ZERO), compare(q, ">", ZERO)))
        body = op(
            "if", compare(p, ">", ZERO), op("*", p, op("ln", op("/", *((p, q) if name == "kl" else (ONE, p))))), ZERO
        )
    totals = (same(Bind("sum", i, AXES, mass), ONE) for mass in masses)
    fact = st.both(*(Bind("all", i, AXES, part) for part in each), *totals, same(term, Bind("sum", i, AXES, body)))
    return Instance([defined(term)], fact, [fact])
