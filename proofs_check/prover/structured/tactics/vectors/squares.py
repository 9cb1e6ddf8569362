"""The squares that a goal may need: of numbers, vectors and matrices, and under a semidefinite matrix or a mean."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from proofs_check.kernel.logic import statements as st
from proofs_check.kernel.logic.linear_algebra import Word
from proofs_check.kernel.logic.statements import ZERO, compare, op
from proofs_check.kernel.polynomials import Atom, Poly, lift
from proofs_check.kernel.terms import Bind, Op, Term, children
from proofs_check.prover.structured.proofs import GLANCE, QUICK, Proof
from proofs_check.prover.structured.shapes import frame, is_op
from proofs_check.prover.structured.spelling import is_named, paths
from proofs_check.prover.structured.tactics.vectors.equations import Rewriter
from proofs_check.prover.structured.writing import written

_MOST_ROWS = 14  # of one matrix; the program's cost grows as the sixth power of this


@dataclass(frozen=True)
class Squares:
    """`pair` is a bilinear form on the span of the basis, and `prove(v)` shows that pair(v, v) >= 0."""

    basis: Sequence[Term]
    pair: Callable[[Term, Term], Term]
    prove: Callable[[Term], object]
    order: Term | None = None


def orders(proof: Proof) -> list[Op]:
    return [fact for fact in proof.facts if is_op(fact, "succeq", "succ")]


def _halves(atoms: Iterable[Atom], name: str) -> list[Word]:
    """The words into which the inner products, or the traces, can be cut."""
    found = [path for a in atoms if is_named(a, name) for path in paths(a)]
    words = {path[k:] for path in found for k in range(1, len(path) + (name == "trace"))} | {
        p for p in found if name == "trace"
    }
    longest = (max(map(len, found), default=0) + 1) // 2  # The square of a longer one could not be cancelled.
    return sorted((word for word in words if len(word) <= longest), key=lambda word: (len(word), word))


def _basis(rewriter: Rewriter, words: Iterable[Word]) -> list[Term]:
    """Without those that the equations rewrite."""
    terms = map(rewriter.spelling.word, words)
    return [v for v in terms if rewriter.reduced(p := rewriter.forms.form(v)) == p][:_MOST_ROWS]


def of_vectors(rewriter: Rewriter, atoms: Sequence[Atom]) -> Iterator[Squares]:
    proof = rewriter.proof
    if vectors := _basis(rewriter, _halves(atoms, "inner")):
        yield Squares(vectors, partial(op, "inner"), partial(proof.apply, "square"))
    if matrices := _basis(rewriter, _halves(atoms, "trace")):
        yield Squares(matrices, partial(_traced, op("identity")), partial(proof.apply, "square"))
    for order in orders(proof):
        gap = op("-", *order.args)
        if vectors:
            yield Squares(vectors, partial(_under, gap), partial(_by_order, proof, order), order)
        if matrices:
            yield Squares(matrices, partial(_traced, gap), partial(proof.apply, "semidefinite_trace", order))
    yield from _of_means(rewriter, atoms, vectors)


def _under(matrix: Term, u: Term, v: Term) -> Term:
    return op("inner", u, op("*", matrix, v))


def _traced(matrix: Term, a: Term, b: Term) -> Term:
    return op("trace", op("*", op("transpose", a), op("*", matrix, b)))


def _by_order(proof: Proof, order: Term, v: Term) -> object:
    facts = proof.apply("quadratic_form", order)
    return facts and proof.apply("instance", children(facts)[0], v, budget=QUICK)


def _of_means(rewriter: Rewriter, atoms: Sequence[Atom], steady: list[Term]) -> Iterator[Squares]:
    """F[w·|v|^2] >= 0, for each functional and weight under which an inner product stands."""
    proof, forms = rewriter.proof, rewriter.forms
    groups: dict[tuple[object, Poly], tuple[Term, list[Atom]]] = {}
    models: dict[object, Term] = {}
    for a in atoms:
        if a.kind in ("linear", "expect") and st.is_linear(term := written(lift(a))):
            model = models.setdefault(frame(forms, term), proof.context.apart(term) if isinstance(term, Bind) else term)
            body = st.body_of(term)
            if isinstance(term, Bind) and isinstance(model, Bind):
                body = forms.put(body, term.variable, forms.declare(model.variable, model.domain))
            products = [b for b in forms.form(body).atoms if is_named(b, "inner")]
            if len(products) == 1 and (weight := forms.form(body).by_powers(products[0]).get(1)):
                groups.setdefault((frame(forms, term), weight), (model, []))[1].append(products[0])
    for (_, weight), (model, products) in groups.items():

        def pair(u: Term, v: Term, model: Term = model, weight: Poly = weight) -> Term:
            return st.with_body(model, op("*", written(weight), op("inner", u, v)))

        def prove(v: Term, model: Term = model, pair: Callable[[Term, Term], Term] = pair) -> object:
            return proof.exists(pair(v, v)) and proof.apply("lift", st.with_body(model, ZERO), pair(v, v))

        varying = [rewriter.spelling.word(word) for word in _halves(products, "inner")]
        basis = {forms.form(v): v for v in (*varying, *steady)}
        yield Squares(list(basis.values())[:_MOST_ROWS], pair, prove)


def of_numbers(proof: Proof, numbers: Sequence[Term]) -> Squares:
    def prove(x: Term) -> object:
        return proof.apply("square", x) and proof.prove(compare(op("*", x, x), ">=", ZERO), GLANCE)

    return Squares([st.ONE, *numbers][:_MOST_ROWS], partial(op, "*"), prove)
